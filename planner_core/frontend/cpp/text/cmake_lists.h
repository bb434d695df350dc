#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/build_settings.h"

namespace tileplan::ascend_c {

/// What a CMake project leaves to its user.
struct BuildChoices {
    /// With nothing given.
    BuildSettings usual;
    /// Options, and variables with the numbers that it names for them; the default first.
    std::map<std::string, std::vector<std::string>> variables;
    /// Those that it names.
    Words targets;
};

/// From compile_commands.json, unless `given` or `target` ask for another build than it records. Then, or if there is
/// none, the CMake project around the file is read. Nothing is run.
/// `given` are set as `cmake -D` sets them, and `target`, unless empty, as CMAKE_ASC_ARCHITECTURES.
BuildSettings readBuildSettings(const std::filesystem::path& source, const Defines& given, const std::string& target);
BuildChoices readBuildChoices(const std::filesystem::path& source);

}  // namespace tileplan::ascend_c
