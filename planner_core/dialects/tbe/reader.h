#pragma once

#include "planner_core/frontend/python_kernel/python_dialect.h"

namespace tileplan::tbe {

const pykernel::PythonDialect& reader();

}  // namespace tileplan::tbe
