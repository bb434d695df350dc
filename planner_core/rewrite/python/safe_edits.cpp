#include "planner_core/rewrite/python/safe_edits.h"

#include <algorithm>

#include "planner_core/frontend/python_kernel/annotations/statements.h"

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
bool isDispensable(RewriteContext& context, const Node& map) {
    if (const Node* definition = definitionOf(context, map)) {
        return context.usage.isPure(*definition->value) && context.usage.servesOnlyLayout(*definition->value);
    }
    for (std::size_t item = 0; map.kind == Kind::Dict && item < map.items.size(); ++item) {
        if (!map.keys[item] && !isDispensable(context, *map.items[item])) {
            return false;
        }
    }
    return context.usage.isPure(map);
}

}  // namespace

bool canTakeAway(RewriteContext& context, const MapEntry& entry) {
    Usage& usage = context.usage;
    const Node* call = context.map.calls[entry.call].node;
    if (entry.site && !usage.servesOnlyLayout(*entry.site)) {
        return false;
    }
    if (entry.handle) {
        return std::ranges::all_of(lostWith(entry), [&](const Node* code) { return usage.isPure(*code); });
    }
    const Node* argument = call ? mapArgument(*call) : nullptr;
    return !argument || isDispensable(context, *argument);
}

bool canEditInPlace(RewriteContext& context, const MapEntry& entry, const EntryEdit& entryEdit) {
    const WriteForm form = context.options.form;
    const Node* call = context.map.calls[entry.call].node;
    const bool inCall = call && entry.site && call->contains(*entry.site);
    if (entryEdit.kind == EntryEdit::Kind::Remove) {
        const Node& handle = *entry.handle;
        const bool plainly =
            handle.kind == Kind::Expr || (inCall && entry.site == mapArgument(*call) &&
                                          isArithmetic(*entry.site->items[indexIn(entry.site->items, handle)]));
        return (form == WriteForm::Direct || (form == WriteForm::Local && plainly)) && canTakeAway(context, entry);
    }
    // A value that has an effect stays, as in `(take(), 512)[1]`, where the call cannot override it with `**`.
    const bool atCaller = entry.site == nullptr || !entry.site->contains(*entryEdit.target);
    if (atCaller || (inCall && !context.calls.mergesMaps && entry.site->kind == Kind::Dict)) {
        return context.sparing.conditionAt(*entryEdit.target).has_value();
    }
    // One offset for all that a comprehension loops over is right only by chance.
    if (entry.site->kind == Kind::DictComp && context.map.calls[entry.call].subject == AnnotationKind::Offsets) {
        return false;
    }
    return context.usage.servesOnlyLayout(*entry.site) && context.usage.isPure(*entryEdit.target) &&
           (form == WriteForm::Direct || (inCall && isArithmetic(*entryEdit.target))) &&
           context.sparing.conditionAt(*entryEdit.target);
}

}  // namespace tileplan::annotations
