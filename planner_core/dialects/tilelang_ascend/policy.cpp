#include "planner_core/dialects/tilelang_ascend/policy.h"

#include "planner_core/analysis/wait_problems.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/planner.h"
#include "planner_core/dialects/tilelang_ascend/planner_pin_search.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang_ascend {

namespace {

/// All of a block but the offset of an unpinned one.
void resolve(const Kernel& kernel, const Plan& plan, Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    const Choice& choice = plan.choices[block.storage];
    block.versions = choice.versions.value_or(storage.ownership.stages);
    block.bytes = bytesFor(storage, block.versions);
    block.dropped = !storage.used;
    block.pinned = (choice.offset || choice.offsetState == EntryState::Unknown) &&
                   !(plan.mapUnsound && storage.entries.offsetIgnored);
    block.offset = block.pinned ? choice.offset : storage.address.fixedOffset;
    block.exact = !block.pinned || block.offset;
    if (block.offset && kernel.hasSetting(kPlanning)) {
        block.offset = roundUp(*block.offset, kBlockBytes);
    }
}

/// Lays out one pool, and reports all that is wrong in it.
class PoolWork {
public:
    PoolWork(const Kernel& kernel, PoolId id, Outcome& outcome)
        : kernel_(kernel), id_(id), pool_(kernel.pools[id]), rule_(unpinnedIn(kernel, id)), outcome_(outcome) {
        for (const int index : outcome.pools[id].blocks) {
            Block& block = outcome.blocks[index];
            if (isPtoScratch(storageOf(block))) {
                ptoScratch_ = &block;
            } else if (!block.dropped && !isStaging(storageOf(block))) {
                blocks_.push_back(&block);
            }
        }
    }

    void run(const Plan& plan) {
        outcome_.pools[id_].placed = true;
        stackUnpinned();
        if (rule_ == Unpinned::Planned && !std::ranges::all_of(blocks_, &Block::pinned)) {
            others_ = runPlanner(kernel_, plan, id_, blocks_, outcome_);
        }
        std::vector<const Block*> tenants(blocks_.begin(), blocks_.end());
        if (ptoScratch_ != nullptr) {
            placePtoScratch();
            blocks_.push_back(ptoScratch_);
        }
        std::vector<Block> reaches;
        for (const Block* block : blocks_) {
            checkSize(*block);
            if (const std::optional<Starts> starts = startsOf(*block)) {
                checkPlace(*block, *starts);
            }
            reaches.push_back(reachOf(*block));
        }
        checkReserved(kernel_, id_, reaches, outcome_);
        checkSharing(kernel_, plan, PlannerRules(kernel_), tenants, others_.overlaps, outcome_);
        checkWaits(kernel_, plan, tenants, others_.places, others_.overlaps, outcome_);
    }

private:
    const Storage& storageOf(const Block& block) const { return kernel_.storages[block.storage]; }

    /// Nothing if it has no place, or only an estimate for which another problem stands.
    std::optional<Starts> startsOf(const Block& block) const {
        if (block.exact && block.offset) {
            return Starts{*block.offset, *block.offset, *block.offset};
        }
        const auto found = others_.starts.find(block.storage);
        return found == others_.starts.end() ? std::nullopt : std::optional(found->second);
    }

    /// The block, as wide as all the places that it may have.
    Block reachOf(Block block) const {
        if (const std::optional<Starts> starts = startsOf(block); starts && block.bytes) {
            block.offset = starts->lowest;
            *block.bytes += starts->highest - starts->lowest;
        }
        return block;
    }

    /// With memory planning, this stands only where the planner cannot be followed.
    void stackUnpinned() {
        std::optional<Bytes> next = 0;
        std::vector<Block*> unpinned;
        for (Block* block : blocks_) {
            if (!block->pinned) {
                unpinned.push_back(block);
            } else if (rule_ != Unpinned::FromZero) {
                next = next && block->range() ? std::optional(std::max(*next, block->range()->end)) : std::nullopt;
            }
        }
        start_ = next.value_or(0);
        // Past a size or a pin that is not known, the rest can only lie higher than they are drawn.
        bool exact = next && rule_ != Unpinned::Planned;
        Bytes offset = start_;
        for (Block* block : unpinned) {
            block->offset = offset;
            block->exact = exact;
            exact = exact && block->bytes;
            offset = std::min(roundUp(offset + block->bytes.value_or(0), kBlockBytes), kMaxBytes);
        }
        if (rule_ != Unpinned::Planned && unpinned.size() > 1 && kernel_.hasSetting(kOrderUnsure)) {
            allowAnyOrder(unpinned, exact);
        }
    }

    /// For blocks that lie end to end. `known` says that their start and their sizes are.
    void allowAnyOrder(const std::vector<Block*>& stacked, bool known) {
        Bytes bits = start_;
        for (Block* block : stacked) {
            block->exact = false;
            bits |= block->bytes.value_or(0);
        }
        if (!known) {
            return;
        }
        const ByteRange stack{start_, stacked.back()->range()->end};
        for (const Block* block : stacked) {
            others_.starts[block->storage] = {start_, stack.end - *block->bytes, bits};
        }
        // Each may lie on the start of any pin within the stack.
        for (const Block* pin : blocks_) {
            for (auto block = stacked.begin(); pin->pinned && pin->range() && pin->range()->overlaps(stack) &&
                                               block != stacked.end() && std::ssize(others_.overlaps) <= kFollowedPairs;
                 ++block) {
                others_.overlaps.emplace_back(*pin, **block).second.offset = pin->offset;
            }
        }
    }

    /// PTO's code generator puts it above the highest buffer.
    void placePtoScratch() {
        Starts starts{0};
        Bytes drawn = 0;
        bool known = true;
        for (const Block* block : blocks_) {
            const std::optional<Starts> own = block->bytes ? startsOf(*block) : std::nullopt;
            known = known && own;
            starts.lowest = std::max(starts.lowest, own ? roundUp(own->lowest + *block->bytes, kBlockBytes) : 0);
            starts.highest = std::max(starts.highest, own ? roundUp(own->highest + *block->bytes, kBlockBytes) : 0);
            drawn = std::max(drawn, roundUp(block->range().value_or(ByteRange{}).end, kBlockBytes));
        }
        starts.lowest = rule_ == Unpinned::Planned ? starts.lowest : drawn;
        ptoScratch_->offset = drawn;
        ptoScratch_->exact = known && starts.lowest == starts.highest;
        if (known) {
            others_.starts[ptoScratch_->storage] = starts;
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
        if (&block == ptoScratch_) {
            return Message("It is scratch for {}, which the PTO back end puts above the highest buffer.",
                           storageOf(block).hiddenReason);
        }
        if (rule_ == Unpinned::Planned) {
            return "The memory planner put it there.";
        }
        return start_ > 0 ? Message(
                                "Unpinned buffers lie end to end from the highest pinned end, {}; no hole "
                                "below it is used.",
                                formatHex(start_))
                          : "Without memory planning, unpinned buffers lie end to end and no space is reused.";
    }

    void checkPlace(const Block& block, const Starts& starts) {
        constexpr Phrase kOpenOrder = "Whether it starts there depends on the order that the compiler takes.";
        if (starts.bits % pool_.alignment != 0) {
            Block misplaced = block;
            misplaced.offset = *block.offset % pool_.alignment != 0 ? *block.offset : starts.bits % pool_.alignment;
            Diagnostic& problem = outcome_.diagnostics.emplace_back(misalignedProblem(kernel_, misplaced));
            problem.cause += whyThere(block) + (block.exact ? "" : kOpenOrder);
            problem.severity = block.exact ? Severity::Error : Severity::Doubt;
        }
        // Blocks that lie end to end reach as far in any order, so those that are drawn past the end stand for all.
        Block highest = block;
        highest.offset = rule_ == Unpinned::Planned ? starts.highest : block.offset;
        const Bytes bytes = block.bytes.value_or(0);
        if (*highest.offset + bytes <= pool_.capacity) {
            return;
        }
        Diagnostic problem = overCapacityProblem(kernel_, highest);
        problem.cause = explainSize(storageOf(block), block.versions) + whyThere(block);
        if (kernel_.policy->mayOverflow(kernel_, block.storage)) {
            problem.severity = Severity::Doubt;
            problem.cause +=
                Message("It is scratch for {}, which may touch only a part of it.", storageOf(block).hiddenReason);
        } else if (starts.lowest + bytes <= pool_.capacity && (rule_ == Unpinned::Planned || fitsButForScratch())) {
            problem.severity = Severity::Doubt;
            problem.cause += kOpenOrder;
        } else {
            problem.cause += "The compiler does not check this; the kernel faults when it runs.";
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    /// Whether the stack stays within the pool if the compiler's scratch comes last.
    bool fitsButForScratch() const {
        Bytes end = start_;
        for (auto block = blocks_.begin(); block != blocks_.end() && end <= pool_.capacity; ++block) {
            const bool counts = !(*block)->pinned && !kernel_.policy->mayOverflow(kernel_, (*block)->storage);
            end += counts ? (*block)->bytes.value_or(0) : 0;
        }
        return end <= pool_.capacity;
    }

    const Kernel& kernel_;
    PoolId id_;
    const Pool& pool_;
    Unpinned rule_;
    Outcome& outcome_;
    /// Those that take room.
    std::vector<Block*> blocks_;
    Block* ptoScratch_ = nullptr;
    Alternatives others_;
    /// Where the unpinned blocks begin.
    Bytes start_ = 0;
};

}  // namespace

void Policy::place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const {
    for (Block& block : outcome.blocks) {
        resolve(kernel, plan, block);
    }
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        PoolWork(kernel, pool, outcome).run(plan);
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
    return rule == Unpinned::Planned    ? linearScanRule()
           : rule == Unpinned::FromZero ? search::fromZeroRule()
                                        : search::afterHighestPinRule();
}

/// An operation may not use `tmp_ub` and its like to the end, whereas a temporary of `T.Parallel` is written whole. The
/// planner, though, stops if it finds no room for either.
bool Policy::mayOverflow(const Kernel& kernel, StorageId storage) const {
    const Storage& buffer = kernel.storages[storage];
    return buffer.hidden && buffer.name.starts_with("tmp_ub") && !kernel.hasSetting(kPlanning);
}

/// The compiler does not know of a gemm's bytes, so only our lifetimes count for those.
bool Policy::mayShare(const Kernel& kernel, StorageId a, StorageId b) const {
    const Storage& one = kernel.storages[a];
    const Storage& other = kernel.storages[b];
    if (isStaging(one) || isStaging(other)) {
        return !hasLifetimes(kernel) || !lifetimesOf(kernel)->liveTogether(a, b);
    }
    return !isPtoScratch(one) && !isPtoScratch(other) && neverLiveTogether(kernel, PlannerRules(kernel), a, b);
}

std::string Policy::describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const {
    bool pins = false;
    bool unpinned = false;
    bool exact = true;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (!block.dropped && !isStaging(kernel.storages[block.storage])) {
            (block.pinned ? pins : unpinned) = true;
            exact = exact && block.exact;
        }
    }
    if (!unpinned) {
        return {};
    }
    const Unpinned rule = unpinnedIn(kernel, pool);
    if (rule == Unpinned::Planned) {
        return exact ? translated("memory planning is on: fresh space first, then the first freed block that fits")
                     : translated("memory planning is on: some offsets are estimates, or differ from run to run");
    }
    if (!pins) {
        return translated("no pins: end to end, in order of first use");
    }
    return rule == Unpinned::FromZero ? translated("unpinned buffers start at 0, on top of the pins: pin all or none")
                                      : translated("unpinned buffers follow the highest pin");
}

}  // namespace tileplan::tilelang_ascend
