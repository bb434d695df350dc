#pragma once

#include "planner_core/frontend/cpp/compilation.h"
#include "planner_core/frontend/cpp/run/recording.h"

// What a reading notes down so that a condition can later tell it from other readings of the same text.
namespace tileplan::ascend_c {

/// Fills in AddressMap::macros and AddressMap::constants.
void addFileFacts(const Compilation& compilation, const Recording& recording, AddressMap& map);
/// For Handle::facts.
std::vector<Fact> factsAt(const Compilation& compilation, const Knob& knob);

}  // namespace tileplan::ascend_c
