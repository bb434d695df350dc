#include "planner_core/repair/search/polish.h"

#include <algorithm>
#include <cstdlib>

#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::search {
namespace {

Bytes distanceOf(const PoolProblem& model, const Item& item, std::optional<Units> pin) {
    if (!item.origin || (pin && pin == item.home)) {
        return 0;
    }
    return pin ? std::abs(*pin * model.alignment - *item.origin) : *item.origin + model.capacity * model.alignment;
}

/// Starts worth trying for an item: beside its origin, against another pin, and above each run of unpinned items.
std::vector<Units> startsFor(const PoolProblem& model, const Pins& pins, int index) {
    const Item& item = model.items[index];
    std::vector<Units> starts{0, model.capacity - item.size, *item.origin / model.alignment,
                              *item.origin / model.alignment + 1};
    Units unpinned = 0;
    for (int other = 0; other < model.size(); ++other) {
        if (!pins[other]) {
            unpinned += model.items[other].size;
            starts.push_back(unpinned);
        } else if (other != index) {
            starts.push_back(*pins[other] - item.size);
            starts.push_back(*pins[other] + model.items[other].size);
        }
    }
    starts.push_back(model.capacity - unpinned - item.size);
    std::erase_if(starts, [&](Units start) {
        return start < 0 || start + item.size > model.capacity ||
               distanceOf(model, item, start) >= distanceOf(model, item, pins[index]);
    });
    std::ranges::sort(starts, {}, [&](Units start) { return std::pair(distanceOf(model, item, start), start); });
    starts.erase(std::ranges::unique(starts).begin(), starts.end());
    return starts;
}

bool tryPin(const PoolProblem& model, Pins& pins, int index, std::optional<Units> pin, Effort& effort) {
    effort.spend(pins.size());
    for (int other = 0; pin && other < model.size(); ++other) {
        if (other != index && pins[other] && model.clash(index, *pin, other, *pins[other])) {
            return false;
        }
    }
    Pins changed = pins;
    changed[index] = pin;
    if (!model.rule->accepts(model, changed, effort)) {
        return false;
    }
    pins = std::move(changed);
    return true;
}

}  // namespace

Cost costOf(const PoolProblem& model, const Pins& pins) {
    Cost cost;
    for (int index = 0; index < model.size(); ++index) {
        const Item& item = model.items[index];
        cost.moved += item.pinned && (!item.home || pins[index] != item.home) ? item.weight() : 0;
        cost.added += !item.pinned && pins[index] ? 1 : 0;
    }
    return cost;
}

Bytes distanceOf(const PoolProblem& model, const Pins& pins) {
    Bytes total = 0;
    for (int index = 0; index < model.size(); ++index) {
        total += distanceOf(model, model.items[index], pins[index]);
    }
    return total;
}

void dropNeedlessPins(const PoolProblem& model, Pins& pins, Effort& effort) {
    Pins bare = pins;
    for (int index = 0; index < model.size(); ++index) {
        bare[index] = model.items[index].origin || !model.items[index].canFree ? pins[index] : std::nullopt;
    }
    if (bare == pins || model.rule->accepts(model, bare, effort)) {
        pins = std::move(bare);
        return;
    }
    for (int index = 0; index < model.size(); ++index) {
        if (pins[index] && !bare[index]) {
            tryPin(model, pins, index, std::nullopt, effort);
        }
    }
}

void drawPinsHome(const PoolProblem& model, Pins& pins, Effort& effort) {
    for (bool improved = true; improved;) {
        improved = false;
        for (int index = 0; index < model.size(); ++index) {
            if (!model.items[index].canPin || distanceOf(model, model.items[index], pins[index]) == 0) {
                continue;
            }
            effort.spend(10 * pins.size());
            const auto fits = [&](Units start) { return tryPin(model, pins, index, start, effort); };
            improved = std::ranges::any_of(startsFor(model, pins, index), fits) || improved;
        }
    }
}

}  // namespace tileplan::search
