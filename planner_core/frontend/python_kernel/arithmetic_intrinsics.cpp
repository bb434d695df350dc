#include <algorithm>
#include <array>
#include <bit>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/common_intrinsics.h"
#include "planner_core/frontend/python_kernel/script.h"

namespace tileplan::pykernel {
namespace {

using py::Op;
using py::Value;

/// The arguments, positional ones first, as numbers. Raises if there are too few.
std::vector<Value> numbers(const Call& call, std::size_t least) {
    std::vector<Value> values = call.args.values();
    if (values.size() < least && call.args.rest == nullptr) {
        call.in.raise("TypeError", Message("{}() takes {} arguments", call.word, least));
    }
    while (values.size() < least) {
        values.emplace_back(call.args.rest);
    }
    for (Value& value : values) {
        value = call.walk.number(value);
    }
    return values;
}

Intrinsic operatorWord(Op op) {
    return [op](const Call& call) {
        const std::vector<Value> values = numbers(call, 2);
        return call.in.binary(op, values[0], values[1]);
    };
}

Value ceilDivide(py::Interpreter& in, Value value, Value step) {
    return in.binary(Op::FloorDiv, in.binary(Op::Sub, in.binary(Op::Add, value, step), Value::integer(1)), step);
}

/// `T.min` for Op::Lt and `T.max` for Op::Gt.
Intrinsic extremeWord(Op better) {
    return [better](const Call& call) {
        const std::vector<Value> values = numbers(call, 2);
        if (const auto opaque = call.in.derive(values)) {
            return *opaque;
        }
        return *std::ranges::min_element(values,
                                         [&](Value a, Value b) { return call.in.binary(better, a, b).asInt() == 1; });
    };
}

/// Division that rounds towards zero, or its remainder.
Intrinsic truncatingWord(bool remainder) {
    return [remainder](const Call& call) {
        const std::vector<Value> values = numbers(call, 2);
        const auto a = values[0].asInt();
        const auto b = values[1].asInt();
        if (!a || b.value_or(0) == 0) {
            return call.in.binary(remainder ? Op::Mod : Op::FloorDiv, values[0], values[1]);
        }
        return Value::integer(remainder ? py::Integer{*a} % *b : py::Integer{*a} / *b);
    };
}

/// `T.And` for Op::BitAnd and `T.Or` for Op::BitOr.
Intrinsic logicalWord(Op op) {
    return [op](const Call& call) {
        const bool decisive = op == Op::BitOr;
        Value result = Value::boolean(!decisive);
        for (const Value value : numbers(call, 1)) {
            const Value truth = call.in.truth(value);
            if (truth.isOpaque()) {
                result = result.isOpaque() ? call.in.binary(op, result, truth) : truth;
            } else if ((truth.asInt() == 1) == decisive) {
                return truth;
            }
        }
        return result;
    };
}

Value choose(const Call& call) {
    const std::vector<Value> values = numbers(call, 3);
    const Value truth = call.in.truth(values[0]);
    if (truth.isOpaque()) {
        return call.in.derive(values).value_or(truth);
    }
    return values[truth.asInt() == 1 ? 1 : 2];
}

Value nextPowerOfTwo(const Call& call) {
    const std::vector<Value> values = numbers(call, 1);
    if (const auto opaque = call.in.derive(values)) {
        return *opaque;
    }
    const auto value = values[0].asInt();
    if (!value) {
        call.in.raise("TypeError", Message("{}() takes an integer, not {}", call.word, call.in.repr(values[0])));
    }
    const auto below = static_cast<std::uint64_t>(*value > 0 ? *value - 1 : 1 - py::Integer{*value});
    return Value::integer(py::Integer{1} << std::bit_width(below));
}

Value convertToDtype(const Call& call) {
    const Value value = call.required(0, "dtype");
    if (const auto type = dataTypeOf(value)) {
        return makeDtype(call.in, *type);
    }
    return value.isOpaque() ? value : call.in.unknown(Message("the dtype {}", call.in.repr(value)));
}

Intrinsic castWord(std::size_t dtypeAt, std::size_t valueAt) {
    return [=](const Call& call) {
        const Value value = call.required(valueAt, "value");
        const auto type = dataTypeOf(call.required(dtypeAt, "dtype"));
        return type ? call.in.call(makeDtype(call.in, *type), {.positional = {value}})
                    : call.walk.runTime(std::array{call.walk.number(value)});
    };
}

/// A word that takes names, as in `T.const("m, n")`, and gives a value for each.
Intrinsic symbolWord(Value (*make)(const Call&, std::string_view)) {
    return [make](const Call& call) {
        std::vector<Value> values;
        for (const std::string_view name : splitWords(call.required(0, "name").asString().value_or(""))) {
            values.push_back(make(call, name));
        }
        if (values.empty()) {
            return call.in.unknown(Message("T.{}()", call.word));
        }
        return values.size() == 1 ? values.front() : call.in.tuple(std::move(values));
    };
}

}  // namespace

void defineArithmetic(Vocabulary& vocabulary) {
    vocabulary.define("dtype DataType get_tvm_dtype", convertToDtype);
    vocabulary.define("cast", castWord(1, 0));
    vocabulary.define("Cast IntImm FloatImm", castWord(0, 1));
    vocabulary.define("dynamic symbolic",
                      symbolWord([](const Call& call, std::string_view) { return call.walk.runTime(); }));
    vocabulary.define("const", [named = symbolWord([](const Call& call, std::string_view name) {
                                    return call.walk.script().constant(name);
                                })](const Call& call) {
        const Value first = call.required(0, "name");
        return first.asString() ? named(call) : first;
    });
    vocabulary.define("meta_var meta_class likely", [](const Call& call) { return call.required(0, "value"); });

    vocabulary.define("ceildiv cdiv ceil_div", [](const Call& call) {
        const std::vector<Value> values = numbers(call, 2);
        return ceilDivide(call.in, values[0], values[1]);
    });
    vocabulary.define("align_up", [](const Call& call) {
        const std::vector<Value> values = numbers(call, 2);
        return call.in.binary(Op::Mult, ceilDivide(call.in, values[0], values[1]), values[1]);
    });
    vocabulary.define("next_power_of_2", nextPowerOfTwo);
    vocabulary.define("floordiv FloorDiv indexdiv", operatorWord(Op::FloorDiv));
    vocabulary.define("floormod FloorMod indexmod", operatorWord(Op::Mod));
    vocabulary.define("truncdiv", truncatingWord(false));
    vocabulary.define("truncmod", truncatingWord(true));
    vocabulary.define("shift_left", operatorWord(Op::LShift));
    vocabulary.define("shift_right", operatorWord(Op::RShift));
    vocabulary.define("bitwise_and", operatorWord(Op::BitAnd));
    vocabulary.define("bitwise_or", operatorWord(Op::BitOr));
    vocabulary.define("bitwise_xor", operatorWord(Op::BitXor));
    vocabulary.define("min Min", extremeWord(Op::Lt));
    vocabulary.define("max Max", extremeWord(Op::Gt));
    vocabulary.define("And all", logicalWord(Op::BitAnd));
    vocabulary.define("Or any", logicalWord(Op::BitOr));
    vocabulary.define("Not", [](const Call& call) { return call.in.unary(Op::Not, numbers(call, 1).front()); });
    vocabulary.define("if_then_else Select", choose);
    vocabulary.inert("infinity min_value max_value Var");
}

}  // namespace tileplan::pykernel
