#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "planner_core/dialects/tilelang_ascend/writer.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::tilelang_ascend {

namespace {

using py::Value;
using pykernel::Call;
using pykernel::Operand;
using pykernel::Operation;
using pykernel::Signature;
using pykernel::Vocabulary;

/// Words that take the same parameters.
struct VectorCalls {
    std::string_view words;
    std::string_view signature;
    Coverage coverage = Coverage::Own;
};

constexpr VectorCalls kVectorCalls[] = {
    {"tile.fill tile.clear", "buffer:w value"},
    {"tile.createvecindex", "dst:w firstValue"},
    {"tile.arith_progression", "buffer:w first_value diff_value count"},
    {"tile.add tile.sub tile.mul tile.div tile.max tile.min tile.bitwise_and tile.bitwise_or", "dst:w src0:r src1:r",
     Coverage::AsResult},
    {"tile.compare", "dst:w src0:r src1:r mode", Coverage::AsFirstInput},
    {"tile.sort32", "dst:w src0:r src1:r"},
    {"tile.pow tile.bitwise_xor", "dst:w src0:r src1:r tmp:w"},
    {"tile.row_expand_mul tile.row_expand_mul_experiment tile.row_expand_sub_experiment tile.row_expand_div_experiment",
     "dst:w src0:r src1:r tmp:w", Coverage::Rows},
    {"tile.exp tile.ln tile.abs tile.reciprocal tile.sqrt tile.rsqrt tile.relu tile.bitwise_not tile.leaky_relu "
     "tile.bitwise_lshift tile.bitwise_rshift",
     "dst:w src0:r scalar_value", Coverage::AsResult},
    {"tile.sigmoid tile.silu tile.sin tile.cos", "dst:w src:r tmp:w", Coverage::AsResult},
    {"tile.transpose tile.broadcast", "dst:w src:r tmp:w"},
    {"tile.axpy", "dst:rw src0:r scalar_value", Coverage::AsResult},
    {"tile.mul_add_dst", "dst:rw src0:r src1:r", Coverage::AsResult},
    {"tile.select", "dst:w selMask:r src0:r src1:r selMode", Coverage::AsResult},
    {"tile.cast", "dst:w src:r mode count"},
    {"tile.round", "out:w buffer:r count"},
    {"tile.clamp_max tile.clamp_min", "out:w buffer:r scalar_value count"},
    {"tile.clamp", "out:w buffer:r min_scalar max_scalar count"},
    {"tile.merge_sort", "dst:w src0:r src1:r src2:r src3:r"},
    {"tile.sub_experiment", "dst:w src0:r src1:r count"},
    {"tile.abs_experiment", "dst:w src:r count"},
    {"tile.mins_experiment", "dst:w src:r scalarValue count"},
    {"tile.sort tile.topk tile.brcb tile.brcb_experiment tile.wholereducemax tile.wholereducemin tile.wholereducesum "
     "tile.block_reduce_max tile.block_reduce_min tile.block_reduce_sum tile.sum_experiment tile.reduce_sum_experiment "
     "tile.reduce_sum_mask_experiment",
     "dst:w src:r first second third fourth fifth", Coverage::Some},
    {"tile.gather", "dst:w src:r src_offset:r src_base_addr", Coverage::Some},
    {"tile.gatherb", "dst:w src0:r offset:r", Coverage::Some},
    {"tile.gather_mask", "dst:w src:r src1Pattern:r", Coverage::Some},
    {"tile.gathermask_experiment", "dst:w src0:r src1Pattern:r reduceMode mask", Coverage::Some},
    {"tile.bilinear_interpolation", "dst:w src0:r src0_offset:r src1:r", Coverage::Some},
    {"tile.init_sort_buf", "buffer:w num rsv", Coverage::Some},
    {"tile.fill_experiment tile.datacachecleanandinvalid_experiment", "dst:w value", Coverage::Some},
};

struct VectorCall {
    Coverage coverage = Coverage::Unknown;
    /// The place of its parameter `count`.
    std::optional<std::size_t> count;
};

VectorCall vectorCallNamed(std::string_view name) {
    static const auto kByWord = [] {
        std::map<std::string_view, VectorCall> all;
        for (const VectorCalls& calls : kVectorCalls) {
            const std::vector<Signature::Parameter> parameters = Signature(calls.signature).parameters();
            const auto count = std::ranges::find(parameters, "count", &Signature::Parameter::name);
            for (const auto word : std::views::split(calls.words, ' ')) {
                all[{word.begin(), word.end()}] = {
                    calls.coverage,
                    count == parameters.end() ? std::nullopt : std::optional<std::size_t>(count - parameters.begin())};
            }
        }
        return all;
    }();
    const auto found = kByWord.find(name);
    return found == kByWord.end() ? VectorCall() : found->second;
}

Operation describe(const Call& call, const Signature& signature, Coverage coverage = Coverage::Own) {
    Operation operation = call.walk.describe(call, signature);
    const auto& parameters = signature.parameters();
    const std::optional<Value> count = countOf(operation);
    for (Operand& operand : operation.operands) {
        const bool scalar =
            operand.part.isElement() && operand.part.elements() != wholeOf(*operand.part.buffer).elements();
        const bool fewer = count && count->asInt().value_or(0) < operand.part.elements().value_or(kMaxBytes);
        operand.extentUnknown = operand.extentUnknown || coverage == Coverage::Some || fewer || operand.role == "tmp" ||
                                (scalar && operand.role != "src1");
    }
    std::ranges::stable_sort(operation.operands, {}, [&](const Operand& operand) {
        return std::ranges::find(parameters, operand.role, &Signature::Parameter::name);
    });
    return operation;
}

void define(Vocabulary& vocabulary, std::string_view words, std::string_view signature,
            Coverage coverage = Coverage::Own) {
    vocabulary.define(words, [parsed = Signature(signature), coverage](const Call& call) {
        return call.walk.record(describe(call, parsed, coverage));
    });
}

/// `as (cid, vid)`; with `threads` the compiler divides the work between the vector cores, and gives `cid` alone.
Value launch(const Call& call) {
    const bool divided = !call.args.keyword("threads").value_or(Value()).isNone();
    const auto blocks = call.args.get(0).value_or(Value()).asInt();
    return makeLaunch(call, [divided, blocks](pykernel::Walk& walk) {
        const Value block = walk.runTime();
        if (blocks > 0) {
            walk.launch()->domains[block.object()] = {0, *blocks};
        }
        return divided ? block : walk.in().tuple({block, walk.vectorCore()});
    });
}

Value coreScope(const Call& call) {
    const std::string_view name = call.required(0, "name").asString().value_or("");
    return makeBlock(call, name == "C" ? Core::Cube : name == "V" ? Core::Vector : Core::Any);
}

Value gemm(const Call& call) {
    static const Signature kGemm("A:r B:r C:rw transpose_A transpose_B init");
    Operation operation = describe(call, kGemm);
    const Value init = call.in.truth(initOf(operation));
    const auto earlier = std::ranges::find(operation.operands, "C", &Operand::role);
    if (earlier != operation.operands.end() && init.isOpaque()) {
        earlier->kind = Access::Kind::Unknown;
    } else if (earlier != operation.operands.end() && earlier->kind == Access::Kind::Read && init.asInt() == 1) {
        operation.operands.erase(earlier);
    }
    return call.walk.record(std::move(operation));
}

/// Earlier releases took scratch as a third buffer, and the earliest had the output first.
Value reduce(const Call& call) {
    static const Signature kReplace("buffer:r out:w tmp:w");
    static const Signature kAccumulate("buffer:r out:rw tmp:w");
    static const Signature kOutputFirst("out:w buffer:r tmp:w");
    const auto elementsAt = [&](std::size_t index) {
        const auto part = pykernel::partOf(call.args.get(index).value_or(Value()));
        return part ? part->elements() : std::nullopt;
    };
    if (elementsAt(0) && elementsAt(2) && elementsAt(0) < elementsAt(1)) {
        return call.walk.record(describe(call, kOutputFirst));
    }
    Value clear = call.args.keyword("clear").value_or(Value::boolean(true));
    for (const Value argument : call.args.positional) {
        clear = argument.is(py::Type::Bool) ? argument : clear;
    }
    return call.walk.record(describe(call, clear.asInt() == 1 ? kReplace : kAccumulate));
}

/// A copy that adds to global memory.
Value atomicAdd(const Call& call) {
    static const Signature kAdd("dst:rw src:r");
    Operation operation = call.walk.describe(call, kAdd);
    pykernel::shareExtents(operation);
    return call.walk.record(std::move(operation));
}

void defineWaits(Vocabulary& words) {
    words.wait("set_flag", {.kind = Wait::Kind::SetFlag}, "src:from dst:to eventId:event");
    words.wait("wait_flag", {.kind = Wait::Kind::WaitFlag}, "src:from dst:to eventId:event");
    words.wait("pipe_barrier", {.kind = Wait::Kind::Barrier}, "pipe:from");
    words.wait("barrier_all", {.kind = Wait::Kind::Barrier, .from = Pipe::All});
    words.wait("set_cross_flag", {.kind = Wait::Kind::SetCrossFlag}, "pipe:from flag:event");
    words.wait("wait_cross_flag", {.kind = Wait::Kind::WaitCrossFlag, .to = Pipe::All}, "flag:event pipe:to");
    words.wait("sync_all", {.kind = Wait::Kind::AllCores});
}

}  // namespace

Vocabulary makeVocabulary() {
    Vocabulary words = pykernel::commonVocabulary();
    words.define("Kernel", launch);
    words.define("Scope", coreScope);
    words.allocator("alloc_ub", "shared");
    words.allocator("alloc_shared", "shared.dyn");
    words.allocator("alloc_L1", "shared.l1");
    words.allocator("alloc_L0A", "wmma.matrix_a");
    words.allocator("alloc_L0B", "wmma.matrix_b");
    words.allocator("alloc_L0C", "wmma.accumulator");
    words.annotation(kPinningFunction);
    words.inert("set_deq_scale");
    words.define("make_zn_layout make_nz_layout make_col_major_layout",
                 [](const Call& call) { return call.in.string(std::string(call.word)); });
    defineWaits(words);

    words.define("gemm_v0 gemm mma", gemm);
    define(words, "reinterpretcast", "dst:w src:r casttype");
    define(words, "dump_tensor", "tensor:r desc dump_size", Coverage::Some);
    define(words, "printf", "format a:r b:r c:r d:r e:r f:r g:r h:r", Coverage::Some);
    define(words, "shmem_put_nbi shmem_get_nbi shmem_ub_get_nbi", "dst:w src:r nelems newPe", Coverage::Some);
    define(words, "shmem_ub_put_nbi", "ub:r dst:w nelems newPe strelem", Coverage::Some);
    words.define("tile.atomic_add", atomicAdd);
    words.define("reduce reduce_sum reduce_max reduce_min", reduce);
    for (const VectorCalls& calls : kVectorCalls) {
        define(words, calls.words, calls.signature, calls.coverage);
    }
    return words;
}

Coverage coverageOf(const Operation& operation) {
    return operation.name.starts_with("reduce") ? Coverage::Reduction : vectorCallNamed(operation.name).coverage;
}

std::optional<Value> countOf(const Operation& operation) {
    const std::optional<std::size_t> place = vectorCallNamed(operation.name).count;
    return place ? operation.arguments.get(*place, "count") : std::nullopt;
}

Pipe pipeOf(const Operation& operation) {
    const std::string_view name = operation.name;
    if (name == "shmem_ub_put_nbi") {
        return Pipe::Mte3;
    }
    if (name.starts_with("tile.") || name.starts_with("reduce") || name == "fill" || name == "clear" ||
        name == "Parallel") {
        return Pipe::Vector;
    }
    return isGemm(operation) ? Pipe::Matrix : name == "load" || name == "store" ? Pipe::Scalar : Pipe::Unknown;
}

void addHeldWaits(const Operation& operation, Step& step) {
    if (isGemm(operation) && operation.name != "mma") {
        step.ordersBefore = {{Pipe::Mte2, Pipe::Mte1},
                             {Pipe::Fix, Pipe::Matrix},
                             {Pipe::Matrix, Pipe::Mte1},
                             {Pipe::Mte1, Pipe::Matrix}};
        step.ordersAfter = {{Pipe::Mte1, Pipe::Matrix},
                            {Pipe::Matrix, Pipe::Mte1},
                            {Pipe::Mte1, Pipe::Mte2},
                            {Pipe::Matrix, Pipe::Fix}};
    }
}

bool isGemm(const Operation& operation) {
    return operation.name == "gemm_v0" || operation.name == "gemm" || operation.name == "mma";
}

Value initOf(const Operation& gemm) {
    return gemm.arguments.get(gemm.name == "mma" ? 3 : 5, "init").value_or(Value::boolean(false));
}

}  // namespace tileplan::tilelang_ascend
