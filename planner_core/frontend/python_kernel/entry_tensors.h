#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "planner_core/frontend/python/objects.h"

// The tensors that an eager kernel is called with.
namespace tileplan::pykernel {

/// The values that the shapes of an eager kernel's arguments give its variables, by the annotations that name them.
/// `arguments` has one for each parameter.
std::map<std::string, std::int64_t> extentsFromTensors(const py::Node& function,
                                                       std::span<const std::optional<py::Value>> arguments);
/// The annotation that declares a parameter of an eager kernel a tensor, in its signature or its body; or null.
const py::Node* tensorAnnotation(const py::Node& function, const py::Node& parameter);

}  // namespace tileplan::pykernel
