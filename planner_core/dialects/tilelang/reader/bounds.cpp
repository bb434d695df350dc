#include "planner_core/dialects/tilelang/reader/bounds.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "planner_core/frontend/python/interpreter.h"

namespace tileplan::tilelang {
namespace {

using py::Op;
using py::Value;

constexpr double kEndless = std::numeric_limits<double>::infinity();
/// The device computes in 32 bits, so a value past this may wrap around.
constexpr double kLargest = std::numeric_limits<std::int32_t>::max();
constexpr int kMostOperands = 256;

/// Both ends are included.
struct Interval {
    double low = -kEndless;
    double high = kEndless;
};

Interval cornersOf(Interval a, Interval b, double (*apply)(double, double)) {
    const auto [low, high] =
        std::minmax({apply(a.low, b.low), apply(a.low, b.high), apply(a.high, b.low), apply(a.high, b.high)});
    return {low, high};
}

/// Of a truth that is 1 if `always`, and 0 if `never`.
Interval truthWithin(bool always, bool never) {
    return {always ? 1.0 : 0.0, never ? 0.0 : 1.0};
}

Interval compare(Op op, Interval a, Interval b) {
    const auto isZero = [](Interval one) { return one.low == 0 && one.high == 0; };
    const auto isSet = [](Interval one) { return one.low > 0 || one.high < 0; };
    const bool isApart = a.high < b.low || b.high < a.low;
    const bool isSame = a.low == b.high && a.high == b.low;
    // clang-format off
    switch (op) {
        case Op::Lt: return truthWithin(a.high < b.low, a.low >= b.high);
        case Op::LtE: return truthWithin(a.high <= b.low, a.low > b.high);
        case Op::Gt: return compare(Op::Lt, b, a);
        case Op::GtE: return compare(Op::LtE, b, a);
        case Op::Eq: return truthWithin(isSame, isApart);
        case Op::NotEq: return truthWithin(isApart, isSame);
        case Op::Not: return truthWithin(isZero(a), isSet(a));
        case Op::And: return truthWithin(isSet(a) && isSet(b), isZero(a) || isZero(b));
        case Op::Or: return truthWithin(isSet(a) || isSet(b), isZero(a) && isZero(b));
        default: return {};
    }
    // clang-format on
}

Interval combine(Op op, Interval a, Interval b) {
    const auto times = [](double x, double y) { return x == 0 || y == 0 ? 0 : x * y; };
    const auto over = [](double x, double y) { return std::floor(x / y); };
    if ((op == Op::LShift || op == Op::RShift) && b.low >= 0 && b.high < std::numeric_limits<std::int32_t>::digits) {
        return combine(op == Op::LShift ? Op::Mult : Op::FloorDiv, a, {std::exp2(b.low), std::exp2(b.high)});
    }
    if ((op == Op::BitAnd || op == Op::BitOr) && std::min(a.low, b.low) >= 0 && std::max(a.high, b.high) <= 1) {
        return compare(op == Op::BitAnd ? Op::And : Op::Or, a, b);
    }
    const bool divides = b.low > 0 && b.high < kEndless;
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
            // T.truncmod is recorded as this too, and keeps the sign of what it divides.
            return divides ? Interval{a.low >= 0 ? 0 : 1 - b.high, b.high - 1} : Interval{};
        case Op::BitAnd:
            return b.low >= 0 ? Interval{0, b.high} : a.low >= 0 ? Interval{0, a.high} : Interval{};
        default:
            return compare(op, a, b);
    }
}

class Bounder {
public:
    explicit Bounder(const pykernel::Launch& launch) : launch_(launch) {}

    Interval of(Value value) {
        const Interval found = compute(value);
        return found.high > kLargest && found.high < kEndless ? Interval{} : found;
    }

private:
    Interval compute(Value value) {
        if (const auto constant = value.asInt()) {
            return {static_cast<double>(*constant), static_cast<double>(*constant)};
        }
        const auto* opaque = value.as<py::Opaque>();
        if (opaque == nullptr || value.isUnknown() || ++terms_ > kMostOperands) {
            return {};
        }
        if (const auto domain = launch_.domains.find(opaque); domain != launch_.domains.end()) {
            return {static_cast<double>(domain->second.begin), static_cast<double>(domain->second.end - 1)};
        }
        if (opaque->op != Op::None) {
            return combine(opaque->op, of(opaque->left), of(opaque->right));
        }
        const bool isLeast = opaque->left.asInt() == 1;
        const auto choices = opaque->right.asItems();
        if (!choices) {
            return {};
        }
        Interval all = of(choices->front());
        for (const Value choice : choices->subspan(1)) {
            const Interval one = of(choice);
            all = {std::min(all.low, one.low), isLeast ? std::min(all.high, one.high) : std::max(all.high, one.high)};
        }
        return all;
    }

    const pykernel::Launch& launch_;
    int terms_ = 0;
};

/// The result is one of the arguments from `first` on. It has no operator: its `right` holds those arguments, and its
/// `left` says whether it is the least of them.
void keepOperands(pykernel::Vocabulary& vocabulary, std::string_view words, std::size_t first, bool isLeast) {
    for (const std::string_view word : pykernel::splitWords(words)) {
        vocabulary.define(word, [plain = *vocabulary.find("", word), first, isLeast](const pykernel::Call& call) {
            const Value result = plain(call);
            const std::vector<Value>& given = call.args.positional;
            const auto isResult = [&](Value argument) { return argument.identical(result); };
            if (auto* opaque = result.as<py::Opaque>();
                opaque != nullptr && !result.isUnknown() && opaque->op == Op::None && given.size() >= first + 2 &&
                call.args.keywords.empty() && std::ranges::none_of(given, isResult)) {
                opaque->left = Value::boolean(isLeast);
                opaque->right = call.in.tuple({given.begin() + static_cast<std::ptrdiff_t>(first), given.end()});
            }
            return result;
        });
    }
}

}  // namespace

void keepOperandsOfChoices(pykernel::Vocabulary& vocabulary) {
    keepOperands(vocabulary, "min Min", 0, true);
    keepOperands(vocabulary, "max Max", 0, false);
    keepOperands(vocabulary, "if_then_else Select", 1, false);
}

std::optional<std::int64_t> upperBoundOf(const pykernel::Launch& launch, Value value) {
    const double high = Bounder(launch).of(value).high;
    return std::abs(high) <= kLargest ? std::optional(static_cast<std::int64_t>(high)) : std::nullopt;
}

std::vector<bool> findDeadScopes(const pykernel::Launch& launch) {
    std::vector<bool> dead;
    dead.reserve(launch.scopes.size());
    for (const pykernel::Scope& scope : launch.scopes) {
        bool isDead = scope.parent >= 0 && (dead[scope.parent] || scope.passes == 0);
        if (!isDead && scope.kind == TraceScope::Kind::Branch && scope.condition.isRunTime()) {
            const Interval fails = compare(Op::Not, Bounder(launch).of(scope.condition), {});
            isDead = scope.holds ? fails.low == 1 : fails.high == 0;
        }
        dead.push_back(isDead);
    }
    return dead;
}

}  // namespace tileplan::tilelang
