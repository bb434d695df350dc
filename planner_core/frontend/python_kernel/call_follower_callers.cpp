// The part of CallFollower that runs the code which may call a kernel.

#include <algorithm>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python/eval/state.h"
#include "planner_core/frontend/python_kernel/call_follower.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::Value;

/// Whether the `marks` of a `pytest.param` say that it is not run, or is known to fail.
bool isSkipMark(Value marks) {
    const auto* mark = marks.as<py::Opaque>();
    const std::string_view path = mark != nullptr ? std::string_view(mark->path).substr(0, mark->path.find('(')) : "";
    return path == "pytest.mark.skip" || path == "pytest.mark.xfail" ||
           std::ranges::any_of(marks.asItems().value_or(std::span<const Value>()), isSkipMark);
}

/// What code that holds a container, an object or a module can take from it. An object gives its methods too.
std::vector<Value> reachedFrom(py::Interpreter& in, Value value) {
    if (const auto* module = value.as<py::Module>(); module != nullptr && module->tree != nullptr) {
        std::vector<Value> variables;
        for (const auto& variable : module->scope.variables.entries()) {
            variables.push_back(variable.value.value_or(Value()));
        }
        return variables;
    }
    const auto* instance = value.as<py::Instance>();
    std::vector<Value> parts = instance != nullptr || value.asItems() || value.is(py::Type::Dict)
                                   ? py::contentsOf(value)
                                   : std::vector<Value>();
    for (py::Class* cls : instance != nullptr ? instance->cls->mro : std::vector<py::Class*>()) {
        for (const auto& [name, found] : cls->attributes.entries()) {
            if (found && found->is(py::Type::Function) && name != "__init__") {
                parts.emplace_back(in.make<py::Method>(value, *found));
            }
        }
    }
    return parts;
}

}  // namespace

void CallFollower::runCallers(py::Module& module) {
    in().setPace(py::Pace::Quick);
    in().runMainBlocks(module);

    // Running one may define more.
    std::vector<const Node*> waiting = std::exchange(definitions_, {});
    runTests(module, waiting);
    for (const Node* function : waiting) {
        if (index_.leadsToEntry(function) && !outline().builders.contains(function) && !isDeviceCode(*function) &&
            isRunByOtherCode(*functionOf(function))) {
            tryCall(*functionOf(function));
        }
    }
    guessing_ = true;
    do {
        std::ranges::copy(std::exchange(definitions_, {}), std::back_inserter(waiting));
        // Those that no other function names go first, and give the others their arguments.
        std::ranges::stable_partition(waiting,
                                      [&](const Node* one) { return !index_.isUsedInFunction(one->name.text); });
        for (const Node* function : std::exchange(waiting, {})) {
            if (index_.leadsToEntry(function) && !outline().builders.contains(function) && !isDeviceCode(*function) &&
                !called_.contains(function)) {
                tryCall(*functionOf(function));
            }
        }
    } while (!definitions_.empty());
}

bool CallFollower::isRunByOtherCode(const py::Function& function) const {
    const auto mentions = [&](const auto& isIt) { return std::ranges::any_of(outline().tree->nodes, isIt); };
    if (registered_.contains(function.node)) {
        // One that the file calls itself is presumably only wrapped, unless torch has made an operator of it.
        return !called_.contains(function.node) || mentions([](const Node& node) {
            return node.lastName() == "ops" && py::dottedName(node) == "torch.ops";
        });
    }
    // Autograd runs the backward pass of a function whose forward pass has run.
    const auto isRunForward = [&](const Node* one) { return one->name == "forward" && called_.contains(one); };
    return function.node->name == "backward" && std::ranges::any_of(function.node->parent->body, isRunForward) &&
           mentions([](const Node& node) { return node.calleeName() == "backward" || node.calleeName() == "grad"; });
}

void CallFollower::tryCall(py::Function& function, py::Arguments args) {
    const py::Nodes parameters = function.node->items;
    if (function.owner != nullptr && !parameters.empty() && !hasDecorator(*function.node, "staticmethod classmethod") &&
        !args.keyword(parameters.front()->name.text) && !function.owner->attributes.find("__init__")) {
        // As a test runner makes its classes.
        args.keywords.emplace_back(parameters.front()->name.text, in().make<py::Instance>(function.owner));
    }
    for (std::size_t i = 0; i < parameters.size(); ++i) {
        const Node& parameter = *parameters[i];
        if (parameter.passing == py::Passing::PositionalOnly && !function.defaults[i]) {
            args.positional.push_back(missingArgument(parameter));
        } else if (!parameter.collects() && !function.defaults[i] && !args.keyword(parameter.name.text)) {
            args.keywords.emplace_back(parameter.name.text, missingArgument(parameter));
        }
    }
    try {
        in().call(&function, args);
    } catch (const py::PythonError&) {
        // The calls that it made before it failed still count.
        return;
    }
}

std::optional<Value> CallFollower::callUnknown(py::Interpreter& in, const py::Opaque& callee,
                                               const py::Arguments& args) {
    if (!following_) {
        return Script::callUnknown(in, callee, args);
    }
    if (callee.path == "pytest.mark.parametrize") {
        const Value mark = *Script::callUnknown(in, callee, args);
        return in.function("parametrize", [this, args, mark](py::Interpreter& inner, const py::Arguments& applied) {
            if (const auto* cls = applied.get(0).value_or(Value()).as<py::Class>()) {
                classCases_[cls].push_back(args);
            }
            return inner.call(mark, applied);
        });
    }
    if (callee.path == "pytest.param" && isSkipMark(args.keyword("marks").value_or(Value()))) {
        return Value::ellipsis();
    }
    if ((callee.path == "pytest.skip" || callee.path == "pytest.xfail") && in.frame().function != nullptr) {
        skipping_ = skipping_ || (!guessing_ && in.guards().empty());
    }
    if (!callee.path.starts_with("pytest.")) {
        handOver(args);
        const auto* decorated = args.get(0).value_or(Value()).as<py::Function>();
        if (decorated != nullptr && std::ranges::count(decorated->node->extra, in.currentCall()) > 0) {
            registered_.insert(decorated->node);
        } else if (callee.captured != nullptr && !callee.inert) {
            // It stands for one of these, as when an unknown picks a function from a dict.
            handOver({{callee.captured}});
        }
    }
    return Script::callUnknown(in, callee, args);
}

void CallFollower::handOver(const py::Arguments& args) {
    const Node* site = in().currentCall();
    const bool decorates = site != nullptr && std::ranges::count(site->parent->extra, site) > 0;
    if (following_ && !decorates && building_.empty()) {
        std::vector<Value> pending = args.values();
        std::unordered_set<const py::Object*> seen;
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const Value value = pending[next];
            if (value.object() != nullptr && !value.is(py::Type::Str) && seen.insert(value.object()).second) {
                callHanded(value);
                std::ranges::copy(reachedFrom(in(), value), std::back_inserter(pending));
            }
        }
        in().spend(std::ssize(pending) / 16);
    }
}

void CallFollower::callHanded(Value value) {
    Value inner = value;
    if (const auto* method = value.as<py::Method>()) {
        inner = method->function;
    } else if (const auto* wrapper = value.as<py::Builtin>()) {
        inner = wrapper->attributes.find("func").value_or(wrapper->attributes.find("__wrapped__").value_or(Value()));
    }
    auto* function = inner.as<py::Function>();
    if (function == nullptr) {
        return;
    }
    const bool isBuilder = outline().builders.contains(function->node);
    if ((!isBuilder && !index_.leadsToEntry(function->node)) || isDeviceCode(*function->node) ||
        std::ranges::count(in().frames(), function->node, [](const py::Frame* frame) {
            return frame->function != nullptr ? frame->function->node : nullptr;
        }) > 0) {
        return;
    }
    if (!isBuilder && inner.identical(value)) {
        tryCall(*function);
        return;
    }
    try {
        in().call(value, {.rest = in().unknown("what code that was not read passes").as<py::Opaque>()});
    } catch (const py::PythonError&) {
        return;
    }
}

}  // namespace tileplan::pykernel
