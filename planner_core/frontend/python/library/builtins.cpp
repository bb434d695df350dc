#include <algorithm>
#include <array>
#include <cmath>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

using Next = std::optional<Value>;

Value first(In in, Args args) {
    return needArgument(in, args, 0);
}

Value extreme(In in, Args args, bool largest) {
    const std::vector<Value> items = args.positional.size() == 1 ? collect(in, args.positional[0]) : args.positional;
    if (items.empty()) {
        if (const auto fallback = args.keyword("default")) {
            return *fallback;
        }
        in.raise("ValueError", "min() or max() of an empty sequence");
    }
    const Value key = args.keyword("key").value_or(Value());
    const auto keyOf = [&](Value item) { return key.isNone() ? item : callWith(in, key, {item}); };
    Value best = items.front();
    Value bestKey = keyOf(best);
    for (const Value item : std::span(items).subspan(1)) {
        const Value itemKey = keyOf(item);
        const Value better =
            in.truth(largest ? in.binary(Op::Lt, bestKey, itemKey) : in.binary(Op::Lt, itemKey, bestKey));
        spend(in, 1);
        if (better.isOpaque()) {
            stuck(in, standingFor(in, better, {items.front()}));
        }
        if (better.wide() != 0) {
            best = item;
            bestKey = itemKey;
        }
    }
    return best;
}

/// any() if `decisive` is true, else all().
Value search(In in, Args args, bool decisive) {
    std::optional<Value> undecided;
    Iterator* iterator = iterate(in, first(in, args));
    while (const auto next = advance(in, *iterator)) {
        const Value truth = in.truth(*next);
        if (truth.isOpaque()) {
            undecided = blend(in, {truth, undecided.value_or(Value())});
        } else if ((truth.wide() != 0) == decisive) {
            return truth;
        }
    }
    return undecided.value_or(Value::boolean(!decisive));
}

std::vector<Iterator*> iterators(In in, std::span<const Value> iterables) {
    std::vector<Iterator*> all;
    for (const Value iterable : iterables) {
        all.push_back(iterate(in, iterable));
    }
    reserve(in, all.size() * sizeof(void*));
    return all;
}

std::optional<std::vector<Value>> advanceAll(In in, const std::vector<Iterator*>& sources, bool strict) {
    std::vector<Value> row;
    for (Iterator* source : sources) {
        if (const auto next = advance(in, *source)) {
            row.push_back(*next);
        } else if (!strict) {
            break;
        }
    }
    if (strict && !row.empty() && row.size() < sources.size()) {
        in.raise("ValueError", "zip() arguments differ in length");
    }
    return !row.empty() && row.size() == sources.size() ? std::optional(row) : std::nullopt;
}

Value zip(In in, Args args) {
    return makeIterator(
        in, [&in, sources = iterators(in, args.positional), strict = flagArgument(in, args, "strict")]() -> Next {
            const auto row = advanceAll(in, sources, strict);
            return row ? Next(in.tuple(*row)) : std::nullopt;
        });
}

Value map(In in, Args args) {
    const Value function = first(in, args);
    return makeIterator(in, [&in, function, sources = iterators(in, argumentsFrom(args, 1).positional)]() -> Next {
        const auto row = advanceAll(in, sources, false);
        return row ? Next(in.call(function, {*row})) : std::nullopt;
    });
}

Value filter(In in, Args args) {
    return makeIterator(in, [&in, test = first(in, args), source = iterate(in, needArgument(in, args, 1))]() -> Next {
        Next next = advance(in, *source);
        while (next && !isTrue(in, test.isNone() ? *next : callWith(in, test, {*next}))) {
            next = advance(in, *source);
        }
        return next;
    });
}

Value enumerate(In in, Args args) {
    Iterator* source = iterate(in, needArgument(in, args, 0, "iterable"));
    return makeIterator(in, [&in, source, count = args.get(1, "start").value_or(Value::integer(0))]() mutable -> Next {
        const auto next = advance(in, *source);
        return next ? Next(in.tuple({std::exchange(count, in.binary(Op::Add, count, Value::integer(1))), *next}))
                    : next;
    });
}

Value next(In in, Args args) {
    if (const auto own = callSpecial(in, first(in, args), "__next__")) {
        return *own;
    }
    auto* iterator = needKnown(in, first(in, args)).as<Iterator>();
    if (iterator == nullptr) {
        wrongType(in, "an iterator", first(in, args));
    }
    const Next value = advance(in, *iterate(in, iterator));
    if (!value && !args.get(1)) {
        in.raise("StopIteration", "");
    }
    return value ? *value : *args.get(1);
}

Value round(In in, Args args) {
    // An integer is rounded by dividing it by that power of ten.
    constexpr int kFewestDigits = -400;
    if (const auto digits = givenArgument(args, 1, "ndigits"); digits && needInteger(in, *digits) < kFewestDigits) {
        unsupported(in, "round() to that many digits");
    }
    return compute(in, "round", args);
}

Value power(In in, Args args) {
    return givenArgument(args, 2, "mod") ? compute(in, "pow", args)
                                         : in.binary(Op::Pow, first(in, args), needArgument(in, args, 1, "exp"));
}

Value absolute(In in, Args args) {
    if (const auto own = callSpecial(in, first(in, args), "__abs__")) {
        return *own;
    }
    const Value number = needKnown(in, first(in, args));
    return in.unary(std::signbit(needFloat(in, number)) ? Op::USub : Op::UAdd, number);
}

std::string_view attributeName(In in, Args args) {
    return needString(in, needArgument(in, args, 1));
}

std::optional<Value> conditionOf(Value object, std::string_view name) {
    return namespaceOf(object) != nullptr ? namespaceOf(object)->conditionOf(name) : std::nullopt;
}

Value getattr(In in, Args args) {
    const std::string_view name = attributeName(in, args);
    if (const auto fallback = args.get(2)) {
        const Value found = in.findAttribute(first(in, args), name).value_or(*fallback);
        if (const auto condition = conditionOf(first(in, args), name)) {
            return mergeValues(in, *condition, found, *fallback);
        }
        return found.isUnknown() && !isFixed(*fallback) ? standingFor(in, found, {*fallback}) : found;
    }
    return in.attribute(first(in, args), name);
}

Value hasattr(In in, Args args) {
    const Value object = first(in, args);
    const std::string_view name = attributeName(in, args);
    const auto found = in.findAttribute(object, name);
    if (const auto condition = conditionOf(object, name)) {
        return blend(in, {*condition});
    }
    const bool own =
        attributesOf(object) != nullptr && attributesOf(object)->find(name) && attributesOf(object)->doubt == nullptr;
    return found && found->isUnknown() && !own ? blend(in, {*found}) : Value::boolean(found.has_value());
}

Value issubclass(In in, Args args) {
    const auto* cls = needKnown(in, first(in, args)).as<Class>();
    const Value wanted = needArgument(in, args, 1);
    const std::vector<Value> options = wanted.is(Type::Tuple) ? collect(in, wanted) : std::vector{wanted};
    return Value::boolean(cls != nullptr && std::ranges::any_of(options, [&](Value option) {
                              return cls->derivesFrom(needKnown(in, option).as<Class>());
                          }));
}

Value callable(In in, Args args) {
    const Value value = first(in, args);
    if (value.isUnknown()) {
        stuck(in, value);
    }
    return Value::boolean(value.is(Type::Instance) ? value.as<Instance>()->cls->lookUp("__call__").has_value()
                                                   : (value.type() >= Type::Function && value.type() <= Type::Class) ||
                                                         (value.is(Type::Native) && value.as<Tensor>() == nullptr));
}

Value vars(In in, Args args) {
    Scope& scope = in.state().scope();
    if (const auto object = args.get(0)) {
        return in.attribute(*object, "__dict__");
    }
    if (scope.node != nullptr && scope.node->kind == NodeKind::ClassDef) {
        scope.variables.doubt = in.unknown("the variables of a class body").as<Opaque>();
        return scope.variables.doubt;
    }
    return scope.parent == nullptr ? mirrorOf(in, scope.module) : dictOf(in, scope.variables);
}

/// setattr() and delattr(). With a name that is not known, any attribute may change.
Value changeAttribute(In in, Args args, std::optional<Value> value) {
    if (const Value name = needArgument(in, args, 1); name.isOpaque()) {
        expose(in, std::array{first(in, args), value.value_or(Value())}, Reach::Changes, Until::Now);
    } else {
        setAttribute(in, first(in, args), attributeName(in, args), value);
    }
    return {};
}

/// exec() and eval(). The text may bind any global, and change whatever the variables in sight hold.
Value runText(In in, Args args) {
    Scope& scope = in.state().scope();
    const Value cause = in.unknown("code that is made from text");
    std::vector<Value> reached = args.values();
    if (!givenArgument(args, 1, "globals")) {
        reached.emplace_back(scope.module);
        reached.push_back(dictOf(in, scope.variables));
    }
    expose(in, reached, Reach::Changes, Until::Now, cause);
    const Dict* globals = args.get(1, "globals").value_or(Value()).as<Dict>();
    if (!givenArgument(args, 1, "globals") || (globals != nullptr && globals->owner == scope.module)) {
        forgetGlobals(in, *scope.module, cause);
    }
    in.state().host.skipped(in, *in.currentNode(), cause);
    return cause;
}

Value evaluateText(In in, Args args) {
    const auto text = args.values().size() == 1 ? first(in, args).asString() : std::nullopt;
    const Node* expression = nullptr;
    try {
        expression = text ? &parseExpression(in, *text) : nullptr;
    } catch (const LimitError&) {
        throw;
    } catch (const InputError& error) {
        in.raise("SyntaxError", error.message());
    }
    // A call in it would have no place in the user's file.
    const bool plain =
        expression != nullptr && !expression->any([](const Node& node) { return node.kind == NodeKind::Call; });
    return plain ? in.evaluate(*expression) : runText(in, args);
}

Value describe(In in, Args args, Descriptor::Kind kind) {
    auto* descriptor = in.make<Descriptor>(kind, needArgument(in, args, 0, "fget"));
    descriptor->setter = givenArgument(args, 1, "fset");
    capture(in, *descriptor, args.values());
    return descriptor;
}

Value exitProgram(In in, Args args) {
    return in.call(*sysAttribute(in, "exit"), args);
}

constexpr TableEntry kBuiltinFunctions[] = {
    {"abs", absolute},
    {"all", [](In in, Args args) { return search(in, args, false); }},
    {"any", [](In in, Args args) { return search(in, args, true); }},
    {"callable", callable},
    {"classmethod", [](In in, Args args) { return describe(in, args, Descriptor::Kind::ClassMethod); }},
    {"delattr", [](In in, Args args) { return changeAttribute(in, args, std::nullopt); }},
    {"divmod",
     [](In in, Args args) {
         const Value divisor = needArgument(in, args, 1);
         return in.tuple(
             {in.binary(Op::FloorDiv, first(in, args), divisor), in.binary(Op::Mod, first(in, args), divisor)});
     }},
    {"enumerate", enumerate},
    {"eval", evaluateText},
    {"exec", runText},
    {"exit", exitProgram},
    {"__import__",
     [](In in, Args args) {
         const std::string_view name = needString(in, first(in, args));
         const Value module = callWith(in, *importlibAttribute(in, "import_module"), {first(in, args)});
         return args.get(3, "fromlist") ? module : importModule(in, name.substr(0, name.find('.')));
     }},
    {"filter", filter},
    {"format",
     [](In in, Args args) {
         return in.string(formatValue(in, first(in, args), args.get(1) ? needString(in, *args.get(1)) : ""));
     }},
    {"getattr", getattr},
    {"globals", [](In in, Args) { return mirrorOf(in, in.state().scope().module); }},
    {"hasattr", hasattr},
    {"isinstance",
     [](In in, Args args) { return Value::boolean(isInstance(in, first(in, args), needArgument(in, args, 1))); }},
    {"issubclass", issubclass},
    {"iter",
     [](In in, Args args) -> Value {
         if (args.get(1)) {
             unsupported(in, "iter() with a sentinel");
         }
         return iterate(in, first(in, args));
     }},
    {"len", [](In in, Args args) { return Value::integer(lengthOf(in, first(in, args))); }},
    {"locals", vars},
    {"map", map},
    {"max", [](In in, Args args) { return extreme(in, args, true); }},
    {"min", [](In in, Args args) { return extreme(in, args, false); }},
    {"next", next},
    {"pow", power},
    {"print", nothing},
    {"property", [](In in, Args args) { return describe(in, args, Descriptor::Kind::Property); }},
    {"quit", exitProgram},
    {"repr", [](In in, Args args) { return in.string(reprOf(in, first(in, args))); }},
    {"reversed",
     [](In in, Args args) -> Value {
         const Value backwards = in.make<Bounds>(Type::Slice, Value(), Value(), Value::integer(-1));
         const Value source = first(in, args);
         if (const auto own = callSpecial(in, source, "__reversed__")) {
             return *own;
         }
         if (const auto* list = source.as<Sequence>()) {
             return makeIterator(in, [&in, source, left = list->items.size()]() mutable -> Next {
                 const std::vector<Value>& items = needSequence(in, source).items;
                 return left > 0 && left <= items.size() ? Next(items[--left]) : std::nullopt;
             });
         }
         return iterate(in, getItem(in, source.is(Type::Range) ? source : in.list(collect(in, source)), backwards));
     }},
    {"round", round},
    {"setattr", [](In in, Args args) { return changeAttribute(in, args, needArgument(in, args, 2)); }},
    {"sorted",
     [](In in, Args args) {
         std::vector<Value> items = collect(in, first(in, args));
         sortValues(in, items, args);
         return in.list(std::move(items));
     }},
    {"staticmethod", [](In in, Args args) { return describe(in, args, Descriptor::Kind::Static); }},
    {"sum",
     [](In in, Args args) {
         Value total = args.get(1, "start").value_or(Value::integer(0));
         Iterator* iterator = iterate(in, first(in, args));
         while (const auto item = advance(in, *iterator)) {
             total = in.binary(Op::Add, total, *item);
         }
         return total;
     }},
    {"super", makeSuper},
    {"vars", vars},
    {"zip", zip},
};

constexpr std::string_view kComputed[] = {"bin", "chr", "hex", "oct", "ord"};

}  // namespace

std::optional<Value> builtinFunction(In in, std::string_view name) {
    const auto own = fromTable(in, kBuiltinFunctions, name);
    return own ? own : fromCpython(in, "", kComputed, name);
}

}  // namespace tileplan::py
