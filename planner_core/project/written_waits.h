#pragma once

#include <optional>
#include <string>
#include <vector>

#include "planner_core/analysis/added_waits.h"

// What the proof of a write asks about waits.
namespace tileplan {

/// The source's plan of `read`, with the Wait ties that `plan` has for the buffers of the same names in `kernel`.
Plan withWaitTies(const Kernel& read, const Kernel& kernel, const Plan& plan);
/// For each hazard of the storages that are tied to wait, the wait before its later access, with no id.
std::vector<AddedWait> waitsLacking(const Kernel& kernel, const Plan& plan);
/// Why one of those cannot be added, as a sentence. Empty if each has a place.
std::vector<std::string> wantOfPlaces(const Kernel& kernel, const Plan& plan);
/// A flag that is new in `after`, and whose id `before` may use between the same pipes.
std::optional<AddedWait> clashingFlag(const Kernel& before, const Kernel& after);

}  // namespace tileplan
