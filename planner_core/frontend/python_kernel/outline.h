#pragma once

#include <memory>
#include <string>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/frontend/python_kernel/python_dialect.h"

namespace tileplan::pykernel {

/// A function that the user may name as a kernel: an outermost one that leads to a launch.
struct EntryPoint {
    /// "attention", "Model.forward"
    std::string name;
    /// Its FunctionDefs: several if the file defines the name more than once.
    std::vector<const py::Node*> definitions;
    /// Its form shows that it makes one launch, so there is no need to evaluate it to list the file.
    bool launchesOnce = false;
    /// Every name that -D sets here without touching the module: parameters on the way to a launch, and `T.const`s.
    std::vector<std::string> parameters;
    /// The variables that it reads and does not bind itself.
    std::unordered_set<std::string_view> globals;
    /// The variables that its sizes, counts and pins may be computed from.
    std::unordered_set<std::string_view> layoutVariables;
    /// Those that its sizes and counts may be computed from, also by way of the module's constants; and those of them
    /// that are the module's.
    std::unordered_set<std::string_view> sizeVariables;
    std::unordered_set<std::string_view> sizeGlobals;
    /// The targets at which it assigns one of those: a variable that is only ever given literals, which -D replaces;
    /// and any other.
    std::unordered_set<const py::Node*> literalLocals;
    std::unordered_set<const py::Node*> computedLocals;
    /// All its variables.
    std::unordered_set<std::string_view> variables;
};

/// What a file's syntax alone tells of its kernels. Immutable.
struct Outline {
    std::shared_ptr<const py::Tree> tree;
    const PythonDialect* dialect = nullptr;
    std::vector<EntryPoint> entries;
    /// The functions whose parameters are the user's to give: entry points, the functions within them that hold a
    /// kernel, and the `__init__` of an entry point's class.
    std::unordered_set<const py::Node*> builders;
    bool hasStarImport = false;
};

/// `dialects` are those that the file may be written in. Throws ForeignFile, unless the user has `named` the dialect.
Outline makeOutline(std::shared_ptr<const py::Tree> tree, const std::vector<const PythonDialect*>& dialects,
                    bool named);

/// Whether a FunctionDef has a decorator whose name ends in one of `words`, which are separated by spaces.
bool hasDecorator(const py::Node& function, std::string_view words);
/// The FunctionDef that holds `node` and is within no other; `node` itself if that is one; else null.
const py::Node* outermostFunction(const py::Node& node);
/// Whether a `jit` function is a kernel itself, as opposed to a factory that returns a prim_func.
bool isEager(const py::Node& function);
/// The `__init__` of the class that a method is defined in; null if there is none.
const py::Node* constructorOf(const py::Node& method);

}  // namespace tileplan::pykernel
