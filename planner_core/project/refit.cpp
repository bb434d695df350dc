#include "planner_core/project/refit.h"

#include <algorithm>
#include <array>

#include "planner_core/project/fit_calls.h"
#include "planner_core/repair/problem_kinds.h"

namespace tileplan {
namespace {

/// Whether another placement could change it.
bool mayBeRepinned(const Diagnostic& problem) {
    return problem.severity == Severity::Error || isMisplacement(problem) || isAboutCalls(problem.code);
}

bool showsLackOfRoom(const Diagnostic& problem) {
    constexpr std::array kCodes{Code::OverCapacity, Code::NoRoom, Code::OverLoopBudget, Code::Overlap, Code::MayNotFit};
    return problem.pool != kNoPool && problem.severity == Severity::Error &&
           std::ranges::count(kCodes, problem.code) > 0;
}

}  // namespace

std::string_view fitStateName(FitState state) {
    constexpr std::array kNames{"as-pinned", "repinned", "cannot-fit", "undecided"};
    return kNames.at(static_cast<std::size_t>(state));
}

Phrase describeFitState(FitState state) {
    constexpr std::array<Phrase, 4> kWords{"fits as pinned", "fits after repinning", "cannot fit", "undecided"};
    return kWords.at(static_cast<std::size_t>(state));
}

Refit refit(const CheckRequest& request, const RefitOptions& options, const std::stop_token& stop) {
    const Checked start = check(request, stop);
    Refit best{start.outcome.verdict == Verdict::Accepted ? FitState::AsPinned : FitState::Undecided, {}, start};
    const auto needsMore = [&] {
        return std::ranges::any_of(best.checked.outcome.diagnostics,
                                   [](const Diagnostic& one) { return isGrave(one) && mayBeRepinned(one); });
    };
    for (const bool keepsOrder : {true, false}) {
        if (!needsMore()) {
            return best;
        }
        const FitResult result = fitAllCalls(start.kernel, start.plan, request.edits, start.calls,
                                             {.timeLimit = options.timeLimit,
                                              .keepsOrder = keepsOrder,
                                              .pinnedFor = options.pinnedFor,
                                              .reduces = false},
                                             stop);
        Checked fitted = check({.kernel = start.kernel,
                                .calls = start.calls,
                                .edits = request.edits,
                                .plan = applyChanges(*start.kernel, start.plan, result.changes),
                                .steps = request.steps},
                               stop);
        const Verdict verdict = fitted.outcome.verdict;
        if (!keepsOrder && verdict == Verdict::Rejected && best.checked.outcome.verdict == Verdict::Rejected) {
            const auto lack = std::ranges::find_if(fitted.outcome.diagnostics, showsLackOfRoom);
            best.full = !result.crowded.empty()                    ? result.crowded.front()
                        : lack != fitted.outcome.diagnostics.end() ? lack->pool
                                                                   : kNoPool;
            best.reason = result.reasons.empty() ? result.summary : result.reasons.front();
            best.state = result.status == FitResult::Status::Impossible ? FitState::CannotFit : FitState::Undecided;
        } else if (graver(verdict, best.checked.outcome.verdict) != verdict) {
            best = {verdict == Verdict::Accepted ? FitState::Repinned : FitState::Undecided, result.changes,
                    std::move(fitted)};
        }
        if (best.state == FitState::Undecided && best.reason.empty() && !result.crowded.empty() &&
            !result.reasons.empty()) {
            best.full = result.crowded.front();
            best.reason = result.reasons.front();
        }
    }
    return best;
}

}  // namespace tileplan
