#include "planner_core/placement/ties.h"

#include <algorithm>
#include <map>

namespace tileplan {

namespace {

/// Nothing where the compiler chooses. A size that is not known counts as one byte.
std::optional<ByteRange> statedRange(const Kernel& kernel, const Plan& plan, StorageId id) {
    const Storage& storage = kernel.storages[id];
    const Choice& choice = plan.choices[id];
    const std::optional<Bytes> offset = storage.address.fixedOffset ? storage.address.fixedOffset : choice.offset;
    const Bytes bytes = std::max<Bytes>(bytesFor(storage, choice.versions.value_or(1)).value_or(1), 1);
    return offset ? std::optional(ByteRange{*offset, *offset + bytes}) : std::nullopt;
}

std::vector<StoragePair> declaredAliases(const Plan& plan) {
    std::vector<StoragePair> pairs;
    for (const Tie& tie : plan.ties) {
        if (tie.kind == Tie::Kind::Alias) {
            pairs.emplace_back(tie.first, tie.second);
        }
    }
    return pairs;
}

/// A declared alias whose names do not all lie together.
struct PartedAlias {
    /// The one that the others should join: the largest of those that have their place.
    StorageId host = kNoStorage;
    /// Those that no chain of shared bytes connects with it.
    std::vector<StorageId> strays;
};

std::vector<PartedAlias> partedAliases(const Kernel& kernel, const Plan& plan) {
    const StorageGroups joined = groupsOf(joinedAliases(kernel, plan));
    const auto rank = [&](StorageId id) {
        const Storage& storage = kernel.storages[id];
        return std::tuple(!storage.address.immovable.empty(), statedRange(kernel, plan, id).has_value(),
                          plan.choices[id].locked, storage.footprint.slotBits);
    };
    std::vector<PartedAlias> parted;
    for (std::vector<StorageId>& names : groupsOf(declaredAliases(plan))) {
        const StorageId host = *std::ranges::max_element(names, {}, rank);
        const auto around =
            std::ranges::find_if(joined, [&](const auto& group) { return std::ranges::binary_search(group, host); });
        std::erase_if(names, [&](StorageId id) {
            return id == host || !kernel.storages[id].used ||
                   (around != joined.end() && std::ranges::binary_search(*around, id));
        });
        if (names.size() > (kernel.storages[host].used ? 0 : 1)) {
            parted.push_back({host, std::move(names)});
        }
    }
    return parted;
}

}  // namespace

StorageGroups groupsOf(const std::vector<StoragePair>& pairs) {
    std::map<StorageId, std::vector<StorageId>> neighbours;
    for (const auto& [a, b] : pairs) {
        neighbours[a].push_back(b);
        neighbours[b].push_back(a);
    }
    StorageGroups groups;
    while (!neighbours.empty()) {
        std::vector<StorageId>& group = groups.emplace_back();
        for (std::vector<StorageId> open{neighbours.begin()->first}; !open.empty();) {
            const auto found = neighbours.extract(open.back());
            open.pop_back();
            if (found) {
                group.push_back(found.key());
                open.insert(open.end(), found.mapped().begin(), found.mapped().end());
            }
        }
        std::ranges::sort(group);
    }
    return groups;
}

std::vector<StoragePair> joinedAliases(const Kernel& kernel, const Plan& plan) {
    std::vector<StoragePair> pairs;
    for (const std::vector<StorageId>& names : groupsOf(declaredAliases(plan))) {
        std::vector<std::pair<ByteRange, StorageId>> placed;
        for (const StorageId id : names) {
            if (const std::optional<ByteRange> range = statedRange(kernel, plan, id)) {
                placed.emplace_back(*range, id);
            }
        }
        std::ranges::stable_sort(placed, {}, [](const auto& one) { return one.first.begin; });
        for (std::size_t furthest = 0, next = 1; next < placed.size(); ++next) {
            if (placed[next].first.overlaps(placed[furthest].first)) {
                pairs.emplace_back(std::minmax(placed[next].second, placed[furthest].second));
            }
            furthest = placed[next].first.end > placed[furthest].first.end ? next : furthest;
        }
    }
    return pairs;
}

std::vector<Change> joinAliases(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    std::vector<Change> changes;
    for (auto& [host, strays] : partedAliases(kernel, plan)) {
        const Bytes offset = outcome.blockOf(host)->offset.value_or(0);
        if (!statedRange(kernel, plan, host)) {
            strays.push_back(host);
        }
        for (const StorageId id : strays) {
            const Change pin{Change::Kind::Pin, id, offset};
            if (!plan.choices[id].locked && refusalOf(kernel, pin).empty()) {
                changes.push_back(pin);
            }
        }
    }
    return changes;
}

}  // namespace tileplan
