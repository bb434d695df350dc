// The part of EntryEvaluation that finds the values of parameters.

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/entry_evaluation.h"
#include "planner_core/frontend/python_kernel/entry_tensors.h"
#include "planner_core/frontend/python_kernel/size_variables.h"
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

Message callOnLine(int line) {
    return Message("the call on line {}", line);
}

std::optional<Value> lookUp(Value config, std::string_view name) {
    const auto* dict = config.as<py::Dict>();
    for (const py::Dict::Entry& entry :
         dict != nullptr ? std::span(dict->entries) : std::span<const py::Dict::Entry>()) {
        if (entry.key.asString() == name) {
            return entry.value;
        }
    }
    return config.isOpaque() ? std::optional(config) : std::nullopt;
}

}  // namespace

Value EntryEvaluation::constant(std::string_view name) {
    const std::string key(name);
    if (const auto given = request_.defines.find(key); given != request_.defines.end()) {
        return declare(name, in().literal(given->second), "given");
    }
    if (const auto extent = extents_.find(key); extent != extents_.end()) {
        return declare(name, Value::integer(extent->second), callOnLine(extentsLine_));
    }
    return declare(name, Script::constant(name), "");
}

Value EntryEvaluation::assign(py::Interpreter& in, const Node& target, std::optional<Value> previous, Value value) {
    if (active_ && entry_.literalLocals.contains(&target)) {
        const auto given = request_.defines.find(std::string(target.name.text));
        value = given != request_.defines.end()
                    ? declare(target.name.text, in.literal(given->second), "given")
                    : declare(target.name.text, value, Message("the local on line {}", target.line));
    } else if (active_ && value.is(py::Type::Int) && entry_.computedLocals.contains(&target)) {
        std::erase_if(derived_, [&](const Parameter& earlier) { return earlier.name == target.name.text; });
        derived_.push_back({.name = std::string(target.name.text),
                            .value = in.repr(value),
                            .origin = Message("line {}", target.line),
                            .formula = formulaOf(*assignedTo(target))});
    }
    return CallFollower::assign(in, target, previous, value);
}

EntryEvaluation::Step EntryEvaluation::stepOf(py::Function& function) const {
    const auto found = std::ranges::find(chain_, function.node, [](const Step& step) { return step.builder->node; });
    Step step = found != chain_.end() ? *found : Step{};
    step.builder = &function;
    step.passed.resize(function.node->items.size());
    return step;
}

std::vector<Value> EntryEvaluation::resolve(const Step& step, bool nested) {
    const Node& definition = *step.builder->node;
    const bool eager = isEager(definition);
    if (eager) {
        extents_ = extentsFromTensors(definition, step.passed);
        extentsLine_ = step.line;
    }
    const Inputs inputs{step, nested, configFor(step)};
    std::vector<Value> values;
    for (std::size_t i = 0; i < definition.items.size(); ++i) {
        const Node& parameter = *definition.items[i];
        const std::optional<Value> argument = step.passed[i];
        if (parameter.collects()) {
            values.push_back(argument ? *argument : missingArgument(parameter));
        } else if (isSelf(definition, i)) {
            values.push_back(nested && argument ? *argument : makeSelf(*step.builder, argument));
        } else {
            const auto onDevice = eager ? deviceArgument(step, i) : std::nullopt;
            values.push_back(onDevice ? *onDevice : resolveOne(inputs, i));
        }
    }
    return values;
}

Value EntryEvaluation::resolveOne(const Inputs& inputs, std::size_t index) {
    const Step& step = inputs.step;
    const std::string_view name = step.builder->node->items[index]->name.text;
    const auto given = request_.defines.find(std::string(name));
    const bool isGiven = given != request_.defines.end();
    const std::optional<Value> passed = step.passed[index];
    const auto lacking = [&](Message what) {
        return declare(name, in().unknown(std::move(what), std::string(name)), "");
    };
    if (inputs.nested && passed &&
        (isDeclared(name) || (!isGiven && (!passed->isUnknown() || !needsOf({&*passed, 1}).empty())))) {
        return passed->isUnknown() ? *passed : declare(name, *passed, callOnLine(step.line));
    }
    if (isGiven) {
        return declare(name, convertGiven(step, index, given->second), "given");
    }
    const std::optional<Value> tuned = lookUp(inputs.config, name);
    const std::optional<Value> standard = step.builder->defaults[index];
    // With the defaults first, autotuning still fills in what is left at None.
    const bool isFilledIn = standard && standard->isNone() && tuned && !passed && !tuned->isOpaque();
    const bool isOwnArgument = inputs.nested && passed;
    const bool keepsDefault = request_.defaultsFirst && standard && !isOwnArgument && !isFilledIn;
    if (passed && !keepsDefault) {
        return passed->isUnknown() ? lacking(Message("the argument {} of {}", name, callOnLine(step.line)))
                                   : declare(name, *passed, callOnLine(step.line));
    }
    if (tuned && !keepsDefault) {
        return tuned->isUnknown() ? lacking(Message("what autotuning gives {}", name))
                                  : declare(name, *tuned, Message("autotune config {}", std::max(request_.config, 1)));
    }
    if (standard && (!standard->isUnknown() || !needsOf({&*standard, 1}).empty())) {
        return declare(name, *standard, "default");
    }
    return lacking(standard ? Message("the default of {}", name) : Message("the parameter {}", name));
}

/// The value of an eager kernel's parameter that is a tensor, or a number that is passed at launch.
std::optional<Value> EntryEvaluation::deviceArgument(const Step& step, std::size_t index) {
    const py::Function& function = *step.builder;
    const Node& parameter = *function.node->items[index];
    const std::optional<Value> passed = step.passed[index];
    const bool isPassed = passed && !passed->isUnknown() && !request_.defaultsFirst;
    if (request_.defines.contains(std::string(parameter.name.text)) || (passed && passed->isNone()) ||
        (!isPassed && function.defaults[index].value_or(Value::ellipsis()).isNone())) {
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
    bool isChanged = request_.defaultsFirst || !passed || passed->isUnknown();
    if (constructor != nullptr) {
        const Step step = stepOf(*constructor);
        for (std::size_t i = 1; i < constructor->node->items.size(); ++i) {
            const Node& parameter = *constructor->node->items[i];
            if (!parameter.collects()) {
                args.keywords.emplace_back(parameter.name.text, resolveOne({step}, i));
                isChanged = isChanged || request_.defines.contains(std::string(parameter.name.text));
            }
        }
    }
    if (!isChanged) {
        return *passed;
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
Value EntryEvaluation::convertGiven(const Step& step, std::size_t index, const std::string& text) {
    const py::Function& function = *step.builder;
    const Value given = in().literal(text);
    const std::optional<std::string_view> word = given.asString();
    if (!word) {
        return given;
    }
    const Node& parameter = *function.node->items[index];
    const std::optional<Argument> argument = Argument::of(in(), step.passed[index].value_or(Value()));
    const Value standard = function.defaults[index].value_or(Value());
    const Value usual = standard.isNone() && argument ? step.passed[index].value_or(Value()) : standard;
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
    if (!usual.is(py::Type::Instance) && !namesClass && (!argument || argument->kind != Argument::Kind::Other)) {
        return given;
    }
    // `Tiling(rows=32)`, `Precision.HALF`, or just `HALF`.
    const auto owner = usual.is(py::Type::Instance) ? in().findAttribute(usual, "__class__") : std::nullopt;
    const auto member = owner ? in().findAttribute(*owner, in().keep(*word)) : std::nullopt;
    return member ? *member : in().evaluate(*word, *function.closure);
}

Value EntryEvaluation::declare(std::string_view name, Value value, Message origin) {
    if (isDeclared(name)) {
        return value;
    }
    Parameter& parameter = parameters_.emplace_back(Parameter{.name = std::string(name), .origin = std::move(origin)});
    if (const auto argument = Argument::of(in(), value)) {
        parameter.value = argument->asDefine();
        if (!parameter.value) {
            const std::string description = value.isRunTime() ? kRunTimeValue.id : in().repr(value);
            parameter.value = description.size() > kLongestDescription ? kTooLongValue.id : description;
        }
    }
    return value;
}

bool EntryEvaluation::isDeclared(std::string_view name) const {
    return std::ranges::find(parameters_, name, &Parameter::name) != parameters_.end();
}

Buffer* EntryEvaluation::anyTensor(const Node& parameter) {
    const std::string_view name = parameter.name.text;
    Buffer* tensor = walk().view(nullptr, in().unknown(Message("the shape of {}", name)),
                                 in().unknown(Message("the dtype of {}", name)));
    tensor->name = name;
    return tensor;
}

}  // namespace tileplan::pykernel
