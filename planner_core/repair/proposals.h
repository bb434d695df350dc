#pragma once

#include <vector>

#include "planner_core/placement/arrange.h"
#include "planner_core/repair/fixes.h"

// Changes that might fix one problem. Nothing here is tried yet.
namespace tileplan {

/// Variants of one idea, such as the places to which one buffer could move; the best first. At most one is offered.
struct Proposal {
    std::vector<std::vector<Change>> variants;
    /// False if it gives up versions, or all the pins of a pool.
    bool gentle = true;
    /// Empty to describe the changes.
    std::string title;
};

/// The best idea first.
std::vector<Proposal> proposalsFor(const Situation& now, const Diagnostic& problem);

}  // namespace tileplan
