#include "planner_core/analysis/branches.h"

#include <algorithm>

#include "planner_core/analysis/lifetimes_flow.h"

namespace tileplan {

namespace {

/// How far back from a read the write that covers it is looked for.
constexpr std::size_t kTouchesSearched = 16;

bool holds(const TraceScope& scope, int step) {
    return scope.firstStep <= step && step < scope.endStep;
}

bool holds(const Held& held, int step) {
    return held.steps.meets({step, step + 1});
}

/// Whether `test` is true of a scope around a step.
template <typename Test>
bool isInside(const Trace& trace, int step, const Test& test) {
    for (int scope = trace.steps[step].scope; scope >= 0; scope = trace.scopes[scope].parent) {
        if (test(trace.scopes[scope])) {
            return true;
        }
    }
    return false;
}

enum class Side { Same, Opposite };

bool standsOn(const Trace& trace, int step, Side side, const TraceScope& branch) {
    return branch.condition >= 0 && isInside(trace, step, [&](const TraceScope& scope) {
               return scope.condition == branch.condition && (scope.negated == branch.negated) == (side == Side::Same);
           });
}

/// Whether every run of `read` follows a run of `write` with no run of `step` between them.
bool isShielded(const Trace& trace, const Life& life, const Touch& write, const Touch& read, int step) {
    const ByteRange needed = read.bytes.value_or(life.data);
    if (write.kind != Access::Kind::Write || !write.bytes || write.bytes->intersection(needed) != needed) {
        return false;
    }
    const auto maySkipWrite = [&](const TraceScope& scope) {
        return !holds(scope, read.step) && scope.kind != TraceScope::Kind::Block &&
               !standsOn(trace, read.step, Side::Same, scope);
    };
    const auto repeatsStep = [&](const TraceScope& scope) {
        return repeats(scope) && holds(scope, step) && !holds(scope, write.step);
    };
    const auto excludesStep = [&](const TraceScope& scope) { return standsOn(trace, step, Side::Opposite, scope); };
    const bool between = (write.step <= step && step < read.step) || isInside(trace, read.step, repeatsStep);
    return !isInside(trace, write.step, maySkipWrite) && (!between || isInside(trace, write.step, excludesStep));
}

}  // namespace

std::vector<Held> heldAcross(const Trace& trace, StorageId storage, const Life& life, int step) {
    // A condition may change from one pass of a loop to the next.
    const bool lastsIntoNextPass = isInside(trace, step, [&](const TraceScope& scope) {
        return repeats(scope) &&
               std::ranges::any_of(life.held, [&](const Held& held) { return holds(held, scope.endStep - 1); });
    });
    Life rest{.data = life.data, .written = life.written};
    for (std::size_t index = 0; index < life.touches.size(); ++index) {
        const Touch& touch = life.touches[index];
        const auto isOpposite = [&](const TraceScope& scope) { return standsOn(trace, step, Side::Opposite, scope); };
        const auto shields = [&](const Touch& write) { return isShielded(trace, life, write, touch, step); };
        const auto earlier = std::span(life.touches).first(index).last(std::min(index, kTouchesSearched));
        const bool isSafeRead =
            touch.kind == Access::Kind::Read &&
            ((!lastsIntoNextPass && isInside(trace, touch.step, isOpposite)) || std::ranges::any_of(earlier, shields));
        if (!isSafeRead) {
            rest.touches.push_back(touch);
        }
    }
    std::vector<Held> held = findHeld(trace, storage, rest);
    std::erase_if(held, [&](const Held& one) { return !holds(one, step); });
    return held;
}

}  // namespace tileplan
