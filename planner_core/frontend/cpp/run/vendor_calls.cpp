#include "planner_core/frontend/cpp/run/vendor_calls.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/run/memory.h"

namespace tileplan::ascend_c {
namespace {

/// An operation that reads all its tensors but the first.
struct VendorOperation {
    /// Unknown for a copy, whose pools decide.
    Pipe pipe = Pipe::Unknown;
    /// With this many arguments, the last is how many elements of each tensor it covers. 0 if it has no such form.
    std::size_t countedWith = 0;
    /// What it does with the first: "w", "rw" or "r". "?" if it writes it and its arguments say whether it reads it.
    std::string_view first = "w";
};

template <class Entry>
std::map<std::string, Entry, std::less<>> byName(std::initializer_list<std::pair<std::string_view, Entry>> rows) {
    std::map<std::string, Entry, std::less<>> table;
    for (const auto& [names, entry] : rows) {
        for (std::string& name : splitAt(names, ' ')) {
            table.emplace(std::move(name), entry);
        }
    }
    return table;
}

const auto kVendorOperations = byName<VendorOperation>({
    {"DataCopy", {Pipe::Unknown, 3}},
    {"DataCopyPad LoadData LoadDataWithTranspose LoadDataWithStride LoadDataWithSparse", {}},
    {"Fixpipe", {Pipe::Fix}},
    {"Mmad MmadMx MmadWithSparse", {Pipe::Matrix, 0, "?"}},
    {"Abs Exp Ln Not Reciprocal Relu Rsqrt Sqrt Duplicate CreateVecIndex", {Pipe::Vector, 3}},
    {"Add Sub Mul Div Max Min And Or AddRelu SubRelu Adds Muls Maxs Mins LeakyRelu ShiftLeft ShiftRight Cast",
     {Pipe::Vector, 4}},
    {"Axpy MulAddDst FusedMulAdd FusedMulAddRelu MulAddRelu", {Pipe::Vector, 4, "rw"}},
    {"Copy Compare Compares CompareScalar Select Gather Gatherb GatherMask Scatter Brcb Sort32 MrgSort ReduceRepeat "
     "ReduceDataBlock ReducePairElem WholeReduceSum WholeReduceMax WholeReduceMin BlockReduceSum BlockReduceMax "
     "BlockReduceMin PairReduceSum",
     {Pipe::Vector}},
    {"DumpTensor", {Pipe::Scalar, 0, "r"}},
});

const auto kVendorWaits = byName<Wait::Kind>({
    {"SetFlag set_flag asc_sync_notify", Wait::Kind::SetFlag},
    {"WaitFlag wait_flag asc_sync_wait", Wait::Kind::WaitFlag},
    {"PipeBarrier pipe_barrier asc_sync_pipe", Wait::Kind::Barrier},
    {"CrossCoreSetFlag", Wait::Kind::SetCrossFlag},
    {"CrossCoreWaitFlag", Wait::Kind::WaitCrossFlag},
    {"SyncAll", Wait::Kind::AllCores},
    {"Lock", Wait::Kind::Lock},
    {"Unlock", Wait::Kind::Unlock},
});

const auto kQueueCalls = byName<Wait::Kind>({
    {"AllocTensor", Wait::Kind::Alloc},
    {"EnQue", Wait::Kind::EnQue},
    {"DeQue", Wait::Kind::DeQue},
    {"FreeTensor", Wait::Kind::Free},
});

bool isTensor(const CallOperand& operand) {
    return operand.type.name == "LocalTensor" || !windowWithin(operand.cell).allocations.empty();
}

class CallTracer {
public:
    CallTracer(const VendorCall& call, const Sources& sources, const Recording& recording, Tracer& tracer)
        : call_(call), sources_(sources), recording_(recording), tracer_(tracer) {}

    void run() {
        const bool isOnChip = call_.object != nullptr && !call_.object->window.allocations.empty();
        const auto operation = call_.object != nullptr ? kVendorOperations.end() : kVendorOperations.find(call_.name);
        if (const auto queued = kQueueCalls.find(call_.name); queued != kQueueCalls.end() && call_.object != nullptr) {
            traceQueue(queued->second);
        } else if (isOnChip && (call_.name == "GetValue" || call_.name == "SetValue" || call_.name == "operator()")) {
            traceElement();
        } else if (operation != kVendorOperations.end()) {
            traceOperation(operation->second);
        } else {
            const auto wait = kVendorWaits.find(call_.name);
            if (wait != kVendorWaits.end()) {
                traceWait(wait->second);
            }
            traceUnknown(call_.mayBeUsers && wait == kVendorWaits.end());
        }
        tracer_.addStep(call_.place, std::string(call_.name), std::move(accesses_));
    }

private:
    /// `count` is in elements.
    void access(const Window& window, Access::Kind kind, Pipe pipe, std::optional<std::int64_t> count = {}) {
        const auto end = count > 0 ? shifted(window, count, window.elementBits).firstBit : std::nullopt;
        for (const int allocation : window.allocations) {
            // Of several, each may be the one that is left alone.
            accesses_.push_back(
                {.storage = allocation,
                 .kind = window.allocations.size() > 1 && kind == Access::Kind::Write ? Access::Kind::Unknown : kind,
                 .whole = false,
                 .bytes = end ? std::optional(ByteRange{*window.firstBit / 8, (*end + 7) / 8}) : std::nullopt,
                 .pipe = pipe});
        }
    }

    std::optional<std::int64_t> numberAt(std::size_t index) const {
        return index < call_.operands.size() ? call_.operands[index].number : std::nullopt;
    }

    /// Empty if it is not known.
    std::string_view memoryAt(std::size_t index) const {
        if (index >= call_.operands.size()) {
            return {};
        }
        const std::vector<int>& allocations = call_.operands[index].cell.value.window.allocations;
        if (allocations.empty()) {
            return call_.operands[index].type.name == "GlobalTensor" ? kGlobalMemory : "";
        }
        return recording_.allocations[allocations[0]].pool;
    }

    void traceOperation(const VendorOperation& operation) {
        const Pipe pipe = operation.pipe == Pipe::Unknown ? pipeOfCopy(memoryAt(1), memoryAt(0)) : operation.pipe;
        const bool isCounted = !call_.operands.empty() && call_.operands.size() == operation.countedWith;
        const auto count = isCounted ? numberAt(operation.countedWith - 1) : std::nullopt;
        for (const CallOperand& operand : call_.operands) {
            const Window window = windowWithin(operand.cell);
            if (window.allocations.empty() && isTensor(operand)) {
                tracer_.addGap(call_.place, Message("it is not known which buffer {} is given", call_.name));
            }
            const std::string_view use = &operand == &call_.operands.front() ? operation.first : "r";
            if (use != "w") {
                access(window, use == "?" ? Access::Kind::Unknown : Access::Kind::Read, pipe, count);
            }
            if (use != "r") {
                access(window, Access::Kind::Write, pipe, count);
            }
        }
    }

    void traceElement() {
        const Window& window = call_.object->window;
        const Access::Kind kind = call_.name == "GetValue"   ? Access::Kind::Read
                                  : call_.name == "SetValue" ? Access::Kind::Write
                                                             : Access::Kind::Unknown;
        access(shifted(window, numberAt(0), window.elementBits), kind, Pipe::Scalar, 1);
    }

    void traceUnknown(bool mayReachAny) {
        Window handed;
        for (const CallOperand& operand : call_.operands) {
            const Window window = windowWithin(operand.cell);
            mayReachAny = mayReachAny || (window.allocations.empty() && isTensor(operand));
            handed.widen(window);
        }
        access(handed, Access::Kind::Unknown, Pipe::Unknown);
        if (mayReachAny || !handed.allocations.empty()) {
            tracer_.addGap(call_.place,
                           call_.name.empty() ? "it is not known what a call does"
                                              : Message("it is not known what {} does", call_.name),
                           mayReachAny ? std::vector<int>() : handed.allocations);
        }
    }

    void traceQueue(Wait::Kind kind) {
        Wait wait{.kind = kind};
        if (const std::vector<int>& queues = call_.object->window.allocations; queues.size() == 1) {
            wait.queue = queues[0];
            std::tie(wait.from, wait.to) = recording_.allocations[wait.queue].pipes;
        }
        tracer_.addWait(call_.place, std::move(wait));
    }

    /// The pipes that the call spells. Clang is not shown them, since it has no header that declares them.
    std::vector<Pipe> spelledPipes() const {
        std::vector<Pipe> pipes;
        const Text& text = sources_.files[call_.place.file];
        for (TokenId id = call_.place.tokens.first; id >= 0 && id <= call_.place.tokens.last; id = text.next(id)) {
            if (text.at(id).starts_with("PIPE_")) {
                pipes.push_back(pipeNamed(text.at(id)));
            } else if (const auto [from, to] = pipesOfEvent(text.at(id));
                       from != Pipe::Unknown && to != Pipe::Unknown) {
                pipes.insert(pipes.end(), {from, to});
            }
        }
        return pipes;
    }

    void traceWait(Wait::Kind kind) {
        Wait wait{.kind = kind};
        std::optional<std::int64_t> event;
        const std::vector<Pipe> pipes = spelledPipes();
        if (kind == Wait::Kind::WaitCrossFlag) {
            wait.to = pipes.empty() ? Pipe::All : pipes[0];
        } else if (pipes.size() == (kind == Wait::Kind::SetFlag || kind == Wait::Kind::WaitFlag ? 2U : 1U)) {
            wait.from = pipes[0];
            wait.to = pipes.size() == 2 ? pipes[1] : Pipe::Unknown;
        }
        if (!call_.operands.empty() && kind != Wait::Kind::Barrier && kind != Wait::Kind::AllCores) {
            const CallOperand& id = call_.operands.back();
            event = id.cell.value.event ? std::optional<std::int64_t>(*id.cell.value.event) : id.number;
        }
        tracer_.addWait(call_.place, std::move(wait), event);
    }

    const VendorCall& call_;
    const Sources& sources_;
    const Recording& recording_;
    Tracer& tracer_;
    std::vector<Access> accesses_;
};

}  // namespace

void traceCall(const VendorCall& call, const Sources& sources, const Recording& recording, Tracer& tracer) {
    if (tracer.isOn() && call.place.file > kPreludeFile) {
        CallTracer(call, sources, recording, tracer).run();
    }
}

Window windowWithin(const Cell& cell, int levels) {
    Window window = cell.value.window;
    if (levels > 0 && window.allocations.empty()) {
        if (cell.value.pointer) {
            window = windowWithin(*cell.value.pointer, levels - 1);
        }
        for (const auto& entry : cell.members) {
            window.widen(windowWithin(*entry.second, levels - 1));
        }
    }
    return window;
}

Window shifted(Window window, std::optional<std::int64_t> units, int unitBits) {
    const bool isKnown =
        window.firstBit && *window.firstBit <= kMaxBytes && units >= 0 && units <= UINT32_MAX && unitBits > 0;
    window.firstBit = isKnown ? std::optional(*window.firstBit + *units * unitBits) : std::nullopt;
    return window;
}

std::optional<int> eventNamed(std::string_view name) {
    const bool isEvent =
        !name.empty() && name.substr(0, name.size() - 1) == "EVENT_ID" && name.back() >= '0' && name.back() <= '7';
    return isEvent ? std::optional(name.back() - '0') : std::nullopt;
}

}  // namespace tileplan::ascend_c
