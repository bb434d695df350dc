#include "planner_core/frontend/python_kernel/script.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/bytes.h"
#include "planner_core/frontend/python_kernel/annotations/recorder.h"
#include "planner_core/frontend/python_kernel/common_intrinsics.h"
#include "planner_core/frontend/python_kernel/effect_log.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

/// Whether a macro takes this name by reference, as in `dst: T.Ref`.
bool isReference(const py::Function* function, const Node& target) {
    return function != nullptr && std::ranges::any_of(function->node->items, [&](const Node* parameter) {
               return parameter->name == target.name && parameter->other != nullptr &&
                      parameter->other->source().ends_with("Ref");
           });
}

/// In a launch, TileLang makes an int of an int32 constant that is bound to a name.
Value boundValue(Value value) {
    return value.immediate() == py::Immediate::Int32 ? value.marked(py::Immediate::No) : value;
}

/// Of a lone list of integers, where numpy's does not wrap around.
std::optional<Value> productOf(const py::Arguments& args) {
    const auto items = args.values().size() == 1 && args.get(0) ? args.get(0)->asItems() : std::nullopt;
    std::optional<std::int64_t> product = items && !items->empty() ? std::optional<std::int64_t>(1) : std::nullopt;
    for (const Value item : items.value_or(std::span<const Value>())) {
        product =
            product && item.is(py::Type::Int) && item.asInt() ? checkedMultiply(*product, *item.asInt()) : std::nullopt;
    }
    return product ? std::optional(Value::integer(*product)) : std::nullopt;
}

Value outputOf(py::Interpreter& in, const py::Function& function, Value index) {
    const auto count = std::ssize(function.node->items);
    const std::int64_t position = index.asInt().value_or(count);
    const auto declared =
        position >= -count && position < count ? in.annotation(function, (position + count) % count) : std::nullopt;
    const auto* buffer = declared.value_or(Value()).as<Buffer>();
    const auto type = buffer != nullptr ? dataTypeOf(buffer->dtype) : std::nullopt;
    if (!type || buffer->rankUnknown) {
        return in.unknown("a kernel's result");
    }
    std::vector<Value> shape = buffer->shape;
    std::ranges::replace_if(shape, &Value::isRunTime, in.unknown("an extent of a kernel's result"));
    return in.tensor(std::move(shape), type->name);
}

}  // namespace

std::optional<Value> PrimFunc::attribute(py::Interpreter& in, std::string_view name) {
    if (!name.starts_with("with_attr") && name != "without_attr") {
        return std::nullopt;
    }
    return in.function(in.keep(name), [this](py::Interpreter&, const py::Arguments&) -> Value { return this; });
}

std::optional<Value> PrimFunc::call(py::Interpreter& in, const py::Arguments& /*args*/) {
    std::vector<Value> results;
    for (const auto items = outputs.asItems().value_or(std::span(&outputs, 1)); const Value index : items) {
        results.push_back(outputOf(in, *function, index));
    }
    return results.size() == 1 ? results.front() : in.list(std::move(results));
}

Script::Script(const Outline& outline, py::Options options)
    : outline_(outline), in_(*this, std::move(options)), walk_(in_, *this) {}

void Script::keepEffects(EffectLog& log) {
    effectLog_ = &log;
    log.start(in_);
}

PrimFunc* Script::primFunc(py::Function& function) {
    markDeviceCode(function);
    configureFromCallers(function);
    auto* kernel = in_.make<PrimFunc>();
    kernel->function = &function;
    return kernel;
}

Value Script::constant(std::string_view name) {
    return in_.unknown(Message("T.const(\"{}\")", name), std::string(name));
}

void Script::compile(PrimFunc& kernel, const py::Arguments& args) {
    kernel.outputs = args.get(0, "out_idx").value_or(kernel.outputs);
    if (const Node* root = outermostFunction(*kernel.function->node)) {
        configured(*root, passConfigsOf(in_, args));
    }
}

std::optional<Value> Script::importModule(py::Interpreter& in, std::string_view name) {
    const std::string_view package = name.substr(0, name.find('.'));
    if (const auto own = outline_.dialect->importModule(walk_, name);
        own || (package != "tilelang" && package != "tvm")) {
        return own;
    }
    py::Module* module = in.module(std::string(name));
    module->provide = [this, module](py::Interpreter&, std::string_view attribute) -> std::optional<Value> {
        return libraryObject(*this, library_, fmt::format("{}.{}", module->name, attribute));
    };
    if (outline_.hasStarImport && name.ends_with(".language")) {
        for (const std::string_view word : outline_.dialect->vocabulary().words()) {
            const std::string_view first = word.substr(0, word.find('.'));
            module->scope.variables.set(first, module->provide(in, first));
        }
    }
    return module;
}

std::optional<Value> Script::enterLoop(py::Interpreter& /*in*/, const Node& loop, Value iterable) {
    return enterDeviceLoop(walk_, loop, iterable, iterable.is(py::Type::Range) && inDeviceCode());
}

void Script::leaveLoop(py::Interpreter& /*in*/, const Node& /*loop*/) {
    walk_.closeScope();
}

void Script::enterBranch(py::Interpreter& /*in*/, const py::Guard& guard) {
    if (walk_.launch() == nullptr) {
        return;
    }
    const py::Taint taint = taintOf(guard.condition);
    const bool loops = guard.node->kind == NodeKind::While && (taint & kOnDevice) != 0 && guard.holds;
    walk_.openScope({.kind = loops ? TraceScope::Kind::Loop : TraceScope::Kind::Branch,
                     .node = guard.node,
                     .label = loops         ? "while"
                              : guard.holds ? "if"
                                            : "else",
                     .taint = taint,
                     .condition = guard.condition,
                     .holds = guard.holds,
                     .branch = guard.id});
}

void Script::leaveBranch(py::Interpreter& /*in*/, const py::Guard& /*guard*/) {
    walk_.closeScope();
}

Value Script::assign(py::Interpreter& in, const Node& target, std::optional<Value> previous, Value value) {
    if (walk_.launch() == nullptr) {
        return value;
    }
    const Buffer* buffer = value.is(py::Type::Native) ? value.as<Buffer>() : nullptr;
    const std::optional<Part> part = buffer == nullptr || buffer->isVariable() ? partOf(value) : std::nullopt;
    const bool isLoad = part && part->isElement() && (buffer == nullptr || !buffer->name.empty());
    if (target.kind == NodeKind::Name && (isLoad || value.isNumber() || value.isOpaque()) && inDeviceCode()) {
        const std::optional<Part> held = partOf(previous.value_or(Value()));
        const bool isLoopTarget = target.statement()->kind == NodeKind::For;
        if (held && !isLoopTarget && !walk_.isStale(*held->buffer) &&
            (held->buffer->isVariable() || isReference(in.frame().function, target))) {
            walk_.store(*held, value);
            return *previous;
        }
        if (isLoad || (value.isRunTime() && !isLoopTarget)) {
            return walk_.bind(target, walk_.number(value));
        }
        value = target.statement()->kind == NodeKind::AugAssign ? value : boundValue(value);
    }
    walk_.noteAssignment(target, value);
    return value;
}

std::optional<Value> Script::intercept(py::Interpreter& in, py::Function& function, const py::Arguments& args) {
    if (walk_.launch() == nullptr || !isDeviceCode(*function.node) ||
        std::ranges::count(args.values(), py::Immediate::Int32, &Value::immediate) == 0) {
        return std::nullopt;
    }
    py::Arguments bound = args;
    std::ranges::transform(bound.positional, bound.positional.begin(), boundValue);
    for (auto& keyword : bound.keywords) {
        keyword.second = boundValue(keyword.second);
    }
    return in.call(&function, bound);
}

void Script::executed(py::Interpreter& in, const Node& statement) {
    if (const Launch* launch = walk_.launch()) {
        launch->recorder->executed(in, statement);
        if (statement.kind == NodeKind::Break) {
            walk_.noteBreak(&statement);
        }
    } else if (effectLog_ != nullptr && statement.kind == NodeKind::With && !walk_.launches().empty() &&
               statement.contains(*walk_.launches().back().scopes.front().node)) {
        effectLog_->launched(in);
    }
}

void Script::defined(py::Interpreter& /*in*/, py::Function& function, Value /*decorated*/) {
    functions_[function.node] = &function;
}

/// A plain number stands in for a constant of the compiler's, such as `T.ceildiv(9, 2)` or a tensor's extent.
std::optional<Value> Script::numberAttribute(py::Interpreter& in, Value number, std::string_view name) {
    static const auto kOfExpressions = splitWords("astype dtype equal same_as");
    if (name == "value") {
        return number.marked(py::Immediate::No);
    }
    // Not for `hasattr(x, "dtype")`, by which a helper tells a number from a tensor.
    const bool isWritten = in.currentNode() != nullptr && in.currentNode()->kind == NodeKind::Attribute;
    return isWritten && std::ranges::count(kOfExpressions, name) > 0 ? std::optional(walk_.runTime()) : std::nullopt;
}

std::optional<Value> Script::callUnknown(py::Interpreter& in, const py::Opaque& callee, const py::Arguments& args) {
    if (effectLog_ != nullptr) {
        effectLog_->called(in, callee.path, args);
    }
    if (callee.path == "pytest.mark.parametrize") {
        return in.function("parametrize", [this, args](py::Interpreter&, const py::Arguments& applied) {
            const Value target = applied.get(0).value_or(Value());
            if (const auto* test = target.as<py::Function>()) {
                decorations(*test).parametrize.push_back(args);
            }
            return target;
        });
    }
    if (callee.path == "pytest.param") {
        return args.positional.size() == 1 ? args.positional.front() : in.tuple(args.positional);
    }
    const Node* site = in.currentCall();
    if ((callee.path == "tqdm.tqdm" || callee.path == "tqdm.auto.tqdm") && args.get(0) && site != nullptr &&
        site->parent->kind == NodeKind::For) {
        return args.get(0);
    }
    if (const auto product = callee.path == "numpy.prod" ? productOf(args) : std::nullopt) {
        return product;
    }
    // A decorator that we cannot see is taken to leave a kernel or a test as it is, so that their calls are followed.
    const auto* decorated = args.positional.size() == 1 ? args.positional.front().as<py::Function>() : nullptr;
    if (decorated != nullptr && std::ranges::count(decorated->node->extra, site) > 0 && walk_.launch() == nullptr) {
        const bool wrapsKernel = outline_.builders.contains(decorated->node) ||
                                 ignoresUnknownDecorators(*decorated->node) || callee.path.starts_with("pytest");
        return wrapsKernel ? std::optional(args.positional.front()) : std::nullopt;
    }
    const auto known = outline_.dialect->callUnknown(walk_, callee, args);
    return known ? known : walk_.callUnknown(callee.path, args);
}

py::Function* Script::functionOf(const Node* definition) const {
    const auto found = functions_.find(definition);
    return found == functions_.end() ? nullptr : found->second;
}

Value Script::build(py::Function& function, std::span<const Value> parameters) {
    configureFromCallers(function);
    const Value result = in_.invoke(function, parameters);
    if (auto* kernel = result.as<PrimFunc>()) {
        compile(*kernel, decorations(function).jit);
    }
    return result;
}

Value Script::missingArgument(const Node& parameter) {
    if (parameter.passing == py::Passing::Star) {
        return in_.tuple({});
    }
    return parameter.passing == py::Passing::DoubleStar ? in_.dict()
                                                        : in_.unknown(Message("the parameter {}", parameter.name.text));
}

bool Script::inDeviceCode() const {
    const py::Function* function = walk_.launch() == nullptr ? nullptr : in_.frame().function;
    for (const Node* node = function != nullptr ? function->node : nullptr; node != nullptr;
         node = node->enclosing(NodeKind::FunctionDef)) {
        if (deviceCode_.contains(node)) {
            return true;
        }
    }
    return false;
}

void Script::configureFromCallers(const py::Function& function) {
    const Node* root = outermostFunction(*function.node);
    if (root == nullptr) {
        return;
    }
    configured(*root, passConfigsOf(in_, decorations(function).jit));
    for (const py::Frame* frame : in_.frames()) {
        if (frame->function != nullptr) {
            configured(*root, passConfigsOf(in_, decorations(*frame->function).jit));
        }
    }
}

}  // namespace tileplan::pykernel
