#pragma once

#include "planner_core/dialects/ascend_c/reached_code.h"
#include "planner_core/frontend/cpp/run/recording.h"

// The memory that the vendor's libraries take without being handed it.
namespace tileplan::ascend_c {

/// Reports such memory where it may meet the kernel's buffers. It comes last: a kernel that shows no buffer, and is
/// not yet in doubt, is put in doubt by any gap in its trace.
void reportLibraryBuffers(const Sources& sources, const ReachedCode& reached, const Kernel& kernel,
                          Recording& recording);

/// An operation of the kernel that may use the reserved end of UB; null if there is none.
const tileplan::Step* findUserOfReservedBytes(const Kernel& kernel);

}  // namespace tileplan::ascend_c
