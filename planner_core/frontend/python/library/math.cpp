#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "planner_core/frontend/python/library/library.h"

// int(), float(), their methods, and the math module.
namespace tileplan::py {
namespace {

/// The time that it takes to read an integer grows with the square of its digits.
Value parsed(In in, std::string_view type, Args args) {
    constexpr std::size_t kMostDigits = 1000;
    if (needString(in, args.positional[0]).size() > kMostDigits) {
        unsupported(in, "a number of that many digits");
    }
    return compute(in, type, args);
}

double real(In in, Args args, std::size_t index = 0) {
    return needFloat(in, needArgument(in, args, index));
}
Integer whole(In in, Args args, std::size_t index = 0) {
    return needInteger(in, needArgument(in, args, index));
}
Value times(In in, Value left, Integer right) {
    return numberOperation(in, Op::Mult, left, Value::integer(right));
}
Integer magnitude(In in, Integer number) {
    return times(in, Value::integer(number), number < 0 ? -1 : 1).wide();
}

Value checked(In in, double argument, double result) {
    if (!std::isfinite(result) && std::isfinite(argument)) {
        const bool overflow = std::isinf(result) && argument > 0;
        in.raise(overflow ? "OverflowError" : "ValueError", overflow ? "math range error" : "math domain error");
    }
    return Value::real(result);
}

template <double (*kFunction)(double)>
Value ofFloat(In in, Args args) {
    return checked(in, real(in, args), kFunction(real(in, args)));
}

template <double (*kRound)(double)>
Value rounded(In in, Args args) {
    const Value number = needKnown(in, needArgument(in, args, 0));
    return number.isIntegral() ? Value::integer(number.wide()) : integerFromFloat(in, kRound(needFloat(in, number)));
}

Integer greatestDivisor(Integer left, Integer right) {
    while (right != 0) {
        left = std::exchange(right, left % right);
    }
    return left;
}

Value leastMultiple(In in, Args args) {
    Integer result = 1;
    for (const Value argument : args.positional) {
        const Integer number = magnitude(in, needInteger(in, argument));
        result = number == 0 ? 0 : times(in, Value::integer(result / greatestDivisor(result, number)), number).wide();
    }
    return Value::integer(result);
}

Integer natural(In in, Args args, std::size_t index = 0) {
    const Integer number = whole(in, args, index);
    if (number < 0) {
        in.raise("ValueError", "the argument must not be negative");
    }
    return number;
}

Value integerRoot(In in, Args args) {
    const Integer number = natural(in, args);
    auto root = static_cast<Integer>(std::sqrt(static_cast<long double>(number))) + 2;
    while (root > 0 && root > number / root) {
        --root;
    }
    return Value::integer(root);
}

Value combinations(In in, Args args) {
    const Integer total = natural(in, args);
    const Integer chosen = natural(in, args, 1);
    Integer result = chosen <= total ? 1 : 0;
    for (Integer step = 1; step <= std::min(chosen, total - chosen); ++step) {
        result = times(in, Value::integer(result), total - step + 1).wide() / step;
    }
    return Value::integer(result);
}

Value isClose(In in, Args args) {
    const double left = real(in, args);
    const double right = real(in, args, 1);
    const double relative = needFloat(in, args.keyword("rel_tol").value_or(Value::real(1e-9)));
    const double tolerance = std::max(relative * std::max(std::abs(left), std::abs(right)),
                                      needFloat(in, args.keyword("abs_tol").value_or(Value::real(0))));
    return Value::boolean(left == right || (std::isfinite(left - right) && std::abs(left - right) <= tolerance));
}

constexpr TableEntry kMath[] = {
    {"ceil", rounded<std::ceil>},
    {"floor", rounded<std::floor>},
    {"trunc", rounded<std::trunc>},
    {"sqrt", ofFloat<std::sqrt>},
    {"exp", ofFloat<std::exp>},
    {"exp2", ofFloat<std::exp2>},
    {"log2", ofFloat<std::log2>},
    {"log10", ofFloat<std::log10>},
    {"log1p", ofFloat<std::log1p>},
    {"fabs", ofFloat<std::fabs>},
    {"sin", ofFloat<std::sin>},
    {"cos", ofFloat<std::cos>},
    {"tan", ofFloat<std::tan>},
    {"tanh", ofFloat<std::tanh>},
    {"erf", ofFloat<std::erf>},
    {"log",
     [](In in, Args args) {
         const Value logarithm = ofFloat<std::log>(in, args);
         return args.get(1) ? in.binary(Op::Div, logarithm, ofFloat<std::log>(in, argumentsFrom(args, 1))) : logarithm;
     }},
    {"pow",
     [](In in, Args args) { return in.binary(Op::Pow, Value::real(real(in, args)), Value::real(real(in, args, 1))); }},
    {"fmod",
     [](In in, Args args) { return checked(in, real(in, args), std::fmod(real(in, args), real(in, args, 1))); }},
    {"copysign", [](In in, Args args) { return Value::real(std::copysign(real(in, args), real(in, args, 1))); }},
    {"isnan", [](In in, Args args) { return Value::boolean(std::isnan(real(in, args))); }},
    {"isinf", [](In in, Args args) { return Value::boolean(std::isinf(real(in, args))); }},
    {"isfinite", [](In in, Args args) { return Value::boolean(std::isfinite(real(in, args))); }},
    {"isclose", isClose},
    {"gcd",
     [](In in, Args args) {
         Integer result = 0;
         for (const Value argument : args.positional) {
             result = greatestDivisor(result, magnitude(in, needInteger(in, argument)));
         }
         return Value::integer(result);
     }},
    {"lcm", leastMultiple},
    {"isqrt", integerRoot},
    {"comb", combinations},
    {"factorial",
     [](In in, Args args) {
         Value result = Value::integer(1);
         for (Integer factor = natural(in, args); factor > 1; --factor) {
             result = times(in, result, factor);
         }
         return result;
     }},
    {"prod",
     [](In in, Args args) {
         Value result = args.keyword("start").value_or(Value::integer(1));
         for (const Value factor : collect(in, needArgument(in, args, 0))) {
             result = in.binary(Op::Mult, result, factor);
         }
         return result;
     }},
};

constexpr std::string_view kIntMethods[] = {"bit_length", "bit_count", "__index__", "__int__"};
constexpr std::string_view kFloatMethods[] = {"is_integer", "as_integer_ratio"};

}  // namespace

Value makeInt(In in, Args args) {
    Value value = args.get(0).value_or(Value::integer(0));
    value = needKnown(in, callSpecial(in, value, "__int__").value_or(value));
    if (value.is(Type::Str)) {
        return parsed(in, "int", args);
    }
    return value.is(Type::Float) ? integerFromFloat(in, value.toDouble()) : Value::integer(needInteger(in, value));
}

Value makeFloat(In in, Args args) {
    const Value value = args.get(0).value_or(Value::real(0));
    return value.asString() ? parsed(in, "float", args) : Value::real(needFloat(in, value));
}

std::optional<Value> numberMethod(In in, std::string_view type, std::string_view name) {
    return type == "int" ? fromCpython(in, type, kIntMethods, name) : fromCpython(in, type, kFloatMethods, name);
}

std::optional<Value> mathAttribute(In in, std::string_view name) {
    static constexpr std::pair<std::string_view, double> kConstants[] = {
        {"pi", std::numbers::pi},
        {"tau", 2 * std::numbers::pi},
        {"e", std::numbers::e},
        {"inf", std::numeric_limits<double>::infinity()},
        {"nan", std::numeric_limits<double>::quiet_NaN()}};
    for (const auto& [constant, number] : kConstants) {
        if (constant == name) {
            return Value::real(number);
        }
    }
    return fromTable(in, kMath, name);
}

}  // namespace tileplan::py
