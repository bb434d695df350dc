#include <algorithm>
#include <limits>
#include <numeric>
#include <string>
#include <unordered_map>

#include "planner_core/repair/search/bin_packing.h"
#include "planner_core/repair/search/pin_search.h"
#include "planner_core/repair/search/simulation.h"

// The pins that stay leave holes, and the pins put into a hole cut it into gaps of any sizes that add up. First fit
// fills the gaps from the lowest: each takes, in allocation order, the items that still fit. So a gap can be described
// by what it takes, provided that it can be made too short for each item that it ignores; an item for which it
// cannot must be pinned. No address is tried: the pins' addresses follow at the end.
namespace tileplan::search {
namespace {

/// The most bytes that the record of dead ends takes.
constexpr std::size_t kMaxRemembered = 100'000'000;
/// How many layouts may fail on an open count or an anchor before the search leaves them to a better one.
constexpr int kMaxFailedLayouts = 50;

constexpr Units kUnbounded = std::numeric_limits<Units>::max();

class GapPinSearch {
public:
    GapPinSearch(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort)
        : model_(model), effort_(effort), kept_(keptPins(model, loose)), budget_(newPins) {
        std::vector<Stretch> taken;
        for (int index = 0; index < model.size(); ++index) {
            const Item& item = model.items[index];
            if (kept_[index]) {
                taken.push_back({*kept_[index], *kept_[index] + item.size});
                continue;
            }
            entries_.push_back({index, item.size, item.canPin && item.anchors.empty()});
            anchored_ = anchored_ || !item.anchors.empty();
            states_.push_back(item.pinned ? kFloating : kFree);
            floating_ += item.pinned ? 1 : 0;
            slack_ -= item.size;
        }
        for (const Stretch& span : holesBetween(std::move(taken), model.capacity)) {
            holes_.push_back({span});
            slack_ += span.size();
        }
        if (holes_.empty()) {
            holes_.emplace_back();
        }
        bySize_.resize(entries_.size());
        std::iota(bySize_.begin(), bySize_.end(), 0);
        std::ranges::stable_sort(bySize_, std::greater{}, [&](int entry) { return entries_[entry].size; });
    }

    PinSearchResult run() {
        if (slack_ >= 0) {
            enter(0);
        }
        return {found_, refusals_ == 0 && (!anchored_ || budget_ == 0)};
    }

private:
    /// Left to first fit; pinned, at an address yet to be chosen; in a hole.
    static constexpr char kFree = 0;
    static constexpr char kFloating = 1;
    static constexpr char kPlaced = 2;

    struct Entry {
        int item = 0;
        Units size = 0;
        bool canPin = true;
        /// Once placed: in which hole, and in which of its gaps; -1 for a pin.
        int hole = -1;
        int gap = -1;
    };
    struct Hole {
        Stretch span;
        int gaps = 0;
        int pins = 0;
        /// Once it is settled, how much each gap may leave empty. The last is for gaps that take nothing.
        std::vector<Units> spare;
    };
    /// How much a gap may leave empty, and the entry that would enter it otherwise.
    struct Spare {
        Units units = kUnbounded;
        int entry = -1;
    };

    int count() const { return static_cast<int>(entries_.size()); }
    bool isInGap(int entry, int hole, int gap) const {
        return states_[entry] == kPlaced && entries_[entry].hole == hole && entries_[entry].gap == gap;
    }

    void setState(int entry, char state) {
        floating_ += (state == kFloating ? 1 : 0) - (states_[entry] == kFloating ? 1 : 0);
        states_[entry] = state;
    }

    /// Runs `next` with the entry in a gap, or pinned in the hole. Like all the steps, true ends the search.
    template <typename Next>
    bool withPlaced(int entry, int hole, int gap, const Next& next) {
        const char before = states_[entry];
        setState(entry, kPlaced);
        entries_[entry].hole = hole;
        entries_[entry].gap = gap;
        const bool done = next();
        setState(entry, before);
        return done;
    }

    template <typename Next>
    bool withNewPin(int entry, const Next& next) {
        if (budget_ == 0 || !entries_[entry].canPin) {
            return false;
        }
        --budget_;
        setState(entry, kFloating);
        const bool done = next();
        setState(entry, kFree);
        ++budget_;
        return done;
    }

    bool enter(int hole) {
        if (hole + 1 == std::ssize(holes_)) {
            return finish();
        }
        holes_[hole].gaps = 1;
        holes_[hole].pins = 0;
        const auto fill = [&] { return extendGap(hole, 0, holes_[hole].span.size(), kUnbounded); };
        // With no pin left to place, trying is cheaper than looking ahead or back.
        if (floating_ + budget_ == 0) {
            return fill();
        }
        effort_.spend(100);
        const std::string key = states_ + std::to_string(hole);
        const auto known = deadEnds_.find(key);
        if (known != deadEnds_.end() && known->second >= budget_) {
            return false;
        }
        const bool possible = mayHoldRest(hole);
        if (possible && fill()) {
            return true;
        }
        if (deadEnds_.size() * (key.size() + 100) < kMaxRemembered) {
            deadEnds_[key] = possible ? budget_ : count();
        }
        return false;
    }

    bool mayHoldRest(int firstHole) {
        bins_.clear();
        for (auto hole = holes_.begin() + firstHole; hole != holes_.end(); ++hole) {
            bins_.push_back(hole->span.size());
        }
        std::ranges::sort(bins_);
        sizes_.clear();
        for (int rank = count(); rank-- > 0;) {
            if (states_[bySize_[rank]] != kPlaced) {
                sizes_.push_back(entries_[bySize_[rank]].size);
            }
        }
        return binsMayHold(bins_, sizes_, effort_);
    }

    /// Lets the hole's last gap take one more entry, from `first` on, or ends it. It may take `spare` more before an
    /// entry that it has ignored would have had room.
    bool extendGap(int hole, int first, Units room, Units spare) {
        effort_.spend(count() - first + 1);
        const int gap = holes_[hole].gaps - 1;
        Units passing = spare;
        for (int entry = first; entry < count(); ++entry) {
            if (states_[entry] != kFree) {
                continue;
            }
            const Units size = entries_[entry].size;
            if (size <= room && (size <= passing || budget_ > 0)) {
                const Units left = passing == kUnbounded ? passing : passing - size;
                if (withPlaced(entry, hole, gap, [&] { return pinPassed(hole, entry, room - size, left); })) {
                    return true;
                }
            }
            if (size <= room && floating_ + budget_ == 0) {
                return false;
            }
            passing = std::min(passing, size - 1);
        }
        if (gap > 0 && first == 0) {
            return false;
        }
        if (addPins(hole, 0, room)) {
            return true;
        }
        // A gap that ignored nothing might as well be one with the next.
        if (spare == kUnbounded || gap >= floating_ + budget_) {
            return false;
        }
        ++holes_[hole].gaps;
        const bool done = extendGap(hole, 0, room, kUnbounded);
        --holes_[hole].gaps;
        return done;
    }

    /// Pins the entries that the gap has ignored, but would have room for now that it has taken `last`.
    bool pinPassed(int hole, int last, Units room, Units spare) {
        const int gap = holes_[hole].gaps - 1;
        if (spare >= 0) {
            return extendGap(hole, last + 1, room, spare);
        }
        return budget_ > 0 && withNewPin(spareOf(hole, gap, last + 1).entry, [&] {
                   return pinPassed(hole, last, room, spareOf(hole, gap, last + 1).units);
               });
    }

    /// As the entries before `end` limit it.
    Spare spareOf(int hole, int gap, int end) {
        effort_.spend(end);
        Spare spare;
        Units takenLater = 0;
        for (int entry = end; entry-- > 0;) {
            const Entry& it = entries_[entry];
            if (isInGap(entry, hole, gap)) {
                takenLater += it.size;
            } else if (states_[entry] == kFree || (states_[entry] == kPlaced && it.hole == hole && it.gap > gap)) {
                spare = it.size - 1 - takenLater < spare.units ? Spare{it.size - 1 - takenLater, entry} : spare;
            }
        }
        return spare;
    }

    /// The most that pins can fill, of those entries in a part of bySize_.
    Units mostPinned(std::vector<int>::iterator next, std::vector<int>::iterator end) {
        effort_.spend(end - next);
        Units total = 0;
        for (int affordable = budget_; next != end; ++next) {
            if (states_[*next] == kFloating || (states_[*next] == kFree && affordable-- > 0)) {
                total += entries_[*next].size;
            }
        }
        return total;
    }

    /// Puts pins into the hole, taking them by falling size from `firstRank` on.
    bool addPins(int hole, int firstRank, Units room) {
        const int pinsLeft = floating_ + budget_;
        const auto isTooLarge = [&](int entry) { return entries_[entry].size > room; };
        auto next = pinsLeft == 0 ? bySize_.end()
                                  : std::partition_point(bySize_.begin() + firstRank, bySize_.end(), isTooLarge);
        if (holes_[hole].pins + pinsLeft + 1 < holes_[hole].gaps ||
            (floating_ > 2 && room - mostPinned(next, bySize_.end()) > slack_)) {
            return false;
        }
        Units triedSize = 0;
        for (; next != bySize_.end() && room - pinsLeft * entries_[*next].size <= slack_; ++next) {
            effort_.spend(2);
            const int entry = *next;
            const int rank = static_cast<int>(next - bySize_.begin());
            const Units size = entries_[entry].size;
            if (states_[entry] == kPlaced || (states_[entry] == kFloating && size == triedSize)) {
                continue;
            }
            const auto pinHere = [&] {
                ++holes_[hole].pins;
                const bool done = withPlaced(entry, hole, -1, [&] { return addPins(hole, rank + 1, room - size); });
                --holes_[hole].pins;
                return done;
            };
            triedSize = states_[entry] == kFloating ? size : triedSize;
            if (states_[entry] == kFloating ? pinHere() : withNewPin(entry, pinHere)) {
                return true;
            }
        }
        return room <= slack_ && holes_[hole].pins + 1 >= holes_[hole].gaps && settle(hole, room);
    }

    /// Shares out what the hole leaves empty among its gaps, pinning entries that would slip into it.
    bool settle(int hole, Units waste) {
        Hole& it = holes_[hole];
        const int emptyGaps = it.pins + 1 - it.gaps;
        Units allowed = 0;
        it.spare.clear();
        for (int gap = 0; gap <= it.gaps; ++gap) {
            it.spare.push_back(std::min(waste, spareOf(hole, gap, count()).units));
            allowed += it.spare.back() * (gap < it.gaps ? 1 : emptyGaps);
        }
        if (waste <= allowed) {
            slack_ -= waste;
            const bool done = enter(hole + 1);
            slack_ += waste;
            return done;
        }
        for (int gap = 0; budget_ > 0 && gap < it.gaps + std::min(emptyGaps, 1); ++gap) {
            const int entry = spareOf(hole, gap, count()).entry;
            if (entry >= 0 && states_[entry] == kFree && withNewPin(entry, [&] { return settle(hole, waste); })) {
                return true;
            }
        }
        return false;
    }

    void pinWithin(int hole, Pins& pins) const {
        const Hole& it = holes_[hole];
        std::vector<Units> loads(it.pins + 1);
        std::vector<int> pinned;
        Units waste = it.span.size();
        for (int entry = 0; entry < count(); ++entry) {
            if (states_[entry] == kPlaced && entries_[entry].hole == hole) {
                waste -= entries_[entry].size;
                if (entries_[entry].gap < 0) {
                    pinned.push_back(entry);
                } else {
                    loads[entries_[entry].gap] += entries_[entry].size;
                }
            }
        }
        Units cursor = it.span.begin;
        for (int gap = 0; gap < it.pins; ++gap) {
            const Units empty = std::min(waste, it.spare[std::min(gap, it.gaps)]);
            waste -= empty;
            pins[entries_[pinned[gap]].item] = cursor + loads[gap] + empty;
            cursor += loads[gap] + empty + entries_[pinned[gap]].size;
        }
    }

    /// The last hole takes all that is left, with the pins at its top.
    bool finish() {
        Pins pins = kept_;
        for (int hole = 0; hole + 1 < std::ssize(holes_); ++hole) {
            effort_.spend(count());
            pinWithin(hole, pins);
        }
        Units top = holes_.back().span.end;
        for (int entry = count(); entry-- > 0;) {
            if (states_[entry] == kFloating) {
                top -= entries_[entry].size;
                pins[entries_[entry].item] = top;
            }
        }
        if (firstFitAccepts(model_, pins, effort_)) {
            found_ = std::move(pins);
            return true;
        }
        return ++refusals_ >= kMaxFailedLayouts;
    }

    const PoolProblem& model_;
    Effort& effort_;
    Pins kept_;
    /// The loose items in allocation order, their states, and their indices by falling size.
    std::vector<Entry> entries_;
    std::string states_;
    std::vector<int> bySize_;
    std::vector<Hole> holes_;
    /// New pins that may still be made, entries that are floating, and units that may still stay empty.
    int budget_;
    int floating_ = 0;
    Units slack_ = 0;
    bool anchored_ = false;
    /// For states and a hole, the highest budget that led nowhere.
    std::unordered_map<std::string, int> deadEnds_;
    /// Kept between calls of mayHoldRest(), to spare allocations.
    std::vector<Units> bins_;
    std::vector<Units> sizes_;
    int refusals_ = 0;
    std::optional<Pins> found_;
};

}  // namespace

PinSearchResult searchPinsByGaps(const PoolProblem& model, const Loose& loose, int newPins, Effort& effort) {
    return GapPinSearch(model, loose, newPins, effort).run();
}

}  // namespace tileplan::search
