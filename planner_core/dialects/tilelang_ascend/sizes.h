#pragma once

#include <vector>

#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/storage.h"

namespace tileplan::tilelang_ascend {

/// `elementBits` is 0 if unknown. Throws InputError, with no position, for a size past tileplan's limit.
Footprint footprintOf(const std::vector<Extent>& shape, int elementBits, bool inUb);

}  // namespace tileplan::tilelang_ascend
