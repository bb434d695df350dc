#pragma once

#include <string>
#include <vector>

#include "planner_core/project/check.h"
#include "planner_core/project/layout_change.h"
#include "planner_core/project/project.h"

// What a change did to all the layouts of a file.
namespace tileplan {

/// One state of a file.
struct FileLayouts {
    /// For each kernel, one for each of the file's own calls.
    std::vector<LayoutRecord> layouts;
    /// The other files that were read.
    std::vector<std::string> dependencies;
    /// Of the source, and then of each of those.
    std::vector<std::optional<std::string>> texts;
    /// The request's defines that some kernel has a use for.
    std::vector<std::string> takenValues;
};

/// Each kernel of the project's source, or the one that its request names, under the project's edits. Throws InputError
/// or Cancelled.
FileLayouts readLayouts(const Project& project, const std::stop_token& stop = {});

/// The same for `file` as the git revision `revision` has it, with that revision's imports and headers. `open` gives
/// the project of that file. There are no layouts if the revision lacks the file. `today` are the dependencies
/// of the file as it is now.
FileLayouts readLayoutsAt(const std::filesystem::path& file, const std::string& revision,
                          const std::vector<std::string>& today,
                          const std::function<Project(const std::filesystem::path&)>& open,
                          const std::stop_token& stop = {});

/// Which of `before` each of `after` comes from; null for none. Kernels are matched by name, or as the only one of each
/// side. Calls are matched by their values, and then by their order.
std::vector<const LayoutRecord*> matchLayouts(const std::vector<LayoutRecord>& before,
                                              const std::vector<LayoutRecord>& after);

/// One for each layout of either side, but one for all the calls of a kernel that change alike. None has a gap if both
/// sides have the same texts.
std::vector<LayoutChange> layoutChanges(const FileLayouts& before, const FileLayouts& after);

}  // namespace tileplan
