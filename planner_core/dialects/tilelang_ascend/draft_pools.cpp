#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;

struct Uses {
    bool cube = false;
    bool vector = false;
    bool asA = false;
    bool asB = false;
};

/// From one allocation to another.
struct Copy {
    int source = 0;
    int target = 0;
};

std::vector<Uses> usesOf(const pykernel::Launch& launch, std::vector<Copy>& copies) {
    std::vector<Uses> all(launch.allocations.size());
    for (const Operation& operation : launch.operations) {
        const bool moves = operation.name == "copy" || operation.name == "dump_tensor" || operation.name == "load" ||
                           operation.name == "store";
        for (const Operand& operand : operation.operands) {
            if (!operand.part.buffer->isGlobal()) {
                Uses& uses = all[operand.part.buffer->allocation];
                uses.cube = uses.cube || isGemm(operation);
                uses.vector = uses.vector || (!isGemm(operation) && !moves);
                uses.asA = uses.asA || (isGemm(operation) && operand.role == "A");
                uses.asB = uses.asB || (isGemm(operation) && operand.role == "B");
            }
        }
        const Operand* source = operation.name == "copy" ? operation.operand("src") : nullptr;
        const Operand* target = source != nullptr ? operation.operand("dst") : nullptr;
        if (target != nullptr && !source->part.buffer->isGlobal() && !target->part.buffer->isGlobal()) {
            copies.push_back({source->part.buffer->allocation, target->part.buffer->allocation});
        }
    }
    return all;
}

std::string_view poolByUse(std::string_view scope, const Uses& uses) {
    constexpr std::pair<std::string_view, std::string_view> kFixed[] = {{"shared", "UB"},
                                                                        {"shared.l1", "L1"},
                                                                        {"wmma.matrix_a", "L0A"},
                                                                        {"wmma.matrix_b", "L0B"},
                                                                        {"wmma.accumulator", "L0C"}};
    for (const auto& [name, pool] : kFixed) {
        if (scope == name) {
            return pool;
        }
    }
    if (scope == "local.fragment") {
        return uses.asA ? "L0A" : uses.asB ? "L0B" : "L0C";
    }
    return scope != "shared.dyn" ? "" : uses.cube ? "L1" : "UB";
}

}  // namespace

void inferPools(Draft& draft) {
    std::vector<Copy> copies;
    const std::vector<Uses> uses = usesOf(draft.launch, copies);
    const auto scopeOf = [&](int allocation) -> auto& { return draft.launch.allocations[allocation].buffer->scope; };
    const auto onlyMoved = [&](int allocation) { return !uses[allocation].cube && !uses[allocation].vector; };
    for (int allocation = 0; allocation < std::ssize(uses); ++allocation) {
        draft.facts.push_back({poolByUse(scopeOf(allocation), uses[allocation])});
    }
    for (const auto [source, target] : copies) {
        const std::string_view into = draft.facts[target].pool;
        if (scopeOf(source) == "shared.dyn" && onlyMoved(source) && (into == "L0A" || into == "L0B")) {
            draft.facts[source].pool = "L1";
        }
    }
    for (const auto [source, target] : copies) {
        if (draft.facts[source].pool == "UB" && onlyMoved(target) && scopeOf(target) != "shared.l1") {
            draft.facts[target].pool = "UB";
        }
    }
}

void halveForVectorCores(Draft& draft) {
    const py::Value threads = draft.launch.scopes.front().arguments.keyword("threads").value_or(py::Value());
    const auto items = threads.asItems();
    const py::Value count = items && !items->empty() ? items->front() : threads;
    if (count.asInt() != 2 && !count.isUnknown()) {
        return;
    }
    for (Facts& facts : draft.facts) {
        facts.halved = facts.pool == "UB" && !count.isUnknown();
        facts.halvedIf = facts.pool == "UB" && count.isUnknown() ? count : py::Value();
    }
    // A buffer keeps its size if it is copied to or from a place that an element of UB picks, as in a gather.
    const py::Node* gather = nullptr;
    for (const Operation& operation : draft.launch.operations) {
        if (operation.name == "load" && draft.poolOf(operation.operands.front()) == "UB" &&
            operation.node->kind == py::NodeKind::Subscript) {
            gather = operation.node->enclosing(py::NodeKind::Call);
        }
        for (const Operand& operand : operation.operands) {
            if (operation.name == "copy" && operation.node == gather && draft.poolOf(operand) == "UB") {
                Facts& facts = draft.facts[operand.part.buffer->allocation];
                facts.halved = false;
                facts.halvedIf = {};
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
