#include "planner_core/project/layout_change.h"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/project/calls.h"

namespace tileplan {
namespace {

bool mayHideBuffers(const Diagnostic& problem) {
    constexpr Code kCodes[] = {Code::UnknownValue, Code::UnreadCode, Code::MissingHeader, Code::MissingSource,
                               Code::MissingKernel};
    return problem.severity == Severity::Doubt && std::ranges::count(kCodes, problem.code) > 0;
}

/// Another call has a record of its own, and the compiler's output is for one side only.
bool isAboutOtherThings(Code code) {
    return isAboutCalls(code) || code == Code::DiffersFromCompiler;
}

std::string keyOf(const Kernel& kernel, const Diagnostic& problem) {
    std::vector<std::string> names(problem.storages.size());
    std::ranges::transform(problem.storages, names.begin(), [&](StorageId id) { return kernel.storages[id].name; });
    std::ranges::sort(names);
    return fmt::format("{} {} {}", entryOf(problem.code).name, static_cast<int>(problem.severity), join(names, " "));
}

void addProblemChanges(const LayoutRecord& before, const LayoutRecord& after, LayoutChange& change) {
    std::multiset<std::string_view> old;
    for (const RecordedProblem& problem : before.problems) {
        old.insert(problem.key);
    }
    for (const RecordedProblem& problem : after.problems) {
        if (old.extract(problem.key).empty()) {
            change.newProblems.push_back(problem.message);
        }
    }
    change.goneProblems = static_cast<int>(old.size());
}

std::optional<BufferChange::Kind> changeOf(const BufferPlace& before, const BufferPlace& after) {
    if (before.dropped != after.dropped || before.bytes != after.bytes || before.versions != after.versions ||
        (!after.bytes && before.shape != after.shape)) {
        return BufferChange::Kind::Resized;
    }
    if (before.pool != after.pool || before.offset != after.offset || before.secondOffset != after.secondOffset) {
        return BufferChange::Kind::Moved;
    }
    return std::nullopt;
}

std::vector<PoolChange> poolChangesOf(const LayoutRecord& before, const LayoutRecord& after) {
    std::vector<PoolChange> pools;
    pools.reserve(after.pools.size());
    for (const PoolUse& use : after.pools) {
        pools.push_back({use.pool, std::nullopt, use});
    }
    for (const PoolUse& use : before.pools) {
        const auto found = std::ranges::find(pools, use.pool, &PoolChange::name);
        (found == pools.end() ? pools.emplace_back(PoolChange{use.pool}) : *found).before = use;
    }
    return pools;
}

std::vector<BufferChange> bufferChangesOf(const LayoutRecord& before, const LayoutRecord& after) {
    std::map<std::string_view, const BufferPlace*> old;
    for (const BufferPlace& place : before.buffers) {
        old[place.name] = &place;
    }
    std::vector<BufferChange> changes;
    for (const BufferPlace& place : after.buffers) {
        if (const auto known = old.extract(place.name); !known) {
            changes.push_back({BufferChange::Kind::Added, std::nullopt, place});
        } else if (const auto kind = changeOf(*known.mapped(), place)) {
            changes.push_back({*kind, *known.mapped(), place});
        }
    }
    for (const auto& [name, place] : old) {
        changes.push_back({BufferChange::Kind::Removed, *place, std::nullopt});
    }
    return changes;
}

}  // namespace

LayoutRecord recordOf(const Kernel& kernel, const Outcome& outcome) {
    LayoutRecord record{kernel.name, kernel.call, standingOf(outcome), usesOf(kernel, outcome)};
    if (const auto doubt = std::ranges::find_if(outcome.diagnostics, mayHideBuffers);
        doubt != outcome.diagnostics.end()) {
        record.gap = doubt->message;
    }
    record.target = kernel.target;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (problem.severity != Severity::Hint && !isAboutOtherThings(problem.code)) {
            record.problems.push_back({keyOf(kernel, problem), problem.message});
        }
    }
    for (const Block& block : outcome.blocks) {
        const Storage& storage = kernel.storages[block.storage];
        if (&block != outcome.blockOf(block.storage)) {
            record.buffers.back().secondOffset = block.offset;
            continue;
        }
        record.buffers.push_back({.name = storage.name,
                                  .pool = kernel.pools[storage.pool].name,
                                  .offset = block.offset,
                                  .bytes = block.bytes,
                                  .versions = block.versions,
                                  .exact = block.exact,
                                  .dropped = block.dropped,
                                  .shape = formatShape(storage.shape) + " " + storage.dtype});
        if (!block.bytes && !block.dropped && record.gap.empty()) {
            record.gap = Message("the size of {} is not known", storage.name);
        }
    }
    return record;
}

std::optional<Bytes> PoolChange::growth() const {
    const PoolUse old = before.value_or(PoolUse());
    const PoolUse now = after.value_or(PoolUse());
    return old.lacksSizes || now.lacksSizes ? std::nullopt : std::optional(now.used - old.used);
}

bool PoolChange::differs() const {
    const auto figures = [](const std::optional<PoolUse>& use) {
        return use ? std::pair(use->used, use->capacity) : std::pair<Bytes, Bytes>();
    };
    return figures(before) != figures(after);
}

bool LayoutChange::differs() const {
    return before != after || !buffers.empty() || targets || !newProblems.empty() || goneProblems > 0 ||
           std::ranges::any_of(pools, &PoolChange::differs);
}

LayoutChange changeBetween(const LayoutRecord* before, const LayoutRecord* after) {
    const LayoutRecord none;
    const LayoutRecord& old = before != nullptr ? *before : none;
    const LayoutRecord& now = after != nullptr ? *after : none;
    LayoutChange change{.kernel = (after != nullptr ? now : old).kernel,
                        .before = before != nullptr ? std::optional(old.standing) : std::nullopt,
                        .after = after != nullptr ? std::optional(now.standing) : std::nullopt,
                        .pools = poolChangesOf(old, now),
                        .buffers = bufferChangesOf(old, now),
                        .gap = now.gap.empty() ? old.gap : now.gap};
    addProblemChanges(old, now, change);
    if (!old.target.empty() && !now.target.empty() && old.target != now.target) {
        change.targets = {old.target, now.target};
    }
    std::ranges::stable_sort(change.buffers, {}, [&](const BufferChange& one) {
        return std::pair(std::ranges::find(change.pools, one.latest().pool, &PoolChange::name),
                         one.latest().offset.value_or(kMaxBytes));
    });
    return change;
}

Phrase changeName(BufferChange::Kind kind) {
    constexpr Phrase kNames[] = {"added", "removed", "resized", "moved"};
    return kNames[static_cast<int>(kind)];
}

std::string summariseChanges(const LayoutChange& change) {
    using enum BufferChange::Kind;
    constexpr Pattern<std::string> kCounts[] = {"{} added", "{} removed", "{} resized", "{} moved"};
    std::vector<Message> parts;
    for (const BufferChange::Kind kind : {Added, Removed, Resized, Moved}) {
        if (const auto count = std::ranges::count(change.buffers, kind, &BufferChange::kind); count > 0) {
            parts.emplace_back(kCounts[static_cast<int>(kind)], formatGrouped(count));
        }
    }
    return listOf(parts).shown();
}

}  // namespace tileplan
