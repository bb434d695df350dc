#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/text/tokens.h"
#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {

/// The files of prelude/, end to end.
std::string_view preludeText();

/// Loads the Clang module on first use, as each function below does. Throws InputError, naming `path`, if there is
/// none.
void requireClang(const std::string& path);
/// If Clang crashes or passes a limit, the unit is `crashed`, and its one error says why.
Unit runClang(const CompileRequest& compileRequest, const std::string& path);
std::vector<Token> tokenize(const std::string& text);
std::vector<std::string> splitCommand(const std::string& command);

}  // namespace tileplan::ascend_c
