#pragma once

#include "planner_core/analysis/aliases.h"
#include "planner_core/placement/policy.h"

namespace tileplan::ascend_c {

/// Among Kernel::settings if any address is an estimate or conditional. A plan file keeps no AddressFacts, so without
/// the source every one is then taken to be.
inline constexpr std::string_view kUnsurePlacements = "unsure-placements";

/// Every buffer is where the source or its allocator puts it. Only a design has buffers without
/// an address; they go by first fit.
class Policy final : public tileplan::Policy {
public:
    void place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const override;
    Abilities abilities() const override { return {.free = false, .versions = false}; }
    const search::UnpinnedRule& unpinnedRule(const Kernel& kernel, PoolId pool) const override;
    bool mayShare(const Kernel& kernel, StorageId a, StorageId b) const override;
    std::vector<StoragePair> shownAliases(const Kernel& kernel, const Plan& plan,
                                          const std::vector<StorageId>& moved) const override {
        return aliasesAround(kernel, plan, moved);
    }
    std::string describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const override;
};

}  // namespace tileplan::ascend_c
