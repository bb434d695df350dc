#pragma once

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

/// Adds the allocations that are in a pool, after the passes: the used ones as the planner meets them, then the unused.
pykernel::StorageIds addStorages(const Draft& draft, Kernel& kernel);

/// Adds the findings `compiler-stops`, `duplicate-name` and `small-scratch`.
void reportRefusals(const Draft& draft, const pykernel::StorageIds& ids, Kernel& kernel);
/// By allocation.
std::vector<Fractals> fractalsOf(const Draft& draft);

}  // namespace tileplan::tilelang_ascend
