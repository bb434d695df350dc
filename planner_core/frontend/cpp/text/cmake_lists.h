#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::ascend_c {

/// How a source file is compiled.
struct BuildSettings {
    /// The CMakeLists.txt beside it, and the compile_commands.json that lists it; each empty if there is none.
    std::filesystem::path file;
    std::filesystem::path database;
    Defines macros;
    /// Those that come from the database.
    Words recordedMacros;
    /// Those that it defines from a variable that it gives no value.
    Words openMacros;
    std::vector<std::filesystem::path> includeFolders;
    /// "dav-2201"; empty if it names none.
    std::string target;
    /// The given variables that it reads.
    Words usedDefines;
    /// The variables whose values a FATAL_ERROR lists.
    Words scenarios;
    /// How many times it comes to a FATAL_ERROR that offers no value to go on with.
    int stops = 0;
};

/// What a CMakeLists.txt leaves to its user.
struct BuildChoices {
    /// With nothing given.
    BuildSettings usual;
    /// Options, and variables with the numbers that it names for them; the default first.
    std::map<std::string, std::vector<std::string>> variables;
    /// Those that it names.
    Words targets;
};

/// From compile_commands.json, unless `given` or `target` ask for another build than it records. Then, or if there is
/// none, CMakeLists.txt is read: variables, conditions and what gives definitions, options and folders. Nothing is run.
/// `given` are set as `cmake -D` sets them, and `target`, unless empty, as CMAKE_ASC_ARCHITECTURES.
BuildSettings readBuildSettings(const std::filesystem::path& source, const Defines& given, const std::string& target);
BuildChoices readBuildChoices(const std::filesystem::path& source);

}  // namespace tileplan::ascend_c
