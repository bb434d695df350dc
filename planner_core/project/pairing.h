#pragma once

#include <vector>

#include "planner_core/dialects/compiler_output.h"

namespace tileplan {

/// Which of our blocks each of the compiler's buffers is; null for none. A buffer is found by its name. Scratch, and
/// a buffer that the source does not name, are found by place and size, whatever the compiler calls them.
std::vector<const Block*> pairBuffers(const Kernel& kernel, const Outcome& outcome, const KernelOutput& output);

}  // namespace tileplan
