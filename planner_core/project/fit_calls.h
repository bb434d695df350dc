#pragma once

#include "planner_core/project/check.h"
#include "planner_core/repair/fit.h"

namespace tileplan {

/// As fit(), for `kernel` under `plan`. But if that result would leave another of `calls` rejected, it looks for a plan
/// that suits them all. `calls` may be null. Throws Cancelled.
FitResult fitAllCalls(const std::shared_ptr<const Kernel>& kernel, const Plan& plan, const Edits& edits,
                      const std::shared_ptr<const ReadCalls>& calls, const FitOptions& options,
                      const std::stop_token& stop = {});

}  // namespace tileplan
