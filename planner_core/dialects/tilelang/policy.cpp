#include "planner_core/dialects/tilelang/policy.h"

#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

bool hasPin(const Choice& choice) {
    return choice.offset || choice.offsetState == EntryState::Unknown;
}

bool usesL1Offsets(const Kernel& kernel, PoolId pool) {
    return kernel.hasSetting(kL1OffsetsSetting) && kernel.pools[pool].name == "L1";
}

/// Turns one storage's entries into a count and a pin, and reports what is wrong with them.
class EntryCheck {
public:
    EntryCheck(const Kernel& kernel, const Plan& plan, StorageId id, std::vector<Diagnostic>& diagnostics)
        : kernel_(kernel),
          storage_(kernel.storages[id]),
          choice_(plan.choices[id]),
          id_(id),
          diagnostics_(diagnostics) {}

    void checkPoolless() const {
        if (!hasPin(choice_)) {
            return;
        }
        if (storage_.scale.tile == kNoStorage) {
            pinError(Code::UnsupportedScope, Message("{} is in no on-chip pool, so it cannot be pinned", storage_.name),
                     "Only UB, L1, L0A, L0B, L0C and SS buffers take an offset.");
            return;
        }
        const Storage& tile = kernel_.storages[storage_.scale.tile];
        Diagnostic& problem = pinError(
            Code::UnsupportedScope, Message("{} is a scale-factor handle, so it cannot be pinned", storage_.name),
            Message("It lies at the address of {0} / 16. Pin {0}, and the handle follows.", tile.name));
        problem.pool = tile.pool;
    }

    /// All of the block but its space, and but the offset of an unpinned one.
    Block resolve() const {
        Block block{.storage = id_, .versions = choice_.versions.value_or(1)};
        checkOwners();
        if (!storage_.used) {
            block.dropped = true;
            checkDroppedPin();
        } else if (hasPin(choice_)) {
            block.pinned = true;
            block.offset = choice_.offset;
            block.exact = block.offset.has_value();
            if (!choice_.versions && usesL1Offsets(kernel_, storage_.pool)) {
                chooseCount(block);
            } else {
                checkPinnedCount();
            }
        } else {
            chooseCount(block);
        }
        if (choice_.versionsState != EntryState::Unknown) {
            block.bytes = bytesFor(storage_, block.versions);
        }
        if (storage_.used && storage_.footprint.certainty == Certainty::Unknown) {
            diagnostics_.push_back(unknownValueProblem(kernel_, id_, "size"));
        }
        return block;
    }

private:
    Diagnostic& pinError(Code code, Message message, Message cause) const {
        Diagnostic& problem =
            diagnostics_.emplace_back(problemOf(kernel_, id_, code, std::move(message), std::move(cause)));
        problem.where = pinPosition(storage_);
        return problem;
    }

    const SourcePos& countPosition() const {
        return storage_.entries.versionsWhere.line > 0 ? storage_.entries.versionsWhere : pinPosition(storage_);
    }

    /// "a [0x0, 0x200)"
    std::string pinned() const {
        return describeBlock(
            kernel_,
            {.storage = id_, .bytes = bytesFor(storage_, choice_.versions.value_or(1)), .offset = choice_.offset});
    }

    Message whyNoOwner() const {
        return storage_.ownership.reason.empty()
                   ? Message("No loop owns `{}`: it is used in no loop that can own it.", storage_.name)
                   : Message("No loop owns `{}`: {}.", storage_.name, storage_.ownership.reason);
    }

    /// The rule of owners that the storage breaks with its count, pinned or not; null if it breaks none.
    const Message* brokenRule() const {
        const Ownership& ownership = storage_.ownership;
        const bool optsOut = choice_.versions == 1 && storage_.entries.versionMode.empty();
        if (choice_.versionsState != EntryState::Sound || optsOut) {
            return nullptr;
        }
        if (!ownership.fault.empty()) {
            return &ownership.fault;
        }
        return choice_.versions > 1 && !ownership.versionsFault.empty() ? &ownership.versionsFault : nullptr;
    }

    void checkOwners() const {
        const Message* rule = brokenRule();
        if (storage_.entries.versionMode == "write_counter" && !choice_.versions &&
            choice_.versionsState == EntryState::Sound) {
            pinError(Code::InvalidVersion, Message("{} has the mode write_counter, which needs a count", storage_.name),
                     {})
                .where = countPosition();
        } else if (rule != nullptr && !storage_.ownership.owned.has_value()) {
            diagnostics_.push_back(unknownValueProblem(kernel_, id_, "owner loop"));
        } else if (rule != nullptr) {
            Diagnostic& problem =
                pinError(Code::UnhonoredVersionCount,
                         Message("the compiler refuses the versions of {}: {}", storage_.name, *rule),
                         "A count of 1 with no mode turns versions off, and then this rule does not apply.");
            problem.where = storage_.entries.versionsWhere.line > 0 ? storage_.entries.versionsWhere : storage_.where;
            problem.severity = kernel_.hasSetting(kMayBeUnscheduledSetting) ? Severity::Doubt : Severity::Error;
        }
    }

    /// The pin goes with its storage, but only after its start and its count are checked.
    void checkDroppedPin() const {
        if (!hasPin(choice_)) {
            return;
        }
        const Pool& pool = kernel_.pools[storage_.pool];
        const Block start{.storage = id_, .bytes = bytesFor(storage_, 1), .offset = choice_.offset};
        if (choice_.offset.value_or(0) % pool.alignment != 0) {
            diagnostics_.push_back(misalignedProblem(kernel_, start));
        }
        if (choice_.offset >= pool.extent()) {
            diagnostics_.push_back(overCapacityProblem(kernel_, start));
        }
        if (!usesL1Offsets(kernel_, storage_.pool)) {
            checkPinnedCount();
        }
    }

    void checkPinnedCount() const {
        if (!choice_.versions && choice_.versionsState == EntryState::Sound) {
            if (storage_.entries.versionMode.empty()) {
                pinError(Code::MissingVersionCount, Message("{} is pinned but has no version count", pinned()),
                         "A pin reserves its bytes before the scheduler has chosen a count, so it needs one in "
                         "T.annotate_buffer_versions, even a count of 1.");
            } else {
                pinError(
                    Code::ModeOnlyVersion,
                    Message("{} is pinned, but its versions entry is the mode \"{}\" with no count", pinned(),
                            storage_.entries.versionMode),
                    Message("A mode leaves the count to the scheduler, and a pin needs it fixed, as in ({}, \"{}\").",
                            storage_.ownership.stages, storage_.entries.versionMode))
                    .where = countPosition();
            }
        } else if (brokenRule() != nullptr) {
            return;
        } else if (choice_.versions > 1 && !storage_.ownership.owned.has_value()) {
            diagnostics_.push_back(unknownValueProblem(kernel_, id_, "owner loop"));
        } else if (choice_.versions > 1 && !*storage_.ownership.owned) {
            pinError(Code::UnhonoredVersionCount,
                     Message("{} is pinned with {} versions, but the scheduler can give it only 1", pinned(),
                             *choice_.versions),
                     whyNoOwner())
                .where = countPosition();
        }
    }

    void chooseCount(Block& block) const {
        const Ownership& ownership = storage_.ownership;
        if (ownership.owned == false) {
            if (block.versions > 1 && brokenRule() == nullptr) {
                Diagnostic problem = problemOf(
                    kernel_, id_, Code::IgnoredVersionCount,
                    Message("{} asks for {} versions and gets 1", storage_.name, block.versions), whyNoOwner());
                problem.where = countPosition();
                diagnostics_.push_back(std::move(problem));
            }
            block.versions = 1;
        } else if (choice_.versions) {
            block.openCount = !ownership.owned.has_value() && block.versions > 1;
        } else if (choice_.versionsState == EntryState::Sound) {
            block.versions = std::clamp(ownership.stages, 1, kMaxVersions);
            block.openCount = block.versions > 1;
        }
    }

    const Kernel& kernel_;
    const Storage& storage_;
    const Choice& choice_;
    StorageId id_;
    std::vector<Diagnostic>& diagnostics_;
};

void checkAllPinned(const PoolWork& work) {
    for (const Tenant& tenant : work.tenants) {
        if (!tenant.blocks.front().pinned) {
            work.diagnostics.push_back(problemOf(work.kernel, tenant.id, Code::MissingOffset,
                                                 Message("{} has no offset", work.kernel.storages[tenant.id].name),
                                                 "T.annotate_l1_offsets takes every L1 buffer or none."));
        }
    }
}

/// The scheduler does not know that it must give these one version.
void checkOpenVersions(const PoolWork& work) {
    for (const Tenant& tenant : work.tenants) {
        const Storage& storage = work.kernel.storages[tenant.id];
        if (tenant.most > 1 && !work.plan.choices[tenant.id].versions && storage.scale.handle == kNoStorage &&
            storage.ownership.fault.empty() && !storage.ownership.versionsFault.empty()) {
            work.diagnostics.push_back(
                problemOf(work.kernel, tenant.id, Code::OpenVersionCount,
                          Message("the kernel compiles only if the scheduler gives {} one version: {}", storage.name,
                                  storage.ownership.versionsFault),
                          "Declare a count of 1 to decide it."));
        }
    }
}

bool reusesBytes(const Kernel& kernel, PoolId pool) {
    return kernel.pools[pool].name != "SS" && !kernel.hasSetting(kNoReuseSetting);
}

}  // namespace

Message listNames(const Kernel& kernel, const std::vector<StorageId>& storages,
                  const std::function<Message(std::size_t)>& describe) {
    constexpr std::size_t kMostListed = 4;
    std::vector<Message> parts;
    for (std::size_t index = 0; index < std::min(storages.size(), kMostListed); ++index) {
        parts.push_back(describe ? describe(index) : Message::verbatim(kernel.storages[storages[index]].name));
    }
    if (storages.size() > kMostListed) {
        parts.push_back(countOf(std::ssize(storages) - std::ssize(parts), "{} more", "{} more"));
    }
    return listOf(parts);
}

std::string_view unlimitScopeOf(const Pool& pool) {
    constexpr std::pair<std::string_view, std::string_view> kScopes[] = {
        {"UB", "shared"}, {"L1", "shared.l1"}, {"L0A", "shared.l0a"}, {"L0B", "shared.l0b"}, {"L0C", "shared.l0c"}};
    for (const auto& [name, scope] : kScopes) {
        if (name == pool.name) {
            return scope;
        }
    }
    return {};
}

void Policy::place(const Kernel& kernel, const Plan& plan, Outcome& outcome) const {
    std::vector<PoolWork> works;
    for (PoolId id = 0; id < std::ssize(kernel.pools); ++id) {
        works.push_back({kernel, plan, id, kernel.pools[id], outcome.pools[id].split, {}, outcome.diagnostics});
        works.back().tenants.reserve(outcome.pools[id].blocks.size());
    }

    std::span<Block> rest = outcome.blocks;
    for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
        const Storage& storage = kernel.storages[id];
        const EntryCheck check(kernel, plan, id, outcome.diagnostics);
        if (storage.pool == kNoPool) {
            check.checkPoolless();
            continue;
        }
        const std::span<Block> blocks = rest.first(storage.residence == Residence::EachAiv ? 2 : 1);
        rest = rest.subspan(blocks.size());
        Block resolved = check.resolve();
        for (Block& block : blocks) {
            resolved.space = block.space;
            block = resolved;
        }
        if (!resolved.dropped) {
            works[storage.pool].tenants.push_back({id, blocks, resolved.versions});
            outcome.pools[storage.pool].placed |= resolved.pinned;
        }
    }

    for (PoolWork& work : works) {
        const bool pinned = outcome.pools[work.id].placed;
        if (pinned && usesL1Offsets(kernel, work.id)) {
            checkAllPinned(work);
        }
        applyLoopBudgets(work);
        checkOpenVersions(work);
        if (pinned) {
            placeAroundPins(work);
        } else {
            placeSideBySide(work, reusesBytes(kernel, work.id));
            outcome.pools[work.id].placed =
                !work.tenants.empty() && std::ranges::all_of(work.tenants, [](const Tenant& tenant) {
                    return std::ranges::all_of(tenant.blocks, &Block::exact);
                });
        }
        checkRunTimeSizes(work, pinned);
        checkStaging(work);
    }
}

Bytes Policy::safeCapacity(const Kernel& kernel, PoolId pool) const {
    Bytes capacity = kernel.pools[pool].capacity;
    for (const auto& [flag, bytes] : kReleasingFlags) {
        capacity -= kernel.pools[pool].name == "UB" && kernel.hasSetting(flag) ? bytes : 0;
    }
    capacity -= kernel.pools[pool].name == "UB" && kernel.hasSetting(kMayUseSimtSetting) ? kSimtContext : 0;
    return std::max<Bytes>(capacity, 0);
}

std::string Policy::describePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) const {
    if (std::ranges::any_of(outcome.pools[pool].blocks, [&](int block) { return outcome.blocks[block].pinned; })) {
        return {};
    }
    return reusesBytes(kernel, pool) ? translated("no pins: an estimate, as the compiler may reuse space")
                                     : translated("no pins: side by side, in the order of their names");
}

}  // namespace tileplan::tilelang
