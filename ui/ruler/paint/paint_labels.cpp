#include <algorithm>
#include <cmath>

#include "ui/ruler/layout/labels.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/paint/painting.h"

namespace tileplan::ui {
namespace {

QPointF leadOf(const Label& label) {
    return {label.rect.left() + kLabelLead / 2 + 0.5, label.rect.center().y()};
}

double textLeftOf(const Label& label) {
    return label.rect.left() + std::max(kLabelLead, label.numberWidth + kLabelSpace);
}

bool isLit(const PoolPainting& p, const Label& label) {
    const Hit& hover = p.overlay.hover;
    const auto isMeant = [&](StorageId id) {
        return p.context.selected[id] || (hover.kind == Hit::Kind::Block && hover.pool == p.model.pool &&
                                          p.context.block(hover.index).storage == id);
    };
    return (label.block >= 0 && isMeant(p.context.block(label.block).storage)) ||
           (label.kind == Label::Kind::Key && std::ranges::any_of(label.members, isMeant));
}

void paintWords(const PoolPainting& p, const Label& label, double extra, const QColor& ink) {
    const double y = label.rect.center().y();
    const double left = textLeftOf(label) + extra;
    const double right = p.canvas.text({left, y}, Face::SmallBold, label.text, ink);
    p.canvas.text({right + kLabelSpace, y}, Face::Small, label.detail, p.theme().muted);
}

void paintBlockLabel(const PoolPainting& p, const Label& label) {
    const Theme& theme = p.theme();
    const Block& block = p.context.block(label.block);
    Stroke edge{theme.divider};
    // A buffer that is never used is no fault, so it is only quiet.
    if (label.kind == Label::Kind::Chip && !block.dropped) {
        edge = {theme.disabled, 1, Qt::DashLine};
    }
    if (block.broken) {
        edge.colour = theme.error.ink;
    } else if (p.isSelected(label.block)) {
        edge = {theme.accent.ink};
    }
    const QColor fill = p.isSelected(label.block)                    ? theme.accent.wash
                        : p.isHovered(Hit::Kind::Block, label.block) ? theme.hover
                        : block.dropped                              ? theme.canvas
                                                                     : theme.panel;
    p.canvas.box(label.rect, fill, edge, 4);
    const QColor colour = p.colourOf(label.block);
    if (label.kind == Label::Kind::Entry) {
        const QRectF plate(label.rect.topLeft() + QPointF(1, 1), QSizeF(label.numberWidth, label.rect.height() - 2));
        p.canvas.box(plate, p.lookOf(label.block).fill);
        p.canvas.centredText(plate.adjusted(-1, 0, 1, 0), Face::SmallBold, label.number, theme.text);
    } else {
        p.canvas.box({leadOf(label) - QPointF(4, 4), QSizeF(8, 8)}, block.dropped ? theme.canvas : colour,
                     {block.dropped ? theme.disabled : mix(colour, theme.text, 0.3)}, 0);
    }
    const std::optional<Glyph> glyph = glyphOf(p.context.shown, block);
    if (glyph) {
        p.canvas.glyph(*glyph, {textLeftOf(label) + 4, label.rect.center().y()}, inkOf(*glyph, theme));
    }
    paintWords(p, label, glyphRoom(glyph), block.dropped ? theme.muted : theme.text);
}

void paintGroup(const PoolPainting& p, const Label& label, bool hovered) {
    const Theme& theme = p.theme();
    p.canvas.box(label.rect, hovered ? theme.hover : theme.panel, {theme.outline}, 4);
    for (const double shift : {-1.5, 1.5}) {
        p.canvas.box({leadOf(label) + QPointF(shift - 3, -shift - 3), QSizeF(6, 6)}, theme.panel, {theme.muted}, 0);
    }
    paintWords(p, label, 0, theme.text);
}

void paintLoupe(const PoolPainting& p, const Label& note) {
    const Theme& theme = p.theme();
    const Loupe& loupe = *note.loupe;
    const QRectF box(note.rect.right() - loupe.width + kLabelSpace - 2, note.rect.top() + 2, loupe.width - kLabelSpace,
                     note.rect.height() - 4);
    const double y = box.center().y();
    p.canvas.box(box, theme.panel);
    const double left =
        p.canvas.text({box.left() + kLabelSpace, y}, Face::Small, loupe.below, theme.success.ink) + kLabelSpace;
    const double right = left + kLoupeRuler;
    p.canvas.text({right + kLabelSpace, y}, Face::Small, loupe.above, theme.success.ink);
    p.canvas.horizontal(left, right, y + 3, {theme.disabled});
    for (const double x : {left, right}) {
        p.canvas.vertical(x, y - 4, y + 5, {theme.success.ink, 2});
    }
    const QPointF start(left + 5 + loupe.share * (kLoupeRuler - 10), y + 3);
    p.canvas.polygon({start, start + QPointF(-3.5, -7), start + QPointF(3.5, -7)}, theme.error.ink);
}

void paintNote(const PoolPainting& p, const Label& note) {
    const Severity severity = p.context.problem(note.problem).severity;
    const Tone tone = p.canvas.toneOf(severity);
    const bool lit = note.problem == p.context.highlighted() || p.isHovered(Hit::Kind::Problem, note.problem);
    p.canvas.box(note.rect, tone.wash, {lit ? tone.ink : mix(tone.wash, tone.ink, 0.25)}, 4);
    p.canvas.badge(severity, leadOf(note) + QPointF(1, 0));
    paintWords(p, note, 2, tone.ink);
    if (note.loupe) {
        paintLoupe(p, note);
    }
}

void paintLabel(const PoolPainting& p, int index) {
    const Theme& theme = p.theme();
    const Label& label = p.layout.labels[index];
    switch (label.kind) {
        case Label::Kind::Callout:
        case Label::Kind::Entry:
        case Label::Kind::Chip:
            paintBlockLabel(p, label);
            break;
        case Label::Kind::Key: {
            const bool lit = isLit(p, label) || p.isHovered(Hit::Kind::Group, index);
            p.canvas.box(label.rect, lit ? theme.accent.wash : theme.divider);
            p.canvas.centredText(label.rect.adjusted(-1, 0, 1, 0), Face::SmallBold, label.text,
                                 lit ? theme.accent.ink : theme.text);
            break;
        }
        case Label::Kind::Group:
            paintGroup(p, label, p.isHovered(Hit::Kind::Group, index));
            break;
        case Label::Kind::Region:
            p.canvas.box(label.rect, theme.canvas, {theme.divider}, 4);
            p.canvas.hatch({leadOf(label) - QPointF(4, 4), QSizeF(8, 8)}, {theme.muted}, 3);
            paintWords(p, label, 0, theme.muted);
            break;
        case Label::Kind::Note:
            paintNote(p, label);
            break;
        case Label::Kind::Pile:
            // It lies in the bar, under the pieces.
            break;
    }
}

}  // namespace

void paintLeaders(const PoolPainting& p) {
    for (const Label& label : p.layout.labels) {
        if (!label.anchor) {
            continue;
        }
        const bool lit = isLit(p, label);
        const Stroke stroke{label.problem >= 0 ? p.canvas.toneOf(p.context.problem(label.problem).severity).ink
                            : lit              ? p.theme().accent.ink
                            : label.block >= 0 ? mix(p.colourOf(label.block), p.theme().muted, 0.45)
                                               : p.theme().muted};
        const QPointF from = *label.anchor;
        if (label.kind == Label::Kind::Key && label.members.size() > 1) {
            p.canvas.horizontal(label.target.left(), label.target.right(), from.y() + 1.5, stroke);
        }
        const double x = std::clamp(from.x(), label.rect.left() + 1.5, label.rect.right() - 1.5);
        const double knee =
            std::abs(x - from.x()) < 0.5 ? label.rect.top() : std::max(from.y(), label.rect.top() - label.drop);
        p.canvas.vertical(from.x(), from.y(), knee, stroke);
        if (knee < label.rect.top()) {
            p.canvas.polyline({{from.x(), knee}, {x, label.rect.top()}}, stroke);
        }
    }
    // A parked block hangs from the hole that is too short for it.
    for (const Parked& parked : p.model.parked) {
        const QRectF rect = p.layout.rectOf(p.context.shown.outcome, p.context.block(parked.block).storage);
        const Tone tone = p.context.block(parked.block).broken ? p.theme().error : p.theme().warning;
        for (const Bytes address : {parked.hole.begin, parked.hole.end}) {
            if (!rect.isNull() && !parked.hole.empty() && p.layout.axis.shows(address)) {
                p.canvas.vertical(p.layout.axis.x(address), p.layout.bar.bottom(), rect.top(),
                                  {tone.ink, 1, Qt::DashLine});
            }
        }
    }
}

void paintLabels(const PoolPainting& p) {
    for (int index = 0; index < std::ssize(p.layout.labels); ++index) {
        const Label& label = p.layout.labels[index];
        if (p.isInSight(label.rect)) {
            p.canvas.reuse(label.rect, [&] { paintLabel(p, index); });
        }
        // An entry has no leader, so its block is pointed out.
        if (label.kind == Label::Kind::Entry && p.isHovered(Hit::Kind::Block, label.block) &&
            !p.isSelected(label.block)) {
            p.canvas.box(label.target.adjusted(-2, -2, 2, 2), Qt::transparent, {p.theme().accent.ink, 2}, 0);
        }
    }
    for (const auto& [caption, y] : p.layout.legendParts) {
        const double left = p.layout.heading.left();
        p.canvas.text({left, y}, Face::Small,
                      p.context.type.fitted(Face::Small, caption, p.layout.axis.left - left - 5), p.theme().muted);
    }
}

}  // namespace tileplan::ui
