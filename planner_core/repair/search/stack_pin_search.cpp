#include <algorithm>

#include "planner_core/repair/search/packing.h"
#include "planner_core/repair/search/pin_search.h"

// Unpinned items that lie end to end take a known stretch of the pool once it is chosen which they are: its bottom, or
// as much of its top as they add up to. What is left is to pack the pins.
namespace tileplan::search {
namespace {

/// Decides for one loose item after another whether it is pinned or stacked.
class StackPinSearch {
public:
    StackPinSearch(const PoolProblem& model, const Loose& loose, Effort& effort)
        : model_(model), effort_(effort), stacked_(model.items.size()) {
        for (const Piece& piece : piecesOf(model, loose, Copies::Together)) {
            if (loose[piece.item]) {
                order_.push_back(piece.item);
            } else {
                pieces_.push_back(piece);
            }
        }
    }
    virtual ~StackPinSearch() = default;

    PinSearchResult run(int newPins) {
        choose(0, newPins, 0);
        return result_;
    }

protected:
    /// False if no choice for the items from `rank` on can succeed.
    virtual bool mayFit(std::size_t /*rank*/, int /*budget*/, Units /*height*/) { return true; }
    /// Calls stack() if the item may lie in the stack.
    virtual bool tryStacking(std::size_t rank, int budget, Units height) = 0;
    /// The highest end that a pin may have beside a stack of this height.
    virtual Units ceiling(Units height) const = 0;

    bool stack(std::size_t rank, int budget, Units height) {
        stacked_[order_[rank]] = 1;
        const bool found = choose(rank + 1, budget, height + model_.items[order_[rank]].size);
        stacked_[order_[rank]] = 0;
        return found;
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

    const PoolProblem& model_;
    Effort& effort_;
    /// The loose items, in the order in which they are decided.
    std::vector<int> order_;
    std::vector<Piece> pieces_;
    /// By item.
    std::vector<char> stacked_;

private:
    bool choose(std::size_t rank, int budget, Units height) {
        if (!mayFit(rank, budget, height)) {
            return false;
        }
        if (rank == order_.size()) {
            return packPins(height);
        }
        const Item& item = model_.items[order_[rank]];
        const std::optional<Units> anchor = item.anchors.empty() ? std::nullopt : std::optional(item.anchors.front());
        if (item.canPin && (item.pinned || budget > 0) && add({order_[rank], item.space, anchor})) {
            if (choose(rank + 1, item.pinned ? budget : budget - 1, height)) {
                return true;
            }
            pieces_.pop_back();
        }
        return item.canFree && tryStacking(rank, budget, height);
    }

    bool packPins(Units height) {
        std::vector<Piece> pieces = pieces_;
        if (!packPieces(model_, pieces, ceiling(height), effort_)) {
            return false;
        }
        Pins pins(model_.items.size());
        for (const Piece& piece : pieces) {
            pins[piece.item] = stacked_[piece.item] ? std::nullopt : piece.start;
        }
        if (model_.rule->accepts(model_, pins, effort_)) {
            result_.pins = std::move(pins);
            return true;
        }
        // An anchored item in the stack needs the pins to end at one address, which another packing might do.
        result_.proven = false;
        return false;
    }

    PinSearchResult result_;
};

class TopStackSearch final : public StackPinSearch {
public:
    TopStackSearch(const PoolProblem& model, const Loose& loose, Effort& effort)
        : StackPinSearch(model, loose, effort) {
        for (const Piece& piece : pieces_) {
            keptTop_ = std::max(keptTop_, *piece.start + model.items[piece.item].size);
        }
        std::ranges::stable_sort(order_, std::greater{}, [&](int index) { return model.items[index].size; });
    }

private:
    /// Whether the stack could be low enough, were the largest items pinned: to clear the pins that stay, and to leave
    /// each lane room for what it has below the stack or in it.
    bool mayFit(std::size_t rank, int budget, Units height) override {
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

    bool tryStacking(std::size_t rank, int budget, Units height) override {
        // On top of the pins, a freed item lies where it could as well be pinned.
        const Item& item = model_.items[order_[rank]];
        return (!item.pinned || !item.canPin) && stack(rank, budget, height);
    }

    Units ceiling(Units height) const override { return model_.capacity - height; }

    Units keptTop_ = 0;
};

class BottomStackSearch final : public StackPinSearch {
public:
    using StackPinSearch::StackPinSearch;

private:
    bool tryStacking(std::size_t rank, int budget, Units height) override {
        const Item& item = model_.items[order_[rank]];
        if (endsRagged(rank) || (!item.anchors.empty() && item.anchors.front() != height) ||
            !add({order_[rank], item.space, height})) {
            return false;
        }
        const bool found = stack(rank, budget, height);
        pieces_.pop_back();
        return found;
    }

    Units ceiling(Units /*height*/) const override { return model_.capacity; }

    /// Whether the stack so far ends where no other item may start.
    bool endsRagged(std::size_t rank) const {
        return std::any_of(order_.begin(), order_.begin() + rank,
                           [&](int index) { return stacked_[index] && model_.items[index].ragged; });
    }
};

}  // namespace

PinSearchResult searchPinsBelowStack(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort) {
    return TopStackSearch(model, loose, effort).run(newPins);
}

PinSearchResult searchPinsAboveStack(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort) {
    return BottomStackSearch(model, loose, effort).run(newPins);
}

}  // namespace tileplan::search
