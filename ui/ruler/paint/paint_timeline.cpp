#include <algorithm>
#include <array>
#include <cmath>

#include "ui/base/strings.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/paint/painting.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr double kBracketPitch = 5;
constexpr int kMostBrackets = 4;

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
        if (!p_.isInSight(chart_ | timeline_.summaryRect)) {
            return;
        }
        canvas_.box(visible(chart_), theme_.panel, {theme_.outline}, 0);
        paintLoops();
        paintGutter();
        for (const Timeline::Span& span : timeline_.spans) {
            if (p_.isInSight(span.rect)) {
                paintSpan(span);
            }
        }
        paintClashes();
        paintAccesses();
        paintNames();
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
    /// Cut off well outside the sight.
    QRectF visible(const QRectF& rect) const { return rect & p_.sight.adjusted(-8, -8, 8, 8); }

    void paintLoops() const {
        QList<QRectF> edges;
        for (const Timeline::Loop& loop : timeline_.loops) {
            const QRectF body = visible({chart_.left() + 1, loop.top, chart_.width() - 2, loop.bottom - loop.top});
            if (body.isEmpty()) {
                continue;
            }
            const int depth = std::min(loop.depth, kMostBrackets - 1);
            const double x = p_.layout.heading.left() + 1 + depth * kBracketPitch;
            canvas_.fill(body, mix(theme_.panel, theme_.text, 0.03 * (depth + 1)));
            canvas_.vertical(x, body.top() + 1, body.bottom() - 1, {theme_.muted});
            for (const double y : {loop.top + 1, loop.bottom - 1}) {
                canvas_.horizontal(x, x + 4, y, {theme_.muted});
            }
            edges << QRectF(body.left(), loop.top, body.width(), 1)
                  << QRectF(body.left(), loop.bottom - 1, body.width(), 1);
        }
        canvas_.fill(edges, mix(theme_.panel, theme_.outline, 0.7));
    }

    /// Each row's line and operation, over a bar for its live bytes.
    void paintGutter() const {
        const double left = p_.layout.heading.left() + kMostBrackets * kBracketPitch;
        const double width = chart_.left() - 4 - left;
        const double row = timeline_.rowHeight();
        const auto rowAt = [&](double y) {
            return static_cast<std::size_t>(std::clamp<double>((y - chart_.top()) / row, 0, timeline_.steps.size()));
        };
        const std::size_t first = rowAt(p_.sight.top() - row);
        const std::size_t end = rowAt(p_.sight.bottom() + row);
        std::array<QList<QRectF>, 2> bars;
        double barred = -1;
        for (std::size_t i = first; i < end; ++i) {
            const double top = chart_.top() + i * row;
            const bool atPeak = timeline_.liveBytes[i] == timeline_.peak.bytes;
            if (top >= barred + 1 || atPeak) {
                const double length = width * timeline_.liveBytes[i] / std::max<Bytes>(timeline_.peak.bytes, 1);
                bars[atPeak ? 1 : 0] << QRectF(left + width - length, top, length, std::ceil(row));
                barred = top;
            }
        }
        canvas_.fill(bars[0], theme_.divider);
        canvas_.fill(bars[1], mix(theme_.accent.wash, theme_.accent.ink, 0.12));
        // Every so many rows, and the same ones however far the view is scrolled.
        const double line = type_.height(Face::Small);
        const auto pitch = static_cast<std::size_t>(std::ceil(line / row));
        for (std::size_t i = first / pitch * pitch + pitch / 2; i < std::min(end + pitch, timeline_.steps.size());
             i += pitch) {
            if (const double y = chart_.top() + (i + 0.5) * row; y + line / 2 <= chart_.bottom() + 1) {
                paintRowName(timeline_.steps[i], {left, y - line / 2, width, line});
            }
        }
        const Hit& hover = p_.overlay.hover;
        if (const int step = hover.kind == Hit::Kind::Step ? hover.index : hover.step;
            hover.pool == p_.model.pool && step >= 0) {
            const QRectF name(left, timeline_.y(step) + (row - line) / 2, width, line);
            canvas_.fill({chart_.left(), timeline_.y(step), chart_.width(), std::max(row, 2.0)},
                         withAlpha(theme_.accent.ink, 0.2));
            // It covers the names that it would touch.
            canvas_.fill(pitch > 1
                             ? name.adjusted(0, -line, 0, line) & QRectF(left, chart_.top(), width, chart_.height())
                             : name,
                         theme_.canvas);
            canvas_.box(name, theme_.accent.wash);
            paintRowName(step, name);
        }
    }

    void paintRowName(int index, const QRectF& room) const {
        const Step& step = trace_.steps[index];
        const double y = room.center().y();
        const double x =
            canvas_.text({room.left() + 2, y}, Face::Small, QString::number(step.where.line), theme_.muted) + 5;
        const QString operation = oneLine(step.operation).section(u'.', -1);
        canvas_.text({x, y}, Face::Small, type_.fitted(Face::Small, operation, room.right() - x), theme_.text);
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
        canvas_.box(visible(span.rect), withAlpha(look.fill, 0.85), look.edge, 0);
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

    /// Strong for a write, and faint for a read.
    QColor inkOfAccess(Access::Kind kind) const {
        return kind == Access::Kind::Unknown ? theme_.warning.ink
                                             : withAlpha(theme_.text, kind == Access::Kind::Write ? 1 : 0.33);
    }

    void paintAccesses() const {
        for (const Access::Kind kind : {Access::Kind::Read, Access::Kind::Unknown, Access::Kind::Write}) {
            QList<QRectF> rects;
            for (const Timeline::Mark& mark : timeline_.marks) {
                if (mark.kind == kind && p_.isInSight(mark.rect)) {
                    const double inset = mark.rect.width() > 4 * kLeastWidth ? 2 : 0;
                    rects << mark.rect.adjusted(inset, 0, -inset, 0);
                }
            }
            canvas_.fill(rects, inkOfAccess(kind));
        }
    }

    void paintNames() const {
        for (const Timeline::Name& name : timeline_.names) {
            const QPointF at(name.rect.left() + 2, name.rect.center().y());
            if (p_.isInSight(name.rect) && name.piece < 0) {
                canvas_.text(at, Face::Small, name.text, theme_.muted);
            } else if (p_.isInSight(name.rect)) {
                canvas_.reuse(name.rect, [&] {
                    canvas_.fill(name.rect, p_.lookOf(p_.layout.pieces[name.piece].block).fill);
                    canvas_.text(at, Face::SmallBold, name.text, theme_.text);
                });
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
        addKey(!timeline_.arrows.empty(), Ui::tr("no wait"), [&](QPointF at) { canvas_.badge(Severity::Warning, at); });
        addWaitKey(true, Ui::tr("added wait"));
        addWaitKey(false, Ui::tr("wait"));
        for (const auto& [kind, words] :
             {std::pair(Access::Kind::Unknown, Ui::tr("either")), std::pair(Access::Kind::Read, Ui::tr("read")),
              std::pair(Access::Kind::Write, Ui::tr("written"))}) {
            const QColor ink = inkOfAccess(kind);
            addKey(std::ranges::count(timeline_.marks, kind, &Timeline::Mark::kind) > 0, words, [&](QPointF at) {
                canvas_.box({at - QPointF(6, 4), QSizeF(14, 9)}, theme_.buffers.front(), {}, 0);
                canvas_.horizontal(at.x() - 4, at.x() + 6, y + 0.5, {ink, 2});
            });
        }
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
