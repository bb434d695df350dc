#pragma once

#include "planner_core/repair/pool_fit.h"

namespace tileplan {

/// FitOptions::keepsOrder, for one pool. Pins that started together still do, and each lies on the highest of those
/// that ended below it. A computed pin stays where that leaves it room. Doubts that the pins had before may stay.
PoolFit packInOrder(const Situation& now, PoolId pool, const PinnedFor& pinnedFor);

/// As changesBetween(), but a pin that stays is pinned again if it would else be taken along. Buffers that a new size
/// has pushed into each other may look like an alias.
std::vector<Change> changesThatPart(const Kernel& kernel, const Plan& from, const Plan& to);

}  // namespace tileplan
