#pragma once

#include <vector>

#include "planner_core/analysis/lifetimes.h"

// Who else lies on a buffer's bytes, when, and whether that is safe. It tells what solve() found, and judges nothing.
namespace tileplan {

struct Sharer {
    /// The gravest first.
    enum class Safety { Unsafe, Doubtful, Vouched, Alias, Safe };

    StorageId storage = kNoStorage;
    ByteRange bytes;
    Safety safety = Safety::Doubtful;
    /// "lines 40 to 62, before it"; empty if that is not known.
    Message when;
    /// A sentence.
    Message why;
};

/// The gravest first, and then in the order in which they are used.
std::vector<Sharer> sharersOf(const Kernel& kernel, const Plan& plan, const Outcome& outcome, StorageId storage);

/// From a storage's first access to its last; empty if those are not known.
StepRange stepsOfUse(const Kernel& kernel, StorageId storage);
/// "line 40" or "lines 40 to 62", from the lowest line that uses it to the highest; empty if those are not known.
Message linesOfUse(const Kernel& kernel, StorageId storage);

}  // namespace tileplan
