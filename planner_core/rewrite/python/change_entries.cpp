#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "planner_core/frontend/python_kernel/annotations/statements.h"
#include "planner_core/rewrite/python/presence.h"
#include "planner_core/rewrite/python/rewrite_context.h"
#include "planner_core/rewrite/python/safe_edits.h"

namespace tileplan::annotations {
namespace {

using py::Node;
using Kind = py::NodeKind;
using Indices = std::vector<int>;

/// Made of dict displays alone, so that each entry that it brings stands within it.
bool isDisplayed(const Node& map) {
    if (map.kind == Kind::IfExp || map.kind == Kind::BinOp) {
        return isDisplayed(*map.value) && isDisplayed(*map.other);
    }
    return map.kind == Kind::Dict && std::ranges::count(map.keys, nullptr) == 0;
}

/// An expression as a note quotes it.
std::string quoted(const Node& expression) {
    constexpr std::size_t kLongest = 60;
    const std::string_view source = expression.source();
    return expression.line == expression.endLine && source.size() <= kLongest ? fmt::format("`{}`", source)
                                                                              : translated("the expression");
}

class EntryChanger {
public:
    EntryChanger(RewriteContext& context, Task& task) : context_(context), task_(task), entries_(context.map.entries) {
        for (int index = 0; index < std::ssize(entries_); ++index) {
            if (context.map.calls[entries_[index].call].subject == task.subject) {
                byValue_[entries_[index].value].push_back(index);
                byHandle_[entries_[index].handle].push_back(index);
            }
        }
    }

    void run() {
        std::map<int, Indices> computed;
        for (const auto& [index, entryEdit] : task_.entryEdits.changed()) {
            if (!isPlain(index) || !canEditInPlace(context_, entries_[index], entryEdit) ||
                losesEffect(entries_[index].call)) {
                computed[entries_[index].call].push_back(index);
            }
        }
        std::set<int> done;
        for (const auto& [call, indices] : computed) {
            changeComputed(call, indices);
            done.insert(indices.begin(), indices.end());
        }
        std::set<const Node*> replaced;
        for (const auto& [index, entryEdit] : task_.entryEdits.changed()) {
            if (task_.gone.contains(index) || done.contains(index)) {
                continue;
            }
            if (entryEdit.kind == EntryEdit::Kind::Remove) {
                context_.editor.remove(*entries_[index].handle);
                task_.gone.insert(index);
            } else if (replaced.insert(entryEdit.target).second) {
                replace(entries_[index], entryEdit);
            }
        }
        noteReplaced();
        for (const StorageId storage : task_.entryEdits.missing()) {
            task_.pending[storage] = task_.entryEdits.valueFor(storage);
        }
    }

private:
    /// Whether its text can be edited where it stands: every entry that the text makes wants the same.
    bool isPlain(int index) {
        const EntryEdit& entryEdit = task_.entryEdits.of(index);
        const bool sets = entryEdit.kind == EntryEdit::Kind::Set;
        const Node* node = sets ? entries_[index].value : entries_[index].handle;
        const auto [known, isNew] = plain_.try_emplace(node, false);
        if (isNew && node) {
            known->second = std::ranges::all_of((sets ? byValue_ : byHandle_)[node],
                                                [&](int other) { return task_.entryEdits.of(other) == entryEdit; });
        }
        return known->second;
    }

    /// Whether the call would go with its last entry, though computing its map does more than that.
    bool losesEffect(int index) {
        const MapCall& call = context_.map.calls[index];
        const Node* argument = call.node ? mapArgument(*call.node) : nullptr;
        const auto goes = [&](int entry) { return task_.entryEdits.of(entry).kind == EntryEdit::Kind::Remove; };
        return argument && !context_.usage.isPure(*argument) && std::ranges::all_of(call.entries, goes);
    }

    void replace(const MapEntry& entry, const EntryEdit& entryEdit) {
        const Node& old = *entryEdit.target;
        const std::string condition = *context_.sparing.conditionAt(old);
        if (!context_.usage.isPure(old) || (context_.options.form != WriteForm::Direct && !isArithmetic(old))) {
            context_.editor.insert(old.begin, "(");
            context_.editor.insert(old.end, fmt::format(", {})[{}]", entryEdit.text,
                                                        condition.empty() ? "1" : "1 if " + condition + " else 0"));
            replaced_.push_back(translated("{} on line {} is still evaluated, but {} is now the {} of {}.", quoted(old),
                                           old.line, entryEdit.text, task_.noun(),
                                           context_.kernel.storages[entry.storage].name));
        } else if (condition.empty()) {
            if (holdsKind(old, Kind::Name) && !entry.modeOnly) {
                replaced_.push_back(translated("The {} of {} is computed, by {} on line {}; {} replaces that.",
                                               task_.noun(), context_.kernel.storages[entry.storage].name, quoted(old),
                                               old.line,
                                               context_.options.symbolic ? translated("a new one") : entryEdit.text));
            }
            context_.editor.replace(old, entryEdit.text);
        } else if (old.kind == Kind::IfExp && old.test->source() == condition) {
            context_.editor.replace(*old.value, entryEdit.text);
        } else {
            context_.editor.insert(old.begin, fmt::format("{} if {} else ", entryEdit.text, condition));
        }
    }

    void noteReplaced() {
        constexpr std::size_t kMostNotes = 5;
        if (replaced_.size() > kMostNotes) {
            const std::size_t rest = replaced_.size() - (kMostNotes - 1);
            replaced_.resize(kMostNotes - 1);
            replaced_.push_back(translated("The same holds for {} more computed {}s.", rest, task_.noun()));
        }
        std::ranges::move(replaced_, std::back_inserter(context_.result.notes));
    }

    std::set<StorageId> storagesOf(const Indices& indices) const {
        std::set<StorageId> storages;
        for (const int index : indices) {
            storages.insert(entries_[index].storage);
        }
        storages.erase(kNoStorage);
        return storages;
    }

    /// For entries of one call that cannot be edited where they stand.
    void changeComputed(int index, const Indices& indices) {
        const MapCall& call = context_.map.calls[index];
        const bool removable = !losesEffect(index) && std::ranges::all_of(indices, [&](int one) {
            return canTakeAway(context_, entries_[one]);
        });
        const bool adjusts = context_.options.form != WriteForm::Direct || !removable || isWorthKeeping(call, indices);
        const std::string names = namesOf(context_.kernel, storagesOf(indices));
        const bool conditional = context_.options.form == WriteForm::Conditional;
        if (adjusts && planAdjustments(context_, task_, index, indices)) {
            context_.result.notes.push_back(
                removable
                    ? translated("The map of line {} stays as it is. The call takes it with a change for {}; the "
                                 "others stay computed.",
                                 call.where.line, names)
                    : translated("The map of line {} stays as it is, since other code reads it or computing it has an "
                                 "effect. The call takes it with a change for {}; the others stay computed.",
                                 call.where.line, names));
        } else if (removable && !conditional) {
            std::ranges::for_each(indices, [&](int one) { dissolve(one); });
        } else if (call.node && mapArgument(*call.node) && !call.opaque && !conditional) {
            context_.editor.replaceAround(*call.node, *mapArgument(*call.node), "(", ")");
            task_.silenced.insert(index);
            giveUp(call.entries, call.where.line);
        } else {
            context_.result.obstacles.push_back(
                translated("The {} of {} cannot be changed at {} without changing what else that code does.",
                           task_.noun(), names, formatPosition(call.where)));
        }
    }

    /// Whether the map has more to give: entries that follow the parameters, or buffers that only some values have.
    bool isWorthKeeping(const MapCall& call, const Indices& indices) {
        const auto varies = [&](int index) {
            const StorageId storage = entries_[index].storage;
            const Binding* binding = storage == kNoStorage ? nullptr : bestBinding(context_.map, storage);
            return binding && !presenceTest(*binding, context_.usage).empty();
        };
        const auto stays = [&](int index) {
            return task_.entryEdits.of(index).kind == EntryEdit::Kind::Keep &&
                   entries_[index].site == entries_[indices[0]].site;
        };
        const auto isSet = [&](int index) { return task_.entryEdits.of(index).kind == EntryEdit::Kind::Set; };
        const bool overrules = context_.calls.mergesMaps && call.runs == 1 && std::ranges::all_of(indices, isSet) &&
                               std::ranges::any_of(call.entries, stays);
        return overrules || call.opaque || std::ranges::any_of(indices, varies);
    }

    /// The `**` items of `dict` that may have brought the entry.
    static std::vector<const Node*> splatsFor(const Node& dict, const MapEntry& entry) {
        std::vector<const Node*> splats;
        for (std::size_t item = 0; item < dict.items.size(); ++item) {
            if (!dict.keys[item] && entry.site && dict.items[item]->contains(*entry.site)) {
                return {dict.items[item]};
            }
            if (!dict.keys[item] && !isDisplayed(*dict.items[item])) {
                splats.push_back(dict.items[item]);
            }
        }
        return splats;
    }

    /// Takes away the least text that rids the source of the entry. Whatever else that text stated becomes pending.
    void dissolve(int index) {
        const MapEntry& entry = entries_[index];
        const MapCall& call = context_.map.calls[entry.call];
        const Node* argument = call.node ? mapArgument(*call.node) : nullptr;
        if (task_.gone.contains(index)) {
            return;
        }
        if (entry.handle) {
            context_.editor.remove(*entry.handle);
            giveUp(byHandle_[entry.handle], entry.handle->line);
        } else if (!argument) {
            context_.result.obstacles.push_back(
                translated("The {} of {} is set at {}, which cannot be edited from here.", task_.noun(),
                           context_.kernel.storages[entry.storage].name, formatPosition(call.where)));
        } else if (call.opaque) {
            context_.result.obstacles.push_back(translated(
                "The {} of {} comes from the map on line {}, which cannot be replaced since part of it is unknown.",
                task_.noun(), context_.kernel.storages[entry.storage].name, call.where.line));
        } else if (argument->kind == Kind::Dict) {
            dissolveSplats(*argument, call, splatsFor(*argument, entry));
        } else {
            task_.discarded.insert(entry.call);
            giveUp(call.entries, call.where.line);
        }
    }

    void dissolveSplats(const Node& dict, const MapCall& call, const std::vector<const Node*>& splats) {
        Indices brought;
        std::ranges::copy_if(call.entries, std::back_inserter(brought), [&](int index) {
            const std::vector<const Node*> own =
                entries_[index].site == &dict ? std::vector<const Node*>() : splatsFor(dict, entries_[index]);
            return std::ranges::find_first_of(own, splats) != own.end();
        });
        for (const Node* splat : splats) {
            context_.editor.remove(*splat);
        }
        giveUp(brought, call.where.line);
    }

    void giveUp(const Indices& indices, int line) {
        for (const int index : indices) {
            task_.gone.insert(index);
            const MapEntry& entry = entries_[index];
            const EntryEdit::Kind kind = task_.entryEdits.of(index).kind;
            if (kind == EntryEdit::Kind::Remove) {
                continue;
            }
            const StorageId holder = entry.storage == kNoStorage ? kNoStorage : task_.entryEdits.holderOf(entry);
            const std::string value = holder == kNoStorage ? "" : task_.entryEdits.valueFor(holder);
            if (value.empty()) {
                context_.result.obstacles.push_back(translated(
                    "The computed {}s on line {} would have to be spelled out, but one of them is unknown or invalid.",
                    task_.noun(), line));
                return;
            }
            task_.origins[holder] = context_.map.calls[entry.call].node;
            task_.pending[holder] = kind == EntryEdit::Kind::Keep && isConstant(entry) ? entry.value->source() : value;
        }
        context_.result.notes.push_back(translated(
            "The {0}s of {1} are computed on line {2}. That gives way to a fixed {0} for each buffer that keeps one.",
            task_.noun(), namesOf(context_.kernel, storagesOf(indices)), line));
    }

    /// Whether its value is a name, such as `num_stages`, that means the same wherever the buffer's entry goes.
    bool isConstant(const MapEntry& entry) {
        const Binding* binding = bestBinding(context_.map, entry.storage);
        if (!entry.value || entry.value->kind != Kind::Name || !binding || !entry.site) {
            return false;
        }
        const Node& function = functionOf(*entry.value);
        const std::string_view name = entry.value->name.text;
        const bool looped = entry.site->kind == Kind::DictComp && usesOf(*entry.site, name).size() > 1;
        return !looped && &function == &functionOf(*binding->statement) &&
               context_.places.assignments(function, name).empty();
    }

    RewriteContext& context_;
    Task& task_;
    const std::vector<MapEntry>& entries_;
    std::unordered_map<const Node*, Indices> byValue_;
    std::unordered_map<const Node*, Indices> byHandle_;
    std::unordered_map<const Node*, bool> plain_;
    std::vector<std::string> replaced_;
};

}  // namespace

void changeEntries(RewriteContext& context, Task& task) {
    EntryChanger(context, task).run();
}

}  // namespace tileplan::annotations
