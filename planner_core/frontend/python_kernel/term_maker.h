#pragma once

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"

namespace tileplan::pykernel {

/// Turns the values of a launch into the terms of its trace.
class TermMaker {
public:
    TermMaker(const Launch& launch, Terms& terms);

    Terms& terms() { return terms_; }
    /// For a value that is used in `scope`. What cannot be followed becomes an unknown.
    TermId of(py::Value value, int scope);
    /// How many passes a loop makes; kNoTerm if nothing is known of it.
    TermId passesOf(int loop);
    /// Those that the terms made so far depend on, in program order.
    std::vector<Assignment> assignments();

private:
    TermId ofOperator(const py::Opaque& value, int scope);
    TermId ofCall(const py::Opaque& value, int scope);
    TermId ofLoad(const py::Opaque& value, int scope);
    TermId ofLoopIndex(int loop, std::size_t axis);
    TermId unknown(std::uint32_t serial, int scope);
    /// An unknown that is new in each pass of the loops around `scope` that began before the object `serial` was made.
    TermId passesAround(std::uint32_t serial, int scope);
    TermId isZero(TermId term);
    TermId passOf(int loop);

    const Launch& launch_;
    Terms& terms_;
    /// The loop and the axis that each index counts.
    std::unordered_map<const py::Object*, std::pair<int, std::size_t>> indices_;
    std::unordered_map<const py::Object*, TermId> made_;
    /// The global tensors that the launch writes.
    std::unordered_set<const Buffer*> written_;
    int depth_ = 0;
};

}  // namespace tileplan::pykernel
