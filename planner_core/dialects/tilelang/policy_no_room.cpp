#include "planner_core/dialects/tilelang/policy_no_room.h"

#include "planner_core/base/text.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

/// Past this many in a pool, an error goes without its cause, which costs more than placing does.
constexpr std::size_t kExplained = 100;
constexpr std::size_t kNamed = 4;

Message describeHoles(std::vector<ByteRange> holes) {
    std::ranges::sort(holes, std::greater(), &ByteRange::size);
    if (holes.front().size() == holes.back().size()) {
        return Message("{} holes of {}", holes.size(), formatSize(holes.front().size()));
    }
    if (holes.size() > kNamed) {
        return Message("{} holes, the largest of {}", holes.size(), formatSize(holes.front().size()));
    }
    std::vector<std::string> sizes(holes.size());
    std::ranges::transform(holes, sizes.begin(), [](ByteRange hole) { return formatSize(hole.size()); });
    return {"holes of {}", listOf(sizes)};
}

/// What the pool's blocks need side by side, on the fuller of the AIVs that `space` meets.
Bytes demandIn(const PoolWork& work, Space space) {
    Bytes first = 0;
    Bytes second = 0;
    for (const Tenant& tenant : work.tenants) {
        for (const Block& block : tenant.blocks) {
            const Bytes size = roundUp(block.bytes.value_or(0), work.pool.alignment);
            first += block.space != Space::V1 ? size : 0;
            second += block.space != Space::V0 ? size : 0;
        }
    }
    return space == Space::V0 ? first : space == Space::V1 ? second : std::max(first, second);
}

Message explainShortage(const PoolWork& work, const Block& block, const FirstFit& end) {
    const Pool& pool = work.pool;
    const Bytes demand = demandIn(work, block.space);
    if (*block.bytes > pool.extent()) {
        return Message("That is more than all {} of {}.", formatSize(pool.capacity), pool.name);
    }
    if (demand > pool.capacity) {
        const auto isPinned = [](const Tenant& tenant) { return tenant.blocks.front().pinned; };
        const std::string& pin = work.kernel.storages[std::ranges::find_if(work.tenants, isPinned)->id].name;
        Message text("Side by side the buffers need {}, {} more than {} has, and the first pin ({}) ended reuse in {}.",
                     formatSize(demand), formatSize(demand - pool.capacity), pool.name, pin, pool.name);
        if (const Message lost = describeLostCapacity(pool); !lost.empty() && demand <= pool.extent()) {
            text += Message("There was room until {}.", lost);
        }
        return text;
    }
    const std::vector<ByteRange> holes = end.freeIn(block.space).holes();
    Bytes free = 0;
    for (const ByteRange hole : holes) {
        free += hole.size();
    }
    if (holes.size() < 2) {
        return Message("The other buffers leave only {} in one piece.", formatSize(free));
    }
    return Message("{} is free, but the pins cut it into {}.", formatSize(free), describeHoles(holes));
}

Message explainBlock(const Storage& storage, const Block& block) {
    if (!storage.hidden) {
        return explainSize(storage, block.versions);
    }
    return Message("Here {} needs {} of scratch that the source does not show.", storage.hiddenReason,
                   formatSize(*block.bytes));
}

}  // namespace

void reportNoRoom(const PoolWork& work, const std::vector<LeftOut>& leftOut, const FirstFit& end) {
    work.diagnostics.reserve(work.diagnostics.size() + leftOut.size());
    for (std::size_t index = 0; index < leftOut.size(); ++index) {
        const Block& block = *leftOut[index].block;
        if (index > 0 && leftOut[index - 1].block->storage == block.storage) {
            continue;
        }
        const Storage& storage = work.kernel.storages[block.storage];
        const bool bothCopies = index + 1 < leftOut.size() && leftOut[index + 1].block->storage == block.storage;
        const char* const aiv = bothCopies || block.space == Space::Common ? ""
                                : block.space == Space::V0                 ? " on V0"
                                                                           : " on V1";
        Diagnostic problem =
            problemOf(work.kernel, block.storage, Code::NoRoom,
                      Message("no room for {} ({}) in {}{}: the largest hole left is {}", storage.name,
                              formatSize(*block.bytes), work.pool.name, aiv, formatSize(leftOut[index].longestHole)));
        if (index < kExplained) {
            problem.cause = explainBlock(storage, block) + explainShortage(work, block, end);
        }
        work.diagnostics.push_back(std::move(problem));
    }
}

Message explainChoices(const PoolWork& work, const std::vector<LeftOut>& leftOut) {
    if (leftOut.empty()) {
        return "The highest counts fit, but with a lower one a buffer takes a hole that a later one needs.";
    }
    const Block& block = *leftOut.front().block;
    return Message(
        "Some choices fit. With the highest counts there is no room for {} ({}): the largest hole left is {}.",
        work.kernel.storages[block.storage].name, formatSize(*block.bytes), formatSize(leftOut.front().longestHole));
}

void reportOpenCounts(const PoolWork& work, const Message& cause) {
    Diagnostic problem{.code = Code::OpenVersionCount, .pool = work.id};
    std::vector<Message> counts;
    for (const Tenant& tenant : work.tenants) {
        if (tenant.blocks.front().openCount) {
            problem.storages.push_back(tenant.id);
            if (counts.size() < kNamed) {
                const Message range("{} (1 to {})", work.kernel.storages[tenant.id].name,
                                    tenant.blocks.front().versions);
                counts.push_back(range);
            }
        }
    }
    if (problem.storages.size() > kNamed) {
        counts.push_back(countOf(std::ssize(problem.storages) - kNamed, "{} more", "{} more"));
    }
    problem.where = work.kernel.storages[problem.storages.front()].where;
    problem.message = Message("whether {} fits depends on the version count that the scheduler picks for {}",
                              work.pool.name, listOf(counts));
    problem.cause = cause + "Declare the counts to decide it.";
    work.diagnostics.push_back(std::move(problem));
}

}  // namespace tileplan::tilelang
