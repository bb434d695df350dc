#include "planner_core/rewrite/cpp/conditions.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/frontend/cpp/presets.h"

namespace tileplan::ascend_c {
namespace {

/// Another reading that runs the same expression.
struct Rival {
    const AddressMap* map = nullptr;
    const Handle* handle = nullptr;
};

struct Test {
    std::string text;
    bool isDirective = false;
    /// The rivals for which it is sure to be false.
    std::set<std::size_t> excluded;
};

const MacroFact* findMacro(const AddressMap& map, const std::string& name) {
    const auto found = std::ranges::find(map.macros, name, &MacroFact::name);
    return found == map.macros.end() ? nullptr : &*found;
}

std::set<std::string> valuesOf(const Handle& handle, const std::string& expression) {
    std::set<std::string> values;
    for (const Fact& fact : handle.facts) {
        if (fact.expression == expression) {
            values.insert(fact.value);
        }
    }
    return values;
}

Test macroTest(const MacroFact& macro, const std::vector<Rival>& rivals) {
    Test test{.isDirective = !macro.isAlwaysDefined || macro.value.empty()};
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        const MacroFact* other = findMacro(*rivals[i].map, macro.name);
        test.isDirective = test.isDirective || !other;
        if (!other || (!macro.value.empty() && !other->value.empty() && other->value != macro.value)) {
            test.excluded.insert(i);
        }
    }
    test.text = macro.value.empty() ? fmt::format("defined({})", macro.name)
                : test.isDirective  ? fmt::format("defined({0}) && {0} == {1}", macro.name, macro.value)
                                    : fmt::format("{} == {}", macro.name, macro.value);
    return test;
}

Test factTest(const Fact& fact, const std::vector<Rival>& rivals) {
    Test test{.text = fact.expression + " == " + fact.value};
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        std::set<std::string> values = valuesOf(*rivals[i].handle, fact.expression);
        if (const auto constant = rivals[i].map->constants.find(fact.expression); values.empty()) {
            values.insert(constant == rivals[i].map->constants.end() ? "" : constant->second);
        }
        // A test of what a rival does not know would make its address unknown.
        if (values.contains("")) {
            return {};
        }
        if (!values.contains(fact.value)) {
            test.excluded.insert(i);
        }
    }
    return test;
}

/// The most natural first.
std::vector<Test> testsAt(const AddressMap& map, const Handle& handle, const std::vector<Rival>& rivals) {
    std::vector<Test> tests;
    tests.reserve(map.macros.size());
    for (const MacroFact& macro : map.macros) {
        tests.push_back(macroTest(macro, rivals));
    }
    for (const Fact& fact : handle.facts) {
        if (!fact.value.empty() && valuesOf(handle, fact.expression).size() == 1) {
            tests.push_back(factTest(fact, rivals));
        }
    }
    if (const auto key = map.constants.find(kTilingKey); key != map.constants.end() && !key->second.empty()) {
        tests.push_back(factTest({key->first, key->second}, rivals));
        tests.back().text = fmt::format("TILING_KEY_IS({})", key->second);
    }
    for (std::size_t i = 0; i < rivals.size(); ++i) {
        for (const MacroFact& macro : rivals[i].map->macros) {
            if (!findMacro(map, macro.name)) {
                const std::string text = fmt::format("!defined({})", macro.name);
                const auto known = std::ranges::find(tests, text, &Test::text);
                (known != tests.end() ? *known : tests.emplace_back(Test{text, true})).excluded.insert(i);
            }
        }
    }
    return tests;
}

}  // namespace

Condition conditionAt(const AddressMap& map, const Handle& handle,
                      const std::vector<std::shared_ptr<const Kernel>>& spared) {
    std::vector<Rival> rivals;
    for (const auto& kernel : spared) {
        const auto& other = dynamic_cast<const AddressMap&>(*kernel->sourceMap);
        const auto same = std::ranges::find_if(
            other.handles, [&](const Handle& one) { return one.begin == handle.begin && one.end == handle.end; });
        if (same != other.handles.end()) {
            rivals.push_back({&other, &*same});
        }
    }
    Condition condition;
    for (std::vector<Test> tests = testsAt(map, handle, rivals); !tests.empty();) {
        const Test best = *std::ranges::max_element(tests, {}, [](const Test& test) {
            return std::pair(!test.isDirective && !test.excluded.empty(), test.excluded.size());
        });
        if (best.excluded.empty()) {
            break;
        }
        std::string& part = best.isDirective ? condition.inDirective : condition.inCode;
        part += (part.empty() ? "" : " && ") + best.text;
        for (Test& test : tests) {
            std::erase_if(test.excluded, [&](std::size_t rival) { return best.excluded.contains(rival); });
        }
    }
    return condition;
}

}  // namespace tileplan::ascend_c
