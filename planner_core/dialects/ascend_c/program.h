#pragma once

#include <memory>

#include "planner_core/kernel/program.h"

namespace tileplan {

/// Clang is loaded, and the file compiled, when the program is first asked for its kernels.
std::shared_ptr<const Program> openAscendCProgram(SourceFile file);

}  // namespace tileplan
