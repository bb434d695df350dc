#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

// operator, functools, contextlib and copy.
namespace tileplan::py {
namespace {

template <Op kOp>
Value binary(In in, Args args) {
    return in.binary(kOp, needArgument(in, args, 0), needArgument(in, args, 1));
}

template <Op kOp>
Value unary(In in, Args args) {
    return in.unary(kOp, needArgument(in, args, 0));
}

Value getter(In in, Args args, Value (*get)(In, Value, Value)) {
    reserve(in, args.positional.size() * sizeof(Value));
    return in.function("getter", [keys = args.positional, get](In inner, Args call) {
        std::vector<Value> values;
        values.reserve(keys.size());
        for (const Value key : keys) {
            values.push_back(get(inner, needArgument(inner, call, 0), key));
        }
        return values.size() == 1 ? values.front() : inner.tuple(std::move(values));
    });
}

Value dottedAttribute(In in, Value object, Value path) {
    for (const Value part : collect(in, callWith(in, in.attribute(path, "split"), {in.string(".")}))) {
        object = in.attribute(object, std::string_view(needString(in, part)));
    }
    return object;
}

constexpr TableEntry kOperator[] = {
    {"add", binary<Op::Add>},
    {"sub", binary<Op::Sub>},
    {"mul", binary<Op::Mult>},
    {"truediv", binary<Op::Div>},
    {"mod", binary<Op::Mod>},
    {"floordiv", binary<Op::FloorDiv>},
    {"pow", binary<Op::Pow>},
    {"lshift", binary<Op::LShift>},
    {"rshift", binary<Op::RShift>},
    {"and_", binary<Op::BitAnd>},
    {"or_", binary<Op::BitOr>},
    {"xor", binary<Op::BitXor>},
    {"eq", binary<Op::Eq>},
    {"ne", binary<Op::NotEq>},
    {"lt", binary<Op::Lt>},
    {"le", binary<Op::LtE>},
    {"gt", binary<Op::Gt>},
    {"ge", binary<Op::GtE>},
    {"neg", unary<Op::USub>},
    {"not_", unary<Op::Not>},
    {"invert", unary<Op::Invert>},
    {"index", [](In in, Args args) { return Value::integer(needInteger(in, needArgument(in, args, 0))); }},
    {"getitem", [](In in, Args args) { return getItem(in, needArgument(in, args, 0), needArgument(in, args, 1)); }},
    {"itemgetter", [](In in, Args args) { return getter(in, args, getItem); }},
    {"attrgetter", [](In in, Args args) { return getter(in, args, dottedAttribute); }},
};

Value partial(In in, Args args) {
    const Value function = needArgument(in, args, 0);
    reserve(in, 2 * (args.positional.size() + args.keywords.size()) * sizeof(Value));
    const Value made = in.function("partial", [function, fixed = argumentsFrom(args, 1)](In inner, Args call) {
        Arguments all = fixed;
        all.positional.insert(all.positional.end(), call.positional.begin(), call.positional.end());
        std::erase_if(all.keywords, [&](const auto& keyword) { return call.keyword(keyword.first).has_value(); });
        all.keywords.insert(all.keywords.end(), call.keywords.begin(), call.keywords.end());
        all.rest = call.rest;
        return inner.call(function, all);
    });
    made.as<Builtin>()->attributes.set("func", function);
    return made;
}

Value reduce(In in, Args args) {
    Iterator* iterator = iterate(in, needArgument(in, args, 1));
    std::optional<Value> total = args.get(2);
    while (const auto next = advance(in, *iterator)) {
        total = total ? callWith(in, args.positional[0], {*total, *next}) : next;
    }
    if (!total) {
        in.raise("TypeError", "reduce() of empty iterable with no initial value");
    }
    return *total;
}

Value updateWrapper(In in, Value wrapper, Value wrapped) {
    if (wrapper.is(Type::Function)) {
        setAttribute(in, wrapper, "__wrapped__", wrapped);
        setAttribute(in, wrapper, "__name__", in.findAttribute(wrapped, "__name__"));
    }
    return wrapper;
}

/// Whether it holds nothing of the host's, and no function that might build a kernel.
bool isPlainData(Value value, int levels = 3) {
    return value.type() <= Type::Str || ((value.type() <= Type::Slice || value.is(Type::Instance)) &&
                                         (levels == 0 || std::ranges::all_of(contentsOf(value), [&](Value part) {
                                              return isPlainData(part, levels - 1);
                                          })));
}

/// Only plain data is remembered: a host that walks a cached kernel factory again must see its body again.
Value callCached(In in, Value function, Dict& known, Value most, Args args) {
    std::vector<Value> parts = args.values();
    for (const auto& keyword : args.keywords) {
        parts.push_back(in.string(std::string(keyword.first)));
    }
    const Value key = in.tuple(std::move(parts));
    const Value kept = orOpaque(in, [&] {
        const Dict::Entry* entry = findEntry(in, known, key);
        return entry != nullptr ? in.tuple({entry->value}) : Value();
    });
    if (kept.is(Type::Tuple)) {
        if (most.isNone() || std::ssize(known.entries) <= most.asInt()) {
            return kept.asItems()->front();
        }
        const Value cause = in.unknown("what a full cache keeps");
        expose(in, {&function, 1}, Reach::Calls, Until::Now, cause);
        return standingFor(in, cause, {kept});
    }
    const Host& host = in.state().host;
    const std::size_t before = host.recorded() + host.found();
    const Value result = in.call(function, args);
    if (kept.isNone() && isPlainData(result) && host.recorded() + host.found() == before) {
        insert(in, known, key, result);
    }
    return result;
}

Value memoise(In in, Value function, Value most) {
    if (!function.is(Type::Function)) {
        return function;
    }
    Dict* known = in.dict();
    auto* cached = in.function(function.as<Function>()->node->name.text, {}).as<Builtin>();
    cached->call = [=](In inner, Args args) {
        const Value result = callCached(inner, function, *known, most, args);
        capture(inner, *cached, {&result, 1});
        if (cached->escaped) {
            expose(inner, {&result, 1}, Reach::Changes, Until::Forever);
        }
        return result;
    };
    cached->isMethod = true;
    cached->attributes.set("__wrapped__", function);
    cached->attributes.set(
        "cache_info", in.function("cache_info", [](In inner, Args) { return inner.unknown("the counts of a cache"); }));
    cached->attributes.set("cache_clear", in.function("cache_clear", [known](In, Args) {
        known->entries.clear();
        known->buckets.clear();
        return Value();
    }));
    return cached;
}

Value leastRecentlyUsed(In in, Args args) {
    const Value usual = Value::integer(128);
    if (!args.positional.empty() && args.positional[0].type() >= Type::Function && !args.positional[0].isOpaque()) {
        return memoise(in, args.positional[0], usual);
    }
    return in.function("cache", [most = args.get(0, "maxsize").value_or(usual)](In inner, Args call) {
        return memoise(inner, needArgument(inner, call, 0), most);
    });
}

constexpr TableEntry kFunctools[] = {
    {"partial", partial},
    {"reduce", reduce},
    {"cache", [](In in, Args args) { return memoise(in, needArgument(in, args, 0), {}); }},
    {"lru_cache", leastRecentlyUsed},
    {"wraps",
     [](In in, Args args) {
         return in.function("wraps", [wrapped = needArgument(in, args, 0)](In inner, Args call) {
             return updateWrapper(inner, needArgument(inner, call, 0), wrapped);
         });
     }},
    {"update_wrapper",
     [](In in, Args args) { return updateWrapper(in, needArgument(in, args, 0), needArgument(in, args, 1)); }},
    {"cached_property",
     [](In in, Args args) -> Value {
         auto* descriptor = in.make<Descriptor>(Descriptor::Kind::CachedProperty, needArgument(in, args, 0));
         capture(in, *descriptor, args.positional);
         return descriptor;
     }},
};

/// Runs the generator of a `contextmanager` to its next `yield`, or to its end.
Value resumeContext(In in, Args args) {
    return advance(in, *iterate(in, in.attribute(args.positional[0], "gen"))).value_or(Value());
}

Value exitGenerator(In in, Args args) {
    const auto exception = givenArgument(args, 2);
    const Setting thrown(in.state().thrown, exception);
    resumeContext(in, args);
    return Value::boolean(exception.has_value());
}

/// As a decorator, it makes a new generator for each call.
Value decorateWithContext(In in, Args args) {
    expose(in, args.values(), Reach::Changes, Until::Forever);
    unsupported(in, "a context manager that is used as a decorator");
}

constexpr TableEntry kGeneratorContext[] = {
    {"__enter__", resumeContext}, {"__exit__", exitGenerator}, {"__call__", decorateWithContext}};

struct NullContext final : Native {
    explicit NullContext(Value given) : result(given) {}
    std::string describe() const override { return "<nullcontext>"; }
    Value enter(In /*in*/) override { return result; }
    Value result;
};

constexpr TableEntry kSuppress[] = {
    {"__init__",
     [](In in, Args args) {
         needInstance(in, args.positional[0]).attributes.set("classes", in.tuple(argumentsFrom(args, 1).positional));
         return Value();
     }},
    {"__enter__", nothing},
    {"__exit__",
     [](In in, Args args) {
         return Value::boolean(isInstance(in, needArgument(in, args, 2), in.attribute(args.positional[0], "classes")));
     }},
};

constexpr TableEntry kContextlib[] = {
    {"contextmanager",
     [](In in, Args args) {
         const Value made = in.function("contextmanager", [function = needArgument(in, args, 0)](In inner, Args call) {
             auto* manager =
                 inner.make<Instance>(libraryClass(inner, "contextlib.GeneratorContext", kGeneratorContext));
             manager->attributes.set("gen", inner.call(function, call));
             manager->attributes.set("__wrapped__", function);
             return manager;
         });
         made.as<Builtin>()->isMethod = true;
         return made;
     }},
    {"nullcontext", [](In in, Args args) -> Value { return in.make<NullContext>(args.get(0).value_or(Value())); }},
};

/// `copies` holds what a deep copy has made so far; without it the copy is shallow.
Value copyValue(In in, Value value, std::map<const Object*, Value>* copies) {
    spend(in, 1);
    value = settle(value);
    if (copies != nullptr && copies->contains(value.object())) {
        return copies->at(value.object());
    }
    const auto inner = [&](Value part) {
        return copies != nullptr ? descend(in, [&] { return copyValue(in, part, copies); }) : part;
    };
    const auto remember = [&](Value made) { return copies != nullptr ? (*copies)[value.object()] = made : made; };
    if (const auto* sequence = value.as<Sequence>()) {
        const Value made = remember(value.is(Type::List) ? in.list(sequence->items) : in.tuple(sequence->items));
        std::ranges::transform(made.as<Sequence>()->items, made.as<Sequence>()->items.begin(), inner);
        return made;
    }
    if (const auto* dict = value.as<Dict>()) {
        const Value made = remember(copyOf(in, *dict));
        for (Dict::Entry& entry : made.as<Dict>()->entries) {
            entry.value = inner(entry.value);
        }
        return made;
    }
    const auto* instance = value.as<Instance>();
    if (instance == nullptr || instance->cls->members != nullptr) {
        return value;
    }
    for (const char* hook : {"__copy__", "__deepcopy__", "__getstate__", "__reduce__", "__setstate__"}) {
        if (instance->cls->unread != nullptr || instance->cls->lookUp(hook)) {
            unsupported(in, "a class's own way to copy");
        }
    }
    auto* made = remember(in.make<Instance>(instance->cls)).as<Instance>();
    made->attributes.doubt = instance->attributes.doubt;
    reserve(in, 2 * instance->attributes.entries().size() * sizeof(Namespace::Entry));
    for (const auto& [name, attribute] : instance->attributes.entries()) {
        made->attributes.set(name, attribute ? std::optional(inner(*attribute)) : attribute);
    }
    if (instance->payload) {
        made->payload = copyValue(in, *instance->payload, copies);
    }
    return made;
}

constexpr TableEntry kCopy[] = {
    {"copy", [](In in, Args args) { return copyValue(in, needArgument(in, args, 0), nullptr); }},
    {"deepcopy",
     [](In in, Args args) {
         std::map<const Object*, Value> copies;
         return copyValue(in, needArgument(in, args, 0), &copies);
     }},
};

}  // namespace

std::optional<Value> operatorAttribute(In in, std::string_view name) {
    return fromTable(in, kOperator, name);
}
std::optional<Value> functoolsAttribute(In in, std::string_view name) {
    return fromTable(in, kFunctools, name);
}
std::optional<Value> copyAttribute(In in, std::string_view name) {
    return fromTable(in, kCopy, name);
}

std::optional<Value> contextlibAttribute(In in, std::string_view name) {
    return name == "suppress" ? libraryClass(in, "contextlib.suppress", kSuppress) : fromTable(in, kContextlib, name);
}

}  // namespace tileplan::py
