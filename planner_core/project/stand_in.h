#pragma once

#include <memory>
#include <string>

#include "planner_core/project/project.h"

namespace tileplan {

/// A program whose only kernel is project.lastRead, with a doubt that gives `notice`. It refuses other values and
/// every write.
std::shared_ptr<const Program> standInFor(const Project& project, Missing missing, const std::string& notice);

}  // namespace tileplan
