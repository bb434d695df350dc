#pragma once

#include <optional>
#include <string>

#include "planner_core/repair/search/pool_problem.h"

namespace tileplan::search {

struct PinSearchResult {
    /// Pins that the rule accepts.
    std::optional<Pins> pins;
    /// Where there are none: whether that is proven.
    bool proven = true;
};

/// Where a compiler puts a pool's unpinned buffers, which it takes in allocation order. A Policy hands one out for each
/// pool; a dialect whose compiler has another way implements this in its own folder.
class UnpinnedRule {
public:
    virtual ~UnpinnedRule() = default;

    /// Whether the pins are legal, every other item finds room whatever the scheduler chooses, and anchors hold. Much
    /// quicker than solve(), which has the last word.
    virtual bool accepts(const PoolProblem& model, const Pins& pins, Effort& effort) const = 0;
    /// Where to put the author's pins that are loose, and at most `newPins` more, so that the rest finds room.
    virtual PinSearchResult searchPins(const PoolProblem& model, const Loose& loose, int newPins,
                                       Effort& effort) const = 0;

    /// If a pool's first pin ends the reuse of space: a clause on where the other buffers then go.
    virtual std::optional<std::string> endOfReuse() const { return std::nullopt; }
    /// If the compiler may still fit a pool whose buffers are too large together: a sentence that says how.
    virtual std::optional<std::string> chanceToFit(const Situation& /*now*/, PoolId /*pool*/) const {
        return std::nullopt;
    }
};

/// Each at the lowest aligned address where it fits around the pins. A pool with no pin is only estimated.
const UnpinnedRule& firstFitRule();
/// End to end from the highest end of a pin.
const UnpinnedRule& afterHighestPinRule();
/// End to end from 0, on top of any pins.
const UnpinnedRule& fromZeroRule();
/// By a planner whose method cannot be told from the source. The search assumes that it reuses no space.
const UnpinnedRule& plannerRule();

}  // namespace tileplan::search
