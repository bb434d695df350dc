#include "planner_core/repair/pool_fit.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/analysis/hazards.h"
#include "planner_core/base/text.h"
#include "planner_core/repair/fewest_waits.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/reasons.h"
#include "planner_core/repair/search/nearest.h"
#include "planner_core/repair/single_moves.h"

namespace tileplan {
namespace {

using Status = FitResult::Status;

/// The steps for one trial of a set of waits, and for all of them.
constexpr std::int64_t kWaitTrialSteps = 5'000'000;
constexpr std::int64_t kFewestWaitsSteps = 300'000'000;
/// The most waits that a refusal names.
constexpr std::size_t kListedWaits = 6;

/// The first half of the time that is left.
search::Allowance firstHalfOf(search::Allowance allowance) {
    if (const auto now = search::Clock::now(); allowance.deadline != search::Clock::time_point::max()) {
        allowance.deadline = now + (allowance.deadline - now) / 2;
    }
    return allowance;
}

/// Whether one operation takes both, so that a doubt about their overlap is not to be left as it is.
bool areOperandsOfOneStep(const Situation& now, StorageId a, StorageId b) {
    const auto takesBoth = [&](const Step& step) {
        return std::ranges::count(step.accesses, a, &Access::storage) > 0 &&
               std::ranges::count(step.accesses, b, &Access::storage) > 0;
    };
    return now.kernel.trace && std::ranges::any_of(now.kernel.trace->steps, takesBoth);
}

/// What the search made of a pool.
struct Searched {
    std::optional<Plan> plan;
    bool proven = false;
    bool outOfTime = false;
    std::vector<std::string> reasons;
    /// The lack of waits kept some buffers apart.
    bool mayNeedWaits = false;
};

bool isDoubtfulSharing(const Diagnostic& problem) {
    return problem.storages.size() == 2 &&
           (problem.code == Code::PossibleOverlap || problem.code == Code::UnsynchronisedReuse);
}

class PoolFitter {
public:
    PoolFitter(const Situation& original, PoolId pool, search::Effort& effort, search::Allowance allowance,
               const FitProgress& progress)
        : original_(original),
          pool_(pool),
          effort_(effort),
          allowance_(allowance),
          progress_(progress),
          plan_(settleEntries(original, pool)),
          outcome_(plan_ == original.plan ? original.outcome : solve(original.kernel, plan_)) {}

    PoolFit run() {
        Searched searched{.plan = plan_, .proven = true};
        if (firstMisplacement(outcome_, pool_) != nullptr || !keepsLocks(original_, outcome_)) {
            searched = searchLeastDoubtful();
        }
        if (searched.plan && !searched.outOfTime) {
            searched.outOfTime = !effort_.within(allowance_, [&] {
                const Outcome outcome = solve(kernel(), *searched.plan);
                if (std::optional<Plan> clear = moveOutOfTheWay({kernel(), *searched.plan, outcome}, pool_, effort_)) {
                    searched = {.plan = std::move(clear)};
                }
            });
        }
        const Status found = searched.proven ? Status::Least : Status::Unproven;
        const Outcome after = searched.plan ? solve(kernel(), *searched.plan) : outcome_;
        const bool repaired = searched.plan && !isTroubled(after, pool_);

        // With no pin at all the compiler lays the pool out by other rules.
        if (Plan bare = withoutPins(original_, pool_);
            !repaired || searched.plan->ties != plan_.ties || isNearer(bare, *searched.plan)) {
            if (const Outcome freed = solve(kernel(), bare); !isTroubled(freed, pool_) &&
                                                             keepsLocks(original_, freed) &&
                                                             keepsTies(settled(), bare) && keepsTies(original_, bare)) {
                return {searched.outOfTime ? Status::Unproven : found, std::move(bare)};
            }
        }
        if (repaired) {
            return {found, std::move(*searched.plan)};
        }
        if (searched.plan || (!searched.outOfTime && dependsOnUnknown())) {
            PoolFit result{.plan = std::move(searched.plan).value_or(original_.plan)};
            result.status = explainLeftovers(after, pool_, result.reasons);
            result.reasons.insert(result.reasons.end(), refusedWaits_.begin(), refusedWaits_.end());
            return result;
        }
        searched.reasons.insert(searched.reasons.end(), refusedWaits_.begin(), refusedWaits_.end());
        return {searched.proven ? Status::Impossible : Status::Undecided, original_.plan, std::move(searched.reasons),
                searched.proven};
    }

private:
    const Kernel& kernel() const { return original_.kernel; }
    Situation settled() const { return {kernel(), plan_, outcome_}; }

    bool mayOverflow(StorageId id) const { return kernel().policy->mayOverflow(kernel(), id); }

    /// The doubts that a plan may leave, from the fewest up. Pins that may be names for one buffer always stay
    /// together.
    std::vector<search::Leeway> leeways() const {
        search::Leeway strict;
        for (const std::vector<StorageId>& names : aliasGroups(kernel(), plan_, outcome_)) {
            for (auto name = names.begin(); name != names.end(); ++name) {
                std::for_each(names.begin(), name, [&](StorageId other) { strict.overlaps.emplace(other, *name); });
            }
        }
        search::Leeway lenient = strict;
        for (const Diagnostic& problem : outcome_.diagnostics) {
            const std::vector<StorageId>& ids = problem.storages;
            if (problem.pool == pool_ && isDoubtfulSharing(problem) &&
                !areOperandsOfOneStep(settled(), ids[0], ids[1])) {
                lenient.overlaps.insert(std::minmax(ids[0], ids[1]));
            }
        }
        const bool overflows =
            kernel().policy->safeCapacity(kernel(), pool_) < kernel().pools[pool_].capacity ||
            std::ranges::any_of(
                outcome_.pools[pool_].blocks, [&](int index) { return mayOverflow(outcome_.blocks[index].storage); });
        std::vector<search::Leeway> all;
        const auto add = [&](const search::Leeway& leeway) {
            all.push_back(leeway);
            if (overflows) {
                all.push_back({true, leeway.overlaps});
            }
        };
        add(strict);
        if (lenient.overlaps != strict.overlaps) {
            add(lenient);
        }
        return all;
    }

    /// Whether the search must go on looking because of this problem.
    bool blocks(const Diagnostic& problem, const search::Leeway& leeway) const {
        const std::vector<StorageId>& ids = problem.storages;
        if (problem.pool != pool_ || !isMisplacement(problem) || isInTheWay(problem)) {
            return false;
        }
        if (isDoubtfulSharing(problem)) {
            const StoragePair pair = std::minmax(ids[0], ids[1]);
            return problem.code == Code::PossibleOverlap
                       ? !leeway.overlaps.contains(pair)
                       : !leeway.allowsWait(pair) && !(leeway.overlaps.contains(pair) && races_.contains(pair));
        }
        const bool overflows =
            problem.code == Code::MayNotFit || (problem.code == Code::OverCapacity && mayOverflow(ids.front()));
        return !overflows || !leeway.overflow;
    }

    Searched searchLeastDoubtful() {
        Searched searched;
        bool first = true;
        for (const search::Leeway& leeway : leeways()) {
            searched = searchWithoutWaits(leeway);
            if (std::exchange(first, false) && !searched.plan && !searched.outOfTime) {
                effort_.within(allowance_, [&] { searched.plan = moveTiedPins(settled(), pool_, effort_); });
                searched.proven = searched.proven && !searched.plan;
            }
            if (!searched.plan && searched.mayNeedWaits) {
                const bool needsWaits = searched.proven;
                searched = searchWithWaits(leeway);
                searched.proven = searched.proven && (needsWaits || !searched.plan);
            }
            if (searched.plan || searched.outOfTime) {
                break;
            }
        }
        return searched;
    }

    Searched searchWithoutWaits(const search::Leeway& leeway) {
        if (hazardsOf(kernel()) == nullptr) {
            return search(leeway, allowance_);
        }
        // Asking which pairs the waits order is slow. Often nothing fits whatever they order, or the nearest plan has
        // no race.
        Searched searched = search({leeway.overflow, leeway.overlaps, {}, true},
                                   {std::min(allowance_.steps, kWaitTrialSteps), allowance_.deadline});
        if (!searched.outOfTime && (searched.plan ? tieRaces(*searched.plan, leeway).empty() : searched.proven)) {
            return searched;
        }
        if (!lacking_) {
            effort_.within(allowance_, [&] { lacking_ = pairsThatLackWaits(settled(), pool_, effort_); });
        }
        const bool mayNeedWaits = lacking_ && !lacking_->empty();
        searched = search(leeway, mayNeedWaits ? firstHalfOf(allowance_) : allowance_);
        searched.mayNeedWaits = mayNeedWaits;
        return searched;
    }

    /// Ties the plan's racing pairs that the leeway has waits for. Returns the races that this does not settle.
    std::vector<Diagnostic> tieRaces(Plan& plan, const search::Leeway& leeway) {
        const auto allowed = [&](const Outcome& outcome) {
            effort_.spend(1000 * plan.choices.size());
            PairSet races = racesIn(outcome);
            std::erase_if(races, [&](StoragePair pair) { return !leeway.waits.contains(pair); });
            return races;
        };
        std::vector<Diagnostic> left = addWaits(kernel(), plan, allowed).diagnostics;
        std::erase_if(left, [&](const Diagnostic& problem) {
            return problem.code != Code::UnsynchronisedReuse || !blocks(problem, {.overlaps = leeway.overlaps});
        });
        return left;
    }

    /// A plan all of whose waits can be added. Takes the pairs whose waits cannot out of the leeway.
    Searched searchWithWritableWaits(search::Leeway& leeway) {
        const bool isFollowed = hazardsOf(kernel())->areAll();
        for (;;) {
            Searched searched = search(leeway, firstHalfOf(allowance_));
            searched.proven = searched.proven && (isFollowed || refusedWaits_.empty());
            const std::vector<Diagnostic> left =
                searched.plan ? tieRaces(*searched.plan, leeway) : std::vector<Diagnostic>();
            if (left.empty()) {
                return searched;
            }
            const bool isFirst = refusedWaits_.empty();
            std::size_t dropped = 0;
            for (const Diagnostic& race : left) {
                dropped += leeway.waits.erase(std::minmax(race.storages[0], race.storages[1]));
                if (isFirst && refusedWaits_.size() < kListedWaits) {
                    refusedWaits_.push_back(explainRefusedWait(kernel(), race));
                }
            }
            std::erase_if(leeway.waits, [&](StoragePair pair) {
                return dropped == 0 || !isFollowed ||
                       !refusalOf(kernel(), waitBetween(pair.first, pair.second)).empty();
            });
        }
    }

    /// Fewer pairs with waits count for more than fewer pins.
    Searched searchWithWaits(search::Leeway leeway) {
        leeway.waits = *lacking_;
        Searched searched = searchWithWritableWaits(leeway);
        if (!searched.plan || newWaits(plan_, *searched.plan).size() <= 1) {
            return searched;
        }
        const PairSet candidates = leeway.waits;
        const auto planWith = [&](const PairSet& pairs, search::Allowance allowance) {
            leeway.waits = pairs;
            std::optional<Plan> plan = search(leeway, allowance).plan;
            return plan && tieRaces(*plan, leeway).empty() ? plan : std::nullopt;
        };
        Plan best = *searched.plan;
        effort_.within({std::min(allowance_.steps, kFewestWaitsSteps), firstHalfOf(allowance_).deadline}, [&] {
            const auto trial = [&](const PairSet& pairs) { return planWith(pairs, {kWaitTrialSteps}); };
            lessenWaits(settled(), candidates, trial, best);
        });
        if (best != *searched.plan) {
            const std::optional<Plan> nearest = planWith(newWaits(plan_, best), allowance_);
            best = nearest && isNearer(*nearest, best) ? *nearest : best;
        }
        const bool proven = searched.proven && newWaits(plan_, best).size() == 1 && !isNearer(*searched.plan, best);
        return {std::move(best), proven, searched.outOfTime};
    }

    /// Nothing in the pool is sure to be wrong, and some buffer is out of place only if an unknown turns out so.
    bool dependsOnUnknown() const {
        bool hangs = false;
        for (const Diagnostic& problem : outcome_.diagnostics) {
            if (problem.pool == pool_ && problem.severity == Severity::Error) {
                return false;
            }
            hangs = hangs || (problem.pool == pool_ && isOwnFault(problem) && !mayOverflow(problem.storages.front()));
        }
        return hangs;
    }

    bool isNearer(const Plan& a, const Plan& b) const {
        return countChanges(original_.plan, a) < countChanges(original_.plan, b);
    }

    void report(search::Cost cost) const {
        if (progress_) {
            const Message moved = countOf(cost.moved, "{} moved pin", "{} moved pins");
            const Message added = countOf(cost.added, "{} new pin", "{} new pins");
            progress_(translated("{}: trying {}", kernel().pools[pool_].name,
                                 cost.added > 0 ? listOf({moved, added}) : moved));
        }
    }

    /// Its plan has no new ties yet.
    Searched search(const search::Leeway& leeway, search::Allowance allowance) {
        const Situation now = settled();
        search::PoolProblem model;
        // The plan as the changes make it, which followers that cannot be put back may alter.
        const auto planOf = [&](const search::Pins& pins) {
            return applyChanges(kernel(), plan_, changesBetween(kernel(), plan_, planFor(now, model, pins)));
        };
        const auto judge = [&](const search::Pins& pins) {
            const Plan plan = planOf(pins);
            const Outcome after = solve(kernel(), plan);
            const auto isBlocking = [&](const Diagnostic& problem) { return blocks(problem, leeway); };
            return std::ranges::none_of(after.diagnostics, isBlocking) && !spoilsAPool(now, after, pool_) &&
                   keepsLocks(original_, after) && keepsTies(now, plan);
        };
        std::optional<search::NearestSearch> nearest;
        Searched searched;
        searched.outOfTime = !effort_.within(allowance, [&] {
            model = modelOf(now, original_, pool_, leeway, effort_);
            if (excessOf(model) > 0) {
                return;
            }
            nearest.emplace(model, effort_, judge, [&](search::Cost cost) { report(cost); });
            nearest->run();
        });
        searched.proven = nearest && nearest->isProven() && model.complete && kernel().policy->abilities().pin;
        if (const std::optional<search::Pins> pins = nearest ? nearest->result() : std::nullopt) {
            searched.plan = planOf(*pins);
            searched.proven = searched.proven && searched.plan->choices == planFor(now, model, *pins).choices;
        } else if (searched.outOfTime) {
            searched.reasons = {translated("The time ran out before a plan for {} was found or ruled out.",
                                           kernel().pools[pool_].name)};
        } else {
            searched.proven = searched.proven || (kernel().policy->abilities().pin && excessOf(model) > 0);
            searched.reasons = explainNoPlan(now, pool_, model, searched.proven);
        }
        return searched;
    }

    const Situation& original_;
    PoolId pool_;
    search::Effort& effort_;
    search::Allowance allowance_;
    const FitProgress& progress_;
    /// The original, with its entries settled.
    Plan plan_;
    Outcome outcome_;
    /// Those that the original has.
    PairSet races_ = racesIn(original_.outcome);
    /// pairsThatLackWaits(), once it is needed.
    std::optional<PairSet> lacking_;
    /// The waits that would have made the pool fit, had it been possible to add them.
    std::vector<std::string> refusedWaits_;
};

}  // namespace

bool isTroubled(const Outcome& outcome, PoolId pool) {
    return std::ranges::any_of(outcome.diagnostics,
                               [&](const Diagnostic& problem) { return problem.pool == pool && isGrave(problem); });
}

PoolFit fitPool(const Situation& now, PoolId pool, search::Effort& effort, search::Allowance allowance,
                const FitProgress& progress) {
    return PoolFitter(now, pool, effort, allowance, progress).run();
}

}  // namespace tileplan
