#pragma once

#include <string>
#include <vector>

#include "planner_core/rewrite/python/code.h"
#include "planner_core/source/source_file.h"

// A plan's ties as `# tileplan:` comments.
namespace tileplan::annotations {

/// The edits that make the comments of `kernel`, whose sourceMap is a Recorder's, say what `plan` says.
std::vector<TextEdit> tieEdits(const Kernel& kernel, const Plan& plan);
/// For exported code: all the comments, each with a line end.
std::string tiesCode(const Plan& plan, const std::vector<CodeBuffer>& buffers);

}  // namespace tileplan::annotations
