#include "planner_core/analysis/sharing.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "planner_core/analysis/aliases.h"
#include "planner_core/analysis/clobber.h"
#include "planner_core/base/text.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {

namespace {

/// Whether program order says in which order two lives use their bytes: not so on two cores, or where a pipelined
/// loop keeps versions in flight.
bool followProgramOrder(const Life& a, const Life& b) {
    const auto isInFlight = [](const Held& held) { return held.read < 0; };
    return !(a.onCube && b.onVector) && !(a.onVector && b.onCube) && std::ranges::none_of(a.held, isInFlight) &&
           std::ranges::none_of(b.held, isInFlight);
}

class SharingCheck {
public:
    SharingCheck(const Kernel& kernel, const Plan& plan, const SharingRules& rules, Outcome& outcome)
        : kernel_(kernel), plan_(plan), rules_(rules), outcome_(outcome), lifetimes_(lifetimesOf(kernel)) {}

    void run(std::span<const Block* const> blocks, std::span<const std::pair<Block, Block>> possible) {
        std::vector<Span> byAddress;
        for (const Block* block : blocks) {
            if (block->exact && block->range()) {
                if (const Bytes overhang = rules_.overhang(block->storage); overhang > 0) {
                    *widened_.emplace(block->storage, *block).first->second.bytes += overhang;
                }
                byAddress.push_back({block->storage, block->space, *blockOf(block->storage).range()});
            }
        }
        readTies(byAddress);
        const Overlaps overlaps = findOverlaps(byAddress, lifetimes_ != nullptr ? 0 : kListedOverlaps);
        for (const auto& [lower, higher] : overlaps.pairs) {
            checkWithoutLifetimes({kernel_, blockOf(lower.storage), blockOf(higher.storage)});
        }
        if (overlaps.count > 0 && lifetimes_ != nullptr) {
            for (auto& [id, data] : aliased_) {
                data.life = lifeUnderNames(kernel_, data.names);
            }
            for (const View& view : findViews(kernel_, outcome_, kernel_.storages[blocks.front()->storage].pool)) {
                if (!areOne(*view.name, *view.host)) {
                    views_.emplace(view.name->storage, ViewedData{view.host, lifeThrough(kernel_, view)});
                }
            }
            checkMeetings(byAddress, overlaps.count);
        }
        std::set<StoragePair> doubted;
        for (const auto& [a, b] : possible) {
            const std::size_t before = outcome_.diagnostics.size();
            if (doubts_ == kListedOverlaps || doubted.contains(std::minmax(a.storage, b.storage))) {
                continue;
            }
            if (isTied(Tie::Kind::Apart, a, b)) {
                ++doubts_;
                report(apartProblem({kernel_, a, b}, Severity::Doubt));
            } else if (lifetimes_ == nullptr) {
                checkWithoutLifetimes({kernel_, a, b});
            } else if (!check(a, b)) {
                return;
            }
            if (outcome_.diagnostics.size() > before) {
                doubted.insert(std::minmax(a.storage, b.storage));
                outcome_.diagnostics.back().cause += kInSomeOrders;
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

    /// A storage that has other names.
    struct AliasedData {
        /// Its own block first.
        std::vector<const Block*> names;
        /// The lowest id among them.
        StorageId first = kNoStorage;
        Life life;
    };

    /// As far as its data reaches.
    const Block& blockOf(StorageId id) const {
        const auto found = widened_.find(id);
        return found != widened_.end() ? found->second : *outcome_.blockOf(id);
    }

    bool isTied(Tie::Kind kind, const Block& a, const Block& b) const {
        return plan_.hasTie(kind, a.storage, b.storage);
    }

    /// The same for all names of one piece of data.
    StorageId dataOf(const Block& block) const {
        const auto found = aliased_.find(block.storage);
        return found != aliased_.end() ? found->second.first : block.storage;
    }

    bool areOne(const Block& a, const Block& b) const {
        return dataOf(a) == dataOf(b) || isTied(Tie::Kind::Alias, a, b);
    }

    bool hasNames(const Block& a, const Block& b) const {
        return aliased_.contains(a.storage) || aliased_.contains(b.storage);
    }

    const Life& lifeOf(StorageId id) const {
        const auto found = aliased_.find(id);
        return found != aliased_.end() ? found->second.life : lifetimes_->of(id);
    }

    /// Reports the blocks that are not apart, and gathers the names of each piece of data.
    void readTies(const std::vector<Span>& spans) {
        std::set<StorageId> placed;
        for (auto span = spans.begin(); span != spans.end() && !plan_.ties.empty(); ++span) {
            placed.insert(span->storage);
        }
        std::vector<StoragePair> aliases;
        for (const Tie& tie : plan_.ties) {
            if (tie.first == tie.second || !placed.contains(tie.first) || !placed.contains(tie.second)) {
                continue;
            }
            const Pair pair{kernel_, blockOf(tie.first), blockOf(tie.second)};
            if (tie.kind == Tie::Kind::Alias) {
                aliases.emplace_back(tie.first, tie.second);
            } else if (tie.kind == Tie::Kind::Apart && errors_ < kListedOverlaps &&
                       pair.victim.range()->overlaps(*pair.writer.range())) {
                ++errors_;
                report(apartProblem(pair, Severity::Error));
            }
        }
        for (const std::vector<StorageId>& group : groupsOf(aliases)) {
            for (const StorageId id : group) {
                AliasedData& data = aliased_[id] = {{&blockOf(id)}, group.front()};
                for (const StorageId other : group) {
                    if (other != id) {
                        data.names.push_back(&blockOf(other));
                    }
                }
            }
        }
    }

    void report(Diagnostic problem) {
        // Of two with no pin, the later came to lie on the other.
        StorageId unpinned = kNoStorage;
        for (const StorageId id : problem.storages) {
            unpinned = blockOf(id).pinned ? unpinned : std::max(unpinned, id);
        }
        const Block& lower = *outcome_.blockOf(problem.storages.front());
        if (widened_.contains(lower.storage) && problem.range->begin >= lower.range()->end) {
            problem.cause += Message(
                "The data of {} ends {} past the room that the compiler gives it, because the tile does not fill its "
                "fractals. Make its rows a multiple of 16 and each row a multiple of 32 bytes, or pin the next buffer "
                "higher.",
                kernel_.storages[lower.storage].name, formatSize(rules_.overhang(lower.storage)));
        } else if (unpinned != kNoStorage) {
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
        if (isTied(Tie::Kind::Apart, pair.victim, pair.writer)) {
            return;
        }
        if (refusalOf(pair.victim, pair.writer) == Severity::Error) {
            report(rules_.refusalProblem(pair, Severity::Error));
        } else if (!isReuse(pair.victim, pair.writer) && !areOne(pair.victim, pair.writer) &&
                   !isTied(Tie::Kind::Share, pair.victim, pair.writer)) {
            ++doubts_;
            report(unknownLifetimesProblem(pair));
        }
    }

    /// Checks the pairs that meet in address and in time: by our lifetimes, and then the pins by the compiler's.
    void checkMeetings(const std::vector<Span>& spans, std::int64_t meetInAddress) {
        const auto any = [&](bool Life::* core) {
            return std::ranges::any_of(spans, [&](const Span& span) { return lifeOf(span.storage).*core; });
        };
        const bool bothCores = any(&Life::onCube) && any(&Life::onVector);
        const auto stepsOf = [&](const Block& block) {
            const std::vector<StepRange>& ranges = lifeOf(block.storage).ranges;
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
            const Block* block = &blockOf(span.storage);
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
        if ((!hasNames(a, b) && neverLiveTogether(kernel_, rules_, a.storage, b.storage)) ||
            isTied(Tie::Kind::Apart, a, b)) {
            return true;
        }
        if (errors_ == kListedOverlaps || ++followed_ > kFollowedPairs) {
            report(uncheckedPairsProblem({kernel_, a, b}));
            return false;
        }
        std::optional<Diagnostic> problem = a.exact && b.exact ? sureFault(a, b) : std::nullopt;
        if (!problem && doubts_ < kListedOverlaps) {
            problem = possibleFault(a, b);
        }
        // One problem stands for those that the other names of the two would have.
        const bool isNew = problem && (!hasNames(a, b) || areOne(a, b) ||
                                       judged_.emplace(std::minmax({dataOf(a), dataOf(b)}), problem->severity).second);
        if (isNew) {
            ++(problem->severity == Severity::Error ? errors_ : doubts_);
            report(std::move(*problem));
        }
        return true;
    }

    Tenant tenantOf(const Block& block) const {
        return {aliased_.contains(block.storage) ? kNoStorage : block.storage, lifeOf(block.storage), *block.range()};
    }

    /// A writer is what it does under one name, since each of its others makes a pair of its own.
    Tenant writerOf(const Block& block) const { return {block.storage, lifetimes_->of(block.storage), *block.range()}; }

    std::vector<const Block*> namesOf(const Block& block) const {
        const auto found = aliased_.find(block.storage);
        return found != aliased_.end() ? found->second.names : std::vector{&block};
    }

    bool hasOrder(const Pair& pair) const {
        return followProgramOrder(lifeOf(pair.victim.storage), lifeOf(pair.writer.storage));
    }

    /// As far as whole lives tell. A view loses data only to a buffer that writes over its host.
    std::optional<Clobber> clobberOfLives(const Pair& pair) const {
        if (isReuse(pair.victim, pair.writer)) {
            // The compiler has seen how its pipelines overlap, and what is never written cannot be lost.
            Life life = lifeOf(pair.victim.storage);
            std::erase_if(life.held, [](const Held& held) { return held.write < 0 || held.read < 0; });
            return findPossibleClobber(*kernel_.trace, {tenantOf(pair.victim).storage, life, *pair.victim.range()},
                                       writerOf(pair.writer));
        }
        const auto view = views_.find(pair.victim.storage);
        if (view == views_.end()) {
            return findPossibleClobber(*kernel_.trace, tenantOf(pair.victim), writerOf(pair.writer));
        }
        const auto& [host, life] = view->second;
        return areOne(*host, pair.writer)
                   ? std::nullopt
                   : findPossibleClobber(*kernel_.trace, {host->storage, life, *host->range()}, writerOf(pair.writer));
    }

    std::optional<Clobber> possibleClobber(const Pair& pair) const {
        const std::optional<Clobber> clobber = clobberOfLives(pair);
        return clobber && (views_.contains(pair.victim.storage) || !hasOrder(pair) ||
                           mayLoseData(kernel_, namesOf(pair.victim), pair.writer))
                   ? clobber
                   : std::nullopt;
    }

    /// Though no tie says so. Where the author has named the aliases, only a further view may be one.
    bool mayBeOne(const Block& a, const Block& b) const {
        return hasNames(a, b) ? !lifeOf(a.storage).written || !lifeOf(b.storage).written
                              : mayBeOneBuffer(kernel_, a, b);
    }

    std::optional<Diagnostic> sureFault(const Block& a, const Block& b) const {
        const Pair pairs[] = {{kernel_, a, b}, {kernel_, b, a}};
        const bool refused = refusalOf(a, b) == Severity::Error;
        const bool areTwo = !areOne(a, b) && (refused || !mayBeOne(a, b));
        for (const Pair& pair : pairs) {
            if (const auto clobber = areTwo
                                         ? findSureClobber(*kernel_.trace, tenantOf(pair.victim), writerOf(pair.writer))
                                         : std::nullopt) {
                return clobberProblem(pair, *clobber, Severity::Error);
            }
        }
        for (const Pair& pair : pairs) {
            if (const auto clash = findOperandClash(kernel_, pair.victim, pair.writer);
                clash && clash->kind == OperandClash::Kind::NotInPlace) {
                return operandsProblem(pair, *clash);
            }
            if (const auto clobber = areTwo && hasOrder(pair) && possibleClobber(pair)
                                         ? findLossInRuns(kernel_, namesOf(pair.victim), pair.writer)
                                         : std::nullopt) {
                return clobberProblem(pair, *clobber, Severity::Error);
            }
        }
        return refused ? std::optional(rules_.refusalProblem(pairs[0], Severity::Error)) : std::nullopt;
    }

    std::optional<Diagnostic> possibleFault(const Block& a, const Block& b) const {
        const Pair pairs[] = {{kernel_, a, b}, {kernel_, b, a}};
        const bool isSettled = areOne(a, b) || isTied(Tie::Kind::Share, a, b);
        for (const Pair& pair : std::span(pairs, isSettled ? 0 : 2)) {
            if (const auto clobber = possibleClobber(pair)) {
                return clobberProblem(pair, *clobber, Severity::Doubt);
            }
        }
        for (const Pair& pair : std::span(pairs, isSettled ? 0 : 2)) {
            if (const auto clash = findOperandClash(kernel_, pair.victim, pair.writer)) {
                const bool isScratch = clash->kind == OperandClash::Kind::Scratch;
                return operandsProblem(pair, {isScratch ? clash->kind : OperandClash::Kind::Shifted, clash->step});
            }
            if (lifeOf(pair.victim.storage).onCube && lifeOf(pair.writer.storage).onVector && !isReuse(a, b)) {
                return twoCoresProblem(pair);
            }
        }
        // No comment changes what the compiler refuses.
        return refusalOf(a, b) ? std::optional(rules_.refusalProblem(pairs[0], Severity::Doubt)) : std::nullopt;
    }

    const Kernel& kernel_;
    const Plan& plan_;
    const SharingRules& rules_;
    Outcome& outcome_;
    const Lifetimes* lifetimes_;
    /// Copies of the blocks whose data passes their end.
    std::map<StorageId, Block> widened_;
    std::map<StorageId, AliasedData> aliased_;
    /// By dataOf().
    std::set<std::pair<StoragePair, Severity>> judged_;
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

std::optional<Diagnostic> findCertainLoss(const Pair& pair) {
    const Lifetimes& lifetimes = *lifetimesOf(pair.kernel);
    const Tenant victim{pair.victim.storage, lifetimes.of(pair.victim.storage), *pair.victim.range()};
    const Tenant writer{pair.writer.storage, lifetimes.of(pair.writer.storage), *pair.writer.range()};
    std::optional<Clobber> clobber = findSureClobber(*pair.kernel.trace, victim, writer);
    if (!clobber && followProgramOrder(victim.life, writer.life) &&
        findPossibleClobber(*pair.kernel.trace, victim, writer)) {
        clobber = findLossInRuns(pair.kernel, std::array{&pair.victim}, pair.writer);
    }
    return clobber ? std::optional(clobberProblem(pair, *clobber, Severity::Error)) : std::nullopt;
}

void checkSharing(const Kernel& kernel, const Plan& plan, const SharingRules& rules,
                  std::span<const Block* const> blocks, std::span<const std::pair<Block, Block>> possible,
                  Outcome& outcome) {
    SharingCheck(kernel, plan, rules, outcome).run(blocks, possible);
}

}  // namespace tileplan
