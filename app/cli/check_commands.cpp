#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/text_report.h"

namespace tileplan::app {

namespace {

/// With several kernels in view, a -D is meant for those that have that name.
Options forManyKernels(Options options) {
    options.request.ignoreUnusedDefines = true;
    return options;
}

/// A plan file is about one kernel, however many its source has.
std::vector<KernelEntry> kernelsAskedFor(const Opened& opened, std::vector<KernelEntry> kernels) {
    const std::string& name = opened.project.request.kernel;
    std::erase_if(kernels, [&](const KernelEntry& entry) { return !name.empty() && entry.name != name; });
    return kernels;
}

/// Returns whether every kernel of the file could be read.
bool checkFile(const std::filesystem::path& file, const Command& command, std::vector<Report>& reports) {
    bool readable = true;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const std::exception& error) {
            printError(error, file);
            readable = false;
        }
    };
    attempt([&] {
        const Opened opened(file, forManyKernels(command.options));
        const std::string& named = opened.project.request.kernel;
        const std::vector<KernelEntry> kernels =
            isPlanFile(file) && !named.empty()
                ? std::vector<KernelEntry>{{named}}
                : kernelsAskedFor(opened, opened.program->kernels(opened.project.request, {}));
        for (const KernelEntry& entry : kernels) {
            attempt([&] {
                Report report = opened.report(entry.name);
                opened.addAdvice(report, command.hints);
                report.file = command.json ? file.string() : report.file;
                reports.push_back(std::move(report));
            });
        }
    });
    return readable;
}

}  // namespace

int runList(const Command& command) {
    const Opened opened(command.files.front(), forManyKernels(command.options));
    ReadRequest request = opened.project.request;
    const std::vector<KernelEntry> entries = kernelsAskedFor(opened, requireKernels(*opened.program, request));
    if (entries.empty()) {
        readKernel(*opened.program, request);  // throws the error that lists the kernels
    }
    std::vector<ListedKernel> kernels;
    for (const KernelEntry& entry : entries) {
        request.kernel = entry.name;
        try {
            kernels.push_back({entry, opened.program->read(request, {})});
        } catch (const InputError& error) {
            kernels.push_back({entry, nullptr, error.what()});
        }
    }
    printOut(command.json ? jsonKernels(kernels) : textKernels(kernels, opened.sourceName));
    return kExitAccepted;
}

int runCheck(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    Report report = opened.report();
    opened.addAdvice(report, command.hints);
    printOut(command.json ? jsonReport(report) : textReport(report));
    return exitCodeOf(report.verdict());
}

int runCheckAll(const Command& command) {
    std::vector<Report> reports;
    Verdict verdict = Verdict::Accepted;
    bool readable = true;
    for (const std::filesystem::path& file : command.files) {
        const std::size_t first = reports.size();
        readable = checkFile(file, command, reports) && readable;
        for (std::size_t index = first; index < reports.size(); ++index) {
            verdict = graver(verdict, reports[index].verdict());
            if (!command.json) {
                printOut(textProblems(reports[index]) + textVerdict(reports[index]));
            }
        }
    }
    if (command.json) {
        printOut(jsonReports(reports));
    }
    return readable || verdict == Verdict::Rejected ? exitCodeOf(verdict) : kExitUnreadable;
}

int runSweep(const Command& command) {
    const Opened opened(command.files.front(), command.options);
    const std::vector<SweepRun> runs = sweep(
        *opened.program, opened.project.request, [&](const Kernel& kernel) { return opened.planFor(kernel); },
        command.axes);
    printOut(command.json ? jsonSweep(runs, opened.sourceName) : textSweep(runs, command.axes, opened.sourceName));
    Verdict verdict = Verdict::Accepted;
    for (const SweepRun& run : runs) {
        verdict = graver(verdict, run.verdict());
    }
    return exitCodeOf(verdict);
}

}  // namespace tileplan::app
