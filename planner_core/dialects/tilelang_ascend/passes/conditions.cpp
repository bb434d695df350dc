#include "planner_core/dialects/tilelang_ascend/passes/conditions.h"

#include <cmath>

namespace tileplan::tilelang_ascend {

namespace {

using py::Op;

/// How many levels of `and` and `or` are looked into.
constexpr int kMostJoints = 6;

/// Whether the compiler keeps a condition as a bound. Of `x <= c` or `x >= c` that leaves one value, it makes `x == c`.
bool staysBound(const pykernel::Ranges& ranges, py::Value condition) {
    const auto* test = condition.as<py::Opaque>();
    if (test == nullptr || test->op < Op::Lt || test->op > Op::GtE) {
        return false;
    }
    const bool isConstantFirst = test->left.isIntegral();
    const pykernel::Interval left = assuming(ranges, condition, true).of(isConstantFirst ? test->right : test->left);
    return left.low < left.high || test->op == (isConstantFirst ? Op::Gt : Op::Lt);
}

std::optional<Decision> decideWithin(const pykernel::Ranges& ranges, py::Value condition, int levels) {
    if (const std::optional<bool> truth = ranges.truthOf(condition)) {
        return Decision{*truth};
    }
    const auto* joint = condition.as<py::Opaque>();
    if (joint != nullptr && (joint->op == Op::Eq || joint->op == Op::NotEq) && joint->right.isIntegral()) {
        // `cid * 16` steps over 15.
        const pykernel::Interval left = assuming(ranges, condition, joint->op == Op::Eq).of(joint->left);
        const bool stepsOver = std::isfinite(left.low) && left.low < left.high;
        return stepsOver ? std::optional(Decision{joint->op == Op::NotEq, false}) : std::nullopt;
    }
    if (joint == nullptr || levels == 0 || (joint->op != Op::And && joint->op != Op::Or)) {
        return std::nullopt;
    }
    const bool decisive = joint->op == Op::Or;
    for (const py::Value side : {joint->left, joint->right}) {
        if (const auto own = decideWithin(ranges, side, levels - 1); own && own->holds == decisive) {
            return own;
        }
    }
    // The two may leave no value between them. The compiler has a rule for that only if both are bounds.
    if (assuming(ranges, joint->left, !decisive).truthOf(joint->right) == decisive ||
        assuming(ranges, joint->right, !decisive).truthOf(joint->left) == decisive) {
        return Decision{decisive, staysBound(ranges, joint->left) && staysBound(ranges, joint->right)};
    }
    return std::nullopt;
}

}  // namespace

pykernel::Ranges assuming(pykernel::Ranges ranges, py::Value condition, bool holds) {
    ranges.assume(condition, holds);
    return ranges;
}

std::optional<Decision> decide(const pykernel::Ranges& ranges, py::Value condition) {
    return decideWithin(ranges, condition, kMostJoints);
}

}  // namespace tileplan::tilelang_ascend
