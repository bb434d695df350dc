#pragma once

#include "planner_core/frontend/cpp/address_map.h"
#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// Adds the edits that insert the waits of the plan's ties, or an obstacle for each wait that has no safe place.
void insertWaits(const AddressMap& map, const Kernel& kernel, const Plan& plan, Rewrite& rewrite);

}  // namespace tileplan::ascend_c
