#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/build_settings.h"
#include "planner_core/frontend/cpp/text/cmake_script.h"

namespace tileplan::ascend_c::cmake {

inline constexpr const char* kListsFile = "CMakeLists.txt";

struct Request {
    /// The file whose build is wanted, and the project's top folder. Both are absolute.
    std::filesystem::path source;
    std::filesystem::path root;
    /// The folder whose CMakeLists.txt holds for the file, whether or not it names it.
    std::filesystem::path home;
    Defines given;
    std::string target;
    /// An `if` that adds a folder on the way to the file is taken to hold.
    bool takesTheWay = false;
};

struct Project {
    /// It reads the CMakeLists.txt of Request::home, or names the file, or builds something from the file's folder.
    bool leadsToFile = false;
    /// It skips an `if` that adds a folder on the way to the file.
    bool skippedTheWay = false;
    /// If it does not lead to the file: a gap where it may, and else no gap.
    BuildSettings settings;
    /// The variables that yield to the user, with their values.
    Defines openVariables;
    /// Those of the scripts on the way to the file.
    std::vector<Command> commands;
};

/// Follows the scripts as CMake would. What depends on the machine, or on a command that is not known, is a BuildGap.
Project readProject(const Request& request);

}  // namespace tileplan::ascend_c::cmake
