#include "planner_core/formats/report.h"

#include <algorithm>

#include "planner_core/base/shell.h"
#include "planner_core/project/missing_values.h"

namespace tileplan {

Verdict Report::verdict() const {
    if (fit && fit->status == FitResult::Status::Impossible) {
        return Verdict::Rejected;
    }
    return fit && fit->status == FitResult::Status::Undecided ? Verdict::Undecided : outcome.verdict;
}

std::string Report::commandWithValues() const {
    const std::vector<std::string> flags = flagsToGive(missingValues(*kernel, outcome));
    std::vector<std::string> words = command;
    words.insert(std::ranges::find(words, "--"), flags.begin(), flags.end());
    return command.empty() || flags.empty() ? "" : shellWords(words);
}

SourcePos Report::locate(SourcePos where) const {
    if (where.line == 0 && where.file.empty()) {
        where = kernel->where;
    }
    if (where.file.empty()) {
        where.file = file;
    }
    return where;
}

std::string_view severityName(Severity severity) {
    return severity == Severity::Error ? "error" : "warning";
}

}  // namespace tileplan
