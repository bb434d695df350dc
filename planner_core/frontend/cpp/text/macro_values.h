#pragma once

#include <map>
#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/sources.h"

namespace tileplan::ascend_c {

/// For each macro that a build may set, the values that the text tells apart with `#if`, `if`, `?:` or `switch`. The
/// one that it has by default is first, and is empty if it is then not defined. `ofBuild` are the build's own.
std::map<std::string, std::vector<std::string>> comparedValues(const Sources& sources, const Defines& ofBuild);

}  // namespace tileplan::ascend_c
