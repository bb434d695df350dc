#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "planner_core/placement/change.h"

namespace tileplan {

/// Changes that were tried through solve() and fix a problem.
struct Fix {
    /// "Move probs to 0x10000"
    std::string title;
    std::vector<Change> changes;
};

/// The fixes for each of outcome.diagnostics, the best first. Too slow for a drag. Throws Cancelled.
std::vector<std::vector<Fix>> findFixes(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                                        const std::stop_token& stop = {});

}  // namespace tileplan
