#pragma once

#include "planner_core/frontend/cpp/operator/runs.h"

namespace tileplan::ascend_c {

/// Adds to a kernel what its operator's other files say: parameters, dependencies and doubts. Throws InputError for a
/// given shape, type or attribute that it does not have.
void addOperatorFacts(const Operator& op, const OperatorRuns& runs, const OperatorRun& run,
                      const CompiledKernel& compiled, const ReadRequest& request, Kernel& kernel,
                      const std::stop_token& stop);

}  // namespace tileplan::ascend_c
