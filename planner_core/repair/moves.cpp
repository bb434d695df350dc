#include "planner_core/repair/moves.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "planner_core/placement/policy.h"
#include "planner_core/repair/problem_kinds.h"

namespace tileplan {
namespace {

bool isWithin(const Kernel& kernel, StorageId id, PoolId pool) {
    const StorageId tile = kernel.storages[id].scale.tile;
    return pool == kNoPool || kernel.storages[tile == kNoStorage ? id : tile].pool == pool;
}

void clearPin(Plan& plan, const Kernel& kernel, StorageId id) {
    Choice& choice = plan.choices[id];
    if (!choice.locked && kernel.policy->abilities().free) {
        choice.offset.reset();
        choice.offsetState = EntryState::Sound;
    }
}

}  // namespace

bool canPin(const Situation& now, StorageId storage) {
    const Block* block = now.outcome.blockOf(storage);
    return block != nullptr && refusalOf(now.kernel, {Change::Kind::Pin, storage, 0}).empty() &&
           now.plan.choices[storage].versions.value_or(block->versions) == block->versions;
}

bool canMove(const Situation& now, StorageId storage) {
    return !now.plan.choices[storage].locked && canPin(now, storage);
}

std::vector<Bytes> drawnOffsets(const Outcome& outcome, StorageId storage) {
    std::vector<Bytes> offsets;
    for (const Block& block : std::ranges::equal_range(outcome.blocks, storage, {}, &Block::storage)) {
        if (!block.offset) {
            return {};
        }
        offsets.push_back(*block.offset);
    }
    return offsets;
}

bool keepsLocks(const Situation& now, const Outcome& after) {
    for (StorageId id = 0; std::cmp_less(id, now.plan.choices.size()); ++id) {
        if (now.plan.choices[id].locked) {
            const std::vector<Bytes> before = drawnOffsets(now.outcome, id);
            if (!before.empty() && before != drawnOffsets(after, id)) {
                return false;
            }
        }
    }
    return true;
}

bool keepsTies(const Situation& now, const Plan& after) {
    const auto distanceOf = [&](StorageId id) {
        return after.choices[id].offset.value_or(0) - now.plan.choices[id].offset.value_or(0);
    };
    for (StorageId id = 0; std::cmp_less(id, after.choices.size()); ++id) {
        for (const Follower& follower : now.kernel.storages[id].address.followers) {
            if (follower.factor == 1 && distanceOf(id) != 0 && distanceOf(id) != distanceOf(follower.storage) &&
                std::ranges::count(now.kernel.storages[follower.storage].address.followers, Follower{id, 1}) > 0) {
                return false;
            }
        }
    }
    return std::ranges::all_of(aliasGroups(now.kernel, now.plan, now.outcome), [&](const auto& names) {
        return std::ranges::all_of(names, [&](StorageId id) {
            return after.choices[id].offset.has_value() == now.plan.choices[id].offset.has_value() &&
                   distanceOf(id) == distanceOf(names.front());
        });
    });
}

std::vector<StorageId> namesOf(const Situation& now, const StorageGroups& groups, StorageId storage) {
    const auto group =
        std::ranges::find_if(groups, [&](const auto& names) { return std::ranges::binary_search(names, storage); });
    std::vector<StorageId> names = group == groups.end() ? std::vector{storage} : *group;
    std::erase_if(names,
                  [&](StorageId id) { return now.kernel.storages[id].pool != now.kernel.storages[storage].pool; });
    std::ranges::stable_sort(names, {},
                             [&](StorageId id) { return std::pair(roomOf(now, id) == 0, statedOffset(now, id)); });
    return names;
}

Bytes statedOffset(const Situation& now, StorageId storage) {
    return now.plan.choices[storage].offset.value_or(now.outcome.blockOf(storage)->offset.value_or(0));
}

Bytes roomOf(const Situation& now, StorageId storage) {
    const Block& block = *now.outcome.blockOf(storage);
    return block.dropped ? 0 : block.bytes.value_or(0);
}

void setPin(Plan& plan, const Situation& now, StorageId storage, Bytes offset) {
    Choice& choice = plan.choices[storage];
    choice.offset = offset;
    choice.offsetState = EntryState::Sound;
    if (pinLacksCount(now.kernel, choice)) {
        choice.versions = now.outcome.blockOf(storage)->versions;
        choice.versionsState = EntryState::Sound;
    }
}

Plan withoutPins(const Situation& now, PoolId pool) {
    Plan plan = now.plan;
    for (StorageId id = 0; std::cmp_less(id, plan.choices.size()); ++id) {
        if (isWithin(now.kernel, id, pool)) {
            clearPin(plan, now.kernel, id);
        }
    }
    return plan;
}

Plan settleEntries(const Situation& now, PoolId pool) {
    const auto bansPins = [](const Finding& finding) {
        return finding.holds == Finding::Holds::WhileAnyPin && finding.diagnostic.severity == Severity::Error;
    };
    Plan plan = std::ranges::any_of(now.kernel.findings, bansPins) ? withoutPins(now, pool) : now.plan;
    plan.mapUnsound = plan.mapUnsound && pool != kNoPool && !ignoresPins(now.kernel, plan);
    for (const Diagnostic& problem : now.outcome.diagnostics) {
        if (isForbiddenPin(problem) && isWithin(now.kernel, problem.storages.front(), pool)) {
            clearPin(plan, now.kernel, problem.storages.front());
        }
        if (isMissingCount(problem) && namesBlocks(now.outcome, problem) &&
            isWithin(now.kernel, problem.storages.front(), pool)) {
            Choice& choice = plan.choices[problem.storages.front()];
            if (choice.offset || choice.offsetState == EntryState::Unknown) {
                choice.versions = now.outcome.blockOf(problem.storages.front())->versions;
            }
        }
    }
    for (StorageId id = 0; std::cmp_less(id, plan.choices.size()); ++id) {
        const Choice& choice = plan.choices[id];
        if (choice.offsetState != EntryState::Invalid || !isWithin(now.kernel, id, pool)) {
            continue;
        }
        if (choice.offset && canPin(now, id)) {
            setPin(plan, now, id, *choice.offset);
        } else if (!choice.offset && now.kernel.policy->abilities().free) {
            plan.choices[id].offsetState = EntryState::Sound;
        }
    }
    for (const Change& pin : joinAliases(now.kernel, plan, now.outcome)) {
        if (isWithin(now.kernel, pin.storage, pool)) {
            setPin(plan, now, pin.storage, pin.value);
        }
    }
    return plan;
}

std::pair<int, int> countChanges(const Plan& from, const Plan& to) {
    int moved = 0;
    int added = 0;
    for (std::size_t id = 0; id < from.choices.size(); ++id) {
        const Choice& before = from.choices[id];
        const Choice& after = to.choices[id];
        if (before.offset) {
            moved += before.offset != after.offset ? 1 : 0;
        } else if (before.offsetState != EntryState::Sound) {
            moved += after.offsetState == EntryState::Sound ? 1 : 0;
        } else {
            added += after.offset ? 1 : 0;
        }
    }
    return {moved, added};
}

std::vector<Change> changesBetween(const Kernel& kernel, const Plan& from, const Plan& to) {
    std::vector<Change> changes;
    Plan plan = from;
    const auto make = [&](const Change& change) {
        if (!refusalOf(kernel, change).empty()) {
            return;
        }
        changes.push_back(change);
        // Each name of an alias gets a change of its own, so only followers have to be taken along here.
        if (change.kind == Change::Kind::Versions ||
            (change.kind == Change::Kind::Pin && !kernel.storages[change.storage].address.followers.empty())) {
            plan = applyChanges(kernel, std::move(plan), {change});
        }
        plan.mapUnsound = plan.mapUnsound && change.kind != Change::Kind::Pin && change.kind != Change::Kind::Free;
    };
    // Leaders come before their followers. Where two follow each other, the second cannot be put back.
    std::vector<StorageId> order(to.choices.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{},
                             [&](StorageId id) { return kernel.storages[id].address.followers.size(); });
    std::vector<char> moved(order.size());
    for (const StorageId id : order) {
        const Choice& wanted = to.choices[id];
        if (plan.choices[id].versions != wanted.versions || plan.choices[id].versionsState != wanted.versionsState) {
            make({Change::Kind::Versions, id, wanted.versions.value_or(0)});
        }
        const auto wasMoved = [&](const Follower& follower) { return moved[follower.storage] != 0; };
        if ((plan.choices[id].offset != wanted.offset || plan.choices[id].offsetState != wanted.offsetState) &&
            std::ranges::none_of(kernel.storages[id].address.followers, wasMoved)) {
            make({wanted.offset ? Change::Kind::Pin : Change::Kind::Free, id, wanted.offset.value_or(0)});
            moved[id] = 1;
        }
    }
    if (plan.mapUnsound && !to.mapUnsound) {
        if (const std::optional<Change> change = restatedOffset(kernel, plan)) {
            make(*change);
        }
    }
    for (const Tie& tie : to.ties) {
        if (!from.hasTie(tie.kind, tie.first, tie.second)) {
            make({Change::Kind::Tie, tie.first, tie.second, tie.kind});
        }
    }
    return changes;
}

}  // namespace tileplan
