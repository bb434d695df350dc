#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "planner_core/project/check.h"
#include "planner_core/repair/fit.h"

// Whether a kernel can be made to fit at other values.
namespace tileplan {

struct RefitOptions {
    PinnedFor pinnedFor;
    /// For the search at one set of values.
    std::chrono::milliseconds timeLimit{1000};
};

enum class FitState { AsPinned, Repinned, CannotFit, Undecided };

/// "as-pinned", "repinned", "cannot-fit", "undecided"
std::string_view fitStateName(FitState state);
/// "fits as pinned", "fits after repinning", "cannot fit", "undecided"
Phrase describeFitState(FitState state);

struct Refit {
    FitState state = FitState::Undecided;
    /// What leads from the request's plan to that of `checked`.
    std::vector<Change> changes;
    Checked checked;
    /// A pool that has no room for its buffers, or for which the search found none in time; else kNoPool.
    PoolId full = kNoPool;
    /// Why no plan was found, as a sentence. The problems of `checked` are those of the old pins.
    std::string reason;
};

/// The check, as the pins stand; or else after FitOptions::keepsOrder; or else after a search. Throws as check() does.
Refit refit(const CheckRequest& request, const RefitOptions& options, const std::stop_token& stop = {});

}  // namespace tileplan
