#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

#include <algorithm>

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

/// How much of its operands an operation covers.
enum class Reach {
    /// All that it is given, or the first `count` elements if it has that parameter.
    All,
    /// Masks, strides or the data decide.
    Some,
};

Operation describe(const Call& call, const Signature& signature, Reach reach = Reach::All) {
    Operation operation = call.walk.describe(call, signature);
    const auto& parameters = signature.parameters();
    const auto counted = std::ranges::find(parameters, "count", &Signature::Parameter::name);
    const std::optional<Value> count =
        counted == parameters.end() ? std::nullopt : call.args.get(counted - parameters.begin(), "count");
    for (Operand& operand : operation.operands) {
        const bool scalar =
            operand.part.isElement() && operand.part.elements() != wholeOf(*operand.part.buffer).elements();
        const bool fewer = count && count->asInt().value_or(0) < operand.part.elements().value_or(kMaxBytes);
        operand.extentUnknown = operand.extentUnknown || reach == Reach::Some || fewer || operand.role == "tmp" ||
                                (scalar && operand.role != "src1");
    }
    std::ranges::stable_sort(operation.operands, {}, [&](const Operand& operand) {
        return std::ranges::find(parameters, operand.role, &Signature::Parameter::name);
    });
    return operation;
}

void define(Vocabulary& vocabulary, std::string_view words, std::string_view signature, Reach reach = Reach::All) {
    vocabulary.define(words, [parsed = Signature(signature), reach](const Call& call) {
        return call.walk.record(describe(call, parsed, reach));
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

void defineVectorOperations(Vocabulary& words) {
    define(words, "tile.fill tile.clear", "buffer:w value");
    define(words, "tile.createvecindex", "dst:w firstValue");
    define(words, "tile.arith_progression", "buffer:w first_value diff_value count");
    define(words,
           "tile.add tile.sub tile.mul tile.div tile.max tile.min tile.bitwise_and tile.bitwise_or tile.compare "
           "tile.sort32",
           "dst:w src0:r src1:r mode");
    define(words,
           "tile.pow tile.bitwise_xor tile.row_expand_mul tile.row_expand_mul_experiment "
           "tile.row_expand_sub_experiment tile.row_expand_div_experiment",
           "dst:w src0:r src1:r tmp:w");
    define(words,
           "tile.exp tile.ln tile.abs tile.reciprocal tile.sqrt tile.rsqrt tile.relu tile.bitwise_not tile.leaky_relu "
           "tile.bitwise_lshift tile.bitwise_rshift",
           "dst:w src0:r scalar_value");
    define(words, "tile.sigmoid tile.silu tile.sin tile.cos tile.transpose tile.broadcast", "dst:w src:r tmp:w");
    define(words, "tile.axpy", "dst:rw src0:r scalar_value");
    define(words, "tile.mul_add_dst", "dst:rw src0:r src1:r");
    define(words, "tile.atomic_add", "dst:rw src:r");
    define(words, "tile.select", "dst:w selMask:r src0:r src1:r selMode");
    define(words, "tile.cast", "dst:w src:r mode count");
    define(words, "tile.round", "out:w buffer:r count");
    define(words, "tile.clamp_max tile.clamp_min", "out:w buffer:r scalar_value count");
    define(words, "tile.clamp", "out:w buffer:r min_scalar max_scalar count");
    define(words, "tile.merge_sort", "dst:w src0:r src1:r src2:r src3:r");
    define(words, "tile.sub_experiment", "dst:w src0:r src1:r count");
    define(words, "tile.abs_experiment", "dst:w src:r count");
    define(words, "tile.mins_experiment", "dst:w src:r scalarValue count");

    define(words,
           "tile.sort tile.topk tile.brcb tile.brcb_experiment tile.wholereducemax tile.wholereducemin "
           "tile.wholereducesum tile.block_reduce_max tile.block_reduce_min tile.block_reduce_sum tile.sum_experiment "
           "tile.reduce_sum_experiment tile.reduce_sum_mask_experiment",
           "dst:w src:r first second third fourth fifth", Reach::Some);
    define(words, "tile.gather", "dst:w src:r src_offset:r src_base_addr", Reach::Some);
    define(words, "tile.gatherb", "dst:w src0:r offset:r", Reach::Some);
    define(words, "tile.gather_mask", "dst:w src:r src1Pattern:r", Reach::Some);
    define(words, "tile.gathermask_experiment", "dst:w src0:r src1Pattern:r reduceMode mask", Reach::Some);
    define(words, "tile.bilinear_interpolation", "dst:w src0:r src0_offset:r src1:r", Reach::Some);
    define(words, "tile.init_sort_buf", "buffer:w num rsv", Reach::Some);
    define(words, "tile.fill_experiment tile.datacachecleanandinvalid_experiment", "dst:w value", Reach::Some);
    words.define("reduce reduce_sum reduce_max reduce_min", reduce);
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
    define(words, "dump_tensor", "tensor:r desc dump_size", Reach::Some);
    define(words, "printf", "format a:r b:r c:r d:r e:r f:r g:r h:r", Reach::Some);
    define(words, "shmem_put_nbi shmem_get_nbi shmem_ub_get_nbi", "dst:w src:r nelems newPe", Reach::Some);
    define(words, "shmem_ub_put_nbi", "ub:r dst:w nelems newPe strelem", Reach::Some);
    defineVectorOperations(words);
    return words;
}

Pipe pipeOf(const Operation& operation) {
    const std::string_view name = operation.name;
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
