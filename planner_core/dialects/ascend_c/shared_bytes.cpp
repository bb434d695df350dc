#include "planner_core/dialects/ascend_c/shared_bytes.h"

#include <algorithm>
#include <set>

#include "planner_core/analysis/clobber.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/problems.h"

namespace tileplan::ascend_c {
namespace {

/// The most pairs of one pool that are followed through the trace, so that a drag stays quick.
constexpr std::size_t kTracedPairs = 5000;

class SharedBytes {
public:
    SharedBytes(const Kernel& kernel, Outcome& outcome) : kernel_(kernel), outcome_(outcome) {}

    void check(PoolId pool) {
        const std::vector<int>& blocks = outcome_.pools[pool].blocks;
        // Other estimates come of something unknown, which has been reported.
        const bool hasArray = std::ranges::any_of(
            blocks, [&](int index) { return originOf(outcome_.blocks[index].storage) == AddressOrigin::Array; });
        std::vector<tileplan::Span> spans;
        for (const int index : blocks) {
            if (const Block& block = outcome_.blocks[index]; block.range() && (block.exact || hasArray)) {
                spans.push_back({block.storage, block.space, *block.range()});
            }
        }
        const Overlaps overlaps = findOverlaps(std::move(spans), kTracedPairs + 1);
        std::size_t followed = 0;
        std::size_t listed = 0;
        for (const auto& [lower, higher] : overlaps.pairs) {
            const Message cause = ++followed > kTracedPairs ? "There are too many such pairs to check them all."
                                                            : hazardOf(lower, higher);
            if (!cause.empty()) {
                outcome_.diagnostics.push_back(overlapProblem(kernel_, lower, higher, Code::PossibleOverlap, cause));
                if (++listed == kListedOverlaps) {
                    return;
                }
            }
        }
    }

private:
    AddressOrigin originOf(StorageId id) const {
        const auto& facts = kernel_.storages[id].address.facts;
        return facts ? facts->origin : AddressOrigin::Stated;
    }

    bool isQueue(StorageId id) const { return kernel_.sourcePlan.choices[id].versions.has_value(); }
    int lineOf(int step) const { return kernel_.trace->steps[step].where.line; }

    /// Why the two may lose data; empty if they do not.
    Message hazardOf(const tileplan::Span& a, const tileplan::Span& b) {
        // A new phase is the source's own word that the earlier buffers are done with. Only the trace can gainsay it.
        const bool arePhased = kernel_.storages[a.storage].address.phase != kernel_.storages[b.storage].address.phase;
        if (originOf(a.storage) == AddressOrigin::Array || originOf(b.storage) == AddressOrigin::Array) {
            return "The compiler places the array, and does not know of the other buffer.";
        }
        if (!kernel_.trace) {
            return arePhased ? "" : "Without the source, it is not known when they hold data.";
        }
        if (!lifetimes_) {
            lifetimes_.emplace(kernel_);
        }
        const Tenant one{a.storage, lifetimes_->of(a.storage), a.range};
        const Tenant other{b.storage, lifetimes_->of(b.storage), b.range};
        const bool hasQueue = isQueue(a.storage) || isQueue(b.storage);
        if (!arePhased) {
            if (Message unseen = whatIsUnseen(a.storage, b.storage); !unseen.empty()) {
                return unseen;
            }
            if (hasQueue || kernel_.trace->steps.empty()) {
                return "The source does not show when they hold data.";
            }
        }
        for (const auto& [victim, writer] : {std::pair(&a, &b), std::pair(&b, &a)}) {
            const Tenant& held = victim == &a ? one : other;
            const Tenant& over = victim == &a ? other : one;
            const std::string& name = kernel_.storages[victim->storage].name;
            // One that is never written is a second name for the other's data.
            const auto clobber = !held.life.written      ? std::nullopt
                                 : arePhased && hasQueue ? findSureClobber(*kernel_.trace, held, over)
                                                         : findPossibleClobber(*kernel_.trace, held, over);
            if (clobber && clobber->read >= 0) {
                return {"{} is written on line {}, while {} may hold data that is read on line {}.",
                        kernel_.storages[writer->storage].name, lineOf(clobber->overwrite), name,
                        lineOf(clobber->read)};
            }
            if (const auto shifted = findShiftedOperands(held, over)) {
                return {"The operation on line {} reads {} while it writes over it.", lineOf(shifted->read), name};
            }
            if (!arePhased && held.life.written && over.life.written) {
                if (Message race = raceOf(held.life, over.life, victim->storage, writer->storage); !race.empty()) {
                    return race;
                }
            }
        }
        return {};
    }

    Message whatIsUnseen(StorageId a, StorageId b) const {
        for (const TraceGap& gap : kernel_.trace->gaps) {
            if (gap.storages.empty() || std::ranges::binary_search(gap.storages, a) ||
                std::ranges::binary_search(gap.storages, b)) {
                return {"On line {}, {}.", gap.point.where.line, gap.cause};
            }
        }
        return {};
    }

    Pipe pipeOf(int step, StorageId id) const {
        return std::ranges::find(kernel_.trace->steps[step].accesses, id, &Access::storage)->pipe;
    }

    /// Pipes run side by side, so the next write of `second` must wait for each use of `first`.
    Message raceOf(const Life& first, const Life& second, StorageId firstId, StorageId secondId) const {
        const Trace& trace = *kernel_.trace;
        if (first.onCube != second.onCube || first.onVector != second.onVector) {
            return "Two cores use them, and cores run side by side.";
        }
        std::vector<int> writes;
        for (const Touch& touch : second.touches) {
            if (touch.kind != Access::Kind::Read) {
                writes.push_back(touch.step);
            }
        }
        const auto isOrdered = [&](int use, std::vector<int>::iterator write, int loop) {
            return waitsBetween(use, *write, loop, pipeOf(use, firstId), pipeOf(*write, secondId));
        };
        for (const Touch& touch : first.touches) {
            auto write = std::ranges::upper_bound(writes, touch.step);
            bool isSafe = write == writes.end() || isOrdered(touch.step, write, -1);
            for (int loop = trace.steps[touch.step].scope; isSafe && loop > 0; loop = trace.scopes[loop].parent) {
                write = std::ranges::lower_bound(writes, trace.scopes[loop].firstStep);
                isSafe = !repeats(trace.scopes[loop]) || write == writes.end() || *write > touch.step ||
                         isOrdered(touch.step, write, loop);
            }
            if (!isSafe) {
                return {"No wait puts the use of {} on line {} ahead of the write of {} on line {}.",
                        kernel_.storages[firstId].name, lineOf(touch.step), kernel_.storages[secondId].name,
                        lineOf(*write)};
            }
        }
        return {};
    }

    /// Whether the waits from one step to another put `from` ahead of `to`. With a `loop`, the way is around its end.
    bool waitsBetween(int use, int write, int loop, Pipe from, Pipe to) const {
        const Trace& trace = *kernel_.trace;
        std::set<Pipe> ordered = {from};
        std::set<std::pair<Pipe, Pipe>> signalled;
        const auto holds = [&](int scope, int step) {
            return trace.scopes[scope].firstStep <= step && step < trace.scopes[scope].endStep;
        };
        const auto pass = [&](int after, int last) {
            for (auto wait = std::ranges::upper_bound(trace.waits, after, {},
                                                      [](const Wait& one) { return one.point.nextStep; });
                 wait != trace.waits.end() && wait->point.nextStep <= last; ++wait) {
                int scope = wait->point.scope;
                while (scope > 0 && trace.scopes[scope].kind != TraceScope::Kind::Branch) {
                    scope = trace.scopes[scope].parent;
                }
                if (scope > 0 && !holds(scope, use) && !holds(scope, write)) {
                    continue;
                }
                if (wait->kind == Wait::Kind::Barrier && wait->from == Pipe::All) {
                    ordered.insert(to);
                } else if (wait->kind == Wait::Kind::SetFlag && ordered.contains(wait->from)) {
                    signalled.emplace(wait->from, wait->to);
                } else if (wait->kind == Wait::Kind::WaitFlag && signalled.contains({wait->from, wait->to})) {
                    ordered.insert(wait->to);
                }
            }
        };
        pass(use, loop < 0 ? write : trace.scopes[loop].endStep);
        if (loop >= 0) {
            pass(trace.scopes[loop].firstStep - 1, write);
        }
        return ordered.contains(to) && to != Pipe::Unknown;
    }

    const Kernel& kernel_;
    Outcome& outcome_;
    std::optional<Lifetimes> lifetimes_;
};

}  // namespace

void checkSharedBytes(const Kernel& kernel, PoolId pool, Outcome& outcome) {
    SharedBytes(kernel, outcome).check(pool);
}

}  // namespace tileplan::ascend_c
