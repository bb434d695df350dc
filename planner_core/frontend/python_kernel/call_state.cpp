#include "planner_core/frontend/python_kernel/call_state.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/state.h"
#include "planner_core/frontend/python_kernel/entry_index.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// Past either, an object is the same only as itself.
constexpr std::size_t kLongestState = 100'000;
constexpr int kDeepestState = 64;

void addValues(const py::Namespace& names, std::vector<Value>& values) {
    for (const py::Namespace::Entry& entry : names.entries()) {
        values.push_back(entry.value.value_or(Value()));
    }
}

}  // namespace

Fingerprint Fingerprints::of(Value value) {
    visited_.clear();
    text_.clear();
    isComplete_ = true;
    add(value, 0);
    return {std::hash<std::string>()(text_), isComplete_};
}

void Fingerprints::add(Value value, int depth) {
    if (value.isOpaque() || value.type() <= py::Type::Str) {
        text_ += (value.isOpaque() ? "?" : in_.repr(value)) + ",";
        return;
    }
    if (text_.size() > kLongestState || depth > kDeepestState) {
        text_ += fmt::format("#{},", value.object()->serial);
        isComplete_ = false;
        return;
    }
    text_ += fmt::format("{}(", static_cast<int>(value.type()));
    for (const Value part : partsOf(value)) {
        add(part, depth + 1);
    }
    text_ += ')';
}

std::vector<Value> Fingerprints::partsOf(Value value) {
    std::vector<Value> parts;
    if (const auto* tensor = value.as<py::Tensor>()) {
        parts = tensor->shape;
        parts.push_back(tensor->dtype);
    } else if (value.is(py::Type::Native)) {
        text_ += value.as<py::Native>()->describe();
    } else if (const auto* bounds = value.as<py::Bounds>()) {
        parts = {bounds->start, bounds->stop, bounds->step};
    } else if (const auto* method = value.as<py::Method>()) {
        parts = {method->self, method->function};
    } else if (const auto [met, isNew] = visited_.try_emplace(value.object(), visited_.size()); !isNew) {
        text_ += fmt::format("@{}", met->second);
    } else if (const auto* function = value.as<py::Function>()) {
        text_ += fmt::format("{}", fmt::ptr(function->node));
        parts = readBy(*function);
    } else if (const auto* type = value.as<py::Class>()) {
        text_ += type->name;
        if (type->node != nullptr) {
            parts.assign(type->mro.begin(), type->mro.end());
            addValues(type->attributes, parts);
        }
    } else if (const auto* builtin = value.as<py::Builtin>(); builtin && !builtin->attributes.find("func")) {
        // A `functools.partial` does not show the arguments that it holds.
        text_ += builtin->name;
        addValues(builtin->attributes, parts);
    } else if (const auto* module = value.as<py::Module>()) {
        text_ += module->name;
        isComplete_ = isComplete_ && module->tree == nullptr;
    } else if (const auto* instance = value.as<py::Instance>()) {
        parts = {instance->cls, instance->payload.value_or(Value())};
        addValues(instance->attributes, parts);
    } else if (const auto* sequence = value.as<py::Sequence>()) {
        parts = sequence->doubt != nullptr ? std::vector<Value>{sequence->doubt} : sequence->items;
    } else if (const auto* dict = value.as<py::Dict>()) {
        parts = dict->doubt != nullptr ? std::vector<Value>{dict->doubt} : py::contentsOf(value);
    } else {
        text_ += fmt::format("#{}", value.object()->serial);
        isComplete_ = false;
    }
    return parts;
}

std::vector<Value> Fingerprints::readBy(const py::Function& function) {
    const Reads& reads = readsOf(*function.node);
    isComplete_ = isComplete_ && !reads.isOpen;
    std::vector<Value> values;
    for (const std::vector<py::Name>& path : reads.paths) {
        Value value = function.closure->lookUp(path.front()).value_or(Value::ellipsis());
        // Of a module only the part that is read counts, as in `config.rows`.
        for (auto name = path.begin() + 1; name != path.end() && value.is(py::Type::Module); ++name) {
            const bool readsEnvironment = value.as<py::Module>()->name == "os" && name->text == "getenv";
            value = in_.findAttribute(value, readsEnvironment ? py::Name("environ") : *name).value_or(Value());
        }
        values.push_back(value);
    }
    for (const std::optional<Value>& standard : function.defaults) {
        values.push_back(standard.value_or(Value()));
    }
    addValues(function.attributes, values);
    return values;
}

const Fingerprints::Reads& Fingerprints::readsOf(const Node& function) {
    const auto [found, isNew] = reads_.try_emplace(&function);
    Reads& reads = found->second;
    if (!isNew) {
        return reads;
    }
    std::unordered_set<std::string_view> met;
    for (const Node* node : freeNamesOf(function)) {
        const std::string_view name = node->name.text;
        reads.isOpen = reads.isOpen || name == "globals" || name == "eval" || name == "exec" || name == "__import__";
        std::vector<py::Name> path{node->name};
        while (node->parent->kind == NodeKind::Attribute) {
            node = node->parent;
            path.push_back(node->name);
        }
        if (met.insert(node->source()).second) {
            reads.paths.push_back(std::move(path));
        }
    }
    reads.isOpen = reads.isOpen || function.any([](const Node& node) { return node.kind == NodeKind::Alias; });
    return reads;
}

}  // namespace tileplan::pykernel
