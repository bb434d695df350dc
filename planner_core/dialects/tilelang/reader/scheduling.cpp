// Which storages the scheduler counts together: those of one loop, and those of one task.

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/reader/draft.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

/// Puts the lifted budgets into the source's plan. Returns, for each pool, whether an unknown may lift its budget.
std::vector<bool> readUnlimited(Draft& draft) {
    Kernel& kernel = draft.kernel;
    std::vector<bool> inDoubt(kernel.pools.size());
    for (const Annotation& annotation : draft.launch.annotations) {
        for (const Value scope : annotation.values) {
            const auto isNamed = [&](const Pool& pool) {
                return !unlimitScopeOf(pool).empty() && scope.asString() == unlimitScopeOf(pool);
            };
            const auto pool = static_cast<PoolId>(std::ranges::find_if(kernel.pools, isNamed) - kernel.pools.begin());
            std::vector<Value> unknowns = annotation.doubts;
            if (scope.isUnknown()) {
                inDoubt.assign(inDoubt.size(), true);
            } else if (pool < std::ssize(kernel.pools) && unknowns.empty()) {
                kernel.sourcePlan.unlimit(pool);
            } else if (pool < std::ssize(kernel.pools)) {
                inDoubt[pool] = true;
            } else {
                const Message what("T.{} does not take the scope {}", annotation.word, draft.in.repr(scope));
                addFinding(kernel,
                           {.code = unknowns.empty() ? Code::CompilerStops : Code::UnknownValue,
                            .where = annotation.call->position(),
                            .message = unknowns.empty() ? what
                                                        : Message("{}, and it is not known whether it is called: {}",
                                                                  what, explainUnknown(unknowns)),
                            .cause = "It takes \"shared\", which is UB, \"shared.l1\", \"shared.l0a\", "
                                     "\"shared.l0b\" and \"shared.l0c\"."});
            }
        }
    }
    return inDoubt;
}

bool isCertain(const Launch& launch, const Use& use) {
    return !use.toHandle && !use.operation->isUnread && launch.doubtsAround(use.operation->scope).empty();
}

void addLast(std::vector<StorageId>& ids, StorageId id) {
    if (ids.empty() || ids.back() != id) {
        ids.push_back(id);
    }
}

void listOwnerLoops(Draft& draft, std::span<const ScopeRole> roles, std::span<const Scheduled> storages,
                    const std::vector<bool>& mayBeLifted) {
    const Launch& launch = draft.launch;
    std::map<int, OwnerLoop> loops;
    for (const Scheduled& storage : storages) {
        for (const int owner : storage.owners) {
            if (!mayBeLifted[draft.kernel.storages[storage.id].pool]) {
                addLast(loops[owner].owned, storage.id);
            }
        }
    }
    for (const Scheduled& storage : storages) {
        for (const Use& use : storage.uses) {
            for (int scope = isCertain(launch, use) ? use.operation->scope : -1; scope >= 0;
                 scope = launch.scopes[scope].parent) {
                const auto loop = loops.find(scope);
                if (loop != loops.end() && !std::ranges::binary_search(loop->second.owned, storage.id)) {
                    addLast(loop->second.touched, storage.id);
                }
            }
        }
    }
    for (auto& [scope, loop] : loops) {
        loop.where = launch.positionOf(*launch.scopes[scope].node);
        if (const Value stages = roles[scope].stages; !stages.isOpaque()) {
            loop.stages = static_cast<int>(std::clamp<std::int64_t>(stages.asInt().value_or(1), 1, kMaxVersions));
        }
        draft.kernel.ownerLoops.push_back(std::move(loop));
    }
}

/// The scheduler puts no wait inside a task, so with it a whole task counts as one operation.
void listJointUses(Draft& draft, std::span<const ScopeRole> roles, std::span<const Scheduled> storages,
                   bool isScheduled) {
    const Launch& launch = draft.launch;
    // By the index of an operation, or the negated one of a task's scope.
    std::map<std::pair<std::ptrdiff_t, PoolId>, JointUse> joint;
    for (const Scheduled& storage : storages) {
        for (const Use& use : storage.uses) {
            if (!isCertain(launch, use)) {
                continue;
            }
            // A condition within a task may keep two uses apart, so there only its own arm counts.
            int task = -1;
            int arm = -1;
            for (int scope = use.operation->scope; isScheduled && scope > 0; scope = launch.scopes[scope].parent) {
                if (roles[scope].kind == ScopeRole::Kind::Condition && arm < 0) {
                    arm = scope;
                } else if (roles[scope].kind == ScopeRole::Kind::Task) {
                    task = arm < 0 ? scope : arm;
                }
            }
            JointUse& together = joint[{task < 0 ? use.operation - launch.operations.data() : -task,
                                        draft.kernel.storages[storage.id].pool}];
            together.where = launch.positionOf(*(task < 0 ? use.operation->node : launch.scopes[task].node));
            addLast(together.storages, storage.id);
        }
    }
    std::set<std::vector<StorageId>> seen;
    for (auto& [key, together] : joint) {
        if (together.storages.size() > 1 && seen.insert(together.storages).second) {
            draft.kernel.jointUses.push_back(std::move(together));
        }
    }
}

}  // namespace

void describeScheduling(Draft& draft, std::span<const ScopeRole> roles, std::span<const Scheduled> storages,
                        bool isScheduled) {
    const std::vector<bool> mayBeLifted = readUnlimited(draft);
    if (isScheduled) {
        listOwnerLoops(draft, roles, storages, mayBeLifted);
    }
    listJointUses(draft, roles, storages, isScheduled && !draft.kernel.hasSetting(kMayBeUnscheduledSetting));
}

}  // namespace tileplan::tilelang
