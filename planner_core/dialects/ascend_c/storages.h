#pragma once

#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// Adds a storage for each of the recording's allocations, with its part of the source's plan, its findings, its
/// phase and its AddressFacts. First makes one allocation of a tensor that is declared alike in several places.
void addStorages(const Sources& sources, Recording& recording, Kernel& kernel);

}  // namespace tileplan::ascend_c
