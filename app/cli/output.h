#pragma once

#include <exception>
#include <filesystem>
#include <string>
#include <string_view>

#include "planner_core/placement/outcome.h"

// What the program hands back: its two streams and its exit code.
namespace tileplan::app {

int exitCodeOf(Verdict verdict);

/// Both print the text as it is. The first throws InputError if it cannot.
void printOut(std::string_view text);
void printErr(std::string_view text);
/// "file: message" on the standard error, made printable.
void printNote(const std::filesystem::path& file, const Message& message);
/// "file: warning: message"
void printWarning(const std::filesystem::path& file, const Message& message);
/// A line that names `file` where the error names none.
std::string errorText(const std::exception& error, const std::filesystem::path& file);
void printError(const std::exception& error, const std::filesystem::path& file);

}  // namespace tileplan::app
