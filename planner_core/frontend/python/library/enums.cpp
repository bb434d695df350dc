#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

/// What auto() gives until the class is complete.
struct Automatic final : Native {
    std::string describe() const override { return "auto()"; }
};

bool derivesFromNamed(const Class& cls, std::string_view name) {
    return std::ranges::any_of(cls.mro, [&](const Class* base) { return base->node == nullptr && base->name == name; });
}

bool isFlag(const Class& cls) {
    return derivesFromNamed(cls, "Flag") || derivesFromNamed(cls, "IntFlag");
}

Value valueOf(In in, Value member) {
    return in.attribute(member, "_value_");
}

std::optional<Value> memberWithValue(In in, const Class& cls, Value value) {
    for (const Dict::Entry& entry : std::vector(cls.members->entries)) {
        if (entry.value.identical(value) || equals(in, valueOf(in, entry.value), value)) {
            return entry.value;
        }
    }
    return std::nullopt;
}

Value makeMember(In in, Class& cls, Value name, Value value) {
    auto* member = in.make<Instance>(&cls);
    member->attributes.set("name", name);
    member->attributes.set("value", value);
    member->attributes.set("_value_", value);
    if (std::ranges::any_of(cls.mro, [](const Class* base) { return base->construct != nullptr; })) {
        member->payload = value;
    }
    if (const auto initialiser = cls.lookUp("__init__")) {
        in.call(*initialiser, withSelf(member, {value.is(Type::Tuple) ? collect(in, value) : std::vector{value}}));
    }
    return member;
}

void finishEnum(In in, Class& cls) {
    cls.members = in.dict();
    Value last = Value::integer(0);
    for (const auto& [name, given] : std::vector(cls.attributes.entries())) {
        if (!given || name.text.starts_with('_') || given->is(Type::Function) || given->as<Descriptor>() != nullptr) {
            continue;
        }
        const Value label = in.string(std::string(name.text));
        auto* automatic = given->as<Automatic>();
        Value value = automatic != nullptr ? automatic->payload.value_or(*given) : *given;
        if (automatic != nullptr && !automatic->payload) {
            value = derivesFromNamed(cls, "StrEnum")   ? in.call(in.attribute(label, "lower"))
                    : isFlag(cls) && last.asInt() != 0 ? in.binary(Op::Mult, last, Value::integer(2))
                                                       : in.binary(Op::Add, last, Value::integer(1));
            automatic->payload = value;
        }
        last = value;
        // A value that cannot be compared is taken to be no alias.
        const Value alias = orOpaque(in, [&] { return memberWithValue(in, cls, value).value_or(Value()); });
        const Value member = alias.is(Type::Instance) ? alias : makeMember(in, cls, label, value);
        cls.attributes.set(name, member);
        insert(in, *cls.members, label, member);
    }
}

/// Calling the class looks a member up.
Value lookUpMember(In in, Args args) {
    const auto* cls = args.positional[0].as<Class>();
    const Value value = needArgument(in, args, 1, "value");
    if (cls != nullptr && cls->members != nullptr && !cls->members->entries.empty()) {
        if (const auto member = memberWithValue(in, *cls, value)) {
            return *member;
        }
        if (!isFlag(*cls) && !cls->lookUp("_missing_")) {
            in.raise("ValueError", Message("{} is not a valid {}", in.repr(value), cls->name));
        }
    }
    unsupported(in, "an enum or a member that is made by a call");
}

Value memberText(In in, Args args) {
    const Value self = args.positional[0];
    const Class& cls = *needInstance(in, self).cls;
    if (derivesFromNamed(cls, "IntEnum") || derivesFromNamed(cls, "StrEnum") || derivesFromNamed(cls, "IntFlag")) {
        return in.string(strOf(in, valueOf(in, self)));
    }
    return in.string(fmt::format("{}.{}", cls.name, strOf(in, in.attribute(self, "name"))));
}

Value memberRepr(In in, Args args) {
    const Value self = args.positional[0];
    return in.string(fmt::format("<{}.{}: {}>", typeName(in, self), strOf(in, in.attribute(self, "name")),
                                 reprOf(in, valueOf(in, self))));
}

constexpr TableEntry kEnumMethods[] = {
    {"__new__", lookUpMember},
    {"__str__", memberText},
    {"__repr__", memberRepr},
    {"__invert__", [](In in, Args) -> Value { unsupported(in, "the inverse of a flag"); }}};
constexpr TableEntry kEnumFunctions[] = {{"auto", [](In in, Args) -> Value { return in.make<Automatic>(); }},
                                         {"unique", identity}};

}  // namespace

std::optional<Value> enumAttribute(In in, std::string_view name) {
    static constexpr std::pair<std::string_view, std::string_view> kBases[] = {{"enum.Enum", ""},
                                                                               {"enum.Flag", ""},
                                                                               {"enum.IntEnum", "int"},
                                                                               {"enum.IntFlag", "int"},
                                                                               {"enum.StrEnum", "str"}};
    for (const auto& [fullName, mixin] : kBases) {
        if (fullName.substr(fullName.find('.') + 1) == name) {
            Class* cls = libraryClass(in, fullName, kEnumMethods, builtinClass(in, mixin));
            cls->finishSubclass = finishEnum;
            cls->open = name == "Flag";
            return cls;
        }
    }
    return fromTable(in, kEnumFunctions, name);
}

}  // namespace tileplan::py
