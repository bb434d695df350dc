#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "planner_core/kernel/program.h"
#include "planner_core/placement/edits.h"
#include "planner_core/project/against.h"
#include "planner_core/project/calls.h"
#include "planner_core/repair/fixes.h"

namespace tileplan {

/// The steps of a check that can be left out.
struct CheckSteps {
    /// Judge each of the file's own calls. The result is for the worst, unless the request has a kernel or names a
    /// call: a call that fares worse than that one is then among its problems.
    bool calls = false;
    /// Without it the check ends with the kernel.
    bool solve = true;
    bool hints = false;
    bool fixes = false;
};

struct CheckRequest {
    /// Where the kernel is read from, and how.
    const Program* program = nullptr;
    ReadRequest read;
    /// read.kernel is known to be among Program::kernels(), which is slow to ask for each of many kernels.
    bool isListed = false;
    /// A kernel that is already read, and is not read again. The same for its calls.
    std::shared_ptr<const Kernel> kernel;
    std::shared_ptr<const ReadCalls> calls;
    /// The OwnCall::number of the call to take if none is worse.
    int preferredCall = 0;
    /// Values that were stored for this kernel. Each that it no longer takes gives a doubt.
    Defines storedValues;

    /// What goes on top of the source's own plan.
    Edits edits;
    /// A plan that is already made, in place of the source's and the edits.
    std::optional<Plan> plan;
    /// Optional: gives changes to make last, once the kernel is known.
    std::function<std::vector<Change>(const Kernel&)> changes;

    /// Optional: the compiler's output. A difference from it is a doubt.
    std::shared_ptr<const CompilerOutput> against;

    CheckSteps steps;
};

struct Checked {
    std::shared_ptr<const Kernel> kernel;
    Plan plan;
    Outcome outcome;
    /// For each diagnostic; empty if none were looked for.
    std::vector<std::vector<Fix>> fixes;
    /// With CheckSteps::calls: all of them, and how each fares under this plan.
    std::shared_ptr<const ReadCalls> calls;
    std::vector<CallVerdict> verdicts;
    /// Null without CheckRequest::against.
    std::shared_ptr<const Comparison> comparison;
};

/// The whole check, for the command line, the editor, the sweep and the write's proof: read at each of the file's
/// own calls, choose the worst, stale values, plan, solve, hints, fixes, comparison. Safe on any thread. Throws
/// InputError or Cancelled.
Checked check(CheckRequest request, const std::stop_token& stop = {});

/// The output may be from any of the file's own calls. If it does not agree with the call of `checked`, which is the
/// result of `request`: the number of another call that it agrees with. Otherwise 0.
int callThatAgrees(const CheckRequest& request, const Checked& checked, const std::stop_token& stop = {});

}  // namespace tileplan
