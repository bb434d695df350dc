#pragma once

#include "planner_core/dialects/ascend_c/compilation.h"

namespace tileplan::ascend_c {

/// The ways in which the file is known to be built: the choices that its CMakeLists.txt offers, the values that its
/// text compares macros with, and the other target if either asks about it. None if there is only one way.
std::vector<Preset> listBuilds(const Compilation& compilation);

}  // namespace tileplan::ascend_c
