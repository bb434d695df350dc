#pragma once

#include <string>
#include <string_view>

#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/kernel/program.h"

// A block that holds a kernel's offset maps and nothing else, so that no pass of the compiler rebuilds it.
namespace tileplan::annotations {

/// `statements`, which have no last line end, in such a block. `prefix` is like "T.", and `step` one indentation.
std::string ownBlockText(std::string_view prefix, std::string_view statements, std::string_view step, char quote);
/// What a file that imports TileLang's names one by one must import for it. No edits if it needs nothing.
std::vector<TextEdit> importsForOwnBlock(const AnnotationMap& map);
/// Moves all the kernel's offset maps, with their comments and conditions, into one such block.
Rewrite gatherIntoOwnBlock(const AnnotationMap& map);

}  // namespace tileplan::annotations
