#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "planner_core/kernel/trace.h"
#include "planner_core/placement/outcome.h"

// When each storage holds something that is still needed, worked out from a kernel's trace.
namespace tileplan {

/// The steps [first, end) of a Trace.
struct StepRange {
    int first = 0;
    int end = 0;

    bool meets(StepRange other) const { return std::max(first, other.first) < std::min(end, other.end); }
    bool operator==(const StepRange&) const = default;
};

/// One access of one storage.
struct Touch {
    int step = 0;
    Access::Kind kind = Access::Kind::Read;
    /// Of the unpadded storage; nothing if the slice is known only at run time.
    std::optional<ByteRange> bytes;
    /// For such a slice: the loop over whose passes it covers the whole storage, or -1.
    int sweep = -1;
};

/// A stretch over which some bytes of a storage may hold a value that is read later.
struct Held {
    StepRange steps;
    /// Of the unpadded storage.
    ByteRange bytes;
    /// A step that may have written the value; -1 if nothing ever writes the storage.
    int write = -1;
    /// A step that may read it; -1 for the versions that a pipelined loop keeps in flight.
    int read = -1;
};

/// Errs on the safe side: where a condition, a slice or an unknown operation leaves it open, a storage is live.
struct Life {
    /// In program order; within a step, writes come last. Steps that never run are left out.
    std::vector<Touch> touches;
    /// By first step. Those of different bytes may overlap.
    std::vector<Held> held;
    /// The steps that touch it or across which it is held: rising, and apart. Empty if it is never used.
    std::vector<StepRange> ranges;
    /// The declared elements of one version.
    ByteRange data;
    bool written = false;
    bool onCube = false;
    bool onVector = false;
};

struct Peak {
    Bytes bytes = 0;
    /// The first step with that many live bytes; -1 if nothing is ever live.
    int step = -1;
};

class Lifetimes {
public:
    /// For a kernel that has a trace. Prefer lifetimesOf, which does it once.
    explicit Lifetimes(const Kernel& kernel);

    const Life& of(StorageId storage) const { return lives_[storage]; }
    /// False only if the two may lie on the same bytes, however they are lined up.
    bool liveTogether(StorageId a, StorageId b) const;
    /// For each step, the bytes of the pool's live blocks; in a split UB, those of the fuller AIV. Bytes that are
    /// shared with no error count once.
    std::vector<Bytes> liveBytes(const Outcome& outcome, PoolId pool) const;

private:
    std::vector<Life> lives_;
    int steps_ = 0;
};

/// Of Lifetimes::liveBytes().
Peak peakOf(const std::vector<Bytes>& live);

/// Whether the kernel has a trace, and its policy judges by it.
bool hasLifetimes(const Kernel& kernel);
/// Null unless it has them. Computed on first use, and valid as long as the trace lives; safe on any thread.
const Lifetimes* lifetimesOf(const Kernel& kernel);

/// The life of the data in the first block, which the others are further names for. Each has a range.
Life lifeUnderNames(const Kernel& kernel, std::span<const Block* const> names);

/// Whether a scope is a loop that may make a second pass.
inline bool repeats(const TraceScope& scope) {
    return scope.kind == TraceScope::Kind::Loop && scope.passes.value_or(2) > 1;
}

}  // namespace tileplan
