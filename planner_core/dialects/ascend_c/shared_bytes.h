#pragma once

#include "planner_core/placement/outcome.h"

namespace tileplan::ascend_c {

/// Adds `possible-overlap` for the blocks of a pool that share bytes, unless the kernel's trace shows no harm in it.
void checkSharedBytes(const Kernel& kernel, PoolId pool, Outcome& outcome);

}  // namespace tileplan::ascend_c
