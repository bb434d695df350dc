#include "ui/ruler/layout/timeline.h"

#include <QtMath>
#include <algorithm>
#include <set>

#include "planner_core/hardware/chips.h"
#include "planner_core/repair/search/unpinned_rule.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_layout.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// Rows get thinner rather than pass this, in lines of text.
constexpr double kMostLines = 28;
constexpr double kMostWholeLines = 2000;
constexpr double kLeastLines = 3;
/// Besides that of the selected problem.
constexpr std::size_t kMostHazardArrows = 12;

class TimelineLayouter {
public:
    TimelineLayouter(const RulerContext& context, const PoolModel& model, const PoolLayout& layout)
        : context_(context),
          kernel_(context.shown.kernel),
          trace_(*kernel_.trace),
          lifetimes_(*lifetimesOf(kernel_)),
          model_(model),
          layout_(layout),
          line_(context.type.height(Face::Small) + 2) {}

    Timeline run() {
        findRows();
        // Waits are drawn between rows, and need room there.
        const double linesEach = hasWaitsToShow(kernel_) ? 1.6 : 1;
        const double lines =
            std::clamp(linesEach * timeline_.steps.size(), kLeastLines, layout_.whole ? kMostWholeLines : kMostLines);
        timeline_.chart = {layout_.axis.left, layout_.bottom + 6, layout_.axis.width, lines * line_};
        timeline_.summary = context_.type.fitted(Face::Small, summary(), layout_.axis.width);
        timeline_.summaryRect = {layout_.axis.left, timeline_.chart.bottom() + 2, layout_.axis.width, line_};
        placeSpans();
        placeLoops();
        chooseProblem();
        placeArrows();
        placeEvents();
        nameSpans(context_, layout_, timeline_);
        placeWaits(context_, layout_, timeline_);
        return std::move(timeline_);
    }

private:
    void findRows() {
        std::vector<bool> touched(trace_.steps.size());
        for (const int index : context_.shown.outcome.pools[model_.pool].blocks) {
            for (const Touch& touch : lifetimes_.of(context_.block(index).storage).touches) {
                touched[touch.step] = true;
            }
        }
        const std::vector<Bytes> live = lifetimes_.liveBytes(context_.shown.outcome, model_.pool);
        for (int step = 0; step < std::ssize(touched); ++step) {
            if (touched[step]) {
                timeline_.steps.push_back(step);
                timeline_.liveBytes.push_back(live[step]);
            }
        }
        timeline_.peak = peakOf(live);
    }

    QString summary() const {
        const Peak& peak = timeline_.peak;
        if (peak.step < 0) {
            return Ui::tr("Nothing in this pool is read or written.");
        }
        const NumberFormat format = context_.format();
        QString text = Ui::tr("%2 is live at the peak, on line %1.")
                           .arg(QString::number(trace_.steps[peak.step].where.line), sizeText(peak.bytes, format));
        if (model_.use.used > peak.bytes && kernel_.policy->unpinnedRule(kernel_, model_.pool).endOfReuse()) {
            const bool pinned = context_.shown.outcome.pools[model_.pool].placed;
            const QString loss = pinned ? Ui::tr("With pins nothing is reused, which gives up as much as %1.")
                                        : Ui::tr("A first pin ends reuse, and gives up as much as %1.");
            text = sentences({text, loss.arg(sizeText(model_.use.used - peak.bytes, format))});
        }
        return text;
    }

    void placeSpans() {
        std::set<int> drawn;
        for (int index = 0; index < std::ssize(layout_.pieces); ++index) {
            const Piece& piece = layout_.pieces[index];
            // A buffer that several phases use has a piece in each.
            if (piece.kind != Piece::Kind::Seated || !drawn.insert(piece.block).second) {
                continue;
            }
            std::vector<Timeline::Span>& spans = timeline_.spans;
            const std::size_t first = spans.size();
            for (const StepRange range : lifetimes_.of(context_.block(piece.block).storage).ranges) {
                const double top = timeline_.y(range.first);
                const double bottom = std::max(timeline_.y(range.end) - 1, top + 1);
                // Spans with no pixel between them are drawn as one.
                if (spans.size() > first && top < spans.back().rect.bottom() + 0.9) {
                    spans.back().rect.setBottom(bottom);
                } else {
                    spans.push_back({index, layout_.span(piece.range, top, bottom)});
                }
            }
            placeMarks(index);
        }
    }

    /// A read lies on the upper half of its row and a write on the lower, so that a step which does both shows both.
    void placeMarks(int index) {
        const Piece& piece = layout_.pieces[index];
        const Life& life = lifetimes_.of(context_.block(piece.block).storage);
        const double row = timeline_.rowHeight();
        const double height = std::clamp(std::floor(row / 4), 1.0, 3.0);
        // The bytes of a touch are those of one version with no padding.
        const bool isDense = roundUp(life.data.size(), kBlockBytes) >= piece.range.size();
        std::vector<Timeline::Mark>& marks = timeline_.marks;
        for (const Touch& touch : life.touches) {
            const Bytes start = piece.range.begin;
            const ByteRange bytes =
                touch.bytes && isDense ? ByteRange{start + touch.bytes->begin, start + touch.bytes->end} : piece.range;
            const double top = timeline_.y(touch.step) + (row - height) / 2 +
                               (row < 8                             ? 0
                                : touch.kind == Access::Kind::Write ? height
                                                                    : -height) /
                                   2 * 1.5;
            const QRectF rect = layout_.span(bytes, top, top + height);
            const bool isHidden = !marks.empty() && marks.back().piece == index && marks.back().kind == touch.kind &&
                                  marks.back().rect.adjusted(-1, -0.5, 1, 0.5).contains(rect);
            if (layout_.axis.shows(bytes) && !isHidden) {
                marks.push_back({index, touch.step, touch.kind, rect});
            }
        }
    }

    void placeLoops() {
        std::vector<int> depths(trace_.scopes.size());
        for (int index = 1; index < std::ssize(trace_.scopes); ++index) {
            const TraceScope& scope = trace_.scopes[index];
            const Timeline::Loop loop{index, depths[scope.parent], timeline_.y(scope.firstStep),
                                      timeline_.y(scope.endStep)};
            // A loop around a single step, as over the elements of a tile, carries nothing to show.
            const bool shown = repeats(scope) && loop.bottom - loop.top > std::max(1.5 * timeline_.rowHeight(), 4.0);
            depths[index] = loop.depth + (shown ? 1 : 0);
            if (shown) {
                timeline_.loops.push_back(loop);
            }
        }
    }

    /// The first step on that line which touches a storage of the problem.
    std::optional<int> stepOf(const Diagnostic& problem, const SourcePos& where) const {
        for (const StorageId id : problem.storages) {
            for (const Touch& touch : lifetimes_.of(id).touches) {
                if (trace_.steps[touch.step].where == where) {
                    return touch.step;
                }
            }
        }
        return std::nullopt;
    }

    /// The bytes at fault; for two accesses of one buffer, that buffer's. Empty unless they are in sight.
    ByteRange bytesOf(const Diagnostic& problem) const {
        const Block* block =
            problem.steps && !problem.storages.empty() ? context_.shown.outcome.blockOf(problem.storages[0]) : nullptr;
        const std::optional<ByteRange> bytes = problem.range || block == nullptr ? problem.range : block->range();
        return bytes && layout_.axis.shows(*bytes) ? *bytes : ByteRange{};
    }

    double middleOfRow(int step) const { return timeline_.y(step) + timeline_.rowHeight() / 2; }

    void chooseProblem() {
        for (const int index : model_.problems) {
            const Diagnostic& problem = context_.problem(index);
            const bool wanted = index == context_.highlighted() ||
                                (timeline_.problem < 0 && (problem.severity == Severity::Error || problem.steps));
            if (wanted && !problem.related.empty() && !bytesOf(problem).empty()) {
                timeline_.problem = index;
            }
        }
    }

    void placeArrows() {
        constexpr double kPitch = 16;
        for (const int index : model_.problems) {
            const Diagnostic& problem = context_.problem(index);
            if (!problem.steps || bytesOf(problem).empty() ||
                (timeline_.arrows.size() >= kMostHazardArrows && index != timeline_.problem)) {
                continue;
            }
            const auto [earlier, later] = *problem.steps;
            const double x = layout_.span(bytesOf(problem), timeline_.chart).center().x();
            Timeline::Arrow arrow{index, {x, middleOfRow(earlier)}, {x, middleOfRow(later)}, 0, later <= earlier};
            // The ends of an arrow within one row, or between two thin ones, must still be told apart.
            if (const double gap = std::abs(arrow.to.y() - arrow.from.y()); gap < kPitch / 2) {
                const QPointF more(0, (kPitch / 2 - gap) / (arrow.reachesNextPass ? -2 : 2));
                arrow.from -= more;
                arrow.to += more;
            }
            // Its labels stand on the right, where there is room.
            const double side = x - 4 * kPitch < timeline_.chart.left() ? 1 : -1;
            arrow.bow = side * (1.5 * kPitch + std::min(arrow.bounds().height() / 10, kPitch));
            const auto hides = [&](const Timeline::Arrow& other) {
                return (other.apex() - arrow.apex()).manhattanLength() < kPitch;
            };
            while (std::ranges::any_of(timeline_.arrows, hides)) {
                arrow.bow += side * kPitch;
            }
            timeline_.arrows.push_back(arrow);
        }
    }

    /// Empty if it is not known.
    QString pipeOf(const Diagnostic& problem, int step) const {
        for (const Access& access : trace_.steps[step].accesses) {
            if (access.pipe != Pipe::Unknown && std::ranges::count(problem.storages, access.storage) > 0) {
                return oneLine(pipeName(access.pipe));
            }
        }
        return {};
    }

    void addEvent(const RelatedLine& related, QPointF at, const QString& pipe = {}, bool isLater = false) {
        const QString label = oneLine(related.label.shown());
        const QString deed = pipe.isEmpty() ? label : Ui::tr("%1 on %2", "an access, and its pipe").arg(label, pipe);
        const QString text =
            (isLater ? Ui::tr("%1. %2, line %3, later pass") : Ui::tr("%1. %2, line %3"))
                .arg(QString::number(timeline_.events.size() + 1), deed, QString::number(related.where.line));
        timeline_.events.push_back({context_.type.fitted(Face::SmallBold, text, timeline_.chart.width() * 0.6), at});
    }

    void placeEvents() {
        if (timeline_.problem < 0) {
            return;
        }
        const Diagnostic& problem = context_.problem(timeline_.problem);
        QRectF bytes = layout_.span(bytesOf(problem), timeline_.chart);
        std::vector<Timeline::Event>& events = timeline_.events;
        const auto arrow = std::ranges::find(timeline_.arrows, timeline_.problem, &Timeline::Arrow::problem);
        if (arrow != timeline_.arrows.end()) {
            addEvent(problem.related.front(), arrow->from, pipeOf(problem, problem.steps->first));
            addEvent(problem.related.back(), arrow->to, pipeOf(problem, problem.steps->second), arrow->reachesNextPass);
            const auto widthOf = [&](const Timeline::Event& event) {
                return context_.type.width(Face::SmallBold, event.text) + 22;
            };
            const double needed = std::max(widthOf(events.front()), widthOf(events.back()));
            const auto leavesRoom = [&](const QRectF& rect) {
                return rect.right() + needed <= timeline_.chart.right() ||
                       rect.left() - needed >= timeline_.chart.left();
            };
            // The labels may cover the bytes if they must, but never the arrow.
            bytes = leavesRoom(bytes | arrow->bounds()) ? bytes | arrow->bounds() : arrow->bounds();
            const double room =
                std::max(timeline_.chart.right() - bytes.right(), bytes.left() - timeline_.chart.left());
            for (Timeline::Event& event : events) {
                event.text = context_.type.fitted(Face::SmallBold, event.text, room - 23);
            }
        } else {
            for (const RelatedLine& related : problem.related) {
                if (const std::optional<int> step = stepOf(problem, related.where)) {
                    addEvent(related, {bytes.center().x(), middleOfRow(*step)});
                }
            }
        }
        std::ranges::stable_sort(events, {}, [](const Timeline::Event& event) { return event.at.y(); });
        std::vector<LabelSpan> wanted;
        wanted.reserve(events.size());
        for (const Timeline::Event& event : events) {
            wanted.push_back({event.at.y() - (line_ - 1) / 2, line_ - 1});
        }
        const std::vector<double> tops = spread(wanted, timeline_.chart.top(), timeline_.chart.bottom(), 1);
        for (std::size_t i = 0; i < events.size(); ++i) {
            const double width = context_.type.width(Face::SmallBold, events[i].text) + 12;
            const double left = bytes.right() + 10 + width <= timeline_.chart.right() ? bytes.right() + 10
                                : bytes.left() - 10 - width >= timeline_.chart.left() ? bytes.left() - 10 - width
                                                                                      : timeline_.chart.right() - width;
            events[i].label = {left, tops[i], width, line_ - 1};
        }
    }

    const RulerContext& context_;
    const Kernel& kernel_;
    const Trace& trace_;
    const Lifetimes& lifetimes_;
    const PoolModel& model_;
    const PoolLayout& layout_;
    double line_;
    Timeline timeline_;
};

}  // namespace

double Timeline::y(int step) const {
    return chart.top() + (std::ranges::lower_bound(steps, step) - steps.begin()) * rowHeight();
}

int Timeline::stepAt(double y) const {
    return steps[std::clamp<std::ptrdiff_t>(qFloor((y - chart.top()) / rowHeight()), 0, std::ssize(steps) - 1)];
}

bool Timeline::hasRoomAt(const QRectF& rect) const {
    const auto meets = [&](const QRectF& other) { return other.intersects(rect); };
    return chart.contains(rect) && std::ranges::none_of(names, meets, &Name::rect) &&
           std::ranges::none_of(events, meets, &Event::label) && std::ranges::none_of(waits, meets, &WaitLine::label) &&
           std::ranges::none_of(arrows, meets, &Arrow::bounds);
}

Timeline layOutTimeline(const RulerContext& context, const PoolModel& model, const PoolLayout& layout) {
    return TimelineLayouter(context, model, layout).run();
}

}  // namespace tileplan::ui
