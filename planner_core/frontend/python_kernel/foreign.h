#pragma once

#include "planner_core/frontend/python_kernel/contents.h"
#include "planner_core/frontend/python_kernel/outline.h"

namespace tileplan::pykernel {

/// Throws ForeignFile if the file's kernels are for a compiler whose rules are not known. A Triton kernel beside one
/// that is read, say to compare with, does no harm.
void refuseForeignKernels(const Outline& outline, const Mentions& mentions, const std::vector<Contents>& all);

}  // namespace tileplan::pykernel
