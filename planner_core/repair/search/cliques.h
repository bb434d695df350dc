#pragma once

#include <vector>

#include "planner_core/repair/search/skyline.h"

namespace tileplan::search {

/// Sets of loads that are all rivals, to which no other can be added. Each load is in one or more. Where rivals are
/// those whose lifetimes meet, and no lifetime has a gap, these are all such sets.
std::vector<std::vector<int>> cliquesOf(const std::vector<Load>& loads, Effort& effort);

}  // namespace tileplan::search
