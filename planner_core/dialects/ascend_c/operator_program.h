#pragma once

#include <memory>

#include "planner_core/frontend/cpp/operator/folder.h"
#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// The kernel's file of an operator. Its calls are the combinations of chip, types and tiling key that have values.
std::shared_ptr<const Program> openOperator(SourceFile file, OperatorFolder folder);

}  // namespace tileplan::ascend_c
