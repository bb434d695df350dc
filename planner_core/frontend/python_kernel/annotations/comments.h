#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"

// The comments of Python source, which its tree leaves out. Each is a view of the text, from `#` to its line's end.
namespace tileplan::annotations {

/// Those that start in [begin, end), which start and end outside strings.
std::vector<std::string_view> commentsIn(std::string_view text, std::size_t begin, std::size_t end);

/// Those that are meant for tileplan and stand in the launch's own code: in a block that it ran, or in one around it
/// other than the module's.
std::vector<std::string_view> tieCommentsOf(const AnnotationMap& map);

SourcePos positionOf(const py::Tree& tree, std::string_view comment);

}  // namespace tileplan::annotations
