#pragma once

#include <QRectF>
#include <QString>
#include <utility>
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
    };
    /// One access, across the bytes that it touches.
    struct Mark {
        /// An index into PoolLayout::pieces.
        int piece = 0;
        int step = 0;
        Access::Kind kind = Access::Kind::Read;
        QRectF rect;
    };
    /// The name of a block or a loop. None touches another, or any other words of the chart.
    struct Name {
        /// An index into PoolLayout::pieces; -1 for a loop.
        int piece = -1;
        QString text;
        QRectF rect;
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

    /// From one access to another that no wait holds back for it.
    struct Arrow {
        /// An index into Outcome::diagnostics.
        int problem = 0;
        QPointF from;
        QPointF to;
        /// How far its bend reaches to the right; to the left if below 0.
        double bow = 0;
        bool reachesNextPass = false;

        /// The middle of the bend.
        QPointF apex() const { return (from + to) / 2 + QPointF(bow, 0); }
        QRectF bounds() const { return QRectF(from, to + QPointF(bow, 0)).normalized().adjusted(-7, -7, 7, 7); }
    };

    /// A wait, across the shared bytes that it orders. One that the plan adds goes across all.
    struct WaitLine {
        double y = 0;
        /// Left and right ends: rising, and apart.
        std::vector<std::pair<double, double>> stretches;
        bool isAdded = false;
        /// It orders a selected buffer.
        bool isLit = false;
        SourcePos where;
        QString text;
        QString tip;
        /// Null where the text has no room.
        QRectF label;
    };

    QRectF chart;
    /// A row for each step that touches the pool.
    std::vector<int> steps;
    /// For each row.
    std::vector<Bytes> liveBytes;
    Peak peak;
    std::vector<Span> spans;
    std::vector<Mark> marks;
    std::vector<Name> names;
    std::vector<Loop> loops;
    /// The problem that `events` are of, or -1.
    int problem = -1;
    std::vector<Event> events;
    std::vector<Arrow> arrows;
    std::vector<WaitLine> waits;
    QString summary;
    QRectF summaryRect;

    double rowHeight() const { return chart.height() / std::max<double>(steps.size(), 1); }
    /// The top of the first row at or after `step`.
    double y(int step) const;
    /// The step of the row at a height within the chart.
    int stepAt(double y) const;
    /// Whether words may go there: within the chart, and clear of all other words and of the arrows.
    bool hasRoomAt(const QRectF& rect) const;
};

/// Below layout.bottom, for the pieces that the layout has so far. The kernel has lifetimes.
Timeline layOutTimeline(const RulerContext& context, const PoolModel& model, const PoolLayout& layout);
/// Its last parts, in this order: the words of each give way to all that came before.
void nameSpans(const RulerContext& context, const PoolLayout& layout, Timeline& timeline);
void placeWaits(const RulerContext& context, const PoolLayout& layout, Timeline& timeline);

}  // namespace tileplan::ui
