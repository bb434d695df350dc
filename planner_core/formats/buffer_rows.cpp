#include "planner_core/formats/buffer_rows.h"

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/formats/text_table.h"
#include "planner_core/hardware/scale_memory.h"
#include "planner_core/placement/policy.h"
#include "planner_core/placement/pool_use.h"
#include "planner_core/placement/standing.h"
#include "planner_core/project/comparison_wording.h"

namespace tileplan {

namespace {

std::string rangeOf(const Block& block, const PoolOutcome& pool) {
    if (block.dropped) {
        return translated("unused");
    }
    if (const auto range = block.range()) {
        return (block.exact ? "" : "~") + formatRange(*range);
    }
    if (block.offset) {
        return fmt::format("[{}, ?)", formatHex(*block.offset));
    }
    return block.bytes && !block.pinned && pool.placed && (block.exact || block.broken || block.openCount)
               ? translated("no room")
               : "?";
}

std::string notesOf(const Kernel& kernel, const Block& block) {
    const Storage& storage = kernel.storages[block.storage];
    std::vector<Message> notes;
    const auto note = [&](Message text) { notes.push_back(std::move(text)); };
    if (block.pinned) {
        note(Message("pinned"));
    }
    if (block.space != Space::Common) {
        note(Message::verbatim(block.space == Space::V0 ? "V0" : "V1"));
    }
    if (kernel.phases.size() > 1) {
        note(kernel.phases[storage.address.phase]);
    }
    if (storage.hidden) {
        note({"scratch of {}", storage.hiddenReason});
    }
    if (!storage.footprint.padding.empty()) {
        note(storage.footprint.padding);
    }
    if (storage.scale.handle != kNoStorage && block.offset) {
        note(Message("{} at {}", kernel.storages[storage.scale.handle].name,
                     formatHex(*block.offset / kScaleAddressDivisor)));
    }
    return joinedBy("{}, {}", notes).shown();
}

}  // namespace

std::vector<BufferRow> bufferRows(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    std::vector<int> order = outcome.pools[pool].blocks;
    std::ranges::stable_sort(order, {}, [&](int index) { return outcome.blocks[index].offset.value_or(INT64_MAX); });
    std::vector<BufferRow> rows;
    for (const int index : order) {
        const Block& block = outcome.blocks[index];
        const Storage& storage = kernel.storages[block.storage];
        rows.push_back({.block = &block,
                        .name = storage.name,
                        .shape = formatShape(storage.shape) + " " + (storage.dtype.empty() ? "?" : storage.dtype),
                        .versions = (block.openCount ? "≤" : "") + std::to_string(block.versions),
                        .size = block.bytes ? formatSize(*block.bytes) : "?",
                        .range = rangeOf(block, outcome.pools[pool]),
                        .notes = notesOf(kernel, block)});
    }
    return rows;
}

std::vector<std::vector<std::string>> differenceRows(const Kernel& kernel, const Comparison& comparison) {
    std::vector<std::vector<std::string>> rows;
    for (const bool isEstimate : {false, true}) {
        for (const Difference& one : isEstimate ? comparison.estimates : comparison.differences) {
            rows.push_back({one.pool == kNoPool ? "-" : kernel.pools[one.pool].name, one.name.empty() ? "-" : one.name,
                            translated(fieldName(one.field)), formatValue(one.field, one.ours).shown(),
                            formatValue(one.field, one.theirs).shown(),
                            isEstimate ? translated("estimate") : translated("differs")});
        }
    }
    if (!rows.empty()) {
        rows.insert(rows.begin(), headingsOf({"pool", "buffer", "field", "tileplan", "compiler", ""}));
    }
    return rows;
}

std::string summarisePool(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    const std::string note = kernel.policy->describePool(kernel, outcome, pool);
    const PoolUse use = useOf(kernel, outcome, pool);
    const Message figures("{} used of {}, {}", formatUsed(use), formatSize(use.capacity), formatLeft(use));
    return note.empty() ? figures.shown() : translated("{} ({})", figures, note);
}

std::string summariseVerdict(Verdict verdict, const Outcome& outcome) {
    std::vector<Message> counts;
    const auto add = [&](int count, Pattern<std::string> one, Pattern<std::string> other) {
        if (count > 0) {
            counts.push_back(countOf(count, one, other));
        }
    };
    // A search can show that no plan exists where this one has only doubts.
    if (verdict == Verdict::Rejected && outcome.count(Severity::Error) == 0) {
        return translated("rejected: no plan fits");
    }
    add(outcome.count(Severity::Error), "{} error", "{} errors");
    add(outcome.count(Severity::Doubt) + outcome.count(Severity::Warning), "{} warning", "{} warnings");
    add(outcome.count(Severity::Hint), "{} hint", "{} hints");
    return counts.empty() ? translated(verdictPhrase(verdict))
                          : translated("{}: {}", verdictPhrase(verdict), joinedBy("{}, {}", counts));
}

std::string summariseVerdicts(const std::vector<CallVerdict>& calls) {
    std::vector<Message> counts;
    for (const Verdict verdict : {Verdict::Rejected, Verdict::Undecided, Verdict::Accepted}) {
        if (const auto count = std::ranges::count(calls, verdict, &CallVerdict::verdict); count > 0) {
            counts.push_back(countWith(count, standingOf(verdict, true)));
        }
    }
    return listOf(counts).shown();
}

std::string summariseCall(const OwnCall& call, const std::vector<CallVerdict>& all) {
    if (call.line == 0) {
        return {};
    }
    const Message own =
        call.values.empty() ? Message("call {}", call.number) : Message("call {} ({})", call.number, call.values);
    return all.size() > 1
               ? translated("{}; of {} calls, {}", own, formatGrouped(std::ssize(all)), summariseVerdicts(all))
               : own.shown();
}

std::string summariseParameters(const Kernel& kernel) {
    std::vector<std::string> values;
    for (const Parameter& parameter : kernel.parameters) {
        if (parameter.value || parameter.needed) {
            values.push_back(parameter.name + "=" + parameter.shownValue());
        }
    }
    return join(values, ", ");
}

}  // namespace tileplan
