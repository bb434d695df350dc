#include "app/cli/opened.h"

#include <fmt/core.h>

#include "app/cli/output.h"
#include "planner_core/analysis/bank_hints.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/own_calls.h"

namespace tileplan::app {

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

Plan Opened::planFor(const Kernel& kernel) const {
    return applyChanges(kernel, planWith(kernel, project.edits), changesFor(kernel, options.flags));
}

Report Opened::report(const std::string& kernelName) const {
    ReadRequest request = project.request;
    request.kernel = kernelName.empty() ? request.kernel : kernelName;
    Report report{.file = sourceName,
                  .kernel = withStaleValuesNoted(readKernel(*program, request), stored.request.defines)};
    if (!options.request.ignoreUnusedDefines) {
        requireValuesTaken(options, {report.kernel.get()});
    }
    report.plan = planFor(*report.kernel);
    report.outcome = solve(*report.kernel, report.plan);
    if (const std::vector<std::string> stale = staleEdits(*report.kernel, project.edits); !stale.empty()) {
        printNote(file,
                  fmt::format("warning: the edits of {} are kept, but do not apply to this kernel", listed(stale)));
    }
    return report;
}

void Opened::checkOwnCalls(Report& report) const {
    if (auto checked = withOwnCallsChecked(*program, project.request, report.kernel); checked != report.kernel) {
        report.kernel = std::move(checked);
        report.outcome = solve(*report.kernel, report.plan);
    }
}

void Opened::addAdvice(Report& report, bool hints) const {
    checkOwnCalls(report);
    if (hints) {
        addBankHints(*report.kernel, report.outcome);
    }
    report.fixes = findFixes(*report.kernel, report.plan, report.outcome);
}

}  // namespace tileplan::app
