#pragma once

#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::tilelang_ascend {

/// The memory planner, for "Make it fit". Pins are accepted if every order compiles, and none puts two buffers on the
/// same bytes that may not share them.
const search::UnpinnedRule& linearScanRule();

}  // namespace tileplan::tilelang_ascend
