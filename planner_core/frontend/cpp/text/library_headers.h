#pragma once

#include <filesystem>
#include <string_view>

// The headers that are not read, and that leave no gap.
namespace tileplan::ascend_c {

/// Whether an `#include` of that name can mean one of the system's, the vendor's or a host library's.
bool isLibraryHeader(std::string_view name);
/// Whether the folder is part of such a library's installation.
bool isLibraryFolder(const std::filesystem::path& folder);
/// Whether the file has an `#include` of a file of that name.
bool includesName(const std::filesystem::path& file, const std::string& name);

}  // namespace tileplan::ascend_c
