#include <algorithm>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/annotations/job.h"
#include "planner_core/dialects/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

constexpr std::string_view kAlways = "True";

/// What is left of one call's map once its entries are removed.
class Remains {
public:
    Remains(Job& job, const Task& task, const MapCall& call) : job_(job), task_(task), call_(call) {}

    /// The condition under which the map has entries at other parameter values; empty if it never has.
    std::string conditionOf(const Node& map) {
        if (map.kind == Kind::Dict) {
            std::vector<std::string> parts;
            for (std::size_t item = 0; item < map.items.size(); ++item) {
                const Node* key = map.keys[item];
                if (!job_.editor.removes(key ? *key : *map.items[item])) {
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
        if (const Node* definition = definitionOf(job_, map)) {
            const bool spent = isOnlyUse(map, *definition) && conditionOf(*definition->value).empty();
            return spent ? "" : std::string(map.source());
        }
        return gaveEntries(map) && map.kind != Kind::Name ? "" : operandText(map);
    }

    /// Removes the variables that served only to build the map.
    void removeVariables(const Node& map) {
        if (const Node* definition = definitionOf(job_, map); definition && isOnlyUse(map, *definition)) {
            job_.editor.remove(*definition);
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
                (job_.editor.removes(splat) || (lostEntries(splat) && conditionOf(splat).empty()))) {
                job_.editor.remove(splat);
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
                   const Node* site = job_.map.entries[index].site;
                   return !site || map.contains(*site) || !argument->contains(*site);
               });
    }

    bool lostEntries(const Node& splat) {
        const Node* definition = definitionOf(job_, splat);
        return std::ranges::any_of(call_.entries, [&](int index) {
            const Node* site = job_.map.entries[index].site;
            return task_.gone.contains(index) && site && (definition ? *definition : splat).contains(*site);
        });
    }

    bool isOnlyUse(const Node& name, const Node& definition) const {
        const Node* around = name.statement()->parent;
        return std::ranges::all_of(usesOf(functionOf(name), name.name.text), [&](const Node* use) {
            const bool guardsCall =
                around->kind == Kind::If && use == around->test && around->body.size() == 1 && around->orElse.empty();
            return use == &name || use->parent == &definition || guardsCall || job_.editor.removes(*use);
        });
    }

    Job& job_;
    const Task& task_;
    const MapCall& call_;
};

void removeCall(Job& job, const Node& call) {
    if (call.parent->kind == Kind::Expr) {
        job.editor.remove(*call.parent);
    } else {
        job.editor.replace(call, "None");
    }
}

/// For a call that has no entry left at the present values.
void retire(Job& job, const Task& task, int index) {
    const MapCall& call = job.map.calls[index];
    const Node* argument = mapArgument(*call.node);
    const Node& statement = *call.node->statement();
    Remains remains(job, task, call);
    const std::string condition = argument && !task.discarded.contains(index) ? remains.conditionOf(*argument) : "";
    if (condition.empty()) {
        removeCall(job, *call.node);
        if (argument) {
            remains.removeVariables(*argument);
        }
    } else if (condition != kAlways && call.node->parent->kind == Kind::Expr &&
               (statement.parent->kind != Kind::If || statement.parent->test->source() != condition)) {
        job.editor.guard(statement, condition);
        job.result.notes.push_back(
            fmt::format("The call on line {} has {}s at other parameter values, so it stays, under `if {}:`.",
                        call.where.line, task.noun(), condition));
    }
}

}  // namespace

void removeEmptyCalls(Job& job, const Task& task, bool evenEmpty) {
    for (int index = 0; index < std::ssize(job.map.calls); ++index) {
        const MapCall& call = job.map.calls[index];
        const auto lost = std::ranges::count_if(call.entries, [&](int entry) { return task.gone.contains(entry); });
        if (call.subject != task.subject || !call.node || task.silenced.contains(index) ||
            (lost == 0 && !(evenEmpty && call.entries.empty()))) {
            continue;
        }
        const Node* argument = mapArgument(*call.node);
        if (lost == std::ssize(call.entries) && !call.opaque && !task.extended.contains(index)) {
            retire(job, task, index);
        } else if (task.discarded.contains(index)) {
            Remains(job, task, call).removeVariables(*argument);
        } else if (argument && argument->kind == Kind::Dict) {
            Remains(job, task, call).removeSpentSplats(*argument);
        }
    }
}

}  // namespace tileplan::annotations
