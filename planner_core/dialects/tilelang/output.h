#pragma once

#include "planner_core/dialects/compiler_output.h"

namespace tileplan::tilelang {

/// Generated source, the log of tl.debug_merge_shared_memory_allocations, and the errors about placement.
std::vector<KernelOutput> readOutput(const OutputText& text);

}  // namespace tileplan::tilelang
