#pragma once

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/source/cpython.h"

namespace tileplan::py {

/// Fills `tree`, whose text and lines are set, from an `ast.Module`. The caller holds the GIL.
void convertTree(PyObject* module, Tree& tree);

/// None, Ellipsis, a bool, a float, or an int that fits. The caller holds the GIL.
std::optional<Value> scalarOf(PyObject* object);

}  // namespace tileplan::py
