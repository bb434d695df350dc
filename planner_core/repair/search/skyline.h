#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner_core/base/bytes.h"
#include "planner_core/repair/search/effort.h"

// Packing where some buffers may share bytes.
namespace tileplan::search {

/// Something to be packed.
struct Load {
    std::int64_t size = 0;
    /// The loads that it may not overlap, rising.
    std::vector<int> rivals;
    /// It must lie within one of these. They rise, are apart, and can each hold it.
    std::vector<ByteRange> holes;
};

/// A start for each load; nothing if there are none.
std::optional<std::vector<std::int64_t>> packLoads(const std::vector<Load>& loads, Effort& effort);

}  // namespace tileplan::search
