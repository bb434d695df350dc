#include "planner_core/placement/ties.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "planner_core/base/strings.h"
#include "planner_core/kernel/trace.h"
#include "planner_core/placement/policy.h"
#include "planner_core/placement/problems.h"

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
        return std::tuple(storage.used, !storage.address.immovable.empty(), statedRange(kernel, plan, id).has_value(),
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
        if (!names.empty()) {
            parted.push_back({host, std::move(names)});
        }
    }
    return parted;
}

Diagnostic partedProblem(const Kernel& kernel, const Plan& plan, const Outcome& outcome, const PartedAlias& alias) {
    constexpr std::size_t kNamed = 6;
    const auto describe = [&](StorageId id) { return describeBlock(kernel, *outcome.blockOf(id)); };
    std::vector<std::string> names(alias.strays.size());
    std::ranges::transform(alias.strays, names.begin(), describe);
    Diagnostic problem = problemOf(
        kernel, alias.strays.front(), Code::PartedAlias,
        Message("no pin puts {} on the bytes of the alias {}", listOfSome(names, kNamed), describe(alias.host)),
        "They are declared as one piece of data, so what is written under one name must be there under the other.");
    problem.where = pinPosition(kernel.storages[alias.strays.front()]);
    problem.storages = alias.strays;
    problem.storages.push_back(alias.host);
    const auto isOpen = [&](StorageId id) {
        const Storage& storage = kernel.storages[id];
        return plan.choices[id].offsetState == EntryState::Unknown ||
               (storage.address.facts && storage.address.facts->isEstimate) ||
               (statedRange(kernel, plan, id) && storage.footprint.certainty != Certainty::Known);
    };
    if (std::ranges::any_of(problem.storages, isOpen)) {
        problem.severity = Severity::Doubt;
        problem.message = Message("it is not known whether {} and the alias {} lie together", listOfSome(names, kNamed),
                                  describe(alias.host));
    }
    return problem;
}

std::optional<Diagnostic> apartProblem(const Kernel& kernel, const Outcome& outcome, const Block& a, const Block& b) {
    const Storage& storage = kernel.storages[a.storage];
    if (!a.range() || !b.range() || !spacesMeet(a.space, b.space)) {
        return std::nullopt;
    }
    constexpr Phrase kDeclared = "They are declared to lie apart.";
    if (a.exact && b.exact && a.range()->overlaps(*b.range())) {
        const auto& [low, high] = std::minmax(a, b, [](const Block& x, const Block& y) { return x.offset < y.offset; });
        return overlapProblem(kernel, {low.storage, low.space, *low.range()}, {high.storage, high.space, *high.range()},
                              Code::Overlap, kDeclared);
    }
    if ((a.exact && b.exact) || outcome.pools[storage.pool].placed) {
        return std::nullopt;
    }
    Diagnostic problem = problemOf(
        kernel, a.storage, Code::PossibleOverlap,
        Message("the compiler may put {} and {} on the same bytes", storage.name, kernel.storages[b.storage].name),
        Message(kDeclared) + "Only pins make sure of that.");
    problem.storages.push_back(b.storage);
    return problem;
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

std::map<StorageId, std::vector<StorageId>> companionsOf(const Kernel& kernel, const Plan& plan,
                                                         const std::vector<StorageId>& moved) {
    std::vector<StoragePair> pairs = joinedAliases(kernel, plan);
    std::ranges::copy_if(declaredAliases(plan), std::back_inserter(pairs), [&](StoragePair pair) {
        return !statedRange(kernel, plan, pair.first) || !statedRange(kernel, plan, pair.second);
    });
    std::ranges::copy(kernel.policy->shownAliases(kernel, plan, moved), std::back_inserter(pairs));
    const auto isMoved = [&](StorageId id) { return std::ranges::binary_search(moved, id); };
    std::map<StorageId, std::vector<StorageId>> companions;
    for (std::vector<StorageId>& group : groupsOf(pairs)) {
        // Where several are named, the rest goes with the largest.
        const StorageId leader = *std::ranges::max_element(
            group, {}, [&](StorageId id) { return std::pair(isMoved(id), kernel.storages[id].footprint.slotBits); });
        if (std::erase_if(group, isMoved) > 0) {
            companions[leader] = std::move(group);
        }
    }
    return companions;
}

Message whyNoTie(const Kernel& kernel, Tie::Kind kind) {
    const Abilities abilities = kernel.policy->abilities();
    if (!abilities.pin) {
        return "this dialect has no way to pin";
    }
    if (kind == Tie::Kind::Wait && kernel.trace && kernel.trace->autoWaits == AutoWaits::All) {
        return "the compiler inserts the waits itself";
    }
    return kind == Tie::Kind::Apart || abilities.overlap ? "" : "this dialect's compiler refuses pins that share bytes";
}

void checkTies(const Kernel& kernel, const Plan& plan, Outcome& outcome) {
    if (plan.ties.empty()) {
        return;
    }
    std::set<StoragePair> reported;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (isOverlap(problem.code) && problem.storages.size() == 2 &&
            (problem.severity == Severity::Error || !outcome.blockOf(problem.storages[0])->exact ||
             !outcome.blockOf(problem.storages[1])->exact)) {
            reported.insert(std::minmax(problem.storages[0], problem.storages[1]));
        }
    }
    const auto blocksOf = [&](StorageId id) {
        return std::ranges::equal_range(outcome.blocks, id, {}, &Block::storage);
    };
    std::size_t listed = 0;
    for (const Tie& tie : plan.ties) {
        if (tie.kind != Tie::Kind::Apart || listed >= kListedOverlaps) {
            continue;
        }
        for (const Block& a : blocksOf(tie.first)) {
            for (const Block& b : blocksOf(tie.second)) {
                std::optional<Diagnostic> problem = apartProblem(kernel, outcome, a, b);
                if (problem && reported.emplace(tie.first, tie.second).second) {
                    ++listed;
                    outcome.diagnostics.push_back(std::move(*problem));
                }
            }
        }
    }
    for (const PartedAlias& alias : partedAliases(kernel, plan)) {
        outcome.diagnostics.push_back(partedProblem(kernel, plan, outcome, alias));
    }
}

}  // namespace tileplan
