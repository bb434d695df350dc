#include <algorithm>

#include "planner_core/repair/search/pin_search.h"
#include "planner_core/repair/search/simulation.h"

// Every address that first fit computes is some pin's plus a constant, so each of its decisions bounds the difference
// of two pins. One failed run therefore rules out a whole region of addresses, and the search goes on in what is left.
// Its work does not grow with the size of the pool.
namespace tileplan::search {
namespace {

/// The addresses that some pins may have, as the tightest bound on the difference of each two.
class Region {
public:
    /// Pin n lies in [0, highest[n - 1]].
    explicit Region(const std::vector<Units>& highest) : count_(static_cast<int>(highest.size()) + 1) {
        for (int low = 0; low < count_; ++low) {
            for (int high = 0; high < count_; ++high) {
                most_.push_back(low == 0 || low == high ? 0 : highest[low - 1]);
            }
        }
    }

    Units lowest(int pin) const { return -most(0, pin); }
    bool implies(const Difference& bound) const { return most(bound.low, bound.high) <= bound.most; }

    /// The bound must leave something of the region.
    void narrow(const Difference& bound) {
        for (int low = 0; low < count_; ++low) {
            for (int high = 0; high < count_; ++high) {
                most_[low * count_ + high] =
                    std::min(most(low, high), most(low, bound.low) + bound.most + most(bound.high, high));
            }
        }
    }

private:
    Units most(int low, int high) const { return most_[low * count_ + high]; }

    int count_;
    std::vector<Units> most_;
};

class RegionPinSearch {
public:
    RegionPinSearch(const PoolProblem& model, const Loose& loose, Effort& effort)
        : model_(model), loose_(loose), effort_(effort), pins_(keptPins(model, loose)) {}

    PinSearchResult run(int newPins) { return {choose(0, newPins) ? std::optional(pins_) : std::nullopt}; }

private:
    /// Decides for each loose item from `index` on whether it has a pin.
    bool choose(int index, int budget) {
        while (index < model_.size() && !loose_[index]) {
            ++index;
        }
        if (index == model_.size()) {
            return placeFloating();
        }
        effort_.spend(1);
        const Item& item = model_.items[index];
        if (item.canFree && choose(index + 1, budget)) {
            return true;
        }
        if (!item.canPin || (!item.pinned && budget == 0)) {
            return false;
        }
        const bool floats = item.anchors.empty();
        pins_[index] = floats ? 0 : item.anchors.front();
        if (floats) {
            floating_.push_back(index);
        }
        if (choose(index + 1, item.pinned ? budget : budget - 1)) {
            return true;
        }
        if (floats) {
            floating_.pop_back();
        }
        pins_[index].reset();
        return false;
    }

    bool placeFloating() {
        std::vector<Units> highest(floating_.size());
        std::ranges::transform(floating_, highest.begin(),
                               [&](int index) { return model_.capacity - model_.items[index].size; });
        const auto isPin = [](const std::optional<Units>& pin) { return pin.has_value(); };
        return std::ranges::any_of(pins_, isPin) && searchIn(Region(highest));
    }

    bool searchIn(const Region& whole) {
        const std::size_t cells = (floating_.size() + 1) * (floating_.size() + 1);
        std::vector<Region> regions{whole};
        while (!regions.empty()) {
            Region region = std::move(regions.back());
            regions.pop_back();
            for (int pin = 1; pin <= std::ssize(floating_); ++pin) {
                pins_[floating_[pin - 1]] = region.lowest(pin);
            }
            const std::optional<std::vector<Difference>> failure = explainFailure(model_, pins_, floating_, effort_);
            if (!failure) {
                return true;
            }
            for (const Difference& bound : *failure) {
                if (!region.implies(bound)) {
                    effort_.spend(3 * cells + 20);
                    regions.push_back(region);
                    regions.back().narrow({bound.high, bound.low, -bound.most - 1});
                    region.narrow(bound);
                }
            }
        }
        return false;
    }

    const PoolProblem& model_;
    const Loose& loose_;
    Effort& effort_;
    Pins pins_;
    std::vector<int> floating_;
};

}  // namespace

PinSearchResult searchPinsByRegions(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort) {
    return RegionPinSearch(model, loose, effort).run(newPins);
}

}  // namespace tileplan::search
