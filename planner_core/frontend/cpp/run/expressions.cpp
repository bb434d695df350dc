#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/cpp/run/machine.h"

namespace tileplan::ascend_c {
namespace {

using Kind = Node::Kind;

bool isStep(const Node& node) {
    return node.text.ends_with("++") || node.text.ends_with("--");
}

/// `this->x`, however it is spelled.
bool isOwnMember(const Node& member) {
    const Node& object = member.children[0];
    return object.kind == Kind::Unary && object.children[0].kind == Kind::This;
}

/// Whether the node stands for a cell, as opposed to a bare value.
bool hasCell(const Node& node) {
    switch (node.kind) {
        case Kind::Variable:
        case Kind::Member:
        case Kind::Index:
        case Kind::Assign:
        case Kind::If:
        case Kind::Call:
        case Kind::UnknownCall:
        case Kind::Construct:
        case Kind::List:
            return true;
        default:
            return node.kind == Kind::Unary && (node.text == "*" || isStep(node));
    }
}

}  // namespace

Value Machine::evaluate(const Node& node) {
    const Step step(*this);
    if (hasCell(node)) {
        Cell& cell = locate(node);
        if (typeOf(node).kind == Type::Kind::Array) {
            cell.isArray = true;
            return {.pointer = &cell};
        }
        return folded(node, read(cell));
    }
    switch (node.kind) {
        case Kind::Number:
            return numberValue(*node.number);
        case Kind::TemplateValue: {
            // Clang knows its number, but not that it may come from the size of an unknown type.
            const auto written = frames_.back().templateValues.find(node.text);
            return written != frames_.back().templateValues.end() ? folded(node, written->second)
                                                                  : Value{.number = node.number, .names = {node.text}};
        }
        case Kind::UnknownSize: {
            const int name = unit_.types[node.target].unknownName;
            return name < 0 ? unnamedValue() : Value{.names = {sources_.unknownTypes[name]}};
        }
        case Kind::This:
        case Kind::Lambda:
            return {.pointer = frames_.back().self};
        case Kind::Unary:
            return unary(node);
        case Kind::Binary:
            return binary(node);
        case Kind::Cast:
            if (typeOf(node).kind == Type::Kind::Pointer && typeOf(node).name.starts_with("tileplan_")) {
                return {.pointer = &locate(node.children[0])};
            }
            return narrowed(node, evaluate(node.children[0]), typeOf(node));
        case Kind::Reinterpret: {
            // What it points to may be written through it.
            Value value = evaluate(node.children[0]);
            if (value.pointer && typeOf(node).name.find("const ") == std::string::npos) {
                memory_.forget(*value.pointer);
            }
            return value.isUnknown() ? value : unnamedValue();
        }
        default:
            return opaque(node);
    }
}

Value Machine::folded(const Node& node, Value value) const {
    const auto isType = [&](const std::string& name) { return std::ranges::count(sources_.unknownTypes, name) > 0; };
    if (value.number || !node.number || std::ranges::any_of(value.names, isType)) {
        return value;
    }
    return numberValue(*node.number);
}

Value Machine::opaque(const Node& node) {
    if (node.kind == Kind::Opaque && !node.text.empty()) {
        const Message cause = node.text == "goto" ? "a goto is not followed" : "this could not be read";
        tracer_.addGap(sources_.placeOf(node.span), cause);
        doubt(sources_.placeOf(node.span), cause);
    }
    Value result = unnamedValue();
    for (const Node& child : node.children) {
        if (child.kind == Kind::Block) {
            execute(child);
            continue;
        }
        const Value part = evaluate(child);
        // An object of an unknown type may keep the tensors that it is made from.
        result.window.widen(shifted(part.window, std::nullopt, 0));
        if (part.isUnknown()) {
            result.names.insert(part.names.begin(), part.names.end());
        } else {
            observe(child, "operand", part);
        }
    }
    return result;
}

Cell& Machine::locate(const Node& node) {
    const Step step(*this);
    switch (node.kind) {
        case Kind::Variable:
            return variable(node);
        case Kind::Member: {
            Cell& member = memory_.member(locate(node.children[0]), node.text);
            return isOwnMember(node) ? noteMember(member) : member;
        }
        case Kind::Index:
            return element(node);
        case Kind::Assign:
            return assign(node);
        case Kind::If:
            return choose(node);
        case Kind::Call:
            return call(node, nullptr);
        case Kind::UnknownCall:
            return callUnknown(node, "", 1);
        case Kind::Construct:
        case Kind::List: {
            Cell& temporary = memory_.make();
            initialize(temporary, node);
            return temporary;
        }
        default:
            if (hasCell(node)) {
                return node.text == "*" ? pointee(node) : assign(node);
            }
            return memory_.make({}, evaluate(node));
    }
}

Cell& Machine::pointee(const Node& node) {
    const Value pointer = evaluate(node.children[0]);
    if (!pointer.pointer) {
        return memory_.make({}, pointer.isUnknown() ? pointer : unnamedValue());
    }
    const bool decayed = pointer.pointer->isArray && typeOf(node).kind != Type::Kind::Array;
    return decayed ? memory_.member(*pointer.pointer, "[0]") : *pointer.pointer;
}

Cell& Machine::element(const Node& node) {
    const bool isUnknownType = typeOf(node.children[0]).kind == Type::Kind::Unknown;
    const Value base = isUnknownType ? Value{.pointer = &locate(node.children[0])} : evaluate(node.children[0]);
    const Value index = evaluate(node.children[1]);
    observe(node, "index", index);
    Cell& array = base.pointer ? *base.pointer : memory_.make({}, base.isUnknown() ? base : unnamedValue());
    if (base.pointer && !array.isArray && !isUnknownType && index.number == 0) {
        return array;
    }
    if (index.number) {
        return memory_.member(array, fmt::format("[{}]", *index.number));
    }
    Cell& any = memory_.make({}, index);
    any.anyElementOf = &array;
    if (typeOf(node).kind == Type::Kind::Record) {
        any.value.window = windowWithin(array, 1);
    }
    return any;
}

Cell& Machine::assign(const Node& node) {
    const Node& left = node.children[0];
    if (node.text == "=") {
        Cell& source = memory_.make();
        initialize(source, node.children[1]);
        Cell& target = locate(left);
        if (!isFollowed(left, target)) {
            observe(node, "store", source.value);
        }
        const bool isFirst = target.value.isBlank() || target.parent;
        memory_.copy(target, source, source.value);
        if (inUserCode() && (isFirst || !target.value.number)) {
            bound(target, node.children[1], false);
        }
        return target;
    }
    const Value operand = isStep(node) ? numberValue(1) : evaluate(node.children[1]);
    Cell& target = locate(left);
    const Value before = read(target);
    if (before.pointer) {
        memory_.forget(*before.pointer);
    }
    const std::string sign =
        isStep(node) ? node.text.substr(node.text.size() - 1) : node.text.substr(0, node.text.size() - 1);
    memory_.set(target, narrowed(node, combine(node, sign, before, operand, typeOf(left)), typeOf(left)));
    if (!isFollowed(left, target)) {
        observe(node, "store", target.value);
    }
    return node.text.starts_with('x') ? memory_.make({}, before) : target;
}

/// Whether a number that is stored there is sure to be known wherever it is read.
bool Machine::isFollowed(const Node& left, const Cell& target) const {
    if (!conditions_.empty() || !repeats_.empty()) {
        return false;
    }
    if (left.kind == Kind::Member) {
        return left.children[0].kind != Kind::Unary || isOwnMember(left);
    }
    return left.kind == Kind::Variable || (target.parent && target.parent->isArray);
}

/// As calculate(). A number that is lost in an unknown result is observed.
Value Machine::combine(const Node& at, std::string_view sign, const Value& a, const Value& b, const Type& operands) {
    Value result = calculate(sign, a, b, operands);
    if (!result.number) {
        observe(at, "operand", a);
        observe(at, "operand", b);
    }
    return result;
}

Cell& Machine::choose(const Node& node) {
    const Value condition = evaluate(node.children[0]);
    // No effect, since a write may add such a choice to an address. What it chooses shows where that is used.
    expose(condition);
    if (condition.number) {
        return locate(node.children[*condition.number != 0 ? 1 : 2]);
    }
    Cell& result = memory_.make();
    const auto arm = [&](std::size_t index) {
        return [this, &result, &node, index] {
            initialize(result, node.children[index]);
            observe(node, "operand", result.value);
            return true;
        };
    };
    branch(node, condition.names, {arm(1), arm(2)});
    return result;
}

Value Machine::unary(const Node& node) {
    if (node.text == "&") {
        return {.pointer = &locate(node.children[0])};
    }
    const Value operand = evaluate(node.children[0]);
    if (node.text == "!") {
        return calculate("==", operand, numberValue(0), {});
    }
    const Value result = node.text == "~" ? calculate("^", operand, numberValue(-1), {})
                                          : calculate(node.text == "-" ? "-" : "+", numberValue(0), operand, {});
    return converted(result, typeOf(node));
}

Value Machine::binary(const Node& node) {
    const Value left = evaluate(node.children[0]);
    const bool isLogical = node.text == "&&" || node.text == "||";
    const auto decides = [&](const Value& value) {
        return isLogical && value.number && (*value.number != 0) == (node.text == "||");
    };
    if (decides(left)) {
        expose(left);
        return numberValue(node.text == "||");
    }
    Value right = evaluate(node.children[1]);
    if (node.text == ",") {
        return right;
    }
    if (decides(right)) {
        expose(right);
        return numberValue(node.text == "||");
    }
    if (left.pointer && typeOf(node).kind == Type::Kind::Pointer) {
        memory_.forget(*left.pointer);
    }
    return converted(combine(node, node.text, left, right, typeOf(node.children[0])), typeOf(node));
}

}  // namespace tileplan::ascend_c
