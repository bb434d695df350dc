#include "planner_core/analysis/lifetimes.h"

#include <algorithm>
#include <set>
#include <utility>

#include "planner_core/analysis/kept.h"
#include "planner_core/analysis/lifetimes_flow.h"
#include "planner_core/hardware/chips.h"
#include "planner_core/placement/policy.h"

namespace tileplan {

namespace {

/// What holds for every step of a scope.
struct Surroundings {
    bool runs = true;
    /// The outermost pipelined loop around it; -1 if there is none.
    int pipeline = -1;
};

std::vector<Surroundings> surroundingsOf(const Trace& trace) {
    std::vector<Surroundings> all;
    for (const TraceScope& scope : trace.scopes) {
        Surroundings around = scope.parent < 0 ? Surroundings{} : all[scope.parent];
        around.runs = around.runs && (scope.kind != TraceScope::Kind::Loop || scope.passes.value_or(1) > 0);
        if (around.pipeline < 0 && repeats(scope) && scope.label.ends_with("Pipelined")) {
            around.pipeline = static_cast<int>(all.size());
        }
        all.push_back(around);
    }
    return all;
}

int sweepOf(const Trace& trace, int scope, StorageId storage) {
    while (scope >= 0 && std::ranges::count(trace.scopes[scope].swept, storage) == 0) {
        scope = trace.scopes[scope].parent;
    }
    return scope;
}

void addTouch(const Trace& trace, int step, const Access& access, Life& life) {
    const Core core = trace.steps[step].core;
    std::optional<ByteRange> bytes = access.whole ? life.data : access.bytes;
    if (bytes && (bytes->empty() || bytes->intersection(life.data) != *bytes)) {
        bytes.reset();
    }
    life.touches.push_back(
        {step, access.kind, bytes, bytes ? -1 : sweepOf(trace, trace.steps[step].scope, access.storage)});
    life.written = life.written || access.kind != Access::Kind::Read;
    life.onCube = life.onCube || core == Core::Cube;
    life.onVector = life.onVector || core == Core::Vector;
}

/// A pipelined loop fills one version while it uses another, so a versioned storage is live throughout.
void holdThroughPipelines(const Trace& trace, const std::vector<Surroundings>& around, Life& life) {
    int last = -1;
    for (const Touch& touch : life.touches) {
        const int loop = around[trace.steps[touch.step].scope].pipeline;
        if (loop >= 0 && loop != last && touch.kind != Access::Kind::Read) {
            life.held.push_back({{trace.scopes[loop].firstStep, trace.scopes[loop].endStep}, life.data, touch.step});
            last = loop;
        }
    }
}

std::vector<StepRange> rangesOf(const Life& life) {
    std::vector<StepRange> parts;
    parts.reserve(life.touches.size() + life.held.size());
    for (const Touch& touch : life.touches) {
        parts.push_back({touch.step, touch.step + 1});
    }
    for (const Held& held : life.held) {
        parts.push_back(held.steps);
    }
    std::ranges::sort(parts, {}, &StepRange::first);
    std::vector<StepRange> ranges;
    for (const StepRange& part : parts) {
        if (!ranges.empty() && part.first <= ranges.back().end) {
            ranges.back().end = std::max(ranges.back().end, part.end);
        } else {
            ranges.push_back(part);
        }
    }
    return ranges;
}

/// The sized blocks, in groups whose bytes may be counted once: those that a chain of overlaps connects, by rising
/// address. A block that an error names needs room of its own, so it is alone.
std::vector<std::vector<const Block*>> clustersOf(const Outcome& outcome, PoolId pool, Space space) {
    std::vector<std::vector<const Block*>> clusters;
    std::vector<const Block*> placed;
    for (const int index : outcome.pools[pool].blocks) {
        if (const Block& block = outcome.blocks[index]; block.bytes && spacesMeet(block.space, space)) {
            (block.offset && !block.broken ? placed : clusters.emplace_back()).push_back(&block);
        }
    }
    std::ranges::stable_sort(placed, {}, &Block::offset);
    Bytes top = 0;
    for (const Block* block : placed) {
        (*block->offset >= top ? clusters.emplace_back() : clusters.back()).push_back(block);
        top = std::max(top, block->range()->end);
    }
    return clusters;
}

/// Adds to `changes`, for each step, by how much the cluster's live bytes grow there.
void addLiveBytes(const Lifetimes& lifetimes, const std::vector<const Block*>& cluster, std::vector<Bytes>& changes) {
    std::vector<std::pair<int, std::size_t>> turns;
    for (std::size_t index = 0; index < cluster.size(); ++index) {
        for (const StepRange& range : lifetimes.of(cluster[index]->storage).ranges) {
            turns.insert(turns.end(), {{range.first, index}, {range.end, index}});
        }
    }
    std::ranges::sort(turns);
    std::set<std::size_t> live;
    Bytes before = 0;
    for (auto turn = turns.begin(); turn != turns.end();) {
        const int step = turn->first;
        for (; turn != turns.end() && turn->first == step; ++turn) {
            if (live.erase(turn->second) == 0) {
                live.insert(turn->second);
            }
        }
        Bytes bytes = 0;
        Bytes top = 0;
        for (const std::size_t index : live) {
            const Bytes begin = cluster[index]->offset.value_or(0);
            const Bytes end = std::max(top, begin + *cluster[index]->bytes);
            bytes += end - std::max(top, begin);
            top = end;
        }
        changes[step] += bytes - std::exchange(before, bytes);
    }
}

}  // namespace

Lifetimes::Lifetimes(const Kernel& kernel)
    : lives_(kernel.storages.size()), steps_(static_cast<int>(kernel.trace->steps.size())) {
    const Trace& trace = *kernel.trace;
    const std::vector<Surroundings> around = surroundingsOf(trace);
    for (std::size_t id = 0; id < lives_.size(); ++id) {
        const Footprint& footprint = kernel.storages[id].footprint;
        const bool sized = footprint.certainty == Certainty::Known && footprint.dataBits > 0;
        lives_[id].data = {0, sized ? (footprint.dataBits + 7) / 8 : kMaxBytes};
    }
    for (int index = 0; index < steps_; ++index) {
        const Step& step = trace.steps[index];
        for (const bool writes : {false, true}) {
            for (const Access& access : step.accesses) {
                if (around[step.scope].runs && (access.kind == Access::Kind::Write) == writes) {
                    addTouch(trace, index, access, lives_[access.storage]);
                }
            }
        }
    }
    for (StorageId id = 0; id < std::ssize(lives_); ++id) {
        Life& life = lives_[id];
        life.held = findHeld(trace, id, life);
        if (kernel.sourcePlan.choices[id].versions.value_or(kernel.storages[id].ownership.stages) > 1) {
            holdThroughPipelines(trace, around, life);
        }
        std::ranges::stable_sort(life.held, {}, [](const Held& held) { return held.steps.first; });
        life.ranges = rangesOf(life);
    }
}

bool Lifetimes::liveTogether(StorageId a, StorageId b) const {
    const Life& one = lives_[a];
    const Life& other = lives_[b];
    // The cores run side by side, so program order says nothing between them.
    if ((one.onCube && other.onVector) || (one.onVector && other.onCube)) {
        return true;
    }
    auto i = one.ranges.begin();
    auto j = other.ranges.begin();
    while (i != one.ranges.end() && j != other.ranges.end()) {
        if (i->end <= j->first) {
            ++i;
        } else if (j->end <= i->first) {
            ++j;
        } else {
            return true;
        }
    }
    return false;
}

std::vector<Bytes> Lifetimes::liveBytes(const Outcome& outcome, PoolId pool) const {
    std::vector<Bytes> most(steps_);
    for (const Space space : {Space::V0, Space::V1}) {
        std::vector<Bytes> changes(steps_ + 1);
        for (const std::vector<const Block*>& cluster : clustersOf(outcome, pool, space)) {
            addLiveBytes(*this, cluster, changes);
        }
        Bytes live = 0;
        for (int step = 0; step < steps_; ++step) {
            live += changes[step];
            most[step] = std::max(most[step], live);
        }
    }
    return most;
}

Peak peakOf(const std::vector<Bytes>& live) {
    const auto top = std::ranges::max_element(live);
    return top == live.end() || *top == 0 ? Peak{} : Peak{*top, static_cast<int>(top - live.begin())};
}

Life lifeUnderNames(const Kernel& kernel, std::span<const Block* const> names) {
    const auto& lifetimes = keptFor<Lifetimes>(kernel);
    const Block& own = *names.front();
    const auto isDense = [&](const Block& block) {
        return block.bytes == roundUp(lifetimes.of(block.storage).data.size(), kBlockBytes);
    };
    Life life = lifetimes.of(own.storage);
    std::erase_if(life.held, [](const Held& held) { return held.read >= 0; });
    for (const Block* name : names.subspan(1)) {
        const Life& other = lifetimes.of(name->storage);
        const Bytes shift = *name->offset - *own.offset;
        const bool coversAll = name->range()->intersection(*own.range()) == own.range();
        for (Touch touch : other.touches) {
            if (touch.bytes && isDense(own) && isDense(*name)) {
                touch.bytes = life.data.intersection({touch.bytes->begin + shift, touch.bytes->end + shift});
            } else {
                touch.bytes = coversAll && touch.bytes == other.data ? std::optional(life.data) : std::nullopt;
            }
            touch.sweep = coversAll ? touch.sweep : -1;
            if (name->range()->overlaps(*own.range()) && !touch.bytes.value_or(life.data).empty()) {
                life.touches.push_back(touch);
                life.written = life.written || touch.kind != Access::Kind::Read;
            }
        }
        life.onCube = life.onCube || other.onCube;
        life.onVector = life.onVector || other.onVector;
    }
    std::ranges::stable_sort(
        life.touches, {}, [](const Touch& touch) { return std::pair(touch.step, touch.kind == Access::Kind::Write); });
    // What a loop renews under one name may still be read under another.
    std::ranges::copy(findHeld(*kernel.trace, kNoStorage, life), std::back_inserter(life.held));
    std::ranges::stable_sort(life.held, {}, [](const Held& held) { return held.steps.first; });
    life.ranges = rangesOf(life);
    return life;
}

bool hasLifetimes(const Kernel& kernel) {
    return kernel.trace && kernel.policy->judgesTrace();
}

const Lifetimes* lifetimesOf(const Kernel& kernel) {
    return hasLifetimes(kernel) ? &keptFor<Lifetimes>(kernel) : nullptr;
}

}  // namespace tileplan
