#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

/// The stem of an operator's special methods.
std::string_view stemOf(Op op) {
    static constexpr std::array kStems{"",       "add", "sub", "mul", "matmul",   "truediv", "mod", "pow",    "lshift",
                                       "rshift", "or",  "xor", "and", "floordiv", "",        "",    "invert", "",
                                       "pos",    "neg", "eq",  "ne",  "lt",       "le",      "gt",  "ge"};
    return kStems[static_cast<std::size_t>(op)];
}

Op mirrored(Op op) {
    return op == Op::Lt ? Op::Gt : op == Op::Gt ? Op::Lt : op == Op::LtE ? Op::GtE : op == Op::GtE ? Op::LtE : op;
}

std::optional<Value> trySpecial(In in, Value object, std::string_view prefix, Op op, Value other) {
    const std::string name = fmt::format("__{}{}__", prefix, stemOf(op));
    const auto result = callSpecial(in, object, std::string_view(name), {other});
    return result && !result->identical(*findBuiltin(in, "NotImplemented")) ? result : std::nullopt;
}

/// What one operand, an Instance or a Native, makes of the operator.
std::optional<Value> overloaded(In in, Op op, Value object, Value other, bool reflected) {
    if (object.is(Type::Native)) {
        return object.as<Native>()->binary(in, op, other, reflected);
    }
    if (!object.is(Type::Instance)) {
        return std::nullopt;
    }
    if (op < Op::Eq) {
        return trySpecial(in, object, reflected ? "r" : "", op, other);
    }
    if (const auto result = trySpecial(in, object, "", reflected ? mirrored(op) : op, other)) {
        return result;
    }
    const auto equal = op == Op::NotEq ? trySpecial(in, object, "", Op::Eq, other) : std::nullopt;
    return equal ? std::optional(in.unary(Op::Not, *equal)) : std::nullopt;
}

Value repeat(In in, Value sequence, Integer times) {
    const Str* text = sequence.as<Str>();
    const std::size_t size = text != nullptr ? text->text.size() : sequence.as<Sequence>()->items.size();
    times = size == 0 ? 0 : std::max<Integer>(times, 0);
    checkSize(in, times);
    checkSize(in, times * size);
    if (text != nullptr) {
        std::string result;
        for (; times > 0; --times) {
            result += text->text;
        }
        return in.string(std::move(result));
    }
    const std::vector<Value>& items = sequence.as<Sequence>()->items;
    std::vector<Value> result;
    result.reserve(static_cast<std::size_t>(times) * size);
    for (; times > 0; --times) {
        result.insert(result.end(), items.begin(), items.end());
    }
    return sequence.is(Type::List) ? in.list(std::move(result)) : in.tuple(std::move(result));
}

bool isTypeLike(Value value) {
    return value.is(Type::Class) || value.isNone() || value.is(Type::Tuple);
}

std::optional<Value> containerOperation(In in, Op op, Value left, Value right) {
    const auto repeatable = [](Value value) { return value.is(Type::Str) || Sequence::holds(value.type()); };
    if (op == Op::Mult && (repeatable(left) ? right.isIntegral() : repeatable(right) && left.isIntegral())) {
        return repeatable(left) ? repeat(in, left, right.wide()) : repeat(in, right, left.wide());
    }
    if (op == Op::BitOr && (left.is(Type::Class) || right.is(Type::Class)) && isTypeLike(left) && isTypeLike(right)) {
        const auto asClass = [&](Value value) { return value.isNone() ? classOf(in, value) : value; };
        return in.tuple({asClass(left), asClass(right)});
    }
    // As operands, a dict's keys and items are lists, but take the operators of sets.
    const auto setLike = [](Value value) { return value.is(Type::Set) || value.is(Type::List); };
    if (setLike(left) && setLike(right) && (op == Op::Sub || (op >= Op::BitOr && op <= Op::BitAnd))) {
        const auto asSet = [&](Value value) {
            return value.is(Type::Set) ? value.as<Dict>() : makeSet(in, collect(in, value));
        };
        return setOperation(in, op, needDict(in, asSet(left)), needDict(in, asSet(right)));
    }
    if (left.type() != right.type()) {
        return std::nullopt;
    }
    if (op == Op::Add && left.is(Type::Str)) {
        return in.string(left.as<Str>()->text + right.as<Str>()->text);
    }
    if (op == Op::Add && Sequence::holds(left.type())) {
        std::vector<Value> items = left.as<Sequence>()->items;
        items.insert(items.end(), right.as<Sequence>()->items.begin(), right.as<Sequence>()->items.end());
        return left.is(Type::List) ? in.list(std::move(items)) : in.tuple(std::move(items));
    }
    if (op == Op::BitOr && left.is(Type::Dict)) {
        Dict* merged = copyOf(in, *left.as<Dict>());
        update(in, *merged, right);
        return merged;
    }

    return std::nullopt;
}

Value identityTest(In in, Op op, Value left, Value right) {
    // A container in doubt is still that container.
    for (Value* side : {&left, &right}) {
        const Opaque* unknown = side->as<Opaque>();
        *side = unknown != nullptr && settle(unknown->candidates).isOpaque() ? unknown->candidates : *side;
    }
    // The result of arithmetic is a new object, and not None.
    const auto mayBeAnything = [](Value value) {
        return value.isUnknown() && (value.as<Opaque>()->op == Op::None || value.as<Opaque>()->op >= Op::And);
    };
    if (!left.identical(right) && (mayBeAnything(left) || mayBeAnything(right))) {
        return opaqueOperation(in, op, left, right);
    }
    // CPython keeps one object for each small integer only.
    if (left.is(Type::Int) && left.identical(right) && (left.wide() < -5 || left.wide() > 256)) {
        return in.unknown("whether two equal numbers are one object");
    }
    const bool same = left.identical(right) || (left.is(Type::Str) && right.is(Type::Str) && equals(in, left, right));
    return Value::boolean(same == (op == Op::Is));
}

Value binaryOperation(In in, Op op, Value left, Value right) {
    if (op == Op::Is || op == Op::IsNot) {
        return identityTest(in, op, left, right);
    }
    if (op == Op::In || op == Op::NotIn) {
        return right.isOpaque() ? opaqueOperation(in, op, left, right)
                                : Value::boolean(contains(in, right, left) == (op == Op::In));
    }
    // The reflected method of a subclass goes first.
    if (left.is(Type::Instance) && right.is(Type::Instance) && classOf(in, left) != classOf(in, right) &&
        classOf(in, right)->derivesFrom(classOf(in, left)) &&
        (op >= Op::Eq || classOf(in, right)->attributes.find(std::string_view(fmt::format("__r{}__", stemOf(op)))))) {
        if (const auto result = overloaded(in, op, right, left, true)) {
            return *result;
        }
    }
    if (const auto result = overloaded(in, op, left, right, false)) {
        return *result;
    }
    if (op == Op::Mod && left.plain().is(Type::Str)) {
        return in.string(formatPercent(in, needString(in, left), right));
    }
    if (const auto result = overloaded(in, op, right, left, true)) {
        return *result;
    }
    left = settle(operandOf(in, left));
    right = settle(operandOf(in, right));
    if (left.isOpaque() || right.isOpaque()) {
        return opaqueOperation(in, op, left, right);
    }
    if (op >= Op::Eq) {
        return Value::boolean(compareValues(in, op, left, right));
    }
    if (left.isNumber() && right.isNumber()) {
        return numberOperation(in, op, left, right);
    }
    if (const auto result = containerOperation(in, op, left, right)) {
        return *result;
    }
    const auto isForeign = [](Value value) {
        return value.is(Type::Native) || value.is(Type::Builtin) ||
               (value.is(Type::Instance) && value.as<Instance>()->cls->open);
    };
    const Message what("{}: '{}' and '{}'", spelling(op), typeName(in, left), typeName(in, right));
    if (isForeign(left) || isForeign(right)) {
        return in.unknown({"the operator {}", what});
    }
    in.raise("TypeError", {"unsupported operand types for {}", what});
}

Value truthOf(In in, Value value) {
    if (const auto truth = callSpecial(in, value, "__bool__")) {
        value = *truth;
    } else if (const auto length = callSpecial(in, value, "__len__")) {
        value = *length;
    }
    value = settle(operandOf(in, value));
    if (value.isOpaque()) {
        return value;
    }
    if (value.isNumber()) {
        return Value::boolean(value.toDouble() != 0);
    }
    if (value.type() >= Type::Str && value.type() <= Type::Range) {
        return Value::boolean(lengthOf(in, value) != 0);
    }
    return Value::boolean(!value.isNone());
}

Value unaryOperation(In in, Op op, Value operand) {
    if (op == Op::Not) {
        const Value truth = in.truth(operand);
        return truth.isOpaque() ? opaqueOperation(in, op, truth) : Value::boolean(truth.wide() == 0);
    }
    if (operand.is(Type::Instance)) {
        if (const auto result = callSpecial(in, operand, std::string_view(fmt::format("__{}__", stemOf(op))))) {
            return *result;
        }
    }
    if (operand.as<Tensor>() != nullptr) {
        return operand;
    }
    operand = operandOf(in, operand);
    if (operand.isOpaque()) {
        return opaqueOperation(in, op, operand);
    }
    if (op == Op::Invert) {
        return Value::integer(~needInteger(in, operand));
    }
    if (operand.isIntegral()) {
        return numberOperation(in, op == Op::USub ? Op::Sub : Op::Add, Value::integer(0), operand);
    }
    return Value::real(op == Op::USub ? -needFloat(in, operand) : needFloat(in, operand));
}

}  // namespace

Value operandOf(In in, Value value) {
    if (const auto* instance = value.as<Instance>(); instance != nullptr && instance->cls->unread != nullptr) {
        return standingFor(in, instance->cls->unread, {value});
    }
    return value.is(Type::Native) ? value.as<Native>()->operand(in).value_or(value) : value.plain();
}

Value Interpreter::binary(Op op, Value left, Value right) {
    return orOpaque(*this, [&] {
        if (left.isNumber() && right.isNumber() && op <= Op::GtE) {
            return op >= Op::Eq ? Value::boolean(compareValues(*this, op, left, right))
                                : numberOperation(*this, op, left, right);
        }
        return binaryOperation(*this, op, left, right);
    });
}

Value Interpreter::unary(Op op, Value operand) {
    return orOpaque(*this, [&] { return unaryOperation(*this, op, operand); });
}

Value Interpreter::truth(Value value) {
    return value.is(Type::Bool) ? value : orOpaque(*this, [&] { return truthOf(*this, value); });
}

bool isTrue(In in, Value value) {
    return needKnown(in, in.truth(value)).wide() != 0;
}

Value inPlace(In in, Op op, Value left, Value right) {
    if (const auto result = left.is(Type::Instance) ? trySpecial(in, left, "i", op, right) : std::nullopt) {
        return *result;
    }
    if (left.is(Type::Instance) && !isFixed(left.plain()) && !left.plain().is(Type::Tuple) &&
        left.as<Instance>()->payload) {
        inPlace(in, op, left.plain(), right);
        return left;
    }
    if ((left.is(Type::List) && op == Op::Add) || (left.is(Type::Dict) && op == Op::BitOr)) {
        callWith(in, in.attribute(left, left.is(Type::List) ? "extend" : "update"), {right});
        return left;
    }
    const Value result = in.binary(op, left, right);
    if (left.isUnknown()) {
        // It may be a container, which keeps the elements of `right`.
        expose(in, std::array{left, isFlat(in, right) ? Value() : right}, Reach::Changes, Until::Now);
    }
    if (!left.is(Type::List) && (!left.is(Type::Set) || left.as<Dict>()->frozen)) {
        return result;
    }
    touch(in, left);
    if (result.isOpaque()) {
        doubt(in, left, result);
    } else if (result.type() != left.type()) {
        return result;
    } else if (left.is(Type::List)) {
        left.as<Sequence>()->items = std::move(result.as<Sequence>()->items);
    } else {
        left.as<Dict>()->entries = std::move(result.as<Dict>()->entries);
        left.as<Dict>()->buckets = std::move(result.as<Dict>()->buckets);
        left.as<Dict>()->onlyAdded = false;
    }
    return left;
}

}  // namespace tileplan::py
