#include "planner_core/frontend/python_kernel/entry_index.h"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;

bool isCallable(const Node& node) {
    return node.kind == NodeKind::FunctionDef || node.kind == NodeKind::Lambda;
}

/// The function or comprehension in whose scope a node lies, or null. Defaults and decorators lie outside their own.
const Node* scopeAround(const Node& node) {
    for (const Node* inner = &node; inner->parent != nullptr; inner = inner->parent) {
        const Node& outer = *inner->parent;
        const bool isOutside =
            (inner->kind == NodeKind::Parameter && inner != &node) || std::ranges::count(outer.extra, inner) > 0;
        if (outer.isComprehension() || (isCallable(outer) && !isOutside)) {
            return &outer;
        }
    }
    return nullptr;
}

/// What a definition or an assignment to plain names binds; empty for any other statement.
std::vector<std::string_view> namesBoundBy(const Node& statement) {
    if (statement.kind == NodeKind::FunctionDef || statement.kind == NodeKind::ClassDef) {
        return {statement.name.text};
    }
    std::vector<std::string_view> names;
    const auto isOtherTarget = [&](const Node* target) {
        return target->any([&](const Node& part) {
            names.insert(names.end(), part.kind == NodeKind::Name ? 1 : 0, part.name.text);
            return part.kind != NodeKind::Name && part.kind != NodeKind::Tuple;
        });
    };
    if (statement.kind != NodeKind::Assign || std::ranges::any_of(statement.items, isOtherTarget)) {
        names.clear();
    }
    return names;
}

template <typename Map>
const Map::mapped_type& foundOrEmpty(const Map& map, const typename Map::key_type& key) {
    static const typename Map::mapped_type kEmpty{};
    const auto found = map.find(key);
    return found == map.end() ? kEmpty : found->second;
}

}  // namespace

std::vector<const Node*> freeNamesOf(const Node& root) {
    std::vector<const Node*> names;
    // The scopes that bind each name.
    std::unordered_map<std::string_view, std::unordered_set<const Node*>> bound;
    std::set<std::string_view> shared;
    root.any([&](const Node& node) {
        if (node.kind == NodeKind::Name) {
            names.push_back(&node);
            if (node.parent->kind == NodeKind::Global || node.parent->kind == NodeKind::Nonlocal) {
                shared.insert(node.name.text);
            }
        }
        if (node.kind == NodeKind::Parameter || node.kind == NodeKind::FunctionDef ||
            (node.kind == NodeKind::Name && node.isTarget())) {
            const Node* scope = scopeAround(node);
            const Node* owner = node.enclosing(NodeKind::ClassDef);
            const bool isOfClass = scope != nullptr && owner != nullptr && scope->contains(*owner);
            bound[node.name.text].insert(isOfClass ? owner : scope);
        }
        return false;
    });
    std::erase_if(names, [&](const Node* name) {
        const auto scopes = bound.find(name->name.text);
        for (const Node* scope = scopes == bound.end() ? nullptr : scopeAround(*name);
             scope != nullptr && root.contains(*scope); scope = scopeAround(*scope)) {
            if (scopes->second.contains(scope)) {
                return !shared.contains(name->name.text);
            }
        }
        return false;
    });
    return names;
}

EntryIndex::EntryIndex(const Outline& outline) {
    for (const EntryPoint& entry : outline.entries) {
        named_[entry.name] = &entry;
        spelled_[entry.definitions.front()->name.text].push_back(&entry);
        for (const Node* definition : entry.definitions) {
            owners_[definition].push_back(&entry);
            if (const Node* constructor = constructorOf(*definition); constructor && constructor != definition) {
                owners_[constructor].push_back(&entry);
            }
            if (definition->parent->kind == NodeKind::ClassDef) {
                spelled_[definition->parent->name.text].push_back(&entry);
            }
            if (lastDefinition_ == nullptr || definition->begin > lastDefinition_->begin) {
                lastDefinition_ = definition;
            }
        }
    }
    findCallers(outline);
    sortStatements(*outline.tree->root);
}

void EntryIndex::findCallers(const Outline& outline) {
    for (const Node& node : outline.tree->nodes) {
        const std::string_view name = node.lastName();
        for (const Node* outer = name.empty() ? nullptr : node.parent; outer != nullptr; outer = outer->parent) {
            if (isCallable(*outer) || (outer->kind == NodeKind::Assign && outer->parent == outline.tree->root)) {
                users_[name].push_back(outer);
            }
        }
    }
    std::vector<std::string_view> waiting;
    waiting.reserve(spelled_.size());
    for (const auto& entry : spelled_) {
        waiting.push_back(entry.first);
    }
    while (!waiting.empty()) {
        const std::string_view name = waiting.back();
        waiting.pop_back();
        if (!leadingNames_.insert(name).second) {
            continue;
        }
        for (const Node* user : foundOrEmpty(users_, name)) {
            if (leading_.insert(user).second) {
                std::ranges::copy(namesBoundBy(*user), std::back_inserter(waiting));
                if (user->kind == NodeKind::FunctionDef) {
                    callerNames_.insert(user->name.text);
                }
            }
        }
    }
}

void EntryIndex::sortStatements(const Node& root) {
    for (const Node* statement : root.body) {
        const std::vector<std::string_view> names = namesBoundBy(*statement);
        for (const std::string_view name : names) {
            binders_[name].push_back(statement);
        }
        const bool prints = statement->kind == NodeKind::Expr && statement->value->calleeName() == "print";
        if (names.empty() && !prints &&
            !statement->any([&](const Node& node) { return leadingNames_.contains(node.lastName()); })) {
            common_.push_back(statement);
        }
    }
}

const EntryPoint* EntryIndex::entryNamed(std::string_view name) const {
    return foundOrEmpty(named_, name);
}

const EntryIndex::Entries& EntryIndex::entriesOf(const Node* function) const {
    return foundOrEmpty(owners_, function);
}

const EntryIndex::Entries& EntryIndex::entriesSpelled(std::string_view name) const {
    return foundOrEmpty(spelled_, name);
}

bool EntryIndex::isUsedInFunction(std::string_view name) const {
    return std::ranges::any_of(foundOrEmpty(users_, name), [](const Node* user) { return isCallable(*user); });
}

std::vector<const Node*> EntryIndex::sliceFor(const EntryPoint& entry) const {
    Statements slice = common_;
    for (const Node* statement : entry.definitions) {
        while (statement->parent->parent != nullptr) {
            statement = statement->parent;
        }
        slice.push_back(statement);
    }
    std::unordered_set<std::string_view> met;
    for (std::size_t next = 0; next < slice.size(); ++next) {
        for (const Node* name : freeNamesOf(*slice[next])) {
            if (met.insert(name->name.text).second) {
                std::ranges::copy(foundOrEmpty(binders_, name->name.text), std::back_inserter(slice));
            }
        }
    }
    std::ranges::sort(slice, {}, &Node::begin);
    slice.erase(std::ranges::unique(slice).begin(), slice.end());
    return slice;
}

}  // namespace tileplan::pykernel
