#pragma once

#include <QRectF>
#include <QString>
#include <vector>

#include "planner_core/analysis/lifetimes.h"

// The unfolded view of a pool: addresses run across, as on its bar, and program order runs down.
namespace tileplan::ui {

struct PoolLayout;
struct PoolModel;
struct RulerContext;

/// The room at the left for lines, operations and loops, in heights of a line of small text.
inline constexpr double kTimelineGutter = 9;

struct Timeline {
    /// A stretch of the program over which a block is live.
    struct Span {
        /// An index into PoolLayout::pieces.
        int piece = 0;
        QRectF rect;
        /// The block's highest span, which bears its name.
        bool highest = false;
    };

    struct Loop {
        /// An index into Trace::scopes.
        int scope = 0;
        int depth = 0;
        double top = 0;
        double bottom = 0;
    };

    /// One of the steps that make up a problem: the write, the overwrite, the read.
    struct Event {
        QString text;
        QPointF at;
        QRectF label;
    };

    QRectF chart;
    /// A row for each step that touches the pool.
    std::vector<int> steps;
    /// For each row.
    std::vector<Bytes> liveBytes;
    Peak peak;
    std::vector<Span> spans;
    std::vector<Loop> loops;
    /// The problem that `events` are of, or -1.
    int problem = -1;
    std::vector<Event> events;
    QString summary;
    QRectF summaryRect;

    double rowHeight() const { return chart.height() / std::max<double>(steps.size(), 1); }
    /// The top of the first row at or after `step`.
    double y(int step) const;
    /// The step of the row at a height within the chart.
    int stepAt(double y) const;
};

/// Below layout.bottom, for the pieces that the layout has so far. The kernel has lifetimes.
Timeline layOutTimeline(const RulerContext& context, const PoolModel& model, const PoolLayout& layout);

}  // namespace tileplan::ui
