#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/draft.h"

// The value of a store in `T.Parallel`, as far as vector calls can compute it.
namespace tileplan::tilelang_ascend {

struct Formula {
    enum class Kind {
        Constant,
        Variable,
        Load,
        /// A load that is converted to another dtype.
        Cast,
        /// A function of one load, such as `T.exp`.
        Unary,
        Binary,
    };

    Kind kind = Kind::Constant;
    /// Empty for a Python int, which takes the dtype of what it meets.
    std::string dtype;
    /// Constant: its value, if that is known.
    std::optional<double> number;
    /// Load, Cast and Unary.
    const pykernel::Part* element = nullptr;
    /// Unary: its function.
    std::string_view word;
    /// Binary: its operator, or None for `T.min` and `T.max`; and its two operands.
    py::Op op = py::Op::None;
    std::vector<Formula> operands;
};

/// Nothing if it holds something that no vector call does, such as a choice, or a conversion within arithmetic.
std::optional<Formula> formulaOf(const Draft& draft, py::Value value, const pykernel::Buffer& target);
/// Whether the compiler may rearrange it first, as it does with the dtypes of indices.
bool mayBeRearranged(const Formula& formula);

}  // namespace tileplan::tilelang_ascend
