#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/rewrite_context.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

constexpr std::string_view kAlways = "True";

/// What is left of one call's map once its entries are removed.
class Remains {
public:
    Remains(RewriteContext& context, const Task& task, const MapCall& call)
        : context_(context), task_(task), call_(call) {}

    /// The condition under which the map has entries at other parameter values; empty if it never has.
    std::string conditionOf(const Node& map) {
        if (map.kind == Kind::Dict) {
            std::vector<std::string> parts;
            for (std::size_t item = 0; item < map.items.size(); ++item) {
                const Node* key = map.keys[item];
                if (!context_.editor.removes(key ? *key : *map.items[item])) {
                    parts.push_back(key ? std::string(kAlways) : conditionOf(*map.items[item]));
                }
            }
            return either(std::move(parts));
        }
        if (map.kind == Kind::BinOp) {
            return either({conditionOf(*map.value), conditionOf(*map.other)});
        }
        if (map.kind == Kind::IfExp) {
            const std::string whenTrue = conditionOf(*map.value);
            const std::string whenFalse = conditionOf(*map.other);
            if (whenTrue.empty() != whenFalse.empty() && whenTrue + whenFalse == kAlways) {
                return conditionText(*map.test, whenFalse.empty());
            }
            return whenTrue.empty() && whenFalse.empty() ? "" : operandText(map);
        }
        if (const Node* definition = definitionOf(context_, map)) {
            const bool spent = isOnlyUse(map, *definition) && conditionOf(*definition->value).empty();
            return spent ? "" : std::string(map.source());
        }
        return gaveEntries(map) && map.kind != Kind::Name ? "" : operandText(map);
    }

    /// Removes the variables that served only to build the map.
    void removeVariables(const Node& map) {
        if (const Node* definition = definitionOf(context_, map); definition && isOnlyUse(map, *definition)) {
            context_.editor.remove(*definition);
        }
        for (std::size_t item = 0; map.kind == Kind::Dict && item < map.items.size(); ++item) {
            if (!map.keys[item]) {
                removeVariables(*map.items[item]);
            }
        }
    }

    /// Removes each `**` of a dict that stays, if the entries that were removed were all that it could bring.
    void removeSpentSplats(const Node& dict) {
        for (std::size_t item = 0; item < dict.items.size(); ++item) {
            const Node& splat = *dict.items[item];
            if (!dict.keys[item] &&
                (context_.editor.removes(splat) || (lostEntries(splat) && conditionOf(splat).empty()))) {
                context_.editor.remove(splat);
                removeVariables(splat);
            }
        }
    }

private:
    static std::string either(std::vector<std::string> parts) {
        std::erase(parts, "");
        return std::ranges::count(parts, kAlways) > 0 ? std::string(kAlways) : join(parts, " or ");
    }

    /// For a helper's call or a comprehension: it brought entries, and none of the call's stays.
    bool gaveEntries(const Node& map) const {
        const auto isGone = [&](int index) { return task_.gone.contains(index); };
        const Node* argument = mapArgument(*call_.node);
        return std::ranges::all_of(call_.entries, isGone) && std::ranges::any_of(call_.entries, [&](int index) {
                   const Node* site = context_.map.entries[index].site;
                   return !site || map.contains(*site) || !argument->contains(*site);
               });
    }

    bool lostEntries(const Node& splat) {
        const Node* definition = definitionOf(context_, splat);
        return std::ranges::any_of(call_.entries, [&](int index) {
            const Node* site = context_.map.entries[index].site;
            return task_.gone.contains(index) && site && (definition ? *definition : splat).contains(*site);
        });
    }

    bool isOnlyUse(const Node& name, const Node& definition) const {
        const Node* around = name.statement()->parent;
        return std::ranges::all_of(usesOf(functionOf(name), name.name.text), [&](const Node* use) {
            const bool guardsCall =
                around->kind == Kind::If && use == around->test && around->body.size() == 1 && around->orElse.empty();
            return use == &name || use->parent == &definition || guardsCall || context_.editor.removes(*use);
        });
    }

    RewriteContext& context_;
    const Task& task_;
    const MapCall& call_;
};

void removeCall(RewriteContext& context, const Node& call) {
    if (call.parent->kind == Kind::Expr) {
        context.editor.remove(*call.parent);
    } else {
        context.editor.replace(call, "None");
    }
}

/// For a call that has no entry left at the present values.
void retire(RewriteContext& context, const Task& task, int index) {
    const MapCall& call = context.map.calls[index];
    const Node* argument = mapArgument(*call.node);
    const Node& statement = *call.node->statement();
    Remains remains(context, task, call);
    const std::string condition = argument && !task.discarded.contains(index) ? remains.conditionOf(*argument) : "";
    if (condition.empty()) {
        removeCall(context, *call.node);
        if (argument) {
            remains.removeVariables(*argument);
        }
    } else if (condition != kAlways && call.node->parent->kind == Kind::Expr &&
               (statement.parent->kind != Kind::If || statement.parent->test->source() != condition)) {
        context.editor.guard(statement, condition);
        context.result.notes.push_back(
            translated("The call on line {} has {}s at other parameter values, so it stays, under `if {}:`.",
                       call.where.line, task.noun(), condition));
    }
}

}  // namespace

void removeEmptyCalls(RewriteContext& context, const Task& task, bool evenEmpty) {
    for (int index = 0; index < std::ssize(context.map.calls); ++index) {
        const MapCall& call = context.map.calls[index];
        const auto lost = std::ranges::count_if(call.entries, [&](int entry) { return task.gone.contains(entry); });
        if (call.subject != task.subject || !call.node || task.silenced.contains(index) ||
            (lost == 0 && !(evenEmpty && call.entries.empty()))) {
            continue;
        }
        const Node* argument = mapArgument(*call.node);
        if (lost == std::ssize(call.entries) && !call.opaque && !task.extended.contains(index)) {
            retire(context, task, index);
        } else if (task.discarded.contains(index)) {
            Remains(context, task, call).removeVariables(*argument);
        } else if (argument && argument->kind == Kind::Dict) {
            Remains(context, task, call).removeSpentSplats(*argument);
        }
    }
}

}  // namespace tileplan::annotations
