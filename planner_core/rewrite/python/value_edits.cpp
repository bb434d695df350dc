#include "planner_core/rewrite/python/value_edits.h"

#include <algorithm>
#include <cstdlib>
#include <tuple>
#include <unordered_set>

#include "planner_core/base/strings.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/frontend/python_kernel/size_variables.h"
#include "planner_core/kernel/knobs.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using py::NodeKind;

/// The expressions that are given to something of this name: a variable, a parameter or a keyword.
std::unordered_set<const Node*> givenTo(const py::Tree& tree, std::string_view name) {
    std::unordered_set<const Node*> found;
    for (const Node& node : tree.nodes) {
        if (node.name.text == name && (node.kind == NodeKind::Parameter || node.kind == NodeKind::Keyword)) {
            found.insert(node.value);
        } else if (node.lastName() == name && node.isTarget()) {
            found.insert(pykernel::assignedTo(node));
        }
    }
    return found;
}

bool isPartOfNumber(const Node& node) {
    return (node.parent->kind == NodeKind::BinOp || node.parent->kind == NodeKind::UnaryOp) &&
           pykernel::isPlainLiteral(*node.parent);
}

/// `value` is as Parameter::value has it.
bool spellsValue(const Node& node, const std::string& value) {
    if (node.kind == NodeKind::Constant) {
        return node.constant.is(py::Type::Int)   ? std::to_string(node.constant.asInt().value_or(0)) == value
               : node.constant.is(py::Type::Str) ? node.constant.asString() == unquoted(value)
                                                 : node.source() == value;
    }
    const bool isPair = node.kind == NodeKind::Tuple || node.kind == NodeKind::List;
    const bool mayBe = isPair ? value.starts_with('(') || value.starts_with('[')
                              : node.kind == NodeKind::BinOp || node.kind == NodeKind::UnaryOp;
    return mayBe && pykernel::isPlainLiteral(node) && py::literalToJson(node.source()) == py::literalToJson(value);
}

TextEdit editOfLiteral(const Node& node, const std::string& value) {
    const std::string_view old = node.source();
    if (node.kind == NodeKind::Attribute) {
        return {node.end - node.name.text.size(), node.end, unquoted(value)};
    }
    // A number in a string, as the default of an option, stays in its quotes.
    if (node.kind == NodeKind::Constant && node.constant.is(py::Type::Str) && numberOf(Parameter{.value = value})) {
        return {node.begin, node.end, old.back() + value + old.back()};
    }
    const bool isWord = value != unquoted(value) && py::isIdentifier(unquoted(value));
    return {node.begin, node.end, isWord && old.starts_with('"') ? '"' + unquoted(value) + '"' : value};
}

}  // namespace

std::vector<TextEdit> valueEdits(const py::Tree& tree, const Kernel& kernel, const std::string& name,
                                 const std::string& value) {
    const Parameter* parameter = findParameter(kernel, name);
    const std::optional<std::string> old = parameter != nullptr ? parameter->value : std::nullopt;
    const std::unordered_set<const Node*> named = givenTo(tree, name);
    std::vector<const Node*> found;
    for (const Node& node : tree.nodes) {
        if (node.parent == nullptr || node.enclosing(NodeKind::JoinedStr) != nullptr) {
            continue;
        }
        // A dtype may be spelled `T.float16`.
        const bool isOld = old && (node.kind == NodeKind::Attribute ? node.name.text == unquoted(*old)
                                                                    : !isPartOfNumber(node) && spellsValue(node, *old));
        if (isOld || (parameter == nullptr && named.contains(&node) && pykernel::isPlainLiteral(node))) {
            found.push_back(&node);
        }
    }
    std::ranges::stable_sort(found, {}, [&](const Node* node) {
        return std::tuple(!named.contains(node), isDeviceFunction(functionOf(*node)),
                          std::abs(node->line - kernel.call.line));
    });
    std::vector<TextEdit> edits(found.size());
    std::ranges::transform(found, edits.begin(), [&](const Node* node) { return editOfLiteral(*node, value); });
    return edits;
}

}  // namespace tileplan::annotations
