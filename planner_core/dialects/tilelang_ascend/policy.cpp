#include "planner_core/dialects/tilelang_ascend/policy.h"

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/planner.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/placement/problems.h"
#include "planner_core/repair/search/unpinned_rule.h"

namespace tileplan::tilelang_ascend {

namespace {

/// All of a block but the offset of an unpinned one.
void resolve(const Kernel& kernel, const Choice& choice, Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    block.versions = choice.versions.value_or(storage.ownership.stages);
    block.bytes = bytesFor(storage, block.versions);
    block.dropped = !storage.used;
    block.pinned = choice.offset || choice.offsetState == EntryState::Unknown;
    block.offset = choice.offset;
    block.exact = !block.pinned || block.offset;
    if (block.offset && kernel.hasSetting(kPlanning)) {
        block.offset = roundUp(*block.offset, kBlockBytes);
    }
}

/// Lays out one pool, and reports all that is wrong in it but shared bytes.
class PoolWork {
public:
    PoolWork(const Kernel& kernel, PoolId id, Unpinned rule, Outcome& outcome)
        : kernel_(kernel), id_(id), pool_(kernel.pools[id]), rule_(rule), outcome_(outcome) {
        for (const int index : outcome.pools[id].blocks) {
            if (!outcome.blocks[index].dropped) {
                blocks_.push_back(&outcome.blocks[index]);
            }
        }
    }

    void run() {
        stackUnpinned();
        outcome_.pools[id_].placed =
            rule_ != Unpinned::Planned || std::ranges::all_of(blocks_, [&](const Block* block) {
                return block->pinned || (storageOf(*block).hidden && blocks_.size() > 1);
            });
        for (const Block* block : blocks_) {
            checkSize(*block);
            if (block->offset && block->exact) {
                checkPlace(*block);
            }
        }
        checkReserved(kernel_, id_, outcome_);
        checkTemporaries();
        if (rule_ == Unpinned::Planned) {
            checkEstimate();
            checkPlannersWay(kernel_, id_, outcome_);
        }
    }

private:
    const Storage& storageOf(const Block& block) const { return kernel_.storages[block.storage]; }

    /// With memory planning this is only an estimate: what the pool would take if no space were reused.
    void stackUnpinned() {
        std::optional<Bytes> next = 0;
        for (const Block* block : blocks_) {
            if (block->pinned && rule_ != Unpinned::FromZero) {
                next = next && block->range() ? std::optional(std::max(*next, block->range()->end)) : std::nullopt;
            }
        }
        start_ = next.value_or(0);
        // Past a size or a pin that is not known, the rest can only lie higher than they are drawn.
        bool exact = next && rule_ != Unpinned::Planned;
        Bytes offset = start_;
        for (const Block* previous = nullptr; Block* block : blocks_) {
            if (block->pinned) {
                continue;
            }
            const bool secondCopy = previous != nullptr && previous->storage == block->storage;
            block->offset = secondCopy ? previous->offset : offset;
            block->exact = exact;
            exact = exact && block->bytes;
            offset = std::min(roundUp(*block->offset + block->bytes.value_or(0), kBlockBytes), kMaxBytes);
            previous = block;
        }
    }

    void checkSize(const Block& block) {
        const Storage& storage = storageOf(block);
        if (storage.footprint.certainty == Certainty::Unknown) {
            outcome_.diagnostics.push_back(unknownValueProblem(kernel_, block.storage, "size"));
        } else if (storage.footprint.certainty == Certainty::RunTime) {
            outcome_.diagnostics.push_back(problemOf(
                kernel_, block.storage, Code::DynamicSize,
                Message("{} ({}) has no constant, positive size", storage.name, formatShape(storage.shape)),
                "The compiler gives every buffer a constant address, and stops at one whose size is symbolic."));
        }
    }

    /// Why an unpinned block starts where it does, as a sentence that follows another.
    Message whyThere(const Block& block) const {
        if (block.pinned) {
            return {};
        }
        return start_ > 0 ? Message(
                                "Unpinned buffers lie end to end from the highest pinned end, {}; no hole "
                                "below it is used.",
                                formatHex(start_))
                          : "Without memory planning, unpinned buffers lie end to end and no space is reused.";
    }

    void checkPlace(const Block& block) {
        if (*block.offset % pool_.alignment != 0) {
            outcome_.diagnostics.push_back(misalignedProblem(kernel_, block));
            outcome_.diagnostics.back().cause += whyThere(block);
        }
        if (*block.offset + block.bytes.value_or(0) <= pool_.capacity) {
            return;
        }
        Diagnostic problem = overCapacityProblem(kernel_, block);
        problem.cause = explainSize(storageOf(block), block.versions) + whyThere(block);
        if (storageOf(block).hidden) {
            problem.severity = Severity::Doubt;
            problem.cause +=
                Message("It is scratch for {}, which may touch only a part of it.", storageOf(block).hiddenReason);
        } else {
            problem.cause += "The compiler does not check this; the kernel faults when it runs.";
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    void checkTemporaries() {
        const Region* region = temporariesOf(pool_);
        const auto endOf = [](const Block* block) { return block->range().value_or(ByteRange{}).end; };
        if (region == nullptr || blocks_.empty()) {
            return;
        }
        const Block* highest = std::ranges::max(blocks_, {}, endOf);
        // One that passes the end has a problem of its own.
        const Bytes limit = highest->pinned ? pool_.capacity : region->range.end;
        if (endOf(highest) <= region->range.begin || endOf(highest) > limit) {
            return;
        }
        Diagnostic problem = problemOf(
            kernel_, highest->storage, Code::MayNotFit,
            Message("{} leaves {} of {}, and the compiler's temporaries may need more",
                    describeBlock(kernel_, *highest), formatSize(limit - endOf(highest)), pool_.name),
            Message("They are for {}. The source does not show them, and they take up to {}.", region->claimant,
                    region->range.begin > 0 ? Message::verbatim(formatSize(region->range.size())) : "the whole pool"));
        problem.range = ByteRange{region->range.begin, endOf(highest)};
        outcome_.diagnostics.push_back(std::move(problem));
    }

    void checkEstimate() {
        Diagnostic problem{.code = Code::MayNotFit, .pool = id_};
        const Bytes limit = plannersLimit(pool_);
        Bytes end = 0;
        for (const Block* block : blocks_) {
            if (!block->pinned && block->bytes > limit) {
                // No reuse can help it.
                outcome_.diagnostics.push_back(problemOf(
                    kernel_, block->storage, Code::OverCapacity,
                    Message("{} is {} larger than the {} of {} that the memory planner uses", storageOf(*block).name,
                            formatSize(*block->bytes - limit), formatSize(limit), pool_.name),
                    explainSize(storageOf(*block), block->versions)));
                if (block->range()->end > pool_.capacity) {
                    outcome_.diagnostics.back().range = ByteRange{pool_.capacity, block->range()->end};
                }
            } else if (!block->pinned && block->range() && block->range()->end > limit) {
                problem.storages.push_back(block->storage);
                end = block->range()->end;
            }
        }
        if (problem.storages.empty()) {
            return;
        }
        problem.where = kernel_.storages[problem.storages.front()].where;
        problem.range = ByteRange{limit, end};
        problem.message = Message("{} fits only if the compiler reuses space: end to end it takes {}, {} too much",
                                  pool_.name, formatSize(end), formatSize(end - limit));
        problem.cause =
            "With memory planning the compiler places unpinned buffers by lifetime, and stops if it finds "
            "no room.";
        if (const Lifetimes* lifetimes = lifetimesOf(kernel_)) {
            const Peak peak = lifetimes->peak(outcome_, id_);
            if (peak.step >= 0) {
                problem.cause += Message("Up to {} of {} may be live at once, on line {}.", formatSize(peak.bytes),
                                         formatSize(limit), kernel_.trace->steps[peak.step].where.line);
            }
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    const Kernel& kernel_;
    PoolId id_;
    const Pool& pool_;
    Unpinned rule_;
    Outcome& outcome_;
    /// Those that take room.
    std::vector<Block*> blocks_;
    /// Where the unpinned blocks begin.
    Bytes start_ = 0;
};

}  // namespace

void Policy::place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const {
    for (Block& block : outcome.blocks) {
        resolve(kernel, plan.choices[block.storage], block);
    }
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        PoolWork(kernel, pool, unpinnedIn(kernel, pool), outcome).run();
        checkSharing(kernel, PlannerRules(kernel), pool, outcome);
    }
}

Unpinned unpinnedIn(const Kernel& kernel, PoolId pool) {
    if (kernel.hasSetting(kPlanning)) {
        return Unpinned::Planned;
    }
    return kernel.pools[pool].name == "UB" ? Unpinned::AfterHighestPin : Unpinned::FromZero;
}

const search::UnpinnedRule& Policy::unpinnedRule(const Kernel& kernel, PoolId pool) const {
    const Unpinned rule = unpinnedIn(kernel, pool);
    return rule == Unpinned::Planned    ? search::plannerRule()
           : rule == Unpinned::FromZero ? search::fromZeroRule()
                                        : search::afterHighestPinRule();
}

Bytes Policy::safeCapacity(const Kernel& kernel, PoolId pool) const {
    const Pool& memory = kernel.pools[pool];
    const Region* temporaries = temporariesOf(memory);
    return temporaries != nullptr         ? temporaries->range.begin
           : kernel.hasSetting(kPlanning) ? plannersLimit(memory)
                                          : memory.capacity;
}

/// An operation may not use its scratch to the end. The planner, though, stops if it finds no room for it.
bool Policy::mayOverflow(const Kernel& kernel, StorageId storage) const {
    return kernel.storages[storage].hidden && !kernel.hasSetting(kPlanning);
}

bool Policy::mayShare(const Kernel& kernel, StorageId a, StorageId b) const {
    return neverLiveTogether(kernel, PlannerRules(kernel), a, b);
}

std::string Policy::describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const {
    bool pins = false;
    bool unpinned = false;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        pins = pins || (!block.dropped && block.pinned);
        unpinned = unpinned || (!block.dropped && !block.pinned);
    }
    if (!unpinned) {
        return {};
    }
    const Unpinned rule = unpinnedIn(kernel, pool);
    if (rule == Unpinned::Planned) {
        return "memory planning is on: unpinned buffers are an estimate, since the compiler may reuse space";
    }
    if (!pins) {
        return "no pins: end to end, in order of first use";
    }
    return rule == Unpinned::FromZero ? "unpinned buffers start at 0, on top of the pins: pin all or none"
                                      : "unpinned buffers follow the highest pin";
}

}  // namespace tileplan::tilelang_ascend
