#include "planner_core/dialects/tilelang_ascend/reader.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"
#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::StorageIds;

Footprint footprintFor(const Storage& storage, const Facts& facts) {
    std::vector<Extent> shape = storage.shape;
    const bool halved = facts.halved && !shape.empty() && shape.front().value > 1;
    if (halved) {
        shape.front().value /= 2;
    }
    try {
        Footprint footprint = footprintOf(shape, storage.elementBits, facts.pool == "UB");
        if (halved) {
            const Message halving = "with threads=2 each vector core holds half of the first axis";
            footprint.padding = footprint.padding.empty() ? halving : Message("{}, and {}", halving, footprint.padding);
        }
        return footprint;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", storage.name, error.cause()), storage.where);
    }
}

/// Whether an extent is 0 only because it is a parameter whose default, `=0`, stands for "the caller gives it".
bool isPlaceholder(const Extent& extent, const py::Node& allocation) {
    const auto names = [&](const py::Node* parameter) {
        return parameter->name.text == extent.expression && parameter->value != nullptr &&
               parameter->value->source() == "0";
    };
    const py::Node* function = extent.certainty == Certainty::Known && extent.value == 0 ? &allocation : nullptr;
    while (function != nullptr && (function == &allocation || std::ranges::none_of(function->items, names))) {
        function = function->enclosing(py::NodeKind::FunctionDef);
    }
    return function != nullptr;
}

void addNeed(Storage& storage, const std::string& name) {
    if (std::ranges::count(storage.needs, name) == 0) {
        storage.needs.push_back(name);
    }
}

Storage storageOf(const Draft& draft, int index, const Kernel& kernel) {
    const pykernel::Allocation& allocation = draft.launch.allocations[index];
    const Facts& facts = draft.facts[index];
    Storage storage = pykernel::describeStorage(allocation);
    storage.pool = kernel.findPool(facts.pool);
    storage.hidden = !facts.scratchFor.empty();
    storage.hiddenReason = facts.scratchFor;
    if (storage.hidden) {
        storage.shape.front().expression.clear();
    }
    for (Extent& extent : storage.shape) {
        if (isPlaceholder(extent, *allocation.buffer->call)) {
            extent.certainty = Certainty::Unknown;
            addNeed(storage, extent.expression);
        }
    }
    storage.footprint = footprintFor(storage, facts);
    if (facts.pipeline >= 0) {
        storage.ownership = {
            .owned = true,
            .stages = static_cast<int>(std::min<std::int64_t>(facts.stages.asInt().value_or(1), kMaxVersions)),
            .reason = Message("the loop on line {}", draft.launch.scopes[facts.pipeline].node->line)};
    }
    for (const std::string& name : pykernel::needsOf(std::array{facts.stages, facts.halvedIf})) {
        addNeed(storage, name);
    }
    if (!allocation.doubts.empty() || facts.stages.isUnknown() || facts.halvedIf.isUnknown()) {
        storage.footprint.certainty = Certainty::Unknown;
    }
    return storage;
}

/// Names go by the order in the source, and ids by the planner's.
StorageIds addStorages(const Draft& draft, Kernel& kernel) {
    const std::vector<int> homes = draft.homes();
    std::vector<Storage> storages;
    std::vector<std::size_t> places(draft.facts.size());
    for (int index = 0; index < std::ssize(draft.facts); ++index) {
        if (!draft.facts[index].pool.empty()) {
            places[index] = storages.size();
            storages.push_back(storageOf(draft, index, kernel));
            storages.back().used = homes[index] >= 0 || !draft.launch.gaps.empty();
        }
    }
    pykernel::makeNamesUnique(storages);
    StorageIds ids(draft.facts.size(), kNoStorage);
    for (const int index : plannerOrder(draft)) {
        ids[index] = static_cast<StorageId>(kernel.storages.size());
        kernel.storages.push_back(std::move(storages[places[index]]));
    }
    kernel.sourcePlan.choices.resize(kernel.storages.size());
    return ids;
}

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
    return dense && !facts.halved && facts.pipeline < 0 && (facts.pool == "UB" || wholeMatrices);
}

std::shared_ptr<const Trace> traceOf(Draft& draft, const StorageIds& ids, const Kernel& kernel) {
    lowerAccesses(draft);
    const std::vector<LoopEffects> effects = findLoopEffects(draft);
    for (pykernel::Operation& operation : draft.launch.operations) {
        for (pykernel::Operand& operand : operation.operands) {
            if (!draft.poolOf(operand).empty() && !operand.part.isWhole() &&
                !liesAsIndexed(draft, operand, kernel.storages[ids[operand.part.buffer->allocation]])) {
                operand.extentUnknown = true;
            }
        }
    }
    const pykernel::Units units{[&](const pykernel::Operation& one) { return draft.coreOf(one); },
                                [&](const pykernel::Operation& one) { return pipeOf(draft.launch, one); }};
    auto trace = std::make_shared<Trace>(pykernel::makeTrace(draft.launch, ids, kernel, units));
    const auto idOf = [&](int allocation) { return ids[allocation]; };
    for (std::size_t scope = 0; scope < effects.size(); ++scope) {
        std::ranges::transform(effects[scope].renewed, std::back_inserter(trace->scopes[scope].renewed), idOf);
        std::ranges::transform(effects[scope].swept, std::back_inserter(trace->scopes[scope].swept), idOf);
    }
    return trace;
}

void readSettings(const pykernel::Launch& launch, Kernel& kernel) {
    auto planning = launch.passConfigs.find("TL_ASCEND_MEMORY_PLANNING");
    planning = planning == launch.passConfigs.end() ? launch.passConfigs.find("*") : planning;
    if (planning != launch.passConfigs.end() && planning->second != false) {
        kernel.settings.emplace_back(kPlanning);
        if (!planning->second.has_value()) {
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
        Draft draft{in, launch};
        inferPools(draft);
        halveForVectorCores(draft);
        addScratch(draft);
        countStages(draft);
        for (int loop = 0; loop < std::ssize(launch.scopes); ++loop) {
            if (launch.scopes[loop].label == "T.Parallel") {
                draft.vectorised.push_back(loop);
            }
        }
        kernel.pools = tilelangAscendDialect().pools(kernel.target, false);
        const StorageIds ids = addStorages(draft, kernel);
        pykernel::readOffsets(launch, {&kPinningFunction, 1}, ids, in, kernel);
        pykernel::reportGaps(launch, ids, kernel);
        readSettings(launch, kernel);
        reserveUndeclared(draft, kernel);
        kernel.trace = traceOf(draft, ids, kernel);
        for (int index = 0; const Step& step : kernel.trace->steps) {
            for (const Access& access : step.accesses) {
                std::optional<CompilerLife>& life = kernel.storages[access.storage].life;
                life =
                    CompilerLife{life ? life->first : index, index, life ? life->firstWhere : step.where, step.where};
            }
            ++index;
        }
        kernel.sourceMap = launch.recorder->finish(std::span(ids).first(launch.allocations.size()));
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
