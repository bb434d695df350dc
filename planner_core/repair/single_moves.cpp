#include "planner_core/repair/single_moves.h"

#include <algorithm>

#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/proposals.h"
#include "planner_core/repair/waits.h"

namespace tileplan {
namespace {

/// The first proposal that leaves fewer misplacements and makes no overlap and needs no wait.
std::optional<Plan> firstBetterMove(const Situation& now, const Diagnostic& problem, search::Effort& effort) {
    const auto count = [](const Outcome& outcome, const auto& isOfKind) {
        return std::ranges::count_if(outcome.diagnostics, isOfKind);
    };
    for (const Proposal& proposal : proposalsFor(now, problem)) {
        for (const std::vector<Change>& changes : proposal.variants) {
            effort.spend(1000 * now.plan.choices.size());
            Plan plan = applyChanges(now.kernel, now.plan, changes);
            const Outcome after = solve(now.kernel, plan);
            if (proposal.gentle && count(after, isMisplacement) < count(now.outcome, isMisplacement) &&
                count(after, isBadSharing) <= count(now.outcome, isBadSharing) && plan.ties == now.plan.ties &&
                std::ranges::includes(racesIn(now.outcome), racesIn(after)) && !spoilsAPool(now, after, problem.pool) &&
                keepsLocks(now, after) && keepsTies(now, plan)) {
                return plan;
            }
        }
    }
    return std::nullopt;
}

/// Takes the first better move for one problem after another. Nothing if some problem has none.
std::optional<Plan> moveUntilClear(const Kernel& kernel, Plan start, PoolId pool, bool (*isWanted)(const Diagnostic&),
                                   search::Effort& effort) {
    for (std::optional<Plan> plan = std::move(start); plan;) {
        const Outcome outcome = solve(kernel, *plan);
        const auto problem = std::ranges::find_if(
            outcome.diagnostics, [&](const Diagnostic& one) { return one.pool == pool && isWanted(one); });
        if (problem == outcome.diagnostics.end()) {
            return plan;
        }
        plan = firstBetterMove({kernel, *plan, outcome}, *problem, effort);
    }
    return std::nullopt;
}

}  // namespace

bool spoilsAPool(const Situation& now, const Outcome& after, PoolId except) {
    for (PoolId pool = 0; pool < std::ssize(now.kernel.pools); ++pool) {
        if (pool != except && firstMisplacement(after, pool) != nullptr &&
            firstMisplacement(now.outcome, pool) == nullptr) {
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
    return moveUntilClear(now.kernel, now.plan, pool, isMisplacement, effort);
}

std::optional<Plan> moveOutOfTheWay(const Situation& now, PoolId pool, search::Effort& effort) {
    const auto count = [&](const Outcome& outcome, bool (*isOfKind)(const Diagnostic&)) {
        return std::ranges::count_if(outcome.diagnostics,
                                     [&](const Diagnostic& one) { return one.pool == pool && isOfKind(one); });
    };
    if (count(now.outcome, isInTheWay) == 0) {
        return std::nullopt;
    }
    // With every buffer pinned, a move shifts no other. The pins that turn out to be needless go again.
    std::vector<StorageId> unpinned;
    for (const int index : now.outcome.pools[pool].blocks) {
        const Block& block = now.outcome.blocks[index];
        if (!block.pinned && !block.dropped && canPin(now, block.storage)) {
            unpinned.push_back(block.storage);
        }
    }
    std::optional<Plan> plan = moveUntilClear(now.kernel, applyChanges(now.kernel, now.plan, pinInPlace(now, unpinned)),
                                              pool, isInTheWay, effort);
    const auto isBetter = [&](const Plan& trial) {
        effort.spend(1000 * trial.choices.size());
        const Outcome after = solve(now.kernel, trial);
        return count(after, isInTheWay) == 0 && keepsLocks(now, after) &&
               count(after, isGrave) <= count(now.outcome, isGrave) - count(now.outcome, isInTheWay);
    };
    if (!plan || !isBetter(*plan)) {
        return std::nullopt;
    }
    for (const StorageId id : unpinned) {
        Plan trial = *plan;
        trial.choices[id] = now.plan.choices[id];
        if (isBetter(trial)) {
            plan = std::move(trial);
        }
    }
    return plan;
}

}  // namespace tileplan
