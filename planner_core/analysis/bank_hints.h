#pragma once

#include <vector>

#include "planner_core/placement/change.h"

namespace tileplan {

/// The most `bank-conflict` hints for one pool; those on the most bytes moved come first.
inline constexpr int kListedBankHints = 3;

/// Appends a `bank-conflict` hint where two buffers with exact offsets meet in one vector instruction, or take turns
/// in one half of L1. Changes no verdict. Not part of solve(), since hints can be turned off.
void addBankHints(const Kernel& kernel, Outcome& outcome);

/// Changes that clear one of those hints, and leave fewer conflicts and no new problem; empty if none are found. The
/// last is the move itself, and any before it pin other buffers where they are. Too slow for a drag.
std::vector<Change> clearBankHint(const Kernel& kernel, const Plan& plan, const Diagnostic& hint);

}  // namespace tileplan
