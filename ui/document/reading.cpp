#include "ui/document/reading.h"

#include <algorithm>
#include <exception>

#include "planner_core/dialects/registry.h"
#include "planner_core/project/check.h"

namespace tileplan::ui {
namespace {

void readFirstReadable(Reading& reading, const std::stop_token& stop) {
    std::exception_ptr firstError;
    for (const KernelEntry& entry : reading.kernels) {
        reading.request.kernel = entry.name;
        try {
            reading.kernel = reading.opened.program->read(reading.request, stop);
            return;
        } catch (const InputError& error) {
            if (!firstError) {
                firstError = std::current_exception();
                reading.skippedError = error.what();
            }
        }
    }
    std::rethrow_exception(firstError);
}

}  // namespace

Reading readProject(const Project& project, ProjectProgram opened, const std::stop_token& stop) {
    Reading reading{{project.request, project.design}, std::move(opened)};
    const Program& program = *reading.opened.program;
    reading.kernels = program.kernels(reading.request, stop);
    if (std::ranges::find(reading.kernels, reading.request.kernel, &KernelEntry::name) != reading.kernels.end()) {
        reading.kernel = program.read(reading.request, stop);
    } else if (!reading.kernels.empty() && reading.request.kernel.empty()) {
        readFirstReadable(reading, stop);
    } else {
        reading.kernel = readKernel(program, reading.request, stop);
        reading.request.kernel = reading.kernel->name;
    }
    const Checked checked = check({.program = &program,
                                   .read = reading.request,
                                   .kernel = reading.kernel,
                                   .storedValues = reading.request.defines,
                                   .edits = project.edits,
                                   .steps = {.ownCalls = true, .hints = true}},
                                  stop);
    reading.kernel = checked.kernel;
    reading.hints = hintsOf(checked.outcome);
    reading.launches = reading.opened.missing == Missing::Nothing ? launchesOf(reading.kernels, reading.request.kernel)
                                                                  : project.lastLaunches;
    // A later change of the source, or of another value, may leave a given value with nothing to apply to.
    reading.request.ignoreUnusedDefines = true;
    return reading;
}

std::vector<Diagnostic> hintsOf(const Outcome& outcome) {
    return {outcome.diagnostics.end() - outcome.count(Severity::Hint), outcome.diagnostics.end()};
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
