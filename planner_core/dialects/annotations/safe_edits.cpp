#include "planner_core/dialects/annotations/safe_edits.h"

#include <algorithm>

#include "planner_core/dialects/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// What is no longer evaluated once an entry's handle is deleted, with the tests that go when nothing else is left.
std::vector<const Node*> lostWith(const MapEntry& entry) {
    const Node& handle = *entry.handle;
    if (handle.kind == Kind::Expr) {
        std::vector<const Node*> lost(handle.value->items.begin(), handle.value->items.end());
        lost.insert(lost.end(), handle.value->keys.begin(), handle.value->keys.end());
        lost.insert(lost.end(), entry.site ? 1 : 0, entry.site);
        return lost;
    }
    if (handle.kind == Kind::Assign) {
        std::vector<const Node*> lost{handle.value};
        std::ranges::transform(handle.items, std::back_inserter(lost), &Node::other);
        return lost;
    }
    std::vector<const Node*> lost{&handle, handle.parent->items[indexIn(handle.parent->items, handle)]};
    for (const Node* outer = handle.parent; !outer->isStatement(); outer = outer->parent) {
        lost.insert(lost.end(), outer->kind == Kind::IfExp ? 1 : 0, outer->test);
    }
    return lost;
}

/// Whether a call's map can be given up, with the variables that hold it or its parts.
bool isDispensable(Job& job, const Node& map) {
    if (const Node* definition = definitionOf(job, map)) {
        return job.usage.isPure(*definition->value) && job.usage.servesOnlyLayout(*definition->value);
    }
    for (std::size_t item = 0; map.kind == Kind::Dict && item < map.items.size(); ++item) {
        if (!map.keys[item] && !isDispensable(job, *map.items[item])) {
            return false;
        }
    }
    return job.usage.isPure(map);
}

}  // namespace

bool canTakeAway(Job& job, const MapEntry& entry) {
    Usage& usage = job.usage;
    const Node* call = job.map.calls[entry.call].node;
    if (entry.site && !usage.servesOnlyLayout(*entry.site)) {
        return false;
    }
    if (entry.handle) {
        return std::ranges::all_of(lostWith(entry), [&](const Node* code) { return usage.isPure(*code); });
    }
    const Node* argument = call ? mapArgument(*call) : nullptr;
    return !argument || isDispensable(job, *argument);
}

bool canEditInPlace(Job& job, const MapEntry& entry, const Wish& wish) {
    const WriteForm form = job.options.form;
    const Node* call = job.map.calls[entry.call].node;
    const bool inCall = call && entry.site && call->contains(*entry.site);
    if (wish.kind == Wish::Kind::Remove) {
        const Node& handle = *entry.handle;
        const bool plainly =
            handle.kind == Kind::Expr || (inCall && entry.site == mapArgument(*call) &&
                                          isArithmetic(*entry.site->items[indexIn(entry.site->items, handle)]));
        return (form == WriteForm::Direct || (form == WriteForm::Local && plainly)) && canTakeAway(job, entry);
    }
    // A value that has an effect stays, as in `(take(), 512)[1]`, where the call cannot override it with `**`.
    const bool atCaller = entry.site == nullptr || !entry.site->contains(*wish.target);
    if (atCaller || (inCall && !job.vocabulary.mergesMaps && entry.site->kind == Kind::Dict)) {
        return job.sparing.conditionAt(*wish.target).has_value();
    }
    // One offset for all that a comprehension loops over is right only by chance.
    if (entry.site->kind == Kind::DictComp && job.map.calls[entry.call].subject == Subject::Offsets) {
        return false;
    }
    return job.usage.servesOnlyLayout(*entry.site) && job.usage.isPure(*wish.target) &&
           (form == WriteForm::Direct || (inCall && isArithmetic(*wish.target))) &&
           job.sparing.conditionAt(*wish.target);
}

}  // namespace tileplan::annotations
