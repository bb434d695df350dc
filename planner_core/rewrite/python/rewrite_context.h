#pragma once

#include <map>
#include <set>
#include <string>

#include "planner_core/rewrite/python/entry_edits.h"
#include "planner_core/rewrite/python/places.h"
#include "planner_core/rewrite/python/rewrite.h"
#include "planner_core/rewrite/python/source_editor.h"
#include "planner_core/rewrite/python/sparing.h"

// The state of one rewrite, and its stages. They run in this order, first for counts and then for offsets.
namespace tileplan::annotations {

struct RewriteContext {
    const Kernel& kernel;
    const AnnotationMap& map;
    const CallNames& calls;
    const WriteOptions& options;
    Usage usage{*map.tree};
    Places places{map, usage, !calls.mergesMaps};
    SourceEditor editor{*map.tree, usage};
    Sparing sparing{map, options, usage, editor};
    Rewrite result;
    /// Counts' new calls, by the first statement of their block, so that the offsets' can follow them.
    std::map<const py::Node*, const py::Node*> anchors;
};

/// A change to a map that is made as a call takes it.
struct Adjustment {
    std::string key;
    /// Empty to leave the entry out.
    std::string value;
    /// May be empty.
    std::string condition;
    /// It applies only where the map has the key. Otherwise it is put on top of the map.
    bool byIdentity = false;

    bool operator==(const Adjustment&) const = default;
};

/// The part of a context that concerns one subject.
struct Task {
    AnnotationKind subject;
    const Plan& plan;
    EntryEdits entryEdits;
    /// The storages for which an entry is to be added, with its value.
    std::map<StorageId, std::string> pending;
    /// For those of them that had an entry, its call.
    std::map<StorageId, const py::Node*> origins;
    /// The entries whose text is taken away. Indices into AnnotationMap::entries.
    std::set<int> gone;
    /// The calls whose whole argument is given up, and those that get new entries. Indices into AnnotationMap::calls.
    std::set<int> discarded;
    std::set<int> extended;
    /// The calls that are taken away while their argument stays, for what evaluating it does.
    std::set<int> silenced;
    /// By call.
    std::map<int, std::vector<Adjustment>> adjustments;

    Message noun() const { return subject == AnnotationKind::Offsets ? "offset" : "count"; }
};

/// Changes and removes the entries that are there. Computed ones are adjusted, or else become pending.
void changeEntries(RewriteContext& context, Task& task);
/// Writes the pending entries into calls that are there, or into new ones.
void addEntries(RewriteContext& context, Task& task);
/// Writes Task::adjustments.
void adjustCalls(RewriteContext& context, const Task& task);
/// Takes away the calls that are left with no entry; with `evenEmpty`, also those that had none.
void removeEmptyCalls(RewriteContext& context, const Task& task, bool evenEmpty);

/// Adds to Rewrite::trial.
void addTrial(RewriteContext& context, const Task& task);

/// Adds to Task::adjustments what makes these entries of a call as they are planned. False if one has no name there.
bool planAdjustments(RewriteContext& context, Task& task, int index, const std::vector<int>& entries);
/// The one statement that assigns the variable that a call is given, or null.
const py::Node* definitionOf(RewriteContext& context, const py::Node& argument);
/// "a, b and c", or "a, b, c and 5 more".
std::string namesOf(const Kernel& kernel, const std::set<StorageId>& storages);

}  // namespace tileplan::annotations
