#include <algorithm>
#include <cmath>

#include "ui/ruler/layout/labels.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

constexpr int kMaxCalloutRows = 4;
constexpr int kMaxChipRows = 4;
constexpr double kGap = 4;
/// The height in which leaders fan out: twice this, if any reaches farther to the side than the second.
constexpr double kLeaderDrop = 8;
constexpr double kFarLeader = 150;
constexpr double kMaxNameWidth = 170;
/// No callout is narrower, so there is no need to measure more than would fit at this width.
constexpr double kLeastCalloutWidth = 40;
constexpr double kGroupWidth = 120;

double labelHeight(const RulerContext& context) {
    return context.type.height(Face::Small) + 3;
}

Label measured(const RulerContext& context, Label label, double extra = 0) {
    const Typesetter& type = context.type;
    label.text = type.fitted(Face::SmallBold, label.text, kMaxNameWidth);
    const double detail = label.detail.isEmpty() ? 0 : kLabelSpace + type.width(Face::Small, label.detail);
    label.rect.setSize({std::ceil(kLabelLead + extra + type.width(Face::SmallBold, label.text) + detail + kLabelTail),
                        labelHeight(context)});
    return label;
}

Label blockLabel(const RulerContext& context, Label::Kind kind, int index, bool detailed) {
    const Block& block = context.block(index);
    return measured(context,
                    {.kind = kind,
                     .text = nameOf(context.shown.kernel, block.storage),
                     .detail = detailed ? sizeLine(context.shown, block, context.format()) : QString(),
                     .block = index},
                    glyphRoom(glyphOf(context.shown, block)));
}

Label calloutFor(const RulerContext& context, const Unnamed& block, bool detailed) {
    Label label = blockLabel(context, Label::Kind::Callout, block.block, detailed);
    label.anchor = block.anchor;
    label.range = block.range;
    return label;
}

/// One callout for each stretch of the ruler, and one for the current block.
std::vector<Label> groupedCallouts(const RulerContext& context, const std::vector<Unnamed>& unnamed) {
    std::vector<Label> labels;
    for (auto first = unnamed.begin(), last = first; first != unnamed.end(); first = last) {
        Label group{.kind = Label::Kind::Group, .range = first->range};
        for (; last != unnamed.end() && last->anchor.x() < first->anchor.x() + kGroupWidth; ++last) {
            group.members.push_back(context.block(last->block).storage);
            group.range = {std::min(group.range.begin, last->range.begin), std::max(group.range.end, last->range.end)};
            if (last != first && context.isCurrent(group.members.back())) {
                labels.push_back(calloutFor(context, *last, true));
            }
        }
        group.text = QStringLiteral("%1 buffers").arg(group.members.size());
        group.anchor = (first + (last - first) / 2)->anchor;
        const bool current = context.isCurrent(group.members[0]);
        if (group.members.size() == 1 || current) {
            labels.push_back(calloutFor(context, *first, true));
        }
        if (group.members.size() > 1) {
            labels.push_back(measured(context, std::move(group)));
        }
    }
    return labels;
}

/// The fewest rows that hold the labels when they are dealt out in turn.
int rowsFor(const std::vector<Label>& labels, double width) {
    int rows = 1;
    for (; rows < std::ssize(labels); ++rows) {
        std::vector<double> widths(rows, -kGap);
        for (std::size_t i = 0; i < labels.size(); ++i) {
            widths[i % rows] += labels[i].rect.width() + kGap;
        }
        if (std::ranges::max(widths) <= width) {
            break;
        }
    }
    return rows;
}

std::vector<Label> calloutsFor(const RulerContext& context, const std::vector<Unnamed>& unnamed, double width) {
    if (unnamed.size() * kLeastCalloutWidth <= kMaxCalloutRows * width) {
        for (const bool detailed : {true, false}) {
            std::vector<Label> labels;
            labels.reserve(unnamed.size());
            for (const Unnamed& block : unnamed) {
                labels.push_back(calloutFor(context, block, detailed));
            }
            if (rowsFor(labels, width) <= (detailed ? 1 : kMaxCalloutRows)) {
                return labels;
            }
        }
    }
    return groupedCallouts(context, unnamed);
}

}  // namespace

void placeCallouts(const RulerContext& context, std::vector<Unnamed> unnamed, PoolLayout& layout) {
    // The two copies of a storage get one callout where they lie at one address.
    std::ranges::sort(unnamed, {}, [](const Unnamed& block) { return std::pair(block.anchor.x(), block.block); });
    const auto twins = std::ranges::unique(unnamed, [&](const Unnamed& a, const Unnamed& b) {
        return a.range == b.range && context.block(a.block).storage == context.block(b.block).storage;
    });
    unnamed.erase(twins.begin(), twins.end());

    std::vector<Label> labels = calloutsFor(context, unnamed, layout.axis.width);
    for (const Region& region : context.shown.kernel.pools[layout.pool].reserved) {
        if (layout.axis.shows(region.range) && std::ranges::count(layout.namedRegions, &region) == 0) {
            const QPointF anchor(layout.span(region.range, layout.bar).center().x(), layout.bar.bottom());
            labels.push_back(measured(context, {.kind = Label::Kind::Region,
                                                .anchor = anchor,
                                                .text = oneLine(region.name),
                                                .detail = shortSizeText(region.range.size(), context.format()),
                                                .range = region.range}));
        }
    }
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
        const std::vector<double> lefts = spread(wanted, layout.axis.left, layout.axis.right(), kGap);
        for (std::size_t i = 0; i < lefts.size(); ++i) {
            labels[row + i * rows].rect.moveTopLeft({lefts[i], layout.bottom + row * (labelHeight(context) + 2)});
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

void placeChips(const RulerContext& context, const std::vector<int>& blocks, PoolLayout& layout) {
    const Axis& axis = layout.axis;
    double x = axis.right();
    int rows = 0;
    const auto append = [&](Label label) {
        if (x + label.rect.width() > axis.right()) {
            x = axis.left;
            layout.bottom += labelHeight(context) + (rows++ == 0 ? 6 : 3);
        }
        label.rect.moveBottomLeft({x, layout.bottom});
        x += label.rect.width() + kGap;
        layout.labels.push_back(std::move(label));
    };

    Label rest{.kind = Label::Kind::Group};
    for (const int index : blocks) {
        const Block& block = context.block(index);
        const bool current = context.isCurrent(block.storage);
        if (rows == kMaxChipRows) {
            rest.members.push_back(block.storage);
        }
        if (rows < kMaxChipRows || current) {
            Label chip = blockLabel(context, Label::Kind::Chip, index, true);
            if (block.offset && axis.shows(*block.offset)) {
                chip.anchor = QPointF(axis.x(*block.offset), layout.bar.top());
            }
            append(std::move(chip));
        }
    }
    if (!rest.members.empty()) {
        rest.text = QStringLiteral("%1 more").arg(rest.members.size());
        append(measured(context, std::move(rest)));
    }
}

}  // namespace tileplan::ui
