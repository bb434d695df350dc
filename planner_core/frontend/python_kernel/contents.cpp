#include "planner_core/frontend/python_kernel/contents.h"

#include <algorithm>

namespace tileplan::pykernel {
namespace {

using py::Node;
using py::NodeKind;

bool isParameter(const Node& name) {
    for (const Node* function = name.enclosing(NodeKind::FunctionDef); function != nullptr;
         function = function->enclosing(NodeKind::FunctionDef)) {
        if (std::ranges::count(function->items, name.name, &Node::name) > 0) {
            return true;
        }
    }
    return false;
}

/// Collects variables, and follows each to what it is computed from.
class Flow {
public:
    void addWithin(const Node& node) {
        if (!visited_.insert(&node).second) {
            return;
        }
        if (node.kind == NodeKind::Name && found.insert(node.name.text).second) {
            waiting_.push_back(node.name.text);
        }
        for (const Node* child : node.children()) {
            addWithin(*child);
        }
    }

    /// An expression, and the conditions that it stands under.
    void addWithConditions(const Node& expression) {
        addWithin(expression);
        for (const Node* outer = expression.parent; outer != nullptr; outer = outer->parent) {
            if (outer->test != nullptr && outer->kind != NodeKind::Assert) {
                addWithin(*outer->test);
            }
        }
    }

    void follow(const Contents& contents, const ContentsByName& all) {
        while (!waiting_.empty()) {
            const std::string_view variable = waiting_.back();
            waiting_.pop_back();
            for (auto [use, end] = contents.uses.equal_range(variable); use != end; ++use) {
                const Node* source = use->second->isTarget() ? use->second->statement()->value : nullptr;
                if (source != nullptr) {
                    addWithConditions(*source);
                }
            }
            for (auto [other, end] = all.equal_range(variable); other != end; ++other) {
                if (other->second != &contents) {
                    addWithin(*other->second->function);
                }
            }
        }
    }

    std::unordered_set<std::string_view> found;

private:
    std::vector<std::string_view> waiting_;
    std::unordered_set<const Node*> visited_;
};

}  // namespace

std::vector<Contents> contentsOf(const Outline& outline) {
    std::map<std::uint32_t, Contents> byPlace;
    for (const Node& node : outline.tree->nodes) {
        const bool named = !node.lastName().empty();
        if (!named && node.kind != NodeKind::Call && node.kind != NodeKind::FunctionDef) {
            continue;
        }
        const Node* function = outermostFunction(node);
        if (function == nullptr) {
            continue;
        }
        Contents& contents = byPlace[function->begin];
        contents.function = function;
        if (named) {
            contents.uses.emplace(node.name.text, &node);
        } else if (node.kind == NodeKind::FunctionDef) {
            if (hasDecorator(node, "prim_func")) {
                contents.primFuncs.push_back(&node);
            }
        } else if (outline.dialect->isLaunch(node)) {
            contents.launches.push_back(&node);
        } else if (node.calleeName() == "const") {
            contents.constants.push_back(&node);
        }
    }
    std::vector<Contents> all;
    all.reserve(byPlace.size());
    for (auto& entry : byPlace) {
        all.push_back(std::move(entry.second));
    }
    return all;
}

bool runsOnce(const Node& node, const Contents& contents, int hops) {
    for (const Node* outer = node.parent; outer != nullptr && outer != contents.function; outer = outer->parent) {
        if (outer->kind == NodeKind::FunctionDef && !hasDecorator(*outer, "prim_func jit lazy_jit")) {
            if (hops >= 8 || contents.uses.count(outer->name.text) != 1) {
                return false;
            }
            // A function that is handed on, as to `map`, may be called any number of times.
            const Node& use = *contents.uses.find(outer->name.text)->second;
            const bool isCalledOrReturned = use.parent->value == &use && (use.parent->kind == NodeKind::Call ||
                                                                          use.parent->kind == NodeKind::Return);
            return isCalledOrReturned && runsOnce(use, contents, hops + 1);
        }
        if (outer->kind == NodeKind::For || outer->kind == NodeKind::While || outer->kind == NodeKind::Lambda ||
            outer->isComprehension()) {
            return false;
        }
    }
    return true;
}

std::unordered_set<std::string_view> globalsOf(const Contents& contents) {
    std::unordered_set<std::string_view> globals;
    std::unordered_set<std::string_view> locals;
    for (const auto& [variable, node] : contents.uses) {
        if (node->kind == NodeKind::Name) {
            (node->isTarget() || isParameter(*node) ? locals : globals).insert(variable);
        }
    }
    std::erase_if(globals, [&](std::string_view variable) { return locals.contains(variable); });
    return globals;
}

std::unordered_set<std::string_view> layoutVariablesOf(const Contents& contents, const ContentsByName& all) {
    Flow flow;
    for (const auto& [name, node] : contents.uses) {
        const Node& call = *node->parent;
        if (call.kind != NodeKind::Call || call.value != node) {
            continue;
        }
        if ((name.starts_with("alloc_") && name != "alloc_var") || name.starts_with("annotate_")) {
            flow.addWithConditions(call);
        }
        for (const Node* keyword : call.keys) {
            if (keyword->name.text == "num_stages") {
                flow.addWithin(*keyword);
            }
        }
    }
    flow.follow(contents, all);
    return std::move(flow.found);
}

}  // namespace tileplan::pykernel
