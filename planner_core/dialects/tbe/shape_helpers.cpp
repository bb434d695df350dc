#include "planner_core/dialects/tbe/shape_helpers.h"

#include <algorithm>

#include <fmt/format.h>

namespace tileplan::tbe {
namespace {

using py::Arguments;
using py::Interpreter;
using py::Value;

using Shape = std::vector<Value>;
/// Nothing for a use that is not known.
using Result = std::optional<Value>;

/// Nothing unless each extent is known.
std::optional<Shape> shapeAt(const Arguments& args, std::size_t index, std::string_view name) {
    const auto items = args.get(index, name).value_or(Value()).asItems();
    if (!items || !std::ranges::all_of(*items, &Value::isIntegral)) {
        return std::nullopt;
    }
    return Shape(items->begin(), items->end());
}

Result atLeastOneAxis(Interpreter& in, const Arguments& args) {
    const Result shape = args.get(0, "shape");
    return shape && shape->asItems() && shape->asItems()->empty() ? in.list({Value::integer(1)}) : shape;
}

Result isScalar(Interpreter& /*in*/, const Arguments& args) {
    const auto shape = shapeAt(args, 0, "shape");
    return shape ? Result(Value::boolean(shape->size() == 1 && shape->front().wide() == 1)) : std::nullopt;
}

Result squeezed(Interpreter& in, const Arguments& args) {
    auto shape = shapeAt(args, 0, "shape");
    if (!shape || !args.get(1, "reduce_axis").value_or(Value()).isNone()) {
        return std::nullopt;
    }
    std::erase_if(*shape, [](Value extent) { return extent.wide() <= 1; });
    return in.list(shape->empty() ? Shape{Value::integer(1)} : *shape);
}

Result elementCount(Interpreter& in, const Arguments& args) {
    const auto shape = shapeAt(args, 0, "shape");
    if (!shape) {
        return std::nullopt;
    }
    Value count = Value::integer(1);
    for (const Value extent : *shape) {
        count = in.binary(py::Op::Mult, count, extent);
    }
    return count;
}

Result axisFromTheFront(Interpreter& in, const Arguments& args) {
    const Value rank = args.get(0, "shape_len").value_or(Value());
    const Value axis = args.get(1, "axis").value_or(Value());
    return rank.isIntegral() && axis.isIntegral() ? Result(in.binary(py::Op::Mod, axis, rank)) : std::nullopt;
}

/// Both shapes at the same rank, and that of the result.
Result broadcast(Interpreter& in, const Arguments& args) {
    auto first = shapeAt(args, 0, "shape1");
    auto second = shapeAt(args, 1, "shape2");
    if (!first || !second) {
        return std::nullopt;
    }
    const std::size_t rank = std::max(first->size(), second->size());
    first->insert(first->begin(), rank - first->size(), Value::integer(1));
    second->insert(second->begin(), rank - second->size(), Value::integer(1));
    Shape both;
    std::ranges::transform(*first, *second, std::back_inserter(both),
                           [](Value a, Value b) { return a.wide() > b.wide() ? a : b; });
    return in.tuple({in.list(*first), in.list(*second), in.list(both)});
}

constexpr std::pair<std::string_view, Result (*)(Interpreter&, const Arguments&)> kHelpers[] = {
    {"scalar2tensor_one", atLeastOneAxis},
    {"is_scalar", isScalar},
    {"shape_refine", squeezed},
    {"squeeze_shape", squeezed},
    {"check_shape_size", elementCount},
    {"check_tensor_shape_size", elementCount},
    {"axis_check", axisFromTheFront},
    {"produce_shapes", broadcast},
    {"broadcast_shapes", broadcast},
};

}  // namespace

std::optional<Value> shapeHelper(Interpreter& in, std::string_view name) {
    for (const auto& helper : kHelpers) {
        if (name == helper.first) {
            return in.function(name, [&helper](Interpreter& inner, const Arguments& args) {
                Result result = helper.second(inner, args);
                if (const auto unknown = result ? std::nullopt : inner.derive(args.values())) {
                    result = unknown;
                }
                return result ? *result : inner.unknown(Message("this use of {}", helper.first));
            });
        }
    }
    return std::nullopt;
}

}  // namespace tileplan::tbe
