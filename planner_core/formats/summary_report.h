#pragma once

#include <string>
#include <vector>

#include "planner_core/project/survey.h"

// What `check --summary` prints.
namespace tileplan {

/// A line for each kernel, with each pool's use, and then the totals.
std::string textSummaries(const std::vector<KernelSummary>& summaries);
std::string jsonSummaries(const std::vector<KernelSummary>& summaries);

}  // namespace tileplan
