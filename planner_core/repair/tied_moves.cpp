#include "planner_core/repair/tied_moves.h"

#include <algorithm>

#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/proposals.h"

namespace tileplan {
namespace {

/// The first proposal that leaves fewer misplacements and makes no overlap.
std::optional<Plan> firstBetterMove(const Situation& now, const Diagnostic& problem, search::Effort& effort) {
    const auto count = [](const Outcome& outcome, const auto& isOfKind) {
        return std::ranges::count_if(outcome.diagnostics, isOfKind);
    };
    const auto overlaps = [](const Diagnostic& other) { return isOverlap(other.code); };
    for (const Proposal& proposal : proposalsFor(now, problem)) {
        for (const std::vector<Change>& changes : proposal.variants) {
            effort.spend(1000 * now.plan.choices.size());
            Plan plan = applyChanges(now.kernel, now.plan, changes);
            const Outcome after = solve(now.kernel, plan);
            if (proposal.gentle && count(after, isMisplacement) < count(now.outcome, isMisplacement) &&
                count(after, overlaps) <= count(now.outcome, overlaps) && !spoilsAPool(now, after) &&
                keepsLocks(now, after) && keepsTies(now, plan)) {
                return plan;
            }
        }
    }
    return std::nullopt;
}

}  // namespace

bool spoilsAPool(const Situation& now, const Outcome& after) {
    for (PoolId pool = 0; pool < std::ssize(now.kernel.pools); ++pool) {
        if (firstMisplacement(after, pool) != nullptr && firstMisplacement(now.outcome, pool) == nullptr) {
            return true;
        }
    }
    return false;
}

std::optional<Plan> moveTiedPins(const Situation& now, PoolId pool, search::Effort& effort) {
    const auto leads = [&](const Storage& storage) {
        return storage.pool == pool && !storage.address.followers.empty();
    };
    if (std::ranges::none_of(now.kernel.storages, leads)) {
        return std::nullopt;
    }
    for (std::optional<Plan> plan = now.plan; plan;) {
        const Outcome outcome = solve(now.kernel, *plan);
        const Diagnostic* problem = firstMisplacement(outcome, pool);
        if (problem == nullptr) {
            return plan;
        }
        plan = firstBetterMove({now.kernel, *plan, outcome}, *problem, effort);
    }
    return std::nullopt;
}

}  // namespace tileplan
