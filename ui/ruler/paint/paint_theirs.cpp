#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

// The compiler's layout, in a strip above the scale.
namespace tileplan::ui {
namespace {

constexpr double kLeastMarkedWidth = kGlyphSize + 6;

/// An error's bytes are at fault whether we agree or not.
Stroke edgeOf(const PoolPainting& p, const Counterpart& theirs, const QColor& colour) {
    if (theirs.agreement == Agreement::Differs) {
        return {p.theme().warning.ink, 2};
    }
    if (p.context.comparison()->kind == OutputKind::Error) {
        return {p.theme().error.ink, 2};
    }
    return theirs.agreement == Agreement::Estimate ? Stroke{mix(colour, p.theme().text, 0.5), 1, Qt::DashLine}
                                                   : Stroke{mix(colour, p.theme().text, 0.25)};
}

void paintCounterpart(const PoolPainting& p, const TheirPiece& piece) {
    const Theme& theme = p.theme();
    const Counterpart& theirs = p.context.comparison()->theirs[piece.index];
    const QColor colour = theirs.storage == kNoStorage ? theme.panel : p.colours.of(theirs.storage, theme);
    const Stroke edge = edgeOf(p, theirs, colour);
    const bool isWide = theirs.bytes && piece.rect.width() > kLeastWidth + 1;
    // Where only the start is known, a post stands there, with the words beside it.
    const QRectF body =
        theirs.bytes ? piece.rect : QRectF(piece.rect.topLeft(), QSizeF(kLeastWidth, piece.rect.height()));
    if (isWide) {
        p.canvas.box(body, mix(theme.panel, colour, theirs.agreement == Agreement::Differs ? 0.8 : 0.45), edge);
    } else {
        p.canvas.fill(body, edge.colour);
    }
    double left = piece.rect.left() + kTextInset;
    if (theirs.agreement == Agreement::Differs && piece.rect.width() >= kLeastMarkedWidth) {
        p.canvas.badge(Severity::Doubt, {left + kGlyphSize / 2, piece.rect.center().y()});
        left += kGlyphSize + 4;
    } else if (theirs.agreement == Agreement::Differs) {
        const QPointF tip(body.center().x(), p.layout.theirStrip.top() + 4);
        p.canvas.polygon({tip, tip + QPointF(-5, -7), tip + QPointF(5, -7)}, theme.warning.ink);
    }
    const QString words = theirs.name.empty() ? addressText(theirs.offset, p.context.format()) : oneLine(theirs.name);
    if (const double room = piece.rect.right() - left - 2; room >= 2 * kGlyphSize) {
        p.canvas.text({left, piece.rect.center().y()}, Face::Small, p.context.type.fitted(Face::Small, words, room),
                      theme.text);
    }
    if (theirs.storage != kNoStorage && p.context.selected[theirs.storage]) {
        p.canvas.box(body.adjusted(-2, -2, 2, 2), Qt::transparent, {theme.accent.ink, 2}, 4.5);
    }
}

/// A line along the top of each block of ours that the compiler has otherwise, or not at all.
void markOurs(const PoolPainting& p) {
    std::vector<bool> differs(p.context.selected.size());
    for (const Difference& difference : p.context.comparison()->differences) {
        if (difference.storage != kNoStorage) {
            differs[difference.storage] = true;
        }
    }
    for (const Piece& piece : p.layout.pieces) {
        if (piece.kind == Piece::Kind::Seated && differs[p.context.block(piece.block).storage]) {
            p.canvas.fill({piece.rect.left(), piece.rect.top() - 1, piece.rect.width(), 3}, p.theme().warning.ink);
        }
    }
}

}  // namespace

void paintTheirs(const PoolPainting& p) {
    if (const QRectF strip = p.layout.theirStrip; !strip.isEmpty()) {
        p.canvas.box(strip, withAlpha(p.theme().panel, 0.6), {p.theme().divider});
        p.canvas.text({p.layout.heading.left(), strip.center().y()}, Face::SmallBold, theirsCaption(), p.theme().muted);
        p.canvas.text({p.layout.heading.left(), p.layout.bar.center().y()}, Face::SmallBold,
                      p.model.lanes.size() == 1 ? kOursCaption : QString(), p.theme().muted);
    }
    // Differences last, so that no neighbour covers a narrow one.
    for (const bool differs : {false, true}) {
        for (const TheirPiece& piece : p.layout.theirPieces) {
            if ((p.context.comparison()->theirs[piece.index].agreement == Agreement::Differs) == differs) {
                paintCounterpart(p, piece);
            }
        }
    }
    if (p.context.comparison() != nullptr) {
        markOurs(p);
    }
}

}  // namespace tileplan::ui
