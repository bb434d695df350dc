#pragma once

#include <optional>

#include "planner_core/placement/arrange.h"
#include "planner_core/repair/search/effort.h"

// Repairs by one proposed move after another, for what the search does not model.
namespace tileplan {

/// Whether the change from `now` in pool `except` brings a misplacement to another that had none, as a follower can.
bool spoilsAPool(const Situation& now, const Outcome& after, PoolId except);

/// Fixes the pool by one proposed move after another, each taking its followers along. Nothing if no storage of the
/// pool has followers, or the moves get stuck, which proves nothing.
std::optional<Plan> moveTiedPins(const Situation& now, PoolId pool, search::Effort& effort);
/// Removes the pool's problems that are isInTheWay(), and adds no other. Nothing if it has none, or the moves get
/// stuck.
std::optional<Plan> moveOutOfTheWay(const Situation& now, PoolId pool, search::Effort& effort);

}  // namespace tileplan
