#pragma once

#include <filesystem>
#include <functional>
#include <stop_token>
#include <vector>

#include "planner_core/base/error.h"

// Finds the files of a folder that may hold kernels.
namespace tileplan {

/// The most files and folders, of any kind, that one search looks at.
inline constexpr std::size_t kMaxFolderEntries = 500'000;

struct FolderFiles {
    /// Sorted, and each below the folder as it was given. A file that has several names has one here.
    std::vector<std::filesystem::path> files;
    /// One for each folder that could not be listed.
    std::vector<InputError> failures;
};

/// By their names. It follows links, and leaves out hidden names, Python's environments and CMake's build folders.
/// Throws InputError past kMaxFolderEntries, or Cancelled.
FolderFiles findSources(const std::filesystem::path& folder, const std::stop_token& stop = {});

/// Reads a file that findSources() gave with `read`, which parses it and lists its kernels. C++ with no sign of a
/// kernel is not read, since that is slow. An error in a file with no such sign becomes ForeignFile: it spoils no
/// verdict.
void readIfWorthIt(const std::filesystem::path& file, const std::function<void()>& read);

}  // namespace tileplan
