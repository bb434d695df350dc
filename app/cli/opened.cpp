#include "app/cli/opened.h"

#include <fmt/core.h>

#include "app/cli/output.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/plan_file.h"

namespace tileplan::app {

namespace {

void fillIn(Report& report, Checked checked) {
    report.kernel = std::move(checked.kernel);
    report.plan = std::move(checked.plan);
    report.outcome = std::move(checked.outcome);
    report.fixes = std::move(checked.fixes);
}

}  // namespace

Opened::Opened(const std::filesystem::path& path, const Options& given)
    : file(path),
      stored(openProject(path)),
      project(withOptions(stored, given)),
      program(openProjectProgram(project).program),
      sourceName((project.design ? path : project.source).string()),
      options(given) {
    if (!project.sourceCopy.empty()) {
        printNote(file, fmt::format("warning: {} Say which is meant with --source.", doubtOnSource(project)));
    }
}

CheckRequest Opened::checkRequest() const {
    return {.program = program.get(),
            .read = project.request,
            .storedValues = stored.request.defines,
            .edits = project.edits,
            .changes = [this](const Kernel& kernel) { return changesFor(kernel, options.flags); }};
}

Report Opened::report(CheckSteps steps, const std::string& kernelName) const {
    CheckRequest request = checkRequest();
    request.read.kernel = kernelName.empty() ? request.read.kernel : kernelName;
    request.steps = steps;
    // A misspelt -D is reported first, since it may be why a flag names no buffer.
    request.changes = [this](const Kernel& kernel) {
        if (!options.request.ignoreUnusedDefines) {
            requireValuesTaken(options, {&kernel});
        }
        return changesFor(kernel, options.flags);
    };
    Report report{.file = sourceName};
    fillIn(report, check(std::move(request)));
    if (const std::vector<std::string> stale = staleEdits(*report.kernel, project.edits); !stale.empty()) {
        printNote(file,
                  fmt::format("warning: the edits of {} are kept, but do not apply to this kernel", listed(stale)));
    }
    return report;
}

void Opened::recheck(Report& report, CheckSteps steps) const {
    fillIn(report, check({.program = program.get(),
                          .read = project.request,
                          .kernel = report.kernel,
                          .plan = report.plan,
                          .steps = steps}));
}

}  // namespace tileplan::app
