#include <cmath>

#include <fmt/core.h>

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

double divideFloats(Op op, double left, double right) {
    if (op == Op::Div) {
        return left / right;
    }
    double remainder = std::fmod(left, right);
    double quotient = (left - remainder) / right;
    if (remainder == 0) {
        remainder = std::copysign(0.0, right);
    } else if ((remainder < 0) != (right < 0)) {
        remainder += right;
        quotient -= 1;
    }
    if (op == Op::Mod) {
        return remainder;
    }
    const double whole = std::floor(quotient);
    return quotient == 0 ? std::copysign(0.0, left / right) : whole + (quotient - whole > 0.5 ? 1 : 0);
}

double powerOfFloat(In in, double base, double exponent) {
    const bool finite = std::isfinite(base) && std::isfinite(exponent);
    if (finite && base == 0 && exponent < 0) {
        in.raise("ZeroDivisionError", "0.0 cannot be raised to a negative power");
    }
    if (finite && base < 0 && exponent != std::floor(exponent)) {
        unsupported(in, "a complex number");
    }
    const double result = std::pow(base, exponent);
    if (finite && std::isinf(result)) {
        in.raise("OverflowError", "the result is too large");
    }
    return result;
}

double floatOperation(In in, Op op, double left, double right) {
    switch (op) {
        case Op::Add:
            return left + right;
        case Op::Sub:
            return left - right;
        case Op::Mult:
            return left * right;
        case Op::Pow:
            return powerOfFloat(in, left, right);
        case Op::Div:
        case Op::FloorDiv:
        case Op::Mod:
            if (right == 0) {
                in.raise("ZeroDivisionError", "division by zero");
            }
            return divideFloats(op, left, right);
        default:
            in.raise("TypeError", fmt::format("unsupported operand type for {}: 'float'", spelling(op)));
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
            in.raise("TypeError", fmt::format("unsupported operand type for {}: 'int'", spelling(op)));
    }
}

bool isExactAsFloat(Integer number) {
    const auto rounded = static_cast<double>(number);
    return std::abs(rounded) < std::ldexp(1.0, kBits) && static_cast<Integer>(rounded) == number;
}

}  // namespace

Value integerFromFloat(In in, double number) {
    if (!std::isfinite(number)) {
        in.raise(std::isnan(number) ? "ValueError" : "OverflowError",
                 fmt::format("cannot convert float {} to integer", floatText(number)));
    }
    if (std::abs(number) >= std::ldexp(1.0, kBits)) {
        tooWide(in);
    }
    return Value::integer(static_cast<Integer>(number));
}

Value numberOperation(In in, Op op, Value left, Value right) {
    const bool integers = left.isIntegral() && right.isIntegral();
    if (integers && op == Op::Div && right.wide() != 0 &&
        !(isExactAsFloat(left.wide()) && isExactAsFloat(right.wide()))) {
        unsupported(in, "a true division of integers of more than 53 bits");
    }
    if (!integers || op == Op::Div || (op == Op::Pow && right.wide() < 0)) {
        return Value::real(floatOperation(in, op, left.toDouble(), right.toDouble()));
    }
    const Integer result = integerOperation(in, op, left.wide(), right.wide());
    const bool logical = left.is(Type::Bool) && right.is(Type::Bool) && op >= Op::BitOr && op <= Op::BitAnd;
    return logical ? Value::boolean(result != 0) : Value::integer(result);
}

}  // namespace tileplan::py
