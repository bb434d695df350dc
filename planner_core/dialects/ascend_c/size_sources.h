#pragma once

#include "planner_core/frontend/cpp/run/recording.h"

namespace tileplan::ascend_c {

/// Marks the knobs among the kernel's parameters, and adds the macros and the derived values that its sizes come from.
void addKnobs(const Sources& sources, const Recording& recording, Kernel& kernel);
/// Fills in AddressMap::storageTexts and `slotArguments`, once the map has its handles.
void addStorageTexts(const Sources& sources, const Recording& recording, AddressMap& map);

}  // namespace tileplan::ascend_c
