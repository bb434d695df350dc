// The part of Walk that records reads and writes.

#include <algorithm>

#include "planner_core/frontend/python/packages.h"
#include "planner_core/frontend/python_kernel/pending.h"

namespace tileplan::pykernel {
namespace {

using py::Value;

constexpr int kContainerLevels = 3;

/// An argument that no signature names.
const Signature::Parameter kUndeclared;
/// A keyword that the signature of a known operation leaves out: a number, never an address.
const Signature::Parameter kOption;

py::Taint taintOfIndices(const Part& part) {
    py::Taint taint = 0;
    for (const Axis& axis : part.axes) {
        taint |= taintOf(axis.start) | taintOf(axis.extent);
    }
    return taint;
}

/// Whether a call is made for its effect, not for its value.
bool isStatement(const py::Node* call) {
    return call != nullptr && call->parent != nullptr &&
           (call->parent->kind == py::NodeKind::Expr || call->parent->kind == py::NodeKind::WithItem);
}

/// The buffers that a value is, holds, or may be.
void collectParts(py::Interpreter& in, Value value, std::vector<Part>& parts, int levels = kContainerLevels) {
    if (auto part = partOf(value)) {
        parts.push_back(std::move(*part));
    } else if (levels > 0) {
        for (const Value inner : py::contentsOf(value)) {
            in.spend(1);
            collectParts(in, inner, parts, levels - 1);
        }
    }
}

/// Whether -D replaces what a call gives, which says that it only computes a value.
bool isReplaced(const py::Interpreter& in, const py::Node* call) {
    const py::Node* statement = call != nullptr ? call->statement() : nullptr;
    const auto isGiven = [&](const py::Node& node) { return node.isTarget() && in.isOverridden(node.lastName()); };
    return statement != nullptr && statement->value != nullptr && statement->value->contains(*call) &&
           statement->kind != py::NodeKind::For && statement->any(isGiven);
}

Message calleeText(const py::Node* call) {
    const std::string name = call != nullptr && call->value != nullptr ? py::dottedName(*call->value) : "";
    return name.empty() ? "a call" : Message::verbatim(name + "()");
}

}  // namespace

Operation Walk::describe(const Call& call, const Signature& signature) {
    Operation operation{.name = call.word, .node = in_.currentCall(), .arguments = call.args};
    const auto& parameters = signature.parameters();
    for (std::size_t i = 0; i < call.args.positional.size(); ++i) {
        addOperand(operation, i < parameters.size() ? parameters[i] : kUndeclared, call.args.positional[i]);
    }
    for (const auto& [name, value] : call.args.keywords) {
        const auto found = std::ranges::find(parameters, name, &Signature::Parameter::name);
        addOperand(operation, found != parameters.end() ? *found : parameters.empty() ? kUndeclared : kOption, value);
    }
    if (call.args.rest != nullptr) {
        addUnknownOperand(operation, kUndeclared, call.args.rest);
    }
    return operation;
}

void Walk::addOperand(Operation& operation, const Signature::Parameter& parameter, Value value) {
    const bool accessed = parameter.read || parameter.written;
    std::optional<Part> part = partOf(value);
    if (!part) {
        operation.taint |= taintOf(value);
        if (value.isUnknown() || value.as<py::Sequence>() != nullptr) {
            addUnknownOperand(operation, parameter, value);
        }
        return;
    }
    const bool mayBeAddress = &parameter == &kUndeclared && isStatement(operation.node) && !part->buffer->isVariable();
    if (!accessed && part->isElement() && !mayBeAddress) {
        operation.taint |= taintOf(load(*part));
        return;
    }
    operation.taint |= taintOfIndices(*part);
    if (parameter.read) {
        operation.operands.push_back({parameter.name, Access::Kind::Read, *part});
    }
    if (parameter.written) {
        operation.operands.push_back({parameter.name, Access::Kind::Write, *part});
    }
    if (!accessed) {
        const bool start = part->isElement();
        operation.operands.push_back({parameter.name, Access::Kind::Unknown, std::move(*part), start});
    }
}

void Walk::addUnknownOperand(Operation& operation, const Signature::Parameter& parameter, Value value) {
    if (current_ == nullptr) {
        return;
    }
    if (const auto* sequence = value.as<py::Sequence>()) {
        in_.spend(static_cast<std::int64_t>(sequence->items.size()));
        for (const Value item : sequence->items) {
            if (item.is(py::Type::Native)) {
                addOperand(operation, parameter, item);
            }
        }
        return;
    }
    std::vector<Part> parts;
    collectParts(in_, value, parts);
    Gap gap{operation.node, Message("it is not known which buffer {} is given", calleeText(operation.node)), value};
    for (Part& part : parts) {
        if (part.buffer->scope.starts_with("shared") && owns(*part.buffer)) {
            gap.allocations.push_back(part.buffer->allocation);
            operation.operands.push_back({parameter.name, Access::Kind::Unknown, std::move(part), true});
        }
    }
    if (!gap.allocations.empty()) {
        addGap(std::move(gap));
    }
    if (parameter.read || parameter.written) {
        for (const py::Origin* origin : value.as<py::Opaque>()->origins) {
            if (auto suspect = pending_->suspects.extract(origin)) {
                addGap(std::move(suspect.mapped()));
            }
        }
    }
}

Value Walk::record(Operation operation) {
    py::Taint taint = operation.taint;
    if (current_ == nullptr || operation.operands.empty()) {
        return runTime({}, taint);
    }
    for (const Operand& operand : operation.operands) {
        if (owns(*operand.part.buffer) && operand.kind != Access::Kind::Write) {
            taint |= current_->allocations[operand.part.buffer->allocation].taint;
        }
    }
    // A register holds what was computed into it, and whatever decided that it was.
    for (const Operand& operand : operation.operands) {
        const Buffer& buffer = *operand.part.buffer;
        if (operand.kind == Access::Kind::Read || buffer.isGlobal()) {
            continue;
        }
        ++current_->allocations[buffer.allocation].writes;
        if (buffer.isVariable()) {
            noteUse(buffer, true, operation.name == "store" ? operation.arguments.positional.front() : Value());
        }
        if (buffer.scope.starts_with("local")) {
            py::Taint& held = current_->allocations[buffer.allocation].taint;
            held |= taint;
            for (int scope = pending_->scope; scope >= 0; scope = current_->scopes[scope].parent) {
                held |= current_->scopes[scope].taint;
            }
            pending_->variables.erase(buffer.allocation);
        }
    }
    operation.scope = pending_->scope;
    operation.node = operation.node != nullptr ? operation.node : in_.currentNode();
    in_.spend(kRecordCost + static_cast<std::int64_t>(operation.operands.size()));
    ++recorded_;
    current_->operations.push_back(std::move(operation));
    return runTime({}, taint);
}

std::optional<Value> Walk::callUnknown(std::string_view path, const py::Arguments& args) {
    // The compiler's own library of algorithms is made of macros.
    if (current_ == nullptr || (py::isListedPackage(path) && !path.starts_with("tilelang"))) {
        return std::nullopt;
    }
    const py::Node* call = in_.currentCall();
    std::vector<Part> parts;
    for (const Value value : args.values()) {
        collectParts(in_, value, parts);
    }
    const Value result = in_.unknown(calleeText(call));

    Operation operation{.name = in_.keep(calleeText(call).text()), .node = call, .isUnread = true};
    Gap gap{call};
    for (Part& part : parts) {
        if (owns(*part.buffer) && !part.buffer->isVariable()) {
            gap.allocations.push_back(part.buffer->allocation);
            operation.operands.push_back({{}, Access::Kind::Unknown, std::move(part), true});
        }
    }
    gap.message =
        gap.allocations.empty()
            ? Message("{} cannot be evaluated, and might allocate or annotate buffers", calleeText(call))
            : Message("{} cannot be evaluated, and might allocate buffers, or annotate or touch those it is given",
                      calleeText(call));
    record(std::move(operation));
    if (!gap.allocations.empty() || isStatement(call) || (!path.empty() && !isReplaced(in_, call))) {
        addGap(std::move(gap));
    } else {
        pending_->suspects.emplace(result.as<py::Opaque>()->origins.front(), std::move(gap));
    }
    return result;
}

void Walk::noteUse(const Buffer& variable, bool stores, Value value) {
    current_->variableUses.push_back(
        {variable.allocation, stores, value, pending_->scope, static_cast<int>(current_->scopes.size())});
}

Value Walk::number(Value value) {
    const std::optional<Part> part = partOf(value);
    return part ? load(*part) : value;
}

Value Walk::load(const Part& source) {
    const Buffer& buffer = *source.buffer;
    const auto loaded = [&](Value result) {
        const int writes = owns(buffer) ? current_->allocations[buffer.allocation].writes : 0;
        return madeBy(in_, result, "load", {in_.make<PartValue>(source), Value::integer(writes)});
    };
    if (buffer.isVariable() && owns(buffer)) {
        const auto [held, isNew] = pending_->variables.try_emplace(buffer.allocation);
        if (isNew) {
            held->second = loaded(runTime({}, current_->allocations[buffer.allocation].taint));
        }
        noteUse(buffer, false, held->second);
        return held->second;
    }
    return loaded(record({.name = "load",
                          .node = in_.currentNode(),
                          .operands = {{"src", Access::Kind::Read, source}},
                          .taint = taintOfIndices(source)}));
}

void Walk::store(const Part& target, Value value) {
    const Value stored = number(value);
    record({.name = "store",
            .node = in_.currentNode(),
            .operands = {{"dst", Access::Kind::Write, target}},
            .arguments = {.positional = {stored}},
            .taint = taintOf(stored) | taintOfIndices(target)});
}

}  // namespace tileplan::pykernel
