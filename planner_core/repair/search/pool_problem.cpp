#include "planner_core/repair/search/pool_problem.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "planner_core/analysis/hazards.h"
#include "planner_core/placement/free_space.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/repair/moves.h"
#include "planner_core/repair/problem_kinds.h"
#include "planner_core/repair/waits.h"

namespace tileplan::search {
namespace {

/// Beyond this many items, pairs are not asked whether they may share.
constexpr int kMaxSharingItems = 4096;
/// What one call of Policy::mayShare costs.
constexpr std::size_t kStepsPerQuestion = 8;

Units unitsFor(Bytes bytes, Bytes alignment) {
    return roundUp(bytes, alignment) / alignment;
}

/// Lets a pin stay unless a problem says that it is misaligned or too high. It then takes every unit that it touches.
void describePin(Item& item, const Block& block, const Pool& pool, const Diagnostic* fault) {
    item.origin = block.offset;
    if (fault == nullptr) {
        item.home = *block.offset / pool.alignment;
        item.size = unitsFor(block.range()->end, pool.alignment) - *item.home;
    }
}

/// By storage, what is wrong with its own place, whatever the others do; null if nothing is.
std::vector<const Diagnostic*> faultsOf(const Situation& now) {
    std::vector<const Diagnostic*> faults(now.kernel.storages.size());
    for (const Diagnostic& problem : now.outcome.diagnostics) {
        if (isOwnFault(problem)) {
            faults[problem.storages.front()] = &problem;
        }
    }
    return faults;
}

/// `blocks` are the storage's one or two.
Item itemOf(const Situation& now, const Situation& original, const std::vector<const Block*>& blocks,
            const Diagnostic* fault) {
    const Block& block = *blocks.front();
    const Storage& storage = now.kernel.storages[block.storage];
    const Choice& choice = now.plan.choices[block.storage];
    const Pool& pool = now.kernel.pools[storage.pool];

    Item item{.storages = {block.storage}, .size = unitsFor(*block.bytes, pool.alignment)};
    item.ragged = *block.bytes % pool.alignment != 0;
    item.space = blocks.size() == 1 ? block.space : Space::Common;
    for (int versions = 1; block.openCount && versions < block.versions; ++versions) {
        const Units size = unitsFor(*bytesFor(storage, versions), pool.alignment);
        if (size < item.size && (item.smallerSizes.empty() || size > item.smallerSizes.back())) {
            item.smallerSizes.push_back(size);
        }
    }
    item.canPin = canPin(now, block.storage);
    item.pinned = block.offset && (block.pinned || storage.address.fixedOffset);
    item.canFree = !item.pinned || now.kernel.policy->abilities().free;
    item.locked = item.pinned && (choice.locked || !item.canPin);
    for (const Block* copy : blocks) {
        item.copies.push_back(copy->space);
    }
    if (choice.locked && !item.pinned) {
        for (const Bytes offset : drawnOffsets(original.outcome, block.storage)) {
            item.anchors.push_back(offset / pool.alignment);
        }
    }
    if (fault != nullptr && isMissingPin(*fault) && item.anchors.empty()) {
        item.pinned = item.canPin;
        item.canFree = !item.canPin;
    } else if (item.pinned) {
        describePin(item, block, pool, fault);
    } else if (!item.anchors.empty()) {
        item.canPin = item.canPin && item.anchors.front() == item.anchors.back();
    } else if (original.plan.choices[block.storage].offsetState == EntryState::Invalid) {
        item.pinned = item.canPin;
    }
    return item;
}

/// Makes the item take the bytes of all its names. It stays in place if one of them cannot move with it.
void addNames(Item& item, const Situation& now, const std::vector<StorageId>& names,
              const std::vector<const Diagnostic*>& faults, PoolProblem& model) {
    const StorageId first = item.storages.front();
    for (const StorageId name : names) {
        if (name == first) {
            continue;
        }
        const Bytes shift = statedOffset(now, name) - statedOffset(now, first);
        item.storages.push_back(name);
        item.shifts.push_back(shift);
        item.size = std::max(item.size, unitsFor(shift + roomOf(now, name), model.alignment));
        item.home = faults[name] == nullptr ? item.home : std::nullopt;
        item.locked = item.locked || !canMove(now, name);
        item.canFree = false;
        if (shift < 0 || shift % model.alignment != 0) {
            item.locked = true;
            model.complete = false;
        }
    }
}

void addItems(PoolProblem& model, const Situation& now, const Situation& original, PoolId pool, bool overflow) {
    const StorageGroups groups = aliasGroups(now.kernel, now.plan, now.outcome);
    const std::vector<const Diagnostic*> faults = faultsOf(now);
    const std::vector<int>& indices = now.outcome.pools[pool].blocks;
    for (std::size_t at = 0; at < indices.size(); ++at) {
        std::vector blocks{&now.outcome.blocks[indices[at]]};
        const StorageId id = blocks[0]->storage;
        if (at + 1 < indices.size() && now.outcome.blocks[indices[at + 1]].storage == id) {
            blocks.push_back(&now.outcome.blocks[indices[++at]]);
        }
        if (blocks[0]->dropped || (overflow && now.kernel.policy->mayOverflow(now.kernel, id))) {
            continue;
        }
        const Choice& choice = now.plan.choices[id];
        if (choice.offsetState == EntryState::Unknown || choice.versionsState != EntryState::Sound) {
            model.complete = false;
        }
        if (blocks[0]->bytes.value_or(0) == 0 || choice.offsetState == EntryState::Unknown) {
            model.complete = model.complete && blocks[0]->bytes.has_value();
            continue;
        }
        const std::vector<StorageId> names = namesOf(now, groups, id);
        if (names.front() != id) {
            continue;
        }
        Item item = itemOf(now, original, blocks, faults[id]);
        addNames(item, now, names, faults, model);
        if (item.home && *item.home + item.size > model.capacity) {
            item.home.reset();
        }
        model.items.push_back(std::move(item));
    }
}

/// Whether no data is lost if two storages share bytes and their accesses come in program order. Where lifetimes leave
/// that open, the author's word counts.
bool livesMayShare(const Situation& now, StorageId a, StorageId b) {
    if (roomOf(now, a) == 0 || roomOf(now, b) == 0 || now.kernel.policy->mayShare(now.kernel, a, b)) {
        return true;
    }
    if (!now.plan.hasTie(Tie::Kind::Share, a, b) || !canPin(now, a) || !canPin(now, b)) {
        return false;
    }
    // Above all other pins, so that only this pair can be at fault.
    const Bytes offset = now.outcome.pools[now.kernel.storages[a].pool].total;
    Plan plan = now.plan;
    setPin(plan, now, a, offset);
    setPin(plan, now, b, offset);
    return std::ranges::none_of(solve(now.kernel, plan).diagnostics, [&](const Diagnostic& problem) {
        return isOverlap(problem.code) && std::ranges::is_permutation(problem.storages, std::array{a, b});
    });
}

void addSharing(PoolProblem& model, const Situation& now, const Leeway& leeway, Effort& effort) {
    const auto mayShare = [&](StorageId a, StorageId b) {
        if (!livesMayShare(now, a, b)) {
            return false;
        }
        const bool isParted = now.plan.hasTie(Tie::Kind::Apart, a, b) ||
                              (!leeway.allowsWait(std::minmax(a, b)) && needsWaitToShare(now.kernel, now.plan, a, b));
        model.partsMore = model.partsMore || isParted;
        return !isParted;
    };
    const std::size_t count = model.items.size();
    for (std::size_t a = 0; a < count; ++a) {
        effort.spend(kStepsPerQuestion * a);
        for (std::size_t b = 0; b < a; ++b) {
            bool shares = true;
            for (const StorageId first : model.items[a].storages) {
                for (const StorageId second : model.items[b].storages) {
                    shares = shares && mayShare(first, second);
                }
            }
            if (shares) {
                model.sharing.resize(count * count);
                model.sharing[a * count + b] = true;
                model.sharing[b * count + a] = true;
            }
        }
    }
}

void addTolerated(PoolProblem& model, const Situation& now, PoolId pool, const Leeway& leeway, Effort& effort) {
    std::vector<int> itemOfStorage(now.kernel.storages.size(), -1);
    for (int index = 0; index < model.size(); ++index) {
        for (const StorageId storage : model.items[index].storages) {
            itemOfStorage[storage] = index;
        }
    }
    std::set<std::pair<int, int>> rejected;
    std::size_t listed = 0;
    for (const Diagnostic& problem : now.outcome.diagnostics) {
        const std::vector<StorageId>& pair = problem.storages;
        if (problem.pool == pool && isBadSharing(problem) && pair.size() >= 2) {
            const bool isRace = problem.code == Code::UnsynchronisedReuse;
            listed += isRace && (leeway.ignoresWaits || !leeway.waits.empty()) ? 0 : 1;
            if (!leeway.overlaps.contains(std::minmax(pair[0], pair[1])) &&
                !(isRace && leeway.allowsWait(std::minmax(pair[0], pair[1])))) {
                rejected.insert(std::minmax(itemOfStorage[pair[0]], itemOfStorage[pair[1]]));
            }
        }
    }
    for (const Tie& tie : now.plan.ties) {
        if (tie.kind == Tie::Kind::Apart) {
            rejected.insert(std::minmax(itemOfStorage[tie.first], itemOfStorage[tie.second]));
        }
    }
    // Where not every pair is listed, none can be told to be without a problem.
    for (int b = 0; b < model.size() && listed < kListedOverlaps; ++b) {
        effort.spend(b);
        for (int a = 0; a < b && model.items[b].home; ++a) {
            if (model.items[a].home && model.clash(a, *model.items[a].home, b, *model.items[b].home) &&
                !rejected.contains({a, b})) {
                model.tolerated.emplace(a, b);
            }
        }
    }
}

/// The lane that holds `members`, and as many of `candidates` as can join them, taken in their order.
Lane growLane(const PoolProblem& model, Space space, std::vector<int> members, const std::vector<int>& candidates,
              Effort& effort) {
    Lane lane{space, std::vector<char>(model.items.size())};
    for (const int member : members) {
        lane.holds[member] = 1;
    }
    for (const int other : candidates) {
        const auto shares = [&](int member) { return model.mayShare(member, other); };
        effort.spend(model.sharing.empty() ? 1 : members.size());
        if (!lane.holds[other] && (model.sharing.empty() || std::ranges::none_of(members, shares))) {
            members.push_back(other);
            lane.holds[other] = 1;
        }
    }
    return lane;
}

void addPeak(PoolProblem& model, const Kernel& kernel, Effort& effort) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (lifetimes == nullptr || kernel.trace->steps.empty()) {
        return;
    }
    // The names of an item may be live together, so its ranges are joined.
    std::vector<std::vector<Stretch>> lives;
    std::vector<Units> live(kernel.trace->steps.size() + 1);
    for (const Item& item : model.items) {
        std::vector<Stretch>& life = lives.emplace_back();
        for (const StorageId id : item.storages) {
            for (const StepRange range : lifetimes->of(id).ranges) {
                life.push_back({range.first, range.end});
            }
        }
        effort.spend(life.size());
        live.front() += item.size;
        for (const Stretch dead : holesBetween(life, std::ssize(live) - 1)) {
            live[dead.begin] -= item.size;
            live[dead.end] += item.size;
        }
    }
    std::partial_sum(live.begin(), live.end(), live.begin());
    const auto step = std::max_element(live.begin(), live.end() - 1) - live.begin();
    model.peakStep = static_cast<int>(step);
    for (int index = 0; index < model.size(); ++index) {
        if (std::ranges::any_of(lives[index], [&](Stretch range) { return range.overlaps({step, step + 1}); })) {
            model.peak.push_back(index);
        }
    }
    std::ranges::stable_sort(model.peak, std::greater{}, [&](int index) { return model.items[index].size; });
}

/// Grows a lane from each item that no lane of `space` holds yet, taking the largest items first. If the items that
/// are live at one step are too large together, they get a lane too, since that proves at once that nothing fits.
void addLanes(PoolProblem& model, Space space, Effort& effort) {
    std::vector<int> present;
    for (int index = 0; index < model.size(); ++index) {
        if (spacesMeet(model.items[index].space, space)) {
            present.push_back(index);
        }
    }
    std::ranges::stable_sort(present, std::greater{}, [&](int index) { return model.items[index].size; });
    Lane peak = growLane(model, space, {}, model.sharing.empty() ? std::vector<int>() : model.peak, effort);
    std::vector<char> covered(model.items.size());
    for (const int seed : present) {
        if (!covered[seed]) {
            const Lane& lane = model.lanes.emplace_back(growLane(model, space, {seed}, present, effort));
            std::ranges::transform(covered, lane.holds, covered.begin(), [](char a, char b) { return std::max(a, b); });
        }
    }
    if (model.volume(peak) > model.capacity) {
        model.lanes.push_back(std::move(peak));
    }
}

}  // namespace

bool PoolProblem::clash(int a, Units atA, int b, Units atB) const {
    const Item& first = items[a];
    const Item& second = items[b];
    return atA < atB + second.size && atB < atA + first.size && spacesMeet(first.space, second.space) &&
           !mayShare(a, b) && !(first.home == atA && second.home == atB && tolerated.contains(std::minmax(a, b)));
}

Units PoolProblem::volume(const Lane& lane) const {
    Units total = 0;
    for (int index = 0; index < size(); ++index) {
        total += lane.holds[index] ? items[index].size : 0;
    }
    return total;
}

std::set<StoragePair> pairsThatLackWaits(const Situation& now, PoolId pool, Effort& effort) {
    const std::vector<int>& indices = now.outcome.pools[pool].blocks;
    if (hazardsOf(now.kernel) == nullptr || std::ssize(indices) > kMaxSharingItems) {
        return {};
    }
    std::set<StoragePair> pairs = racesIn(now.outcome);
    std::erase_if(pairs, [&](StoragePair pair) { return now.kernel.storages[pair.first].pool != pool; });
    for (auto one = indices.begin(); one != indices.end(); ++one) {
        const StorageId b = now.outcome.blocks[*one].storage;
        for (auto other = indices.begin(); other != one && roomOf(now, b) > 0; ++other) {
            const StorageId a = now.outcome.blocks[*other].storage;
            effort.spend(kStepsPerQuestion);
            if (roomOf(now, a) > 0 && now.kernel.policy->mayShare(now.kernel, a, b) &&
                !now.plan.hasTie(Tie::Kind::Apart, a, b) && needsWaitToShare(now.kernel, now.plan, a, b)) {
                pairs.emplace(a, b);
            }
        }
    }
    return pairs;
}

PoolProblem modelOf(const Situation& now, const Situation& original, PoolId pool, const Leeway& leeway,
                    Effort& effort) {
    const Pool& memory = now.kernel.pools[pool];
    const Bytes capacity = leeway.overflow ? memory.capacity : now.kernel.policy->safeCapacity(now.kernel, pool);
    PoolProblem model{.kernel = &now.kernel,
                      .alignment = memory.alignment,
                      .capacity = capacity / memory.alignment,
                      .rule = &now.kernel.policy->unpinnedRule(now.kernel, pool),
                      .complete = capacity % memory.alignment == 0};
    addItems(model, now, original, pool, leeway.overflow);
    if (model.size() <= kMaxSharingItems) {
        addSharing(model, now, leeway, effort);
        addTolerated(model, now, pool, leeway, effort);
    } else {
        model.complete = false;
    }
    if (now.outcome.pools[pool].split) {
        addLanes(model, Space::V0, effort);
        addLanes(model, Space::V1, effort);
    } else {
        addPeak(model, now.kernel, effort);
        addLanes(model, Space::Common, effort);
    }
    return model;
}

Plan planFor(const Situation& now, const PoolProblem& model, const Pins& pins) {
    Plan plan = now.plan;
    for (int index = 0; index < model.size(); ++index) {
        const Item& item = model.items[index];
        for (std::size_t name = 0; name < item.storages.size(); ++name) {
            if (!pins[index]) {
                plan.choices[item.storages[name]].offset.reset();
            } else if (pins[index] != item.home) {
                setPin(plan, now, item.storages[name], *pins[index] * model.alignment + item.shifts[name]);
            }
        }
    }
    return plan;
}

Pins keptPins(const PoolProblem& model, const Loose& loose) {
    Pins pins(model.items.size());
    for (int index = 0; index < model.size(); ++index) {
        pins[index] = loose[index] ? std::nullopt : model.items[index].home;
    }
    return pins;
}

std::vector<Stretch> holesBetween(std::vector<Stretch> taken, Units ceiling) {
    std::ranges::sort(taken, {}, &Stretch::begin);
    return gapsBetween(taken, ceiling);
}

}  // namespace tileplan::search
