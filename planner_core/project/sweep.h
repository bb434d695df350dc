#pragma once

#include <functional>
#include <string>
#include <vector>

#include "planner_core/placement/occupancy.h"
#include "planner_core/project/refit.h"

namespace tileplan {

inline constexpr std::size_t kMaxSweepPoints = 100'000;

struct SweepAxis {
    std::string name;
    /// Each as -D takes it.
    std::vector<std::string> values;
};

/// Reads "64,128,(1, 2)", where "64..256:32" stands for every 32nd from 64 to 256. Throws InputError.
std::vector<std::string> parseSweepValues(std::string_view text);

struct SweepRun {
    /// This point's value on each axis.
    Defines point;
    /// Without its trace and source map. Null if it could not be read at this point; `error` then says why.
    std::shared_ptr<const Kernel> kernel;
    Outcome outcome;
    std::string error;
    /// Then `kernel` is that of the worst.
    bool hasSeveralCalls = false;
    /// Only from sweepWithFit(). `changes` lead to the plan of `outcome`, and `edits` give it.
    std::optional<FitState> fit;
    std::vector<Change> changes;
    Edits edits;
    /// As Refit has them.
    PoolId full = kNoPool;
    std::string reason;

    Verdict verdict() const { return !kernel || fit == FitState::Undecided ? Verdict::Undecided : outcome.verdict; }
};

/// Called from worker threads, one call at a time.
using SweepProgress = std::function<void(std::size_t done, std::size_t total)>;

/// Makes the check at every combination of the axes' values, on all cores; the last axis changes fastest.
/// Throws Cancelled, or InputError past kMaxSweepPoints, for an axis that names no parameter, or if no point reads.
std::vector<SweepRun> sweep(const CheckRequest& request, const std::vector<SweepAxis>& axes,
                            const SweepProgress& progress = {}, const std::stop_token& stop = {});
/// The same, but each point is judged by refit().
std::vector<SweepRun> sweepWithFit(const CheckRequest& request, const std::vector<SweepAxis>& axes,
                                   const RefitOptions& options, const SweepProgress& progress = {},
                                   const std::stop_token& stop = {});
/// The indices of the accepted runs that no other accepted run matches or exceeds on every axis. Values that are no
/// numbers match only themselves.
std::vector<std::size_t> unbeatenRuns(const std::vector<SweepRun>& runs);

}  // namespace tileplan
