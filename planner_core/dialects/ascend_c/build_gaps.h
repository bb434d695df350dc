#pragma once

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// Reports the missing headers, and what is not known of the build where the code could depend on it. False if
/// there is nothing to report.
bool reportBuildGaps(const Compilation& compilation, Recording& recording);

}  // namespace tileplan::ascend_c
