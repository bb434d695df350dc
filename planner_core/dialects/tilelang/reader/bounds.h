#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"

// How large a value can be that only the device knows.
namespace tileplan::tilelang {

/// Makes the run-time results of `T.min`, `T.max` and `T.if_then_else` keep what they were chosen from.
void keepOperandsOfChoices(pykernel::Vocabulary& vocabulary);

/// Nothing if the source sets no limit.
std::optional<std::int64_t> upperBoundOf(const pykernel::Launch& launch, py::Value value);
/// For each scope, whether the limits of its condition, or of one around it, show that it never runs.
std::vector<bool> findDeadScopes(const pykernel::Launch& launch);

}  // namespace tileplan::tilelang
