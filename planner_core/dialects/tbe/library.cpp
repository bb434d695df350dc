#include "planner_core/dialects/tbe/library.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/strings.h"
#include "planner_core/dialects/tbe/dialect.h"
#include "planner_core/dialects/tbe/shape_helpers.h"
#include "planner_core/frontend/python/text.h"
#include "planner_core/frontend/python_kernel/script.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::tbe {
namespace {

using py::Arguments;
using py::Value;
using pykernel::Buffer;
using pykernel::Walk;

struct MemoryScope {
    std::string_view constant;
    std::string_view text;
    std::string_view pool;
    /// What get_soc_spec() and getParams() call its size.
    std::string_view sizeKey;
    std::string_view olderSizeKey;
};

constexpr MemoryScope kScopes[] = {
    {"scope_ubuf", "local.UB", "UB", "UB_SIZE", "Unified_Buffer"},
    {"scope_cbuf", "local.L1", "L1", "L1_SIZE", "L1_Buffer"},
    {"scope_cbuf_fusion", "local.L1_Fusion", "L1"},
    {"scope_ca", "local.L0A", "L0A", "L0A_SIZE", "L0A_Buffer"},
    {"scope_cb", "local.L0B", "L0B", "L0B_SIZE", "L0B_Buffer"},
    {"scope_cc", "local.L0C", "L0C", "L0C_SIZE", "L0C_Buffer"},
    {"scope_bt", "local.BT", "BT"},
    {"scope_reg", "local.REG"},
    {"scope_gm", "global"},
};

constexpr std::pair<std::string_view, int> kConstants[] = {
    {"VECTOR_INST_BLOCK_WIDTH", 256},
    {"VECTOR_INST_BLOCK_NUM", 8},
    {"VECTOR_INST_MAX_REPEAT_TIMES", 255},
    {"ELEMENTS_VECTOR_OP_FP16", 128},
    {"C0_SIZE", 16},
    {"BLOCK_IN", 16},
    {"BLOCK_OUT", 16},
    {"BLOCK_REDUCE", 16},
    {"BLOCK_REDUCE_INT8", 32},
};

/// Releases have moved their functions about, so each of these modules has them all.
constexpr std::string_view kPackages[] = {"te", "tbe", "tvm", "topi"};
constexpr std::string_view kModules[] = {
    "tvm",        "te",     "tir",   "ir_builder", "platform",      "platform_info",
    "cce_conf",   "common", "lang",  "cce",        "cce_params",    "cce_intrin",
    "te_compute", "util",   "utils", "shape_util", "irbuilder_api", "op_utils"};

Value required(py::Interpreter& in, const Arguments& args, std::size_t index, std::string_view name) {
    const auto value = args.get(index, name);
    if (!value && args.rest == nullptr) {
        in.raise("TypeError", Message("missing required argument '{}'", name));
    }
    return value ? *value : args.rest;
}

Value unknownCall(py::Interpreter& in) {
    return in.unknown(in.currentCall() != nullptr ? Message::verbatim(py::abridged(in.currentCall()->source()))
                                                  : "a call");
}

/// `allocate(dtype, shape, name, scope)`, whose arguments start at `first`.
Value allocate(Walk& walk, const Arguments& args, std::size_t first) {
    py::Interpreter& in = walk.in();
    const Value scope = args.get(first + 3, "scope").value_or(args.rest != nullptr ? Value(args.rest) : Value());
    if (scope.isOpaque()) {
        walk.addGap({in.currentCall(), "the scope of an allocation is not known", scope});
    } else if (!scope.isNone() && std::ranges::count(kScopes, scope.asString(), &MemoryScope::text) == 0) {
        walk.addGap({in.currentCall(),
                     Message("the scope {} is not known to tileplan, so this buffer is not shown", in.repr(scope))});
    }
    return walk.allocate({walk, in, "allocate", args}, required(in, args, first + 1, "shape"),
                         required(in, args, first, "dtype"), std::string(scope.asString().value_or("global")));
}

/// `with ib.for_range(...) as i`, `with ib.if_scope(...)`. Python runs such a block once, whatever the device does.
struct Block final : py::Native {
    explicit Block(Value entered) : index(entered) {}
    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "a block of the IR"; }
    Value enter(py::Interpreter& /*in*/) override { return index; }

    Value index;
};

/// `tvm.const(value, dtype)`, which counts as its number.
struct Constant final : py::Native {
    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "a constant of the IR"; }
    std::optional<Value> attribute(py::Interpreter& in, std::string_view name) override {
        if (name == "value") {
            return payload;
        }
        return name == "dtype" && dtype ? *dtype : in.unknown(Message("the {} of a constant", name));
    }

    std::optional<Value> dtype;
};

/// `tvm.ir_builder.create()`
class Builder final : public py::Native {
public:
    explicit Builder(Walk& walk) : walk_(walk) {}
    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "an IR builder"; }

    std::optional<Value> attribute(py::Interpreter& in, std::string_view name) override {
        if (name == "allocate") {
            // Unknown code that is handed this method can allocate, too.
            const Value method =
                in.function(name, [this](py::Interpreter&, const Arguments& args) { return allocate(walk_, args, 0); });
            method.object()->captured = in.tuple({this}).object();
            return method;
        }
        if (name == "scope_attr") {
            return in.function(name, [this](py::Interpreter& inner, const Arguments& args) {
                const Value key = args.get(1, "attr_key").value_or(Value());
                if (key.asString().value_or("double_buffer_scope") == "double_buffer_scope") {
                    walk_.addGap({inner.currentCall(), "this attribute may make the compiler double a buffer"});
                }
                return Value();
            });
        }
        if (name == "for_range" || name.ends_with("_scope")) {
            return in.function(
                name, [this](py::Interpreter& inner, const Arguments&) { return inner.make<Block>(walk_.runTime()); });
        }
        return std::nullopt;
    }

private:
    Walk& walk_;
};

/// A builder that is made while another is at work adds to that one's launch.
Value create(Walk& walk, const Arguments& args) {
    py::Interpreter& in = walk.in();
    if (const pykernel::Launch* launch = walk.launch()) {
        const py::Node* owner = launch->scopes.front().node->enclosing(py::NodeKind::FunctionDef);
        const auto isOwner = [&](const py::Frame* frame) {
            return frame->function != nullptr && frame->function->node == owner;
        };
        if (in.frames().empty() || std::ranges::none_of(in.frames().first(in.frames().size() - 1), isOwner)) {
            walk.endLaunch();
        }
    }
    if (walk.launch() == nullptr) {
        walk.beginLaunch("ir_builder", walk.site(), args);
    }
    return in.make<Builder>(walk);
}

Value globalTensor(Walk& walk, const Arguments& args) {
    const Value dtype = args.get(1, "dtype").value_or(Value());
    return walk.view(nullptr, required(walk.in(), args, 0, "shape"),
                     dtype.isNone() ? walk.in().string("float32") : dtype);
}

/// A buffer that is declared over an allocation is that allocation.
Value declareBuffer(Walk& walk, const Arguments& args) {
    Buffer* data = pykernel::bufferOf(args.get(3, "data").value_or(Value()));
    return data != nullptr ? data : globalTensor(walk, args);
}

/// The outputs of a `tvm.extern`, where it is not known how many there are. They are all alike.
struct Outputs final : py::Native {
    explicit Outputs(Value output) : each(output) {}

    std::string describe() const override { return phrase().text(); }
    Message phrase() const override { return "the outputs of tvm.extern"; }
    std::optional<Value> item(py::Interpreter& /*in*/, Value index) override {
        return index.is(py::Type::Slice) ? Value(this) : each;
    }
    std::optional<Value> attribute(py::Interpreter& in, std::string_view name) override {
        return in.attribute(each, name);
    }

    Value each;
};

/// `in_buffers` or `out_buffers` as a list; nothing if the call leaves them out.
std::optional<Value> declaredBuffers(py::Interpreter& in, const Arguments& args, std::size_t index,
                                     std::string_view name) {
    const Value given = args.get(index, name).value_or(Value());
    if (given.isNone()) {
        return std::nullopt;
    }
    return given.is(py::Type::Native) ? in.list({given}) : given;
}

/// The tensors that `shape`, which is one shape or a list of them, and `dtype` describe.
Value outputsOf(Walk& walk, Value shape, Value dtype) {
    py::Interpreter& in = walk.in();
    const std::vector<Value> items = shape.asItems() ? py::contentsOf(shape) : std::vector<Value>();
    // An unknown may be a whole shape, unless it came from arithmetic.
    const auto mayBeShape = [](Value item) {
        return item.asItems() || (item.isUnknown() && item.as<py::Opaque>()->op == py::Op::None);
    };
    const bool mayBeSeveral = shape.isUnknown() || (!items.empty() && std::ranges::all_of(items, mayBeShape));
    std::vector<Value> shapes{shape};
    if (mayBeSeveral && dtype.asItems() && dtype.asItems()->size() > 1) {
        shapes = items;
        shapes.resize(dtype.asItems()->size(), shape);
    } else if (mayBeSeveral && (items.size() == 1 || !std::ranges::all_of(items, &Value::isUnknown))) {
        shapes = items;
    } else if (mayBeSeveral && !dtype.asItems()) {
        return in.make<Outputs>(walk.view(nullptr, items.empty() ? shape : *in.derive(items), dtype));
    }
    std::vector<Value> outputs;
    outputs.reserve(shapes.size());
    for (const Value one : shapes) {
        outputs.emplace_back(
            walk.view(nullptr, one, dtype.asItems() ? in.item(dtype, Value::integer(outputs.size())) : dtype));
    }
    return in.list(std::move(outputs));
}

/// `tvm.extern(shapes, inputs, fcompute)` calls `fcompute(inputs, outputs)`, which builds the IR.
Value external(Walk& walk, const Arguments& args) {
    py::Interpreter& in = walk.in();
    const Value inputs = declaredBuffers(in, args, 5, "in_buffers").value_or(required(in, args, 1, "inputs"));
    std::optional<Value> outputs = declaredBuffers(in, args, 6, "out_buffers");
    if (!outputs) {
        const Value dtype = args.get(4, "dtype").value_or(Value());
        outputs = outputsOf(walk, required(in, args, 0, "shape"),
                            dtype.isNone() ? in.attribute(in.item(inputs, Value::integer(0)), "dtype") : dtype);
        // Shapes and types are paired, so the name of one type gives one output.
        if (dtype.asString()) {
            outputs = in.list({in.item(*outputs, Value::integer(0))});
        }
    }
    in.call(required(in, args, 2, "fcompute"), {{inputs, *outputs}});
    walk.endLaunch();
    const auto items = outputs->asItems();
    return items && items->size() == 1 ? items->front() : *outputs;
}

/// Only the pools' sizes are known; the number of cores, for one, differs among chips of one target.
Value specification(Walk& walk, const Arguments& args) {
    const std::string_view key = args.get(0).value_or(Value()).asString().value_or("");
    const auto* scope = std::ranges::find_if(kScopes, [&](const MemoryScope& one) {
        return !key.empty() && (one.sizeKey == key || one.olderSizeKey == key);
    });
    if (key == kCores || key == "Device_core_num") {
        return walk.in().unknown("the number of cores", std::string(kCores));
    }
    const std::string target = chooseTarget(tbeDialect().name(), tbeDialect().targets(), walk.script().target());
    if (scope == std::end(kScopes) || !isCapacityKnown(target, scope->pool)) {
        return unknownCall(walk.in());
    }
    const std::vector<Pool> pools = tbeDialect().pools(target, false);
    return Value::integer(std::ranges::find(pools, scope->pool, &Pool::name)->capacity);
}

Value bitLength(Walk& walk, const Arguments& args) {
    const Value dtype = required(walk.in(), args, 0, "dtype");
    if (const auto type = pykernel::dataTypeOf(dtype)) {
        return Value::integer(type->bits);
    }
    return dtype.isOpaque() ? dtype : unknownCall(walk.in());
}

template <py::Op kKeepsFirst>
Value extreme(Walk& walk, const Arguments& args) {
    if (args.positional.size() != 2) {
        return unknownCall(walk.in());
    }
    const Value first = walk.in().binary(kKeepsFirst, args.positional[0], args.positional[1]);
    return first.isIntegral() ? args.positional[first.wide() != 0 ? 0 : 1] : first;
}

Value firstArgument(Walk& walk, const Arguments& args) {
    return required(walk.in(), args, 0, "value");
}
Value makeConstant(Walk& walk, const Arguments& args) {
    const Value value = firstArgument(walk, args);
    if (!value.isNumber()) {
        return value;
    }
    auto* constant = walk.in().make<Constant>();
    constant->payload = value;
    constant->dtype = args.get(1, "dtype");
    return constant;
}

Value onDevice(Walk& walk, const Arguments& /*args*/) {
    return walk.runTime();
}

constexpr std::pair<std::string_view, Value (*)(Walk&, const Arguments&)> kFunctions[] = {
    {"create", create},
    {"extern", external},
    {"placeholder", globalTensor},
    {"decl_buffer", declareBuffer},
    {"ib_new_alloc", [](Walk& walk, const Arguments& args) { return allocate(walk, args, 1); }},
    {"get_soc_spec", specification},
    {"getParams", specification},
    {"CceProductParams", [](Walk& walk, const Arguments&) { return *importModule(walk, "te.platform"); }},
    {"get_bit_len", bitLength},
    {"const", makeConstant},
    {"convert", firstArgument},
    {"shape_to_list", firstArgument},
    {"min", extreme<py::Op::LtE>},
    {"max", extreme<py::Op::GtE>},
    {"thread_axis", onDevice},
    {"call_extern", onDevice},
};

std::optional<Value> attributeOf(Walk& walk, std::string_view name) {
    py::Interpreter& in = walk.in();
    for (const MemoryScope& scope : kScopes) {
        if (name == scope.constant || name == scope.sizeKey) {
            return in.string(std::string(name == scope.constant ? scope.text : name));
        }
    }
    if (name == kCores) {
        return in.string(std::string(name));
    }
    for (const auto& [constant, number] : kConstants) {
        if (name == constant) {
            return Value::integer(number);
        }
    }
    for (const auto& [word, body] : kFunctions) {
        if (name == word) {
            return in.function(
                name, [&walk, call = body](py::Interpreter&, const Arguments& args) { return call(walk, args); });
        }
    }
    return shapeHelper(in, name);
}

bool holdsBuilder(py::Interpreter& in, std::vector<Value> pending) {
    std::set<const py::Object*> seen;
    while (!pending.empty() && pending.back().as<Builder>() == nullptr) {
        const Value value = pending.back();
        pending.pop_back();
        in.spend(1);
        if (value.object() != nullptr && seen.insert(value.object()).second) {
            std::ranges::copy(py::contentsOf(value), std::back_inserter(pending));
            pending.push_back(value.object()->captured != nullptr ? Value(value.object()->captured) : Value());
        }
    }
    return !pending.empty();
}

}  // namespace

std::optional<Value> importModule(Walk& walk, std::string_view name) {
    const std::size_t lastDot = name.rfind('.');
    if (std::ranges::count(kPackages, name.substr(0, name.find('.'))) == 0 ||
        (lastDot != std::string_view::npos && std::ranges::count(kModules, name.substr(lastDot + 1)) == 0)) {
        return std::nullopt;
    }
    py::Module* module = walk.in().module(std::string(name));
    module->provide = [&walk](py::Interpreter&, std::string_view attribute) { return attributeOf(walk, attribute); };
    return module;
}

Value callUnknown(Walk& walk, const py::Opaque& callee, const Arguments& args) {
    py::Interpreter& in = walk.in();

    const bool onlyEmits = containsAny(callee.path, {"irbuilder_api.kernel_", "cce_intrin_md.reset_mask_insn"});
    if (!onlyEmits && holdsBuilder(in, args.values())) {
        walk.addGap({in.currentCall(),
                     Message("{} cannot be read, and is given the builder, so it may allocate",
                             callee.path.empty() ? callee.origins.front()->what : Message::verbatim(callee.path))});
    }
    return unknownCall(in);
}

std::string_view poolOfScope(std::string_view scope) {
    const auto* found = std::ranges::find(kScopes, scope, &MemoryScope::text);
    return found != std::end(kScopes) ? found->pool : "";
}

}  // namespace tileplan::tbe
