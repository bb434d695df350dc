#include "ui/charts/sweep_chart.h"

#include <algorithm>

#include "ui/base/strings.h"
#include "ui/charts/sweep_results.h"
#include "ui/widgets/controls.h"

namespace tileplan::ui {
namespace {

std::vector<LineChart::Curve> curvesOf(const SweepGrid& grid, int column, const Theme& theme) {
    std::vector<LineChart::Curve> curves;
    for (int row = 0; row < grid.rowCount(); ++row) {
        for (const PoolUse& use : grid.point(row, column).pools) {
            auto curve = std::ranges::find(curves, qs(use.pool), &LineChart::Curve::name);
            if (curve == curves.end()) {
                const QColor colour = mix(theme.buffers[curves.size() % kBufferColours], theme.text, 0.2);
                curve = curves.insert(curve, {qs(use.pool), colour});
            }
            curve->points.append({static_cast<qreal>(row), static_cast<qreal>(use.percent())});
        }
    }
    return curves;
}

}  // namespace

LineChart sweepChart(const SweepGrid& grid, int column, const Theme& theme) {
    if (grid.points().empty()) {
        return {};
    }
    LineChart chart{.labels = toStringList(grid.axes().front().values), .curves = curvesOf(grid, column, theme)};
    if (grid.axes().size() > 1) {
        chart.title = Ui::tr("at %1", "a parameter and its value")
                          .arg(grid.headerData(column, Qt::Horizontal, Qt::DisplayRole).toString());
    }
    for (const auto& [tone, shape] :
         {std::pair{&Theme::success, LineChart::Shape::Circle}, std::pair{&Theme::accent, LineChart::Shape::Diamond},
          std::pair{&Theme::error, LineChart::Shape::Square}, std::pair{&Theme::warning, LineChart::Shape::Triangle}}) {
        chart.marks.push_back({shape, (theme.*tone).ink});
        for (int row = 0; row < grid.rowCount(); ++row) {
            if (const SweepPoint& point = grid.point(row, column); point.state && toneOf(point) == tone) {
                chart.marks.back().at.append(row);
            }
        }
    }
    return chart;
}

}  // namespace tileplan::ui
