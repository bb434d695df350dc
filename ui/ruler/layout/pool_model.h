#pragma once

#include <string>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "planner_core/placement/pool_use.h"
#include "ui/ruler/ruler_state.h"

// What a pool's ruler shows, in addresses, lanes and rows. It knows nothing of pixels, so a zoom leaves it as it is.
namespace tileplan::ui {

/// Blocks that share bytes stack in up to this many rows. Any more lie in one further row, as a pile.
inline constexpr int kMaxRows = 10;

/// One address space in one phase.
struct Lane {
    int phase = 0;
    Space space = Space::Common;
    /// Empty for a pool's only lane.
    std::string label;
    /// Of its highest stack.
    int rows = 1;
    /// For a phase that the trace shows: "40–62", the lines of its own buffers' accesses.
    std::string lines;
};

/// The lanes [first, first + count).
struct LaneSpan {
    int first = 0;
    int count = 1;
};

/// A block in a lane. A common block has one seat across both AIVs' lanes, or one in each if it must stack.
struct Seat {
    /// An index into Outcome::blocks.
    int block = 0;
    ByteRange range;
    LaneSpan lanes;
    /// Its row of the `rows` in its stack; kMaxRows in the pile.
    int row = 0;
    int rows = 1;
    /// Its second seat in a split pool. A buffer that several phases use has a seat of its own in each.
    bool repeated = false;
};

struct Hole {
    ByteRange range;
    LaneSpan lanes;
};

/// A block with no room, beneath the largest hole that it could use.
struct Parked {
    int block = 0;
    /// Where it is drawn: from the start of `hole`.
    ByteRange range;
    /// From its first aligned address. Empty in a full pool.
    ByteRange hole;
};

struct PoolModel {
    PoolId pool = kNoPool;
    std::vector<Lane> lanes;
    /// By lane, then by address.
    std::vector<Seat> seats;
    std::vector<Hole> holes;
    std::vector<Parked> parked;
    /// Blocks that cannot be drawn to scale: those that are dropped, or lack a size or an offset.
    std::vector<int> loose;
    /// Indices into Outcome::diagnostics, the gravest first.
    std::vector<int> problems;
    /// The compiler's buffers, by address. Here Seat::block is an index into Comparison::theirs.
    std::vector<Seat> theirs;
    int theirRows = 0;

    /// The baseline's buffers that were elsewhere, or of another size. Here Seat::block is an index into
    /// Baseline::ghosts.
    std::vector<Seat> ghosts;
    int ghostRows = 0;
    PoolUse use;
    /// As findPhaseStarts() gives them.
    std::vector<int> phaseStarts;
    /// There are several lanes, and each is a whole phase.
    bool isPhased = false;
    /// Where the ruler ends when it is not zoomed, and the end of all that it draws.
    Bytes home = 0;
    Bytes reach = 0;
};

/// `shown` is the state's plan or its preview. The phases of `held`, if there is one, stay as they are.
PoolModel modelPool(const Situation& shown, PoolId pool, const RulerState& state, const PoolModel* held = nullptr);

/// The pool on whose ruler a storage or a problem is drawn, which for a scale-factor handle is its tile's; or kNoPool.
PoolId rulerOf(const Kernel& kernel, StorageId storage);
PoolId rulerOf(const Kernel& kernel, const Diagnostic& problem);

/// The bytes that a problem is about, for a block that it names; for a misaligned one, those between the two legal
/// starts. Empty for a problem that is about no bytes.
ByteRange faultyBytes(const Situation& shown, const Diagnostic& problem, const Block& block);

/// The other names that a move of these storages takes along, rising.
std::vector<StorageId> aliasesOf(const Situation& shown, const std::vector<StorageId>& storages);

/// The storages that have a block: by pool, then by address, and those with no address last.
std::vector<StorageId> readingOrder(const Outcome& outcome);

}  // namespace tileplan::ui
