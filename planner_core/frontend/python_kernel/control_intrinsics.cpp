#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/bytes.h"
#include "planner_core/frontend/python_kernel/common_intrinsics.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {
namespace {

using py::NodeKind;
using py::Value;

Scope scopeOf(const Call& call, TraceScope::Kind kind) {
    return {
        .kind = kind, .node = call.in.currentCall(), .label = fmt::format("T.{}", call.word), .arguments = call.args};
}

struct LaunchValue final : py::Native {
    LaunchValue(const Call& call, std::function<Value(Walk&)> make)
        : walk(call.walk), word(call.word), node(call.in.currentCall()), args(call.args), indices(std::move(make)) {}

    std::string describe() const override { return fmt::format("T.{}(...)", word); }
    Value enter(py::Interpreter& in) override {
        walk.beginLaunch(word, node != nullptr ? node : in.currentNode(), args);
        return indices(walk);
    }
    void exit(py::Interpreter& /*in*/) override { walk.endLaunch(); }

    Walk& walk;
    std::string_view word;
    const py::Node* node;
    py::Arguments args;
    std::function<Value(Walk&)> indices;
};

struct BlockValue final : py::Native {
    BlockValue(Walk& owner, Scope opened, Value bound) : walk(owner), scope(std::move(opened)), target(bound) {}

    std::string describe() const override { return scope.label + "(...)"; }
    Value enter(py::Interpreter& /*in*/) override {
        walk.openScope(scope);
        return target;
    }
    void exit(py::Interpreter& /*in*/) override { walk.closeScope(); }

    Walk& walk;
    Scope scope;
    Value target;
};

struct LoopAxis {
    Value start = Value::integer(0);
    Value stop;
    Value step = Value::integer(1);
};

struct LoopValue final : py::Native {
    std::string describe() const override { return scope.label + "(...)"; }
    /// Outside a `for` statement it stands for its range.
    std::optional<std::vector<Value>> elements(py::Interpreter& in) override {
        if (axes.size() != 1) {
            return std::nullopt;
        }
        return in.elements(in.make<py::Bounds>(py::Type::Range, axes[0].start, axes[0].stop, axes[0].step));
    }

    Scope scope;
    std::vector<LoopAxis> axes;
    /// Each core takes some of the passes.
    bool shared = false;
};

LoopValue* makeLoop(const Call& call) {
    auto* loop = call.in.make<LoopValue>();
    loop->scope = scopeOf(call, TraceScope::Kind::Loop);
    return loop;
}

/// `word(stop)` or `word(start, stop[, step])`
Value rangeLoop(const Call& call) {
    const auto given = [&](std::size_t index, std::string_view name) {
        return call.walk.number(call.args.get(index, name).value_or(Value()));
    };
    LoopAxis axis{given(0, "start"), given(1, "stop"), call.word == "Pipelined" ? Value() : given(2, "step")};
    if (axis.stop.isNone()) {
        std::swap(axis.start, axis.stop);
    }
    axis.start = axis.start.isNone() ? Value::integer(0) : axis.start;
    axis.step = axis.step.isNone() ? Value::integer(1) : axis.step;
    LoopValue* loop = makeLoop(call);
    loop->axes = {axis};
    return loop;
}

LoopValue* gridLoop(const Call& call, std::span<const Value> extents) {
    LoopValue* loop = makeLoop(call);
    for (const Value extent : extents) {
        loop->axes.push_back({.stop = call.walk.number(extent)});
    }
    return loop;
}

Value persistentLoop(const Call& call) {
    const Value domain = call.required(0, "domain");
    LoopValue* loop = gridLoop(call, domain.asItems().value_or(std::span(&domain, 1)));
    loop->shared = true;
    loop->scope.taint = taintOf(call.walk.number(call.args.get(2, "index").value_or(Value())));
    return loop;
}

std::optional<std::int64_t> passesOf(const LoopAxis& axis) {
    const auto start = axis.start.asInt();
    const auto stop = axis.stop.asInt();
    const py::Integer step = axis.step.asInt().value_or(0);
    if (!start || !stop || step == 0) {
        return std::nullopt;
    }
    const py::Integer span = py::Integer{*stop} - *start + step - (step > 0 ? 1 : -1);
    return Value::integer(std::max<py::Integer>(span / step, 0)).asInt();
}

Value passCountOf(py::Interpreter& in, const LoopAxis& axis) {
    if (const auto passes = passesOf(axis)) {
        return Value::integer(*passes);
    }
    const auto isNumber = [](Value value) { return value.isOpaque() || value.isIntegral(); };
    const std::int64_t step = axis.step.asInt().value_or(0);
    if (step < 1 || !isNumber(axis.start) || !isNumber(axis.stop)) {
        return {};
    }
    const Value span = axis.start.asInt() == 0 ? axis.stop : distance(in, axis.start, axis.stop);
    return step == 1 ? span
                     : in.binary(py::Op::FloorDiv, in.binary(py::Op::Add, span, Value::integer(step - 1)), axis.step);
}

Value enterLoop(Walk& walk, const py::Node& statement, const LoopValue& loop) {
    Scope scope = loop.scope;
    scope.node = &statement;
    scope.passes = loop.shared ? std::nullopt : std::optional<std::int64_t>(1);
    scope.taint |= kOnDevice;
    std::vector<Value> indices;
    for (const LoopAxis& axis : loop.axes) {
        const auto passes = passesOf(axis);
        scope.passes = scope.passes && passes ? checkedMultiply(*scope.passes, *passes) : std::nullopt;
        scope.taint |= taintOf(axis.start) | taintOf(axis.stop) | taintOf(axis.step);
        const Value pass = walk.runTime({}, scope.taint);
        scope.indices.push_back(pass);
        scope.counts.push_back(loop.shared ? Value() : passCountOf(walk.in(), axis));
        if (walk.launch() != nullptr && passes) {
            walk.launch()->domains[pass.object()] = {0, *passes};
        }
        const Value scaled = axis.step.asInt() == 1 ? pass : walk.in().binary(py::Op::Mult, pass, axis.step);
        indices.push_back(axis.start.asInt() == 0 ? scaled : walk.in().binary(py::Op::Add, axis.start, scaled));
    }
    const py::Node& target = *statement.target;
    const bool unpacks = target.kind == NodeKind::Tuple || target.kind == NodeKind::List;
    if (unpacks && indices.size() == 1 && loop.axes.front().stop.isUnknown()) {
        std::generate_n(std::back_inserter(indices), std::max<std::size_t>(target.items.size(), 1) - 1,
                        [&] { return walk.runTime({}, scope.taint); });
    }
    const Value result = indices.size() == 1 && !unpacks ? indices.front() : walk.in().tuple(indices);
    walk.openScope(std::move(scope));
    return result;
}

/// A list, a tuple or a dict that the expression stands for, or is like, without evaluating anything.
bool isPythonContainer(py::Interpreter& in, const py::Node& expression) {
    int levels = 0;
    const py::Node* root = &expression;
    for (; root->kind == NodeKind::Subscript; root = root->value) {
        ++levels;
    }
    Value value = root->kind == NodeKind::Name ? in.variable(root->name).value_or(Value()) : Value();
    for (; levels > 0; --levels) {
        const auto items = value.asItems();
        value = items && !items->empty() ? items->front() : Value();
    }
    return value.as<py::Sequence>() != nullptr || value.is(py::Type::Dict);
}

/// Whether code fills a Python container or picks from one by `index`, which only a loop that Python runs can do.
bool needsPython(py::Interpreter& in, const py::Node& node, const py::Name& index) {
    static const auto kFillers = splitWords("append extend insert update setdefault");
    const auto isIndex = [&](const py::Node& part) { return part.kind == NodeKind::Name && part.name == index; };
    in.spend(1);
    if (node.kind == NodeKind::Subscript && isPythonContainer(in, *node.value) &&
        (node.other->any(isIndex) || (node.parent->kind == NodeKind::Assign && node.parent->value != &node))) {
        return true;
    }
    if (node.kind == NodeKind::Attribute && std::ranges::find(kFillers, node.name.text) != kFillers.end() &&
        isPythonContainer(in, *node.value)) {
        return true;
    }
    return std::ranges::any_of(node.children(), [&](const py::Node* child) { return needsPython(in, *child, index); });
}

Value openArm(const Call& call) {
    Scope arm = scopeOf(call, TraceScope::Kind::Branch);
    arm.holds = call.word == "Then";
    const Scope* test = call.walk.scope();
    if (test != nullptr && test->label == "T.If") {
        arm.condition = test->condition;
        arm.branch = test->branch;
    }
    arm.taint = taintOf(arm.condition) | kOnDevice;
    return call.in.make<BlockValue>(call.walk, std::move(arm), Value());
}

Value openTest(const Call& call) {
    Scope test = scopeOf(call, TraceScope::Kind::Block);
    test.condition = call.in.truth(call.required(0, "condition"));
    test.condition = test.condition.isOpaque() ? test.condition : call.walk.runTime();
    auto* block = call.in.make<BlockValue>(call.walk, std::move(test), Value());
    // Counted down from the top, apart from the interpreter's own ids.
    block->scope.branch = ~block->serial;
    return block;
}

Value launchGrid(const Call& call) {
    return makeLaunch(call, [count = call.args.positional.size()](Walk& walk) {
        std::vector<Value> indices(count);
        std::ranges::generate(indices, [&] { return walk.runTime(); });
        return count > 1 ? walk.in().tuple(std::move(indices)) : walk.runTime();
    });
}

}  // namespace

Value makeLaunch(const Call& call, std::function<Value(Walk&)> indices) {
    return call.in.make<LaunchValue>(call, std::move(indices));
}

Value makeBlock(const Call& call, Core core, Value target) {
    Scope scope = scopeOf(call, TraceScope::Kind::Block);
    scope.core = core;
    return call.in.make<BlockValue>(call.walk, std::move(scope), target);
}

std::optional<Value> enterDeviceLoop(Walk& walk, const py::Node& loop, Value iterable, bool inDeviceCode) {
    LoopValue range;
    const LoopValue* device = iterable.is(py::Type::Native) ? iterable.as<LoopValue>() : nullptr;
    if (iterable.is(py::Type::Range) && inDeviceCode) {
        const auto* bounds = iterable.as<py::Bounds>();
        range.scope = {.kind = TraceScope::Kind::Loop,
                       .label = "range",
                       .arguments = {.positional = {bounds->start, bounds->stop}}};
        range.axes = {{bounds->start, bounds->stop, bounds->step}};
        const auto inPython = [&](const py::Node* statement) {
            return needsPython(walk.in(), *statement, loop.target->name);
        };
        device = passesOf(range.axes.front()) && std::ranges::any_of(loop.body, inPython) ? nullptr : &range;
    }
    return device != nullptr ? std::optional(enterLoop(walk, loop, *device)) : std::nullopt;
}

void defineControl(Vocabulary& vocabulary) {
    vocabulary.define("Kernel", launchGrid);
    vocabulary.define("serial Serial unroll Unroll vectorized Vectorized parallel Pipelined thread_binding", rangeLoop);
    vocabulary.define("Parallel grid", [](const Call& call) -> Value { return gridLoop(call, call.args.positional); });
    vocabulary.define("Persistent", persistentLoop);
    vocabulary.define("If", openTest);
    vocabulary.define("Then Else", openArm);
    vocabulary.block("block sblock attr");
    vocabulary.define("loop_break", [](const Call& call) {
        call.walk.noteBreak(nullptr);
        return call.walk.runTime();
    });
    vocabulary.inert("get_block_binding get_block_bindings get_thread_binding get_thread_bindings");
}

}  // namespace tileplan::pykernel
