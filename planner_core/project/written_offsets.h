#pragma once

#include <string>
#include <vector>

#include "planner_core/kernel/program.h"
#include "planner_core/repair/fit.h"

namespace tileplan {

struct SymbolicOffsets {
    std::vector<TextEdit> edits;
    /// Which offsets stay numbers, and why.
    std::vector<std::string> notes;
};

/// WriteOptions::symbolic, for a text that holds its plan already. `request` names one call of one kernel. Each
/// expression is read back at the sizes of sampleSizes(). Throws Cancelled.
SymbolicOffsets spellOffsets(const Program& program, const ReadRequest& request, const PinnedFor& pinnedFor,
                             const std::stop_token& stop);

}  // namespace tileplan
