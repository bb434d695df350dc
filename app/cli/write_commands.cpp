#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/delivery.h"
#include "app/cli/output.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/text_report.h"
#include "planner_core/project/fit_calls.h"

namespace tileplan::app {

namespace {

PoolId poolNamed(const Kernel& kernel, const std::string& name) {
    const PoolId pool = kernel.findPool(uppered(name));
    if (pool == kNoPool && !name.empty()) {
        std::vector<std::string> names(kernel.pools.size());
        std::ranges::transform(kernel.pools, names.begin(), &Pool::name);
        throw InputError(Message("there is no pool '{}'; there are {}", name, listOf(names)));
    }
    return pool;
}

/// Whether the call that a change is for is rejected. The write's proof sees to the other calls.
bool isRejectedItself(const Checked& checked) {
    return std::ranges::any_of(checked.outcome.diagnostics, [](const Diagnostic& problem) {
        return problem.severity == Severity::Error && !isAboutCalls(problem.code);
    });
}

}  // namespace

int runExport(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    const bool editsFile = command.diff || command.write;
    const bool editsSource = editsFile && !opened.project.design;
    const Checked checked = editsSource ? opened.checkForChange() : opened.checkKernel();
    Report report = opened.reportOn(checked);
    if (editsFile && !command.format.empty() && command.format != report.kernel->dialect) {
        throw InputError(
            Message("--diff and --write keep to the file's own dialect, {}, so they do not go with --format {}",
                    report.kernel->dialect, command.format));
    }
    const auto printProblems = [&](Checked advised) {
        Report shown = opened.reportOn(std::move(advised));
        shown.command = command.words;
        if (shown.verdict() != Verdict::Accepted) {
            printErr(textProblems(shown) + textCall(shown));
        }
        return shown.verdict();
    };
    const bool isRefused =
        (editsSource ? isRejectedItself(checked) : report.verdict() == Verdict::Rejected) && !command.force;
    // With several calls, the problems are those of the changed source.
    if (report.verdict() != Verdict::Accepted && (isRefused || !editsSource || report.calls.size() < 2)) {
        printProblems(opened.recheck(checked, checked.plan, withAdvice(false)));
    }
    if (!isRefused && command.format != "plan" && !command.diff) {
        printErr(textAdditions(report));
    }
    if (isRefused) {
        printNote(report.file, "the plan is rejected, so nothing was exported; --force exports it all the same");
    } else if (editsFile) {
        if (const std::optional<Checked> written = deliverChange(opened, report, command)) {
            return exitCodeOf(printProblems(*written));
        }
    } else if (command.format != "plan" && command.format != "markdown") {
        deliverText(opened, report, command, codeText(opened, report, command));
    } else {
        deliverText(opened, report, command,
                    command.format == "plan" ? planText(opened, report, command)
                                             : formatMarkdown(*report.kernel, report.outcome, report.comparison.get()));
    }
    return exitCodeOf(report.verdict());
}

int runFit(const Command& command) {
    if (command.json && command.diff) {
        throw InputError("--json and --diff would both print to the standard output; give one", {.file = "tileplan"});
    }
    const Opened opened(command.files.front(), command.options);
    const Checked start = opened.checkKernel();
    const Kernel& kernel = *start.kernel;
    const FitOptions options{.pool = poolNamed(kernel, command.pool),
                             .timeLimit = command.timeLimit(),
                             .keepsOrder = command.keepsOrder,
                             .pinnedFor = command.keepsOrder ? opened.pinnedFor(start) : PinnedFor()};
    // Expressions follow the sizes of the other calls by themselves.
    const FitResult result =
        fitAllCalls(start.kernel, start.plan, opened.project.edits, command.symbolic ? nullptr : start.calls, options);
    const Checked fitted = opened.recheck(start, applyChanges(kernel, start.plan, result.changes),
                                          command.diff ? CheckSteps{} : withAdvice(command.hints));
    Report report = opened.reportOn(fitted);
    report.fit = result;

    const bool editsFile = command.diff || command.write;
    if (editsFile) {
        printErr(textAdditions(report));
        if (!FitResult::hasPlan(result.status) || isRejectedItself(fitted)) {
            printNote(report.file, "no accepted plan was found, so the source stays as it is");
        } else if (const std::optional<Checked> written = deliverChange(opened, report, command);
                   written && written->kernel->storages.size() == kernel.storages.size()) {
            report = opened.reportOn(*written);
            report.fit = result;
        }
    }
    report.command = command.words;
    if (command.diff) {
        printErr(textFit(report) + (report.calls.size() > 1 ? textCall(report) : ""));
    } else {
        printOut(command.json ? jsonReport(report) : textReport(report, editsFile ? "" : textAdditions(report)));
    }
    return exitCodeOf(report.verdict());
}

}  // namespace tileplan::app
