#include "planner_core/project/check.h"

#include <utility>

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/own_calls.h"
#include "planner_core/project/project.h"

namespace tileplan {

Checked check(CheckRequest request, const std::stop_token& stop) {
    Checked checked{request.kernel ? request.kernel : readKernel(*request.program, request.read, stop)};
    checked.kernel = withStaleValuesNoted(checked.kernel, request.storedValues);
    if (request.steps.ownCalls) {
        checked.kernel = withOwnCallsChecked(*request.program, request.read, checked.kernel, stop);
    }
    if (!request.steps.solve) {
        return checked;
    }
    const Kernel& kernel = *checked.kernel;
    checked.plan = request.plan ? std::move(*request.plan) : planWith(kernel, request.edits);
    if (request.changes) {
        checked.plan = applyChanges(kernel, checked.plan, request.changes(kernel));
    }
    checked.outcome = solve(kernel, checked.plan);
    if (request.steps.hints) {
        addBankHints(kernel, checked.outcome);
    }
    if (request.steps.fixes) {
        checked.fixes = findFixes(kernel, checked.plan, checked.outcome, stop);
    }
    return checked;
}

}  // namespace tileplan
