#include "planner_core/rewrite/python/own_block.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/style.h"
#include "planner_core/rewrite/python/usage.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// The `with T.Kernel` around a node, or else its function.
const Node& homeOf(const Node& node) {
    const Node* home = node.parent;
    while (home->parent && home->kind != Kind::FunctionDef && !isLaunchBlock(*home)) {
        home = home->parent;
    }
    return *home;
}

/// The start of a statement's line, or of the comment lines that stand right above it.
std::size_t startWithComments(const Node& statement) {
    const std::string_view text = statement.tree->text;
    const py::Nodes block = blockOf(statement);
    const std::size_t index = indexIn(block, statement);
    const std::size_t floor = index > 0 ? block[index - 1]->end : statement.parent->begin;
    std::size_t start = lineStart(text, statement.begin);
    while (start > 0 && lineStart(text, start - 1) > floor) {
        const std::size_t above = lineStart(text, start - 1);
        if (text[above + indentAt(text, above).size()] != '#') {
            break;
        }
        start = above;
    }
    return start;
}

/// The whole lines within [begin, end), each without `indent`.
std::string dedented(std::string_view text, std::size_t begin, std::size_t end, std::string_view indent) {
    std::vector<std::string> lines;
    for (std::size_t at = begin; at < end; at = lineEnd(text, at) + 1) {
        const std::string_view line = text.substr(at, lineEnd(text, at) - at);
        lines.emplace_back(line.substr(std::min(indent.size(), indentAt(text, at).size())));
    }
    return join(lines, "\n");
}

class Gatherer {
public:
    explicit Gatherer(const AnnotationMap& map) : map_(map), text_(map.tree->text), usage_(*map.tree) {}

    Rewrite run() && {
        if (!findStatements()) {
            return std::move(result_);
        }
        // As far out as the names allow, since a block within a loop would be one more statement of that loop.
        const Node* anchor = nullptr;
        for (const Node* place = statements_.back(); place != home_; place = place->parent) {
            const auto arrives = [&](const Node* statement) { return canMove(*statement, *place); };
            anchor = place->isStatement() && std::ranges::all_of(statements_, arrives) ? place : anchor;
        }
        if (anchor == nullptr) {
            refuse(*statements_.back(),
                   "no one place knows all their buffers. Allocate those at the start of the launch");
        } else {
            moveTo(*anchor);
        }
        return std::move(result_);
    }

private:
    bool refuse(const Node& where, const Message& why) {
        result_.obstacles.push_back(
            translated("The compiler would drop pins unless all maps stand in one block of their own. They cannot be "
                       "moved there (line {}): {}.",
                       where.line, why));
        return false;
    }

    /// The statements that make the calls. Those of a helper that runs once stay in it, if they are the only ones.
    bool findCalls(std::set<const Node*>& found) {
        std::set<const Node*> homes;
        bool once = true;
        for (const MapCall& call : map_.calls) {
            if (call.subject == AnnotationKind::Offsets) {
                homes.insert(call.node ? &homeOf(*call.node) : nullptr);
                once = once && call.runs == 1;
            }
        }
        const bool stay = once && homes.size() == 1 && *homes.begin() != nullptr;
        for (const MapEntry& entry : map_.entries) {
            const MapCall& call = map_.calls[entry.call];
            const Node* node = stay || !entry.caller ? call.node : entry.caller;
            if (call.subject != AnnotationKind::Offsets) {
                continue;
            }
            if (!node) {
                return refuse(*map_.tree->root->body.front(), {"one is at {}", formatPosition(call.where)});
            }
            if (node->parent->kind != Kind::Expr || (home_ && home_ != &homeOf(*node))) {
                return refuse(*node, "this call is no statement of the launch");
            }
            home_ = &homeOf(*node);
            found.insert(node->parent);
        }
        return home_ != nullptr;
    }

    bool findStatements() {
        std::set<const Node*> found;
        if (!findCalls(found)) {
            return false;
        }
        // Also those that run only with other values.
        visitAll(*home_, [&](const Node& node) {
            if (node.kind == Kind::Expr && subjectOf(node.value->calleeName()) == AnnotationKind::Offsets &&
                &homeOf(node) == home_) {
                found.insert(&node);
            }
        });
        collect(*home_, found);
        for (const Node* statement : statements_) {
            if (!startsLine(text_, statement->begin) || !endsLine(text_, statement->end)) {
                return refuse(*statement, "this call needs a line of its own");
            }
        }
        return true;
    }

    /// Whether it is one of the calls, or an `if`, a loop or a block that holds nothing else.
    static bool onlyAnnotates(const Node& statement, const std::set<const Node*>& calls) {
        const auto serves = [&](const Node* inner) { return isFiller(*inner) || onlyAnnotates(*inner, calls); };
        const bool holds = statement.kind == Kind::If || statement.kind == Kind::For || isNamedBlock(statement);
        return calls.contains(&statement) ||
               (holds && std::ranges::all_of(statement.body, serves) && std::ranges::all_of(statement.orElse, serves) &&
                !std::ranges::all_of(statement.body, [](const Node* inner) { return isFiller(*inner); }) &&
                (statement.kind == Kind::With || !statement.any(isNamedBlock)));
    }

    void collect(const Node& parent, const std::set<const Node*>& calls) {
        for (const py::Nodes block : {parent.body, parent.orElse}) {
            for (const Node* statement : block) {
                if (onlyAnnotates(*statement, calls) && !statement->source().starts_with("elif")) {
                    statements_.push_back(statement);
                } else {
                    collect(*statement, calls);
                }
            }
        }
    }

    /// Whether a statement would do the same just before `place`, under conditionOf().
    bool canMove(const Node& statement, const Node& place) {
        std::set<std::string_view> names;
        const auto addNames = [&](const Node& code) {
            visitAll(code, [&](const Node& node) { names.insert(node.kind == Kind::Name ? node.name.text : ""); });
        };
        addNames(statement);
        for (const Node* left = statement.parent; !encloses(*left, statement, place); left = left->parent) {
            if (left->kind == Kind::If ? !usage_.isPure(*left->test)
                                       : left->kind != Kind::With && left->kind != Kind::For) {
                return false;
            }
            if (left->kind == Kind::If) {
                addNames(*left->test);
            }
        }
        for (const Node* entered = place.parent; !encloses(*entered, place, statement); entered = entered->parent) {
            if (entered->kind != Kind::With && entered->kind != Kind::For) {
                return false;
            }
        }
        // TileLang lets no name outlive the block that it was bound in.
        bool known = true;
        const auto [from, to] = std::minmax(statement.begin, place.begin);
        visitAssigned(*home_, [&, from = from, to = to](std::string_view name, const Node& by) {
            if (&by != home_ && !statement.contains(by) && names.contains(name)) {
                const bool isLeft = by.begin < from && by.parent->contains(statement) && !by.parent->contains(place);
                known = known && !isLeft && (by.begin < from || by.begin >= to);
            }
        });
        return known;
    }

    /// Whether the block of `outer` that holds `inner` also holds `other`.
    static bool encloses(const Node& outer, const Node& inner, const Node& other) {
        const auto inBody = [&](const Node& node) { return node.begin <= outer.body.back()->end; };
        return outer.contains(other) && &outer != &other && (outer.body.empty() || inBody(inner) == inBody(other));
    }

    /// Of the `if`s that a statement leaves on its way to `place`.
    static std::string conditionOf(const Node& statement, const Node& place) {
        std::string condition;
        for (const Node* inner = &statement; !encloses(*inner->parent, statement, place); inner = inner->parent) {
            if (const Node& left = *inner->parent; left.kind == Kind::If) {
                condition = both(conditionText(*left.test, blockOf(*inner).data() == left.body.data()), condition);
            }
        }
        return condition;
    }

    /// A block gives up its own line and its fillers, but not their comments.
    std::string textOf(const Node& statement) const {
        const std::string_view indent = indentAt(text_, statement.begin);
        if (!isNamedBlock(statement)) {
            return dedented(text_, startWithComments(statement), statement.end, indent);
        }
        std::string lines;
        std::size_t done = startWithComments(statement);
        for (const Node* inner : statement.body) {
            if (!isFiller(*inner)) {
                lines += commentLines(text_, done, startWithComments(*inner), "") + textOf(*inner) + "\n";
                done = lineEnd(text_, inner->end);
            }
        }
        lines += commentLines(text_, done, lineEnd(text_, statement.end), "");
        lines.pop_back();
        return lines;
    }

    void moveTo(const Node& anchor) {
        const std::string step = indentStep(anchor);
        std::vector<std::string> moved;
        for (const Node* statement : statements_) {
            const std::string condition = conditionOf(*statement, anchor);
            const std::string own = textOf(*statement);
            moved.push_back(condition.empty() ? own
                                              : fmt::format("if {}:\n{}{}", condition, step, indented(own, step)));
            const py::Nodes block = blockOf(*statement);
            const bool empties = statement == block.back() && statement != &anchor &&
                                 std::ranges::includes(statements_, block, {}, &Node::begin, &Node::begin);
            result_.edits.push_back({startWithComments(*statement),
                                     std::min(lineEnd(text_, statement->end) + 1, text_.size()),
                                     empties ? fmt::format("{}pass\n", indentAt(text_, statement->begin)) : ""});
        }
        const std::string indent(indentAt(text_, anchor.begin));
        const std::string block =
            indent + indented(ownBlockText(modulePrefix(map_), join(moved, "\n"), step, quoteOf(*map_.tree)), indent) +
            "\n";
        if (&anchor == statements_.back()) {
            result_.edits.back().replacement = block;
        } else {
            result_.edits.push_back({startWithComments(anchor), startWithComments(anchor), block});
        }
        std::ranges::move(importsForOwnBlock(map_), std::back_inserter(result_.edits));
        result_.notes.push_back(translated(
            "The address map goes into a block of its own. The compiler drops a map beside a T.Parallel, and keeps "
            "the map of only one block."));
    }

    const AnnotationMap& map_;
    std::string_view text_;
    Usage usage_;
    /// What holds the statements to move, and those in source order.
    const Node* home_ = nullptr;
    std::vector<const Node*> statements_;
    Rewrite result_;
};

}  // namespace

std::string ownBlockText(std::string_view prefix, std::string_view statements, std::string_view step, char quote) {
    return fmt::format("with {0}block({1}addresses{1}):\n{2}{3}\n{2}{0}evaluate(0)", prefix, quote, step,
                       indented(statements, step));
}

std::vector<TextEdit> importsForOwnBlock(const AnnotationMap& map) {
    std::vector<TextEdit> edits;
    for (const std::string_view function : {"block", "evaluate"}) {
        if (const Node* last = modulePrefix(map).empty() ? importLacking(*map.tree, function) : nullptr) {
            edits.push_back({last->end, last->end, fmt::format(", {}", function)});
        }
    }
    return edits;
}

Rewrite gatherIntoOwnBlock(const AnnotationMap& map) {
    return Gatherer(map).run();
}

}  // namespace tileplan::annotations
