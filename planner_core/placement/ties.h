#pragma once

#include <map>
#include <utility>
#include <vector>

#include "planner_core/placement/change.h"

// What a plan's ties ask of a layout.
namespace tileplan {

/// Two storages, the lower id first.
using StoragePair = std::pair<StorageId, StorageId>;
/// Each has two or more storages, rising; no storage is in two.
using StorageGroups = std::vector<std::vector<StorageId>>;

/// The storages that a chain of these pairs connects.
StorageGroups groupsOf(const std::vector<StoragePair>& pairs);
/// The pairs that are tied as aliases and do share bytes, by their pins or wherever the source's allocator puts them.
std::vector<StoragePair> joinedAliases(const Kernel& kernel, const Plan& plan);
/// The pins that put the names of each declared alias on the same bytes, where they are not. Empty if all are.
std::vector<Change> joinAliases(const Kernel& kernel, const Plan& plan, const Outcome& outcome);

/// For a Pin or a Free of the storages `moved`, which rise: the others that go along with each. They are the names of
/// an alias, declared or shown by the trace, that lie together; and those of a declared one that have no place yet.
std::map<StorageId, std::vector<StorageId>> companionsOf(const Kernel& kernel, const Plan& plan,
                                                         const std::vector<StorageId>& moved);

/// Why this kernel can have no such tie, as a clause; empty if it can.
Message whyNoTie(const Kernel& kernel, Tie::Kind kind);
/// Adds a problem for each alias whose names do not lie together, and for each two storages that are to lie apart, may
/// not, and have no such problem yet.
void checkTies(const Kernel& kernel, const Plan& plan, Outcome& outcome);

}  // namespace tileplan
