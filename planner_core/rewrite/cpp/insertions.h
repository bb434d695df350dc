#pragma once

#include <string>
#include <vector>

#include "planner_core/frontend/cpp/text/text.h"
#include "planner_core/source/source_file.h"

// Where new lines go among a file's statements.
namespace tileplan::ascend_c {

/// The token that starts there; kNoToken if there is none, or if it is another file.
TokenId tokenAtPosition(const Text& text, const SourcePos& where);
/// The spaces that start the line of an offset.
std::string indentationAt(const Text& text, std::size_t offset);
/// Whether only spaces come before it on its line.
bool isFirstOnLine(const Text& text, std::size_t offset);
/// Puts lines before a token, as indented as its own.
TextEdit linesBefore(const Text& text, TokenId token, const std::vector<std::string>& lines);

}  // namespace tileplan::ascend_c
