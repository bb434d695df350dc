#pragma once

#include "planner_core/dialects/tilelang_ascend/draft.h"

namespace tileplan::tilelang_ascend {

/// Notes in a launch's trace which waits the compiler inserts. Adds the flags between the cores that
/// TL_ASCEND_AUTO_CV_SYNC gives.
void addCompilerWaits(const Draft& draft, Trace& trace);

}  // namespace tileplan::tilelang_ascend
