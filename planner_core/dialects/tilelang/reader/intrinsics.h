#pragma once

#include <array>
#include <string_view>

#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"
#include "planner_core/kernel/layout.h"

namespace tileplan::tilelang {

inline constexpr std::array<std::string_view, 3> kOffsetWords{"annotate_buffer_offsets", "annotate_buffer_addresses",
                                                              kL1OffsetsSetting};

/// What `make_ascend_…_layout` gives.
struct LayoutValue final : py::Native {
    std::string describe() const override { return std::string(layoutName(layout)); }

    Layout layout = Layout::None;
    py::Value kAlign;
};

pykernel::Vocabulary makeVocabulary();

/// The pipe of an operation that is no copy.
Pipe pipeOf(const pykernel::Launch& launch, const pykernel::Operation& operation);

/// Whether an operation is a gemm, block-scaled or not.
bool isGemm(const pykernel::Operation& operation);
/// A gemm's `transpose_A` or `transpose_B`, for the operand "A" or "B": a bool or an opaque.
py::Value transposeOf(py::Interpreter& in, const pykernel::Operation& gemm, std::string_view role);
/// Its `clear_accum`.
py::Value clearingOf(const pykernel::Operation& gemm);

}  // namespace tileplan::tilelang
