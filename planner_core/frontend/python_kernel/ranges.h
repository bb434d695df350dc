#pragma once

#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"

// What can be told of a value that only the device knows.
namespace tileplan::pykernel {

/// Both ends are included. An end with no limit is infinite.
struct Interval {
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

/// The ranges of values at one place in a launch. At first it knows Launch::domains.
class Ranges {
public:
    explicit Ranges(const Launch& launch) : launch_(&launch) {}

    /// From here on, a variable takes just these values.
    void bind(py::Value variable, Interval values) { bound_.emplace_back(variable.object(), values); }
    /// From here on, a condition is known to hold, or not to.
    void assume(py::Value condition, bool holds);

    Interval of(py::Value value) const;
    /// Nothing if it may go either way.
    std::optional<bool> truthOf(py::Value condition) const;

private:
    /// `budget` is how many more terms are looked into.
    Interval of(py::Value value, int& budget) const;
    Interval ofCall(const py::Opaque& result, int& budget) const;
    std::optional<bool> truthOf(py::Value condition, int& budget) const;
    void narrow(py::Value value, Interval wanted);

    const Launch* launch_;
    /// The last one of a variable counts.
    std::vector<std::pair<const py::Object*, Interval>> bound_;
    std::vector<std::pair<py::Value, bool>> assumed_;
};

}  // namespace tileplan::pykernel
