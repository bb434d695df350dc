#include "planner_core/repair/search/packing.h"

#include <algorithm>
#include <utility>

#include "planner_core/repair/search/bin_packing.h"
#include "planner_core/repair/search/skyline.h"

namespace tileplan::search {
namespace {

/// The pieces with no start, in their order, each with the room that the fixed ones leave it.
std::vector<Load> loadsOf(const PoolProblem& model, const std::vector<Piece>& pieces, Units ceiling, Effort& effort) {
    std::vector<Load> loads;
    for (const Piece& piece : pieces) {
        if (piece.start) {
            continue;
        }
        effort.spend(pieces.size());
        Load& load = loads.emplace_back(Load{model.items[piece.item].size});
        std::vector<Stretch> taken;
        int index = 0;
        for (const Piece& other : pieces) {
            if (&other != &piece && spacesMeet(piece.space, other.space) && !model.mayShare(piece.item, other.item)) {
                if (other.start) {
                    taken.push_back({*other.start, *other.start + model.items[other.item].size});
                } else {
                    load.rivals.push_back(index);
                }
            }
            index += other.start ? 0 : 1;
        }
        load.holes = holesBetween(std::move(taken), ceiling);
        std::erase_if(load.holes, [&](Stretch hole) { return hole.size() < load.size; });
    }
    return loads;
}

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
    std::optional starts = std::vector<Units>();
    for (const Lane& lane : model.lanes) {
        starts = packLane(model, lane, pieces, ceiling, effort);
        if (!starts) {
            return false;
        }
    }
    if (!model.isOneLane()) {
        starts = packLoads(loadsOf(model, pieces, ceiling, effort), effort);
    }
    if (!starts) {
        return false;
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
