#pragma once

#include <string>
#include <vector>

#include "planner_core/project/calls.h"
#include "planner_core/project/comparison.h"

// What the text report and the Markdown table have in common.
namespace tileplan {

struct BufferRow {
    const Block* block = nullptr;
    std::string name;
    /// "64 × 128 bfloat16"
    std::string shape;
    /// "2", or "≤2" where the scheduler picks.
    std::string versions;
    std::string size;
    /// "[0x0, 0x200)", "~[0x0, 0x200)" for an estimate, "no room", "unused" or "?".
    std::string range;
    /// "pinned, V0"
    std::string notes;
};

/// The pool's blocks by rising address; those without one come last.
std::vector<BufferRow> bufferRows(const Kernel& kernel, const Outcome& outcome, PoolId pool);
/// A heading, and a row for each difference and each estimate that the compiler has otherwise. Empty if there is none.
std::vector<std::vector<std::string>> differenceRows(const Kernel& kernel, const Comparison& comparison);
/// "180.25 KiB used of 216 KiB, 35.75 KiB left (no pins: …)"
std::string summarisePool(const Kernel& kernel, const Outcome& outcome, PoolId pool);
/// "rejected: 2 errors, 1 warning"
std::string summariseVerdict(Verdict verdict, const Outcome& outcome);
/// "block_m=64, dtype='float16', n=?"
std::string summariseParameters(const Kernel& kernel);
/// "1 rejected and 2 accepted"
std::string summariseVerdicts(const std::vector<CallVerdict>& calls);
/// "call 2 (rows=128); of 3 calls, 1 rejected and 2 accepted". Empty if it is no call of the file's.
std::string summariseCall(const OwnCall& call, const std::vector<CallVerdict>& all);

}  // namespace tileplan
