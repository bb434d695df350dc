#pragma once

#include "planner_core/frontend/cpp/entries.h"

namespace tileplan::ascend_c {

/// The ways in which the file is known to be built: the choices that its CMakeLists.txt offers, the values that its
/// text compares macros with, and the other target if either asks about it, and the keys of `TILING_KEY_IS`. Then
/// the later passes of a launch in a loop.
std::vector<Preset> listPresets(const Compilation& compilation, const Entry& entry);

}  // namespace tileplan::ascend_c
