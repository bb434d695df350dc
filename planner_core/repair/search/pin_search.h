#pragma once

#include <optional>

#include "planner_core/repair/search/pool_problem.h"

// Given which of the author's pins stay: where to put those that do not, and at most `newPins` more, so that the
// compiler finds room for the rest. Each search here is for one way in which it places them.
namespace tileplan::search {

struct PinSearchResult {
    /// Pins for which accepts() holds.
    std::optional<Pins> pins;
    /// Where there are none: whether that is proven.
    bool proven = true;
};

/// First fit in one lane, hole by hole. Quick, and complete unless counts are open or items anchored.
PinSearchResult searchPinsByGaps(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);
/// First fit in any pool. Complete.
PinSearchResult searchPinsByRegions(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);
/// The rules that lay unpinned items end to end.
PinSearchResult searchStackedPins(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort);

}  // namespace tileplan::search
