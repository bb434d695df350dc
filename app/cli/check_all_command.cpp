#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "app/cli/commands.h"
#include "app/cli/opened.h"
#include "app/cli/output.h"
#include "planner_core/base/parallel.h"
#include "planner_core/base/text.h"
#include "planner_core/formats/json_report.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/formats/summary_report.h"
#include "planner_core/formats/text_report.h"
#include "planner_core/project/folder.h"

// `check --all` and `check --summary`.
namespace tileplan::app {
namespace {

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

/// One file, and what came of it.
struct FileCheck {
    std::filesystem::path path;
    /// The search of a folder found it.
    bool isFound = false;
    std::vector<KernelSummary> summaries;
    /// Only where they are printed as JSON.
    std::vector<Report> reports;
    /// Of each kernel, just its parameters.
    std::vector<Kernel> takers;
    /// For the standard output, and for the standard error.
    std::string text;
    std::string errors;
    bool isDone = false;

    void addFailure(const Command& command, const std::string& kernel, const std::exception& error) {
        const KernelSummary& summary = summaries.emplace_back(summaryOf(path, kernel, error));
        if (summary.standing == Standing::Unreadable) {
            errors += errorText(error, path);
        } else if (!command.json && !command.summary) {
            text += printable(translated("{}: not checked: {}", path.string(), summary.reason)) + "\n";
        }
    }

    void addReport(const Command& command, Report report) {
        summaries.push_back(summaryOf(path, *report.kernel, report.outcome));
        takers.push_back({.parameters = report.kernel->parameters, .unusedDefines = report.kernel->unusedDefines});
        if (command.json && !command.summary) {
            report.file = path.string();
            reports.push_back(std::move(report));
        } else if (!command.summary) {
            text += textProblems(report) + textAdditions(report) +
                    (report.verdict() == Verdict::Accepted ? "" : textCall(report)) + textVerdict(report);
        }
    }
};

void checkFile(const Command& command, FileCheck& file) {
    // Here --kernel picks among the kernels, and gives no plan another one.
    Options options = forManyKernels(command.options);
    const std::string wanted = std::exchange(options.request.kernel, {});
    std::optional<Opened> opened;
    std::vector<KernelEntry> kernels;
    const auto list = [&] {
        // An operator's scripts are no kernels, and its kernel is found by itself.
        if (file.isFound && filesMeantBy(file.path).front() != file.path) {
            return;
        }
        const ReadRequest& request = opened.emplace(file.path, options).project.request;
        kernels = opened->program->kernels(request, {});
    };
    try {
        // A commit hook names every Python file.
        file.isFound || (isPythonName(file.path) && options.request.dialect.empty()) ? readIfWorthIt(file.path, list)
                                                                                     : list();
    } catch (const std::exception& error) {
        file.addFailure(command, {}, error);
    }
    for (const KernelEntry& entry :
         onlyNamed(wanted, onlyNamed(opened ? opened->project.request.kernel : "", kernels))) {
        try {
            Report report = opened->reportOn(
                opened->checkKernel(command.summary ? CheckSteps() : withAdvice(command.hints), entry.name));
            report.command = commandFor(command, file.path, *report.kernel, kernels.size() == 1);
            file.addReport(command, std::move(report));
        } catch (const std::exception& error) {
            file.addFailure(command, entry.name, error);
        }
    }
}

std::vector<FileCheck> filesOf(const Command& command) {
    std::vector<FileCheck> files;
    for (const std::filesystem::path& path : command.files) {
        if (std::error_code ignored; !std::filesystem::is_directory(path, ignored)) {
            for (const std::filesystem::path& file :
                 isPlanFile(path) ? std::vector{path} : filesMeantBy(path, command.options.request.target)) {
                // Several files of one operator mean the same kernel.
                if (file == path || (std::ranges::count(files, file, &FileCheck::path) == 0 &&
                                     std::ranges::count(command.files, file) == 0)) {
                    files.push_back({.path = file});
                }
            }
            continue;
        }
        const FolderFiles found = findSources(path);
        for (const InputError& failure : found.failures) {
            files.emplace_back(FileCheck{.path = failure.where().file}).addFailure(command, {}, failure);
        }
        for (const std::filesystem::path& file : found.files) {
            files.push_back({.path = path == "." ? file.lexically_normal() : file, .isFound = true});
        }
    }
    return files;
}

/// On all cores. What each file has to say is printed in their order, as soon as it can be.
void checkFiles(const Command& command, std::vector<FileCheck>& files) {
    std::mutex guard;
    auto printed = files.begin();
    const auto work = [&](std::size_t index) {
        if (files[index].summaries.empty()) {
            checkFile(command, files[index]);
        }
        const std::scoped_lock lock(guard);
        files[index].isDone = true;
        for (; printed != files.end() && printed->isDone; ++printed) {
            printErr(printed->errors);
            printOut(std::exchange(printed->text, {}));
        }
    };
    forEachUnevenIndex(files.size(), work, {});
}

/// Whether some file had a use for each name on the command line. It prints what none had.
bool namesAreTaken(const Options& options, const std::vector<const Kernel*>& kernels) {
    try {
        if (kernels.empty() && !options.request.kernel.empty()) {
            throw InputError(Message("--kernel {}: no file here has a kernel of that name", options.request.kernel));
        }
        requireValuesTaken(options, kernels);
        return true;
    } catch (const InputError& error) {
        printError(error, "tileplan");
        return false;
    }
}

}  // namespace

int runCheckAll(const Command& command) {
    std::vector<FileCheck> files = filesOf(command);
    checkFiles(command, files);
    std::vector<KernelSummary> summaries;
    std::vector<Report> reports;
    std::vector<const Kernel*> takers;
    for (FileCheck& file : files) {
        std::ranges::move(file.summaries, std::back_inserter(summaries));
        std::ranges::move(file.reports, std::back_inserter(reports));
        std::ranges::transform(file.takers, std::back_inserter(takers), [](const Kernel& one) { return &one; });
    }
    if (command.summary) {
        printOut(command.json ? jsonSummaries(summaries) : textSummaries(summaries));
    } else if (command.json) {
        std::vector<NotChecked> others;
        for (const KernelSummary& one : summaries) {
            if (one.standing == Standing::NotChecked) {
                others.push_back({one.file.string(), one.reason.text()});
            }
        }
        printOut(jsonReports(reports, others));
    }
    const auto has = [&](Standing standing) {
        return std::ranges::count(summaries, standing, &KernelSummary::standing) > 0;
    };
    if (!has(Standing::Unreadable) && !namesAreTaken(command.options, takers)) {
        return kExitUnreadable;
    }
    return has(Standing::Rejected)     ? kExitRejected
           : has(Standing::Unreadable) ? kExitUnreadable
           : has(Standing::Undecided)  ? kExitUndecided
                                       : kExitAccepted;
}

}  // namespace tileplan::app
