#include "planner_core/dialects/tilelang_ascend/slices.h"

#include <algorithm>
#include <set>

namespace tileplan::tilelang_ascend {

using py::Value;
using pykernel::Launch;
using pykernel::Operand;
using pykernel::Part;

namespace {

/// The variable of `i` or `i * extent`.
Value stepperOf(const pykernel::Axis& axis) {
    const auto* product = axis.start.as<py::Opaque>();
    if (product != nullptr && product->op == py::Op::Mult) {
        return product->right.identical(axis.extent)  ? product->left
               : product->left.identical(axis.extent) ? product->right
                                                      : Value();
    }
    return axis.extent.asInt() == 1 ? axis.start : Value();
}

/// Whether two values are computed in the same way from the same things.
bool same(Value a, Value b, int levels = 6) {
    const auto* one = a.as<py::Opaque>();
    const auto* other = b.as<py::Opaque>();
    return a.identical(b) ||
           (one != nullptr && other != nullptr && levels > 0 && one->op != py::Op::None && one->op == other->op &&
            same(one->left, other->left, levels - 1) && same(one->right, other->right, levels - 1));
}

bool isSameAxis(const pykernel::Axis& one, const pykernel::Axis& other) {
    return same(one.start, other.start) && same(one.extent, other.extent);
}

}  // namespace

int loopOf(const Launch& launch, int scope, Value value) {
    const auto isIt = [&](Value index) { return index.identical(value); };
    while (scope >= 0 && std::ranges::none_of(launch.scopes[scope].indices, isIt)) {
        scope = launch.scopes[scope].parent;
    }
    return scope;
}

bool alwaysReaches(const Launch& launch, int loop, int scope) {
    for (; scope != loop; scope = launch.scopes[scope].parent) {
        const pykernel::Scope& inner = launch.scopes[scope];
        if (inner.kind == TraceScope::Kind::Branch || (inner.kind == TraceScope::Kind::Loop && inner.passes < 1)) {
            return false;
        }
    }
    return true;
}

int sweepOf(const Launch& launch, int scope, const Operand& operand) {
    const Part& part = operand.part;
    if (operand.extentUnknown || part.buffer->isView || part.axes.size() != part.buffer->shape.size()) {
        return -1;
    }
    std::set<const py::Object*> variables;
    int outermost = -1;
    for (std::size_t i = 0; i < part.axes.size(); ++i) {
        const auto extent = part.axes[i].extent.asInt();
        const auto size = part.buffer->shape[i].asInt();
        if (extent && size && part.axes[i].start.asInt() == 0 && *extent >= *size) {
            continue;
        }
        const Value variable = stepperOf(part.axes[i]);
        const auto domain = launch.domains.find(variable.object());
        const int loop = loopOf(launch, scope, variable);
        if (!extent || !size || domain == launch.domains.end() || loop < 0 || !variables.insert(domain->first).second ||
            checkedMultiply(domain->second.end, *extent) < size) {
            return -1;
        }
        outermost = outermost < 0 ? loop : std::min(outermost, loop);
    }
    return outermost >= 0 && launch.scopes[outermost].passes > 0 && alwaysReaches(launch, outermost, scope) ? outermost
                                                                                                            : -1;
}

bool isWithin(const Operand& inner, const Operand& outer) {
    const std::vector<pykernel::Axis>& axes = outer.part.axes;
    bool within = inner.part.buffer == outer.part.buffer && inner.part.axes.size() == axes.size();
    for (std::size_t i = 0; within && i < axes.size(); ++i) {
        const pykernel::Axis& own = inner.part.axes[i];
        within = (axes[i].start.asInt() == 0 && axes[i].extent.identical(outer.part.buffer->shape[i])) ||
                 (same(own.start, axes[i].start) && same(own.extent, axes[i].extent));
    }
    return within && !inner.extentUnknown && !outer.extentUnknown;
}

bool hasSameAxes(const Part& a, const Part& b) {
    return std::ranges::equal(a.axes, b.axes, isSameAxis);
}

std::optional<Operand> joinedSlices(const Operand& a, const Operand& b) {
    if (a.part.buffer != b.part.buffer || a.part.axes.size() != b.part.axes.size() || b.extentUnknown) {
        return std::nullopt;
    }
    const auto rangeOf = [](const pykernel::Axis& axis) {
        const auto start = axis.start.asInt();
        const auto extent = axis.extent.asInt();
        const bool isKnown = start >= 0 && start < kMaxBytes && extent > 0 && extent < kMaxBytes;
        return isKnown ? ByteRange{*start, *start + *extent} : ByteRange{};
    };
    Operand both = a;
    const auto [own, other] = std::ranges::mismatch(both.part.axes, b.part.axes, isSameAxis);
    if (own == both.part.axes.end() ||
        !std::equal(std::next(own), both.part.axes.end(), std::next(other), isSameAxis)) {
        return std::nullopt;
    }
    const auto [low, high] = std::minmax({rangeOf(*own), rangeOf(*other)});
    if (low.empty() || high.empty() || low.end < high.begin) {
        return std::nullopt;
    }
    *own = {Value::integer(low.begin), Value::integer(std::max(low.end, high.end) - low.begin)};
    return both;
}

}  // namespace tileplan::tilelang_ascend
