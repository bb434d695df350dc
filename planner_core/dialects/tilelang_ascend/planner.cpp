#include "planner_core/dialects/tilelang_ascend/planner.h"

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang_ascend {

namespace {

/// From a storage's first use to its last: all that the compiler's planner knows of it.
StepRange usedSpan(const Life& life) {
    return life.touches.empty() ? StepRange{} : StepRange{life.touches.front().step, life.touches.back().step + 1};
}

int loopsAround(const Trace& trace, int step) {
    int loops = 0;
    for (int scope = trace.steps[step].scope; scope >= 0; scope = trace.scopes[scope].parent) {
        loops += trace.scopes[scope].kind == TraceScope::Kind::Loop ? 1 : 0;
    }
    return loops;
}

/// The planner keeps a buffer whose last use is in a deeper loop than its first for longer, at worst to the end.
StepRange plannersSpan(const Trace& trace, const Life& life) {
    StepRange span = usedSpan(life);
    if (span.end > 0 && loopsAround(trace, span.end - 1) > loopsAround(trace, span.first)) {
        span.end = static_cast<int>(trace.steps.size());
    }
    return span;
}

}  // namespace

StepRange PlannerRules::compilersSpan(const Life& life) const {
    return kernel_.hasSetting(kPlanning) ? plannersSpan(*kernel_.trace, life) : StepRange{};
}

bool PlannerRules::refuses(const Life& a, const Life& b) const {
    return kernel_.hasSetting(kPlanning) && !kernel_.hasSetting(kPlanningUnsure) && usedSpan(a).meets(usedSpan(b));
}

Diagnostic PlannerRules::refusalProblem(const Pair& pair, Severity severity) const {
    const auto touchesOf = [&](const Block& block) -> auto& {
        return lifetimesOf(pair.kernel)->of(block.storage).touches;
    };
    const bool victimFirst = touchesOf(pair.victim).front().step <= touchesOf(pair.writer).front().step;
    const Block& earlier = victimFirst ? pair.victim : pair.writer;
    const Block& later = victimFirst ? pair.writer : pair.victim;
    Diagnostic problem = pairProblem(
        pair, severity,
        Message(", and the memory planner {} both as live", severity == Severity::Error ? "counts" : "may count"),
        "With TL_ASCEND_MEMORY_PLANNING a buffer is live from its first use to its last, and longer if the last is in "
        "a deeper loop. The compiler stops at pins that overlap meanwhile.");
    relate(problem, pair, touchesOf(earlier).front().step, {"{} is first used", nameOf(pair, earlier)});
    relate(problem, pair, touchesOf(later).front().step, {"{} is first used", nameOf(pair, later)});
    relate(problem, pair, touchesOf(earlier).back().step, {"{} is last used", nameOf(pair, earlier)});
    return problem;
}

Message PlannerRules::explainUnpinned(StorageId storage) const {
    return Message(
        "{0} has no pin, and unpinned buffers in {1} start at 0 whatever is pinned there: pin "
        "all of {1} or none.",
        kernel_.storages[storage].name, kernel_.pools[kernel_.storages[storage].pool].name);
}

void checkPlannersWay(const Kernel& kernel, PoolId pool, Outcome& outcome) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    std::vector<std::pair<StepRange, const Block*>> queue;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (lifetimes != nullptr && !block.dropped && block.range()) {
            queue.emplace_back(plannersSpan(*kernel.trace, lifetimes->of(block.storage)), &block);
        }
    }
    std::ranges::stable_sort(queue, {}, [](const auto& entry) { return entry.first.first; });
    auto pins = queue;
    std::erase_if(pins, [](const auto& entry) { return !entry.second->pinned; });

    // The planner takes buffers by first use, and tries each unpinned one just above all that it has placed so far.
    Bytes top = 0;
    std::size_t listed = 0;
    for (const auto& [span, block] : queue) {
        const ByteRange tried = block->pinned ? *block->range() : ByteRange{top, top + *block->bytes};
        top = std::max(top, tried.end);
        for (auto pin = pins.begin(); !block->pinned && pin != pins.end() && pin->first.first < span.end; ++pin) {
            if (pin->first.meets(span) && pin->second->range()->overlaps(tried)) {
                Diagnostic problem = problemOf(
                    kernel, block->storage, Code::PinInTheWay,
                    Message("the memory planner tries {} at {}, where {} is pinned, and may find no other room",
                            kernel.storages[block->storage].name, formatHex(tried.begin),
                            describeBlock(kernel, *pin->second)),
                    "It then looks only among bytes that it has freed or skipped, and stops if they are too few. "
                    "Pin the whole pool to avoid that. An export or a write does this for you.");
                problem.storages.push_back(pin->second->storage);
                problem.range = tried;
                outcome.diagnostics.push_back(std::move(problem));
                if (++listed == kListedOverlaps) {
                    return;
                }
                break;
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
