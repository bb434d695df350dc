#include "planner_core/project/check.h"

#include <algorithm>
#include <exception>
#include <tuple>
#include <utility>

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/placement/standing.h"
#include "planner_core/project/comparison_wording.h"
#include "planner_core/project/missing_values.h"
#include "planner_core/project/project.h"

namespace tileplan {
namespace {

/// How one call fares.
struct Trial {
    Plan plan;
    Verdict verdict = Verdict::Undecided;
    bool isClean = false;
    std::optional<Diagnostic> first;
    /// If it is rejected: the bytes that it asks for. A plan that suits the largest call tends to suit the others.
    /// For an operator's test that is not rejected: how full its fullest pool is.
    Bytes demand = 0;
};

Trial tryPlan(const Kernel& kernel, Plan plan, const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
    const Outcome outcome = solve(kernel, plan);
    Trial trial{std::move(plan), outcome.verdict, isClean(outcome)};
    if (outcome.verdict != Verdict::Accepted) {
        trial.first = outcome.diagnostics.front();
    }
    for (const Block& block : outcome.blocks) {
        trial.demand += outcome.verdict == Verdict::Rejected ? block.bytes.value_or(0) : 0;
    }
    for (PoolId pool = 0;
         !kernel.call.file.empty() && outcome.verdict != Verdict::Rejected && pool < std::ssize(kernel.pools); ++pool) {
        trial.demand = std::max(trial.demand, outcome.pools[pool].total * kKiB * kKiB / kernel.pools[pool].capacity);
    }
    return trial;
}

Plan planFor(const Kernel& kernel, const CheckRequest& request) {
    const Plan plan = request.plan ? *request.plan : planWith(kernel, request.edits);
    return request.changes ? applyChanges(kernel, plan, request.changes(kernel)) : plan;
}

/// Each call under the request's edits and changes. One that refuses the changes, as when it lacks a buffer, takes as
/// much of them as applies.
std::vector<Trial> tryRequest(const ReadCalls& calls, const CheckRequest& request, const std::stop_token& stop) {
    std::vector<std::optional<Plan>> plans(calls.all.size());
    std::optional<Edits> taken;
    std::exception_ptr refusal;
    for (std::size_t index = 0; index < plans.size(); ++index) {
        try {
            if (const Kernel* kernel = calls.all[index].kernel.get()) {
                const Plan& plan = plans[index].emplace(planFor(*kernel, request));
                taken = taken ? taken : editsFor(*kernel, request.edits, plan);
            }
        } catch (const InputError&) {
            refusal = refusal ? refusal : std::current_exception();
        }
    }
    if (!taken) {
        std::rethrow_exception(refusal);
    }
    std::vector<Trial> trials(plans.size());
    for (std::size_t index = 0; index < plans.size(); ++index) {
        if (const Kernel* kernel = calls.all[index].kernel.get()) {
            trials[index] = tryPlan(*kernel, plans[index] ? *plans[index] : planWith(*kernel, *taken), stop);
        }
    }
    return trials;
}

std::size_t worstOf(const ReadCalls& calls, const std::vector<Trial>& trials, int preferred) {
    const auto rank = [&](std::size_t index) {
        const Trial& trial = trials[index];
        return std::tuple(calls.all[index].kernel != nullptr, trial.verdict == Verdict::Rejected,
                          trial.verdict == Verdict::Undecided, calls.all[index].call.number == preferred,
                          !trial.isClean, trial.demand);
    };
    std::size_t worst = 0;
    for (std::size_t index = 1; index < trials.size(); ++index) {
        worst = rank(index) > rank(worst) ? index : worst;
    }
    return worst;
}

/// A problem that has no fixes.
void addTo(Checked& checked, Diagnostic problem) {
    const auto index = static_cast<std::ptrdiff_t>(addProblem(checked.outcome, std::move(problem)));
    if (!checked.fixes.empty()) {
        checked.fixes.emplace(checked.fixes.begin() + index);
    }
}

/// Adds the verdict of each call, and a problem for the worst if that is not the one shown. `trials` are empty unless
/// they are made already.
void judgeCalls(Checked& checked, std::vector<Trial> trials, const Edits& given, const std::stop_token& stop) {
    const ReadCalls& calls = *checked.calls;
    const Verdict own = checked.outcome.verdict;
    const auto isShown = [&](const ReadCall& one) {
        return !calls.areAside && one.call.number == checked.kernel->call.number;
    };
    if (trials.empty()) {
        const Edits edits =
            std::ranges::all_of(calls.all, isShown) ? Edits() : editsFor(*checked.kernel, given, checked.plan);
        for (const ReadCall& one : calls.all) {
            trials.push_back(isShown(one) ? Trial{.verdict = own, .isClean = isClean(checked.outcome)}
                             : one.kernel ? tryPlan(*one.kernel, planWith(*one.kernel, edits), stop)
                                          : Trial{});
        }
    }
    bool namesUnread = calls.areAside;
    for (std::size_t index = 0; index < trials.size(); ++index) {
        checked.verdicts.push_back({calls.all[index].call, trials[index].verdict, trials[index].isClean});
        if (!calls.all[index].kernel && !std::exchange(namesUnread, true)) {
            addTo(checked, problemOfCall(calls, calls.all[index], nullptr));
        }
    }
    if (!trials.empty()) {
        const std::size_t worst = worstOf(calls, trials, 0);
        const auto& [plan, verdict, isClean, first, demand] = trials[worst];
        if (first && graver(own, verdict) != own && (!calls.areAside || verdict == Verdict::Rejected)) {
            addTo(checked, problemOfCall(calls, calls.all[worst], &*first));
        }
    }
    if (calls.cut) {
        addTo(checked, *calls.cut);
    }
}

/// Sets checked.kernel. If that is the worst of several calls, also request.plan, and returns how they all fare.
std::vector<Trial> chooseCall(Checked& checked, CheckRequest& request, const std::stop_token& stop) {
    const ReadCalls* calls = checked.calls.get();
    if (calls == nullptr || calls->areAside || calls->all.empty()) {
        checked.kernel = request.program->read(request.read, stop);
        return {};
    }
    const auto named =
        std::ranges::find(calls->all, request.read.call, [](const ReadCall& one) { return one.call.number; });
    if (named != calls->all.end() || (request.read.call != 0 && !request.read.ignoreUnusedDefines)) {
        checked.kernel =
            named != calls->all.end() && named->kernel ? named->kernel : request.program->read(request.read, stop);
        return {};
    }
    if (calls->all.size() == 1) {
        checked.kernel = calls->all.front().kernel;
        return {};
    }
    std::vector<Trial> trials = tryRequest(*calls, request, stop);
    const std::size_t worst = worstOf(*calls, trials, request.preferredCall);
    checked.kernel = calls->all[worst].kernel;
    request.plan = trials[worst].plan;
    request.changes = nullptr;
    return trials;
}

}  // namespace

Checked check(CheckRequest request, const std::stop_token& stop) {
    Checked checked{.kernel = request.kernel};
    if (request.kernel) {
        request.read.kernel = request.kernel->name;
    } else if (!request.isListed) {
        request.read.kernel = chooseKernel(*request.program, request.read, stop);
    }
    if (request.steps.calls) {
        checked.calls = request.calls ? request.calls : readCalls(*request.program, request.read, stop);
    }
    std::vector<Trial> trials = checked.kernel ? std::vector<Trial>() : chooseCall(checked, request, stop);
    checked.kernel = withStaleValuesNoted(checked.kernel, request.storedValues);
    if (!request.steps.solve) {
        return checked;
    }
    const Kernel& kernel = *checked.kernel;
    checked.plan = planFor(kernel, request);
    checked.outcome = solve(kernel, checked.plan);
    if (request.steps.hints) {
        addBankHints(kernel, checked.outcome);
    }
    if (request.steps.fixes) {
        checked.fixes = findFixes(kernel, checked.plan, checked.outcome, stop);
    }
    gatherMissingValues(kernel, checked.outcome, checked.fixes);
    if (request.against) {
        checked.comparison = std::make_shared<const Comparison>(compareWith(kernel, checked.outcome, *request.against));
        for (Diagnostic& problem : problemsOf(kernel, *checked.comparison)) {
            addTo(checked, std::move(problem));
        }
    }
    if (checked.calls) {
        judgeCalls(checked, std::move(trials), request.edits, stop);
    }
    return checked;
}

int callThatAgrees(const CheckRequest& request, const Checked& checked, const std::stop_token& stop) {
    if (!checked.comparison || checked.comparison->agrees() || !checked.calls || checked.calls->areAside) {
        return 0;
    }
    const Edits edits = editsFor(*checked.kernel, request.edits, checked.plan);
    for (const ReadCall& one : checked.calls->all) {
        if (stop.stop_requested()) {
            throw Cancelled();
        }
        if (one.kernel && one.call.number != checked.kernel->call.number &&
            check({.kernel = one.kernel, .edits = edits, .against = request.against}).comparison->agrees()) {
            return one.call.number;
        }
    }
    return 0;
}

}  // namespace tileplan
