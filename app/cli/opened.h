#pragma once

#include "app/options/options.h"
#include "planner_core/formats/report.h"
#include "planner_core/project/check.h"

namespace tileplan::app {

/// All that a reader of the problems needs.
constexpr CheckSteps withAdvice(bool hints) {
    return {.hints = hints, .fixes = true};
}

/// Those of the items' kernels that could be read.
std::vector<const Kernel*> kernelsOf(const auto& items) {
    std::vector<const Kernel*> kernels;
    for (const auto& item : items) {
        if (item.kernel) {
            kernels.push_back(item.kernel.get());
        }
    }
    return kernels;
}

/// With several kernels in view, a -D is meant for those that have that name.
Options forManyKernels(Options options);
/// All of them if `name` is empty.
std::vector<KernelEntry> onlyNamed(const std::string& name, std::vector<KernelEntry> kernels);

/// A file named on the command line, parsed.
struct Opened {
    Opened(const std::filesystem::path& path, const Options& given);

    /// The check that was asked for: of each call unless --call names one, with the plan file's edits, then the flags.
    CheckRequest checkRequest(CheckSteps steps = {}) const;
    /// Checks the kernel that was asked for, or the one of that name, which the program has listed.
    Checked checkKernel(CheckSteps steps = {}, const std::string& kernelName = {}) const;
    /// The same, for a change of the source. That is made for the call that is the worst before the flags.
    Checked checkForChange() const;
    /// Checks the same kernel again, under `plan`.
    Checked recheck(const Checked& checked, Plan plan, CheckSteps steps = {}) const;
    /// The same kernel without the values of the command line.
    PinnedFor pinnedFor(const Checked& checked) const;
    RefitOptions refitOptions() const;
    Report reportOn(Checked checked) const;

    std::filesystem::path file;
    /// As the file has it, and with the options over it.
    Project stored;
    Project project;
    std::shared_ptr<const Program> program;
    /// The file that line numbers refer to.
    std::string sourceName;
    Options options;
    /// Null without --against.
    std::shared_ptr<const CompilerOutput> against;

private:
    Checked run(CheckRequest request) const;
};

}  // namespace tileplan::app
