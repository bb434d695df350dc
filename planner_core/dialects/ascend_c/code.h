#pragma once

#include <string>

#include "planner_core/dialects/dialect.h"

namespace tileplan::ascend_c {

/// A file of `constexpr` addresses, a `static_assert` for each pool, and a kernel that declares a LocalTensor for each
/// version of each buffer, where the outcome has it. Throws InputError for a buffer with no place or no known size. One
/// in a pool that has no TPosition becomes a comment.
std::string layoutCode(const Kernel& kernel, const Outcome& outcome, const CodeOptions& options);

}  // namespace tileplan::ascend_c
