#include "planner_core/placement/edits.h"

#include <algorithm>
#include <string_view>
#include <unordered_set>

#include "planner_core/placement/change.h"

namespace tileplan {

namespace {

bool applies(const Kernel& kernel, StorageId id, const Edit& edit) {
    const Change offset{edit.offset ? Change::Kind::Pin : Change::Kind::Free, id, edit.offset.value_or(0)};
    const Change versions{Change::Kind::Versions, id, edit.versions.value_or(0)};
    return (!edit.setsOffset || refusalOf(kernel, offset).empty()) &&
           (!edit.setsVersions || refusalOf(kernel, versions).empty()) &&
           (!edit.unlimits || refusalOf(kernel, {Change::Kind::Unlimit, id}).empty());
}

/// The storage's edit, or null if it has none that applies.
const Edit* editOf(const Kernel& kernel, const Edits& edits, StorageId id) {
    const auto found = edits.find(kernel.storages[id].name);
    return found != edits.end() && applies(kernel, id, found->second) ? &found->second : nullptr;
}

Choice edited(Choice choice, const Edit& edit) {
    if (edit.setsOffset) {
        choice.offset = edit.offset;
        choice.offsetState = EntryState::Sound;
    }
    if (edit.setsVersions) {
        choice.versions = edit.versions;
        choice.versionsState = EntryState::Sound;
    }
    choice.locked = edit.locked;
    return choice;
}

/// Brings the parts of `edit` in which `wanted` differs from `now` up to date.
Edit revised(Edit edit, const Choice& source, const Choice& now, const Choice& wanted) {
    const auto offsetOf = [](const Choice& choice) { return std::pair(choice.offset, choice.offsetState); };
    const auto versionsOf = [](const Choice& choice) { return std::pair(choice.versions, choice.versionsState); };
    if (offsetOf(wanted) != offsetOf(now)) {
        edit.setsOffset = offsetOf(wanted) != offsetOf(source);
        edit.offset = edit.setsOffset ? wanted.offset : std::nullopt;
    }
    if (versionsOf(wanted) != versionsOf(now)) {
        edit.setsVersions = versionsOf(wanted) != versionsOf(source);
        edit.versions = edit.setsVersions ? wanted.versions : std::nullopt;
    }
    edit.locked = wanted.locked;
    return edit;
}

/// Visits each edit of a tie that applies to this kernel, with its change.
void visitTies(const Kernel& kernel, auto& edits, const auto& visit) {
    for (auto& [name, edit] : edits) {
        for (auto& [key, isSet] : edit.ties) {
            const Change change{isSet ? Change::Kind::Tie : Change::Kind::Untie, kernel.findStorage(name),
                                kernel.findStorage(key.second), key.first};
            if (change.storage != kNoStorage && change.value != kNoStorage && refusalOf(kernel, change).empty()) {
                visit(change, isSet);
            }
        }
    }
}

void reviseTies(const Kernel& kernel, Edits& edits, const Plan& plan) {
    std::vector<Tie> changed;
    std::ranges::set_symmetric_difference(planWith(kernel, edits).ties, plan.ties, std::back_inserter(changed));
    for (const auto& [kind, first, second] : changed) {
        const auto [name, other] = std::minmax(kernel.storages[first].name, kernel.storages[second].name);
        const auto forget = [&](const std::string& holder, const std::pair<Tie::Kind, std::string>& key) {
            if (edits[holder].ties.erase(key); edits[holder] == Edit{}) {
                edits.erase(holder);
            }
        };
        // A buffer that was renamed may hold it the other way round.
        forget(other, {kind, name});
        forget(name, {kind, other});
        if (const bool isSet = plan.hasTie(kind, first, second);
            isSet != kernel.sourcePlan.hasTie(kind, first, second)) {
            edits[name].ties[{kind, other}] = isSet;
        }
    }
}

}  // namespace

Plan planWith(const Kernel& kernel, const Edits& edits) {
    Plan plan = kernel.sourcePlan;
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        if (const Edit* edit = editOf(kernel, edits, id)) {
            plan.choices[id] = edited(plan.choices[id], *edit);
            plan.mapUnsound = plan.mapUnsound && !edit->setsOffset;
            if (edit->unlimits) {
                plan.unlimit(kernel.storages[id].pool);
            }
        }
    }
    visitTies(kernel, edits, [&](const Change& change, bool isSet) {
        plan.setTie(change.tie, change.storage, static_cast<StorageId>(change.value), isSet);
    });
    return plan;
}

std::vector<std::string> staleEdits(const Kernel& kernel, const Edits& edits) {
    std::unordered_set<std::string_view> applied;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        if (editOf(kernel, edits, id) != nullptr) {
            applied.insert(kernel.storages[id].name);
        }
    }
    std::vector<std::string> stale;
    for (const auto& [name, edit] : edits) {
        if (!applied.contains(name)) {
            stale.push_back(name);
        }
    }
    return stale;
}

Edits editsFor(const Kernel& kernel, Edits edits, const Plan& plan) {
    bool anyOffset = false;
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        const Choice& source = kernel.sourcePlan.choices[id];
        const Edit* current = editOf(kernel, edits, id);
        Edit edit = current != nullptr ? *current : Edit{};
        const Choice now = edited(source, edit);
        if (plan.choices[id] != now) {
            edit = revised(edit, source, now, plan.choices[id]);
            if (edit == Edit{}) {
                edits.erase(kernel.storages[id].name);
            } else {
                edits[kernel.storages[id].name] = edit;
            }
        }
        anyOffset = anyOffset || edit.setsOffset;
    }
    // Mending the map changes no buffer, so it is kept as an offset that is restated.
    const bool mended = kernel.sourcePlan.mapUnsound && !plan.mapUnsound && !anyOffset;
    if (const std::optional<Change> change = mended ? restatedOffset(kernel, plan) : std::nullopt) {
        Edit& edit = edits[kernel.storages[change->storage].name];
        edit.setsOffset = true;
        edit.offset = plan.choices[change->storage].offset;
    }
    // So is a lifted budget, with the first buffer of its pool.
    for (const PoolId pool : plan.unlimited) {
        const auto first = std::ranges::find(kernel.storages, pool, &Storage::pool);
        if (first != kernel.storages.end() && !planWith(kernel, edits).isUnlimited(pool)) {
            edits[first->name].unlimits = true;
        }
    }
    reviseTies(kernel, edits, plan);
    return edits;
}

Edits editsFollowing(const Kernel& kernel, Edits edits, const Plan& plan) {
    for (StorageId id = 0; id < std::ssize(plan.choices); ++id) {
        if (editOf(kernel, edits, id) != nullptr) {
            Edit& edit = edits.at(kernel.storages[id].name);
            edit.offset = edit.setsOffset ? plan.choices[id].offset : std::nullopt;
            edit.versions = edit.setsVersions ? plan.choices[id].versions : std::nullopt;
        }
    }
    visitTies(kernel, edits, [&](const Change& change, bool& isSet) {
        isSet = plan.hasTie(change.tie, change.storage, static_cast<StorageId>(change.value));
    });
    return edits;
}

Edits editsBeyond(Edits edits, const Edits& written) {
    for (const auto& [name, done] : written) {
        const auto found = edits.find(name);
        if (found == edits.end()) {
            continue;
        }
        Edit& edit = found->second;
        if (done.setsOffset && edit.offset == done.offset) {
            edit.setsOffset = false;
            edit.offset.reset();
        }
        if (done.setsVersions && edit.versions == done.versions) {
            edit.setsVersions = false;
            edit.versions.reset();
        }
        edit.unlimits = edit.unlimits && !done.unlimits;
        std::erase_if(edit.ties, [&ties = done.ties](const auto& tie) {
            return ties.contains(tie.first) && ties.at(tie.first) == tie.second;
        });
        if (edit == Edit{}) {
            edits.erase(found);
        }
    }
    return edits;
}

}  // namespace tileplan
