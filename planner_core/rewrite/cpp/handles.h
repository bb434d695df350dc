#pragma once

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// Chooses for each stated address the expression that is edited to move it, and gives its storage the followers that
/// move with it. A constant is chosen only if it goes into nothing but this kernel's addresses. The storages are
/// those of the recording's allocations.
void addHandles(const Compilation& compilation, const Recording& recording, Kernel& kernel, AddressMap& map);

}  // namespace tileplan::ascend_c
