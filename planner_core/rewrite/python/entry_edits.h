#pragma once

#include <map>
#include <string>
#include <vector>

#include "planner_core/rewrite/python/style.h"

namespace tileplan::annotations {

/// What is to become of one MapEntry.
struct EntryEdit {
    enum class Kind { Keep, Set, Remove };

    Kind kind = Kind::Keep;
    /// Set: what to replace, which is the entry's value or the count within it, and with what. `target` is null if
    /// the entry has no value to edit.
    const py::Node* target = nullptr;
    std::string text;

    bool operator==(const EntryEdit&) const = default;
};

/// The difference between a plan and the source's own, entry by entry, with no regard to where the entries stand.
class EntryEdits {
public:
    EntryEdits(const Kernel& kernel, const AnnotationMap& map, const Plan& plan, AnnotationKind subject);

    /// For an index into AnnotationMap::entries.
    const EntryEdit& of(int entry) const;
    /// The entries that are not to be kept.
    const std::map<int, EntryEdit>& changed() const { return changed_; }
    /// The storages that need an entry and have none.
    const std::vector<StorageId>& missing() const { return missing_; }
    /// The storage whose Choice an entry states: for a count on a scale-factor handle, its tile.
    StorageId holderOf(const MapEntry& entry) const;
    /// The value of a new entry that states the plan for a storage. Empty if there is nothing to state.
    std::string valueFor(StorageId storage) const;

private:
    void planOffset(StorageId storage, const std::vector<int>& entries);
    void planVersions(StorageId storage, const std::vector<int>& entries);
    EntryEdit recount(StorageId storage, const MapEntry& entry, bool modeElsewhere) const;

    const Kernel& kernel_;
    const AnnotationMap& map_;
    const Plan& plan_;
    AnnotationKind subject_;
    NumberStyle style_;
    char quote_;
    std::map<int, EntryEdit> changed_;
    std::vector<StorageId> missing_;
    EntryEdit keep_;
};

/// Whether the plan says something else of the storage's offset, or count, than the source does.
bool differs(const Choice& source, const Choice& plan, AnnotationKind subject);

}  // namespace tileplan::annotations
