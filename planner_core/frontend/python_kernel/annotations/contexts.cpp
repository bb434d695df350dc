#include "planner_core/frontend/python_kernel/annotations/contexts.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/naming.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using py::Value;
using Kind = py::NodeKind;

/// A condition that compares more is not one to read.
constexpr std::size_t kMostParts = 16;

/// Source that equals it; empty if there is none.
std::string literalOf(Value value) {
    value = value.plain();
    const auto items = value.asItems();
    if (!items) {
        return value.isNone() ? "None" : keyLiteral(value);
    }
    std::vector<std::string> parts;
    for (const Value item : items->size() > kMostParts ? std::span<const Value>() : *items) {
        parts.push_back(item.asItems() ? "" : literalOf(item));
    }
    if (parts.size() != items->size() || std::ranges::count(parts, "") > 0) {
        return {};
    }
    return value.is(py::Type::List) ? fmt::format("[{}]", join(parts, ", "))
                                    : fmt::format("({}{})", join(parts, ", "), parts.size() == 1 ? "," : "");
}

void addValues(const py::Scope& scope, std::vector<VisibleValue>& values) {
    for (const py::Namespace::Entry& variable : scope.variables.entries()) {
        const Value value = variable.value.value_or(Value::ellipsis());
        const std::string name(variable.name.text);
        const auto add = [&](std::string expression, std::string literal) {
            values.push_back({std::move(expression), name, std::move(literal), scope.node});
        };
        std::string literal = literalOf(value);
        if (value.isUnknown()) {
            values.push_back({name, name, {}, scope.node, true});
        }
        if (value.isOpaque() || (scope.parent == nullptr && literal.empty())) {
            continue;
        }
        if (literal.empty() && value.asItems() && !scope.lookUp("len")) {
            add(fmt::format("len({})", name), std::to_string(value.asItems()->size()));
        }
        add(name, std::move(literal));
        if (const py::Namespace* attributes = py::attributesOf(value)) {
            for (const auto& [attribute, part] : attributes->entries()) {
                if (part && !part->isOpaque() && py::isIdentifier(attribute.text) && !attribute.text.starts_with('_')) {
                    add(fmt::format("{}.{}", name, attribute.text), literalOf(*part));
                }
            }
        } else if (const auto* tensor = value.as<py::Tensor>()) {
            for (std::size_t axis = 0; axis < tensor->shape.size(); ++axis) {
                add(fmt::format("{}.shape[{}]", name, axis), literalOf(tensor->shape[axis]));
            }
        } else if (value.is(py::Type::Dict) && value.as<py::Dict>()->entries.size() <= kMostParts) {
            for (const py::Dict::Entry& entry : value.as<py::Dict>()->entries) {
                if (const std::string key = keyLiteral(entry.key); !key.empty() && !entry.value.isOpaque()) {
                    add(fmt::format("{}.get({})", name, entry.key.asItems() ? "(" + key + ")" : key),
                        literalOf(entry.value));
                }
            }
        }
    }
}

}  // namespace

const Node* helperCall(std::span<py::Frame* const> frames, std::size_t index, const py::Tree& tree) {
    const py::Function* function = frames[index]->function;
    const Node* call = function && index > 0 ? frames[index - 1]->call : nullptr;
    const bool inLaunch = std::ranges::any_of(frames.first(index), [](const py::Frame* frame) {
        return frame->statement && frame->statement->enclosing(Kind::With);
    });
    return call && inLaunch && call->tree == &tree && call->calleeName() == function->node->name.text ? call : nullptr;
}

void ContextNotes::note(py::Interpreter& in) {
    const std::span<py::Frame* const> frames = in.frames();
    for (std::size_t index = 0; index < frames.size(); ++index) {
        const Node* function = frames[index]->function ? frames[index]->function->node : nullptr;
        const py::Scope* scope = frames[index]->scope;
        while (scope && scope->node != function) {
            scope = scope->parent;
        }
        if (!function || !scope || function->tree != &tree_ || function->kind != Kind::FunctionDef) {
            continue;
        }
        const auto [seen, isNew] = seen_.try_emplace(function, Seen{contexts_.size(), scope->serial});
        if (isNew) {
            Context& context = contexts_.emplace_back(Context{function, helperCall(frames, index, tree_)});
            for (; scope; scope = scope->parent) {
                addValues(*scope, context.values);
            }
        } else if (std::exchange(seen->second.run, scope->serial) != scope->serial) {
            Context& context = contexts_[seen->second.context];
            context.caller = context.caller == helperCall(frames, index, tree_) ? context.caller : nullptr;
            std::vector<VisibleValue> now;
            addValues(*scope, now);
            std::erase_if(context.values, [&](const VisibleValue& value) {
                return value.owner == function && std::ranges::count(now, value) == 0;
            });
        }
    }
}

}  // namespace tileplan::annotations
