#include "planner_core/dialects/tilelang/reader/intrinsics.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

/// How many of a gemm's arguments come before `transpose_A`.
std::size_t operandCount(const Operation& gemm) {
    return gemm.name == "gemm" ? 3 : 5;
}

Value allocateShared(const Call& call, const Intrinsic& allocate) {
    const Value result = allocate(call);
    const Buffer& buffer = *result.as<Buffer>();
    if (!buffer.isGlobal() && buffer.scope == "shared.dyn") {
        call.walk.launch()->allocations[buffer.allocation].taint |= kPerVectorCore;
    }
    const auto type = dataTypeOf(buffer.dtype);
    if (call.word == "alloc_ss" && type && type->name != "uint32" && type->name != "uint64") {
        call.in.raise("ValueError", Message("T.alloc_ss takes uint32 or uint64, not {}", type->name));
    }
    return result;
}

void defineAllocator(Vocabulary& vocabulary, std::string_view word, std::string_view scope,
                     std::string_view dtype = {}) {
    vocabulary.allocator(word, scope, dtype);
    vocabulary.define(
        word, [allocate = *vocabulary.find({}, word)](const Call& call) { return allocateShared(call, allocate); });
}

Value allocateScaleHandle(const Call& call) {
    const std::string scope = call.word == "alloc_l0a_sf" ? "shared.l0a" : "shared.l0b";
    const Value given = call.required(0, "buf");
    const Buffer* tile = given.as<Buffer>();
    if (given.isOpaque()) {
        return given;
    }
    if (tile == nullptr || tile->scope != scope || call.walk.isStale(*tile)) {
        call.in.raise("ValueError", Message("T.{} takes a tile that this launch has in {}", call.word, scope));
    }
    const Value dtype = call.args.get(1, "sf_dtype").value_or(call.in.string("uint16"));
    Value shape = call.args.get(2, "sf_shape").value_or(Value());
    if (shape.isNone() && !tile->shape.empty()) {
        // One byte of scale covers 32 elements of a row.
        std::vector<Value> extents = tile->shape;
        const int covered = 4 * dataTypeOf(dtype).value_or(DataType{"", 16}).bits;
        extents.back() = call.in.binary(py::Op::FloorDiv, extents.back(), Value::integer(covered));
        shape = call.in.tuple(std::move(extents));
    }
    return call.walk.allocate(call, shape, dtype, scope + ".sf");
}

/// `T.annotate_manual_multi_buffer(buf, {other: n})`
Value annotateManual(const Call& call) {
    for (const Value item : call.args.positional) {
        const Buffer* buffer = item.as<Buffer>();
        Value map = item;
        if (buffer != nullptr) {
            map = call.in.dict();
            call.in.setItem(map, item, buffer->shape.empty() ? Value::integer(1) : buffer->shape.front());
        }
        const auto* counts = map.as<py::Dict>();
        for (const py::Dict::Entry& entry : counts != nullptr ? counts->entries : std::span<const py::Dict::Entry>()) {
            if (entry.value.isNone() || (entry.value.isNumber() && entry.value.toDouble() < 1)) {
                call.in.raise("ValueError", Message("T.{} takes counts of 1 or more", call.word));
            }
        }
        call.walk.annotate(call, map);
    }
    return {};
}

Intrinsic layoutWord(Layout layout) {
    return [layout](const Call& call) -> Value {
        auto* value = call.in.make<LayoutValue>();
        value->layout = layout;
        value->kAlign = call.args.get(1, "k_align").value_or(Value::integer(1));
        return value;
    };
}

/// A gemm reads its accumulator unless it is told, by a constant, to clear it.
Value recordGemm(const Call& call) {
    static const Signature kPlain("A:r B:r C:w transpose_A transpose_B policy clear_accum");
    static const Signature kScaled(
        "A:r B:r C:w SFA:r SFB:r transpose_A transpose_B clear_accum unit_flag_ctrl sfa:r sfb:r");
    Operation operation = call.walk.describe(call, call.word == "gemm" ? kPlain : kScaled);
    const Value clears = clearingOf(operation);
    if (const Operand* accumulator = operation.operand("C");
        accumulator != nullptr && clears.asInt().value_or(0) == 0) {
        const bool undecided = clears.isUnknown() && (taintOf(clears) & kOnDevice) == 0;
        Operand read{"C", undecided ? Access::Kind::Unknown : Access::Kind::Read, accumulator->part};
        operation.operands.insert(operation.operands.begin(), std::move(read));
    }
    return call.walk.record(std::move(operation));
}

/// The index of a block along one axis of the launch.
Value blockIndex(Walk& walk, Value extent) {
    const Value index = walk.runTime();
    if (const auto blocks = extent.asInt(); blocks > 0) {
        walk.launch()->domains[index.object()] = {0, *blocks};
    }
    return index;
}

Value launchBlocks(const Call& call) {
    return makeLaunch(call, [extents = call.args.positional](Walk& walk) {
        std::vector<Value> indices(extents.size());
        std::ranges::transform(extents, indices.begin(), [&](Value extent) { return blockIndex(walk, extent); });
        return indices.size() > 1 ? walk.in().tuple(std::move(indices)) : indices.empty() ? walk.runTime() : indices[0];
    });
}

Value launchMixed(const Call& call) {
    const std::int64_t cores = call.args.keyword("sids").value_or(Value()).asInt().value_or(2);
    return makeLaunch(call, [cores, extent = call.args.get(0).value_or(Value())](Walk& walk) {
        return walk.in().tuple({blockIndex(walk, extent), walk.vectorCore(cores)});
    });
}

Value annotateUnlimited(const Call& call) {
    call.walk.annotate(call, call.in.dict());
    if (Launch* launch = call.walk.launch()) {
        launch->annotations.back().values = call.args.values();
    }
    return {};
}

/// `tilelang.cdiv` is plain Python, unlike the `cdiv` of the language.
bool isOfTheLanguage(const Call& call) {
    const py::Node* site = call.in.currentCall();
    if (site == nullptr || site->kind != py::NodeKind::Call || site->value->kind != py::NodeKind::Attribute ||
        site->value->value->kind != py::NodeKind::Name) {
        return false;
    }
    const auto* module = call.in.variable(site->value->value->name).value_or(Value()).as<py::Module>();
    return module != nullptr && module->name.ends_with(".language");
}

/// These give an IntImm even for Python ints.
void markImmediates(Vocabulary& vocabulary) {
    for (const std::string_view word :
         splitWords("ceildiv cdiv align_up min Min max Max floordiv floormod indexdiv indexmod truncdiv truncmod "
                    "shift_left shift_right bitwise_and bitwise_or bitwise_xor if_then_else")) {
        vocabulary.define(word, [plain = *vocabulary.find({}, word)](const Call& call) {
            const Value result = plain(call);
            const bool isDone =
                result.immediate() != py::Immediate::No || (call.word == "cdiv" && !isOfTheLanguage(call));
            return isDone ? result : result.marked(py::Immediate::Int32);
        });
    }
}

void defineVectorCode(Vocabulary& vocabulary) {
    vocabulary.block("SimtVF SimdVF", Core::Vector);
    vocabulary.define("Vector", [](const Call& call) { return makeBlock(call, Core::Vector, call.walk.vectorCore()); });
    vocabulary.operation("simd.* vmi.*", "");
    vocabulary.operation("simd.vld simd.vld2 simd.pld simd.vgather2 simd.vgatherb vmi.vload vmi.vgather", "addr:r");
    vocabulary.operation("simd.vsts simd.vst2 simd.pst", "addr:w src");
    vocabulary.operation("simd.vsstb simd.vscatter vmi.vstore vmi.vscatter vmi.vsstb", "src base:w");
    vocabulary.operation("simd.make_ubuf_ptr", "buf_access:rw");
    vocabulary.operation("simd.vmula simd.vmadd simd.vaxpy simd.dhistv2 simd.chistv2", "dst:rw src0 src1 mask");
    vocabulary.define("simd.alloc_var vmi.alloc_var", *vocabulary.find({}, "alloc_var"));
    vocabulary.define("simd.alloc_local vmi.alloc_local", *vocabulary.find({}, "alloc_local"));
}

void defineWaits(Vocabulary& vocabulary) {
    using Kind = Wait::Kind;
    vocabulary.wait("ascend_set_flag", {.kind = Kind::SetFlag}, "hard_event:pipes event_id:event");
    vocabulary.wait("ascend_wait_flag", {.kind = Kind::WaitFlag}, "hard_event:pipes event_id:event");
    vocabulary.wait("ascend_pipe_barrier", {.kind = Kind::Barrier}, "pipe_t:from");
    vocabulary.wait("ascend_cross_core_set_flag", {.kind = Kind::SetCrossFlag}, "mode_id pipe:from flag_id:event");
    vocabulary.wait("ascend_cross_core_wait_flag", {.kind = Kind::WaitCrossFlag}, "mode_id pipe:to flag_id:event");
    vocabulary.wait("ascend_sync_inter_arrive", {.kind = Kind::SetCrossFlag}, "pipe:from flag_id:event");
    vocabulary.wait("ascend_sync_inter_wait", {.kind = Kind::WaitCrossFlag}, "pipe:to flag_id:event");
}

}  // namespace

Vocabulary makeVocabulary() {
    Vocabulary vocabulary = commonVocabulary();
    markImmediates(vocabulary);
    vocabulary.define("Kernel PersistentKernel", launchBlocks);
    vocabulary.define("MixedKernel", launchMixed);
    vocabulary.block("Cube", Core::Cube);
    vocabulary.block("Stage Task PerCoreTask");
    defineVectorCode(vocabulary);
    defineWaits(vocabulary);

    defineAllocator(vocabulary, "alloc_shared", "shared.dyn");
    defineAllocator(vocabulary, "alloc_l1", "shared.l1");
    defineAllocator(vocabulary, "alloc_l0a", "shared.l0a");
    defineAllocator(vocabulary, "alloc_l0b", "shared.l0b");
    defineAllocator(vocabulary, "alloc_l0c", "shared.l0c");
    defineAllocator(vocabulary, "alloc_ss", "shared.ss", "uint32");
    vocabulary.define("alloc_l0a_sf alloc_l0b_sf", allocateScaleHandle);

    for (const std::string_view word : kOffsetWords) {
        vocabulary.annotation(word);
    }
    vocabulary.annotation("annotate_buffer_versions");
    vocabulary.define(kUnlimitFunction, annotateUnlimited);
    vocabulary.define("annotate_manual_multi_buffer", annotateManual);
    for (const Layout layout : allLayouts()) {
        vocabulary.define(fmt::format("make_ascend_{}_layout", layoutName(layout)), layoutWord(layout));
    }

    vocabulary.define("gemm gemm_blockscaled blockscaled_gemm", recordGemm);
    vocabulary.define("dual_copy", recordCopy);
    vocabulary.operation("ascend_nd2nz_post_copy", "dst:w src:r");
    vocabulary.operation("ascend_set_copy_pad_value", "value");
    vocabulary.inert(
        "assume_no_conflict assume_conflict AscendTileScheduler "
        "AscendBatchedTileScheduler AscendMGroupedTileScheduler AscendKGroupedTileScheduler "
        "PersistentTileScheduler");
    return vocabulary;
}

Pipe pipeOf(const Launch& launch, const Operation& operation) {
    if (launch.enclosing(operation.scope, "T.SimtVF") != nullptr ||
        launch.enclosing(operation.scope, "T.SimdVF") != nullptr) {
        return Pipe::Vector;
    }
    const bool isScalar = (operation.name == "load" || operation.name == "store") &&
                          launch.enclosing(operation.scope, "T.Parallel") == nullptr;
    return isGemm(operation) ? Pipe::Matrix : isScalar ? Pipe::Scalar : Pipe::Unknown;
}

bool isGemm(const Operation& operation) {
    return operation.name == "gemm" || operation.name == "gemm_blockscaled" || operation.name == "blockscaled_gemm";
}

Value transposeOf(py::Interpreter& in, const Operation& gemm, std::string_view role) {
    const auto given = role == "A" ? gemm.arguments.get(operandCount(gemm), "transpose_A")
                                   : gemm.arguments.get(operandCount(gemm) + 1, "transpose_B");
    return given ? in.truth(*given) : gemm.arguments.rest != nullptr ? gemm.arguments.rest : Value::boolean(false);
}

Value clearingOf(const Operation& gemm) {
    const auto given = gemm.arguments.get(gemm.name == "gemm" ? 6 : 7, "clear_accum");
    return given ? *given : gemm.arguments.rest != nullptr ? gemm.arguments.rest : Value::boolean(false);
}

}  // namespace tileplan::tilelang
