#include <algorithm>
#include <cmath>
#include <tuple>

#include "ui/base/strings.h"
#include "ui/ruler/layout/labels.h"
#include "ui/ruler/layout/spread.h"

namespace tileplan::ui {
namespace {

/// The height in which leaders fan out: twice this, if any reaches farther to the side than the second.
constexpr double kLeaderDrop = 8;
constexpr double kFarLeader = 150;
/// More leaders than this cannot be told apart, however much room their labels have.
constexpr std::size_t kMostLeaders = 6;
constexpr double kGroupWidth = 120;

Label calloutFor(const RulerContext& context, const Axis& axis, const Unnamed& block, bool detailed) {
    return labelOfBlock(context, axis, {.anchor = block.anchor(), .block = block.block, .range = block.range},
                        detailed);
}

/// One callout for each stretch of the ruler, and one for the current block.
std::vector<Label> groupedCallouts(const RulerContext& context, const Axis& axis, const std::vector<Unnamed>& unnamed) {
    std::vector<Label> labels;
    for (auto first = unnamed.begin(), last = first; first != unnamed.end(); first = last) {
        Label group{.kind = Label::Kind::Group, .range = first->range};
        for (; last != unnamed.end() && last->anchor().x() < first->anchor().x() + kGroupWidth; ++last) {
            group.members.push_back(context.block(last->block).storage);
            group.range = {std::min(group.range.begin, last->range.begin), std::max(group.range.end, last->range.end)};
            if (last != first && context.isCurrent(group.members.back())) {
                labels.push_back(calloutFor(context, axis, *last, true));
            }
        }
        group.text = Ui::tr("%1 buffers").arg(group.members.size());
        group.anchor = (first + (last - first) / 2)->anchor();
        const bool current = context.isCurrent(group.members[0]);
        if (group.members.size() == 1 || current) {
            labels.push_back(calloutFor(context, axis, *first, true));
        }
        if (group.members.size() > 1) {
            labels.push_back(measured(context, axis, std::move(group)));
        }
    }
    return labels;
}

/// The fewest rows that hold the labels when they are dealt out in turn.
int rowsFor(const std::vector<Label>& labels, double width) {
    int rows = 1;
    for (; rows < std::ssize(labels); ++rows) {
        std::vector<double> widths(rows, -kLabelGap);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            widths[i % rows] += labels[i].rect.width() + kLabelGap;
        }
        if (std::ranges::max(widths) <= width) {
            break;
        }
    }
    return rows;
}

/// With their sizes if there is room for those in one row.
std::vector<Label> calloutsFor(const RulerContext& context, const std::vector<Unnamed>& unnamed,
                               const PoolLayout& layout) {
    std::vector<Label> labels;
    for (const bool detailed : {true, false}) {
        labels = labelsOfRegions(context, layout);
        for (const Unnamed& block : unnamed) {
            labels.push_back(calloutFor(context, layout.axis, block, detailed));
        }
        if (rowsFor(labels, layout.axis.width) == 1) {
            break;
        }
    }
    return labels;
}

/// By phase and place. The two copies of a storage are one where they lie at one address.
void arrange(const RulerContext& context, std::vector<Unnamed>& unnamed) {
    std::ranges::sort(unnamed, {}, [](const Unnamed& one) {
        return std::tuple(one.phase, one.range.begin + one.range.end, one.block);
    });
    const auto twins = std::ranges::unique(unnamed, [&](const Unnamed& a, const Unnamed& b) {
        return a.phase == b.phase && a.range == b.range &&
               context.block(a.block).storage == context.block(b.block).storage;
    });
    unnamed.erase(twins.begin(), twins.end());
}

void placeWithLeaders(const RulerContext& context, std::vector<Label> labels, PoolLayout& layout) {
    if (labels.empty()) {
        return;
    }
    std::ranges::stable_sort(labels, {}, [](const Label& label) { return label.anchor->x(); });
    const int rows = rowsFor(labels, layout.axis.width);
    double farthest = 0;
    for (int row = 0; row < rows; ++row) {
        std::vector<LabelSpan> wanted;
        for (std::size_t i = row; i < labels.size(); i += rows) {
            wanted.push_back({labels[i].anchor->x() - kLabelLead / 2, labels[i].rect.width()});
        }
        const std::vector<double> lefts = spread(wanted, layout.axis.left, layout.axis.right(), kLabelGap);
        for (std::size_t i = 0; i < lefts.size(); ++i) {
            labels[row + i * rows].rect.moveTopLeft({lefts[i], layout.bottom + row * (labelHeightOf(context) + 2)});
            farthest = std::max(farthest, std::abs(lefts[i] - wanted[i].left));
        }
    }
    const double drop = farthest > kFarLeader ? 2 * kLeaderDrop : kLeaderDrop;
    for (Label& label : labels) {
        label.rect.translate(0, drop);
        label.drop = drop;
        layout.bottom = std::max(layout.bottom, label.rect.bottom());
    }
    std::ranges::move(labels, std::back_inserter(layout.labels));
}

}  // namespace

void placeCallouts(const RulerContext& context, std::vector<Unnamed> unnamed, PoolLayout& layout) {
    unnamed.resize(std::min(unnamed.size(), kMostLeaders));
    arrange(context, unnamed);
    placeWithLeaders(context, calloutsFor(context, unnamed, layout), layout);
}

void placeNames(const RulerContext& context, const PoolModel& model, std::vector<Unnamed> unnamed, PoolLayout& layout) {
    if (std::ssize(unnamed) > kMostNamed) {
        std::ranges::for_each(unnamed, [](Unnamed& one) { one.phase = 0; });
    }
    arrange(context, unnamed);
    if (std::ssize(unnamed) > kMostNamed) {
        std::vector<Label> labels = groupedCallouts(context, layout.axis, unnamed);
        std::ranges::move(labelsOfRegions(context, layout), std::back_inserter(labels));
        placeWithLeaders(context, std::move(labels), layout);
        return;
    }
    // A leader that passes under another block seems to be that one's.
    const double lowest = layout.bar.bottom() - layout.keyHeight - 2 * kLaneInset;
    const auto isCovered = [&](const Unnamed& one) {
        const auto isBelow = [&](const Piece& piece) {
            return piece.kind == Piece::Kind::Seated && piece.rect.top() >= one.rect.bottom() &&
                   piece.rect.left() <= one.anchor().x() && one.anchor().x() <= piece.rect.right();
        };
        return one.rect.bottom() < lowest && std::ranges::any_of(layout.pieces, isBelow);
    };
    if (unnamed.size() <= kMostLeaders && std::ranges::none_of(unnamed, isCovered)) {
        std::vector<Label> labels = calloutsFor(context, unnamed, layout);
        if (unnamed.empty() || rowsFor(labels, layout.axis.width) == 1) {
            placeWithLeaders(context, std::move(labels), layout);
            return;
        }
    }
    placeLegend(context, model, unnamed, layout);
}

}  // namespace tileplan::ui
