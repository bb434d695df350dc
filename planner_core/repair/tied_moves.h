#pragma once

#include <optional>

#include "planner_core/placement/arrange.h"
#include "planner_core/repair/search/effort.h"

// The search moves each pin by itself, which pins that one expression ties together cannot follow.
namespace tileplan {

/// Whether the change from `now` brings a misplacement to a pool that had none, as a follower in another pool can.
bool spoilsAPool(const Situation& now, const Outcome& after);

/// Fixes the pool by one proposed move after another, each taking its followers along. Nothing if no storage of the
/// pool has followers, or the moves get stuck, which proves nothing.
std::optional<Plan> moveTiedPins(const Situation& now, PoolId pool, search::Effort& effort);

}  // namespace tileplan
