#include "tests/support/naive_placer.h"

#include <algorithm>

namespace tileplan::test {

namespace {

/// Bit 0 is V0 and bit 1 is V1.
using Aivs = unsigned;

struct Taken {
    Bytes begin;
    Bytes end;
    Aivs aivs;
};

Bytes up(Bytes value, Bytes step) {
    return value % step == 0 ? value : value + step - value % step;
}

Bytes sizeOf(const Storage& storage, int count) {
    const Footprint& footprint = storage.footprint;
    const bool rounded = count > 1 && footprint.versionAlignment > 1;
    return up(count * (rounded ? up(footprint.slotBits, 8 * footprint.versionAlignment) : footprint.slotBits), 8) / 8;
}

std::vector<Aivs> copiesOf(const Storage& storage) {
    switch (storage.residence) {
        case Residence::V0:
            return {1};
        case Residence::V1:
            return {2};
        case Residence::EachAiv:
            return {1, 2};
        default:
            return {3};
    }
}

std::vector<StorageId> membersOf(const Kernel& kernel, PoolId pool) {
    std::vector<StorageId> members;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        if (kernel.storages[id].pool == pool && kernel.storages[id].used) {
            members.push_back(id);
        }
    }
    return members;
}

std::vector<Taken> pinsOf(const Kernel& kernel, const Plan& plan, PoolId pool) {
    std::vector<Taken> pins;
    for (const StorageId id : membersOf(kernel, pool)) {
        if (const Choice& choice = plan.choices[id]; choice.offset) {
            for (const Aivs aivs : copiesOf(kernel.storages[id])) {
                pins.push_back(
                    {*choice.offset, *choice.offset + sizeOf(kernel.storages[id], choice.versions.value_or(1)), aivs});
            }
        }
    }
    return pins;
}

bool pinsAreLegal(const std::vector<Taken>& pins, const Pool& pool) {
    for (std::size_t i = 0; i < pins.size(); ++i) {
        if (pins[i].begin % pool.alignment != 0 || pins[i].end > pool.capacity) {
            return false;
        }
        for (std::size_t j = 0; j < i; ++j) {
            if ((pins[i].aivs & pins[j].aivs) != 0 && pins[i].begin < pins[j].end && pins[j].begin < pins[i].end) {
                return false;
            }
        }
    }
    return true;
}

bool entriesAreLegal(const Kernel& kernel, const Plan& plan) {
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        const Storage& storage = kernel.storages[id];
        const Choice& choice = plan.choices[id];
        if (choice.offsetState == EntryState::Invalid || choice.versionsState == EntryState::Invalid) {
            return false;
        }
        const bool pinnable = storage.pool != kNoPool && !storage.hidden;
        if (choice.offset &&
            (!pinnable || !choice.versions || (*choice.versions > 1 && storage.ownership.owned != true))) {
            return false;
        }
    }
    return !plan.mapUnsound;
}

/// The lowest and the highest count that the storage may end up with.
std::pair<int, int> countsOf(const Storage& storage, const Choice& choice) {
    if (storage.ownership.owned != true) {
        return {1, 1};
    }
    return choice.versions ? std::pair(*choice.versions, *choice.versions) : std::pair(1, storage.ownership.stages);
}

Verdict poolVerdict(const Kernel& kernel, const Plan& plan, PoolId pool) {
    const std::vector<StorageId> members = membersOf(kernel, pool);
    std::vector<int> counts(kernel.storages.size());
    Bytes load[2] = {};
    Bytes largest = 0;
    for (const StorageId id : members) {
        const auto [lowest, highest] = countsOf(kernel.storages[id], plan.choices[id]);
        counts[id] = lowest;
        largest = std::max(largest, sizeOf(kernel.storages[id], lowest));
        for (const Aivs aivs : copiesOf(kernel.storages[id])) {
            const Bytes size = up(sizeOf(kernel.storages[id], highest), kernel.pools[pool].alignment);
            load[0] += (aivs & 1U) != 0 ? size : 0;
            load[1] += (aivs & 2U) != 0 ? size : 0;
        }
    }
    const std::vector<Taken> pins = pinsOf(kernel, plan, pool);
    if (largest > kernel.pools[pool].capacity) {
        return Verdict::Rejected;
    }
    if (pins.empty()) {
        return std::max(load[0], load[1]) <= kernel.pools[pool].capacity ? Verdict::Accepted : Verdict::Undecided;
    }
    if (!pinsAreLegal(pins, kernel.pools[pool])) {
        return Verdict::Rejected;
    }

    bool someFit = false;
    bool someFail = false;
    for (bool more = true; more;) {
        const bool fails = std::ranges::any_of(naiveOffsets(kernel, plan, pool, counts), [](const auto& copies) {
            return std::ranges::any_of(copies, [](const std::optional<Bytes>& offset) { return !offset; });
        });
        (fails ? someFail : someFit) = true;
        more = std::ranges::any_of(members, [&](StorageId id) {
            const auto [lowest, highest] = countsOf(kernel.storages[id], plan.choices[id]);
            counts[id] = counts[id] < highest ? counts[id] + 1 : lowest;
            return counts[id] != lowest;
        });
    }
    return !someFit ? Verdict::Rejected : someFail ? Verdict::Undecided : Verdict::Accepted;
}

}  // namespace

std::vector<std::vector<std::optional<Bytes>>> naiveOffsets(const Kernel& kernel, const Plan& plan, PoolId pool,
                                                            const std::vector<int>& counts) {
    std::vector<std::vector<std::optional<Bytes>>> offsets(kernel.storages.size());
    std::vector<Taken> taken = pinsOf(kernel, plan, pool);
    for (const StorageId id : membersOf(kernel, pool)) {
        for (const Aivs aivs : copiesOf(kernel.storages[id])) {
            if (plan.choices[id].offset) {
                offsets[id].push_back(plan.choices[id].offset);
                continue;
            }
            const Bytes size = sizeOf(kernel.storages[id], counts[id]);
            std::ranges::sort(taken, {}, &Taken::begin);
            Bytes start = 0;
            for (const Taken& other : taken) {
                if ((other.aivs & aivs) != 0 && other.begin < start + size && start < other.end) {
                    start = up(other.end, kernel.pools[pool].alignment);
                }
            }
            offsets[id].emplace_back();
            if (start + size <= kernel.pools[pool].capacity) {
                offsets[id].back() = start;
                taken.push_back({start, start + size, aivs});
            }
        }
    }
    return offsets;
}

Verdict naiveVerdict(const Kernel& kernel, const Plan& plan) {
    Verdict verdict = entriesAreLegal(kernel, plan) ? Verdict::Accepted : Verdict::Rejected;
    for (PoolId pool = 0; pool < std::ssize(kernel.pools) && verdict != Verdict::Rejected; ++pool) {
        if (const Verdict own = poolVerdict(kernel, plan, pool); own != Verdict::Accepted) {
            verdict = own;
        }
    }
    return verdict;
}

}  // namespace tileplan::test
