#include "ui/ruler/paint/canvas.h"

#include <QCache>
#include <QPaintEngine>
#include <QPainterPath>
#include <QScopedValueRollback>
#include <algorithm>
#include <cmath>
#include <utility>

namespace tileplan::ui {

namespace {

constexpr int kMostKeptPixels = 1 << 22;
/// A larger picture takes longer to copy than to draw.
constexpr int kMostPicturePixels = 1 << 16;
/// Qt hands a see-through fill of more rows to other threads, and waits for them.
constexpr int kMostBlendedRows = 90;

/// By all the numbers that they were drawn from.
QCache<QList<double>, QImage>& keptPictures() {
    thread_local QCache<QList<double>, QImage> kept(kMostKeptPixels);
    return kept;
}

/// The two ends of a rounded box, side by side. All measures are in pixels of the device.
QImage endsOfBox(QSize size, const QColor& fill, const QColor& edge, double width, double radius) {
    QCache<QList<double>, QImage>& kept = keptPictures();
    const QList<double> key{
        1.0 * size.width(), 1.0 * size.height(), 1.0 * fill.rgba(), 1.0 * edge.rgba(), width, radius};
    if (const QImage* found = kept.object(key)) {
        return *found;
    }
    auto* image = new QImage(size, QImage::Format_ARGB32_Premultiplied);
    image->fill(Qt::transparent);
    QPainter painter(image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(width > 0 ? QPen(edge, width) : QPen(Qt::NoPen));
    painter.setBrush(fill);
    painter.drawRoundedRect(QRectF(image->rect()).adjusted(width / 2, width / 2, -width / 2, -width / 2), radius,
                            radius);
    painter.end();
    kept.insert(key, image, qsizetype{size.width()} * size.height());
    return *kept.object(key);
}

}  // namespace

Canvas::Canvas(QPainter& painter, const Theme& theme, const Typesetter& type)
    : painter_(&painter),
      theme_(theme),
      type_(type),
      scale_(painter.deviceTransform().m11()),
      origin_(painter.deviceTransform().map(QPointF())) {
    painter_->setRenderHint(QPainter::Antialiasing);
}

bool Canvas::isRaster() const {
    return painter_->paintEngine()->type() == QPaintEngine::Raster;
}

void Canvas::reuse(const QRectF& bounds, const std::function<void()>& paint) const {
    const QRectF area = snapped(bounds);
    const QSize pixels = (area.size() * scale_).toSize();
    const qsizetype cost = qsizetype{pixels.width()} * pixels.height();
    if (isReusing_ || !isRaster() || pixels.isEmpty() || cost > kMostPicturePixels) {
        paint();
        return;
    }
    constexpr qsizetype kUsualNumbers = 96;
    const QScopedValueRollback reusing(isReusing_, true);
    recipe_ = {area.topLeft()};
    recipe_->numbers.reserve(kUsualNumbers);
    recipe_->numbers << pixels.width() << pixels.height() << scale_ << painter_->device()->logicalDpiY()
                     << static_cast<uint>(qHash(type_.font(Face::Body)));
    paint();
    const QList<double> key = std::exchange(recipe_, std::nullopt)->numbers;
    if (!keptPictures().contains(key)) {
        keptPictures().insert(key, new QImage(pictureOf(area, pixels, paint)), cost);
    }
    painter_->setRenderHint(QPainter::Antialiasing, false);
    painter_->drawImage(area, *keptPictures().object(key));
    painter_->setRenderHint(QPainter::Antialiasing);
}

bool Canvas::notes(Shape shape, std::initializer_list<QPointF> points, const Stroke& stroke,
                   std::initializer_list<double> more) const {
    if (!recipe_) {
        return false;
    }
    constexpr double kPartsOfPixel = 64;
    QList<double>& numbers = recipe_->numbers;
    numbers << static_cast<int>(shape) << static_cast<double>(points.size()) << stroke.colour.rgba() << stroke.width
            << static_cast<int>(stroke.style);
    for (const QPointF point : points) {
        const QPoint place = ((point - recipe_->corner) * scale_ * kPartsOfPixel).toPoint();
        numbers << place.x() << place.y();
    }
    std::ranges::copy(more, std::back_inserter(numbers));
    return true;
}

QImage Canvas::pictureOf(const QRectF& area, QSize pixels, const std::function<void()>& paint) const {
    constexpr double kMetresPerInch = 0.0254;
    // The first painter on an image takes longer to set up than most pictures take to draw.
    thread_local QImage easel;
    if (easel.width() < pixels.width() || easel.height() < pixels.height()) {
        easel = QImage(easel.size().expandedTo(pixels + QSize(64, 64)), QImage::Format_ARGB32_Premultiplied);
    }
    easel.setDevicePixelRatio(scale_);
    easel.setDotsPerMeterX(qRound(painter_->device()->logicalDpiX() / kMetresPerInch));
    easel.setDotsPerMeterY(qRound(painter_->device()->logicalDpiY() / kMetresPerInch));
    QPainter painter(&easel);
    painter.translate(-area.topLeft());
    painter.setCompositionMode(QPainter::CompositionMode_Source);
    painter.fillRect(area, Qt::transparent);
    painter.setCompositionMode(QPainter::CompositionMode_SourceOver);
    painter.setRenderHint(QPainter::Antialiasing);
    const QScopedValueRollback onEasel(painter_, &painter);
    paint();
    painter.end();
    return easel.copy({QPoint(), pixels});
}

Tone Canvas::toneOf(Severity severity) const {
    return severity == Severity::Error  ? theme_.error
           : severity == Severity::Hint ? Tone{theme_.muted, theme_.hover}
                                        : theme_.warning;
}

QPointF Canvas::snapped(QPointF point) const {
    const QPointF device = point * scale_ + origin_;
    return (QPointF(std::round(device.x()), std::round(device.y())) - origin_) / scale_;
}

QRectF Canvas::snapped(const QRectF& rect) const {
    return {snapped(rect.topLeft()), snapped(rect.bottomRight())};
}

double Canvas::snappedWidth(double width) const {
    return std::max(1.0, std::floor(width * scale_)) / scale_;
}

void Canvas::fill(const QRectF& rect, const QColor& colour) const {
    const QRectF area = snapped(rect);
    if (rect.isEmpty() || notes(Shape::Fill, {area.topLeft(), area.bottomRight()}, {colour})) {
        return;
    }
    // Without antialiasing a rectangle is a plain run of pixels, and many times quicker.
    painter_->setRenderHint(QPainter::Antialiasing, false);
    const int rows = qRound(area.height() * scale_);
    const int band = colour.alpha() < 255 && isRaster() ? kMostBlendedRows : rows;
    for (int row = 0; row < rows; row += band) {
        painter_->fillRect(
            QRectF(area.left(), area.top() + row / scale_, area.width(), std::min(band, rows - row) / scale_), colour);
    }
    painter_->setRenderHint(QPainter::Antialiasing);
}

void Canvas::fill(QList<QRectF> rects, const QColor& colour) const {
    for (QRectF& rect : rects) {
        rect = QRectF(snapped(rect.topLeft()), QSizeF(snappedWidth(rect.width() + 0.5), snappedWidth(rect.height())));
    }
    painter_->setRenderHint(QPainter::Antialiasing, false);
    painter_->setPen(Qt::NoPen);
    painter_->setBrush(colour);
    painter_->drawRects(rects);
    painter_->setRenderHint(QPainter::Antialiasing);
}

void Canvas::dashes(const QRectF& line, const Stroke& stroke) const {
    if (stroke.style == Qt::SolidLine) {
        fill(line, stroke.colour);
        return;
    }
    if (notes(Shape::Dashes, {line.topLeft(), snapped(line.bottomRight())}, stroke)) {
        return;
    }
    const double dash = snappedWidth(stroke.style == Qt::DotLine ? 1.5 : 4);
    const double pitch = dash + snappedWidth(stroke.style == Qt::DotLine ? 2 : 3);
    const bool across = line.width() > line.height();
    const double length = across ? line.width() : line.height();
    QList<QRectF> parts;
    for (int i = 0; i * pitch < length; ++i) {
        const double part = std::min(dash, length - i * pitch);
        parts << snapped(across ? QRectF(line.left() + i * pitch, line.top(), part, line.height())
                                : QRectF(line.left(), line.top() + i * pitch, line.width(), part));
    }
    painter_->setRenderHint(QPainter::Antialiasing, false);
    painter_->setPen(Qt::NoPen);
    painter_->setBrush(stroke.colour);
    painter_->drawRects(parts);
    painter_->setRenderHint(QPainter::Antialiasing);
}

void Canvas::vertical(double x, double top, double bottom, const Stroke& stroke) const {
    const double width = snappedWidth(stroke.width);
    dashes(QRectF(snapped(QPointF(x - width / 2 + 0.01, top)), QSizeF(width, bottom - top)), stroke);
}

void Canvas::horizontal(double left, double right, double y, const Stroke& stroke) const {
    const double width = snappedWidth(stroke.width);
    dashes(QRectF(snapped(QPointF(left, y - width / 2 + 0.01)), QSizeF(right - left, width)), stroke);
}

void Canvas::box(const QRectF& rect, const QColor& fill, const Stroke& edge, double radius) const {
    const QRectF outer = snapped(rect);
    if (notes(Shape::Box, {outer.topLeft(), outer.bottomRight()}, edge, {1.0 * fill.rgba(), radius})) {
        return;
    }
    const bool edged = edge.colour.alpha() > 0;
    const double width = edged ? snappedWidth(edge.width) : 0;
    const QRectF middle = outer.adjusted(width / 2, width / 2, -width / 2, -width / 2);
    if (radius > 0 && edge.style == Qt::SolidLine && outer.width() > 2 * radius) {
        if (stampBox(outer, fill, {edge.colour, width}, radius)) {
            return;
        }
        painter_->setPen(edged ? QPen(edge.colour, width) : QPen(Qt::NoPen));
        painter_->setBrush(fill.alpha() > 0 ? QBrush(fill) : QBrush());
        painter_->drawRoundedRect(middle, radius, radius);
        return;
    }
    if (fill.alpha() > 0) {
        this->fill(outer, fill);
    }
    if (edged) {
        horizontal(outer.left(), outer.right(), middle.top(), edge);
        horizontal(outer.left(), outer.right(), middle.bottom(), edge);
        vertical(middle.left(), outer.top(), outer.bottom(), edge);
        vertical(middle.right(), outer.top(), outer.bottom(), edge);
    }
}

bool Canvas::stampBox(const QRectF& outer, const QColor& fill, const Stroke& edge, double radius) const {
    const int height = qRound(outer.height() * scale_);
    const int end = std::min(qCeil((radius + edge.width) * scale_), qRound(outer.width() * scale_) / 2);
    const double endWidth = end / scale_;
    if (!isRaster() || 2.0 * end * height > kMostPicturePixels || outer.height() <= 2 * edge.width || end < 1) {
        return false;
    }
    const QImage ends = endsOfBox({2 * end, height}, fill.alpha() > 0 ? fill : Qt::transparent, edge.colour,
                                  edge.width * scale_, radius * scale_);
    const QRectF between = outer.adjusted(endWidth, 0, -endWidth, 0);
    painter_->setRenderHint(QPainter::Antialiasing, false);
    painter_->drawImage(QRectF(outer.topLeft(), between.bottomLeft()), ends, QRectF(0, 0, end, height));
    painter_->drawImage(QRectF(between.topRight(), outer.bottomRight()), ends, QRectF(end, 0, end, height));
    if (fill.alpha() > 0) {
        painter_->fillRect(between.adjusted(0, edge.width, 0, -edge.width), fill);
    }
    if (edge.width > 0) {
        painter_->fillRect(between.adjusted(0, 0, 0, edge.width - between.height()), edge.colour);
        painter_->fillRect(between.adjusted(0, between.height() - edge.width, 0, 0), edge.colour);
    }
    painter_->setRenderHint(QPainter::Antialiasing);
    return true;
}

void Canvas::polyline(std::initializer_list<QPointF> points, const Stroke& stroke) const {
    QRectF bounds(*points.begin(), QSizeF());
    for (const QPointF point : points) {
        bounds.setCoords(std::min(bounds.left(), point.x()), std::min(bounds.top(), point.y()),
                         std::max(bounds.right(), point.x()), std::max(bounds.bottom(), point.y()));
    }
    const double margin = stroke.width + 1;
    reuse(bounds.adjusted(-margin, -margin, margin, margin), [&] {
        if (!notes(Shape::Polyline, points, stroke)) {
            painter_->setPen(QPen(stroke.colour, stroke.width, stroke.style, Qt::RoundCap, Qt::RoundJoin));
            painter_->drawPolyline(points.begin(), static_cast<int>(points.size()));
        }
    });
}

void Canvas::polygon(std::initializer_list<QPointF> points, const QColor& fill) const {
    if (notes(Shape::Polygon, points, {fill})) {
        return;
    }
    painter_->setPen(Qt::NoPen);
    painter_->setBrush(fill);
    painter_->drawPolygon(points.begin(), static_cast<int>(points.size()));
}

void Canvas::arrow(QPointF from, QPointF to, QPointF bow, const Stroke& stroke) const {
    if (notes(Shape::Arrow, {from, to, from + bow}, stroke)) {
        return;
    }
    const QPointF back = bow / std::hypot(bow.x(), bow.y());
    const QPointF side(back.y(), -back.x());
    QPainterPath path(from);
    path.cubicTo(from + bow * 4 / 3, to + bow * 4 / 3, to + 5 * back);
    painter_->strokePath(path, QPen(stroke.colour, stroke.width, stroke.style));
    glyph(Glyph::Dot, from, stroke.colour);
    polygon({to - back, to + 6 * back - 4 * side, to + 6 * back + 4 * side}, stroke.colour);
}

void Canvas::hatch(const QRectF& rect, const Stroke& stroke, double pitch) const {
    const double inset = stroke.width / 3;
    const QRectF area = snapped(rect).adjusted(inset, inset, -inset, -inset);
    if (area.isEmpty() || notes(Shape::Hatch, {area.topLeft(), area.bottomRight()}, stroke,
                                {pitch, std::fmod(area.left() + area.top(), pitch)})) {
        return;
    }
    // Each stripe is x + y = sum, so that the stripes of neighbouring areas line up.
    QList<QLineF> stripes;
    for (int i = qCeil((area.left() + area.top()) / pitch); i * pitch < area.right() + area.bottom(); ++i) {
        const double sum = i * pitch;
        const double from = std::max(area.left(), sum - area.bottom());
        const double to = std::min(area.right(), sum - area.top());
        stripes << QLineF(from, sum - from, to, sum - to);
    }
    painter_->setPen(QPen(stroke.colour, stroke.width, Qt::SolidLine, Qt::FlatCap));
    painter_->drawLines(stripes);
}

void Canvas::glyph(Glyph glyph, QPointF centre, const QColor& colour) const {
    const QPointF origin = snapped(centre);
    const auto at = [origin](double x, double y) { return origin + QPointF(x, y); };
    const Stroke pen{colour, 1.3};
    switch (glyph) {
        case Glyph::BarredPin:
            polyline({at(-5, -4.5), at(5, 4.5)}, pen);
            [[fallthrough]];
        case Glyph::Pin:
            polygon({at(-3, -5), at(3, -5), at(3, -4), at(2, -3.5), at(2, -1), at(4, 1), at(4, 2), at(0.7, 2), at(0, 6),
                     at(-0.7, 2), at(-4, 2), at(-4, 1), at(-2, -1), at(-2, -3.5), at(-3, -4)},
                    colour);
            break;
        case Glyph::Lock:
            polyline({at(-2.4, -1), at(-2.4, -3.2), at(-1, -4.7), at(1, -4.7), at(2.4, -3.2), at(2.4, -1)}, pen);
            box(QRectF(at(-4, -1), at(4, 5)), colour, {}, 1.2);
            break;
        case Glyph::Estimate:
            for (const double y : {-1.8, 1.8}) {
                polyline({at(-4, y + 0.7), at(-2, y - 0.8), at(2, y + 0.8), at(4, y - 0.7)}, {colour, 1.1});
            }
            break;
        case Glyph::Scratch:
            polyline({at(0, -4.5), at(4.5, 0), at(0, 4.5), at(-4.5, 0), at(0, -4.5)}, pen);
            break;
        case Glyph::Cross:
            polyline({at(-2.2, -2.2), at(2.2, 2.2)}, {colour, 1.5});
            polyline({at(-2.2, 2.2), at(2.2, -2.2)}, {colour, 1.5});
            break;
        case Glyph::Alert:
            polyline({at(0, -3), at(0, 0.4)}, {colour, 1.7});
            polyline({at(0, 2.9), at(0, 3)}, {colour, 1.7});
            break;
        case Glyph::Dot:
            box(QRectF(at(-2.5, -2.5), at(2.5, 2.5)), colour, {}, 2.2);
            break;
    }
}

void Canvas::badge(Severity severity, QPointF centre) const {
    if (!notes(Shape::Disc, {snapped(centre)}, {toneOf(severity).ink})) {
        painter_->setPen(Qt::NoPen);
        painter_->setBrush(toneOf(severity).ink);
        painter_->drawEllipse(snapped(centre), 6, 6);
    }
    glyph(severity == Severity::Error ? Glyph::Cross : Glyph::Alert, centre, theme_.panel);
}

double Canvas::text(QPointF at, Face face, const QString& words, const QColor& colour) const {
    if (words.isEmpty()) {
        return at.x();
    }
    const QStaticText laidOut = type_.text(face, words);
    // A line with Chinese in it is higher than the face.
    const QPointF corner = snapped(at - QPointF(0, std::max(type_.height(face), laidOut.size().height()) / 2));
    if (notes(Shape::Text, {corner}, {colour}, {static_cast<double>(face), static_cast<double>(words.size())})) {
        for (const QChar letter : words) {
            recipe_->numbers << letter.unicode();
        }
    } else {
        painter_->setFont(type_.font(face));
        painter_->setPen(colour);
        painter_->drawStaticText(corner, laidOut);
    }
    return at.x() + laidOut.size().width();
}

bool Canvas::centredText(const QRectF& rect, Face face, const QString& words, const QColor& colour) const {
    const double width = type_.width(face, words);
    const bool fits = width + 4 <= rect.width();
    if (fits) {
        text(rect.center() - QPointF(width / 2, 0), face, words, colour);
    }
    return fits;
}

}  // namespace tileplan::ui
