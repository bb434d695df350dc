#pragma once

#include <QPainter>
#include <functional>
#include <optional>

#include "planner_core/kernel/diagnostic.h"
#include "ui/ruler/layout/typesetter.h"
#include "ui/theme/theme.h"

namespace tileplan::ui {

enum class Glyph { Pin, BarredPin, Lock, Estimate, Scratch, Cross, Alert, Dot };

/// The side of the square that a glyph fills.
inline constexpr double kGlyphSize = 11;

/// An outline, drawn inside its shape.
struct Stroke {
    QColor colour = Qt::transparent;
    double width = 1;
    Qt::PenStyle style = Qt::SolidLine;
};

/// The rulers' few shapes, on whole device pixels at any scale. It never clips, which Qt's SVG writer would ignore.
class Canvas {
public:
    Canvas(QPainter& painter, const Theme& theme, const Typesetter& type);

    const Theme& theme() const { return theme_; }
    const Typesetter& type() const { return type_; }
    Tone toneOf(Severity severity) const;

    void fill(const QRectF& rect, const QColor& colour) const;
    /// Many at once, in one solid colour.
    void fill(QList<QRectF> rects, const QColor& colour) const;
    void box(const QRectF& rect, const QColor& fill, const Stroke& edge = {}, double radius = 3) const;
    void vertical(double x, double top, double bottom, const Stroke& stroke) const;
    void horizontal(double left, double right, double y, const Stroke& stroke) const;
    void polyline(std::initializer_list<QPointF> points, const Stroke& stroke) const;
    void polygon(std::initializer_list<QPointF> points, const QColor& fill) const;
    /// A curve that leaves `from` and reaches `to` through a bend that reaches out by `bow`, with a head at `to`.
    void arrow(QPointF from, QPointF to, QPointF bow, const Stroke& stroke) const;
    /// Diagonal stripes, `pitch` apart.
    void hatch(const QRectF& rect, const Stroke& stroke, double pitch = 7) const;
    void glyph(Glyph glyph, QPointF centre, const QColor& colour) const;
    /// A glyph for the severity, on a disc.
    void badge(Severity severity, QPointF centre) const;

    /// `at` is the middle of the text's left end. Returns the x of its right end.
    double text(QPointF at, Face face, const QString& words, const QColor& colour) const;
    /// Draws nothing, and returns false, if it does not fit.
    bool centredText(const QRectF& rect, Face face, const QString& words, const QColor& colour) const;

    /// Draws what `paint` draws, which must lie within `bounds` and put no text on what is below. If the same shapes
    /// were drawn before, at any place, it copies their picture. `paint` may be called twice.
    void reuse(const QRectF& bounds, const std::function<void()>& paint) const;

private:
    enum class Shape { Fill, Dashes, Box, Polyline, Polygon, Arrow, Hatch, Disc, Text };

    /// The shapes of a reuse(), and the corner from which their places count.
    struct Recipe {
        QPointF corner;
        QList<double> numbers;
    };

    /// True if the shape goes into a recipe, and is not to be drawn.
    bool notes(Shape shape, std::initializer_list<QPointF> points, const Stroke& stroke,
               std::initializer_list<double> more = {}) const;
    QImage pictureOf(const QRectF& area, QSize pixels, const std::function<void()>& paint) const;
    bool isRaster() const;
    /// Draws a rounded box from a kept picture of its ends, which is many times quicker than its curves. False if it
    /// cannot, as in an SVG.
    bool stampBox(const QRectF& outer, const QColor& fill, const Stroke& edge, double radius) const;
    QPointF snapped(QPointF point) const;
    QRectF snapped(const QRectF& rect) const;
    double snappedWidth(double width) const;
    void dashes(const QRectF& line, const Stroke& stroke) const;

    /// Within reuse(), that of the picture.
    mutable QPainter* painter_;
    mutable std::optional<Recipe> recipe_;
    mutable bool isReusing_ = false;
    const Theme& theme_;
    const Typesetter& type_;
    /// Device pixels to the point, and where on the device the origin lies.
    double scale_;
    QPointF origin_;
};

}  // namespace tileplan::ui
