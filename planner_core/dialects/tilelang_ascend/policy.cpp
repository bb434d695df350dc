#include "planner_core/dialects/tilelang_ascend/policy.h"

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/planner.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/placement/overlaps.h"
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
        const ByteRange range{*block.offset, *block.offset + block.bytes.value_or(0)};
        if (range.end > pool_.capacity) {
            Diagnostic problem = overCapacityProblem(kernel_, block);
            problem.cause = explainSize(storageOf(block), block.versions) + whyThere(block);
            if (storageOf(block).hidden) {
                problem.code = Code::ReservedRegion;
                problem.severity = entryOf(problem.code).severity;
                problem.cause +=
                    Message("It is scratch for {}, which may touch only a part of it.", storageOf(block).hiddenReason);
            } else if (range.end <= roundUp(pool_.capacity, kKiB)) {
                problem.cause +=
                    "The compiler does not check this. The last 256 B of the memory exist, so the kernel "
                    "may run, but they lie outside the buffer that its generated code sets up.";
            } else {
                problem.cause += "The compiler does not check this; the kernel faults when it runs.";
            }
            outcome_.diagnostics.push_back(std::move(problem));
            return;
        }
        for (const Region& region : pool_.reserved) {
            if (region.range.overlaps(range) && !storageOf(block).hidden && ++claimed_ <= kListedOverlaps) {
                warnOfRegion(block, region);
            }
        }
    }

    void warnOfRegion(const Block& block, const Region& region) {
        const bool library = pool_.name == "UB";
        Diagnostic problem = problemOf(
            kernel_, block.storage, library ? Code::ReservedRegion : Code::HiddenL0Use,
            Message("{} reaches into {}, which {}", describeBlock(kernel_, block), formatRange(region.range),
                    library ? "some library calls use as scratch"
                            : Message("{} uses without declaring it", region.claimant)),
            library
                ? "The compiler does not keep these bytes free. A call that uses them overwrites them, with no message."
                : "T.gemm_v0 moves its operands through L0A and L0B from address 0. Whatever those bytes hold "
                  "when it is called is lost.");
        problem.where = pinPosition(storageOf(block));
        problem.range = region.range.intersection(*block.range());
        outcome_.diagnostics.push_back(std::move(problem));
    }

    void checkEstimate() {
        Diagnostic problem{.code = Code::MayNotFit, .pool = id_};
        Bytes end = 0;
        for (const Block* block : blocks_) {
            if (!block->pinned && block->bytes > pool_.capacity) {
                // No reuse can help it.
                outcome_.diagnostics.push_back(overCapacityProblem(kernel_, *block));
            } else if (!block->pinned && block->range() && block->range()->end > pool_.capacity) {
                problem.storages.push_back(block->storage);
                end = block->range()->end;
            }
        }
        if (problem.storages.empty()) {
            return;
        }
        problem.where = kernel_.storages[problem.storages.front()].where;
        problem.range = ByteRange{pool_.capacity, end};
        problem.message = Message("{} fits only if the compiler reuses space: end to end it takes {}, {} too much",
                                  pool_.name, formatSize(end), formatSize(end - pool_.capacity));
        problem.cause =
            "With memory planning the compiler places unpinned buffers by lifetime, and stops if it finds "
            "no room.";
        if (const Lifetimes* lifetimes = lifetimesOf(kernel_)) {
            const Peak peak = lifetimes->peak(outcome_, id_);
            if (peak.step >= 0) {
                problem.cause += Message("Up to {} of {} may be live at once, on line {}.", formatSize(peak.bytes),
                                         formatSize(pool_.capacity), kernel_.trace->steps[peak.step].where.line);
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
    std::size_t claimed_ = 0;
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

/// Scratch that passes the end gives only a warning. The planner, though, stops if it finds no room for it.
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
