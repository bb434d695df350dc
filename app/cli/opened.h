#pragma once

#include "app/options/options.h"
#include "planner_core/formats/report.h"
#include "planner_core/project/check.h"

namespace tileplan::app {

/// All that a reader of the problems needs.
constexpr CheckSteps withAdvice(bool hints) {
    return {.ownCalls = true, .hints = hints, .fixes = true};
}

/// A file named on the command line, parsed.
struct Opened {
    Opened(const std::filesystem::path& path, const Options& given);

    /// The check that was asked for: with the plan file's edits, then the flags.
    CheckRequest checkRequest() const;
    /// Checks the kernel of that name, or the one that was asked for.
    Report report(CheckSteps steps = {}, const std::string& kernelName = {}) const;
    /// Checks the report's kernel and plan again, which may replace report.kernel.
    void recheck(Report& report, CheckSteps steps = {}) const;

    std::filesystem::path file;
    /// As the file has it, and with the options over it.
    Project stored;
    Project project;
    std::shared_ptr<const Program> program;
    /// The file that line numbers refer to.
    std::string sourceName;
    Options options;
};

}  // namespace tileplan::app
