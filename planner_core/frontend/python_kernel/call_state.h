#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::pykernel {

/// The same for values that a kernel cannot tell apart.
struct Fingerprint {
    std::size_t hash = 0;
    /// It covers all that the value holds or reads. So it can be compared with one from another Interpreter.
    bool isComplete = true;

    bool operator==(const Fingerprint&) const = default;
};

/// Tells calls apart by all that they can see. A function counts with the variables that it reads.
class Fingerprints {
public:
    explicit Fingerprints(py::Interpreter& in) : in_(in) {}

    Fingerprint of(py::Value value);

private:
    void add(py::Value value, int depth);
    /// Adds what is the object's own to the text, and gives the values that count with it.
    std::vector<py::Value> partsOf(py::Value value);
    std::vector<py::Value> readBy(const py::Function& function);

    struct Reads {
        /// Each a Name that the function does not bind, with the attributes that follow it.
        std::vector<std::vector<py::Name>> paths;
        /// It imports or evaluates code, so its text does not show all that it reads.
        bool isOpen = false;
    };
    const Reads& readsOf(const py::Node& function);

    py::Interpreter& in_;
    std::unordered_map<const py::Node*, Reads> reads_;
    /// Of the value under way.
    std::string text_;
    bool isComplete_ = true;
    std::unordered_map<const py::Object*, std::size_t> visited_;
};

}  // namespace tileplan::pykernel
