#include "planner_core/dialects/tilelang_ascend/trace.h"

#include <algorithm>
#include <set>

#include "planner_core/analysis/bounds.h"
#include "planner_core/dialects/tilelang_ascend/bursts.h"
#include "planner_core/dialects/tilelang_ascend/compiler_waits.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/dialects/tilelang_ascend/slices.h"
#include "planner_core/dialects/tilelang_ascend/storages.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;

/// Whether the bytes of a part are where its indices say: not so among padded rows, versions, halves or fractals.
bool liesAsIndexed(const Facts& facts, const Operand& operand, const Storage& storage) {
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

/// Whether constant bursts touch a block of which `named` has no byte.
bool strays(const Terms& terms, const Bursts& bursts, ByteRange named) {
    const auto start = terms.valueOf(bursts.start);
    const auto length = terms.valueOf(bursts.length);
    return bursts.isExact && start && length &&
           (bursts.count != kNoTerm || *start != named.begin || *length > roundUp(named.size(), kBlockBytes));
}

/// Only a matrix of 16 × 16 and 16 bits has an instruction. The scalar pipe moves any other, element by element.
bool transposesByElements(const Operation& operation) {
    const Operand* source = operation.name == "tile.transpose" ? operation.operand("src") : nullptr;
    if (source == nullptr) {
        return false;
    }
    const auto type = pykernel::dataTypeOf(source->part.buffer->dtype);
    return !type || type->bits != 16 || source->part.elements() != kFractalLength * kFractalLength;
}

/// Whether it is a copy to or from global memory.
bool isTransfer(const Operation& operation) {
    return std::ranges::any_of(operation.operands, [](const Operand& one) { return one.part.buffer->isGlobal(); });
}

bool worksInPlace(const Operation& operation, bool isPto) {
    constexpr std::string_view kMoving[] = {"tile.broadcast", "tile.brcb",       "tile.brcb_experiment",
                                            "tile.gather",    "tile.gatherb",    "tile.sort",
                                            "tile.sort32",    "tile.merge_sort", "tile.bilinear_interpolation"};
    const std::string_view name = operation.name;
    if (std::ranges::count(kMoving, name) > 0 || coverageOf(operation) == Coverage::Reduction) {
        return false;
    }
    const Operand* target = operation.operand("dst");
    const auto type = target != nullptr ? pykernel::dataTypeOf(target->part.buffer->dtype) : std::nullopt;
    // The vendor's Power casts 16 bits into its scratch first.
    const bool rereads =
        name == "tile.silu" || name == "tile.bitwise_xor" || (name == "tile.pow" && type && type->bits == 32);
    return isPto || !(rereads || transposesByElements(operation));
}

class TraceMaker {
public:
    TraceMaker(const Draft& draft, Kernel& kernel) : draft_(draft), kernel_(kernel), fractals_(fractalsOf(draft)) {
        for (StorageId id = 0; id < std::ssize(kernel.storages); ++id) {
            if (isStaging(kernel.storages[id])) {
                staging_.push_back(id);
            }
        }
    }

    Trace make(const pykernel::StorageIds& ids) {
        const pykernel::Units units{
            [&](const Operation& one) { return draft_.coreOf(one); }, pipeOf,
            [&](const Operation& one, const Operand& operand, pykernel::TermMaker& maker, Step& step) {
                finishAccess(one, operand, maker, step);
            },
            [&](const Operation& one, Terms& terms, Step& step) { finishStep(one, terms, step); }};
        return pykernel::makeTrace(draft_.launch, ids, kernel_, units);
    }

    /// It is only a doubt under a condition that could not be evaluated.
    void report(Diagnostic problem, int scope) {
        if (const std::vector<py::Value> doubts = draft_.launch.doubtsAround(scope); !doubts.empty()) {
            problem.severity = Severity::Doubt;
            problem.cause += Message("It is not known whether this line runs: {}.", pykernel::explainUnknown(doubts));
        }
        pykernel::addFinding(kernel_, std::move(problem));
    }

private:
    void finishAccess(const Operation& operation, const Operand& operand, pykernel::TermMaker& maker, Step& step) {
        Access& access = step.accesses.back();
        const int allocation = operand.part.buffer->allocation;
        const Touched touched = touchedBy(draft_, operation, operand, fractals_[allocation], maker);
        access.bursts = touched.bursts;
        if ((!operand.part.isWhole() &&
             !liesAsIndexed(draft_.facts[allocation], operand, kernel_.storages[access.storage])) ||
            (access.bytes && access.bursts && strays(maker.terms(), *access.bursts, *access.bytes))) {
            access.whole = false;
            access.bytes.reset();
        }
        if (isScalarOperand(operand) || (!draft_.isPto && transposesByElements(operation))) {
            access.pipe = Pipe::Scalar;
        }
        if (!draft_.isPto && isScalarOperand(operand) && operand.role != "index") {
            step.ordersBefore = {{Pipe::All, Pipe::All}};
        } else if (!draft_.isPto && touched.clearsFirst && draft_.poolOf(operand) == "UB") {
            step.ordersBefore = {{Pipe::Mte2, Pipe::Vector}, {Pipe::Mte3, Pipe::Vector}, {Pipe::Vector, Pipe::Mte2}};
        } else if (!draft_.isPto && touched.clearsFirst) {
            // The barrier stands between the clearing and the load, which are one access here.
            step.ordersAfter = {{Pipe::Mte2, Pipe::Mte2}};
        }
        if (touched.flattensWindow != false && runs(operation.scope) && windows_.size() < kListedOverlaps &&
            windows_.emplace(operation.node, access.storage).second) {
            reportWindow(operation, operand, access.storage, touched.flattensWindow.has_value());
        }
    }

    void finishStep(const Operation& operation, Terms& terms, Step& step) const {
        step.worksInPlace = worksInPlace(operation, draft_.isPto);
        addHeldWaits(operation, step);
        for (auto id = staging_.begin(); id != staging_.end() && operation.name == "gemm_v0"; ++id) {
            const Storage& storage = kernel_.storages[*id];
            Access& access = step.accesses.emplace_back(Access{*id, Access::Kind::Write, false, {}, Pipe::Mte1});
            if (const auto bytes = stagedBytes(draft_, operation, kernel_.pools[storage.pool].name == "L0A")) {
                access.bytes = {0, *bytes};
                access.bursts = {terms.constant(0), terms.constant(*bytes)};
            }
        }
    }

    bool runs(int scope) const {
        while (scope >= 0 && draft_.launch.scopes[scope].passes.value_or(1) > 0) {
            scope = draft_.launch.scopes[scope].parent;
        }
        return scope < 0;
    }

    void reportWindow(const Operation& operation, const Operand& window, StorageId id, bool isSure) {
        Diagnostic problem = problemOf(
            kernel_, id, Code::NonContiguousSlice,
            Message("T.{} takes a window of {} as one flat span", operation.name, kernel_.storages[id].name),
            "The call gets only the window's first element and its size. So it touches the elements that follow that "
            "one, also those between the window's rows, and it misses the last rows.");
        problem.where = draft_.launch.positionOf(*operation.node);
        // A store of a window undoes what a load of a like window has done.
        bool isUndone = false;
        bool hasOtherUse = false;
        for (const Operation& other : draft_.launch.operations) {
            for (const Operand& operand : other.operands) {
                const bool isAlike = isTransfer(operation) && isTransfer(other) && !draft_.poolOf(operand).empty() &&
                                     hasSameAxes(window.part, operand.part);
                isUndone = isUndone || (isAlike && operand.kind != window.kind);
                hasOtherUse = hasOtherUse || (!isAlike && operand.part.buffer == window.part.buffer);
            }
        }
        if (isUndone && !hasOtherUse) {
            return;
        }
        if (!isSure || isUndone) {
            problem.severity = Severity::Doubt;
            problem.cause += !isSure ? Message("That does no harm only while the window is as wide as the buffer.")
                                     : Message(
                                           "Another copy takes the same window in the other direction. So that does no "
                                           "harm if all that lies between the two works element by element.");
        }
        report(std::move(problem), operation.scope);
    }

    const Draft& draft_;
    Kernel& kernel_;
    /// By allocation.
    std::vector<Fractals> fractals_;
    std::vector<StorageId> staging_;
    std::set<std::pair<const py::Node*, StorageId>> windows_;
};

}  // namespace

void addTrace(Draft& draft, pykernel::StorageIds ids, Kernel& kernel) {
    for (int index = 0; index < std::ssize(ids); ++index) {
        ids[index] = ids[draft.keeperOf(index)];
    }
    lowerAccesses(draft);
    TraceMaker maker(draft, kernel);
    auto trace = std::make_shared<Trace>(maker.make(ids));
    addCompilerWaits(draft, *trace);
    const auto addIds = [&](const std::vector<int>& allocations, std::vector<StorageId>& storages) {
        std::ranges::transform(allocations, std::back_inserter(storages), [&](int one) { return ids[one]; });
        std::erase(storages, kNoStorage);
    };
    const std::vector<LoopEffects> effects = findLoopEffects(draft);
    for (std::size_t scope = 0; scope < effects.size(); ++scope) {
        trace->scopes[scope].isReordered = hasStages(draft.launch.scopes[scope]);
        if (!trace->scopes[scope].mayBeLeft) {
            addIds(effects[scope].renewed, trace->scopes[scope].renewed);
            addIds(effects[scope].swept, trace->scopes[scope].swept);
        }
    }
    kernel.trace = trace;

    std::vector<std::optional<Bytes>> rooms;
    for (const Storage& storage : kernel.storages) {
        const std::optional<Bytes> bytes = bytesFor(storage, storage.ownership.stages);
        rooms.push_back(bytes && !storage.hidden ? std::optional(*bytes + overhangOf(kernel, storage)) : std::nullopt);
    }
    for (BadAccess& bad : findBadAccesses(kernel, rooms)) {
        maker.report(std::move(bad.problem), trace->steps[bad.step].scope);
    }
}

}  // namespace tileplan::tilelang_ascend
