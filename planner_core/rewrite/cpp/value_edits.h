#pragma once

#include <string>
#include <vector>

#include "planner_core/kernel/program.h"

namespace tileplan::ascend_c {

/// As Program::valueEdits.
std::vector<TextEdit> editsOfValue(const Kernel& kernel, const std::string& name, const std::string& value);

}  // namespace tileplan::ascend_c
