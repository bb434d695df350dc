#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

bool isProperty(const Descriptor* descriptor) {
    return descriptor != nullptr && descriptor->kind <= Descriptor::Kind::CachedProperty;
}

/// On the class or on one of the built-in types that it derives from.
std::optional<Value> inherited(In in, const Class& cls, const Name& name) {
    if (cls.unread != nullptr) {
        // A base that is not read may come before the others.
        for (const Class* base : cls.mro) {
            if (const auto own = base->unread != nullptr ? base->attributes.find(name) : std::nullopt) {
                return own;
            }
        }
        return std::nullopt;
    }
    auto found = cls.lookUp(name);
    for (auto base = cls.mro.begin(); !found && base != cls.mro.end(); ++base) {
        found = builtinMethod(in, **base, name.text);
    }
    return found;
}

/// It may be a method that changes `object`, or a part of that object.
Value unknownAttribute(In in, Value object, const auto& owner, const Name& name) {
    const Node* node = in.currentNode();
    const std::string written = node != nullptr && node->kind == NodeKind::Attribute ? dottedName(*node) : "";
    const Value value = in.unknown(Message("the attribute '{}' of {}", name.text, owner));
    const Class* cls = object.is(Type::Instance) ? object.as<Instance>()->cls : object.as<Class>();
    if (object.as<Tensor>() != nullptr ||
        (cls != nullptr && cls->inert && cls->unread == nullptr && !name.text.starts_with("__"))) {
        value.as<Opaque>()->inert = true;
        value.as<Opaque>()->path = fmt::format("torch.{}", name.text);
    } else if (const auto* function = object.as<Function>();
               function != nullptr && (name == "__globals__" || name == "__closure__")) {
        capture(in, *value.object(), std::array<Value, 2>{object, function->closure->module});
    } else if (name != "__doc__" && name != "__module__") {
        capture(in, *value.object(), {&object, 1});
    }
    return written.empty() ? value : nameValue(in, written, value, true);
}

/// What stands for a name that an object lacks, if unknown code may have added it.
std::optional<Value> addedAttribute(In in, Value object, const Name& name) {
    Opaque* cause = namespaceOf(object)->doubt;
    const Class* cls = object.is(Type::Instance) ? object.as<Instance>()->cls : object.as<Class>();
    for (const Class* base : cls != nullptr ? std::span(cls->mro) : std::span<Class* const>()) {
        cause = cause != nullptr ? cause : base->attributes.doubt;
    }
    return cause != nullptr ? std::optional(nameValue(in, name.text, standingFor(in, cause, {object}), true))
                            : std::nullopt;
}

/// Whether an attribute of a class takes the assignments to its instances.
bool isDataDescriptor(Value found) {
    const auto* descriptor = found.as<Descriptor>();
    return found.is(Type::Instance) ? found.as<Instance>()->cls->lookUp("__set__").has_value()
                                    : descriptor != nullptr && descriptor->kind == Descriptor::Kind::Property;
}

std::optional<Value> instanceAttribute(In in, Instance& instance, const Name& name) {
    Class& cls = *instance.cls;
    if (const auto own = instance.attributes.find(name); own && !isDataDescriptor(cls.lookUp(name).value_or(Value()))) {
        return own;
    }
    if (const auto found = inherited(in, cls, name)) {
        const Value value = bindAttribute(in, *found, &instance, cls);
        if (const auto* descriptor = found->as<Descriptor>();
            descriptor != nullptr && descriptor->kind == Descriptor::Kind::CachedProperty) {
            store(in, instance.attributes, instance.serial, in.keep(name.text), value);
        }
        return value;
    }
    if (name == "__dict__") {
        return mirrorOf(in, &instance);
    }
    if (const auto added = addedAttribute(in, &instance, name)) {
        return added;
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
    return cls.open || name == "__doc__" || name == "__module__"
               ? std::optional(unknownAttribute(in, &instance, cls.name, name))
               : std::nullopt;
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
    if (const auto added = addedAttribute(in, &cls, name)) {
        return added;
    }
    const bool incomplete = cls.open || cls.construct != nullptr || name.text.starts_with("__");
    return incomplete ? std::optional(unknownAttribute(in, &cls, cls.name, name)) : std::nullopt;
}

std::optional<Value> functionAttribute(In in, Value function, std::string_view own, const Name& name) {
    if (const auto found = namespaceOf(function)->find(name)) {
        return found;
    }
    if (name == "__name__" || name == "__qualname__") {
        return in.string(std::string(own));
    }
    return name.text.starts_with("__") && name != "__wrapped__"
               ? std::optional(unknownAttribute(in, function, own, name))
               : addedAttribute(in, function, name);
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
    static constexpr std::string_view kNotEvaluated[] = {"as_integer_ratio",
                                                         "close",
                                                         "conjugate",
                                                         "default_factory",
                                                         "denominator",
                                                         "hex",
                                                         "imag",
                                                         "indices",
                                                         "isprintable",
                                                         "istitle",
                                                         "maketrans",
                                                         "move_to_end",
                                                         "numerator",
                                                         "real",
                                                         "send",
                                                         "symmetric_difference_update",
                                                         "throw",
                                                         "to_bytes"};
    const bool exists =
        !object.isNone() &&
        (name.text.starts_with("__") ? !object.isNumber() : std::ranges::count(kNotEvaluated, name.text) > 0);
    return exists ? std::optional(unknownAttribute(in, object, cls.name, name)) : std::nullopt;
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
        case Type::Module: {
            const auto found =
                name == "__dict__" ? mirrorOf(in, object) : moduleAttribute(in, *object.as<Module>(), name);
            return found ? found : addedAttribute(in, object, name);
        }
        case Type::Function:
            return functionAttribute(in, object, object.as<Function>()->node->name.text, name);
        case Type::Builtin: {
            const Builtin& builtin = *object.as<Builtin>();
            const auto found = functionAttribute(in, object, builtin.name, name);
            return found ? found : unknownAttribute(in, object, builtin.name, name);
        }
        case Type::Method:
            return name == "__self__"
                       ? object.as<Method>()->self
                       : descend(in, [&] { return lookUpAttribute(in, object.as<Method>()->function, name); });
        case Type::Native: {
            Native& native = *object.as<Native>();
            auto found = native.attribute(in, name.text);
            found = !found && native.payload ? lookUpAttribute(in, *native.payload, name) : found;
            return found ? found : unknownAttribute(in, object, native.phrase(), name);
        }
        default:
            return builtinAttribute(in, object, name);
    }
}

void setOnInstance(In in, Instance& instance, const Name& name, std::optional<Value> value) {
    const Class& cls = *instance.cls;
    if (cls.lookUp(value ? "__setattr__" : "__delattr__")) {
        const Value text = in.string(std::string(name.text));
        value ? callSpecial(in, &instance, "__setattr__", {text, *value})
              : callSpecial(in, &instance, "__delattr__", {text});
        return;
    }
    const Value declared = cls.lookUp(name).value_or(Value());
    if (value ? callSpecial(in, declared, "__set__", {&instance, *value})
              : callSpecial(in, declared, "__delete__", {&instance})) {
        return;
    }
    // An unknown in the class may be a descriptor, which stores what it likes.
    if (declared.isUnknown() && !declared.as<Opaque>()->path.empty() && !declared.as<Opaque>()->inert && value) {
        value = standingFor(in, declared, {*value});
    }
    const auto* descriptor = declared.as<Descriptor>();
    const bool guarded = descriptor != nullptr && descriptor->kind == Descriptor::Kind::Property;
    if (guarded && descriptor->setter && value) {
        callWith(in, *descriptor->setter, {&instance, *value});
    } else if (guarded || cls.frozen) {
        in.raise("AttributeError", Message("cannot assign to '{}' of '{}'", name.text, cls.name));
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
            capture(inner, *both, std::array{getter, *both->setter});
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
    raise("AttributeError", Message("'{}' object has no attribute '{}'", typeName(*this, object), name.text));
}

Namespace* namespaceOf(Value object) {
    switch (object.type()) {
        case Type::Instance:
            return &object.as<Instance>()->attributes;
        case Type::Class:
            return &object.as<Class>()->attributes;
        case Type::Module:
            return &object.as<Module>()->scope.variables;
        case Type::Function:
            return &object.as<Function>()->attributes;
        case Type::Builtin:
            return &object.as<Builtin>()->attributes;
        default:
            return nullptr;
    }
}

void setAttribute(In in, Value object, const Name& name, std::optional<Value> value) {
    reserve(in, sizeof(Namespace::Entry));
    object = settle(object);
    if (name == "__dict__" || name == "__class__" || name == "__defaults__" || name == "__kwdefaults__" ||
        object.isOpaque()) {
        expose(in, std::array{object, value.value_or(Value())}, Reach::Changes, Until::Forever);
        if (auto* function = object.as<Function>()) {
            std::ranges::generate(function->defaults, [&] { return in.unknown("a default that was replaced"); });
        }
    } else if (auto* instance = object.as<Instance>()) {
        setOnInstance(in, *instance, name, value);
    } else if (auto* native = object.as<Native>()) {
        native->setAttribute(in, name.text, value.value_or(Value()));
    } else if (Namespace* space = namespaceOf(object)) {
        store(in, *space, object.object()->serial, name, value);
        if (object.is(Type::Module) && object.as<Module>()->name == "builtins") {
            store(in, in.state().addedBuiltins, 0, name, value);
        }
    } else {
        in.raise("AttributeError", Message("cannot assign to '{}' of '{}'", name.text, typeName(in, object)));
    }
}

}  // namespace tileplan::py
