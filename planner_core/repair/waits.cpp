#include "planner_core/repair/waits.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/analysis/added_waits.h"
#include "planner_core/analysis/kept.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan {
namespace {

/// The most sharings of one pool that are looked at for the list of new ones.
constexpr std::size_t kListedSharings = 100'000;

/// Hazards::alwaysOrdered(), of which a search asks the same again and again.
class OrderedPairs {
public:
    explicit OrderedPairs(const Kernel& kernel) : hazards_(*hazardsOf(kernel)) {}

    bool contains(StoragePair pair) const {
        const std::scoped_lock lock(guard_);
        const auto [found, isNew] = known_.try_emplace(pair);
        found->second = isNew ? hazards_.alwaysOrdered(pair.first, pair.second) : found->second;
        return found->second;
    }

private:
    const Hazards& hazards_;
    mutable std::mutex guard_;
    mutable std::map<StoragePair, bool> known_;
};

/// Bytes that an operation takes for itself. What lies on them is judged apart, and not by waits.
bool isTakenByOperation(const Storage& storage) {
    return storage.hidden && storage.address.fixedOffset;
}

bool shareBytes(const Outcome& outcome, StorageId a, StorageId b) {
    const std::optional<ByteRange> first = outcome.blockOf(a)->range();
    const std::optional<ByteRange> second = outcome.blockOf(b)->range();
    return first && second && first->overlaps(*second);
}

}  // namespace

bool needsWaitToShare(const Kernel& kernel, const Plan& plan, StorageId a, StorageId b) {
    return hazardsOf(kernel) != nullptr && !plan.hasTie(Tie::Kind::Share, a, b) &&
           !plan.hasTie(Tie::Kind::Wait, a, b) && !isTakenByOperation(kernel.storages[a]) &&
           !isTakenByOperation(kernel.storages[b]) && !keptFor<OrderedPairs>(kernel).contains(std::minmax(a, b));
}

Change waitBetween(StorageId a, StorageId b) {
    return {Change::Kind::Tie, std::min(a, b), std::max(a, b), Tie::Kind::Wait};
}

PairSet racesIn(const Outcome& outcome) {
    PairSet races;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (problem.code == Code::UnsynchronisedReuse && problem.storages.size() == 2) {
            races.insert(std::minmax(problem.storages[0], problem.storages[1]));
        }
    }
    return races;
}

PairSet newRaces(const Outcome& before, const Outcome& after) {
    const PairSet old = racesIn(before);
    const auto stays = [&](StorageId id) {
        const Block& was = *before.blockOf(id);
        const Block& is = *after.blockOf(id);
        return was.range() == is.range() && was.exact == is.exact && was.pinned == is.pinned;
    };
    PairSet races = racesIn(after);
    std::erase_if(races, [&](StoragePair pair) {
        return old.contains(pair) ||
               (shareBytes(before, pair.first, pair.second) && stays(pair.first) && stays(pair.second));
    });
    return races;
}

Outcome addWaits(const Kernel& kernel, Plan& plan, const std::function<PairSet(const Outcome&)>& wanted) {
    // An outcome lists only so many races, so further ones may show once those are settled.
    for (;;) {
        Outcome outcome = solve(kernel, plan);
        const std::size_t before = plan.ties.size();
        for (const auto& [a, b] : wanted(outcome)) {
            if (refusalOf(kernel, waitBetween(a, b)).empty()) {
                plan.setTie(Tie::Kind::Wait, a, b);
            }
        }
        if (plan.ties.size() == before) {
            return outcome;
        }
    }
}

void tieSettledWaits(const Kernel& kernel, Plan& plan, const Outcome& outcome) {
    constexpr int kMostTried = 16;
    const std::vector<AddedWait> waits = waitsToAdd(kernel, plan, outcome);
    int tried = 0;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (!waits.empty() && problem.code == Code::MissingWait && ++tried <= kMostTried) {
            Plan tied = plan;
            tied.setTie(Tie::Kind::Wait, problem.storages.front(), problem.storages.back());
            plan = waitsToAdd(kernel, tied, outcome) == waits ? tied : plan;
        }
    }
}

std::string explainRefusedWait(const Kernel& kernel, const Diagnostic& race) {
    const StorageId a = race.storages.front();
    const StorageId b = race.storages.back();
    const std::string start =
        translated("It would fit with {} and {} on the same bytes", kernel.storages[a].name, kernel.storages[b].name);
    if (!race.steps) {
        return translated("{}, but their waits cannot be checked. {}", start, race.cause);
    }
    const Step& earlier = kernel.trace->steps[race.steps->first];
    const Step& later = kernel.trace->steps[race.steps->second];
    const Message refusal = refusalOf(kernel, waitBetween(a, b));
    return translated("{}, but that needs a wait between line {} and line {}. {} It cannot be added: {}.", start,
                      earlier.where.line, later.where.line, race.cause,
                      refusal.empty() ? whyNoWaitBefore(*kernel.trace, race.steps->second) : refusal);
}

std::vector<NewSharing> newSharings(const Situation& before, const Situation& after) {
    std::vector<NewSharing> sharings;
    for (const PoolOutcome& pool : after.outcome.pools) {
        std::vector<Span> spans;
        for (const int index : pool.blocks) {
            const Block& block = after.outcome.blocks[index];
            if (pool.placed && block.range() && !isTakenByOperation(after.kernel.storages[block.storage])) {
                spans.push_back({block.storage, block.space, *block.range()});
            }
        }
        for (const auto& [lower, higher] : findOverlaps(std::move(spans), kListedSharings).pairs) {
            const auto [a, b] = std::minmax(lower.storage, higher.storage);
            const bool waits = after.plan.hasTie(Tie::Kind::Wait, a, b) && !before.plan.hasTie(Tie::Kind::Wait, a, b);
            if (waits || !shareBytes(before.outcome, a, b)) {
                sharings.push_back({a, b, lower.range.intersection(higher.range), waits});
            }
        }
    }
    std::ranges::sort(sharings, {},
                      [](const NewSharing& it) { return std::tuple(!it.needsWait, it.first, it.second); });
    return sharings;
}

}  // namespace tileplan
