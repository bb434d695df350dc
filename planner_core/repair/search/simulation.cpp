#include "planner_core/repair/search/simulation.h"

#include <algorithm>
#include <utility>

namespace tileplan::search {
namespace {

/// An address, and the floating pin that it moves with.
struct Point {
    Units at = 0;
    int pin = 0;

    Point operator+(Units distance) const { return {at + distance, pin}; }
};

struct Obstacle {
    Point begin;
    Point end;
    Space space = Space::Common;
};

class FirstFit {
public:
    FirstFit(const PoolProblem& model, const Pins& pins, const std::vector<int>& floating, Effort& effort)
        : model_(model), pins_(pins), floating_(floating), effort_(effort) {
        obstacles_.reserve(2 * pins.size());
        for (int index = 0; index < model.size(); ++index) {
            const Item& item = model.items[index];
            if (pins[index]) {
                obstacles_.push_back({startOf(index), startOf(index) + item.size, item.space});
            } else {
                free_.push_back(index);
                sizes_.push_back(item.size);
            }
        }
        std::ranges::sort(obstacles_, {}, [](const Obstacle& obstacle) { return obstacle.begin.at; });
    }

    bool succeeds() {
        clash_ = findClash(model_, pins_, effort_);
        if (clash_ || !placeAll(Anchors::Held)) {
            return false;
        }
        anchors_ = Anchors::Ignored;
        const auto isOpen = [&](int index) { return !model_.items[index].smallerSizes.empty(); };
        return std::ranges::none_of(free_, isOpen) || fitsEveryChoice(obstacles_, 0);
    }

    /// After succeeds() has failed: goes the same way again, and notes each comparison on it.
    std::vector<Difference> explain() {
        noting_ = true;
        if (clash_) {
            const auto [a, b] = *clash_;
            note(startOf(a) + 1, startOf(b) + model_.items[b].size);
            note(startOf(b) + 1, startOf(a) + model_.items[a].size);
        } else {
            placeAll(anchors_);
        }
        return notes_;
    }

private:
    /// Anchors hold for the counts that are drawn.
    enum class Anchors { Held, Ignored };

    Point startOf(int index) const {
        const auto found = std::ranges::find(floating_, index);
        return {*pins_[index], found == floating_.end() ? 0 : static_cast<int>(found - floating_.begin()) + 1};
    }

    /// Notes that `low` <= `high`.
    void note(Point low, Point high) {
        if (noting_ && low.pin != high.pin) {
            const auto valueOf = [&](int pin) { return pin == 0 ? 0 : *pins_[floating_[pin - 1]]; };
            notes_.push_back({low.pin, high.pin, high.at - low.at + valueOf(low.pin) - valueOf(high.pin)});
        }
    }

    bool isAtMost(Point a, Point b) {
        a.at <= b.at ? note(a, b) : note(b + 1, a);
        return a.at <= b.at;
    }

    std::optional<Point> place(std::vector<Obstacle>& obstacles, Space space, Units size) {
        effort_.spend(obstacles.size() + 1);
        Point start;
        for (const Obstacle& obstacle : obstacles) {
            if (start.at + size <= obstacle.begin.at) {
                break;
            }
            if (obstacle.end.at > start.at && spacesMeet(space, obstacle.space)) {
                note(obstacle.begin + 1, start + size);
                start = obstacle.end;
            }
        }
        if (!isAtMost(start + size, {model_.capacity})) {
            return std::nullopt;
        }
        for (auto obstacle = obstacles.begin(); noting_ && obstacle != obstacles.end(); ++obstacle) {
            if (spacesMeet(space, obstacle->space)) {
                obstacle->end.at <= start.at ? note(obstacle->end, start) : note(start + size, obstacle->begin);
            }
        }
        const auto beginOf = [](const Obstacle& obstacle) { return obstacle.begin.at; };
        obstacles.insert(std::ranges::upper_bound(obstacles, start.at, {}, beginOf), {start, start + size, space});
        return start;
    }

    bool placeItem(std::vector<Obstacle>& obstacles, std::size_t rank, Anchors anchors) {
        const Item& item = model_.items[free_[rank]];
        for (std::size_t copy = 0; copy < item.copies.size(); ++copy) {
            const std::optional<Point> start = place(obstacles, item.copies[copy], sizes_[rank]);
            if (!start) {
                return false;
            }
            if (anchors == Anchors::Held && !item.anchors.empty() &&
                !(isAtMost(*start, {item.anchors[copy]}) && isAtMost({item.anchors[copy]}, *start))) {
                return false;
            }
        }
        return true;
    }

    bool placeAll(Anchors anchors) {
        std::vector<Obstacle> obstacles = obstacles_;
        for (std::size_t rank = 0; rank < free_.size(); ++rank) {
            if (!placeItem(obstacles, rank, anchors)) {
                return false;
            }
        }
        return true;
    }

    /// Whether the items from `rank` on must all find room. One of size s is shut out only if every hole is filled to
    /// less than s of its end, and the items before it may not be enough for that.
    bool isSafe(const std::vector<Obstacle>& obstacles, std::size_t rank) {
        std::vector<Stretch> taken(obstacles.size());
        std::ranges::transform(obstacles, taken.begin(),
                               [](const Obstacle& o) { return Stretch{o.begin.at, o.end.at}; });
        const std::vector<Stretch> holes = holesBetween(std::move(taken), model_.capacity);
        effort_.spend(holes.size() * (free_.size() - rank) + 5 * obstacles.size());
        for (Units before = 0; rank < free_.size(); ++rank) {
            const Units size = model_.items[free_[rank]].size;
            Units needed = 0;
            for (const Stretch& hole : holes) {
                // A block on one AIV can straddle two holes of the other, so there only one hole is relied on.
                const Units filling = std::max<Units>(0, hole.size() - size + 1);
                needed = model_.isOneLane() ? needed + filling : std::max(needed, filling);
            }
            if (before >= needed) {
                return false;
            }
            before += size;
        }
        return true;
    }

    /// On failure, sizes_ is the choice that fails.
    bool fitsEveryChoice(std::vector<Obstacle> obstacles, std::size_t first) {
        for (std::size_t rank = first; rank < free_.size(); ++rank) {
            const Item& item = model_.items[free_[rank]];
            if (!item.smallerSizes.empty() && isSafe(obstacles, rank)) {
                return true;
            }
            for (const Units size : item.smallerSizes) {
                std::vector<Obstacle> branch = obstacles;
                sizes_[rank] = size;
                if (!placeItem(branch, rank, Anchors::Ignored) || !fitsEveryChoice(std::move(branch), rank + 1)) {
                    return false;
                }
            }
            sizes_[rank] = item.size;
            if (!placeItem(obstacles, rank, Anchors::Ignored)) {
                return false;
            }
        }
        return true;
    }

    const PoolProblem& model_;
    const Pins& pins_;
    const std::vector<int>& floating_;
    Effort& effort_;
    /// The pins, by rising start.
    std::vector<Obstacle> obstacles_;
    /// The items with no pin, and the size chosen for each.
    std::vector<int> free_;
    std::vector<Units> sizes_;
    std::optional<std::pair<int, int>> clash_;
    Anchors anchors_ = Anchors::Held;
    bool noting_ = false;
    std::vector<Difference> notes_;
};

}  // namespace

std::optional<std::pair<int, int>> findClash(const PoolProblem& model, const Pins& pins, Effort& effort) {
    std::vector<std::pair<Units, int>> starts;
    starts.reserve(pins.size());
    for (int index = 0; index < model.size(); ++index) {
        if (pins[index]) {
            starts.emplace_back(*pins[index], index);
        }
    }
    std::ranges::sort(starts);
    effort.spend(5 * pins.size());
    for (auto first = starts.begin(); first != starts.end(); ++first) {
        const Units end = first->first + model.items[first->second].size;
        for (auto second = first + 1; second != starts.end() && second->first < end; ++second) {
            effort.spend(1);
            if (model.clash(first->second, first->first, second->second, second->first)) {
                return std::pair(first->second, second->second);
            }
        }
    }
    return std::nullopt;
}

bool firstFitAccepts(const PoolProblem& model, const Pins& pins, Effort& effort) {
    const std::vector<int> none;
    const auto isPin = [](const std::optional<Units>& pin) { return pin.has_value(); };
    return std::ranges::any_of(pins, isPin) && FirstFit(model, pins, none, effort).succeeds();
}

std::optional<std::vector<Difference>> explainFailure(const PoolProblem& model, const Pins& pins,
                                                      const std::vector<int>& floating, Effort& effort) {
    FirstFit run(model, pins, floating, effort);
    return run.succeeds() ? std::nullopt : std::optional(run.explain());
}

}  // namespace tileplan::search
