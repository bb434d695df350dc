#include "planner_core/frontend/python_kernel/ranges.h"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace tileplan::pykernel {
namespace {

using py::Op;
using py::Value;

constexpr int kMostRangeTerms = 256;
constexpr std::size_t kMostAssumed = 256;

Interval cornersOf(Interval a, Interval b, double (*apply)(double, double)) {
    const auto [low, high] =
        std::minmax({apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
    return {low, high};
}

Interval combine(Op op, Interval a, Interval b) {
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
    const auto over = [](double x, double y) { return std::floor(x / y); };
    if ((op == Op::LShift || op == Op::RShift) && b.low >= 0 && b.high < std::numeric_limits<std::int32_t>::digits) {
        return combine(op == Op::LShift ? Op::Mult : Op::FloorDiv, a, {std::exp2(b.low), std::exp2(b.high)});
    }
    const bool divides = b.low > 0 && std::isfinite(b.high);
    switch (op) {
        case Op::Add:
            return {a.low + b.low, a.high + b.high};
        case Op::Sub:
            return {a.low - b.high, a.high - b.low};
        case Op::Mult:
            return cornersOf(a, b, times);
        case Op::FloorDiv:
            return divides ? cornersOf(a, b, over) : Interval{};
        case Op::Mod:
            if (divides && a.low >= 0 && b.low == b.high && over(a.low, b.low) == over(a.high, b.low)) {
                return {std::fmod(a.low, b.low), std::fmod(a.high, b.low)};
            }
            // T.truncmod is recorded as this too, and keeps the sign of what it divides.
            return divides ? Interval{a.low >= 0 ? 0 : 1 - b.high, b.high - 1} : Interval{};
        case Op::BitAnd:
            return b.low >= 0 ? Interval{0, b.high} : a.low >= 0 ? Interval{0, a.high} : Interval{};
        default:
            return {};
    }
}

bool isComparison(Op op) {
    return op >= Op::Eq && op <= Op::GtE;
}

/// The comparison that holds where `op` does not.
Op opposite(Op op) {
    constexpr Op kOpposites[] = {Op::NotEq, Op::Eq, Op::GtE, Op::Gt, Op::LtE, Op::Lt};
    return kOpposites[static_cast<int>(op) - static_cast<int>(Op::Eq)];
}

/// The same comparison with its sides swapped.
Op swapped(Op op) {
    constexpr Op kSwapped[] = {Op::Eq, Op::NotEq, Op::Gt, Op::GtE, Op::Lt, Op::LtE};
    return kSwapped[static_cast<int>(op) - static_cast<int>(Op::Eq)];
}

/// The integers `x` for which `x op limit` holds. For `!=`, all.
Interval valuesThatCompare(Op op, std::int64_t limit) {
    const auto at = static_cast<double>(limit);
    Interval values;
    if (op == Op::Eq || op == Op::Lt || op == Op::LtE) {
        values.high = op == Op::Lt ? at - 1 : at;
    }
    if (op == Op::Eq || op == Op::Gt || op == Op::GtE) {
        values.low = op == Op::Gt ? at + 1 : at;
    }
    return values;
}

bool alwaysHolds(Op op, Interval a, Interval b) {
    switch (op) {
        case Op::Eq:
            return a.low == a.high && b.low == b.high && a.low == b.low;
        case Op::NotEq:
            return a.high < b.low || b.high < a.low;
        case Op::Lt:
            return a.high < b.low;
        case Op::LtE:
            return a.high <= b.low;
        default:
            return alwaysHolds(swapped(op), b, a);
    }
}

}  // namespace

void Ranges::assume(Value condition, bool holds) {
    const auto* test = condition.as<py::Opaque>();
    if (test == nullptr || assumed_.size() >= kMostAssumed) {
        return;
    }
    assumed_.emplace_back(condition, holds);
    if (test->op == Op::Not) {
        assume(test->left, !holds);
    } else if (test->op == (holds ? Op::And : Op::Or)) {
        assume(test->left, holds);
        assume(test->right, holds);
    } else if (isComparison(test->op)) {
        const Op op = holds ? test->op : opposite(test->op);
        const bool isConstantFirst = test->left.asInt().has_value();
        if (const auto limit = (isConstantFirst ? test->left : test->right).asInt()) {
            narrow(isConstantFirst ? test->right : test->left,
                   valuesThatCompare(isConstantFirst ? swapped(op) : op, *limit));
        }
    }
}

void Ranges::narrow(Value value, Interval wanted) {
    const Interval known = of(value);
    // With no limit, it may be no integer.
    if (!value.isRunTime() || !std::isfinite(known.low)) {
        return;
    }
    const Interval both{std::max(known.low, std::ceil(wanted.low)), std::min(known.high, std::floor(wanted.high))};
    if (both.low > both.high || bound_.size() >= kMostAssumed) {
        return;
    }
    const py::Opaque& term = *value.as<py::Opaque>();
    const auto constant = static_cast<double>(term.right.asInt().value_or(0));
    if (constant > 0 && term.op == Op::Mult) {
        narrow(term.left, {both.low / constant, both.high / constant});
    } else if (constant != 0 && (term.op == Op::Add || term.op == Op::Sub)) {
        narrow(term.left, combine(term.op == Op::Add ? Op::Sub : Op::Add, both, {constant, constant}));
    } else {
        bind(value, both);
    }
}

Interval Ranges::of(Value value) const {
    int budget = kMostRangeTerms;
    return of(value, budget);
}

Interval Ranges::of(Value value, int& budget) const {
    if (const auto constant = value.asInt()) {
        return {static_cast<double>(*constant), static_cast<double>(*constant)};
    }
    const auto* opaque = value.as<py::Opaque>();
    if (opaque == nullptr || value.isUnknown() || --budget < 0) {
        return {};
    }
    for (const auto& [variable, values] : std::views::reverse(bound_)) {
        if (variable == opaque) {
            return values;
        }
    }
    if (const auto domain = launch_->domains.find(opaque); domain != launch_->domains.end()) {
        return {static_cast<double>(domain->second.begin), static_cast<double>(domain->second.end - 1)};
    }
    const Interval found = opaque->op == Op::None
                               ? ofCall(*opaque, budget)
                               : combine(opaque->op, of(opaque->left, budget), of(opaque->right, budget));
    // The device computes in 32 bits, so a larger value may wrap around.
    return found.high > std::numeric_limits<std::int32_t>::max() && std::isfinite(found.high) ? Interval{} : found;
}

/// The result of `T.min`, `T.max` or `T.if_then_else` is one of its arguments.
Interval Ranges::ofCall(const py::Opaque& result, int& budget) const {
    const bool isLeast = result.word == "min" || result.word == "Min";
    const bool isMost = result.word == "max" || result.word == "Max";
    const std::size_t first = result.word == "if_then_else" || result.word == "Select" ? 1 : 0;
    const std::span<const Value> choices = argumentsOf(result);
    if ((!isLeast && !isMost && first == 0) || choices.size() < first + 2) {
        return {};
    }
    Interval all = of(choices[first], budget);
    for (const Value choice : choices.subspan(first + 1)) {
        const Interval one = of(choice, budget);
        all = {isMost ? std::max(all.low, one.low) : std::min(all.low, one.low),
               isLeast ? std::min(all.high, one.high) : std::max(all.high, one.high)};
    }
    return all;
}

std::optional<bool> Ranges::truthOf(Value condition) const {
    int budget = kMostRangeTerms;
    return truthOf(condition, budget);
}

std::optional<bool> Ranges::truthOf(Value condition, int& budget) const {
    if (condition.isIntegral()) {
        return condition.wide() != 0;
    }
    const auto* test = condition.as<py::Opaque>();
    if (test == nullptr || --budget < 0) {
        return std::nullopt;
    }
    for (const auto& [known, holds] : assumed_) {
        if (const py::Relation relation = py::relate(known, condition); relation != py::Relation::Unrelated) {
            return holds == (relation == py::Relation::Same);
        }
    }
    if (test->op == Op::Not) {
        const auto inner = truthOf(test->left, budget);
        return inner ? std::optional(!*inner) : std::nullopt;
    }
    if (test->op == Op::And || test->op == Op::Or) {
        const bool decisive = test->op == Op::Or;
        const auto left = truthOf(test->left, budget);
        const auto right = truthOf(test->right, budget);
        return left == decisive || right == decisive ? decisive : left && right ? left : std::nullopt;
    }
    if (!isComparison(test->op)) {
        return std::nullopt;
    }
    const Interval left = of(test->left, budget);
    const Interval right = of(test->right, budget);
    const bool holds = alwaysHolds(test->op, left, right);
    return holds || alwaysHolds(opposite(test->op), left, right) ? std::optional(holds) : std::nullopt;
}

}  // namespace tileplan::pykernel
