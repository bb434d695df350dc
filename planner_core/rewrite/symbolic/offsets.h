#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "planner_core/placement/ties.h"
#include "planner_core/rewrite/symbolic/sizes.h"

// Offsets as expressions of the sizes. docs/maintainers/reading-and-writing.md has the method.
namespace tileplan::symbolic {

/// With more pins in a pool, its offsets stay numbers.
inline constexpr std::size_t kMostPins = 500;

struct Offset {
    std::string text;
    Values values;
};

/// Of one pool.
struct Offsets {
    /// For the pins whose text is to change.
    std::map<StorageId, Offset> changed;
    /// The pins that would have to follow the sizes, and for which no expression was found.
    std::set<StorageId> unsolved;
    /// By sample: whether the buffers have room at those sizes. Other sizes prove nothing.
    std::vector<bool> haveRoom;
};

/// Expressions that give the pins of the first sample, and keep each above those that end below it there. The pairs
/// in `free` may come to overlap all the same.
Offsets findOffsets(const std::vector<Sample>& samples, PoolId pool, Wording wording, const std::set<StoragePair>& free,
                    std::string_view source);

}  // namespace tileplan::symbolic
