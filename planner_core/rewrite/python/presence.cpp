#include "planner_core/rewrite/python/presence.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

bool endsInReturn(py::Nodes block) {
    const Node* last = block.empty() ? nullptr : block.back();
    return last && (last->kind == Kind::Return || last->kind == Kind::Raise ||
                    (last->kind == Kind::If && endsInReturn(last->body) && endsInReturn(last->orElse)));
}

/// Looks through the code that builds a container, and the helpers that it calls, for what makes its shape vary.
class ShapeSearch {
public:
    ShapeSearch(Usage& usage, bool keyed) : usage_(usage), keyed_(keyed) {}

    void look(const Node& node) {
        const std::string_view callee = node.calleeName();
        if (callee.starts_with("alloc_") || callee.starts_with("annotate_") || node.kind == Kind::Assert ||
            node.kind == Kind::Parameter) {
            return;
        }
        note(node);
        for (const Node* child : node.children()) {
            look(*child);
        }
    }

    /// Its length or its keys.
    bool varies = false;
    bool branches = false;
    bool mayBeNone = false;

private:
    void note(const Node& node) {
        switch (node.kind) {
            case Kind::For:
            case Kind::Comprehension:
                varies = varies || !isFixed(*node.value) || (node.kind == Kind::Comprehension && !node.items.empty());
                visitAll(*node.target, [&](const Node& part) { counters_.insert(part.name.text); });
                break;
            case Kind::If:
            case Kind::IfExp:
            case Kind::BoolOp:
            case Kind::Match:
            case Kind::Try:
                branches = true;
                break;
            case Kind::While:
            case Kind::Slice:
            case Kind::Starred:
                varies = true;
                break;
            case Kind::BinOp:
                varies = varies || holdsKind(node, Kind::List) || holdsKind(node, Kind::Tuple) ||
                         holdsKind(node, Kind::ListComp) || holdsKind(node, Kind::Dict);
                break;
            case Kind::Dict:
                varies = varies || !std::ranges::all_of(node.keys, [&](const Node* key) { return isFixedKey(key); });
                break;
            case Kind::DictComp:
                std::ranges::for_each(node.items, [&](const Node* clause) { note(*clause); });
                varies = varies || !isFixedKey(node.target);
                break;
            case Kind::Subscript:
                varies = varies || (node.isTarget() && !isFixedKey(node.other));
                break;
            case Kind::Constant:
                mayBeNone = mayBeNone || (node.constant.isNone() && node.parent->kind != Kind::Compare);
                break;
            case Kind::Return:
                mayBeNone = mayBeNone || !node.value || !endsInReturn(functionOf(node).body);
                break;
            case Kind::Call:
                follow(node);
                break;
            default:
                break;
        }
    }

    void follow(const Node& call) {
        const Usage::NodeList definitions = usage_.definitionsOf(call.calleeName());
        for (const Node* definition : definitions) {
            if (followed_.insert(definition).second) {
                look(*definition);
            }
        }
        // Code of another file may build any shape.
        const bool known = !definitions.empty() || onlyComputes(*call.value) || call.calleeName() == "append";
        const bool mayBuild = call.parent->kind != Kind::Expr || call.value->kind == Kind::Name;
        varies = varies || (!known && mayBuild) || call.calleeName() == "zip";
    }

    bool isFixed(const Node& iterable) const {
        const bool displayed = iterable.kind == Kind::Tuple || iterable.kind == Kind::List;
        return (displayed && !keyed_) || !iterable.any([](const Node& node) {
            return node.kind == Kind::Name && (node.parent->kind != Kind::Call || node.parent->value != &node);
        });
    }

    bool isFixedKey(const Node* key) const {
        return key && !key->any([&](const Node& node) {
            return node.kind == Kind::Name && !counters_.contains(node.name.text);
        });
    }

    Usage& usage_;
    bool keyed_;
    std::set<const Node*> followed_;
    /// The variables of the loops that were met.
    std::set<std::string_view> counters_;
};

/// Whether the statement adds to the container that this Name holds, or makes it.
bool fills(const Node& use) {
    const Node& parent = *use.parent;
    return use.isTarget() || (parent.kind == Kind::Attribute && parent.parent->parent->kind == Kind::Expr);
}

/// Where a list is filled piece by piece, an index also depends on all that was put there before.
void lookAtEarlierPieces(const Binding& binding, ShapeSearch& search) {
    const Node& statement = *binding.statement;
    if (statement.kind == Kind::Assign && !assignmentsOf(statement, binding.variable).empty() &&
        usesOf(*statement.value, binding.variable).empty()) {
        return;
    }
    for (const Node* use : usesOf(functionOf(statement), binding.variable)) {
        if (use->begin < statement.begin && fills(*use)) {
            const Node* piece = use->statement();
            while (!piece->parent->contains(statement)) {
                piece = piece->parent;
            }
            search.look(*piece);
        }
    }
}

}  // namespace

std::string presenceTest(const Binding& binding, Usage& usage, bool unfinished) {
    const auto has = [&](KeyStep::Kind kind) { return std::ranges::count(binding.steps, kind, &KeyStep::kind) > 0; };
    ShapeSearch search(usage, has(KeyStep::Kind::Key));
    search.look(*binding.statement);
    if (has(KeyStep::Kind::Index)) {
        lookAtEarlierPieces(binding, search);
    }
    // A condition that the binding has for its guard needs no second test.
    const bool branches = search.branches && binding.guard.empty();
    std::vector<std::string> tests;
    for (const KeyStep& step : binding.steps) {
        const std::string holder = binding.key.substr(0, step.holderLength);
        if (step.kind == KeyStep::Kind::Attribute) {
            if (branches || unfinished) {
                tests.push_back(fmt::format("hasattr({}, \"{}\")", holder, step.text));
            }
        } else if (branches || unfinished || search.varies) {
            tests.push_back(step.kind == KeyStep::Kind::Key ? fmt::format("{} in {}", step.text, holder)
                            : usage.rebinds("len", *binding.statement)
                                ? fmt::format("{}[{}:]", holder, step.text)
                                : fmt::format("len({}) > {}", holder, step.text));
        }
    }
    if (search.mayBeNone && binding.guard.empty() && (branches || unfinished || search.varies)) {
        tests.push_back(binding.key + " is not None");
    }
    return join(tests, " and ");
}

}  // namespace tileplan::annotations
