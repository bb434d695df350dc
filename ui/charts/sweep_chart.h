#pragma once

#include "ui/charts/chart.h"

namespace tileplan::ui {

class SweepGrid;

/// Each pool's use against its capacity, down one column of the grid, and a mark for each point's state.
LineChart sweepChart(const SweepGrid& grid, int column, const Theme& theme);

}  // namespace tileplan::ui
