#include "tests/fuzz/exercise.h"

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/text_report.h"
#include "tests/fuzz/fuzzer.h"

using namespace tileplan;
using test::require;

namespace {

Plan changed(const Kernel& kernel, const Plan& plan, const std::vector<Change>& changes) {
    try {
        return applyChanges(kernel, plan, changes);
    } catch (const InputError&) {
        require(false, "what is offered can be applied");
        return plan;
    }
}

}  // namespace

void exercise(const std::shared_ptr<const Kernel>& kernel, const Plan& plan) {
    Report report{.file = "kernel.py", .kernel = kernel, .plan = plan, .outcome = solve(*kernel, plan)};
    addBankHints(*kernel, report.outcome);
    report.fixes = findFixes(*kernel, plan, report.outcome);
    for (const std::vector<Fix>& fixes : report.fixes) {
        for (const Fix& fix : fixes) {
            require(changed(*kernel, plan, fix.changes) != plan, "a fix changes the plan");
        }
    }
    require(textReport(report).find('\x1b') == std::string::npos, "no escape reaches the terminal");
    require(jsonReport(report).starts_with('{'), "there is a report");
    require(formatMarkdown(*kernel, report.outcome).find('\x1b') == std::string::npos, "no escape reaches Markdown");

    if (const FitResult found = fit(*kernel, plan, {.timeLimit = std::chrono::milliseconds(20)});
        found.status == FitResult::Status::Least) {
        require(solve(*kernel, changed(*kernel, plan, found.changes)).verdict != Verdict::Rejected, "what fits, fits");
    }
    for (const Dialect* dialect : pinningDialects()) {
        try {
            dialect->code(*kernel, plan, report.outcome, {.withAllocations = true});
        } catch (const InputError& error) {
            require(!error.cause().empty(), "a refusal gives its cause");
        }
    }
}
