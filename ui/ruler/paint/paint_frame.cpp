#include <algorithm>
#include <cmath>

#include "planner_core/base/text.h"
#include "planner_core/placement/policy.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

// All of a pool that is not a block or a label.
namespace tileplan::ui {
namespace {

constexpr double kHeadingSpace = 10;
constexpr double kLeastTickGap = 60;

QString usageOf(const PoolPainting& p) {
    const NumberFormat format = p.context.format();
    const QString capacity = sizeText(p.pool().capacity, format);
    if (p.context.shown.outcome.pools[p.model.pool].blocks.empty()) {
        return QStringLiteral("empty, %1").arg(capacity);
    }
    return QStringLiteral("%1%2 of %3")
        .arg(p.model.exact ? QString() : QStringLiteral("≈ "), sizeText(p.model.used, format), capacity);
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
    const QPointF tip(p.canvas.text({button.left() + 5, button.center().y()}, Face::Small, kUnfoldCaption, ink) + 8,
                      button.center().y());
    const double down = p.layout.timeline ? -1.5 : 1.5;
    p.canvas.polyline({tip + QPointF(-3, -down), tip + QPointF(0, down), tip + QPointF(3, -down)}, {ink, 1.2});
}

/// The bytes whose exact ends the scale shows: those under the pointer, or else the current block's.
std::optional<ByteRange> flaggedBytes(const PoolPainting& p) {
    const Hit& hover = p.overlay.hover;
    if (p.drag() != nullptr) {
        return p.context.block(p.drag()->block).range();
    }
    if (p.overlay.drop.pool == p.model.pool) {
        return p.overlay.drop.range;
    }
    if (hover.pool == p.model.pool && !hover.range.empty()) {
        return hover.kind == Hit::Kind::Block ? p.context.block(hover.index).range() : hover.range;
    }
    const std::vector<StorageId>& selection = p.context.state.selection;
    if (selection.empty() || p.context.shown.kernel.storages[selection.back()].pool != p.model.pool) {
        return std::nullopt;
    }
    return p.context.shown.outcome.blockOf(selection.back())->range();
}

/// Returns the room that the flags take.
std::vector<QRectF> paintFlags(const PoolPainting& p, ByteRange bytes) {
    const Axis& axis = p.layout.axis;
    std::vector<Bytes> addresses;
    std::vector<LabelSpan> wanted;
    for (const Bytes address : {bytes.begin, bytes.end}) {
        if (axis.shows(address) && std::ranges::count(addresses, address) == 0) {
            const double width =
                p.context.type.width(Face::SmallBold, shortAddressText(address, p.context.format())) + 8;
            addresses.push_back(address);
            wanted.push_back({axis.x(address) - width / 2, width});
        }
    }
    const std::vector<double> lefts = spread(wanted, axis.left - 4, axis.right() + 4, 2);
    std::vector<QRectF> flags;
    for (std::size_t i = 0; i < addresses.size(); ++i) {
        const QRectF flag(lefts[i], p.layout.scale.top(), wanted[i].width, p.layout.scale.height() - 4);
        p.canvas.box(flag, p.theme().accent.wash);
        p.canvas.centredText(flag, Face::SmallBold, shortAddressText(addresses[i], p.context.format()),
                             p.theme().accent.ink);
        p.canvas.vertical(axis.x(addresses[i]), flag.bottom(), p.layout.bar.top(), {p.theme().accent.ink});
        flags.push_back(flag);
    }
    return flags;
}

void paintHoles(const PoolPainting& p) {
    const Theme& theme = p.theme();
    for (const Hole& hole : p.model.holes) {
        if (!p.layout.axis.shows(hole.range)) {
            continue;
        }
        const QRectF rect = p.layout.span(hole.range, hole.lanes).adjusted(0, 1, 0, -1);
        if (p.overlay.hover.kind == Hit::Kind::Hole && p.overlay.hover.pool == p.model.pool &&
            p.overlay.hover.range == hole.range) {
            p.canvas.fill(rect.adjusted(1, 0, -1, 0), withAlpha(theme.accent.ink, 0.07));
        }
        if (rect.width() > 20) {
            const QString size = (p.model.exact ? QString() : QStringLiteral("≈ ")) +
                                 shortSizeText(hole.range.size(), p.context.format());
            if (!p.canvas.centredText(rect, Face::Small, size + QStringLiteral(" free"), theme.muted)) {
                p.canvas.centredText(rect, Face::Small, size, theme.muted);
            }
        }
    }
}

void paintRegions(const PoolPainting& p) {
    const Theme& theme = p.theme();
    for (const Region& region : p.pool().reserved) {
        if (p.layout.axis.shows(region.range)) {
            const QRectF rect = p.layout.span(region.range, p.layout.bar);
            p.canvas.reuse(rect, [&] {
                p.canvas.box(rect, theme.canvas, {theme.outline}, 0);
                p.canvas.hatch(rect.adjusted(1, 1, -1, -1), {mix(theme.canvas, theme.outline, 0.75), 1.6});
            });
        }
    }
    for (const Region* region : p.layout.namedRegions) {
        const QString name = oneLine(region->name);
        QRectF plate(0, 0, p.context.type.width(Face::SmallBold, name) + 6, p.context.type.height(Face::SmallBold) + 2);
        plate.moveCenter(p.layout.span(region->range, p.layout.bar).center());
        p.canvas.box(plate, theme.canvas);
        p.canvas.centredText(plate, Face::SmallBold, name, theme.muted);
    }
}

void paintZones(const PoolPainting& p, const std::vector<ByteRange>& zones, const Tone& tone, Qt::PenStyle rails) {
    for (const ByteRange zone : zones) {
        if (p.layout.axis.shows(zone)) {
            const QRectF rect = p.layout.span(zone, p.layout.bar);
            p.canvas.fill(rect.adjusted(0, -1, 0, 1), tone.wash);
            p.canvas.horizontal(rect.left(), rect.right(), rect.top(), {tone.ink, 2, rails});
            p.canvas.horizontal(rect.left(), rect.right(), rect.bottom(), {tone.ink, 2, rails});
        }
    }
}

void paintLanes(const PoolPainting& p, const QRectF& track) {
    const std::vector<double>& tops = p.layout.laneTops;
    const double room = p.layout.axis.left - p.layout.heading.left() - 5;
    for (std::size_t i = 0; i < p.model.lanes.size(); ++i) {
        if (room > 0) {
            const QString label = p.context.type.fitted(Face::SmallBold, oneLine(p.model.lanes[i].label), room);
            p.canvas.text({p.layout.heading.left(), (tops[i] + tops[i + 1]) / 2}, Face::SmallBold, label,
                          p.theme().muted);
        }
        if (i == 0) {
            continue;
        }
        // The line between lanes would strike through the size of a hole that spans them.
        double from = track.left();
        for (const Hole& hole : p.model.holes) {
            const QRectF rect = p.layout.span(hole.range, hole.lanes);
            if (hole.lanes.count > 1 && rect.width() > 20) {
                const double half = std::min(rect.width() / 2, 44.0);
                p.canvas.horizontal(from, rect.center().x() - half, tops[i], {p.theme().divider});
                from = rect.center().x() + half;
            }
        }
        p.canvas.horizontal(from, track.right() - 1, tops[i], {p.theme().divider});
    }
}

}  // namespace

void paintHeading(const PoolPainting& p) {
    const Theme& theme = p.theme();
    const Situation& shown = p.context.shown;
    const double y = p.layout.heading.center().y();
    const QRectF controls = p.layout.overview | p.layout.unfoldButton;
    const double right = controls.isNull() ? p.layout.heading.right() : controls.left() - 8;
    double x = p.canvas.text({p.layout.heading.left(), y}, Face::Title, oneLine(p.pool().name), theme.text);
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
    const auto errors = std::ranges::count_if(
        p.model.problems, [&](int index) { return p.context.problem(index).severity == Severity::Error; });
    if (errors > 0) {
        append(Face::Name, oneLine(counted(errors, "error")), theme.error.ink);
    }
    const std::vector<int>& blocks = shown.outcome.pools[p.model.pool].blocks;
    if (std::ranges::any_of(blocks, [&](int i) { return p.context.block(i) != p.context.state.outcome.blocks[i]; }) &&
        p.context.state.preview) {
        append(Face::Name, QStringLiteral("preview"), theme.accent.ink);
    }
    if (!blocks.empty()) {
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

void paintScale(const PoolPainting& p) {
    const Axis& axis = p.layout.axis;
    const QRectF scale = p.layout.scale;
    const Typesetter& type = p.context.type;
    const NumberFormat format = p.context.format();
    const std::optional<ByteRange> flagged = flaggedBytes(p);
    std::vector<QRectF> taken = flagged ? paintFlags(p, *flagged) : std::vector<QRectF>();

    const auto label = [&](Bytes address, Face face, const QColor& colour) {
        const QString text = shortAddressText(address, format);
        const double width = type.width(face, text);
        const double left = std::max(axis.left, std::min(axis.x(address) - width / 2, axis.right() - width));
        const QRectF room(left - 4, scale.top(), width + 8, scale.height() - 4);
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(room); })) {
            p.canvas.text({left, room.center().y()}, face, text, colour);
            taken.push_back(room);
        }
        p.canvas.vertical(std::clamp(axis.x(address), axis.left + 0.5, axis.right() - 0.5), scale.bottom() - 4,
                          scale.bottom(), {p.theme().disabled});
    };
    if (axis.shows(p.pool().capacity)) {
        label(p.pool().capacity, Face::Small, p.theme().text);
    }
    // An uneven address near the end is the longest that a label gets.
    const Bytes least = axis.step(kLeastTickGap);
    const double widest =
        type.width(Face::Small, shortAddressText(roundUp(std::llround(axis.window.end()), least) + least, format));
    const Bytes step = axis.step(std::max(kLeastTickGap, widest + 14));
    for (const Bytes address : axis.multiples(std::max<Bytes>(step / 4, 1))) {
        if (address % step == 0) {
            label(address, Face::Small, p.theme().muted);
        } else {
            p.canvas.vertical(axis.x(address), scale.bottom() - 2, scale.bottom(), {p.theme().outline});
        }
    }
}

void paintTrack(const PoolPainting& p) {
    const Theme& theme = p.theme();
    if (const ByteRange whole{0, p.pool().extent()}; p.layout.axis.shows(whole)) {
        const QRectF track = p.layout.span(whole, p.layout.bar);
        p.canvas.box(track, theme.panel, {theme.outline}, 0);
        paintLanes(p, track.adjusted(1, 0, 0, 0));
    }
    if (const DragPicture* drag = p.drag()) {
        paintZones(p, drag->zones, theme.success, Qt::SolidLine);
        paintZones(p, drag->unsafeZones, theme.warning, Qt::DashLine);
    }
    paintRegions(p);
    for (const Parked& parked : p.model.parked) {
        if (!parked.hole.empty() && p.layout.axis.shows(parked.hole) && p.drag() == nullptr) {
            const Tone tone = p.context.block(parked.block).broken ? theme.error : theme.warning;
            p.canvas.box(p.layout.span(parked.hole, p.layout.bar).adjusted(0, kLaneInset, 0, -kLaneInset), tone.wash,
                         {tone.ink, 1, Qt::DashLine});
        }
    }
    paintHoles(p);
}

}  // namespace tileplan::ui
