// The part of Script that runs a file's own calls.

#include <algorithm>

#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {
namespace {

using py::Node;

using py::Value;

/// Each of `cases` with each row of one `parametrize`, up to `most` in all.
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

}  // namespace

void Script::runCallers(py::Module& module, const std::function<bool(const EntryPoint&)>& isWanted,
                        std::size_t mostCases) {
    in_.setPace(py::Pace::Skim);
    in_.runMainBlocks(module);

    std::vector<py::Function*> functions;
    for (const auto& [node, function] : functions_) {
        if (node->tree == module.tree && outermostFunction(*node) == node && !deviceCode_.contains(node)) {
            functions.push_back(function);
        }
    }
    std::ranges::sort(functions, {}, [](const py::Function* function) { return function->node->begin; });
    for (py::Function* function : functions) {
        if (function->node->name.text.starts_with("test")) {
            runTest(*function, mostCases);
        }
    }
    // Those that need no argument go first: they are the likeliest to know every value.
    std::ranges::stable_partition(functions, [](const py::Function* function) {
        return std::ranges::all_of(function->defaults, [](const auto& value) { return value.has_value(); });
    });
    for (py::Function* function : functions) {
        const auto isCalled = [&](const EntryPoint& entry) {
            const std::string_view name = entry.definitions.front()->name.text;
            return isWanted(entry) && function->node->any([&](const Node& node) { return node.lastName() == name; });
        };
        const bool isMain = function->node->name.text == "main" && std::ranges::any_of(outline_.entries, isWanted);
        if (!outline_.builders.contains(function->node) &&
            (isMain || std::ranges::any_of(outline_.entries, isCalled))) {
            tryCall(*function, {});
        }
    }
}

void Script::runTest(py::Function& test, std::size_t mostCases) {
    std::vector<py::Arguments> cases(1);
    try {
        for (const py::Arguments& mark : decorations(test).parametrize) {
            cases = expand(in_, cases, mark, mostCases + 1);
        }
    } catch (const py::PythonError&) {
        return;
    }
    unseenCases_ += cases.size();
    cases.resize(std::min(cases.size(), mostCases));
    for (const py::Arguments& args : cases) {
        --unseenCases_;
        tryCall(test, args);
    }
}

void Script::tryCall(py::Function& function, const py::Arguments& args) {
    py::Arguments complete = args;
    for (std::size_t i = 0; i < function.node->items.size(); ++i) {
        const Node& parameter = *function.node->items[i];
        if (!parameter.collects() && !function.defaults[i] && !args.keyword(parameter.name.text)) {
            complete.keywords.emplace_back(parameter.name.text, missingArgument(parameter));
        }
    }
    try {
        in_.call(&function, complete);
    } catch (const py::PythonError&) {
        // The calls that it made before it failed still count.
        return;
    }
}

}  // namespace tileplan::pykernel
