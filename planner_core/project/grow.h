#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/project/refit.h"

namespace tileplan {

/// No value above this is tried.
inline constexpr std::int64_t kLargestGrown = std::int64_t{1} << 24;
/// The most values that are tried for one knob.
inline constexpr int kMostGrowTries = 5000;

/// How far one knob can go while the others stay as they are.
struct KnobLimit {
    std::string name;
    std::int64_t value = 0;
    /// The largest value that can be made to fit. Nothing if none can, or if nothing stops it.
    std::optional<std::int64_t> largest;
    /// A pool; "assert" if the kernel takes no larger value for another reason; empty if nothing stops it.
    std::string stoppedBy;
    /// The smallest value that is known to be too large, and the first problem there.
    std::int64_t tooLarge = 0;
    std::string reason;
    /// Undecided if the plan at `largest` has doubts, which the kernel has at its own value too.
    Verdict verdict = Verdict::Accepted;
    /// False if the time or the tries ran out, so that a larger value may fit.
    bool isProven = true;
};

struct GrowOptions {
    RefitOptions refit;
    /// For all knobs together.
    std::chrono::milliseconds timeLimit{10'000};
};

/// For each knob that changes a size, in the kernel's order. It takes a pool that is too full at one value to be too
/// full at every larger one. Throws as check() does.
std::vector<KnobLimit> grow(const CheckRequest& request, const GrowOptions& options, const std::stop_token& stop = {});

}  // namespace tileplan
