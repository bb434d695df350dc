#pragma once

#include <filesystem>
#include <string>

#include "app/cli/opened.h"

// How a plan leaves the program: as text on the standard output or in the file of -o, or as a write.
namespace tileplan::app {

/// The plan file for the report's plan, with its paths relative to where the text goes, if that is a file.
std::string planText(const Opened& opened, const Report& report, const Command& command);
/// The code that states the plan.
std::string codeText(const Opened& opened, const Report& report, const Command& command);
/// Prints the text, or saves it as -o says.
void deliverText(const Opened& opened, const Report& report, const Command& command, const std::string& text);
/// Does what --diff or --write says. Where the file has several calls, returns the check of the changed source at the
/// report's call: a write may spare the other calls, which the plan alone does not show.
std::optional<Checked> deliverChange(const Opened& opened, const Report& report, const Command& command);

}  // namespace tileplan::app
