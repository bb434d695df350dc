#pragma once

#include <QRectF>
#include <QStringList>
#include <optional>
#include <vector>

#include "planner_core/placement/outcome.h"

namespace tileplan::ui {

/// What lies at a point of the rulers.
struct Hit {
    enum class Kind {
        Nothing,
        /// Within a pool, but on nothing of it.
        Background,
        Heading,
        Scale,
        Overview,
        ResetButton,
        UnfoldButton,
        CollapseButton,
        WholeButton,
        /// A row of the unfolded view.
        Step,
        Wait,
        Block,
        /// A group or a pile of blocks.
        Group,
        Problem,
        Hole,
        Region,
        /// A buffer of the compiler's.
        Theirs,
        /// A buffer of the baseline.
        Ghost,
    };

    Kind kind = Kind::Nothing;
    PoolId pool = kNoPool;
    /// An index into Outcome::blocks, Outcome::diagnostics, Trace::steps, Timeline::waits, PoolLayout::labels,
    /// Comparison::theirs or Baseline::ghosts, as the kind has it.
    int index = -1;
    /// Its bytes, where it has any. For a block with no room, those under which it is drawn.
    ByteRange range;
    /// For a block in the unfolded view: the step of its access there; -1 for none.
    int step = -1;

    bool operator==(const Hit&) const = default;
};

/// What is drawn of a drag, besides the plan that it makes.
struct DragPicture {
    PoolId pool = kNoPool;
    /// The block under the pointer.
    int block = -1;
    std::optional<ByteRange> origin;
    /// Where it may legally lie.
    std::vector<ByteRange> zones;
    /// The parts of those where it may need a wait that the kernel lacks.
    std::vector<ByteRange> unsafeZones;
    /// The address that it has snapped to.
    std::optional<Bytes> snap;
    /// Of the pool alone.
    Verdict verdict = Verdict::Accepted;
    /// The storages that move. Sorted, and empty unless a doubt or a warning is about one of them.
    std::vector<StorageId> doubted;
    QStringList tip;
};

/// The passing things that the pointer adds to the rulers.
struct Overlay {
    Hit hover;
    std::optional<DragPicture> drag;
    QRectF band;
    /// Where a new buffer would be dropped: the pool and range.begin.
    Hit drop;
    /// By block: how many bytes from its place it is drawn while it glides there. Empty at rest.
    std::vector<Bytes> lag;
    bool focused = false;
};

}  // namespace tileplan::ui
