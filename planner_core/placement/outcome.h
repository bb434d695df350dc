#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/kernel/kernel.h"

namespace tileplan {

enum class Verdict { Accepted, Rejected, Undecided };

/// An address space of a pool. Only a split UB has V0 and V1; Common takes its range in both.
enum class Space { Common, V0, V1 };

/// Where one storage lies in one address space.
struct Block {
    StorageId storage = kNoStorage;
    Space space = Space::Common;
    /// The count that it is drawn with.
    int versions = 1;
    /// All versions and padding; nothing if the size is not known.
    std::optional<Bytes> bytes;
    /// Nothing if it is dropped, has no room, or cannot be told.
    std::optional<Bytes> offset;
    bool pinned = false;
    /// False where the offset is an estimate.
    bool exact = true;
    /// The scheduler picks the count: every version but the first is a ghost.
    bool openCount = false;
    /// Never used, so the compiler gives it no room.
    bool dropped = false;
    /// An error names it.
    bool broken = false;

    /// Nothing unless it has both an offset and a size.
    std::optional<ByteRange> range() const {
        return offset && bytes ? std::optional(ByteRange{*offset, *offset + *bytes}) : std::nullopt;
    }
    bool operator==(const Block&) const = default;
};

struct PoolOutcome {
    /// Its offsets follow from the plan. Otherwise the compiler lays it out, and they are estimates.
    bool placed = false;
    /// Some block is private to an AIV.
    bool split = false;
    /// The highest end, rounded up to the alignment.
    Bytes total = 0;
    /// Indices into Outcome::blocks; empty if the kernel does not use the pool.
    std::vector<int> blocks;

    bool operator==(const PoolOutcome&) const = default;
};

/// What the compiler would make of a kernel under a plan.
struct Outcome {
    Verdict verdict = Verdict::Accepted;
    /// One for each of Kernel::pools.
    std::vector<PoolOutcome> pools;
    /// Sorted by storage: one for each that has a pool, two for one with a copy on each AIV.
    std::vector<Block> blocks;
    /// The gravest first.
    std::vector<Diagnostic> diagnostics;

    /// The storage's first block; null if it has no pool.
    const Block* blockOf(StorageId storage) const;
    int count(Severity severity) const;
    bool operator==(const Outcome&) const = default;
};

/// The one function behind the editor, the command line and the search. Pure, and safe on any thread.
Outcome solve(const Kernel& kernel, const Plan& plan);

/// "accepted", "rejected", "undecided"
std::string_view verdictName(Verdict verdict);
/// The same, to be shown.
Phrase verdictPhrase(Verdict verdict);
/// "common", "v0", "v1"
std::string_view spaceName(Space space);
/// "UB", "UB on V0"
Message describeSpace(const Pool& pool, Space space);
/// Whether blocks of these two spaces can collide.
constexpr bool spacesMeet(Space a, Space b) {
    return a == b || a == Space::Common || b == Space::Common;
}

}  // namespace tileplan
