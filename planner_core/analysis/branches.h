#pragma once

#include <vector>

#include "planner_core/analysis/lifetimes.h"

namespace tileplan {

/// Those stretches of Life::held that are left across `step` once branches on the same condition are taken to go the
/// same way. For example, a read in an `else` cannot follow a step in its `if`.
std::vector<Held> heldAcross(const Trace& trace, StorageId storage, const Life& life, int step);

}  // namespace tileplan
