#include "ui/ruler/layout/close_up.h"

#include <algorithm>

namespace tileplan::ui {
namespace {

/// In pixels. Bytes at fault that are wider speak for themselves.
constexpr double kVisibleWidth = 8;
/// A block that reaches farther from the bytes at fault, in multiples of their size, is cut off.
constexpr Bytes kMostContext = 6;
constexpr double kPadding = 10;
constexpr std::size_t kMostProblemsTried = 12;

/// The bytes at fault, with as much of the blocks around them as leaves them easy to see. Nothing unless those
/// bytes are in sight and too narrow on `axis`.
std::optional<ByteRange> bytesToMagnify(const RulerContext& context, const Diagnostic& problem, const Axis& axis) {
    const Block* first = problem.storages.empty() ? nullptr : context.shown.outcome.blockOf(problem.storages[0]);
    if (problem.severity != Severity::Error || first == nullptr || !first->range()) {
        return std::nullopt;
    }
    const ByteRange fault = faultyBytes(context.shown, problem, *first);
    if (fault.empty() || !axis.shows(fault) || axis.pixels(fault.size()) >= kVisibleWidth) {
        return std::nullopt;
    }
    ByteRange subject = fault;
    for (const StorageId id : problem.storages) {
        const Block* block = context.shown.outcome.blockOf(id);
        if (const auto range = block == nullptr ? std::nullopt : block->range()) {
            subject = {std::min(subject.begin, range->begin), std::max(subject.end, range->end)};
        }
    }
    return subject.intersection({fault.begin - kMostContext * fault.size(), fault.end + kMostContext * fault.size()});
}

}  // namespace

std::optional<CloseUp> layOutCloseUp(const RulerContext& context, const PoolModel& model, const PoolLayout& whole,
                                     double barHeight) {
    for (std::size_t i = 0; !whole.collapsed && i < std::min(model.problems.size(), kMostProblemsTried); ++i) {
        const std::optional<ByteRange> subject =
            bytesToMagnify(context, context.problem(model.problems[i]), whole.axis);
        const Window window = framing(subject.value_or(ByteRange{}), model.reach);
        if (!subject || 2 * window.span > whole.axis.window.span) {
            continue;
        }
        const double title = context.type.width(Face::SmallBold, closeUpCaption()) + 2 * kPadding;
        const Axis axis{whole.axis.left + title, whole.axis.width - title - kPadding, window};
        const double top = whole.bottom + 6;
        // Its lanes are those of the ruler above, and go without labels.
        PoolLayout layout = layOutPool(context, model,
                                       {.axis = axis,
                                        .margin = axis.left,
                                        .top = top + 4,
                                        .barHeight = barHeight,
                                        .closeUp = &context.problem(model.problems[i])});
        const QRectF card(whole.axis.left, top, whole.axis.width, layout.bottom + kPadding - top);
        return CloseUp{model.problems[i], card, std::move(layout)};
    }
    return std::nullopt;
}

}  // namespace tileplan::ui
