#include <QBarCategoryAxis>
#include <QBarSet>
#include <QChart>
#include <QHorizontalStackedBarSeries>
#include <QLegendMarker>
#include <QValueAxis>
#include <algorithm>
#include <cmath>

#include "ui/charts/module/series.h"

namespace tileplan::ui {
namespace {

void addBarSeries(QChart& chart, const BarChart& bars) {
    auto* series = new QHorizontalStackedBarSeries;
    for (const BarChart::Part& part : bars.parts) {
        series->append(new QBarSet(part.name.toHtmlEscaped()));
    }
    series->setBarWidth(0.68);
    chart.legend()->setAlignment(Qt::AlignBottom);
    auto* labels = new QBarCategoryAxis;
    labels->setGridLineVisible(false);
    labels->setLineVisible(false);
    auto* shares = new QValueAxis;
    shares->setLabelFormat("%.0f%%");
    shares->setTickType(QValueAxis::TicksDynamic);
    chart.addSeries(series);
    chart.addAxis(labels, Qt::AlignLeft);
    chart.addAxis(shares, Qt::AlignBottom);
    series->attachAxis(labels);
    series->attachAxis(shares);
}

}  // namespace

void drawBars(QChart& chart, const BarChart& bars) {
    if (chart.series().isEmpty()) {
        addBarSeries(chart, bars);
    }
    auto* series = static_cast<QAbstractBarSeries*>(chart.series().front());
    qsizetype index = 0;
    for (const BarChart::Part& part : bars.parts) {
        QBarSet* set = series->barSets().at(index);
        set->remove(0, set->count());
        set->append(part.shares);
        set->setBrush(part.brush);
        set->setPen(Qt::NoPen);
        chart.legend()->markers(series).at(index++)->setVisible(set->sum() > 0);
    }

    QStringList labels;
    double widest = 0;
    for (qsizetype bar = 0; bar < bars.labels.size(); ++bar) {
        labels.append(QString(bar == bars.current ? "<b>▸ %1</b>" : "%1").arg(bars.labels[bar].toHtmlEscaped()));
        double total = 0;
        for (const BarChart::Part& part : bars.parts) {
            total += part.shares[bar];
        }
        widest = std::max(widest, total);
    }
    if (auto* axis = static_cast<QBarCategoryAxis*>(chart.axes(Qt::Vertical).front()); axis->categories() != labels) {
        axis->setCategories(labels);
    }
    // 100% has a line of the grid for as long as the labels leave room.
    const double step = widest <= 150 ? 50 : widest <= 300 ? 100 : 100 * std::ceil(widest / 400);
    auto* shares = static_cast<QValueAxis*>(chart.axes(Qt::Horizontal).front());
    // A step that is small for the range would have Qt Charts make a label for each.
    shares->setRange(0, 100);
    shares->setTickInterval(step);
    shares->setRange(0, std::max(100.0, std::ceil(widest - 0.01)));
}

}  // namespace tileplan::ui
