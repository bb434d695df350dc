#pragma once

#include <span>
#include <utility>

#include "planner_core/analysis/hazards.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {

/// The most overlapping pairs of one pool whose waits are checked.
inline constexpr std::size_t kOrderedPairs = 20'000;

/// Adds `unsynchronised-reuse` and `missing-wait` for `blocks`, which are the outcome's and of one pool. `places` are
/// where a planner may put those that are not exact; it never lets two share bytes while it counts both as live.
/// `possible` are further pairs that may overlap. Call it last: a pair that has another problem gets none of these.
void checkWaits(const Kernel& kernel, const Plan& plan, std::span<const Block* const> blocks,
                std::span<const Span> places, std::span<const std::pair<Block, Block>> possible, Outcome& outcome);

/// "a flag from MTE3 to MTE2", "a barrier of V"
Message describeWait(Pipe from, Pipe to);

}  // namespace tileplan
