#include "planner_core/dialects/tilelang/reader/reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang/dialect.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/reader/conditions.h"
#include "planner_core/dialects/tilelang/reader/draft.h"
#include "planner_core/dialects/tilelang/reader/intrinsics.h"
#include "planner_core/dialects/tilelang/writer.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

constexpr std::string_view kAutoSchedule = "TL_ENABLE_AUTO_SCHEDULE";

bool isOffsetWord(std::string_view word) {
    return std::ranges::count(kOffsetWords, word) > 0;
}

void addNeeds(Storage& storage, std::span<const Value> unknowns) {
    for (std::string& name : needsOf(unknowns)) {
        if (std::ranges::count(storage.needs, name) == 0) {
            storage.needs.push_back(std::move(name));
        }
    }
}

/// Makes a Kernel of a Launch.
class Builder {
public:
    Builder(const Launch& launch, py::Interpreter& in, Kernel& kernel)
        : draft_{launch,
                 in,
                 kernel,
                 std::vector<Facts>(launch.allocations.size()),
                 StorageIds(launch.allocations.size(), kNoStorage),
                 findDeadScopes(launch)},
          launch_(launch),
          kernel_(kernel) {}

    void run() {
        choosePools();
        readCompilerSettings();
        gatherFacts();
        chooseLayouts(draft_);
        listStorages();
        readOffsets(launch_, kOffsetWords, draft_.ids, draft_.in, kernel_);
        readVersions(draft_);
        checkOffsetCalls();
        checkScheduling();
        checkPersistence();
        describeUse();
        reserveStaging(draft_);
        reportGaps(launch_, draft_.ids, kernel_);
        const Units units{coreOf, [&](const Operation& one) { return pipeOf(launch_, one); }};
        kernel_.trace = std::make_shared<Trace>(makeTrace(launch_, draft_.ids, kernel_, units));
        kernel_.sourceMap = launch_.recorder->finish(draft_.ids);
    }

private:
    void doubt(PoolId pool, std::vector<StorageId> storages, SourcePos where, const Message& what,
               std::span<const Value> unknowns) {
        addFinding(kernel_,
                   {.code = Code::UnknownValue,
                    .pool = pool,
                    .storages = std::move(storages),
                    .where = std::move(where),
                    .message = Message("it is not known whether {}: {}", what, explainUnknown(unknowns))},
                   Finding::Holds::WhilePoolPinned);
    }

    void choosePools() {
        const Scope* certain = nullptr;
        const Scope* doubtful = nullptr;
        for (const Scope& scope : launch_.scopes) {
            if (scope.label == "T.SimtVF" && certain == nullptr) {
                (launch_.doubtsAround(scope.parent).empty() ? certain : doubtful) = &scope;
            }
        }
        kernel_.pools = tilelangDialect().pools(kernel_.target, certain != nullptr);
        if (certain != nullptr) {
            kernel_.pools[kUb].reserved.front().claimant = Message("`T.SimtVF` on line {}", certain->node->line);
        } else if (doubtful != nullptr) {
            kernel_.settings.emplace_back(kMayUseSimtSetting);
            doubt(kUb, {}, doubtful->node->position(), "this SIMT block takes 32 KiB of UB",
                  launch_.doubtsAround(doubtful->parent));
        } else if (std::ranges::any_of(launch_.scopes, [&](const Scope& scope) { return isBareParallel(scope); })) {
            kernel_.settings.emplace_back(kMayUseSimtSetting);
        }
    }

    /// Some versions of TileLang put a SIMT block around such a loop.
    bool isBareParallel(const Scope& scope) const {
        return scope.label == "T.Parallel" && launch_.enclosing(scope.parent, "T.SimdVF") == nullptr;
    }

    void checkPersistence() {
        if (launch_.word == "PersistentKernel") {
            addFinding(kernel_, {.code = Code::UnknownValue,
                                 .where = launch_.scopes.front().node->position(),
                                 .message = "it is not known how many versions T.PersistentKernel gives each buffer",
                                 .cause = "It makes a loop of the whole launch, which tileplan does not follow. Use "
                                          "T.Kernel with a T.Persistent loop."});
        }
    }

    void readCompilerSettings() {
        const auto isOn = [&](std::string_view name) {
            const auto found = launch_.passConfigs.find(name);
            return found != launch_.passConfigs.end() && found->second == true;
        };
        if (isOn("TL_DISABLE_SHARED_MEMORY_REUSE")) {
            kernel_.settings.emplace_back(kNoReuseSetting);
        }
        Pool& ub = kernel_.pools[kUb];
        for (const auto& [flag, bytes] : kReleasingFlags) {
            if (isOn(flag)) {
                kernel_.settings.emplace_back(flag);
                ub.capacity += bytes;
                for (Region& region : ub.reserved) {
                    region.range = {region.range.begin + bytes, region.range.end + bytes};
                }
            }
        }
    }

    void gatherFacts() {
        std::vector<Facts>& facts = draft_.facts;
        for (int index = 0; index < std::ssize(facts); ++index) {
            if (const Allocation& handle = launch_.allocations[index]; handle.word.ends_with("_sf")) {
                facts[index].tile = bufferOf(*handle.arguments.get(0, "buf"))->allocation;
                facts[facts[index].tile].handle = index;
            }
        }
        for (const Operation& operation : launch_.operations) {
            for (const bool writes : {false, true}) {
                for (const Operand& operand : operation.operands) {
                    const int index = operand.part.buffer->allocation;
                    if (index >= 0 && !draft_.isDead[operation.scope] &&
                        (operand.kind == Access::Kind::Write) == writes) {
                        const int tile = facts[index].tile;
                        facts[tile >= 0 ? tile : index].uses.push_back({&operation, operand.kind, tile >= 0});
                    }
                }
            }
        }
        for (const Annotation& annotation : launch_.annotations) {
            const bool manual = annotation.word == "annotate_manual_multi_buffer";
            if (manual && annotation.rest) {
                reportUnknownMap(kernel_, annotation, "it is not known what is multi-buffered by hand");
            }
            for (const Entry& entry : annotation.entries) {
                if (entry.key->isGlobal()) {
                    continue;
                }
                Facts& named = facts[entry.key->allocation];
                named.annotated |= !manual && annotation.word != "annotate_layout";
                if (manual) {
                    (named.tile >= 0 ? facts[named.tile] : named).manualVersions =
                        annotation.doubts.empty() ? entry.value : annotation.doubts.front();
                }
            }
        }
    }

    /// The kernel's own storages, then scratch, then the storages of inner blocks.
    void listStorages() {
        const auto isInBlock = [&](const Allocation& allocation) {
            return launch_.scopes[allocation.scope].core != Core::Any;
        };
        kernel_.storages.reserve(launch_.allocations.size());
        for (const bool inBlock : {false, true}) {
            for (int index = 0; index < std::ssize(launch_.allocations); ++index) {
                if (isInBlock(launch_.allocations[index]) == inBlock) {
                    addStorage(index);
                }
            }
            for (Scratch& scratch : inBlock ? std::vector<Scratch>() : findScratch(draft_)) {
                scratch_.push_back(
                    {static_cast<StorageId>(kernel_.storages.size()), scratch.operation, scratch.versioned});
                kernel_.storages.push_back(std::move(scratch.storage));
            }
        }
        if (kernel_.storages.size() > kMaxStorages) {
            throw InputError(Message("the kernel needs more than {} buffers", kMaxStorages), kernel_.where);
        }
        makeNamesUnique(kernel_.storages);
        kernel_.sourcePlan.choices.resize(kernel_.storages.size());
    }

    void addStorage(int index) {
        const Allocation& allocation = launch_.allocations[index];
        const Facts& facts = draft_.facts[index];
        const PoolId pool = poolOf(*allocation.buffer);
        if (pool == kNoPool && facts.tile < 0 && !facts.annotated) {
            return;
        }
        draft_.ids[index] = static_cast<StorageId>(kernel_.storages.size());
        Storage& storage = kernel_.storages.emplace_back(describeStorage(allocation));
        storage.pool = pool;
        storage.footprint = facts.footprint;
        storage.used = !facts.uses.empty() || facts.tile >= 0;
        addNeeds(storage, facts.unknowns);
        if (!allocation.doubts.empty()) {
            storage.footprint.certainty = Certainty::Unknown;
        }
    }

    void checkOffsetCalls() {
        for (const Annotation& annotation : launch_.annotations) {
            if (annotation.word == kL1OffsetsSetting && !kernel_.hasSetting(annotation.word)) {
                kernel_.settings.emplace_back(annotation.word);
            }
            if (isOffsetWord(annotation.word) && annotation.entries.empty() && !annotation.rest &&
                annotation.doubts.empty()) {
                kernel_.sourcePlan.mapUnsound = true;
                addFinding(kernel_,
                           {.code = Code::EmptyMap,
                            .where = annotation.call->position(),
                            .message = Message("T.{} is given an empty map", annotation.word),
                            .cause = "The compiler needs at least one pin in it. Pin a buffer, or remove the call."},
                           Finding::Holds::WhileMapUnsound);
            }
        }
    }

    void checkScheduling() {
        auto setting = launch_.passConfigs.find(kAutoSchedule);
        setting = setting != launch_.passConfigs.end() ? setting : launch_.passConfigs.find("*");
        if (setting == launch_.passConfigs.end() || setting->second == true) {
            return;
        }
        const auto call = std::ranges::find_if(launch_.annotations, isOffsetWord, &Annotation::word);
        scheduled_ = !setting->second.has_value();
        Diagnostic problem{.code = scheduled_ ? Code::UnknownValue : Code::NeedsAutoSchedule,
                           .where = call != launch_.annotations.end() ? call->call->position() : kernel_.where};
        if (scheduled_) {
            kernel_.settings.emplace_back(kMayBeUnscheduledSetting);
            problem.message =
                Message("it is not known whether pass_configs turns {} off, which pins need", kAutoSchedule);
        } else {
            problem.message = Message("the kernel has pins, but its pass_configs set {} to False", kAutoSchedule);
            problem.cause = "Buffers are placed only in the scheduled pipeline.";
        }
        addFinding(kernel_, std::move(problem), Finding::Holds::WhileAnyPin);
    }

    /// Sets what follows from each storage's accesses: its owner loops and its vector cores.
    void describeUse() {
        std::vector<Value> doubts;
        const std::optional<bool> split = isSplit(draft_, doubts);
        if (!split) {
            doubt(kUb, {}, launch_.scopes.front().node->position(), "the kernel is split between the AIVs", doubts);
        }
        const OwnerFinder finder(launch_);
        std::vector<Scheduled> scheduled;
        const auto describe = [&](StorageId id, std::vector<Use> uses, const Owners& owners) {
            setOwners(id, owners);
            // Private copies break no rule that common ones keep, so a split in doubt is taken to happen.
            if (split != false && kernel_.storages[id].pool == kUb && !uses.empty()) {
                kernel_.storages[id].residence = residenceOf(launch_, uses);
            }
            scheduled.push_back({id, std::move(uses), owners.loops});
        };
        for (int index = 0; index < std::ssize(draft_.facts); ++index) {
            const Facts& facts = draft_.facts[index];
            const StorageId id = draft_.ids[index];
            if (id != kNoStorage && kernel_.storages[id].pool != kNoPool) {
                describe(id, facts.uses, ownersOf(finder, index));
                applyFacts(id, facts);
            } else if (facts.tile >= 0) {
                kernel_.storages[id].scale.tile = draft_.ids[facts.tile];
            }
        }
        for (const auto& [id, operation, versioned] : scratch_) {
            const std::vector uses{Use{operation, Access::Kind::Write}, Use{operation, Access::Kind::Read}};
            describe(
                id, uses,
                versioned ? finder.find(uses, {}) : Owners{.ownership = {.reason = "it is added after scheduling"}});
            if (!versioned) {
                scheduled.pop_back();
            }
        }
        std::ranges::sort(scheduled, {}, &Scheduled::id);
        describeScheduling(draft_, finder.roles(), scheduled, scheduled_);
    }

    Owners ownersOf(const OwnerFinder& finder, int allocation) const {
        const Facts& facts = draft_.facts[allocation];
        const Storage& storage = kernel_.storages[draft_.ids[allocation]];
        const std::string& mode = storage.entries.versionMode;
        Owners owners = finder.find(
            facts.uses,
            {.allocations = facts.handle >= 0 ? std::vector{allocation, facts.handle} : std::vector{allocation},
             .mode = mode,
             .inL1 = storage.pool == kL1});
        if (facts.manualVersions) {
            owners = {.ownership = {.reason = "it is multi-buffered by hand, with T.annotate_manual_multi_buffer"},
                      .usedIf = owners.usedIf};
        }
        Ownership& ownership = owners.ownership;
        if (ownership.owned != true && mode == "write_counter") {
            ownership.fault = Message("the mode write_counter needs an owner loop, and {}", ownership.reason);
        } else if (ownership.owned != true && facts.handle >= 0) {
            ownership.versionsFault =
                Message("a tile with a scale-factor handle needs an owner loop for both, and {}", ownership.reason);
        }
        if (!scheduled_) {
            ownership.fault = ownership.versionsFault = {};
        }
        return owners;
    }

    void setOwners(StorageId id, const Owners& owners) {
        Storage& storage = kernel_.storages[id];
        storage.ownership = owners.ownership;
        storage.ownership.stages = scheduled_ ? storage.ownership.stages : 1;
        const Choice& choice = kernel_.sourcePlan.choices[id];
        const bool countIsOpen = !choice.versions && choice.versionsState == EntryState::Sound;
        if (storage.footprint.certainty == Certainty::Known && (countIsOpen || !owners.ownership.owned)) {
            addNeeds(storage, owners.unknowns);
        }
        if (countIsOpen && owners.ownership.owned != false && !owners.unknowns.empty()) {
            doubt(storage.pool, {id}, storage.where,
                  Message("{} gets more than {}", storage.name,
                          countOf(storage.ownership.stages, "{} version", "{} versions")),
                  owners.unknowns);
        }
        if (!owners.usedIf.empty() && storage.footprint.certainty != Certainty::Unknown) {
            doubt(storage.pool, {id}, storage.where, Message("{} is used or dropped", storage.name), owners.usedIf);
        }
    }

    void applyFacts(StorageId id, const Facts& facts) {
        Storage& storage = kernel_.storages[id];
        if (facts.handle >= 0) {
            storage.scale.handle = draft_.ids[facts.handle];
        }
        if (!facts.refusal.empty()) {
            addFinding(kernel_, {.code = Code::InvalidLayout,
                                 .storages = {id},
                                 .where = facts.layoutSource->position(),
                                 .message = Message("{} ({} {}) cannot be laid out: {}", storage.name,
                                                    formatShape(storage.shape), storage.dtype, facts.refusal),
                                 .cause = Message("It has that layout because {}.", storage.footprint.layoutReason)});
        }
    }

    struct ListedScratch {
        StorageId id;
        const Operation* operation;
        bool versioned;
    };

    Draft draft_;
    const Launch& launch_;
    Kernel& kernel_;
    std::vector<ListedScratch> scratch_;
    /// The compiler's scheduler runs, and so may choose version counts.
    bool scheduled_ = true;
};

class Reader final : public PythonDialect {
public:
    int signs(const Mentions& mentions) const override {
        return (mentions.hasImport("tilelang.ascend") ? 3 : 0) +
               mentions.count(
                   "alloc_l1 alloc_l0a alloc_l0b alloc_l0c alloc_ss MixedKernel SimtVF SimdVF dual_copy "
                   "annotate_buffer_versions annotate_buffer_offsets annotate_buffer_addresses "
                   "annotate_l1_offsets annotate_manual_multi_buffer annotate_unlimit_memory "
                   "TL_ENABLE_AUTO_SCHEDULE");
    }

    const Vocabulary& vocabulary() const override { return vocabulary_; }

    void build(const Launch& launch, py::Interpreter& in, Kernel& kernel) const override {
        Builder(launch, in, kernel).run();
    }

    Rewrite rewrite(const SourceFile& /*file*/, const Kernel& kernel, const Plan& plan,
                    const WriteOptions& options) const override {
        return tilelangRewrite(kernel, plan, options);
    }

private:
    Vocabulary vocabulary_ = makeVocabulary();
};

}  // namespace

const PythonDialect& reader() {
    static const Reader kReader;
    return kReader;
}

}  // namespace tileplan::tilelang
