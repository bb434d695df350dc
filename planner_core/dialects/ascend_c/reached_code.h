#pragma once

#include <set>
#include <vector>

#include "planner_core/frontend/cpp/text/statements.h"
#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {

/// What a kernel's code leads to, whichever way its conditions go.
struct ReachedCode {
    /// Those of its functions, their classes, its variables and its types.
    Words names;
    /// Indices into Unit::functions.
    std::set<int> functions;
    /// The strings in it. Each name that nothing declares has become one.
    std::vector<const Node*> strings;
};

/// `functions` are indices into Unit::functions.
ReachedCode reachedFrom(const Unit& unit, const std::vector<int>& functions);

}  // namespace tileplan::ascend_c
