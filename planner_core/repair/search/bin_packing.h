#pragma once

#include <optional>
#include <vector>

#include "planner_core/repair/search/pool_problem.h"

namespace tileplan::search {

/// False only if items of `sizes` cannot be shared out among `bins`. Both lists rise.
bool binsMayHold(const std::vector<Units>& bins, const std::vector<Units>& sizes, Effort& effort);

/// For each of `sizes`, a start within one of `holes`; nothing if there is no way to hold them all.
std::optional<std::vector<Units>> packHoles(std::vector<Stretch> holes, const std::vector<Units>& sizes,
                                            Effort& effort);

}  // namespace tileplan::search
