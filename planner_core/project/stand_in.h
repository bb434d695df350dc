#pragma once

#include <memory>

#include "planner_core/project/project.h"

namespace tileplan {

/// A program whose only kernel is project.lastRead, with a doubt that tells what `opened` misses. It refuses other
/// values and every write.
std::shared_ptr<const Program> standInFor(const Project& project, const ProjectProgram& opened);

}  // namespace tileplan
