#pragma once

#include <optional>

#include "planner_core/frontend/python_kernel/ranges.h"

// What the compiler's simplifier makes of the condition of an `if`.
namespace tileplan::tilelang_ascend {

struct Decision {
    bool holds = false;
    /// The compiler's rules are sure to find this too.
    bool isSeen = true;
};

pykernel::Ranges assuming(pykernel::Ranges ranges, py::Value condition, bool holds);
/// Nothing if it may go either way.
std::optional<Decision> decide(const pykernel::Ranges& ranges, py::Value condition);

}  // namespace tileplan::tilelang_ascend
