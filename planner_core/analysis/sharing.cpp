#include "planner_core/analysis/sharing.h"

#include <algorithm>
#include <map>

#include "planner_core/analysis/aliases.h"
#include "planner_core/analysis/clobber.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {

namespace {

/// The most pairs of one pool that are followed through the trace, so that a drag stays quick.
constexpr int kFollowedPairs = 5000;

class SharingCheck {
public:
    SharingCheck(const Kernel& kernel, const SharingRules& rules, PoolId pool, Outcome& outcome)
        : kernel_(kernel), rules_(rules), pool_(pool), outcome_(outcome), lifetimes_(lifetimesOf(kernel)) {}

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
            report(unknownLifetimesProblem(
                {kernel_, *outcome_.blockOf(lower.storage), *outcome_.blockOf(higher.storage)}));
        }
        if (overlaps.count > 0 && lifetimes_ != nullptr) {
            for (const View& view : findViews(kernel_, outcome_, pool_)) {
                views_.emplace(view.name->storage, ViewedData{view.host, lifeThrough(kernel_, view)});
            }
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

    struct ViewedData {
        const Block* host = nullptr;
        Life life;
    };

    void report(Diagnostic problem) {
        for (const StorageId id : problem.storages) {
            if (!outcome_.blockOf(id)->pinned) {
                problem.cause += rules_.explainUnpinned(id);
            }
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    /// The steps outside which a storage can trouble no other.
    ByteRange timeOf(StorageId id, bool bothCores) const {
        const Life& life = lifetimes_->of(id);
        if (life.ranges.empty() || bothCores) {
            return {0, life.ranges.empty() ? 0 : kMaxBytes};
        }
        return {life.ranges.front().first, std::max(life.ranges.back().end, rules_.compilersSpan(life).end)};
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
        if (neverLiveTogether(kernel_, rules_, a.storage, b.storage)) {
            return true;
        }
        if (errors_ == kListedOverlaps || ++followed_ > kFollowedPairs) {
            report(uncheckedPairsProblem({kernel_, a, b}));
            return false;
        }
        if (std::optional<Diagnostic> problem = sureFault(a, b)) {
            ++errors_;
            report(std::move(*problem));
        } else if (auto doubt = doubts_ < kListedOverlaps ? possibleFault(a, b) : std::nullopt) {
            ++doubts_;
            report(std::move(*doubt));
        }
        return true;
    }

    Tenant tenantOf(const Block& block) const { return {block.storage, lifetimes_->of(block.storage), *block.range()}; }

    /// A view loses data only to a buffer that writes over its host.
    std::optional<Clobber> possibleClobber(const Pair& pair) const {
        const auto view = views_.find(pair.victim.storage);
        if (view == views_.end()) {
            return findPossibleClobber(*kernel_.trace, tenantOf(pair.victim), tenantOf(pair.writer));
        }
        const auto& [host, life] = view->second;
        return host == &pair.writer
                   ? std::nullopt
                   : findPossibleClobber(*kernel_.trace, {host->storage, life, *host->range()}, tenantOf(pair.writer));
    }

    std::optional<Diagnostic> sureFault(const Block& a, const Block& b) const {
        const bool refused = rules_.refuses(tenantOf(a).life, tenantOf(b).life);
        if (!refused && mayBeOneBuffer(kernel_, a, b)) {
            return std::nullopt;
        }
        for (const Pair& pair : {Pair{kernel_, a, b}, Pair{kernel_, b, a}}) {
            if (const auto clobber = findSureClobber(*kernel_.trace, tenantOf(pair.victim), tenantOf(pair.writer))) {
                return clobberProblem(pair, *clobber, Severity::Error);
            }
        }
        return refused ? std::optional(rules_.refusalProblem({kernel_, a, b}, Severity::Error)) : std::nullopt;
    }

    std::optional<Diagnostic> possibleFault(const Block& a, const Block& b) const {
        const Pair pairs[] = {{kernel_, a, b}, {kernel_, b, a}};
        for (const Pair& pair : pairs) {
            if (const auto clobber = possibleClobber(pair)) {
                return clobberProblem(pair, *clobber, Severity::Doubt);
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
        if (rules_.compilersSpan(tenantOf(a).life).meets(rules_.compilersSpan(tenantOf(b).life))) {
            return rules_.refusalProblem(pairs[0], Severity::Doubt);
        }
        return std::nullopt;
    }

    const Kernel& kernel_;
    const SharingRules& rules_;
    PoolId pool_;
    Outcome& outcome_;
    const Lifetimes* lifetimes_;
    /// By the view.
    std::map<StorageId, ViewedData> views_;
    std::size_t errors_ = 0;
    std::size_t doubts_ = 0;
    int followed_ = 0;
};

}  // namespace

bool neverLiveTogether(const Kernel& kernel, const SharingRules& rules, StorageId a, StorageId b) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (lifetimes == nullptr || lifetimes->liveTogether(a, b) || !kernel.trace->gaps.empty()) {
        return false;
    }
    return !rules.compilersSpan(lifetimes->of(a)).meets(rules.compilersSpan(lifetimes->of(b)));
}

void checkSharing(const Kernel& kernel, const SharingRules& rules, PoolId pool, Outcome& outcome) {
    SharingCheck(kernel, rules, pool, outcome).run();
}

}  // namespace tileplan
