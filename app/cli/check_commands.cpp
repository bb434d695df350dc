#include <utility>

#include <fmt/core.h>

#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/base/text.h"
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

/// All of them if `name` is empty.
std::vector<KernelEntry> onlyNamed(const std::string& name, std::vector<KernelEntry> kernels) {
    std::erase_if(kernels, [&](const KernelEntry& entry) { return !name.empty() && entry.name != name; });
    return kernels;
}

/// For `list`, which shows no problems: says so if the kernel is not what the plan was made for.
void warnOfStalePlan(const Opened& opened, const std::shared_ptr<const Kernel>& kernel) {
    const auto noted = kernel ? withStaleValuesNoted(kernel, opened.stored.request.defines) : nullptr;
    for (const auto& [problem, holds] : noted ? noted->findings : std::vector<Finding>()) {
        if (problem.code == Code::MissingSource || problem.code == Code::MissingKernel ||
            problem.code == Code::StaleParameter) {
            printNote(opened.file, fmt::format("warning: {}. {}", problem.message.text(), problem.cause.text()));
        }
    }
}

/// The command, for just one kernel of one of its files.
std::vector<std::string> commandFor(const Command& command, const std::filesystem::path& file, const Kernel& kernel,
                                    bool isOnlyKernel) {
    const Options& options = command.options;
    std::vector<std::string> words{command.words.front(), "check"};
    const auto add = [&](const char* flag, const std::string& value) {
        if (!value.empty()) {
            words.insert(words.end(), {flag, value});
        }
    };
    words.push_back((file.string().starts_with('-') ? "." / file : file).string());
    add("--kernel", isOnlyKernel ? "" : kernel.name);
    add("--dialect", options.request.dialect);
    add("--target", options.request.target);
    for (const std::filesystem::path& folder : options.request.includeFolders) {
        add("-I", folder.string());
    }
    for (const auto& [name, value] : options.request.defines) {
        add("-D", std::ranges::count(kernel.unusedDefines, name) == 0 ? fmt::format("{}={}", name, value) : "");
    }
    return words;
}

/// Returns whether every kernel of the file could be read.
bool checkFile(const std::filesystem::path& file, const Command& command, std::vector<Report>& reports,
               std::vector<NotChecked>& others) {
    bool readable = true;
    const auto attempt = [&](const auto& work) {
        try {
            work();
        } catch (const ForeignFile& error) {
            others.push_back({file.string(), error.cause()});
            if (!command.json) {
                printOut(printable(fmt::format("{}: not checked: {}", file.string(), error.cause())) + "\n");
            }
        } catch (const std::exception& error) {
            printError(error, file);
            readable = false;
        }
    };
    attempt([&] {
        // Here --kernel picks among the kernels, and gives no plan another one.
        Options options = forManyKernels(command.options);
        const std::string wanted = std::exchange(options.request.kernel, {});
        const Opened opened(file, options);
        const ReadRequest& request = opened.project.request;
        const std::vector<KernelEntry> kernels = opened.program->kernels(request, {});
        for (const KernelEntry& entry : onlyNamed(wanted, onlyNamed(request.kernel, kernels))) {
            attempt([&] {
                Report report = opened.reportOn(opened.checkKernel(withAdvice(command.hints), entry.name));
                report.command = commandFor(command, file, *report.kernel, kernels.size() == 1);
                report.file = command.json ? file.string() : report.file;
                reports.push_back(std::move(report));
            });
        }
    });
    return readable;
}

/// Whether some file had a use for each name on the command line. It prints what none had.
bool namesAreTaken(const Options& options, const std::vector<Report>& reports) {
    try {
        if (reports.empty() && !options.request.kernel.empty()) {
            throw InputError(
                fmt::format("--kernel {}: no file here has a kernel of that name", options.request.kernel));
        }
        requireValuesTaken(options, kernelsOf(reports));
        return true;
    } catch (const InputError& error) {
        printError(error, "tileplan");
        return false;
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
            kernels.push_back({entry, nullptr, error.what()});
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
    const Opened opened(command.files.front(), command.options);
    Report report = opened.reportOn(opened.checkKernel(withAdvice(command.hints)));
    report.command = command.words;
    printOut(command.json ? jsonReport(report) : textReport(report, textAdditions(report)));
    return exitCodeOf(report.verdict());
}

int runCheckAll(const Command& command) {
    std::vector<Report> reports;
    std::vector<NotChecked> others;
    Verdict verdict = Verdict::Accepted;
    bool readable = true;
    for (const std::filesystem::path& file : command.files) {
        const std::size_t first = reports.size();
        readable = checkFile(file, command, reports, others) && readable;
        for (std::size_t index = first; index < reports.size(); ++index) {
            verdict = graver(verdict, reports[index].verdict());
            if (!command.json) {
                const Report& report = reports[index];
                printOut(textProblems(report) + textAdditions(report) +
                         (report.verdict() == Verdict::Accepted ? "" : textCall(report)) + textVerdict(report));
            }
        }
    }
    if (command.json) {
        printOut(jsonReports(reports, others));
    }
    if (readable && !namesAreTaken(command.options, reports)) {
        return kExitUnreadable;
    }
    return readable || verdict == Verdict::Rejected ? exitCodeOf(verdict) : kExitUnreadable;
}

}  // namespace tileplan::app
