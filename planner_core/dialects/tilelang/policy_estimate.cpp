#include <array>
#include <queue>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

/// The aligned bytes that the blocks of each space take.
class Load {
public:
    explicit Load(const Pool& pool) : pool_(pool) {}

    /// `sign` is 1 to add the tenant, -1 to take it away.
    void count(const Tenant& tenant, int sign) {
        for (const Block& block : tenant.blocks) {
            bytes_.at(static_cast<int>(block.space)) += sign * roundUp(block.bytes.value_or(0), pool_.alignment);
        }
    }

    Bytes own(Space space) const { return bytes_.at(static_cast<int>(space)); }

    /// How high the addresses go that a block of `space` competes for.
    Bytes top(Space space) const {
        return own(Space::Common) + (space == Space::Common ? std::max(own(Space::V0), own(Space::V1)) : own(space));
    }

private:
    const Pool& pool_;
    std::array<Bytes, 3> bytes_{};
};

/// The scheduler keeps within the capacity, so open counts come down, the largest storage's first, until it fits.
void lowerOpenCounts(PoolWork& work, Load& load) {
    // Among equals, the earlier allocation is lowered first.
    std::priority_queue<std::pair<Bytes, int>> open;
    const auto offer = [&](int index) {
        const Block& block = work.tenants[index].blocks.front();
        if (block.openCount && block.versions > 1 && block.bytes) {
            open.emplace(*block.bytes, -index);
        }
    };
    for (int index = 0; index < std::ssize(work.tenants); ++index) {
        offer(index);
    }
    while (!open.empty() && load.top(Space::Common) > work.pool.capacity) {
        const int index = -open.top().second;
        open.pop();
        const Tenant& tenant = work.tenants[index];
        if (std::ranges::none_of(tenant.blocks,
                                 [&](const Block& block) { return load.top(block.space) > work.pool.capacity; })) {
            continue;
        }
        load.count(tenant, -1);
        for (Block& block : tenant.blocks) {
            block.bytes = bytesFor(work.kernel.storages[tenant.id], --block.versions);
        }
        load.count(tenant, 1);
        offer(index);
    }
}

void warnOfOverflow(const PoolWork& work, const std::vector<Block*>& blocks, Bytes top) {
    const Pool& pool = work.pool;
    Diagnostic problem{.code = Code::MayNotFit, .pool = work.id};
    for (const Block* block : blocks) {
        const bool listed = !problem.storages.empty() && problem.storages.back() == block->storage;
        if (block->range()->end > pool.capacity && !listed) {
            if (problem.storages.empty()) {
                problem.where = work.kernel.storages[block->storage].where;
                problem.message = Message(
                    "{} fits only if the compiler reuses {}: side by side, {} passes the top at {}", pool.name,
                    formatSize(top - pool.capacity), describeBlock(work.kernel, *block), formatHex(pool.capacity));
            }
            problem.storages.push_back(block->storage);
        }
    }
    problem.cause = Message(
        "Its buffers take {} of {}. In a pool with no pins, the compiler may put buffers on the same bytes if they are "
        "not live together. The source does not show whether it will.",
        formatSize(top), formatSize(pool.capacity));
    if (const Message lost = describeLostCapacity(pool); !lost.empty() && top <= pool.extent()) {
        problem.cause += Message("They fitted until {}.", lost);
    }
    // Still no error: the rules make an estimate no ground for one.
    if (const Block& largest = *blocks.front(); *largest.bytes > pool.capacity) {
        const Storage& storage = work.kernel.storages[largest.storage];
        problem.where = storage.where;
        problem.message = Message("{} alone is {} larger than {}", describeBlock(work.kernel, largest),
                                  formatSize(*largest.bytes - pool.capacity), pool.name);
        problem.cause = explainSize(storage, largest.versions) + "Reuse cannot help: make it smaller.";
    }
    problem.range = ByteRange{pool.capacity, top};
    work.diagnostics.push_back(std::move(problem));
}

}  // namespace

void estimatePool(PoolWork& work) {
    Load load(work.pool);
    for (const Tenant& tenant : work.tenants) {
        load.count(tenant, 1);
    }
    lowerOpenCounts(work, load);

    std::vector<Block*> blocks;
    for (const Tenant& tenant : work.tenants) {
        for (Block& block : tenant.blocks) {
            block.exact = false;
            if (block.bytes) {
                blocks.push_back(&block);
            }
        }
    }
    std::ranges::stable_sort(blocks, std::greater(), [](const Block* block) { return *block->bytes; });
    std::array<Bytes, 3> next{0, load.own(Space::Common), load.own(Space::Common)};
    for (Block* block : blocks) {
        Bytes& cursor = next.at(static_cast<int>(block->space));
        block->offset = cursor;
        cursor += roundUp(*block->bytes, work.pool.alignment);
    }
    if (load.top(Space::Common) > work.pool.capacity) {
        warnOfOverflow(work, blocks, load.top(Space::Common));
    }
}

}  // namespace tileplan::tilelang
