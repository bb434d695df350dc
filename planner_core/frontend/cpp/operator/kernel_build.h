#pragma once

#include <string>

#include "planner_core/frontend/cpp/operator/folder.h"

namespace tileplan::ascend_c {

/// How an operator's kernel is compiled. The vendor's scripts do that, and not CMake. They take options from the
/// operator's CMakeLists.txt, and from the repository's ascendc_config.json.
BuildSettings kernelBuildOf(const OperatorFolder& folder, const std::string& type, const std::string& target);

}  // namespace tileplan::ascend_c
