#pragma once

#include "planner_core/frontend/cpp/operator/operator.h"

namespace tileplan::ascend_c {

struct OperatorRuns {
    /// Those that differ; at least one.
    std::vector<OperatorRun> all;
    /// If there are more than are judged: why, as a clause.
    Message whyCut;
    /// The chips that nothing gives values for, while others have them.
    std::vector<std::string> untriedTargets;
};

/// Each combination that there are values for: from the tiling tests, else from the kernel's tests, else from the
/// request alone. With request.call and a given shape, only that call's test. Throws InputError if the tiling function
/// refuses the given values, or Cancelled.
OperatorRuns findRuns(const Operator& op, const ReadRequest& request, const std::stop_token& stop);

}  // namespace tileplan::ascend_c
