#pragma once

#include <memory>

#include "planner_core/kernel/kernel.h"

/// Does with a plan all that the programs do, short of writing it: verdict, hints, fixes, search, reports and code.
void exercise(const std::shared_ptr<const tileplan::Kernel>& kernel, const tileplan::Plan& plan);
