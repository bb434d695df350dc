#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "planner_core/base/bytes.h"

namespace tileplan::test {

/// A buffer that is live in [first, end).
struct TimedBuffer {
    std::int64_t first = 0;
    std::int64_t end = 0;
    Bytes bytes = 0;
};

/// A tilelang-ascend kernel with automatic waits, whose buffers b0, b1, ... have these lifetimes and no pins. The
/// buffer `wall` is live throughout, and pinned over all of UB but its first `room` bytes.
std::string timedSource(const std::vector<TimedBuffer>& buffers, Bytes room);

}  // namespace tileplan::test
