#include "planner_core/frontend/python_kernel/annotations/naming.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/statements.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using py::Value;

constexpr int kMaxDepth = 6;
/// The values looked at for one statement: enough for a list of the most buffers that a kernel may have.
constexpr int kMaxVisits = 4 * kMaxStorages;

class Search {
public:
    Search(const std::set<int>& wanted, const Recorder::Identify& identify) : wanted_(wanted), identify_(identify) {}

    /// With `containersOnly`, a variable that is itself a buffer is ignored.
    void lookInto(std::string_view variable, Value value, bool containersOnly) {
        variable_ = variable;
        if (!containersOnly || identify_(value) < 0) {
            visit(value, variable_, 0);
        }
    }

    bool done() const { return found.size() == wanted_.size() || visits_ > kMaxVisits; }

    std::map<int, BufferName> found;

private:
    void visit(Value value, const std::string& key, int depth) {
        if (const int number = value.is(py::Type::Native) ? identify_(value) : -1; wanted_.contains(number)) {
            found.try_emplace(number, BufferName{key, variable_, value, steps_});
        } else if (depth < kMaxDepth && seen_.insert(value.object()).second) {
            visitParts(value, key, depth + 1);
        }
    }

    void step(Value part, const std::string& key, KeyStep taken, int depth) {
        steps_.push_back(std::move(taken));
        visit(part, key, depth);
        steps_.pop_back();
    }

    /// From the end, where a buffer that was just added is.
    template <class Part>
    void visitEach(std::size_t count, Part part) {
        for (std::size_t index = count; index-- > 0 && !done(); ++visits_) {
            part(index);
        }
    }

    void visitParts(Value value, const std::string& key, int depth) {
        if (const py::Namespace* attributes = py::attributesOf(value)) {
            visitEach(attributes->entries().size(), [&](std::size_t index) {
                const auto& [name, part] = attributes->entries()[index];
                if (part && part->object() && py::isIdentifier(name.text)) {
                    step(*part, fmt::format("{}.{}", key, name.text),
                         {KeyStep::Kind::Attribute, key.size(), std::string(name.text)}, depth);
                }
            });
        }
        if (const auto items = value.asItems()) {
            visitEach(items->size(), [&](std::size_t index) {
                if ((*items)[index].object()) {
                    step((*items)[index], fmt::format("{}[{}]", key, index),
                         {KeyStep::Kind::Index, key.size(), std::to_string(index)}, depth);
                }
            });
        } else if (value.is(py::Type::Dict)) {
            const auto& entries = value.as<py::Dict>()->entries;
            visitEach(entries.size(), [&](std::size_t index) {
                const py::Dict::Entry& entry = entries[index];
                if (const std::string literal = entry.value.object() ? keyLiteral(entry.key) : ""; !literal.empty()) {
                    step(entry.value, fmt::format("{}[{}]", key, literal),
                         {KeyStep::Kind::Key, key.size(), entry.key.asItems() ? "(" + literal + ")" : literal}, depth);
                }
            });
        }
    }

    const std::set<int>& wanted_;
    const Recorder::Identify& identify_;
    std::string variable_;
    std::vector<KeyStep> steps_;
    std::unordered_set<const py::Object*> seen_;
    int visits_ = 0;
};

/// In source order, but after a loop those that it assigns come last: they hold only what its last pass left.
std::vector<std::string_view> variablesIn(const Node& statement) {
    std::vector<std::string_view> variables;
    std::unordered_set<std::string_view> known;
    visitAll(statement, [&](const Node& node) {
        if (node.kind == py::NodeKind::Name && known.insert(node.name.text).second) {
            variables.push_back(node.name.text);
        }
    });
    if (isLoop(statement)) {
        visitAssigned(statement, [&](std::string_view name, const Node&) { known.erase(name); });
        std::ranges::stable_partition(variables, [&](std::string_view name) { return known.contains(name); });
    }
    return variables;
}

}  // namespace

std::string keyLiteral(Value key) {
    if (key.is(py::Type::Int) && key.asInt()) {
        return std::to_string(*key.asInt());
    }
    if (key.is(py::Type::Bool)) {
        return key.wide() ? "True" : "False";
    }
    if (const auto* text = key.as<py::Str>()) {
        // The replacement character may stand for a "\N{...}", whose real one we do not know.
        return text->text.find("\uFFFD") == std::string::npos ? stringLiteral(text->text) : "";
    }
    if (!key.is(py::Type::Tuple) || key.asItems()->size() < 2) {
        return {};
    }
    std::string parts;
    for (const Value item : key.as<py::Sequence>()->items) {
        const std::string part = item.is(py::Type::Tuple) ? "" : keyLiteral(item);
        if (part.empty()) {
            return {};
        }
        parts += (parts.empty() ? "" : ", ") + part;
    }
    return parts;
}

std::map<int, BufferName> findNames(py::Interpreter& in, const Node& statement, const std::set<int>& wanted,
                                    const Recorder::Identify& identify) {
    Search search(wanted, identify);
    const auto lookUp = [&](std::string_view variable) {
        if (const auto value = search.done() ? std::nullopt : in.variable(variable); value && value->object()) {
            search.lookInto(variable, *value, isLoop(statement));
        }
    };
    // Nearly every buffer is assigned straight to a variable, which spares the walk through the statement.
    if (!isLoop(statement)) {
        visitAssigned(statement, [&](std::string_view name, const Node&) { lookUp(name); });
    }
    if (!search.done()) {
        std::ranges::for_each(variablesIn(statement), lookUp);
    }
    return std::move(search.found);
}

}  // namespace tileplan::annotations
