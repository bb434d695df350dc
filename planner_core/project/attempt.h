#pragma once

#include <memory>
#include <string>

#include "planner_core/dialects/dialect.h"
#include "planner_core/placement/edits.h"
#include "planner_core/repair/fit.h"

// Trying a source with other values or in another text, where a failure is an answer and no error.
namespace tileplan {

struct Attempt {
    /// Null if it cannot be read; `failure` then says why.
    std::shared_ptr<const Kernel> kernel;
    Message failure;
    SourcePos where;
};

/// At one call. Throws Cancelled.
Attempt tryRead(const Program& program, const ReadRequest& request, const std::stop_token& stop);
/// The request that reads the same call and autotune config again, also in a changed text.
ReadRequest requestFor(const Kernel& kernel, ReadRequest request);
/// The kernel that `request` gives, at the values that its pins were chosen for: `stored`, and of the request's only
/// those that the source lacks. The edits go on top. Throws Cancelled.
PinnedFor readPinnedFor(const Program& program, ReadRequest request, const Defines& stored, const Edits& edits,
                        const std::stop_token& stop = {});
/// Empty where they cannot be had; reading then fails too, and says why. Throws Cancelled.
std::vector<Effect> tryEffects(const Program& program, const ReadRequest& request, const std::stop_token& stop);
/// The check of the source's own plan.
Outcome outcomeOfSource(const Kernel& kernel);

}  // namespace tileplan
