#pragma once

#include "planner_core/placement/outcome.h"

namespace tileplan::ascend_c {

/// Adds the problems of a pool's blocks that share bytes, and those of their waits.
void checkSharedBytes(const Kernel& kernel, const Plan& plan, PoolId pool, Outcome& outcome);

/// Whether the trace shows that two storages are used, and never live together.
bool takeTurns(const Kernel& kernel, StorageId a, StorageId b);

}  // namespace tileplan::ascend_c
