#pragma once

#include <QString>
#include <span>
#include <vector>

#include "planner_core/kernel/diagnostic.h"

namespace tileplan::ui {

/// The problems that have one code and one severity.
struct ProblemGroup {
    Code code = Code::Overlap;
    Severity severity = Severity::Error;
    /// Indices into the diagnostics, rising.
    std::vector<int> problems;

    /// "3 errors: a buffer overlaps another pin"
    QString title() const;
};

/// The gravest first, as `problems` are. With `words`, only those whose message, cause or code has each of them.
std::vector<ProblemGroup> groupProblems(std::span<const Diagnostic> problems, const QString& words = {});

}  // namespace tileplan::ui
