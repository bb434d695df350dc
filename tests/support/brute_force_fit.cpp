#include "tests/support/brute_force_fit.h"

#include <algorithm>
#include <random>

#include <fmt/format.h>

#include "planner_core/placement/policy.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/naive_placer.h"

namespace tileplan::test {
namespace {

constexpr Bytes kUnit = 32;

int countOf(const Kernel& kernel, const Plan& plan, StorageId id) {
    return plan.choices[id].versions.value_or(kernel.storages[id].ownership.stages);
}

class BruteForce {
public:
    BruteForce(const Kernel& kernel, const BruteForceRules& rules)
        : kernel_(kernel), rules_(rules), pool_(kernel.pools[kernel.storages[0].pool]), plan_(kernel.sourcePlan) {}

    /// Whether a plan moves or frees exactly `moved` of the pins from `id` on, and adds exactly `added`.
    bool search(StorageId id, int moved, int added) {
        if (moved < 0 || added < 0 || moved + added > std::ssize(plan_.choices) - id) {
            return false;
        }
        if (id == std::ssize(plan_.choices)) {
            return rules_.accepts(plan_);
        }
        const Choice& given = kernel_.sourcePlan.choices[id];
        Choice& choice = plan_.choices[id];
        choice = given;
        if ((!given.offset || isClear(id)) && search(id + 1, moved, added)) {
            return true;
        }
        if ((given.offset && given.locked) || kernel_.storages[id].hidden) {
            return false;
        }
        choice.offset.reset();
        if (given.offset && kernel_.policy->abilities().free && search(id + 1, moved - 1, added)) {
            return true;
        }
        if (kernel_.policy->abilities().versions) {
            choice.versions = countOf(kernel_, kernel_.sourcePlan, id);
        }
        for (Bytes offset = 0; offset < pool_.capacity && (given.offset ? moved : added) > 0;
             offset += pool_.alignment) {
            choice.offset = offset;
            if (offset != given.offset && isClear(id) &&
                search(id + 1, moved - (given.offset ? 1 : 0), added - (given.offset ? 0 : 1))) {
                return true;
            }
        }
        return false;
    }

private:
    ByteRange rangeOf(StorageId id) const {
        const Bytes offset = *plan_.choices[id].offset;
        return {offset, offset + *bytesFor(kernel_.storages[id], countOf(kernel_, plan_, id))};
    }

    bool isClear(StorageId id) const {
        const ByteRange range = rangeOf(id);
        for (StorageId other = 0; other < std::ssize(plan_.choices); ++other) {
            // Of the pins that are yet to be decided, the locked ones are sure to stay.
            const Choice& given = kernel_.sourcePlan.choices[other];
            const bool pinned = other < id ? plan_.choices[other].offset.has_value() : given.offset && given.locked;
            if (other != id && pinned && range.overlaps(rangeOf(other)) && !rules_.mayOverlap(id, other)) {
                return false;
            }
        }
        return range.end <= pool_.capacity;
    }

    const Kernel& kernel_;
    const BruteForceRules& rules_;
    const Pool& pool_;
    Plan plan_;
};

}  // namespace

Kernel randomPool(std::uint32_t seed, const PoolTraits& traits) {
    std::mt19937 random(seed);
    const auto below = [&](Bytes limit) { return static_cast<int>(random() % limit); };
    KernelBuilder builder;
    const int count = 3 + below(traits.mostBuffers - 2);
    Bytes load[2] = {};
    for (int index = 0; index < count; ++index) {
        const bool open = traits.openCounts && below(3) == 0;
        const Bytes units = 1 + below(open ? 2 : 5);
        builder.add(std::string(1, static_cast<char>('a' + index)), "UB", units * kUnit - (below(4) == 0 ? 7 : 0));
        builder.stages(open ? 2 + below(2) : 1);
        builder.on(static_cast<Residence>(traits.split ? below(4) : 0));
        if (traits.scratch && below(3) == 0) {
            builder.hidden();
        }
        const Storage& storage = builder.storage();
        load[0] += storage.residence != Residence::V1 ? units * storage.ownership.stages : 0;
        load[1] += storage.residence != Residence::V0 ? units * storage.ownership.stages : 0;
    }
    const Bytes units = std::max(load[0], load[1]) + (below(30) == 0 ? -1 : below(5) / 2);
    Kernel kernel = builder.capacity("UB", units * kUnit).kernel();

    const int pinPercent = 20 + below(60);
    for (StorageId id = 0; id < count; ++id) {
        Choice& choice = kernel.sourcePlan.choices[id];
        if (!kernel.storages[id].hidden && below(100) < pinPercent) {
            choice.versions = kernel.storages[id].ownership.stages;
            const Bytes room = units - *bytesFor(kernel.storages[id], *choice.versions) / kUnit;
            choice.offset = below(std::max<Bytes>(room, 0) + 1) * kUnit + (below(25) == 0 ? 8 : 0);
            choice.locked = below(3) == 0;
        } else {
            choice.locked = traits.lockedUnpinned && below(4) == 0;
        }
    }
    return kernel;
}

std::string describePool(const Kernel& kernel) {
    std::string text = fmt::format("capacity {}", kernel.pools[kernel.storages[0].pool].capacity);
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        const Storage& storage = kernel.storages[id];
        const Choice& choice = kernel.sourcePlan.choices[id];
        text += fmt::format("; {} {}x{} in {}{}{}{}", storage.name, *bytesFor(storage, 1),
                            countOf(kernel, kernel.sourcePlan, id), static_cast<int>(storage.residence),
                            choice.offset ? fmt::format(" at {}", *choice.offset) : "", choice.locked ? " locked" : "",
                            storage.hidden ? " hidden" : "");
    }
    return text;
}

BruteForceRules mainlineRules(const Kernel& kernel) {
    const auto offsetsOf = [&kernel](const Plan& plan) {
        std::vector<int> counts(plan.choices.size());
        for (StorageId id = 0; id < std::ssize(counts); ++id) {
            counts[id] = countOf(kernel, plan, id);
        }
        const auto isPinned = [](const Choice& choice) { return choice.offset.has_value(); };
        if (std::ranges::any_of(plan.choices, isPinned)) {
            return naiveOffsets(kernel, plan, kernel.storages[0].pool, counts);
        }
        std::vector<std::vector<std::optional<Bytes>>> estimates(counts.size());
        for (const Block& block : solve(kernel, plan).blocks) {
            estimates[block.storage].push_back(block.offset);
        }
        return estimates;
    };
    const auto accepts = [&kernel, offsetsOf, drawn = offsetsOf(kernel.sourcePlan)](const Plan& plan) {
        if (naiveVerdict(kernel, plan) != Verdict::Accepted) {
            return false;
        }
        const auto offsets = offsetsOf(plan);
        for (std::size_t id = 0; id < offsets.size(); ++id) {
            const bool held = plan.choices[id].locked && drawn[id].front() && drawn[id].back();
            if (held && offsets[id] != drawn[id]) {
                return false;
            }
        }
        return true;
    };
    const auto mayOverlap = [&kernel](StorageId a, StorageId b) {
        return std::minmax({kernel.storages[a].residence, kernel.storages[b].residence}) ==
               std::pair(Residence::V0, Residence::V1);
    };
    return {accepts, mayOverlap};
}

std::optional<std::pair<int, int>> bruteForceFit(const Kernel& kernel, const BruteForceRules& rules) {
    BruteForce bruteForce(kernel, rules);
    const int count = static_cast<int>(kernel.storages.size());
    for (int moved = 0; moved <= count; ++moved) {
        for (int added = 0; moved + added <= count; ++added) {
            if (bruteForce.search(0, moved, added)) {
                return std::pair(moved, added);
            }
        }
    }
    return std::nullopt;
}

}  // namespace tileplan::test
