#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/common_intrinsics.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

/// A word that declares a tensor, which is a view if it is given some buffer's `data`.
Intrinsic tensorWord(std::size_t shapeAt, std::size_t dtypeAt) {
    return [=](const Call& call) -> Value {
        Buffer* base = bufferOf(call.args.keyword("data").value_or(Value()));
        for (const Value argument : call.args.positional) {
            base = base != nullptr ? base : bufferOf(argument);
        }
        const Value scope =
            call.args.keyword("scope").value_or(call.in.string(call.word == "SharedBuffer" ? "shared" : "global"));
        const std::string_view where = scope.asString().value_or("");
        if (base == nullptr && call.walk.launch() != nullptr && where != "global" && !where.starts_with("local")) {
            call.walk.addGap({call.in.currentCall(),
                              Message("T.{} is not known to tileplan, and might allocate a buffer", call.word)});
        }
        const auto shape = call.args.get(shapeAt, "shape");
        const auto dtype = call.args.get(dtypeAt, "dtype");
        return call.walk.view(base, shape ? *shape : call.in.unknown("a shape that is left open"),
                              dtype ? *dtype : call.in.string("float32"));
    };
}

/// `T.empty((m, n), dtype)` or `T.empty(m, n, dtype=dtype)`
Value outputTensor(const Call& call) {
    if (call.args.positional.empty() || call.args.positional.front().asItems()) {
        return tensorWord(0, 1)(call);
    }
    const Value dtype = call.args.keyword("dtype").value_or(call.in.string("float32"));
    return call.walk.view(nullptr, call.in.tuple(call.args.positional), dtype);
}

Value makeView(const Call& call) {
    const Value source = call.required(0, "src");
    Buffer* base = bufferOf(source);
    if (base == nullptr && !source.isOpaque()) {
        call.in.raise("TypeError", Message("T.{} takes a whole buffer, not {}", call.word, call.in.repr(source)));
    }
    if (base == nullptr) {
        return source;
    }
    const Value shape = call.args.get(1, "shape").value_or(Value());
    const Value dtype = call.args.get(2, "dtype").value_or(Value());
    return call.walk.view(base, shape.isNone() ? call.in.tuple(base->shape) : shape,
                          dtype.isNone() ? base->dtype : dtype);
}

Value allocateVariable(const Call& call) {
    Buffer* variable = call.walk.allocate(call, Value::integer(1), call.required(0, "dtype"), "local.var");
    const auto initial = call.args.keyword("init") ? call.args.keyword("init") : call.args.get(1);
    if (initial && !initial->asString()) {
        call.walk.store(wholeOf(*variable), *initial);
    }
    return variable;
}

/// The compiler takes the pointer's mask for the access, whatever is then done with it.
Value accessPointer(const Call& call) {
    static const Signature kRead("base:r access_type");
    static const Signature kWrite("base:w access_type");
    static const Signature kBoth("base:rw access_type");
    const auto given = call.args.get(1, "access_type");
    const auto mask = given ? given->asString() : "r";
    Operation operation = call.walk.describe(call, mask.value_or("r") == "r" ? kRead : mask == "w" ? kWrite : kBoth);
    for (Operand& operand : operation.operands) {
        operand.extentUnknown = operand.part.isElement();
        operand.kind = mask ? operand.kind : Access::Kind::Unknown;
    }
    return call.walk.record(std::move(operation));
}

Value recordReduction(const Call& call) {
    static const Signature kClearing("buffer:r out:w");
    static const Signature kAdding("buffer:r out:rw");
    static const Signature kEither("buffer:r out");
    const auto given = call.args.get(call.word == "reduce" ? 4 : 3, "clear");
    const Value clears = given ? call.in.truth(*given) : Value::boolean(true);
    return call.walk.record(call.walk.describe(call, clears.isOpaque()     ? kEither
                                                     : clears.asInt() == 0 ? kAdding
                                                                           : kClearing));
}

/// Gives the part that starts at an element the extents of the other side, last axis to last axis.
void takeExtents(Part& start, const Part& other) {
    auto from = other.axes.rbegin();
    for (auto axis = start.axes.rbegin(); axis != start.axes.rend() && from != other.axes.rend(); ++axis, ++from) {
        axis->extent = from->extent;
        axis->isIndex = from->isIndex;
    }
}

}  // namespace

void shareExtents(Operation& operation) {
    const auto source = std::ranges::find(operation.operands, "src", &Operand::role);
    const auto target = std::ranges::find(operation.operands, "dst", &Operand::role);
    if (source == operation.operands.end() || target == operation.operands.end()) {
        for (Operand& operand : operation.operands) {
            operand.extentUnknown |= operand.part.isElement();
        }
    } else if (source->part.isElement()) {
        takeExtents(source->part, target->part);
    } else if (target->part.isElement()) {
        takeExtents(target->part, source->part);
    }
}

Value recordCopy(const Call& call) {
    static const Signature kCopy("src:r dst:w scale:r");
    Operation operation = call.walk.describe(call, kCopy);
    std::ranges::stable_partition(operation.operands, [](const Operand& one) { return one.role == "src"; });
    shareExtents(operation);
    return call.walk.record(std::move(operation));
}

void defineBuffers(Vocabulary& vocabulary) {
    vocabulary.define("Tensor Buffer decl_buffer SharedBuffer FragmentBuffer LocalBuffer", tensorWord(0, 1));
    vocabulary.define("StridedTensor", tensorWord(0, 2));
    vocabulary.define("match_buffer make_tensor", tensorWord(1, 2));
    vocabulary.define("empty", outputTensor);
    vocabulary.define("view reshape", makeView);

    vocabulary.allocator("alloc_fragment", "local.fragment");
    vocabulary.allocator("alloc_local", "local");
    vocabulary.allocator("alloc_buffer alloc_global", "global", "float32");
    vocabulary.define("alloc_reducer", [](const Call& call) -> Value {
        return call.walk.allocate(call, call.required(0, "shape"), call.required(1, "dtype"), "local.fragment");
    });
    vocabulary.define("alloc_var", allocateVariable);
    vocabulary.annotation("annotate_layout");

    vocabulary.define("copy", recordCopy);
    vocabulary.define("access_ptr", accessPointer);
    vocabulary.operation("fill clear", "buffer:w value");
    vocabulary.define(
        "reduce reduce_sum reduce_max reduce_min reduce_abssum reduce_absmax reduce_bitand "
        "reduce_bitor reduce_bitxor",
        recordReduction);
    vocabulary.operation("cumsum transpose", "src:r dst:w");
    vocabulary.operation("finalize_reducer", "reducer:rw");
    vocabulary.operation("atomic_add atomic_max atomic_min atomic_addx2 atomic_addx4", "dst:rw value:r");
    vocabulary.operation("print", "obj:r");
    vocabulary.operation("address_of any_of all_of", "buffer:r");
    vocabulary.operation("assume device_assert Assert", "condition");
    // `T.evaluate(0)` is TileLang's `pass`.
    vocabulary.define("evaluate", [signature = Signature("value")](const Call& call) {
        return call.required(0, "value").isNumber() ? Value() : call.walk.record(call.walk.describe(call, signature));
    });
    vocabulary.inert(
        "attr func_attr block_attr reads writes use_swizzle import_source annotate_safe_value "
        "annotate_l2_hit_ratio annotate_restrict_buffers annotate_compile_flags Layout Fragment");
}

Vocabulary commonVocabulary() {
    Vocabulary vocabulary;
    defineBuffers(vocabulary);
    defineControl(vocabulary);
    defineArithmetic(vocabulary);
    defineDecorators(vocabulary);
    return vocabulary;
}

}  // namespace tileplan::pykernel
