#pragma once

#include <map>
#include <set>
#include <string>

#include "planner_core/frontend/python_kernel/annotations/recorder.h"

namespace tileplan::annotations {

/// An expression that gives a buffer.
struct BufferName {
    /// "parts[0][1]", and the variable that it starts from.
    std::string key;
    std::string variable;
    py::Value value;
    std::vector<KeyStep> steps;
};

/// Source for a dict's key, if it is made of integers and plain strings; else empty. A tuple has no brackets.
std::string keyLiteral(py::Value key);

/// The names that the buffers with the `wanted` numbers have now that `statement` is done, among the variables that
/// it mentions and the containers and objects that those hold.
std::map<int, BufferName> findNames(py::Interpreter& in, const py::Node& statement, const std::set<int>& wanted,
                                    const Recorder::Identify& identify);

}  // namespace tileplan::annotations
