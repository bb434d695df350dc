#pragma once

#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::tilelang_ascend {

/// What each `T.*` call of tilelang-ascend reads and writes.
pykernel::Vocabulary makeVocabulary();

/// Which elements of its operands a vector call touches, unless it is given a count.
enum class Coverage {
    /// In each, one flat span as long as the result, or as the first input.
    AsResult,
    AsFirstInput,
    /// In each, one flat span as long as that operand.
    Own,
    /// Row by row, as indexed.
    Rows,
    Reduction,
    /// Masks, strides or the data decide.
    Some,
    /// It is no vector call.
    Unknown,
};
Coverage coverageOf(const pykernel::Operation& operation);
/// The argument that says how many elements of each operand a vector call takes, if it has one.
std::optional<py::Value> countOf(const pykernel::Operation& operation);

/// The pipe of an operation that is no copy.
Pipe pipeOf(const pykernel::Operation& operation);
/// Gives the step the waits that its library call holds.
void addHeldWaits(const pykernel::Operation& operation, Step& step);
/// Whether an operation runs on the Cube's matrix unit. Its operands are "A", "B" and "C".
bool isGemm(const pykernel::Operation& operation);
/// A gemm's `init`, which makes it replace C instead of adding to it.
py::Value initOf(const pykernel::Operation& gemm);

}  // namespace tileplan::tilelang_ascend
