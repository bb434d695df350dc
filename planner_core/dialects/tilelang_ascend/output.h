#pragma once

#include "planner_core/dialects/compiler_output.h"

namespace tileplan::tilelang_ascend {

/// The generated source of both back ends, and the memory planner's log and errors.
std::vector<KernelOutput> readOutput(const OutputText& text);

}  // namespace tileplan::tilelang_ascend
