#include "ui/ruler/shown_waits.h"

#include "planner_core/placement/overlaps.h"

namespace tileplan::ui {
namespace {

/// For each pool, from the lowest address.
constexpr std::size_t kMostSharingsShown = 2000;

std::vector<Span> spansIn(const Outcome& outcome, PoolId pool) {
    std::vector<Span> spans;
    for (const int index : outcome.pools[pool].blocks) {
        if (const Block& block = outcome.blocks[index]; block.range()) {
            spans.push_back({block.storage, block.space, *block.range()});
        }
    }
    return spans;
}

}  // namespace

bool hasWaitsToShow(const Kernel& kernel) {
    return kernel.trace && kernel.trace->autoWaits != AutoWaits::All;
}

ShownWaits findShownWaits(const Situation& shown, const std::vector<PoolId>& unfolded, StorageId held,
                          const std::stop_token& stop) {
    ShownWaits found{.held = held};
    const Hazards* hazards = hazardsOf(shown.kernel);
    if (hazards == nullptr) {
        return found;
    }
    if (shown.outcome.blockOf(held) != nullptr) {
        for (const Span& other : spansIn(shown.outcome, shown.kernel.storages[held].pool)) {
            if (other.storage != held && !stop.stop_requested() && !hazards->alwaysOrdered(held, other.storage)) {
                found.unordered.push_back(other.storage);
            }
        }
    }
    for (const PoolId pool : unfolded) {
        const Overlaps overlaps = findOverlaps(spansIn(shown.outcome, pool), kMostSharingsShown);
        for (auto pair = overlaps.pairs.begin(); pair != overlaps.pairs.end() && !stop.stop_requested(); ++pair) {
            const StorageId first = pair->first.storage;
            const StorageId second = pair->second.storage;
            found.sharings.push_back({first, second, hazards->waitsBetween(first, second)});
        }
    }
    if (!unfolded.empty() && !stop.stop_requested()) {
        found.added = waitsToAdd(shown.kernel, shown.plan, shown.outcome);
    }
    return found;
}

}  // namespace tileplan::ui
