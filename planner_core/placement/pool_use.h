#pragma once

#include <string>
#include <vector>

#include "planner_core/base/text.h"
#include "planner_core/placement/outcome.h"

// How full a pool is, in the one wording that the command line and the editor share.
namespace tileplan {

struct PoolUse {
    std::string pool;
    Bytes capacity = 0;
    /// A shared byte counts once, and so does a buffer that found no room.
    Bytes used = 0;
    /// Unused and not reserved, holes included. Negative for the bytes by which the buffers pass the capacity.
    Bytes left = 0;
    /// The compiler lays the pool out, and may do so more tightly.
    bool isEstimate = false;
    /// Some size is not known, so more is used and less is left.
    bool lacksSizes = false;

    /// Of the capacity, rounded up: above 100 only if the buffers pass it.
    int percent() const;
    double shareLeft() const { return static_cast<double>(left) / static_cast<double>(std::max<Bytes>(capacity, 1)); }

    bool operator==(const PoolUse&) const = default;
};

/// Whether each buffer of the pool has a known size, and a place that follows from the plan.
bool isExact(const Outcome& outcome, PoolId pool);

PoolUse useOf(const Kernel& kernel, const Outcome& outcome, PoolId pool);
/// For each pool that has a buffer.
std::vector<PoolUse> usesOf(const Kernel& kernel, const Outcome& outcome);
/// The one with the smallest share left; null if there is none.
const PoolUse* tightestOf(const std::vector<PoolUse>& uses);

using SpellSize = std::string (*)(Bytes);
/// "48 KiB". "≈ 48 KiB" for an estimate, and "≥ 48 KiB" or "?" if a size is not known.
std::string formatUsed(const PoolUse& use, SpellSize spell = formatSize);
/// "4 KiB left" or "256 B over", with such marks.
std::string formatLeft(const PoolUse& use, SpellSize spell = formatSize);
/// "25%", with such marks.
std::string formatPercent(const PoolUse& use);

}  // namespace tileplan
