#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"

// Reasoning about the run-time conditions that accesses stand under.
namespace tileplan::tilelang {

/// The Branch scopes that an access stands in: all their conditions hold.
using Guard = std::vector<const pykernel::Scope*>;

/// Whether one of `writes` holds wherever `read` does. A test of the vector core's index holds if it does on either
/// core. Judged by trying the values that the conditions' variables can take. With `byForm`, conditions are not looked
/// into, and only the two sides of one `if` are related.
bool isCovered(const pykernel::Launch& launch, const Guard& read, std::span<const Guard> writes, bool byForm);

/// Run-time values that the compiler makes constants of: the vector core's index, or that of an unrolled loop.
using Bindings = std::vector<std::pair<py::Value, std::int64_t>>;

/// Whether a Branch scope is entered, if the bindings settle that.
std::optional<bool> isEntered(const pykernel::Launch& launch, const pykernel::Scope& branch, const Bindings& bindings);
/// Whether the code in a scope is left once the bindings are put in.
bool survives(const pykernel::Launch& launch, int scope, const Bindings& bindings);

/// For each scope, whether the limits of its condition, or of one around it, show that it never runs.
std::vector<bool> findDeadScopes(const pykernel::Launch& launch);

/// Whether a scope is a loop that the compiler unrolls before it lays out and schedules anything.
bool isUnrolled(const pykernel::Launch& launch, int scope);
/// How many copies unrolling leaves of the code in a scope, up to kMaxStorages.
std::int64_t copiesOf(const pykernel::Launch& launch, int scope);

}  // namespace tileplan::tilelang
