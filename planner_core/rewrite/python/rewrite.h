#pragma once

#include <functional>
#include <string>

#include "planner_core/kernel/program.h"

namespace tileplan::annotations {

/// How a dialect states a plan.
struct CallNames {
    /// The function for a new pinning call. Asked only if one is added.
    std::function<std::string()> offsetsFunction;
    /// Empty where the dialect has no counts.
    std::string versionsFunction;
    /// A pinning function that takes the buffers of one pool alone, and that pool.
    std::string onePoolFunction;
    std::string onePool;
    /// Whether its compiler is known to merge several pinning calls, and to take `**` in a map.
    bool mergesMaps = true;
};

/// The edits that make the source of `kernel`, whose sourceMap is a Recorder's, hold `plan`.
Rewrite rewrite(const Kernel& kernel, const Plan& plan, const CallNames& calls, const WriteOptions& options);

}  // namespace tileplan::annotations
