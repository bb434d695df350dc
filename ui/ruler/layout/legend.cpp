#include <algorithm>
#include <map>

#include "ui/ruler/layout/labels.h"
#include "ui/ruler/layout/spread.h"
#include "ui/ruler/wording.h"

// A crowded pool is read as a map is: each block has a number, on it or right under it, and a legend has the names.
namespace tileplan::ui {
namespace {

/// Blocks this near to one another have one key.
constexpr double kKeyReach = 18;
constexpr double kKeyStem = 3;
constexpr double kKeyGap = 3;

struct Numbered {
    const Unnamed* block = nullptr;
    int number = 0;
};

/// One for each run of numbers whose blocks lie within `reach`.
std::vector<Label> keysFor(const RulerContext& context, const std::vector<Numbered>& blocks, double reach) {
    std::vector<Label> keys;
    for (auto first = blocks.begin(), last = first; first != blocks.end(); first = ++last) {
        const auto joins = [&](const Numbered& next) {
            return (next.number == last->number + 1 || reach > kKeyReach) &&
                   next.block->anchor().x() < first->block->anchor().x() + reach;
        };
        while (last + 1 != blocks.end() && joins(last[1])) {
            ++last;
        }
        Label key{.kind = Label::Kind::Key, .text = QString::number(first->number), .range = first->block->range};
        for (auto one = first; one <= last; ++one) {
            const ByteRange range = one->block->range;
            key.members.push_back(context.block(one->block->block).storage);
            key.range = {std::min(key.range.begin, range.begin), std::max(key.range.end, range.end)};
            key.target |= one->block->rect;
        }
        if (first == last) {
            key.block = first->block->block;
        } else {
            key.text += (last - first == 1 ? ", " : "–") + QString::number(last->number);
        }
        key.rect.setSize({context.type.width(Face::SmallBold, key.text) + 6, keyHeightOf(context) - kKeyStem});
        keys.push_back(std::move(key));
    }
    return keys;
}

/// In a row that begins at `top`.
void placeKeys(const RulerContext& context, const std::vector<Numbered>& blocks, double top, PoolLayout& layout) {
    const auto widthOf = [](const std::vector<Label>& keys) {
        double width = 0;
        for (const Label& key : keys) {
            width += key.rect.width() + kKeyGap;
        }
        return width;
    };
    std::vector<Label> keys = keysFor(context, blocks, kKeyReach);
    for (int times = 2; keys.size() > 1 && widthOf(keys) > layout.axis.width - 2; times *= 2) {
        keys = keysFor(context, blocks, times * kKeyReach);
    }
    std::vector<LabelSpan> wanted(keys.size());
    std::ranges::transform(keys, wanted.begin(), [](const Label& key) {
        return LabelSpan{key.target.center().x() - key.rect.width() / 2, key.rect.width()};
    });
    const std::vector<double> lefts = spread(wanted, layout.axis.left + 1, layout.axis.right() - 1, kKeyGap);
    for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i].rect.moveTopLeft({lefts[i], top + kKeyStem - 1});
        keys[i].anchor = QPointF(keys[i].target.center().x(), keys[i].target.bottom());
        keys[i].drop = kKeyStem + 1;
        layout.labels.push_back(std::move(keys[i]));
    }
}

}  // namespace

void placeLegend(const RulerContext& context, const PoolModel& model, const std::vector<Unnamed>& unnamed,
                 PoolLayout& layout) {
    std::map<std::pair<int, double>, Piece*> pieces;
    for (Piece& piece : layout.pieces) {
        pieces[{piece.block, piece.rect.top()}] = &piece;
    }
    const double numberWidth = numberWidthOf(context, std::max<int>(static_cast<int>(unnamed.size()), 10));
    std::map<int, std::vector<Numbered>> keyed;
    std::map<int, std::vector<Label>> entries;
    int number = 0;
    for (const Unnamed& one : unnamed) {
        const auto piece = pieces.find({one.block, one.rect.top()});
        if (numberWidthOf(context, ++number) <= one.rect.width() && piece != pieces.end()) {
            piece->second->number = number;
        } else {
            keyed[layout.keyHeight > 0 ? one.phase : 0].push_back({&one, number});
        }
        entries[one.phase].push_back(labelOfBlock(context, layout.axis,
                                                  {.kind = Label::Kind::Entry,
                                                   .block = one.block,
                                                   .range = one.range,
                                                   .number = QString::number(number),
                                                   .numberWidth = numberWidth,
                                                   .target = one.rect},
                                                  false));
    }
    for (auto& [lane, blocks] : keyed) {
        if (layout.keyHeight > 0) {
            placeKeys(context, blocks, layout.laneTops[lane + 1] - layout.keyHeight, layout);
        } else {
            std::ranges::stable_sort(blocks, {}, [](const Numbered& one) { return one.block->anchor().x(); });
            placeKeys(context, blocks, layout.bottom + 1, layout);
            layout.bottom += keyHeightOf(context) - 2;
        }
    }
    for (Label& region : labelsOfRegions(context, layout)) {
        region.anchor.reset();
        entries.rbegin()->second.push_back(std::move(region));
    }
    for (auto& [lane, labels] : entries) {
        const std::size_t first = layout.labels.size();
        placeInFlow(std::move(labels), layout);
        if (model.isPhased) {
            layout.legendParts.emplace_back(oneLine(model.lanes[lane].label), layout.labels[first].rect.center().y());
        }
    }
}

}  // namespace tileplan::ui
