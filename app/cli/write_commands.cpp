
#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/base/strings.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/markdown.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/formats/text_report.h"
#include "planner_core/project/write_back.h"

namespace tileplan::app {

namespace {

Project projectOf(const Opened& opened, const Report& report) {
    Project project = opened.project;
    project.request.kernel = report.kernel->name;
    project.edits = editsFor(*report.kernel, project.edits, report.plan);
    project.lastRead = report.kernel;
    return project;
}

/// A design's only file is its plan file.
PreparedWrite preparePlanWrite(const Opened& opened, const Report& report) {
    return {.before = loadSource(opened.file),
            .after = decodeSource(opened.file, formatPlanFile(projectOf(opened, report), opened.file))};
}

PreparedWrite prepareSourceWrite(const Opened& opened, const Report& report, const Command& command) {
    if (opened.program->source() == nullptr) {
        throw InputError(join(opened.program->rewrite(*report.kernel, report.plan, {}).obstacles, " "));
    }
    ReadRequest request = opened.project.request;
    request.kernel = report.kernel->name;
    return prepareWrite(*opened.program, request, *report.kernel, report.plan, {.spelling = command.spelling});
}

std::string codeOf(const Opened& opened, const Report& report, const Command& command) {
    const Kernel& kernel = *report.kernel;
    const Dialect& dialect = dialectNamed(command.format.empty() ? kernel.dialect : command.format);
    const bool foreign = opened.project.design || dialect.name() != kernel.dialect;
    return dialect.code(kernel, report.plan, report.outcome,
                        {.write = {.spelling = command.spelling}, .withAllocations = foreign});
}

/// Prints the diff or makes the write.
void deliver(const Opened& opened, const Report& report, const Command& command) {
    const PreparedWrite write =
        opened.project.design ? preparePlanWrite(opened, report) : prepareSourceWrite(opened, report, command);
    const std::string file = write.before.path.string();
    for (const std::string& note : write.notes) {
        printNote(file, "warning: " + note);
    }
    if (!write.obstacles.empty()) {
        throw InputError(
            fmt::format("nothing was written. {} Without --diff or --write, `tileplan export` prints the code to copy.",
                        join(write.obstacles, " ")),
            {.file = file});
    }
    if (write.before.bytes == write.after.bytes) {
        printNote(file, "holds this plan already");
    } else if (command.diff) {
        printOut(unifiedDiff(write.before, write.after));
    } else {
        replaceSource(write.before, write.after);
        printNote(file, "written");
    }
}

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
        opened.addAdvice(report, false);
        printErr(textProblems(report));
    } else if (!isCode) {
        opened.checkOwnCalls(report);
    }
    if (report.verdict() == Verdict::Rejected && !command.force) {
        printNote(report.file, "the plan is rejected, so nothing was exported; --force exports it all the same");
    } else if (editsFile) {
        deliver(opened, report, command);
    } else if (isCode) {
        printOut(codeOf(opened, report, command));
    } else {
        printOut(command.format == "plan" ? formatPlanFile(projectOf(opened, report), {})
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
    report.outcome = solve(kernel, report.plan);

    const bool found =
        report.fit->status == FitResult::Status::Least || report.fit->status == FitResult::Status::Unproven;
    if (command.diff || command.write) {
        if (found && report.verdict() != Verdict::Rejected) {
            deliver(opened, report, command);
        } else {
            printNote(report.file, "no accepted plan was found, so the source stays as it is");
        }
    }
    if (command.diff) {
        printErr(textFit(report));
    } else {
        opened.addAdvice(report, command.hints);
        printOut(command.json ? jsonReport(report) : textReport(report));
    }
    return exitCodeOf(report.verdict());
}

}  // namespace tileplan::app
