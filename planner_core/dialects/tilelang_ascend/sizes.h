#pragma once

#include <vector>

#include "planner_core/hardware/chips.h"
#include "planner_core/kernel/storage.h"

namespace tileplan::tilelang_ascend {

/// How the last two axes are cut into fractals.
enum class Fractals { None, Zn, Nz };

struct Arrangement {
    bool inUb = false;
    Fractals fractals = Fractals::None;
    /// The compiler sizes them as one buffer, so they may take less or more than that many single ones.
    int versions = 1;
};

/// As a pool has it unless the kernel says otherwise.
Arrangement usualArrangement(std::string_view pool);

/// `elementBits` is 0 if unknown. Throws InputError, with no position, for a size past tileplan's limit.
Footprint footprintOf(const std::vector<Extent>& shape, int elementBits, const Arrangement& arrangement);

}  // namespace tileplan::tilelang_ascend
