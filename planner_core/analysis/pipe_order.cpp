#include "planner_core/analysis/pipe_order.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <span>
#include <tuple>
#include <utility>

#include "planner_core/kernel/trace_edits.h"

namespace tileplan {
namespace {

/// For each pipe of the Vector core, and then of the Cube core: its events below this one are done.
using PipeClock = std::array<int, 2 * kPipes>;

void join(PipeClock& clock, const PipeClock& other) {
    std::ranges::transform(clock, other, clock.begin(), [](int a, int b) { return std::max(a, b); });
}

/// The pipes of one core, and how far it has come.
struct CoreClocks {
    Core core = Core::Vector;
    std::array<PipeClock, kPipes> pipes{};
    /// As PipeOrdering::heldBy, plus one.
    std::array<std::array<int, kPipes>, kPipes> holders{};
    int event = 0;
    std::size_t visit = 0;

    std::size_t firstLane() const { return core == Core::Cube ? kPipes : 0; }

    /// What a flag that the pipe sets now stands for.
    PipeClock signal(Pipe from, int now) const {
        PipeClock clock{};
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            if (from == Pipe::All || pipe == static_cast<std::size_t>(from)) {
                join(clock, pipes[pipe]);
                clock[firstLane() + pipe] = now;
            }
        }
        return clock;
    }

    /// The scalar pipe hands out all work, so what holds it back holds back the others.
    void await(Pipe to, const PipeClock& clock, int wait = -1) {
        for (std::size_t pipe = 0; pipe < kPipes; ++pipe) {
            if (to == Pipe::All || to == Pipe::Scalar || pipe == static_cast<std::size_t>(to)) {
                for (std::size_t lane = 0; lane < kPipes; ++lane) {
                    if (clock[firstLane() + lane] > pipes[pipe][firstLane() + lane]) {
                        holders[pipe][lane] = wait + 1;
                    }
                }
                join(pipes[pipe], clock);
            }
        }
    }
};

class Orderer {
public:
    Orderer(const Trace& trace, const Run& run) : trace_(trace), run_(run) {
        result.doneBefore.resize(run.visits.size());
        result.heldBy.resize(run.visits.size());
        for (const RunEvent& event : run.events) {
            if (event.wait >= 0 && trace.waits[event.wait].kind == Wait::Kind::SetCrossFlag) {
                crossFlags_.emplace(coreOf(trace.waits[event.wait]), event.id);
            }
        }
        CoreClocks vector{Core::Vector};
        CoreClocks cube{Core::Cube};
        const auto isDone = [&](const CoreClocks& core) { return core.event == std::ssize(run.events); };
        while (!isDone(vector) || !isDone(cube)) {
            const int before = vector.event + cube.event;
            advance(vector);
            advance(cube);
            if (vector.event + cube.event == before) {
                result.stalls = true;
                ++(isDone(vector) ? cube : vector).event;
            }
        }
    }

    PipeOrdering result;

private:
    /// The core that sets it, the kind of wait that takes it, its pipes, its id and its queue.
    using Flag = std::tuple<Core, Wait::Kind, Pipe, Pipe, std::int64_t, StorageId>;

    /// A flag for another core that stands in neither core's code is set by the core that has its pipe.
    Core coreOf(const Wait& wait) const {
        const Core core = wait.core != Core::Any ? wait.core : coreOfWaitBefore(trace_, wait.point.nextStep);
        if (core != Core::Any || wait.kind != Wait::Kind::SetCrossFlag) {
            return core;
        }
        return wait.from == Pipe::Fix || wait.from == Pipe::Matrix || wait.from == Pipe::Mte1 ? Core::Cube
                                                                                              : Core::Vector;
    }

    /// Up to its end, or to a wait for the other core.
    void advance(CoreClocks& own) {
        for (; own.event < std::ssize(run_.events); ++own.event) {
            const RunEvent& event = run_.events[own.event];
            if (event.step >= 0) {
                runStep(own, trace_.steps[event.step]);
            } else if (const Wait& wait = trace_.waits[event.wait];
                       (coreOf(wait) == own.core || coreOf(wait) == Core::Any) && !runWait(own, wait, event.id)) {
                return;
            }
        }
    }

    void runStep(CoreClocks& own, const Step& step) {
        const std::size_t first = std::exchange(own.visit, own.visit + step.accesses.size());
        if ((step.core == Core::Cube) != (own.core == Core::Cube)) {
            return;
        }
        for (const auto& [from, to] : step.ordersBefore) {
            own.await(to, own.signal(from, own.event));
        }
        for (std::size_t i = 0; i < step.accesses.size(); ++i) {
            const auto pipe = static_cast<std::size_t>(step.accesses[i].pipe);
            if (trace_.autoWaits == AutoWaits::VectorAndScalar) {
                helpScalar(own, step.accesses[i]);
            }
            const PipeClock& clock = own.pipes.at(pipe);
            std::ranges::transform(own.holders[pipe], result.heldBy[first + i].begin(),
                                   [](int wait) { return wait - 1; });
            std::ranges::copy(std::span(clock).subspan(own.firstLane(), kPipes), result.doneBefore[first + i].begin());
        }
        for (const auto& [from, to] : step.ordersAfter) {
            own.await(to, own.signal(from, own.event + 1));
        }
    }

    /// The compiler makes the scalar pipe wait for the last write of what it touches.
    void helpScalar(CoreClocks& own, const Access& access) {
        if (access.pipe == Pipe::Scalar) {
            own.await(Pipe::Scalar, lastWrites_[access.storage]);
        } else if (access.kind == Access::Kind::Write && access.pipe != Pipe::Unknown) {
            lastWrites_[access.storage] = own.signal(access.pipe, own.event + 1);
        }
    }

    /// False if it must wait for the other core first.
    bool runWait(CoreClocks& own, const Wait& wait, std::optional<std::int64_t> id) {
        using Kind = Wait::Kind;
        const int index = run_.events[own.event].wait;
        if (wait.kind == Kind::Barrier || wait.kind == Kind::AllCores) {
            const Pipe pipe = wait.kind == Kind::AllCores ? Pipe::All : wait.from;
            if (pipe != Pipe::Unknown) {
                own.await(pipe, own.signal(pipe, own.event), index);
            }
            return true;
        }
        if (!id) {
            return true;
        }
        const auto flag = [&](Core core, Kind taker) -> std::deque<PipeClock>& {
            const bool hasPipes = taker == Kind::WaitFlag;
            return flags_[{core, taker, hasPipes ? wait.from : Pipe::All, hasPipes ? wait.to : Pipe::All, *id,
                           wait.queue}];
        };
        const auto set = [&](Kind taker, Pipe from) {
            flag(own.core, taker).push_back(from == Pipe::Unknown ? PipeClock{} : own.signal(from, own.event));
            return true;
        };
        const auto take = [&](Core core, Pipe to) {
            std::deque<PipeClock>& waiting = flag(core, wait.kind);
            if (waiting.empty()) {
                return false;
            }
            own.await(to, to == Pipe::Unknown ? PipeClock{} : waiting.front(), index);
            waiting.pop_front();
            return true;
        };
        switch (wait.kind) {
            case Kind::SetFlag:
                return set(Kind::WaitFlag, wait.from);
            case Kind::SetCrossFlag:
                return set(Kind::WaitCrossFlag, wait.from);
            case Kind::Unlock:
                return set(Kind::Lock, wait.from);
            case Kind::EnQue:
                return set(Kind::DeQue, wait.from);
            case Kind::Free:
                return set(Kind::Alloc, wait.to);
            case Kind::WaitCrossFlag: {
                const Core other = own.core == Core::Cube ? Core::Vector : Core::Cube;
                const bool isFromOther = crossFlags_.contains({other, id});
                // In neither core's code, it belongs to the one that does not set it.
                return (coreOf(wait) == Core::Any && !isFromOther) || take(isFromOther ? other : own.core, wait.to) ||
                       coreOf(wait) == Core::Any;
            }
            case Kind::Lock:
            case Kind::Alloc:
                take(own.core, wait.from);
                return true;
            default:
                result.stalls = !take(own.core, wait.to) || result.stalls;
                return true;
        }
    }

    const Trace& trace_;
    const Run& run_;
    /// Those that are set and not yet waited for, the oldest first.
    std::map<Flag, std::deque<PipeClock>> flags_;
    std::map<StorageId, PipeClock> lastWrites_;
    std::set<std::pair<Core, std::optional<std::int64_t>>> crossFlags_;
};

}  // namespace

PipeOrdering orderPipes(const Trace& trace, const Run& run) {
    return Orderer(trace, run).result;
}

}  // namespace tileplan
