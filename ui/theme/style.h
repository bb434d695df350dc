#pragma once

#include <QProxyStyle>

namespace tileplan::ui {

/// What a widget is for, where that changes how it looks.
enum class Emphasis {
    Plain,
    /// A push or tool button: filled with the accent colour.
    Primary,
    /// A tool button: outlined like a push button. (Plain ones have no frame until hovered.)
    Outlined,
    /// A label: grey; bold; in the colour of errors.
    Muted,
    Heading,
    /// Also a line edit or a spin box: outlined in that colour.
    Error,
};

/// Holds through changes of theme.
void setEmphasis(QWidget* widget, Emphasis emphasis);
Emphasis emphasisOf(const QWidget* widget);

/// Flat, quiet controls in the colours of themeOf(). With it no widget needs a style sheet.
class Style : public QProxyStyle {
public:
    Style();

    using QProxyStyle::polish;
    void polish(QWidget* widget) override;
    int pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const override;
    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override;
    QSize sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& contents,
                           const QWidget* widget) const override;
    QRect subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const override;
    QRect subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                         const QWidget* widget) const override;
    QIcon standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const override;
    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override;
    void drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                     const QWidget* widget) const override;
    void drawComplexControl(ComplexControl kind, const QStyleOptionComplex* option, QPainter* painter,
                            const QWidget* widget) const override;
};

}  // namespace tileplan::ui
