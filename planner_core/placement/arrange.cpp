#include "planner_core/placement/arrange.h"

#include <unordered_set>

#include "planner_core/placement/free_space.h"
#include "planner_core/placement/occupancy.h"
#include "planner_core/placement/policy.h"

namespace tileplan {

namespace {

using StorageSet = std::unordered_set<StorageId>;

/// A pin holds for both copies of a storage that has two, so it meets what a common one meets.
Space pinnedSpace(const Storage& storage) {
    return storage.residence == Residence::V0   ? Space::V0
           : storage.residence == Residence::V1 ? Space::V1
                                                : Space::Common;
}

/// The storage's block, if it is drawn somewhere and can be pinned.
const Block* pinnable(const Situation& now, StorageId id) {
    const Block* block = now.outcome.blockOf(id);
    return block != nullptr && block->offset && refusalOf(now.kernel, {Change::Kind::Pin, id, 0}).empty() ? block
                                                                                                          : nullptr;
}

std::vector<const Block*> movable(const Situation& now, const std::vector<StorageId>& storages) {
    std::vector<const Block*> blocks;
    for (const StorageId id : storages) {
        if (const Block* block = pinnable(now, id); block != nullptr && !now.plan.choices[id].locked) {
            blocks.push_back(block);
        }
    }
    std::ranges::stable_sort(blocks, {}, &Block::offset);
    return blocks;
}

Bytes alignmentOf(const Situation& now, StorageId id) {
    return now.kernel.pools[now.kernel.storages[id].pool].alignment;
}

bool inTheWay(const Situation& now, StorageId id, StorageId other) {
    const Storage& a = now.kernel.storages[id];
    const Storage& b = now.kernel.storages[other];
    return a.pool == b.pool && a.address.phase == b.address.phase && spacesMeet(pinnedSpace(a), pinnedSpace(b)) &&
           !now.kernel.policy->mayShare(now.kernel, id, other);
}

/// `placed` are further blocks in the way, at new offsets.
std::vector<ByteRange> zonesAround(const Situation& now, StorageId id, const StorageSet& moving,
                                   const std::vector<Block>& placed) {
    const Block* own = now.outcome.blockOf(id);
    if (own == nullptr) {
        return {};
    }
    const PoolId pool = now.kernel.storages[id].pool;
    FreeSpace space(now.kernel.pools[pool].capacity, now.kernel.pools[pool].alignment);
    for (const int index : now.outcome.pools[pool].blocks) {
        const Block& block = now.outcome.blocks[index];
        const bool fixed = block.pinned || now.kernel.storages[block.storage].address.fixedOffset;
        if (fixed && block.range() && block.storage != id && !moving.contains(block.storage) &&
            inTheWay(now, id, block.storage)) {
            space.take(*block.range());
        }
    }
    for (const Block& block : placed) {
        if (block.range() && inTheWay(now, id, block.storage)) {
            space.take(*block.range());
        }
    }
    std::vector<ByteRange> zones = space.holes();
    std::erase_if(zones, [&](ByteRange zone) { return zone.size() < own->bytes.value_or(1); });
    return zones;
}

}  // namespace

void addPin(const Situation& now, const Block& block, Bytes offset, std::vector<Change>& changes) {
    if (pinLacksCount(now.kernel, now.plan.choices[block.storage])) {
        changes.push_back({Change::Kind::Versions, block.storage, block.versions});
    }
    changes.push_back({Change::Kind::Pin, block.storage, offset});
}

std::vector<Change> pinInPlace(const Situation& now, const std::vector<StorageId>& storages) {
    std::vector<Change> changes;
    for (const StorageId id : storages) {
        if (const Block* block = pinnable(now, id); block != nullptr && !block->pinned) {
            addPin(now, *block, *block->offset, changes);
        }
    }
    return changes;
}

std::vector<Change> freeAll(const Situation& now, const std::vector<StorageId>& storages) {
    std::vector<Change> changes;
    for (const StorageId id : storages) {
        const Choice& choice = now.plan.choices[id];
        const Change change{Change::Kind::Free, id};
        if ((choice.offset || choice.offsetState != EntryState::Sound) && !choice.locked &&
            refusalOf(now.kernel, change).empty()) {
            changes.push_back(change);
        }
    }
    return changes;
}

std::vector<Change> moveBy(const Situation& now, const std::vector<StorageId>& storages, Bytes distance) {
    const std::vector<const Block*> blocks = movable(now, storages);
    std::vector<Change> changes;
    for (const Block* block : blocks) {
        addPin(now, *block, std::min(*block->offset + std::max(distance, -*blocks.front()->offset), kMaxBytes),
               changes);
    }
    return changes;
}

std::vector<Change> pack(const Situation& now, const std::vector<StorageId>& storages, Direction direction) {
    std::vector<const Block*> blocks = movable(now, storages);
    const bool down = direction == Direction::Down;
    if (!down) {
        std::ranges::reverse(blocks);
    }
    StorageSet moving;
    for (const Block* block : blocks) {
        moving.insert(block->storage);
    }

    std::vector<Change> changes;
    std::vector<Block> placed;
    for (const Block* block : blocks) {
        // The blocks packed so far also shut off everything behind them, which keeps the order.
        const std::vector<ByteRange> zones = zonesAround(now, block->storage, moving, placed);
        const Bytes size = block->bytes.value_or(1);
        const Bytes offset = zones.empty() ? *block->offset
                             : down        ? zones.front().begin
                                           : roundDown(zones.back().end - size, alignmentOf(now, block->storage));
        addPin(now, *block, offset, changes);
        placed.push_back(
            {.storage = block->storage, .bytes = down ? offset + size : kMaxBytes, .offset = down ? 0 : offset});
    }
    return changes;
}

std::vector<Change> swapPlaces(const Situation& now, StorageId a, StorageId b) {
    const std::vector<const Block*> blocks = movable(now, {a, b});
    if (a == b || blocks.size() != 2 || now.kernel.storages[a].pool != now.kernel.storages[b].pool) {
        return {};
    }
    const Block& low = *blocks[0];
    const Block& high = *blocks[1];
    const auto room = [&](const Block& block) { return roundUp(block.bytes.value_or(0), alignmentOf(now, a)); };
    const ByteRange between{*low.offset + room(low), *high.offset};
    const bool neighbours = std::ranges::none_of(now.outcome.pools[now.kernel.storages[a].pool].blocks, [&](int index) {
        const Block& other = now.outcome.blocks[index];
        return other.range() && other.range()->overlaps(between) && spacesMeet(other.space, low.space);
    });
    std::vector<Change> changes;
    addPin(now, high, *low.offset, changes);
    addPin(now, low, neighbours ? std::max(*high.offset - room(low), *low.offset) + room(high) : *high.offset, changes);
    return changes;
}

std::vector<ByteRange> landingZones(const Situation& now, StorageId storage, const std::vector<StorageId>& moving) {
    return zonesAround(now, storage, {moving.begin(), moving.end()}, {});
}

std::optional<Bytes> nextFreePlace(const Situation& now, StorageId storage, Direction direction) {
    const Block* block = now.outcome.blockOf(storage);
    if (block == nullptr) {
        return std::nullopt;
    }
    const Storage& it = now.kernel.storages[storage];
    const Bytes size = block->bytes.value_or(1);
    const Bytes alignment = alignmentOf(now, storage);
    std::vector<ByteRange> stretches = landingZones(now, storage);
    const std::vector<ByteRange> holes = holesOf(now.kernel, now.outcome, it.pool, pinnedSpace(it));
    stretches.insert(stretches.end(), holes.begin(), holes.end());

    const bool up = direction == Direction::Up;
    const Bytes from = block->offset.value_or(up ? -1 : kMaxBytes);
    std::optional<Bytes> best;
    for (const ByteRange stretch : stretches) {
        const Bytes lowest = roundUp(stretch.begin, alignment);
        if (lowest + size > stretch.end) {
            continue;
        }
        for (const Bytes start : {lowest, roundDown(stretch.end - size, alignment)}) {
            if (up ? start > from && start < best.value_or(kMaxBytes) : start < from && start > best.value_or(-1)) {
                best = start;
            }
        }
    }
    return best;
}

}  // namespace tileplan
