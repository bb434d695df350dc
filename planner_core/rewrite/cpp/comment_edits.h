#pragma once

#include "planner_core/frontend/cpp/address_map.h"
#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// Adds the edits that make the kernel's `// tileplan:` comments say what the plan says.
void editComments(const AddressMap& map, const Kernel& kernel, const Plan& plan, Rewrite& rewrite);

}  // namespace tileplan::ascend_c
