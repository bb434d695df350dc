#include <algorithm>
#include <set>
#include <utility>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/slices.h"
#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Launch;
using pykernel::Operand;
using pykernel::Operation;
using Kind = Access::Kind;

/// After `T.reinterpretcast(dst, src)`, dst keeps its own room but names the bytes of src.
void followCasts(Draft& draft) {
    std::map<const pykernel::Buffer*, pykernel::Buffer*> views;
    for (Operation& operation : draft.launch.operations) {
        const bool casts = operation.name == "reinterpretcast";
        for (Operand& operand : operation.operands) {
            const auto found = views.find(operand.part.buffer);
            if (found != views.end() && !(casts && operand.role == "dst")) {
                operand.part.buffer = found->second;
            }
        }
        if (casts && operation.operand("dst") != nullptr && operation.operand("src") != nullptr) {
            const pykernel::Buffer& name = *operation.operand("dst")->part.buffer;
            auto* view = draft.in.make<pykernel::Buffer>(*name.walk);
            view->allocation = operation.operand("src")->part.buffer->allocation;
            view->isView = true;
            view->scope = name.scope;
            view->shape = name.shape;
            view->dtype = name.dtype;
            views[&name] = view;
            operation.operands.clear();
        }
    }
}

/// Whether a variable of the loop runs past the end of the axis that it indexes.
bool overruns(const pykernel::Scope& loop, const pykernel::Part& element) {
    for (std::size_t axis = 0; axis < std::min(element.axes.size(), element.buffer->shape.size()); ++axis) {
        for (std::size_t index = 0; index < loop.indices.size(); ++index) {
            if (element.axes[axis].start.identical(loop.indices[index]) &&
                loop.counts[index].asInt() > element.buffer->shape[axis].asInt()) {
                return true;
            }
        }
    }
    return false;
}

/// The touches of a copy are its source and its target. Those of another call are its result, and then its inputs.
std::string_view roleOf(const Draft& draft, const pykernel::Scope& loop, const std::vector<Touch>& touches,
                        std::size_t index) {
    const Touch& touch = touches[index];
    if (!touch.isPointer) {
        return "index";
    }
    if (touches.front().reads) {
        return index == 0 ? "src" : "dst";
    }
    const auto hasColumn = [&](const pykernel::Axis& axis) { return mentions(draft, axis.start, loop.indices.back()); };
    const bool isScalar = index == 2 && touch.reads && touch.part->isElement() && !loop.indices.empty() &&
                          std::ranges::none_of(touch.part->axes, hasColumn);
    return isScalar ? "scalar" : "";
}

/// A part that the passes of the vectorised loops cover together is the whole buffer.
Operation vectorCallOf(const Draft& draft, const Operation& store, const std::vector<Touch>& touches) {
    Operation call{.name = "Parallel", .node = store.node, .scope = store.scope};
    const pykernel::Scope& own = draft.launch.scopes[store.scope];
    for (const Touch& touch : touches) {
        Operand operand{roleOf(draft, own, touches, call.operands.size()), touch.writes ? Kind::Write : Kind::Read,
                        *touch.part};
        const int loop = sweepOf(draft.launch, store.scope, operand);
        if (loop >= 0 && draft.launch.scopes[loop].label == "T.Parallel" && !overruns(own, operand.part)) {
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
    followCasts(draft);
}

}  // namespace tileplan::tilelang_ascend
