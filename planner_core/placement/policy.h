#pragma once

#include "planner_core/placement/outcome.h"

namespace tileplan {

namespace search {
class UnpinnedRule;
}

/// What a dialect lets the author decide.
struct Abilities {
    /// Pins exist at all.
    bool pin = true;
    /// A buffer may be without a pin.
    bool free = true;
    /// Counts can be declared, and a pin needs one.
    bool versions = true;
    /// Two pins may share bytes.
    bool overlap = true;

    bool operator==(const Abilities&) const = default;
};

/// A dialect's rules of placement. The editor and the search know a dialect through this alone.
class Policy {
public:
    virtual ~Policy() = default;

    /// Fills in `outcome`, which arrives with its blocks made (storage and space only) and listed by pool. Sets the
    /// rest of each block but `broken`, sets each pool's `placed`, and adds diagnostics. solve() then adds the
    /// kernel's findings, the totals and the verdict.
    virtual void place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const = 0;

    virtual Abilities abilities() const = 0;
    /// How the compiler places the pool's unpinned storages: one of the rules in repair/search, or the dialect's own.
    virtual const search::UnpinnedRule& unpinnedRule(const Kernel& kernel, PoolId pool) const = 0;
    /// Buffers that end above this may leave the verdict undecided.
    virtual Bytes safeCapacity(const Kernel& kernel, PoolId pool) const { return kernel.pools[pool].capacity; }
    /// Whether a plan is only undecided, not rejected, when this storage passes the end of its pool.
    virtual bool mayOverflow(const Kernel& /*kernel*/, StorageId /*storage*/) const { return false; }
    /// Whether a plan can lift the budget that the scheduler has in this pool.
    virtual bool canUnlimit(const Kernel& /*kernel*/, PoolId /*pool*/) const { return false; }
    /// Whether two storages of one pool and space may safely lie on the same bytes, however they are lined up.
    virtual bool mayShare(const Kernel& kernel, StorageId a, StorageId b) const = 0;
    /// The pairs that the trace shows to be one piece of data under this plan. It may leave out those that moving the
    /// storages `moved`, which rise, cannot part.
    virtual std::vector<std::pair<StorageId, StorageId>> shownAliases(const Kernel& /*kernel*/, const Plan& /*plan*/,
                                                                      const std::vector<StorageId>& /*moved*/) const {
        return {};
    }
    /// Whether lifetimes, hints and the editor's timeline may be drawn from a kernel's trace.
    virtual bool judgesTrace() const { return true; }
    /// One line for a ruler's heading on how the pool is laid out; empty if its pins say it all.
    virtual std::string describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const = 0;
};

/// Whether pinning a storage with these entries must also declare its count.
inline bool pinLacksCount(const Kernel& kernel, const Choice& choice) {
    return kernel.policy->abilities().versions && !choice.versions && choice.versionsState != EntryState::Unknown;
}

}  // namespace tileplan
