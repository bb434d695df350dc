#pragma once

#include <QBrush>
#include <QFont>
#include <QList>
#include <QPointF>
#include <QStringList>
#include <functional>
#include <vector>

#include "ui/theme/theme.h"

class QWidget;

// What the panels know of charts. Qt Charts, and the OpenGL libraries that it needs, are in a module that is loaded
// with the first chart, so that the start does not pay for them. All text here is plain, and every share is in percent.
namespace tileplan::ui {

/// Stacked bars. The y of a bar is its index.
struct BarChart {
    struct Part {
        QString name;
        QBrush brush;
        /// One for each bar.
        QList<qreal> shares;
    };

    QStringList labels;
    /// The bar to point out; -1 for none.
    qsizetype current = -1;
    /// The same in number at each drawing.
    std::vector<Part> parts;
};

/// Shares against a line at 100%, with marks along the top. The x of a point is the index of its label.
struct LineChart {
    struct Curve {
        QString name;
        QColor colour;
        QList<QPointF> points;
    };
    enum class Shape { Circle, Diamond, Square, Triangle };
    struct Marks {
        Shape shape = Shape::Circle;
        QColor colour;
        QList<int> at;
    };

    QString title;
    QStringList labels;
    std::vector<Curve> curves;
    std::vector<Marks> marks;
};

/// Lives as long as its widget, which the caller must give a parent.
class Chart {
public:
    virtual ~Chart() = default;

    virtual QWidget* widget() = 0;
    virtual void draw(const BarChart& bars, const Theme& theme) = 0;
    virtual void draw(const LineChart& lines, const Theme& theme) = 0;

    /// These two get the pointer in the chart's own units.
    std::function<void(QPointF value)> clicked;
    std::function<void(QPointF value, QPoint globalPosition)> rested;
};

/// What the module exports.
using MakeChart = Chart* (*)();
inline constexpr char kMakeChartSymbol[] = "tileplanMakeChart";

/// `describe` gives the tooltip for a value. Where the module cannot be loaded, the chart is a label that says why.
Chart* makeChart(const char* name, const QString& accessibleName, const std::function<QString(QPointF)>& describe);

}  // namespace tileplan::ui
