#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "planner_core/project/project.h"

// The .tileplan format: docs/plan-files.md.
namespace tileplan {

inline constexpr int kPlanFormat = 4;

/// Whether the path ends in ".tileplan".
bool isPlanFile(const std::filesystem::path& path);
/// A plan file's project, or a new one for the first of filesMeantBy(). Throws InputError.
Project openProject(const std::filesystem::path& path, std::string_view target = {});

/// Paths are written relative to the folder of `planFile`; absolute if that is empty.
std::string formatPlanFile(const Project& project, const std::filesystem::path& planFile);
/// Throws InputError that names the file and the line, the field or the version.
Project parsePlanFile(std::string_view text, const std::filesystem::path& planFile);

}  // namespace tileplan
