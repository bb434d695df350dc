// Changes what an annotation call is given, and leaves the code that computes its map as it is.

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/rewrite_context.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

/// A name for the entry's key at `site`, and the condition under which it has one. `runs` is how often `site` ran.
std::optional<Adjustment> keyAt(RewriteContext& context, const Task& task, const MapEntry& entry, const Node& site,
                                int runs) {
    if (entry.keyIsView && entry.handle && entry.handle->kind == Kind::Name && runs == 1 &&
        &functionOf(*entry.handle) == &functionOf(site)) {
        return Adjustment{.key = std::string(entry.handle->source())};
    }
    if (entry.keyIsView || entry.storage >= std::ssize(context.map.bindingsOf)) {
        return std::nullopt;
    }
    std::vector<const Binding*> bindings{context.places.bindingFor(entry.storage, &site)};
    for (const int index : context.map.bindingsOf[entry.storage]) {
        bindings.push_back(&context.places.guarded(context.map.bindings[index], site));
    }
    const std::string value = task.entryEdits.valueFor(task.entryEdits.holderOf(entry));
    for (const Binding* binding : bindings) {
        const auto alike = [&](StorageId other) {
            return other != kNoStorage && task.entryEdits.valueFor(other) == value;
        };
        if (!binding || binding->isView || !isSteady(*binding) ||
            (binding->runs > 1 && !std::ranges::all_of(binding->storages, alike))) {
            continue;
        }
        const std::vector<const Node*> fillers =
            binding->statement->contains(site) ? usesOf(*binding->statement, binding->variable) : Usage::NodeList();
        if (!fillers.empty() && fillers.front()->begin > site.begin) {
            // The loop puts the buffer into its list only after the call, so the length tells which pass this is.
            if (fillers.size() > 1 || binding->steps.size() != 1 || binding->steps[0].kind != KeyStep::Kind::Index ||
                !entry.handle || entry.handle->kind != Kind::Name || !site.contains(*entry.handle)) {
                continue;
            }
            const char* length = context.usage.rebinds("len", site) ? "[1 for _ in {0}] == [1] * {1}" : "len({}) == {}";
            const std::string pass = fmt::format(fmt::runtime(length), binding->variable, binding->steps[0].text);
            return Adjustment{std::string(entry.handle->source()), {}, pass};
        }
        if (auto condition = context.places.conditionFor(*binding, *site.statement())) {
            return Adjustment{binding->key, {}, std::move(*condition), binding->runs != runs};
        }
    }
    return std::nullopt;
}

/// The code around a call's argument.
struct Wrapping {
    std::string before;
    std::string after;

    void add(const std::string& opening, const std::string& closing) {
        before.insert(0, opening);
        after += closing;
    }
};

class CallAdjuster {
public:
    CallAdjuster(RewriteContext& context, const Task& task, int index)
        : context_(context),
          task_(task),
          index_(index),
          call_(context.map.calls[index]),
          argument_(*mapArgument(*call_.node)),
          adjustments_(task.adjustments.at(index)) {}

    void run() {
        const bool filters = std::ranges::any_of(adjustments_, &Adjustment::byIdentity);
        if (!filters && extendsDisplay()) {
            for (std::string& item : items()) {
                context_.editor.addItem(argument_, {.text = std::move(item), .last = true});
            }
            return;
        }
        Wrapping wrapping;
        constexpr Kind kAtoms[] = {Kind::Name, Kind::Dict,      Kind::DictComp,
                                   Kind::Call, Kind::Attribute, Kind::Subscript};
        if (std::ranges::count(kAtoms, argument_.kind) == 0 && (filters || argument_.kind != Kind::BinOp)) {
            wrapping.add("(", ")");
        }
        // Python allows no `:=` in what a comprehension loops over.
        const bool setAside = filters && holdsKind(argument_, Kind::NamedExpr);
        const bool guarded = context_.calls.mergesMaps && mayBeEmptied();
        const std::string variable =
            setAside || guarded ? context_.usage.freshName(fmt::format("{}s", task_.noun().text())) : "";
        Wrapping outer;
        Wrapping& adjusting = setAside ? outer : wrapping;
        if (filters) {
            addFilter(adjusting);
        }
        addOverlay(adjusting);
        if (variable.empty()) {
            context_.editor.insert(argument_.begin, wrapping.before);
            context_.editor.insert(argument_.end, wrapping.after);
        } else {
            passThrough(variable, wrapping, setAside ? outer.before + variable + outer.after : "", guarded);
        }
    }

private:
    /// Whether items can join the call's own dict, and no key is then there twice.
    bool extendsDisplay() const {
        return context_.calls.mergesMaps && argument_.kind == Kind::Dict &&
               std::ranges::none_of(argument_.keys, [&](const Node* key) {
                   return key && std::ranges::count(adjustments_, key->source(), &Adjustment::key) > 0;
               });
    }

    /// The overriding entries, by condition. The first is that of none.
    std::map<std::string, std::vector<std::string>> overriding() const {
        std::map<std::string, std::vector<std::string>> entries;
        for (const Adjustment& adjustment : adjustments_) {
            if (!adjustment.byIdentity) {
                entries[adjustment.condition].push_back(fmt::format("{}: {}", adjustment.key, adjustment.value));
            }
        }
        return entries;
    }

    std::vector<std::string> items() const {
        std::vector<std::string> items;
        for (const auto& [condition, entries] : overriding()) {
            if (condition.empty()) {
                items = entries;
            } else {
                items.push_back(fmt::format("**({{{}}} if {} else {{}})", join(entries, ", "), condition));
            }
        }
        return items;
    }

    void addOverlay(Wrapping& wrapping) const {
        if (!context_.calls.mergesMaps) {
            for (const auto& [condition, entries] : overriding()) {
                const std::string map = fmt::format("{{{}}}", join(entries, ", "));
                wrapping.add("",
                             condition.empty() ? " | " + map : fmt::format(" | ({} if {} else {{}})", map, condition));
            }
        } else if (const std::vector<std::string> added = items(); !added.empty()) {
            wrapping.add("{**", fmt::format(", {}}}", join(added, ", ")));
        }
    }

    void addFilter(Wrapping& wrapping) const {
        // Variables of a comprehension are its own, so they need only differ from the names within it.
        const auto unused = [&](std::string name) {
            while (context_.usage.mentions(name)) {
                name += '_';
            }
            return name;
        };
        const std::string key = unused("buffer");
        const std::string old = unused(std::string(task_.noun().text()));
        std::string value;
        std::vector<std::string> kept;
        for (const Adjustment& adjustment : adjustments_) {
            const std::string matches = both(adjustment.condition, fmt::format("{} is {}", key, adjustment.key));
            if (adjustment.value.empty()) {
                kept.push_back(adjustment.condition.empty() ? fmt::format("{} is not {}", key, adjustment.key)
                                                            : fmt::format("not ({})", matches));
            } else if (adjustment.byIdentity) {
                value += fmt::format("{} if {} else ", adjustment.value, matches);
            }
        }
        wrapping.add(fmt::format("{{{0}: {1}{2} for {0}, {2} in ", key, value, old),
                     fmt::format(".items(){}{}}}", kept.empty() ? "" : " if ", join(kept, " and ")));
        if (!context_.calls.mergesMaps) {
            // That compiler's parser evaluates no comprehension, but it hands a lambda to Python.
            wrapping.add("(lambda: ", ")()");
        }
    }

    /// Whether entries are taken out, and none is known to stay at all parameter values.
    bool mayBeEmptied() const {
        const Node* definition = definitionOf(context_, argument_);
        const Node* display = definition ? definition->value : &argument_;
        const auto stays = [&](int index) {
            return task_.entryEdits.of(index).kind != EntryEdit::Kind::Remove &&
                   context_.map.entries[index].site == display;
        };
        const bool filled = call_.runs == 1 && display->kind == Kind::Dict &&
                            (task_.extended.contains(index_) || std::ranges::any_of(call_.entries, stays));
        return !filled && std::ranges::count(adjustments_, "", &Adjustment::value) > 0;
    }

    /// Gives the map to the call by way of a variable. `again` is what that is then assigned, if anything.
    void passThrough(const std::string& variable, const Wrapping& wrapping, const std::string& again, bool guarded) {
        const Node& call = *call_.node;
        const std::string_view text = call.tree->text;
        const std::string made = fmt::format("{}({})", call.value->source(), variable);
        std::string opening = fmt::format("{} = {}", variable, wrapping.before);
        std::string closing = wrapping.after + (again.empty() ? "" : fmt::format("\n{} = {}", variable, again));
        if (call.parent->kind == Kind::Expr && startsLine(text, call.begin) && endsLine(text, call.end)) {
            closing += guarded ? fmt::format("\nif {}:\n{}{}", variable, indentStep(*call.parent), made) : "\n" + made;
        } else if (again.empty()) {
            opening = fmt::format("({} if ({} := {}", made, variable, wrapping.before);
            closing += ") else None)";
        } else {
            context_.result.obstacles.push_back(
                translated("The call on line {} needs a line of its own before it can be changed.", call.line));
        }
        context_.editor.replaceAround(call, argument_, opening, closing);
    }

    RewriteContext& context_;
    const Task& task_;
    int index_;
    const MapCall& call_;
    const Node& argument_;
    const std::vector<Adjustment>& adjustments_;
};

}  // namespace

bool planAdjustments(RewriteContext& context, Task& task, int index, const std::vector<int>& entries) {
    const MapCall& call = context.map.calls[index];
    if (!call.node || !mapArgument(*call.node)) {
        return false;
    }
    // With each, the helper's call if the buffer has a name only there.
    std::vector<std::pair<Adjustment, const Node*>> planned;
    for (const int number : entries) {
        const MapEntry& entry = context.map.entries[number];
        std::optional<Adjustment> adjustment = keyAt(context, task, entry, *call.node, call.runs);
        const Node* caller = adjustment ? nullptr : entry.caller;
        adjustment = caller ? keyAt(context, task, entry, *caller, 1) : adjustment;
        const auto sparing = adjustment ? context.sparing.conditionAt(caller ? *caller : *call.node) : std::nullopt;
        if (!sparing) {
            return false;
        }
        const bool sets = task.entryEdits.of(number).kind == EntryEdit::Kind::Set;
        adjustment->value = sets ? task.entryEdits.valueFor(task.entryEdits.holderOf(entry)) : "";
        adjustment->condition = both(*sparing, adjustment->condition);
        adjustment->byIdentity = adjustment->byIdentity || !sets || caller;
        planned.emplace_back(std::move(*adjustment), caller);
    }
    std::vector<Adjustment>& adjustments = task.adjustments[index];
    for (auto& [adjustment, caller] : planned) {
        if (caller) {
            const std::string parameter = context.usage.freshName(adjustment.value.empty() ? "freed" : "changed");
            const std::string condition = std::exchange(adjustment.condition, "");
            context.editor.addArgument(functionOf(*call.node), parameter + "=None");
            context.editor.addArgument(*caller,
                                       fmt::format("{}={}{}", parameter, std::exchange(adjustment.key, parameter),
                                                   condition.empty() ? "" : " if " + condition + " else None"));
        }
        if (std::ranges::count(adjustments, adjustment) == 0) {
            adjustments.push_back(std::move(adjustment));
        }
    }
    return true;
}

void adjustCalls(RewriteContext& context, const Task& task) {
    for (const auto& [index, adjustments] : task.adjustments) {
        CallAdjuster(context, task, index).run();
    }
}

}  // namespace tileplan::annotations
