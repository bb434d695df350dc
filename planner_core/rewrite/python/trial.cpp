// The edits of Rewrite::trial. They put each new offset or count where the old one is stated, and move no line.

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/rewrite_context.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// The item of a display that a constant index selects; null if that is not plain.
const Node* itemAt(const Node& display, const Node& index) {
    if (display.kind == Kind::Dict) {
        const auto key =
            std::ranges::find_if(display.keys, [&](const Node* one) { return one && one->source() == index.source(); });
        return key == display.keys.end() ? nullptr : display.items[key - display.keys.begin()];
    }
    const std::int64_t position = index.kind == Kind::Constant ? index.constant.asInt().value_or(-1) : -1;
    const bool sequence = display.kind == Kind::Tuple || display.kind == Kind::List;
    return sequence && position >= 0 && position < std::ssize(display.items) ? display.items[position] : nullptr;
}

/// The expression for an entry's offset or count, without the mode beside it; null if there is none.
const Node* numberIn(const MapEntry& entry) {
    const Node* value = entry.value;
    const bool isPair = value && value->items.size() == 2 && (value->kind == Kind::Tuple || value->kind == Kind::List);
    return isPair ? value->items[0] : entry.mode.empty() ? value : nullptr;
}

class TrialWriter {
public:
    TrialWriter(RewriteContext& context, const Task& task) : context_(context), task_(task) {
        for (const MapEntry& entry : context.map.entries) {
            if (numberIn(entry) && context.map.calls[entry.call].subject == task.subject) {
                ++values_[numberIn(entry)];
            }
        }
    }

    void run() {
        bool changes = false;
        for (const auto& [index, entryEdit] : task_.entryEdits.changed()) {
            changes = (entryEdit.kind == EntryEdit::Kind::Set && state(context_.map.entries[index])) || changes;
        }
        // A value that is derived from a changed one does not move with it.
        for (int index = 0; changes && index < std::ssize(context_.map.entries); ++index) {
            const MapEntry& entry = context_.map.entries[index];
            if (values_.contains(numberIn(entry)) && entry.number &&
                task_.entryEdits.of(index).kind == EntryEdit::Kind::Keep) {
                force(originOf(*numberIn(entry)), std::to_string(*entry.number));
            }
        }
    }

private:
    /// False if no other code can see the entry's value.
    bool state(const MapEntry& entry) {
        const StorageId holder = task_.entryEdits.holderOf(entry);
        const Choice& choice = task_.plan.choices[holder];
        const std::optional<Bytes> planned =
            task_.subject == AnnotationKind::Offsets ? choice.offset : std::optional<Bytes>(choice.versions);
        if (!planned) {
            return false;
        }
        const std::string number = std::to_string(*planned);
        const Node* value = numberIn(entry);
        const bool alone = value && values_[value] == 1;
        if (alone && force(originOf(*value), number)) {
            return true;
        }
        const bool atCaller = alone && entry.caller && entry.caller->contains(*value);
        if (atCaller || (alone && entry.site && !context_.usage.servesOnlyLayout(*entry.site))) {
            return force(value, number);
        }
        const Node* call = context_.map.calls[entry.call].node;
        const Node* map = call ? mapArgument(*call) : nullptr;
        // An earlier write may have put the entry on top of the map.
        while (map && map->kind == Kind::Dict && !map->keys.empty() && !map->keys[0]) {
            map = map->items[0];
        }
        const Node* definition = map ? definitionOf(context_, *map) : nullptr;
        const Binding* binding = bestBinding(context_.map, entry.storage);
        if (!definition || !binding || context_.usage.servesOnlyLayout(*definition->value)) {
            return false;
        }
        const bool stored = entry.site && entry.site->kind == Kind::Assign && functionOf(*call).contains(*entry.site);
        const Node& filler = stored ? *entry.site : *definition;
        const std::string present =
            both(context_.places.guarded(*binding, filler).guard, fmt::format("{} in {}", binding->key, map->source()));
        const std::string store = fmt::format("; ({}) and {}.update({{{}: {}}})", present, map->source(), binding->key,
                                              entry.mode.empty() ? number : task_.entryEdits.valueFor(holder));
        // A name that is not bound yet would fail there, and not by the file's own check.
        if (binding->statement->begin < filler.begin) {
            context_.result.trial.push_back({filler.end, filler.end, store});
        }
        return true;
    }

    /// The old expression is still evaluated.
    bool force(const Node* expression, const std::string& number) {
        if (expression && forced_.insert(expression).second) {
            context_.result.trial.push_back({expression->begin, expression->begin, "(("});
            context_.result.trial.push_back({expression->end, expression->end, fmt::format("), {})[1]", number)});
        }
        return expression != nullptr;
    }

    /// What defines the variable, or the item of one, that `value` is, if that stands for entries alone; else null.
    const Node* originOf(const Node& value) {
        if (value.kind == Kind::Subscript) {
            const Node* display = originOf(*value.value);
            return display ? itemAt(*display, *value.other) : nullptr;
        }
        if (value.kind != Kind::Name || !isOnlyEntry(value)) {
            return nullptr;
        }
        Usage::NodeList targets = context_.usage.sameAs(value);
        std::erase_if(targets, [](const Node* use) { return !use->isTarget(); });
        if (targets.empty()) {
            const py::Nodes parameters = context_.usage.ownerOf(value.name.text, value).items;
            const auto parameter = std::ranges::find(parameters, value.name, &Node::name);
            return parameter == parameters.end() ? nullptr : (*parameter)->value;
        }
        const Node& statement = *targets[0]->statement();
        if (targets.size() > 1 || (statement.kind != Kind::Assign && statement.kind != Kind::AnnAssign)) {
            return nullptr;
        }
        const Node& around = *targets[0]->parent;
        if (&around == &statement) {
            return statement.value;
        }
        const bool paired = around.parent == &statement && statement.value->kind == Kind::Tuple &&
                            statement.value->items.size() == around.items.size();
        return paired ? statement.value->items[indexIn(around.items, *targets[0])] : nullptr;
    }

    /// Whether only entries and checks read the variable. One that is also a size is no mere entry, and keeps its
    /// value.
    bool isOnlyEntry(const Node& name) {
        const Node* owner = &context_.usage.ownerOf(name.name.text, name);
        const auto [known, isNew] = onlyEntry_.try_emplace({owner, name.name.text}, true);
        if (isNew) {
            known->second = std::ranges::all_of(
                context_.usage.sameAs(name), [&](const Node* use) { return use->isTarget() || statesOrChecks(*use); });
        }
        return known->second;
    }

    bool statesOrChecks(const Node& use) {
        const Node& statement = *use.statement();
        for (const Node* node = &use; node != &statement; node = node->parent) {
            if (values_.contains(node) || node->calleeName() == "print") {
                return true;
            }
        }
        if (statement.kind == Kind::Assign) {
            return !holdsKind(*statement.value, Kind::Dict) &&
                   !statement.value->any([](const Node& node) { return node.calleeName().starts_with("alloc_"); }) &&
                   std::ranges::all_of(statement.items, [&](const Node* target) {
                       return target->kind == Kind::Name && isOnlyEntry(*target);
                   });
        }
        return statement.kind == Kind::Assert || statement.kind == Kind::Raise ||
               (statement.kind == Kind::If && statement.body.back()->kind == Kind::Raise);
    }

    RewriteContext& context_;
    const Task& task_;
    /// How many entries each expression gives.
    std::map<const Node*, int> values_;
    std::set<const Node*> forced_;
    std::map<std::pair<const Node*, std::string_view>, bool> onlyEntry_;
};

}  // namespace

void addTrial(RewriteContext& context, const Task& task) {
    if (std::ranges::any_of(context.map.tree->nodes,
                            [](const Node& node) { return node.kind == Kind::Assert || node.kind == Kind::Raise; })) {
        TrialWriter(context, task).run();
    }
}

}  // namespace tileplan::annotations
