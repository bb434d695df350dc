#pragma once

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

}  // namespace tileplan
