
#include <array>

#include "planner_core/frontend/python/eval/eval.h"

// Lists, tuples, sets and dicts, written out or by comprehension.
namespace tileplan::py {
namespace {

Value evalDict(In in, const Node& node) {
    Dict* dict = in.dict();
    for (std::size_t index = 0; index < node.items.size(); ++index) {
        const Node* keyNode = node.keys[index];
        const Value key = keyNode != nullptr ? eval(in, *keyNode) : Value();
        const Value value = eval(in, *node.items[index]);
        in.state().node = &node;
        if (keyNode != nullptr) {
            insert(in, *dict, key, value, EntrySource{&node, keyNode, node.items[index]});
        } else {
            update(in, *dict, value);
        }
    }
    return dict;
}

/// Binds the variables of a comprehension to one combination after another.
class Combinations {
public:
    Combinations(In in, const Node& node, Scope& scope, Value firstIterable)
        : in_(&in), node_(&node), scope_(&scope), first_(firstIterable) {}

    /// The next element, and for a dict its key. If the rest are not known, one that stands for them all is evaluated
    /// under a guard, for what it allocates or touches; it then gets stuck.
    std::optional<std::pair<Value, Value>> next() {
        const Setting inside(in_->state().frame().scope, scope_);
        try {
            return step() ? std::optional(element()) : std::nullopt;
        } catch (const Stuck& stop) {
            Opaque* cause = blend(*in_, {stop.cause});
            const std::vector<Value> sources(loops_.begin(), loops_.end());
            expose(*in_, sources, Reach::Calls, Until::Now, cause);
            capture(*in_, *cause, sources);
            std::optional<Value> element;
            if (losesValues(*in_, [&] {
                    element = branchValues(*in_, *node_, cause, [&] { return standIn(cause); }, {}).first;
                })) {
                skipCode(*in_, *node_, *scope_, cause);
            }
            stuck(*in_, standingFor(*in_, cause, {element.value_or(Value())}));
        }
    }

private:
    bool step() {
        In in = *in_;
        if (const auto iterable = std::exchange(first_, std::nullopt)) {
            loops_.push_back(iterate(in, *iterable));
        }
        while (!loops_.empty()) {
            const Node& clause = *node_->items[loops_.size() - 1];
            const auto value = advance(in, *loops_.back());
            if (!value) {
                loops_.pop_back();
                continue;
            }
            assign(in, *clause.target, *value);

            if (!passes(clause)) {
                continue;
            }
            if (loops_.size() == node_->items.size()) {
                return true;
            }
            loops_.push_back(iterate(in, eval(in, *node_->items[loops_.size()]->value)));
        }
        return false;
    }

    bool passes(const Node& clause) {
        for (const Node* condition : clause.items) {
            if (!isTrue(*in_, eval(*in_, *condition))) {
                return false;
            }
        }
        return true;
    }

    std::pair<Value, Value> element() {
        const Value key = node_->target != nullptr ? eval(*in_, *node_->target) : Value();
        return {key, eval(*in_, *node_->value)};
    }

    Value standIn(Value cause) {
        for (const Node* clause : node_->items) {
            const Value source = clause != node_->items.front() ? eval(*in_, *clause->value) : Value();
            assign(*in_, *clause->target, standingFor(*in_, cause, {isFlat(*in_, source) ? Value() : source}));
            for (const Node* condition : clause->items) {
                eval(*in_, *condition);
            }
        }
        return element().second;
    }

    Interpreter* in_;
    const Node* node_;
    Scope* scope_;
    std::optional<Value> first_;
    std::vector<Iterator*> loops_;
};

}  // namespace

Value evalDisplay(In in, const Node& node) {
    if (node.kind == NodeKind::Dict) {
        return evalDict(in, node);
    }
    std::vector<Value> items;
    items.reserve(node.items.size());
    std::optional<Value> cause;
    for (const Node* item : node.items) {
        if (item->kind != NodeKind::Starred) {
            items.push_back(eval(in, *item));
            continue;
        }
        try {
            for (const Value value : collect(in, eval(in, *item->value))) {
                append(in, items, value);
            }
        } catch (const Stuck& stop) {
            cause = stop.cause;
        }
    }
    in.state().node = &node;
    if (cause) {
        const Value known = in.list(std::move(items));
        doubt(in, known, *cause);
        return known;
    }
    if (node.kind == NodeKind::Set) {
        return makeSet(in, items);
    }
    return node.kind == NodeKind::List ? in.list(std::move(items)) : in.tuple(std::move(items));
}

Value evalComprehension(In in, const Node& node) {
    const Value iterable = eval(in, *node.items.front()->value);
    Scope& scope = openScope(in, &node, &enclosingScope(in));
    Combinations combinations(in, node, scope, iterable);
    if (node.kind == NodeKind::GeneratorExp) {
        Iterator* generator = makeIterator(in, [combinations]() mutable -> std::optional<Value> {
            const auto element = combinations.next();
            return element ? std::optional(element->second) : std::nullopt;
        });
        capture(in, *generator, std::array{codeUnderWay(in, scope), iterable});
        return generator;
    }
    const Value result = node.kind == NodeKind::ListComp  ? in.list({})
                         : node.kind == NodeKind::SetComp ? makeSet(in)
                                                          : Value(in.dict());
    try {
        while (const auto element = combinations.next()) {
            if (node.kind == NodeKind::ListComp) {
                append(in, result.as<Sequence>()->items, element->second);
            } else if (node.kind == NodeKind::SetComp) {
                insert(in, *result.as<Dict>(), element->second, {});
                result.as<Dict>()->onlyAdded = true;
            } else {
                insert(in, *result.as<Dict>(), element->first, element->second,
                       EntrySource{&node, node.target, node.value});
            }
        }
    } catch (const Stuck& stop) {
        doubt(in, result, stop.cause);
    }
    closeScope(in, scope);
    return result;
}

}  // namespace tileplan::py
