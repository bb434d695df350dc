#include <fmt/format.h>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {

Value needArgument(In in, Args args, std::size_t index, std::string_view name) {
    if (const auto value = args.get(index, name)) {
        return *value;
    }
    if (args.rest != nullptr) {
        stuck(in, args.rest);
    }
    in.raise("TypeError", name.empty() ? "an argument is missing" : Message("missing required argument '{}'", name));
}

std::optional<Value> givenArgument(Args args, std::size_t index, std::string_view name) {
    const auto value = args.get(index, name);
    return value && !value->isNone() ? value : std::nullopt;
}

bool flagArgument(In in, Args args, std::string_view name, bool fallback) {
    const auto value = args.keyword(name);
    return value ? isTrue(in, *value) : fallback;
}

Value needKnown(In in, Value value) {
    value = settle(operandOf(in, value).plain());
    if (value.isOpaque()) {
        stuck(in, value);
    }
    return value;
}

void wrongType(In in, Phrase wanted, Value value) {
    if (const auto* native = value.as<Native>()) {
        unsupported(in, Message("{} used as {}", native->phrase(), wanted));
    }
    in.raise("TypeError", Message("expected {}, not '{}'", wanted, typeName(in, value)));
}

Integer needInteger(In in, Value value) {
    value = needKnown(in, callSpecial(in, value, "__index__").value_or(value));
    if (!value.isIntegral()) {
        wrongType(in, "an integer", value);
    }
    return value.wide();
}

double needFloat(In in, Value value) {
    value = needKnown(in, callSpecial(in, value, "__float__").value_or(value));
    if (!value.isNumber()) {
        wrongType(in, "a number", value);
    }
    return value.toDouble();
}

const std::string& needString(In in, Value value) {
    constexpr std::size_t kBytesPerStep = 16;
    value = needKnown(in, value);
    if (!value.is(Type::Str)) {
        wrongType(in, "a string", value);
    }
    spend(in, static_cast<std::int64_t>(value.as<Str>()->text.size() / kBytesPerStep));
    return value.as<Str>()->text;
}

Sequence& needSequence(In in, Value value) {
    value = needKnown(in, value);
    if (!Sequence::holds(value.type())) {
        wrongType(in, "a list or a tuple", value);
    }
    return *value.as<Sequence>();
}

Dict& needDict(In in, Value value) {
    value = needKnown(in, value);
    if (!Dict::holds(value.type())) {
        wrongType(in, "a dict or a set", value);
    }
    return *value.as<Dict>();
}

}  // namespace tileplan::py
