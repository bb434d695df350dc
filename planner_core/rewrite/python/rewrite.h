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
    /// Whether its compiler takes `**` in a map, and merges pinning calls wherever they stand.
    bool mergesMaps = true;
    /// Whether a file's first pinning call goes into a block of its own, where that can serve every buffer.
    bool ownBlock = false;
};

/// The edits that make the source of `kernel`, whose sourceMap is a Recorder's, hold `plan`.
Rewrite rewrite(const Kernel& kernel, const Plan& plan, const CallNames& calls, const WriteOptions& options);

}  // namespace tileplan::annotations
