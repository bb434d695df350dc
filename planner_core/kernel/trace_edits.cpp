#include "planner_core/kernel/trace_edits.h"

#include <algorithm>
#include <span>
#include <utility>

namespace tileplan {

void insertWait(Trace& trace, WaitPlace place, Wait wait) {
    std::ptrdiff_t index = 0;
    auto later = trace.scopes.begin();
    if (place.step >= 0) {
        const Step& step = trace.steps[place.step];
        wait.point = {step.where, step.scope, place.step + (place.isAfter ? 1 : 0)};
        index = std::ranges::partition_point(trace.waits,
                                             [&](const Wait& one) { return one.point.nextStep <= place.step; }) -
                trace.waits.begin();
        later = std::ranges::partition_point(trace.scopes,
                                             [&](const TraceScope& one) { return one.firstStep <= place.step; });
    } else {
        const TraceScope& scope = trace.scopes[place.scope];
        wait.point = {scope.where, scope.parent, place.isAfter ? scope.endStep : scope.firstStep};
        index = place.isAfter ? scope.endWait : scope.firstWait;
        later += place.scope;
        if (place.isAfter) {
            later = std::find_if(later + 1, trace.scopes.end(),
                                 [&](const TraceScope& one) { return one.parent < place.scope; });
        }
    }
    for (TraceScope& scope : std::span(later, trace.scopes.end())) {
        ++scope.firstWait;
        ++scope.endWait;
    }
    for (int around = wait.point.scope; around >= 0; around = trace.scopes[around].parent) {
        ++trace.scopes[around].endWait;
    }
    trace.waits.insert(trace.waits.begin() + index, std::move(wait));
}

Core coreOfWaitBefore(const Trace& trace, int nextStep) {
    const auto isScalar = [](const Access& access) { return access.pipe == Pipe::Scalar; };
    for (int step = trace.waitsFollowCalls ? nextStep : 0; step-- > 0;) {
        if (!std::ranges::all_of(trace.steps[step].accesses, isScalar)) {
            return trace.steps[step].core;
        }
    }
    return Core::Any;
}

}  // namespace tileplan
