#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

using Next = std::optional<Value>;

Iterator* source(In in, Args args, std::size_t index = 0) {
    return iterate(in, needArgument(in, args, index));
}

Value chainOf(In in, Iterator* iterables) {
    return makeIterator(in, [&in, iterables, current = static_cast<Iterator*>(nullptr)]() mutable -> Next {
        while (true) {
            if (const auto value = current != nullptr ? advance(in, *current) : std::nullopt) {
                return value;
            }
            const auto iterable = advance(in, *iterables);
            if (!iterable) {
                return std::nullopt;
            }
            current = iterate(in, *iterable);
        }
    });
}

/// Tuples of one element from each pool, in order, whose positions `accepts` takes.
Value tuplesOf(In in, std::vector<Value> pools, bool (*accepts)(const std::vector<std::size_t>&)) {
    reserve(in, 2 * pools.size() * sizeof(Value));
    const bool empty = std::ranges::any_of(pools, [](Value pool) { return pool.asItems()->empty(); });
    return makeIterator(
        in, [&in, pools, accepts, at = std::vector<std::size_t>(pools.size()), done = empty]() mutable -> Next {
            while (!done) {
                spend(in, static_cast<std::int64_t>(1 + at.size() * at.size() / 16));
                Next row;
                if (accepts(at)) {
                    std::vector<Value> items;
                    items.reserve(at.size());
                    for (std::size_t index = 0; index < at.size(); ++index) {
                        items.push_back((*pools[index].asItems())[at[index]]);
                    }
                    row = in.tuple(std::move(items));
                }
                std::size_t wheel = at.size();
                while (wheel > 0 && ++at[wheel - 1] == pools[wheel - 1].asItems()->size()) {
                    at[--wheel] = 0;
                }
                done = wheel == 0;
                if (row) {
                    return row;
                }
            }
            return std::nullopt;
        });
}

std::vector<Value> repeated(In in, const std::vector<Value>& iterables, std::optional<Value> count) {
    std::vector<Value> pools;
    pools.reserve(iterables.size());
    for (const Value iterable : iterables) {
        pools.push_back(in.tuple(collect(in, iterable)));
    }
    const Value times = Value::integer(count ? needInteger(in, *count) : std::ssize(*pools.front().asItems()));
    return collect(in, in.binary(Op::Mult, in.list(pools), times));
}

Value selections(In in, Args args, bool (*accepts)(const std::vector<std::size_t>&)) {
    return tuplesOf(in, repeated(in, {needArgument(in, args, 0)}, givenArgument(args, 1, "r")), accepts);
}

Value slice(In in, Args args) {
    const Value bounds = instantiate(in, *builtinClass(in, "slice"), argumentsFrom(args, 1));
    Stride stride = sliceStride(in, *needKnown(in, bounds).as<Bounds>(), Integer{1} << 62);
    const Integer stop = bounds.as<Bounds>()->stop.asInt().value_or(0);
    return makeIterator(in, [&in, from = source(in, args), stride, stop, taken = Integer{0}]() mutable -> Next {
        // At its end it has taken all before `stop` from its source, whatever the step.
        const bool ends = stride.count-- <= 0;
        for (; taken < (ends && taken > 0 ? stop : stride.start); ++taken) {
            if (!advance(in, *from)) {
                return std::nullopt;
            }
        }
        ++taken;
        stride.start += stride.step;
        return ends ? std::nullopt : advance(in, *from);
    });
}

Value accumulate(In in, Args args) {
    const Next initial = givenArgument(args, 2, "initial");
    return makeIterator(in,
                        [&in, from = source(in, args), function = givenArgument(args, 1, "func"), total = initial,
                         pending = initial.has_value()]() mutable -> Next {
                            if (std::exchange(pending, false)) {
                                return total;
                            }
                            const Next next = advance(in, *from);
                            if (!next || !total) {
                                return total = next;
                            }
                            return total = function ? callWith(in, *function, {*total, *next})
                                                    : in.binary(Op::Add, *total, *next);
                        });
}

Value zipLongest(In in, Args args) {
    std::vector<Value> sources;
    sources.reserve(args.positional.size());
    for (const Value iterable : args.positional) {
        sources.emplace_back(iterate(in, iterable));
    }
    return makeIterator(in, [&in, sources, fill = args.keyword("fillvalue").value_or(Value())]() -> Next {
        std::vector<Value> row;
        bool any = false;
        for (const Value each : sources) {
            const Next next = advance(in, *each.as<Iterator>());
            any = any || next;
            row.push_back(next.value_or(fill));
        }
        return any ? Next(in.tuple(std::move(row))) : std::nullopt;
    });
}

Value cycle(In in, Args args) {
    return makeIterator(
        in, [items = in.tuple(collect(in, needArgument(in, args, 0))), at = std::size_t{0}]() mutable -> Next {
            const auto all = *items.asItems();
            return all.empty() ? std::nullopt : Next(all[at++ % all.size()]);
        });
}

Value whileTrue(In in, Args args, bool taking) {
    return makeIterator(
        in,
        [&in, test = needArgument(in, args, 0), from = source(in, args, 1), taking, past = false]() mutable -> Next {
            while (const auto next = advance(in, *from)) {
                past = past || !isTrue(in, callWith(in, test, {*next}));
                if (taking || past) {
                    return taking && past ? std::nullopt : next;
                }
            }
            return std::nullopt;
        });
}

constexpr TableEntry kItertools[] = {
    {"chain", [](In in, Args args) { return chainOf(in, iterate(in, in.tuple(args.positional))); }},
    {"from_iterable", [](In in, Args args) { return chainOf(in, source(in, args)); }},
    {"product",
     [](In in, Args args) {
         return tuplesOf(in, repeated(in, args.positional, args.keyword("repeat").value_or(Value::integer(1))),
                         [](const auto&) { return true; });
     }},
    {"combinations",
     [](In in, Args args) {
         return selections(
             in, args, [](const auto& at) { return std::ranges::adjacent_find(at, std::greater_equal()) == at.end(); });
     }},
    {"combinations_with_replacement",
     [](In in, Args args) { return selections(in, args, [](const auto& at) { return std::ranges::is_sorted(at); }); }},
    {"permutations",
     [](In in, Args args) {
         return selections(in, args, [](const auto& at) {
             return std::ranges::all_of(at, [&](std::size_t one) { return std::ranges::count(at, one) == 1; });
         });
     }},
    {"count",
     [](In in, Args args) -> Value {
         return makeIterator(in,
                             [&in, next = args.get(0, "start").value_or(Value::integer(0)),
                              step = args.get(1, "step").value_or(Value::integer(1))]() mutable -> Next {
                                 return std::exchange(next, in.binary(Op::Add, next, step));
                             });
     }},
    {"repeat",
     [](In in, Args args) -> Value {
         const auto times = args.get(1, "times");
         return makeIterator(in,
                             [value = needArgument(in, args, 0), endless = !times,
                              left = times ? std::max<Integer>(0, needInteger(in, *times)) : 0]() mutable -> Next {
                                 return endless || left-- > 0 ? Next(value) : std::nullopt;
                             });
     }},
    {"cycle", cycle},
    {"islice", slice},
    {"accumulate", accumulate},
    {"zip_longest", zipLongest},
    {"takewhile", [](In in, Args args) { return whileTrue(in, args, true); }},
    {"dropwhile", [](In in, Args args) { return whileTrue(in, args, false); }},
    {"starmap",
     [](In in, Args args) -> Value {
         return makeIterator(in, [&in, function = needArgument(in, args, 0), from = source(in, args, 1)]() -> Next {
             const auto row = advance(in, *from);
             return row ? Next(in.call(function, {collect(in, *row)})) : row;
         });
     }},
    {"pairwise",
     [](In in, Args args) -> Value {
         return makeIterator(in, [&in, from = source(in, args), last = Next()]() mutable -> Next {
             const Next before = last ? last : advance(in, *from);
             last = advance(in, *from);
             return before && last ? Next(in.tuple({*before, *last})) : std::nullopt;
         });
     }},
};

}  // namespace

std::optional<Value> itertoolsAttribute(In in, std::string_view name) {
    const auto function = fromTable(in, kItertools, name);
    if (name == "chain") {
        function->as<Builtin>()->attributes.set("from_iterable", fromTable(in, kItertools, "from_iterable"));
    }
    return function;
}

}  // namespace tileplan::py
