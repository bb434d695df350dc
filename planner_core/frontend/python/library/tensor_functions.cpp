#include <algorithm>

#include "planner_core/frontend/python/library/tensor.h"

// What torch's functions and methods do to a tensor's shape and dtype. Whatever is not listed here gives an unknown.
namespace tileplan::py {
namespace {

Tensor& tensorOf(In in, Args args) {
    return needTensor(in, needArgument(in, args, 0, "input"));
}
Value reshaped(In in, Args args, Shape shape) {
    return makeTensor(in, std::move(shape), tensorOf(in, args).dtype);
}
Shape::iterator at(Shape& shape, std::size_t index) {
    return shape.begin() + static_cast<std::ptrdiff_t>(index);
}

Value product(In in, std::span<const Value> sizes) {
    Value total = Value::integer(1);
    for (const Value size : sizes) {
        total = in.binary(Op::Mult, total, size);
    }
    return total;
}

std::size_t axis(In in, Args args, std::size_t index, std::string_view name, int fallback) {
    return checkIndex(in, args.get(index, name).value_or(Value::integer(fallback)), tensorOf(in, args).shape.size());
}

Value view(In in, Args args) {
    if (args.get(1).value_or(Value()).as<TorchDtype>() != nullptr) {
        Shape shape = tensorOf(in, args).shape;
        const Value bytes = in.attribute(tensorOf(in, args).dtype, "itemsize");
        Value& last = shape[axis(in, args, 2, "", -1)];
        last = in.binary(Op::FloorDiv, in.binary(Op::Mult, last, bytes), in.attribute(*args.get(1), "itemsize"));
        return makeTensor(in, shape, *args.get(1));
    }
    Shape shape = shapeArguments(in, args, 1);
    const auto free = std::ranges::find_if(shape, [](Value size) { return size.asInt() == -1; });
    if (free != shape.end()) {
        *free = Value::integer(1);
        *free = in.binary(Op::FloorDiv, product(in, tensorOf(in, args).shape), product(in, shape));
    }
    return reshaped(in, args, shape);
}

/// A string, `torch.device(...)`, a tensor's `device`, or one of two such.
bool isDevice(Value value, int levels = 4) {
    const Opaque* unknown = value.as<Opaque>();
    if (unknown == nullptr) {
        return value.is(Type::Str);
    }
    const auto options = levels > 0 ? unknown->candidates.asItems() : std::nullopt;
    return unknown->path.starts_with("torch.device") ||
           (options && std::ranges::all_of(*options, [&](Value one) { return isDevice(one, levels - 1); }));
}

Value convert(In in, Args args) {
    Value dtype = args.keyword("dtype").value_or(tensorOf(in, args).dtype);
    for (const Value argument : argumentsFrom(args, 1).positional) {
        if (argument.as<TorchDtype>() != nullptr || (argument.isOpaque() && !isDevice(argument))) {
            dtype = argument;
        } else if (const auto* model = argument.as<Tensor>()) {
            dtype = model->dtype;
        }
    }
    return makeTensor(in, tensorOf(in, args).shape, dtype.isNone() ? tensorOf(in, args).dtype : dtype);
}

/// expand() if not `tiled`, else repeat().
Value enlarge(In in, Args args, bool tiled) {
    Shape shape = shapeArguments(in, args, 1);
    const Shape& old = tensorOf(in, args).shape;
    if (shape.size() < old.size()) {
        notFollowed(in);
    }
    auto size = at(shape, shape.size() - old.size());
    for (const Value before : old) {
        *size = tiled ? in.binary(Op::Mult, *size, before) : size->asInt() == -1 ? before : *size;
        ++size;
    }
    return reshaped(in, args, shape);
}

Value transpose(In in, Args args) {
    Shape shape = tensorOf(in, args).shape;
    std::swap(shape[axis(in, args, 1, "dim0", 0)], shape[axis(in, args, 2, "dim1", -1)]);
    return reshaped(in, args, shape);
}

Value squeeze(In in, Args args) {
    const Shape& old = tensorOf(in, args).shape;
    Shape shape;
    for (std::size_t index = 0; index < old.size(); ++index) {
        if ((args.get(1, "dim") && index != axis(in, args, 1, "dim", 0)) || needInteger(in, old[index]) != 1) {
            shape.push_back(old[index]);
        }
    }
    return reshaped(in, args, shape);
}

Value reduceAxes(In in, Args args) {
    const Tensor& tensor = tensorOf(in, args);
    const auto given = givenArgument(args, 1, "dim");
    std::vector<bool> reduced(tensor.shape.size(), !given);
    for (const Value index : given ? shapeArguments(in, {{*given}}, 0) : Shape()) {
        reduced[checkIndex(in, index, reduced.size())] = true;
    }
    const bool keep = isTrue(in, args.get(2, "keepdim").value_or(Value()));
    Shape shape;
    for (std::size_t index = 0; index < reduced.size(); ++index) {
        if (!reduced[index] || keep) {
            shape.push_back(reduced[index] ? Value::integer(1) : tensor.shape[index]);
        }
    }
    const bool exact = isTrue(in, in.attribute(tensor.dtype, "is_floating_point"));
    return makeTensor(in, shape,
                      args.keyword("dtype").value_or(exact ? tensor.dtype : in.unknown("a reduction's dtype")));
}

Value joinTensors(In in, Args args, bool stacked) {
    const std::vector<Value> parts = collect(in, needArgument(in, args, 0, "tensors"));
    const Tensor& first = needTensor(in, parts.empty() ? Value() : parts.front());
    Shape shape = first.shape;
    const std::size_t index =
        checkIndex(in, args.get(1, "dim").value_or(Value::integer(0)), shape.size() + (stacked ? 1 : 0));
    if (stacked) {
        shape.insert(at(shape, index), Value::integer(parts.size()));
    }
    for (const Value part : std::span(parts).subspan(stacked ? parts.size() : 1)) {
        shape[index] =
            in.binary(Op::Add, shape[index], getItem(in, in.attribute(part, "shape"), Value::integer(index)));
    }
    return makeTensor(in, shape, first.dtype);
}

Value sibling(In in, Args args) {
    return makeTensor(in, shapeArguments(in, args, 1), args.keyword("dtype").value_or(tensorOf(in, args).dtype));
}

/// Gives the shape and the dtype that the operator would.
template <Op kOp>
Value arithmetic(In in, Args args) {
    return in.binary(args.keyword("rounding_mode") ? Op::FloorDiv : kOp, &tensorOf(in, args),
                     needArgument(in, args, 1, "other"));
}

/// Two amounts for each axis, from the last one backwards.
Value pad(In in, Args args) {
    Shape shape = tensorOf(in, args).shape;
    const std::vector<Value> amounts = collect(in, needArgument(in, args, 1, "pad"));
    for (std::size_t index = 0; index < amounts.size(); ++index) {
        Value& size = shape[checkIndex(in, Value::integer(-1 - static_cast<Integer>(index / 2)), shape.size())];
        size = in.binary(Op::Add, size, amounts[index]);
    }
    return reshaped(in, args, shape);
}

Value rank(In in, Args args) {
    return Value::integer(tensorOf(in, args).shape.size());
}

constexpr TableEntry kTensorMethods[] = {
    {"view", view},
    {"reshape", view},
    {"to", convert},
    {"type", convert},
    {"type_as", convert},
    {"expand", [](In in, Args args) { return enlarge(in, args, false); }},
    {"repeat", [](In in, Args args) { return enlarge(in, args, true); }},
    {"transpose", transpose},
    {"t", transpose},
    {"squeeze", squeeze},
    {"unsqueeze",
     [](In in, Args args) {
         Shape shape = tensorOf(in, args).shape;
         shape.insert(at(shape, checkIndex(in, needArgument(in, args, 1, "dim"), shape.size() + 1)), Value::integer(1));
         return reshaped(in, args, shape);
     }},
    {"permute",
     [](In in, Args args) {
         Shape shape = shapeArguments(in, args, 1);
         for (Value& size : shape) {
             size = tensorOf(in, args).shape[checkIndex(in, size, tensorOf(in, args).shape.size())];
         }
         return reshaped(in, args, shape);
     }},
    {"flatten",
     [](In in, Args args) {
         Shape shape = tensorOf(in, args).shape;
         const std::size_t first = axis(in, args, 1, "start_dim", 0);
         const std::size_t last = std::max(first, axis(in, args, 2, "end_dim", -1));
         shape[last] = product(in, std::span(shape).subspan(first, last + 1 - first));
         shape.erase(at(shape, first), at(shape, last));
         return reshaped(in, args, shape);
     }},
    {"size",
     [](In in, Args args) {
         return args.get(1, "dim") ? tensorOf(in, args).shape[axis(in, args, 1, "dim", 0)]
                                   : in.tuple(tensorOf(in, args).shape);
     }},
    {"dim", rank},
    {"numel", [](In in, Args args) { return product(in, tensorOf(in, args).shape); }},
    {"element_size", [](In in, Args args) { return in.attribute(tensorOf(in, args).dtype, "itemsize"); }},
    {"add", arithmetic<Op::Add>},
    {"sub", arithmetic<Op::Sub>},
    {"mul", arithmetic<Op::Mult>},
    {"div", arithmetic<Op::Div>},
    {"pow", arithmetic<Op::Pow>},
    {"maximum", arithmetic<Op::Add>},
    {"minimum", arithmetic<Op::Add>},
    {"pad", pad},
    {"norm", [](In in, Args args) { return reduceAxes(in, withSelf(&tensorOf(in, args), argumentsFrom(args, 2))); }},
    {"logsumexp", reduceAxes},
    {"sum", reduceAxes},
    {"mean", reduceAxes},
    {"amax", reduceAxes},
    {"amin", reduceAxes},
    {"cat", [](In in, Args args) { return joinTensors(in, args, false); }},
    {"concat", [](In in, Args args) { return joinTensors(in, args, false); }},
    {"stack", [](In in, Args args) { return joinTensors(in, args, true); }},
    {"matmul", arithmetic<Op::MatMult>},
    {"bmm", arithmetic<Op::MatMult>},
    {"mm", arithmetic<Op::MatMult>},
    {"new_empty", sibling},
    {"new_zeros", sibling},
    {"new_ones", sibling},
};

/// These keep the shape, and the dtype unless they are given one. So does any method that works in place.
constexpr std::string_view kElementwise[] = {
    "npu",         "cuda",       "cpu",        "contiguous", "clone",     "detach",    "pin_memory", "abs",
    "neg",         "exp",        "log",        "sqrt",       "rsqrt",     "sin",       "cos",        "tanh",
    "sigmoid",     "relu",       "softmax",    "clamp",      "round",     "floor",     "tril",       "triu",
    "masked_fill", "flip",       "roll",       "square",     "exp2",      "log2",      "log1p",      "ceil",
    "sign",        "erf",        "reciprocal", "clip",       "clamp_min", "clamp_max", "cumsum",     "nan_to_num",
    "log_softmax", "logsigmoid", "normalize",  "silu",       "gelu",      "elu",       "leaky_relu", "softplus",
    "dropout",     "layer_norm", "rms_norm"};
constexpr std::string_view kReshapingInPlace[] = {"squeeze_",   "unsqueeze_", "transpose_",  "t_",        "resize_",
                                                  "resize_as_", "set_",       "as_strided_", "swapaxes_", "swapdims_"};

Value reshapeInPlace(In in, std::string_view name) {
    const auto pure = fromTable(in, kTensorMethods, name == "resize_" ? "view" : name.substr(0, name.size() - 1));
    return in.function(name, [pure](In inner, Args args) -> Value {
        Tensor& self = tensorOf(inner, args);
        const Tensor* result = pure ? inner.call(*pure, args).as<Tensor>() : nullptr;
        self.shape = result != nullptr ? result->shape : self.shape;
        if (result == nullptr || unknownGuardOver(inner, self)) {
            std::ranges::generate(self.shape, [&] { return inner.unknown("a tensor that is reshaped in place"); });
        }
        return &self;
    });
}

}  // namespace

std::vector<Value> shapeArguments(In in, Args args, std::size_t first) {
    Shape sizes = argumentsFrom(args, first).positional;
    if (const auto named = args.keyword("size") ? args.keyword("size") : args.keyword("shape")) {
        sizes = {*named};
    }
    if (sizes.size() == 1 && !sizes.front().plain().isIntegral()) {
        // A lone unknown may be a size or a whole shape, unless it came from arithmetic.
        const Opaque* unknown = sizes.front().as<Opaque>();
        sizes = unknown != nullptr && unknown->op != Op::None ? sizes : collect(in, sizes.front());
    }
    for (Value& size : sizes) {
        size = size.isOpaque() ? size : orOpaque(in, [&] { return Value::integer(needInteger(in, size)); });
    }
    return sizes;
}

std::optional<Value> tensorFunction(In in, std::string_view name) {
    if (std::ranges::count(kReshapingInPlace, name) > 0) {
        return reshapeInPlace(in, name);
    }
    const bool inPlace = name.ends_with('_') && !name.starts_with('_');
    if (inPlace || std::ranges::find(kElementwise, name) != std::end(kElementwise)) {
        return in.function(
            name, [](In inner, Args args) { return convert(inner, {{&tensorOf(inner, args)}, args.keywords}); });
    }
    return fromTable(in, kTensorMethods, name);
}

}  // namespace tileplan::py
