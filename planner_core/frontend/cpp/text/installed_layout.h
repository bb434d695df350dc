#pragma once

#include <filesystem>
#include <string>
#include <vector>

// The vendor's build copies each NAME/op_kernel to a folder NAME, and puts all these side by side. Kernels include each
// other's headers by that layout.
namespace tileplan::ascend_c {

/// The folder that has the `op_kernel` in which the file lies; empty if there is none.
std::filesystem::path packageOf(const std::filesystem::path& file);

/// The folders above that one, up to the root of its repository.
std::vector<std::filesystem::path> foldersAbove(const std::filesystem::path& package);

/// What `#include "name"` in the file means once it is installed; empty if nothing is found.
std::filesystem::path findInstalledHeader(const std::filesystem::path& file, const std::string& name);

/// In the order of their names; none if it cannot be read.
std::vector<std::filesystem::path> entriesOf(const std::filesystem::path& folder);

}  // namespace tileplan::ascend_c
