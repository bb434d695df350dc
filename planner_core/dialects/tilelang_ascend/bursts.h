#pragma once

#include <optional>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/slice_terms.h"

// The bytes that generated code touches for an operand. They are often not those that its indices name.
namespace tileplan::tilelang_ascend {

struct Touched {
    /// Nothing if they may be any bytes of the buffer.
    std::optional<Bursts> bursts;
    /// Whether the operand has gaps, and the call takes it as one flat span; nothing if that is not known.
    std::optional<bool> flattensWindow = false;
    /// It is a copy that is sure to fill the operand with a constant first, because it has less to load than fits.
    bool clearsFirst = false;
};

/// For an operand in a pool, whose buffer is cut into `fractals`.
Touched touchedBy(const Draft& draft, const pykernel::Operation& operation, const pykernel::Operand& operand,
                  Fractals fractals, pykernel::TermMaker& maker);
/// Whether it is one element, which the scalar pipe reads and hands to a vector call.
bool isScalarOperand(const pykernel::Operand& operand);

}  // namespace tileplan::tilelang_ascend
