#pragma once

#include <string>
#include <vector>

#include "planner_core/repair/fixes.h"

namespace tileplan {

/// The names that the problem says to give with -D.
std::vector<std::string> valuesAskedBy(const Diagnostic& problem);
/// Kernel::neededValues(), and those that only this outcome asks for, as when a condition matters to a pool with pins.
std::vector<std::string> missingValues(const Kernel& kernel, const Outcome& outcome);

/// Makes one problem of all that ask for values. `fixes` is empty, or has a list for each problem.
void gatherMissingValues(const Kernel& kernel, Outcome& outcome, std::vector<std::vector<Fix>>& fixes);

}  // namespace tileplan
