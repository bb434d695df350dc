#include "planner_core/placement/pool_use.h"

#include <algorithm>
#include <cstdlib>

#include "planner_core/placement/occupancy.h"

namespace tileplan {
namespace {

/// For a figure that grows with the sizes.
std::string markedAsUse(const PoolUse& use, const std::string& figure) {
    if (use.lacksSizes) {
        return use.used == 0 ? "?" : "≥ " + figure;
    }
    return use.isEstimate ? "≈ " + figure : figure;
}

}  // namespace

int PoolUse::percent() const {
    constexpr Bytes kMost = 1'000'000;
    const Bytes taken = std::min(left < 0 ? capacity - left : used, kMaxBytes);
    return static_cast<int>(std::min(kMost, (taken * 100 + capacity - 1) / std::max<Bytes>(capacity, 1)));
}

bool isExact(const Outcome& outcome, PoolId pool) {
    const PoolOutcome& result = outcome.pools[pool];
    return std::ranges::all_of(result.blocks, [&](int index) {
        const Block& block = outcome.blocks[index];
        return result.placed && (block.dropped || (block.bytes && (block.offset || block.broken)));
    });
}

PoolUse useOf(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    const Pool& memory = kernel.pools[pool];
    const Occupancy occupancy = occupancyOf(kernel, outcome, pool);
    PoolUse use{.pool = memory.name,
                .capacity = memory.capacity,
                .used = occupancy.used() + occupancy.unplaced,
                .isEstimate = !isExact(outcome, pool)};
    Bytes top = 0;
    for (const int index : outcome.pools[pool].blocks) {
        if (const Block& block = outcome.blocks[index]; !block.dropped) {
            use.lacksSizes = use.lacksSizes || !block.bytes;
            use.isEstimate = use.isEstimate || block.openCount;
            top = std::max(top, block.range().value_or(ByteRange()).end);
        }
    }
    if (top > use.capacity) {
        use.left = use.capacity - top - occupancy.unplaced;
    } else if (use.used > use.capacity) {
        use.left = use.capacity - use.used;
    } else {
        use.left = std::max<Bytes>(0, occupancy.free + occupancy.holes - occupancy.unplaced);
    }
    return use;
}

std::vector<PoolUse> usesOf(const Kernel& kernel, const Outcome& outcome) {
    std::vector<PoolUse> uses;
    for (PoolId pool = 0; pool < std::ssize(outcome.pools); ++pool) {
        if (!outcome.pools[pool].blocks.empty()) {
            uses.push_back(useOf(kernel, outcome, pool));
        }
    }
    return uses;
}

const PoolUse* tightestOf(const std::vector<PoolUse>& uses) {
    const auto tightest = std::ranges::min_element(uses, {}, &PoolUse::shareLeft);
    return tightest == uses.end() ? nullptr : &*tightest;
}

std::string formatUsed(const PoolUse& use, SpellSize spell) {
    return markedAsUse(use, spell(use.used));
}

std::string formatLeft(const PoolUse& use, SpellSize spell) {
    const std::string size = spell(std::abs(use.left));
    if (use.left < 0) {
        return translated("{} over", markedAsUse(use, size));
    }
    return translated("{} left", (use.lacksSizes ? "≤ " : use.isEstimate ? "≈ " : "") + size);
}

std::string formatPercent(const PoolUse& use) {
    return markedAsUse(use, formatGrouped(use.percent()) + "%");
}

}  // namespace tileplan
