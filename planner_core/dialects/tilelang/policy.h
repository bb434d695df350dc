#pragma once

#include <array>

#include "planner_core/placement/policy.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::tilelang {

/// The older pinning call, which wants every L1 storage in its map and asks for no counts. A kernel that uses it has
/// this among its settings.
inline constexpr std::string_view kL1OffsetsSetting = "annotate_l1_offsets";

/// More settings, each named by what it says of the kernel.
inline constexpr std::string_view kNoReuseSetting = "no-reuse";
inline constexpr std::string_view kMayBeUnscheduledSetting = "may-be-unscheduled";
inline constexpr std::string_view kMayUseSimtSetting = "may-use-simt";

/// The top of UB that a SIMT block takes.
inline constexpr Bytes kSimtContext = 32 * kKiB;

/// The flags of the device's compiler that make UB larger, and by how much. A kernel has those that it gives among its
/// settings, and its UB's capacity includes them.
inline constexpr std::array<std::pair<std::string_view, Bytes>, 2> kReleasingFlags{
    {{"--cce-disable-vf-stack-reserved-ubuf", 6 * kKiB}, {"--cce-disable-asc-reserved-ubuf", 2 * kKiB}}};

inline constexpr std::string_view kUnlimitFunction = "annotate_unlimit_memory";
/// What that function calls a pool; empty if it does not take it.
std::string_view unlimitScopeOf(const Pool& pool);

/// A pool with a pin is filled by first fit and reuses nothing; one without is left to the compiler.
class Policy final : public tileplan::Policy {
public:
    void place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const override;
    Abilities abilities() const override { return {.overlap = false}; }
    const search::UnpinnedRule& unpinnedRule(const Kernel& /*kernel*/, PoolId /*pool*/) const override {
        return search::firstFitRule();
    }
    /// Without the bytes that flags release, which only some versions of TileLang count.
    Bytes safeCapacity(const Kernel& kernel, PoolId pool) const override;
    bool canUnlimit(const Kernel& kernel, PoolId pool) const override {
        return !unlimitScopeOf(kernel.pools[pool]).empty();
    }
    bool mayShare(const Kernel& /*kernel*/, StorageId /*a*/, StorageId /*b*/) const override { return false; }
    std::string describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const override;
};

}  // namespace tileplan::tilelang
