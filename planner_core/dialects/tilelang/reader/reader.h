#pragma once

#include "planner_core/frontend/python_kernel/python_dialect.h"

namespace tileplan::tilelang {

/// Mainline TileLang, as one of the Python dialects.
const pykernel::PythonDialect& reader();

}  // namespace tileplan::tilelang
