#pragma once

#include <string>
#include <vector>

#include "planner_core/placement/arrange.h"

namespace tileplan {

/// The fix of `ignored-pins`.
inline constexpr Phrase kKeepMapTitle = "Keep the pins: put their map in a block of its own";

/// "Move probs to 0x10000", "Lower k to 2 versions; move q and v"
std::string describeChanges(const Situation& now, const std::vector<Change>& changes);

}  // namespace tileplan
