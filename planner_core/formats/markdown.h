#pragma once

#include <string>

#include "planner_core/project/comparison.h"

namespace tileplan {

/// Keeps text from a user's file from becoming markup, a link or a table cell.
std::string asMarkdown(std::string_view raw);

/// The layout, the verdict and the problems as Markdown, for a review.
std::string formatMarkdown(const Kernel& kernel, const Outcome& outcome, const Comparison* comparison = nullptr);

}  // namespace tileplan
