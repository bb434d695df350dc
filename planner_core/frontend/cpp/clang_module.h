#pragma once

#include <string>
#include <string_view>

#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {

/// The files of prelude/, end to end.
std::string_view preludeText();

/// Loads the Clang module on first use. Throws InputError, naming `path`, if there is no Clang or it crashes.
Unit runClang(const CompileRequest& compileRequest, const std::string& path);

}  // namespace tileplan::ascend_c
