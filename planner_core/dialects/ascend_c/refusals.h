#pragma once

#include "planner_core/frontend/cpp/compilation.h"

// Files that are not read. Each of these throws an InputError for one.
namespace tileplan::ascend_c {

/// For a file in which no kernel was found: one that does not compile must not pass for one that has none.
void explainLackOfKernels(const Compilation& compilation);
/// PTO's tiles lie in the same pools, and none of them would be seen.
void refusePto(const Sources& sources);

}  // namespace tileplan::ascend_c
