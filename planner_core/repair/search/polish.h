#pragma once

#include <compare>

#include "planner_core/repair/search/pool_problem.h"

// How far a set of pins is from the author's, and cheap ways to bring it nearer.
namespace tileplan::search {

struct Cost {
    /// The author's pins that are moved or freed, and new pins.
    int moved = 0;
    int added = 0;

    auto operator<=>(const Cost&) const = default;
};

Cost costOf(const PoolProblem& model, const Pins& pins);
/// The bytes that the author's pins move in all. A freed pin counts as moved across the whole pool.
Bytes distanceOf(const PoolProblem& model, const Pins& pins);

/// Both keep `pins` accepted at every moment, so they may be cut short.
void dropNeedlessPins(const PoolProblem& model, Pins& pins, Effort& effort);
void drawPinsHome(const PoolProblem& model, Pins& pins, Effort& effort);

}  // namespace tileplan::search
