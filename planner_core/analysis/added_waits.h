#pragma once

#include <string>
#include <vector>

#include "planner_core/analysis/hazards.h"

// The waits that a plan's ties of kind Wait stand for.
namespace tileplan {

/// A flag that is set and at once waited for, so that it pairs up on every path. Or, where both pipes are one, a
/// barrier of that pipe; Pipe::All for all of them.
struct AddedWait {
    /// It goes right before the statement that holds this place: an operation, or the head of a loop.
    SourcePos before;
    Pipe from = Pipe::All;
    Pipe to = Pipe::All;
    /// For a flag: an id that the kernel does not use between these pipes; -1 with Trace::writeChoosesIds.
    int event = 0;

    bool hasId() const { return from != to && event >= 0; }
    auto operator<=>(const AddedWait&) const = default;
};

/// Whether the kernel's own file has a place between its two accesses at which a wait stays, and holds back their core.
bool canAddWait(const Trace& trace, const Hazard& hazard);
/// For the later step of a hazard that has no such place: the reason, as a clause.
Message whyNoWaitBefore(const Trace& trace, int step);

/// Enough of them that the tied storages have no hazard that a wait can settle, and none that could be left out. In the
/// order of the source. Too slow for a drag.
std::vector<AddedWait> waitsToAdd(const Kernel& kernel, const Plan& plan, const Outcome& outcome);

}  // namespace tileplan
