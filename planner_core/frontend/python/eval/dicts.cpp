#include <algorithm>

#include "planner_core/frontend/python/eval/eval.h"
#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

Dict::Entry* probe(In in, Dict& dict, Value key, std::size_t hash) {
    // The table is read afresh after each comparison, which may run code that changes it.
    for (std::size_t step = 0; step < dict.buckets.size(); ++step) {
        const std::uint32_t slot = dict.buckets[(hash + step) & (dict.buckets.size() - 1)];
        if (slot == 0) {
            break;
        }
        if (dict.entries[slot - 1].hash == hash && equals(in, dict.entries[slot - 1].key, key)) {
            return slot <= dict.entries.size() ? &dict.entries[slot - 1] : nullptr;
        }
    }
    return nullptr;
}

void index(Dict& dict) {
    indexLast(dict.buckets, dict.entries.size(), [&](std::size_t at) { return dict.entries[at].hash; });
}

/// Sets or deletes the attribute that an entry of a mirror stands for.
void writeThrough(In in, Dict& dict, Value key, std::optional<Value> value) {
    if (const auto name = dict.owner != nullptr ? key.asString() : std::nullopt) {
        store(in, *namespaceOf(dict.owner), dict.owner->serial, *name, value);
    }
}

/// Places small integers as CPython's hash table does when they are added one by one.
class IntegerTable {
public:
    void add(Value key) {
        place(key);
        if (++count_ * 5 >= (slots_.size() - 1) * 3) {
            const std::vector<Value> old = keys();
            std::size_t size = 8;
            while (size <= count_ * (count_ > 50'000 ? 2 : 4)) {
                size *= 2;
            }
            slots_.assign(size, Value());
            for (const Value each : old) {
                place(each);
            }
        }
    }

    std::vector<Value> keys() const {
        std::vector<Value> found = slots_;
        std::erase_if(found, [](Value key) { return key.isNone(); });
        return found;
    }

private:
    void place(Value key) {
        constexpr std::size_t kNeighbours = 9;
        const std::size_t mask = slots_.size() - 1;
        auto perturb = static_cast<std::size_t>(key.wide() == -1 ? -2 : key.wide());
        for (std::size_t slot = perturb & mask;; slot = (slot * 5 + 1 + (perturb >>= 5)) & mask) {
            for (std::size_t at = slot; at <= slot + (slot + kNeighbours <= mask ? kNeighbours : 0); ++at) {
                if (slots_[at].isNone()) {
                    slots_[at] = key;
                    return;
                }
            }
        }
    }

    std::vector<Value> slots_ = std::vector<Value>(8);
    std::size_t count_ = 0;
};

}  // namespace

Dict* makeSet(In in, std::span<const Value> elements) {
    auto* set = in.make<Dict>(Type::Set);
    for (const Value element : elements) {
        insert(in, *set, element, {});
    }
    return set;
}

Dict::Entry* findEntry(In in, Dict& dict, Value key) {
    return probe(in, dict, key, hashOf(in, key));
}

void insert(In in, Dict& dict, Value key, Value value, std::optional<EntrySource> source) {
    Dict::Entry added{key, value, source.value_or(EntrySource{in.currentCall()}),
                      key.object() != nullptr ? key.object()->serial : 0};
    try {
        added.hash = hashOf(in, key);
        if (Dict::Entry* entry = probe(in, dict, key, added.hash)) {
            entry->value = value;
            entry->source = added.source;
            writeThrough(in, dict, key, value);
            return;
        }
    } catch (const Stuck& stop) {
        doubt(in, &dict, stop.cause);
    }
    checkSize(in, dict.entries.size() + 1);
    reserve(in, 2 * sizeof(Dict::Entry));
    dict.entries.push_back(added);
    index(dict);
    writeThrough(in, dict, key, value);
}

bool erase(In in, Dict& dict, Value key) {
    const Dict::Entry* entry = findEntry(in, dict, key);
    if (entry == nullptr) {
        return false;
    }
    spend(in, static_cast<std::int64_t>(dict.entries.size() / 8));
    dict.entries.erase(dict.entries.begin() + (entry - dict.entries.data()));
    dict.onlyAdded = false;
    dict.buckets.clear();
    index(dict);
    writeThrough(in, dict, key, std::nullopt);
    return true;
}

void update(In in, Dict& dict, Value from) {
    from = settle(from.plain());
    if (const auto* opaque = from.as<Opaque>()) {
        if (opaque->candidates.is(Type::Dict)) {
            for (const Dict::Entry& entry : std::vector(opaque->candidates.as<Dict>()->entries)) {
                insert(in, dict, entry.key, entry.value, entry.source);
            }
        }
        doubt(in, &dict, from);
    } else if (from.is(Type::Dict)) {
        for (const Dict::Entry& entry : std::vector(from.as<Dict>()->entries)) {
            insert(in, dict, entry.key, entry.value, entry.source);
        }
    } else if (const auto keys = from.is(Type::Instance) ? in.findAttribute(from, "keys") : std::nullopt) {
        for (const Value key : collect(in, in.call(*keys))) {
            insert(in, dict, key, getItem(in, from, key));
        }
    } else {
        for (const Value pair : collect(in, from)) {
            const std::vector<Value> parts = collect(in, pair);
            if (parts.size() != 2) {
                in.raise("ValueError", "a dict is updated from pairs");
            }
            insert(in, dict, parts[0], parts[1]);
        }
    }
}

Dict* copyOf(In in, const Dict& dict) {
    spend(in, static_cast<std::int64_t>(dict.entries.size()));
    reserve(in, dict.entries.size() * sizeof(Dict::Entry) + dict.buckets.size() * sizeof(std::uint32_t));
    auto* copy = in.make<Dict>(dict.type);
    copy->entries = dict.entries;
    copy->buckets = dict.buckets;
    copy->factory = dict.factory;
    copy->frozen = dict.frozen;
    return copy;
}

std::vector<Value> keysOf(const Dict& dict) {
    std::vector<Value> keys;
    keys.reserve(dict.entries.size());
    for (const Dict::Entry& entry : dict.entries) {
        keys.push_back(entry.key);
    }
    if (dict.type != Type::Set || !std::ranges::all_of(keys, &Value::isIntegral)) {
        return keys;
    }
    IntegerTable table;
    for (const Value key : keys) {
        table.add(key);
    }
    return table.keys();
}

Value mirrorOf(In in, Value owner) {
    Namespace& space = *namespaceOf(owner);
    if (space.doubt != nullptr) {
        return standingFor(in, space.doubt, {owner});
    }
    for (const Namespace::Entry& entry : space.entries()) {
        if (const auto condition = space.conditionOf(entry.name)) {
            return standingFor(in, *condition, {owner});
        }
    }
    const Dict* fresh = dictOf(in, space).as<Dict>();
    if (space.mirror == nullptr) {
        space.mirror = in.dict();
        space.mirror->owner = owner.object();
    }
    space.mirror->entries = fresh->entries;
    space.mirror->buckets = fresh->buckets;
    return space.mirror;
}

void reflect(In in, Namespace& space, const Name& name) {
    if (space.mirror == nullptr) {
        return;
    }
    Dict& mirror = *space.mirror;
    const Setting oneWay(mirror.owner, nullptr);
    const auto guard = unknownGuardOver(in, mirror);
    if (space.doubt != nullptr || guard) {
        // A fork cannot undo a change to a dict, so this one is given up. The next vars() makes another.
        space.mirror = nullptr;
        doubt(in, &mirror, guard ? *guard : Value(space.doubt));
    } else if (const auto value = space.find(name)) {
        insert(in, mirror, in.string(std::string(name.text)), *value);
    } else {
        erase(in, mirror, in.string(std::string(name.text)));
    }
}

std::optional<Value> DictView::at(In in, std::size_t index) const {
    if (index >= needDict(in, dict).entries.size()) {
        return std::nullopt;
    }
    const Dict::Entry& entry = dict->entries[index];
    return kind == Kind::Keys ? entry.key : kind == Kind::Values ? entry.value : in.tuple({entry.key, entry.value});
}

std::optional<std::vector<Value>> DictView::elements(In in) {
    return collect(in, this);
}

Dict* setOperation(In in, Op op, Dict& left, Dict& right) {
    Dict* result = makeSet(in);
    result->frozen = left.frozen;
    for (const Value key : keysOf(left)) {
        if (op == Op::BitOr || (findEntry(in, right, key) != nullptr) == (op == Op::BitAnd)) {
            insert(in, *result, key, {});
        }
    }
    if (op == Op::BitOr || op == Op::BitXor) {
        for (const Value key : keysOf(right)) {
            if (findEntry(in, left, key) == nullptr) {
                insert(in, *result, key, {});
            }
        }
    }
    return result;
}

}  // namespace tileplan::py
