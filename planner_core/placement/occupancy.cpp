#include "planner_core/placement/occupancy.h"

#include "planner_core/placement/free_space.h"

namespace tileplan {

namespace {

/// The pool's blocks that meet `space`, by rising address; those with no offset come first.
std::vector<const Block*> blocksIn(const Outcome& outcome, PoolId pool, Space space) {
    std::vector<const Block*> blocks;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (block.bytes && !block.dropped && spacesMeet(block.space, space)) {
            blocks.push_back(&block);
        }
    }
    std::ranges::sort(blocks, {},
                      [](const Block* block) { return std::pair(block->offset.value_or(-1), block->storage); });
    return blocks;
}

std::vector<ByteRange> rangesOf(const std::vector<const Block*>& blocks) {
    std::vector<ByteRange> ranges;
    ranges.reserve(blocks.size());
    for (const Block* block : blocks) {
        if (const auto range = block->range()) {
            ranges.push_back(*range);
        }
    }
    return ranges;
}

/// Adds the last `fresh` bytes of a block, the rest being shared with a lower one: data first, then what else it has.
void addBlock(const Storage& storage, const Block& block, Bytes fresh, Occupancy& occupancy) {
    const Bytes one = (storage.footprint.dataBits + 7) / 8;
    const Bytes data = std::min(one, fresh);
    const Bytes extra = std::min(checkedMultiply(one, block.versions - 1).value_or(kMaxBytes), fresh - data);
    occupancy.data += data;
    occupancy.extraVersions += extra;
    occupancy.padding += fresh - data - extra;
}

Occupancy occupancyIn(const Kernel& kernel, const Outcome& outcome, PoolId pool, Space space) {
    const std::vector<const Block*> blocks = blocksIn(outcome, pool, space);
    Occupancy occupancy;
    Bytes top = 0;
    for (const Block* block : blocks) {
        if (const auto range = block->range()) {
            const Bytes fresh = std::max<Bytes>(0, range->end - std::max(top, range->begin));
            addBlock(kernel.storages[block->storage], *block, fresh, occupancy);
            top = std::max(top, range->end);
        } else {
            occupancy.unplaced += *block->bytes;
        }
    }
    for (const ByteRange gap : gapsBetween(rangesOf(blocks), kernel.pools[pool].extent())) {
        Bytes open = gap.size();
        for (const Region& region : kernel.pools[pool].reserved) {
            const Bytes reserved = std::clamp<Bytes>(gap.intersection(region.range).size(), 0, open);
            occupancy.reserved += reserved;
            open -= reserved;
        }
        (gap.begin < top ? occupancy.holes : occupancy.free) += open;
    }
    return occupancy;
}

}  // namespace

std::vector<ByteRange> holesOf(const Kernel& kernel, const Outcome& outcome, PoolId pool, Space space) {
    return gapsBetween(rangesOf(blocksIn(outcome, pool, space)), kernel.pools[pool].capacity);
}

Occupancy occupancyOf(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    const Occupancy first = occupancyIn(kernel, outcome, pool, Space::V0);
    if (!outcome.pools[pool].split) {
        return first;
    }
    const Occupancy second = occupancyIn(kernel, outcome, pool, Space::V1);
    return second.used() + second.unplaced > first.used() + first.unplaced ? second : first;
}

}  // namespace tileplan
