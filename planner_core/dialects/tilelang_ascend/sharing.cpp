#include "planner_core/dialects/tilelang_ascend/sharing.h"

#include "planner_core/analysis/clobber.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/sharing_problems.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang_ascend {

namespace {

/// The most pairs of one pool that are followed through the trace, so that a drag stays quick.
constexpr int kFollowedPairs = 5000;

/// From a storage's first use to its last: all that the compiler's planner knows of it.
StepRange usedSpan(const Life& life) {
    return life.touches.empty() ? StepRange{} : StepRange{life.touches.front().step, life.touches.back().step + 1};
}

int loopsAround(const Trace& trace, int step) {
    int loops = 0;
    for (int scope = trace.steps[step].scope; scope >= 0; scope = trace.scopes[scope].parent) {
        loops += trace.scopes[scope].kind == TraceScope::Kind::Loop ? 1 : 0;
    }
    return loops;
}

/// The planner keeps a buffer whose last use is in a deeper loop than its first for longer, at worst to the end.
StepRange plannersSpan(const Trace& trace, const Life& life) {
    StepRange span = usedSpan(life);
    if (span.end > 0 && loopsAround(trace, span.end - 1) > loopsAround(trace, span.first)) {
        span.end = static_cast<int>(trace.steps.size());
    }
    return span;
}

bool meet(StepRange a, StepRange b) {
    return std::max(a.first, b.first) < std::min(a.end, b.end);
}

class SharingCheck {
public:
    SharingCheck(const Kernel& kernel, PoolId pool, Outcome& outcome)
        : kernel_(kernel), pool_(pool), outcome_(outcome), lifetimes_(lifetimesOf(kernel)) {}

    void run() {
        std::vector<Span> byAddress;
        for (const int index : outcome_.pools[pool_].blocks) {
            const Block& block = outcome_.blocks[index];
            if (!block.dropped && block.exact && block.range()) {
                byAddress.push_back({block.storage, block.space, *block.range()});
            }
        }
        const Overlaps overlaps = findOverlaps(byAddress, lifetimes_ != nullptr ? 0 : kListedOverlaps);
        for (const auto& [lower, higher] : overlaps.pairs) {
            outcome_.diagnostics.push_back(unknownLifetimesProblem(
                {kernel_, *outcome_.blockOf(lower.storage), *outcome_.blockOf(higher.storage)}));
        }
        if (overlaps.count > 0 && lifetimes_ != nullptr) {
            sweep(std::move(byAddress), overlaps.count);
        }
    }

private:
    /// A block, with its extent along the axis that is swept and along the other one.
    struct Box {
        ByteRange along;
        ByteRange across;
        const Block* block = nullptr;
    };

    /// The steps outside which a storage can trouble no other.
    ByteRange timeOf(StorageId id, bool bothCores) const {
        const Life& life = lifetimes_->of(id);
        if (life.ranges.empty() || bothCores) {
            return {0, life.ranges.empty() ? 0 : kMaxBytes};
        }
        const int end = kernel_.hasSetting(kPlanning) ? plannersSpan(*kernel_.trace, life).end : 0;
        return {life.ranges.front().first, std::max(life.ranges.back().end, end)};
    }

    /// Visits the pairs that meet in both address and time, sweeping along the axis on which fewer of them meet.
    void sweep(std::vector<Span> spans, std::int64_t meetInAddress) {
        const auto any = [&](bool Life::* core) {
            return std::ranges::any_of(spans, [&](const Span& span) { return lifetimes_->of(span.storage).*core; });
        };
        const bool bothCores = any(&Life::onCube) && any(&Life::onVector);
        std::vector<Box> boxes;
        for (Span& span : spans) {
            boxes.push_back({span.range, timeOf(span.storage, bothCores), outcome_.blockOf(span.storage)});
            span.range = boxes.back().across;
        }
        if (findOverlaps(std::move(spans), 0).count < meetInAddress) {
            std::ranges::for_each(boxes, [](Box& box) { std::swap(box.along, box.across); });
        }
        std::ranges::stable_sort(boxes, {}, [](const Box& box) { return box.along.begin; });
        for (auto one = boxes.begin(); one != boxes.end(); ++one) {
            for (auto other = one + 1; other != boxes.end() && other->along.begin < one->along.end; ++other) {
                if (one->across.overlaps(other->across) && !check(*one->block, *other->block)) {
                    return;
                }
            }
        }
    }

    /// False once no more pairs are to be checked.
    bool check(const Block& a, const Block& b) {
        if (neverLiveTogether(kernel_, a.storage, b.storage)) {
            return true;
        }
        if (errors_ == kListedOverlaps || ++followed_ > kFollowedPairs) {
            outcome_.diagnostics.push_back(uncheckedPairsProblem({kernel_, a, b}, errors_ > 0));
            return false;
        }
        if (std::optional<Diagnostic> problem = sureFault(a, b)) {
            ++errors_;
            outcome_.diagnostics.push_back(std::move(*problem));
        } else if (auto doubt = warnings_ < kListedOverlaps ? possibleFault(a, b) : std::nullopt) {
            ++warnings_;
            outcome_.diagnostics.push_back(std::move(*doubt));
        }
        return true;
    }

    Tenant tenantOf(const Block& block) const { return {lifetimes_->of(block.storage), *block.range()}; }

    std::optional<Diagnostic> sureFault(const Block& a, const Block& b) const {
        const bool refused = kernel_.hasSetting(kPlanning) && !kernel_.hasSetting(kPlanningUnsure) &&
                             meet(usedSpan(tenantOf(a).life), usedSpan(tenantOf(b).life));
        for (const Pair& pair : {Pair{kernel_, a, b}, Pair{kernel_, b, a}}) {
            if (refused || a.range() != b.range()) {
                if (const auto clobber =
                        findSureClobber(*kernel_.trace, tenantOf(pair.victim), tenantOf(pair.writer))) {
                    return clobberProblem(pair, *clobber, Severity::Error);
                }
            }
        }
        return refused ? std::optional(plannerProblem({kernel_, a, b}, Severity::Error)) : std::nullopt;
    }

    std::optional<Diagnostic> possibleFault(const Block& a, const Block& b) const {
        const Pair pairs[] = {{kernel_, a, b}, {kernel_, b, a}};
        for (const Pair& pair : pairs) {
            if (const auto clobber = findPossibleClobber(tenantOf(pair.victim), tenantOf(pair.writer))) {
                return clobberProblem(pair, *clobber, Severity::Warning);
            }
        }
        for (const Pair& pair : pairs) {
            const Tenant victim = tenantOf(pair.victim);
            const Tenant writer = tenantOf(pair.writer);
            if (const auto clobber = findShiftedOperands(victim, writer)) {
                return shiftedOperandsProblem(pair, *clobber);
            }
            if (victim.life.onCube && writer.life.onVector) {
                return twoCoresProblem(pair);
            }
        }
        if (kernel_.hasSetting(kPlanning) &&
            meet(plannersSpan(*kernel_.trace, tenantOf(a).life), plannersSpan(*kernel_.trace, tenantOf(b).life))) {
            return plannerProblem(pairs[0], Severity::Warning);
        }
        return std::nullopt;
    }

    const Kernel& kernel_;
    PoolId pool_;
    Outcome& outcome_;
    const Lifetimes* lifetimes_;
    std::size_t errors_ = 0;
    std::size_t warnings_ = 0;
    int followed_ = 0;
};

}  // namespace

bool neverLiveTogether(const Kernel& kernel, StorageId a, StorageId b) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (lifetimes == nullptr || lifetimes->liveTogether(a, b) || kernel.hasSetting(kPartialTrace)) {
        return false;
    }
    return !kernel.hasSetting(kPlanning) ||
           !meet(plannersSpan(*kernel.trace, lifetimes->of(a)), plannersSpan(*kernel.trace, lifetimes->of(b)));
}

void checkPlannersWay(const Kernel& kernel, PoolId pool, Outcome& outcome) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    std::vector<std::pair<StepRange, const Block*>> queue;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (lifetimes != nullptr && !block.dropped && block.range()) {
            queue.emplace_back(plannersSpan(*kernel.trace, lifetimes->of(block.storage)), &block);
        }
    }
    std::ranges::stable_sort(queue, {}, [](const auto& entry) { return entry.first.first; });
    auto pins = queue;
    std::erase_if(pins, [](const auto& entry) { return !entry.second->pinned; });

    // The planner takes buffers by first use, and tries each unpinned one just above all that it has placed so far.
    Bytes top = 0;
    for (const auto& [span, block] : queue) {
        const ByteRange tried = block->pinned ? *block->range() : ByteRange{top, top + *block->bytes};
        top = std::max(top, tried.end);
        for (auto pin = pins.begin(); !block->pinned && pin != pins.end() && pin->first.first < span.end; ++pin) {
            if (meet(pin->first, span) && pin->second->range()->overlaps(tried)) {
                Diagnostic problem = problemOf(
                    kernel, block->storage, Code::PinInTheWay,
                    Message("the memory planner tries {} at {}, where {} is pinned, and may find no other room",
                            kernel.storages[block->storage].name, formatHex(tried.begin),
                            describeBlock(kernel, *pin->second)),
                    "It then looks only among bytes that it has freed or skipped, and stops if they are too few. "
                    "Pinning "
                    "the whole pool avoids that; a plan that is exported or written does so.");
                problem.storages.push_back(pin->second->storage);
                outcome.diagnostics.push_back(std::move(problem));
                return;
            }
        }
    }
}

void checkSharing(const Kernel& kernel, PoolId pool, Outcome& outcome) {
    SharingCheck(kernel, pool, outcome).run();
}

}  // namespace tileplan::tilelang_ascend
