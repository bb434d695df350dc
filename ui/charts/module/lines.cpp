#include <QCategoryAxis>
#include <QChart>
#include <QLegendMarker>
#include <QLineSeries>
#include <QScatterSeries>
#include <algorithm>
#include <cmath>

#include "ui/charts/module/series.h"

namespace tileplan::ui {
namespace {

/// Past this many values, labels are thinned out and points get no marks.
constexpr qsizetype kMostLabels = 8;
constexpr qsizetype kMostMarks = 200;
/// What a narrow chart has room for.
constexpr qsizetype kLettersOfAxis = 40;

void clear(QChart& chart) {
    chart.removeAllSeries();
    for (QAbstractAxis* axis : chart.axes()) {
        chart.removeAxis(axis);
        delete axis;
    }
}

QCategoryAxis* makeValueAxis(const LineChart& lines) {
    auto* axis = new QCategoryAxis;
    axis->setLabelsPosition(QCategoryAxis::AxisLabelsPositionOnValue);
    axis->setStartValue(-1);
    axis->setGridLineVisible(false);
    axis->setTitleText(lines.title.toHtmlEscaped());
    const qsizetype count = lines.labels.size();
    const qsizetype longest = count == 0 ? 0 : std::ranges::max(lines.labels, {}, &QString::size).size();
    const qsizetype shown = std::clamp<qsizetype>(kLettersOfAxis / (longest + 2), 2, kMostLabels);
    for (qsizetype at = 0; at < count; at += (count + shown - 1) / shown) {
        axis->append(lines.labels[at].left(12).toHtmlEscaped(), static_cast<qreal>(at));
    }
    axis->setRange(-0.4, static_cast<qreal>(count) - 0.6);
    return axis;
}

QValueAxis* makeShareAxis(qreal highest) {
    auto* axis = new QValueAxis;
    axis->setLabelFormat("%.0f%%");
    axis->setTickInterval(highest <= 200 ? 50 : 100 * std::ceil(highest / 400));
    axis->setTickType(QValueAxis::TicksDynamic);
    axis->setRange(0, highest * 1.2);
    return axis;
}

QScatterSeries* makeMarks(const LineChart::Marks& marks, qreal height, const Theme& theme) {
    auto* series = new QScatterSeries;
    series->setMarkerShape(marks.shape == LineChart::Shape::Circle    ? QScatterSeries::MarkerShapeCircle
                           : marks.shape == LineChart::Shape::Square  ? QScatterSeries::MarkerShapeRectangle
                           : marks.shape == LineChart::Shape::Diamond ? QScatterSeries::MarkerShapeRotatedRectangle
                                                                      : QScatterSeries::MarkerShapeTriangle);
    series->setMarkerSize(9);
    series->setColor(marks.colour);
    series->setBorderColor(theme.panel);
    for (const int at : marks.at) {
        series->append(at, height);
    }
    return series;
}

}  // namespace

void drawLines(QChart& chart, const LineChart& lines, const Theme& theme) {
    clear(chart);
    if (lines.labels.isEmpty()) {
        return;
    }
    qreal highest = 100;
    for (const LineChart::Curve& curve : lines.curves) {
        highest = std::max(highest, std::ranges::max(curve.points, {}, &QPointF::y).y());
    }
    QCategoryAxis* values = makeValueAxis(lines);
    QValueAxis* shares = makeShareAxis(highest);
    chart.addAxis(values, Qt::AlignBottom);
    chart.addAxis(shares, Qt::AlignLeft);
    const auto add = [&](QXYSeries* series) {
        chart.addSeries(series);
        series->attachAxis(values);
        series->attachAxis(shares);
        chart.legend()->markers(series).front()->setVisible(!series->name().isEmpty());
    };

    auto* capacity = new QLineSeries;
    capacity->append({{values->min(), 100}, {values->max(), 100}});
    capacity->setPen(QPen(theme.error.ink, 1, Qt::DashLine));
    add(capacity);
    const bool marked = lines.labels.size() <= kMostMarks;
    for (const LineChart::Curve& curve : lines.curves) {
        auto* line = new QLineSeries;
        line->setName(curve.name.toHtmlEscaped());
        line->append(curve.points);
        line->setPen(QPen(curve.colour, 2));
        line->setPointsVisible(marked);
        line->setMarkerSize(3);
        add(line);
    }
    if (marked) {
        for (const LineChart::Marks& marks : lines.marks) {
            add(makeMarks(marks, highest * 1.12, theme));
        }
    }
}

}  // namespace tileplan::ui
