#include "planner_core/placement/change.h"

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/kernel/knobs.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/placement/policy.h"
#include "planner_core/placement/ties.h"

namespace tileplan {

namespace {

/// The count that a storage with no declared one is drawn with.
int drawnVersions(const Kernel& kernel, const Plan& plan, StorageId id) {
    const Storage& storage = kernel.storages[id];
    if (storage.pool == kNoPool || storage.ownership.stages <= 1) {
        return 1;
    }
    return solve(kernel, plan).blockOf(id)->versions;
}

void pin(const Kernel& kernel, Plan& plan, StorageId id, Bytes offset) {
    const Storage& storage = kernel.storages[id];
    Choice& choice = plan.choices[id];
    if (storage.pool != kNoPool && pinLacksCount(kernel, choice)) {
        choice.versions = drawnVersions(kernel, plan, id);
        choice.versionsState = EntryState::Sound;
    }
    for (const Follower& follower : storage.address.followers) {
        std::optional<Bytes>& other = plan.choices[follower.storage].offset;
        if (other && choice.offset) {
            const Bytes distance = checkedMultiply(offset - *choice.offset, follower.factor).value_or(kMaxBytes);
            other = std::clamp<Bytes>(checkedAdd(*other, distance).value_or(kMaxBytes), 0, kMaxBytes);
        }
    }
    choice.offset = offset;
    choice.offsetState = EntryState::Sound;
    plan.mapUnsound = false;
}

void addTie(Plan& plan, Tie::Kind kind, StorageId a, StorageId b) {
    if (kind == Tie::Kind::Apart) {
        plan.setTie(Tie::Kind::Alias, a, b, false);
        plan.setTie(Tie::Kind::Share, a, b, false);
    } else if (kind != Tie::Kind::Wait) {
        plan.setTie(Tie::Kind::Apart, a, b, false);
    }
    plan.setTie(kind, a, b);
}

void apply(const Kernel& kernel, Plan& plan, const Change& change) {
    switch (change.kind) {
        case Change::Kind::Pin:
            pin(kernel, plan, change.storage, change.value);
            break;
        case Change::Kind::Free:
            plan.choices[change.storage].offset.reset();
            plan.choices[change.storage].offsetState = EntryState::Sound;
            plan.mapUnsound = false;
            break;
        case Change::Kind::Versions: {
            const StorageId tile = kernel.storages[change.storage].scale.tile;
            Choice& choice = plan.choices[tile == kNoStorage ? change.storage : tile];
            choice.versions = change.value == 0 ? std::nullopt : std::optional(static_cast<int>(change.value));
            choice.versionsState = EntryState::Sound;
            break;
        }
        case Change::Kind::Lock:
            plan.choices[change.storage].locked = change.value != 0;
            break;
        case Change::Kind::Unlimit:
            plan.unlimit(kernel.storages[change.storage].pool);
            break;
        case Change::Kind::Tie:
            addTie(plan, change.tie, change.storage, static_cast<StorageId>(change.value));
            break;
        case Change::Kind::Untie:
            plan.setTie(change.tie, change.storage, static_cast<StorageId>(change.value), false);
            break;
    }
}

bool isOfTie(const Change& change) {
    return change.kind == Change::Kind::Tie || change.kind == Change::Kind::Untie;
}

bool isOfOffset(const Change& change) {
    return change.kind == Change::Kind::Pin || change.kind == Change::Kind::Free;
}

/// A Pin or a Free, and the same for the storage's companions.
std::vector<Change> withCompanions(const Plan& plan, const Change& change, const std::vector<StorageId>& companions) {
    std::vector<Change> changes{change};
    const std::optional<Bytes> from = plan.choices[change.storage].offset;
    for (const StorageId id : companions) {
        const std::optional<Bytes> own = plan.choices[id].offset;
        // To pin a name that has no place yet is to choose its place among the others.
        if (!own || from) {
            changes.push_back({change.kind, id, change.value + (own ? *own - *from : 0)});
        }
    }
    const Bytes lack = std::min<Bytes>(std::ranges::min(changes, {}, &Change::value).value, 0);
    std::ranges::for_each(changes, [&](Change& one) { one.value -= lack; });
    return changes;
}

Message refusalOfTie(const Kernel& kernel, const Change& change) {
    const Storage& one = kernel.storages[change.storage];
    const Storage& other = kernel.storages[change.value];
    Message why = change.kind == Change::Kind::Tie ? whyNoTie(kernel, change.tie) : Message();
    if (one.pool == kNoPool || one.pool != other.pool) {
        why = "they are not in one pool";
    } else if (change.tie != Tie::Kind::Wait && (one.hidden || other.hidden)) {
        why = "the source has no name for the compiler's own scratch";
    } else if (change.tie != Tie::Kind::Wait && &one == &other) {
        why = "they are the same buffer";
    }
    return why.empty()
               ? ""
               : Message("{} and {} cannot be tied with `{}`: {}", one.name, other.name, tieName(change.tie), why);
}

}  // namespace

Message refusalOf(const Kernel& kernel, const Change& change) {
    const Storage& storage = kernel.storages[change.storage];
    const Abilities abilities = kernel.policy->abilities();
    const auto refusePin = [&](const Message& why) { return Message("{} cannot be pinned: {}", storage.name, why); };
    constexpr Phrase kHidden = "it is the compiler's own scratch, and the source has no name for it";
    switch (change.kind) {
        case Change::Kind::Pin:
            if (!storage.address.immovable.empty() || storage.hidden) {
                return refusePin(storage.address.immovable.empty() ? kHidden : storage.address.immovable);
            }
            if (!abilities.pin) {
                return refusePin("this dialect has no way to pin");
            }
            if (change.value < 0 || change.value > kMaxBytes) {
                return refusePin({"{} is not an offset", formatGrouped(change.value)});
            }
            break;
        case Change::Kind::Free:
            if (!abilities.free) {
                return {"{} cannot be freed: in this dialect the source gives every address", storage.name};
            }
            break;
        case Change::Kind::Versions:
            // Where only a value of the source can set the count, it is there already.
            if (!abilities.versions && kernel.sourcePlan.choices[change.storage].versions == change.value) {
                break;
            }
            if (storage.hidden || !abilities.versions) {
                return Message("{} cannot be given a count: {}", storage.name,
                               storage.hidden ? Message(kHidden)
                               : textsOf(kernel)[change.storage].countParameter.empty()
                                   ? "this dialect has no annotation for it"
                                   : "a queue has from 1 to 255 slots");
            }
            if (change.value < 0 || change.value > kMaxVersions) {
                return {"{} cannot have {} versions: a count is from 1 to {}", storage.name, change.value,
                        kMaxVersions};
            }
            break;
        case Change::Kind::Lock:
            break;
        case Change::Kind::Tie:
        case Change::Kind::Untie:
            return refusalOfTie(kernel, change);
        case Change::Kind::Unlimit:
            if (storage.pool == kNoPool || !kernel.policy->canUnlimit(kernel, storage.pool)) {
                return Message("the pool of {} has no budget that can be lifted", storage.name);
            }
            break;
    }
    return {};
}

Plan applyChanges(const Kernel& kernel, Plan plan, const std::vector<Change>& changes) {
    std::vector<StorageId> moved;
    for (const Change& change : changes) {
        if (Message refusal = refusalOf(kernel, change); !refusal.empty()) {
            throw InputError(std::move(refusal));
        }
        if (isOfTie(change)) {
            apply(kernel, plan, change);
        } else if (isOfOffset(change)) {
            moved.push_back(change.storage);
        }
    }
    std::ranges::sort(moved);
    const auto companions = companionsOf(kernel, plan, moved);
    for (const Change& change : changes) {
        if (const auto found = companions.find(change.storage); found != companions.end() && isOfOffset(change)) {
            for (const Change& one : withCompanions(plan, change, found->second)) {
                if (refusalOf(kernel, one).empty()) {
                    apply(kernel, plan, one);
                }
            }
        } else if (!isOfTie(change)) {
            apply(kernel, plan, change);
        }
    }
    return plan;
}

bool ignoresPins(const Kernel& kernel, const Plan& plan) {
    return plan.mapUnsound &&
           std::ranges::any_of(kernel.storages, [](const Storage& storage) { return storage.entries.offsetIgnored; });
}

std::optional<Change> restatedOffset(const Kernel& kernel, const Plan& plan) {
    // The lowest pin is the least likely to follow a parameter.
    const auto rank = [](const Change& change) { return std::pair(change.kind, change.value); };
    std::optional<Change> best;
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        const Choice& choice = plan.choices[id];
        const Change change{choice.offset ? Change::Kind::Pin : Change::Kind::Free, id, choice.offset.value_or(0)};
        if (choice.offsetState == EntryState::Sound && !kernel.storages[id].hidden &&
            (!best || rank(change) < rank(*best)) && refusalOf(kernel, change).empty()) {
            best = change;
        }
    }
    return best;
}

std::vector<std::string> changeArguments(const Kernel& kernel, const std::vector<Change>& changes) {
    std::vector<std::string> arguments;
    for (const Change& change : changes) {
        const std::string& name = kernel.storages[change.storage].name;
        switch (change.kind) {
            case Change::Kind::Pin:
                arguments.insert(arguments.end(), {"--pin", fmt::format("{}={}", name, change.value)});
                break;
            case Change::Kind::Free:
                arguments.insert(arguments.end(), {"--free", name});
                break;
            case Change::Kind::Versions:
                arguments.insert(
                    arguments.end(),
                    {"--versions", name + "=" + (change.value == 0 ? "auto" : std::to_string(change.value))});
                break;
            case Change::Kind::Lock:
                if (change.value != 0) {
                    arguments.insert(arguments.end(), {"--keep", name});
                }
                break;
            case Change::Kind::Unlimit:
                arguments.insert(arguments.end(),
                                 {"--unlimit", kernel.pools[kernel.storages[change.storage].pool].name});
                break;
            case Change::Kind::Tie:
            case Change::Kind::Untie:
                arguments.insert(
                    arguments.end(),
                    {fmt::format("--{}{}", change.kind == Change::Kind::Tie ? "" : "no-", tieName(change.tie)),
                     change.value == change.storage ? name : name + "," + kernel.storages[change.value].name});
                break;
        }
    }
    return arguments;
}

}  // namespace tileplan
