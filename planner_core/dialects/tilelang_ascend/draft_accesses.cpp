#include <algorithm>
#include <set>
#include <utility>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/slices.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Launch;
using pykernel::Operand;
using pykernel::Operation;
using Kind = Access::Kind;

/// After `T.reinterpretcast(dst, src)`, dst keeps its own room but names the bytes of src.
void followCasts(Launch& launch) {
    std::map<const pykernel::Buffer*, pykernel::Buffer*> behind;
    const auto bitsOf = [](pykernel::Buffer& buffer) {
        const auto type = pykernel::dataTypeOf(buffer.dtype);
        return checkedMultiply(pykernel::wholeOf(buffer).elements().value_or(0), type ? type->bits : 0).value_or(0);
    };
    for (Operation& operation : launch.operations) {
        const bool casts = operation.name == "reinterpretcast";
        for (Operand& operand : operation.operands) {
            const auto found = behind.find(operand.part.buffer);
            if (found != behind.end() && !(casts && operand.role == "dst")) {
                operand.extentUnknown = operand.extentUnknown || !operand.part.isWhole() ||
                                        bitsOf(*operand.part.buffer) < bitsOf(*found->second);
                operand.part = pykernel::wholeOf(*found->second);
            }
        }
        if (casts && operation.operand("dst") != nullptr && operation.operand("src") != nullptr) {
            behind[operation.operand("dst")->part.buffer] = operation.operand("src")->part.buffer;
            operation.operands.clear();
        }
    }
}

/// A part that the passes of the vectorised loops cover together is the whole buffer.
Operation vectorCallOf(const Draft& draft, const Operation& store, const std::vector<Touch>& touches) {
    Operation call{.name = "Parallel", .node = store.node, .scope = store.scope};
    for (const Touch& touch : touches) {
        Operand operand{{}, touch.writes ? Kind::Write : Kind::Read, *touch.part};
        const int loop = sweepOf(draft.launch, store.scope, operand);
        if (loop >= 0 && draft.launch.scopes[loop].label == "T.Parallel") {
            operand.part = pykernel::wholeOf(*operand.part.buffer);
        }
        call.operands.push_back(std::move(operand));
    }
    return call;
}

void putInVectorCalls(Draft& draft) {
    Launch& launch = draft.launch;
    std::set<int> loops;
    for (const auto& [store, touches] : draft.vectorCalls) {
        loops.insert(store->scope);
    }
    std::vector<Operation> operations;
    std::vector<int> newIndices;
    for (Operation& operation : launch.operations) {
        newIndices.push_back(static_cast<int>(operations.size()));
        if (!loops.contains(operation.scope)) {
            operations.push_back(operation);
        }
        for (auto [call, end] = draft.vectorCalls.equal_range(&operation); call != end; ++call) {
            operations.push_back(vectorCallOf(draft, operation, call->second));
        }
    }
    newIndices.push_back(static_cast<int>(operations.size()));
    draft.vectorCalls.clear();
    launch.operations = std::move(operations);
    for (pykernel::Scope& scope : launch.scopes) {
        scope.firstOperation = newIndices[scope.firstOperation];
        scope.endOperation = newIndices[scope.endOperation];
    }
    for (auto& [wait, event] : launch.waits) {
        wait.point.nextStep = newIndices[wait.point.nextStep];
    }
    for (pykernel::Gap& gap : launch.gaps) {
        gap.nextOperation = newIndices[gap.nextOperation];
    }
    for (const int loop : loops) {
        launch.scopes[loop].passes = 1;
    }
}

}  // namespace

void lowerAccesses(Draft& draft) {
    if (!draft.vectorCalls.empty()) {
        putInVectorCalls(draft);
    }
    followCasts(draft.launch);
}

}  // namespace tileplan::tilelang_ascend
