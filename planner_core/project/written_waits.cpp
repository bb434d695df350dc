#include "planner_core/project/written_waits.h"

#include <algorithm>
#include <iterator>
#include <set>

#include <fmt/format.h>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/term_values.h"

namespace tileplan {
namespace {

/// Those with a constant id, each as often as the trace sets it.
std::multiset<AddedWait> flagsSetIn(const Trace& trace) {
    std::multiset<AddedWait> flags;
    for (const Wait& wait : trace.waits) {
        if (wait.kind == Wait::Kind::SetFlag && wait.event != kNoTerm && trace.terms.valueOf(wait.event)) {
            flags.insert({{}, wait.from, wait.to, static_cast<int>(*trace.terms.valueOf(wait.event))});
        }
    }
    return flags;
}

bool mayUseFlag(const Kernel& kernel, const AddedWait& flag) {
    const Trace& trace = *kernel.trace;
    TermValues values(trace.terms);
    const auto isIt = [&](const RunEvent& event) {
        const Wait* wait = event.wait >= 0 ? &trace.waits[event.wait] : nullptr;
        if (wait == nullptr || wait->kind != Wait::Kind::SetFlag || wait->from != flag.from || wait->to != flag.to) {
            return false;
        }
        const TermValue ids = event.id ? TermValue::between(*event.id, *event.id) : values.of(wait->event);
        return ids.low <= flag.event && flag.event <= ids.high;
    };
    return std::ranges::any_of(keptFor<Runs>(kernel).all,
                               [&](const Run& run) { return std::ranges::any_of(run.events, isIt); });
}

std::vector<Hazard> tiedHazards(const Kernel& kernel, const Plan& plan) {
    const Outcome outcome = solve(kernel, plan);
    std::vector<Hazard> all;
    for (const Tie& tie : plan.ties) {
        const Hazards* hazards = tie.kind == Tie::Kind::Wait ? hazardsOf(kernel) : nullptr;
        const Block* a = outcome.blockOf(tie.first);
        const Block* b = outcome.blockOf(tie.second);
        if (hazards != nullptr && a != nullptr && b != nullptr) {
            std::ranges::move(hazards->inAnyPlace(*a, *b), std::back_inserter(all));
        }
    }
    return all;
}

}  // namespace

Plan withWaitTies(const Kernel& read, const Kernel& kernel, const Plan& plan) {
    Plan tied = read.sourcePlan;
    for (const Tie& tie : plan.ties) {
        const StorageId first = read.findStorage(kernel.storages[tie.first].name);
        const StorageId second = read.findStorage(kernel.storages[tie.second].name);
        if (tie.kind == Tie::Kind::Wait && first != kNoStorage && second != kNoStorage &&
            read.storages[first].pool == read.storages[second].pool) {
            tied.setTie(tie.kind, first, second);
        }
    }
    return tied;
}

std::vector<AddedWait> waitsLacking(const Kernel& kernel, const Plan& plan) {
    std::set<AddedWait> waits;
    for (const Hazard& hazard : tiedHazards(kernel, plan)) {
        const bool isKnown = hazard.earlier.pipe != Pipe::Unknown && hazard.later.pipe != Pipe::Unknown;
        waits.insert({kernel.trace->steps[hazard.later.step].where, isKnown ? hazard.earlier.pipe : Pipe::All,
                      isKnown ? hazard.later.pipe : Pipe::All});
    }
    return {waits.begin(), waits.end()};
}

std::vector<std::string> wantOfPlaces(const Kernel& kernel, const Plan& plan) {
    for (const Hazard& hazard : tiedHazards(kernel, plan)) {
        if (!canAddWait(*kernel.trace, hazard)) {
            return {translated("There is no safe place for a wait: {}.",
                               whyNoWaitBefore(*kernel.trace, hazard.later.step))};
        }
    }
    return {};
}

std::optional<AddedWait> clashingFlag(const Kernel& before, const Kernel& after) {
    if (!before.trace || !after.trace || before.trace->waits.size() == after.trace->waits.size()) {
        return std::nullopt;
    }
    std::multiset<AddedWait> old = flagsSetIn(*before.trace);
    for (const AddedWait& flag : flagsSetIn(*after.trace)) {
        // A higher id stands for one that Ascend C's TPipe hands out.
        if (!old.extract(flag) && flag.event < 8 && mayUseFlag(before, flag)) {
            return flag;
        }
    }
    return std::nullopt;
}

}  // namespace tileplan
