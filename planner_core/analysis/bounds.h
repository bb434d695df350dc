#pragma once

#include <optional>
#include <span>
#include <vector>

#include "planner_core/kernel/kernel.h"

// Accesses that are wrong wherever their storages lie.
namespace tileplan {

struct BadAccess {
    /// An index into Trace::steps.
    int step = 0;
    /// If not, it is wrong whenever it runs, but something unknown decides whether it does.
    bool isSureToRun = true;
    /// An error, at the step's line.
    Diagnostic problem;
};

/// `slice-out-of-bounds`, `misaligned-slice`, and `live-overlap` for a step that cannot work in place and is given the
/// same bytes of one storage twice. There is one for each line, storage and code. `rooms` has, for each storage, the
/// bytes within which its Bursts must stay, or nothing if those are not known. The kernel has its trace.
std::vector<BadAccess> findBadAccesses(const Kernel& kernel, std::span<const std::optional<Bytes>> rooms);

}  // namespace tileplan
