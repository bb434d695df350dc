#pragma once

#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::pykernel {

/// Reads the launch's `# tileplan:` comments into a kernel that a dialect has built.
void readTies(const Launch& launch, Kernel& kernel);

}  // namespace tileplan::pykernel
