#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/delivery.h"
#include "app/cli/output.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/text_report.h"

namespace tileplan::app {

namespace {

PoolId poolNamed(const Kernel& kernel, const std::string& name) {
    const PoolId pool = kernel.findPool(uppered(name));
    if (pool == kNoPool && !name.empty()) {
        std::vector<std::string> names(kernel.pools.size());
        std::ranges::transform(kernel.pools, names.begin(), &Pool::name);
        throw InputError(fmt::format("there is no pool '{}'; there are {}", name, listed(names)));
    }
    return pool;
}

}  // namespace

int runExport(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    Report report = opened.report();
    const bool isCode = command.format != "plan" && command.format != "markdown";
    if (isCode && !command.format.empty()) {
        dialectNamed(command.format);
    }
    const bool editsFile = command.diff || command.write;
    if (editsFile && !command.format.empty() && command.format != report.kernel->dialect) {
        throw InputError(
            fmt::format("--diff and --write keep to the file's own dialect, {}, so they do not go with --format {}",
                        report.kernel->dialect, command.format));
    }
    if (report.verdict() != Verdict::Accepted) {
        opened.recheck(report, withAdvice(false));
        printErr(textProblems(report));
    } else if (!isCode) {
        opened.recheck(report, {.ownCalls = true});
    }
    if (report.verdict() == Verdict::Rejected && !command.force) {
        printNote(report.file, "the plan is rejected, so nothing was exported; --force exports it all the same");
    } else if (editsFile) {
        deliverChange(opened, report, command);
    } else if (isCode) {
        deliverText(opened, report, command, codeText(opened, report, command));
    } else {
        deliverText(opened, report, command,
                    command.format == "plan" ? planText(opened, report, command)
                                             : formatMarkdown(*report.kernel, report.outcome));
    }
    return exitCodeOf(report.verdict());
}

int runFit(const Command& command) {
    if (command.json && command.diff) {
        throw InputError("--json and --diff would both print to the standard output; give one", {.file = "tileplan"});
    }
    const Opened opened(command.files.front(), command.options);
    Report report = opened.report();
    const Kernel& kernel = *report.kernel;
    const std::chrono::milliseconds limit(static_cast<std::int64_t>(command.timeLimitSeconds * 1000));
    report.fit = fit(kernel, report.plan, {.pool = poolNamed(kernel, command.pool), .timeLimit = limit});
    report.plan = applyChanges(kernel, report.plan, report.fit->changes);
    opened.recheck(report);

    const bool found =
        report.fit->status == FitResult::Status::Least || report.fit->status == FitResult::Status::Unproven;
    if (command.diff || command.write) {
        if (found && report.verdict() != Verdict::Rejected) {
            deliverChange(opened, report, command);
        } else {
            printNote(report.file, "no accepted plan was found, so the source stays as it is");
        }
    }
    if (command.diff) {
        printErr(textFit(report));
    } else {
        opened.recheck(report, withAdvice(command.hints));
        printOut(command.json ? jsonReport(report) : textReport(report));
    }
    return exitCodeOf(report.verdict());
}

}  // namespace tileplan::app
