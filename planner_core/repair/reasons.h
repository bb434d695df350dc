#pragma once

#include <string>
#include <vector>

#include "planner_core/repair/fit.h"
#include "planner_core/repair/search/pool_problem.h"

// Why a pool does not fit, in the author's terms.
namespace tileplan {

/// By how many bytes buffers that can never share are too large for the pool together; 0 if they are not.
Bytes excessOf(const search::PoolProblem& model);

/// For a search that ended with no plan, `proven` or not.
std::vector<std::string> explainNoPlan(const Situation& now, PoolId pool, const search::PoolProblem& model,
                                       bool proven);

/// Adds a reason for the errors and doubts of `pool` (kNoPool: those of no pool) that placement has left. Returns
/// Impossible if one is an error, else Undecided.
FitResult::Status explainLeftovers(const Outcome& outcome, PoolId pool, std::vector<std::string>& reasons);

}  // namespace tileplan
