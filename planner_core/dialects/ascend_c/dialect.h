#pragma once

#include "planner_core/dialects/dialect.h"

namespace tileplan {

const Dialect& ascendCDialect();

}  // namespace tileplan
