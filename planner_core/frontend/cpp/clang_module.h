#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/cpp/text/tokens.h"
#include "planner_core/frontend/cpp/tree.h"

namespace tileplan::ascend_c {

/// A file of prelude/, by its name alone: "vendor".
std::string_view preludePart(std::string_view name);
/// Those that a list names, which has spaces between them, end to end.
std::string preludeOf(std::string_view parts);

/// Loads the Clang module on first use, as each function below does. Throws InputError, naming `path`, if there is
/// none.
void requireClang(const std::string& path);
/// If Clang crashes or passes a limit, the unit is `crashed`, and its one error says why.
Unit runClang(const CompileRequest& compileRequest, const std::string& path);
std::vector<Token> tokenize(const std::string& text);
std::vector<std::string> splitCommand(const std::string& command);

}  // namespace tileplan::ascend_c
