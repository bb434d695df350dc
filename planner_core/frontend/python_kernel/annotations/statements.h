#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python/syntax.h"

// Questions about the shape of Python source.
namespace tileplan::annotations {

bool isLoop(const py::Node& node);
/// `with T.Kernel(…):`
bool isLaunchBlock(const py::Node& node);
/// `with T.block(…):`
bool isNamedBlock(const py::Node& node);
/// A `def` that is a `prim_func` or a macro.
bool isDeviceFunction(const py::Node& node);
/// `pass` or `T.evaluate(0)`, directly within such a block.
bool isFiller(const py::Node& statement);
/// The `def` or the module whose variables `node` sees first.
const py::Node& functionOf(const py::Node& node);

/// The run of statements that holds `statement`.
py::Nodes blockOf(const py::Node& statement);
/// The position in `nodes`, which are in source order, of one of them.
std::size_t indexIn(py::Nodes nodes, const py::Node& node);

/// Visits `root` and all below it, in source order.
void visitAll(const py::Node& root, const std::function<void(const py::Node&)>& visit);
bool holdsKind(const py::Node& root, py::NodeKind kind);
/// The Name nodes below `root` that are spelled `name`.
std::vector<const py::Node*> usesOf(const py::Node& root, std::string_view name);

using BindingVisitor = std::function<void(std::string_view name, const py::Node& statement)>;
/// Visits each variable that `root`, or a statement in its blocks, assigns or deletes. A nested `def` is not entered.
void visitAssigned(const py::Node& root, const BindingVisitor& visit);
/// The statements below `root` that assign `name`.
std::vector<const py::Node*> assignmentsOf(const py::Node& root, std::string_view name);

/// The one argument of an annotation call; null if it comes from `*` or `**`.
const py::Node* mapArgument(const py::Node& call);
/// The expression's source, in brackets unless it binds at least as tightly as `|`.
std::string operandText(const py::Node& expression);
/// The source of a condition, or of its opposite, fit to follow `if`.
std::string conditionText(const py::Node& test, bool holds);
/// `text` as a Python string, in double quotes.
std::string stringLiteral(std::string_view text);
/// `first and second`, where either may be empty.
std::string both(const std::string& first, const std::string& second);
/// Made of names, attributes, constants and operators alone.
bool isArithmetic(const py::Node& expression);

}  // namespace tileplan::annotations
