#include "planner_core/dialects/annotations/rewrite.h"

#include <algorithm>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/annotations/job.h"
#include "planner_core/dialects/annotations/statements.h"

namespace tileplan::annotations {
namespace {

bool changes(const Kernel& kernel, const Plan& plan, Subject subject) {
    return !std::ranges::equal(kernel.sourcePlan.choices, plan.choices,
                               [&](const Choice& source, const Choice& own) { return !differs(source, own, subject); });
}

/// The one-pool call wants all of its pool or nothing.
void notePartialPool(Job& job, const Plan& plan) {
    const Vocabulary& vocabulary = job.vocabulary;
    if (std::ranges::count(job.map.calls, vocabulary.onePoolFunction, &MapCall::function) == 0) {
        return;
    }
    std::set<StorageId> free;
    bool anyPinned = false;
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        const Storage& storage = job.kernel.storages[id];
        if (storage.pool == job.kernel.findPool(vocabulary.onePool) && storage.used && !storage.hidden) {
            anyPinned = anyPinned || plan.choices[id].offset;
            if (!plan.choices[id].offset) {
                free.insert(id);
            }
        }
    }
    if (anyPinned && !free.empty()) {
        job.result.notes.push_back(fmt::format("{} wants every {} buffer in its map, and this leaves out {}.",
                                               vocabulary.onePoolFunction, vocabulary.onePool,
                                               namesOf(job.kernel, free)));
    }
}

}  // namespace

const py::Node* definitionOf(Job& job, const py::Node& argument) {
    if (argument.kind != py::NodeKind::Name) {
        return nullptr;
    }
    const auto& statements = job.places.assignments(functionOf(argument), argument.name.text);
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
    for (const StorageId storage : storages) {
        if (names.size() == kMostNames - 1 && storages.size() > kMostNames) {
            names.push_back(fmt::format("{} more", storages.size() - names.size()));
            break;
        }
        names.push_back(kernel.storages[storage].name);
    }
    return listed(names);
}

Rewrite rewrite(const Kernel& kernel, const Plan& plan, const Vocabulary& vocabulary, const WriteOptions& options) {
    const bool clearsEmptyMap = kernel.sourcePlan.emptyMap && !plan.emptyMap;
    std::vector<Subject> subjects;
    if (!vocabulary.versionsFunction.empty() && changes(kernel, plan, Subject::Versions)) {
        subjects.push_back(Subject::Versions);
    }
    if (clearsEmptyMap || changes(kernel, plan, Subject::Offsets)) {
        subjects.push_back(Subject::Offsets);
    }
    if (subjects.empty()) {
        return {};
    }
    const AnnotationMap* map = annotationMapOf(kernel);
    if (map == nullptr) {
        return {.obstacles = {fmt::format("{} has no source to write to.", kernel.name)}};
    }
    Job job{kernel, *map, vocabulary, options};
    for (const Subject subject : subjects) {
        Task task{subject, plan, Wishes(kernel, *map, plan, subject)};
        changeEntries(job, task);
        addEntries(job, task);
        adjustCalls(job, task);
        removeEmptyCalls(job, task, subject == Subject::Offsets && clearsEmptyMap);
        if (subject == Subject::Offsets) {
            notePartialPool(job, plan);
            addTrial(job, task);
        }
    }
    if (std::string note = job.sparing.note(); !note.empty()) {
        job.result.notes.push_back(std::move(note));
    }
    job.result.edits = job.editor.finish();
    return std::move(job.result);
}

}  // namespace tileplan::annotations
