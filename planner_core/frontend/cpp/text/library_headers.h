#pragma once

#include <filesystem>
#include <string_view>

// The headers that are not read, and that leave no gap.
namespace tileplan::ascend_c {

/// Whether an `#include` of that name can mean one of the system's, the vendor's or a host library's.
bool isLibraryHeader(std::string_view name);
/// The same, for those that only an operator's host code includes.
bool isHostLibraryHeader(std::string_view name);
/// For a header of the vendor's helpers for kernels: the macro that has the prelude declare them. Else empty.
std::string_view helpersIn(std::string_view name);
/// Whether it belongs to the framework that a repository tests its operators with, which the prelude stands in for.
bool isOfTestFramework(const std::filesystem::path& header);
/// Whether the folder is part of such a library's installation.
bool isLibraryFolder(const std::filesystem::path& folder);
/// Whether the file has an `#include` of a file of that name.
bool includesName(const std::filesystem::path& file, const std::string& name);

}  // namespace tileplan::ascend_c
