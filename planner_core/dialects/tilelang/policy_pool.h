#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "planner_core/placement/outcome.h"

namespace tileplan::tilelang {

/// A storage that takes room in a pool.
struct Tenant {
    StorageId id = kNoStorage;
    /// Its one or two blocks, within Outcome::blocks.
    std::span<Block> blocks;
    /// The highest count that it may get. It is drawn with fewer where a loop has no budget for all the highest.
    int most = 1;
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
    /// For V0 and V1: how much more than the drawn counts the scheduler's own choice may take.
    std::array<Bytes, 2> undrawn{};

    /// Null if that storage takes no room here.
    const Tenant* find(StorageId storage) const {
        const auto found = std::ranges::lower_bound(tenants, storage, {}, &Tenant::id);
        return found != tenants.end() && found->id == storage ? &*found : nullptr;
    }

    /// The aligned sum of `bytesOf(block)` over the blocks that meet `space`; for Common, on the fuller vector core.
    Bytes sum(Space space, const auto& bytesOf) const {
        std::array<Bytes, 2> sums{};
        for (const Tenant& tenant : tenants) {
            for (const Block& block : tenant.blocks) {
                const Bytes bytes = roundUp(bytesOf(block), pool.alignment);
                sums[0] += block.space != Space::V1 ? bytes : 0;
                sums[1] += block.space != Space::V0 ? bytes : 0;
            }
        }
        return std::max(space != Space::V1 ? sums[0] : 0, space != Space::V0 ? sums[1] : 0);
    }

    /// As sum() for Common, with what the scheduler may add.
    Bytes worstSum(const auto& bytesOf) const {
        return std::max(sum(Space::V0, bytesOf) + undrawn[0], sum(Space::V1, bytesOf) + undrawn[1]);
    }
};

inline Bytes drawnBytes(const Block& block) {
    return block.bytes.value_or(0);
}

/// "a, b, c, d and 5 more". `describe` gives the text for an index into `storages`; by default, that is the name.
Message listNames(const Kernel& kernel, const std::vector<StorageId>& storages,
                  const std::function<Message(std::size_t)>& describe = {});

/// Before a pool is laid out: reports the loops that pass the scheduler's budget, and lowers open counts to what the
/// others allow.
void applyLoopBudgets(PoolWork& work);
/// For a pool with a pin: checks the pins, and first-fits the rest around them.
void placeAroundPins(PoolWork& work);
/// For a pool without: puts the storages side by side. That is the compiler's own layout unless it `reuses` bytes.
void placeSideBySide(PoolWork& work, bool reuses);
/// Once the pool is laid out: reports the storages with no constant size.
void checkRunTimeSizes(const PoolWork& work, bool placed);
/// Once the pool is laid out: reports the storages that may lie where a gemm stages its operands.
void checkStaging(const PoolWork& work);

}  // namespace tileplan::tilelang
