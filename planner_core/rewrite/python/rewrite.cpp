#include "planner_core/rewrite/python/rewrite.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/rewrite_context.h"

namespace tileplan::annotations {
namespace {

bool changes(const Kernel& kernel, const Plan& plan, AnnotationKind subject) {
    return !std::ranges::equal(kernel.sourcePlan.choices, plan.choices,
                               [&](const Choice& source, const Choice& own) { return !differs(source, own, subject); });
}

/// The one-pool call wants all of its pool or nothing.
void notePartialPool(RewriteContext& context, const Plan& plan) {
    const CallNames& calls = context.calls;
    if (std::ranges::count(context.map.calls, calls.onePoolFunction, &MapCall::function) == 0) {
        return;
    }
    std::set<StorageId> free;
    bool anyPinned = false;
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        const Storage& storage = context.kernel.storages[id];
        if (storage.pool == context.kernel.findPool(calls.onePool) && storage.used && !storage.hidden) {
            anyPinned = anyPinned || plan.choices[id].offset;
            if (!plan.choices[id].offset) {
                free.insert(id);
            }
        }
    }
    if (anyPinned && !free.empty()) {
        context.result.notes.push_back(translated("{} wants every {} buffer in its map, and this leaves out {}.",
                                                  calls.onePoolFunction, calls.onePool, namesOf(context.kernel, free)));
    }
}

}  // namespace

const py::Node* definitionOf(RewriteContext& context, const py::Node& argument) {
    if (argument.kind != py::NodeKind::Name) {
        return nullptr;
    }
    const auto& statements = context.places.assignments(functionOf(argument), argument.name.text);
    const py::Node* only = statements.size() == 1 ? statements.front() : nullptr;
    const bool plain =
        only &&
        (only->kind == py::NodeKind::AnnAssign ||
         (only->kind == py::NodeKind::Assign && only->items.size() == 1 && only->items[0]->kind == py::NodeKind::Name));
    return plain && only->value ? only : nullptr;
}

std::string namesOf(const Kernel& kernel, const std::set<StorageId>& storages) {
    constexpr std::size_t kMostNames = 6;
    std::vector<std::string> names;
    names.reserve(storages.size());
    for (const StorageId storage : storages) {
        names.push_back(kernel.storages[storage].name);
    }
    return listOfSome(names, kMostNames).shown();
}

Rewrite rewrite(const Kernel& kernel, const Plan& plan, const CallNames& calls, const WriteOptions& options) {
    const bool clearsEmptyMap = kernel.sourcePlan.mapUnsound && !plan.mapUnsound;
    std::vector<AnnotationKind> subjects;
    if (!calls.versionsFunction.empty() && changes(kernel, plan, AnnotationKind::Versions)) {
        subjects.push_back(AnnotationKind::Versions);
    }
    if (clearsEmptyMap || changes(kernel, plan, AnnotationKind::Offsets)) {
        subjects.push_back(AnnotationKind::Offsets);
    }
    if (subjects.empty()) {
        return {};
    }
    const AnnotationMap* map = annotationMapOf(kernel);
    if (map == nullptr) {
        return {.obstacles = {translated("{} has no source to write to.", kernel.name)}};
    }
    RewriteContext context{kernel, *map, calls, options};
    for (const AnnotationKind subject : subjects) {
        Task task{subject, plan, EntryEdits(kernel, *map, plan, subject)};
        changeEntries(context, task);
        addEntries(context, task);
        adjustCalls(context, task);
        removeEmptyCalls(context, task, subject == AnnotationKind::Offsets && clearsEmptyMap);
        if (subject == AnnotationKind::Offsets) {
            notePartialPool(context, plan);
        }
        addTrial(context, task);
    }
    if (std::string note = context.sparing.note(); !note.empty()) {
        context.result.notes.push_back(std::move(note));
    }
    context.result.edits = context.editor.finish();
    return std::move(context.result);
}

}  // namespace tileplan::annotations
