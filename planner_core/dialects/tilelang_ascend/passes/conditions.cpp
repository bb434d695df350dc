#include "planner_core/dialects/tilelang_ascend/passes/conditions.h"

#include <cmath>
#include <vector>

namespace tileplan::tilelang_ascend {

namespace {

using py::Op;

/// How many levels of `and` and `or` are looked into, and how many sides of each.
constexpr int kMostJoints = 3;
constexpr std::size_t kMostSides = 8;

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

/// The sides of `a and b and c`, or of such a run of `or`.
std::vector<py::Value> chainOf(const py::Opaque& joint) {
    std::vector<py::Value> sides{joint.left, joint.right};
    for (const auto* rest = joint.right.as<py::Opaque>();
         rest != nullptr && rest->op == joint.op && sides.size() < kMostSides; rest = rest->right.as<py::Opaque>()) {
        sides.back() = rest->left;
        sides.push_back(rest->right);
    }
    return sides;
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
    const std::vector<py::Value> sides = chainOf(*joint);
    for (const py::Value side : sides) {
        if (const auto own = decideWithin(ranges, side, levels - 1); own && own->holds == decisive) {
            return own;
        }
    }
    // Together they may leave no value. The compiler has a rule for that only if the first two are bounds, and do.
    pykernel::Ranges given = ranges;
    for (std::size_t next = 1; next < sides.size(); ++next) {
        given.assume(sides[next - 1], !decisive);
        if (given.truthOf(sides[next]) == decisive ||
            assuming(ranges, sides[next], !decisive).truthOf(sides[next - 1]) == decisive) {
            return Decision{decisive, next == 1 && staysBound(ranges, sides[0]) && staysBound(ranges, sides[1])};
        }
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
