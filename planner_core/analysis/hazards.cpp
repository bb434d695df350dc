#include "planner_core/analysis/hazards.h"

#include <algorithm>
#include <limits>
#include <set>

#include "planner_core/analysis/kept.h"

namespace tileplan {
namespace {

/// An access is compared with so many earlier ones of one pipe, one by one, and then with the rest together.
constexpr std::size_t kComparedAccesses = 128;
/// So many are kept apart for two storages, and the last stands for the rest.
constexpr std::size_t kKeptHazards = 512;

/// Whether accesses on two pipes of one core come in program order with no wait in the source.
bool needNoWait(const Trace& trace, Pipe from, Pipe to) {
    const bool isHelped = trace.autoWaits == AutoWaits::VectorAndScalar;
    if (from == to) {
        return from == Pipe::Scalar || from == Pipe::Matrix || (isHelped && from == Pipe::Vector);
    }
    return isHelped && (from == Pipe::Scalar || to == Pipe::Scalar);
}

Reach hullOf(const Reach& a, const Reach& b) {
    return {{std::min(a.span.begin, b.span.begin), std::max(a.span.end, b.span.end)}};
}

/// A storage's reads, or its writes, on one pipe of one core.
struct Lane {
    bool isCube = false;
    Pipe pipe = Pipe::Unknown;
    bool writes = false;
    std::vector<const Visit*> visits;
    /// For each visit, the bytes of all up to it.
    std::vector<Reach> hulls;
};

class HazardSearch {
public:
    HazardSearch(const Trace& trace, std::size_t enough) : trace_(trace), enough_(enough) {}

    void search(const Run& run, const PipeOrdering& order, const std::vector<int>& earlier,
                const std::vector<int>& later) {
        run_ = &run;
        std::vector<Lane> lanes;
        auto next = earlier.begin();
        for (auto index = later.begin(); index != later.end() && found_.size() < enough_; ++index) {
            const Visit& visit = run.visits[*index];
            for (; next != earlier.end() && run.visits[*next].event < visit.event; ++next) {
                enter(lanes, run.visits[*next]);
            }
            const Hazard::End end = endOf(visit);
            for (const Lane& lane : lanes) {
                if (lane.isCube == isOnCube(visit) && (lane.writes || end.writes) &&
                    !needNoWait(trace_, lane.pipe, end.pipe)) {
                    compare(lane, visit, order.doneBefore[*index].at(static_cast<std::size_t>(lane.pipe)));
                }
            }
        }
    }

    std::vector<Hazard> result() const {
        std::vector<Hazard> all = found_;
        if (rest_) {
            all.push_back(*rest_);
        }
        return all;
    }

private:
    bool isOnCube(const Visit& visit) const { return trace_.steps[run_->events[visit.event].step].core == Core::Cube; }

    Hazard::End endOf(const Visit& visit) const {
        const int step = run_->events[visit.event].step;
        const Access& access = trace_.steps[step].accesses[visit.access];
        return {step, access.storage, access.pipe, access.kind != Access::Kind::Read, visit.swept};
    }

    void enter(std::vector<Lane>& lanes, const Visit& visit) const {
        const Hazard::End end = endOf(visit);
        auto lane = std::ranges::find_if(lanes, [&](const Lane& one) {
            return one.isCube == isOnCube(visit) && one.pipe == end.pipe && one.writes == end.writes;
        });
        if (lane == lanes.end()) {
            lane = lanes.insert(lane, {isOnCube(visit), end.pipe, end.writes});
        }
        lane->visits.push_back(&visit);
        lane->hulls.push_back(hullOf(lane->hulls.empty() ? visit.swept : lane->hulls.back(), visit.swept));
    }

    /// With the accesses of the lane from the event `done` on, the latest first.
    void compare(const Lane& lane, const Visit& visit, int done) {
        for (std::size_t end = lane.visits.size(); end > 0 && lane.visits[end - 1]->event >= done; --end) {
            const std::size_t i = end - 1;
            const Visit& before = *lane.visits[i];
            Hazard hazard{endOf(before), endOf(visit)};
            const bool isOwn = hazard.earlier.storage == hazard.later.storage;
            if (lane.visits.size() - i > kComparedAccesses) {
                hazard.earlier.reach = lane.hulls[i];
                if (!isOwn) {
                    add(hazard);
                }
                return;
            }
            // Within one loop, the passes that were run stand for the others.
            if (isOwn &&
                (isWithin(hazard.later.step, before.sweptBy) || isWithin(hazard.earlier.step, visit.sweptBy))) {
                hazard.earlier.reach = before.reach;
                hazard.later.reach = visit.reach;
            }
            if ((!isOwn || hazard.earlier.reach.meets(hazard.later.reach)) &&
                !run_->exclude(run_->events[before.event], run_->events[visit.event])) {
                add(hazard);
            }
        }
    }

    bool isWithin(int step, int loop) const {
        return loop >= 0 && trace_.scopes[loop].firstStep <= step && step < trace_.scopes[loop].endStep;
    }

    void add(const Hazard& hazard) {
        if (found_.size() < kKeptHazards) {
            if (seen_.insert(hazard).second) {
                found_.push_back(hazard);
            }
        } else if (!rest_) {
            rest_ = hazard;
        } else {
            rest_->earlier.reach = hullOf(rest_->earlier.reach, hazard.earlier.reach);
            rest_->later.reach = hullOf(rest_->later.reach, hazard.later.reach);
        }
    }

    const Trace& trace_;
    std::size_t enough_;
    const Run* run_ = nullptr;
    std::vector<Hazard> found_;
    std::set<Hazard> seen_;
    std::optional<Hazard> rest_;
};

/// Whether the two ends touch a byte that both blocks have.
bool liesOn(const Hazard& hazard, const Block& earlier, const Block& later) {
    const auto inPool = [](const Hazard::End& end, const Block& block) {
        return block.range()->intersection({*block.offset + end.reach.span.begin, *block.offset + end.reach.span.end});
    };
    return inPool(hazard.earlier, earlier).overlaps(inPool(hazard.later, later)) &&
           hazard.earlier.reach.meets(hazard.later.reach, *later.offset - *earlier.offset);
}

}  // namespace

Hazards::Hazards(const Kernel& kernel) : Hazards(*kernel.trace, keptFor<Runs>(kernel), kernel.storages.size()) {}

Hazards::Hazards(const Trace& trace, const Runs& runs, std::size_t storages) : trace_(trace), runs_(runs) {
    for (const Run& run : runs.all) {
        OrderedRun& made = ordered_.emplace_back(&run, orderPipes(trace, run));
        made.visits.resize(storages);
        for (int index = 0; const Visit& visit : run.visits) {
            made.visits[trace.steps[run.events[visit.event].step].accesses[visit.access].storage].push_back(index++);
        }
    }
    // A guess that would hang the device is no way that a working kernel takes. It counts only for steps that no other
    // has.
    std::vector<bool> reached(trace.steps.size());
    const auto addsNothing = [&](const OrderedRun& one) {
        bool adds = false;
        for (const RunEvent& event : one.run->events) {
            if (event.step >= 0 && !reached[event.step]) {
                reached[event.step] = adds = true;
            }
        }
        return !adds && one.run->isGuess && one.order.stalls;
    };
    std::ranges::stable_partition(ordered_, [](const OrderedRun& one) { return !one.order.stalls; });
    std::vector<OrderedRun> all = std::exchange(ordered_, {});
    for (OrderedRun& one : all) {
        if (!addsNothing(one)) {
            ordered_.push_back(std::move(one));
        }
    }
}

std::vector<Hazard> Hazards::find(StorageId earlier, StorageId later, std::size_t enough) const {
    HazardSearch search(trace_, enough);
    for (const OrderedRun& one : ordered_) {
        search.search(*one.run, one.order, one.visits[earlier], one.visits[later]);
    }
    return search.result();
}

const std::vector<Hazard>& Hazards::kept(StorageId earlier, StorageId later) const {
    std::unique_lock lock(guard_);
    if (const auto found = kept_.find({earlier, later}); found != kept_.end()) {
        return found->second;
    }
    lock.unlock();
    std::vector<Hazard> found =
        find(earlier, later, earlier == later ? kKeptHazards : std::numeric_limits<std::size_t>::max());
    lock.lock();
    return kept_.try_emplace({earlier, later}, std::move(found)).first->second;
}

std::vector<Hazard> Hazards::between(const Block& a, const Block& b) const {
    if (a.storage == b.storage) {
        return kept(a.storage, a.storage);
    }
    std::vector<Hazard> found;
    const auto addFrom = [&](const Block& earlier, const Block& later) {
        std::ranges::copy_if(kept(earlier.storage, later.storage), std::back_inserter(found),
                             [&](const Hazard& hazard) { return liesOn(hazard, earlier, later); });
    };
    if (a.range() && b.range() && a.range()->overlaps(*b.range())) {
        addFrom(a, b);
        addFrom(b, a);
    }
    return found;
}

std::vector<Hazard> Hazards::inAnyPlace(const Block& a, const Block& b) const {
    if (a.storage == b.storage || (a.exact && b.exact)) {
        return between(a, b);
    }
    std::vector<Hazard> found = kept(a.storage, b.storage);
    std::ranges::copy(kept(b.storage, a.storage), std::back_inserter(found));
    return found;
}

bool Hazards::alwaysOrdered(StorageId a, StorageId b) const {
    return areAll() && find(a, b, 1).empty() && find(b, a, 1).empty();
}

std::vector<int> Hazards::waitsBetween(StorageId a, StorageId b) const {
    std::set<int> waits;
    for (const OrderedRun& one : ordered_) {
        std::vector<int> both;
        std::ranges::merge(one.visits[a], one.visits[b], std::back_inserter(both));
        for (std::size_t i = 1; i < both.size(); ++i) {
            const Visit& before = one.run->visits[both[i - 1]];
            const Visit& after = one.run->visits[both[i]];
            const Access& first = trace_.steps[one.run->events[before.event].step].accesses[before.access];
            const Access& second = trace_.steps[one.run->events[after.event].step].accesses[after.access];
            const int wait = one.order.heldBy[both[i]].at(static_cast<std::size_t>(first.pipe));
            if (first.storage != second.storage && wait >= 0 &&
                one.order.doneBefore[both[i]].at(static_cast<std::size_t>(first.pipe)) > before.event) {
                waits.insert(wait);
            }
        }
    }
    return {waits.begin(), waits.end()};
}

const Hazards* hazardsOf(const Kernel& kernel) {
    return kernel.trace && kernel.trace->autoWaits != AutoWaits::All ? &keptFor<Hazards>(kernel) : nullptr;
}

}  // namespace tileplan
