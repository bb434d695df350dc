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

/// Of one test. Most differ in values that the kernel is not given.
constexpr std::size_t kMostCases = 4096;

/// Each of `cases` with each row of one `parametrize`, up to `most` in all. A row that is skipped is `...`.
std::vector<py::Arguments> expand(py::Interpreter& in, const std::vector<py::Arguments>& cases,
                                  const py::Arguments& mark, std::size_t most) {
    const Value given = mark.get(0, "argnames").value_or(Value());
    std::vector<std::string_view> names = splitWords(given.asString().value_or(""));
    for (const Value name : given.asItems().value_or(std::span<const Value>())) {
        names.push_back(name.asString().value_or(""));
    }
    const auto rows = in.elements(mark.get(1, "argvalues").value_or(in.list({})));
    if (!rows) {
        return cases;
    }
    std::vector<py::Arguments> expanded;
    for (const Value& row : *rows) {
        if (row.is(py::Type::Ellipsis)) {
            continue;
        }
        const auto values = names.size() == 1 ? std::span(&row, 1) : row.asItems().value_or(std::span<const Value>());
        for (auto one = cases.begin(); one != cases.end() && expanded.size() < most; ++one) {
            py::Arguments& args = expanded.emplace_back(*one);
            for (std::size_t i = 0; i < std::min(names.size(), values.size()); ++i) {
                args.keywords.emplace_back(names[i], values[i]);
            }
        }
    }
    return expanded;
}

/// Whether the `marks` of a `pytest.param` say that it is not run, or is known to fail.
bool isSkipMark(Value marks) {
    const auto* mark = marks.as<py::Opaque>();
    const std::string_view path = mark != nullptr ? std::string_view(mark->path).substr(0, mark->path.find('(')) : "";
    return path == "pytest.mark.skip" || path == "pytest.mark.xfail" ||
           std::ranges::any_of(marks.asItems().value_or(std::span<const Value>()), isSkipMark);
}

}  // namespace

void CallFollower::runCallers(py::Module& module) {
    in().setPace(py::Pace::Quick);
    in().runMainBlocks(module);

    // Running one may define more.
    std::vector<const Node*> waiting = std::exchange(definitions_, {});
    for (const Node* function : waiting) {
        if (function->name.text.starts_with("test") && outermostFunction(*function) == function &&
            !outline().builders.contains(function) && !isDeviceCode(*function)) {
            runTest(*functionOf(function));
            called_.insert(function);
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

void CallFollower::runTest(py::Function& test) {
    // One that the file calls itself, with arguments that no test runner would have, is only named like a test.
    const bool lacksArguments = decorations(test).parametrize.empty() && test.owner == nullptr &&
                                std::ranges::count(test.defaults, false, &std::optional<Value>::has_value) > 0;
    if (hasDecorator(*test.node, "skip xfail") || (lacksArguments && called_.contains(test.node))) {
        return;
    }
    std::vector<py::Arguments> cases(1);
    try {
        for (const py::Arguments& mark : decorations(test).parametrize) {
            cases = expand(in(), cases, mark, kMostCases + 1);
        }
    } catch (const py::PythonError&) {
        cases = {{}};
    }
    if (cases.size() > kMostCases && index_.leadsToEntry(test.node)) {
        cut(nullptr, test.node->position(), {"this test has more than {} cases", formatGrouped(kMostCases)}, true);
    }
    cases.resize(std::min(cases.size(), kMostCases));
    for (const py::Arguments& args : cases) {
        tryCall(test, args);
        skipping_ = false;
    }
}

void CallFollower::tryCall(py::Function& function, py::Arguments args) {
    const py::Nodes parameters = function.node->items;
    if (function.owner != nullptr && !parameters.empty() && !hasDecorator(*function.node, "staticmethod classmethod") &&
        !function.owner->attributes.find("__init__")) {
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
    if (callee.path == "pytest.param" && isSkipMark(args.keyword("marks").value_or(Value()))) {
        return Value::ellipsis();
    }
    if ((callee.path == "pytest.skip" || callee.path == "pytest.xfail") && in.frame().function != nullptr) {
        skipping_ = skipping_ || (!guessing_ && in.guards().empty());
    }
    if (!callee.path.starts_with("pytest.")) {
        handOver(args);
    }
    return Script::callUnknown(in, callee, args);
}

void CallFollower::handOver(const py::Arguments& args) {
    const Node* site = in().currentCall();
    const bool decorates = site != nullptr && std::ranges::count(site->parent->extra, site) > 0;
    if (following_ && !decorates && building_.empty()) {
        for (const Value argument : args.values()) {
            callHanded(argument, 0);
        }
    }
}

void CallFollower::callHanded(Value value, int depth) {
    constexpr int kDeepest = 2;
    constexpr std::size_t kLongest = 64;
    Value inner = value;
    if (const auto* method = value.as<py::Method>()) {
        inner = method->function;
    } else if (const auto* wrapper = value.as<py::Builtin>()) {
        inner = wrapper->attributes.find("func").value_or(wrapper->attributes.find("__wrapped__").value_or(Value()));
    }
    auto* function = inner.as<py::Function>();
    if (function == nullptr) {
        const bool isShort = value.asItems() ? value.asItems()->size() <= kLongest : value.is(py::Type::Dict);
        for (const Value part : depth < kDeepest && isShort ? py::contentsOf(value) : std::vector<Value>()) {
            callHanded(part, depth + 1);
        }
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
