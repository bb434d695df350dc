#pragma once

#include <exception>
#include <filesystem>
#include <string>
#include <vector>

#include "planner_core/placement/pool_use.h"
#include "planner_core/placement/standing.h"
#include "planner_core/project/check.h"

// One line on each of many kernels: for `check --summary`, and for the editor's table of a folder.
namespace tileplan {

struct KernelSummary {
    std::filesystem::path file;
    /// Empty where the file as a whole is unreadable or not checked.
    std::string kernel;
    Standing standing = Standing::Unreadable;
    std::vector<PoolUse> pools;
    /// The gravest problem that is no hint, or why it was not read. Empty if it is clean.
    Message reason;
    /// Of the reason, in `file`; 0 if it has none there.
    int line = 0;

    /// "line 12: …"
    std::string reasonWithLine() const;
};

KernelSummary summaryOf(const std::filesystem::path& file, const Kernel& kernel, const Outcome& outcome);
/// For what reading a kernel threw. `kernel` is empty if reading the file did.
KernelSummary summaryOf(const std::filesystem::path& file, std::string kernel, const std::exception& error);
/// "12 kernels in 9 files: 1 rejected and 11 accepted; 1 file not checked"
std::string totalsOf(const std::vector<KernelSummary>& summaries);

struct FileSurvey {
    std::vector<KernelSummary> kernels;
    /// The other files that were read for them.
    std::vector<std::string> dependencies;
};

/// Each kernel of a file that findSources() gave, at the worst of its own calls. Throws nothing but Cancelled.
FileSurvey surveyFile(const std::filesystem::path& file, ReadRequest request, const std::stop_token& stop = {});

}  // namespace tileplan
