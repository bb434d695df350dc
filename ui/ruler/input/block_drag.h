#pragma once

#include <optional>
#include <vector>

#include "planner_core/placement/arrange.h"
#include "ui/ruler/layout/axis.h"
#include "ui/ruler/overlay.h"
#include "ui/ruler/ruler_state.h"

namespace tileplan::ui {

/// One drag of a block, of those selected with it in its pool, and of their aliases. All that it asks for is worked out
/// from the plan as it was at the press, so the way that the pointer took leaves no trace.
class BlockDrag {
public:
    /// The pointer holds `grabbed`, which can be moved, at the address `hold`.
    BlockDrag(const RulerState& state, const Hit& grabbed, double hold);

    PoolId pool() const { return pool_; }
    const std::vector<StorageId>& moving() const { return moving_; }

    /// Follows the pointer to `x`. `now` is the outcome on show. Returns whether changes() are new.
    bool aim(const Axis& axis, double x, bool snapping, const Outcome& now);
    std::vector<Change> changes() const;
    bool changed(const Plan& now) const { return now != plan_; }
    /// For the undo step.
    QString title() const;
    /// `now` has the plan that changes() made.
    DragPicture picture(const RulerState& now) const;

private:
    /// A start that the block is drawn to.
    struct Magnet {
        Bytes offset = 0;
        /// The address that the block then touches.
        Bytes line = 0;
        /// %1 is the neighbour.
        QString reason;
        /// An index into Outcome::blocks, or -1.
        int neighbour = -1;
    };

    Situation start() const { return {*kernel_, plan_, outcome_}; }
    const Block& grabbed() const { return outcome_.blocks[block_]; }
    bool moves(StorageId storage) const;
    void findMagnets();
    std::optional<Magnet> magnetNear(const Axis& axis, double offset, const Outcome& now) const;
    const Diagnostic* worstProblem(const Outcome& now) const;
    std::vector<ByteRange> unsafeZones(const ShownWaits& waits) const;
    QStringList consequences(const RulerState& now) const;

    std::shared_ptr<const Kernel> kernel_;
    Plan plan_;
    Outcome outcome_;
    PoolId pool_;
    int block_;
    /// What the user has taken hold of; their aliases; and both together. All are sorted.
    std::vector<StorageId> taken_;
    std::vector<StorageId> aliases_;
    std::vector<StorageId> moving_;
    /// From the block's start to the pointer.
    double grip_;
    /// How far the moving blocks reach below the grabbed one's start, and above it.
    Bytes below_ = 0;
    Bytes above_ = 0;
    /// By offset.
    std::vector<Magnet> magnets_;
    std::vector<ByteRange> zones_;

    std::optional<Bytes> offset_;
    std::optional<Magnet> snap_;
};

}  // namespace tileplan::ui
