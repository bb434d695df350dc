#pragma once

#include <string_view>

#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// The edits to `text`, from which the kernel was read, that give it the plan's addresses, comments and waits.
Rewrite rewriteSource(std::string_view text, const Kernel& kernel, const Plan& plan, const WriteOptions& options);

}  // namespace tileplan::ascend_c
