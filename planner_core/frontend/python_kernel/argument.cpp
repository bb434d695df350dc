#include "planner_core/frontend/python_kernel/argument.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/values.h"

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

/// The call that would make an instance if its class takes its fields as arguments; empty if a field has no source.
std::string constructorCall(py::Interpreter& in, Value value, std::string_view className) {
    std::vector<std::string> fields;
    const auto add = [&](std::string_view lead, Value field) {
        const auto argument = Argument::of(in, field);
        const auto text = argument ? argument->asDefine() : std::nullopt;
        fields.push_back(text ? fmt::format("{}{}", lead, *text) : "");
    };
    if (const auto items = value.asItems()) {
        std::ranges::for_each(*items, [&](Value item) { add("", item); });
    } else {
        for (const auto& [name, field] : py::attributesOf(value)->entries()) {
            add(fmt::format("{}=", name.text), field.value_or(Value()));
        }
    }
    return std::ranges::count(fields, "") > 0 ? "" : fmt::format("{}({})", className, join(fields, ", "));
}

/// Whether an `__init__` does nothing but `self.rows = rows`.
bool onlyStoresFields(const py::Node& constructor) {
    return std::ranges::all_of(constructor.body, [](const py::Node* statement) {
        return statement->kind == py::NodeKind::Assign && statement->value->kind == py::NodeKind::Name &&
               statement->items[0]->lastName() == statement->value->name.text;
    });
}

}  // namespace

std::string expressionFor(py::Interpreter& in, Value value, py::Scope& scope) {
    if (!value.is(py::Type::Instance)) {
        return {};
    }
    try {
        const Value owner = in.attribute(value, "__class__");
        const std::string className = in.str(in.attribute(owner, "__name__"));
        if (!scope.lookUp(std::string_view(className)).value_or(Value()).identical(owner)) {
            return {};
        }
        const auto member = in.findAttribute(value, "name").value_or(Value()).asString();
        if (member && py::isIdentifier(*member) &&
            in.findAttribute(owner, *member).value_or(Value()).identical(value)) {
            return fmt::format("{}.{}", className, *member);
        }
        const std::string call = constructorCall(in, value, className);
        // One that is written out may build kernels, so it is not run.
        if (const auto* constructor = in.findAttribute(owner, "__init__").value_or(Value()).as<py::Function>()) {
            return onlyStoresFields(*constructor->node) ? call : "";
        }
        const Value made = call.empty() ? Value() : in.evaluate(call, scope);
        return made.is(py::Type::Instance) && constructorCall(in, made, className) == call ? call : "";
    } catch (const py::LimitError&) {
        throw;
    } catch (const InputError&) {
        return {};
    }
}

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
