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
        unsupported(in, "the elements of " + typeName(in, object));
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

Iterator* iterate(In in, Value iterable) {
    if (Iterator* own = iterable.is(Type::Instance) ? iterateInstance(in, iterable) : nullptr) {
        return own;
    }
    if (auto elements = iterable.is(Type::Native) ? iterable.as<Native>()->elements(in) : std::nullopt) {
        return iterateSequence(in, in.list(std::move(*elements)));
    }
    iterable = needKnown(in, iterable);
    switch (iterable.type()) {
        case Type::Iterator:
            return iterable.as<Iterator>();
        case Type::Tuple:
        case Type::List:
            return iterateSequence(in, iterable);
        case Type::Dict:
        case Type::Set:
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

std::optional<Value> advance(In in, Iterator& iterator) {
    spend(in, 1);
    if (iterator.doubt != nullptr) {
        stuck(in, iterator.doubt);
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
        iterator.doubt = stop.cause.as<Opaque>();
        throw;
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
