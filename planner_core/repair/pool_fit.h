#pragma once

#include <functional>
#include <string>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "planner_core/repair/fit.h"
#include "planner_core/repair/search/effort.h"

// "Make it fit" for one pool.
namespace tileplan {

struct PoolFit {
    FitResult::Status status = FitResult::Status::Undecided;
    /// With Least and Unproven the pool is fixed in it; otherwise it is as near to that as placement can bring it.
    Plan plan;
    std::vector<std::string> reasons;
    /// Impossible because the buffers do not fit, which fewer versions might change.
    bool lacksRoom = false;
};

using FitProgress = std::function<void(const std::string&)>;

/// Whether the pool has an error or a doubt.
bool isTroubled(const Outcome& outcome, PoolId pool);

PoolFit fitPool(const Situation& now, PoolId pool, search::Effort& effort, search::Allowance allowance,
                const FitProgress& progress = {});

}  // namespace tileplan
