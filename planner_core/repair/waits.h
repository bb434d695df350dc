#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "planner_core/placement/ties.h"
#include "planner_core/repair/fit.h"

// What a repair has to know of waits.
namespace tileplan {

using PairSet = std::set<StoragePair>;

/// Whether two storages might race on shared bytes: the kernel's waits do not always order them, and no tie sees to it.
bool needsWaitToShare(const Kernel& kernel, const Plan& plan, StorageId a, StorageId b);

/// The change that has writing insert the waits between two storages, or those that one needs for itself.
Change waitBetween(StorageId a, StorageId b);
/// The pairs with an `unsynchronised-reuse`.
PairSet racesIn(const Outcome& outcome);
/// Those of `after` that a change has made: the two did not lie on each other in this way before. An outcome lists only
/// so many races, so one that `before` does not list may still be old.
PairSet newRaces(const Outcome& before, const Outcome& after);
/// Ties with a wait each pair that `wanted` picks from the plan's outcome, unless the tie is refused. Returns the
/// outcome.
Outcome addWaits(const Kernel& kernel, Plan& plan, const std::function<PairSet(const Outcome&)>& wanted);
/// Ties with a wait each storage whose `missing-wait` the plan's added waits settle anyway.
void tieSettledWaits(const Kernel& kernel, Plan& plan, const Outcome& outcome);
/// For an `unsynchronised-reuse` that addWaits() has left: which wait it needs, and why that cannot be added.
std::string explainRefusedWait(const Kernel& kernel, const Diagnostic& race);

/// The pairs that share bytes after a repair, and did not before it or have been given a wait by it.
std::vector<NewSharing> newSharings(const Situation& before, const Situation& after);

}  // namespace tileplan
