#pragma once

#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::tilelang_ascend {

/// What each `T.*` call of tilelang-ascend reads and writes.
pykernel::Vocabulary makeVocabulary();

/// The pipe of an operation that is no copy.
Pipe pipeOf(const pykernel::Operation& operation);
/// Gives the step the waits that its library call holds.
void addHeldWaits(const pykernel::Operation& operation, Step& step);
/// Whether an operation runs on the Cube's matrix unit. Its operands are "A", "B" and "C".
bool isGemm(const pykernel::Operation& operation);
/// A gemm's `init`, which makes it replace C instead of adding to it.
py::Value initOf(const pykernel::Operation& gemm);

}  // namespace tileplan::tilelang_ascend
