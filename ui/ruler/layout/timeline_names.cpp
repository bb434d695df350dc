#include <algorithm>
#include <cmath>
#include <map>

#include "ui/base/strings.h"
#include "ui/ruler/layout/pool_layout.h"
#include "ui/ruler/wording.h"

// The names of blocks and loops in an unfolded pool.
namespace tileplan::ui {
namespace {

/// Each is checked against all before it.
constexpr std::size_t kMostSpanNames = 300;
constexpr double kLinesBetweenNames = 20;

class SpanNamer {
public:
    SpanNamer(const RulerContext& context, const PoolLayout& layout, Timeline& timeline)
        : context_(context), layout_(layout), timeline_(timeline), height_(context.type.height(Face::Small)) {}

    void run() {
        std::map<int, QRectF> highest;
        for (const Timeline::Span& span : timeline_.spans) {
            QRectF& rect = highest[span.piece];
            rect = span.rect.height() > rect.height() ? span.rect : rect;
        }
        std::vector<std::pair<int, QRectF>> spans(highest.begin(), highest.end());
        std::ranges::stable_sort(spans, {}, [&](const auto& span) {
            return std::pair(!context_.isCurrent(storageOf(span.first)), -span.second.width());
        });
        spans.resize(std::min(spans.size(), kMostSpanNames));
        for (const auto& [piece, rect] : spans) {
            nameBlock(piece, rect);
        }
        if (layout_.whole) {
            repeatNames();
        }
        std::ranges::for_each(timeline_.loops, [this](const Timeline::Loop& loop) { nameLoop(loop); });
    }

private:
    StorageId storageOf(int piece) const { return context_.block(layout_.pieces[piece].block).storage; }

    bool add(int piece, const QString& text, const QRectF& rect) {
        const bool fits = timeline_.names.size() < kMostSpanNames && timeline_.hasRoomAt(rect);
        if (fits) {
            timeline_.names.push_back({piece, text, rect});
        }
        return fits;
    }

    /// As near to the top of the span as there is room.
    bool addWithin(int piece, const QString& text, const QRectF& span) {
        constexpr int kMostTries = 4;
        QRectF rect(span.left() + 1, span.top() + std::min(1.0, (span.height() - height_) / 2),
                    context_.type.width(Face::SmallBold, text) + 4, height_);
        for (int tries = 0; tries < kMostTries && rect.right() <= span.right() && rect.center().y() <= span.bottom();
             ++tries) {
            if (span.height() >= height_ / 2 && add(piece, text, rect)) {
                return true;
            }
            rect.translate(0, height_);
        }
        return false;
    }

    /// The current block's name stands beside it if it must. Another block makes do with its number.
    void nameBlock(int piece, const QRectF& span) {
        const QString name = nameOf(context_.shown.kernel, storageOf(piece));
        if (addWithin(piece, name, span)) {
            return;
        }
        if (context_.isCurrent(storageOf(piece))) {
            const double width = context_.type.width(Face::SmallBold, name) + 4;
            const double top = std::clamp(span.top(), timeline_.chart.top(), timeline_.chart.bottom() - height_);
            for (const double left : {span.right() + 3, span.left() - 3 - width}) {
                if (add(piece, name, {left, top, width, height_})) {
                    return;
                }
            }
        }
        if (const int number = layout_.pieces[piece].number; number > 0) {
            addWithin(piece, QString::number(number), span.adjusted(-1, 0, 1, 0));
        }
    }

    /// So that a name is in sight wherever a long chart is scrolled to.
    void repeatNames() {
        const double pitch = kLinesBetweenNames * height_;
        for (const Timeline::Span& span : timeline_.spans) {
            const QString name = nameOf(context_.shown.kernel, storageOf(span.piece));
            for (QRectF rest = span.rect; rest.height() >= height_ && timeline_.names.size() < kMostSpanNames;
                 rest.setTop(rest.top() + pitch)) {
                const auto isNear = [&](const Timeline::Name& other) {
                    return other.piece == span.piece && std::abs(other.rect.top() - rest.top()) < pitch / 2;
                };
                if (std::ranges::none_of(timeline_.names, isNear)) {
                    addWithin(span.piece, name, rest);
                }
            }
        }
    }

    /// In its top right corner, if no block is there.
    void nameLoop(const Timeline::Loop& loop) {
        if (loop.bottom - loop.top < height_ + 1) {
            return;
        }
        const TraceScope& scope = context_.shown.kernel.trace->scopes[loop.scope];
        const QString name = Ui::tr("%1, line %2").arg(oneLine(scope.label), QString::number(scope.where.line));
        const double width = context_.type.width(Face::Small, name) + 4;
        QRectF rect(timeline_.chart.right() - width - 8, loop.top + 1, width, height_);
        const auto isUnder = [&](const Timeline::Span& span) { return span.rect.intersects(rect); };
        // Under the name of a loop that begins with it.
        for (int tries = 0; tries < 2 && rect.bottom() <= loop.bottom; ++tries) {
            if (std::ranges::any_of(timeline_.spans, isUnder) || add(-1, name, rect)) {
                return;
            }
            rect.translate(0, height_);
        }
    }

    const RulerContext& context_;
    const PoolLayout& layout_;
    Timeline& timeline_;
    double height_;
};

}  // namespace

void nameSpans(const RulerContext& context, const PoolLayout& layout, Timeline& timeline) {
    SpanNamer(context, layout, timeline).run();
}

}  // namespace tileplan::ui
