#pragma once

#include <map>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "planner_core/frontend/python_kernel/outline.h"

namespace tileplan::pykernel {

/// What one outermost function holds.
struct Contents {
    const py::Node* function = nullptr;
    std::vector<const py::Node*> launches;
    /// The `def`s of prim_funcs.
    std::vector<const py::Node*> primFuncs;
    std::vector<const py::Node*> constants;
    /// Its Name and Attribute nodes, by name.
    std::multimap<std::string_view, const py::Node*> uses;

    bool holdsKernel() const { return !launches.empty() || !primFuncs.empty(); }
};

/// The outermost functions by name, so that nothing has to go through them all for each kernel.
using ContentsByName = std::multimap<std::string_view, const Contents*>;

/// One for each outermost function, in file order.
std::vector<Contents> contentsOf(const Outline& outline);

/// Whether `node` runs at most once in a call of the function.
bool runsOnce(const py::Node& node, const Contents& contents, int hops = 0);
/// The variables that the function reads and does not bind.
std::unordered_set<std::string_view> globalsOf(const Contents& contents);
/// The variables that flow into its allocations, annotations and stage counts, through assignments, conditions and the
/// file's other functions.
std::unordered_set<std::string_view> layoutVariablesOf(const Contents& contents, const ContentsByName& all);

}  // namespace tileplan::pykernel
