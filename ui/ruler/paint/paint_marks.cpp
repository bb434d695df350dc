#include <algorithm>
#include <cmath>

#include "ui/ruler/paint/painting.h"

namespace tileplan::ui {
namespace {

/// More arrows than this say nothing.
constexpr int kMostArrows = 60;
constexpr double kTipPadding = 9;

void paintLine(const PoolPainting& p, Bytes address, const Stroke& stroke) {
    if (p.layout.axis.shows(address)) {
        p.canvas.vertical(p.layout.axis.x(address), p.layout.bar.top() - 4, p.layout.bar.bottom() + 4, stroke);
    }
}

void paintOldPlace(const PoolPainting& p, ByteRange range) {
    if (p.layout.axis.shows(range)) {
        const QRectF rect = p.layout.span(range, p.layout.bar.adjusted(0, kLaneInset, 0, -kLaneInset));
        p.canvas.box(rect, withAlpha(p.theme().accent.ink, 0.06),
                     {withAlpha(p.theme().accent.ink, 0.7), 1, Qt::DashLine});
    }
}

void paintPreview(const PoolPainting& p) {
    int drawn = 0;
    for (const int index : p.context.shown.outcome.pools[p.model.pool].blocks) {
        const std::optional<ByteRange> before = p.context.state.outcome.blocks[index].range();
        const std::optional<ByteRange> after = p.context.block(index).range();
        if (before == after || ++drawn > kMostArrows) {
            continue;
        }
        for (const Piece& piece : p.layout.pieces) {
            if (piece.block == index && piece.kind == Piece::Kind::Seated) {
                p.canvas.box(piece.rect, Qt::transparent, {p.theme().accent.ink, 2});
            }
        }
        if (p.layout.arrowsTop > 0 && before && after && before->begin != after->begin) {
            const auto middle = [&](ByteRange range) {
                return QPointF(p.layout.span(range, p.layout.bar).center().x(), p.layout.arrowsTop);
            };
            const double length = std::abs(middle(*after).x() - middle(*before).x());
            p.canvas.arrow(middle(*before) + QPointF(0, 1), middle(*after),
                           {0, std::min(kArrowDepth, 10 + length / 20)}, {p.theme().accent.ink, 1.5});
        }
    }
}

/// The legal starts on either side of a misaligned one, once they are far enough apart to see.
void paintLegalStarts(const PoolPainting& p) {
    const Bytes alignment = p.pool().alignment;
    if (p.layout.axis.pixels(alignment) < 8) {
        return;
    }
    for (const Piece& piece : p.layout.pieces) {
        if (const Block* block = &p.context.block(piece.block);
            block->broken && block->offset && *block->offset % alignment != 0) {
            for (const Bytes start : {roundDown(*block->offset, alignment), roundUp(*block->offset, alignment)}) {
                paintLine(p, start, {p.theme().success.ink, 2});
            }
        }
    }
}

void paintHighlight(const PoolPainting& p, int index) {
    const Diagnostic& problem = p.context.problem(index);
    if (!std::ranges::binary_search(p.model.problems, index) || !problem.range ||
        !p.layout.axis.shows(*problem.range)) {
        return;
    }
    const QRectF rect = p.layout.span(*problem.range, p.layout.bar).adjusted(-3, -3, 3, 3);
    p.canvas.box(rect, Qt::transparent, {withAlpha(p.canvas.toneOf(problem.severity).ink, 0.4), 3}, 4);
}

}  // namespace

void paintOldPlaces(const PoolPainting& p) {
    if (p.drag() != nullptr && p.drag()->origin) {
        paintOldPlace(p, *p.drag()->origin);
    }
    if (!p.context.state.preview) {
        return;
    }
    int drawn = 0;
    for (const int index : p.context.shown.outcome.pools[p.model.pool].blocks) {
        const std::optional<ByteRange> before = p.context.state.outcome.blocks[index].range();
        if (before && before != p.context.block(index).range() && ++drawn <= kMostArrows) {
            paintOldPlace(p, *before);
        }
    }
}

void paintMarks(const PoolPainting& p) {
    const Theme& theme = p.theme();
    const auto overflows = [&](const Seat& seat) { return seat.range.end > p.pool().capacity; };
    if (const auto seat = std::ranges::find_if(p.model.seats, overflows); seat != p.model.seats.end()) {
        paintLine(p, p.pool().capacity, {p.context.block(seat->block).broken ? theme.error.ink : theme.warning.ink, 2});
    }
    // What runs on past the end of the ruler's sight.
    if (p.model.reach > p.layout.axis.window.end() && p.pool().extent() <= p.layout.axis.window.end()) {
        const QPointF tip(p.layout.axis.right() + 10, p.layout.bar.center().y());
        p.canvas.polygon({tip, tip + QPointF(-7, -6), tip + QPointF(-7, 6)}, theme.error.ink);
    }
    paintLegalStarts(p);
    if (p.context.state.preview) {
        paintPreview(p);
    }
    if (p.context.highlighted() >= 0) {
        paintHighlight(p, p.context.highlighted());
    }
    if (p.overlay.hover.kind == Hit::Kind::Problem && p.overlay.hover.index != p.context.highlighted()) {
        paintHighlight(p, p.overlay.hover.index);
    }
    if (p.drag() != nullptr && p.drag()->snap) {
        paintLine(p, *p.drag()->snap, {theme.accent.ink, 2});
    }
    if (p.overlay.drop.pool == p.model.pool) {
        p.canvas.box(p.layout.bar, withAlpha(theme.accent.ink, 0.08), {theme.accent.ink}, 0);
        paintLine(p, p.overlay.drop.range.begin, {theme.accent.ink, 3});
    }
}

void paintCloseUp(const PoolPainting& p, const CloseUp& closeUp) {
    const Theme& theme = p.theme();
    p.canvas.box(closeUp.card, theme.canvas, {theme.outline}, 6);
    const QRectF title(closeUp.card.topLeft(), closeUp.layout.bar.bottomLeft());
    const double line = p.context.type.height(Face::Small);
    p.canvas.text({title.left() + 9, title.bottom() - 1.6 * line}, Face::SmallBold, closeUpCaption(), theme.text);
    p.canvas.text({title.left() + 9, title.bottom() - 0.6 * line}, Face::Small,
                  QStringLiteral("×%1").arg(qRound64(p.layout.axis.window.span / closeUp.layout.axis.window.span)),
                  theme.muted);
    const Overlay still;
    for (const auto layer : {paintTrack, paintScale, paintLeaders, paintPieces, paintMarks, paintLabels}) {
        layer({p.canvas, p.context, p.colours, still, p.model, closeUp.layout, p.sight});
    }
}

void paintDragTip(const PoolPainting& p, const QRectF& room) {
    const DragPicture& drag = *p.drag();
    const Typesetter& type = p.context.type;
    const Theme& theme = p.theme();
    const double lead = kTipPadding + 18;
    const auto faceOf = [](qsizetype line) { return line == 0 ? Face::Body : Face::Small; };

    QStringList lines;
    QRectF box(0, 0, 0, 8);
    for (const QString& line : drag.tip) {
        const Face face = faceOf(lines.size());
        lines << type.fitted(face, line, room.width() - lead - kTipPadding);
        box.setWidth(std::max(box.width(), lead + type.width(face, lines.back()) + kTipPadding));
        box.setHeight(box.height() + type.height(face) + 1);
    }
    const double middle =
        p.layout.span(p.context.block(drag.block).range().value_or(ByteRange{}), p.layout.bar).center().x();
    box.moveLeft(std::max(room.left(), std::min(middle - box.width() / 2, room.right() - box.width())));
    box.moveBottom(p.layout.theirStrip.top() - 2);
    if (box.top() < room.top()) {
        box.moveTop(std::min(p.layout.bottom + 8, room.bottom() - box.height()));
    }

    p.canvas.box(box, theme.tip, {}, 6);
    // The tip is dark in the light theme, and light in the dark one.
    const Theme& inverse = theme.dark ? lightTheme() : darkTheme();
    const QPointF mark(box.left() + kTipPadding + 6, box.top() + 4.5 + type.height(Face::Body) / 2);
    if (drag.verdict == Verdict::Accepted) {
        p.canvas.polyline({mark + QPointF(-4, 0), mark + QPointF(-1, 3), mark + QPointF(4, -3)},
                          {inverse.success.ink, 2});
    } else {
        const bool rejected = drag.verdict == Verdict::Rejected;
        p.canvas.box({mark - QPointF(6, 6), QSizeF(12, 12)}, rejected ? inverse.error.ink : inverse.warning.ink, {},
                     5.9);
        p.canvas.glyph(rejected ? Glyph::Cross : Glyph::Alert, mark, theme.tip);
    }
    double y = box.top() + 4;
    for (qsizetype line = 0; line < lines.size(); ++line) {
        const double height = type.height(faceOf(line)) + 1;
        p.canvas.text({box.left() + lead, y + height / 2}, faceOf(line), lines[line],
                      line == 0 ? theme.tipText : inverse.warning.ink);
        y += height;
    }
}

}  // namespace tileplan::ui
