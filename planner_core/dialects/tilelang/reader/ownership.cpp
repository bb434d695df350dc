#include "planner_core/dialects/tilelang/reader/ownership.h"

#include <algorithm>
#include <set>

#include "planner_core/dialects/tilelang/reader/conditions.h"
#include "planner_core/dialects/tilelang/reader/intrinsics.h"
#include "planner_core/dialects/tilelang/reader/owner_rules.h"
#include "planner_core/frontend/python/host.h"
#include "planner_core/frontend/python_kernel/vocabulary.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;
using Kind = ScopeRole::Kind;

/// The most unknown conditions around one storage's accesses whose combinations are tried.
constexpr std::size_t kMostDoubts = 6;

bool isAmong(std::string_view label, std::string_view labels) {
    return std::ranges::count(splitWords(labels), label) > 0;
}

/// The value of a key in a loop's `annotations`, or an unknown if those are not known.
Value loopAnnotation(const Scope& loop, std::string_view key) {
    const Value annotations = loop.arguments.keyword("annotations").value_or(Value());
    const auto* dict = annotations.as<py::Dict>();
    if (dict == nullptr || dict->doubt != nullptr) {
        return dict != nullptr ? dict->doubt : annotations.isOpaque() ? annotations : Value();
    }
    const auto found =
        std::ranges::find_if(dict->entries, [&](const auto& entry) { return entry.key.asString() == key; });
    return found == dict->entries.end() ? Value() : found->value;
}

ScopeRole roleOf(const Launch& launch, int index) {
    const Scope& scope = launch.scopes[index];
    if (scope.kind == TraceScope::Kind::Branch) {
        return {scope.isUnknownBranch() ? Kind::Doubt : Kind::Condition, {}};
    }
    if (scope.label == "T.Stage") {
        return {Kind::Stage, scope.arguments.get(0, "stage").value_or(Value::integer(0))};
    }
    if (scope.kind != TraceScope::Kind::Loop) {
        return {isAmong(scope.label, "T.SimtVF T.SimdVF T.Task T.PerCoreTask") ? Kind::Task : Kind::Plain, {}};
    }
    if (isAmong(scope.label, "T.Parallel T.parallel T.vectorized T.Vectorized T.thread_binding")) {
        return {Kind::Task, {}};
    }
    if (isUnrolled(launch, index)) {
        return {Kind::Unrolled, {}};
    }
    const auto given =
        scope.label == "T.Pipelined" ? scope.arguments.get(2, "num_stages") : scope.arguments.keyword("num_stages");
    const Value stages = given.value_or(loopAnnotation(scope, "num_stages"));
    return {Kind::Loop, stages.isOpaque() || stages.asInt().value_or(0) > 0 ? stages : Value()};
}

/// Looks for the owners among the loops around some touches.
class Cover {
public:
    Cover(const Launch& launch, std::span<const ScopeRole> roles, bool hasHandle, bool countsWrites)
        : launch_(launch), roles_(roles), fillsAreFree_(!hasHandle && !countsWrites), countsWrites_(countsWrites) {}

    /// The first touch that no owner at or below `depth` of its path holds; null if there is none.
    const Touch* firstLeft(std::span<const Touch> touches, std::size_t depth) {
        const Touch* left = nullptr;
        while (!touches.empty()) {
            const Touch& touch = touches.front();
            const int scope = depth < touch.path.size() ? touch.path[depth] : -1;
            const std::size_t count = scope < 0 ? 1 : countWithin(touches, depth);
            const Touch* inner = leftWithin(scope, touches.first(count), depth + 1);
            left = left != nullptr ? left : inner;
            touches = touches.subspan(count);
        }
        return left;
    }

    std::vector<int> owners;
    /// Why the last loop that was tried cannot own.
    Message refusal;

private:
    Message whyNotOwner(int loop, std::span<const Touch> touches, std::size_t depth) const {
        if (!countsWrites_) {
            return whyReadFirst(launch_, roles_, touches, depth);
        }
        return launch_.scopes[loop].breaks ? Message("the loop on line {} has a break", launch_.scopes[loop].node->line)
                                           : whyReadFirst(launch_, roles_, inWritingTasks(roles_, touches), depth);
    }

    const Touch* leftWithin(int scope, std::span<const Touch> touches, std::size_t depth) {
        if (scope < 0 || roles_[scope].kind == Kind::Task) {
            const auto found =
                std::ranges::find_if(touches, [&](const Touch& touch) { return !fillsAreFree_ || !isFill(touch); });
            return found == touches.end() ? nullptr : &*found;
        }
        const std::size_t before = owners.size();
        const Message earlier = refusal;
        const Touch* left = firstLeft(touches, depth);
        if (left == nullptr || roles_[scope].kind != Kind::Loop) {
            return left;
        }
        if (Message why = whyNotOwner(scope, touches, depth); !why.empty()) {
            refusal = std::move(why);
            return left;
        }
        refusal = earlier;
        owners.resize(before);
        owners.push_back(scope);
        return nullptr;
    }

    const Launch& launch_;
    std::span<const ScopeRole> roles_;
    /// A fill outside the owners sets every version.
    bool fillsAreFree_;
    /// The mode write_counter, in which a pass may read what an earlier one wrote.
    bool countsWrites_;
};

Owners ownedBy(const Launch& launch, std::span<const ScopeRole> roles, std::span<const int> loops) {
    Owners found{.ownership = {.owned = true}, .loops = {loops.begin(), loops.end()}};
    std::vector<std::string> lines;
    for (const int loop : loops) {
        const Value stages = roles[loop].stages;
        if (stages.isOpaque()) {
            found.unknowns.push_back(stages);
        }
        found.ownership.stages =
            std::clamp<std::int64_t>(stages.asInt().value_or(1), found.ownership.stages, kMaxVersions);
        const std::string line = std::to_string(launch.scopes[loop].node->line);
        if (lines.size() < 5 && std::ranges::count(lines, line) == 0) {
            lines.push_back(line);
        }
    }
    found.ownership.reason = lines.size() > 1 ? Message("the loops on lines {}", listOf(lines))
                                              : Message("the loop on line {}", listOf(lines));
    return found;
}

bool haveSameVerdict(const Ownership& a, const Ownership& b) {
    return a.owned == b.owned && a.fault.empty() == b.fault.empty() &&
           a.versionsFault.empty() == b.versionsFault.empty();
}

/// What is left of the answers for two values of an unknown.
Owners mergeOwners(Owners kept, Owners other) {
    if (other.ownership.stages > kept.ownership.stages || !other.unknowns.empty()) {
        std::swap(kept, other);
    }
    Ownership& ownership = kept.ownership;
    ownership.stages = std::max(ownership.stages, other.ownership.stages);
    ownership.fault = ownership.fault.empty() ? other.ownership.fault : ownership.fault;
    ownership.versionsFault = ownership.versionsFault.empty() ? other.ownership.versionsFault : ownership.versionsFault;
    if (kept.loops != other.loops) {
        kept.loops.clear();
    }
    return kept;
}

/// Those of `named` that hold a touch, each once.
std::vector<int> touchedAmong(std::span<const int> named, std::span<const Touch> touches) {
    const std::set<int> all(named.begin(), named.end());
    std::set<int> touched;
    for (const Touch& touch : touches) {
        std::ranges::copy_if(touch.path, std::inserter(touched, touched.end()),
                             [&](int scope) { return all.contains(scope); });
    }
    return {touched.begin(), touched.end()};
}

/// The unknown conditions around some uses, each once, and whether a use stands in a given combination of them.
class Doubts {
public:
    Doubts(const Launch& launch, std::span<const Use> uses) {
        for (const Use& use : uses) {
            Demand& demand = demands_.emplace_back();
            for (int scope = use.operation->scope; scope >= 0; scope = launch.scopes[scope].parent) {
                if (const Scope& branch = launch.scopes[scope]; branch.isUnknownBranch()) {
                    add(branch, demand);
                }
            }
        }
    }

    bool admits(unsigned combination, std::size_t use) const {
        return (combination & demands_[use].set) == demands_[use].set && (combination & demands_[use].clear) == 0;
    }

    /// One more than kMostDoubts if there are too many.
    std::vector<Value> conditions;

private:
    /// The conditions that must be true, and those that must be false, as bits.
    struct Demand {
        unsigned set = 0;
        unsigned clear = 0;
    };

    void add(const Scope& branch, Demand& demand) {
        const auto isRelated = [&](Value known) {
            return py::relate(known, branch.condition) != py::Relation::Unrelated;
        };
        const auto index = static_cast<std::size_t>(std::ranges::find_if(conditions, isRelated) - conditions.begin());
        if (index > kMostDoubts) {
            return;
        }
        if (index == conditions.size()) {
            conditions.push_back(branch.condition);
        }
        const bool same = py::relate(conditions[index], branch.condition) == py::Relation::Same;
        (same == branch.holds ? demand.set : demand.clear) |= 1U << index;
    }

    std::vector<Demand> demands_;
};

}  // namespace

OwnerFinder::OwnerFinder(const Launch& launch) : launch_(launch) {
    roles_.reserve(launch.scopes.size());
    for (int scope = 0; scope < std::ssize(launch.scopes); ++scope) {
        roles_.push_back(roleOf(launch, scope));
    }
    // Without `num_stages`, a loop has one more than the highest `T.Stage` in it.
    std::map<int, Value> highest;
    for (int scope = 0; scope < std::ssize(roles_); ++scope) {
        if (roles_[scope].kind == Kind::Loop) {
            readClaims(scope);
        }
        int loop = roles_[scope].kind == Kind::Stage ? scope : -1;
        while (loop >= 0 && roles_[loop].kind != Kind::Loop) {
            loop = launch.scopes[loop].parent;
        }
        if (loop >= 0 && roles_[loop].stages.isNone()) {
            const Value stage = roles_[scope].stages;
            Value& most = highest.try_emplace(loop, stage).first->second;
            most = !most.isOpaque() && (stage.isOpaque() || stage.asInt() > most.asInt()) ? stage : most;
        }
    }
    for (const auto& [loop, stage] : highest) {
        roles_[loop].stages =
            stage.isIntegral() ? Value::integer(std::min<py::Integer>(stage.wide(), kMaxVersions) + 1) : stage;
    }
}

void OwnerFinder::readClaims(int loop) {
    const Value claimed = loopAnnotation(launch_.scopes[loop], "multi_buffer_eligible");
    for (const auto all = claimed.asItems().value_or(std::span(&claimed, 1)); const Value one : all) {
        if (const Buffer* buffer = bufferOf(one)) {
            claims_.emplace(buffer->allocation, loop);
        } else if (one.isUnknown()) {
            unknownClaims_.push_back(one);
        }
    }
}

Owners OwnerFinder::find(std::span<const Use> uses, const OwnerQuery& query) const {
    std::vector<int> named;
    for (const int allocation : query.allocations) {
        for (auto [claim, end] = claims_.equal_range(allocation); claim != end; ++claim) {
            named.push_back(claim->second);
        }
    }
    const Doubts doubts(launch_, uses);
    const auto unknownUse = std::ranges::find(uses, Access::Kind::Unknown, &Use::kind);
    std::optional<Owners> result;
    bool agree = doubts.conditions.size() <= kMostDoubts;
    bool alwaysUsed = true;
    for (unsigned combination = 0; combination < 1U << doubts.conditions.size(); ++combination) {
        std::vector<Use> present;
        for (std::size_t i = 0; i < uses.size(); ++i) {
            if (doubts.admits(combination, i)) {
                present.push_back(uses[i]);
            }
        }
        alwaysUsed = alwaysUsed && !present.empty();
        for (int turn = 0; !present.empty() && turn < (unknownUse == uses.end() ? 1 : 2); ++turn) {
            Owners found = search(present, turn == 0, query, named);
            agree = agree && found.ownership.owned && (!result || haveSameVerdict(result->ownership, found.ownership));
            result = result ? mergeOwners(std::move(*result), std::move(found)) : std::move(found);
        }
    }
    Owners owners = result.value_or(Owners{.ownership = {.reason = "it is never used"}});
    owners.usedIf = alwaysUsed ? std::vector<Value>() : doubts.conditions;
    if (!agree || !alwaysUsed) {
        owners.loops.clear();
    }
    // Code that was not read may hold an owner loop, or name one.
    const bool mayHideOwner =
        !unknownClaims_.empty() || std::ranges::any_of(uses, [](const Use& use) { return use.operation->isUnread; });
    if (result && (!agree || (owners.ownership.owned == false && mayHideOwner))) {
        owners.ownership.owned.reset();
        owners.ownership.reason = unknownUse != uses.end() ? Message("it is not known what line {} does with it",
                                                                     unknownUse->operation->node->line)
                                                           : "that depends on a value that is not known";
        owners.unknowns.insert(owners.unknowns.end(), doubts.conditions.begin(), doubts.conditions.end());
        owners.unknowns.insert(owners.unknowns.end(), unknownClaims_.begin(), unknownClaims_.end());
        if (unknownUse != uses.end() && isGemm(*unknownUse->operation)) {
            owners.unknowns.push_back(clearingOf(*unknownUse->operation));
        }
    }
    return owners;
}

Owners OwnerFinder::search(std::span<const Use> uses, bool unknownReads, const OwnerQuery& query,
                           std::span<const int> named) const {
    std::vector<Touch> touches;
    std::vector<Value> unknownStages;
    for (const Use& use : uses) {
        Touch& touch = touches.emplace_back(
            use.operation, use.kind == Access::Kind::Unknown ? unknownReads : use.kind == Access::Kind::Read,
            use.toHandle);
        for (int scope = use.operation->scope; scope > 0; scope = launch_.scopes[scope].parent) {
            touch.path.push_back(scope);
            if (roles_[scope].kind == Kind::Stage && roles_[scope].stages.isOpaque()) {
                unknownStages.push_back(roles_[scope].stages);
            }
        }
        std::ranges::reverse(touch.path);
    }
    touches = unroll(launch_, roles_, touches);
    Cover cover(launch_, roles_, std::ranges::any_of(uses, &Use::toHandle), query.mode == "write_counter");
    const Touch* left = named.empty() ? cover.firstLeft(touches, 0) : nullptr;
    const std::vector<int> loops = named.empty() ? cover.owners : touchedAmong(named, touches);
    Owners found = left == nullptr && !loops.empty() ? ownedBy(launch_, roles_, loops) : Owners{};
    if (found.ownership.owned == true) {
        checkOwnerRules(launch_, roles_, touches, loops, query, found.ownership);
    }
    const bool needsOneStage = query.mode.ends_with("counter") || loops.size() > 1;
    if (!unknownStages.empty() && (named.empty() || needsOneStage)) {
        found.ownership.owned.reset();
        found.ownership.fault = needsOneStage ? Message("its stages may differ") : found.ownership.fault;
        found.unknowns = std::move(unknownStages);
    } else if (!named.empty()) {
        found.ownership.reason = loops.empty() ? "no loop that names it as its own uses it" : found.ownership.reason;
    } else if (left == nullptr) {
        found.ownership.reason =
            cover.owners.empty() ? "it is only ever filled, which no loop needs versions for" : found.ownership.reason;
    } else if (!cover.refusal.empty()) {
        found.ownership.reason = cover.refusal;
    } else if (cover.owners.empty()) {
        found.ownership.reason = "it is used in no loop that can own it";
    } else {
        found.ownership.reason = Message("line {} uses {} outside {}", left->operation->node->line,
                                         left->toHandle ? "its scale-factor handle" : "it",
                                         ownedBy(launch_, roles_, cover.owners).ownership.reason);
    }
    return found;
}

}  // namespace tileplan::tilelang
