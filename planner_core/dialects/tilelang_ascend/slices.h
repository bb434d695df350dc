#pragma once

#include "planner_core/frontend/python_kernel/launch.h"

// What can be told of a slice whose indices are known only at run time. Scopes are indices into Launch::scopes.
namespace tileplan::tilelang_ascend {

/// The loop around `scope` whose variable `value` is; -1 if there is none.
int loopOf(const pykernel::Launch& launch, int scope, py::Value value);
/// Whether every pass of `loop` is sure to get to `scope`.
bool alwaysReaches(const pykernel::Launch& launch, int loop, int scope);
/// The loop over whose passes a part covers all of its buffer; -1 if there is none.
int sweepOf(const pykernel::Launch& launch, int scope, const pykernel::Operand& operand);
/// Whether `inner` lies within `outer` in every pass.
bool isWithin(const pykernel::Operand& inner, const pykernel::Operand& outer);
/// Whether two parts, perhaps of different buffers, have the same indices by their form.
bool hasSameAxes(const pykernel::Part& a, const pykernel::Part& b);
/// The two as one, if they differ only in one axis, where they are constant and meet.
std::optional<pykernel::Operand> joinedSlices(const pykernel::Operand& a, const pykernel::Operand& b);

}  // namespace tileplan::tilelang_ascend
