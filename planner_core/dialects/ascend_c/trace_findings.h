#pragma once

#include "planner_core/kernel/kernel.h"

namespace tileplan::ascend_c {

/// Adds what the kernel's trace shows to be wrong wherever the buffers lie: accesses that leave their buffer or start
/// misaligned, and queues that need more event ids than there are.
void addTraceFindings(Kernel& kernel);

}  // namespace tileplan::ascend_c
