#include "ui/ruler/layout/labels.h"

#include <algorithm>
#include <cmath>

#include "ui/base/strings.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {

double labelHeightOf(const RulerContext& context) {
    return context.type.height(Face::Small) + 3;
}

double keyHeightOf(const RulerContext& context) {
    return context.type.height(Face::Small) + 3;
}

double numberWidthOf(const RulerContext& context, int number) {
    return std::ceil(context.type.width(Face::SmallBold, QString::number(number))) + 4;
}

Label measured(const RulerContext& context, const Axis& axis, Label label, double extra) {
    const Typesetter& type = context.type;
    const double detail = label.detail.isEmpty() ? 0 : kLabelSpace + type.width(Face::Small, label.detail);
    const double frame = std::max(kLabelLead, label.numberWidth + kLabelSpace) + extra + detail + kLabelTail;
    label.text =
        type.fitted(Face::SmallBold, label.text, std::min(kMaxNameWidth, axis.width - frame - 2), Qt::ElideMiddle);
    label.rect.setSize({std::ceil(frame + type.width(Face::SmallBold, label.text)), labelHeightOf(context)});
    return label;
}

Label labelOfBlock(const RulerContext& context, const Axis& axis, Label label, bool detailed) {
    const Block& block = context.block(label.block);
    label.text = nameOf(context.shown.kernel, block.storage);
    label.detail = detailed ? sizeLine(context.shown, block, context.format()) : QString();
    const double glyph = glyphRoom(glyphOf(context.shown, block));
    return measured(context, axis, std::move(label), glyph);
}

std::vector<Label> labelsOfRegions(const RulerContext& context, const PoolLayout& layout) {
    std::vector<Label> labels;
    for (const Region& region : context.shown.kernel.pools[layout.pool].reserved) {
        if (layout.axis.shows(region.range) && std::ranges::count(layout.namedRegions, &region) == 0) {
            const QPointF anchor(layout.span(region.range, layout.bar).center().x(), layout.bar.bottom());
            labels.push_back(measured(context, layout.axis,
                                      {.kind = Label::Kind::Region,
                                       .anchor = anchor,
                                       .text = oneLine(region.name),
                                       .detail = sizeText(region.range.size(), context.format()),
                                       .range = region.range}));
        }
    }
    return labels;
}

void placeInFlow(std::vector<Label> labels, PoolLayout& layout) {
    const Axis& axis = layout.axis;
    double x = axis.right();
    for (Label& label : labels) {
        if (x + label.rect.width() > axis.right()) {
            x = axis.left;
            layout.bottom += label.rect.height() + (&label == labels.data() ? 5 : 2);
        }
        label.rect.moveBottomLeft({x, layout.bottom});
        x += label.rect.width() + kLabelGap;
        layout.labels.push_back(std::move(label));
    }
}

void placeChips(const RulerContext& context, const std::vector<int>& blocks, PoolLayout& layout) {
    const Axis& axis = layout.axis;
    std::vector<Label> labels;
    Label rest{.kind = Label::Kind::Group};
    for (const int index : blocks) {
        const Block& block = context.block(index);
        const bool isFull = std::ssize(labels) >= kMostNamed;
        if (isFull) {
            rest.members.push_back(block.storage);
        }
        if (!isFull || context.isCurrent(block.storage)) {
            labels.push_back(labelOfBlock(context, axis, {.kind = Label::Kind::Chip, .block = index}, true));
            if (block.offset && axis.shows(*block.offset)) {
                labels.back().anchor = QPointF(axis.x(*block.offset), layout.bar.top());
            }
        }
    }
    if (!rest.members.empty()) {
        rest.text = Ui::tr("%1 more").arg(rest.members.size());
        labels.push_back(measured(context, axis, std::move(rest)));
    }
    placeInFlow(std::move(labels), layout);
}

}  // namespace tileplan::ui
