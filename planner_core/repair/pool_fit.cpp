#include "planner_core/repair/pool_fit.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "planner_core/base/text.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/reasons.h"
#include "planner_core/repair/search/nearest.h"
#include "planner_core/repair/single_moves.h"

namespace tileplan {
namespace {

using Status = FitResult::Status;

/// What the search made of a pool.
struct Searched {
    std::optional<Plan> plan;
    bool proven = false;
    bool outOfTime = false;
    std::vector<std::string> reasons;
};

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
        if (Plan bare = withoutPins(original_, pool_); !repaired || isNearer(bare, *searched.plan)) {
            if (const Outcome freed = solve(kernel(), bare);
                !isTroubled(freed, pool_) && keepsLocks(original_, freed) && keepsTies(original_, bare)) {
                return {searched.outOfTime ? Status::Unproven : found, std::move(bare)};
            }
        }
        if (repaired) {
            return {found, std::move(*searched.plan)};
        }
        if (searched.plan || (!searched.outOfTime && dependsOnUnknown())) {
            PoolFit result{.plan = std::move(searched.plan).value_or(original_.plan)};
            result.status = explainLeftovers(after, pool_, result.reasons);
            return result;
        }
        return {searched.proven ? Status::Impossible : Status::Undecided, original_.plan, std::move(searched.reasons),
                searched.proven};
    }

private:
    const Kernel& kernel() const { return original_.kernel; }

    bool mayOverflow(StorageId id) const { return kernel().policy->mayOverflow(kernel(), id); }

    /// The doubts that a plan may leave, from the fewest up. Pins that may be names for one buffer always stay
    /// together.
    std::vector<search::Leeway> leeways() const {
        const std::vector<StoragePair> aliases = aliasesIn(kernel(), outcome_);
        const search::Leeway strict{.overlaps = {aliases.begin(), aliases.end()}};
        search::Leeway lenient = strict;
        for (const Diagnostic& problem : outcome_.diagnostics) {
            if (problem.pool == pool_ && problem.code == Code::PossibleOverlap && problem.storages.size() == 2) {
                lenient.overlaps.insert(std::minmax(problem.storages[0], problem.storages[1]));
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
        if (problem.code == Code::PossibleOverlap) {
            return ids.size() != 2 || !leeway.overlaps.contains(std::minmax(ids[0], ids[1]));
        }
        const bool overflows =
            problem.code == Code::MayNotFit || (problem.code == Code::OverCapacity && mayOverflow(ids.front()));
        return !overflows || !leeway.overflow;
    }

    Searched searchLeastDoubtful() {
        Searched searched;
        bool first = true;
        for (const search::Leeway& leeway : leeways()) {
            searched = search(leeway);
            if (std::exchange(first, false) && !searched.plan && !searched.outOfTime) {
                effort_.within(allowance_,
                               [&] { searched.plan = moveTiedPins({kernel(), plan_, outcome_}, pool_, effort_); });
                searched.proven = searched.proven && !searched.plan;
            }
            if (searched.plan || searched.outOfTime) {
                break;
            }
        }
        return searched;
    }

    /// Nothing in the pool is sure to be wrong, and some buffer is out of place only if an unknown turns out so.
    bool dependsOnUnknown() const {
        bool hangs = false;
        for (const Diagnostic& problem : outcome_.diagnostics) {
            if (problem.pool == pool_ && problem.severity == Severity::Error) {
                return false;
            }
            hangs = hangs || (problem.pool == pool_ && isOwnFault(problem));
        }
        return hangs;
    }

    bool isNearer(const Plan& a, const Plan& b) const {
        return countChanges(original_.plan, a) < countChanges(original_.plan, b);
    }

    void report(search::Cost cost) const {
        if (progress_) {
            progress_(fmt::format("{}: trying {}{}", kernel().pools[pool_].name, counted(cost.moved, "moved pin"),
                                  cost.added > 0 ? " and " + counted(cost.added, "new pin") : ""));
        }
    }

    Searched search(const search::Leeway& leeway) {
        const Situation now{kernel(), plan_, outcome_};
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
        searched.outOfTime = !effort_.within(allowance_, [&] {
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
            searched.reasons = {fmt::format("The time ran out before a plan for {} was found or ruled out.",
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
