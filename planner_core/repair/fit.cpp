#include "planner_core/repair/fit.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/repair/keep_order.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/pool_fit.h"
#include "planner_core/repair/reasons.h"
#include "planner_core/repair/reductions.h"
#include "planner_core/repair/waits.h"

namespace tileplan {
namespace {

using search::Clock;
using Status = FitResult::Status;

constexpr std::size_t kReductionsListed = 4;
/// The steps that they get in one pool. They only add to an answer that is known, so they must not hold it up.
constexpr std::int64_t kReductionSteps = 60'000'000;
/// A longer time limit is as good as none, and would overflow the clock.
constexpr std::chrono::milliseconds kLongestLimit = std::chrono::hours(24 * 365);

Status worseOf(Status a, Status b) {
    const auto rank = [](Status status) { return status == Status::Impossible ? 4 : static_cast<int>(status); };
    return rank(a) < rank(b) ? b : a;
}

Message describeCost(const FitResult& result) {
    std::vector<Message> parts;
    if (result.movedPins > 0) {
        parts.push_back(countOf(result.movedPins, "{} pin moved or freed", "{} pins moved or freed"));
    }
    if (result.newPins > 0) {
        parts.push_back(countOf(result.newPins, "{} new pin", "{} new pins"));
    }
    const auto tiesTwo = [](const Change& one) { return one.kind == Change::Kind::Tie && one.storage != one.value; };
    if (const auto waits = std::ranges::count_if(result.changes, tiesTwo); waits > 0) {
        parts.push_back(countOf(waits, "waits for {} pair of buffers", "waits for {} pairs of buffers"));
    }
    return parts.empty() ? "no pin moved or added" : listOf(parts);
}

/// `failed` are the names of the pools that were not fixed.
std::string summarize(const FitResult& result, const Message& subject, const std::vector<std::string>& failed) {
    const Message what = failed.empty() ? "the kernel" : listOf(failed);
    switch (result.status) {
        case Status::Least:
            return result.changes.empty()
                       ? translated("{} fits already.", subject)
                       : translated("{} fits with {}; no plan needs fewer.", subject, describeCost(result));
        case Status::Unproven:
            return translated("{} fits with {}; this is not proven least.", subject, describeCost(result));
        case Status::Impossible:
            return translated("No placement makes {} fit.", what);
        case Status::Undecided:
            break;
    }
    return translated("Whether {} can fit is undecided.", what);
}

/// Fits one pool after another, each on the plan that those before it left.
class Fitter {
public:
    Fitter(const Kernel& kernel, const Plan& plan, const FitOptions& options, const std::stop_token& stop)
        : kernel_(kernel),
          original_(plan),
          options_(options),
          deadline_(Clock::now() + std::min(options.timeLimit, kLongestLimit)),
          effort_(stop),
          plan_(plan),
          outcome_(solve(kernel, plan)),
          originalOutcome_(outcome_) {}

    FitResult run() {
        effort_.spend(0);
        result_.status = Status::Least;
        // Pins that the compiler ignores count again, in every pool.
        if (ignoresPins(kernel_, plan_)) {
            Plan kept = plan_;
            kept.mapUnsound = false;
            adopt(std::move(kept));
            result_.reasons.push_back(
                translated("The address map goes into a block of its own, where the compiler keeps it."));
        }
        std::vector<PoolId> pools;
        for (PoolId pool = 0; pool < std::ssize(kernel_.pools); ++pool) {
            const bool mayChange = isTroubled(outcome_, pool) || (options_.keepsOrder && hasOtherSizes(pool));
            if ((options_.pool == kNoPool || options_.pool == pool) && mayChange) {
                pools.push_back(pool);
            }
        }
        // The small ones first: they leave their share of the time to the others.
        std::ranges::stable_sort(pools, {}, [&](PoolId pool) { return outcome_.pools[pool].blocks.size(); });
        for (std::size_t index = 0; index < pools.size(); ++index) {
            fitOne(pools[index], pools.size() - index);
        }
        if (options_.pool == kNoPool && isTroubled(outcome_, kNoPool) && !options_.keepsOrder) {
            settleRest();
        }
        if (plan_.ties != original_.ties) {
            Plan tied = plan_;
            tieSettledWaits(kernel_, tied, outcome_);
            adopt(std::move(tied));
        }
        result_.changes = (options_.keepsOrder ? changesThatPart : changesBetween)(kernel_, original_, plan_);
        std::tie(result_.movedPins, result_.newPins) = countChanges(original_, plan_);
        if (!result_.changes.empty()) {
            result_.sharings = newSharings({kernel_, original_, originalOutcome_}, now());
        }
        const Message subject =
            options_.pool == kNoPool ? "The kernel" : Message::verbatim(kernel_.pools[options_.pool].name);
        if (options_.keepsOrder) {
            finishInOrder(subject);
            return result_;
        }
        if (options_.reduces) {
            addReductions();
        }
        result_.summary = summarize(result_, subject, failed_);
        return result_;
    }

private:
    Situation now() const { return {kernel_, plan_, outcome_}; }

    search::Allowance shareOfTime(std::size_t parts) const {
        const Clock::time_point start = Clock::now();
        return {.deadline = start + (deadline_ - start) / static_cast<int>(parts)};
    }

    void adopt(Plan plan) {
        if (plan != plan_) {
            plan_ = std::move(plan);
            outcome_ = solve(kernel_, plan_);
        }
    }

    void fitOne(PoolId pool, std::size_t poolsLeft) {
        effort_.spend(0);
        PoolFit fitted = options_.keepsOrder ? packInOrder(now(), pool, options_.pinnedFor)
                                             : fitPool(now(), pool, effort_, shareOfTime(poolsLeft), options_.progress);
        if (!FitResult::hasPlan(fitted.status) && !isTroubled(outcome_, pool)) {
            return;
        }
        result_.status = worseOf(result_.status, fitted.status);
        result_.reasons.insert(result_.reasons.end(), fitted.reasons.begin(), fitted.reasons.end());
        if (!FitResult::hasPlan(fitted.status)) {
            failed_.push_back(kernel_.pools[pool].name);
        }
        if (fitted.lacksRoom) {
            result_.crowded.push_back(pool);
        }
        adopt(std::move(fitted.plan));
    }

    /// Than those that the pins were chosen for.
    bool hasOtherSizes(PoolId pool) const {
        const auto sizesIn = [&](const Kernel& kernel, const Plan& plan) {
            std::vector<std::optional<Bytes>> sizes;
            for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
                if (kernel.storages[id].pool == pool) {
                    sizes.push_back(bytesFor(kernel.storages[id], plan.choices[id].versions.value_or(1)));
                }
            }
            return sizes;
        };
        const PinnedFor& earlier = options_.pinnedFor;
        return sizesIn(kernel_, plan_) !=
               (earlier.kernel ? sizesIn(*earlier.kernel, earlier.plan) : sizesIn(kernel_, kernel_.sourcePlan));
    }

    void finishInOrder(const Message& subject) {
        if (options_.pool == kNoPool && FitResult::hasPlan(result_.status) && outcome_.verdict == Verdict::Rejected) {
            result_.status = explainLeftovers(outcome_, outcome_.diagnostics.front().pool, result_.reasons);
        }
        const Message what = failed_.empty() ? "the kernel" : listOf(failed_);
        result_.summary =
            result_.status == Status::Impossible  ? translated("With its buffers in this order, {} does not fit.", what)
            : result_.status == Status::Undecided ? translated("Whether {} fits in this order is undecided.", what)
            : result_.changes.empty()             ? translated("{} is laid out in its order already.", subject)
                                                  : translated("{} keeps its order, with {} moved.", subject,
                                                               countOf(result_.movedPins, "{} pin", "{} pins"));
    }

    /// Sees to the problems that belong to no pool.
    void settleRest() {
        Plan settled = settleEntries(now(), kNoPool);
        const Outcome after =
            addWaits(kernel_, settled, [&](const Outcome& tried) { return newRaces(outcome_, tried); });
        if (keepsLocks(now(), after) && newRaces(outcome_, after).empty()) {
            adopt(std::move(settled));
        }
        for (PoolId pool = kNoPool; pool < std::ssize(kernel_.pools); ++pool) {
            const bool reported = pool != kNoPool && std::ranges::count(failed_, kernel_.pools[pool].name) > 0;
            if (!reported && isTroubled(outcome_, pool)) {
                result_.status = worseOf(result_.status, explainLeftovers(outcome_, pool, result_.reasons));
            }
        }
    }

    /// Each stands alone: it holds for the plan as it was given, and also after `changes`.
    void addReductions() {
        for (std::size_t index = 0; index < result_.crowded.size(); ++index) {
            if (options_.progress) {
                options_.progress(translated("{}: trying fewer versions", kernel_.pools[result_.crowded[index]].name));
            }
            const PoolId pool = result_.crowded[index];
            const search::Allowance allowance{kReductionSteps, shareOfTime(result_.crowded.size() - index).deadline};
            for (Fix& fix : findReductions(now(), pool, kReductionsListed, effort_, allowance)) {
                fix.title = failed_.size() > 1 ? translated("{} (fixes {} only)", fix.title, kernel_.pools[pool].name)
                                               : fix.title;
                result_.reductions.push_back(std::move(fix));
            }
        }
    }

    const Kernel& kernel_;
    const Plan& original_;
    const FitOptions& options_;
    Clock::time_point deadline_;
    search::Effort effort_;
    Plan plan_;
    Outcome outcome_;
    Outcome originalOutcome_;
    FitResult result_;
    std::vector<std::string> failed_;
};

}  // namespace

FitResult fit(const Kernel& kernel, const Plan& plan, const FitOptions& options, const std::stop_token& stop) {
    return Fitter(kernel, plan, options, stop).run();
}

}  // namespace tileplan
