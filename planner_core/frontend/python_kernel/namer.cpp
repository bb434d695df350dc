#include "planner_core/frontend/python_kernel/namer.h"

#include <algorithm>

#include <fmt/format.h>

namespace tileplan::pykernel {
namespace {

constexpr int kNamedLevels = 5;

bool isContainer(py::Value value) {
    return value.is(py::Type::Tuple) || value.is(py::Type::List) || value.is(py::Type::Dict) ||
           value.is(py::Type::Instance);
}

}  // namespace

Namer::Namer(py::Interpreter& in) : in_(in) {
    scopes_.emplace_back(&in.retain(*in.frame().scope), in.frames().size());
}

void Namer::created(Buffer& buffer) {
    claims_.emplace(&buffer, Claim{});
    searched_ = kNowhere;
    py::Scope& scope = *in_.frame().scope;
    if (scopes_.back().first != &scope && scopes_.front().first != &scope) {
        scopes_.emplace_back(&in_.retain(scope), in_.frames().size());
    }
}

void Namer::assigned(const py::Node& target, py::Value value) {
    const std::size_t depth = in_.frames().size();
    const bool container = isContainer(value);
    if (container ? depth >= searched_ : !value.is(py::Type::Native) && !value.isUnknown()) {
        return;
    }
    const py::Node* statement = target.statement();
    const std::string name = py::dottedName(target);
    if (name.empty() || statement == nullptr || statement->kind == py::NodeKind::For) {
        return;
    }
    const int before = offers_;
    offer(value, name, {depth, &target}, kNamedLevels);
    assignments_[&target] += offers_ > before ? 1 : 0;
    searched_ = container ? depth : searched_;
}

void Namer::finish() {
    const std::size_t own = scopes_.front().second;
    if (std::ranges::all_of(claims_,
                            [&](const auto& one) { return one.second.depth <= own && !isReused(one.second); })) {
        return;
    }
    for (const py::Scope* outer = scopes_.front().first->parent; outer != nullptr; outer = outer->parent) {
        scopes_.emplace_back(outer, kNowhere - 1);
    }
    for (const auto& [scope, depth] : scopes_) {
        for (const auto& variable : scope->variables.entries()) {
            if (variable.value && isContainer(*variable.value)) {
                offer(*variable.value, std::string(variable.name.text), {depth, nullptr}, kNamedLevels);
            }
        }
    }
}

bool Namer::isReused(const Claim& claim) const {
    const auto found = assignments_.find(claim.target);
    return found != assignments_.end() && found->second > 1;
}

void Namer::offer(py::Value value, const std::string& name, Claim claim, int levels) {
    if (const auto found = claims_.find(value.as<Buffer>()); found != claims_.end()) {
        const Claim& held = found->second;
        if (claim.depth < held.depth || (claim.depth == held.depth && claim.target == nullptr && isReused(held))) {
            found->first->name = name;
            found->second = claim;
            ++offers_;
        }
        return;
    }
    const auto descend = [&](py::Value inner, const auto& suffix) {
        if (--budget_ > 0 && levels > 0 && (isContainer(inner) || inner.is(py::Type::Native))) {
            offer(inner, name + suffix(), claim, levels - 1);
        }
    };
    // Containers are copied, since the `__repr__` of a key may change them.
    if (const py::Namespace* attributes = py::attributesOf(value)) {
        for (const auto& attribute : std::vector(attributes->entries())) {
            descend(attribute.value.value_or(py::Value()), [&] { return fmt::format(".{}", attribute.name.text); });
        }
    }
    if (value.asItems()) {
        const std::vector<py::Value> items = budget_ > 0 ? py::contentsOf(value) : std::vector<py::Value>();
        for (std::size_t i = 0; i < items.size(); ++i) {
            descend(items[i], [&] { return fmt::format("[{}]", i); });
        }
    } else if (value.is(py::Type::Dict)) {
        for (const auto& entry : std::vector(value.as<py::Dict>()->entries)) {
            if (!entry.key.is(py::Type::Native)) {
                descend(entry.value, [&] { return fmt::format("[{}]", in_.repr(entry.key)); });
            }
        }
    } else if (const auto* unknown = value.as<py::Opaque>()) {
        for (const auto items = unknown->candidates.asItems().value_or(std::span<const py::Value>());
             const py::Value candidate : items) {
            descend(candidate, [] { return ""; });
        }
    }
}

}  // namespace tileplan::pykernel
