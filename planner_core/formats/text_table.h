#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "planner_core/base/message.h"

namespace tileplan {

/// A row of headings, in the user's language().
std::vector<std::string> headingsOf(std::initializer_list<Phrase> headings);

/// Lines of aligned columns for a terminal. `alignment` has an 'l' or an 'r' for each column; columns past its end
/// are set left. Cells are made printable.
std::string formatTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment,
                        std::string_view indent);

/// The same as a Markdown table. The first row is its heading, and the cells are Markdown already.
std::string formatMarkdownTable(const std::vector<std::vector<std::string>>& rows, std::string_view alignment);

}  // namespace tileplan
