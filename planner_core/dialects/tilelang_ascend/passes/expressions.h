#pragma once

#include <functional>
#include <unordered_set>

#include "planner_core/dialects/tilelang_ascend/draft.h"

// A run-time value as the compiler sees it: an expression whose leaves are numbers, variables and loads.
namespace tileplan::tilelang_ascend {

/// Fills Draft::lets. The compiler puts a value in the place of its name only if it is an integer and loads nothing.
void findLets(Draft& draft);

/// Whether it is fixed at compile time, as `-T.infinity(dtype)` is.
bool isConstant(py::Value value);
/// The element that a value loads; null if it is no load, or the name of one.
const pykernel::Part* loadOf(const Draft& draft, py::Value value);

using SeenTerms = std::unordered_set<const py::Object*>;
/// Visits a value and those that it is computed from, the indices of loads too, but for those in `seen`. It does not
/// look behind one of Draft::lets.
void forEachTerm(const Draft& draft, py::Value value, SeenTerms& seen, const std::function<void(py::Value)>& visit);
/// The same for all values that a statement uses itself, apart from the statements within it.
void forEachTerm(const Draft& draft, const Statement& statement, const std::function<void(py::Value)>& visit);
/// Whether two elements, perhaps of different buffers, are the same by their form.
bool isSameElement(const pykernel::Part& a, const pykernel::Part& b);
/// The elements that a value loads.
std::vector<const pykernel::Part*> loadsIn(const Draft& draft, py::Value value);
bool mentions(const Draft& draft, py::Value value, py::Value variable);

}  // namespace tileplan::tilelang_ascend
