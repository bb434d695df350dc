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

Message explainShortage(const PoolWork& work, const Block& block, const FirstFit& end) {
    const Pool& pool = work.pool;
    const Bytes demand = work.sum(block.space, drawnBytes);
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
        const Message place = describeSpace(work.pool, bothCopies ? Space::Common : block.space);
        Diagnostic problem =
            problemOf(work.kernel, block.storage, Code::NoRoom,
                      Message("no room for {} ({}) in {}: the largest hole left is {}", storage.name,
                              formatSize(*block.bytes), place, formatSize(leftOut[index].longestHole)));
        if (index < kExplained) {
            problem.cause = explainBlock(storage, block) + explainShortage(work, block, end);
        }
        work.diagnostics.push_back(std::move(problem));
    }
}

Message explainChoices(const PoolWork& work, const std::vector<LeftOut>& leftOut) {
    const auto isLowered = [](const Tenant& tenant) { return tenant.blocks.front().versions < tenant.most; };
    if (leftOut.empty() && std::ranges::any_of(work.tenants, isLowered)) {
        return "The counts that are drawn fit, but the budget of their loop allows others, which may not.";
    }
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
    for (const Tenant& tenant : work.tenants) {
        if (tenant.blocks.front().openCount) {
            problem.storages.push_back(tenant.id);
        }
    }
    const Message counts = listNames(work.kernel, problem.storages, [&](std::size_t index) {
        const StorageId id = problem.storages[index];
        return Message("{} (1 to {})", work.kernel.storages[id].name, work.find(id)->most);
    });
    problem.where = work.kernel.storages[problem.storages.front()].where;
    problem.message =
        Message("whether {} fits depends on the version count that the scheduler picks for {}", work.pool.name, counts);
    problem.cause = cause + "Declare the counts to decide it.";
    work.diagnostics.push_back(std::move(problem));
}

}  // namespace tileplan::tilelang
