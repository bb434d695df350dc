#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python/library/library.h"

namespace tileplan::py {
namespace {

/// The scope that an assignment to `name` in `start` goes to.
Scope& homeOf(Scope& start, const Name& name) {
    for (const Node* declaration : start.declarations) {
        if (std::ranges::find(declaration->items, name, &Node::name) == declaration->items.end()) {
            continue;
        }
        if (declaration->kind == NodeKind::Global) {
            return start.module->scope;
        }
        for (Scope* scope = start.parent; scope != nullptr; scope = scope->parent) {
            if (scope->variables.find(name)) {
                return *scope;
            }
        }
        return start.parent != nullptr ? *start.parent : start;
    }
    return start;
}

bool isComprehension(const Scope& scope) {
    return scope.node != nullptr && scope.node->isComprehension();
}

void assignName(In in, const Node& target, Value value) {
    State& state = in.state();
    Scope* scope = &state.scope();
    while (target.parent->kind == NodeKind::NamedExpr && isComprehension(*scope)) {
        scope = scope->parent;
    }
    Scope& home = homeOf(*scope, target.name);
    if (isComprehension(home)) {
        store(in, home.variables, home.serial, target.name, value);
        return;
    }
    if (&home == scope && state.mainModule != nullptr && &home == &state.mainModule->scope) {
        value = nameConstant(in, target, value);
    }
    value = nameValue(in, target.name.text, value, false);
    value = state.host.assign(in, target, home.variables.find(target.name), value);
    store(in, home.variables, home.serial, target.name, value);
}

std::vector<Value> valuesToUnpack(In in, Value value, std::size_t count, bool starred) {
    if (starred) {
        return collect(in, value);
    }
    std::vector<Value> values;
    if (const auto items = value.asItems(); items && items->size() == count) {
        return {items->begin(), items->end()};
    }
    Iterator* iterator = iterate(in, value);
    while (const auto next = advance(in, *iterator)) {
        if (values.size() == count) {
            in.raise("ValueError", Message("too many values to unpack (expected {})", count));
        }
        values.push_back(*next);
    }
    return values;
}

void unpack(In in, const Node& target, Value value) {
    const Nodes parts = target.items;
    const std::size_t star = std::ranges::find(parts, NodeKind::Starred, &Node::kind) - parts.begin();
    const bool starred = star < parts.size();
    std::vector<Value> values;
    std::optional<Value> cause;
    if (value.isOpaque()) {
        cause = value;
    } else {
        try {
            values = valuesToUnpack(in, value, parts.size(), starred);
        } catch (const Stuck& stop) {
            cause = standingFor(in, stop.cause, {value});
        }
    }
    if (cause) {
        notePossibleError(in, *cause, nullptr);
        for (const Node* part : parts) {
            const Opaque& whole = *cause->as<Opaque>();
            Opaque* piece = blend(in, {*cause});
            if (cause->isUnknown() && whole.candidates.isNone()) {
                piece->origins = in.unknown(whole.origins.front()->what).as<Opaque>()->origins;
            }
            assign(in, *part, piece);
        }
        return;
    }
    const std::size_t needed = parts.size() - (starred ? 1 : 0);
    if (values.size() < needed) {
        in.raise("ValueError", Message("not enough values to unpack (expected {}, got {})", needed, values.size()));
    }
    if (starred) {
        const auto first = values.begin() + static_cast<std::ptrdiff_t>(star);
        const auto last = first + static_cast<std::ptrdiff_t>(values.size() - needed);
        const Value rest = in.list({first, last});
        values.insert(values.erase(first, last), rest);
    }
    for (std::size_t index = 0; index < parts.size(); ++index) {
        assign(in, *parts[index], values[index]);
    }
}

void findTargets(const Node* target, std::vector<const Node*>& found) {
    if (target == nullptr) {
        return;
    }
    if (target->kind == NodeKind::Name) {
        found.push_back(target);
    } else if (target->kind == NodeKind::Starred) {
        findTargets(target->value, found);
    } else if (target->kind == NodeKind::Tuple || target->kind == NodeKind::List) {
        for (const Node* part : target->items) {
            findTargets(part, found);
        }
    }
}

}  // namespace

Scope& openScope(In in, const Node* node, Scope* parent) {
    State& state = in.state();
    if (state.freeScopes.empty()) {
        constexpr std::size_t kTypicalVariables = 8;
        reserve(in, sizeof(Scope) + kTypicalVariables * sizeof(Namespace::Entry));
        state.freeScopes.push_back(&state.scopes.emplace_back());
    }
    Scope& scope = *state.freeScopes.back();
    state.freeScopes.pop_back();
    scope = {.node = node, .parent = parent, .module = parent->module, .serial = ++state.serial};
    scope.variables.ofVariables = node == nullptr || node->kind != NodeKind::ClassDef;
    return scope;
}

void closeScope(In in, Scope& scope) {
    if (scope.retained) {
        reserve(in, scope.variables.entries().capacity() * sizeof(Namespace::Entry));
    } else {
        in.state().freeScopes.push_back(&scope);
    }
}

Value loadName(In in, const Node& node) {
    State& state = in.state();
    Scope& scope = state.scope();
    for (const Scope* home = &homeOf(scope, node.name); home != nullptr; home = home->parent) {
        const auto value = home->variables.find(node.name);
        if (const auto condition = value ? home->variables.conditionOf(node.name) : std::nullopt) {
            notePossibleError(in, *condition, builtinClass(in, "NameError"));
            const bool hides =
                home->parent == nullptr ? findBuiltin(in, node.name).has_value() : !home->variables.ofVariables;
            return hides ? standingFor(in, *condition, {*value}) : *value;
        }
        if (value) {
            return *value;
        }
    }
    if (const auto value = state.addedBuiltins.find(node.name)) {
        return *value;
    }
    if (const auto value = findBuiltin(in, node.name)) {
        return *value;
    }
    state.node = &node;
    const std::optional<Value> fromStar = starImported(in, *scope.module, node.name);
    if (Opaque* cause = scope.module->scope.variables.doubt; cause != nullptr && !fromStar) {
        return nameValue(in, node.name.text, cause, true);
    }
    if (!fromStar) {
        in.raise("NameError", Message("name '{}' is not defined", node.name.text));
    }
    return nameValue(in, node.name.text, *fromStar, true);
}

void bindName(In in, const Name& name, std::optional<Value> value) {
    Scope& home = homeOf(in.state().scope(), name);
    store(in, home.variables, home.serial, name, value);
}

void assignPart(In in, const Node& target, Value object, Value index, Value value) {
    State& state = in.state();
    state.node = &target;
    if (target.kind == NodeKind::Attribute) {
        value = nameValue(in, target.name.text, value, false);
        setAttribute(in, object, privateName(in, target, target.name),
                     state.host.assign(in, target, std::nullopt, value));
        return;
    }
    const Node* statement = target.statement();
    const bool direct = target.parent == statement && statement->kind != NodeKind::AugAssign;
    const EntrySource source{statement, target.other, direct ? statement->value : nullptr};
    putItem(in, object, index, state.host.assign(in, target, std::nullopt, value), source);
}

void assign(In in, const Node& target, Value value) {
    switch (target.kind) {
        case NodeKind::Name:
            assignName(in, target, value);
            break;
        case NodeKind::Starred:
            assign(in, *target.value, value);
            break;
        case NodeKind::Tuple:
        case NodeKind::List:
            in.state().node = &target;
            unpack(in, target, settle(value));
            break;
        default: {
            const Value object = eval(in, *target.value);
            assignPart(in, target, object, target.other != nullptr ? eval(in, *target.other) : Value(), value);
        }
    }
}

std::vector<const Node*> boundNames(const Node& statement) {
    std::vector<const Node*> found;
    std::vector<const Node*> pending{&statement};
    while (!pending.empty()) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.kind == NodeKind::FunctionDef || node.kind == NodeKind::ClassDef || node.kind == NodeKind::Alias) {
            found.push_back(&node);
            continue;
        }
        if (node.kind == NodeKind::Assign) {
            for (const Node* target : node.items) {
                findTargets(target, found);
            }
        } else if (node.kind != NodeKind::Slice && node.kind != NodeKind::DictComp &&
                   node.kind != NodeKind::Comprehension) {
            findTargets(node.target, found);
        }
        const std::vector<const Node*> children = node.children();
        pending.insert(pending.end(), children.begin(), children.end());
    }
    return found;
}

Scope& enclosingScope(In in) {
    Scope& scope = in.state().scope();
    return scope.node != nullptr && scope.node->kind == NodeKind::ClassDef ? *scope.parent : scope;
}

Name privateName(In in, const Node& place, const Name& name) {
    const Node* cls =
        name.text.starts_with("__") && !name.text.ends_with("__") ? place.enclosing(NodeKind::ClassDef) : nullptr;
    const std::size_t first = cls != nullptr ? cls->name.text.find_first_not_of('_') : std::string_view::npos;
    return first == std::string_view::npos ? name
                                           : in.keep(fmt::format("_{}{}", cls->name.text.substr(first), name.text));
}

Name boundName(const Node& binder) {
    if (binder.kind != NodeKind::Alias) {
        return binder.name;
    }
    return binder.target != nullptr ? binder.target->name : binder.name.text.substr(0, binder.name.text.find('.'));
}

}  // namespace tileplan::py
