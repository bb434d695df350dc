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

/// Only numbers and strings are remembered: a host that walks a cached kernel factory again must see its body again.
Value memoise(In in, Value function) {
    if (!function.is(Type::Function)) {
        return function;
    }
    const Value made =
        in.function(function.as<Function>()->node->name.text, [function, known = in.dict()](In inner, Args args) {
            const auto simple = [](Value value) { return value.type() <= Type::Str; };
            if (!args.keywords.empty() || args.rest != nullptr || !std::ranges::all_of(args.positional, simple)) {
                return inner.call(function, args);
            }
            const Value key = inner.tuple(args.positional);
            if (const Dict::Entry* entry = findEntry(inner, *known, key)) {
                return entry->value;
            }
            const Value result = inner.call(function, args);
            if (simple(result) && !result.isNone()) {
                insert(inner, *known, key, result);
            }
            return result;
        });
    Builtin& cached = *made.as<Builtin>();
    cached.isMethod = true;
    cached.attributes.set("__wrapped__", function);
    return made;
}

Value cache(In in, Args args) {
    if (!args.positional.empty() && args.positional[0].type() >= Type::Function && !args.positional[0].isOpaque()) {
        return memoise(in, args.positional[0]);
    }
    return in.function("cache", [](In inner, Args call) { return memoise(inner, needArgument(inner, call, 0)); });
}

constexpr TableEntry kFunctools[] = {
    {"partial", partial},
    {"reduce", reduce},
    {"cache", cache},
    {"lru_cache", cache},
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
         return in.make<Descriptor>(Descriptor::Kind::CachedProperty, needArgument(in, args, 0));
     }},
};

/// Runs a generator up to its `yield` on entry, and to its end on exit.
class GeneratorContext final : public Native {
public:
    explicit GeneratorContext(Value generator) : generator_(generator) {}
    std::string describe() const override { return "<context manager>"; }
    Value enter(In in) override { return resume(in); }
    void exit(In in) override { resume(in); }

private:
    Value resume(In in) const {
        return orOpaque(in, [&] { return advance(in, *iterate(in, generator_)).value_or(Value()); });
    }

    Value generator_;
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
             return inner.make<GeneratorContext>(inner.call(function, call));
         });
         made.as<Builtin>()->isMethod = true;
         return made;
     }},
    {"nullcontext",
     [](In in, Args args) -> Value { return in.make<GeneratorContext>(in.tuple({args.get(0).value_or(Value())})); }},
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
    auto* made = remember(in.make<Instance>(instance->cls)).as<Instance>();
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
