#pragma once

#include <stop_token>
#include <vector>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/placement/arrange.h"

namespace tileplan::ui {

/// What the rulers show of a kernel's waits. It takes too long to find in a step of a drag, so it follows a little
/// later.
struct ShownWaits {
    /// Two storages on the same bytes, and the waits that order them, as indices into Trace::waits.
    struct Sharing {
        StorageId first = kNoStorage;
        StorageId second = kNoStorage;
        std::vector<int> waits;
    };

    std::vector<Sharing> sharings;
    std::vector<AddedWait> added;
    /// The storage that a drag would take, and those whose bytes it may not be able to share without another wait.
    StorageId held = kNoStorage;
    std::vector<StorageId> unordered;
};

/// Whether findShownWaits() can find any. This is quick.
bool hasWaitsToShow(const Kernel& kernel);
/// Sharings and added waits are found for the pools in `unfolded` alone. `held` may be kNoStorage.
ShownWaits findShownWaits(const Situation& shown, const std::vector<PoolId>& unfolded, StorageId held,
                          const std::stop_token& stop = {});

}  // namespace tileplan::ui
