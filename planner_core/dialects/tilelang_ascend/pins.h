#pragma once

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

/// Reads the launch's address maps into kernel.sourcePlan and kernel.sourceMap, and reports those that the compiler
/// drops or stops at.
void readPins(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel);

}  // namespace tileplan::tilelang_ascend
