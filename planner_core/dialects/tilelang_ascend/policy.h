#pragma once

#include <string_view>

#include "planner_core/analysis/aliases.h"
#include "planner_core/placement/policy.h"

namespace tileplan::tilelang_ascend {

// Kernel::settings of this dialect.
/// TL_ASCEND_MEMORY_PLANNING is on, or may be.
inline constexpr std::string_view kPlanning = "memory-planning";
/// With kPlanning: the source does not settle it.
inline constexpr std::string_view kPlanningUnsure = "memory-planning-unsure";
/// The order of the storages, and their lives, are only our best guess.
inline constexpr std::string_view kOrderUnsure = "order-unsure";
/// A `T.tile.select` keeps an operand at the start of UB's library scratch.
inline constexpr std::string_view kSelectScratch = "select-scratch";

/// Where the compiler puts a pool's unpinned buffers.
enum class Unpinned { AfterHighestPin, FromZero, Planned };

Unpinned unpinnedIn(const Kernel& kernel, PoolId pool);

/// Its compiler checks almost nothing, so the verdict is about what will run.
class Policy final : public tileplan::Policy {
public:
    void place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const override;
    Abilities abilities() const override { return {.versions = false}; }
    const search::UnpinnedRule& unpinnedRule(const Kernel& kernel, PoolId pool) const override;
    bool mayOverflow(const Kernel& kernel, StorageId storage) const override;
    bool mayShare(const Kernel& kernel, StorageId a, StorageId b) const override;
    std::vector<StoragePair> shownAliases(const Kernel& kernel, const Plan& plan,
                                          const std::vector<StorageId>& moved) const override {
        return aliasesAround(kernel, plan, moved);
    }
    std::string describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const override;
};

}  // namespace tileplan::tilelang_ascend
