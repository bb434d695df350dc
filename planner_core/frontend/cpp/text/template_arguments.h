#pragma once

#include <map>
#include <string>

#include "planner_core/frontend/cpp/text/sources.h"

namespace tileplan::ascend_c {

/// What the user's files give to templates, by the name of the parameter that takes it. It goes by the text alone, so
/// it takes templates and parameters of the same name for the same.
std::multimap<std::string, Place> templateArgumentsIn(const Sources& sources);

}  // namespace tileplan::ascend_c
