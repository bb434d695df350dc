#pragma once

#include <optional>
#include <span>
#include <stop_token>

#include "planner_core/analysis/clobber.h"

// What clobber.h asks of whole lives, asked of the bytes that each pass of each loop touches. What does not depend on
// the layout is worked out once for each pair, so a drag only compares ranges. Safe on any thread.
namespace tileplan {

/// The blocks of one piece of data: first the one that is asked about, and then its other names. Each has a range.
using DataNames = std::span<const Block* const>;

/// False if no read of the victim can find what `writer` wrote, in program order.
bool mayLoseData(const Kernel& kernel, DataNames victim, const Block& writer);
/// A loss that happens on some block whenever its overwrite runs. Loops of unknown length count as long.
std::optional<Clobber> findLossInRuns(const Kernel& kernel, DataNames victim, const Block& writer);

/// One operation that writes a block over another of its operands.
struct OperandClash {
    enum class Kind {
        /// It cannot work in place, and is sure to write over its input.
        NotInPlace,
        /// It may write what it has yet to read.
        Shifted,
        /// It writes both, or uses one as scratch.
        Scratch,
    };

    Kind kind = Kind::Shifted;
    int step = 0;
};
/// The gravest. An operation that works element for element in place is none.
std::optional<OperandClash> findOperandClash(const Kernel& kernel, const Block& victim, const Block& writer);

/// Works out ahead what the functions above need for this storage and the others of its pool, the nearest first, so
/// that a drag finds it ready. It returns early once it is stopped.
void prepareLosses(const Kernel& kernel, const Outcome& outcome, StorageId storage, const std::stop_token& stop);

}  // namespace tileplan
