#pragma once

#include <vector>

#include "planner_core/analysis/runs.h"

namespace tileplan {

/// The runs of a kernel without its waits and variables. Nothing is guessed in those: both arms of an unknown condition
/// are there, and a loop of unknown length is long. They have the steps and accesses of the kernel's own trace.
struct OpenRuns {
    /// With `opensIndices` there is one run, in which the index of a block or a core may have any value.
    OpenRuns(const Kernel& kernel, bool opensIndices);

    Runs runs;
    /// For each run and storage, indices into Run::visits.
    std::vector<std::vector<std::vector<int>>> visits;
};

/// Both are for keptFor().
struct RunOfAnyBlock : OpenRuns {
    explicit RunOfAnyBlock(const Kernel& kernel) : OpenRuns(kernel, true) {}
};
struct RunsOfSomeBlocks : OpenRuns {
    explicit RunsOfSomeBlocks(const Kernel& kernel) : OpenRuns(kernel, false) {}
};

}  // namespace tileplan
