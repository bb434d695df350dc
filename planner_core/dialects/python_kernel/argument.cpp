#include "planner_core/dialects/python_kernel/argument.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "planner_core/dialects/python_kernel/values.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

bool isLiteral(Value value, int& budget) {
    if (--budget < 0) {
        return false;
    }
    if (const auto* sequence = value.as<py::Sequence>()) {
        return sequence->doubt == nullptr &&
               std::ranges::all_of(sequence->items, [&](Value item) { return isLiteral(item, budget); });
    }
    if (value.is(py::Type::Dict)) {
        const auto* dict = value.as<py::Dict>();
        return dict->doubt == nullptr && std::ranges::all_of(dict->entries, [&](const py::Dict::Entry& entry) {
                   return isLiteral(entry.key, budget) && isLiteral(entry.value, budget);
               });
    }
    return value.isNone() || value.is(py::Type::Str) || (value.isNumber() && std::isfinite(value.toDouble()));
}

}  // namespace

std::optional<Argument> Argument::of(py::Interpreter& in, Value value, std::string origin) {
    if (value.isUnknown()) {
        return std::nullopt;
    }
    Argument argument{.kind = Kind::Other, .origin = std::move(origin)};
    int budget = 1000;
    if (isLiteral(value, budget)) {
        argument.kind = Kind::Literal;
        argument.text = in.repr(value);
    } else if (const auto* dtype = value.as<DtypeValue>()) {
        argument.kind = Kind::Dtype;
        argument.text = dtype->type.name;
    } else if (const auto* torchDtype = value.as<py::TorchDtype>()) {
        argument.kind = Kind::TorchDtype;
        argument.text = torchDtype->name;
    } else if (const auto* tensor = value.as<py::Tensor>(); tensor != nullptr && !tensor->dtype.isOpaque()) {
        argument.kind = Kind::Tensor;
        argument.text = tensor->dtype.as<py::TorchDtype>()->name;
        std::ranges::transform(tensor->shape, std::back_inserter(argument.shape), &Value::asInt);
    }
    return argument;
}

std::optional<Value> Argument::restore(py::Interpreter& in) const {
    std::vector<Value> extents;
    extents.reserve(shape.size());
    for (const auto extent : shape) {
        extents.push_back(extent ? Value::integer(*extent) : in.unknown("an extent of a tensor"));
    }
    switch (kind) {
        case Kind::Literal:
            return in.literal(text);
        case Kind::Dtype:
            return makeDtype(in, *findDataType(text));
        case Kind::TorchDtype:
            return in.tensor({}, text)->dtype;
        case Kind::Tensor:
            return in.tensor(std::move(extents), text);
        case Kind::Other:
            break;
    }
    return std::nullopt;
}

std::optional<std::string> Argument::asDefine() const {
    if (kind == Kind::Dtype || kind == Kind::TorchDtype) {
        return fmt::format("'{}'", text);
    }
    return kind == Kind::Literal ? std::optional(text) : std::nullopt;
}

}  // namespace tileplan::pykernel
