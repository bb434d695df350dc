// The part of EntryEvaluation that finds the values of parameters.

#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python_kernel/entry_evaluation.h"
#include "planner_core/frontend/python_kernel/storages.h"

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;
using py::Value;

constexpr std::size_t kLongestDescription = 200;

bool isSelf(const Node& function, std::size_t index) {
    return index == 0 && function.parent->kind == NodeKind::ClassDef && !hasDecorator(function, "staticmethod");
}

std::optional<Value> annotationOrNothing(py::Interpreter& in, const py::Function& function, std::size_t index) {
    try {
        return in.annotation(function, index);
    } catch (const py::PythonError&) {
        return std::nullopt;
    }
}

}  // namespace

Value EntryEvaluation::constant(std::string_view name) {
    const std::string key(name);
    const py::Function* function = in().frame().function;
    if (const auto given = defines_.find(key); given != defines_.end()) {
        return declare(name, in().literal(given->second), "given");
    }
    const Argument* argument = function != nullptr ? fromCall(function->node, name) : nullptr;
    if (const auto extent = extents_.find(key); extent != extents_.end()) {
        return declare(name, Value::integer(extent->second),
                       argument != nullptr ? argument->origin : "a tensor's shape");
    }
    if (const auto value = argument != nullptr ? argument->restore(in()) : std::nullopt) {
        return declare(name, *value, argument->origin);
    }
    return declare(name, Script::constant(name), "");
}

bool EntryEvaluation::needsItsCall(const py::Function& function) const {
    for (std::size_t i = 0; i < function.node->items.size(); ++i) {
        const std::string_view name = function.node->items[i]->name.text;
        const Argument* argument = fromCall(function.node, name);
        const bool isMade = isSelf(*function.node, i) && constructorOf(*function.node) != nullptr;
        if (argument != nullptr && argument->kind == Argument::Kind::Other && !function.defaults[i] && !isMade &&
            !defines_.contains(std::string(name))) {
            return true;
        }
    }
    // The kernel may read what only the `__main__` block assigns.
    return std::ranges::any_of(callSites_.globals, [&](const std::string& name) {
        return entry_.globals.contains(name) && !function.closure->lookUp(std::string_view(name));
    });
}

std::vector<Value> EntryEvaluation::resolve(py::Function& function, const Passed& passed, bool nested) {
    const Node& definition = *function.node;
    const bool eager = isEager(definition);
    if (eager) {
        extents_ = extentsFromTensors(definition, passed);
    }
    std::vector<Value> values;
    for (std::size_t i = 0; i < definition.items.size(); ++i) {
        const Node& parameter = *definition.items[i];
        const std::optional<Value> argument = i < passed.size() ? passed[i] : std::nullopt;
        if (parameter.collects()) {
            const Argument* found = fromCall(&definition, parameter.name.text);
            const auto value = argument || found == nullptr ? argument : found->restore(in());
            values.push_back(value ? *value : missingArgument(parameter));
        } else if (isSelf(definition, i)) {
            values.push_back((nested || &definition == replayed_) && argument ? *argument
                                                                              : makeSelf(function, argument));
        } else {
            const auto onDevice = eager ? deviceArgument(function, i, argument) : std::nullopt;
            values.push_back(onDevice ? *onDevice : resolveOne(function, i, argument, nested));
        }
    }
    return values;
}

Value EntryEvaluation::resolveOne(py::Function& function, std::size_t index, std::optional<Value> passed, bool nested) {
    const std::string_view name = function.node->items[index]->name.text;
    const auto given = defines_.find(std::string(name));
    const bool isPassed = passed && !passed->isUnknown();
    if (!nested && function.node == replayed_ && passed && (isPassed || given == defines_.end())) {
        return declare(name, *passed, "the file's own call");
    }
    if (nested && passed &&
        (isDeclared(name) || (given == defines_.end() && (isPassed || !needsOf({&*passed, 1}).empty())))) {
        return isPassed ? declare(name, *passed, fmt::format("the call on line {}", in().currentNode()->line))
                        : *passed;
    }
    if (given != defines_.end()) {
        return declare(name, convertGiven(function, index, given->second), "given");
    }
    const Argument* argument = fromCall(function.node, name);
    const std::optional<Value> standard = function.defaults[index];
    // Autotuning fills in what is left at None.
    const bool isTuned = argument != nullptr && argument->origin.starts_with("autotune");
    if (standard && !(standard->isNone() && isTuned) && !(nested && passed)) {
        return standard->isUnknown() && needsOf({&*standard, 1}).empty()
                   ? declare(name, in().unknown(fmt::format("the default of {}", name), std::string(name)), "")
                   : declare(name, *standard, "default");
    }
    const auto called = isPassed ? passed : argument != nullptr ? argument->restore(in()) : std::nullopt;
    if (called) {
        return declare(name, *called, argument != nullptr ? argument->origin : "the file's own call");
    }
    return declare(name, in().unknown(fmt::format("the parameter {}", name), std::string(name)), "");
}

/// The value of an eager kernel's parameter that is a tensor, or a number that is passed at launch.
std::optional<Value> EntryEvaluation::deviceArgument(py::Function& function, std::size_t index,
                                                     std::optional<Value> passed) {
    const Node& parameter = *function.node->items[index];
    const Argument* argument = fromCall(function.node, parameter.name.text);
    const bool isReplayed = function.node == replayed_ && passed && !passed->isUnknown();
    if (!isReplayed && (function.defaults[index].value_or(Value::ellipsis()).isNone() ||
                        defines_.contains(std::string(parameter.name.text)))) {
        return std::nullopt;
    }
    passed = passed || argument == nullptr ? passed : argument->restore(in());
    if (passed && passed->isNone()) {
        return std::nullopt;
    }
    const Value declared = annotationOrNothing(in(), function, index).value_or(Value());
    if (const auto* tensor = passed.value_or(Value()).as<py::Tensor>()) {
        return walk().view(nullptr, in().tuple(tensor->shape), tensor->dtype);
    }
    if (declared.as<Buffer>() != nullptr) {
        return declared;
    }
    if (declared.as<DtypeValue>() != nullptr) {
        return walk().runTime();
    }
    return tensorAnnotation(*function.node, parameter) != nullptr ? std::optional<Value>(anyTensor(parameter))
                                                                  : std::nullopt;
}

Value EntryEvaluation::makeSelf(py::Function& method, std::optional<Value> passed) {
    const Node& definition = *method.node;
    const std::optional<Value> owner = method.closure->module->scope.lookUp(definition.parent->name);
    if (owner && hasDecorator(definition, "classmethod")) {
        return *owner;
    }
    py::Function* constructor = functionOf(constructorOf(definition));
    if (!owner || constructor == &method || (passed && constructor == nullptr)) {
        return passed ? *passed : in().unknown("self");
    }
    py::Arguments args;
    for (std::size_t i = 1; constructor != nullptr && i < constructor->node->items.size(); ++i) {
        const Node& parameter = *constructor->node->items[i];
        if (!parameter.collects()) {
            args.keywords.emplace_back(parameter.name.text, resolveOne(*constructor, i, std::nullopt, false));
        }
    }
    try {
        return in().call(*owner, args);
    } catch (const py::PythonError& error) {
        if (isDeliberate(error)) {
            throw;
        }
        return passed ? *passed : in().unknown("self");
    }
}

/// A word that is given for a parameter takes the kind of value that the file itself has there.
Value EntryEvaluation::convertGiven(py::Function& function, std::size_t index, const std::string& text) {
    const Value given = in().literal(text);
    const std::optional<std::string_view> word = given.asString();
    if (!word) {
        return given;
    }
    const Node& parameter = *function.node->items[index];
    const Argument* argument = fromCall(function.node, parameter.name.text);
    const Value usual =
        function.defaults[index].value_or(argument != nullptr ? argument->restore(in()).value_or(Value()) : Value());
    const std::string_view annotation = parameter.other != nullptr ? parameter.other->source() : "";
    const std::optional<DataType> type = findDataType(word->substr(word->rfind('.') + 1));
    if (type && (usual.as<py::TorchDtype>() != nullptr || word->starts_with("torch.") || annotation == "torch.dtype")) {
        return in().tensor({}, type->name)->dtype;
    }
    if (type && !usual.is(py::Type::Str) && annotation != "str") {
        return makeDtype(in(), *type);
    }
    const std::size_t head = word->find_first_of("(.");
    const bool namesClass = usual.isNone() && head != std::string_view::npos &&
                            function.closure->lookUp(word->substr(0, head)).value_or(Value()).is(py::Type::Class);
    if (!usual.is(py::Type::Instance) && !namesClass &&
        (argument == nullptr || argument->kind != Argument::Kind::Other)) {
        return given;
    }
    // `Tiling(rows=32)`, `Precision.HALF`, or just `HALF`.
    const auto owner = usual.is(py::Type::Instance) ? in().findAttribute(usual, "__class__") : std::nullopt;
    const auto member = owner ? in().findAttribute(*owner, in().keep(*word)) : std::nullopt;
    return member ? *member : in().evaluate(*word, *function.closure);
}

const Argument* EntryEvaluation::fromCall(const Node* function, std::string_view name) const {
    const auto calls = callSites_.calls.find(function);
    if (calls == callSites_.calls.end() || calls->second.empty()) {
        return nullptr;
    }
    const auto found = calls->second.front().arguments.find(name);
    if (found == calls->second.front().arguments.end()) {
        return nullptr;
    }
    return function != replayed_ || found->second.origin.starts_with("autotune") ? &found->second : nullptr;
}

Value EntryEvaluation::declare(std::string_view name, Value value, std::string origin) {
    if (isDeclared(name)) {
        return value;
    }
    Parameter& parameter = parameters_.emplace_back(Parameter{.name = std::string(name), .origin = std::move(origin)});
    if (const auto argument = Argument::of(in(), value)) {
        parameter.value = argument->asDefine();
        if (!parameter.value) {
            const std::string description = value.isRunTime() ? "known at run time" : in().repr(value);
            parameter.value = description.size() > kLongestDescription ? "a value too long to show" : description;
        }
    }
    return value;
}

bool EntryEvaluation::isDeclared(std::string_view name) const {
    return std::ranges::find(parameters_, name, &Parameter::name) != parameters_.end();
}

Buffer* EntryEvaluation::anyTensor(const Node& parameter) {
    const std::string_view name = parameter.name.text;
    Buffer* tensor = walk().view(nullptr, in().unknown(fmt::format("the shape of {}", name)),
                                 in().unknown(fmt::format("the dtype of {}", name)));
    tensor->name = name;
    return tensor;
}

}  // namespace tileplan::pykernel
