#include "planner_core/frontend/python_kernel/call_log.h"

#include <fmt/core.h>
#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/frontend/python_kernel/argument.h"
#include "planner_core/kernel/replay.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// Past either, an object is the same only as itself.
constexpr std::size_t kLongestState = 20'000;
constexpr int kDeepestState = 16;

std::vector<const Node*> freeNamesOf(const Node& function) {
    std::vector<const Node*> names;
    std::set<std::string_view> own;
    std::set<std::string_view> shared;
    annotations::visitAll(function, [&](const Node& node) {
        if (node.parent->kind == NodeKind::Global || node.parent->kind == NodeKind::Nonlocal) {
            shared.insert(node.name.text);
        } else if (node.kind == NodeKind::Parameter || (node.kind == NodeKind::Name && node.isTarget())) {
            own.insert(node.name.text);
        } else if (node.kind == NodeKind::Name) {
            names.push_back(&node);
        }
    });
    std::erase_if(names,
                  [&](const Node* name) { return own.contains(name->name.text) && !shared.contains(name->name.text); });
    return names;
}

}  // namespace

void CallLog::noteUsual(py::Function& function) {
    if (!usual_) {
        usual_ = stateOf(&function);
    }
}

std::size_t CallLog::note(py::Function& function, std::span<const std::optional<Value>> passed) {
    ++count_;
    std::string state = stateOf(&function);
    bool isPlain = state == usual_;
    Preset call;
    std::vector<std::string> values;
    for (std::size_t i = 0; i < passed.size(); ++i) {
        const Node& parameter = *function.node->items[i];
        const auto argument = passed[i] ? Argument::of(in_, *passed[i]) : std::nullopt;
        const auto text = argument ? argument->asDefine() : std::nullopt;
        state += passed[i] ? "\n" + stateOf(*passed[i]) : "\n";
        isPlain = isPlain && !parameter.collects() && (text || !passed[i]);
        if (text) {
            call.defines[std::string(parameter.name.text)] = *text;
            values.push_back(fmt::format("{}={}", parameter.name.text, *text));
        }
    }
    if (seen_.insert(std::move(state)).second) {
        const Node* site = in_.currentCall();
        call.title = fmt::format("line {}{}{}", (site != nullptr ? site : function.node)->line,
                                 values.empty() ? "" : ": ", join(values, ", "));
        if (!isPlain) {
            call.defines = {{kReplayedCall, std::to_string(count_)}};
        }
        calls_.push_back(std::move(call));
    }
    return count_;
}

std::string CallLog::stateOf(Value value) {
    visited_.clear();
    std::string state;
    addState(value, 0, state);
    return state;
}

void CallLog::addState(Value value, int depth, std::string& state) {
    if (value.isOpaque() || value.type() <= py::Type::Str) {
        state += (value.isOpaque() ? "?" : in_.repr(value)) + "()";
        return;
    }
    if (state.size() > kLongestState || depth > kDeepestState) {
        state += fmt::format("{}()", fmt::ptr(value.object()));
        return;
    }
    std::vector<Value> parts;
    if (const auto* function = value.as<py::Function>()) {
        state += fmt::format("{}", fmt::ptr(function->node));
        parts = visited_.insert(function).second ? readBy(*function) : parts;
    } else if (const auto* tensor = value.as<py::Tensor>()) {
        parts = tensor->shape;
        parts.push_back(tensor->dtype);
    } else if (value.is(py::Type::Native)) {
        state += value.as<py::Native>()->describe();
    } else if (value.asItems() || value.as<py::Dict>() != nullptr || value.is(py::Type::Instance)) {
        parts = visited_.insert(value.object()).second ? py::contentsOf(value) : parts;
        if (value.is(py::Type::Instance)) {
            parts.push_back(in_.findAttribute(value, "__class__").value_or(Value()));
        }
    } else {
        state += fmt::format("{}", fmt::ptr(value.object()));
    }
    state += '(';
    for (const Value part : parts) {
        addState(part, depth + 1, state);
    }
    state += ')';
}

std::vector<Value> CallLog::readBy(const py::Function& function) {
    const auto [names, isNew] = freeNames_.try_emplace(function.node);
    if (isNew) {
        names->second = freeNamesOf(*function.node);
    }
    std::vector<Value> values;
    std::set<std::string_view> met;
    for (const Node* name : names->second) {
        const Value value = function.closure->lookUp(name->name).value_or(Value());
        const auto* module = value.as<py::Module>();
        // `Config.rows`, which a script may set between calls.
        const bool isPart = name->parent->kind == NodeKind::Attribute &&
                            (value.is(py::Type::Class) || (module != nullptr && module->tree != nullptr));
        if (met.insert((isPart ? name->parent : name)->source()).second) {
            values.push_back(isPart ? in_.findAttribute(value, name->parent->name).value_or(Value()) : value);
        }
    }
    for (const std::optional<Value>& standard : function.defaults) {
        values.push_back(standard.value_or(Value()));
    }
    return values;
}

}  // namespace tileplan::pykernel
