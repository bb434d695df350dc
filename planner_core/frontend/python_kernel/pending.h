#pragma once

#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python_kernel/namer.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {

/// What a Walk keeps while a launch is open.
struct Walk::Pending {
    explicit Pending(py::Interpreter& in) : namer(in) {}

    Namer namer;

    /// An index into Launch::scopes.
    int scope = 0;
    /// What each device variable holds, by allocation, until it is stored to.
    std::unordered_map<int, py::Value> variables;
    /// The unknown calls that are harmless unless their results are used as buffers.
    std::unordered_map<const py::Origin*, Gap> suspects;
};

}  // namespace tileplan::pykernel
