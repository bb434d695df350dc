#pragma once

#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "planner_core/repair/search/packing.h"
#include "planner_core/repair/search/polish.h"

namespace tileplan::search {

/// Finds the pins of least Cost. What it has found stands when its effort is cut short.
class NearestSearch {
public:
    /// Has the last word on pins that the model accepts.
    using Judge = std::function<bool(const Pins&)>;
    /// Told the least cost that is not yet ruled out.
    using Progress = std::function<void(Cost)>;

    NearestSearch(const PoolProblem& model, Effort& effort, Judge judge, Progress progress);

    void run();
    /// Of the best pins found, those that move least; nothing if none were found.
    std::optional<Pins> result();
    /// No pins cost less than result(); or, if there is none, no pins fit.
    bool isProven() const { return finished_ && sound_; }

private:
    /// A choice of the pins that go.
    struct Candidate {
        Loose loose;
        /// Lower costs are ruled out for it.
        Cost least;
        bool packed = false;
        bool closed = false;
    };

    Candidate candidateFor(Loose loose) const;
    bool canPack(const Loose& loose);
    /// As packPieces(), and the fixed pieces must fit too.
    bool pack(std::vector<Piece>& pieces, Units ceiling);
    void searchExactly();
    void searchGreedily(Loose loose);
    void advance(Candidate& candidate, std::int64_t steps);
    void pinEverything(const Loose& loose);
    /// True if it found pins, or proved that there are none.
    bool searchPins(Candidate& candidate, int newPins);
    bool offer(const Pins& pins);
    bool isWanted(Cost cost) const;

    const PoolProblem& model_;
    Effort& effort_;
    Judge judge_;
    Progress progress_;
    /// The most that a plan can cost.
    Cost ceiling_;
    /// The pieces before and after. One hard packing is often asked for twice in a row.
    std::pair<std::vector<Piece>, std::vector<Piece>> lastPacked_;
    /// The best so far, all of one cost.
    std::vector<Pins> best_;
    Cost bestCost_;
    /// Until this step, more pins of that cost are looked for.
    std::int64_t tiesUntil_ = 0;
    /// How often the judge has turned pins down.
    int refusals_ = 0;
    bool finished_ = false;
    /// Nothing was ruled out without proof.
    bool sound_ = true;
};

}  // namespace tileplan::search
