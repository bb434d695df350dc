#include "planner_core/repair/fewest_waits.h"

#include <algorithm>

namespace tileplan {
namespace {

/// So many pairs are tried alone.
constexpr std::size_t kSinglePairs = 32;

}  // namespace

PairSet newWaits(const Plan& from, const Plan& plan) {
    PairSet pairs;
    for (const Tie& tie : plan.ties) {
        if (tie.kind == Tie::Kind::Wait && !from.hasTie(tie.kind, tie.first, tie.second)) {
            pairs.emplace(tie.first, tie.second);
        }
    }
    return pairs;
}

void lessenWaits(const Situation& now, const PairSet& candidates, const WaitTrial& trial, Plan& best) {
    const auto count = [&](const Plan& plan) { return newWaits(now.plan, plan).size(); };
    const auto finds = [&](const PairSet& pairs) {
        const std::optional<Plan> plan = trial(pairs);
        if (plan && count(*plan) < count(best)) {
            best = *plan;
        }
        return plan.has_value();
    };
    // Those that can save the most bytes come first.
    std::vector<StoragePair> ranked(candidates.begin(), candidates.end());
    std::ranges::stable_sort(ranked, std::greater{}, [&](StoragePair pair) {
        return std::min(now.outcome.blockOf(pair.first)->bytes, now.outcome.blockOf(pair.second)->bytes);
    });
    for (std::size_t index = 0; index < std::min(ranked.size(), kSinglePairs) && count(best) > 1; ++index) {
        finds({ranked[index]});
    }
    for (int allowed = 2; allowed < std::ssize(ranked) && count(best) > 2; allowed *= 2) {
        if (finds({ranked.begin(), ranked.begin() + allowed})) {
            break;
        }
    }
    for (const StoragePair& pair : newWaits(now.plan, best)) {
        if (PairSet rest = newWaits(now.plan, best); rest.size() > 1 && rest.erase(pair) > 0) {
            finds(rest);
        }
    }
}

}  // namespace tileplan
