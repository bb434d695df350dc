#pragma once

#include "planner_core/placement/outcome.h"

namespace tileplan::ascend_c {

/// Of the problems from `first` on, drops each `missing-wait` that rests on something the trace does not know. Many
/// calls have an extent that is not known, and so seem to reach each other's slices.
void dropUnsureWarnings(const Kernel& kernel, Outcome& outcome, std::ptrdiff_t first);

}  // namespace tileplan::ascend_c
