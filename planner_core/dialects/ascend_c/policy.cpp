#include "planner_core/dialects/ascend_c/policy.h"

#include <algorithm>
#include <map>

#include "planner_core/base/text.h"
#include "planner_core/dialects/ascend_c/library_buffers.h"
#include "planner_core/dialects/ascend_c/shared_bytes.h"
#include "planner_core/frontend/cpp/vendor_names.h"
#include "planner_core/placement/first_fit.h"
#include "planner_core/placement/problems.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::ascend_c {
namespace {

AddressFacts placementOf(const Kernel& kernel, StorageId id) {
    if (const auto& facts = kernel.storages[id].address.facts) {
        return *facts;
    }
    const bool isUnsure = kernel.hasSetting(kUnsurePlacements);
    if (!kernel.storages[id].address.fixedOffset) {
        return {.isConditional = isUnsure};
    }
    return {kernel.sourcePlan.choices[id].versions ? AddressOrigin::Pipe : AddressOrigin::Allocator, isUnsure,
            isUnsure};
}

void fitUnplaced(const Kernel& kernel, const Plan& plan, PoolId id, Outcome& outcome) {
    const Pool& pool = kernel.pools[id];
    FirstFit fit(pool.capacity, pool.alignment, outcome.pools[id].split);
    for (const int index : outcome.pools[id].blocks) {
        if (const Block& block = outcome.blocks[index]; block.range()) {
            fit.reserve(*block.range(), block.space);
        }
    }
    for (const int index : outcome.pools[id].blocks) {
        Block& block = outcome.blocks[index];
        if (block.offset || !block.bytes || plan.choices[block.storage].offsetState != EntryState::Sound) {
            continue;
        }
        block.offset = fit.place(*block.bytes, block.space);
        if (!block.offset) {
            const Storage& storage = kernel.storages[block.storage];
            outcome.diagnostics.push_back(problemOf(kernel, block.storage, Code::NoRoom,
                                                    Message("{} needs {}, and no hole in {} is that large",
                                                            storage.name, formatSize(*block.bytes), pool.name),
                                                    explainSize(storage, block.versions)));
        }
    }
}

/// `user` keeps what findUserOfReservedBytes() gave for an earlier block.
void checkBlock(const Kernel& kernel, const Block& block, std::optional<const tileplan::Step*>& user,
                std::vector<Diagnostic>& problems) {
    const Pool& pool = kernel.pools[kernel.storages[block.storage].pool];
    const AddressFacts placement = placementOf(kernel, block.storage);
    const auto add = [&](Diagnostic problem, Severity severity) {
        problem.severity = severity == Severity::Error && placement.isConditional ? Severity::Doubt : severity;
        problems.push_back(std::move(problem));
    };
    if (!block.bytes) {
        problems.push_back(unknownValueProblem(kernel, block.storage, "size"));
    }
    if (!block.offset) {
        return;
    }
    if (block.exact && *block.offset % pool.alignment != 0) {
        // The vendor's own allocators keep to 32 bytes in every pool.
        const bool isVendors = placement.origin != AddressOrigin::Stated && *block.offset % kBlockBytes == 0;
        add(misalignedProblem(kernel, block), isVendors ? Severity::Doubt : Severity::Error);
    }
    const ByteRange range{*block.offset, *block.offset + block.bytes.value_or(0)};
    if (range.end > pool.capacity) {
        const bool isSure = isCapacityKnown(kernel.target, pool.name) && placement.origin != AddressOrigin::Array;
        add(overCapacityProblem(kernel, block), isSure ? Severity::Error : Severity::Doubt);
        return;
    }
    const auto region =
        std::ranges::find_if(pool.reserved, [&](const Region& one) { return one.range.overlaps(range); });
    if (region != pool.reserved.end() && placement.origin != AddressOrigin::PipeTop) {
        Diagnostic problem =
            problemOf(kernel, block.storage, Code::ReservedRegion,
                      Message("{} reaches into the reserved bytes {} of {} ({})", describeBlock(kernel, block),
                              formatRange(region->range), pool.name, region->name),
                      "That is safe only while nothing that the kernel calls uses those bytes.");
        problem.range = ByteRange{std::max(range.begin, region->range.begin), range.end};
        user = user ? *user : findUserOfReservedBytes(kernel);
        if (region->name == "SIMT cache") {
            problem.severity = Severity::Doubt;
            problem.cause = "The file's SIMT code uses those bytes.";
        } else if (*user != nullptr && region->name != "top of the pool") {
            problem.severity = Severity::Doubt;
            problem.cause = {"{} on line {} may use those bytes.", (*user)->operation, (*user)->where.line};
        }
        problems.push_back(std::move(problem));
    }
}

}  // namespace

void Policy::place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const {
    for (Block& block : outcome.blocks) {
        const Storage& storage = kernel.storages[block.storage];
        const Choice& choice = plan.choices[block.storage];
        block.versions = choice.versions.value_or(1);
        block.bytes = bytesFor(storage, block.versions);
        block.offset = storage.address.fixedOffset ? storage.address.fixedOffset : choice.offset;
        block.pinned = !storage.address.fixedOffset && choice.offset;
        block.exact = !placementOf(kernel, block.storage).isEstimate;
    }
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        const std::vector<int>& blocks = outcome.pools[pool].blocks;
        if (std::ranges::any_of(blocks, [&](int index) { return !outcome.blocks[index].offset; })) {
            fitUnplaced(kernel, plan, pool, outcome);
        }
        outcome.pools[pool].placed =
            std::ranges::any_of(blocks, [&](int index) { return outcome.blocks[index].exact; });
        std::optional<const tileplan::Step*> user;
        for (const int index : blocks) {
            checkBlock(kernel, outcome.blocks[index], user, outcome.diagnostics);
        }
        checkSharedBytes(kernel, plan, pool, outcome);
    }
}

const search::UnpinnedRule& Policy::unpinnedRule(const Kernel& /*kernel*/, PoolId /*pool*/) const {
    return search::firstFitRule();
}

bool Policy::mayShare(const Kernel& kernel, StorageId a, StorageId b) const {
    return kernel.storages[a].address.phase != kernel.storages[b].address.phase || takeTurns(kernel, a, b);
}

std::string Policy::describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const {
    // By their English, so that the order is the same in each language.
    std::map<std::string, Message> placers;
    const auto add = [&](const Message& placer) { placers[placer.text()] = placer; };
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        const AddressOrigin origin = placementOf(kernel, block.storage).origin;
        if (origin == AddressOrigin::Allocator || origin == AddressOrigin::Pipe) {
            add(origin == AddressOrigin::Pipe ? "TPipe, in call order" : "LocalMemAllocator, in call order");
        } else if (origin == AddressOrigin::PipeTop || origin == AddressOrigin::Array) {
            add(origin == AddressOrigin::Array ? "the compiler (estimated)" : "TPipe, from the top down");
        } else if (origin == AddressOrigin::Stated && !block.pinned && block.offset) {
            add("first fit");
        }
    }
    Message all;
    for (const auto& [english, placer] : placers) {
        all = all.empty() ? Message("placed by {}", placer) : Message("{}; and by {}", all, placer);
    }
    return all.shown();
}

}  // namespace tileplan::ascend_c
