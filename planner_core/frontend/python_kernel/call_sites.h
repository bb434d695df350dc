#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/argument.h"
#include "planner_core/frontend/python_kernel/outline.h"

namespace tileplan::pykernel {

struct FoundCall {
    int line = 0;
    /// None of its arguments is unknown.
    bool isComplete = true;
    /// By the name of a parameter or of a `T.const`. What is unknown or left to its default is not here.
    std::map<std::string, Argument, std::less<>> arguments;
};

/// How a file uses its own kernels.
struct CallSites {
    /// For each of Outline::builders that is called, in the order of the calls.
    std::map<const py::Node*, std::vector<FoundCall>> calls;
    /// For each outermost function, as the file first compiles it.
    std::map<const py::Node*, PassConfigs> passConfigs;
    /// The module's variables, those of its `__main__` block included.
    std::vector<std::string> globals;
    /// The names at which a -D took effect.
    std::set<std::string> overridden;
};

/// Skims the file's top level, its `__main__` block and its tests, but no kernel's body. Throws only Cancelled.
CallSites findCallSites(const Outline& outline, py::Options options);

/// The values that the shapes of an eager kernel's arguments give its variables, by the annotations that name them.
/// `arguments` has one for each parameter.
std::map<std::string, std::int64_t> extentsFromTensors(const py::Node& function,
                                                       std::span<const std::optional<py::Value>> arguments);
/// The annotation that declares a parameter of an eager kernel a tensor, in its signature or its body; or null.
const py::Node* tensorAnnotation(const py::Node& function, const py::Node& parameter);

}  // namespace tileplan::pykernel
