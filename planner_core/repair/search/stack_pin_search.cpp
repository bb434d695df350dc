#include <algorithm>

#include "planner_core/repair/search/packing.h"
#include "planner_core/repair/search/pin_search.h"
#include "planner_core/repair/search/simulation.h"

// Unpinned items that lie end to end take a known stretch of the pool once it is chosen which they are: its bottom, or
// as much of its top as they add up to. What is left is to pack the pins.
namespace tileplan::search {
namespace {

class StackPinSearch {
public:
    StackPinSearch(const PoolProblem& model, const Loose& loose, Effort& effort)
        : model_(model), effort_(effort), fromZero_(model.rule == UnpinnedRule::FromZero) {
        for (const Piece& piece : piecesOf(model, loose, Copies::Together)) {
            if (loose[piece.item]) {
                order_.push_back(piece.item);
            } else {
                pieces_.push_back(piece);
                keptTop_ = std::max(keptTop_, *piece.start + model.items[piece.item].size);
            }
        }
        if (!fromZero_) {
            std::ranges::stable_sort(order_, std::greater{}, [&](int index) { return model.items[index].size; });
        }
        stacked_.resize(model.items.size());
    }

    PinSearchResult run(int newPins) {
        choose(0, newPins, 0);
        return result_;
    }

private:
    bool choose(std::size_t rank, int budget, Units height) {
        if (!fromZero_ && !mayFitOnTop(rank, budget, height)) {
            return false;
        }
        if (rank == order_.size()) {
            return packPins(height);
        }
        const Item& item = model_.items[order_[rank]];
        const bool canPin = item.canPin && (item.pinned || budget > 0);
        const std::optional<Units> anchor = item.anchors.empty() ? std::nullopt : std::optional(item.anchors.front());
        if (canPin && add({order_[rank], item.space, anchor})) {
            if (choose(rank + 1, item.pinned ? budget : budget - 1, height)) {
                return true;
            }
            pieces_.pop_back();
        }
        // On top of the pins, a freed item lies where it could as well be pinned.
        if (!item.canFree || (!fromZero_ && item.pinned && canPin)) {
            return false;
        }
        if (fromZero_ &&
            (endsRagged(rank) || anchor.value_or(height) != height || !add({order_[rank], item.space, height}))) {
            return false;
        }
        stacked_[order_[rank]] = 1;
        const bool found = choose(rank + 1, budget, height + item.size);
        stacked_[order_[rank]] = 0;
        if (fromZero_) {
            pieces_.pop_back();
        }
        return found;
    }

    /// Whether the stack so far ends where no other item may start.
    bool endsRagged(std::size_t rank) const {
        return std::any_of(order_.begin(), order_.begin() + rank,
                           [&](int index) { return stacked_[index] && model_.items[index].ragged; });
    }

    /// False if the piece is fixed where it cannot lie.
    bool add(const Piece& piece) {
        effort_.spend(pieces_.size() + 1);
        const auto clashes = [&](const Piece& other) {
            return other.start && model_.clash(piece.item, *piece.start, other.item, *other.start);
        };
        if (piece.start &&
            (*piece.start + model_.items[piece.item].size > model_.capacity || std::ranges::any_of(pieces_, clashes))) {
            return false;
        }
        pieces_.push_back(piece);
        return true;
    }

    /// Whether the stack could be low enough, were the largest items pinned: to clear the pins that stay, and to leave
    /// each lane room for what it has below the stack or in it.
    bool mayFitOnTop(std::size_t rank, int budget, Units height) {
        const auto leastStacked = [&](const Lane* outside) {
            effort_.spend(order_.size());
            Units least = 0;
            int pins = budget;
            for (std::size_t at = 0; at < order_.size(); ++at) {
                const Item& item = model_.items[order_[at]];
                if (outside == nullptr || !outside->holds[order_[at]]) {
                    const bool stays = at < rank ? stacked_[order_[at]] != 0 : !item.pinned && pins-- <= 0;
                    least += stays ? item.size : 0;
                }
            }
            return least;
        };
        const auto hasRoom = [&](const Lane& lane) {
            return model_.volume(lane) + leastStacked(&lane) <= model_.capacity;
        };
        return keptTop_ + std::max(height, leastStacked(nullptr)) <= model_.capacity &&
               (!model_.tolerated.empty() || std::ranges::all_of(model_.lanes, hasRoom));
    }

    bool packPins(Units height) {
        std::vector<Piece> pieces = pieces_;
        if (!packPieces(model_, pieces, model_.capacity - (fromZero_ ? 0 : height), effort_)) {
            return false;
        }
        Pins pins(model_.items.size());
        for (const Piece& piece : pieces) {
            pins[piece.item] = stacked_[piece.item] ? std::nullopt : piece.start;
        }
        if (accepts(model_, pins, effort_)) {
            result_.pins = std::move(pins);
            return true;
        }
        // An anchored item in the stack needs the pins to end at one address, which another packing might do.
        result_.proven = false;
        return false;
    }

    const PoolProblem& model_;
    Effort& effort_;
    bool fromZero_;
    /// The loose items, in the order in which they are decided.
    std::vector<int> order_;
    std::vector<Piece> pieces_;
    /// By item.
    std::vector<char> stacked_;
    Units keptTop_ = 0;
    PinSearchResult result_;
};

}  // namespace

PinSearchResult searchStackedPins(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort) {
    return StackPinSearch(model, loose, effort).run(newPins);
}

}  // namespace tileplan::search
