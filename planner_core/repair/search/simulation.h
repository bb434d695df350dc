#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "planner_core/repair/search/pool_problem.h"

// What the compiler makes of a set of pins, as the model has it.
namespace tileplan::search {

/// Two items that may not both be pinned where they are, if there are any.
std::optional<std::pair<int, int>> findClash(const PoolProblem& model, const Pins& pins, Effort& effort);

/// As UnpinnedRule::accepts(), for first fit.
bool firstFitAccepts(const PoolProblem& model, const Pins& pins, Effort& effort);

/// A bound on two pins: pin `low` less pin `high` is at most `most`. Pins count from 1; 0 stands for address 0.
struct Difference {
    int low = 0;
    int high = 0;
    Units most = 0;
};

/// Nothing if firstFitAccepts(). Otherwise bounds that hold for `pins`, and within which the items
/// `floating` (pin 1, pin 2, ...) fail in the same way wherever they are put.
std::optional<std::vector<Difference>> explainFailure(const PoolProblem& model, const Pins& pins,
                                                      const std::vector<int>& floating, Effort& effort);

}  // namespace tileplan::search
