#include "planner_core/dialects/tilelang_ascend/reader.h"

#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/compiler_waits.h"
#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/dialects/tilelang_ascend/passes/passes.h"
#include "planner_core/dialects/tilelang_ascend/pins.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/storages.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::StorageIds;

/// Whether the bytes of a part are where its indices say: not so among padded rows, versions, halves or fractals.
bool liesAsIndexed(const Draft& draft, const pykernel::Operand& operand, const Storage& storage) {
    const Facts& facts = draft.facts[operand.part.buffer->allocation];
    const Footprint& footprint = storage.footprint;
    const bool dense =
        storage.shape.size() < 2 ? storage.elementBits % 8 == 0 : footprint.slotBits == footprint.dataBits;
    const std::vector<pykernel::Axis>& axes = operand.part.axes;
    const std::vector<py::Value>& shape = operand.part.buffer->shape;
    bool wholeMatrices = axes.size() == shape.size();
    for (std::size_t i = 0; wholeMatrices && i < std::min<std::size_t>(axes.size(), 2); ++i) {
        wholeMatrices = axes.rbegin()[i].extent.identical(shape.rbegin()[i]);
    }
    return dense && !facts.halved && facts.pipeline == nullptr && (facts.pool == "UB" || wholeMatrices);
}

std::shared_ptr<const Trace> traceOf(Draft& draft, StorageIds ids, const Kernel& kernel) {
    for (int index = 0; index < std::ssize(ids); ++index) {
        ids[index] = ids[draft.keeperOf(index)];
    }
    lowerAccesses(draft);
    const std::vector<LoopEffects> effects = findLoopEffects(draft);
    for (pykernel::Operation& operation : draft.launch.operations) {
        for (pykernel::Operand& operand : operation.operands) {
            if (!draft.poolOf(operand).empty() && !operand.part.isWhole() &&
                ids[operand.part.buffer->allocation] != kNoStorage &&
                !liesAsIndexed(draft, operand, kernel.storages[ids[operand.part.buffer->allocation]])) {
                operand.extentUnknown = true;
            }
        }
    }
    const pykernel::Units units{[&](const pykernel::Operation& one) { return draft.coreOf(one); }, pipeOf,
                                addHeldWaits};
    auto trace = std::make_shared<Trace>(pykernel::makeTrace(draft.launch, ids, kernel, units));
    addCompilerWaits(draft, *trace);
    const auto addIds = [&](const std::vector<int>& allocations, std::vector<StorageId>& storages) {
        std::ranges::transform(allocations, std::back_inserter(storages), [&](int one) { return ids[one]; });
        std::erase(storages, kNoStorage);
    };
    for (std::size_t scope = 0; scope < effects.size(); ++scope) {
        addIds(effects[scope].renewed, trace->scopes[scope].renewed);
        addIds(effects[scope].swept, trace->scopes[scope].swept);
    }
    return trace;
}

void readSettings(const Draft& draft, Kernel& kernel) {
    if (draft.isUnsure) {
        kernel.settings.emplace_back(kOrderUnsure);
    }
    if (const std::optional<bool> planning = draft.passConfig("TL_ASCEND_MEMORY_PLANNING"); planning != false) {
        kernel.settings.emplace_back(kPlanning);
        if (!planning) {
            kernel.settings.emplace_back(kPlanningUnsure);
            pykernel::addFinding(kernel, {.code = Code::UnknownValue,
                                          .where = kernel.where,
                                          .message = "it is not known whether TL_ASCEND_MEMORY_PLANNING is on",
                                          .cause = "The kernel's pass_configs cannot be evaluated."});
        }
    }
}

class Reader final : public pykernel::PythonDialect {
public:
    int signs(const pykernel::Mentions& mentions) const override {
        return mentions.count(
            "is_npu alloc_ub alloc_L1 alloc_L0A alloc_L0B alloc_L0C annotate_address gemm_v0 barrier_all "
            "set_cross_flag "
            "wait_cross_flag TL_ASCEND_AUTO_SYNC TL_ASCEND_AUTO_CV_SYNC TL_ASCEND_AUTO_CV_COMBINE "
            "TL_ASCEND_MEMORY_PLANNING");
    }

    const pykernel::Vocabulary& vocabulary() const override { return vocabulary_; }

    void build(const pykernel::Launch& launch, py::Interpreter& in, Kernel& kernel) const override {
        Draft draft{in, launch, usesPto(launch)};
        draft.isUnsure = !launch.gaps.empty() || std::ranges::any_of(launch.scopes, &pykernel::Scope::isUnknownBranch);
        runPasses(draft);
        kernel.pools = tilelangAscendDialect().pools(kernel.target, false);
        const StorageIds ids = addStorages(draft, kernel);
        readPins(draft, ids, kernel);
        pykernel::reportGaps(launch, ids, kernel);
        reportRefusals(draft, ids, kernel);
        readSettings(draft, kernel);
        reserveUndeclared(draft, kernel);
        kernel.trace = traceOf(draft, ids, kernel);
    }

    Rewrite rewrite(const SourceFile& /*file*/, const Kernel& kernel, const Plan& plan,
                    const WriteOptions& options) const override {
        return tilelang_ascend::rewrite(kernel, plan, options);
    }

private:
    pykernel::Vocabulary vocabulary_ = makeVocabulary();
};

}  // namespace

const pykernel::PythonDialect& reader() {
    static const Reader kReader;
    return kReader;
}

}  // namespace tileplan::tilelang_ascend
