#include "planner_core/repair/search/packing.h"

#include <algorithm>
#include <utility>

#include "planner_core/repair/search/bin_packing.h"

namespace tileplan::search {
namespace {

/// Packing where some pieces may share. Any packing can be pushed down until each piece, taken by rising address, lies
/// at the lowest place that those before it leave; so only such orders are tried.
class SharedPacking {
public:
    SharedPacking(const PoolProblem& model, std::vector<Piece>& pieces, Units ceiling, Effort& effort)
        : model_(model), pieces_(pieces), ceiling_(ceiling), effort_(effort) {
        for (int index = 0; std::cmp_less(index, pieces.size()); ++index) {
            (pieces[index].start ? placed_ : open_).push_back(index);
        }
        std::ranges::sort(placed_, {}, [&](int index) { return *pieces[index].start; });
        std::ranges::stable_sort(open_, std::greater{}, [&](int index) { return sizeOf(index); });
    }

    bool largestFirst() {
        std::size_t count = 0;
        for (; count < open_.size(); ++count) {
            const Units start = lowestStart(open_[count]);
            if (start + sizeOf(open_[count]) > ceiling_) {
                break;
            }
            put(open_[count], start);
        }
        if (count == open_.size()) {
            return true;
        }
        while (count > 0) {
            lift(open_[--count]);
        }
        return false;
    }

    bool exhaustively() {
        twinBefore_.assign(open_.size(), -1);
        for (std::size_t rank = 1; rank < open_.size(); ++rank) {
            for (std::size_t other = rank; other-- > 0 && twinBefore_[rank] < 0;) {
                twinBefore_[rank] = areTwins(open_[rank], open_[other]) ? open_[other] : -1;
            }
        }
        return placeAfter({0, -1});
    }

private:
    /// A start, and a position in open_.
    using Step = std::pair<Units, int>;

    Units sizeOf(int piece) const { return model_.items[pieces_[piece].item].size; }
    bool collide(int a, int b) const {
        return spacesMeet(pieces_[a].space, pieces_[b].space) && !model_.mayShare(pieces_[a].item, pieces_[b].item);
    }

    bool areTwins(int a, int b) {
        bool alike = sizeOf(a) == sizeOf(b);
        for (int other = 0; alike && std::cmp_less(other, pieces_.size()); ++other) {
            effort_.spend(1);
            alike = other == a || other == b || collide(a, other) == collide(b, other);
        }
        return alike;
    }

    Units lowestStart(int piece) {
        effort_.spend(placed_.size() + 1);
        Units start = 0;
        for (const int other : placed_) {
            if (start + sizeOf(piece) <= *pieces_[other].start) {
                break;
            }
            if (collide(piece, other)) {
                start = std::max(start, *pieces_[other].start + sizeOf(other));
            }
        }
        return start;
    }

    void put(int piece, Units start) {
        pieces_[piece].start = start;
        const auto startOf = [&](int index) { return *pieces_[index].start; };
        placed_.insert(std::ranges::upper_bound(placed_, start, {}, startOf), piece);
    }

    void lift(int piece) {
        pieces_[piece].start.reset();
        std::erase(placed_, piece);
    }

    bool hasRoomAbove(const Lane& lane, Units floor) {
        effort_.spend(4 * pieces_.size());
        std::vector<Stretch> taken{{0, floor}};
        for (const int piece : placed_) {
            if (isIn(lane, pieces_[piece])) {
                taken.push_back({*pieces_[piece].start, *pieces_[piece].start + sizeOf(piece)});
            }
        }
        std::vector<Units> bins;
        for (const Stretch& hole : holesBetween(std::move(taken), ceiling_)) {
            bins.push_back(hole.size());
        }
        std::ranges::sort(bins);
        std::vector<Units> sizes;
        for (std::size_t rank = open_.size(); rank-- > 0;) {
            if (!pieces_[open_[rank]].start && isIn(lane, pieces_[open_[rank]])) {
                sizes.push_back(sizeOf(open_[rank]));
            }
        }
        return binsMayHold(bins, sizes, effort_);
    }

    bool placeAfter(Step last) {
        if (placed_.size() == pieces_.size()) {
            return true;
        }
        std::vector<Step> steps;
        Units lowestEnd = ceiling_;
        for (int rank = 0; std::cmp_less(rank, open_.size()); ++rank) {
            if (pieces_[open_[rank]].start) {
                continue;
            }
            const Step step{lowestStart(open_[rank]), rank};
            const Units end = step.first + sizeOf(open_[rank]);
            if (end > ceiling_) {
                return false;
            }
            lowestEnd = std::min(lowestEnd, end);
            if (step > last && (twinBefore_[rank] < 0 || pieces_[twinBefore_[rank]].start)) {
                steps.push_back(step);
            }
        }
        // A piece that fits wholly below the next one should have come before it.
        std::erase_if(steps, [&](Step step) { return step.first >= lowestEnd; });
        std::ranges::sort(steps);
        const auto hasRoom = [&](const Lane& lane) { return hasRoomAbove(lane, steps.front().first); };
        if (steps.empty() || !std::ranges::all_of(model_.lanes, hasRoom)) {
            return false;
        }
        for (const Step& step : steps) {
            put(open_[step.second], step.first);
            if (placeAfter(step)) {
                return true;
            }
            lift(open_[step.second]);
        }
        return false;
    }

    const PoolProblem& model_;
    std::vector<Piece>& pieces_;
    Units ceiling_;
    Effort& effort_;
    /// Indices into pieces_: by rising start, and those to be placed by falling size.
    std::vector<int> placed_;
    std::vector<int> open_;
    /// For each of open_, an earlier piece that it could change places with; -1 for none.
    std::vector<int> twinBefore_;
};

}  // namespace

std::vector<Piece> piecesOf(const PoolProblem& model, const Loose& loose, Copies copies) {
    std::vector<Piece> pieces;
    pieces.reserve(model.items.size());
    for (int index = 0; index < model.size(); ++index) {
        const Item& item = model.items[index];
        if (!loose[index]) {
            pieces.push_back({index, item.space, item.home});
        } else if (item.anchors.empty() && copies == Copies::Together) {
            pieces.push_back({index, item.space, std::nullopt});
        } else {
            for (std::size_t copy = 0; copy < item.copies.size(); ++copy) {
                pieces.push_back({index, item.copies[copy],
                                  item.anchors.empty() ? std::nullopt : std::optional(item.anchors[copy])});
            }
        }
    }
    return pieces;
}

bool isIn(const Lane& lane, const Piece& piece) {
    return lane.holds[piece.item] && spacesMeet(lane.space, piece.space);
}

std::optional<std::vector<Units>> packLane(const PoolProblem& model, const Lane& lane, const std::vector<Piece>& pieces,
                                           Units ceiling, Effort& effort) {
    std::vector<Stretch> taken;
    std::vector<Units> sizes;
    taken.reserve(pieces.size() + 1);
    sizes.reserve(pieces.size());
    for (const Piece& piece : pieces) {
        const Units size = model.items[piece.item].size;
        if (isIn(lane, piece) && piece.start) {
            taken.push_back({*piece.start, *piece.start + size});
        } else if (isIn(lane, piece)) {
            sizes.push_back(size);
        }
    }
    return packHoles(holesBetween(std::move(taken), ceiling), sizes, effort);
}

bool fixedPiecesFit(const PoolProblem& model, std::vector<Piece> pieces, Effort& effort) {
    effort.spend(5 * pieces.size());
    std::erase_if(pieces, [](const Piece& piece) { return !piece.start; });
    std::ranges::sort(pieces, {}, [](const Piece& piece) { return *piece.start; });
    for (auto piece = pieces.begin(); piece != pieces.end(); ++piece) {
        const Units end = *piece->start + model.items[piece->item].size;
        if (end > model.capacity) {
            return false;
        }
        for (auto other = piece + 1; other != pieces.end() && *other->start < end; ++other) {
            effort.spend(1);
            if (spacesMeet(piece->space, other->space) &&
                model.clash(piece->item, *piece->start, other->item, *other->start)) {
                return false;
            }
        }
    }
    return true;
}

bool packPieces(const PoolProblem& model, std::vector<Piece>& pieces, Units ceiling, Effort& effort) {
    std::optional<std::vector<Units>> starts;
    for (const Lane& lane : model.lanes) {
        starts = packLane(model, lane, pieces, ceiling, effort);
        if (!starts) {
            return false;
        }
    }
    if (!model.isOneLane()) {
        SharedPacking packing(model, pieces, ceiling, effort);
        return packing.largestFirst() || packing.exhaustively();
    }
    auto next = starts->begin();
    for (Piece& piece : pieces) {
        if (!piece.start) {
            piece.start = *next++;
        }
    }
    return true;
}

}  // namespace tileplan::search
