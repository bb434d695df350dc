#include "planner_core/frontend/python/syntax.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "planner_core/base/error.h"
#include "planner_core/frontend/python/text.h"

namespace tileplan::py {

bool Node::isTarget() const {
    const Node* whole = this;
    while (whole->parent != nullptr &&
           (whole->parent->kind == NodeKind::Tuple || whole->parent->kind == NodeKind::List ||
            whole->parent->kind == NodeKind::Starred)) {
        whole = whole->parent;
    }
    switch (whole->parent != nullptr ? whole->parent->kind : NodeKind::Module) {
        case NodeKind::Assign:
            return whole->parent->value != whole;
        case NodeKind::For:
        case NodeKind::WithItem:
        case NodeKind::AugAssign:
        case NodeKind::AnnAssign:
        case NodeKind::Comprehension:
            return whole->parent->target == whole;
        default:
            return false;
    }
}

std::string_view Node::source() const {
    return std::string_view(tree->text).substr(begin, end - begin);
}

SourcePos Node::position() const {
    SourcePos where{line, 0, tree->path.string()};
    if (line > 0) {
        const std::uint32_t start = std::min(tree->lineStarts[line - 1], begin);
        const auto later =
            std::ranges::lower_bound(tree->laterBytes, begin) - std::ranges::lower_bound(tree->laterBytes, start);
        where.column = 1 + static_cast<int>(begin - start - later);
    }
    return where;
}

std::vector<const Node*> Node::children() const {
    std::vector<const Node*> found{target, value, test, other};
    for (const Nodes list : {items, keys, body, orElse, extra}) {
        found.insert(found.end(), list.begin(), list.end());
    }
    std::erase(found, nullptr);
    return found;
}

const Node* Node::statement() const {
    const Node* node = this;
    while (node != nullptr && !node->isStatement()) {
        node = node->parent;
    }
    return node;
}

const Node* Node::enclosing(NodeKind wanted) const {
    const Node* node = parent;
    while (node != nullptr && node->kind != wanted) {
        node = node->parent;
    }
    return node;
}

bool Node::any(const std::function<bool(const Node&)>& holds) const {
    const auto within = [&](const Node* child) { return child != nullptr && child->any(holds); };
    const auto among = [&](Nodes list) { return std::ranges::any_of(list, within); };
    return holds(*this) || among(std::array{target, value, test, other}) ||
           std::ranges::any_of(std::array{items, keys, body, orElse, extra}, among);
}

bool isIdentifier(std::string_view text) {
    constexpr std::string_view kKeywords =
        " False None True and as assert async await break class continue def del elif else except finally for from "
        "global if import in is lambda nonlocal not or pass raise return try while with yield __debug__ ";
    const auto isAscii = [](unsigned char letter) { return letter < 0x80; };
    const auto isPart = [](unsigned char letter) { return letter >= 0x80 || letter == '_' || std::isalnum(letter); };
    if (text.empty() || !std::ranges::all_of(text, isPart)) {
        return false;
    }
    if (std::ranges::all_of(text, isAscii)) {
        return !std::isdigit(text.front()) && kKeywords.find(" " + std::string(text) + " ") == std::string_view::npos;
    }
    try {
        // Only the parser knows which letters Unicode allows.
        return parse(std::string(text))->nodes.back().name.text == text;
    } catch (const InputError&) {
        return false;
    }
}

std::string_view spelling(Op op) {
    static constexpr std::array kSpellings{"",   "+",  "-", "*",  "@",   "/",  "%",  "**",     "<<", ">>",
                                           "|",  "^",  "&", "//", "and", "or", "~",  "not",    "+",  "-",
                                           "==", "!=", "<", "<=", ">",   ">=", "is", "is not", "in", "not in"};
    static_assert(kSpellings.size() == static_cast<std::size_t>(Op::NotIn) + 1);
    return kSpellings[static_cast<std::size_t>(op)];
}

std::string dottedName(const Node& expression) {
    std::string name;
    const Node* node = &expression;
    for (; node->kind == NodeKind::Attribute; node = node->value) {
        name.insert(0, node->name.text);
        name.insert(0, ".");
    }
    return node->kind == NodeKind::Name ? std::string(node->name.text) + name : std::string();
}

}  // namespace tileplan::py
