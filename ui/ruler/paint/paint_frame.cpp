#include <algorithm>
#include <cmath>

#include "ui/base/strings.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

// A pool's scale and its empty bar.
namespace tileplan::ui {
namespace {

constexpr double kLeastTickGap = 60;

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
            const double width = p.context.type.width(Face::SmallBold, addressText(address, p.context.format())) + 8;
            addresses.push_back(address);
            wanted.push_back({axis.x(address) - width / 2, width});
        }
    }
    const std::vector<double> lefts = spread(wanted, axis.left - 4, axis.right() + 4, 2);
    std::vector<QRectF> flags;
    for (std::size_t i = 0; i < addresses.size(); ++i) {
        const QRectF flag(lefts[i], p.layout.scale.top(), wanted[i].width, p.layout.scale.height() - 4);
        p.canvas.box(flag, p.theme().accent.wash);
        p.canvas.centredText(flag, Face::SmallBold, addressText(addresses[i], p.context.format()),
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
        const QRectF rect = p.layout.span(hole.range, hole.lanes).adjusted(0, 1, 0, -1 - p.layout.keyHeight);
        if (p.overlay.hover.kind == Hit::Kind::Hole && p.overlay.hover.pool == p.model.pool &&
            p.overlay.hover.range == hole.range) {
            p.canvas.fill(rect.adjusted(1, 0, -1, 0), withAlpha(theme.accent.ink, 0.07));
        }
        if (rect.width() > 20) {
            const QString size = (p.model.use.isEstimate ? QStringLiteral("≈ ") : QString()) +
                                 sizeText(hole.range.size(), p.context.format());
            if (!p.canvas.centredText(rect, Face::Small, Ui::tr("%1 free").arg(size), theme.muted)) {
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
    const QColor line = p.model.isPhased ? p.theme().outline : p.theme().divider;
    const double room = p.layout.axis.left - p.layout.heading.left() - 5;
    for (std::size_t i = 0; i < p.model.lanes.size(); ++i) {
        if (room > 0) {
            const QString label = p.context.type.fitted(Face::SmallBold, oneLine(p.model.lanes[i].label), room);
            const QString lines = oneLine(p.model.lanes[i].lines);
            const double half = lines.isEmpty() ? 0 : p.context.type.height(Face::Small) / 2;
            const QPointF at(p.layout.heading.left(), (tops[i] + tops[i + 1] - p.layout.keyHeight) / 2);
            p.canvas.text(at - QPointF(0, half), Face::SmallBold, label, p.theme().muted);
            p.canvas.text(at + QPointF(0, half), Face::Small, lines, p.theme().muted);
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
                p.canvas.horizontal(from, rect.center().x() - half, tops[i], {line});
                from = rect.center().x() + half;
            }
        }
        p.canvas.horizontal(from, track.right() - 1, tops[i], {line});
    }
}

}  // namespace

void paintScale(const PoolPainting& p) {
    const Axis& axis = p.layout.axis;
    const QRectF scale = p.layout.scale;
    const Typesetter& type = p.context.type;
    const NumberFormat format = p.context.format();
    const std::optional<ByteRange> flagged = flaggedBytes(p);
    std::vector<QRectF> taken = flagged ? paintFlags(p, *flagged) : std::vector<QRectF>();

    const auto label = [&](Bytes address, Face face, const QColor& colour) {
        const QString text = addressText(address, format);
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
        type.width(Face::Small, addressText(roundUp(std::llround(axis.window.end()), least) + least, format));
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
