#pragma once

#include "planner_core/dialects/dialect.h"

namespace tileplan {

/// Parses a Python file and finds its kernels, in whichever Python dialect it is written. `named` says that the
/// user chose it. Throws InputError, ForeignFile or Cancelled.
std::shared_ptr<const Program> openPythonProgram(SourceFile file, const std::vector<const Dialect*>& dialects,
                                                 bool named, const std::stop_token& stop);

}  // namespace tileplan
