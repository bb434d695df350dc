#include <algorithm>
#include <utility>

#include "planner_core/repair/search/pin_search.h"
#include "planner_core/repair/search/simulation.h"

namespace tileplan::search {
namespace {

/// Lays the unpinned items end to end from `cursor`, and checks them as if they were pinned there.
bool acceptsStacked(const PoolProblem& model, Pins pins, Units cursor, Effort& effort) {
    bool aligned = true;
    for (int index = 0; index < model.size(); ++index) {
        const Item& item = model.items[index];
        if (!pins[index]) {
            pins[index] = cursor;
            cursor += item.size;
            if (!std::exchange(aligned, !item.ragged) || cursor > model.capacity ||
                (!item.anchors.empty() && pins[index] != item.anchors.front())) {
                return false;
            }
        }
    }
    return !findClash(model, pins, effort);
}

class AfterHighestPinRule : public UnpinnedRule {
public:
    bool accepts(const PoolProblem& model, const Pins& pins, Effort& effort) const override {
        Units top = 0;
        for (int index = 0; index < model.size(); ++index) {
            top = pins[index] ? std::max(top, *pins[index] + model.items[index].size) : top;
        }
        return acceptsStacked(model, pins, top, effort);
    }

    PinSearchResult searchPins(const PoolProblem& model, const Loose& loose, int newPins,
                               Effort& effort) const override {
        return searchPinsBelowStack(model, loose, newPins, effort);
    }
};

class FromZeroRule final : public UnpinnedRule {
public:
    bool accepts(const PoolProblem& model, const Pins& pins, Effort& effort) const override {
        return acceptsStacked(model, pins, 0, effort);
    }

    PinSearchResult searchPins(const PoolProblem& model, const Loose& loose, int newPins,
                               Effort& effort) const override {
        return searchPinsAboveStack(model, loose, newPins, effort);
    }
};

class PlannerRule final : public AfterHighestPinRule {
public:
    std::optional<std::string> chanceToFit(const Situation& now, PoolId /*pool*/) const override {
        if (now.outcome.verdict == Verdict::Rejected) {
            return std::nullopt;
        }
        return translated(
            "The compiler's planner may still fit it, if it finds shorter lifetimes than the source shows.");
    }
};

}  // namespace

const UnpinnedRule& afterHighestPinRule() {
    static const AfterHighestPinRule kRule;
    return kRule;
}

const UnpinnedRule& fromZeroRule() {
    static const FromZeroRule kRule;
    return kRule;
}

const UnpinnedRule& plannerRule() {
    static const PlannerRule kRule;
    return kRule;
}

}  // namespace tileplan::search
