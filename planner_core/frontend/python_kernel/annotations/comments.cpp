#include "planner_core/frontend/python_kernel/annotations/comments.h"

#include <algorithm>
#include <string>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/kernel/tie_comments.h"

namespace tileplan::annotations {
namespace {

using py::Node;

/// The position after the string whose opening quote is at `at`.
std::size_t skipString(std::string_view text, std::size_t at) {
    const std::string triple(3, text[at]);
    const std::string_view quote = text.substr(at, text.substr(at).starts_with(triple) ? 3 : 1);
    for (at += quote.size(); at < text.size() && !text.substr(at).starts_with(quote);) {
        at += text[at] == '\\' ? 2 : 1;
    }
    return at + quote.size();
}

/// With its decorators.
std::size_t startOf(const Node* statement) {
    const bool isDefinition = statement->kind == py::NodeKind::FunctionDef || statement->kind == py::NodeKind::ClassDef;
    return isDefinition && !statement->extra.empty() ? statement->extra.front()->begin : statement->begin;
}

/// The statement that a comment at `at` is about; null if there is none. `statements` are all, by their starts.
const Node* ownerOf(std::string_view text, std::size_t at, const std::vector<const Node*>& statements) {
    const auto lineOf = [&](std::size_t place) { return text.substr(0, place).rfind('\n') + 1; };
    const auto indentOf = [&](std::size_t place) {
        return text.find_first_not_of(" \t\f", lineOf(place)) - lineOf(place);
    };
    const auto next = std::ranges::upper_bound(statements, at, {}, startOf);
    const Node* last = next == statements.begin() ? nullptr : *(next - 1);
    if (last == nullptr || lineOf(at) + indentOf(at) < at || (last->body.empty() && at < last->end)) {
        return last;
    }
    if (next != statements.end() && indentOf(at) <= indentOf((*next)->begin)) {
        return *next;
    }
    // It ends a block, and its indentation tells which.
    while (indentOf(last->begin) > indentOf(at) && last->parent->statement() != nullptr) {
        last = last->parent->statement();
    }
    return last;
}

}  // namespace

std::vector<std::string_view> commentsIn(std::string_view text, std::size_t begin, std::size_t end) {
    std::vector<std::string_view> comments;
    for (std::size_t at = begin; at < end;) {
        if (text[at] == '#') {
            at += comments.emplace_back(text.substr(at, text.find('\n', at) - at)).size();
        } else {
            at = text[at] == '"' || text[at] == '\'' ? skipString(text, at) : at + 1;
        }
    }
    return comments;
}

std::vector<std::string_view> tieCommentsOf(const AnnotationMap& map) {
    const std::string_view text = map.tree->text;
    std::vector<std::string_view> comments = commentsIn(text, 0, text.size());
    std::erase_if(comments, [](std::string_view comment) { return !isTieComment(comment.substr(1)); });
    if (comments.empty()) {
        return comments;
    }
    std::vector<const Node*> statements;
    std::unordered_set<const Node*> ownBlocks;
    std::unordered_set<const Node*> otherLaunches;
    for (const Node& node : map.tree->nodes) {
        if (!node.isStatement()) {
            continue;
        }
        statements.push_back(&node);
        const bool isAround = map.launch != nullptr && node.contains(*map.launch);
        if ((isAround || map.ran.contains(&node)) && node.parent != map.tree->root) {
            ownBlocks.insert(blockOf(node).front());
        }
        const Node* outer = isLaunchBlock(node) ? &node : nullptr;
        for (; outer != nullptr && (map.launch == nullptr || !outer->contains(*map.launch)); outer = outer->parent) {
            otherLaunches.insert(outer);
        }
    }
    std::ranges::sort(statements, {}, startOf);
    std::erase_if(comments, [&](std::string_view comment) {
        const Node* owner = ownerOf(text, comment.data() - text.data(), statements);
        return owner == nullptr || otherLaunches.contains(owner) || !ownBlocks.contains(blockOf(*owner).front());
    });
    return comments;
}

SourcePos positionOf(const py::Tree& tree, std::string_view comment) {
    const auto begin = static_cast<std::uint32_t>(comment.data() - tree.text.data());
    const auto line = std::ranges::upper_bound(tree.lineStarts, begin) - tree.lineStarts.begin();
    return Node{.line = static_cast<int>(line), .begin = begin, .tree = &tree}.position();
}

}  // namespace tileplan::annotations
