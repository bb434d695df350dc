#include <algorithm>

#include "planner_core/hardware/scale_memory.h"
#include "ui/base/strings.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// Past this many pieces corners are square and outlines solid, which is much quicker to draw.
constexpr std::size_t kMostFinePieces = 150;
constexpr double kLeastFineWidth = 9;
/// Versions that are narrower are not drawn one by one.
constexpr double kLeastVersionWidth = 5;

class PiecePainter {
public:
    PiecePainter(const PoolPainting& p, const Piece& piece)
        : p_(p),
          canvas_(p.canvas),
          theme_(p.theme()),
          piece_(piece),
          block_(p.context.block(piece.block)),
          storage_(p.storageOf(piece.block)),
          lag_(p.overlay.lag.empty() ? 0 : p.overlay.lag[piece.block]),
          rect_(rectOf(piece.range)),
          look_(p.lookOf(piece.block)),
          fine_(p.layout.pieces.size() <= kMostFinePieces && rect_.width() >= kLeastFineWidth) {}

    void paint() const {
        if (piece_.kind == Piece::Kind::ScaleHandle) {
            paintHandle();
        } else if (rect_.width() <= kLeastWidth + 1) {
            canvas_.fill(rect_, block_.broken ? theme_.error.ink : mix(p_.colourOf(piece_.block), theme_.text, 0.25));
        } else if (fine_) {
            canvas_.reuse(rect_, [this] { paintBlock(); });
        } else {
            paintBlock();
        }
    }

    void paintSelection() const {
        const bool current = p_.context.isCurrent(block_.storage) && p_.overlay.focused;
        const QColor ink = p_.isDoubted(piece_.block) ? theme_.warning.ink : theme_.accent.ink;
        canvas_.box(rect_.adjusted(-2, -2, 2, 2), Qt::transparent, {ink, 2}, fine_ ? 4.5 : 0);
        if (current) {
            canvas_.box(rect_.adjusted(-4, -4, 4, 4), Qt::transparent, {withAlpha(ink, 0.25), 2}, 6);
        }
    }

private:
    void paintBlock() const {
        const bool hovered = p_.isHovered(Hit::Kind::Block, piece_.block);
        const QColor fill = hovered ? mix(look_.fill, theme_.dark ? theme_.text : theme_.panel, 0.14) : look_.fill;
        const Stroke edge = fine_ ? look_.edge : Stroke{look_.edge.colour};
        canvas_.box(rect_, fill, edge, fine_ ? 3 : 0);
        if (storage_.hidden && fine_) {
            canvas_.hatch(inside(rect_), {withAlpha(theme_.muted, 0.25)}, 4);
        }
        paintVersions();
        for (const Fault& fault : piece_.faults) {
            if (p_.layout.axis.shows(fault.range)) {
                paintFault(canvas_, rectOf(fault.range).intersected(rect_), fault.severity);
            }
        }
        if (piece_.tight) {
            paintTightName();
        } else if (piece_.named) {
            paintName();
        } else if (piece_.number > 0) {
            paintNumber();
        } else if (const auto glyph = glyphOf(p_.context.shown, block_); glyph && rect_.width() >= kGlyphSize + 3) {
            canvas_.glyph(*glyph, {rect_.left() + std::min(rect_.width() / 2, kTextInset + 4), firstLine()},
                          inkOf(*glyph, theme_));
        }
    }

    QRectF rectOf(ByteRange range) const { return p_.layout.span({range.begin + lag_, range.end + lag_}, piece_.rect); }

    /// The part of `rect` that is within the block's outline.
    QRectF inside(const QRectF& rect) const {
        const double edge = look_.edge.width;
        return rect.intersected(rect_.adjusted(edge, edge, -edge, -edge));
    }

    bool hasTwoLines() const { return p_.context.holdsTwoLines(rect_.height()); }
    const Typesetter& type() const { return p_.context.type; }

    double firstLine() const {
        const double spare = rect_.height() - type().height(Face::Name) - type().height(Face::Small);
        return hasTwoLines() ? rect_.top() + std::min(spare / 2, 4.0) + type().height(Face::Name) / 2
                             : rect_.center().y();
    }

    double secondLine() const { return firstLine() + (type().height(Face::Name) + type().height(Face::Small)) / 2 - 1; }

    void paintVersions() const {
        const Axis& axis = p_.layout.axis;
        const Bytes begin = piece_.range.begin;
        const Bytes stride = block_.versions == 1 ? piece_.range.size() : strideFor(storage_, block_.versions);
        if (const ByteRange ghosts{begin + stride, piece_.range.end}; block_.openCount && axis.shows(ghosts)) {
            canvas_.fill(inside(rectOf(ghosts)), withAlpha(theme_.panel, 0.6));
        }
        if (axis.pixels(stride) < kLeastVersionWidth) {
            return;
        }
        const Bytes data = roundUp(storage_.footprint.dataBits, 8) / 8;
        const Bytes first = std::max<Bytes>(0, static_cast<Bytes>(axis.window.begin) - begin) / stride;
        for (Bytes version = first; version < block_.versions && begin + version * stride < axis.window.end();
             ++version) {
            const Bytes start = begin + version * stride;
            if (const ByteRange tail{start + data, start + stride}; axis.pixels(tail.size()) >= 1 && axis.shows(tail)) {
                QRectF shade = rectOf(tail);
                shade.setLeft(std::max(shade.left(), shade.right() - axis.pixels(tail.size())));
                canvas_.fill(inside(shade), QColor(0, 0, 0, theme_.dark ? 105 : 48));
            }
            if (version > 0 && axis.shows(start + lag_)) {
                const double x = axis.x(start + lag_);
                const QColor ink = withAlpha(theme_.text, 0.55);
                if (block_.openCount) {
                    canvas_.vertical(x, rect_.top() + 2, rect_.bottom() - 1, {withAlpha(ink, 0.35), 1, Qt::DotLine});
                } else {
                    canvas_.vertical(x, rect_.top() + 1, rect_.bottom() - 5, {withAlpha(ink, 0.1)});
                    canvas_.vertical(x, rect_.bottom() - 5, rect_.bottom(), {ink});
                }
            }
        }
    }

    /// The first stretch without stripes that is `width` wide.
    std::optional<QRectF> clearStretch(double width) const {
        QRectF rest = rect_;
        for (const Fault& fault : piece_.faults) {
            if (p_.layout.axis.shows(fault.range)) {
                const QRectF stripes = rectOf(fault.range);
                if (stripes.left() - rest.left() >= width) {
                    rest.setRight(stripes.left());
                    return rest;
                }
                rest.setLeft(stripes.right());
            }
        }
        return rest.width() >= width || rest == rect_ ? std::optional(rest) : std::nullopt;
    }

    void paintNumber() const {
        const QString number = QString::number(piece_.number);
        QRectF plate(0, 0, type().width(Face::SmallBold, number) + 4, type().height(Face::Small));
        plate.moveCenter({rect_.center().x(), firstLine()});
        if (!piece_.faults.empty()) {
            canvas_.fill(inside(plate), look_.fill);
        }
        canvas_.centredText(plate.adjusted(-1, 0, 1, 0), Face::SmallBold, number, theme_.text);
        if (const auto glyph = glyphOf(p_.context.shown, block_);
            glyph && hasTwoLines() && rect_.width() >= kGlyphSize + 3) {
            canvas_.glyph(*glyph, {rect_.center().x(), secondLine()}, inkOf(*glyph, theme_));
        }
    }

    void paintTightName() const {
        const auto line = [&](double y) { return QRectF(rect_.left() - 1, y, rect_.width() + 2, 0); };
        canvas_.centredText(line(firstLine()), Face::Small, nameOf(p_.context.shown.kernel, block_.storage),
                            theme_.text);
        if (const std::optional<Glyph> glyph = glyphOf(p_.context.shown, block_)) {
            canvas_.glyph(*glyph, line(secondLine()).center(), inkOf(*glyph, theme_));
        } else if (hasTwoLines()) {
            canvas_.centredText(line(secondLine()), Face::Small,
                                sizeLine(p_.context.shown, block_, p_.context.format()),
                                mix(theme_.text, look_.fill, 0.25));
        }
    }

    void paintName() const {
        std::optional<Glyph> glyph = glyphOf(p_.context.shown, block_);
        // The dashed outline says as much, so this glyph gives way to the name.
        const double whole = type().width(Face::Name, nameOf(p_.context.shown.kernel, block_.storage));
        if (!glyph && !block_.exact && whole + 2 * kTextInset + glyphRoom(Glyph::Estimate) <= rect_.width()) {
            glyph = Glyph::Estimate;
        }
        const double frame = 2 * kTextInset - 2 + glyphRoom(glyph);
        const QString name = type().fitted(Face::Name, nameOf(p_.context.shown.kernel, block_.storage),
                                           rect_.width() - frame, Qt::ElideMiddle);
        const double nameWidth = frame + type().width(Face::Name, name);
        const std::optional<QRectF> clear = clearStretch(nameWidth);
        const QRectF room = clear.value_or(rect_);

        QString detail = sizeLine(p_.context.shown, block_, p_.context.format());
        const double detailEnd =
            (hasTwoLines() ? 2 * kTextInset - 2 : nameWidth + 6) + type().width(Face::Small, detail);
        if (detailEnd > room.width()) {
            detail.clear();
        }
        const double y = firstLine();

        if (!clear) {
            const double half = type().height(Face::Name) / 2;
            const double right = room.left() + std::max(nameWidth, detail.isEmpty() ? 0 : detailEnd);
            const double bottom = (hasTwoLines() && !detail.isEmpty() ? secondLine() : y) + half;
            canvas_.box(inside({QPointF(room.left() + 2, y - half), QPointF(right, bottom)}), look_.fill);
        }
        double x = room.left() + kTextInset;
        if (glyph) {
            canvas_.glyph(*glyph, {x + 4, y}, inkOf(*glyph, theme_));
        }
        x = canvas_.text({x + glyphRoom(glyph), y}, Face::Name, name, theme_.text);
        canvas_.text(hasTwoLines() ? QPointF(room.left() + kTextInset, secondLine()) : QPointF(x + 6, y + 0.5),
                     Face::Small, detail, mix(theme_.text, look_.fill, 0.12));
    }

    void paintHandle() const {
        const Situation& shown = p_.context.shown;
        const bool pinned = shown.plan.choices[storage_.scale.handle].offset.has_value();
        const QColor colour = p_.colourOf(piece_.block);
        canvas_.box(rect_, mix(theme_.canvas, colour, 0.25), pinned ? Stroke{theme_.error.ink, 2} : Stroke{colour});
        const std::optional<Glyph> glyph = pinned ? std::optional(Glyph::BarredPin) : std::nullopt;
        const QString name = QStringLiteral("↳ ") + nameOf(shown.kernel, storage_.scale.handle);
        const QString place =
            Ui::tr("scales at %1").arg(addressText(piece_.range.begin / kScaleAddressDivisor, p_.context.format()));
        // The name of a narrow tile's handle runs on past its end, as far as the next handle.
        double right = p_.layout.axis.right();
        for (const Piece& other : p_.layout.pieces) {
            if (other.kind == piece_.kind && other.rect.top() == rect_.top() &&
                other.rect.left() > piece_.rect.left()) {
                right = std::min(right, other.rect.left());
            }
        }
        const double width = glyphRoom(glyph) + type().width(Face::SmallBold, name) + 2 * kTextInset;
        QPointF at((width <= rect_.width() ? rect_.left() : rect_.right()) + kTextInset, rect_.center().y());
        if (at.x() + width - 2 * kTextInset > right) {
            return;
        }
        if (glyph) {
            canvas_.glyph(*glyph, at + QPointF(4, 0), theme_.error.ink);
        }
        at.setX(canvas_.text(at + QPointF(glyphRoom(glyph), 0), Face::SmallBold, name, theme_.text) + 6);
        if (at.x() + type().width(Face::Small, place) + 3 <= (width <= rect_.width() ? rect_.right() : right)) {
            canvas_.text(at, Face::Small, place, theme_.muted);
        }
    }

    const PoolPainting& p_;
    const Canvas& canvas_;
    const Theme& theme_;
    const Piece& piece_;
    const Block& block_;
    const Storage& storage_;
    Bytes lag_;
    QRectF rect_;
    BlockLook look_;
    bool fine_;
};

}  // namespace

void paintFault(const Canvas& canvas, const QRectF& rect, Severity severity) {
    const Tone tone = canvas.toneOf(severity);
    if (rect.width() <= 2 * kLeastWidth) {
        canvas.fill(rect, tone.ink);
    } else if (severity == Severity::Error) {
        canvas.box(rect, withAlpha(tone.wash, 0.55), {tone.ink}, 0);
        canvas.hatch(rect, {tone.ink, 1.8});
    } else {
        canvas.hatch(rect, {withAlpha(tone.ink, 0.55), 1}, 9);
    }
}

void paintPieces(const PoolPainting& p) {
    for (const Fault& fault : p.layout.faults) {
        paintFault(p.canvas, p.layout.span(fault.range, p.layout.bar), fault.severity);
    }
    for (const Label& label : p.layout.labels) {
        if (label.kind == Label::Kind::Pile) {
            p.canvas.box(label.rect, p.theme().hover, {p.theme().muted});
            p.canvas.centredText(label.rect, Face::SmallBold, label.text, p.theme().text);
        }
    }
    for (const bool selected : {false, true}) {
        for (const Piece& piece : p.layout.pieces) {
            if (p.isSelected(piece.block) == selected) {
                PiecePainter(p, piece).paint();
            }
        }
    }
    for (const Piece& piece : p.layout.pieces) {
        if (p.isSelected(piece.block) && piece.kind != Piece::Kind::ScaleHandle) {
            PiecePainter(p, piece).paintSelection();
        }
    }
}

}  // namespace tileplan::ui
