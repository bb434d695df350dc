#pragma once

#include <optional>
#include <string_view>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tbe {

/// The stand-in for one of the toolkit's functions on shapes, such as `scalar2tensor_one`. Nothing for any other name.
std::optional<py::Value> shapeHelper(py::Interpreter& in, std::string_view name);

}  // namespace tileplan::tbe
