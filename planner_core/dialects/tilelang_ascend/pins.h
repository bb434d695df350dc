#pragma once

#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

/// Reads the launch's address maps into kernel.sourcePlan and kernel.sourceMap, and reports those that the compiler
/// drops or stops at. `launch` is as it was read, before any pass.
void readPins(const pykernel::Launch& launch, const pykernel::StorageIds& ids, py::Interpreter& in, Kernel& kernel);

}  // namespace tileplan::tilelang_ascend
