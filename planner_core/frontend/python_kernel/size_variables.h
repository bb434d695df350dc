#pragma once

#include <map>
#include <string>
#include <string_view>

#include "planner_core/frontend/python_kernel/contents.h"

// Which variables a kernel's sizes are computed from, by its syntax alone.
namespace tileplan::pykernel {

/// The Names that the code outside all functions assigns, by name.
using ModuleTargets = std::multimap<std::string_view, const py::Node*>;

ModuleTargets moduleTargetsOf(const py::Tree& tree);
/// The expression whose value a target takes, also within `a, b = 1, 2`; null if no one expression gives it.
const py::Node* assignedTo(const py::Node& target);
/// Made of numbers and strings alone: `64`, `32 * 1024`, `(16, "float16")`.
bool isPlainLiteral(const py::Node& expression);
/// Its source on one line, for Parameter::formula.
std::string formulaOf(const py::Node& expression);

/// Fills in EntryPoint::sizeVariables, `sizeGlobals`, `literalLocals` and `computedLocals`, once the entry has its
/// parameters.
void addSizeVariables(const Contents& contents, const ContentsByName& all, const ModuleTargets& module,
                      EntryPoint& entry);

}  // namespace tileplan::pykernel
