#pragma once

#include <vector>

#include "planner_core/placement/outcome.h"

// The phases in which a kernel reuses a pool, as far as its trace shows them. They only arrange the picture.
namespace tileplan::ui {

/// The most phases of one pool.
inline constexpr std::size_t kMaxPhases = 6;

/// The steps at which the second and each later phase begin, rising. A phase begins where few buffers are used both
/// before and after, and where the later ones lie on the bytes of the earlier.
std::vector<int> findPhaseStarts(const Kernel& kernel, const Outcome& outcome, PoolId pool);

}  // namespace tileplan::ui
