#include "app/cli/opened.h"

#include <fmt/format.h>

#include "app/cli/output.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/project/attempt.h"

namespace tileplan::app {

Options forManyKernels(Options options) {
    options.request.ignoreUnusedDefines = true;
    return options;
}

std::vector<KernelEntry> onlyNamed(const std::string& name, std::vector<KernelEntry> kernels) {
    std::erase_if(kernels, [&](const KernelEntry& entry) { return !name.empty() && entry.name != name; });
    return kernels;
}

Opened::Opened(const std::filesystem::path& path, const Options& given)
    : file(path),
      stored(openProject(path, given.request.target)),
      project(withOptions(stored, given)),
      program(openProjectProgram(project).program),
      sourceName((project.design ? path : project.source).string()),
      options(given),
      against(given.against ? std::make_shared<const CompilerOutput>(loadCompilerOutput(*given.against)) : nullptr) {
    addSlotCounts(project, *program, given.flags);
    if (const auto meant = isPlanFile(path) ? std::vector{path} : filesMeantBy(path, given.request.target);
        meant.size() > 1) {
        printNote(file, Message::verbatim("note: " + translated("this reads {}; the operator also has {}",
                                                                meant[0].string(), meant[1].string())));
    }
    if (!project.sourceCopy.empty()) {
        printWarning(file, Message("{} Say which is meant with --source.", doubtOnSource(project)));
    }
}

CheckRequest Opened::checkRequest(CheckSteps steps) const {
    steps.calls = options.call.value_or(0) == 0;
    return {.program = program.get(),
            .read = project.request,
            .preferredCall = project.lastRead ? project.lastRead->call.number : 0,
            .storedValues = stored.request.defines,
            .edits = project.edits,
            .changes = [this](const Kernel& kernel) { return changesFor(kernel, options.flags); },
            .against = against,
            .steps = steps};
}

Checked Opened::checkKernel(CheckSteps steps, const std::string& kernelName) const {
    CheckRequest request = checkRequest(steps);
    request.isListed = !kernelName.empty();
    request.read.kernel = request.isListed ? kernelName : request.read.kernel;
    return run(std::move(request));
}

Checked Opened::checkForChange() const {
    CheckRequest request = checkRequest({.solve = false});
    request.changes = nullptr;
    const Checked before = check(request);
    request = checkRequest();
    request.storedValues.clear();
    request.kernel = before.kernel;
    request.calls = before.calls;
    return run(std::move(request));
}

Checked Opened::run(CheckRequest request) const {
    // A misspelt -D is reported first, since it may be why a flag names no buffer.
    request.changes = [this](const Kernel& kernel) {
        if (!options.request.ignoreUnusedDefines) {
            requireValuesTaken(options, {&kernel});
        }
        requireCall(options, kernel);
        return changesFor(kernel, options.flags);
    };
    Checked checked = check(request);
    if (const int call = callThatAgrees(request, checked); call != 0) {
        request.read.call = call;
        request.calls = checked.calls;
        checked = check(std::move(request));
    }
    if (checked.comparison) {
        requireCompared(*checked.comparison, *against);
    }
    if (const std::vector<std::string> stale = staleEdits(*checked.kernel, project.edits); !stale.empty()) {
        printWarning(file, Message("the edits of {} are kept, but do not apply to this kernel", listOf(stale)));
    }
    return checked;
}

Checked Opened::recheck(const Checked& checked, Plan plan, CheckSteps steps) const {
    steps.calls = checked.calls != nullptr;
    return check({.kernel = checked.kernel,
                  .calls = checked.calls,
                  .edits = project.edits,
                  .plan = std::move(plan),
                  .against = against,
                  .steps = steps});
}

PinnedFor Opened::pinnedFor(const Checked& checked) const {
    // Only the flags' changes lie between the plan file's edits and this plan.
    const Edits edits = editsFor(*checked.kernel, project.edits, checked.plan);
    return readPinnedFor(*program, requestFor(*checked.kernel, project.request), stored.request.defines, edits);
}

RefitOptions Opened::refitOptions() const {
    return {readPinnedFor(*program, project.request, stored.request.defines, project.edits)};
}

Report Opened::reportOn(Checked checked) const {
    return {.file = sourceName,
            .kernel = std::move(checked.kernel),
            .plan = std::move(checked.plan),
            .outcome = std::move(checked.outcome),
            .fixes = std::move(checked.fixes),
            .calls = std::move(checked.verdicts),
            .comparison = std::move(checked.comparison)};
}

}  // namespace tileplan::app
