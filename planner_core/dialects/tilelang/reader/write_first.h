#pragma once

#include <span>
#include <string>
#include <vector>

#include "planner_core/dialects/tilelang/reader/ownership.h"

namespace tileplan::tilelang {

/// A Use that is a read or a write, with the scopes around it, the outermost first.
struct Touch {
    const pykernel::Operation* operation = nullptr;
    bool reads = false;
    bool toHandle = false;
    std::vector<int> path;
};

bool isFill(const Touch& touch);

/// How many of the first touches are in the scope at `depth` of the first one's path.
std::size_t countWithin(std::span<const Touch> touches, std::size_t depth);

/// The touches once unrolled loops are gone: those in one are repeated, under the conditions that each pass leaves
/// open.
std::vector<Touch> unroll(const pykernel::Launch& launch, std::span<const ScopeRole> roles,
                          std::span<const Touch> touches);

/// Without the reads of the tasks that do not write the storage.
std::vector<Touch> inWritingTasks(std::span<const ScopeRole> roles, std::span<const Touch> touches);

/// Why a loop's body may read the storage before it writes it, as a clause; empty if it never does. `touches` are
/// those in the body, which starts at `depth` of their paths.
Message whyReadFirst(const pykernel::Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches,
                     std::size_t depth);

}  // namespace tileplan::tilelang
