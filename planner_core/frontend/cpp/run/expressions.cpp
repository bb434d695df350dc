#include <algorithm>
#include <bit>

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

/// Whether it makes an object in the place that it is given.
bool isInitializer(const Node& node) {
    return node.kind == Kind::Construct || node.kind == Kind::UnknownConstruct || node.kind == Kind::List ||
           node.kind == Kind::Lambda || node.kind == Kind::Zero || node.kind == Kind::Fill || node.kind == Kind::Copy;
}

/// Whether the node stands for a cell, as opposed to a bare value.
bool hasCell(const Node& node) {
    switch (node.kind) {
        case Kind::Variable:
        case Kind::Member:
        case Kind::Overlay:
        case Kind::Index:
        case Kind::Assign:
        case Kind::If:
        case Kind::Call:
        case Kind::UnknownCall:
            return true;
        case Kind::Binary:
            return node.text == ",";
        default:
            return isInitializer(node) || (node.kind == Kind::Unary && (node.text == "*" || isStep(node)));
    }
}

}  // namespace

Value Machine::evaluate(const Node& node) {
    Value value = compute(node);
    // So that a field which the host cannot compute, as after a division by zero, has a line.
    if (isTiling_ && !value.gap && node.span.file > kPreludeFile && typeOf(node).kind != Type::Kind::Record &&
        value.isUnknown()) {
        value.gap = &node;
    }
    return value;
}

Value Machine::compute(const Node& node) {
    const Step step(*this);
    if (hasCell(node)) {
        Cell& cell = inspect(node);
        return typeOf(node).kind == Type::Kind::Array ? Value{.pointer = &memory_.element(cell, 0)}
                                                      : folded(node, read(cell));
    }
    switch (node.kind) {
        case Kind::Number:
            return numberValue(*node.number);
        case Kind::Real:
            return {.real = std::bit_cast<double>(*node.number)};
        case Kind::String:
            return {.text = memory_.text(node.text.substr(0, node.text.find('\0')))};
        case Kind::Recast:
            return recast(node);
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
            return frames_.back().self ? Value{.pointer = frames_.back().self} : unnamedValue();
        case Kind::Function:
            return {.code = &node};
        case Kind::Decay: {
            Cell& array = locate(node.children[0]);
            if ((array.isConst || node.children[0].isConst) && array.value.text) {
                return array.value;
            }
            const std::vector<std::int64_t>& extents = typeOf(node.children[0]).extents;
            array.extent = extents.empty() ? 0 : extents[0];
            return {.pointer = &memory_.element(array, 0)};
        }
        case Kind::New: {
            Cell& object = node.children.size() > 1 ? referent(node, evaluate(node.children[1])) : memory_.make();
            initialize(object, node.children[0]);
            return {.pointer = &object};
        }
        case Kind::Unary:
            return unary(node);
        case Kind::Binary:
            return node.text == "&&" || node.text == "||" ? logical(node) : binary(node);
        case Kind::Cast:
            if (typeOf(node).kind == Type::Kind::Pointer && typeOf(node).name.starts_with("tileplan_")) {
                return {.pointer = &locate(node.children[0])};
            }
            return cast(node);
        case Kind::Nothing:
        case Kind::Opaque:
            return opaque(node);
        default:
            // A statement within an expression, such as a `throw`. If it does not end, what follows only adds doubt.
            execute(node);
            return {.wantsName = true, .gap = astray_};
    }
}

Value Machine::folded(const Node& node, Value value) const {
    const auto isType = [&](const std::string& name) { return std::ranges::count(sources_.unknownTypes, name) > 0; };
    if (value.number || !node.number || std::ranges::any_of(value.names, isType)) {
        return value;
    }
    return numberValue(*node.number);
}

Value Machine::cast(const Node& node) {
    const Type& from = typeOf(node.children[0]);
    const Type& to = typeOf(node);
    Value value = evaluate(node.children[0]);
    if (to.kind == Type::Kind::Real && from.kind != Type::Kind::Real) {
        observe(node, "operand", value);
        if (value.number < 0 && value.number && from.kind == Type::Kind::Integer && !from.isSigned) {
            value = {.real = static_cast<double>(static_cast<std::uint64_t>(*value.number))};
        }
    } else if (from.kind == Type::Kind::Real || (from.kind == Type::Kind::Other && to.kind != Type::Kind::Boolean)) {
        // A formula is of integers.
        value.formula = {};
    }
    return value.real && to.kind == Type::Kind::Other ? unnamedValue() : narrowed(node, value, to);
}

Value Machine::opaque(const Node& node) {
    Value result = unnamedValue();
    for (const Node& child : node.children) {
        absorb(result, node, child, inspect(child));
    }
    return result;
}

void Machine::absorb(Value& result, const Node& node, const Node& child, Cell& cell) {
    const Value part = folded(child, read(cell));
    memory_.releaseAll(cell);
    result.window.widen(shifted(part.window, {}, 0));
    if (part.isUnknown()) {
        result.names.insert(part.names.begin(), part.names.end());
        result.wantsName = result.wantsName && (part.wantsName || typeOf(node).kind != Type::Kind::Pointer);
        result.gap = result.gap ? result.gap : part.gap;
    } else {
        observe(child, "operand", part);
        result.gap = &node;
    }
}

Cell& Machine::inspect(const Node& node) {
    return node.kind == Kind::If ? choose(node, true) : locate(node);
}

Cell& Machine::locate(const Node& node) {
    const Step step(*this);
    switch (node.kind) {
        case Kind::Variable:
            return variable(node.target);
        case Kind::Member: {
            Cell& member = memory_.member(locate(node.children[0]), node.text);
            return isOwnMember(node) ? noteMember(member) : member;
        }
        case Kind::Overlay:
            return memory_.makeVague(node, {&locate(node.children[0])}, {.gap = &node});
        case Kind::Index:
            return element(node);
        case Kind::Assign:
            return node.text == "=" ? assign(node) : update(node);
        case Kind::If:
            return choose(node, !node.isLvalue);
        case Kind::Call:
            return call(node, nullptr);
        case Kind::UnknownCall:
            return callValue(node);
        default:
            break;
    }
    if (isInitializer(node)) {
        Cell& temporary = memory_.make();
        initialize(temporary, node);
        return temporary;
    }
    if (!hasCell(node)) {
        const bool isSomewhere = node.kind == Kind::Gap || (node.kind == Kind::Opaque && node.isLvalue);
        return isSomewhere ? memory_.makeVague(node, {}, evaluate(node)) : memory_.make({}, evaluate(node));
    }
    if (node.text == ",") {
        execute(node.children[0]);
        return locate(node.children[1]);
    }
    return node.text == "*" ? referent(node, evaluate(node.children[0])) : update(node);
}

Cell& Machine::assign(const Node& node) {
    const Node& left = node.children[0];
    if (typeOf(left).kind == Type::Kind::Unknown) {
        return assignUnknown(node);
    }
    Cell& source = memory_.make();
    initialize(source, node.children[1]);
    Cell& target = locate(left);
    if (!isFollowed(left, target)) {
        observe(node, "store", source.value);
    }
    const bool isFirst = target.value.isBlank() || target.parent;
    if (typeOf(node).isBase) {
        copyObject(target, source, typeOf(node));
    } else {
        memory_.copy(target, source, narrowed(node, source.value, typeOf(left)));
    }
    if (inUserCode() && (isFirst || !target.value.number || isTiling_)) {
        bound(target, node.children[1], false);
    }
    return target;
}

/// An unknown type may narrow a number, and may refer to another variable.
Cell& Machine::assignUnknown(const Node& node) {
    const Node& right = node.children[1];
    Cell& source = inspect(right);
    Cell& target = locate(node.children[0]);
    Value value = read(source);
    if (const std::string text = expose(source, 0); !text.empty() && asides_ == 0) {
        addEffect(node, "store", text);
    }
    memory_.spoil(&node);
    if (typeOf(right).kind == Type::Kind::Unknown) {
        memory_.copy(target, source, std::move(value));
        return target;
    }
    typeOf(right).kind == Type::Kind::Array ? memory_.escape(source) : memory_.releaseAll(source);
    memory_.copy(target, Cell{},
                 {.wantsName = true,
                  .gap = value.number ? &node : value.gap,
                  .window = windowWithin(source),
                  .formula = formulaOf(value)});
    return target;
}

/// `+=`, `++` and their like.
Cell& Machine::update(const Node& node) {
    const Node& left = node.children[0];
    const Value operand = isStep(node) ? numberValue(1) : evaluate(node.children[1]);
    Cell& target = locate(left);
    const Value before = read(target);
    const std::string sign =
        isStep(node) ? node.text.substr(node.text.size() - 1) : node.text.substr(0, node.text.size() - 1);
    const Type& operands = node.target >= 0 ? unit_.types[node.target] : typeOf(left);
    if (typeOf(left).kind == Type::Kind::Unknown || typeOf(left).kind == Type::Kind::Record) {
        memory_.release(operand);
        memory_.spoil(&node);
        memory_.forget(target, &node);
    }
    // An integer may be scaled by a `half`.
    const Value start = operands.kind == Type::Kind::Other ? unnamedValue() : converted(before, operands);
    memory_.set(target,
                narrowed(node, converted(combine(node, sign, start, operand, operands), operands), typeOf(left)));
    if (isTiling_ && inUserCode()) {
        target.value.madeAt = &node;
    }
    if (!isFollowed(left, target)) {
        observe(node, "store", target.value);
    }
    return node.text.starts_with('x') ? memory_.make({}, before) : target;
}

/// Whether a number that is stored there is sure to be known wherever it is read.
bool Machine::isFollowed(const Node& left, const Cell& target) const {
    if (!conditions_.empty() || !repeats_.empty() || target.vagueAt || target.isEscaped) {
        return false;
    }
    if (left.kind == Kind::Member) {
        return left.children[0].kind != Kind::Unary || isOwnMember(left);
    }
    return left.kind == Kind::Variable || indexOf(target);
}

/// As calculate(). A number that is lost in an unknown result is observed.
Value Machine::combine(const Node& at, std::string_view sign, const Value& a, const Value& b, const Type& operands) {
    if (a.pointer || b.pointer || a.text || b.text || a.code || b.code ||
        (typeOf(at).kind == Type::Kind::Pointer && a.number && b.number)) {
        return combinePointers(at, sign, a, b);
    }
    Value result = calculate(sign, a, b, operands);
    if (result.isUnknown()) {
        observe(at, "operand", a);
        observe(at, "operand", b);
    }
    return result;
}

Cell& Machine::choose(const Node& node, bool isOnlyRead) {
    const Value condition = evaluate(node.children[0]);
    // No effect, since a write may add such a choice to an address. What it chooses shows where that is used.
    expose(condition);
    if (condition.number) {
        const Node& chosen = node.children[*condition.number != 0 ? 1 : 2];
        return isOnlyRead ? inspect(chosen) : locate(chosen);
    }
    Cell& result = memory_.make();
    std::vector<Cell*> candidates;
    const auto arm = [&](std::size_t index) {
        return [this, &result, &node, &candidates, index, isOnlyRead] {
            if (isOnlyRead) {
                initialize(result, node.children[index]);
            } else {
                Cell& candidate = *candidates.emplace_back(&locate(node.children[index]));
                memory_.set(result, read(candidate));
            }
            observe(node, "operand", result.value);
            return true;
        };
    };
    branch(node, condition.names, {arm(1), arm(2)}, condition.formula);
    result.value.gap = result.value.gap || !result.value.isUnknown() ? result.value.gap : condition.gap;
    if (isOnlyRead) {
        return result;
    }
    Cell& vague = memory_.makeVague(node, candidates, either(result.value, unnamedValue(), condition.names));
    vague.value.formula = formulaOf(result.value);
    return vague;
}

Value Machine::unary(const Node& node) {
    if (node.text == "&") {
        return {.pointer = &locate(node.children[0])};
    }
    Value operand = evaluate(node.children[0]);
    if (operand.pointer || operand.code || operand.text) {
        return operand;
    }
    if (operand.real && node.text == "-") {
        operand.real = -*operand.real;
        return operand;
    }
    if (node.text == "!") {
        return calculate("==", operand, numberValue(0), {});
    }
    const Value result = node.text == "~" ? calculate("^", operand, numberValue(-1), {})
                                          : calculate(node.text == "-" ? "-" : "+", numberValue(0), operand, {});
    return converted(result, typeOf(node));
}

Value Machine::logical(const Node& node) {
    const auto decides = [&](const Value& value) {
        return value.number && (*value.number != 0) == (node.text == "||");
    };
    const Value left = evaluate(node.children[0]);
    Value right;
    const Arm goOn = [&] {
        right = evaluate(node.children[1]);
        return true;
    };
    if (!decides(left)) {
        left.number ? goOn()
                    : branch(node, left.names, {goOn, [] { return true; }},
                             Formula::spelled(node.text == "&&" ? "!=" : "==", left.formula, Formula::of(0)));
    }
    if (decides(left) || decides(right)) {
        expose(decides(left) ? left : right);
        return numberValue(node.text == "||");
    }
    return converted(combine(node, node.text, left, right, {}), typeOf(node));
}

Value Machine::binary(const Node& node) {
    const Node& second = node.children[1];
    const Value left = evaluate(node.children[0]);
    const bool isStream = typeOf(node.children[0]).kind == Type::Kind::Unknown && !left.number;
    if (isStream && second.isLvalue && (node.text == ">>" || typeOf(second).kind == Type::Kind::Record)) {
        // `in >> n` reads into its operand, and any operator may keep or run an object.
        Cell& operand = locate(second);
        observe(node, "operand", operand.value);
        if (operand.isConst) {
            return unnamedValue(left.names);
        }
        memory_.escape(operand);
        thrower_ = &node;
        runUnseen(node, "");
        return unnamedValue(left.names);
    }
    return converted(combine(node, node.text, left, evaluate(second), typeOf(node.children[0])), typeOf(node));
}

}  // namespace tileplan::ascend_c
