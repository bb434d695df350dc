#pragma once

#include <string>
#include <vector>

#include "planner_core/repair/fixes.h"

namespace tileplan {

/// Whether the problem asks for one of the `needed` values.
bool asksForValues(const Diagnostic& problem, const std::vector<std::string>& needed);

/// Makes one problem of all that ask for the kernel's needed values. `fixes` is empty, or has a list for each problem.
void gatherMissingValues(const Kernel& kernel, Outcome& outcome, std::vector<std::vector<Fix>>& fixes);

}  // namespace tileplan
