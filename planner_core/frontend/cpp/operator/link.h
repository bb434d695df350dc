#pragma once

#include <memory>
#include <vector>

#include "planner_core/frontend/cpp/compilation.h"

namespace tileplan::ascend_c {

/// Joins compilations of host code into one program, as a linker does. Its main file is empty, so that each position
/// in it has a path. Their globals start up in this order.
Compilation link(const std::vector<std::shared_ptr<const Compilation>>& parts);

}  // namespace tileplan::ascend_c
