#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/lines.h"
#include "planner_core/rewrite/python/own_block.h"
#include "planner_core/rewrite/python/rewrite_context.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;

struct NewEntry {
    const Binding* binding = nullptr;
    PoolId pool = kNoPool;
    std::string value;
    /// The same, but for what spares other uses of the kernel; and that condition.
    const Binding* unspared = nullptr;
    std::string sparing;

    std::string text() const { return fmt::format("{}: {}", binding->key, value); }
};

/// A call that can take new entries.
struct Opening {
    int call = 0;
    /// The dict to extend; null if the call's argument is to be replaced.
    const Node* dict = nullptr;
    /// For each pool, the last item of `dict` that is one of its buffers.
    std::map<PoolId, std::size_t> lastOfPool;
    std::vector<std::string> replacement;
};

class EntryAdder {
public:
    EntryAdder(RewriteContext& context, Task& task) : context_(context), task_(task) {}

    void run() {
        const std::vector<NewEntry> entries = nameEntries();
        if (entries.empty()) {
            return;
        }
        std::vector<Opening> openings = findOpenings();
        // By the place of their block, and their condition within it.
        std::map<std::pair<std::uint32_t, std::string>, std::vector<NewEntry>> homeless;
        for (const NewEntry& entry : entries) {
            if (Opening* opening = choose(openings, entry)) {
                extend(*opening, entry);
            } else if (!overlay(entry)) {
                homeless[{blockOf(*entry.binding->statement).front()->begin, entry.binding->guard}].push_back(entry);
            }
        }
        for (const Opening& opening : openings) {
            if (!opening.replacement.empty()) {
                const Node& argument = *mapArgument(*context_.map.calls[opening.call].node);
                const std::size_t column = argument.begin - lineStart(context_.map.tree->text, argument.begin);
                context_.editor.replace(argument, mapText(*argument.statement(), opening.replacement, column));
            }
        }
        for (auto& [place, group] : homeless) {
            addCalls(std::move(group), homeless.size() == 1);
        }
        if (context_.options.form != WriteForm::Conditional) {
            noteOtherBranches(entries);
        }
    }

private:
    /// One for each name; a name in a macro that runs twice stands for two storages.
    std::vector<NewEntry> nameEntries() {
        std::vector<NewEntry> entries;
        std::set<const Binding*> seen;
        std::set<StorageId> nameless;
        for (const auto& pending : task_.pending) {
            const Binding* binding = bestBinding(context_.map, pending.first);
            if (!binding || !isSteady(*binding)) {
                nameless.insert(pending.first);
                continue;
            }
            if (!seen.insert(binding).second) {
                continue;
            }
            if (std::ranges::all_of(binding->storages, [&](StorageId other) {
                    const auto found = task_.pending.find(other);
                    return found != task_.pending.end() && found->second == pending.second &&
                           bestBinding(context_.map, other) == binding;
                })) {
                addEntry(pending.first, pending.second, entries);
            } else {
                refuseShared(*binding);
            }
        }
        refuseNameless(nameless);
        return entries;
    }

    void addEntry(StorageId storage, const std::string& value, std::vector<NewEntry>& entries) {
        const Binding& binding = *context_.places.bindingFor(storage, task_.origins[storage]);
        const Storage& buffer = context_.kernel.storages[storage];
        if (const auto sparing = context_.sparing.conditionAt(*binding.statement)) {
            entries.push_back({&context_.places.under(*sparing, binding), buffer.pool, value, &binding, *sparing});
        } else {
            context_.result.obstacles.push_back(translated("No value on line {} tells this use of {} from the others.",
                                                           binding.statement->line, buffer.name));
        }
    }

    /// Where a second call is not known to work, puts the entry on top of the map of one that is there.
    bool overlay(const NewEntry& entry) {
        for (int index = 0; !context_.calls.mergesMaps && index < std::ssize(context_.map.calls); ++index) {
            const MapCall& call = context_.map.calls[index];
            if (call.node && call.subject == task_.subject && mapArgument(*call.node) && !call.opaque &&
                !task_.discarded.contains(index) && !task_.silenced.contains(index) &&
                call.runs == entry.binding->runs && context_.places.fits(*entry.unspared, *call.node->statement())) {
                task_.extended.insert(index);
                task_.adjustments[index].push_back({entry.binding->key, entry.value, entry.sparing});
                return true;
            }
        }
        return false;
    }

    void refuseShared(const Binding& binding) {
        std::set<StorageId> storages(binding.storages.begin(), binding.storages.end());
        storages.erase(kNoStorage);
        context_.result.obstacles.push_back(translated(
            "Line {} runs {} times, so its name `{}` stands for {} alike, and one entry there cannot give each its own "
            "{}. Keep each buffer in a variable or a list of the kernel's.",
            binding.statement->line, binding.runs, binding.key, namesOf(context_.kernel, storages), task_.noun()));
    }

    void refuseNameless(const std::set<StorageId>& storages) {
        if (!storages.empty()) {
            SourcePos where = context_.kernel.storages[*storages.begin()].where;
            context_.result.obstacles.push_back(translated(
                "No {} can be written for {}: this file has no name for what is allocated {}. Keep the buffer in a "
                "variable or a list of the kernel's.",
                task_.noun(), namesOf(context_.kernel, storages),
                where.file.empty() ? Message("on line {}", where.line) : Message("at {}", formatPosition(where))));
        }
    }

    bool mayExtend(const Node& dict, const MapCall& call) {
        return call.node->contains(dict) ||
               (context_.options.form == WriteForm::Direct && context_.usage.servesOnlyLayout(dict));
    }

    std::vector<Opening> findOpenings() {
        std::vector<Opening> openings;
        for (int index = 0; index < std::ssize(context_.map.calls); ++index) {
            const MapCall& call = context_.map.calls[index];
            const Node* map = call.node && call.subject == task_.subject ? mapArgument(*call.node) : nullptr;
            if (!map || call.node->parent->kind != Kind::Expr || task_.silenced.contains(index)) {
                continue;
            }
            if (const Node* definition = definitionOf(context_, *map)) {
                map = definition->value;
            }
            if (task_.discarded.contains(index)) {
                openings.push_back({index});
            } else if (map->kind == Kind::Dict && mayExtend(*map, call)) {
                openings.push_back({index, map});
                for (const int number : call.entries) {
                    const MapEntry& entry = context_.map.entries[number];
                    if (entry.site == map && entry.storage != kNoStorage && !task_.gone.contains(number)) {
                        openings.back().lastOfPool[context_.kernel.storages[entry.storage].pool] =
                            indexIn(map->items, *entry.handle);
                    }
                }
            }
        }
        return openings;
    }

    bool takes(const Opening& opening, const NewEntry& entry) {
        const MapCall& call = context_.map.calls[opening.call];
        const CallNames& calls = context_.calls;
        if (call.function == calls.onePoolFunction && entry.pool != context_.kernel.findPool(calls.onePool)) {
            return false;
        }
        // A call under `if offsets:` runs whenever there is an entry.
        const Node* statement = call.node->statement();
        const Node* test = statement->parent->kind == Kind::If ? statement->parent->test : nullptr;
        if (opening.dict && test && test->source() == mapArgument(*call.node)->source()) {
            statement = statement->parent;
        }
        return call.runs == entry.binding->runs && context_.places.fits(*entry.binding, *statement) &&
               (!opening.dict || context_.places.fits(*entry.binding, *opening.dict->statement()));
    }

    /// One that is being replaced, or else the first that has buffers of the same pool, or else the first.
    Opening* choose(std::vector<Opening>& openings, const NewEntry& entry) {
        const auto rank = [&](const Opening& opening) {
            return std::tuple(opening.dict == nullptr, opening.lastOfPool.contains(entry.pool));
        };
        Opening* best = nullptr;
        for (Opening& opening : openings) {
            if ((!best || rank(opening) > rank(*best)) && takes(opening, entry)) {
                best = &opening;
            }
        }
        return best;
    }

    void extend(Opening& opening, const NewEntry& entry) {
        task_.extended.insert(opening.call);
        if (!opening.dict) {
            opening.replacement.push_back(entry.text());
            return;
        }
        const auto last = opening.lastOfPool.find(entry.pool);
        context_.editor.addItem(
            *opening.dict,
            {entry.text(), last == opening.lastOfPool.end() ? std::nullopt : std::optional(last->second)});
    }

    /// As few calls as the names allow, for entries of one block and one condition. `alone` says that there are no
    /// others.
    void addCalls(std::vector<NewEntry> entries, bool alone) {
        std::ranges::stable_sort(entries, {}, [](const NewEntry& entry) { return entry.binding->statement->begin; });
        for (auto next = entries.begin(); next != entries.end();) {
            const Binding& first = *next->binding;
            const Node* from = first.statement;
            const Node* to = &context_.places.lastValid(first);
            std::vector<std::string> texts;
            for (; next != entries.end() && next->binding->statement->begin <= to->begin; ++next) {
                from = next->binding->statement;
                to = std::ranges::min(to, &context_.places.lastValid(*next->binding), {}, &Node::begin);
                texts.push_back(next->text());
            }
            const Node& anchor = anchorFor(*from, *to);
            const bool inBlock = alone && texts.size() == entries.size() && getsOwnBlock(anchor);
            std::string call = mapCallText(anchor, callee(), texts, inBlock);
            if (inBlock) {
                call = ownBlockText(modulePrefix(context_.map), call, indentStep(anchor), quoteOf(*anchor.tree));
                for (TextEdit& import : importsForOwnBlock(context_.map)) {
                    context_.editor.insert(import.begin, std::move(import.replacement));
                }
            }
            context_.editor.addStatement(anchor, call, first.guard);
        }
    }

    /// Only where the calls of any later write can join it.
    bool getsOwnBlock(const Node& anchor) const {
        const auto isBeside = [&](const Binding& binding) {
            return binding.statement->parent == anchor.parent || &functionOf(*binding.statement) != &functionOf(anchor);
        };
        const bool hasMap =
            std::ranges::count(context_.map.calls, task_.subject, &MapCall::subject) > 0 ||
            anchor.parent->any([&](const Node& node) { return subjectOf(node.calleeName()).has_value(); });
        return context_.calls.ownBlock && !hasMap && isLaunchBlock(*anchor.parent) &&
               startsLine(anchor.tree->text, blockOf(anchor).front()->begin) &&
               std::ranges::all_of(context_.map.bindings, isBeside);
    }

    const Node& anchorFor(const Node& from, const Node& to) {
        const Node& anchor = context_.places.anchor(task_.subject, from, to);
        const Node*& counts = context_.anchors[blockOf(from).front()];
        if (task_.subject == AnnotationKind::Versions) {
            counts = &anchor;
        }
        return counts && counts->begin >= from.begin && counts->begin <= to.begin ? *counts : anchor;
    }

    const std::string& callee() {
        if (!callee_.empty()) {
            return callee_;
        }
        const CallNames& calls = context_.calls;
        const bool offsets = task_.subject == AnnotationKind::Offsets;
        const std::string function = offsets ? calls.offsetsFunction() : calls.versionsFunction;
        const std::string prefix = modulePrefix(context_.map);
        if (const Node* last = prefix.empty() ? importLacking(*context_.map.tree, function) : nullptr) {
            context_.editor.insert(last->end, ", " + function);
        }
        if (offsets && std::ranges::count(context_.map.calls, calls.onePoolFunction, &MapCall::function) > 0) {
            context_.result.notes.push_back(
                translated("This adds {} beside {}. No one TileLang has both.", function, calls.onePoolFunction));
        }
        return callee_ = prefix + function;
    }

    /// An entry for the same name in a call that did not run would meet the new one at other parameter values.
    void noteOtherBranches(const std::vector<NewEntry>& entries) {
        for (const Node& node : context_.map.tree->nodes) {
            if (subjectOf(node.calleeName()) != task_.subject ||
                std::ranges::count(context_.map.calls, &node, &MapCall::node) > 0) {
                continue;
            }
            const Node* map = mapArgument(node);
            for (const Node* key : map && map->kind == Kind::Dict ? map->keys : py::Nodes()) {
                if (key && std::ranges::any_of(entries, [&](const NewEntry& entry) {
                        return entry.binding->key == key->source() &&
                               blockOf(*entry.binding->statement).back()->end >= node.end &&
                               entry.binding->statement->end <= node.begin;
                    })) {
                    context_.result.notes.push_back(
                        translated("Line {} does not run with these values. Where it does, it gives {} a second {}.",
                                   key->line, key->source(), task_.noun()));
                }
            }
        }
    }

    RewriteContext& context_;
    Task& task_;
    std::string callee_;
};

}  // namespace

void addEntries(RewriteContext& context, Task& task) {
    EntryAdder(context, task).run();
}

}  // namespace tileplan::annotations
