#include "planner_core/rewrite/python/source_editor.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/style.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

bool hasOwnLines(const Node& statement) {
    return startsLine(statement.tree->text, statement.begin) && endsLine(statement.tree->text, statement.end);
}

bool isBoundByComprehension(const Node& use) {
    const auto binds = [&](const Node* clause) { return !usesOf(*clause->target, use.name.text).empty(); };
    for (const Node* outer = use.parent; !outer->isStatement(); outer = outer->parent) {
        if (outer->isComprehension() && std::ranges::any_of(outer->items, binds)) {
            return true;
        }
    }
    return false;
}

/// Whether code after a `for` may read what it leaves in its variables.
bool leavesVariables(const Node& loop) {
    return loop.target->any([&](const Node& variable) {
        if (variable.kind != Kind::Name) {
            return variable.kind == Kind::Attribute || variable.kind == Kind::Subscript;
        }
        for (const Node* use : usesOf(functionOf(loop), variable.name.text)) {
            if (use->begin >= loop.end && !isBoundByComprehension(*use)) {
                const Node& statement = *use->statement();
                return !use->isTarget() || statement.kind == Kind::AugAssign ||
                       (statement.value && !usesOf(*statement.value, variable.name.text).empty());
            }
        }
        return false;
    });
}

/// Whether the `if`, `for` or `with T.block` around `block` can go once the block is empty.
bool servesOnly(const Node& parent, py::Nodes block, Usage& usage) {
    if (block.data() != parent.body.data() || !parent.orElse.empty() || parent.source().starts_with("elif")) {
        return false;
    }
    if (parent.kind == Kind::If || parent.kind == Kind::With) {
        return parent.kind == Kind::If ? usage.isPure(*parent.test) : isNamedBlock(parent);
    }
    // A loop over `T.serial(…)` and its like is not pure: it is a part of the kernel.
    return parent.kind == Kind::For && !leavesVariables(parent) && usage.isPure(*parent.value);
}

std::string underCondition(const std::string& condition, const std::string& text, const Node& neighbour) {
    const std::string step = indentStep(neighbour);
    return fmt::format("if {}:\n{}{}", condition, step, indented(text, step));
}

}  // namespace

void SourceEditor::replace(const Node& expression, const std::string& text) {
    const std::string_view indent = indentAt(tree_.text, expression.begin);
    edits_.push_back({expression.begin, expression.end, indented(text, indent)});
    if (std::string comments = commentLines(tree_.text, expression.begin, expression.end, indent); !comments.empty()) {
        insert(lineStart(tree_.text, expression.begin), std::move(comments));
    }
}

void SourceEditor::replaceAround(const Node& outer, const Node& inner, const std::string& before,
                                 const std::string& after) {
    const std::string_view text = tree_.text;
    const std::string_view indent = indentAt(text, outer.begin);
    insert(lineStart(text, outer.begin),
           commentLines(text, outer.begin, inner.begin, indent) + commentLines(text, inner.end, outer.end, indent));
    edits_.push_back({outer.begin, inner.begin, before});
    edits_.push_back({inner.end, outer.end, indented(after, indent)});
}

void SourceEditor::insert(std::size_t at, std::string text) {
    edits_.push_back({at, at, std::move(text)});
}

void SourceEditor::remove(const Node& node) {
    removed_.insert(&node);
    if (!node.isStatement()) {
        // A key starts before its value, and after the value before that.
        dicts_[node.parent].removed.insert(indexIn(node.parent->items, node));
    }
}

bool SourceEditor::removes(const Node& node) const {
    return removed_.contains(&node) || (node.parent && removes(*node.parent));
}

void SourceEditor::addItem(const Node& dict, NewItem item) {
    dicts_[&dict].added.push_back(std::move(item));
}

void SourceEditor::addArgument(const Node& callOrFunction, std::string text) {
    arguments_[&callOrFunction].push_back(std::move(text));
}

void SourceEditor::applyArguments(const Node& node, const std::vector<std::string>& texts) {
    const std::string_view text = tree_.text;
    const bool isCall = node.kind == Kind::Call;
    if (!isCall && !node.items.empty() && node.items.back()->passing == py::Passing::DoubleStar) {
        insert(text.rfind("**", node.items.back()->begin), join(texts, ", ") + ", ");
        return;
    }
    std::size_t end = text.find('(', isCall ? node.value->end : node.begin) + 1;
    for (const py::Nodes parts : {node.items, node.keys}) {
        for (const Node* part : parts) {
            end = std::max<std::size_t>({end, part->end, part->value ? part->value->end : 0});
        }
    }
    // Only punctuation is left before the closing bracket, which a `:` or an `->` follows in a `def`.
    const auto closes = [&](std::size_t at) {
        return isCall ? at + 1 >= node.end : std::string_view(":-").find(text[nextToken(text, at + 1)]) <= 1;
    };
    for (std::size_t at = nextToken(text, end); !closes(at); at = nextToken(text, end)) {
        end = at + 1;
    }
    insert(end, (text[end - 1] == '(' ? "" : text[end - 1] == ',' ? " " : ", ") + join(texts, ", "));
}

void SourceEditor::addStatement(const Node& anchor, const std::string& text, const std::string& condition) {
    const bool joins = !condition.empty() && startsLine(tree_.text, blockOf(anchor).front()->begin);
    for (NewStatement& added : joins ? std::span(added_) : std::span<NewStatement>()) {
        if (added.anchor == &anchor && added.condition == condition) {
            added.text += "\n" + text;
            return;
        }
    }
    added_.push_back({&anchor, text, condition});
}

void SourceEditor::addBefore(const Node& statement, const std::vector<std::string>& texts) {
    const std::string_view source = tree_.text;
    std::size_t start = lineStart(source, statement.begin);
    const bool isContinued = statement.body.empty() && source.substr(0, start).ends_with("\\\n");
    if (!startsLine(source, statement.begin) || isContinued) {
        insert(statement.begin, join(texts, "; ") + "; ");
        return;
    }
    const py::Nodes block = blockOf(statement);
    const std::size_t index = indexIn(block, statement);
    const std::size_t floor = index > 0 ? block[index - 1]->end : statement.parent->begin;
    const std::string indent(indentAt(source, statement.begin));
    while (start > 0 && lineStart(source, start - 1) > floor &&
           source.substr(lineStart(source, start - 1)).starts_with(indent + "#")) {
        start = lineStart(source, start - 1);
    }
    insert(start, indent + join(texts, "\n" + indent) + "\n");
}

TextEdit SourceEditor::editFor(const NewStatement& added) const {
    const Node& anchor = *added.anchor;
    const std::string& text = added.text;
    const std::string& condition = added.condition;
    const py::Nodes block = blockOf(anchor);
    const std::string_view source = tree_.text;
    if (!startsLine(source, block.front()->begin)) {
        // As in `if wanted: tile = …`, where nothing can follow on a line of its own.
        const std::string call = condition.empty() ? text : fmt::format("{} if {} else None", text, condition);
        return {anchor.end, anchor.end, "; " + call};
    }
    const std::string indent(indentAt(source, block.front()->begin));
    const std::string lines =
        indent + indented(condition.empty() ? text : underCondition(condition, text, anchor), indent);
    std::size_t last = indexIn(block, anchor);
    while (last + 1 < block.size() && block[last + 1]->line == block[last]->endLine) {
        ++last;
    }
    const std::size_t end = lineEnd(source, block[last]->end);
    return end == source.size() ? TextEdit{end, end, "\n" + lines} : TextEdit{end + 1, end + 1, lines + "\n"};
}

void SourceEditor::guard(const Node& statement, std::string condition) {
    guards_[&statement] = std::move(condition);
}

bool SourceEditor::isEmptied(py::Nodes block) const {
    return std::ranges::all_of(block, [&](const Node* statement) {
        return (removed_.contains(statement) || isFiller(*statement)) &&
               std::ranges::count(added_, statement, &NewStatement::anchor) == 0;
    });
}

void SourceEditor::removeFromBlock(py::Nodes block) {
    bool needsPass = isEmptied(block);
    for (std::size_t first = 0, next = 1; first < block.size(); ++next) {
        if (next == block.size() || block[next]->line != block[next - 1]->endLine) {
            removeFromLine(block.subspan(first, next - first), std::exchange(needsPass, false));
            first = next;
        }
    }
}

void SourceEditor::removeFromLine(py::Nodes line, bool needsPass) {
    const std::string_view text = tree_.text;
    const auto stays = [&](const Node* statement) { return !removed_.contains(statement); };
    if (std::ranges::any_of(line, stays)) {
        for (std::size_t index = 0; index < line.size(); ++index) {
            if (!stays(line[index])) {
                edits_.push_back(std::ranges::any_of(line.subspan(index), stays)
                                     ? TextEdit{line[index]->begin, line[index + 1]->begin, ""}
                                     : TextEdit{line[index - 1]->end, line[index]->end, ""});
            }
        }
    } else if (startsLine(text, line.front()->begin)) {
        TextEdit edit = replaceLines(text, line.front()->begin, line.back()->end, needsPass ? "pass" : "");
        const bool blankAround =
            text.substr(0, edit.begin).ends_with("\n\n") && text.substr(edit.end).starts_with('\n');
        edit.begin -= blankAround && edit.replacement.empty() ? 1 : 0;
        edits_.push_back(std::move(edit));
    } else {
        edits_.push_back({line.front()->begin, line.back()->end, "pass"});
    }
}

void SourceEditor::applyGuard(const Node& statement, const std::string& condition) {
    if (!hasOwnLines(statement)) {
        insert(statement.end, fmt::format(" if {} else None", condition));
        return;
    }
    // Its lines move right, so the edits within it become part of one.
    std::vector<TextEdit> inner;
    std::erase_if(edits_, [&](const TextEdit& edit) {
        const bool inside = statement.begin <= edit.begin && edit.end <= statement.end;
        if (inside) {
            inner.push_back({edit.begin - statement.begin, edit.end - statement.begin, edit.replacement});
        }
        return inside;
    });
    const std::string source(statement.source());
    const std::string edited = applyTextEdits({.bytes = source, .text = source}, std::move(inner)).text;
    const std::string step = indentStep(statement);
    edits_.push_back({statement.begin, statement.end,
                      fmt::format("if {}:\n{}{}{}", condition, indentAt(tree_.text, statement.begin), step,
                                  indented(edited, step))});
}

std::vector<TextEdit> SourceEditor::finish() {
    for (const Node* node : std::set(removed_)) {
        for (; node->isStatement() && isEmptied(blockOf(*node)) && servesOnly(*node->parent, blockOf(*node), usage_);) {
            node = node->parent;
            removed_.insert(node);
        }
    }
    const std::size_t width = dicts_.empty() ? 0 : widthOf(tree_);
    for (auto& [dict, change] : dicts_) {
        if (!removes(*dict)) {
            std::ranges::move(dictEdits(*dict, std::move(change), width), std::back_inserter(edits_));
        }
    }
    for (const auto& [node, texts] : arguments_) {
        if (!removes(*node)) {
            applyArguments(*node, texts);
        }
    }
    std::set<const Node*> blocks;
    for (const Node* node : removed_) {
        if (node->isStatement() && !removes(*node->parent) && blocks.insert(blockOf(*node).front()).second) {
            removeFromBlock(blockOf(*node));
        }
    }
    for (const auto& [statement, condition] : guards_) {
        applyGuard(*statement, condition);
    }
    // Where blocks end on one line, what is added to the innermost comes first.
    std::ranges::stable_sort(added_, std::greater(), [](const NewStatement& added) { return added.anchor->begin; });
    std::ranges::transform(added_, std::back_inserter(edits_),
                           [&](const NewStatement& added) { return editFor(added); });
    return std::move(edits_);
}

void addEditsIfApart(std::vector<TextEdit>& edits, const std::vector<TextEdit>& more) {
    const auto meetsAny = [&](const TextEdit& one) {
        return std::ranges::any_of(
            edits, [&](const TextEdit& other) { return one.begin < other.end && other.begin < one.end; });
    };
    if (std::ranges::none_of(more, meetsAny)) {
        edits.insert(edits.end(), more.begin(), more.end());
    }
}

}  // namespace tileplan::annotations
