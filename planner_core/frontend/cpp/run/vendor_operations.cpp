#include "planner_core/frontend/cpp/run/vendor_operations.h"

#include <algorithm>
#include <map>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/cpp/run/allocators.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::ascend_c {
namespace {

struct VendorOperation {
    /// Unknown for a copy, whose pools decide.
    Pipe pipe = Pipe::Unknown;
    /// With this many arguments, the last is how many elements of each tensor it covers. With two more, the last three
    /// are a mask, a number of repeats and their strides. 0 if it has no such forms.
    std::size_t countedWith = 0;
    /// How many tensors those forms take.
    std::size_t tensors = 0;
    /// What it does with its first arguments: `w`rite, `r`ead, `b`oth, or `?` if it writes and may read. It reads the
    /// rest.
    std::string_view uses = "w";
    bool worksInPlace = true;
};

std::map<std::string, VendorOperation, std::less<>> operationsByName(
    std::initializer_list<std::pair<std::string_view, VendorOperation>> rows) {
    std::map<std::string, VendorOperation, std::less<>> table;
    for (const auto& [names, entry] : rows) {
        for (std::string& name : splitAt(names, ' ')) {
            table.emplace(std::move(name), entry);
        }
    }
    return table;
}

const auto kVendorOperations = operationsByName({
    {"DataCopy DataCopyPad LoadData LoadDataWithTranspose LoadDataWithStride LoadDataWithSparse Fill InitConstValue",
     {}},
    {"Fixpipe", {Pipe::Fix}},
    {"SetFixPipeConfig", {Pipe::Fix, 0, 0, "r"}},
    {"Mmad MmadMx MmadWithSparse", {Pipe::Matrix, 0, 0, "?"}},
    {"Duplicate CreateVecIndex", {Pipe::Vector, 3, 1}},
    {"Abs Exp Ln Neg Not Reciprocal Relu Rsqrt Sqrt", {Pipe::Vector, 3, 2}},
    {"Adds Subs Muls Divs Maxs Mins Ands Ors LeakyRelu ShiftLeft ShiftRight Cast", {Pipe::Vector, 4, 2}},
    {"Add Sub Mul Div Max Min And Or AddRelu SubRelu AddReluCast SubReluCast MulCast", {Pipe::Vector, 4, 3}},
    {"Axpy", {Pipe::Vector, 4, 2, "b"}},
    {"MulAddDst FusedMulAdd FusedMulAddRelu MulAddRelu", {Pipe::Vector, 4, 3, "b"}},
    {"Copy Compare Compares CompareScalar Select GatherMask Scatter Sort32 ReduceRepeat ReduceDataBlock ReducePairElem "
     "WholeReduceSum WholeReduceMax WholeReduceMin BlockReduceSum BlockReduceMax BlockReduceMin PairReduceSum",
     {Pipe::Vector}},
    {"ReduceSum ReduceMax ReduceMin Transpose", {Pipe::Vector, 0, 0, "wr?"}},
    {"Brcb Gather Gatherb MrgSort", {Pipe::Vector, 0, 0, "w", false}},
    {"DumpTensor", {Pipe::Scalar, 0, 0, "r"}},
});

struct ParameterRecord {
    std::string_view type;
    /// In the order of its constructor's arguments, each with its default.
    std::vector<std::pair<std::string, std::int64_t>> members;
};

const ParameterRecord kParameterRecords[] = {
    {"DataCopyParams", {{"blockCount", 1}, {"blockLen", 0}, {"srcStride", 0}, {"dstStride", 0}}},
    {"DataCopyExtParams", {{"blockCount", 1}, {"blockLen", 0}, {"srcStride", 0}, {"dstStride", 0}, {"rsv", 0}}},
    {"DataCopyPadParams", {{"isPad", 0}, {"leftPadding", 0}, {"rightPadding", 0}, {"paddingValue", 0}}},
    {"DataCopyPadExtParams", {{"isPad", 0}, {"leftPadding", 0}, {"rightPadding", 0}, {"paddingValue", 0}}},
    {"UnaryRepeatParams", {{"dstBlkStride", 1}, {"srcBlkStride", 1}, {"dstRepStride", 8}, {"srcRepStride", 8}}},
    {"BinaryRepeatParams",
     {{"dstBlkStride", 1},
      {"src0BlkStride", 1},
      {"src1BlkStride", 1},
      {"dstRepStride", 8},
      {"src0RepStride", 8},
      {"src1RepStride", 8}}},
};

constexpr Bytes kRepeatBytes = 256;

/// The runs of bytes that an operand covers from its start. `length` is null if they are not known.
struct Footing {
    Formula length;
    /// Null for one run.
    Formula count;
    Bytes stride = 0;
    Bytes alignment = 1;
};

Formula bytesOfElements(const Formula& count, const Window& window) {
    const int bits = window.elementBits;
    return bits == 0       ? Formula()
           : bits % 8 == 0 ? count * Formula::of(bits / 8)
                           : (count * Formula::of(bits) + Formula::of(7)) / Formula::of(8);
}

class OperationTracer {
public:
    OperationTracer(const VendorCall& call, bool hasOtherModes, const Sources& sources, const Recording& recording,
                    Tracer& tracer)
        : call_(call),
          operands_(call.operands),
          hasOtherModes_(hasOtherModes),
          sources_(sources),
          recording_(recording),
          tracer_(tracer),
          step_{.operation = std::string(call.name)} {}

    void traceElement() {
        const Window& window = call_.object->window;
        const Access::Kind kind = call_.name == "GetValue"   ? Access::Kind::Read
                                  : call_.name == "SetValue" ? Access::Kind::Write
                                                             : Access::Kind::Unknown;
        access(shifted(window, operands_.empty() ? Formula() : operands_[0].number, window.elementBits), kind,
               Pipe::Scalar, {bytesOfElements(Formula::of(1), window)});
        tracer_.addStep(call_.place, std::move(step_));
    }

    void trace(const VendorOperation& operation) {
        const Pipe pipe = operation.pipe == Pipe::Unknown ? pipeOfMove() : operation.pipe;
        const auto tensors = static_cast<std::size_t>(std::ranges::count_if(operands_, isTensor));
        for (std::size_t i = 0; i < operands_.size(); ++i) {
            const Window window = windowWithin(operands_[i].cell);
            if (window.allocations.empty()) {
                if (isTensor(operands_[i])) {
                    tracer_.addGap(call_.place, Message("it is not known which buffer {} is given", call_.name));
                }
                continue;
            }
            // A further tensor stands for a scalar, or is the scratch of a high-level call of the same name.
            const Footing footing = operation.pipe == Pipe::Unknown ? ofCopy(i, window)
                                    : tensors == operation.tensors  ? ofVectors(operation, i, window)
                                                                    : Footing();
            const bool mayBeScratch = operation.tensors > 0 && i >= operation.tensors && window.elementBits == 8;
            const char use = i < operation.uses.size() ? operation.uses[i] : mayBeScratch ? '?' : 'r';
            if (use != 'w') {
                access(window, use == '?' ? Access::Kind::Unknown : Access::Kind::Read, pipe, footing);
            }
            if (use != 'r' && (use != '?' || i == 0)) {
                access(window, Access::Kind::Write, pipe, footing);
            }
        }
        step_.worksInPlace = operation.worksInPlace;
        orderByUnitFlag(pipe);
        tracer_.addStep(call_.place, std::move(step_));
    }

private:
    void access(const Window& window, Access::Kind kind, Pipe pipe, const Footing& footing) {
        const bool isOne = window.allocations.size() == 1;
        for (const int index : window.allocations) {
            // Of several, each may be the one that is left alone.
            Access made{.storage = index,
                        .kind = !isOne && kind == Access::Kind::Write ? Access::Kind::Unknown : kind,
                        .whole = false,
                        .pipe = pipe};
            const auto slotBytes = bytesOfSlot(recording_.allocations[index]).number;
            const Formula size = slotBytes ? Formula::of(*slotBytes) : Formula();
            const Formula start = window.slot.constant() == 0 ? window.offset : window.slot * size + window.offset;
            const Formula rest = Formula::binary(Term::Op::Max, size - window.offset, Formula::of(1));
            const Formula isChosen =
                isOne ? Formula::of(1) : Formula::binary(Term::Op::Equal, window.which, Formula::of(index));
            const Formula length = Formula::select(isChosen, footing.length ? footing.length : rest, Formula::of(0));
            if (start && length) {
                made.bursts = {tracer_.keep(start),
                               tracer_.keep(length),
                               tracer_.keep(footing.length ? footing.count : Formula()),
                               footing.length ? footing.stride : 0,
                               static_cast<bool>(footing.length),
                               isOne ? footing.alignment : 1};
            }
            step_.accesses.push_back(made);
        }
    }

    /// Empty if it is not known.
    std::string_view memoryAt(std::size_t index) const {
        if (index >= operands_.size()) {
            return {};
        }
        const std::vector<int>& allocations = operands_[index].cell.value.window.allocations;
        if (allocations.empty()) {
            return operands_[index].type.name == "GlobalTensor" ? kGlobalMemory : "";
        }
        return recording_.allocations[allocations[0]].pool;
    }

    Pipe pipeOfMove() const {
        if (call_.name != "Fill" && call_.name != "InitConstValue") {
            return pipeOfCopy(memoryAt(1), memoryAt(0));
        }
        return memoryAt(0) == "L1" ? Pipe::Mte2 : memoryAt(0).starts_with("L0") ? Pipe::Mte1 : Pipe::Unknown;
    }

    /// Null unless the operand is an integer.
    Formula integerAt(std::size_t index) const {
        const CallOperand& operand = operands_[index];
        const bool isInteger =
            operand.type.kind == Type::Kind::Integer || spellingOf(operand.type, sources_) == "tileplan_Any";
        return !isInteger ? Formula() : operand.number ? operand.number : tracer_.unknown();
    }

    /// The members of an operand that is one of these records, or braces that can be one; else none.
    std::vector<Formula> membersAt(std::size_t index, std::initializer_list<std::string_view> types) const {
        const std::string_view type = spellingOf(operands_[index].type, sources_);
        const std::map<std::string, Cell*>& cells = operands_[index].cell.members;
        const bool isBraces = type == "tileplan_Named" && !cells.empty();
        for (const ParameterRecord& record : kParameterRecords) {
            if (std::ranges::count(types, record.type) == 0 ||
                (isBraces ? cells.size() != record.members.size() : type != record.type)) {
                continue;
            }
            std::vector<Formula> members;
            for (const auto& [name, usual] : record.members) {
                // DataCopyParams has two names for each stride.
                const std::string other = name.ends_with("Stride") ? name.substr(0, 3) + "Gap" : name;
                const auto cell = cells.find(isBraces                ? "[" + std::to_string(members.size()) + "]"
                                             : cells.contains(other) ? other
                                                                     : name);
                members.push_back(cell == cells.end() ? Formula() : formulaOf(cell->second->value));
            }
            return members;
        }
        return {};
    }

    bool isSpelledWith(std::string_view word) const {
        return std::ranges::count(templateWordsOf(sources_, call_.place, call_.name), word) > 0;
    }

    Footing ofVectors(const VendorOperation& operation, std::size_t index, const Window& window) const {
        const std::size_t last = operation.countedWith - 1;
        Footing unknown{.alignment = kBlockBytes};
        // Its template argument says that the mask is set elsewhere.
        if (isSpelledWith("false") || index >= operation.tensors) {
            return unknown;
        }
        if (operands_.size() == operation.countedWith) {
            return {bytesOfElements(integerAt(last), window), {}, 0, kBlockBytes};
        }
        if (operands_.size() != operation.countedWith + 2 || hasOtherModes_) {
            return unknown;
        }
        const std::vector<Formula> strides = membersAt(last + 2, {"UnaryRepeatParams", "BinaryRepeatParams"});
        const Formula length = bytesOfElements(integerAt(last), window);
        const Formula repeats = integerAt(last + 1);
        if (strides.size() != 2 * operation.tensors || strides[index].constant() != 1 || !repeats ||
            length.constant() < 1 || length.constant() > kRepeatBytes) {
            return unknown;
        }
        const auto stride = strides[operation.tensors + index].constant();
        return stride >= 0 && stride <= UINT16_MAX ? Footing{length, repeats, *stride * kBlockBytes, kBlockBytes}
                                                   : unknown;
    }

    Footing ofCopy(std::size_t index, const Window& window) const {
        const auto isPlain = [&](std::size_t side) {
            return memoryAt(side) == kGlobalMemory || memoryAt(side) == "UB" || memoryAt(side) == "L1";
        };
        const bool isPadded = call_.name == "DataCopyPad";
        if (index > 1 || !isPlain(0) || !isPlain(1) || (!isPadded && call_.name != "DataCopy")) {
            return {};
        }
        const Formula block = Formula::of(kBlockBytes);
        Footing unknown{.alignment = kBlockBytes};
        if (operands_.size() != 3 && (!isPadded || operands_.size() != 4)) {
            return unknown;
        }
        // A copy of several dimensions goes element by element.
        if (const std::string_view form = spellingOf(operands_[2].type, sources_);
            form == "MultiCopyParams" || form == "NdDmaParams") {
            return {};
        }
        if (const Formula count = isPadded ? Formula() : integerAt(2)) {
            return {bytesOfElements(count, window) / block * block, {}, 0, kBlockBytes};
        }
        const std::vector<Formula> bursts = membersAt(2, {"DataCopyParams", isPadded ? "DataCopyExtParams" : ""});
        if (bursts.empty() || hasOtherModes_ || !bursts[0] || isSpelledWith("Compact")) {
            return unknown;
        }
        const Formula length = isPadded ? paddedLength(bursts[1], window) : bursts[1] * block;
        const Formula gap = bursts[index == 0 ? 3 : 2] * block;
        if (bursts[0].constant() == 1 || gap.constant() == 0) {
            return {bursts[0] * length, {}, 0, kBlockBytes};
        }
        const auto stride = (length + gap).constant();
        return gap.constant() > 0 && stride > 0 && stride < kMaxBytes ? Footing{length, bursts[0], *stride, kBlockBytes}
                                                                      : unknown;
    }

    /// In UB, each burst of DataCopyPad takes whole blocks.
    Formula paddedLength(Formula bytes, const Window& window) const {
        if (memoryAt(0) == "L1" || (memoryAt(0) != kGlobalMemory && memoryAt(1) != kGlobalMemory)) {
            return {};
        }
        if (operands_.size() == 4) {
            const std::vector<Formula> padding = membersAt(3, {"DataCopyPadParams", "DataCopyPadExtParams"});
            bytes = padding.empty() ? Formula() : bytes + bytesOfElements(padding[1] + padding[2], window);
        }
        return (bytes + Formula::of(kBlockBytes - 1)) / Formula::of(kBlockBytes) * Formula::of(kBlockBytes);
    }

    /// With a unit flag, the hardware orders Mmad and Fixpipe block by block.
    void orderByUnitFlag(Pipe pipe) {
        for (const CallOperand& operand : operands_) {
            const auto flag = operand.cell.members.find("unitFlag");
            if (flag == operand.cell.members.end() || (pipe != Pipe::Matrix && pipe != Pipe::Fix)) {
                continue;
            }
            if (const auto value = formulaOf(flag->second->value).constant(); !value) {
                tracer_.addGap(call_.place, Message("it is not known whether {} has a unit flag", call_.name),
                               windowWithin(operands_[pipe == Pipe::Fix ? 1 : 0].cell).allocations);
            } else if (value != 0) {
                step_.ordersBefore = {{pipe == Pipe::Fix ? Pipe::Matrix : Pipe::Fix, pipe}};
            }
        }
    }

    const VendorCall& call_;
    const std::vector<CallOperand>& operands_;
    bool hasOtherModes_;
    const Sources& sources_;
    const Recording& recording_;
    Tracer& tracer_;
    Step step_;
};

}  // namespace

bool traceOperation(const VendorCall& call, bool hasOtherModes, const Sources& sources, const Recording& recording,
                    Tracer& tracer) {
    OperationTracer traced(call, hasOtherModes, sources, recording, tracer);
    if (call.object != nullptr) {
        const bool isElement = !call.object->window.allocations.empty() &&
                               (call.name == "GetValue" || call.name == "SetValue" || call.name == "operator()");
        if (isElement) {
            traced.traceElement();
        }
        return isElement;
    }
    const auto operation = kVendorOperations.find(call.name);
    if (operation == kVendorOperations.end() || call.mayBeUsers) {
        return false;
    }
    traced.trace(operation->second);
    return true;
}

void fillParameters(Memory& memory, Cell& record, std::string_view type, const std::vector<CallOperand>& arguments) {
    const auto* found = std::ranges::find(kParameterRecords, type, &ParameterRecord::type);
    if (found == std::end(kParameterRecords) || (!arguments.empty() && arguments.size() != found->members.size())) {
        return;
    }
    for (std::size_t i = 0; const auto& [name, usual] : found->members) {
        memory.set(memory.member(record, name),
                   {.wantsName = true, .formula = arguments.empty() ? Formula::of(usual) : arguments[i++].number});
    }
}

}  // namespace tileplan::ascend_c
