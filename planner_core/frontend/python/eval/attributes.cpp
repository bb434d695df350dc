#include <algorithm>

#include <fmt/core.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

bool isProperty(const Descriptor* descriptor) {
    return descriptor != nullptr && descriptor->kind <= Descriptor::Kind::CachedProperty;
}

/// On the class or on one of the built-in types that it derives from.
std::optional<Value> inherited(In in, const Class& cls, const Name& name) {
    auto found = cls.lookUp(name);
    for (auto base = cls.mro.begin(); !found && base != cls.mro.end(); ++base) {
        found = builtinMethod(in, **base, name.text);
    }
    return found;
}

Value unknownAttribute(In in, std::string_view owner, const Name& name) {
    const Node* node = in.currentNode();
    const std::string written = node != nullptr && node->kind == NodeKind::Attribute ? dottedName(*node) : "";
    const Value value = in.unknown(fmt::format("the attribute '{}' of {}", name.text, owner));
    return written.empty() ? value : nameValue(in, written, value, true);
}

std::optional<Value> instanceAttribute(In in, Instance& instance, const Name& name) {
    if (const auto own = instance.attributes.find(name)) {
        return own;
    }
    Class& cls = *instance.cls;
    if (const auto found = inherited(in, cls, name)) {
        const Value value = bindAttribute(in, *found, &instance, cls);
        if (const auto* descriptor = found->as<Descriptor>();
            descriptor != nullptr && descriptor->kind == Descriptor::Kind::CachedProperty) {
            store(in, instance.attributes, instance.serial, in.keep(name.text), value);
        }
        return value;
    }
    if (name == "__dict__") {
        return dictOf(in, instance.attributes);
    }
    try {
        if (cls.lookUp("__getattr__")) {
            return callSpecial(in, &instance, "__getattr__", {in.string(std::string(name.text))});
        }
    } catch (const PythonError& error) {
        if (!isError(in, error, "AttributeError")) {
            throw;
        }
    }
    return cls.open ? std::optional(unknownAttribute(in, cls.name, name)) : std::nullopt;
}

std::optional<Value> classAttribute(In in, Class& cls, const Name& name) {
    if (name == "__name__" || name == "__qualname__") {
        return in.string(std::string(cls.name));
    }
    if (name == "__members__" && cls.members != nullptr) {
        return cls.members;
    }
    if (const auto found = inherited(in, cls, name)) {
        return bindAttribute(in, *found, std::nullopt, cls);
    }
    const bool incomplete = cls.open || cls.construct != nullptr || name.text.starts_with("__");
    return incomplete ? std::optional(unknownAttribute(in, cls.name, name)) : std::nullopt;
}

std::optional<Value> functionAttribute(In in, const Namespace& attributes, std::string_view own, const Name& name) {
    if (const auto found = attributes.find(name)) {
        return found;
    }
    if (name == "__name__" || name == "__qualname__") {
        return in.string(std::string(own));
    }
    return name.text.starts_with("__") && name != "__wrapped__" ? std::optional(unknownAttribute(in, own, name))
                                                                : std::nullopt;
}

std::optional<Value> builtinAttribute(In in, Value object, const Name& name) {
    if (const auto* bounds = object.as<Bounds>();
        bounds != nullptr && (name == "start" || name == "stop" || name == "step")) {
        return name == "start" ? bounds->start : name == "stop" ? bounds->stop : bounds->step;
    }
    Class& cls = *classOf(in, object);
    const auto method = inherited(in, cls, name);
    if (method) {
        return bindAttribute(in, *method, object, cls);
    }
    if (const auto own = object.isNumber() ? in.state().host.numberAttribute(in, object, name.text) : std::nullopt) {
        return own;
    }
    static constexpr std::string_view kNotEvaluated[] = {
        "real",    "imag", "numerator", "denominator", "to_bytes", "as_integer_ratio", "hex",         "move_to_end",
        "indices", "send", "close",     "__len__",     "__iter__", "__getitem__",      "__contains__"};
    const bool exists = !object.isNone() && std::ranges::count(kNotEvaluated, name.text) > 0 &&
                        !(object.isNumber() && name.text.starts_with("__"));
    return exists ? std::optional(unknownAttribute(in, cls.name, name)) : std::nullopt;
}

std::optional<Value> lookUpAttribute(In in, Value object, const Name& name) {
    if (auto* opaque = object.as<Opaque>()) {
        return reach(in, *opaque, fmt::format(".{}", name.text));
    }
    if (name == "__class__" && !object.is(Type::Native)) {
        return classOf(in, object);
    }
    switch (object.type()) {
        case Type::Instance:
            return instanceAttribute(in, *object.as<Instance>(), name);
        case Type::Class:
            return classAttribute(in, *object.as<Class>(), name);
        case Type::Module:
            return moduleAttribute(in, *object.as<Module>(), name);
        case Type::Function:
            return functionAttribute(in, object.as<Function>()->attributes, object.as<Function>()->node->name.text,
                                     name);
        case Type::Builtin: {
            const Builtin& builtin = *object.as<Builtin>();
            const auto found = functionAttribute(in, builtin.attributes, builtin.name, name);
            return found ? found : unknownAttribute(in, builtin.name, name);
        }
        case Type::Method:
            return name == "__self__"
                       ? object.as<Method>()->self
                       : descend(in, [&] { return lookUpAttribute(in, object.as<Method>()->function, name); });
        case Type::Native: {
            Native& native = *object.as<Native>();
            auto found = native.attribute(in, name.text);
            found = !found && native.payload ? lookUpAttribute(in, *native.payload, name) : found;
            return found ? found : unknownAttribute(in, native.describe(), name);
        }
        default:
            return builtinAttribute(in, object, name);
    }
}

void setOnInstance(In in, Instance& instance, const Name& name, std::optional<Value> value) {
    const Class& cls = *instance.cls;
    if (value && cls.lookUp("__setattr__")) {
        callSpecial(in, &instance, "__setattr__", {in.string(std::string(name.text)), *value});
        return;
    }
    const auto* descriptor = cls.lookUp(name).value_or(Value()).as<Descriptor>();
    const bool guarded = descriptor != nullptr && descriptor->kind == Descriptor::Kind::Property;
    if (guarded && descriptor->setter && value) {
        callWith(in, *descriptor->setter, {&instance, *value});
    } else if (guarded || cls.frozen) {
        in.raise("AttributeError", fmt::format("cannot assign to '{}' of '{}'", name.text, cls.name));
    } else {
        store(in, instance.attributes, instance.serial, name, value);
    }
}

}  // namespace

std::optional<Value> Descriptor::attribute(In in, std::string_view name) {
    if (name == "setter") {
        return in.function(name, [this](In inner, Args args) -> Value {
            auto* both = inner.make<Descriptor>(kind, getter);
            both->setter = needArgument(inner, args, 0);
            return both;
        });
    }
    return name == "fget" || name == "__func__" ? std::optional(getter) : std::nullopt;
}

Value bindAttribute(In in, Value found, std::optional<Value> self, Class& cls) {
    if (const auto* descriptor = found.as<Descriptor>()) {
        if (isProperty(descriptor)) {
            return self ? callWith(in, descriptor->getter, {*self}) : found;
        }
        return descriptor->kind == Descriptor::Kind::Static ? descriptor->getter
                                                            : in.make<Method>(&cls, descriptor->getter);
    }
    if (const auto got = callSpecial(in, found, "__get__", {self.value_or(Value()), &cls})) {
        return *got;
    }
    const bool takesSelf = found.is(Type::Function) || (found.is(Type::Builtin) && found.as<Builtin>()->isMethod);
    return self && takesSelf ? in.make<Method>(*self, found) : found;
}

std::optional<Value> callSpecial(In in, Value object, const Name& name, std::initializer_list<Value> args) {
    const auto* instance = object.as<Instance>();
    const auto found = instance != nullptr ? instance->cls->lookUp(name) : std::nullopt;
    if (!found || found->isNone()) {
        return std::nullopt;
    }
    return callWith(in, descend(in, [&] { return bindAttribute(in, *found, object, *instance->cls); }), args);
}

std::optional<Value> Interpreter::findAttribute(Value object, const Name& name) {
    try {
        const auto found = lookUpAttribute(*this, object, name);
        return found ? std::optional(settle(*found)) : found;
    } catch (const Stuck& stop) {
        return blend(*this, {stop.cause});
    }
}

Value Interpreter::attribute(Value object, const Name& name) {
    if (const auto found = findAttribute(object, name)) {
        return *found;
    }
    raise("AttributeError", fmt::format("'{}' object has no attribute '{}'", typeName(*this, object), name.text));
}

void setAttribute(In in, Value object, const Name& name, std::optional<Value> value) {
    Namespace* space = nullptr;
    reserve(in, sizeof(Namespace::Entry));
    switch (object.type()) {
        case Type::Instance:
            setOnInstance(in, *object.as<Instance>(), name, value);
            return;
        case Type::Native:
            object.as<Native>()->setAttribute(in, name.text, value.value_or(Value()));
            return;
        case Type::RunTime:
        case Type::Unknown:
            return;
        case Type::Class:
            space = &object.as<Class>()->attributes;
            break;
        case Type::Module:
            space = &object.as<Module>()->scope.variables;
            break;
        case Type::Function:
            space = &object.as<Function>()->attributes;
            break;
        case Type::Builtin:
            space = &object.as<Builtin>()->attributes;
            break;
        default:
            in.raise("AttributeError", fmt::format("cannot assign to '{}' of '{}'", name.text, typeName(in, object)));
    }
    store(in, *space, object.object()->serial, name, value);
}

}  // namespace tileplan::py
