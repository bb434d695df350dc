#include <algorithm>

#include "planner_core/placement/policy.h"
#include "ui/base/strings.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

// A pool's heading: how full it is, and its buttons.
namespace tileplan::ui {
namespace {

constexpr double kHeadingSpace = 10;

QString usageOf(const PoolPainting& p) {
    const NumberFormat format = p.context.format();
    const QString capacity = sizeText(p.pool().capacity, format);
    if (p.context.shown.outcome.pools[p.model.pool].blocks.empty()) {
        return Ui::tr("empty, %1").arg(capacity);
    }
    return Ui::tr("%1 of %2").arg(usedText(p.model.use, format), capacity);
}

void paintOverview(const PoolPainting& p) {
    const Theme& theme = p.theme();
    const QRectF strip = p.layout.overview;
    const PoolLayout whole{.axis = {strip.left(), strip.width(), {0, static_cast<double>(p.model.reach)}}};
    p.canvas.box(strip, theme.panel, {theme.outline}, 0);
    double painted = 0;
    for (const Seat& seat : p.model.seats) {
        const QRectF rect = whole.span(seat.range, strip.adjusted(0, 2, 0, -2));
        if (rect.right() >= painted + 1 || rect.right() < painted - kLeastWidth) {
            p.canvas.fill(rect, p.context.block(seat.block).broken ? theme.error.ink : p.colourOf(seat.block));
            painted = rect.right();
        }
    }
    if (p.layout.collapsed) {
        return;
    }
    const Window& window = p.layout.axis.window;
    const QRectF sight = whole.span({static_cast<Bytes>(window.begin), static_cast<Bytes>(window.end())}, strip);
    p.canvas.box(sight.adjusted(-1, -2, 1, 2), withAlpha(theme.accent.ink, 0.15), {theme.accent.ink, 2}, 2);

    const QRectF button = p.layout.resetButton;
    const bool hovered = p.isHovered(Hit::Kind::ResetButton, -1);
    p.canvas.box(button, hovered ? theme.divider : Qt::transparent);
    p.canvas.glyph(Glyph::Cross, button.center(), hovered ? theme.text : theme.muted);
}

void paintUnfoldButton(const PoolPainting& p) {
    const QRectF button = p.layout.unfoldButton;
    const bool hovered = p.isHovered(Hit::Kind::UnfoldButton, -1);
    const QColor ink = p.layout.timeline ? p.theme().accent.ink : hovered ? p.theme().text : p.theme().muted;
    p.canvas.box(button, hovered ? p.theme().divider : Qt::transparent);
    const QPointF tip(p.canvas.text({button.left() + 5, button.center().y()}, Face::Small, unfoldCaption(), ink) + 8,
                      button.center().y());
    const double down = p.layout.timeline ? -1.5 : 1.5;
    p.canvas.polyline({tip + QPointF(-3, -down), tip + QPointF(0, down), tip + QPointF(3, -down)}, {ink, 1.2});
}

void paintCollapseButton(const PoolPainting& p) {
    const QRectF button = p.layout.collapseButton;
    const bool hovered = p.isHovered(Hit::Kind::CollapseButton, -1);
    p.canvas.box(button, hovered ? p.theme().divider : Qt::transparent);
    const QPointF middle(button.left() + 8, button.center().y());
    const QPointF tip = p.layout.collapsed ? QPointF(1.5, 0) : QPointF(0, 1.5);
    const QPointF side = 2 * tip.transposed();
    p.canvas.polyline({middle - tip - side, middle + tip, middle - tip + side},
                      {hovered ? p.theme().text : p.theme().muted, 1.3});
}

/// Four corners, which point outward until the pool has the whole window.
void paintWholeButton(const PoolPainting& p) {
    const QRectF button = p.layout.wholeButton;
    const bool hovered = p.isHovered(Hit::Kind::WholeButton, -1);
    const QColor ink = p.layout.whole ? p.theme().accent.ink : hovered ? p.theme().text : p.theme().muted;
    p.canvas.reuse(button, [&] {
        p.canvas.box(button, hovered ? p.theme().divider : Qt::transparent);
        for (const QPointF way : {QPointF(-1, -1), QPointF(1, -1), QPointF(-1, 1), QPointF(1, 1)}) {
            const QPointF corner = button.center() + way * (p.layout.whole ? 2 : 4.5);
            const QPointF arm = way * (p.layout.whole ? 3 : -2.5);
            p.canvas.polyline({corner + QPointF(arm.x(), 0), corner, corner + QPointF(0, arm.y())}, {ink, 1.2});
        }
    });
}

}  // namespace

void paintHeading(const PoolPainting& p) {
    const Theme& theme = p.theme();
    const Situation& shown = p.context.shown;
    const double y = p.layout.heading.center().y();
    const double right = (p.layout.overview | p.layout.unfoldButton | p.layout.wholeButton).left() - 8;
    paintCollapseButton(p);
    paintWholeButton(p);
    double x =
        p.canvas.text({p.layout.heading.left() + kCollapseWidth, y}, Face::Title, oneLine(p.pool().name), theme.text);
    const auto append = [&](Face face, const QString& words, const QColor& colour) {
        if (!words.isEmpty() && x + 5 * kHeadingSpace < right) {
            x += kHeadingSpace;
            const QString fitted = p.context.type.fitted(face, words, right - x);
            const QRectF room(x - 1, p.layout.heading.top(), p.context.type.width(face, fitted) + 2,
                              p.layout.heading.height());
            p.canvas.reuse(room, [&] {
                p.canvas.fill(room, theme.canvas);
                p.canvas.text({x, y + 0.5}, face, fitted, colour);
            });
            x += room.width() - 2;
        }
    };
    append(Face::Body, usageOf(p), theme.text);
    const Severity gravest =
        p.model.problems.empty() ? Severity::Hint : p.context.problem(p.model.problems.front()).severity;
    const std::vector<int>& blocks = shown.outcome.pools[p.model.pool].blocks;
    if (!blocks.empty()) {
        append(Face::Name, leftText(p.model.use, p.context.format()),
               p.model.use.left >= 0        ? theme.text
               : gravest == Severity::Error ? theme.error.ink
                                            : theme.warning.ink);
    }
    if (gravest != Severity::Hint) {
        const auto count =
            std::ranges::count(p.model.problems, gravest, [&](int index) { return p.context.problem(index).severity; });
        append(Face::Name, countText(count, gravest), p.canvas.toneOf(gravest).ink);
    }
    if (std::ranges::any_of(blocks, [&](int i) { return p.context.block(i) != p.context.state.outcome.blocks[i]; }) &&
        p.context.state.preview) {
        append(Face::Name, Ui::tr("preview"), theme.accent.ink);
    }
    if (!blocks.empty() && !p.layout.collapsed) {
        append(Face::Body, oneLine(shown.kernel.policy->describePool(shown.kernel, shown.outcome, p.model.pool)),
               theme.muted);
    }
    if (!p.layout.overview.isNull()) {
        paintOverview(p);
    }
    if (!p.layout.unfoldButton.isNull()) {
        paintUnfoldButton(p);
    }
}

}  // namespace tileplan::ui
