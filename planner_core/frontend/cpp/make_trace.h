#pragma once

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// Takes the trace out of a recording whose allocations have become these storages, one for one.
Trace makeTrace(const Compilation& compilation, Recording& recording, const std::vector<Storage>& storages);

}  // namespace tileplan::ascend_c
