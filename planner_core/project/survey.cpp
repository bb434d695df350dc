#include "planner_core/project/survey.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/folder.h"

namespace tileplan {

std::string KernelSummary::reasonWithLine() const {
    const std::string place = fmt::format("line {}", line);
    return line == 0 || reason.starts_with(place + " ") ? reason : place + ": " + reason;
}

KernelSummary summaryOf(const std::filesystem::path& file, const Kernel& kernel, const Outcome& outcome) {
    KernelSummary summary{file, kernel.name, standingOf(outcome), usesOf(kernel, outcome)};
    if (summary.standing != Standing::Clean) {
        const Diagnostic& first = outcome.diagnostics.front();
        summary.reason = first.message.text();
        summary.line = first.where.file.empty() ? first.where.line : 0;
    }
    return summary;
}

KernelSummary summaryOf(const std::filesystem::path& file, std::string kernel, const std::exception& error) {
    KernelSummary summary{file, std::move(kernel)};
    const auto* input = dynamic_cast<const InputError*>(&error);
    if (input == nullptr) {
        summary.reason = fmt::format("tileplan failed on this file: {}", error.what());
        return summary;
    }
    const bool isHere = input->where().file.empty() || input->where().file == file.string();
    summary.standing = dynamic_cast<const ForeignFile*>(input) != nullptr ? Standing::NotChecked : Standing::Unreadable;
    summary.reason = isHere ? input->cause() : formatPosition(input->where()) + ": " + input->cause();
    summary.line = isHere ? input->where().line : 0;
    return summary;
}

std::string totalsOf(const std::vector<KernelSummary>& summaries) {
    const auto count = [&](Standing standing, bool ofKernels) {
        return std::ranges::count_if(summaries, [&](const KernelSummary& one) {
            return one.standing == standing && one.kernel.empty() != ofKernels;
        });
    };
    std::vector<std::string> parts;
    std::int64_t kernels = 0;
    for (const Standing standing : {Standing::Rejected, Standing::Unreadable, Standing::Undecided, Standing::NotChecked,
                                    Standing::Clean, Standing::Warned}) {
        if (const auto number = count(standing, true); number > 0) {
            kernels += number;
            parts.push_back(
                fmt::format("{} {}", formatGrouped(number),
                            standing == Standing::Warned ? "accepted with warnings" : standingName(standing)));
        }
    }
    std::set<std::string> files;
    for (const KernelSummary& one : summaries) {
        if (!one.kernel.empty()) {
            files.insert(one.file.native());
        }
    }
    std::string text = kernels == 0 ? "no kernels"
                                    : fmt::format("{} in {}: {}", counted(kernels, "kernel"),
                                                  counted(std::ssize(files), "file"), listed(parts));
    for (const Standing standing : {Standing::Unreadable, Standing::NotChecked}) {
        if (const auto number = count(standing, false); number > 0) {
            text += fmt::format("; {} {}", counted(number, "file"), standingName(standing));
        }
    }
    return text;
}

FileSurvey surveyFile(const std::filesystem::path& file, ReadRequest request, const std::stop_token& stop) {
    FileSurvey survey;
    const auto attempt = [&](const std::string& kernel, const auto& work) {
        try {
            work();
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            survey.kernels.push_back(summaryOf(file, kernel, error));
            if (const auto* input = dynamic_cast<const InputError*>(&error); input && !input->where().file.empty()) {
                survey.dependencies.push_back(input->where().file);
            }
        }
    };
    request.ignoreUnusedDefines = true;
    std::shared_ptr<const Program> program;
    std::vector<KernelEntry> entries;
    attempt({}, [&] {
        readIfWorthIt(file, [&] {
            program = openProgram(loadSource(file), stop, request.dialect);
            entries = program->kernels(request, stop);
        });
    });
    for (const KernelEntry& entry : entries) {
        attempt(entry.name, [&] {
            request.kernel = entry.name;
            const Checked checked =
                check({.program = program.get(), .read = request, .isListed = true, .steps = {.calls = true}}, stop);
            survey.kernels.push_back(summaryOf(file, *checked.kernel, checked.outcome));
            std::ranges::copy(checked.kernel->dependencies, std::back_inserter(survey.dependencies));
        });
    }
    std::ranges::sort(survey.dependencies);
    survey.dependencies.erase(std::ranges::unique(survey.dependencies).begin(), survey.dependencies.end());
    return survey;
}

}  // namespace tileplan
