#pragma once

#include "planner_core/placement/policy.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::tilelang {

/// The older pinning call, which wants every L1 storage in its map and asks for no counts. A kernel that uses it has
/// this among its settings.
inline constexpr std::string_view kL1OffsetsSetting = "annotate_l1_offsets";

/// A pool with a pin is filled by first fit and reuses nothing; one without is left to the compiler, and estimated.
class Policy final : public tileplan::Policy {
public:
    void place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const override;
    Abilities abilities() const override { return {}; }
    const search::UnpinnedRule& unpinnedRule(const Kernel& /*kernel*/, PoolId /*pool*/) const override {
        return search::firstFitRule();
    }
    bool mayShare(const Kernel& /*kernel*/, StorageId /*a*/, StorageId /*b*/) const override { return false; }
    std::string describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const override;
};

}  // namespace tileplan::tilelang
