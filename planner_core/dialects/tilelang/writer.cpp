#include "planner_core/dialects/tilelang/writer.h"

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/spelling.h"
#include "planner_core/kernel/trace.h"
#include "planner_core/rewrite/python/rewrite.h"
#include "planner_core/rewrite/python/source_editor.h"
#include "planner_core/rewrite/python/style.h"

namespace tileplan {
namespace {

/// The `with` statement of the launch; null if it is in another file.
const py::Node* launchStatement(const Kernel& kernel, const py::Tree& tree) {
    const SourcePos& where = kernel.trace->scopes.front().where;
    for (const py::Node& node : tree.nodes) {
        if (node.kind == py::NodeKind::WithItem && where.file.empty() && node.value->line == where.line) {
            return node.parent;
        }
    }
    return nullptr;
}

/// The last of the launch's own statements that allocates or annotates, before it first does anything compound.
const py::Node& lastDeclaration(const py::Node& launch) {
    const auto declares = [](const py::Node& node) {
        return node.calleeName().starts_with("alloc_") || node.calleeName().starts_with("annotate_");
    };
    const py::Node* last = launch.body.front();
    for (const py::Node* statement : launch.body) {
        if (!statement->body.empty()) {
            break;
        }
        last = statement->any(declares) ? statement : last;
    }
    return *last;
}

/// A launch holds one list of scopes, so a call that is there is extended.
Rewrite liftBudgets(const Kernel& kernel, const Plan& plan) {
    const annotations::AnnotationMap* map = annotations::annotationMapOf(kernel);
    std::vector<std::string> scopes;
    for (const PoolId pool : plan.unlimited) {
        if (map != nullptr && !kernel.sourcePlan.isUnlimited(pool)) {
            scopes.push_back(fmt::format("{0}{1}{0}", annotations::quoteOf(*map->tree),
                                         tilelang::unlimitScopeOf(kernel.pools[pool])));
        }
    }
    if (scopes.empty()) {
        return {};
    }
    const py::Tree& tree = *map->tree;
    const std::string function(tilelang::kUnlimitFunction);
    const py::Node* launch = launchStatement(kernel, tree);
    std::vector<const py::Node*> calls;
    for (const py::Node& node : tree.nodes) {
        if (launch != nullptr && node.calleeName() == function && launch->contains(node)) {
            calls.push_back(&node);
        }
    }
    if (launch == nullptr || calls.size() != (kernel.sourcePlan.unlimited.empty() ? 0U : 1U)) {
        return {.obstacles = {
                    translated("It is not clear where {} belongs. Give it {} by hand.", function, listOf(scopes))}};
    }
    annotations::Usage usage(tree);
    annotations::SourceEditor editor(tree, usage);
    if (calls.empty()) {
        const std::string prefix = annotations::modulePrefix(*map);
        if (const py::Node* last = prefix.empty() ? annotations::importLacking(tree, function) : nullptr) {
            editor.insert(last->end, ", " + function);
        }
        editor.addStatement(lastDeclaration(*launch), fmt::format("{}{}({})", prefix, function, join(scopes, ", ")),
                            "");
    } else {
        editor.addArgument(*calls.front(), join(scopes, ", "));
    }
    return {.edits = editor.finish()};
}

}  // namespace

Rewrite tilelangRewrite(const Kernel& kernel, const Plan& plan, const WriteOptions& options) {
    bool open = false;
    const auto chooseFunction = [&] {
        std::optional<Spelling> spelling = tilelang::spellingInSource(kernel);
        if (!spelling) {
            spelling = tilelang::spellingOfFirstCall(kernel, options);
            open = spelling != tilelang::spellingInCheckout(kernel);
        }
        return std::string(tilelang::pinningFunction(*spelling));
    };
    Rewrite rewrite = annotations::rewrite(kernel, plan,
                                           {.offsetsFunction = chooseFunction,
                                            .versionsFunction = std::string(tilelang::kVersionsFunction),
                                            .onePoolFunction = std::string(tilelang::kL1OffsetsSetting),
                                            .onePool = "L1"},
                                           options);
    rewrite.spellingIsOpen = open;
    // A write asks again until the text holds the plan, so this edit never meets the others.
    return rewrite.edits.empty() && rewrite.obstacles.empty() ? liftBudgets(kernel, plan) : rewrite;
}

}  // namespace tileplan
