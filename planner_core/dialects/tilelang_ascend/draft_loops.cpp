#include <algorithm>
#include <ranges>
#include <set>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/slices.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

using py::Value;
using pykernel::Launch;
using pykernel::Operand;
using pykernel::Operation;
using Kind = Access::Kind;

/// The outermost loop in whose first pass a condition such as `k == 0` holds at `scope`; -1 if it is no such thing.
int firstPassOf(const Launch& launch, int scope, Value condition) {
    const auto* test = condition.as<py::Opaque>();
    if (test != nullptr && (test->op == py::Op::And || test->op == py::Op::BitAnd)) {
        return std::min(firstPassOf(launch, scope, test->left), firstPassOf(launch, scope, test->right));
    }
    if (test == nullptr || test->op != py::Op::Eq || (test->left.asInt() != 0 && test->right.asInt() != 0)) {
        return -1;
    }
    return loopOf(launch, scope, test->left.asInt() == 0 ? test->right : test->left);
}

/// The loop in whose first pass a write replaces all of its buffer, though later passes need not; or -1.
int startedBy(const Launch& launch, const Operation& operation, const Operand& write) {
    if (write.extentUnknown || !write.part.isWhole() || write.part.buffer->isView) {
        return -1;
    }
    const auto readsToo = [&](const Operand& other) {
        return other.kind != Kind::Write && other.part.buffer == write.part.buffer;
    };
    const pykernel::Scope& around = launch.scopes[operation.scope];
    int scope = operation.scope;
    int loop = -1;
    if (isGemm(operation) && initOf(operation).isOpaque()) {
        loop = firstPassOf(launch, scope, initOf(operation));
    } else if (around.kind == TraceScope::Kind::Branch && around.holds &&
               std::ranges::none_of(operation.operands, readsToo)) {
        scope = around.parent;
        loop = firstPassOf(launch, scope, around.condition);
    }
    return loop >= 0 && alwaysReaches(launch, loop, scope) ? loop : -1;
}

/// One operand of one operation.
struct Use {
    int operation = 0;
    const Operand* operand = nullptr;
};

std::span<const Use> usesIn(const pykernel::Scope& scope, std::span<const Use> uses) {
    const auto from = [&](int index) { return std::ranges::lower_bound(uses, index, {}, &Use::operation); };
    return {from(scope.firstOperation), from(scope.endOperation)};
}

/// The loop that sweeps a buffer, if `first` is its first use there; or -1.
int sweptFrom(const Launch& launch, const Use& first, std::span<const Use> uses) {
    const auto sweep = [&](const Use& use) {
        return sweepOf(launch, launch.operations[use.operation].scope, *use.operand);
    };
    const int loop = sweep(first);
    if (loop < 0 || &usesIn(launch.scopes[loop], uses).front() != &first) {
        return -1;
    }
    const auto alike = [&](const Use& use) { return sweep(use) == loop && isWithin(*use.operand, *first.operand); };
    return std::ranges::all_of(usesIn(launch.scopes[loop], uses), alike) ? loop : -1;
}

/// The scope of a write; or the one around its `if`, where the other arm writes the same slice.
int sureScopeOf(const Launch& launch, const Use& write, std::span<const Use> uses) {
    // How many uses on the other arm's write is looked for.
    constexpr std::size_t kReach = 64;
    const int scope = launch.operations[write.operation].scope;
    const pykernel::Scope& arm = launch.scopes[scope];
    const std::span<const Use> later = uses.subspan(&write - uses.data());
    const bool both = std::ranges::any_of(later.first(std::min(later.size(), kReach)), [&](const Use& use) {
        const pykernel::Scope& other = launch.scopes[launch.operations[use.operation].scope];
        return other.kind == TraceScope::Kind::Branch && other.branch == arm.branch && other.holds != arm.holds &&
               other.parent == arm.parent && use.operand->kind == Kind::Write && isWithin(*write.operand, *use.operand);
    });
    return arm.kind == TraceScope::Kind::Branch && both ? arm.parent : scope;
}

/// Whether every path to `read` in one pass has written its slice: at `write`, or in the other arm of its `if`.
bool feeds(const Launch& launch, const Use& write, const Use& read, std::span<const Use> uses) {
    if (write.operand->kind != Kind::Write || write.operation >= read.operation ||
        !isWithin(*read.operand, *write.operand)) {
        return false;
    }
    const pykernel::Scope& own = launch.scopes[launch.operations[write.operation].scope];
    if (read.operation < own.endOperation) {
        return true;
    }
    for (int scope = launch.operations[read.operation].scope; scope >= 0; scope = launch.scopes[scope].parent) {
        if (launch.scopes[scope].kind == TraceScope::Kind::Branch && launch.scopes[scope].branch == own.branch) {
            return false;
        }
    }
    return read.operation < launch.scopes[sureScopeOf(launch, write, uses)].endOperation;
}

/// The loop that a write renews its buffer in, given all the uses of that buffer; or -1.
int renewedBy(const Launch& launch, const Use& write, std::span<const Use> uses) {
    const Operation& operation = launch.operations[write.operation];
    if (const int loop = startedBy(launch, operation, *write.operand); loop >= 0) {
        return usesIn(launch.scopes[loop], uses).front().operation == write.operation ? loop : -1;
    }
    // A pass may write its slice in pieces, one after another.
    constexpr std::size_t kMostPieces = 64;
    Operand written = *write.operand;
    int last = write.operation;
    for (const Use& next : uses | std::views::drop(&write - uses.data() + 1) | std::views::take(kMostPieces)) {
        const bool follows =
            next.operand->kind == Kind::Write && launch.operations[next.operation].scope == operation.scope;
        std::optional<Operand> more = follows ? joinedSlices(written, *next.operand) : std::nullopt;
        if (!more) {
            break;
        }
        written = std::move(*more);
        last = next.operation;
    }
    const int loop =
        sweepOf(launch, last == write.operation ? sureScopeOf(launch, write, uses) : operation.scope, written);
    const auto harmless = [&](const Use& use) {
        return use.operand->kind == Kind::Write || (use.operation > last && isWithin(*use.operand, written));
    };
    return loop >= 0 && std::ranges::all_of(usesIn(launch.scopes[loop], uses), harmless) ? loop : -1;
}

/// The loops that use a buffer as slots, such as `a[k % 2]`: each read of it, anywhere, has a write of its own slice
/// before it in the same pass. None if some read has not.
std::set<int> slotLoops(const Launch& launch, std::span<const Use> uses) {
    // How many uses back a read's write is looked for.
    constexpr std::size_t kReach = 64;
    std::vector<std::pair<int, int>> handovers;
    for (std::size_t i = 0; i < uses.size(); ++i) {
        const Use& read = uses[i];
        if (read.operand->kind == Kind::Write) {
            continue;
        }
        const std::span<const Use> before = uses.first(i).last(std::min(i, kReach));
        const auto write = std::ranges::find_if(before.rbegin(), before.rend(),
                                                [&](const Use& use) { return feeds(launch, use, read, uses); });
        if (write == before.rend()) {
            return {};
        }
        handovers.emplace_back(write->operation, read.operation);
    }
    std::set<int> loops;
    for (const auto& handover : handovers) {
        int scope = launch.operations[handover.first].scope;
        while (scope > 0 && launch.scopes[scope].kind != TraceScope::Kind::Loop) {
            scope = launch.scopes[scope].parent;
        }
        loops.insert(scope);
    }
    std::erase_if(loops, [&](int loop) {
        const int start = launch.scopes[loop].firstOperation;
        return loop == 0 || std::ranges::any_of(
                                handovers, [&](const auto& one) { return one.first < start && start <= one.second; });
    });
    return loops;
}

}  // namespace

std::vector<LoopEffects> findLoopEffects(const Draft& draft) {
    const Launch& launch = draft.launch;
    std::vector<std::vector<Use>> uses(draft.facts.size());
    for (int index = 0; index < std::ssize(launch.operations); ++index) {
        for (const Operand& operand : launch.operations[index].operands) {
            if (!draft.poolOf(operand).empty()) {
                uses[operand.part.buffer->allocation].push_back({index, &operand});
            }
        }
    }
    std::vector<LoopEffects> effects(launch.scopes.size());
    for (int allocation = 0; allocation < std::ssize(uses); ++allocation) {
        std::set<int> loops = slotLoops(launch, uses[allocation]);
        for (const Use& use : uses[allocation]) {
            loops.insert(use.operand->kind == Kind::Write ? renewedBy(launch, use, uses[allocation]) : -1);
            if (const int loop = sweptFrom(launch, use, uses[allocation]); loop >= 0) {
                effects[loop].swept.push_back(allocation);
            }
        }
        loops.erase(-1);
        for (const int loop : loops) {
            effects[loop].renewed.push_back(allocation);
        }
    }
    return effects;
}

bool hasStages(const pykernel::Scope& scope) {
    const py::Value stages = scope.arguments.get(2, "num_stages").value_or(py::Value());
    return scope.label == "T.Pipelined" &&
           (stages.isUnknown() || stages.asInt() > 0 || scope.arguments.get(4, "stage"));
}

}  // namespace tileplan::tilelang_ascend
