#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

std::partial_ordering orderOfNumbers(Value left, Value right) {
    if (left.isIntegral() && right.isIntegral()) {
        return left.wide() <=> right.wide();
    }
    const double number = left.toDouble();
    const std::partial_ordering rounded = number <=> right.toDouble();
    if (rounded != 0 || left.type() == right.type()) {
        return rounded;
    }
    // The integer may have been rounded to the float.
    if (number >= std::ldexp(1.0, 127)) {
        return left.isIntegral() ? std::partial_ordering::less : std::partial_ordering::greater;
    }
    const auto exact = static_cast<Integer>(number);
    return left.isIntegral() ? left.wide() <=> exact : exact <=> right.wide();
}

bool satisfies(Op op, std::partial_ordering order) {
    switch (op) {
        case Op::Eq:
            return order == 0;
        case Op::NotEq:
            return order != 0;
        case Op::Lt:
            return order < 0;
        case Op::LtE:
            return order <= 0;
        case Op::Gt:
            return order > 0;
        default:
            return order >= 0;
    }
}

bool compareSequences(In in, Op op, const std::vector<Value>& left, const std::vector<Value>& right) {
    const bool equality = op == Op::Eq || op == Op::NotEq;
    if (equality && left.size() != right.size()) {
        return op == Op::NotEq;
    }
    for (std::size_t index = 0; index < left.size() && index < right.size(); ++index) {
        const Value first = left[index];
        const Value second = right[index];
        if (!equals(in, first, second)) {
            return equality ? op == Op::NotEq : isTrue(in, descend(in, [&] { return in.binary(op, first, second); }));
        }
    }
    return satisfies(op, left.size() <=> right.size());
}

/// Whether each entry of `part` is in `whole`.
bool isWithin(In in, const Dict& part, Dict& whole) {
    // NOLINTNEXTLINE(modernize-loop-convert): a user's __eq__ may change the dict meanwhile.
    for (std::size_t index = 0; index < part.entries.size(); ++index) {
        const Dict::Entry entry = part.entries[index];
        const Dict::Entry* other = findEntry(in, whole, entry.key);
        if (other == nullptr || !equals(in, entry.value, other->value)) {
            return false;
        }
    }
    return true;
}

std::partial_ordering orderOfSets(In in, Dict& left, Dict& right) {
    const auto bySize = left.entries.size() <=> right.entries.size();
    const bool nested = bySize <= 0 ? isWithin(in, left, right) : isWithin(in, right, left);
    return nested ? bySize : std::partial_ordering::unordered;
}

bool sameObject(In in, Value left, Value right) {
    if (left.is(Type::Range) && right.is(Type::Range)) {
        const Stride first = rangeStride(in, *left.as<Bounds>());
        const Stride second = rangeStride(in, *right.as<Bounds>());
        return first.count == second.count && (first.count == 0 || first.start == second.start) &&
               (first.count <= 1 || first.step == second.step);
    }
    if (left.is(Type::Slice) && right.is(Type::Slice)) {
        const auto parts = [](const Bounds* slice) { return std::vector{slice->start, slice->stop, slice->step}; };
        return compareSequences(in, Op::Eq, parts(left.as<Bounds>()), parts(right.as<Bounds>()));
    }
    return left.identical(right);
}

std::size_t mix(std::size_t hash) {
    hash = (hash ^ (hash >> 32)) * 0x9E3779B97F4A7C15ULL;
    return hash ^ (hash >> 29);
}

}  // namespace

bool compareValues(In in, Op op, Value left, Value right) {
    if (left.isNumber() && right.isNumber()) {
        return satisfies(op, orderOfNumbers(left, right));
    }
    const bool equality = op == Op::Eq || op == Op::NotEq;
    if (left.type() == right.type()) {
        if (left.is(Type::Str)) {
            return satisfies(op, needString(in, left) <=> right.as<Str>()->text);
        }
        if (Sequence::holds(left.type())) {
            return compareSequences(in, op, left.as<Sequence>()->items, right.as<Sequence>()->items);
        }
        if (left.is(Type::Set) || (left.is(Type::Dict) && equality)) {
            return satisfies(op, orderOfSets(in, *left.as<Dict>(), *right.as<Dict>()));
        }
    }
    if ((left.is(Type::List) && right.is(Type::Set)) || (left.is(Type::Set) && right.is(Type::List))) {
        unsupported(in, "a comparison of a set with a list, which may stand for a dict's keys");
    }
    if (equality) {
        return sameObject(in, left, right) == (op == Op::Eq);
    }
    if (left.is(Type::Native) || right.is(Type::Native)) {
        wrongType(in, "a number", left.is(Type::Native) ? left : right);
    }
    in.raise("TypeError", Message("'{}' not supported between instances of '{}' and '{}'", spelling(op),
                                  typeName(in, left), typeName(in, right)));
}

bool equals(In in, Value left, Value right) {
    spend(in, 1);
    if (left.identical(right)) {
        return true;
    }
    // Within a container, a host's objects are told apart by identity: comparing them is no read of their contents.
    if (left.plain().is(Type::Native) && right.plain().is(Type::Native)) {
        return false;
    }
    return isTrue(in, descend(in, [&] { return in.binary(Op::Eq, left, right); }));
}

bool less(In in, Value left, Value right) {
    spend(in, 1);
    return isTrue(in, in.binary(Op::Lt, left, right));
}

std::size_t hashOf(In in, Value value) {
    spend(in, 1);
    if (const auto own = callSpecial(in, value, "__hash__")) {
        return static_cast<std::size_t>(needInteger(in, *own));
    }
    value = value.plain();
    if (value.isNumber()) {
        return mix(std::hash<double>()(value.toDouble()));
    }
    if (value.is(Type::Str)) {
        return std::hash<std::string>()(needString(in, value));
    }
    if (value.isOpaque()) {
        stuck(in, value);
    }
    auto hash = static_cast<std::size_t>(value.type());
    if (value.is(Type::Tuple)) {
        for (const Value item : value.as<Sequence>()->items) {
            hash = mix(hash + descend(in, [&] { return hashOf(in, item); }));
        }
    } else if (value.is(Type::Set) && value.as<Dict>()->frozen) {
        spend(in, static_cast<std::int64_t>(value.as<Dict>()->entries.size()));
        for (const Dict::Entry& entry : value.as<Dict>()->entries) {
            hash += entry.hash;
        }
    } else if (value.is(Type::List) || Dict::holds(value.type())) {
        in.raise("TypeError", Message("unhashable type: '{}'", typeName(in, value)));
    } else if (value.object() != nullptr && !Bounds::holds(value.type())) {
        hash = mix(value.object()->serial);
    }
    return hash;
}

bool contains(In in, Value container, Value element) {
    if (const auto own = callSpecial(in, container, "__contains__", {element})) {
        return isTrue(in, *own);
    }
    const Value plain = settle(container.plain());
    if (plain.is(Type::Str)) {
        const std::string& whole = needString(in, plain);
        const std::string& part = needString(in, element);
        spend(in, static_cast<std::int64_t>(whole.size() * part.size() / 1024));
        return whole.find(part) != std::string::npos;
    }
    if (auto* dict = plain.as<Dict>()) {
        return findEntry(in, *dict, element) != nullptr;
    }
    if (plain.is(Type::Range) && element.isIntegral()) {
        const Stride range = rangeStride(in, *plain.as<Bounds>());
        const Integer offset = numberOperation(in, Op::Sub, element, Value::integer(range.start)).wide();
        const Integer index =
            numberOperation(in, Op::FloorDiv, Value::integer(offset), Value::integer(range.step)).wide();
        return index >= 0 && index < range.count && index * range.step == offset;
    }
    Iterator* iterator = iterate(in, container);
    while (const auto next = advance(in, *iterator)) {
        if (equals(in, *next, element)) {
            return true;
        }
    }
    return false;
}

}  // namespace tileplan::py
