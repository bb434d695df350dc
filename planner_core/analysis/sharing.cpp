#include "planner_core/analysis/sharing.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/analysis/aliases.h"
#include "planner_core/analysis/clobber.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {

namespace {

class SharingCheck {
public:
    SharingCheck(const Kernel& kernel, const SharingRules& rules, Outcome& outcome)
        : kernel_(kernel), rules_(rules), outcome_(outcome), lifetimes_(lifetimesOf(kernel)) {}

    void run(std::span<const Block* const> blocks, std::span<const std::pair<Block, Block>> possible) {
        std::vector<Span> byAddress;
        for (const Block* block : blocks) {
            if (block->exact && block->range()) {
                byAddress.push_back({block->storage, block->space, *block->range()});
            }
        }
        const Overlaps overlaps = findOverlaps(byAddress, lifetimes_ != nullptr ? 0 : kListedOverlaps);
        for (const auto& [lower, higher] : overlaps.pairs) {
            checkWithoutLifetimes({kernel_, *outcome_.blockOf(lower.storage), *outcome_.blockOf(higher.storage)});
        }
        if (overlaps.count > 0 && lifetimes_ != nullptr) {
            for (const View& view : findViews(kernel_, outcome_, kernel_.storages[blocks.front()->storage].pool)) {
                views_.emplace(view.name->storage, ViewedData{view.host, lifeThrough(kernel_, view)});
            }
            checkMeetings(byAddress, overlaps.count);
        }
        std::set<StoragePair> doubted;
        for (const auto& [a, b] : possible) {
            const std::size_t before = outcome_.diagnostics.size();
            if (doubts_ == kListedOverlaps || doubted.contains(std::minmax(a.storage, b.storage))) {
                continue;
            }
            if (lifetimes_ == nullptr) {
                checkWithoutLifetimes({kernel_, a, b});
            } else if (!check(a, b)) {
                return;
            }
            if (outcome_.diagnostics.size() > before) {
                doubted.insert(std::minmax(a.storage, b.storage));
                outcome_.diagnostics.back().cause += "They lie so only in some orders that the compiler may take.";
            }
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
        // Of two with no pin, the later came to lie on the other.
        StorageId unpinned = kNoStorage;
        for (const StorageId id : problem.storages) {
            unpinned = outcome_.blockOf(id)->pinned ? unpinned : std::max(unpinned, id);
        }
        if (unpinned != kNoStorage) {
            problem.cause += rules_.explainUnpinned(unpinned);
        }
        outcome_.diagnostics.push_back(std::move(problem));
    }

    /// Whether the compiler put one on the other's bytes because it counts one as dead.
    bool isReuse(const Block& a, const Block& b) const {
        return rules_.placesByLifetime() && !(a.pinned && b.pinned) && !rules_.refusal(a.storage, b.storage);
    }

    std::optional<Severity> refusalOf(const Block& a, const Block& b) const {
        return a.pinned && b.pinned ? rules_.refusal(a.storage, b.storage) : std::nullopt;
    }

    void checkWithoutLifetimes(const Pair& pair) {
        if (refusalOf(pair.victim, pair.writer) == Severity::Error) {
            report(rules_.refusalProblem(pair, Severity::Error));
        } else if (!isReuse(pair.victim, pair.writer)) {
            ++doubts_;
            report(unknownLifetimesProblem(pair));
        }
    }

    /// Checks the pairs that meet in address and in time: by our lifetimes, and then the pins by the compiler's.
    void checkMeetings(const std::vector<Span>& spans, std::int64_t meetInAddress) {
        const auto any = [&](bool Life::* core) {
            return std::ranges::any_of(spans, [&](const Span& span) { return lifetimes_->of(span.storage).*core; });
        };
        const bool bothCores = any(&Life::onCube) && any(&Life::onVector);
        const auto stepsOf = [&](const Block& block) {
            const std::vector<StepRange>& ranges = lifetimes_->of(block.storage).ranges;
            return ranges.empty() ? ByteRange{}
                   : bothCores    ? ByteRange{0, kMaxBytes}
                                  : ByteRange{ranges.front().first, ranges.back().end};
        };
        const auto spanOf = [&](const Block& block) {
            return block.pinned ? rules_.compilersSpan(block.storage) : ByteRange{};
        };
        const auto checkFirst = [&](const Block& a, const Block& b) { return check(a, b); };
        const auto checkRest = [&](const Block& a, const Block& b) {
            return stepsOf(a).overlaps(stepsOf(b)) || check(a, b);
        };
        if (sweep(spans, meetInAddress, stepsOf, checkFirst) && rules_.placesByLifetime()) {
            sweep(spans, meetInAddress, spanOf, checkRest);
        }
    }

    /// Visits the pairs that meet in both address and time, sweeping along the axis on which fewer of them meet. False
    /// once a visit is.
    bool sweep(std::vector<Span> spans, std::int64_t meetInAddress, const auto& timeOf, const auto& visit) {
        std::vector<Box> boxes;
        for (Span& span : spans) {
            const Block* block = outcome_.blockOf(span.storage);
            boxes.push_back({span.range, timeOf(*block), block});
            span.range = boxes.back().across;
        }
        if (findOverlaps(std::move(spans), 0).count < meetInAddress) {
            std::ranges::for_each(boxes, [](Box& box) { std::swap(box.along, box.across); });
        }
        std::erase_if(boxes, [](const Box& box) { return box.along.empty() || box.across.empty(); });
        std::ranges::stable_sort(boxes, {}, [](const Box& box) { return box.along.begin; });
        for (auto one = boxes.begin(); one != boxes.end(); ++one) {
            for (auto other = one + 1; other != boxes.end() && other->along.begin < one->along.end; ++other) {
                if (one->across.overlaps(other->across) && !visit(*one->block, *other->block)) {
                    return false;
                }
            }
        }
        return true;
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
        if (std::optional<Diagnostic> problem = a.exact && b.exact ? sureFault(a, b) : std::nullopt) {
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
        if (isReuse(pair.victim, pair.writer)) {
            // The compiler has seen how its pipelines overlap, and what is never written cannot be lost.
            Life life = lifetimes_->of(pair.victim.storage);
            std::erase_if(life.held, [](const Held& held) { return held.write < 0 || held.read < 0; });
            return findPossibleClobber(*kernel_.trace, {pair.victim.storage, life, *pair.victim.range()},
                                       tenantOf(pair.writer));
        }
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
        const bool refused = refusalOf(a, b) == Severity::Error;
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
            if (victim.life.onCube && writer.life.onVector && !isReuse(a, b)) {
                return twoCoresProblem(pair);
            }
        }
        return refusalOf(a, b) ? std::optional(rules_.refusalProblem(pairs[0], Severity::Doubt)) : std::nullopt;
    }

    const Kernel& kernel_;
    const SharingRules& rules_;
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
    return lifetimes != nullptr && !lifetimes->liveTogether(a, b) && kernel.trace->gaps.empty() && !rules.refusal(a, b);
}

void checkSharing(const Kernel& kernel, const Plan& /*plan*/, const SharingRules& rules,
                  std::span<const Block* const> blocks, std::span<const std::pair<Block, Block>> possible,
                  Outcome& outcome) {
    SharingCheck(kernel, rules, outcome).run(blocks, possible);
}

}  // namespace tileplan
