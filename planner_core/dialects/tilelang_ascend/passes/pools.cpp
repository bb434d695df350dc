#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

/// The calls that a buffer is handed to. Loads and stores of its elements do not count.
struct Callers {
    bool cube = false;
    bool vector = false;
    bool copy = false;
    bool asA = false;
    bool asB = false;
};

/// From one allocation to another.
struct Copy {
    int source = 0;
    int target = 0;
};

std::vector<Callers> callersOf(const pykernel::Launch& launch, std::vector<Copy>& copies) {
    std::vector<Callers> all(launch.allocations.size());
    for (const pykernel::Operation& operation : launch.operations) {
        const bool moves = operation.name == "copy" || operation.name == "dump_tensor";
        const bool isCall =
            operation.name != "load" && operation.name != "store" && operation.name != "tile.atomic_add";
        for (const pykernel::Operand& operand : operation.operands) {
            if (isCall && !operand.part.buffer->isGlobal()) {
                Callers& callers = all[operand.part.buffer->allocation];
                callers.cube = callers.cube || isGemm(operation);
                callers.vector = callers.vector || (!isGemm(operation) && !moves);
                callers.copy = callers.copy || moves;
                callers.asA = callers.asA || (isGemm(operation) && operand.role == "A");
                callers.asB = callers.asB || (isGemm(operation) && operand.role == "B");
            }
        }
        const pykernel::Operand* source = operation.name == "copy" ? operation.operand("src") : nullptr;
        const pykernel::Operand* target = source != nullptr ? operation.operand("dst") : nullptr;
        if (target != nullptr && !source->part.buffer->isGlobal() && !target->part.buffer->isGlobal()) {
            copies.push_back({source->part.buffer->allocation, target->part.buffer->allocation});
        }
    }
    return all;
}

std::string_view poolByUse(const pykernel::Buffer& buffer, const Callers& callers) {
    constexpr std::pair<std::string_view, std::string_view> kFixed[] = {{"shared", "UB"},
                                                                        {"shared.l1", "L1"},
                                                                        {"wmma.matrix_a", "L0A"},
                                                                        {"wmma.matrix_b", "L0B"},
                                                                        {"wmma.accumulator", "L0C"}};
    for (const auto& [name, pool] : kFixed) {
        if (buffer.scope == name) {
            return pool;
        }
    }
    if (buffer.scope == "local.fragment") {
        return callers.asA ? "L0A" : callers.asB ? "L0B" : "L0C";
    }
    const bool inUb = buffer.dtype.asString() == "bool" || (!callers.cube && (callers.vector || callers.copy));
    return buffer.scope != "shared.dyn" ? "" : inUb ? "UB" : "L1";
}

/// The compiler finds the pools of the two in no fixed order, and the source's is right only if it comes second.
void doubtPool(Draft& draft, const pykernel::Buffer& source, const pykernel::Buffer& fragment) {
    draft.isUnsure = true;
    draft.report(
        {.code = Code::UnknownValue,
         .where = source.call->position(),
         .message = Message("it is not known whether {} is in UB or in L1", source.phrase()),
         .cause = Message("It is only copied, and {} is a T.alloc_fragment. In most runs the compiler then puts "
                          "it in UB, where the Cube cannot read it. Use T.alloc_L1.",
                          fragment.phrase())});
}

}  // namespace

void inferPools(Draft& draft) {
    std::vector<Copy> copies;
    const std::vector<Callers> callers = callersOf(draft.launch, copies);
    const auto bufferAt = [&](int allocation) -> auto& { return *draft.launch.allocations[allocation].buffer; };
    const auto onlyMoved = [&](int allocation) { return !callers[allocation].cube && !callers[allocation].vector; };
    for (int allocation = 0; allocation < std::ssize(callers); ++allocation) {
        draft.facts[allocation].pool = poolByUse(bufferAt(allocation), callers[allocation]);
    }
    for (const auto [source, target] : copies) {
        const std::string_view into = draft.facts[target].pool;
        if (bufferAt(source).scope == "shared.dyn" && onlyMoved(source) && (into == "L0A" || into == "L0B")) {
            if (bufferAt(target).scope == "local.fragment") {
                doubtPool(draft, bufferAt(source), bufferAt(target));
            } else {
                draft.facts[source].pool = "L1";
            }
        }
    }
    for (const auto [source, target] : copies) {
        if (draft.facts[source].pool == "UB" && onlyMoved(target) && bufferAt(target).scope != "shared.l1") {
            draft.facts[target].pool = "UB";
        }
    }
    for (const pykernel::Allocation& allocation : draft.launch.allocations) {
        const pykernel::Buffer& buffer = *allocation.buffer;
        if (draft.poolOf(buffer) == "L1" && buffer.shape.size() < 2 && !buffer.rankUnknown) {
            draft.stop(*buffer.call, Message("{} is in L1, and has only one axis", buffer.phrase()),
                       buffer.scope == "shared.l1"
                           ? Message("The compiler cuts each L1 buffer into fractals, which need two.")
                           : Message("The compiler leaves a T.alloc_shared in L1 unless a copy or a T.tile call takes "
                                     "it, and there it "
                                     "needs two. Use T.alloc_ub."));
        }
    }
}

}  // namespace tileplan::tilelang_ascend
