#include <fmt/format.h>

#include "planner_core/repair/moves.h"
#include "planner_core/repair/search/pin_search.h"
#include "planner_core/repair/search/simulation.h"

namespace tileplan::search {
namespace {

class FirstFitRule final : public UnpinnedRule {
public:
    bool accepts(const PoolProblem& model, const Pins& pins, Effort& effort) const override {
        return firstFitAccepts(model, pins, effort);
    }

    PinSearchResult searchPins(const PoolProblem& model, const Loose& loose, int newPins,
                               Effort& effort) const override {
        if (model.isOneLane()) {
            if (PinSearchResult found = searchPinsByGaps(model, loose, newPins, effort); found.pins || found.proven) {
                return found;
            }
        }
        return searchPinsByRegions(model, loose, newPins, effort);
    }

    std::optional<std::string> endOfReuse() const override {
        return translated("the rest go first fit, in source order");
    }

    std::optional<std::string> chanceToFit(const Situation& now, PoolId pool) const override {
        const auto isTooLarge = [&](const Diagnostic& problem) {
            return problem.pool == pool && problem.code == Code::OverCapacity;
        };
        if (!now.kernel.policy->abilities().free ||
            std::ranges::any_of(solve(now.kernel, withoutPins(now, pool)).diagnostics, isTooLarge)) {
            return std::nullopt;
        }
        return translated(
            "With no pin in {} the compiler may still fit it by reusing space, which cannot be told "
            "from the source.",
            now.kernel.pools[pool].name);
    }
};

}  // namespace

const UnpinnedRule& firstFitRule() {
    static const FirstFitRule kRule;
    return kRule;
}

}  // namespace tileplan::search
