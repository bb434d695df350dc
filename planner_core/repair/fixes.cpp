#include "planner_core/repair/fixes.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <tuple>

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/repair/fewest_waits.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/pool_fit.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/proposals.h"
#include "planner_core/repair/reductions.h"
#include "planner_core/repair/titles.h"
#include "planner_core/repair/waits.h"

namespace tileplan {
namespace {

constexpr std::size_t kMaxFixes = 4;
constexpr std::size_t kMaxReductions = 2;
/// A fix that many problems share is listed with only the first few, unless it is this short.
constexpr std::size_t kShortFix = 16;
constexpr int kLongFixListed = 3;
/// What all trials together may cost, counted in storages placed; one with a problem costs ten more. Past it, problems
/// get only the fixes that many of them share. It is so much, and so much for each storage, up to a limit.
constexpr std::int64_t kTrialBudget = 40'000;
constexpr std::int64_t kTrialsPerStorage = 600;
constexpr std::int64_t kMaxTrialBudget = 600'000;
/// The most of that which warnings may take.
constexpr std::int64_t kWarningBudget = 60'000;
/// The search's steps for one pool: so many, and so many for each of its buffers.
constexpr std::int64_t kSearchSteps = 20'000'000;
constexpr std::int64_t kStepsPerBuffer = 10'000;

/// What makes a problem the same one under another plan.
using Identity = std::tuple<Code, PoolId, std::vector<StorageId>>;

Identity identityOf(const Diagnostic& problem) {
    std::vector<StorageId> storages = problem.storages;
    std::ranges::sort(storages);
    // These are about a whole pool, and name whichever buffers are involved at the moment.
    if (problem.code == Code::MayNotFit || problem.code == Code::OpenVersionCount || storages.size() > 2) {
        storages.clear();
    }
    return {problem.code, problem.pool, std::move(storages)};
}

/// The gravest thing that a fix brings with it: new sharing that needs waits, or a kind of problem.
enum class Harm { None, Waits, Warning, Doubt, Error };

/// A fix, and what came of it.
struct Trial {
    Fix fix;
    std::set<Identity> problems;
    /// By Severity.
    std::array<int, 4> counts{};
    Harm harm = Harm::None;
    /// It keeps locks and ties, and leaves no new race.
    bool isAllowed = true;
    /// For one that problems share: how many were offered it.
    int offered = 0;
};

class FixFinder {
public:
    FixFinder(const Situation& now, const std::stop_token& stop) : now_(now), stop_(stop), effort_(stop) {
        tally(now.outcome, before_);
    }

    std::vector<Fix> fixesFor(const Diagnostic& problem) {
        if (stop_.stop_requested()) {
            throw Cancelled();
        }
        if (problem.code == Code::BankConflict) {
            return fixesForBanks(problem);
        }
        std::vector<Offer> offers;
        budget_ = isGrave(problem) ? budget_ : std::min(budget_, kWarningBudget);
        if (budget_ > 0) {
            budget_ -= std::ssize(now_.kernel.storages);
            for (const Proposal& proposal : proposalsFor(now_, problem)) {
                tryProposal(problem, proposal, offers);
            }
        }
        const auto isEnough = [](const Offer& offer) { return offer.harm == Harm::None && offer.gentle; };
        if (isGrave(problem) && std::ranges::none_of(offers, isEnough)) {
            addShared(problem, offers);
        }
        return choose(std::move(offers));
    }

private:
    struct Offer {
        Fix fix;
        Harm harm = Harm::None;
        bool gentle = true;
    };

    static void tally(const Outcome& outcome, Trial& trial) {
        for (const Diagnostic& problem : outcome.diagnostics) {
            trial.problems.insert(identityOf(problem));
            ++trial.counts.at(static_cast<std::size_t>(problem.severity));
        }
    }

    Trial attempt(Fix fix) {
        const Plan changed = applyChanges(now_.kernel, now_.plan, fix.changes);
        Plan plan = changed;
        const Outcome outcome = addWaits(now_.kernel, plan, [&](const Outcome& after) {
            budget_ -= std::ssize(now_.kernel.storages);
            return newRaces(now_.outcome, after);
        });
        for (const auto& [a, b] : newWaits(changed, plan)) {
            fix.changes.push_back(waitBetween(a, b));
        }
        for (const Diagnostic& problem : outcome.diagnostics) {
            budget_ -= 10 * std::max<std::int64_t>(std::ssize(problem.storages), 1);
        }
        if (fix.title.empty()) {
            fix.title = describeChanges(now_, fix.changes);
        } else if (plan.ties != changed.ties) {
            fix.title = translated("{}, and add the waits that this needs", fix.title);
        }
        const bool onlyWaits = plan.choices == now_.plan.choices;
        Trial trial{
            .fix = std::move(fix),
            .harm = onlyWaits || plan.ties == now_.plan.ties ? Harm::None : Harm::Waits,
            .isAllowed = keepsLocks(now_, outcome) && keepsTies(now_, plan) && newRaces(now_.outcome, outcome).empty()};
        tally(outcome, trial);
        for (const Diagnostic& problem : outcome.diagnostics) {
            if (problem.severity != Severity::Hint && !before_.problems.contains(identityOf(problem))) {
                trial.harm = problem.severity == Severity::Error   ? Harm::Error
                             : problem.severity == Severity::Doubt ? Harm::Doubt
                                                                   : Harm::Warning;
                break;
            }
        }
        return trial;
    }

    std::vector<Fix> fixesForBanks(const Diagnostic& hint) {
        const std::vector<Change> changes = clearBankHint(now_.kernel, now_.plan, hint);
        if (changes.empty()) {
            return {};
        }
        const std::string move = describeChanges(now_, {changes.back()});
        const std::string title = changes.size() > 1 ? translated("{}, and pin the others where they are", move) : move;
        Trial trial = attempt({title, changes});
        const bool isWorthIt = trial.harm <= Harm::Warning && trial.fix.changes == changes;
        return trial.isAllowed && isWorthIt ? std::vector{std::move(trial.fix)} : std::vector<Fix>{};
    }

    /// The problem is gone, there are fewer of its severity, and no more of a graver one.
    bool improves(const Trial& trial, const Diagnostic& problem) const {
        const auto severity = static_cast<std::size_t>(problem.severity);
        for (std::size_t graver = 0; graver < severity; ++graver) {
            if (trial.counts.at(graver) > before_.counts.at(graver)) {
                return false;
            }
        }
        return trial.isAllowed && trial.counts.at(severity) < before_.counts.at(severity) &&
               !trial.problems.contains(identityOf(problem));
    }

    void tryProposal(const Diagnostic& problem, const Proposal& proposal, std::vector<Offer>& offers) {
        std::optional<Offer> best;
        for (const std::vector<Change>& changes : proposal.variants) {
            if (budget_ <= 0 || changes.empty() || (best && best->harm == Harm::None)) {
                break;
            }
            Trial trial = attempt({proposal.title, changes});
            if (improves(trial, problem) && (!best || trial.harm < best->harm)) {
                best = {std::move(trial.fix), trial.harm, proposal.gentle};
            }
        }
        if (best) {
            offers.push_back(std::move(*best));
        }
    }

    /// Adds the fixes that fix a whole pool, or all entries, at once.
    void addShared(const Diagnostic& problem, std::vector<Offer>& offers) {
        const auto add = [&](std::vector<Trial>& trials, bool gentle) {
            for (Trial& trial : trials) {
                if (improves(trial, problem) &&
                    (trial.fix.changes.size() <= kShortFix || ++trial.offered <= kLongFixListed)) {
                    offers.push_back({trial.fix, trial.harm, gentle});
                }
            }
        };
        if (problem.pool != kNoPool && (isMisplacement(problem) || offers.empty())) {
            PoolTrials& trials = trialsOf(problem.pool);
            add(trials.placement, true);
            if (std::ranges::none_of(offers, [](const Offer& offer) { return offer.harm <= Harm::Waits; })) {
                add(trials.reductions, false);
            }
        }
        if (offers.empty()) {
            add(entryTrials(), true);
        }
    }

    struct PoolTrials {
        std::vector<Trial> placement;
        std::vector<Trial> reductions;
    };

    PoolTrials& trialsOf(PoolId pool) {
        const auto [found, isNew] = poolTrials_.try_emplace(pool);
        if (isNew) {
            const std::int64_t count = std::ssize(now_.outcome.pools[pool].blocks);
            const search::Allowance allowance{kSearchSteps + kStepsPerBuffer * count};
            const PoolFit fitted = fitPool(now_, pool, effort_, allowance);
            if (fitted.plan != now_.plan) {
                found->second.placement.push_back(attempt({"", changesBetween(now_.kernel, now_.plan, fitted.plan)}));
            }
            if (fitted.lacksRoom) {
                for (Fix& fix : findReductions(now_, pool, kMaxReductions, effort_, allowance)) {
                    found->second.reductions.push_back(attempt(std::move(fix)));
                }
            }
        }
        return found->second;
    }

    std::vector<Trial>& entryTrials() {
        if (entryTrials_.empty()) {
            Plan plan = settleEntries(now_, kNoPool);
            for (Choice& choice : plan.choices) {
                if (choice.versionsState == EntryState::Invalid) {
                    choice.versionsState = EntryState::Sound;
                }
            }
            entryTrials_.push_back(attempt({"", changesBetween(now_.kernel, now_.plan, plan)}));
        }
        return entryTrials_;
    }

    /// The harmless first, and of those the gentle. One that brings a doubt or an error is a last resort.
    std::vector<Fix> choose(std::vector<Offer> offers) const {
        std::ranges::stable_sort(offers, {}, [](const Offer& offer) { return std::pair(offer.harm, !offer.gentle); });
        std::vector<Fix> fixes;
        for (Offer& offer : offers) {
            const auto isSame = [&](const Fix& fix) { return fix.changes == offer.fix.changes; };
            if (fixes.size() < kMaxFixes && offer.harm <= std::max(offers.front().harm, Harm::Warning) &&
                std::ranges::none_of(fixes, isSame)) {
                fixes.push_back(std::move(offer.fix));
            }
        }
        return fixes;
    }

    const Situation& now_;
    std::stop_token stop_;
    search::Effort effort_;
    Trial before_;
    std::int64_t budget_ =
        std::min(kTrialBudget + kTrialsPerStorage * std::ssize(now_.kernel.storages), kMaxTrialBudget);
    std::map<PoolId, PoolTrials> poolTrials_;
    std::vector<Trial> entryTrials_;
};

}  // namespace

std::vector<std::vector<Fix>> findFixes(const Kernel& kernel, const Plan& plan, const Outcome& outcome,
                                        const std::stop_token& stop) {
    const Situation now{kernel, plan, outcome};
    FixFinder finder(now, stop);
    std::vector<std::vector<Fix>> fixes;
    fixes.reserve(outcome.diagnostics.size());
    for (const Diagnostic& problem : outcome.diagnostics) {
        fixes.push_back(finder.fixesFor(problem));
    }
    return fixes;
}

}  // namespace tileplan
