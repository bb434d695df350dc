#pragma once

#include <functional>
#include <optional>

#include "planner_core/repair/waits.h"

namespace tileplan {

/// A plan for a pool in which only these pairs share bytes with the help of new waits; nothing if none is found soon.
using WaitTrial = std::function<std::optional<Plan>(const PairSet&)>;

/// The pairs that `plan` ties with a wait, and `from` does not.
PairSet newWaits(const Plan& from, const Plan& plan);

/// Replaces `best` by plans that need waits for ever fewer of the `candidates`, so it may be cut short. In the end no
/// trial has found a plan without any one of its pairs.
void lessenWaits(const Situation& now, const PairSet& candidates, const WaitTrial& trial, Plan& best);

}  // namespace tileplan
