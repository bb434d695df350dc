#pragma once

#include <string>

#include "planner_core/kernel/program.h"
#include "planner_core/placement/outcome.h"

// The waits of waitsToAdd(), as code.
namespace tileplan::tilelang_ascend {

Rewrite insertWaits(const Kernel& kernel, const Plan& plan, const Outcome& outcome);
/// For exported code: comments that say which calls go before which line.
std::string waitsCode(const Kernel& kernel, const Plan& plan, const Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
