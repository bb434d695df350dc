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
        paintEvents();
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
        const Block& block = p_.context.block(index);
        BlockLook look = lookOf(p_.storageOf(index), block, p_.colourOf(index), theme_);
        look.edge = {look.edge.colour};
        if (p_.isSelected(index) || p_.isHovered(Hit::Kind::Block, index)) {
            look.edge = {theme_.accent.ink, p_.isSelected(index) ? 2.0 : 1.0};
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

    void paintEvents() const {
        for (const Timeline::Event& event : timeline_.events) {
            const Tone tone = canvas_.toneOf(p_.context.problem(timeline_.problem).severity);
            canvas_.polyline({event.at, event.label.center()}, {tone.ink, 1.5});
            canvas_.box({event.at - QPointF(4.5, 4.5), QSizeF(9, 9)}, tone.ink, {theme_.panel}, 4);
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
        const QString written = QStringLiteral("written");
        const QString read = QStringLiteral("read");
        double x = room.right() - type_.width(Face::Small, written) - type_.width(Face::Small, read) - 32;
        if (x > end + 12 && timeline_.rowHeight() >= kLeastMarkRoom) {
            paintTouch({x + 3, y}, Access::Kind::Write);
            x = canvas_.text({x + 10, y}, Face::Small, written, theme_.muted) + 12;
            paintTouch({x + 3, y}, Access::Kind::Read);
            canvas_.text({x + 10, y}, Face::Small, read, theme_.muted);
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
