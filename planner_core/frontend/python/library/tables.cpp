#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

template <class Make>
std::optional<Value> cached(In in, Table table, std::string_view name, const Make& make) {
    const auto entry = std::ranges::find(table, name, &TableEntry::name);
    if (entry == table.end()) {
        return std::nullopt;
    }
    Value& function = in.state().tableFunctions[&*entry];
    if (function.isNone()) {
        function = in.function(name, make(entry->call));
    }
    return function;
}

Value callComplete(In in, PlainFunction call, Args args) {
    if (args.rest != nullptr && call != nothing) {
        stuck(in, args.rest);
    }
    return call(in, args);
}

Value callMutating(In in, PlainFunction call, Args args) {
    const Value self = needArgument(in, args, 0);
    try {
        const Value result = callComplete(in, call, args);
        touch(in, self);
        return result;
    } catch (const Stuck& stop) {
        // It may now hold the other arguments, or their elements.
        Opaque* cause = blend(in, {stop.cause});
        capture(in, *cause, args.values());
        doubt(in, self, cause);
        if (self.plain().object() != nullptr && self.plain().object()->escaped) {
            expose(in, args.values(), Reach::Changes, Until::Forever, cause);
        }
        throw;
    }
}

}  // namespace

std::optional<Value> fromTable(In in, Table table, std::string_view name) {
    return cached(in, table, name, [](PlainFunction call) -> NativeFunction {
        return [call](In inner, Args args) { return callComplete(inner, call, args); };
    });
}

std::optional<Value> methodFromTable(In in, Table table, std::string_view name, bool mutating) {
    const auto method = cached(in, table, name, [mutating](PlainFunction call) -> NativeFunction {
        return [call, mutating](In inner, Args args) {
            needArgument(inner, args, 0);
            return mutating ? callMutating(inner, call, args) : callComplete(inner, call, args);
        };
    });
    if (method) {
        method->as<Builtin>()->isMethod = true;
    }
    return method;
}

std::optional<Value> fromCpython(In in, std::string_view type, std::span<const std::string_view> names,
                                 std::string_view name, void (*bound)(In, Args)) {
    const auto entry = std::ranges::find(names, name);
    if (entry == names.end()) {
        return std::nullopt;
    }
    Value& function = in.state().tableFunctions[&*entry];
    if (function.isNone()) {
        const std::string path = (type.empty() ? "" : std::string(type) + ".") + std::string(name);
        function = in.function(name, [path, bound](In inner, Args args) {
            if (bound != nullptr) {
                bound(inner, args);
            }
            return compute(inner, path, args);
        });
        function.as<Builtin>()->isMethod = !type.empty();
    }
    return function;
}

void addMethod(In in, Class& cls, const Name& name, NativeFunction body) {
    const Value method = in.function(name.text, [body = std::move(body)](In inner, Args args) {
        needArgument(inner, args, 0);
        return body(inner, args);
    });
    method.as<Builtin>()->isMethod = true;
    cls.attributes.set(name, method);
}

Value once(In in, const Name& key, const Lazy& make) {
    if (const auto known = in.state().builtins.find(key)) {
        return *known;
    }
    const Value value = make();
    in.state().builtins.set(key, value);
    return value;
}

Class* libraryClass(In in, std::string_view name, Table methods, Class* base) {
    return once(in, name,
                [&] {
                    Class* cls = makeClass(in, name.substr(name.rfind('.') + 1),
                                           base != nullptr ? std::vector{base} : std::vector<Class*>());
                    for (const TableEntry& method : methods) {
                        addMethod(in, *cls, method.name, method.call);
                    }
                    return cls;
                })
        .as<Class>();
}

Instance& needInstance(In in, Value value) {
    if (!value.is(Type::Instance)) {
        wrongType(in, "an instance of a class", needKnown(in, value));
    }
    return *value.as<Instance>();
}

Value identity(In in, Args args) {
    return needArgument(in, args, 0);
}
Value nothing(In /*in*/, Args /*args*/) {
    return {};
}

Value neutralDecorator(In in, Args args) {
    const bool applied = args.positional.size() == 1 && args.positional[0].type() >= Type::Function;
    return applied ? args.positional[0] : in.function("decorator", identity);
}

Arguments argumentsFrom(Args args, std::size_t first) {
    const auto skipped = static_cast<std::ptrdiff_t>(std::min(first, args.positional.size()));
    return {{args.positional.begin() + skipped, args.positional.end()}, args.keywords, args.rest};
}

Value dictOf(In in, const Namespace& attributes) {
    Dict* dict = in.dict();
    for (const auto& [name, value] : attributes.entries()) {
        if (value) {
            insert(in, *dict, in.string(std::string(name.text)), *value);
        }
    }
    return dict;
}

}  // namespace tileplan::py
