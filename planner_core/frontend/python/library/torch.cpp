#include <algorithm>

#include "planner_core/frontend/python/library/tensor.h"

// The torch module: dtypes, and the functions that make tensors.
namespace tileplan::py {
namespace {

struct DtypeEntry {
    std::string_view key;
    int bytes;
    std::string_view alias;
};

constexpr std::string_view kPrefix = "torch.";
constexpr DtypeEntry kDtypes[] = {
    {"torch.float16", 2, "half"},
    {"torch.float32", 4, "float"},
    {"torch.float64", 8, "double"},
    {"torch.bfloat16", 2},
    {"torch.int8", 1},
    {"torch.int16", 2, "short"},
    {"torch.int32", 4, "int"},
    {"torch.int64", 8, "long"},
    {"torch.uint8", 1},
    {"torch.uint16", 2},
    {"torch.uint32", 4},
    {"torch.uint64", 8},
    {"torch.bool", 1},
    {"torch.float8_e4m3fn", 1},
    {"torch.float8_e4m3fnuz", 1},
    {"torch.float8_e5m2", 1},
    {"torch.float8_e8m0fnu", 1},
    {"torch.float4_e2m1fn_x2", 1},
    {"torch.complex64", 8, "cfloat"},
};

/// torch.Tensor or torch.dtype.
template <class T>
class TorchClass final : public Native {
public:
    explicit TorchClass(std::string_view name) : name_(name) {}
    std::string describe() const override { return "torch." + name_; }
    std::optional<bool> hasInstance(Value value) const override {
        return value.isUnknown() ? std::nullopt : std::optional(value.as<T>() != nullptr);
    }

private:
    std::string name_;
};

Value defaultDtype(In in) {
    return once(in, "torch.default", [&] { return torchDtype(in, "float32"); });
}

Value dtypeOr(Args args, Value fallback) {
    return givenArgument(args, args.positional.size(), "dtype").value_or(fallback);
}

Value dtypeOfNumber(In in, Value number) {
    number = needKnown(in, number);
    return number.isIntegral() ? torchDtype(in, number.is(Type::Bool) ? "bool" : "int64") : defaultDtype(in);
}

Value filled(In in, Args args) {
    return makeTensor(in, shapeArguments(in, args, 0), dtypeOr(args, defaultDtype(in)));
}

Value like(In in, Args args) {
    const Value model = needArgument(in, args, 0, "input");
    return makeTensor(in, collect(in, in.attribute(model, "shape")), dtypeOr(args, in.attribute(model, "dtype")));
}

Value fromData(In in, Args args) {
    constexpr std::size_t kMostDimensions = 64;
    Value data = needArgument(in, args, 0, "data");
    if (data.as<Tensor>() != nullptr) {
        return like(in, args);
    }
    std::vector<Value> shape;
    while (data.asItems() && shape.size() < kMostDimensions) {
        shape.push_back(Value::integer(data.asItems()->size()));
        data = data.asItems()->empty() ? Value::real(0) : data.asItems()->front();
    }
    const Value dtype = dtypeOfNumber(in, data);
    return makeTensor(in, std::move(shape), dtypeOr(args, dtype));
}

Value arange(In in, Args args) {
    const bool fromZero = args.positional.size() < 2;
    const Value start = fromZero ? Value::integer(0) : args.positional[0];
    const Value span = in.binary(Op::Sub, needArgument(in, args, fromZero ? 0 : 1, "end"), start);
    const Value steps = in.binary(Op::Div, span, args.get(2, "step").value_or(Value::integer(1)));
    return makeTensor(in, {callWith(in, *mathAttribute(in, "ceil"), {steps})},
                      dtypeOr(args, span.is(Type::Float) ? defaultDtype(in) : torchDtype(in, "int64")));
}

constexpr TableEntry kTorchFunctions[] = {
    {"empty", filled},
    {"zeros", filled},
    {"ones", filled},
    {"rand", filled},
    {"randn", filled},
    {"empty_like", like},
    {"zeros_like", like},
    {"ones_like", like},
    {"full_like", like},
    {"rand_like", like},
    {"randn_like", like},
    {"randint_like", like},
    {"tensor", fromData},
    {"as_tensor", fromData},
    {"arange", arange},
    {"full",
     [](In in, Args args) -> Value {
         const Value fill = needArgument(in, args, 1, "fill_value");
         return makeTensor(in, collect(in, needArgument(in, args, 0, "size")),
                           dtypeOr(args, fill.isOpaque() ? fill : dtypeOfNumber(in, fill)));
     }},
    {"randint",
     [](In in, Args args) -> Value {
         const std::size_t last = std::max<std::size_t>(args.positional.size(), 1) - 1;
         return makeTensor(in, shapeArguments(in, args, last), dtypeOr(args, torchDtype(in, "int64")));
     }},
    {"randperm",
     [](In in, Args args) -> Value {
         return makeTensor(in, {needArgument(in, args, 0, "n")}, dtypeOr(args, torchDtype(in, "int64")));
     }},
    {"eye",
     [](In in, Args args) -> Value {
         const Value rows = needArgument(in, args, 0, "n");
         return makeTensor(in, {rows, args.get(1, "m").value_or(rows)}, dtypeOr(args, defaultDtype(in)));
     }},
    {"Size", [](In in, Args args) { return in.tuple(collect(in, needArgument(in, args, 0))); }},
    {"is_tensor",
     [](In in, Args args) {
         return Value::boolean(isInstance(in, needArgument(in, args, 0), *torchAttribute(in, "Tensor")));
     }},
    {"get_default_dtype", [](In in, Args) { return defaultDtype(in); }},
    {"set_default_dtype",
     [](In in, Args args) {
         in.state().builtins.set("torch.default", needArgument(in, args, 0));
         return Value();
     }},
    {"manual_seed", nothing},
    {"set_default_device", nothing},
    {"set_printoptions", nothing},
    {"compile", neutralDecorator},
};

/// torch.no_grad() and its like, as a context or a decorator.
struct Mode final : Native {
    std::string describe() const override { return "<torch mode>"; }
    std::optional<Value> call(In /*in*/, Args args) override {
        return args.get(0) && args.get(0)->type() >= Type::Function ? args.get(0) : Value(this);
    }
};

constexpr TableEntry kModuleMethods[] = {
    {"__init__", nothing},
    {"__call__",
     [](In in, Args args) { return in.call(in.attribute(args.positional[0], "forward"), argumentsFrom(args, 1)); }},
    {"to", identity},
    {"npu", identity},
    {"eval", identity},
};

Value applyFunction(In in, Args args) {
    Arguments forwarded = args;
    const Value cls = needArgument(in, args, 0);
    forwarded.positional.at(0) = in.unknown("an autograd context");
    return in.call(in.attribute(cls, "forward"), forwarded);
}

}  // namespace

TorchDtype* torchDtype(In in, std::string_view name) {
    for (const DtypeEntry& entry : kDtypes) {
        if (entry.key.substr(kPrefix.size()) == name || (entry.alias == name && !name.empty())) {
            return once(in, entry.key,
                        [&] {
                            auto* dtype = in.make<TorchDtype>();
                            dtype->name = entry.key.substr(kPrefix.size());
                            dtype->bytes = entry.bytes;
                            return dtype;
                        })
                .as<TorchDtype>();
        }
    }
    return nullptr;
}

std::optional<Value> TorchDtype::attribute(Interpreter& /*in*/, std::string_view wanted) {
    if (wanted == "is_floating_point") {
        return Value::boolean(name.find("float") != std::string::npos);
    }
    return wanted == "itemsize" ? std::optional(Value::integer(bytes)) : std::nullopt;
}

Tensor* Interpreter::tensor(std::vector<Value> shape, std::string_view dtype) {
    TorchDtype* known = torchDtype(*this, dtype);
    return makeTensor(*this, std::move(shape),
                      known != nullptr ? Value(known) : unknown({"the dtype {}", std::string(dtype)}));
}

std::optional<Value> torchAttribute(In in, std::string_view name) {
    if (TorchDtype* dtype = torchDtype(in, name)) {
        return dtype;
    }
    if (name == "Tensor") {
        return in.make<TorchClass<Tensor>>(name);
    }
    if (name == "dtype") {
        return in.make<TorchClass<TorchDtype>>(name);
    }
    if (name == "no_grad" || name == "inference_mode" || name == "enable_grad") {
        return in.make<Mode>();
    }
    const auto function = fromTable(in, kTorchFunctions, name);
    return function ? function : tensorFunction(in, name);
}

std::optional<Value> torchNnAttribute(In in, std::string_view name) {
    if (name == "Parameter") {
        return in.function(name, identity);
    }
    if (name != "Module") {
        return std::nullopt;
    }
    Class* cls = libraryClass(in, "torch.nn.Module", kModuleMethods);
    cls->open = cls->inert = true;
    return cls;
}

std::optional<Value> torchAutogradAttribute(In in, std::string_view name) {
    if (name != "Function") {
        return std::nullopt;
    }
    Class* cls = libraryClass(in, "torch.autograd.Function");
    cls->open = cls->inert = true;
    cls->attributes.set("apply",
                        in.make<Descriptor>(Descriptor::Kind::ClassMethod, in.function("apply", applyFunction)));
    return cls;
}

}  // namespace tileplan::py
