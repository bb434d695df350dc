#pragma once

#include <string>
#include <vector>

#include "planner_core/frontend/cpp/operator/operator.h"

namespace tileplan::bench {

/// Of the tests that state the tiling data.
struct Agreement {
    int same = 0;
    /// Some words are not known, and all others are the same.
    int unknown = 0;
    /// Each with its place, what it expects, and what was computed.
    std::vector<std::string> different;
};

/// Runs the tiling function for each test, on the chip that the test describes.
Agreement compareWithTests(const ascend_c::Operator& op);

}  // namespace tileplan::bench
