#include "planner_core/repair/search/skyline.h"

#include <algorithm>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "planner_core/repair/search/cliques.h"
#include "planner_core/repair/search/nogoods.h"

// Any packing can be pushed down until each load lies at its floor or rests on a rival. So the search takes a load with
// the lowest floor, and either places it there or lifts its floor to the lowest top that a rival can have. Each dead
// end is explained by a nogood. The search jumps over the choices that have no part in it, and keeps it.
namespace tileplan::search {
namespace {

using Height = std::int64_t;

/// The floor of a load that has no place left.
constexpr Height kNoPlace = std::numeric_limits<Height>::max() / 4;
/// The search starts afresh after so many dead ends, times the next number of Luby's sequence.
constexpr std::int64_t kRestartUnit = 200;
/// Each dead end counts so much more than the one before it.
constexpr double kBlameGrowth = 1.05;
constexpr double kMaxBlame = 1e100;

/// Loads that are all rivals, and so lie one above the other.
struct Column {
    std::vector<int> members;
    /// Where any of them may lie.
    std::vector<ByteRange> holes;
    /// The size of those that are still to be placed, and its highestStart().
    Height open = 0;
    Height highest = 0;
    std::int64_t checkedAt = 0;

    /// The highest address above which the holes have so much room; -1 if there is none.
    Height highestStart(Height volume) const {
        for (auto hole = holes.rbegin(); hole != holes.rend(); ++hole) {
            if (volume <= hole->size()) {
                return hole->end - volume;
            }
            volume -= hole->size();
        }
        return -1;
    }

    void addOpen(Height size) {
        open += size;
        highest = highestStart(open);
    }
};

Column columnOf(const std::vector<Load>& loads, std::vector<int> members) {
    Column column{std::move(members)};
    std::vector<ByteRange> holes;
    Height volume = 0;
    for (const int load : column.members) {
        volume += loads[load].size;
        holes.insert(holes.end(), loads[load].holes.begin(), loads[load].holes.end());
    }
    std::ranges::sort(holes);
    for (const ByteRange hole : holes) {
        if (!column.holes.empty() && hole.begin <= column.holes.back().end) {
            column.holes.back().end = std::max(column.holes.back().end, hole.end);
        } else {
            column.holes.push_back(hole);
        }
    }
    column.addOpen(volume);
    return column;
}

/// For each load, the first of its twins: the rivals that it could change places with.
std::vector<int> firstTwins(const std::vector<Load>& loads, Effort& effort) {
    std::map<std::tuple<Height, std::vector<int>, std::vector<ByteRange>>, int> kinds;
    std::vector<int> first;
    for (int load = 0; load < std::ssize(loads); ++load) {
        std::vector<int> around = loads[load].rivals;
        effort.spend(around.size());
        around.insert(std::ranges::lower_bound(around, load), load);
        first.push_back(
            kinds.try_emplace({loads[load].size, std::move(around), loads[load].holes}, load).first->second);
    }
    return first;
}

class Skyline {
public:
    Skyline(const std::vector<Load>& loads, Effort& effort)
        : loads_(loads),
          effort_(effort),
          firstTwin_(firstTwins(loads, effort)),
          columnsOf_(loads.size()),
          floors_(loads.size(), -1),
          placed_(loads.size()),
          blame_(loads.size()),
          nogoods_(floors_, placed_) {
        for (std::vector<int>& members : cliquesOf(loads, effort)) {
            for (const int load : members) {
                columnsOf_[load].push_back(columns_.size());
            }
            columns_.push_back(columnOf(loads, std::move(members)));
        }
    }

    std::optional<std::vector<Height>> run() {
        for (int load = 0; load < std::ssize(loads_); ++load) {
            raise(load, 0);
        }
        if (!isConsistent(0)) {
            return std::nullopt;
        }
        std::int64_t deadEnds = 0;
        for (int load = choose(); load >= 0; load = choose()) {
            for (bool consistent = place(load); !consistent; consistent = lift()) {
                ++deadEnds;
                if (!jumpBack()) {
                    return std::nullopt;
                }
            }
            if (deadEnds >= kRestartUnit * luby_) {
                deadEnds = 0;
                restart();
            }
        }
        return floors_;
    }

private:
    struct Decision {
        int load = 0;
        /// The length of trail_ before it.
        std::size_t mark = 0;
        /// Once the load is lifted: why it cannot lie at its floor, and the lowest top of a rival.
        Nogood whyNotHere;
        Height lifted = 0;
    };

    /// Twins lie in the order of their numbers. Those that are not placed have the same floor.
    bool areTwins(int a, int b) const { return firstTwin_[a] == firstTwin_[b]; }
    bool holds(Bound bound) const { return floors_[bound.load] >= bound.least; }

    /// Of the lowest loads the one with most part in recent dead ends, then the one in most columns, then the largest.
    int choose() {
        effort_.spend(loads_.size());
        const auto merit = [&](int load) {
            return std::tuple(-floors_[load], blame_[load], columnsOf_[load].size(), loads_[load].size);
        };
        int best = -1;
        for (int load = 0; load < std::ssize(loads_); ++load) {
            if (!placed_[load] && (best < 0 || (floors_[load] <= floors_[best] && merit(load) > merit(best)))) {
                best = load;
            }
        }
        for (int twin = best < 0 ? 0 : firstTwin_[best]; twin < best; ++twin) {
            if (!placed_[twin] && areTwins(twin, best)) {
                return twin;
            }
        }
        return best;
    }

    void raise(int load, Height least) {
        if (floors_[load] >= least) {
            return;
        }
        trail_.push_back({load, floors_[load]});
        floors_[load] = kNoPlace;
        for (const ByteRange hole : loads_[load].holes) {
            if (std::max(hole.begin, least) + loads_[load].size <= hole.end) {
                floors_[load] = std::max(hole.begin, least);
                break;
            }
        }
    }

    void setPlaced(int load, bool placed) {
        placed_[load] = placed ? 1 : 0;
        for (const std::size_t column : columnsOf_[load]) {
            columns_[column].addOpen(placed ? -loads_[load].size : loads_[load].size);
        }
    }

    /// This and lift() return whether the search can go on. If not, deadEnd_ says why.
    bool place(int load) {
        effort_.spend(loads_[load].rivals.size());
        path_.push_back({load, trail_.size()});
        setPlaced(load, true);
        for (const int rival : loads_[load].rivals) {
            if (!placed_[rival]) {
                raise(rival, floors_[load] + loads_[load].size);
            }
        }
        return isConsistent(path_.back().mark);
    }

    bool lift() {
        Decision& last = path_.back();
        const std::vector<int>& rivals = loads_[last.load].rivals;
        effort_.spend(2 * rivals.size());
        last.whyNotHere = deadEnd_;
        last.lifted = kNoPlace;
        for (const int rival : rivals) {
            if (!placed_[rival] && !areTwins(rival, last.load)) {
                last.lifted = std::min(last.lifted, floors_[rival] + loads_[rival].size);
            }
        }
        raise(last.load, last.lifted);
        for (const int rival : rivals) {
            if (!placed_[rival] && areTwins(rival, last.load)) {
                raise(rival, last.lifted);
            }
        }
        return isConsistent(last.mark);
    }

    void undo(const Decision& decision) {
        for (; trail_.size() > decision.mark; trail_.pop_back()) {
            floors_[trail_.back().load] = trail_.back().least;
        }
        if (placed_[decision.load]) {
            setPlaced(decision.load, false);
        }
    }

    void restart() {
        for (; !path_.empty(); path_.pop_back()) {
            undo(path_.back());
        }
        const bool endsRound = (round_ & -round_) == luby_;
        round_ += endsRound ? 1 : 0;
        luby_ = endsRound ? 1 : 2 * luby_;
    }

    /// Checks the loads that were raised since `mark`.
    bool isConsistent(std::size_t mark) {
        ++checks_;
        for (std::size_t at = mark; at < trail_.size(); ++at) {
            const int load = trail_[at].load;
            if (floors_[load] == kNoPlace) {
                const std::vector<ByteRange>& holes = loads_[load].holes;
                deadEnd_ = {{load, holes.empty() ? 0 : holes.back().end - loads_[load].size + 1}};
                return false;
            }
            effort_.spend(columnsOf_[load].size());
            for (const std::size_t index : columnsOf_[load]) {
                Column& column = columns_[index];
                if (floors_[load] > column.highest && std::exchange(column.checkedAt, checks_) != checks_ &&
                    !hasRoom(column)) {
                    return false;
                }
            }
        }
        for (std::size_t at = mark; at < trail_.size(); ++at) {
            if (const Nogood* broken = nogoods_.findBroken(trail_[at].load, effort_)) {
                deadEnd_ = *broken;
                return false;
            }
        }
        return true;
    }

    /// Whether, at every address, the loads that must start above it have room there.
    bool hasRoom(const Column& column) {
        for (Height volume = column.open; volume > 0;) {
            effort_.spend(column.members.size());
            const Height highest = column.highestStart(volume);
            const auto isAbove = [&](int load) { return !placed_[load] && floors_[load] > highest; };
            Height above = 0;
            for (const int load : column.members) {
                above += isAbove(load) ? loads_[load].size : 0;
            }
            if (std::exchange(volume, above) == above) {
                deadEnd_.clear();
                for (const int load : column.members) {
                    if (isAbove(load)) {
                        deadEnd_.push_back({load, highest + 1});
                    }
                }
                return false;
            }
        }
        return true;
    }

    /// Takes decisions back, up to the last placing that has a part in the dead end. False if none has.
    bool jumpBack() {
        for (bool isNew = false; !path_.empty(); path_.pop_back()) {
            undo(path_.back());
            effort_.spend(deadEnd_.size());
            const auto open = std::ranges::find_if(deadEnd_, [&](Bound bound) { return !holds(bound); });
            if (open == deadEnd_.end()) {
                continue;
            }
            if (isNew) {
                nogoods_.add(deadEnd_, *open);
            }
            if (path_.back().whyNotHere.empty()) {
                blameDeadEnd();
                return true;
            }
            deadEnd_ = joinDeadEnds(path_.back());
            isNew = true;
        }
        return false;
    }

    void blameDeadEnd() {
        for (const Bound bound : deadEnd_) {
            blame_[bound.load] += nextBlame_;
        }
        nextBlame_ *= kBlameGrowth;
        if (nextBlame_ > kMaxBlame) {
            std::ranges::for_each(blame_, [&](double& blame) { blame /= nextBlame_; });
            nextBlame_ = 1;
        }
    }

    /// For a load that can neither lie at its floor nor be lifted: bounds that held before either was tried, and are
    /// enough to lead to both dead ends.
    Nogood joinDeadEnds(const Decision& decision) {
        const int own = decision.load;
        effort_.spend(2 * loads_.size());
        std::vector<Height> needs(loads_.size(), -1);
        const auto need = [&](int load, Height least) { needs[load] = std::max({needs[load], least, Height{0}}); };
        for (const Bound bound : decision.whyNotHere) {
            need(bound.load, holds(bound) ? bound.least : 0);
            need(own, holds(bound) ? 0 : std::min(bound.least - loads_[own].size, floors_[own]));
        }
        Height lifted = 0;
        for (const Bound bound : deadEnd_) {
            need(bound.load, holds(bound) ? bound.least : 0);
            lifted = std::max(lifted, holds(bound) ? 0 : std::min(bound.least, decision.lifted));
        }
        // No rival may end lower than that. So none fits below the load at its floor, and on any it rests high enough.
        for (const int rival : loads_[own].rivals) {
            if (needs[rival] >= 0 && !areTwins(rival, own)) {
                need(rival, lifted - loads_[rival].size);
            }
        }
        Nogood joined;
        for (int load = 0; load < std::ssize(needs); ++load) {
            if (needs[load] >= 0) {
                joined.push_back({load, needs[load]});
            }
        }
        return joined;
    }

    const std::vector<Load>& loads_;
    Effort& effort_;
    std::vector<Column> columns_;
    /// By load.
    std::vector<int> firstTwin_;
    std::vector<std::vector<std::size_t>> columnsOf_;
    /// The lowest start that is left to it; for one that is placed, its start.
    std::vector<Height> floors_;
    std::vector<char> placed_;
    std::vector<double> blame_;

    std::vector<Decision> path_;
    /// The floors as they were before each rise.
    std::vector<Bound> trail_;
    Nogoods nogoods_;
    Nogood deadEnd_;
    double nextBlame_ = 1;
    std::int64_t checks_ = 0;
    /// Knuth's pair for Luby's sequence: 1, 1, 2, 1, 1, 2, 4, ...
    std::int64_t round_ = 1;
    std::int64_t luby_ = 1;
};

/// Each at the lowest place that the larger ones leave. Most loose pools need no more.
std::optional<std::vector<Height>> packLargestFirst(const std::vector<Load>& loads, Effort& effort) {
    std::multimap<Height, int, std::greater<>> bySize;
    for (int load = 0; load < std::ssize(loads); ++load) {
        bySize.emplace(loads[load].size, load);
    }
    std::vector<Height> starts(loads.size(), -1);
    for (const auto& [size, load] : bySize) {
        effort.spend(4 * loads[load].rivals.size() + 1);
        std::vector<ByteRange> taken;
        Height end = 0;
        for (const ByteRange hole : loads[load].holes) {
            taken.push_back({std::exchange(end, hole.end), hole.begin});
        }
        for (const int rival : loads[load].rivals) {
            if (starts[rival] >= 0) {
                taken.push_back({starts[rival], starts[rival] + loads[rival].size});
            }
        }
        std::ranges::sort(taken);
        starts[load] = 0;
        for (auto range = taken.begin(); range != taken.end() && range->begin < starts[load] + size; ++range) {
            starts[load] = std::max(starts[load], range->end);
        }
        if (starts[load] + size > end) {
            return std::nullopt;
        }
    }
    return starts;
}

}  // namespace

std::optional<std::vector<std::int64_t>> packLoads(const std::vector<Load>& loads, Effort& effort) {
    std::optional<std::vector<Height>> starts = packLargestFirst(loads, effort);
    return starts ? starts : Skyline(loads, effort).run();
}

}  // namespace tileplan::search
