#pragma once

#include <memory>
#include <string>
#include <vector>

#include "planner_core/project/calls.h"
#include "planner_core/project/project.h"

namespace tileplan::ui {

/// What decides, with the source's text, which kernel a reading gives.
struct Subject {
    ReadRequest request;
    std::optional<Design> design;

    bool operator==(const Subject&) const = default;
};

/// What came of reading a project once. The request is as it was made, but names the kernel that was read.
struct Reading : Subject {
    ProjectProgram opened;
    std::vector<KernelEntry> kernels;
    std::shared_ptr<const Kernel> kernel;
    std::shared_ptr<const ReadCalls> calls;
    /// Both under the edits that it was read with.
    std::vector<Diagnostic> lateProblems;
    std::vector<CallVerdict> verdicts;
    /// The error of the file's first kernel, if that is why this one was read in its place.
    std::string skippedError;
    /// As Project::lastLaunches.
    int launches = 0;
    /// How many times the source had changed on disk when it was read.
    int generation = 0;
};

/// A project that names no kernel gets the first that can be read. `calls` are its calls, if they are read already.
/// Throws InputError or Cancelled.
Reading readProject(const Project& project, ProjectProgram opened, const std::stop_token& stop,
                    std::shared_ptr<const ReadCalls> calls = nullptr);

/// The problems that are too slow to find at each step of a drag: the hints, and those of the file's other calls.
std::vector<Diagnostic> lateProblemsOf(const Outcome& outcome);

/// The last few readings, so that undoing a change of values need not read again.
class RecentReadings {
public:
    static constexpr std::size_t kMost = 8;

    /// Null if none is of this subject.
    std::shared_ptr<const Reading> find(const Subject& subject) const;
    /// Those of an older source go.
    void keep(const std::shared_ptr<const Reading>& reading);

private:
    /// The newest last.
    std::vector<std::shared_ptr<const Reading>> readings_;
};

}  // namespace tileplan::ui
