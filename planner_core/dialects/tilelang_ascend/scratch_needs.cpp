#include "planner_core/dialects/tilelang_ascend/scratch_needs.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "planner_core/frontend/python_kernel/vocabulary.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operation;
using Needs = std::vector<ScratchNeed>;

/// What the vector unit takes in one repeat.
constexpr Bytes kRepeatBytes = 256;

/// An operand whose size is known.
struct Sized {
    /// Of its buffer.
    std::vector<std::int64_t> shape;
    std::int64_t all = 0;
    std::string dtype;
    Bytes elementBytes = 1;
    /// Of the part that the call is given.
    std::int64_t elements = 0;

    Bytes bytes() const { return elements * elementBytes; }
    std::int64_t columns() const { return shape.empty() ? 1 : shape.back(); }
};

/// Nothing for a size that is not known, which is reported for the operand itself.
std::optional<Sized> sizedOperand(const Draft& draft, const Operation& operation, std::string_view role) {
    const pykernel::Operand* operand = operation.operand(role);
    if (operand == nullptr || operand->part.buffer->isGlobal()) {
        return std::nullopt;
    }
    pykernel::Buffer& buffer = *draft.launch.allocations[operand->part.buffer->allocation].buffer;
    const auto type = pykernel::dataTypeOf(buffer.dtype);
    const auto all = pykernel::wholeOf(buffer).elements();
    if (!type || !all || *all < 1 || *all > kMaxBytes / 1024) {
        return std::nullopt;
    }
    Sized sized{{}, *all, type->name, (type->bits + 7) / 8};
    sized.elements = std::clamp<std::int64_t>(operand->part.elements().value_or(*all), 1, kMaxBytes / 1024);
    for (const py::Value extent : buffer.shape) {
        sized.shape.push_back(*extent.asInt());
    }
    return sized;
}

ScratchNeed bytesNeed(Bytes bytes) {
    return {"tmp_ub", {bytes}, bytes};
}

/// A buffer of the operand's own dtype. For uint8 that is tmp_ub.
ScratchNeed typedNeed(const Sized& operand, std::int64_t elements) {
    return {operand.dtype == "uint8" ? "tmp_ub" : operand.dtype, {elements}, elements};
}

ScratchNeed fallbackNeed(Bytes bytes) {
    return {"tmp_ub", {bytes}, bytes, true};
}

ScratchNeed unpassed(ScratchNeed need) {
    need.isPassed = false;
    return need;
}

/// What some operations need, by one of their operands.
struct Rule {
    std::string_view words;
    std::string_view role;
    Needs (*needs)(const Sized&);
};

constexpr Rule kAscendCRules[] = {
    {"reduce reduce_sum reduce_max reduce_min tile.clamp tile.clamp_max tile.clamp_min", "buffer",
     [](const Sized& it) { return Needs{bytesNeed(it.bytes())}; }},
    {"tile.sigmoid tile.reduce_sum_experiment tile.reduce_sum_mask_experiment", "src",
     [](const Sized& it) { return Needs{bytesNeed(it.bytes())}; }},
    {"tile.bitwise_xor tile.bilinear_interpolation", "src0",
     [](const Sized& it) { return Needs{bytesNeed(it.bytes())}; }},
    {"tile.merge_sort", "dst", [](const Sized& it) { return Needs{bytesNeed(it.bytes())}; }},
    {"tile.round", "buffer", [](const Sized& it) { return Needs{bytesNeed(std::max(it.bytes(), kRepeatBytes))}; }},
    {"tile.sin tile.cos", "src", [](const Sized& it) { return Needs{bytesNeed(2 * it.all * it.elementBytes)}; }},
    {"tile.pow", "src0", [](const Sized& it) { return Needs{bytesNeed(2 * it.all * it.elementBytes)}; }},
    {"tile.broadcast", "dst", [](const Sized& it) { return Needs{bytesNeed(it.bytes() / 4)}; }},
    {"tile.sort", "src",
     [](const Sized& it) { return Needs{unpassed(bytesNeed(8 * it.bytes())), typedNeed(it, 8 * it.elements)}; }},
    {"tile.topk", "src",
     [](const Sized& it) { return Needs{unpassed(bytesNeed(4 * it.elements)), typedNeed(it, 4 * it.elements)}; }}};

/// PTO sizes tmp_ub by its reductions and selections. Most other calls only see to it that there is one.
constexpr Rule kPtoRules[] = {
    {"tile.sigmoid tile.pow tile.broadcast", "dst", [](const Sized&) { return Needs{fallbackNeed(1)}; }},
    {"tile.round", "out", [](const Sized&) { return Needs{fallbackNeed(1)}; }},
    {"tile.clamp tile.clamp_max tile.clamp_min", "buffer",
     [](const Sized& it) { return Needs{fallbackNeed(it.bytes())}; }},
    {"tile.select", "dst", [](const Sized& it) { return Needs{bytesNeed(it.bytes())}; }},
    {"tile.bitwise_xor", "src0",
     [](const Sized& it) {
         return Needs{it.dtype == "uint8" ? bytesNeed(it.bytes()) : ScratchNeed{it.dtype, it.shape, it.elements}};
     }},
    {"tile.merge_sort", "dst",
     [](const Sized& it) { return Needs{typedNeed(it, it.elements * (it.dtype == "uint8" ? 4 : 1))}; }},
    {"tile.gather", "src_offset", [](const Sized& it) { return Needs{{it.dtype, {8}, 8, true}}; }},
    {"tile.sort", "src",
     [](const Sized& it) { return Needs{typedNeed(it, it.elements * (it.elementBytes == 2 ? 16 : 4))}; }},
    {"tile.topk", "src", [](const Sized& it) {
         const std::int64_t count = roundUp(std::reduce(it.shape.begin(), it.shape.end()), 32);
         return Needs{typedNeed(it, count * (it.elementBytes == 2 ? 16 : 6))};
     }}};

std::map<std::string_view, const Rule*> byWord(std::span<const Rule> rules) {
    std::map<std::string_view, const Rule*> found;
    for (const Rule& rule : rules) {
        for (const std::string_view word : pykernel::splitWords(rule.words)) {
            found[word] = &rule;
        }
    }
    return found;
}

bool reducesColumns(const Operation& reduce, const Sized& source) {
    const auto dim = reduce.arguments.get(reduce.name == "reduce" ? 3 : 2, "dim").value_or(py::Value()).asInt();
    return source.shape.size() > 1 && (dim == 0 || dim == -2);
}

/// PTO reduces a row by halves, and needs no room for the largest or least of a column.
ScratchNeed ptoReduceNeed(const Operation& reduce, const Sized& source) {
    const std::int64_t rows = source.shape.size() < 2 ? 1 : source.shape.rbegin()[1];
    const std::int64_t columns = source.columns();
    if (reducesColumns(reduce, source)) {
        const bool sums = reduce.name == "reduce_sum" ||
                          reduce.arguments.get(2, "reduce_type").value_or(py::Value()).asString() == "reduce_sum";
        return sums ? ScratchNeed{"tmp_ub", {rows, columns / 2}, rows * columns / 2} : ScratchNeed{"tmp_ub", {1}, 0};
    }
    const std::int64_t window = kRepeatBytes / source.elementBytes;
    return bytesNeed(
        rows * roundUp((columns <= window ? 1 : std::max(columns / 2, window)) * source.elementBytes, kBlockBytes));
}

Needs ptoReduceNeeds(const Draft& draft, const Operation& reduce) {
    const auto source = sizedOperand(draft, reduce, "buffer");
    const auto result = sizedOperand(draft, reduce, "out");
    if (!source || !result) {
        return {};
    }
    Needs needs{ptoReduceNeed(reduce, *source)};
    // With `clear=False` the new result is first made apart.
    if (reduce.operand("out")->kind == Access::Kind::Read) {
        const std::int64_t columns = result->shape.size() < 2 ? result->columns() : result->shape[1];
        const Bytes bytes = (result->elements + columns - 1) / columns *
                            roundUp(std::min(result->elements, columns) * result->elementBytes, kBlockBytes);
        needs.push_back({"tmp_ub_reduce_out", {bytes}, bytes});
    }
    return needs;
}

Needs ptoGatherMaskNeeds(const Draft& draft, const Operation& gather) {
    const auto pattern = sizedOperand(draft, gather, "src1Pattern");
    const auto result = sizedOperand(draft, gather, "dst");
    return {pattern && result ? typedNeed(*pattern, result->elements) : fallbackNeed(1)};
}

}  // namespace

Needs scratchNeedsOf(const Draft& draft, const Operation& operation) {
    static const auto kAscendC = byWord(kAscendCRules);
    static const auto kPto = byWord(kPtoRules);
    if (draft.isPto && operation.name.starts_with("reduce")) {
        return ptoReduceNeeds(draft, operation);
    }
    if (draft.isPto && operation.name == "tile.gather_mask") {
        return ptoGatherMaskNeeds(draft, operation);
    }
    const auto& rules = draft.isPto ? kPto : kAscendC;
    const auto rule = rules.find(operation.name);
    const auto operand = rule != rules.end() ? sizedOperand(draft, operation, rule->second->role) : std::nullopt;
    return operand ? rule->second->needs(*operand) : Needs{};
}

Bytes handedScratchBytes(const Draft& draft, const Operation& operation) {
    if (operation.name.starts_with("tile.row_expand")) {
        // Each row's factor is spread over one block, eight rows at a time. PTO goes through 240 rows at a time.
        const auto result = sizedOperand(draft, operation, "dst");
        const std::vector<pykernel::Axis>& axes = operation.operands.front().part.axes;
        const std::int64_t columns = result && !axes.empty() ? axes.back().extent.asInt().value_or(0) : 0;
        const std::int64_t rows = columns > 0 ? roundUp(result->elements / columns, 8) : 0;
        return (draft.isPto ? std::min<std::int64_t>(rows, 240) : rows) * kBlockBytes;
    }
    const auto source = operation.name.starts_with("reduce") ? sizedOperand(draft, operation, "buffer") : std::nullopt;
    if (!source || source->shape.size() < 2) {
        return 0;
    }
    // Both back ends first fold each long row into a half, or into one repeat.
    const Bytes row = source->columns() * source->elementBytes;
    const bool folds = row > kRepeatBytes && !operation.arguments.keyword("real_shape") &&
                       operation.arguments.get(3, "dim").value_or(py::Value::integer(-1)).asInt() == -1;
    return folds ? source->elements / source->columns() * kRepeatBytes : 0;
}

}  // namespace tileplan::tilelang_ascend
