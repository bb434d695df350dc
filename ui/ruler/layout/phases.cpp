#include "ui/ruler/layout/phases.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <tuple>

#include "planner_core/analysis/sharers.h"
#include "planner_core/placement/overlaps.h"

namespace tileplan::ui {
namespace {

/// A phase has at least so many buffers of its own, one in so many of the pool's, and this many for each that it has in
/// common with the next.
constexpr int kLeastOwn = 2;
constexpr int kMostForEachOwn = 10;
constexpr int kOwnForEachCommon = 4;

struct Use {
    StepRange steps;
    const Block* block = nullptr;
};

struct PhaseCut {
    /// The buffers that are used on both sides, and those of the side that has fewer of its own.
    int common = 0;
    int own = 0;
    int step = 0;

    bool isBetterThan(const PhaseCut& other) const {
        return std::tuple(common, -own) < std::tuple(other.common, -other.own);
    }
};

bool liesIn(const Use& use, StepRange steps) {
    return use.steps.first >= steps.first && use.steps.end <= steps.end;
}

/// `uses` are by first step.
std::optional<PhaseCut> bestCutIn(const std::vector<Use>& uses, StepRange steps) {
    std::vector<int> firsts;
    std::vector<int> ends;
    for (const Use& use : uses) {
        if (liesIn(use, steps)) {
            firsts.push_back(use.steps.first);
            ends.push_back(use.steps.end);
        }
    }
    std::ranges::sort(ends);
    const int least = std::max(kLeastOwn, static_cast<int>(uses.size()) / kMostForEachOwn);
    std::optional<PhaseCut> best;
    for (auto first = firsts.begin(); first != firsts.end(); first = std::upper_bound(first, firsts.end(), *first)) {
        const auto before = static_cast<int>(std::ranges::upper_bound(ends, *first) - ends.begin());
        const auto after = static_cast<int>(firsts.end() - first);
        const PhaseCut cut{static_cast<int>(firsts.size()) - before - after, std::min(before, after), *first};
        if (cut.own >= std::max(least, kOwnForEachCommon * cut.common) && (!best || cut.isBetterThan(*best))) {
            best = cut;
        }
    }
    return best;
}

/// The ends of the stretches between cuts, from 0 on. They do not depend on the layout.
std::vector<int> boundsOf(const std::vector<Use>& uses) {
    std::vector<int> bounds{0, std::numeric_limits<int>::max()};
    while (bounds.size() <= kMaxPhases) {
        std::optional<PhaseCut> best;
        for (std::size_t i = 1; i < bounds.size(); ++i) {
            const auto cut = bestCutIn(uses, {bounds[i - 1], bounds[i]});
            best = cut && (!best || cut->isBetterThan(*best)) ? cut : best;
        }
        if (!best) {
            break;
        }
        bounds.insert(std::ranges::upper_bound(bounds, best->step), best->step);
    }
    return bounds;
}

std::int64_t overlapsIn(const std::vector<Use>& uses, std::initializer_list<StepRange> stretches) {
    std::vector<Span> spans;
    for (const Use& use : uses) {
        if (use.block->range() && std::ranges::any_of(stretches, [&](StepRange steps) { return liesIn(use, steps); })) {
            spans.push_back({use.block->storage, Space::Common, *use.block->range()});
        }
    }
    return findOverlaps(std::move(spans), 0).count;
}

}  // namespace

std::vector<int> findPhaseStarts(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    std::vector<Use> uses;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (const StepRange steps = stepsOfUse(kernel, block.storage); steps.end > 0) {
            uses.push_back({steps, &block});
        }
    }
    std::ranges::sort(uses, {}, [](const Use& use) { return use.steps.first; });
    const std::vector<int> bounds = boundsOf(uses);
    std::vector<int> starts;
    for (std::size_t i = 1; i + 1 < bounds.size(); ++i) {
        const StepRange lane{starts.empty() ? 0 : starts.back(), bounds[i]};
        const StepRange next{bounds[i], bounds[i + 1]};
        if (overlapsIn(uses, {lane, next}) > overlapsIn(uses, {lane}) + overlapsIn(uses, {next})) {
            starts.push_back(next.first);
        }
    }
    return starts;
}

}  // namespace tileplan::ui
