#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "planner_core/frontend/python/syntax.h"
#include "planner_core/source/source_file.h"

// The lines, blanks and comments around positions in Python source.
namespace tileplan::annotations {

std::size_t lineStart(std::string_view text, std::size_t at);
/// The position of the line's "\n", or the end of the text.
std::size_t lineEnd(std::string_view text, std::size_t at);
std::string_view indentAt(std::string_view text, std::size_t at);
/// Only blanks stand before it on its line.
bool startsLine(std::string_view text, std::size_t at);
/// Only blanks and a comment stand from it to the end of its line.
bool endsLine(std::string_view text, std::size_t at);
/// The first position from `at` that is no blank, line end, continuation or comment.
std::size_t nextToken(std::string_view text, std::size_t at);

/// One level of indentation, as it is where `statement` stands.
std::string indentStep(const py::Node& statement);
/// `text` with `indent` before each line but the first and the empty ones.
std::string indented(std::string_view text, std::string_view indent);

/// A line for each comment in [begin, end), which start and end outside strings, each after `indent`.
std::string commentLines(std::string_view text, std::size_t begin, std::size_t end, std::string_view indent);
/// Puts `code`, if there is any, in place of the whole lines that hold [begin, end). Their comments stay.
TextEdit replaceLines(std::string_view text, std::size_t begin, std::size_t end, std::string_view code = {});

}  // namespace tileplan::annotations
