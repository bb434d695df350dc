#pragma once

#include <string>
#include <vector>

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/kernel/program.h"

namespace tileplan::annotations {

/// As Program::valueEdits, for the kernel's own file.
std::vector<TextEdit> valueEdits(const py::Tree& tree, const Kernel& kernel, const std::string& name,
                                 const std::string& value);

}  // namespace tileplan::annotations
