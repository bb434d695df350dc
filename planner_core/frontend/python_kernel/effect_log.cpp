#include "planner_core/frontend/python_kernel/effect_log.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/annotation_map.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::Value;

/// How much of one value is compared.
constexpr int kMostShownParts = 2000;
constexpr int kDeepestShown = 12;

/// One that an annotation may take. Whether other code reads it shows in what that code does.
bool isMapOfBuffers(Value value) {
    return value.is(py::Type::Dict) && std::ranges::all_of(value.as<py::Dict>()->entries, [](const auto& entry) {
               return bufferOf(entry.key) != nullptr;
           });
}

bool isData(Value value) {
    return value.type() < py::Type::Function || value.is(py::Type::Instance) || value.isOpaque();
}

}  // namespace

void EffectLog::start(py::Interpreter& in) {
    in_ = &in;
    // An Interpreter has one object for each built-in.
    in.evaluate("print", in.newScope()).as<py::Builtin>()->call = [this](py::Interpreter& running,
                                                                         const py::Arguments& args) {
        called(running, "print", args);
        return Value();
    };
}

void EffectLog::called(py::Interpreter& in, std::string_view callee, const py::Arguments& args) {
    const Node* call = in.currentCall();
    add(call, fmt::format("{}({})", callee.empty() && call != nullptr ? call->calleeName() : callee, show(args)));
}

void EffectLog::launched(py::Interpreter& in) {
    for (const py::Frame* frame : in.frames()) {
        for (const py::Scope* scope = &in.retain(*frame->scope); scope != nullptr; scope = scope->parent) {
            if (scope->node != nullptr && std::ranges::count(scopes_, scope) == 0) {
                scopes_.push_back(scope);
            }
        }
    }
}

void EffectLog::returned(const Node& function, Value result) {
    add(&function, "return " + show(result));
}

std::vector<Effect> EffectLog::finish(Walk& walk) {
    for (const Launch& launch : walk.launches()) {
        addLaunch(launch);
    }
    for (const py::Scope* scope : scopes_) {
        addVariables(*scope);
    }
    return std::move(effects_);
}

void EffectLog::add(const Node* node, std::string text) {
    effects_.push_back({node != nullptr ? node->position() : SourcePos(), std::move(text)});
}

void EffectLog::addLaunch(const Launch& launch) {
    for (const Allocation& allocation : launch.allocations) {
        add(allocation.buffer->call, fmt::format("T.{}({})", allocation.word, show(allocation.arguments)));
    }
    for (const Operation& operation : launch.operations) {
        std::string operands = show(operation.arguments);
        for (const Operand& operand : operands.empty() ? operation.operands : std::vector<Operand>()) {
            budget_ = kMostShownParts;
            operands += (operands.empty() ? "" : ", ") + partText(operand.part, 0);
        }
        add(operation.node, fmt::format("{}({})", operation.name, operands));
    }
    for (const Scope& scope : launch.scopes) {
        // One that holds no operation may have served an annotation alone.
        if (scope.endOperation > scope.firstOperation) {
            const std::string head = scope.condition.isNone() ? show(scope.arguments) : show(scope.condition);
            add(scope.node, fmt::format("{}({}){} around operations {} to {}", scope.label, head,
                                        scope.passes ? fmt::format(" of {} passes", *scope.passes) : "",
                                        scope.firstOperation + 1, scope.endOperation));
        }
    }
    for (const Annotation& annotation : launch.annotations) {
        for (const Entry& entry : annotations::subjectOf(annotation.word) ? std::vector<Entry>() : annotation.entries) {
            const std::string key = show(entry.key);
            add(entry.where, fmt::format("T.{}({{{}: {}}})", annotation.word, key, show(entry.value)));
        }
    }
}

void EffectLog::addVariables(const py::Scope& scope) {
    // A loop that served an annotation alone goes with it, and so do its variables, where no other code reads them.
    std::set<std::string_view> counters;
    std::map<std::string_view, const Node*> places;
    annotations::visitAssigned(*scope.node, [&](std::string_view name, const Node& statement) {
        places[name] = &statement;
        if (statement.kind == py::NodeKind::For) {
            counters.insert(name);
        }
    });
    for (const auto& [name, value] : scope.variables.entries()) {
        if (value && isData(*value) && !isMapOfBuffers(*value) && !counters.contains(name.text)) {
            const Node* place = places.try_emplace(name.text, scope.node).first->second;
            add(place, fmt::format("{} = {}", name.text, show(*value, true)));
        }
    }
}

std::string EffectLog::show(Value value, bool hidesMaps) {
    budget_ = kMostShownParts;
    hidesMaps_ = hidesMaps;
    return text(value, 0);
}

std::string EffectLog::show(const py::Arguments& args) {
    std::vector<std::string> parts;
    std::ranges::transform(args.positional, std::back_inserter(parts), [&](Value value) { return show(value); });
    for (const auto& [name, value] : args.keywords) {
        parts.push_back(fmt::format("{}={}", name, show(value)));
    }
    return join(parts, ", ");
}

std::string EffectLog::joined(std::span<const Value> values, int depth) {
    std::vector<std::string> parts;
    for (auto value = values.begin(); value != values.end() && budget_ > 0; ++value) {
        parts.push_back(text(*value, depth + 1));
    }
    return join(parts, ", ");
}

/// Unlike repr(), it runs none of the user's code, and looks into instances and run-time values.
std::string EffectLog::text(Value value, int depth) {
    if (--budget_ < 0 || depth > kDeepestShown || (hidesMaps_ && isMapOfBuffers(value))) {
        return "...";
    }
    if (const auto* opaque = value.as<py::Opaque>()) {
        return opaqueText(*opaque, depth);
    }
    if (const auto* part = value.as<PartValue>()) {
        return partText(part->part, depth);
    }
    if (const Buffer* buffer = bufferOf(value)) {
        return buffer->name.empty() ? buffer->describe() : buffer->name;
    }
    if (const auto* bounds = value.as<py::Bounds>()) {
        return fmt::format("range({})", joined(std::vector{bounds->start, bounds->stop, bounds->step}, depth));
    }
    if (value.asItems()) {
        return fmt::format("[{}]", joined(*value.asItems(), depth));
    }
    if (value.as<py::Dict>() != nullptr || value.is(py::Type::Instance)) {
        return fmt::format("{{{}}}", joined(py::contentsOf(value), depth));
    }
    return value.is(py::Type::Native) ? value.as<py::Native>()->describe() : isData(value) ? in_->repr(value) : "...";
}

std::string EffectLog::opaqueText(const py::Opaque& opaque, int depth) {
    if (opaque.op != py::Op::None) {
        const std::string left = text(opaque.left, depth + 1);
        return fmt::format("({} {} {})", left, py::spelling(opaque.op), text(opaque.right, depth + 1));
    }
    return opaque.path.empty() ? fmt::format("?{}", numbers_.try_emplace(&opaque, numbers_.size() + 1).first->second)
                               : opaque.path;
}

std::string EffectLog::partText(const Part& part, int depth) {
    std::vector<std::string> axes;
    for (const Axis& axis : part.axes) {
        axes.push_back(text(axis.start, depth + 1));
        axes.back() += axis.isIndex ? "" : " for " + text(axis.extent, depth + 1);
    }
    return fmt::format("{}[{}]", text(part.buffer, depth + 1), join(axes, ", "));
}

}  // namespace tileplan::pykernel
