#include <algorithm>
#include <set>
#include <unordered_map>

#include "planner_core/frontend/python/host.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/frontend/python_kernel/term_maker.h"

namespace tileplan::pykernel {
namespace {

/// The bytes that a part covers, if they are constant and have no gaps.
std::optional<ByteRange> bytesOf(const Part& part) {
    const auto type = dataTypeOf(part.buffer->dtype);
    if (!type || part.axes.size() != part.buffer->shape.size()) {
        return std::nullopt;
    }
    py::Integer stride = type->bits;
    py::Integer begin = 0;
    py::Integer length = stride;
    for (std::size_t i = part.axes.size(); i-- > 0;) {
        const auto start = part.axes[i].start.asInt();
        const auto extent = part.axes[i].extent.asInt();
        const auto size = part.buffer->shape[i].asInt();
        if (!start || !extent || !size || *start < 0 || *extent < 1 || *start >= *size || stride > kMaxBytes ||
            (*extent > 1 && length != stride)) {
            return std::nullopt;
        }
        begin += stride * *start;
        length *= std::min(*extent, *size - *start);
        stride *= *size;
    }
    if (stride > kMaxBytes) {
        return std::nullopt;
    }
    return ByteRange{static_cast<Bytes>(begin / 8), static_cast<Bytes>((begin + length + 7) / 8)};
}

Access accessOf(const Launch& launch, const Operand& operand, StorageId id) {
    Access access{id, operand.kind, false, std::nullopt};
    if (!operand.extentUnknown) {
        const std::optional<ByteRange> bytes = bytesOf(operand.part);
        const std::optional<ByteRange> all =
            bytesOf(wholeOf(*launch.allocations[operand.part.buffer->allocation].buffer));
        access.whole = bytes && all ? bytes->size() >= all->size() : operand.part.isWhole();
        access.bytes = access.whole ? std::nullopt : bytes;
    }
    return access;
}

/// Numbers conditions, so that equal and opposite ones share a number.
class ConditionNumbers {
public:
    /// The number, and whether the condition is the opposite of the first that had it.
    std::pair<int, bool> find(py::Value condition) {
        constexpr int kMostCompared = 200;
        const auto [known, isNew] = numbers_.try_emplace(condition.object(), std::pair(0, false));
        if (!isNew) {
            return known->second;
        }
        const int count = static_cast<int>(firsts_.size());
        for (int i = count - 1; i >= std::max(0, count - kMostCompared); --i) {
            const py::Relation relation = py::relate(firsts_[i], condition);
            if (relation != py::Relation::Unrelated) {
                return known->second = {i, relation == py::Relation::Opposite};
            }
        }
        firsts_.push_back(condition);
        return known->second = {count, false};
    }

    py::Value firstWith(int number) const { return firsts_[number]; }

private:
    std::vector<py::Value> firsts_;
    std::unordered_map<const py::Object*, std::pair<int, bool>> numbers_;
};

std::string operationLabel(const Operation& operation) {
    const bool isWord = operation.name != "load" && operation.name != "store" && !operation.isUnread;
    return (isWord ? "T." : "") + std::string(operation.name);
}

/// The name of the memory that an operand lies in; empty for a register.
std::string_view memoryOf(const Operand& operand, const StorageIds& ids, const Kernel& kernel) {
    const Buffer& buffer = *operand.part.buffer;
    if (buffer.isGlobal()) {
        return kGlobalMemory;
    }
    const StorageId id = ids[buffer.allocation];
    const PoolId pool = id == kNoStorage ? kNoPool : kernel.storages[id].pool;
    return pool == kNoPool ? std::string_view() : kernel.pools[pool].name;
}

Pipe pipeOfOperand(const Operation& operation, const Operand& operand, const StorageIds& ids, const Kernel& kernel,
                   const Units& units) {
    if (operation.isUnread) {
        return Pipe::Unknown;
    }
    const Operand* source = operation.operand("src");
    const Operand* target = operation.operand("dst");
    if (source != nullptr && target != nullptr) {
        const std::string_view from = memoryOf(*source, ids, kernel);
        const std::string_view to = memoryOf(*target, ids, kernel);
        if (!from.empty() && !to.empty() && (from != to || operation.name == "copy")) {
            return pipeOfCopy(from, to);
        }
    }
    // The matrix unit reads only L0, so a gemm first copies there what it is given in L1.
    const Pipe pipe = units.pipeOf(operation);
    return pipe == Pipe::Matrix && memoryOf(operand, ids, kernel) == "L1" ? Pipe::Mte1 : pipe;
}

TraceGap traceGapOf(const Launch& launch, const Gap& gap, const StorageIds& ids, int nextStep) {
    std::set<StorageId> reached;
    for (const int allocation : gap.allocations) {
        reached.insert(ids[allocation]);
    }
    reached.erase(kNoStorage);
    const SourcePos where = gap.where != nullptr ? launch.positionOf(*gap.where) : SourcePos{};
    return {{where, gap.scope, nextStep}, gap.message, {reached.begin(), reached.end()}};
}

}  // namespace

Trace makeTrace(const Launch& launch, const StorageIds& ids, const Kernel& kernel, const Units& units) {
    Trace trace;
    TermMaker maker(launch, trace.terms);
    std::vector<int> stepsBefore;
    stepsBefore.reserve(launch.operations.size() + 1);
    for (const Operation& operation : launch.operations) {
        stepsBefore.push_back(static_cast<int>(trace.steps.size()));
        Step step;
        for (const Operand& operand : operation.operands) {
            const Buffer& buffer = *operand.part.buffer;
            if (!buffer.isGlobal() && ids[buffer.allocation] != kNoStorage) {
                step.accesses.push_back(accessOf(launch, operand, ids[buffer.allocation]));
                step.accesses.back().pipe = pipeOfOperand(operation, operand, ids, kernel, units);
                if (units.finishAccess) {
                    units.finishAccess(operation, operand, maker, step);
                }
            }
        }
        if (step.accesses.empty()) {
            continue;
        }
        std::ranges::stable_partition(step.accesses, [](const Access& one) { return one.kind != Access::Kind::Write; });
        step.operation = operationLabel(operation);
        step.where = launch.positionOf(*operation.node);
        step.scope = operation.scope;
        step.core = launch.scopes[operation.scope].core;
        if (step.core == Core::Any) {
            step.core = units.coreOf(operation);
        }
        if (units.finishStep) {
            units.finishStep(operation, trace.terms, step);
        }
        trace.steps.push_back(std::move(step));
    }
    stepsBefore.push_back(static_cast<int>(trace.steps.size()));

    ConditionNumbers conditions;
    for (const Scope& scope : launch.scopes) {
        TraceScope& made = trace.scopes.emplace_back();
        made.kind = scope.kind;
        made.parent = scope.parent;
        made.where = scope.node != nullptr ? launch.positionOf(*scope.node) : SourcePos{};
        made.label = scope.label;
        made.firstStep = stepsBefore[scope.firstOperation];
        made.endStep = stepsBefore[scope.endOperation];
        made.firstWait = scope.firstWait;
        made.endWait = scope.endWait;
        made.passes = scope.passes;
        made.leaves = scope.leaves;
        made.mayBeLeft = scope.breaks;
        if (scope.kind == TraceScope::Kind::Loop) {
            made.control = maker.passesOf(static_cast<int>(&scope - launch.scopes.data()));
        }
        if (scope.kind == TraceScope::Kind::Branch && scope.condition.isOpaque()) {
            const auto [number, opposite] = conditions.find(scope.condition);
            made.condition = number;
            made.negated = opposite == scope.holds;
            made.control = maker.of(conditions.firstWith(number), scope.parent);
        }
    }
    for (const auto& [wait, event] : launch.waits) {
        Wait& made = trace.waits.emplace_back(wait);
        made.point.nextStep = stepsBefore[wait.point.nextStep];
        made.event = event.isNone() ? kNoTerm : maker.of(event, wait.point.scope);
    }
    trace.assignments = maker.assignments();
    for (const Gap& gap : launch.gaps) {
        trace.gaps.push_back(traceGapOf(launch, gap, ids, stepsBefore[gap.nextOperation]));
    }
    return trace;
}

}  // namespace tileplan::pykernel
