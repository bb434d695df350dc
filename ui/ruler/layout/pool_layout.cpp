#include "ui/ruler/layout/pool_layout.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/hardware/banks.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/labels.h"
#include "ui/ruler/paint/block_look.h"
#include "ui/ruler/wording.h"

namespace tileplan::ui {
namespace {

/// No name fits a narrower block.
constexpr double kLeastNamedWidth = 16;
/// The most room that a start with no size gets for its name.
constexpr double kPostWidth = 120;
constexpr double kOverviewWidth = 170;

/// Joins the faults that touch, under the graver severity.
void merge(std::vector<Fault>& faults) {
    std::ranges::sort(faults, {}, &Fault::range);
    std::size_t kept = 0;
    for (const Fault& fault : faults) {
        if (kept > 0 && fault.range.begin < faults[kept - 1].range.end) {
            Fault& last = faults[kept - 1];
            last = {{last.range.begin, std::max(last.range.end, fault.range.end)},
                    std::min(last.severity, fault.severity)};
        } else {
            faults[kept++] = fault;
        }
    }
    faults.resize(kept);
}

class Layouter {
public:
    Layouter(const RulerContext& context, const PoolModel& model, const PoolPlace& place)
        : context_(context), model_(model), place_(place), rowHeight_(context.type.height(Face::Name) + 2) {
        layout_.pool = model.pool;
        layout_.axis = place.axis;
        layout_.collapsed = place.collapsed;
        layout_.whole = place.whole;
    }

    PoolLayout run() {
        placeHeading();
        if (place_.collapsed) {
            placeCollapsed();
            return std::move(layout_);
        }
        placeBands();
        placeSeats();
        nameRegions();
        markFaults();
        if (const Diagnostic* problem = place_.closeUp) {
            const auto isIn = [&](const Unnamed& one, const Diagnostic& error) {
                return std::ranges::count(error.storages, context_.block(one.block).storage) > 0;
            };
            std::erase_if(unnamed_, [&](const Unnamed& one) {
                return std::ranges::none_of(model_.problems,
                                            [&](int index) { return isIn(one, context_.problem(index)); });
            });
            std::ranges::stable_partition(unnamed_, [&](const Unnamed& one) { return isIn(one, *problem); });
            placeCallouts(context_, unnamed_, layout_);
            return std::move(layout_);
        }
        placeGhosts();
        placeHandles();
        if (const auto& preview = context_.state.preview; preview && preview->arrows && anyMoved()) {
            layout_.arrowsTop = layout_.bottom + 3;
            layout_.bottom += kArrowDepth + 6;
        }
        placeNames(context_, model_, unnamed_, layout_);
        if (place_.unfolded && hasLifetimes(context_.shown.kernel)) {
            layout_.timeline = layOutTimeline(context_, model_, layout_);
            layout_.bottom = layout_.timeline->summaryRect.bottom();
        }
        std::vector<int> chips = placeParked();
        chips.insert(chips.end(), model_.loose.begin(), model_.loose.end());
        placeChips(context_, chips, layout_);
        placeNotes(context_, model_, layout_);
        return std::move(layout_);
    }

private:
    void placeHeading() {
        const Typesetter& type = context_.type;
        layout_.heading = {place_.margin, place_.top, layout_.axis.right() - place_.margin,
                           place_.closeUp != nullptr ? 0 : type.height(Face::Title) + 2};
        if (place_.closeUp != nullptr) {
            return;
        }
        QRectF row = layout_.heading.adjusted(0, 1, 0, -1);
        const auto takeRight = [&](double width) {
            const QRectF taken(row.right() - width, row.top(), width, row.height());
            row.setRight(taken.left() - 4);
            return taken;
        };
        const double name = type.width(Face::Title, oneLine(context_.shown.kernel.pools[model_.pool].name));
        layout_.collapseButton = {row.left() - 4, row.top(), kCollapseWidth + name + 8, row.height()};
        layout_.wholeButton = takeRight(row.height());
        const double overview = std::min(kOverviewWidth, layout_.axis.width / 4);
        if (hasLifetimes(context_.shown.kernel) && !place_.collapsed) {
            layout_.unfoldButton = takeRight(type.width(Face::Small, unfoldCaption()) + 22);
        }
        if (place_.zoomed && !place_.collapsed) {
            layout_.resetButton = takeRight(row.height());
        }
        if (place_.zoomed || place_.collapsed) {
            layout_.overview = takeRight(overview).adjusted(0, 2, 0, -2);
        }
    }

    /// The bar is there, with no height.
    void placeCollapsed() {
        layout_.bottom = layout_.heading.bottom();
        layout_.bar = {layout_.axis.left, layout_.bottom, layout_.axis.width, 0};
        layout_.laneTops.assign(model_.lanes.size() + 1, layout_.bottom);
    }

    void placeBands() {
        const Axis& axis = layout_.axis;
        const Typesetter& type = context_.type;
        const bool isCloseUp = place_.closeUp != nullptr;
        layout_.theirStrip = {axis.left, layout_.heading.bottom(), axis.width, 0};
        if (!isCloseUp && model_.theirRows > 0) {
            placeTheirs();
        }
        layout_.scale = {axis.left, layout_.theirStrip.bottom(), axis.width, type.height(Face::Small) + 5};
        const double laneHeight = model_.lanes.size() > 1 ? place_.barHeight - 2 : place_.barHeight;
        layout_.keyHeight = model_.isPhased && !isCloseUp && isAnySeatNarrow() ? keyHeightOf(context_) : 0;
        layout_.laneTops = {layout_.scale.bottom()};
        for (const Lane& lane : model_.lanes) {
            layout_.laneTops.push_back(layout_.laneTops.back() + layout_.keyHeight +
                                       std::round(std::max(laneHeight, lane.rows * rowHeight_ + 2 * kLaneInset)));
        }
        layout_.bottom = layout_.laneTops.back();
        layout_.bar = {QPointF(axis.left, layout_.scale.bottom()), QPointF(axis.right(), layout_.bottom)};
        const Kernel& kernel = context_.shown.kernel;
        if (!isCloseUp && context_.state.options.banks && banksOf(kernel.target, kernel.pools[model_.pool].name)) {
            layout_.banks = {axis.left, layout_.bottom + 2, axis.width, type.height(Face::Small) + 1};
            layout_.bottom = layout_.banks.bottom();
        }
    }

    /// On the whole ruler, so that no zoom or drag changes the answer, and with it the height of the lanes.
    bool isAnySeatNarrow() const {
        const double widest = numberWidthOf(context_, kMostNamed);
        return std::ranges::any_of(model_.seats, [&](const Seat& seat) {
            return static_cast<double>(seat.range.size()) * layout_.axis.width <
                   widest * static_cast<double>(model_.home);
        });
    }

    double stripHeight(int rows) const {
        return std::round(rows * (context_.type.height(Face::Small) + 3) + 2 * kLaneInset + 2);
    }

    void placeGhosts() {
        if (model_.ghostRows == 0) {
            return;
        }
        layout_.ghostStrip = {layout_.axis.left, layout_.bottom + 2, layout_.axis.width, stripHeight(model_.ghostRows)};
        layout_.bottom = layout_.ghostStrip.bottom();
        for (const Seat& seat : model_.ghosts) {
            const QRectF rect = rowOf(seat, layout_.span(seat.range, layout_.ghostStrip));
            // Of those that fall on the same few pixels, one is drawn for all.
            if (layout_.axis.shows(seat.range) && (layout_.ghosts.empty() || rect.width() > kLeastWidth ||
                                                   !layout_.ghosts.back().rect.contains(rect.center()))) {
                layout_.ghosts.push_back({seat.block, rect});
            }
        }
    }

    /// The seat's row of `stretch`, which is its part of a lane.
    static QRectF rowOf(const Seat& seat, const QRectF& stretch) {
        const QRectF lane = stretch.adjusted(0, kLaneInset, 0, -kLaneInset);
        const double pitch = (lane.height() + 1) / seat.rows;
        return {lane.left(), lane.top() + seat.row * pitch, lane.width(), pitch - 1};
    }

    QRectF rectOf(const Seat& seat) const {
        return rowOf(seat, layout_.span(seat.range, seat.lanes).adjusted(0, 0, 0, -layout_.keyHeight));
    }

    void placeTheirs() {
        QRectF& strip = layout_.theirStrip;
        strip.translate(0, 2);
        strip.setHeight(stripHeight(model_.theirRows));
        const std::vector<Seat>& seats = model_.theirs;
        for (auto seat = seats.begin(); seat != seats.end(); ++seat) {
            if (!layout_.axis.shows(seat->range)) {
                continue;
            }
            QRectF rect = rowOf(*seat, layout_.span(seat->range, strip));
            if (!context_.comparison()->theirs[seat->block].bytes) {
                const auto next = std::ranges::lower_bound(seats, seat->range.end, {},
                                                           [](const Seat& other) { return other.range.begin; });
                const double limit = next == seats.end() ? strip.right() : layout_.span(next->range, strip).left();
                rect.setWidth(std::clamp(limit - rect.left(), kLeastWidth, kPostWidth));
            }
            layout_.theirPieces.push_back({seat->block, rect});
        }
    }

    bool fitsName(const Block& block, double width) const {
        if (width < kLeastNamedWidth) {
            return false;
        }
        const QString name = nameOf(context_.shown.kernel, block.storage);
        return width >= kMaxNameWidth + 2 * kGlyphSize ||
               2 * kTextInset - 2 + glyphRoom(glyphOf(context_.shown, block)) + context_.type.width(Face::Name, name) <=
                   width;
    }

    bool fitsTightly(const Block& block, const QRectF& rect) const {
        return rect.width() >= kLeastNamedWidth &&
               (context_.holdsTwoLines(rect.height()) || !glyphOf(context_.shown, block)) &&
               context_.type.width(Face::Small, nameOf(context_.shown.kernel, block.storage)) + 2 * kTightInset <=
                   rect.width();
    }

    void placeSeats() {
        std::vector<Piece> slim;
        std::array<double, kMaxRows + 1> rowEnds{};
        int lane = 0;
        for (const Seat& seat : model_.seats) {
            if (lane != seat.lanes.first) {
                lane = seat.lanes.first;
                rowEnds = {};
                pile_ = -1;
            }
            if (!layout_.axis.shows(seat.range)) {
                continue;
            }
            const Block& block = context_.block(seat.block);
            const bool current = context_.isCurrent(block.storage);
            const QRectF rect = rectOf(seat);
            if (seat.row == kMaxRows) {
                addToPile(seat, rect);
            }
            const bool buried = seat.row == kMaxRows && !current;
            const bool roomy = !buried && fitsName(block, rect.width());
            const bool tight = !roomy && !buried && !block.broken && fitsTightly(block, rect);
            const bool named = roomy || tight;
            if (!named && !seat.repeated) {
                unnamed_.push_back({seat.block, seat.range, rect, model_.isPhased ? lane : 0});
            }
            // Of blocks that fall on the same few pixels, one is drawn for all: a broken one, if there is any.
            const bool isSlim = rect.width() <= kLeastWidth;
            const bool outranks = block.broken && !slim.empty() && !context_.block(slim.back().block).broken;
            if (!buried && (!isSlim || current || outranks || rect.center().x() >= rowEnds[seat.row])) {
                (isSlim ? slim : layout_.pieces)
                    .push_back({Piece::Kind::Seated, seat.block, seat.range, rect, named, tight});
                rowEnds[seat.row] = isSlim ? rect.right() : 0;
            }
        }
        layout_.pieces.insert(layout_.pieces.end(), slim.begin(), slim.end());
        for (Label& pile : layout_.labels) {
            pile.text = Ui::tr("%1 more").arg(pile.members.size());
        }
    }

    void addToPile(const Seat& seat, const QRectF& rect) {
        if (pile_ < 0 || rect.left() > layout_.labels[pile_].rect.right()) {
            pile_ = static_cast<int>(layout_.labels.size());
            layout_.labels.push_back({.kind = Label::Kind::Pile, .rect = rect});
        }
        Label& pile = layout_.labels[pile_];
        pile.rect.setRight(std::max(pile.rect.right(), rect.right()));
        pile.members.push_back(context_.block(seat.block).storage);
    }

    void nameRegions() {
        for (const Region& region : context_.shown.kernel.pools[model_.pool].reserved) {
            const double needed = context_.type.width(Face::SmallBold, oneLine(region.name)) + 2 * kTextInset;
            const QRectF rect = layout_.span(region.range, layout_.bar);
            const auto covers = [&](const Piece& piece) {
                return std::abs(piece.rect.center().x() - rect.center().x()) < (piece.rect.width() + needed) / 2 - 1;
            };
            if (layout_.axis.shows(region.range) && rect.width() >= needed &&
                std::ranges::none_of(layout_.pieces, covers)) {
                layout_.namedRegions.push_back(&region);
            }
        }
    }

    void markFaults() {
        if (model_.problems.empty()) {
            return;
        }
        std::vector<std::pair<StorageId, Piece*>> byStorage;
        byStorage.reserve(layout_.pieces.size());
        for (Piece& piece : layout_.pieces) {
            byStorage.emplace_back(context_.block(piece.block).storage, &piece);
        }
        std::ranges::sort(byStorage);
        for (const int index : model_.problems) {
            const Diagnostic& problem = context_.problem(index);
            if (problem.severity == Severity::Hint) {
                continue;
            }
            if (problem.storages.empty() && problem.range && layout_.axis.shows(*problem.range)) {
                layout_.faults.push_back({*problem.range, problem.severity});
            }
            for (const StorageId id : problem.storages) {
                for (const auto& [storage, piece] :
                     std::ranges::equal_range(byStorage, id, {}, &std::pair<StorageId, Piece*>::first)) {
                    const ByteRange bytes =
                        faultyBytes(context_.shown, problem, context_.block(piece->block)).intersection(piece->range);
                    if (!bytes.empty() && problem.code != Code::Misaligned) {
                        piece->faults.push_back({bytes, problem.severity});
                    }
                }
            }
        }
        for (Piece& piece : layout_.pieces) {
            merge(piece.faults);
        }
    }

    void placeHandles() {
        const double top = layout_.bottom + 2;
        const double height = context_.type.height(Face::Small) + 2;
        std::vector<Piece> handles;
        for (const Piece& tile : layout_.pieces) {
            if (context_.shown.kernel.storages[context_.block(tile.block).storage].scale.handle == kNoStorage) {
                continue;
            }
            QRectF rect = layout_.span(tile.range, top, top + height);
            for (const Piece& earlier : handles) {
                if (earlier.rect.adjusted(kLeastWidth, 0, -kLeastWidth, 0).intersects(rect)) {
                    rect.moveTop(earlier.rect.bottom() + 1);
                }
            }
            handles.push_back({Piece::Kind::ScaleHandle, tile.block, tile.range, rect});
            layout_.bottom = std::max(layout_.bottom, rect.bottom());
        }
        layout_.pieces.insert(layout_.pieces.end(), handles.begin(), handles.end());
    }

    /// Returns the blocks that are too narrow for their names.
    std::vector<int> placeParked() {
        std::vector<int> unnamed;
        for (const Parked& parked : model_.parked) {
            if (!layout_.axis.shows(parked.range)) {
                continue;
            }
            const Block& block = context_.block(parked.block);
            const QRectF rect = layout_.span(parked.range, layout_.bottom + 6, layout_.bottom + 12 + rowHeight_);
            const Fault excess{{parked.hole.end, parked.range.end}, block.broken ? Severity::Error : Severity::Doubt};
            layout_.pieces.push_back({Piece::Kind::Parked,
                                      parked.block,
                                      parked.range,
                                      rect,
                                      fitsName(block, rect.width()),
                                      false,
                                      {excess}});
            layout_.bottom = rect.bottom();
            unnamed.insert(unnamed.end(), layout_.pieces.back().named ? 0 : 1, parked.block);
        }
        return unnamed;
    }

    bool anyMoved() const {
        return std::ranges::any_of(context_.shown.outcome.pools[model_.pool].blocks, [&](int index) {
            const Block& before = context_.state.outcome.blocks[index];
            return before.offset && context_.block(index).offset && before.offset != context_.block(index).offset;
        });
    }

    const RulerContext& context_;
    const PoolModel& model_;
    const PoolPlace& place_;
    double rowHeight_;
    PoolLayout layout_;
    std::vector<Unnamed> unnamed_;
    /// The label of the pile that the next piled seat may join.
    int pile_ = -1;
};

}  // namespace

QRectF PoolLayout::span(ByteRange range, double top, double bottom) const {
    const double left = std::clamp(axis.x(range.begin), axis.left, axis.right());
    const double right = std::clamp(axis.x(range.end), left, axis.right());
    if (right - left >= kLeastWidth) {
        return {left, top, right - left, bottom - top};
    }
    return {std::min(left, axis.right() - kLeastWidth), top, kLeastWidth, bottom - top};
}

QRectF PoolLayout::span(ByteRange range, LaneSpan lanes) const {
    return span(range, laneTops[lanes.first], laneTops[lanes.first + lanes.count]);
}

QRectF PoolLayout::rectOf(const Outcome& outcome, StorageId storage) const {
    for (const Piece& piece : pieces) {
        if (outcome.blocks[piece.block].storage == storage) {
            return piece.rect;
        }
    }
    for (const Label& label : labels) {
        if (label.block >= 0 && outcome.blocks[label.block].storage == storage) {
            return label.rect;
        }
    }
    return {};
}

PoolLayout layOutPool(const RulerContext& context, const PoolModel& model, const PoolPlace& place) {
    return Layouter(context, model, place).run();
}

}  // namespace tileplan::ui
