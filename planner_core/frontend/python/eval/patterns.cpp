#include <algorithm>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

bool matches(In in, const Node& pattern, Value subject);

void bindCapture(In in, const Node& pattern, Value value) {
    if (pattern.target != nullptr) {
        assign(in, *pattern.target, value);
    }
}

bool matchesSequence(In in, const Node& pattern, Value subject) {
    subject = needKnown(in, subject);
    if (!subject.asItems() && !subject.is(Type::Range)) {
        return false;
    }
    const std::vector<Value> items = collect(in, subject);
    const bool starred = std::ranges::find(pattern.items, NodeKind::MatchStar, &Node::kind) != pattern.items.end();
    if (starred ? items.size() + 1 < pattern.items.size() : items.size() != pattern.items.size()) {
        return false;
    }
    auto next = items.begin();
    for (const Node* part : pattern.items) {
        if (part->kind == NodeKind::MatchStar) {
            const auto end = next + static_cast<std::ptrdiff_t>(items.size() + 1 - pattern.items.size());
            bindCapture(in, *part, in.list({next, end}));
            next = end;
        } else if (!matches(in, *part, *next++)) {
            return false;
        }
    }
    return true;
}

bool matchesMapping(In in, const Node& pattern, Value subject) {
    subject = needKnown(in, subject);
    if (!subject.is(Type::Dict)) {
        return false;
    }
    Dict* rest = copyOf(in, *subject.as<Dict>());
    for (std::size_t index = 0; index < pattern.keys.size(); ++index) {
        const Value key = eval(in, *pattern.keys[index]);
        const Dict::Entry* entry = findEntry(in, *rest, key);
        if (entry == nullptr || !matches(in, *pattern.items[index], entry->value)) {
            return false;
        }
        erase(in, *rest, key);
    }
    bindCapture(in, pattern, rest);
    return true;
}

bool matchesClass(In in, const Node& pattern, Value subject) {
    const Value cls = eval(in, *pattern.value);
    if (!isInstance(in, subject, cls)) {
        return false;
    }
    const auto attributeMatches = [&](const Name& name, const Node& part) {
        const auto value = in.findAttribute(subject, name);
        return value && matches(in, part, *value);
    };
    const auto names = cls.is(Type::Class) ? cls.as<Class>()->lookUp("__match_args__") : std::nullopt;
    for (std::size_t index = 0; index < pattern.items.size(); ++index) {
        const Node& part = *pattern.items[index];
        if (names
                ? !attributeMatches(std::string_view(needString(in, getItem(in, *names, Value::integer(index)))), part)
                : !matches(in, part, subject)) {
            return false;
        }
    }
    for (std::size_t index = 0; index < pattern.keys.size(); ++index) {
        if (!attributeMatches(pattern.keys[index]->name, *pattern.extra[index])) {
            return false;
        }
    }
    return true;
}

bool matches(In in, const Node& pattern, Value subject) {
    spend(in, 1);
    switch (pattern.kind) {
        case NodeKind::MatchValue:
            return isTrue(in, in.binary(Op::Eq, subject, eval(in, *pattern.value)));
        case NodeKind::MatchSingleton:
            return isTrue(in, in.binary(Op::Is, subject, pattern.constant));
        case NodeKind::MatchSequence:
            return matchesSequence(in, pattern, subject);
        case NodeKind::MatchMapping:
            return matchesMapping(in, pattern, subject);
        case NodeKind::MatchClass:
            return matchesClass(in, pattern, subject);
        case NodeKind::MatchOr:
            return std::ranges::any_of(pattern.items, [&](const Node* part) { return matches(in, *part, subject); });
        default:
            if (pattern.value != nullptr && !matches(in, *pattern.value, subject)) {
                return false;
            }
            bindCapture(in, pattern, subject);
            return true;
    }
}

/// A bool or an opaque.
Value caseApplies(In in, const Node& option, Value subject) {
    try {
        if (!matches(in, *option.target, subject)) {
            return Value::boolean(false);
        }
    } catch (const Stuck& stop) {
        for (const Node* binder : boundNames(*option.target)) {
            bindName(in, binder->name, standingFor(in, stop.cause, {subject}));
        }
        return blend(in, {stop.cause});
    }
    return option.test != nullptr ? in.truth(eval(in, *option.test)) : Value::boolean(true);
}

Flow runCases(In in, const Node& node, std::size_t first, Value subject) {
    for (std::size_t index = first; index < node.items.size(); ++index) {
        const Node& option = *node.items[index];
        const Value applies = caseApplies(in, option, subject);
        if (applies.isOpaque()) {
            return branch(
                in, option, applies, [&] { return execBlock(in, option.body); },
                [&] { return runCases(in, node, index + 1, subject); });
        }
        if (applies.wide() != 0) {
            return suspendAt(in, execBlock(in, option.body), {index});
        }
    }
    return Flow::Normal;
}

}  // namespace

Flow execMatch(In in, const Node& node) {
    if (const auto resume = takeResume(in)) {
        return suspendAt(in, execBlock(in, node.items[resume->index]->body), *resume);
    }
    return runCases(in, node, 0, eval(in, *node.value));
}

}  // namespace tileplan::py
