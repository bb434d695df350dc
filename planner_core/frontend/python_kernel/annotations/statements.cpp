#include "planner_core/frontend/python_kernel/annotations/statements.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

void visitTarget(const Node* target, const Node& statement, const BindingVisitor& visit) {
    if (target == nullptr) {
        return;
    }
    if (target->kind == Kind::Name) {
        visit(target->name.text, statement);
    } else if (target->kind == Kind::Starred) {
        visitTarget(target->value, statement, visit);
    } else if (target->kind == Kind::WithItem) {
        visitTarget(target->target, statement, visit);
    } else if (target->kind == Kind::Tuple || target->kind == Kind::List) {
        for (const Node* item : target->items) {
            visitTarget(item, statement, visit);
        }
    }
}

}  // namespace

bool isLoop(const Node& node) {
    return node.kind == Kind::For || node.kind == Kind::While;
}

bool isLaunchBlock(const Node& node) {
    return node.kind == Kind::With &&
           std::ranges::any_of(node.items, [](const Node* item) { return item->value->calleeName() == "Kernel"; });
}

bool isNamedBlock(const Node& node) {
    return node.kind == Kind::With && node.items.size() == 1 && node.items[0]->value->calleeName() == "block";
}

bool isDeviceFunction(const Node& node) {
    return node.kind == Kind::FunctionDef && std::ranges::any_of(node.extra, [](const Node* decorator) {
               const std::string_view name = (decorator->kind == Kind::Call ? decorator->value : decorator)->lastName();
               return name == "prim_func" || name == "macro";
           });
}

bool isFiller(const Node& statement) {
    const Node* call = statement.kind == Kind::Expr ? statement.value : nullptr;
    const bool evaluates =
        call && call->calleeName() == "evaluate" && call->items.size() == 1 && call->items[0]->kind == Kind::Constant;
    return (evaluates || statement.kind == Kind::Pass) && isNamedBlock(*statement.parent);
}

const Node& functionOf(const Node& node) {
    const Node* function = node.enclosing(Kind::FunctionDef);
    return function ? *function : *node.tree->root;
}

py::Nodes blockOf(const Node& statement) {
    const Node& parent = *statement.parent;
    for (const py::Nodes block : {parent.body, parent.orElse}) {
        if (!block.empty() && block.front()->begin <= statement.begin && statement.begin <= block.back()->begin) {
            return block;
        }
    }
    return parent.extra;
}

std::size_t indexIn(py::Nodes nodes, const Node& node) {
    return std::ranges::lower_bound(nodes, node.begin, {}, &Node::begin) - nodes.begin();
}

void visitAll(const Node& root, const std::function<void(const Node&)>& visit) {
    visit(root);
    std::vector<const Node*> children = root.children();
    std::ranges::sort(children, {}, &Node::begin);
    for (const Node* child : children) {
        visitAll(*child, visit);
    }
}

bool holdsKind(const Node& root, Kind kind) {
    return root.any([kind](const Node& node) { return node.kind == kind; });
}

std::vector<const Node*> usesOf(const Node& root, std::string_view name) {
    std::vector<const Node*> uses;
    visitAll(root, [&](const Node& node) {
        if (node.kind == Kind::Name && node.name.text == name) {
            uses.push_back(&node);
        }
    });
    return uses;
}

void visitAssigned(const Node& root, const BindingVisitor& visit) {
    if (root.kind == Kind::For || root.kind == Kind::AnnAssign) {
        visitTarget(root.target, root, visit);
    }
    for (const Node* item : root.items) {
        if (root.kind == Kind::Assign || root.kind == Kind::Delete || root.kind == Kind::With) {
            visitTarget(item, root, visit);
        } else if (root.kind == Kind::Try || root.kind == Kind::Match) {
            visitAssigned(*item, visit);
        }
    }
    for (const py::Nodes block : {root.body, root.orElse, root.kind == Kind::Try ? root.extra : py::Nodes()}) {
        for (const Node* statement : block) {
            if (statement->kind == Kind::FunctionDef || statement->kind == Kind::ClassDef) {
                visit(statement->name.text, *statement);
            } else {
                visitAssigned(*statement, visit);
            }
        }
    }
}

std::vector<const Node*> assignmentsOf(const Node& root, std::string_view name) {
    std::vector<const Node*> statements;
    visitAssigned(root, [&](std::string_view assigned, const Node& statement) {
        if (assigned == name) {
            statements.push_back(&statement);
        }
    });
    return statements;
}

const Node* mapArgument(const Node& call) {
    if (!call.items.empty()) {
        return call.items[0]->kind == Kind::Starred ? nullptr : call.items[0];
    }
    return call.keys.empty() || call.keys[0]->name.text.empty() ? nullptr : call.keys[0]->value;
}

std::string operandText(const Node& expression) {
    constexpr Kind kLoose[] = {Kind::IfExp, Kind::BoolOp, Kind::Compare, Kind::Lambda, Kind::NamedExpr, Kind::UnaryOp};
    const std::string_view source = expression.source();
    const bool loose = std::ranges::count(kLoose, expression.kind) > 0 || source.find('\n') != std::string_view::npos;
    return loose ? fmt::format("({})", source) : std::string(source);
}

std::string conditionText(const Node& test, bool holds) {
    if (!holds) {
        return "not " + operandText(test);
    }
    return test.line == test.endLine ? std::string(test.source()) : operandText(test);
}

std::string both(const std::string& first, const std::string& second) {
    if (first.empty() || second.empty()) {
        return first + second;
    }
    const auto tight = [](const std::string& condition) {
        const auto has = [&](std::string_view word) { return condition.find(word) != std::string::npos; };
        return has(" or ") || has(" if ") || has(":=") ? "(" + condition + ")" : condition;
    };
    return tight(first) + " and " + tight(second);
}

bool isArithmetic(const Node& expression) {
    constexpr Kind kPlain[] = {Kind::Name,  Kind::Constant, Kind::BinOp,    Kind::UnaryOp, Kind::BoolOp,
                               Kind::IfExp, Kind::Compare,  Kind::Operator, Kind::Tuple,   Kind::Attribute};
    return !expression.any([&](const Node& node) { return std::ranges::count(kPlain, node.kind) == 0; });
}

std::string stringLiteral(std::string_view text) {
    std::string literal = "\"";
    for (const char letter : text) {
        const bool special =
            static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\' || letter == 0x7F;
        literal += special ? fmt::format("\\x{:02x}", static_cast<int>(letter)) : std::string(1, letter);
    }
    return printable(literal + '"');
}

}  // namespace tileplan::annotations
