#include <algorithm>
#include <array>

#include "planner_core/frontend/python/library/library.h"

// The built-in classes.
namespace tileplan::py {
namespace {

std::vector<Value> elementsGiven(In in, Args args) {
    return args.positional.empty() ? std::vector<Value>() : collect(in, args.positional[0]);
}

Value makeBounds(In in, Type type, Args args) {
    const bool range = type == Type::Range;
    std::vector<Value> parts = args.positional;
    if (parts.empty() || parts.size() > 3) {
        in.raise("TypeError", "expected 1 to 3 arguments");
    }
    if (parts.size() == 1) {
        parts.insert(parts.begin(), range ? Value::integer(0) : Value());
    }
    parts.resize(3, range ? Value::integer(1) : Value());
    for (Value& part : parts) {
        if (range) {
            part = operandOf(in, part);
            part = part.isOpaque() ? part : Value::integer(needInteger(in, part));
        }
    }
    if (range && parts[2].asInt() == 0) {
        in.raise("ValueError", "range() arg 3 must not be zero");
    }
    return in.make<Bounds>(type, parts[0], parts[1], parts[2]);
}

Value makeType(In in, Args args) {
    const Value first = needArgument(in, args, 0);
    if (args.positional.size() != 1) {
        expose(in, args.values(), Reach::Changes, Until::Forever);
    }
    if (args.positional.size() != 1 || first.isOpaque() || first.plain().is(Type::Native)) {
        unsupported(in, {"type() of {}", in.repr(first)});
    }
    return classOf(in, first);
}

Value makeFrozenSet(In in, Args args) {
    Dict* set = makeSet(in, elementsGiven(in, args));
    set->frozen = true;
    return set;
}

Value notMade(In in, Args /*args*/) {
    unsupported(in, "a value of a type that is not evaluated");
}

struct BuiltinType {
    std::string_view name;
    std::string_view base;
    PlainFunction construct = nullptr;
};

constexpr BuiltinType kBuiltinTypes[] = {
    {"object", ""},
    {"int", "object", makeInt},
    {"bool", "int", [](In in, Args args) { return Value::boolean(isTrue(in, args.get(0).value_or(Value()))); }},
    {"float", "object", makeFloat},
    {"str", "object", [](In in, Args args) { return in.string(args.get(0) ? strOf(in, *args.get(0)) : ""); }},
    {"tuple", "object", [](In in, Args args) { return in.tuple(elementsGiven(in, args)); }},
    {"list", "object", [](In in, Args args) { return in.list(elementsGiven(in, args)); }},
    {"dict", "object", makeDict},
    {"set", "object",
     [](In in, Args args) -> Value {
         Dict* set = makeSet(in, elementsGiven(in, args));
         // From a set or a dict, CPython sizes the table first.
         set->onlyAdded = args.positional.empty() || !Dict::holds(args.positional[0].plain().type());
         return set;
     }},
    {"frozenset", "object", makeFrozenSet},
    {"range", "object", [](In in, Args args) { return makeBounds(in, Type::Range, args); }},
    {"slice", "object", [](In in, Args args) { return makeBounds(in, Type::Slice, args); }},
    {"type", "object", makeType},
    {"bytes", "object", notMade},
    {"bytearray", "object", notMade},
    {"complex", "object", notMade},
    {"NoneType", "object", nothing},
    {"ellipsis", "object", notMade},
    {"function", "object", notMade},
    {"module", "object", notMade},
    {"generator", "object", notMade},
    {"BaseException", "object"},
    {"SystemExit", "BaseException"},
    {"KeyboardInterrupt", "BaseException"},
    {"Exception", "BaseException"},
    {"ArithmeticError", "Exception"},
    {"OverflowError", "ArithmeticError"},
    {"ZeroDivisionError", "ArithmeticError"},
    {"AssertionError", "Exception"},
    {"AttributeError", "Exception"},
    {"ImportError", "Exception"},
    {"ModuleNotFoundError", "ImportError"},
    {"LookupError", "Exception"},
    {"IndexError", "LookupError"},
    {"KeyError", "LookupError"},
    {"EOFError", "Exception"},
    {"MemoryError", "Exception"},
    {"NameError", "Exception"},
    {"OSError", "Exception"},
    {"PermissionError", "OSError"},
    {"FileNotFoundError", "OSError"},
    {"TimeoutError", "OSError"},
    {"RuntimeError", "Exception"},
    {"NotImplementedError", "RuntimeError"},
    {"RecursionError", "RuntimeError"},
    {"StopIteration", "Exception"},
    {"SyntaxError", "Exception"},
    {"TypeError", "Exception"},
    {"ValueError", "Exception"},
    {"Warning", "Exception"},
    {"DeprecationWarning", "Warning"},
    {"FutureWarning", "Warning"},
    {"RuntimeWarning", "Warning"},
    {"UserWarning", "Warning"},
};

/// Built-in names that reach outside the program, or that are not evaluated.
constexpr std::string_view kForeign[] = {"open",       "input", "compile", "id",    "dir",         "memoryview",
                                         "breakpoint", "help",  "hash",    "ascii", "__builtins__"};

Value newObject(In in, Args args) {
    auto* cls = needArgument(in, args, 0).as<Class>();
    if (cls == nullptr) {
        wrongType(in, "a class", needKnown(in, args.positional[0]));
    }
    auto* instance = in.make<Instance>(cls);
    const auto base = std::ranges::find_if(cls->mro, [](const Class* each) { return each->construct != nullptr; });
    if (base != cls->mro.end()) {
        instance->payload = (*base)->construct(in, argumentsFrom(args, 1));
    }
    return instance;
}

constexpr TableEntry kObjectStatics[] = {{"__new__", newObject}, {"__init_subclass__", nothing}};

constexpr TableEntry kObjectMethods[] = {
    {"__init__", nothing},
    {"__setattr__",
     [](In in, Args args) {
         if (needArgument(in, args, 1).isOpaque()) {
             expose(in, args.values(), Reach::Changes, Until::Now);
         }
         Instance& self = needInstance(in, args.positional[0]);
         const std::string_view name = needString(in, needArgument(in, args, 1));
         reserve(in, sizeof(Namespace::Entry));
         store(in, self.attributes, self.serial, name, needArgument(in, args, 2));
         return Value();
     }},
};

constexpr TableEntry kExceptionMethods[] = {
    {"__init__",
     [](In in, Args args) {
         needInstance(in, args.positional[0]).attributes.set("args", in.tuple(argumentsFrom(args, 1).positional));
         return Value();
     }},
};

}  // namespace

Class* builtinClass(In in, std::string_view name) {
    name = name == "IOError" ? "OSError" : name;
    if (const auto known = in.state().builtins.find(name)) {
        return known->as<Class>();
    }
    const auto* type = std::ranges::find(kBuiltinTypes, name, &BuiltinType::name);
    if (type == std::end(kBuiltinTypes)) {
        return nullptr;
    }
    Class* cls = makeClass(in, type->name,
                           type->base.empty() ? std::vector<Class*>() : std::vector{builtinClass(in, type->base)});
    cls->construct = type->construct;
    in.state().builtins.set(type->name, cls);
    return cls;
}

std::optional<Value> builtinMethod(In in, const Class& cls, std::string_view name) {
    if (cls.node != nullptr) {
        return std::nullopt;
    }
    if (cls.name == "object") {
        const auto method = methodFromTable(in, kObjectMethods, name);
        return method ? method : fromTable(in, kObjectStatics, name);
    }
    if (cls.name == "BaseException") {
        return methodFromTable(in, kExceptionMethods, name);
    }
    if (cls.name == "str") {
        return stringMethod(in, name);
    }
    return cls.name == "int" || cls.name == "float" ? numberMethod(in, cls.name, name)
                                                    : containerMethod(in, cls.name, name);
}

std::optional<Value> findBuiltin(In in, const Name& name) {
    if (const auto known = in.state().builtins.find(name)) {
        return known;
    }
    if (name == "NotImplemented") {
        return once(in, "NotImplemented", [&] { return in.make<Instance>(builtinClass(in, "object")); });
    }
    if (name == "Ellipsis" || name == "__debug__") {
        return name == "Ellipsis" ? Value::ellipsis() : Value::boolean(true);
    }
    if (const auto function = builtinFunction(in, name.text)) {
        in.state().builtins.set(function->as<Builtin>()->name, function);
        return function;
    }
    if (Class* cls = builtinClass(in, name.text)) {
        return cls;
    }
    if (std::ranges::find(kForeign, name.text) != std::end(kForeign)) {
        return importedUnknown(in, "builtins." + std::string(name.text), Message::verbatim(std::string(name.text)));
    }
    return std::nullopt;
}

}  // namespace tileplan::py
