#pragma once

#include "planner_core/dialects/ascend_c/reached_code.h"
#include "planner_core/frontend/cpp/address_map.h"
#include "planner_core/frontend/cpp/compilation.h"

namespace tileplan::ascend_c {

/// Reads the `// tileplan:` comments of the kernel's own file into its sourcePlan, and lists them in `map`. One in a
/// function counts only for the kernels that reach that function.
void readTieComments(const Compilation& compilation, const ReachedCode& reached, Kernel& kernel, AddressMap& map);

}  // namespace tileplan::ascend_c
