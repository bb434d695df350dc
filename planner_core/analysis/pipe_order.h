#pragma once

#include <array>
#include <vector>

#include "planner_core/analysis/runs.h"

// What the waits of one run put in order. Each pipe carries a vector clock, and a flag hands it on.
namespace tileplan {

/// The pipes of one core: every Pipe but All.
inline constexpr std::size_t kPipes = static_cast<std::size_t>(Pipe::All);

struct PipeOrdering {
    /// For each of Run::visits, and each pipe of its core: the events of that pipe below this one are done when it
    /// starts.
    std::vector<std::array<int, kPipes>> doneBefore;
    /// Likewise: the wait that saw to that, as an index into Trace::waits; -1 for none.
    std::vector<std::array<int, kPipes>> heldBy;
    /// Some wait is for a flag that is never set before it.
    bool stalls = false;
};

PipeOrdering orderPipes(const Trace& trace, const Run& run);

}  // namespace tileplan
