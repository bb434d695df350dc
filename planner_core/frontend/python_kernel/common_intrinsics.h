#pragma once

#include "planner_core/frontend/python_kernel/vocabulary.h"

// The parts of commonVocabulary().
namespace tileplan::pykernel {

/// Tensors, views, allocations outside the pools, and the operations that every TileLang has.
void defineBuffers(Vocabulary& vocabulary);
/// Launches, loops and conditions.
void defineControl(Vocabulary& vocabulary);
/// Dtypes, symbols and the functions that compute sizes.
void defineArithmetic(Vocabulary& vocabulary);
/// prim_func, macro, jit, autotune and compile.
void defineDecorators(Vocabulary& vocabulary);

/// Opens the scope of a `for` over `iterable` and gives its target's value, if it is a loop on the device.
/// `inDeviceCode` says that the `for` is in a prim_func or a macro, where `range` is `T.serial`.
std::optional<py::Value> enterDeviceLoop(Walk& walk, const py::Node& loop, py::Value iterable, bool inDeviceCode);

}  // namespace tileplan::pykernel
