#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

constexpr int kBits = 127;
/// Python itself would labour over an integer with more bits than this.
constexpr double kMostBits = 1e6;

[[noreturn]] void tooWide(In in, double bits = 0) {
    if (bits > kMostBits) {
        exceed(in, "an integer is too large: the limit is a million bits");
    }
    unsupported(in, "an integer of more than 127 bits");
}

Integer multiply(In in, Integer left, Integer right) {
    Integer product = 0;
    if (__builtin_mul_overflow(left, right, &product)) {
        tooWide(in);
    }
    return product;
}

Integer power(In in, Integer base, Integer exponent) {
    if (base >= -1 && base <= 1) {
        return exponent == 0 ? 1 : exponent % 2 == 0 ? base * base : base;
    }
    if (exponent > kBits) {
        tooWide(in, static_cast<double>(exponent) * std::log2(std::abs(static_cast<double>(base))));
    }
    Integer result = 1;
    for (; exponent > 0; --exponent) {
        result = multiply(in, result, base);
    }
    return result;
}

Integer shift(In in, Op op, Integer number, Integer count) {
    if (count < 0) {
        in.raise("ValueError", "negative shift count");
    }
    if (op == Op::RShift || number == 0) {
        return number >> static_cast<int>(std::min<Integer>(count, kBits));
    }
    if (count >= kBits) {
        tooWide(in, static_cast<double>(count));
    }
    return multiply(in, number, Integer{1} << static_cast<int>(count));
}

Integer divide(In in, Op op, Integer left, Integer right) {
    if (right == 0) {
        in.raise("ZeroDivisionError", "integer division or modulo by zero");
    }
    if (right == -1) {
        return op == Op::Mod ? 0 : multiply(in, left, -1);
    }
    const Integer remainder = left % right;
    const bool adjust = remainder != 0 && (remainder < 0) != (right < 0);
    return op == Op::Mod ? remainder + (adjust ? right : 0) : left / right - (adjust ? 1 : 0);
}

/// Of two numbers whose result is no integer.
Value realOperation(In in, Op op, Value left, Value right) {
    const Value real = Value::real(left.toDouble());
    switch (op) {
        case Op::Add:
            return Value::real(left.toDouble() + right.toDouble());
        case Op::Sub:
            return Value::real(left.toDouble() - right.toDouble());
        case Op::Mult:
            return Value::real(left.toDouble() * right.toDouble());
        case Op::Div:
            return left.isIntegral() && right.isIntegral() ? compute(in, "int.__truediv__", {{left, right}})
                                                           : compute(in, "float.__truediv__", {{real, right}});
        case Op::FloorDiv:
            return compute(in, "float.__floordiv__", {{real, right}});
        case Op::Mod:
            return compute(in, "float.__mod__", {{real, right}});
        case Op::Pow:
            return compute(in, "float.__pow__", {{real, right}});
        default:
            in.raise("TypeError", Message("unsupported operand type for {}: 'float'", spelling(op)));
    }
}

Integer integerOperation(In in, Op op, Integer left, Integer right) {
    Integer result = 0;
    switch (op) {
        case Op::Add:
        case Op::Sub:
            if (op == Op::Add ? __builtin_add_overflow(left, right, &result)
                              : __builtin_sub_overflow(left, right, &result)) {
                tooWide(in);
            }
            return result;
        case Op::Mult:
            return multiply(in, left, right);
        case Op::FloorDiv:
        case Op::Mod:
            return divide(in, op, left, right);
        case Op::Pow:
            return power(in, left, right);
        case Op::LShift:
        case Op::RShift:
            return shift(in, op, left, right);
        case Op::BitOr:
            return left | right;
        case Op::BitXor:
            return left ^ right;
        case Op::BitAnd:
            return left & right;
        default:
            in.raise("TypeError", Message("unsupported operand type for {}: 'int'", spelling(op)));
    }
}

}  // namespace

Value integerFromFloat(In in, double number) {
    if (!std::isfinite(number)) {
        in.raise(std::isnan(number) ? "ValueError" : "OverflowError",
                 Message("cannot convert float {} to integer", floatText(number)));
    }
    if (std::abs(number) >= std::ldexp(1.0, kBits)) {
        tooWide(in);
    }
    return Value::integer(static_cast<Integer>(number));
}

Value numberOperation(In in, Op op, Value left, Value right) {
    const bool integers = left.isIntegral() && right.isIntegral();
    if (!integers || op == Op::Div || (op == Op::Pow && right.wide() < 0)) {
        return realOperation(in, op, left, right);
    }
    const Integer result = integerOperation(in, op, left.wide(), right.wide());
    const bool logical = left.is(Type::Bool) && right.is(Type::Bool) && op >= Op::BitOr && op <= Op::BitAnd;
    return logical ? Value::boolean(result != 0)
                   : Value::integer(result).marked(std::max(left.immediate(), right.immediate()));
}

}  // namespace tileplan::py
