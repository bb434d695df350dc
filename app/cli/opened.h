#pragma once

#include "app/options/options.h"
#include "planner_core/formats/report.h"

namespace tileplan::app {

/// A file named on the command line, parsed.
struct Opened {
    Opened(const std::filesystem::path& path, const Options& given);

    /// The plan file's edits, then the flags.
    Plan planFor(const Kernel& kernel) const;
    /// Reads the kernel of that name, or the one that was asked for, and solves its plan.
    Report report(const std::string& kernelName = {}) const;
    /// Adds the warning of withOwnCallsChecked(), which may replace report.kernel.
    void checkOwnCalls(Report& report) const;
    /// Adds all that only a reader of the problems needs: that warning, hints and fixes.
    void addAdvice(Report& report, bool hints) const;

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
