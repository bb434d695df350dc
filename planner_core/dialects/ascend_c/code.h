#pragma once

#include <string>

#include "planner_core/placement/outcome.h"

namespace tileplan::ascend_c {

/// A file of `constexpr` addresses, a `static_assert` for each pool, and a kernel that declares a LocalTensor for each
/// version of each buffer, where the outcome has it. Throws InputError for a buffer with no place or no known size. One
/// in a pool that has no TPosition becomes a comment.
std::string layoutCode(const Kernel& kernel, const Outcome& outcome, bool keepsParameters);

}  // namespace tileplan::ascend_c
