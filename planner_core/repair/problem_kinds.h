#pragma once

#include "planner_core/placement/outcome.h"

// Problems by what can fix them.
namespace tileplan {

/// It is about buffers in a pool. A reader also finds problems with a global tensor, or with storage in no pool.
bool namesBlocks(const Outcome& outcome, const Diagnostic& problem);
/// It stands in the way of an accepted plan, and depends on where buffers lie.
bool isMisplacement(const Diagnostic& problem);
/// Two buffers share bytes, and should not: their data or their accesses may meet.
bool isBadSharing(const Diagnostic& problem);
/// A misplacement by a rule that the search does not know: a buffer is on bytes that an operation takes.
bool isInTheWay(const Diagnostic& problem);
/// Null if the pool has none.
const Diagnostic* firstMisplacement(const Outcome& outcome, PoolId pool);
/// A misplacement of one buffer that no other has a part in: it is misaligned, ends too high, or lacks its pin.
bool isOwnFault(const Diagnostic& problem);
bool isMissingPin(const Diagnostic& problem);
/// A pin lacks its count.
bool isMissingCount(const Diagnostic& problem);
/// The storage that it names may have no pin at all, as it stands.
bool isForbiddenPin(const Diagnostic& problem);
/// It stands in the way of an accepted plan.
inline bool isGrave(const Diagnostic& problem) {
    return problem.severity <= Severity::Doubt;
}

}  // namespace tileplan
