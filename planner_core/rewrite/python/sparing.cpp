#include "planner_core/rewrite/python/sparing.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// The same function, also in another text of the file.
bool isSameFunction(const Node* one, const Node* other) {
    if (!one || !other || one->tree == other->tree) {
        return one == other;
    }
    return one->name == other->name &&
           isSameFunction(one->enclosing(Kind::FunctionDef), other->enclosing(Kind::FunctionDef));
}

/// A test that holds for `own` and not in the other context; empty if this value does not tell them apart.
std::string testOf(const VisibleValue& own, const Context& other) {
    const auto theirs = std::ranges::find(other.values, own.expression, &VisibleValue::expression);
    if (own.isUnknown || theirs == other.values.end() || theirs->literal == own.literal) {
        return {};
    }
    if (own.literal.empty() || own.literal == "None") {
        const bool tells = own.literal == "None" || theirs->literal == "None";
        return tells ? fmt::format("{} is {}None", own.expression, own.literal.empty() ? "not " : "") : "";
    }
    if (own.literal == "True" ? theirs->literal == "False" : own.literal == "False" && theirs->literal == "True") {
        return (own.literal == "True" ? "" : "not ") + own.expression;
    }
    return fmt::format("{} == {}", own.expression, own.literal);
}

}  // namespace

Sparing::Sparing(const AnnotationMap& map, const WriteOptions& options, Usage& usage, SourceEditor& editor)
    : map_(map), usage_(usage), editor_(editor) {
    for (const auto& kernel : options.spared) {
        if (const AnnotationMap* other = annotationMapOf(*kernel); other && options.form == WriteForm::Conditional) {
            spared_.push_back(other);
        }
    }
}

std::optional<std::string> Sparing::conditionAt(const Node& site) {
    if (spared_.empty()) {
        return "";
    }
    const Node& function = functionOf(site);
    const auto [known, isNew] = conditions_.try_emplace(&function);
    const auto context = std::ranges::find(map_.contexts, &function, &Context::function);
    if (isNew && context != map_.contexts.end()) {
        known->second = find(*context);
        if (!known->second && context->caller) {
            known->second = usage_.freshName("own_layout");
            editor_.addArgument(function, *known->second + "=False");
            editor_.addArgument(*context->caller, *known->second + "=True");
        }
    }
    return known->second;
}

std::vector<const VisibleValue*> Sparing::candidates(const Context& context) {
    std::set<std::string_view> shaping;
    for (const Binding& binding : map_.bindings) {
        visitAll(*binding.statement, [&](const Node& node) { shaping.insert(node.lastName()); });
    }
    const auto holdsAllBindings = [&](const Node& block) {
        return block.kind == Kind::With && std::ranges::all_of(map_.bindings, [&](const Binding& binding) {
                   return !context.function->contains(*binding.statement) || block.contains(*binding.statement);
               });
    };
    // Lower is better.
    std::vector<std::pair<std::tuple<bool, bool, bool>, const VisibleValue*>> ranked;
    for (const VisibleValue& value : context.values) {
        const Node& owner = usage_.ownerOf(value.variable, *context.function->body.front());
        const std::vector<const Node*> assignments = assignmentsOf(owner, value.variable);
        const bool isParameter = std::ranges::count(owner.items, py::Name(value.variable), &Node::name) > 0;
        const bool isLocal = &owner == context.function;
        const Node* block = assignments.empty() ? nullptr : assignments.front()->parent;
        // Within the launch, only what gives a buffer its shape is sure to be no variable of the device's.
        while (block && isLocal && shaping.contains(value.variable) && holdsAllBindings(*block)) {
            block = block->parent;
        }
        const bool alwaysBound = isParameter || block == &owner;
        if (&owner == value.owner && alwaysBound && (!isLocal || assignments.size() == (isParameter ? 0U : 1U))) {
            const std::string_view last = std::string_view(value.expression).substr(value.expression.rfind('.') + 1);
            ranked.push_back({{isLocal && !isParameter, !shaping.contains(last), !isParameter}, &value});
        }
    }
    std::ranges::stable_sort(ranked, {}, [](const auto& entry) { return entry.first; });
    std::vector<const VisibleValue*> values;
    std::ranges::transform(ranked, std::back_inserter(values), [](const auto& entry) { return entry.second; });
    return values;
}

std::optional<std::string> Sparing::find(const Context& context) {
    const std::vector<const VisibleValue*> values = candidates(context);
    std::vector<std::string> tests;
    for (const AnnotationMap* spared : spared_) {
        const auto other = std::ranges::find_if(
            spared->contexts, [&](const Context& one) { return isSameFunction(one.function, context.function); });
        if (other == spared->contexts.end()) {
            continue;
        }
        std::vector<std::string> telling;
        std::ranges::transform(values, std::back_inserter(telling),
                               [&](const VisibleValue* value) { return testOf(*value, *other); });
        std::erase(telling, "");
        if (telling.empty()) {
            return std::nullopt;
        }
        if (std::ranges::find_first_of(telling, tests) == telling.end()) {
            tests.push_back(telling.front());
        }
    }
    return join(tests, " and ");
}

std::string Sparing::note() const {
    std::set<std::string> given;
    for (const auto& [function, condition] : conditions_) {
        if (condition && !condition->empty()) {
            given.insert(fmt::format("`{}`", *condition));
        }
    }
    return given.empty() ? ""
                         : translated("The new layout holds only under {}. Elsewhere the layout stays as it was.",
                                      listOf(std::vector(given.begin(), given.end())));
}

}  // namespace tileplan::annotations
