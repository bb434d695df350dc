#pragma once

#include <CLI/CLI.hpp>

#include "planner_core/base/message.h"

// CLI11's own words, in the user's language.
namespace tileplan::app {

/// Once the app has all its subcommands.
void translateHelp(CLI::App& app);
/// As CLI11 has it, unless it is of a form that is known here.
Message complaintOf(const CLI::ParseError& error);

}  // namespace tileplan::app
