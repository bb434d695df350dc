#pragma once

#include <optional>
#include <string_view>

#include "planner_core/frontend/python_kernel/walk.h"

// Stand-ins for the modules that a TBE operator imports: te, tbe and their tvm.
namespace tileplan::tbe {

/// The name under which -D gives the number of cores.
inline constexpr std::string_view kCores = "CORE_NUM";

std::optional<py::Value> importModule(pykernel::Walk& walk, std::string_view name);

/// A call of code that is not evaluated can allocate only if it is handed the builder; it then leaves a gap.
py::Value callUnknown(pykernel::Walk& walk, const py::Opaque& callee, const py::Arguments& args);

/// "UB" for "local.UB"; empty for registers and for what is not on chip.
std::string_view poolOfScope(std::string_view scope);

}  // namespace tileplan::tbe
