#pragma once

#include <string>
#include <vector>

#include "planner_core/placement/outcome.h"

namespace tileplan {

/// One thing that a user does to a plan: a drop in the editor, or a flag on the command line.
struct Change {
    enum class Kind {
        /// Pins at `value`, moves the storage's followers with it, and declares the count that the storage is drawn
        /// with if it needs one and has none.
        Pin,
        /// Removes the pin. A declared count stays.
        Free,
        /// Declares the count `value`; 0 leaves the count to the scheduler.
        Versions,
        /// Locks if `value` is 1, unlocks if it is 0.
        Lock,
        /// Lifts the scheduler's budget in the storage's pool.
        Unlimit,
        /// Adds or removes the tie `tie` with the storage `value`. Apart ends Alias and Share, and they end it.
        Tie,
        Untie,
    };

    Kind kind = Kind::Pin;
    StorageId storage = kNoStorage;
    std::int64_t value = 0;
    Tie::Kind tie = Tie::Kind::Alias;

    bool operator==(const Change&) const = default;
};

/// Why the change cannot be made, as a sentence that names the buffer; empty if it can. A change that leads to a
/// rejected plan can be made.
Message refusalOf(const Kernel& kernel, const Change& change);

/// Makes the changes in order, those of ties first. Throws InputError for one that is refused.
/// A Pin or a Free takes the other names of an alias along, except those that the changes pin or free themselves. They
/// keep their distances, so the Pin stops short where one of them would pass offset 0.
Plan applyChanges(const Kernel& kernel, Plan plan, const std::vector<Change>& changes);

/// Whether the compiler drops some of the plan's pins, for where their map stands in the source.
bool ignoresPins(const Kernel& kernel, const Plan& plan);
/// A change that does nothing but clear Plan::mapUnsound; nothing if no storage can take one.
std::optional<Change> restatedOffset(const Kernel& kernel, const Plan& plan);

/// The flags that make the changes: {"--pin", "probs=65536"}.
std::vector<std::string> changeArguments(const Kernel& kernel, const std::vector<Change>& changes);

}  // namespace tileplan
