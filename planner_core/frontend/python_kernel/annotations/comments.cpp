#include "planner_core/frontend/python_kernel/annotations/comments.h"

#include <algorithm>
#include <set>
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

/// Of the module's statements, as rising indices: those that hold the launch, or code that it ran.
std::set<std::size_t> ownDefinitions(const AnnotationMap& map) {
    std::set<std::size_t> indices;
    const py::Nodes all = map.tree->root->body;
    const auto add = [&](const Node* statement) {
        indices.insert(std::ranges::upper_bound(all, statement->begin, {}, &Node::begin) - all.begin() - 1);
    };
    std::ranges::for_each(map.ran, add);
    if (map.launch != nullptr) {
        add(map.launch);
    }
    return indices;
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
    const py::Nodes all = map.tree->root->body;
    const std::set<std::size_t> definitions = ownDefinitions(map);
    std::vector<std::string_view> comments;
    for (const std::size_t index : definitions) {
        const std::size_t end = index + 1 < all.size() ? startOf(all[index + 1]) : text.size();
        std::ranges::copy_if(commentsIn(text, all[index]->begin, end), std::back_inserter(comments),
                             [](std::string_view comment) { return isTieComment(comment.substr(1)); });
    }
    if (comments.empty()) {
        return comments;
    }
    std::vector<const Node*> statements;
    std::unordered_set<const Node*> ownBlocks;
    std::unordered_set<const Node*> otherLaunches;
    const auto holdsLaunch = [&](const Node& node) { return map.launch != nullptr && node.contains(*map.launch); };
    const auto note = [&](const Node& node) {
        if (!node.isStatement()) {
            return;
        }
        statements.push_back(&node);
        if ((holdsLaunch(node) || map.ran.contains(&node)) && node.parent != map.tree->root) {
            ownBlocks.insert(blockOf(node).front());
        }
        for (const Node* outer = &node; isLaunchBlock(node) && outer && !holdsLaunch(*outer); outer = outer->parent) {
            otherLaunches.insert(outer);
        }
    };
    for (const std::size_t index : definitions) {
        visitAll(*all[index], note);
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
