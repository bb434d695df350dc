#pragma once

#include <string>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/rewrite/python/usage.h"

namespace tileplan::annotations {

/// The test that a binding's key gives a buffer at other parameter values too, such as `len(parts) > 3`. Empty where
/// the text shows that it always does. `unfinished` says that the test is made while its statement still runs.
std::string presenceTest(const Binding& binding, Usage& usage, bool unfinished = false);

}  // namespace tileplan::annotations
