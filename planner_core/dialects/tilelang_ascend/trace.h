#pragma once

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

/// Gives the kernel its trace, and the findings about accesses that are wrong in any layout. It has all its storages.
void addTrace(Draft& draft, pykernel::StorageIds ids, Kernel& kernel);

}  // namespace tileplan::tilelang_ascend
