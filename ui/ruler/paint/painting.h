#pragma once

#include <algorithm>

#include "ui/ruler/layout/close_up.h"
#include "ui/ruler/overlay.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/paint/canvas.h"
#include "ui/theme/buffer_colours.h"

namespace tileplan::ui {

/// All that painting one pool reads.
struct PoolPainting {
    const Canvas& canvas;
    const RulerContext& context;
    const BufferColours& colours;
    const Overlay& overlay;
    const PoolModel& model;
    const PoolLayout& layout;
    /// The part of the scene that is shown.
    QRectF sight;

    bool isInSight(const QRectF& rect) const { return rect.bottom() >= sight.top() && rect.top() <= sight.bottom(); }
    const Theme& theme() const { return canvas.theme(); }
    const Pool& pool() const { return context.shown.kernel.pools[model.pool]; }
    const Storage& storageOf(int block) const { return context.shown.kernel.storages[context.block(block).storage]; }
    QColor colourOf(int block) const { return colours.of(context.block(block).storage, theme()); }
    bool isSelected(int block) const { return context.selected[context.block(block).storage]; }
    bool isHovered(Hit::Kind kind, int index) const {
        return overlay.hover.kind == kind && overlay.hover.pool == model.pool && overlay.hover.index == index;
    }
    /// Null unless the drag is in this pool.
    const DragPicture* drag() const {
        return overlay.drag && overlay.drag->pool == model.pool ? &*overlay.drag : nullptr;
    }
    /// Whether it is being dragged, and is in doubt where it now is.
    bool isDoubted(int block) const {
        return drag() != nullptr && std::ranges::binary_search(drag()->doubted, context.block(block).storage);
    }
    BlockLook lookOf(int block) const {
        return isDoubted(block) && !context.block(block).broken
                   ? BlockLook{mix(theme().warning.wash, theme().warning.ink, 0.12), {theme().warning.ink}}
                   : ui::lookOf(storageOf(block), context.block(block), colourOf(block), theme());
    }
};

// The layers of a pool, from the lowest.
void paintHeading(const PoolPainting& p);
void paintScale(const PoolPainting& p);
/// The empty bar: lanes, holes, reserved regions, landing zones.
void paintTrack(const PoolPainting& p);
/// Where blocks were before a drag or a preview.
void paintOldPlaces(const PoolPainting& p);
void paintLeaders(const PoolPainting& p);
void paintTimeline(const PoolPainting& p);
void paintPieces(const PoolPainting& p);
/// The compiler's layout, and a mark on each block of ours that differs from it.
void paintTheirs(const PoolPainting& p);
/// The baseline, and a mark on each block that it lacks.
void paintGhosts(const PoolPainting& p);
void paintBanks(const PoolPainting& p);
/// What lies across blocks: the end of an overflowing pool, the highlighted problem, a preview's arrows, a snap.
void paintMarks(const PoolPainting& p);
void paintLabels(const PoolPainting& p);

void paintCloseUp(const PoolPainting& p, const CloseUp& closeUp);

/// Stripes for bytes that a problem is about.
void paintFault(const Canvas& canvas, const QRectF& rect, Severity severity);
/// Beside the dragged block and within `room`.
void paintDragTip(const PoolPainting& p, const QRectF& room);

}  // namespace tileplan::ui
