#include "planner_core/project/survey.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/folder.h"

namespace tileplan {

std::string KernelSummary::reasonWithLine() const {
    const Message place("line {}", line);
    return line == 0 || reason.text().starts_with(place.text() + " ") ? reason.shown()
                                                                      : translated("{}: {}", place, reason);
}

KernelSummary summaryOf(const std::filesystem::path& file, const Kernel& kernel, const Outcome& outcome) {
    KernelSummary summary{file, kernel.name, standingOf(outcome), usesOf(kernel, outcome)};
    if (summary.standing != Standing::Clean) {
        const Diagnostic& first = outcome.diagnostics.front();
        summary.reason = first.message;
        summary.line = first.where.file.empty() ? first.where.line : 0;
    }
    return summary;
}

KernelSummary summaryOf(const std::filesystem::path& file, std::string kernel, const std::exception& error) {
    KernelSummary summary{file, std::move(kernel)};
    const InputError input = asInputError(error, file.string());
    const bool isHere = input.where().file == file.string();
    summary.standing =
        dynamic_cast<const ForeignFile*>(&error) != nullptr ? Standing::NotChecked : Standing::Unreadable;
    summary.reason = isHere ? input.message() : Message("{}: {}", formatPosition(input.where()), input.message());
    summary.line = isHere ? input.where().line : 0;
    return summary;
}

std::string totalsOf(const std::vector<KernelSummary>& summaries) {
    const auto count = [&](Standing standing, bool ofKernels) {
        return std::ranges::count_if(summaries, [&](const KernelSummary& one) {
            return one.standing == standing && one.kernel.empty() != ofKernels;
        });
    };
    std::vector<Message> parts;
    std::int64_t kernels = 0;
    for (const Standing standing : {Standing::Rejected, Standing::Unreadable, Standing::Undecided, Standing::NotChecked,
                                    Standing::Clean, Standing::Warned}) {
        if (const auto number = count(standing, true); number > 0) {
            kernels += number;
            parts.push_back(countWith(number, standing));
        }
    }
    std::set<std::string> files;
    for (const KernelSummary& one : summaries) {
        if (!one.kernel.empty()) {
            files.insert(one.file.native());
        }
    }
    Message text = kernels == 0 ? "no kernels"
                                : Message("{} in {}: {}", countOf(kernels, "{} kernel", "{} kernels"),
                                          countOf(std::ssize(files), "{} file", "{} files"), listOf(parts));
    for (const Standing standing : {Standing::Unreadable, Standing::NotChecked}) {
        if (const auto number = count(standing, false); number > 0) {
            const Message some = countOf(number, "{} file", "{} files");
            text = standing == Standing::Unreadable ? Message("{}; {} unreadable", text, some)
                                                    : Message("{}; {} not checked", text, some);
        }
    }
    return text.shown();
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
