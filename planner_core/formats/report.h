#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/dialects/dialect.h"
#include "planner_core/project/calls.h"
#include "planner_core/project/comparison.h"
#include "planner_core/repair/fit.h"

namespace tileplan {

/// All that is said of one kernel under one plan.
struct Report {
    /// The file that positions without one of their own refer to.
    std::string file;
    std::shared_ptr<const Kernel> kernel;
    Plan plan;
    Outcome outcome;
    /// For each diagnostic; empty if none were looked for.
    std::vector<std::vector<Fix>> fixes;
    /// The search that led to `plan`, if one did.
    std::optional<FitResult> fit;
    /// The file's own calls that were judged. The report is on kernel->call.
    std::vector<CallVerdict> calls;
    /// With the compiler's output; null if none was given.
    std::shared_ptr<const Comparison> comparison;
    /// The words of the command that gives this report; may be empty.
    std::vector<std::string> command;

    /// The outcome's, but for a search that proved that no plan exists, or that ended with none.
    Verdict verdict() const;
    /// The command with a -D for each needed value, for a shell. Empty if there is no command, or nothing is needed.
    std::string commandWithValues() const;
    /// `where` with its file filled in.
    SourcePos locate(SourcePos where) const;
};

/// One line of `tileplan list`.
struct ListedKernel {
    KernelEntry entry;
    /// Null if it cannot be read with the values at hand; `error` then says why.
    std::shared_ptr<const Kernel> kernel;
    std::string error;
    std::vector<OwnCall> calls;
};

/// "error" or "warning"
std::string_view severityName(Severity severity);

}  // namespace tileplan
