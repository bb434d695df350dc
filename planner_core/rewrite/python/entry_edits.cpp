#include "planner_core/rewrite/python/entry_edits.h"

#include <algorithm>

#include <fmt/format.h>

#include "planner_core/rewrite/python/code.h"

namespace tileplan::annotations {

bool differs(const Choice& source, const Choice& plan, AnnotationKind subject) {
    return subject == AnnotationKind::Offsets
               ? source.offset != plan.offset || source.offsetState != plan.offsetState
               : source.versions != plan.versions || source.versionsState != plan.versionsState;
}

EntryEdits::EntryEdits(const Kernel& kernel, const AnnotationMap& map, const Plan& plan, AnnotationKind subject)
    : kernel_(kernel),
      map_(map),
      plan_(plan),
      subject_(subject),
      style_(numberStyleOf(map)),
      quote_(quoteOf(*map.tree)) {
    std::vector<std::vector<int>> entriesOf(kernel.storages.size());
    for (int index = 0; index < std::ssize(map.entries); ++index) {
        const MapEntry& entry = map.entries[index];
        if (entry.storage != kNoStorage && map.calls[entry.call].subject == subject) {
            entriesOf[holderOf(entry)].push_back(index);
        }
    }
    for (StorageId storage = 0; storage < std::ssize(entriesOf); ++storage) {
        if (!differs(kernel.sourcePlan.choices[storage], plan.choices[storage], subject)) {
            continue;
        }
        if (entriesOf[storage].empty()) {
            if (!valueFor(storage).empty()) {
                missing_.push_back(storage);
            }
        } else if (subject == AnnotationKind::Offsets) {
            planOffset(storage, entriesOf[storage]);
        } else {
            planVersions(storage, entriesOf[storage]);
        }
    }
}

const EntryEdit& EntryEdits::of(int entry) const {
    const auto found = changed_.find(entry);
    return found == changed_.end() ? keep_ : found->second;
}

StorageId EntryEdits::holderOf(const MapEntry& entry) const {
    const StorageId tile =
        subject_ == AnnotationKind::Versions ? kernel_.storages[entry.storage].scale.tile : kNoStorage;
    return tile == kNoStorage ? entry.storage : tile;
}

std::string EntryEdits::valueFor(StorageId storage) const {
    const Choice& choice = plan_.choices[storage];
    if (subject_ == AnnotationKind::Offsets) {
        return choice.offset ? style_.spell(*choice.offset) : "";
    }
    return versionsValue(kernel_.storages[storage], choice.versions, kernel_.storages[storage].entries.versionMode,
                         quote_);
}

void EntryEdits::planOffset(StorageId storage, const std::vector<int>& entries) {
    for (const int index : entries) {
        changed_[index] = {EntryEdit::Kind::Remove};
    }
    const std::optional<Bytes> offset = plan_.choices[storage].offset;
    if (!offset) {
        return;
    }
    const auto right = std::ranges::find(entries, offset, [&](int index) { return map_.entries[index].number; });
    if (right != entries.end()) {
        changed_.erase(*right);
        return;
    }
    const MapEntry& first = map_.entries[entries.front()];
    const std::optional<NumberStyle> own = numberStyleOf(first);
    const bool plain = !own || (own->form == NumberStyle::Form::Decimal && first.number.value_or(0) % kKiB != 0);
    const bool fileWide = plain || (own->form == NumberStyle::Form::Hex && style_.form == own->form);
    changed_[entries.front()] = {EntryEdit::Kind::Set, first.value, (fileWide ? style_ : *own).spell(*offset)};
}

void EntryEdits::planVersions(StorageId storage, const std::vector<int>& entries) {
    const auto entry = [&](int index) -> const MapEntry& { return map_.entries[index]; };
    const bool sound = kernel_.sourcePlan.choices[storage].versionsState == EntryState::Sound;
    const bool counted = std::ranges::any_of(entries, [&](int index) { return !entry(index).modeOnly; });
    const auto withMode = std::ranges::find_if(entries, [&](int index) { return !entry(index).mode.empty(); });
    const bool hasMode = withMode != entries.end();
    // Entries that the compiler merges stay as they are, but for their counts. Of those that it refuses, one stays.
    const int chosen = hasMode ? *withMode : entries.front();
    for (const int index : entries) {
        if (!sound && index != chosen) {
            changed_[index] = {EntryEdit::Kind::Remove};
        } else if (!sound || !entry(index).modeOnly || (!counted && index == chosen)) {
            const EntryEdit entryEdit = recount(storage, entry(index), sound && hasMode && entry(index).mode.empty());
            if (entryEdit.kind != EntryEdit::Kind::Keep) {
                changed_[index] = entryEdit;
            }
        }
    }
}

EntryEdit EntryEdits::recount(StorageId storage, const MapEntry& entry, bool modeElsewhere) const {
    const std::optional<int> count = plan_.choices[storage].versions;
    const std::string text = versionsValue(kernel_.storages[storage], count, entry.mode, quote_);
    if (!count && (text.empty() || entry.mode == "auto")) {
        return {EntryEdit::Kind::Remove};
    }
    const py::Node* value = entry.value;
    const bool keepsMode = !entry.mode.empty() && text.find(quote_ + entry.mode + quote_) != std::string::npos;
    const bool isPair =
        value && value->items.size() == 2 && (value->kind == py::NodeKind::Tuple || value->kind == py::NodeKind::List);
    if (count && entry.number == *count && (keepsMode || (entry.mode.empty() && !isPair))) {
        return {};
    }
    if (count && keepsMode && isPair) {
        return {EntryEdit::Kind::Set, value->items[0], std::to_string(*count)};
    }
    if (count && keepsMode && value && entry.modeOnly) {
        return {EntryEdit::Kind::Set, value, fmt::format("({}, {})", *count, value->source())};
    }
    return {EntryEdit::Kind::Set, value, count && modeElsewhere ? std::to_string(*count) : text};
}

}  // namespace tileplan::annotations
