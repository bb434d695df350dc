// The scheduler's budget: in each loop, what the loop touches of a pool must fit in it, with no reuse.

#include <map>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

/// The counts that are tried for all the loops of a pool. Past them, a bound stands in for the search.
constexpr int kMostCountsTried = 4096;

/// One version as the scheduler counts it. It runs after Cube matrices are padded, but before UB is.
Bytes budgetBytes(const PoolWork& work, StorageId id) {
    const Footprint& footprint = work.kernel.storages[id].footprint;
    const std::int64_t bits = work.pool.name == "UB" ? footprint.dataBits : footprint.slotBits;
    return footprint.certainty == Certainty::Known ? std::min((bits + 7) / 8, kMaxBytes) : 0;
}

/// One loop on one vector core.
struct Budget {
    const OwnerLoop* loop = nullptr;
    Space lane = Space::V0;
    /// Each storage that it touches, with the versions that it costs at least.
    std::vector<std::pair<StorageId, int>> costs;
    /// Those whose count the scheduler picks.
    std::vector<StorageId> open;
    Bytes least = 0;
};

Budget budgetOf(const PoolWork& work, const OwnerLoop& loop, Space lane) {
    Budget budget{&loop, lane};
    const auto add = [&](StorageId id, bool owns) {
        const Tenant* tenant = work.find(id);
        if (tenant == nullptr ||
            std::ranges::none_of(tenant->blocks, [&](const Block& block) { return spacesMeet(block.space, lane); })) {
            return;
        }
        const Choice& choice = work.plan.choices[id];
        const bool counts = owns && choice.versionsState == EntryState::Sound;
        const int versions = counts ? choice.versions.value_or(1) : 1;
        if (counts && !choice.versions && !tenant->blocks.front().pinned) {
            budget.open.push_back(id);
        }
        budget.costs.emplace_back(id, versions);
        budget.least += std::min(budgetBytes(work, id), kMaxBytes / versions) * versions;
    };
    std::ranges::for_each(loop.owned, [&](StorageId id) { add(id, true); });
    std::ranges::for_each(loop.touched, [&](StorageId id) { add(id, false); });
    return budget;
}

Diagnostic budgetProblem(const PoolWork& work, Budget budget, Bytes capacity) {
    const Kernel& kernel = work.kernel;
    std::ranges::stable_sort(budget.costs, std::greater(),
                             [&](const auto& cost) { return budgetBytes(work, cost.first) * cost.second; });
    Diagnostic problem{.code = Code::OverLoopBudget, .pool = work.id, .where = budget.loop->where};
    std::ranges::transform(budget.costs, std::back_inserter(problem.storages), &std::pair<StorageId, int>::first);
    const Message costs = listNames(kernel, problem.storages, [&](std::size_t index) {
        const auto [id, versions] = budget.costs[index];
        const std::string size = formatSize(budgetBytes(work, id));
        return versions > 1 ? Message("{} ({} × {})", kernel.storages[id].name, versions, size)
                            : Message("{} ({})", kernel.storages[id].name, size);
    });
    std::ranges::sort(problem.storages);
    problem.message =
        Message("the loop on line {} needs {} of {}, {} more than its budget: {}", budget.loop->where.line,
                formatSize(budget.least), work.pool.name, formatSize(budget.least - capacity), costs);
    problem.cause = Message(
        "The scheduler picks the count of {}. So it first adds up all that the loop touches, with no reuse, and stops "
        "if that is more than {}.",
        listNames(kernel, budget.open), formatSize(capacity));
    if (budget.least <= work.pool.capacity) {
        problem.severity = Severity::Doubt;
        problem.cause += kernel.hasSetting(kMayUseSimtSetting)
                             ? "It is not known whether the kernel has a SIMT block, which takes the top 32 KiB."
                             : "Only some versions of TileLang count the bytes that the compile flags free.";
    } else if (kernel.hasSetting(kMayBeUnscheduledSetting)) {
        problem.severity = Severity::Doubt;
        problem.cause += "It is not known whether pass_configs turns the scheduler off.";
    } else if (const Message lost = describeLostCapacity(work.pool);
               !lost.empty() && budget.least <= work.pool.extent()) {
        problem.cause += Message("This fitted until {}.", lost);
    }
    return problem;
}

/// A storage whose count the scheduler picks.
struct OpenCount {
    StorageId id = kNoStorage;
    /// What each further version costs of a budget.
    Bytes cost = 0;
    /// The highest count that any of its owners allows.
    int most = 1;
    /// Its owner; null if it has several.
    const OwnerLoop* owner = nullptr;
    int drawn = kMaxVersions;
};

/// The aligned bytes that so many versions take above one.
Bytes extraBytes(const PoolWork& work, StorageId id, int versions) {
    const Storage& storage = work.kernel.storages[id];
    return roundUp(bytesFor(storage, versions).value_or(0), work.pool.alignment) -
           roundUp(bytesFor(storage, 1).value_or(0), work.pool.alignment);
}

/// Finds the counts within one budget that take the most bytes: a knapsack, by branch and bound.
class FullestChoice {
public:
    FullestChoice(const PoolWork& work, std::vector<OpenCount*> counts, int& tries)
        : work_(work), counts_(std::move(counts)), tries_(tries), rest_(counts_.size() + 1) {
        std::ranges::stable_sort(counts_, std::greater(), &OpenCount::cost);
        for (std::size_t index = counts_.size(); index-- > 0;) {
            const OpenCount& count = *counts_[index];
            const Bytes extra = extraBytes(work, count.id, count.most);
            const Bytes padding = std::max<Bytes>(0, extra - count.cost * (count.most - 1)) +
                                  (count.cost % work.pool.alignment != 0 ? work.pool.alignment : 0);
            rest_[index] = {rest_[index + 1].extra + extra, rest_[index + 1].padding + padding};
        }
    }

    /// Draws no count higher than in the best choice found. Returns the most extraBytes() that any choice takes.
    Bytes run(Bytes room) {
        Bytes left = room;
        for (const OpenCount* count : counts_) {
            best_.push_back(highest(*count, left));
            left -= count->cost * (best_.back() - 1);
            bestBytes_ += extraBytes(work_, count->id, best_.back());
        }
        current_ = best_;
        extend(0, room, 0);
        for (std::size_t index = 0; index < counts_.size(); ++index) {
            counts_[index]->drawn = std::min(counts_[index]->drawn, best_[index]);
        }
        return tries_ > 0 ? bestBytes_ : bound(0, room);
    }

private:
    /// Of the counts from an index on: their extraBytes() at the highest, and the most of that which costs no budget.
    struct Rest {
        Bytes extra = 0;
        Bytes padding = 0;
    };

    static int highest(const OpenCount& count, Bytes room) {
        return static_cast<int>(std::min<Bytes>(count.most, 1 + room / count.cost));
    }

    Bytes bound(std::size_t index, Bytes room) const {
        return std::min(rest_[index].extra, room + rest_[index].padding);
    }

    void extend(std::size_t index, Bytes room, Bytes taken) {
        if (taken + bound(index, room) <= bestBytes_) {
            return;
        }
        if (index == counts_.size()) {
            best_ = current_;
            bestBytes_ = taken;
            return;
        }
        const OpenCount& count = *counts_[index];
        for (int versions = highest(count, room); versions >= 1 && --tries_ > 0; --versions) {
            current_[index] = versions;
            extend(index + 1, room - count.cost * (versions - 1), taken + extraBytes(work_, count.id, versions));
        }
    }

    const PoolWork& work_;
    std::vector<OpenCount*> counts_;
    int& tries_;
    std::vector<Rest> rest_;
    std::vector<int> current_;
    std::vector<int> best_;
    Bytes bestBytes_ = 0;
};

Bytes roomIn(const PoolWork& work, const Budget& budget) {
    return std::max<Bytes>(0, work.pool.capacity - budget.least);
}

/// Owners are scheduled one by one, and a storage gets the highest count that any of them picks.
std::map<StorageId, OpenCount> openCountsOf(const PoolWork& work, const std::vector<Budget>& budgets) {
    std::map<StorageId, OpenCount> counts;
    for (const Budget& budget : budgets) {
        for (const StorageId id : budget.open) {
            if (const Bytes cost = budgetBytes(work, id); cost > 0) {
                OpenCount& count = counts.try_emplace(id, OpenCount{id, cost, 1, budget.loop}).first->second;
                const Bytes stages = budget.loop->stages.value_or(kMaxVersions);
                count.most = std::max(count.most, static_cast<int>(std::min(stages, 1 + roomIn(work, budget) / cost)));
                count.owner = count.owner == budget.loop ? count.owner : nullptr;
            }
        }
    }
    return counts;
}

void lowerOpenCounts(PoolWork& work, const std::vector<Budget>& budgets) {
    std::map<StorageId, OpenCount> counts = openCountsOf(work, budgets);
    int tries = kMostCountsTried;
    for (const Budget& budget : budgets) {
        std::vector<OpenCount*> own;
        for (const StorageId id : budget.open) {
            if (const auto count = counts.find(id); count != counts.end() && count->second.owner != nullptr) {
                own.push_back(&count->second);
            }
        }
        work.undrawn.at(budget.lane == Space::V1 ? 1 : 0) +=
            FullestChoice(work, std::move(own), tries).run(roomIn(work, budget));
    }
    for (Tenant& tenant : work.tenants) {
        const auto found = counts.find(tenant.id);
        if (found == counts.end()) {
            continue;
        }
        const OpenCount& count = found->second;
        tenant.most = std::min(tenant.most, count.most);
        const int drawn = std::min(tenant.most, count.drawn);
        const Bytes undrawn =
            (count.owner == nullptr ? extraBytes(work, tenant.id, count.most) : 0) - extraBytes(work, tenant.id, drawn);
        for (Block& block : tenant.blocks) {
            block.versions = drawn;
            block.bytes = bytesFor(work.kernel.storages[tenant.id], drawn);
            block.openCount = tenant.most > 1;
            work.undrawn[0] += block.space != Space::V1 ? undrawn : 0;
            work.undrawn[1] += block.space != Space::V0 ? undrawn : 0;
        }
    }
    work.undrawn[1] = work.undrawn.at(work.split ? 1 : 0);
}

}  // namespace

void applyLoopBudgets(PoolWork& work) {
    const Kernel& kernel = work.kernel;
    const Bytes capacity = kernel.policy->safeCapacity(kernel, work.id);
    const auto hasStages = [](const OwnerLoop& loop) { return loop.stages.has_value(); };
    if (work.plan.isUnlimited(work.id) ||
        (work.sum(Space::Common, drawnBytes) <= capacity && std::ranges::all_of(kernel.ownerLoops, hasStages))) {
        return;
    }
    std::vector<Budget> budgets;
    std::size_t listed = 0;
    for (const OwnerLoop& loop : kernel.ownerLoops) {
        bool isOver = false;
        for (const Space lane : {Space::V0, Space::V1}) {
            Budget budget = lane == Space::V0 || work.split ? budgetOf(work, loop, lane) : Budget{};
            if (budget.open.empty()) {
                continue;
            }
            if (budget.least > capacity && !std::exchange(isOver, true) && ++listed <= kListedOverlaps) {
                work.diagnostics.push_back(budgetProblem(work, budget, capacity));
            }
            budgets.push_back(std::move(budget));
        }
    }
    lowerOpenCounts(work, budgets);
}

}  // namespace tileplan::tilelang
