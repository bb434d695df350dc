#pragma once

#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/first_fit.h"

namespace tileplan::tilelang {

/// A block that first fit could not place.
struct LeftOut {
    const Block* block = nullptr;
    /// The longest hole that there was at its turn.
    Bytes longestHole = 0;
};

/// One `no-room` error for each storage. `end` is first fit's state after the last storage.
void reportNoRoom(const PoolWork& work, const std::vector<LeftOut>& leftOut, const FirstFit& end);

/// Why only some choices of the open counts fit, given what the highest leave out.
Message explainChoices(const PoolWork& work, const std::vector<LeftOut>& leftOut);
/// The `open-version-count` warning of a pool that has an open count.
void reportOpenCounts(const PoolWork& work, const Message& cause);

}  // namespace tileplan::tilelang
