#pragma once

#include "planner_core/dialects/dialect.h"

namespace tileplan {

/// tile-ai/tilelang-ascend. See docs/tilelang-ascend.md.
const Dialect& tilelangAscendDialect();

}  // namespace tileplan
