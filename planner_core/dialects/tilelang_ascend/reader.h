#pragma once

#include "planner_core/frontend/python_kernel/python_dialect.h"

namespace tileplan::tilelang_ascend {

const pykernel::PythonDialect& reader();

}  // namespace tileplan::tilelang_ascend
