#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/placement/edits.h"
#include "planner_core/project/design.h"
#include "planner_core/source/file_version.h"

namespace tileplan {

/// All that a user has open, and all that a plan file holds: a kernel's source or a design, and what they made of it.
struct Project {
    /// Empty for a design.
    std::filesystem::path source;
    std::optional<Design> design;
    ReadRequest request;
    /// They belong to request.kernel, and never pass to another unless the user says so.
    Edits edits;

    /// The source's kernel as it was last read. It stands in when the source or the kernel is gone.
    std::shared_ptr<const Kernel> lastRead;
    /// The values that it was read with.
    Defines lastValues;
    /// How many launches its function had then; 0 if that is not known. With more or fewer, "NAME#2" may be another.
    int lastLaunches = 0;

    /// The plan file that all this was read from; its path is empty if there is none.
    FileVersion planFile;
    /// Set where the plan file seems to have been copied along with its source, but still names the original by an
    /// absolute path: the copy. Nothing is written to either until the user has chosen.
    std::filesystem::path sourceCopy;
};

/// Why a project shows its kernel as last read.
enum class Missing { Nothing, Source, Kernel };

struct ProjectProgram {
    /// Reads the project's kernel: `whole`, or a stand-in that cannot be written to and is never accepted.
    std::shared_ptr<const Program> program;
    /// The source or the design; null if the source is missing.
    std::shared_ptr<const Program> whole;
    Missing missing = Missing::Nothing;
    /// With a stand-in, a sentence without its full stop that says why.
    Message notice;
    /// With Missing::Kernel, those that the source has now, the likeliest first.
    std::vector<std::string> candidates;
};

/// Reads the source from disk, or builds the design. Throws InputError or Cancelled.
ProjectProgram openProjectProgram(const Project& project, const std::stop_token& stop = {});
/// The same, for a source that is already read; `whole` is null if it is missing.
ProjectProgram projectProgramIn(const Project& project, std::shared_ptr<const Program> whole,
                                const std::stop_token& stop = {});
/// How many of `kernels` are launches of the same function as `name`.
int launchesOf(const std::vector<KernelEntry>& kernels, const std::string& name);

/// The kernel with a `stale-parameter` doubt for each of `values` that it has no use for.
std::shared_ptr<const Kernel> withStaleValuesNoted(std::shared_ptr<const Kernel> kernel, const Defines& values);

/// "This plan names …, but … lies beside it."; empty unless project.sourceCopy is set.
std::string doubtOnSource(const Project& project);

}  // namespace tileplan
