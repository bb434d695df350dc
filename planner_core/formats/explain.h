#pragma once

#include <string>

#include "planner_core/kernel/problem_codes.h"

// The table of problem codes as text.
namespace tileplan {

/// A line for each code.
std::string listOfCodes();
/// For a terminal.
std::string explanationOf(Code code);
/// All of docs/problems.md.
std::string pageOfCodes();

}  // namespace tileplan
