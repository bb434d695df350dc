#pragma once

#include <filesystem>

#include "planner_core/frontend/cpp/text/build_settings.h"

namespace tileplan::ascend_c {

/// From the nearest compile_commands.json that has an entry for `source`: in its folder or one above, or in their
/// `build`. Empty if there is none. Throws InputError for one that names the file and cannot be read.
BuildSettings readCompileCommand(const std::filesystem::path& source);

}  // namespace tileplan::ascend_c
