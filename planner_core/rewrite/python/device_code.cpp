#include "planner_core/rewrite/python/device_code.h"

#include <set>

#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// The launch, `def` or `lambda` that holds it most closely, or else the module.
const Node& holderOf(const Node& node) {
    const Node* outer = node.parent;
    while (outer->parent != nullptr && outer->kind != Kind::FunctionDef && outer->kind != Kind::Lambda &&
           !isLaunchBlock(*outer)) {
        outer = outer->parent;
    }
    return *outer;
}

/// By its name, in the code that can see it.
std::vector<const Node*> callsByName(const Node& function) {
    std::vector<const Node*> calls;
    const Node& scope = function.parent->kind == Kind::ClassDef ? *function.tree->root : functionOf(function);
    for (const Node& node : function.tree->nodes) {
        if (function.kind == Kind::FunctionDef && node.calleeName() == function.name.text &&
            (scope.parent == nullptr || scope.contains(node))) {
            calls.push_back(&node);
        }
    }
    return calls;
}

/// No statement can stand before an `elif`, or among those of a parallel loop.
const Node* wholeStatementOf(const Node& node, const Node& holder) {
    const Node* statement = node.statement();
    for (const Node* outer = statement; outer != &holder && outer != nullptr; outer = outer->parent) {
        statement = outer->kind == Kind::For && outer->value->calleeName() == "Parallel" ? outer : statement;
    }
    while (statement->kind == Kind::If && statement->source().starts_with("elif")) {
        statement = statement->parent;
    }
    return statement;
}

}  // namespace

const Node* nodeAt(const py::Tree& tree, const SourcePos& where) {
    for (const Node& node : tree.nodes) {
        if (where.file.empty() && node.line == where.line && node.parent != nullptr &&
            node.position().column == where.column) {
            return &node;
        }
    }
    return nullptr;
}

std::vector<const Node*> deviceStatementsFor(const AnnotationMap& map, const Node& node) {
    std::vector<const Node*> statements;
    std::set<const Node*> helpers;
    for (std::vector<const Node*> open{&node}; !open.empty();) {
        const Node& next = *open.back();
        open.pop_back();
        const Node& holder = holderOf(next);
        if (isLaunchBlock(holder) || isDeviceFunction(holder)) {
            statements.push_back(wholeStatementOf(next, holder));
        } else if (helpers.insert(&holder).second) {
            std::vector<const Node*> calls =
                holder.parent != nullptr ? callsByName(holder) : std::vector<const Node*>();
            std::erase_if(calls, [&](const Node* call) { return !map.ran.contains(call->statement()); });
            if (calls.empty()) {
                return {};
            }
            open.insert(open.end(), calls.begin(), calls.end());
        }
    }
    return statements;
}

bool servesOtherLaunch(const AnnotationMap& map, const Node& node) {
    std::set<const Node*> seen;
    for (std::vector<const Node*> open{&node}; !open.empty();) {
        const Node& holder = holderOf(*open.back());
        open.pop_back();
        if (isLaunchBlock(holder) && &holder != map.launch) {
            return true;
        }
        if (holder.kind == Kind::FunctionDef && seen.insert(&holder).second) {
            const std::vector<const Node*> calls = callsByName(holder);
            open.insert(open.end(), calls.begin(), calls.end());
        }
    }
    return false;
}

}  // namespace tileplan::annotations
