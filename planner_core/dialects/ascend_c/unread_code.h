#pragma once

#include "planner_core/dialects/ascend_c/reached_code.h"
#include "planner_core/frontend/cpp/entries.h"

namespace tileplan::ascend_c {

/// Reports the code that did not compile, or was left out, where the run of the kernel does not tell all about it.
void reportUnreadCode(const Compilation& compilation, const Entry& entry, const ReachedCode& reached,
                      const Trace& trace, bool isBuildKnown, Recording& recording);

}  // namespace tileplan::ascend_c
