#include "planner_core/frontend/python/objects.h"

#include <algorithm>
#include <bit>
#include <limits>

#include "planner_core/frontend/python/eval/state.h"

namespace tileplan::py {

Value Value::plain() const {
    if (type_ == Type::Instance) {
        return as<Instance>()->payload.value_or(*this);
    }
    if (type_ == Type::Native) {
        return static_cast<Native*>(object_)->payload.value_or(*this);
    }
    return *this;
}

std::optional<std::int64_t> Value::asInt() const {
    const Value value = plain();
    using Range = std::numeric_limits<std::int64_t>;
    if (!value.isIntegral() || value.wide() < Range::min() || value.wide() > Range::max()) {
        return std::nullopt;
    }
    return static_cast<std::int64_t>(value.wide());
}

std::optional<std::string_view> Value::asString() const {
    if (const Str* str = plain().as<Str>()) {
        return str->text;
    }
    return std::nullopt;
}

std::optional<std::span<const Value>> Value::asItems() const {
    const Sequence* sequence = plain().as<Sequence>();
    if (sequence == nullptr || sequence->doubt != nullptr) {
        return std::nullopt;
    }
    return sequence->items;
}

bool Value::identical(Value other) const {
    if (type_ != other.type_) {
        return false;
    }
    if (type_ >= Type::Str) {
        return object_ == other.object_;
    }
    if (type_ == Type::Float) {
        return std::bit_cast<std::uint64_t>(real_) == std::bit_cast<std::uint64_t>(other.real_);
    }
    return low_ == other.low_ && high_ == other.high_;
}

Str::Str(std::string utf8)
    : Object(Type::Str), text(std::move(utf8)), length(std::ranges::count_if(text, startsCharacter)) {}

std::size_t Namespace::position(const Name& name) const {
    if (slots_.empty()) {
        std::size_t index = 0;
        while (index < entries_.size() && entries_[index].name != name) {
            ++index;
        }
        return index;
    }
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t slot = name.hash & mask; slots_[slot] != 0; slot = (slot + 1) & mask) {
        if (entries_[slots_[slot] - 1].name == name) {
            return slots_[slot] - 1;
        }
    }
    return entries_.size();
}

std::optional<Value> Namespace::find(const Name& name) const {
    const std::size_t index = position(name);
    return index < entries_.size() ? entries_[index].value : std::nullopt;
}

void Namespace::set(const Name& name, std::optional<Value> value) {
    constexpr std::size_t kScanned = 8;
    const std::size_t index = position(name);
    if (index < entries_.size()) {
        entries_[index].value = value;

        return;
    }
    entries_.push_back({name, value});
    if (entries_.size() > kScanned) {
        indexLast(slots_, entries_.size(), [this](std::size_t at) { return entries_[at].name.hash; });
    }
}

std::optional<Value> Namespace::conditionOf(const Name& name) const {
    const auto found = conditions_.empty() ? conditions_.end() : conditions_.find(position(name));
    return found != conditions_.end() ? std::optional(found->second) : std::nullopt;
}

void Namespace::setCondition(const Name& name, std::optional<Value> condition) {
    if (condition) {
        conditions_[position(name)] = *condition;
    } else if (!conditions_.empty()) {
        conditions_.erase(position(name));
    }
}

const Namespace* attributesOf(Value value) {
    return value.is(Type::Instance) ? &value.as<Instance>()->attributes : nullptr;
}

std::vector<Value> contentsOf(Value value) {
    if (const auto* opaque = value.as<Opaque>()) {
        return {opaque->candidates};
    }
    if (const auto items = value.asItems()) {
        return {items->begin(), items->end()};
    }
    std::vector<Value> contents;
    if (const auto* dict = value.as<Dict>()) {
        for (const Dict::Entry& entry : dict->entries) {
            contents.insert(contents.end(), {entry.key, entry.value});
        }
    } else if (const Namespace* attributes = attributesOf(value)) {
        for (const Namespace::Entry& attribute : attributes->entries()) {
            contents.push_back(attribute.value.value_or(Value()));
        }
    }
    return contents;
}

std::optional<Value> Scope::lookUp(const Name& name) const {
    for (const Scope* scope = this; scope != nullptr; scope = scope->parent) {
        if (auto value = scope->variables.find(name)) {
            return value;
        }
    }
    return std::nullopt;
}

std::optional<Value> Arguments::get(std::size_t index, std::string_view name) const {
    if (index < positional.size()) {
        return positional[index];
    }
    return name.empty() ? std::nullopt : keyword(name);
}

std::optional<Value> Arguments::keyword(std::string_view name) const {
    for (const auto& [key, value] : keywords) {
        if (key == name) {
            return value;
        }
    }
    return std::nullopt;
}

std::vector<Value> Arguments::values() const {
    std::vector<Value> all = positional;
    for (const auto& given : keywords) {
        all.push_back(given.second);
    }
    if (rest != nullptr) {
        all.emplace_back(rest);
    }
    return all;
}

}  // namespace tileplan::py
