#include "planner_core/analysis/added_waits.h"

#include <algorithm>
#include <bitset>
#include <iterator>
#include <map>
#include <set>

#include <fmt/format.h>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/term_values.h"
#include "planner_core/kernel/trace_edits.h"

namespace tileplan {
namespace {

constexpr int kEventIds = 8;
constexpr std::size_t kOfferedPlaces = 3;

/// The outermost loop that holds the later access alone, so that one wait before it serves all its passes; or -1.
int loopToPrecede(const Trace& trace, int earlier, int later) {
    int found = -1;
    for (int scope = trace.steps[later].scope; scope > 0; scope = trace.scopes[scope].parent) {
        const TraceScope& around = trace.scopes[scope];
        const bool holdsBoth = around.firstStep <= earlier && earlier < around.endStep;
        if (around.kind == TraceScope::Kind::Block || !around.where.file.empty()) {
            break;
        }
        if (around.kind == TraceScope::Kind::Loop && around.control != kNoTerm && !holdsBoth) {
            found = scope;
        }
    }
    return found;
}

/// The statements of such a loop become one run of vector calls, and no wait can stand among them. -1 for none.
int vectorisedLoopOf(const Trace& trace, int step) {
    int found = -1;
    for (int scope = trace.steps[step].scope; scope > 0; scope = trace.scopes[scope].parent) {
        found = trace.scopes[scope].label == "T.Parallel" ? scope : found;
    }
    return found;
}

bool isReordered(const Trace& trace, int scope) {
    while (scope > 0 && !trace.scopes[scope].isReordered) {
        scope = trace.scopes[scope].parent;
    }
    return scope > 0;
}

/// A statement before which a wait can stand.
struct WaitSpot {
    SourcePos where;
    /// If it is a loop and not a step.
    bool isLoop = false;
};

/// Those that may serve to order two steps, the best first.
std::vector<WaitSpot> spotsFor(const Trace& trace, int earlier, int later) {
    std::vector<WaitSpot> spots;
    const auto offer = [&](int step, int loop) {
        const SourcePos& where = loop >= 0 ? trace.scopes[loop].where : trace.steps[step].where;
        const Core given = coreOfWaitBefore(trace, loop >= 0 ? trace.scopes[loop].firstStep : step);
        if (where.file.empty() && (given == Core::Any || given == trace.steps[later].core) &&
            !isReordered(trace, loop >= 0 ? trace.scopes[loop].parent : trace.steps[step].scope)) {
            spots.push_back({where, loop >= 0});
        }
    };
    const auto offerBefore = [&](int step) { offer(step, vectorisedLoopOf(trace, step)); };
    if (const int loop = loopToPrecede(trace, earlier, later); loop >= 0) {
        offer(later, loop);
    }
    offerBefore(later);
    if (!trace.waitsFollowCalls) {
        return spots;
    }
    // Where a wait goes to the core of the call before it, it may have to stand earlier.
    for (int step = later; step-- > (earlier < later ? earlier + 1 : 1) && spots.size() < kOfferedPlaces;) {
        offerBefore(step);
    }
    if (earlier + 1 < std::ssize(trace.steps)) {
        offerBefore(earlier + 1);
    }
    return spots;
}

/// The highest id that no flag between these pipes may have.
std::optional<int> freeEvent(const Trace& trace, const Runs& runs, PipeOrder pipes) {
    // For an id such as `i`, which has no limit as a formula, the runs have the highest.
    std::vector<std::int64_t> highest(trace.waits.size(), -1);
    for (const Run& run : runs.all) {
        for (const RunEvent& event : run.events) {
            if (event.wait >= 0) {
                highest[event.wait] = std::max(highest[event.wait], event.id.value_or(kEndless));
            }
        }
    }
    TermValues values(trace.terms);
    std::bitset<kEventIds> taken;
    for (std::size_t i = 0; i < trace.waits.size(); ++i) {
        const Wait& wait = trace.waits[i];
        const TermValue ids = values.of(wait.event);
        const std::int64_t high = ids.low >= 0 && ids.high >= kEventIds && highest[i] >= 0 ? highest[i] : ids.high;
        for (int id = 0; id < kEventIds && PipeOrder(wait.from, wait.to) == pipes; ++id) {
            taken[id] = taken[id] || (ids.low <= id && id <= high);
        }
    }
    for (int id = kEventIds; id-- > 0;) {
        if (!taken[id]) {
            return id;
        }
    }
    return std::nullopt;
}

void insertAdded(Trace& trace, WaitPlace place, const AddedWait& added, Core core) {
    Wait wait{.core = trace.waitsFollowCalls ? Core::Any : core,
              .from = added.from,
              .to = added.to,
              .event = trace.terms.constant(added.event)};
    if (added.from != added.to) {
        wait.kind = Wait::Kind::SetFlag;
        insertWait(trace, place, wait);
        wait.kind = Wait::Kind::WaitFlag;
    }
    insertWait(trace, place, wait);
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
        // Each hazard takes the best place that it has not tried, until that settles it.
        for (bool grows = true; grows;) {
            const std::set<Place> tried = places_;
            for (const Hazard& hazard : openHazards()) {
                const std::vector<Place> places = placesFor(hazard);
                const auto next = std::ranges::find_if(places, [&](const Place& one) { return !tried.contains(one); });
                if (next != places.end()) {
                    places_.insert(*next);
                }
            }
            grows = places_.size() > tried.size();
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
        for (Place place : places_) {
            place.wait.event = trace_.writeChoosesIds && place.wait.from != place.wait.to ? -1 : place.wait.event;
            waits.insert(place.wait);
        }
        return {waits.begin(), waits.end()};
    }

private:
    struct Place {
        AddedWait wait;
        /// If it precedes a loop and not a step.
        bool isLoop = false;

        auto operator<=>(const Place&) const = default;
    };

    /// The best first.
    std::vector<Place> placesFor(const Hazard& hazard) {
        PipeOrder pipes{hazard.earlier.pipe, hazard.later.pipe};
        const auto [event, isNew] = events_.try_emplace(pipes, 0);
        if (isNew && pipes.first != pipes.second) {
            event->second = freeEvent(trace_, runs_, pipes);
        }
        if (!event->second || pipes.first == Pipe::Unknown || pipes.second == Pipe::Unknown) {
            pipes = {Pipe::All, Pipe::All};
        }
        std::vector<Place> places;
        for (const auto& [where, isLoop] : spotsFor(trace_, hazard.earlier.step, hazard.later.step)) {
            places.push_back(
                {{where, pipes.first, pipes.second, pipes.first == pipes.second ? 0 : *event->second}, isLoop});
        }
        return places;
    }

    /// With the waits so far. A line may stand for several steps, as in a macro.
    std::vector<Hazard> openHazards() const {
        Trace trace = trace_;
        for (const auto& [wait, isLoop] : places_) {
            for (int step = 0; !isLoop && step < std::ssize(trace.steps); ++step) {
                if (trace.steps[step].where == wait.before) {
                    insertAdded(trace, {.step = step}, wait, trace.steps[step].core);
                }
            }
            for (int scope = 1; isLoop && scope < std::ssize(trace.scopes); ++scope) {
                const TraceScope& loop = trace.scopes[scope];
                if (loop.where == wait.before && loop.kind == TraceScope::Kind::Loop && loop.firstStep < loop.endStep) {
                    insertAdded(trace, {.scope = scope}, wait, trace.steps[loop.firstStep].core);
                }
            }
        }
        const Runs runs(trace);
        const Hazards hazards(trace, runs, kernel_.storages.size());
        std::vector<Hazard> open;
        for (const auto& [a, b] : pairs_) {
            std::ranges::copy_if(hazards.inAnyPlace(*a, *b), std::back_inserter(open),
                                 [&](const Hazard& hazard) { return canAddWait(trace_, hazard); });
        }
        return open;
    }

    const Kernel& kernel_;
    const Trace& trace_;
    const Runs& runs_;
    std::vector<std::pair<const Block*, const Block*>> pairs_;
    std::set<Place> places_;
    std::map<PipeOrder, std::optional<int>> events_;
};

}  // namespace

bool canAddWait(const Trace& trace, const Hazard& hazard) {
    const int earlier = hazard.earlier.step;
    const int later = hazard.later.step;
    // Within a loop whose statements move, no wait outside it orders two of them.
    for (int scope = trace.steps[later].scope; scope > 0; scope = trace.scopes[scope].parent) {
        const TraceScope& loop = trace.scopes[scope];
        if (loop.isReordered && loop.firstStep <= earlier && earlier < loop.endStep) {
            return false;
        }
    }
    return !spotsFor(trace, earlier, later).empty();
}

Message whyNoWaitBefore(const Trace& trace, int step) {
    const Step& later = trace.steps[step];
    return !later.where.file.empty() ? Message("line {} is in {}", later.where.line, later.where.file)
           : isReordered(trace, later.scope)
               ? "the compiler reorders the statements of a pipelined loop"
               : "TL_ASCEND_AUTO_CV_COMBINE would give it to the other core, wherever it stands";
}

std::vector<AddedWait> waitsToAdd(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    const bool wantsAny = std::ranges::count(plan.ties, Tie::Kind::Wait, &Tie::kind) > 0;
    return wantsAny && hazardsOf(kernel) != nullptr ? WaitPlanner(kernel, plan, outcome).run()
                                                    : std::vector<AddedWait>();
}

}  // namespace tileplan
