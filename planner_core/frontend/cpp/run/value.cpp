#include "planner_core/frontend/cpp/run/value.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "planner_core/base/bytes.h"

namespace tileplan::ascend_c {
namespace {

/// An unknown that has so many names takes no more from conditions. They are asked for once these are given.
constexpr std::size_t kMostCauses = 8;

using Number = std::optional<std::int64_t>;

Number divide(char sign, std::int64_t a, std::int64_t b, bool isUnsigned) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (b == 0) {
        return std::nullopt;
    }
    if (isUnsigned) {
        return sign == '/' ? x / y : x % y;
    }
    if (b == -1) {
        return sign == '/' ? 0 - x : 0;
    }
    return sign == '/' ? a / b : a % b;
}

Number apply(std::string_view sign, std::int64_t a, std::int64_t b, bool isUnsigned) {
    const auto x = static_cast<std::uint64_t>(a);
    const auto y = static_cast<std::uint64_t>(b);
    if (sign == "<<" || sign == ">>") {
        if (y >= 64) {
            return std::nullopt;
        }
        return sign == "<<" ? x << y : isUnsigned ? x >> y : static_cast<std::uint64_t>(a >> b);
    }
    const bool orEqual = sign.size() == 2 && a == b;
    switch (sign[0]) {
        case '+':
            return x + y;
        case '-':
            return x - y;
        case '*':
            return x * y;
        case '/':
        case '%':
            return divide(sign[0], a, b, isUnsigned);
        case '&':
            return sign == "&" ? x & y : a != 0 && b != 0;
        case '|':
            return sign == "|" ? x | y : a != 0 || b != 0;
        case '^':
            return x ^ y;
        case '=':
            return a == b;
        case '!':
            return a != b;
        case '<':
            return orEqual || (isUnsigned ? x < y : a < b);
        case '>':
            return orEqual || (isUnsigned ? x > y : a > b);
        default:
            return std::nullopt;
    }
}

std::optional<double> realOf(const Value& value) {
    return value.number ? static_cast<double>(*value.number) : value.real;
}

Value applyToReals(std::string_view sign, double a, double b) {
    if (sign == "+" || sign == "-" || sign == "*" || sign == "/") {
        return {.real = sign == "+" ? a + b : sign == "-" ? a - b : sign == "*" ? a * b : a / b};
    }
    return numberValue(sign == "!="
                           ? a != b
                           : (sign.ends_with('=') && a == b) || (sign[0] == '<' && a < b) || (sign[0] == '>' && a > b));
}

/// Nothing where C++ leaves the result undefined.
Number truncated(double real, const Type& type) {
    const double whole = std::trunc(real);
    const double top = std::ldexp(1, static_cast<int>(type.bits) - (type.isSigned ? 1 : 0));
    if (std::isnan(whole) || whole < (type.isSigned ? -top : 0) || whole >= top) {
        return std::nullopt;
    }
    return type.isSigned ? static_cast<std::int64_t>(whole)
                         : static_cast<std::int64_t>(static_cast<std::uint64_t>(whole));
}

void addSlopes(Value& sum, const Value& part, Number weight) {
    for (const auto& [knob, slope] : part.slopes) {
        Number& total = sum.slopes.emplace(knob, 0).first->second;
        const Number scaled = slope && weight ? checkedMultiply(*slope, *weight) : std::nullopt;
        total = total && scaled ? checkedAdd(*total, *scaled) : std::nullopt;
    }
}

/// The unknown that depends on whichever of the two are unknown.
Value unknownFrom(const Value& a, const Value& b) {
    Value result = unnamedValue();
    for (const Value* part : {&a, &b}) {
        if (!part->number && !part->real) {
            result.names.insert(part->names.begin(), part->names.end());
            result.wantsName = result.wantsName && (part->wantsName || part->names.empty());
            result.gap = result.gap ? result.gap : part->gap;
        }
    }
    return result;
}

}  // namespace

void Window::widen(const Window& other) {
    if (allocations.empty()) {
        *this = other;
    } else if (!other.allocations.empty() && *this != other) {
        std::vector<int> both;
        std::ranges::set_union(allocations, other.allocations, std::back_inserter(both));
        which = allocations == other.allocations && which == other.which ? which : Formula();
        allocations = std::move(both);
        slot = slot == other.slot ? slot : Formula();
        offset = offset == other.offset ? offset : Formula();
        elementBits = elementBits == other.elementBits ? elementBits : 0;
    }
}

Facets facetsOf(const Value& value) {
    const Window& window = value.window;
    return {formulaOf(value), window.allocations.size() == 1 ? Formula::of(window.allocations[0]) : window.which,
            window.slot, window.offset};
}

void setFacets(Value& value, const Facets& facets) {
    value.formula = value.isUnknown() ? facets[0] : Formula();
    if (Window& window = value.window; !window.allocations.empty()) {
        window.which = window.allocations.size() > 1 ? facets[1] : Formula();
        window.slot = facets[2];
        window.offset = facets[3];
    }
}

Value converted(Value value, const Type& type) {
    if (type.kind == Type::Kind::Real) {
        if (value.number) {
            // Straight to a float, since to round twice may give another number.
            value.real = type.bits == 32 ? static_cast<float>(*value.number) : realOf(value);
        } else if (value.real && type.bits == 32) {
            value.real = static_cast<float>(*value.real);
        }
        value.number.reset();
        value.holders.clear();
        value.formula = {};
        for (auto& entry : value.slopes) {
            entry.second.reset();
        }
        return value;
    }
    if (type.kind == Type::Kind::Integer && value.real) {
        value.number = truncated(*std::exchange(value.real, std::nullopt), type);
        return value.number ? value : unnamedValue();
    }
    if (type.kind == Type::Kind::Boolean && !value.isUnknown() && value.allocation < 0) {
        Value truth{.number = realOf(value) != 0, .names = value.names, .isPhysical = value.isPhysical};
        addSlopes(truth, value, std::nullopt);
        return truth;
    }
    if (type.kind == Type::Kind::Boolean) {
        value.formula = value.formula.truth();
    }
    if (type.kind == Type::Kind::Integer && value.number && type.bits > 0 && type.bits < 64) {
        const std::int64_t modulus = std::int64_t{1} << type.bits;
        const std::int64_t low = *value.number & (modulus - 1);
        value.number = type.isSigned && low >= modulus / 2 ? low - modulus : low;
    }
    return value;
}

Value calculate(std::string_view sign, const Value& a, const Value& b, const Type& operands) {
    const bool isUnsigned = operands.kind == Type::Kind::Integer && !operands.isSigned;
    const bool isReal = operands.kind == Type::Kind::Real || a.real || b.real;
    Value result =
        isReal && realOf(a) && realOf(b)
            ? applyToReals(sign, *realOf(a), *realOf(b))
            : Value{.number = a.number && b.number ? apply(sign, *a.number, *b.number, isUnsigned) : std::nullopt};
    if (result.isUnknown()) {
        result = unknownFrom(a, b);
        result.formula = isReal ? Formula() : Formula::spelled(sign, formulaOf(a), formulaOf(b));
        return result;
    }
    result.isPhysical = a.isPhysical || b.isPhysical;
    result.names = a.names;
    result.names.insert(b.names.begin(), b.names.end());
    const bool adds = sign == "+" || sign == "-";
    addSlopes(result, a, adds ? Number(1) : sign == "*" ? b.number : std::nullopt);
    addSlopes(result, b, adds ? Number(sign == "+" ? 1 : -1) : sign == "*" ? a.number : std::nullopt);
    if (sign == "*") {
        for (const auto& entry : a.slopes) {
            if (b.slopes.contains(entry.first)) {
                result.slopes[entry.first].reset();
            }
        }
    }
    return result;
}

Value either(const Value& a, const Value& b, const Words& condition) {
    if (a.isCursor && b.isCursor) {
        return {.number = std::max(a.number, b.number),
                .isCursor = true,
                .isEstimate = a.isEstimate || b.isEstimate || a.number != b.number};
    }
    const bool isSame = a.number == b.number && a.real == b.real && a.text == b.text && a.pointer == b.pointer &&
                        a.code == b.code && a.allocation == b.allocation && !a.isUnknown();
    Value result = isSame ? a : unknownFrom(a, b);
    if (!isSame) {
        for (auto name = condition.begin(); name != condition.end() && result.names.size() < kMostCauses; ++name) {
            result.names.insert(*name);
        }
        result.wantsName = result.wantsName && condition.empty();
    }
    result.window = a.window;
    result.window.widen(b.window);
    result.formula = !isSame && formulaOf(a) == formulaOf(b) ? formulaOf(a) : Formula();
    return result;
}

}  // namespace tileplan::ascend_c
