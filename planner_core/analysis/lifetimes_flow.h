#pragma once

#include <vector>

#include "planner_core/analysis/lifetimes.h"

namespace tileplan {

/// Life::held, from the rest of `life`. It visits only the scopes that hold one of the storage's touches, so its cost
/// does not grow with the rest of the kernel.
std::vector<Held> findHeld(const Trace& trace, StorageId storage, const Life& life);

}  // namespace tileplan
