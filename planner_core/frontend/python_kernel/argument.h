#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::pykernel {

/// An argument of one of the file's own calls, kept apart from the Interpreter that found it.
struct Argument {
    enum class Kind {
        Literal,
        /// `text` is its name.
        Dtype,
        TorchDtype,
        /// `text` is the name of its dtype; empty if that is unknown.
        Tensor,
        /// Only evaluating the call again can make it.
        Other,
    };

    Kind kind = Kind::Literal;
    std::string text;
    std::vector<std::optional<std::int64_t>> shape;
    /// For Kind::Other, what expressionFor() gave.
    std::string expression;
    /// "the call on line 80"
    std::string origin;

    /// Nothing for an unknown.
    static std::optional<Argument> of(py::Interpreter& in, py::Value value, std::string origin = {});
    /// Nothing for Kind::Other.
    std::optional<py::Value> restore(py::Interpreter& in) const;
    /// As -D takes it; nothing if -D cannot give it.
    std::optional<std::string> asDefine() const;
};

/// Source that makes the same record, or names the same member of an enum, in `scope`: `Tiling(rows=32)`, `Mode.FAST`.
/// Empty for any other value.
std::string expressionFor(py::Interpreter& in, py::Value value, py::Scope& scope);

}  // namespace tileplan::pykernel
