#pragma once

#include "planner_core/placement/outcome.h"

// Buffers on the same bytes are usual in this dialect. These tell when that is a fault.
namespace tileplan::tilelang_ascend {

/// True only if no read can be clobbered, however the two are lined up, and the compiler lets them overlap.
bool neverLiveTogether(const Kernel& kernel, StorageId a, StorageId b);

/// Adds `live-overlap` and `possible-overlap` for the pool's exact blocks.
void checkSharing(const Kernel& kernel, PoolId pool, Outcome& outcome);

/// With memory planning: adds `pin-in-the-way` if the planner's first choice for an unpinned buffer is a live pin's
/// bytes.
void checkPlannersWay(const Kernel& kernel, PoolId pool, Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
