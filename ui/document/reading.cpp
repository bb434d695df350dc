#include "ui/document/reading.h"

#include <algorithm>
#include <exception>

#include "planner_core/dialects/registry.h"
#include "planner_core/project/check.h"

namespace tileplan::ui {
namespace {

Checked checkFirstReadable(Reading& reading, CheckRequest request, const std::stop_token& stop) {
    std::exception_ptr firstError;
    for (const KernelEntry& entry : reading.kernels) {
        request.read.kernel = reading.request.kernel = entry.name;
        try {
            return check(request, stop);
        } catch (const InputError& error) {
            if (!firstError) {
                firstError = std::current_exception();
                reading.skippedError = error.shown();
            }
        }
    }
    std::rethrow_exception(firstError);
}

}  // namespace

Reading readProject(const Project& project, ProjectProgram opened, const std::stop_token& stop,
                    std::shared_ptr<const ReadCalls> calls) {
    Reading reading{{project.request, project.design}, std::move(opened)};
    const Program& program = *reading.opened.program;
    reading.kernels = program.kernels(reading.request, stop);
    const bool isOpen = !reading.kernels.empty() && reading.request.kernel.empty();
    const bool isListed = std::ranges::count(reading.kernels, reading.request.kernel, &KernelEntry::name) > 0;
    const CheckRequest request{.program = &program,
                               .read = reading.request,
                               .isListed = isOpen || isListed,
                               .calls = std::move(calls),
                               .preferredCall = project.lastRead ? project.lastRead->call.number : 0,
                               .storedValues = reading.request.defines,
                               .edits = project.edits,
                               .steps = {.calls = true, .hints = true}};
    Checked checked = isOpen && !isListed ? checkFirstReadable(reading, request, stop) : check(request, stop);
    reading.kernel = checked.kernel;
    reading.calls = checked.calls;
    reading.lateProblems = lateProblemsOf(checked.outcome);
    reading.verdicts = std::move(checked.verdicts);
    reading.launches = reading.opened.missing == Missing::Nothing ? launchesOf(reading.kernels, reading.request.kernel)
                                                                  : project.lastLaunches;
    // A later change of the source, or of another value, may leave a given value with nothing to apply to.
    reading.request.ignoreUnusedDefines = true;
    return reading;
}

std::vector<Diagnostic> lateProblemsOf(const Outcome& outcome) {
    std::vector<Diagnostic> late;
    std::ranges::copy_if(outcome.diagnostics, std::back_inserter(late), [](const Diagnostic& problem) {
        return problem.severity == Severity::Hint || isAboutCalls(problem.code);
    });
    return late;
}

std::shared_ptr<const Reading> RecentReadings::find(const Subject& subject) const {
    const auto found = std::ranges::find_if(readings_, [&](const auto& kept) { return *kept == subject; });
    return found == readings_.end() ? nullptr : *found;
}

void RecentReadings::keep(const std::shared_ptr<const Reading>& reading) {
    std::erase_if(readings_,
                  [&](const auto& kept) { return kept->generation < reading->generation || *kept == *reading; });
    if (readings_.size() == kMost) {
        readings_.erase(readings_.begin());
    }
    readings_.push_back(reading);
}

}  // namespace tileplan::ui
