#include <algorithm>

#include "planner_core/frontend/python/eval/eval.h"

namespace tileplan::py {
namespace {

using Next = std::optional<Value>;

/// Gives what `produce` does, until that raises `ending`.
Iterator* untilRaised(In in, std::string_view ending, std::function<Value(Integer)> produce) {
    return makeIterator(in, [&in, ending, produce = std::move(produce), count = Integer{0}]() mutable -> Next {
        try {
            return produce(count++);
        } catch (const PythonError& error) {
            if (isError(in, error, ending)) {
                return std::nullopt;
            }
            throw;
        }
    });
}

Iterator* iterateInstance(In in, Value object) {
    const Class& cls = *object.as<Instance>()->cls;
    if (const auto made = callSpecial(in, object, "__iter__")) {
        if (!made->is(Type::Instance)) {
            return iterate(in, *made);
        }
        return untilRaised(in, "StopIteration",
                           [&in, made](Integer) { return in.call(in.attribute(*made, "__next__")); });
    }
    if (!object.as<Instance>()->payload && cls.lookUp("__getitem__")) {
        return untilRaised(in, "IndexError",
                           [&in, object](Integer index) { return getItem(in, object, Value::integer(index)); });
    }
    if (cls.open) {
        unsupported(in, {"the elements of {}", typeName(in, object)});
    }
    return nullptr;
}

Iterator* iterateSequence(In in, Value sequence) {
    return makeIterator(in, [&in, sequence, index = std::size_t{0}]() mutable -> Next {
        const std::vector<Value>& items = needSequence(in, sequence).items;
        return index < items.size() ? Next(items[index++]) : std::nullopt;
    });
}

/// An enum's members, less its aliases.
std::vector<Value> membersOf(In in, const Class& cls) {
    std::vector<Value> members;
    for (const Dict::Entry& entry : std::vector(cls.members->entries)) {
        if (equals(in, entry.key, in.attribute(entry.value, "name"))) {
            members.push_back(entry.value);
        }
    }
    return members;
}

}  // namespace

Iterator* makeIterator(In in, Iterator::Step step) {
    constexpr std::size_t kTypicalCapture = 96;
    reserve(in, kTypicalCapture);
    return in.make<Iterator>(std::move(step));
}

namespace {

/// The order of a set depends on its history, and for strings on the run. These built-ins give the same in any order.
bool hasUsableOrder(In in, const Dict& set) {
    static constexpr std::string_view kOrderless[] = {
        "all", "any", "difference", "frozenset", "intersection", "isdisjoint",           "issubset", "issuperset",
        "max", "min", "set",        "sorted",    "sum",          "symmetric_difference", "union",    "update"};

    const Node* scope = in.state().scope().node;
    return set.entries.size() < 2 || std::ranges::count(kOrderless, in.state().builtin) > 0 ||
           (scope != nullptr && scope->kind == NodeKind::SetComp) ||
           std::ranges::all_of(set.entries, [&](const Dict::Entry& entry) {
               return entry.key.isIntegral() && (set.onlyAdded || (entry.key.wide() >= 0 && entry.key.wide() < 8));
           });
}

/// Under an unknown condition, code goes on with a copy, and what the iterator itself gives next is not known.
Iterator* takeOver(In in, Iterator& iterator) {
    noteAfterError(in, iterator.serial, {.value = &iterator});
    const auto condition = unknownGuardOver(in, iterator);
    if (!condition || iterator.doubt != nullptr || iterator.finished || iterator.running) {
        return &iterator;
    }
    Iterator* copy = makeIterator(in, std::move(iterator.step));
    copy->captured = iterator.captured;
    iterator.doubt = standingFor(in, *condition, {&iterator});
    noteLoss(in, iterator.serial);
    return copy;
}

Iterator* beginIteration(In in, Value iterable) {
    if (const auto* view = iterable.is(Type::Native) ? iterable.as<DictView>() : nullptr) {
        return makeIterator(in, [&in, view, index = std::size_t{0}]() mutable { return view->at(in, index++); });
    }
    if (Iterator* own = iterable.is(Type::Instance) ? iterateInstance(in, iterable) : nullptr) {
        return own;
    }
    if (auto elements = iterable.is(Type::Native) ? iterable.as<Native>()->elements(in) : std::nullopt) {
        return iterateSequence(in, in.list(std::move(*elements)));
    }
    iterable = needKnown(in, iterable);
    switch (iterable.type()) {
        case Type::Iterator:
            return takeOver(in, *iterable.as<Iterator>());
        case Type::Tuple:
        case Type::List:
            return iterateSequence(in, iterable);
        case Type::Dict:
        case Type::Set:
            if (iterable.is(Type::Set) && !hasUsableOrder(in, *iterable.as<Dict>())) {
                stuck(in, standingFor(in, asGap(in, in.unknown("the order of a set")),
                                      {isFlat(in, iterable) ? Value() : iterable}));
            }
            return iterateSequence(in, in.list(keysOf(*iterable.as<Dict>())));
        case Type::Range:
            return makeIterator(in, [range = rangeStride(in, *iterable.as<Bounds>())]() mutable -> Next {
                return range.count-- > 0 ? Next(Value::integer(std::exchange(range.start, range.start + range.step)))
                                         : std::nullopt;
            });
        case Type::Str:
            return makeIterator(in, [&in, rest = *iterable.asString()]() mutable -> Next {
                if (rest.empty()) {
                    return std::nullopt;
                }
                const std::string_view character = characterAt(rest, 0);
                rest.remove_prefix(character.size());
                return in.string(std::string(character));
            });
        default:
            if (const auto* cls = iterable.as<Class>(); cls != nullptr && cls->members != nullptr) {
                return iterateSequence(in, in.list(membersOf(in, *cls)));
            }
            wrongType(in, "an iterable", iterable);
    }
}

/// The rest of its elements are not computed, though the program may compute them.
[[noreturn]] void abandon(In in, Iterator& iterator) {
    const Value whole = &iterator;
    expose(in, {&whole, 1}, Reach::Calls, Until::Now, iterator.doubt);
    stuck(in, iterator.doubt);
}

}  // namespace

Iterator* iterate(In in, Value iterable) {
    Iterator* iterator = beginIteration(in, iterable);
    if (!iterable.is(Type::Iterator)) {
        const auto* view = iterable.is(Type::Native) ? iterable.as<DictView>() : nullptr;
        const Value source = view != nullptr ? Value(view->dict) : iterable;
        capture(in, *iterator, {&source, 1});
    }
    return iterator;
}

std::optional<Value> advance(In in, Iterator& iterator) {
    spend(in, 1);
    if (iterator.doubt != nullptr) {
        abandon(in, iterator);
    }
    if (iterator.finished) {
        return std::nullopt;
    }
    if (iterator.running) {
        in.raise("ValueError", "generator already executing");
    }
    const Setting running(iterator.running, true);
    try {
        const Next next = descend(in, iterator.step);
        iterator.finished = !next;
        return next ? Next(settle(*next)) : next;
    } catch (const Stuck& stop) {
        iterator.doubt = standingFor(in, stop.cause, {&iterator});
        abandon(in, iterator);
    } catch (const PythonError&) {
        iterator.finished = true;
        throw;
    }
}

std::vector<Value> collect(In in, Value iterable) {
    if (const auto items = Sequence::holds(iterable.type()) ? iterable.asItems() : std::nullopt) {
        spend(in, static_cast<std::int64_t>(items->size() / 4));
        return {items->begin(), items->end()};
    }
    std::vector<Value> items;
    Iterator* iterator = iterate(in, iterable);
    while (const auto next = advance(in, *iterator)) {
        append(in, items, *next);
    }
    return items;
}

void append(In in, std::vector<Value>& items, Value value) {
    checkSize(in, items.size() + 1);
    const std::size_t before = items.capacity();
    items.push_back(value);
    reserve(in, (items.capacity() - before) * sizeof(Value));
}

}  // namespace tileplan::py
