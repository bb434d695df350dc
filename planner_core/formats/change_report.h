#pragma once

#include <string>
#include <vector>

#include "planner_core/project/layout_change.h"

// What `tileplan diff` prints.
namespace tileplan {

/// Markdown tables whose columns also line up in a terminal. `from` and `to` name the two sides.
std::string textChanges(const std::vector<LayoutChange>& changes, const std::string& from, const std::string& to);
/// The same in English, for a review.
std::string markdownChanges(const std::vector<LayoutChange>& changes, const std::string& from, const std::string& to);
std::string jsonChanges(const std::vector<LayoutChange>& changes);

}  // namespace tileplan
