#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "planner_core/repair/search/pool_problem.h"

namespace tileplan::search {

/// Lists the sets of the author's pins whose going might make room. It branches on what is wrong with the pins that
/// stay: two of them overlap, or no hole is left for the largest loose buffers.
class MovedSets {
public:
    /// Returns false to end the listing.
    using Visitor = std::function<bool(const Loose&)>;

    MovedSets(const PoolProblem& model, Effort& effort);

    /// Visits, once each, the sets of `count` pins that it cannot rule out.
    void list(int count, const Visitor& visit);

private:
    enum class State : char { Loose, Open, Firm };
    /// Where a pinned or anchored item lies.
    struct Seat {
        int item = 0;
        Stretch span;
    };
    /// Pins of which at least one must go.
    using Suspects = std::vector<int>;

    void findClashes();
    bool explore(int budget, const Visitor& visit);
    std::optional<Suspects> suspectsOfClash(int budget);
    int fewestToPart();
    std::optional<Suspects> suspectsOfCrowding(std::size_t lane, int budget);
    std::optional<Units> crowdedSize(std::size_t lane);

    const PoolProblem& model_;
    Effort& effort_;
    std::vector<State> states_;
    /// By lane, and in each by rising start.
    std::vector<std::vector<Seat>> seats_;
    std::vector<std::pair<int, int>> clashes_;
    /// The pins that clash with another, by rising end.
    std::vector<int> clashing_;
    std::vector<int> bySize_;
    /// Kept between calls of crowdedSize(), to spare allocations.
    std::vector<Units> holes_;
};

}  // namespace tileplan::search
