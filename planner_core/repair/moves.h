#pragma once

#include <utility>
#include <vector>

#include "planner_core/analysis/aliases.h"
#include "planner_core/placement/arrange.h"

// What a repair may do to a plan.
namespace tileplan {

/// Whether a pin would leave the storage with the count that it is drawn with.
bool canPin(const Situation& now, StorageId storage);
/// Whether it can be pinned and is not locked.
bool canMove(const Situation& now, StorageId storage);
/// Where each of its copies is drawn; empty unless all are.
std::vector<Bytes> drawnOffsets(const Outcome& outcome, StorageId storage);
/// Whether every locked storage is drawn in `after` where it is drawn now.
bool keepsLocks(const Situation& now, const Outcome& after);

/// Whether storages that follow each other have moved alike. One expression gives their addresses, so no source can
/// hold a plan that parts them. The same for aliasGroups(), whose names must also stay pinned.
bool keepsTies(const Situation& now, const Plan& after);
/// The storage and its aliases, which move as one: those that take room first, by rising start.
std::vector<StorageId> namesOf(const Situation& now, const StorageGroups& groups, StorageId storage);
/// Its pin, or else where it is drawn.
Bytes statedOffset(const Situation& now, StorageId storage);
/// The bytes that it is known to take.
Bytes roomOf(const Situation& now, StorageId storage);

/// Sets the pin, and the count that the storage is drawn with if it needs one and has none. Followers stay.
void setPin(Plan& plan, const Situation& now, StorageId storage, Bytes offset);
/// The plan without the pins of `pool` (kNoPool for all), but for those that are locked or cannot be freed.
Plan withoutPins(const Situation& now, PoolId pool);
/// The plan with those entries of `pool` (kNoPool for all) put right that no placement would make legal: pins get the
/// counts that they lack, pins that may not exist go, and the names of a declared alias come together. No declared
/// count changes.
Plan settleEntries(const Situation& now, PoolId pool);

/// How many pins of `from` are moved or freed in `to`, and how many are new.
std::pair<int, int> countChanges(const Plan& from, const Plan& to);
/// The changes that turn `from` into `to`. They state every count, put back followers that are not to move, and end
/// with the new ties.
std::vector<Change> changesBetween(const Kernel& kernel, const Plan& from, const Plan& to);

}  // namespace tileplan
