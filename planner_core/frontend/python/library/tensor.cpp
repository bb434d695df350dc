#include "planner_core/frontend/python/library/tensor.h"

#include <algorithm>

#include <fmt/format.h>

// A tensor's attributes, indexing and operators.
namespace tileplan::py {
namespace {

Shape broadcast(In in, Shape first, Shape second) {
    if (first.size() < second.size()) {
        first.swap(second);
    }
    auto mine = first.end() - std::ssize(second);
    for (const Value size : second) {
        if (mine->asInt() == 1 || (mine->isOpaque() && size.asInt() > 1)) {
            *mine = size;
        } else if (size.asInt() > 1 && !size.identical(*mine)) {
            notFollowed(in);
        }
        ++mine;
    }
    return first;
}

Value multiply(In in, const Tensor& first, const Tensor& second) {
    Shape left = first.shape;
    Shape right = second.shape;
    if (left.size() < 2 || right.size() < 2) {
        notFollowed(in);
    }
    left.back() = right[right.size() - 2] = Value::integer(1);
    return makeTensor(in, broadcast(in, left, right), first.dtype);
}

}  // namespace

void notFollowed(In in) {
    stuck(in, inertUnknown(in, "a tensor operation that is not followed"));
}

Tensor& needTensor(In in, Value value) {
    if (value.as<Tensor>() == nullptr) {
        needKnown(in, value);
        notFollowed(in);
    }
    return *value.as<Tensor>();
}

Tensor* makeTensor(In in, std::vector<Value> shape, Value dtype) {
    spend(in, static_cast<std::int64_t>(shape.size()));
    reserve(in, shape.capacity() * sizeof(Value));
    ++in.state().foreignWork;
    auto* tensor = in.make<Tensor>();
    tensor->shape = std::move(shape);
    tensor->dtype =
        dtype.isOpaque() || dtype.as<TorchDtype>() != nullptr ? dtype : in.unknown("a dtype that is not torch's");
    return tensor;
}

std::string Tensor::describe() const {
    std::string text;
    for (const Value size : shape) {
        text += (text.empty() ? "" : ", ") + (size.isIntegral() ? integerText(size.wide()) : "?");
    }
    return fmt::format("tensor([{}], {})", text,
                       dtype.as<TorchDtype>() != nullptr ? dtype.as<TorchDtype>()->name : "?");
}

std::optional<Value> Tensor::attribute(In in, std::string_view name) {
    if (name == "shape" || name == "dtype") {
        return name == "shape" ? in.tuple(shape) : dtype;
    }
    if (name == "ndim") {
        return Value::integer(shape.size());
    }
    if (name == "T" || name == "data") {
        return name == "T" ? makeTensor(in, {shape.rbegin(), shape.rend()}, dtype) : this;
    }
    if (TorchDtype* converted = torchDtype(in, name)) {
        return in.function(name, [this, converted](In inner, Args) { return makeTensor(inner, shape, converted); });
    }
    const auto function = tensorFunction(in, name);
    return function ? std::optional<Value>(in.make<Method>(this, *function)) : std::nullopt;
}

std::optional<Value> Tensor::item(In in, Value index) {
    const std::vector<Value> parts = index.is(Type::Tuple) ? collect(in, index) : std::vector{index};
    const auto indexed = static_cast<std::size_t>(
        std::ranges::count_if(parts, [](Value part) { return !part.isNone() && !part.is(Type::Ellipsis); }));
    if (indexed > shape.size() || std::ranges::count(parts, Type::Ellipsis, &Value::type) > 1) {
        return std::nullopt;
    }
    Shape result;
    auto size = shape.begin();
    for (const Value part : parts) {
        if (part.isNone()) {
            result.push_back(Value::integer(1));
        } else if (part.is(Type::Ellipsis)) {
            const auto end = size + static_cast<std::ptrdiff_t>(shape.size() - indexed);
            result.insert(result.end(), std::exchange(size, end), end);
        } else if (const auto* slice = part.as<Bounds>(); part.is(Type::Slice)) {
            const Value before = *size++;
            const bool whole = slice->start.isNone() && slice->stop.isNone() && slice->step.isNone();
            result.push_back(whole ? before : orOpaque(in, [&] {
                return Value::integer(sliceStride(in, *slice, needInteger(in, before)).count);
            }));
        } else if (part.is(Type::Int)) {
            ++size;
        } else {
            return std::nullopt;
        }
    }
    result.insert(result.end(), size, shape.end());
    return makeTensor(in, std::move(result), dtype);
}

std::optional<Value> Tensor::binary(In in, Op op, Value other, bool reflected) {
    if (op == Op::MatMult) {
        return reflected ? std::nullopt : std::optional(multiply(in, *this, needTensor(in, other)));
    }
    const auto* tensor = other.as<Tensor>();
    if (tensor == nullptr && !other.isNumber()) {
        return std::nullopt;
    }
    const bool real = in.attribute(dtype, "is_floating_point").identical(Value::boolean(true));
    const bool kept =
        (tensor != nullptr ? tensor->dtype.identical(dtype) : real || other.isIntegral()) && (real || op != Op::Div);
    return makeTensor(in, tensor != nullptr ? broadcast(in, shape, tensor->shape) : shape,
                      op >= Op::Eq ? torchDtype(in, "bool")
                      : kept       ? dtype
                                   : in.unknown("a promoted dtype"));
}

std::optional<Value> Tensor::operand(In in) {
    return inertUnknown(in, "a tensor's contents");
}

}  // namespace tileplan::py
