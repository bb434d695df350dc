#pragma once

#include "ui/charts/chart.h"

class QChart;

// These fill a chart with series and axes. Qt Charts takes every label as HTML, so they escape what they are given.
namespace tileplan::ui {

/// Keeps the series of the last drawing, since a drag draws again at each step.
void drawBars(QChart& chart, const BarChart& bars);
void drawLines(QChart& chart, const LineChart& lines, const Theme& theme);

}  // namespace tileplan::ui
