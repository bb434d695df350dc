#pragma once

#include <string>

#include "planner_core/project/comparison.h"

namespace tileplan {

/// The layout, the verdict and the problems as Markdown, for a review.
std::string formatMarkdown(const Kernel& kernel, const Outcome& outcome, const Comparison* comparison = nullptr);

}  // namespace tileplan
