#pragma once

#include <vector>

#include "planner_core/placement/arrange.h"

namespace tileplan::ui {

/// The most buffers that one command ties together.
inline constexpr std::size_t kMostTiedAtOnce = 32;

/// What the command for one kind of tie does to the selected buffers.
struct TieSwitch {
    bool removes = false;
    /// Empty if the command does not apply to them.
    std::vector<Change> changes;
};

/// Ties every two of them, or unties them if all are tied. One buffer alone is untied from all others. Waits are tied
/// only where a problem asks for one.
TieSwitch switchTies(const Situation& now, Tie::Kind kind, const std::vector<StorageId>& storages);

}  // namespace tileplan::ui
