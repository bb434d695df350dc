#pragma once

#include <vector>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/placement/ties.h"

// Pins that are two names for one piece of data.
namespace tileplan {

/// A pin that is never written, within a pin that is: it reads the data of its host.
struct View {
    const Block* name = nullptr;
    const Block* host = nullptr;
};

/// Those whose host is beyond doubt: the one pin with the same range, or else the only one around it.
std::vector<View> findViews(const Kernel& kernel, const Outcome& outcome, PoolId pool);
/// The life of the data that a view reads, in the bytes of its host.
Life lifeThrough(const Kernel& kernel, const View& view);

/// For two blocks that overlap: whether the kernel may count on a write to one being seen through the other.
bool mayBeOneBuffer(const Kernel& kernel, const Block& a, const Block& b);

/// The pins that are, or may be, names for the same data. To move one without the other would change the kernel's
/// result.
std::vector<StoragePair> aliasesIn(const Kernel& kernel, const Outcome& outcome);

/// The names that lie together and must move as one, keeping their distances: those of a declared alias, and those of
/// aliasesIn() that no `apart` tie parts. applyChanges() takes a group along with any one of its names, except for the
/// names that the same changes pin or free themselves. For a declared alias that lies apart, see joinAliases().
StorageGroups aliasGroups(const Kernel& kernel, const Plan& plan, const Outcome& outcome);
/// Policy::shownAliases, for a dialect whose pins may share bytes.
std::vector<StoragePair> aliasesAround(const Kernel& kernel, const Plan& plan, const std::vector<StorageId>& moved);

}  // namespace tileplan
