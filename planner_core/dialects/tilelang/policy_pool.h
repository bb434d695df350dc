#pragma once

#include <span>
#include <vector>

#include "planner_core/placement/outcome.h"

namespace tileplan::tilelang {

/// A storage that takes room in a pool.
struct Tenant {
    StorageId id = kNoStorage;
    /// Its one or two blocks, within Outcome::blocks.
    std::span<Block> blocks;
};

/// One pool while it is laid out. Each block has its count and size, and each pinned one its offset.
struct PoolWork {
    const Kernel& kernel;
    const Plan& plan;
    PoolId id;
    const Pool& pool;
    bool split;
    /// In allocation order.
    std::vector<Tenant> tenants;
    std::vector<Diagnostic>& diagnostics;
};

/// For a pool with a pin: checks the pins, and first-fits the rest around them.
void placeAroundPins(PoolWork& work);
/// For a pool without: where the compiler's usual allocator would put each storage if it reused nothing.
void estimatePool(PoolWork& work);
/// Once the pool is laid out: reports the storages with no constant size.
void checkRunTimeSizes(const PoolWork& work, bool placed);
/// Once the pool is laid out: reports the storages that may lie where a gemm stages its operands.
void checkStaging(const PoolWork& work);

}  // namespace tileplan::tilelang
