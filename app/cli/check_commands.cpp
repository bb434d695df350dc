#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/formats/text_report.h"

namespace tileplan::app {

namespace {

/// For `list`, which shows no problems: says so if the kernel is not what the plan was made for.
void warnOfStalePlan(const Opened& opened, const std::shared_ptr<const Kernel>& kernel) {
    const auto noted = kernel ? withStaleValuesNoted(kernel, opened.stored.request.defines) : nullptr;
    for (const auto& [problem, holds] : noted ? noted->findings : std::vector<Finding>()) {
        if (problem.code == Code::MissingSource || problem.code == Code::MissingKernel ||
            problem.code == Code::StaleParameter) {
            printWarning(opened.file, {"{}. {}", problem.message, problem.cause});
        }
    }
}

}  // namespace

int runList(const Command& command) {
    const Opened opened(command.files.front(), forManyKernels(command.options));
    ReadRequest request = opened.project.request;
    const std::vector<KernelEntry> entries = onlyNamed(request.kernel, requireKernels(*opened.program, request));
    if (entries.empty()) {
        readKernel(*opened.program, request);  // throws the error that lists the kernels
    }
    std::vector<ListedKernel> kernels;
    for (const KernelEntry& entry : entries) {
        request.kernel = entry.name;
        try {
            std::vector<OwnCall> calls = opened.program->calls(request, {}).calls;
            std::erase_if(calls, [](const OwnCall& call) { return call.line == 0; });
            const auto kernel = opened.program->read(request, {});
            requireCall(command.options, *kernel);
            kernels.push_back({entry, kernel, {}, std::move(calls)});
        } catch (const InputError& error) {
            kernels.push_back({entry, nullptr, error.printed()});
        }
    }
    // One that cannot be read may have the name.
    if (const std::vector<const Kernel*> read = kernelsOf(kernels); read.size() == kernels.size()) {
        requireValuesTaken(command.options, read);
    }
    for (const ListedKernel& listed : kernels) {
        warnOfStalePlan(opened, listed.kernel);
    }
    printOut(command.json ? jsonKernels(kernels) : textKernels(kernels, opened.sourceName));
    return kExitAccepted;
}

int runCheck(const Command& command) {
    const std::filesystem::path& given = command.files.front();
    const std::vector<std::filesystem::path> files =
        isPlanFile(given) ? std::vector{given} : filesMeantBy(given, command.options.request.target);
    std::optional<Report> worst;
    std::exception_ptr failure;
    for (const std::filesystem::path& file : files) {
        try {
            const Opened opened(file, command.options);
            Report report = opened.reportOn(opened.checkKernel(withAdvice(command.hints)));
            report.command = command.words;
            std::ranges::replace(report.command, given.string(), file.string());
            printOut(command.json ? "" : (worst ? "\n" : "") + textReport(report, textAdditions(report)));
            if (!worst || graver(worst->verdict(), report.verdict()) != worst->verdict()) {
                worst = std::move(report);
            }
        } catch (const InputError&) {
            failure = failure ? failure : std::current_exception();
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
    printOut(command.json ? jsonReport(*worst) : "");
    return exitCodeOf(worst->verdict());
}

}  // namespace tileplan::app
