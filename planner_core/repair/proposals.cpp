#include "planner_core/repair/proposals.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "planner_core/placement/policy.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/titles.h"
#include "planner_core/repair/waits.h"

namespace tileplan {
namespace {

/// The most variants of one proposal, and the most buffers whose counts are lowered for one problem.
constexpr std::size_t kMaxVariants = 24;
constexpr std::size_t kMaxVariantsOfWarning = 4;
constexpr std::size_t kMaxLowered = 3;

class Proposer {
public:
    Proposer(const Situation& now, const Diagnostic& problem)
        : now_(now), problem_(problem), aliases_(aliasGroups(now.kernel, now.plan, now.outcome)) {}

    std::vector<Proposal> run() {
        const Code code = problem_.code;
        const bool inPool = namesBlocks(now_.outcome, problem_);
        if (code == Code::EmptyMap || code == Code::IgnoredPins) {
            Plan plan = now_.plan;
            plan.mapUnsound = false;
            addPlan(plan, code == Code::EmptyMap ? translated("Remove the empty map") : translated(kKeepMapTitle),
                    true);
        } else if (code == Code::NeedsAutoSchedule) {
            addPlan(withoutPins(now_, kNoPool), translated("Free every pin"), true);
        } else if (code == Code::PartedAlias) {
            proposals_.push_back({{joinAliases(now_.kernel, now_.plan, now_.outcome)}});
        } else if (code == Code::DynamicSize) {
            freePool();
        } else if (inPool && code == Code::MissingWait) {
            addWait();
        } else if (inPool && code == Code::UnsynchronisedReuse) {
            addWait();
            moveAway();
        } else if (inPool && (code == Code::NoRoom || code == Code::MayNotFit)) {
            makeRoom();
        } else if (inPool && code == Code::OpenVersionCount) {
            closeCounts();
        } else if (inPool && code == Code::OverLoopBudget) {
            endBudget();
        } else if (problem_.storages.size() == 1 || problem_.storages.size() == 2) {
            if (inPool &&
                (isMisplacement(problem_) || isOverlap(problem_.code) || (!isGrave(problem_) && problem_.range))) {
                moveAway();
            } else {
                fixEntries(problem_.storages.front());
            }
        }
        std::erase_if(proposals_, [](const Proposal& proposal) { return proposal.variants.empty(); });
        return proposals_;
    }

private:
    const Block& blockOf(StorageId id) const { return *now_.outcome.blockOf(id); }
    bool allows(const Change& change) const { return refusalOf(now_.kernel, change).empty(); }

    void addPlan(const Plan& plan, std::string title, bool gentle) {
        proposals_.push_back({{changesBetween(now_.kernel, now_.plan, plan)}, gentle, std::move(title)});
    }

    void freePool() {
        if (problem_.pool != kNoPool) {
            addPlan(withoutPins(now_, problem_.pool),
                    translated("Free every pin in {}", now_.kernel.pools[problem_.pool].name), false);
        }
    }

    void addFree(StorageId id) {
        const Choice& choice = now_.plan.choices[id];
        const Change change{Change::Kind::Free, id};
        const bool hasEntry = choice.offset ? !choice.locked : choice.offsetState == EntryState::Invalid;
        if (hasEntry && allows(change) &&
            (now_.outcome.blockOf(id) == nullptr || namesOf(now_, aliases_, id).size() == 1)) {
            proposals_.push_back({{{change}}});
        }
    }

    void addWait() {
        if (const Change change = waitBetween(problem_.storages.front(), problem_.storages.back()); allows(change)) {
            proposals_.push_back({{{change}}});
        }
    }

    void addCount(StorageId id, int count) {
        if (const Change change{Change::Kind::Versions, id, count}; allows(change)) {
            proposals_.push_back({{{change}}});
        }
    }

    /// From `highest` down; the steps grow where there are many.
    void addLowerCounts(StorageId id, int highest) {
        Proposal proposal{.gentle = false};
        for (int count = highest; count >= 1 && allows({Change::Kind::Versions, id, count});
             count = proposal.variants.size() < kMaxVariants / 2 ? count - 1 : count / 2) {
            proposal.variants.push_back({{Change::Kind::Versions, id, count}});
        }
        proposals_.push_back(std::move(proposal));
    }

    /// Pins the first name at `offset`, and the others as far from it as they are.
    std::vector<Change> pinsAt(const std::vector<StorageId>& names, Bytes offset) const {
        std::vector<Change> changes;
        for (const StorageId id : names) {
            addPin(now_, blockOf(id), offset + statedOffset(now_, id) - statedOffset(now_, names.front()), changes);
        }
        return changes;
    }

    /// The blocks that lifetimes would let the storage share with, but waits or ties do not.
    std::vector<ByteRange> partedFrom(StorageId id, const std::vector<StorageId>& moving) const {
        std::vector<ByteRange> ranges;
        for (const int index : now_.outcome.pools[now_.kernel.storages[id].pool].blocks) {
            const Block& other = now_.outcome.blocks[index];
            if (other.range() && std::ranges::count(moving, other.storage) == 0 &&
                now_.kernel.policy->mayShare(now_.kernel, id, other.storage) &&
                (now_.plan.hasTie(Tie::Kind::Apart, id, other.storage) ||
                 needsWaitToShare(now_.kernel, now_.plan, id, other.storage))) {
                ranges.push_back(*other.range());
            }
        }
        return ranges;
    }

    /// The starts clear of every pin that the block may not share with: those that need no wait first, then the
    /// nearest.
    std::vector<Bytes> startsFor(const Block& block, const std::vector<StorageId>& moving) const {
        const Pool& pool = now_.kernel.pools[now_.kernel.storages[block.storage].pool];
        const Bytes from = block.offset.value_or(0);
        const Bytes size = *block.bytes;
        std::vector<Bytes> candidates{from, from + pool.alignment - 1};
        std::vector<ByteRange> neighbours(pool.reserved.size());
        std::ranges::transform(pool.reserved, neighbours.begin(), &Region::range);
        const std::vector<ByteRange> parted = partedFrom(block.storage, moving);
        neighbours.insert(neighbours.end(), parted.begin(), parted.end());
        if (problem_.range) {
            neighbours.push_back(*problem_.range);
        }
        for (const int index : now_.outcome.pools[now_.kernel.storages[block.storage].pool].blocks) {
            const Block& other = now_.outcome.blocks[index];
            if (other.range() && other.storage != block.storage && (!other.pinned || other.broken)) {
                neighbours.push_back(*other.range());
            }
        }
        for (const ByteRange range : neighbours) {
            candidates.insert(candidates.end(), {range.begin - size, roundUp(range.end, pool.alignment)});
        }
        std::ranges::sort(candidates);

        std::vector<Bytes> starts;
        for (const ByteRange zone : landingZones(now_, block.storage, moving)) {
            if (zone.size() < size) {
                continue;
            }
            const auto first = std::ranges::lower_bound(candidates, zone.begin);
            starts.insert(starts.end(), first, std::upper_bound(first, candidates.end(), zone.end - size));
            starts.insert(starts.end(), {roundUp(zone.begin, pool.alignment), zone.end - size});
        }
        std::ranges::transform(starts, starts.begin(), [&](Bytes start) { return roundDown(start, pool.alignment); });
        std::ranges::sort(starts, {}, [&](Bytes start) { return std::pair(std::abs(start - from), start); });
        starts.erase(std::ranges::unique(starts).begin(), starts.end());
        std::erase_if(starts, [&](Bytes start) { return block.pinned && start == from; });
        std::ranges::stable_partition(starts, [&](Bytes start) {
            return std::ranges::none_of(parted, [&](ByteRange range) { return range.overlaps({start, start + size}); });
        });
        return starts;
    }

    enum class Side { Either, Below, Above };

    Proposal moveOf(StorageId id, Side side) const {
        const std::vector<StorageId> names = namesOf(now_, aliases_, id);
        // One block stands for all the names.
        Block block = blockOf(names.front());
        if (!std::ranges::all_of(names, [&](StorageId name) { return canMove(now_, name); }) || !block.bytes) {
            return {};
        }
        std::vector<StorageId> moving = names;
        for (const StorageId name : names) {
            const Bytes shift = statedOffset(now_, name) - statedOffset(now_, names.front());
            block.bytes = std::max(*block.bytes, shift + roomOf(now_, name));
            for (const Follower& follower : now_.kernel.storages[name].address.followers) {
                moving.push_back(follower.storage);
            }
        }
        Proposal proposal;
        for (const Bytes start : startsFor(block, moving)) {
            std::vector<Change> pins = pinsAt(names, start);
            if (std::ranges::all_of(pins, [&](const Change& pin) { return allows(pin); }) &&
                proposal.variants.size() < (isGrave(problem_) ? kMaxVariants : kMaxVariantsOfWarning) &&
                (side == Side::Either || (side == Side::Below) == (start < block.offset))) {
                proposal.variants.push_back(std::move(pins));
            }
        }
        return proposal;
    }

    void moveAway() {
        for (const StorageId id : problem_.storages) {
            if (problem_.code == Code::Misaligned) {
                proposals_.push_back(moveOf(id, Side::Below));
                proposals_.push_back(moveOf(id, Side::Above));
            } else {
                proposals_.push_back(moveOf(id, Side::Either));
            }
        }
        std::erase_if(proposals_, [](const Proposal& proposal) { return proposal.variants.empty(); });
        // A wait stays first. A pin that is there moves before a new one is made, and then the one with the shorter
        // way.
        std::ranges::stable_sort(proposals_, {}, [&](const Proposal& proposal) {
            const Change& pin = proposal.variants.front().back();
            const Block& block = blockOf(pin.storage);
            return std::tuple(pin.kind != Change::Kind::Tie, !block.pinned,
                              std::abs(pin.value - block.offset.value_or(0)));
        });
        if (!isGrave(problem_)) {
            return;
        }
        std::ranges::for_each(problem_.storages.rbegin(), problem_.storages.rend(), [&](StorageId id) { addFree(id); });
        for (const StorageId id : problem_.storages) {
            addLowerCounts(id, blockOf(id).versions - 1);
        }
    }

    /// The pool's storages that `qualifies` picks, those of the problem first and then the largest.
    template <typename Predicate>
    std::vector<StorageId> largest(const Predicate& qualifies) const {
        std::vector<StorageId> ids;
        for (const int index : now_.outcome.pools[problem_.pool].blocks) {
            const Block& block = now_.outcome.blocks[index];
            if (qualifies(block) && (ids.empty() || ids.back() != block.storage) &&
                allows({Change::Kind::Versions, block.storage, 1})) {
                ids.push_back(block.storage);
            }
        }
        std::ranges::stable_sort(ids, std::greater{}, [&](StorageId id) {
            return std::pair(problem_.storages.size() == 1 && problem_.storages.front() == id, blockOf(id).bytes);
        });
        return ids;
    }

    void makeRoom() {
        if (problem_.code == Code::NoRoom) {
            proposals_.push_back(moveOf(problem_.storages.front(), Side::Either));
        }
        if (problem_.code == Code::MayNotFit) {
            declareAsDrawn(largest([](const Block& block) { return block.openCount; }));
        }
        const std::vector<StorageId> ids = largest([](const Block& block) { return block.versions > 1; });
        for (std::size_t index = 0; index < std::min(ids.size(), kMaxLowered); ++index) {
            addLowerCounts(ids[index], blockOf(ids[index]).versions - 1);
        }
        freePool();
    }

    void declareAsDrawn(const std::vector<StorageId>& ids) {
        std::vector<Change> asDrawn;
        asDrawn.reserve(ids.size());
        for (const StorageId id : ids) {
            asDrawn.push_back({Change::Kind::Versions, id, blockOf(id).versions});
        }
        proposals_.push_back({{asDrawn}});
    }

    /// The scheduler has a budget only in a loop where it picks a count.
    void endBudget() {
        declareAsDrawn(largest([&](const Block& block) {
            return std::ranges::binary_search(problem_.storages, block.storage) &&
                   now_.kernel.storages[block.storage].ownership.owned == true &&
                   !now_.plan.choices[block.storage].versions;
        }));
        if (const Change change{Change::Kind::Unlimit, problem_.storages.front()}; allows(change)) {
            const std::string& pool = now_.kernel.pools[problem_.pool].name;
            proposals_.push_back(
                {{{change}}, true, translated("Lift the budget of {} with T.annotate_unlimit_memory", pool)});
        }
    }

    void closeCounts() {
        const std::vector<StorageId> ids = largest([](const Block& block) { return block.openCount; });
        declareAsDrawn(ids);
        for (std::size_t index = 0; index < std::min(ids.size(), kMaxLowered); ++index) {
            addLowerCounts(ids[index], blockOf(ids[index]).versions);
        }
    }

    void fixEntries(StorageId named) {
        const StorageId tile = now_.kernel.storages[named].scale.tile;
        const StorageId counted = tile == kNoStorage ? named : tile;
        const Choice& choice = now_.plan.choices[named];
        const Choice& count = now_.plan.choices[counted];
        if (count.versionsState == EntryState::Invalid || isMissingCount(problem_)) {
            const int stages = now_.kernel.storages[counted].ownership.stages;
            for (const int versions : {count.versions.value_or(stages), 1}) {
                addCount(counted, versions);
            }
            if (!count.offset) {
                addCount(counted, 0);
            }
        } else if (problem_.code == Code::UnhonoredVersionCount || problem_.code == Code::IgnoredVersionCount) {
            addCount(counted, 1);
        }
        const Block* block = now_.outcome.blockOf(named);
        if (choice.offsetState == EntryState::Invalid && canPin(now_, named) && block->offset) {
            proposals_.push_back({{pinsAt({named}, *block->offset)}});
        }
        if (problem_.severity == Severity::Error) {
            addFree(named);
        }
    }

    const Situation& now_;
    const Diagnostic& problem_;
    StorageGroups aliases_;
    std::vector<Proposal> proposals_;
};

}  // namespace

std::vector<Proposal> proposalsFor(const Situation& now, const Diagnostic& problem) {
    return Proposer(now, problem).run();
}

}  // namespace tileplan
