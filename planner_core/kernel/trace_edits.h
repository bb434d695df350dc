#pragma once

#include "planner_core/kernel/trace.h"

namespace tileplan {

/// Right before or after a step, or a scope.
struct WaitPlace {
    /// One of the two is -1.
    int step = -1;
    int scope = -1;
    bool isAfter = false;
};

/// Sets the wait's point, and moves the later waits up.
void insertWait(Trace& trace, WaitPlace place, Wait wait);

/// The core that has a wait which stands in neither core's code, before the step `nextStep`. See
/// Trace::waitsFollowCalls.
Core coreOfWaitBefore(const Trace& trace, int nextStep);

}  // namespace tileplan
