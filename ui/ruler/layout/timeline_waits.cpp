#include <algorithm>
#include <map>
#include <set>

#include "planner_core/base/text.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_layout.h"
#include "ui/ruler/wording.h"

// The waits of an unfolded pool: those that order a sharing, and those that the plan adds.
namespace tileplan::ui {
namespace {

/// With more waits than this, only those of the selected buffers are named.
constexpr std::size_t kMostNamedWaits = 6;
constexpr std::size_t kMostPairsNamed = 4;

class WaitPlacer {
public:
    WaitPlacer(const RulerContext& context, const PoolLayout& layout, Timeline& timeline)
        : context_(context),
          kernel_(context.shown.kernel),
          trace_(*kernel_.trace),
          layout_(layout),
          timeline_(timeline) {}

    void run(const ShownWaits& waits) {
        if (addsWaitsHere()) {
            std::ranges::for_each(waits.added, [this](const AddedWait& wait) { placeAdded(wait); });
        }
        std::map<int, std::vector<const ShownWaits::Sharing*>> ordered;
        for (const ShownWaits::Sharing& sharing : waits.sharings) {
            if (!bytesOf(sharing).empty() && layout_.axis.shows(bytesOf(sharing))) {
                std::ranges::for_each(sharing.waits, [&](int wait) { ordered[wait].push_back(&sharing); });
            }
        }
        for (const auto& [wait, sharings] : ordered) {
            placeOwn(trace_.waits[wait], sharings);
        }
        for (Timeline::WaitLine& line : timeline_.waits) {
            if (line.isAdded || line.isLit || ordered.size() <= kMostNamedWaits) {
                placeLabel(line);
            }
        }
    }

private:
    bool addsWaitsHere() const {
        return std::ranges::any_of(context_.shown.plan.ties, [&](const Tie& tie) {
            return tie.kind == Tie::Kind::Wait && kernel_.storages[tie.first].pool == layout_.pool;
        });
    }

    /// Empty if they are of another pool, or have been moved apart since.
    ByteRange bytesOf(const ShownWaits::Sharing& sharing) const {
        const auto first = context_.shown.outcome.blockOf(sharing.first)->range();
        const auto second = context_.shown.outcome.blockOf(sharing.second)->range();
        return first && second && kernel_.storages[sharing.first].pool == layout_.pool && first->overlaps(*second)
                   ? first->intersection(*second)
                   : ByteRange{};
    }

    /// Between the row of this step and the row before it.
    double heightBefore(int step) const {
        return std::clamp(timeline_.y(step) - 0.5, timeline_.chart.top() + 1, timeline_.chart.bottom() - 1);
    }

    void placeAdded(const AddedWait& wait) {
        std::set<int> steps;
        for (const TraceScope& scope : trace_.scopes) {
            if (scope.kind == TraceScope::Kind::Loop && scope.where == wait.before) {
                steps.insert(scope.firstStep);
            }
        }
        const bool precedesLoop = !steps.empty();
        for (int step = 0; step < std::ssize(trace_.steps) && !precedesLoop; ++step) {
            if (trace_.steps[step].where == wait.before) {
                steps.insert(step);
            }
        }
        for (const int step : steps) {
            timeline_.waits.push_back({.y = heightBefore(step),
                                       .stretches = {{timeline_.chart.left(), timeline_.chart.right()}},
                                       .isAdded = true,
                                       .where = wait.before,
                                       .text = QStringLiteral("+ ") + waitName(wait.from, wait.to),
                                       .tip = describe(wait) + u'\n' + Ui::tr("Writing the plan adds it.")});
        }
    }

    void placeOwn(const Wait& wait, const std::vector<const ShownWaits::Sharing*>& sharings) {
        Timeline::WaitLine line{.y = heightBefore(wait.point.nextStep), .where = wait.point.where};
        line.text = Ui::tr("%1, line %2").arg(waitName(wait), QString::number(line.where.line));
        line.tip = Ui::tr("The wait on line %1 orders:").arg(line.where.line);
        std::vector<ByteRange> bytes;
        for (const ShownWaits::Sharing* sharing : sharings) {
            bytes.push_back(bytesOf(*sharing));
            line.isLit = line.isLit || context_.selected[sharing->first] || context_.selected[sharing->second];
            if (bytes.size() <= kMostPairsNamed) {
                line.tip +=
                    u'\n' + Ui::tr("%1 and %2").arg(nameOf(kernel_, sharing->first), nameOf(kernel_, sharing->second));
            }
        }
        if (bytes.size() > kMostPairsNamed) {
            line.tip += u'\n' + plural(std::ssize(bytes) - std::int64_t{kMostPairsNamed}, Ui::tr("%1 more pair"),
                                       Ui::tr("%1 more pairs"));
        }
        std::ranges::sort(bytes);
        for (const ByteRange range : bytes) {
            const QRectF rect = layout_.span(range, timeline_.chart);
            if (line.stretches.empty() || line.stretches.back().second + 1 < rect.left()) {
                line.stretches.emplace_back(rect.left(), rect.right());
            }
            line.stretches.back().second = std::max(line.stretches.back().second, rect.right());
        }
        timeline_.waits.push_back(std::move(line));
    }

    /// Beside the line where there is room, or else on it. It gets none where other words are.
    void placeLabel(Timeline::WaitLine& line) {
        const QRectF& chart = timeline_.chart;
        QRectF label(0, 0, context_.type.width(Face::SmallBold, line.text) + 12, context_.type.height(Face::Small) + 1);
        const double top =
            std::max(chart.top(), std::min(line.y - label.height() / 2, chart.bottom() - label.height()));
        const double left = line.stretches.front().first;
        const double right = line.stretches.back().second;
        for (const double x : {right + 4, left - 4 - label.width(), right - 18 - label.width(),
                               (left + right - label.width()) / 2, right + 8 + label.width()}) {
            label.moveTopLeft({x, top});
            if (timeline_.hasRoomAt(label)) {
                line.label = label;
                return;
            }
        }
    }

    const RulerContext& context_;
    const Kernel& kernel_;
    const Trace& trace_;
    const PoolLayout& layout_;
    Timeline& timeline_;
};

}  // namespace

void placeWaits(const RulerContext& context, const PoolLayout& layout, Timeline& timeline) {
    WaitPlacer(context, layout, timeline).run(context.state.waits);
}

}  // namespace tileplan::ui
