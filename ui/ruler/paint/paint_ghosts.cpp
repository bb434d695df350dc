#include "ui/ruler/paint/painting.h"

// An earlier layout, in a strip under the bar.
namespace tileplan::ui {
namespace {

void paintGhost(const PoolPainting& p, const TheirPiece& piece) {
    const Theme& theme = p.theme();
    const Baseline::Ghost& ghost = p.context.state.baseline->ghosts[piece.index];
    const bool isGone = ghost.storage == kNoStorage;
    const bool lit = p.isHovered(Hit::Kind::Ghost, piece.index) || (!isGone && p.context.selected[ghost.storage]);
    const QColor colour = isGone ? theme.disabled : p.colours.of(ghost.storage, theme);
    const QColor edge = lit ? theme.accent.ink : mix(colour, theme.muted, 0.5);
    if (piece.rect.width() <= 2 * kLeastWidth) {
        p.canvas.fill(piece.rect, lit ? edge : mix(theme.canvas, edge, 0.6));
    } else {
        p.canvas.reuse(piece.rect, [&] {
            p.canvas.box(piece.rect, mix(theme.canvas, colour, 0.2), {edge, 1, Qt::DashLine});
            const QString name = isGone ? "− " + ghost.name : ghost.name;
            if (const double room = piece.rect.width() - 2 * kTextInset; room >= 3 * kGlyphSize) {
                p.canvas.text({piece.rect.left() + kTextInset, piece.rect.center().y()}, Face::Small,
                              p.context.type.fitted(Face::Small, name, room, Qt::ElideMiddle), theme.muted);
            }
        });
    }
    if (const QRectF now = isGone ? QRectF() : p.layout.rectOf(p.context.shown.outcome, ghost.storage);
        lit && !now.isNull() && now.bottom() <= piece.rect.top()) {
        p.canvas.polyline({{piece.rect.center().x(), piece.rect.top()}, {now.center().x(), now.bottom()}}, {edge, 1.5});
    }
}

}  // namespace

void paintGhosts(const PoolPainting& p) {
    const Baseline* baseline = p.context.state.baseline.get();
    if (baseline == nullptr) {
        return;
    }
    if (const QRectF strip = p.layout.ghostStrip; !strip.isEmpty()) {
        p.canvas.text({p.layout.heading.left(), strip.center().y()}, Face::SmallBold, baseline->caption(),
                      p.theme().muted);
    }
    for (const TheirPiece& piece : p.layout.ghosts) {
        paintGhost(p, piece);
    }
    for (const Piece& piece : p.layout.pieces) {
        if (piece.kind == Piece::Kind::Seated &&
            std::ranges::binary_search(baseline->added, p.context.block(piece.block).storage)) {
            const QPointF at(piece.rect.right() - std::min(3.0, piece.rect.width() / 2), piece.rect.top() + 1);
            p.canvas.box({at - QPointF(5, 5), QSizeF(11, 11)}, p.theme().accent.ink, {}, 5);
            p.canvas.horizontal(at.x() - 2, at.x() + 3, at.y() + 0.5, {p.theme().onAccent});
            p.canvas.vertical(at.x() + 0.5, at.y() - 2, at.y() + 3, {p.theme().onAccent});
        }
    }
}

}  // namespace tileplan::ui
