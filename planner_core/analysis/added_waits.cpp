#include "planner_core/analysis/added_waits.h"

#include <algorithm>
#include <bitset>
#include <set>
#include <span>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/term_values.h"

namespace tileplan {
namespace {

constexpr int kEventIds = 8;

/// The outermost loop that holds the later access alone, so that one wait before it serves all its passes; or -1.
int loopToPrecede(const Trace& trace, const Hazard& hazard) {
    int found = -1;
    for (int scope = trace.steps[hazard.later.step].scope; scope > 0; scope = trace.scopes[scope].parent) {
        const TraceScope& around = trace.scopes[scope];
        const bool holdsBoth = around.firstStep <= hazard.earlier.step && hazard.earlier.step < around.endStep;
        if (around.kind == TraceScope::Kind::Block || !around.where.file.empty()) {
            break;
        }
        // The statements of a vectorised loop become one run of vector calls, and no wait can stand among them.
        if (around.label == "T.Parallel" ||
            (around.kind == TraceScope::Kind::Loop && around.control != kNoTerm && !holdsBoth)) {
            found = scope;
        }
    }
    return found;
}

/// The id that is least likely to be needed: the highest that no flag between these pipes may have.
std::optional<int> freeEvent(const Trace& trace, const Runs& runs, PipeOrder pipes) {
    std::bitset<kEventIds> taken;
    const auto isOnThem = [&](const Wait& wait) {
        return wait.kind != Wait::Kind::Barrier && PipeOrder(wait.from, wait.to) == pipes;
    };
    std::vector<bool> isKnown(trace.waits.size());
    for (const Run& run : runs.all) {
        for (const RunEvent& event : run.events) {
            if (event.wait >= 0 && event.id >= 0 && event.id < kEventIds && isOnThem(trace.waits[event.wait])) {
                taken.set(*event.id);
                isKnown[event.wait] = true;
            }
        }
    }
    TermValues values(trace.terms);
    for (const Wait& wait : trace.waits) {
        const TermValue ids = values.of(wait.event);
        // An id such as `i` has no limit here, but the runs have its last pass.
        const bool runsTell = ids.low >= 0 && ids.high >= kEventIds && isKnown[&wait - trace.waits.data()] &&
                              std::ranges::none_of(runs.all, &Run::isGuess);
        for (int id = 0; id < kEventIds && isOnThem(wait); ++id) {
            taken[id] = taken[id] || (ids.low <= id && id <= ids.high && (!runsTell || (taken >> id).any()));
        }
    }
    for (int id = kEventIds; id-- > 0;) {
        if (!taken[id]) {
            return id;
        }
    }
    return std::nullopt;
}

void insertBefore(Trace& trace, int loop, const AddedWait& added) {
    const TraceScope head = trace.scopes[loop];
    Wait wait{.point = {head.where, head.parent, head.firstStep},
              .core = head.firstStep < head.endStep ? trace.steps[head.firstStep].core : Core::Any,
              .from = added.from,
              .to = added.to,
              .event = trace.terms.constant(added.event)};
    std::vector<Wait> waits{wait};
    if (added.from != added.to) {
        waits.front().kind = Wait::Kind::SetFlag;
        wait.kind = Wait::Kind::WaitFlag;
        waits.push_back(wait);
    }
    trace.waits.insert(trace.waits.begin() + head.firstWait, waits.begin(), waits.end());
    const int count = static_cast<int>(waits.size());
    for (TraceScope& later : std::span(trace.scopes).subspan(loop)) {
        later.firstWait += count;
        later.endWait += count;
    }
    for (int around = head.parent; around >= 0; around = trace.scopes[around].parent) {
        trace.scopes[around].endWait += count;
    }
}

class WaitPlanner {
public:
    WaitPlanner(const Kernel& kernel, const Plan& plan, const Outcome& outcome)
        : kernel_(kernel), trace_(*kernel.trace), runs_(keptFor<Runs>(kernel)) {
        for (const Tie& tie : plan.ties) {
            const Block* a = outcome.blockOf(tie.first);
            const Block* b = outcome.blockOf(tie.second);
            if (tie.kind == Tie::Kind::Wait && a != nullptr && b != nullptr) {
                pairs_.emplace_back(a, b);
            }
        }
    }

    std::vector<AddedWait> run() {
        // A hazard that stood for several, or that the first waits did not settle, shows in the next round.
        for (bool grows = true; grows;) {
            grows = false;
            for (const Hazard& hazard : openHazards()) {
                grows = add(hazard, true) || grows;
            }
            for (const Hazard& hazard : grows ? std::vector<Hazard>() : openHazards()) {
                grows = add(hazard, false) || grows;
            }
        }
        // Barriers first, since a chain of flags often orders a pipe with itself; then the later waits.
        std::vector<Place> trials(places_.rbegin(), places_.rend());
        std::ranges::stable_partition(trials, [](const Place& place) { return place.wait.from == place.wait.to; });
        const std::size_t left = openHazards().size();
        for (const Place& place : trials) {
            places_.erase(place);
            if (openHazards().size() > left) {
                places_.insert(place);
            }
        }
        std::set<AddedWait> waits;
        std::ranges::transform(places_, std::inserter(waits, waits.end()), &Place::wait);
        return {waits.begin(), waits.end()};
    }

private:
    struct Place {
        AddedWait wait;
        /// If it precedes a loop and not a step.
        bool isLoop = false;

        auto operator<=>(const Place&) const = default;
    };

    bool add(const Hazard& hazard, bool mayHoist) {
        const int loop = loopToPrecede(trace_, hazard);
        const bool isLoop = loop >= 0 && (mayHoist || trace_.steps[hazard.later.step].operation == "T.Parallel");
        AddedWait wait{isLoop ? trace_.scopes[loop].where : trace_.steps[hazard.later.step].where, hazard.earlier.pipe,
                       hazard.later.pipe};
        const auto event = wait.from == wait.to ? 0 : freeEvent(trace_, runs_, {wait.from, wait.to});
        if (!event || wait.from == Pipe::Unknown || wait.to == Pipe::Unknown) {
            wait.from = wait.to = Pipe::All;
        } else {
            wait.event = *event;
        }
        return places_.insert({wait, isLoop}).second;
    }

    /// With the waits so far.
    std::vector<Hazard> openHazards() const {
        Trace trace = trace_;
        for (const auto& [wait, isLoop] : places_) {
            for (Step& step : trace.steps) {
                if (!isLoop && step.where == wait.before) {
                    step.ordersBefore.insert(step.ordersBefore.begin(), {wait.from, wait.to});
                }
            }
            for (int scope = 1; isLoop && scope < std::ssize(trace.scopes); ++scope) {
                if (trace.scopes[scope].where == wait.before && trace.scopes[scope].kind == TraceScope::Kind::Loop) {
                    insertBefore(trace, scope, wait);
                }
            }
        }
        const Runs runs(trace);
        const Hazards hazards(trace, runs, kernel_.storages.size());
        std::vector<Hazard> open;
        for (const auto& [a, b] : pairs_) {
            std::ranges::copy_if(hazards.between(*a, *b), std::back_inserter(open),
                                 [&](const Hazard& hazard) { return canAddWait(trace_, hazard); });
        }
        return open;
    }

    const Kernel& kernel_;
    const Trace& trace_;
    const Runs& runs_;
    std::vector<std::pair<const Block*, const Block*>> pairs_;
    std::set<Place> places_;
};

}  // namespace

bool canAddWait(const Trace& trace, const Hazard& hazard) {
    return trace.steps[hazard.later.step].where.file.empty();
}

std::vector<AddedWait> waitsToAdd(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    const bool wantsAny = std::ranges::count(plan.ties, Tie::Kind::Wait, &Tie::kind) > 0;
    return wantsAny && hazardsOf(kernel) != nullptr ? WaitPlanner(kernel, plan, outcome).run()
                                                    : std::vector<AddedWait>();
}

}  // namespace tileplan
