#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

/// Leaves room for sums and products of two.
Integer needModest(In in, Value value) {
    const Integer number = needInteger(in, value);
    if (!Value::integer(number).asInt()) {
        unsupported(in, "a range or a slice beyond 64 bits");
    }
    return number;
}

Stride strideBetween(Integer start, Integer stop, Integer step) {
    const Integer count = step > 0 ? (stop - start + step - 1) / step : (start - stop - step - 1) / -step;
    return {start, step, std::max<Integer>(count, 0)};
}

template <class T>
std::vector<T> pick(const std::vector<T>& items, const Stride& stride) {
    std::vector<T> picked;
    picked.reserve(static_cast<std::size_t>(stride.count));
    for (Integer index = 0; index < stride.count; ++index) {
        picked.push_back(items[static_cast<std::size_t>(stride.start + index * stride.step)]);
    }
    return picked;
}

Stride strideOf(In in, Value index, std::size_t size) {
    return index.is(Type::Slice) ? sliceStride(in, *index.as<Bounds>(), size)
                                 : Stride{checkIndex(in, index, size), 1, 1};
}

Value stringItem(In in, const Str& str, Value index) {
    const Stride stride = strideOf(in, index, str.length);
    if (str.length == str.text.size() && stride.step == 1) {
        return in.string(str.text.substr(stride.start, stride.count));
    }
    spend(in, static_cast<std::int64_t>(str.length));
    std::vector<std::string_view> characters;
    for (std::size_t offset = 0; offset < str.text.size(); offset += characters.back().size()) {
        characters.push_back(characterAt(str.text, offset));
    }
    std::string text;
    for (const std::string_view character : pick(characters, stride)) {
        text += character;
    }
    return in.string(std::move(text));
}

Value rangeItem(In in, const Bounds& bounds, Value index) {
    const Stride range = rangeStride(in, bounds);
    const Stride part = strideOf(in, index, static_cast<std::size_t>(range.count));
    const Integer start = range.start + part.start * range.step;
    if (!index.is(Type::Slice)) {
        return Value::integer(start);
    }
    const Integer step = needModest(in, Value::integer(range.step * part.step));
    return in.make<Bounds>(Type::Range, Value::integer(start), Value::integer(start + part.count * step),
                           Value::integer(step));
}

[[noreturn]] void missingKey(In in, Value key) {
    throwException(in, callWith(in, builtinClass(in, "KeyError"), {key}));
}

Value dictItem(In in, Dict& dict, Value key) {
    if (const Dict::Entry* entry = findEntry(in, dict, key)) {
        return entry->value;
    }
    if (dict.factory.isNone()) {
        missingKey(in, key);
    }
    const Value made = in.call(dict.factory);
    touch(in, &dict);
    insert(in, dict, key, made);
    return made;
}

/// Picking among known elements by an opaque index gives one of them.
Value anyElement(In in, Value container, Value index) {
    std::vector<Value> options;
    if (const auto items = container.asItems()) {
        options.assign(items->begin(), items->end());
    } else {
        for (const Dict::Entry& entry : container.as<Dict>()->entries) {
            options.push_back(entry.value);
        }
    }
    if (options.empty()) {
        stuck(in, index);
    }
    spend(in, static_cast<std::int64_t>(options.size()));
    Value result = options.back();
    for (std::size_t at = options.size() - 1; at-- > 0;) {
        result = mergeValues(in, index, options[at], result);
    }
    return result;
}

void putSlice(In in, std::vector<Value>& items, const Bounds& slice, std::optional<Value> value) {
    const std::vector<Value> added = value ? collect(in, *value) : std::vector<Value>();
    const Stride stride = sliceStride(in, slice, items.size());
    spend(in, static_cast<std::int64_t>(items.size() / 4));
    if (stride.step == 1) {
        checkSize(in, items.size() + added.size() - stride.count);
        reserve(in, 2 * added.size() * sizeof(Value));
        const auto first = items.begin() + static_cast<std::ptrdiff_t>(stride.start);
        items.insert(items.erase(first, first + static_cast<std::ptrdiff_t>(stride.count)), added.begin(), added.end());
        return;
    }
    if (value && static_cast<Integer>(added.size()) != stride.count) {
        in.raise("ValueError", "an extended slice is assigned a sequence of another size");
    }
    std::vector<bool> removed(items.size());
    for (std::size_t index = 0; index < static_cast<std::size_t>(stride.count); ++index) {
        const auto at = static_cast<std::size_t>(stride.start + stride.step * index);
        removed[at] = !value;
        items[at] = value ? added[index] : Value();
    }
    std::erase_if(items, [&](const Value& item) { return removed[&item - items.data()]; });
}

/// Under an unknown condition, an element that is overwritten holds either value.
Value overwritten(In in, Object& container, Value old, Value value) {
    noteAfterError(in, container.serial, {.value = &container});
    const auto condition = unknownGuardOver(in, container);
    if (condition && !old.isOpaque() && !old.identical(value)) {
        noteLoss(in, container.serial);
    }
    return condition ? mergeValues(in, *condition, value, old) : value;
}

void putListItem(In in, Sequence& list, Value index, std::optional<Value> value) {
    if (!index.is(Type::Slice) && value) {
        const std::size_t at = checkIndex(in, index, list.items.size());
        const Value stored = overwritten(in, list, list.items[at], *value);
        list.items.at(at) = stored;
        return;
    }
    touch(in, &list);
    if (index.is(Type::Slice)) {
        putSlice(in, list.items, *index.as<Bounds>(), value);
    } else {
        spend(in, static_cast<std::int64_t>(list.items.size() / 16));
        const auto at = static_cast<std::ptrdiff_t>(checkIndex(in, index, list.items.size()));
        list.items.erase(list.items.begin() + at);
    }
}

void putDictItem(In in, Dict& dict, Value key, std::optional<Value> value, std::optional<EntrySource> source) {
    const Dict::Entry* old = value && !key.isOpaque() ? findEntry(in, dict, key) : nullptr;
    if (old != nullptr) {
        insert(in, dict, key, overwritten(in, dict, old->value, *value), source);
        return;
    }
    touch(in, &dict);
    if (value) {
        insert(in, dict, key, *value, source);
    } else if (!erase(in, dict, key)) {
        missingKey(in, key);
    }
}

}  // namespace

Stride rangeStride(In in, const Bounds& range) {
    return strideBetween(needModest(in, range.start), needModest(in, range.stop), needModest(in, range.step));
}

Stride sliceStride(In in, const Bounds& slice, Integer length) {
    const Integer step = slice.step.isNone() ? 1 : needModest(in, slice.step);
    if (step == 0) {
        in.raise("ValueError", "slice step cannot be zero");
    }
    const Integer lowest = step > 0 ? 0 : -1;
    const Integer highest = step > 0 ? length : length - 1;
    const auto bound = [&](Value value, Integer fallback) {
        if (value.isNone()) {
            return fallback;
        }
        const Integer number = needInteger(in, value);
        return std::clamp(number < 0 ? number + length : number, lowest, highest);
    };
    const Integer start = bound(slice.start, step > 0 ? lowest : highest);
    return strideBetween(start, bound(slice.stop, step > 0 ? highest : lowest), step);
}

Value resolveIndex(In in, Value index) {
    const auto isInstance = [](Value part) { return part.is(Type::Instance); };
    const auto resolve = [&](Value part) { return isInstance(part) ? Value::integer(needInteger(in, part)) : part; };
    const Bounds* slice = index.is(Type::Slice) ? index.as<Bounds>() : nullptr;
    if (slice == nullptr || !(isInstance(slice->start) || isInstance(slice->stop) || isInstance(slice->step))) {
        return resolve(index);
    }
    return in.make<Bounds>(Type::Slice, resolve(slice->start), resolve(slice->stop), resolve(slice->step));
}

std::size_t checkIndex(In in, Value index, std::size_t size) {
    Integer at = needInteger(in, index);
    at += at < 0 ? size : 0;
    if (at < 0 || at >= static_cast<Integer>(size)) {
        in.raise("IndexError", "index out of range");
    }
    return static_cast<std::size_t>(at);
}

Integer lengthOf(In in, Value value) {
    if (const auto own = callSpecial(in, value, "__len__")) {
        return needInteger(in, *own);
    }
    if (const auto* tensor = value.as<Tensor>(); tensor != nullptr && !tensor->shape.empty()) {
        return needInteger(in, tensor->shape.front());
    }
    if (const auto elements = value.is(Type::Native) ? value.as<Native>()->elements(in) : std::nullopt) {
        return elements->size();
    }
    value = needKnown(in, value);
    if (const auto* str = value.as<Str>()) {
        return str->length;
    }
    if (const auto* sequence = value.as<Sequence>()) {
        return sequence->items.size();
    }
    if (const auto* dict = value.as<Dict>()) {
        return dict->entries.size();
    }
    if (value.is(Type::Range)) {
        return rangeStride(in, *value.as<Bounds>()).count;
    }
    if (value.is(Type::Class)) {
        return collect(in, value).size();
    }
    wrongType(in, "something with a length", value);
}

Value getItem(In in, Value container, Value index) {
    if (const auto own = callSpecial(in, container, "__getitem__", {index})) {
        return *own;
    }
    if (const auto item = container.is(Type::Native) ? container.as<Native>()->item(in, index) : std::nullopt) {
        return *item;
    }
    if (const auto* instance = container.as<Instance>()) {
        if (instance->cls->open && !instance->payload) {
            return standingFor(in, in.unknown({"an item of {}", typeName(in, container)}), {container});
        }
        if (instance->cls->lookUp("__missing__") && findEntry(in, needDict(in, container), index) == nullptr) {
            return callSpecial(in, container, "__missing__", {index}).value_or(Value());
        }
    }
    container = settle(container.plain());
    if (auto* opaque = container.as<Opaque>()) {
        return reach(in, *opaque, "[]", {&index, 1});
    }
    if (const auto* sequence = container.as<Sequence>()) {
        index = resolveIndex(in, operandOf(in, index));
        if (index.isOpaque()) {
            return anyElement(in, container, index);
        }
        if (!index.is(Type::Slice)) {
            return sequence->items[checkIndex(in, index, sequence->items.size())];
        }
        std::vector<Value> items = pick(sequence->items, sliceStride(in, *index.as<Bounds>(), sequence->items.size()));
        return container.is(Type::List) ? in.list(std::move(items)) : in.tuple(std::move(items));
    }
    switch (container.type()) {
        case Type::Str:
            return stringItem(in, *container.as<Str>(), index);
        case Type::Range:
            return rangeItem(in, *container.as<Bounds>(), index);
        case Type::Dict:
            if (index.isOpaque() && !container.as<Dict>()->factory.isNone()) {
                doubt(in, container, index);
                return settle(container);
            }
            return index.isOpaque() ? anyElement(in, container, index) : dictItem(in, *container.as<Dict>(), index);
        case Type::Class:
            if (const auto hook = container.as<Class>()->lookUp("__class_getitem__")) {
                return callWith(in, *hook, {container, index});
            }
            // An enum's member, or else a generic type such as list[int].
            return container.as<Class>()->members != nullptr ? dictItem(in, *container.as<Class>()->members, index)
                                                             : container;
        case Type::Native:
        case Type::Builtin:
            return in.unknown(Message("an item of {}", in.repr(container)));
        default:
            in.raise("TypeError", Message("'{}' object is not subscriptable", typeName(in, container)));
    }
}

void putItem(In in, Value container, Value index, std::optional<Value> value, std::optional<EntrySource> source) {
    if (value ? callSpecial(in, container, "__setitem__", {index, *value})
              : callSpecial(in, container, "__delitem__", {index})) {
        return;
    }
    if (auto* native = container.as<Native>()) {
        native->setItem(in, index, value.value_or(Value()));
        return;
    }
    if (const auto* opaque = settle(container.plain()).as<Opaque>()) {
        if (value && opaque->candidates.is(Type::Dict)) {
            insert(in, *opaque->candidates.as<Dict>(), index, *value, source);
        }
        // A container in doubt still holds its elements, unless other code has it too.
        const Object* known = opaque->candidates.is(Type::Dict) && opaque->candidates.as<Dict>()->owner == nullptr
                                  ? opaque->candidates.object()
                                  : nullptr;
        if (known == nullptr || known->escaped) {
            expose(in, std::array{container, index, value.value_or(Value())}, Reach::Changes, Until::Forever);
        }
        return;
    }
    container = container.plain();
    try {
        if (container.is(Type::List)) {
            putListItem(in, *container.as<Sequence>(), resolveIndex(in, index), value);
        } else if (container.is(Type::Dict)) {
            putDictItem(in, *container.as<Dict>(), index, value, source);
        } else {
            in.raise("TypeError", Message("'{}' object does not support item assignment", typeName(in, container)));
        }
    } catch (const Stuck& stop) {
        doubt(in, container, standingFor(in, stop.cause, {value.value_or(Value())}));
    }
}

}  // namespace tileplan::py
