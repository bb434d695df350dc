#pragma once

#include <span>

#include "planner_core/dialects/tilelang/reader/write_first.h"

namespace tileplan::tilelang {

/// Sets the faults of an ownership: the rules that `owners`, which is not empty, break. They hold for loops that name
/// the storage as for those that the search finds.
void checkOwnerRules(const pykernel::Launch& launch, std::span<const ScopeRole> roles, std::span<const Touch> touches,
                     std::span<const int> owners, const OwnerQuery& query, Ownership& ownership);

}  // namespace tileplan::tilelang
