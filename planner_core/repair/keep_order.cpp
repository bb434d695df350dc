#include "planner_core/repair/keep_order.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "planner_core/kernel/knobs.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/waits.h"

namespace tileplan {
namespace {

/// Each round parts the buffers that the one before left on each other, and should not have.
constexpr int kMostRounds = 8;

/// A buffer whose address the source decides.
struct Resident {
    StorageId storage = kNoStorage;
    /// At the sizes that the pins were chosen for.
    ByteRange before;
    Bytes offset = 0;
    Bytes bytes = 0;
    bool canMove = false;
    bool isComputed = false;
    /// The same for the names of one alias; -1 for none.
    int alias = -1;
};

struct Packing {
    /// A computed pin stays if it has room.
    bool trustsFormulas = true;
    /// A buffer that starts within another keeps its place in that one, as an alias always does.
    bool keepsInside = false;
    /// The pairs that may no longer overlap.
    PairSet parted;
    bool isSpent = false;
};

bool isBadPair(const Diagnostic& problem) {
    return isGrave(problem) && isBadSharing(problem) && problem.storages.size() == 2;
}

class OrderKeeper {
public:
    OrderKeeper(const Situation& now, PoolId pool, const PinnedFor& pinnedFor)
        : now_(now), pool_(pool), alignment_(now.kernel.pools[pool].alignment), start_(settleEntries(now, pool)) {
        const std::vector<StorageText> texts = textsOf(now.kernel);
        for (const int index : now.outcome.pools[pool].blocks) {
            const Block& block = now.outcome.blocks[index];
            const StorageId id = block.storage;
            const bool isStated = start_.choices[id].offset || now.kernel.storages[id].address.fixedOffset;
            if (isStated && block.range() && !block.dropped && now.outcome.blockOf(id) == &block) {
                const bool isOwn = start_.choices[id].offset == now.kernel.sourcePlan.choices[id].offset;
                residents_.push_back({id, *block.range(), statedOffset(now, id), *block.bytes, canMove(now, id),
                                      isOwn && texts[id].isPinComputed});
            }
        }
        if (!pinnedFor.kernel ||
            !takeEarlier({*pinnedFor.kernel, pinnedFor.plan, solve(*pinnedFor.kernel, pinnedFor.plan)})) {
            takeEarlier(now);
        }
        std::ranges::stable_sort(residents_, {}, [](const Resident& one) { return one.before.begin; });
        for (const Resident& resident : residents_) {
            byStorage_[resident.storage] = &resident;
        }
    }

    PoolFit run() {
        std::vector<Packing> packings{{}, {.keepsInside = true}, {.trustsFormulas = false}};
        std::optional<Attempted> best;
        for (int round = 0; round < kMostRounds && !(best && best->isClean()); ++round) {
            for (auto packing = packings.begin(); packing != packings.end() && !(best && best->isClean()); ++packing) {
                std::optional<Attempted> tried = packing->isSpent ? std::nullopt : std::optional(attempt(*packing));
                if (tried && (!best || tried->faults < best->faults)) {
                    best = std::move(tried);
                }
            }
        }
        if (best->isClean() || (best->faults.first == 0 && !best->hasNewSharingDoubt)) {
            return {best->plan == now_.plan ? FitResult::Status::Least : FitResult::Status::Unproven, best->plan};
        }
        PoolFit failed{best->faults.first > 0 ? FitResult::Status::Impossible : FitResult::Status::Undecided,
                       now_.plan};
        failed.reasons.push_back(translated("{}.", best->firstFault));
        return failed;
    }

private:
    struct Attempted {
        Plan plan;
        /// The pool's errors, and its doubts but for those of a sharing that the pins had before.
        std::pair<int, int> faults;
        bool hasNewSharingDoubt = false;
        Message firstFault;

        bool isClean() const { return faults == std::pair(0, 0); }
    };

    /// False, with nothing changed, unless it has each resident at a known place.
    bool takeEarlier(const Situation& earlier) {
        std::map<std::string_view, StorageId> ids;
        for (StorageId id = 0; id < std::ssize(earlier.kernel.storages); ++id) {
            ids[earlier.kernel.storages[id].name] = id;
        }
        std::vector<Resident> taken = residents_;
        std::map<StorageId, Resident*> byEarlierId;
        for (Resident& resident : taken) {
            const auto id = ids.find(now_.kernel.storages[resident.storage].name);
            const Block* block = id == ids.end() ? nullptr : earlier.outcome.blockOf(id->second);
            if (block == nullptr || !block->range() || (resident.canMove && !block->pinned)) {
                return false;
            }
            resident.before = *block->range();
            byEarlierId[id->second] = &resident;
        }
        const StorageGroups aliases = aliasGroups(earlier.kernel, earlier.plan, earlier.outcome);
        for (int group = 0; group < std::ssize(aliases); ++group) {
            for (const StorageId id : aliases[group]) {
                if (byEarlierId.contains(id)) {
                    byEarlierId[id]->alias = group;
                }
            }
        }
        // Pins that are rejected, or that are all there is to go by, may overlap by mistake.
        const bool isMeant = &earlier.kernel != &now_.kernel && earlier.outcome.verdict != Verdict::Rejected;
        for (const Diagnostic& problem : earlier.outcome.diagnostics) {
            if (isBadPair(problem) && problem.severity == Severity::Doubt &&
                byEarlierId.contains(problem.storages[0]) && byEarlierId.contains(problem.storages[1])) {
                const Resident& a = *byEarlierId[problem.storages[0]];
                const Resident& b = *byEarlierId[problem.storages[1]];
                if (isMeant || a.before.begin == b.before.begin) {
                    meant_.insert(std::minmax(a.storage, b.storage));
                }
            }
        }
        residents_ = std::move(taken);
        return true;
    }

    /// The residents that start together, in order. Those that are parted do not.
    std::vector<std::vector<const Resident*>> unitsOf(const PairSet& parted) const {
        std::vector<std::vector<const Resident*>> units;
        std::size_t first = 0;
        for (const Resident& resident : residents_) {
            first = first < units.size() && units[first].front()->before.begin == resident.before.begin ? first
                                                                                                        : units.size();
            const auto isParted = [&](const Resident* other) {
                return parted.contains(std::minmax(resident.storage, other->storage));
            };
            const auto unit =
                std::find_if(units.begin() + static_cast<std::ptrdiff_t>(first), units.end(),
                             [&](const auto& one) { return parted.empty() || std::ranges::none_of(one, isParted); });
            (unit != units.end() ? *unit : units.emplace_back()).push_back(&resident);
        }
        return units;
    }

    /// Where a resident starts that keeps its place within a host at `hostOffset`.
    Bytes placeInside(const Resident& inner, const Resident& host, Bytes hostOffset) const {
        const auto share =
            static_cast<double>(inner.before.begin - host.before.begin) / static_cast<double>(host.before.size());
        return roundUp(hostOffset + std::llround(share * static_cast<double>(host.bytes)), alignment_);
    }

    Plan pack(const Packing& packing) const {
        Plan plan = start_;
        std::map<StorageId, Bytes> offsets;
        // Those that are placed, and reached above the latest start; by their earlier end.
        std::multimap<Bytes, const Resident*> open;
        Bytes floor = 0;
        Bytes latest = 0;
        Bytes lastEnd = 0;
        for (const std::vector<const Resident*>& unit : unitsOf(packing.parted)) {
            const Bytes start = unit.front()->before.begin;
            for (; !open.empty() && open.begin()->first <= start; open.erase(open.begin())) {
                const Resident& below = *open.begin()->second;
                floor = std::max(floor, offsets[below.storage] + below.bytes);
                lastEnd = below.before.end;
            }
            Bytes offset = roundUp(std::max(floor, latest), alignment_);
            for (const auto& [end, host] : open) {
                for (const Resident* own : unit) {
                    if (packing.parted.contains(std::minmax(own->storage, host->storage))) {
                        offset = std::max(offset, roundUp(offsets[host->storage] + host->bytes, alignment_));
                    } else if ((own->alias >= 0 && own->alias == host->alias) ||
                               (packing.keepsInside && roundUp(lastEnd, alignment_) != start)) {
                        offset = std::max(offset, placeInside(*own, *host, offsets[host->storage]));
                    }
                }
            }
            const auto holds = [&](const Resident* own) {
                return !own->canMove || (packing.trustsFormulas && own->isComputed && own->offset >= offset &&
                                         own->offset % alignment_ == 0);
            };
            const auto anchor = std::ranges::find_if(unit, holds);
            offset = anchor != unit.end() ? (*anchor)->offset : std::min(offset, kMaxBytes);
            for (const Resident* own : unit) {
                offsets[own->storage] = own->canMove ? offset : own->offset;
                open.emplace(own->before.end, own);
                if (own->canMove) {
                    setPin(plan, now_, own->storage, offset);
                }
            }
            latest = offset;
        }
        return plan;
    }

    Attempted attempt(Packing& packing) const {
        // As changes, since some addresses of Ascend C can only move together.
        Attempted tried{applyChanges(now_.kernel, now_.plan, changesThatPart(now_.kernel, now_.plan, pack(packing)))};
        const std::size_t parted = packing.parted.size();
        for (const Diagnostic& problem : solve(now_.kernel, tried.plan).diagnostics) {
            const bool isPair = isBadPair(problem);
            const StoragePair pair =
                isPair ? StoragePair(std::minmax(problem.storages[0], problem.storages[1])) : StoragePair();
            const bool isError = problem.severity == Severity::Error;
            if (problem.pool != pool_ || !isGrave(problem) ||
                (!isError && (!isMisplacement(problem) || (isPair && meant_.contains(pair))))) {
                continue;
            }
            ++(isError ? tried.faults.first : tried.faults.second);
            tried.hasNewSharingDoubt = tried.hasNewSharingDoubt || isPair;
            tried.firstFault = tried.firstFault.empty() ? problem.message : tried.firstFault;
            if (isPair && byStorage_.contains(pair.first) && byStorage_.contains(pair.second)) {
                const int alias = byStorage_.at(pair.first)->alias;
                if (alias < 0 || alias != byStorage_.at(pair.second)->alias) {
                    packing.parted.insert(pair);
                }
            }
        }
        packing.isSpent = packing.parted.size() == parted;
        return tried;
    }

    const Situation& now_;
    PoolId pool_;
    Bytes alignment_;
    Plan start_;
    /// By their earlier start.
    std::vector<Resident> residents_;
    std::map<StorageId, const Resident*> byStorage_;
    /// The pairs whose sharing was in doubt before, and is the author's.
    PairSet meant_;
};

}  // namespace

std::vector<Change> changesThatPart(const Kernel& kernel, const Plan& from, const Plan& to) {
    std::vector<Change> changes = changesBetween(kernel, from, to);
    const Plan reached = applyChanges(kernel, from, changes);
    for (StorageId id = 0; id < std::ssize(to.choices); ++id) {
        const std::optional<Bytes> wanted = to.choices[id].offset;
        const Change stay{Change::Kind::Pin, id, wanted.value_or(0)};
        if (wanted && wanted == from.choices[id].offset && reached.choices[id].offset != wanted &&
            kernel.storages[id].address.followers.empty() && refusalOf(kernel, stay).empty()) {
            changes.push_back(stay);
        }
    }
    return changes;
}

PoolFit packInOrder(const Situation& now, PoolId pool, const PinnedFor& pinnedFor) {
    return OrderKeeper(now, pool, pinnedFor).run();
}

}  // namespace tileplan
