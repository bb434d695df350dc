#include "planner_core/placement/problems.h"

#include <utility>

#include "planner_core/base/text.h"

namespace tileplan {

Diagnostic problemOf(const Kernel& kernel, StorageId id, Code code, Message message, Message cause) {
    const Storage& storage = kernel.storages[id];
    return {.code = code,
            .pool = storage.pool,
            .storages = {id},
            .where = storage.where,
            .message = std::move(message),
            .cause = std::move(cause)};
}

const SourcePos& pinPosition(const Storage& storage) {
    return storage.entries.offsetWhere.line > 0 ? storage.entries.offsetWhere : storage.where;
}

std::string describeBlock(const Kernel& kernel, const Block& block) {
    const std::string& name = kernel.storages[block.storage].name;
    return block.range() ? name + " " + formatRange(*block.range()) : name;
}

Message describeLostCapacity(const Pool& pool) {
    for (const Region& region : pool.reserved) {
        if (region.range.begin == pool.capacity && !region.claimant.empty()) {
            return Message("{} took the top {}", region.claimant, formatSize(region.range.size()));
        }
    }
    return {};
}

Diagnostic misalignedProblem(const Kernel& kernel, const Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    const Pool& pool = kernel.pools[storage.pool];
    const Bytes below = roundDown(*block.offset, pool.alignment);
    Diagnostic problem = problemOf(
        kernel, block.storage, Code::Misaligned,
        Message("{} does not start at a multiple of {}", describeBlock(kernel, block), formatSize(pool.alignment)),
        Message("Every start in {} is a multiple of {}. {} lies {} past {}; the next legal start is {}.", pool.name,
                formatSize(pool.alignment), formatHex(*block.offset), formatSize(*block.offset - below),
                formatHex(below), formatHex(below + pool.alignment)));
    problem.where = pinPosition(storage);
    problem.range = ByteRange{below, below + pool.alignment};
    return problem;
}

Diagnostic overCapacityProblem(const Kernel& kernel, const Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    const Pool& pool = kernel.pools[storage.pool];
    const ByteRange range{*block.offset, *block.offset + block.bytes.value_or(0)};
    Message cause = explainSize(storage, block.versions);
    if (const Message lost = describeLostCapacity(pool); !lost.empty() && range.end <= pool.extent()) {
        cause += Message("This fitted until {}.", lost);
    } else if (range.size() > pool.capacity) {
        cause += Message("That is more than all {} of {}.", formatSize(pool.capacity), pool.name);
    } else if (block.bytes) {
        cause +=
            Message("Its highest start is {}.", formatHex(roundDown(pool.capacity - range.size(), pool.alignment)));
    }
    Diagnostic problem = problemOf(kernel, block.storage, Code::OverCapacity,
                                   Message("{} ends {} past the top of {} at {}", describeBlock(kernel, block),
                                           formatSize(range.end - pool.capacity), pool.name, formatHex(pool.capacity)),
                                   std::move(cause));
    problem.where = pinPosition(storage);
    problem.range = ByteRange{std::max(range.begin, pool.capacity), range.end};
    return problem;
}

Diagnostic overlapProblem(const Kernel& kernel, const Span& low, const Span& high, Code code, Message cause) {
    const Storage& above = kernel.storages[high.storage];
    const ByteRange shared = low.range.intersection(high.range);
    return {.code = code,
            .pool = above.pool,
            .storages = {low.storage, high.storage},
            .where = pinPosition(above),
            .message = Message("{} {} overlaps {} {} by {}", above.name, formatRange(high.range),
                               kernel.storages[low.storage].name, formatRange(low.range), formatSize(shared.size())),
            .cause = std::move(cause),
            .range = shared};
}

Diagnostic unknownValueProblem(const Kernel& kernel, StorageId id, const Message& what) {
    const Storage& storage = kernel.storages[id];
    Message message = askingFor({"the {} of {} is not known", what, storage.name}, storage.needs);
    Message cause = storage.needs.empty()
                        ? Message()
                        : Message("It depends on {}, which the source does not give.", listOf(storage.needs));
    if (storage.needs.empty() && !storage.footprint.layoutReason.empty() &&
        storage.footprint.certainty != Certainty::Known) {
        cause = Message("Its layout: {}.", storage.footprint.layoutReason);
    }
    return problemOf(kernel, id, Code::UnknownValue, std::move(message), std::move(cause));
}

}  // namespace tileplan
