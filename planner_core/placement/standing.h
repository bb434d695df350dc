#pragma once

#include "planner_core/placement/outcome.h"

// A verdict as a list or a colour shows it: green is only for what is clean.
namespace tileplan {

/// The gravest first.
enum class Standing { Rejected, Unreadable, Undecided, Warned, Clean, NotChecked };

/// Accepted, and with no warning but hints on speed.
bool isClean(const Outcome& outcome);
Standing standingOf(Verdict verdict, bool isClean);
Standing standingOf(const Outcome& outcome);
/// "rejected", "unreadable", "undecided", "accepted, with warnings", "accepted", "not checked"
Phrase standingName(Standing standing);
/// "3 rejected"
Message countWith(std::int64_t count, Standing standing);

}  // namespace tileplan
