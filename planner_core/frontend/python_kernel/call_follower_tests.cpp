#include <algorithm>
#include <set>
#include <utility>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python/eval/state.h"
#include "planner_core/frontend/python_kernel/call_follower.h"

// The part of CallFollower that runs the file's tests, as pytest and unittest would.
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
    for (const auto items = given.asItems().value_or(std::span<const Value>()); const Value name : items) {
        names.push_back(name.asString().value_or(""));
    }
    const auto rows = in.elements(mark.get(1, "argvalues").value_or(in.list({})));
    // With `indirect`, a fixture makes the arguments from the rows.
    const Value indirect = in.truth(mark.get(2, "indirect").value_or(Value()));
    if (!rows || indirect.asInt() != 0) {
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

/// The function behind a method, a class method or a static one; else null.
py::Function* functionIn(Value value) {
    const auto* method = value.as<py::Method>();
    return (method != nullptr ? method->function : value).as<py::Function>();
}

}  // namespace

void CallFollower::runTests(py::Module& module, const std::vector<const Node*>& functions) {
    setUp(&module, "setUpModule setup_module setup_function");
    for (const Node* node : functions) {
        if (node->name.text.starts_with("test") && outermostFunction(*node) == node) {
            runTest(*functionOf(node), functionOf(node)->owner);
        }
    }
    for (const auto& variable : std::vector(module.scope.variables.entries())) {
        auto* cls = variable.value.value_or(Value()).as<py::Class>();
        std::set<std::string_view> inherited;
        for (const py::Class* base : cls != nullptr ? std::span(cls->mro).subspan(1) : std::span<py::Class*>()) {
            for (const auto& method : base->attributes.entries()) {
                inherited.insert(method.name.text);
            }
        }
        for (const std::string_view name : inherited) {
            auto* test = cls->lookUp(name).value_or(Value()).as<py::Function>();
            if (name.starts_with("test") && test != nullptr && test->owner != cls) {
                runTest(*test, cls);
            }
        }
    }
}

void CallFollower::setUp(Value owner, std::string_view names) {
    for (const std::string_view name : splitWords(names)) {
        const auto* instance = owner.as<py::Instance>();
        const auto found =
            instance != nullptr ? instance->cls->lookUp(name) : owner.as<py::Module>()->scope.variables.find(name);
        if (!found) {
            continue;
        }
        const Value callee = in().attribute(owner, name);
        const py::Function* function = functionIn(callee);
        // It may take the module, the class or the test too.
        py::Arguments args;
        if (function != nullptr && function->node->items.size() > (callee.is(py::Type::Method) ? 1U : 0U)) {
            args.positional.push_back(name == "setup_module" ? owner : in().unknown("the test"));
        }
        try {
            in().call(callee, args);
        } catch (const py::PythonError&) {
            continue;
        }
    }
}

Value CallFollower::makeTestObject(py::Class& cls) {
    const Value object = in().make<py::Instance>(&cls);
    setUp(object, "setUpClass setup_class setUp setup_method");
    const auto isFixture = [](const Node* statement) { return hasDecorator(*statement, "fixture"); };
    if (std::ranges::any_of(cls.mro, [&](const py::Class* base) {
            return base->node != nullptr && std::ranges::any_of(base->node->body, isFixture);
        })) {
        // Fixtures are not run, so the object counts as changed by unknown code.
        const bool wasFollowing = std::exchange(following_, false);
        const py::AtExit resume([&] { following_ = wasFollowing; });
        in().call(in().unknown("a fixture of the class"), {{object}});
    }
    return object;
}

void CallFollower::runTest(py::Function& test, py::Class* cls) {
    std::vector<py::Arguments> marks = decorations(test).parametrize;
    for (const py::Class* base : cls != nullptr ? std::span(cls->mro) : std::span<py::Class*>()) {
        std::ranges::copy(classCases_[base], std::back_inserter(marks));
    }
    // One that the file calls itself, with arguments that no test runner would have, is only named like a test.
    const bool lacksArguments = marks.empty() && cls == nullptr &&
                                std::ranges::count(test.defaults, false, &std::optional<Value>::has_value) > 0;
    if (outline().builders.contains(test.node) || isDeviceCode(*test.node)) {
        return;
    }
    if (const bool wasCalled = !called_.insert(test.node).second;
        hasDecorator(*test.node, "skip xfail") || (lacksArguments && wasCalled)) {
        return;
    }
    std::vector<py::Arguments> cases(1);
    try {
        for (const py::Arguments& mark : marks) {
            cases = expand(in(), cases, mark, kMostCases + 1);
        }
    } catch (const py::PythonError&) {
        cases = {{}};
    }
    if (cases.size() > kMostCases && index_.leadsToEntry(test.node)) {
        cut(nullptr, test.node->position(), {"this test has more than {} cases", formatGrouped(kMostCases)}, true);
    }
    cases.resize(std::min(cases.size(), kMostCases));
    const bool takesObject = cls != nullptr && !test.node->items.empty() &&
                             !cls->lookUp("__init__").value_or(Value()).is(py::Type::Function) &&
                             !hasDecorator(*test.node, "staticmethod classmethod");
    for (py::Arguments& args : cases) {
        if (takesObject) {
            args.keywords.emplace_back(test.node->items.front()->name.text, makeTestObject(*cls));
        }
        tryCall(test, args);
        skipping_ = false;
    }
}

}  // namespace tileplan::pykernel
