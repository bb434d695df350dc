#pragma once

#include "planner_core/repair/search/unpinned_rule.h"

// The searches behind UnpinnedRule::searchPins().
namespace tileplan::search {

/// First fit in one lane, hole by hole. Quick, and complete unless counts are open or items anchored.
PinSearchResult searchPinsByGaps(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);
/// First fit in any pool. Complete.
PinSearchResult searchPinsByRegions(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);
/// Unpinned items lie end to end from the highest pin.
PinSearchResult searchPinsBelowStack(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);
/// Unpinned items lie end to end from 0.
PinSearchResult searchPinsAboveStack(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);

}  // namespace tileplan::search
