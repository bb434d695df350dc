#include <algorithm>

#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr double kBracketPitch = 5;
constexpr int kMostBrackets = 4;
/// Reads and writes are marked only on rows and blocks of this size.
constexpr double kLeastMarkRoom = 7;

class TimelinePainter {
public:
    explicit TimelinePainter(const PoolPainting& p)
        : p_(p),
          canvas_(p.canvas),
          theme_(p.theme()),
          type_(p.context.type),
          timeline_(*p.layout.timeline),
          chart_(timeline_.chart),
          trace_(*p.context.shown.kernel.trace) {}

    void paint() const {
        canvas_.box(chart_, theme_.panel, {theme_.outline}, 0);
        paintLoops();
        paintGutter();
        for (const Timeline::Span& span : timeline_.spans) {
            paintSpan(span);
        }
        paintClashes();
        for (const Timeline::Span& span : timeline_.spans) {
            if (span.highest) {
                paintTouches(span);
            }
        }
        if (timeline_.peak.step >= 0) {
            const double y = timeline_.y(timeline_.peak.step) + timeline_.rowHeight() / 2;
            canvas_.polygon({{chart_.left() + 6, y}, {chart_.left(), y - 4}, {chart_.left(), y + 4}},
                            theme_.accent.ink);
            canvas_.polygon({{chart_.right() - 6, y}, {chart_.right(), y - 4}, {chart_.right(), y + 4}},
                            theme_.accent.ink);
        }
        paintWaits();
        paintEvents();
        paintArrows();
        paintSummary();
    }

private:
    void paintLoops() const {
        for (const Timeline::Loop& loop : timeline_.loops) {
            const double x = p_.layout.heading.left() + 1 + std::min(loop.depth, kMostBrackets - 1) * kBracketPitch;
            canvas_.fill({chart_.left() + 1, loop.top, chart_.width() - 2, loop.bottom - loop.top},
                         withAlpha(theme_.text, 0.035));
            canvas_.vertical(x, loop.top + 1, loop.bottom - 1, {theme_.muted});
            for (const double y : {loop.top + 1, loop.bottom - 1}) {
                canvas_.horizontal(x, x + 4, y, {theme_.muted});
            }
            canvas_.horizontal(chart_.left(), chart_.right(), loop.top, {theme_.outline, 1, Qt::DashLine});
            canvas_.horizontal(chart_.left(), chart_.right(), loop.bottom, {theme_.outline, 1, Qt::DashLine});
        }
        // A loop's name goes in its top right corner, where no block or other name is.
        double free = chart_.top();
        for (const Timeline::Loop& loop : timeline_.loops) {
            const TraceScope& scope = trace_.scopes[loop.scope];
            const QString name =
                QStringLiteral("%1, line %2").arg(oneLine(scope.label), QString::number(scope.where.line));
            const double width = type_.width(Face::Small, name) + 16;
            const QRectF room(chart_.right() - width, std::max(loop.top, free), width, type_.height(Face::Small) + 2);
            const auto covers = [&](const Timeline::Span& span) { return span.rect.intersects(room); };
            if (room.bottom() <= loop.bottom && std::ranges::none_of(timeline_.spans, covers)) {
                canvas_.centredText(room, Face::Small, name, theme_.muted);
                free = room.bottom();
            }
        }
    }

    /// Each row's line and operation, over a bar for its live bytes.
    void paintGutter() const {
        const double left = p_.layout.heading.left() + kMostBrackets * kBracketPitch;
        const double width = chart_.left() - 4 - left;
        const double row = timeline_.rowHeight();
        double named = chart_.top() - 1;
        double barred = chart_.top() - 1;
        for (std::size_t i = 0; i < timeline_.steps.size(); ++i) {
            const double top = chart_.top() + i * row;
            const bool atPeak = timeline_.liveBytes[i] == timeline_.peak.bytes;
            if (top >= barred + 1 || atPeak) {
                const double length = width * timeline_.liveBytes[i] / std::max<Bytes>(timeline_.peak.bytes, 1);
                canvas_.fill({left + width - length, top, length, std::max(row, 1.0)},
                             atPeak ? mix(theme_.accent.wash, theme_.accent.ink, 0.12) : theme_.divider);
                barred = top;
            }
        }
        for (std::size_t i = 0; i < timeline_.steps.size(); ++i) {
            const double y = chart_.top() + (i + 0.5) * row;
            const bool hovered = p_.isHovered(Hit::Kind::Step, timeline_.steps[i]);
            if (hovered) {
                canvas_.fill({left, y - row / 2, chart_.right() - left, std::max(row, 1.0)},
                             withAlpha(theme_.accent.ink, 0.12));
            }
            if (y - type_.height(Face::Small) / 2 >= named && y + type_.height(Face::Small) / 2 <= chart_.bottom()) {
                const Step& step = trace_.steps[timeline_.steps[i]];
                const double x =
                    canvas_.text({left + 2, y}, Face::Small, QString::number(step.where.line), theme_.muted) + 5;
                const QString operation = oneLine(step.operation).section(u'.', -1);
                canvas_.text({x, y}, Face::Small, type_.fitted(Face::Small, operation, left + width - x), theme_.text);
                named = y + type_.height(Face::Small) / 2;
            }
        }
    }

    void paintSpan(const Timeline::Span& span) const {
        const int index = p_.layout.pieces[span.piece].block;
        BlockLook look = p_.lookOf(index);
        look.edge = {look.edge.colour};
        if (p_.isSelected(index) || p_.isHovered(Hit::Kind::Block, index)) {
            look.edge = {p_.isDoubted(index) ? theme_.warning.ink : theme_.accent.ink,
                         p_.isSelected(index) ? 2.0 : 1.0};
        }
        // Blocks of the two AIVs, and those that clash, show through one another.
        canvas_.box(span.rect, withAlpha(look.fill, 0.85), look.edge, 0);
    }

    /// Where both blocks of a problem are live on the same bytes.
    void paintClashes() const {
        for (const Label& note : p_.layout.labels) {
            if (note.problem < 0 || !isOverlap(p_.context.problem(note.problem).code)) {
                continue;
            }
            const Diagnostic& problem = p_.context.problem(note.problem);
            for (const QRectF& a :
                 problem.storages.size() == 2 ? spansOf(problem.storages[0]) : std::vector<QRectF>()) {
                for (const QRectF& b : spansOf(problem.storages[1])) {
                    if (a.intersects(b)) {
                        paintFault(canvas_, a & b, problem.severity);
                    }
                }
            }
        }
    }

    std::vector<QRectF> spansOf(StorageId storage) const {
        std::vector<QRectF> rects;
        for (const Timeline::Span& span : timeline_.spans) {
            if (p_.context.block(p_.layout.pieces[span.piece].block).storage == storage) {
                rects.push_back(span.rect);
            }
        }
        return rects;
    }

    void paintTouch(QPointF at, Access::Kind kind) const {
        canvas_.box({at - QPointF(3, 3), QSizeF(6, 6)}, kind == Access::Kind::Write ? theme_.text : theme_.panel,
                    {theme_.text}, kind == Access::Kind::Unknown ? 0 : 2.5);
    }

    /// The block's name, and the marks of all its spans.
    void paintTouches(const Timeline::Span& span) const {
        const Kernel& kernel = p_.context.shown.kernel;
        const StorageId storage = p_.context.block(p_.layout.pieces[span.piece].block).storage;
        const double row = timeline_.rowHeight();
        const QString name = nameOf(kernel, storage);
        if (span.rect.height() >= type_.height(Face::Small) &&
            span.rect.width() >= type_.width(Face::SmallBold, name) + 18) {
            canvas_.text(span.rect.topLeft() + QPointF(4, type_.height(Face::Small) / 2 + 1), Face::SmallBold, name,
                         theme_.text);
        }
        if (row >= kLeastMarkRoom && span.rect.width() >= kLeastMarkRoom) {
            const double x = span.rect.right() - std::min(span.rect.width() / 2, 8.0);
            for (const Touch& touch : lifetimesOf(kernel)->of(storage).touches) {
                paintTouch({x, timeline_.y(touch.step) + row / 2}, touch.kind);
            }
        }
    }

    Stroke strokeOfWait(bool isAdded, double width) const {
        return isAdded ? Stroke{theme_.accent.ink, width, Qt::DashLine} : Stroke{theme_.success.ink, width};
    }

    void paintWaits() const {
        for (int index = 0; index < std::ssize(timeline_.waits); ++index) {
            const Timeline::WaitLine& wait = timeline_.waits[index];
            const bool lit = wait.isLit || p_.isHovered(Hit::Kind::Wait, index);
            const Stroke stroke = strokeOfWait(wait.isAdded, lit ? 3 : 2);
            for (const auto& [left, right] : wait.stretches) {
                canvas_.horizontal(left, right, wait.y, stroke);
                for (const double x : {left + 1, right - 1}) {
                    canvas_.vertical(x, wait.y - 3.5, wait.y + 3.5, {stroke.colour, 2});
                }
            }
        }
        for (const Timeline::WaitLine& wait : timeline_.waits) {
            if (const Tone& tone = wait.isAdded ? theme_.accent : theme_.success; !wait.label.isNull()) {
                canvas_.box(wait.label, tone.wash, {mix(tone.wash, tone.ink, 0.4)}, 4);
                canvas_.centredText(wait.label, Face::SmallBold, wait.text, tone.ink);
            }
        }
    }

    void paintArrows() const {
        for (const Timeline::Arrow& arrow : timeline_.arrows) {
            const bool lit = arrow.problem == timeline_.problem || p_.isHovered(Hit::Kind::Problem, arrow.problem);
            const Severity severity = p_.context.problem(arrow.problem).severity;
            const double width = lit ? 2.2 : 1.3;
            canvas_.arrow(arrow.from, arrow.to, {arrow.bow, 0}, {withAlpha(theme_.panel, 0.8), width + 2.5});
            canvas_.arrow(arrow.from, arrow.to, {arrow.bow, 0},
                          {canvas_.toneOf(severity).ink, width, arrow.reachesNextPass ? Qt::DashLine : Qt::SolidLine});
        }
        for (const Timeline::Arrow& arrow : timeline_.arrows) {
            canvas_.badge(p_.context.problem(arrow.problem).severity, arrow.apex());
        }
    }

    void paintEvents() const {
        for (const Timeline::Event& event : timeline_.events) {
            const Tone tone = canvas_.toneOf(p_.context.problem(timeline_.problem).severity);
            // The ends of a hazard are those of its arrow.
            const bool isArrow = p_.context.problem(timeline_.problem).steps.has_value();
            canvas_.polyline({event.at, event.label.center()},
                             {tone.ink, isArrow ? 1 : 1.5, isArrow ? Qt::DotLine : Qt::SolidLine});
            if (!isArrow) {
                canvas_.box({event.at - QPointF(4.5, 4.5), QSizeF(9, 9)}, tone.ink, {theme_.panel}, 4);
            }
        }
        for (const Timeline::Event& event : timeline_.events) {
            canvas_.box(event.label, canvas_.toneOf(p_.context.problem(timeline_.problem).severity).ink, {}, 4);
            canvas_.centredText(event.label, Face::SmallBold, event.text, theme_.panel);
        }
    }

    void paintSummary() const {
        const QRectF room = timeline_.summaryRect;
        const double y = room.center().y();
        canvas_.fill(room, theme_.canvas);
        const double end = canvas_.text({room.left(), y}, Face::Small, timeline_.summary, theme_.accent.ink);
        // The key runs from the right, as far as there is room.
        double x = room.right() + 6;
        const auto addKey = [&](bool wanted, const QString& words, const auto& paintSign) {
            const double left = x - type_.width(Face::Small, words) - 28;
            if (wanted && left > end + 6) {
                x = left;
                paintSign(QPointF(x + 11, y));
                canvas_.text({x + 22, y}, Face::Small, words, theme_.muted);
            }
        };
        const auto addWaitKey = [&](bool isAdded, const QString& words) {
            addKey(std::ranges::count(timeline_.waits, isAdded, &Timeline::WaitLine::isAdded) > 0, words,
                   [&](QPointF at) { canvas_.horizontal(at.x() - 5, at.x() + 6, y, strokeOfWait(isAdded, 2)); });
        };
        addKey(!timeline_.arrows.empty(), QStringLiteral("no wait"),
               [&](QPointF at) { canvas_.badge(Severity::Warning, at); });
        addWaitKey(true, QStringLiteral("added wait"));
        addWaitKey(false, QStringLiteral("wait"));
        const bool marked = timeline_.rowHeight() >= kLeastMarkRoom;
        addKey(marked, QStringLiteral("read"), [&](QPointF at) { paintTouch(at + QPointF(3, 0), Access::Kind::Read); });
        addKey(marked, QStringLiteral("written"),
               [&](QPointF at) { paintTouch(at + QPointF(3, 0), Access::Kind::Write); });
    }

    const PoolPainting& p_;
    const Canvas& canvas_;
    const Theme& theme_;
    const Typesetter& type_;
    const Timeline& timeline_;
    QRectF chart_;
    const Trace& trace_;
};

}  // namespace

void paintTimeline(const PoolPainting& p) {
    if (p.layout.timeline) {
        TimelinePainter(p).paint();
    }
}

}  // namespace tileplan::ui
