#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

// The methods of lists, tuples, dicts and sets.
namespace tileplan::py {
namespace {

std::vector<Value>& itemsOf(In in, Args args) {
    return needSequence(in, args.positional[0]).items;
}
Dict& dictIn(In in, Args args) {
    return needDict(in, args.positional[0]);
}
Value operand(In in, Args args) {
    return needArgument(in, args, 1);
}

std::vector<Value>& mutableItems(In in, Args args) {
    if (!needKnown(in, args.positional[0]).is(Type::List)) {
        wrongType(in, "a list", args.positional[0]);
    }
    return itemsOf(in, args);
}

Value indexOf(In in, Args args) {
    const std::vector<Value>& items = itemsOf(in, args);
    const Bounds window(Type::Slice, args.get(2).value_or(Value()), args.get(3).value_or(Value()), Value());
    const Stride stride = sliceStride(in, window, items.size());
    for (auto at = static_cast<std::size_t>(stride.start); at < items.size() && at < stride.start + stride.count;
         ++at) {
        if (equals(in, items[at], operand(in, args))) {
            return Value::integer(at);
        }
    }
    in.raise("ValueError", {"{} is not in the sequence", in.repr(operand(in, args))});
}

Value removeAt(In in, std::vector<Value>& items, Value index) {
    index = resolveIndex(in, index);
    const std::size_t at = checkIndex(in, index, items.size());
    spend(in, static_cast<std::int64_t>((items.size() - at) / 32));
    const Value removed = items[at];
    items.erase(items.begin() + static_cast<std::ptrdiff_t>(at));
    return removed;
}

Value extend(In in, Args args) {
    for (const Value item : args.get(1) ? collect(in, *args.get(1)) : std::vector<Value>()) {
        append(in, mutableItems(in, args), item);
    }
    return {};
}

constexpr TableEntry kSequenceQueries[] = {
    {"index", indexOf},
    {"count",
     [](In in, Args args) {
         return Value::integer(std::ranges::count_if(collect(in, args.positional[0]),
                                                     [&](Value item) { return equals(in, item, operand(in, args)); }));
     }},
    {"copy", [](In in, Args args) { return in.list(itemsOf(in, args)); }},
};

constexpr TableEntry kListChanges[] = {
    {"append",
     [](In in, Args args) {
         append(in, mutableItems(in, args), operand(in, args));
         return Value();
     }},
    {"extend", extend},
    {"__init__", extend},
    {"insert",
     [](In in, Args args) {
         const Value place = in.make<Bounds>(Type::Slice, operand(in, args), operand(in, args), Value());
         putItem(in, args.positional[0].plain(), place, in.tuple({needArgument(in, args, 2)}));
         return Value();
     }},
    {"pop",
     [](In in, Args args) { return removeAt(in, mutableItems(in, args), args.get(1).value_or(Value::integer(-1))); }},
    {"remove",
     [](In in, Args args) {
         removeAt(in, mutableItems(in, args), indexOf(in, args));
         return Value();
     }},
    {"clear",
     [](In in, Args args) {
         mutableItems(in, args).clear();
         return Value();
     }},
    {"reverse",
     [](In in, Args args) {
         spend(in, static_cast<std::int64_t>(itemsOf(in, args).size() / 4));
         std::ranges::reverse(mutableItems(in, args));
         return Value();
     }},
    {"sort",
     [](In in, Args args) {
         std::vector<Value> items = mutableItems(in, args);
         sortValues(in, items, args);
         std::ranges::copy_n(items.begin(),
                             static_cast<std::ptrdiff_t>(std::min(items.size(), itemsOf(in, args).size())),
                             itemsOf(in, args).begin());
         return Value();
     }},
};

template <DictView::Kind kKind>
Value viewOf(In in, Args args) {
    auto* view = in.make<DictView>(dictIn(in, args), kKind);
    capture(in, *view, args.positional);
    return view;
}

void fill(In in, Dict& dict, std::optional<Value> source, Args args) {
    if (source) {
        update(in, dict, *source);
    }
    for (const auto& [name, value] : args.keywords) {
        insert(in, dict, in.string(std::string(name)), value);
    }
}

Value updateDict(In in, Args args) {
    fill(in, dictIn(in, args), args.get(1), args);
    return {};
}

Value copyDict(In in, Args args) {
    return copyOf(in, dictIn(in, args));
}

Value clearDict(In in, Args args) {
    Dict& dict = dictIn(in, args);
    for (const Value key : dict.owner != nullptr ? keysOf(dict) : std::vector<Value>()) {
        erase(in, dict, key);
    }
    dict.entries.clear();
    dict.buckets.clear();
    return {};
}

constexpr TableEntry kDictStatics[] = {
    {"fromkeys",
     [](In in, Args args) -> Value {
         Dict* dict = in.dict();
         for (const Value key : collect(in, needArgument(in, args, 0))) {
             insert(in, *dict, key, args.get(1).value_or(Value()));
         }
         return dict;
     }},
};

constexpr TableEntry kDictQueries[] = {
    {"get",
     [](In in, Args args) {
         const Dict::Entry* entry = findEntry(in, dictIn(in, args), operand(in, args));
         return entry != nullptr ? entry->value : args.get(2).value_or(Value());
     }},
    {"keys", viewOf<DictView::Kind::Keys>},
    {"values", viewOf<DictView::Kind::Values>},
    {"items", viewOf<DictView::Kind::Items>},
    {"copy", copyDict},
    {"__getitem__", [](In in, Args args) { return getItem(in, &dictIn(in, args), operand(in, args)); }},
    {"__setitem__",
     [](In in, Args args) {
         putItem(in, &dictIn(in, args), operand(in, args), needArgument(in, args, 2));
         return Value();
     }},
};

constexpr TableEntry kDictChanges[] = {
    {"update", updateDict},
    {"__init__", updateDict},
    {"clear", clearDict},
    {"setdefault",
     [](In in, Args args) {
         if (const Dict::Entry* entry = findEntry(in, dictIn(in, args), operand(in, args))) {
             return entry->value;
         }
         insert(in, dictIn(in, args), operand(in, args), args.get(2).value_or(Value()));
         return args.get(2).value_or(Value());
     }},
    {"pop",
     [](In in, Args args) {
         Dict& dict = dictIn(in, args);
         if (args.get(2) && findEntry(in, dict, operand(in, args)) == nullptr) {
             return *args.get(2);
         }
         const Value value = getItem(in, &dict, operand(in, args));
         erase(in, dict, operand(in, args));
         return value;
     }},
    {"popitem",
     [](In in, Args args) {
         Dict& dict = dictIn(in, args);
         if (dict.entries.empty()) {
             in.raise("KeyError", "popitem(): dictionary is empty");
         }
         const Dict::Entry last = dict.entries.back();
         erase(in, dict, last.key);
         return in.tuple({last.key, last.value});
     }},
};

Dict* combine(In in, Args args, Op op) {
    Dict* result = copyOf(in, dictIn(in, args));
    for (const Value other : argumentsFrom(args, 1).positional) {
        result = setOperation(in, op, *result, needDict(in, makeSet(in, collect(in, other))));
    }
    return result;
}

template <Op kOp>
Value combined(In in, Args args) {
    return combine(in, args, kOp);
}

template <Op kOp>
Value combineInPlace(In in, Args args) {
    const Dict* result = combine(in, args, kOp);
    dictIn(in, args).entries = result->entries;
    dictIn(in, args).buckets = result->buckets;
    dictIn(in, args).onlyAdded = false;
    return {};
}

template <Op kOp>
Value compareSets(In in, Args args) {
    return in.binary(kOp, args.positional[0], makeSet(in, collect(in, operand(in, args))));
}

constexpr TableEntry kSetQueries[] = {
    {"copy", copyDict},
    {"union", combined<Op::BitOr>},
    {"intersection", combined<Op::BitAnd>},
    {"difference", combined<Op::Sub>},
    {"symmetric_difference", combined<Op::BitXor>},
    {"issubset", compareSets<Op::LtE>},
    {"issuperset", compareSets<Op::GtE>},
    {"isdisjoint", [](In in, Args args) { return Value::boolean(combine(in, args, Op::BitAnd)->entries.empty()); }},
};

constexpr TableEntry kSetChanges[] = {
    {"add",
     [](In in, Args args) {
         insert(in, dictIn(in, args), operand(in, args), {});
         return Value();
     }},
    {"discard",
     [](In in, Args args) {
         erase(in, dictIn(in, args), operand(in, args));
         return Value();
     }},
    {"remove",
     [](In in, Args args) {
         if (!erase(in, dictIn(in, args), operand(in, args))) {
             in.raise("KeyError", Message::verbatim(in.str(operand(in, args))));
         }
         return Value();
     }},
    {"pop",
     [](In in, Args args) {
         const std::vector<Value> keys = collect(in, args.positional[0]);
         if (keys.empty()) {
             in.raise("KeyError", "pop from an empty set");
         }
         erase(in, dictIn(in, args), keys.front());
         return keys.front();
     }},
    {"clear", clearDict},
    {"update", combineInPlace<Op::BitOr>},
    {"intersection_update", combineInPlace<Op::BitAnd>},
    {"difference_update", combineInPlace<Op::Sub>},
};

}  // namespace

Value makeDict(In in, Args args) {
    Dict* dict = in.dict();
    fill(in, *dict, args.get(0), args);
    return dict;
}

void sortValues(In in, std::vector<Value>& items, Args options) {
    const Value key = options.keyword("key").value_or(Value());
    const bool reverse = flagArgument(in, options, "reverse");
    using Keyed = std::pair<Value, Value>;
    std::vector<Keyed> keyed;
    keyed.reserve(items.size());
    for (const Value item : items) {
        keyed.emplace_back(key.isNone() ? item : callWith(in, key, {item}), item);
    }
    // Merging stays within its ranges even if the user's comparison is no order; std::stable_sort may not.
    std::vector<Keyed> merged(keyed.size());
    const auto at = [&](std::size_t index) {
        return keyed.begin() + static_cast<std::ptrdiff_t>(std::min(index, keyed.size()));
    };
    for (std::size_t run = 1; run < keyed.size(); run *= 2) {
        auto out = merged.begin();
        for (std::size_t start = 0; start < keyed.size(); start += 2 * run) {
            out = std::merge(at(start), at(start + run), at(start + run), at(start + 2 * run), out,
                             [&](const Keyed& a, const Keyed& b) {
                                 return reverse ? less(in, b.first, a.first) : less(in, a.first, b.first);
                             });
        }
        keyed.swap(merged);
    }
    std::ranges::transform(keyed, items.begin(), &Keyed::second);
}

std::optional<Value> containerMethod(In in, std::string_view type, std::string_view name) {
    const bool sequence = type == "list" || type == "tuple";
    if (!sequence && type != "dict" && type != "set" && type != "frozenset") {
        return std::nullopt;
    }
    auto method = methodFromTable(in,
                                  sequence         ? Table(kSequenceQueries)
                                  : type == "dict" ? Table(kDictQueries)
                                                   : kSetQueries,
                                  name);
    if (!method && type != "tuple" && type != "frozenset") {
        method = methodFromTable(in,
                                 sequence         ? Table(kListChanges)
                                 : type == "dict" ? Table(kDictChanges)
                                                  : kSetChanges,
                                 name, true);
    }
    return method || type != "dict" ? method : fromTable(in, kDictStatics, name);
}

}  // namespace tileplan::py
