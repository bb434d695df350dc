#include "app/cli/opened.h"

#include <fmt/core.h>

#include "app/cli/output.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/placement/bank_hints.h"
#include "planner_core/project/own_calls.h"

namespace tileplan::app {

Opened::Opened(const std::filesystem::path& path, const Options& given)
    : file(path),
      project(openProjectWith(path, given)),
      program(openProjectProgram(project).program),
      sourceName((project.design ? path : project.source).string()),
      options(given) {}

Plan Opened::planFor(const Kernel& kernel) const {
    return applyChanges(kernel, planWith(kernel, project.edits), changesFor(kernel, options.flags));
}

Report Opened::report(const std::string& kernelName) const {
    ReadRequest request = project.request;
    request.kernel = kernelName.empty() ? request.kernel : kernelName;
    Report report{.file = sourceName, .kernel = readKernel(*program, request)};
    report.plan = planFor(*report.kernel);
    report.outcome = solve(*report.kernel, report.plan);
    if (const std::vector<std::string> stale = staleEdits(*report.kernel, project.edits); !stale.empty()) {
        printNote(file,
                  fmt::format("warning: the edits of {} no longer apply to {}", listed(stale), report.kernel->name));
    }
    // A plan file's request passes over values that name nothing, and so would hide a misspelt -D.
    if (isPlanFile(file) && !options.request.ignoreUnusedDefines) {
        for (const auto& [name, value] : options.request.defines) {
            if (std::ranges::count(report.kernel->parameters, name, &Parameter::name) == 0) {
                printNote(file, fmt::format("warning: -D {} names nothing in {}", name, report.kernel->name));
            }
        }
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
