#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/kernel/kernel.h"

namespace tileplan::pykernel {

/// Counts the calls of one entry point as a file runs, and tells them apart by all that they can see.
class CallLog {
public:
    explicit CallLog(py::Interpreter& in) : in_(in) {}

    /// Says that a plain reading evaluates this function now, unless that was said before.
    void noteUsual(py::Function& function);
    /// `passed` is empty, or has one for each parameter. Returns the call's number, from 1.
    std::size_t note(py::Function& function, std::span<const std::optional<py::Value>> passed);

    /// As OwnCalls::calls.
    const std::vector<Preset>& calls() const { return calls_; }

private:
    /// The same for values that a kernel cannot tell apart. A function counts with the variables that it reads.
    std::string stateOf(py::Value value);
    void addState(py::Value value, int depth, std::string& state);
    std::vector<py::Value> readBy(const py::Function& function);

    py::Interpreter& in_;
    std::size_t count_ = 0;
    std::optional<std::string> usual_;
    std::set<std::string> seen_;
    std::vector<Preset> calls_;
    /// By function, the Names that it does not bind.
    std::unordered_map<const py::Node*, std::vector<const py::Node*>> freeNames_;
    /// Within the value under way.
    std::set<const py::Object*> visited_;
};

}  // namespace tileplan::pykernel
