#include "ui/ruler/layout/pool_model.h"

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "planner_core/analysis/aliases.h"
#include "planner_core/analysis/sharers.h"
#include "planner_core/placement/occupancy.h"
#include "ui/base/strings.h"
#include "ui/ruler/layout/phases.h"

namespace tileplan::ui {
namespace {

constexpr std::size_t kMaxParked = 6;

/// Gives each seat, by rising address, the first row in which it fits. Returns the height of the highest stack.
int stack(std::vector<Seat>& seats) {
    std::array<Bytes, kMaxRows> rowEnds{};
    int highest = 1;
    for (std::size_t first = 0, next = 0; first < seats.size(); first = next) {
        int rows = 1;
        for (Bytes end = seats[first].range.begin + 1; next < seats.size() && seats[next].range.begin < end; ++next) {
            Seat& seat = seats[next];
            while (seat.row < kMaxRows && rowEnds[seat.row] > seat.range.begin) {
                ++seat.row;
            }
            if (seat.row < kMaxRows) {
                rowEnds[seat.row] = seat.range.end;
            }
            rows = std::max(rows, seat.row + 1);
            end = std::max(end, seat.range.end);
        }
        for (std::size_t i = first; i < next; ++i) {
            seats[i].rows = rows;
        }
        highest = std::max(highest, rows);
    }
    return highest;
}

/// By address; of those with one start, the longest first.
void sortSeats(std::vector<Seat>& seats) {
    std::ranges::sort(seats, {},
                      [](const Seat& seat) { return std::tuple(seat.range.begin, -seat.range.end, seat.block); });
}

/// The parts of `ranges` that lie outside `cut`.
std::vector<ByteRange> without(const std::vector<ByteRange>& ranges, ByteRange cut) {
    std::vector<ByteRange> left;
    for (const ByteRange range : ranges) {
        for (const ByteRange part : {ByteRange{range.begin, std::min(range.end, cut.begin)},
                                     ByteRange{std::max(range.begin, cut.end), range.end}}) {
            if (!part.empty()) {
                left.push_back(part);
            }
        }
    }
    return left;
}

class Modeller {
public:
    Modeller(const Situation& shown, PoolId pool)
        : kernel_(shown.kernel), outcome_(shown.outcome), pool_(kernel_.pools[pool]), result_(outcome_.pools[pool]) {
        model_.pool = pool;
    }

    PoolModel run(const RulerState& state, const PoolModel* held) {
        for (int index = 0; index < std::ssize(outcome_.diagnostics); ++index) {
            const Diagnostic& problem = outcome_.diagnostics[index];
            if (rulerOf(kernel_, problem) == model_.pool &&
                (state.options.hints || problem.severity != Severity::Hint)) {
                model_.problems.push_back(index);
            }
        }
        model_.reach = pool_.extent();
        model_.use = useOf(kernel_, outcome_, model_.pool);
        if (held != nullptr) {
            model_.phaseStarts = held->phaseStarts;
        } else if (hasLifetimes(kernel_) && kernel_.phases.size() < 2 && !result_.split) {
            model_.phaseStarts = findPhaseStarts(kernel_, outcome_, model_.pool);
        }
        seatBlocks();
        findHoles();
        parkTheRest();
        if (const Comparison* comparison = state.shownComparison()) {
            seatTheirs(comparison->theirs);
        }
        if (state.baseline) {
            seatGhosts(state.baseline->ghosts);
        }
        // A pin far past the end would shrink the pool itself to a sliver.
        model_.home = model_.reach <= 2 * pool_.extent() ? model_.reach : pool_.extent() + pool_.extent() / 4;
        return std::move(model_);
    }

private:
    void seatBlocks() {
        std::set<int> phases;
        std::vector<Seat> all;
        all.reserve(result_.blocks.size());
        for (const int index : result_.blocks) {
            const Block& block = outcome_.blocks[index];
            if (const auto range = block.range(); range && !range->empty()) {
                all.push_back({.block = index, .range = *range});
                phases.insert(kernel_.storages[block.storage].address.phase);
                model_.reach = std::max(model_.reach, range->end);
            } else {
                unseated_.push_back(index);
            }
        }
        sortSeats(all);
        if (!model_.phaseStarts.empty()) {
            seatByTrace(all);
            return;
        }
        model_.isPhased = phases.size() > 1 && !result_.split;
        if (phases.empty()) {
            phases.insert(0);
        }
        for (const int phase : phases) {
            const bool named = phases.size() > 1 && phase < std::ssize(kernel_.phases);
            const std::string label = named ? kernel_.phases[phase].shown() : "";
            if (result_.split) {
                std::vector<Seat> v0 = addLane({phase, Space::V0, named ? label + " V0" : "V0"}, all);
                joinLanes(std::move(v0), addLane({phase, Space::V1, named ? label + " V1" : "V1"}, all));
            } else {
                const std::vector<Seat> seats = addLane({phase, Space::Common, label}, all);
                model_.seats.insert(model_.seats.end(), seats.begin(), seats.end());
            }
        }
    }

    void seatByTrace(const std::vector<Seat>& all) {
        const std::vector<int>& starts = model_.phaseStarts;
        const auto phaseOf = [&](int step) { return std::ranges::upper_bound(starts, step) - starts.begin(); };
        model_.isPhased = true;
        for (int phase = 0; phase <= std::ssize(starts); ++phase) {
            std::vector<Seat> used;
            StepRange own{std::numeric_limits<int>::max(), 0};
            for (const Seat& seat : all) {
                const StepRange steps = stepsOfUse(kernel_, outcome_.blocks[seat.block].storage);
                const auto [first, last] = std::pair(phaseOf(steps.first), phaseOf(steps.end - 1));
                if (first <= phase && phase <= last) {
                    used.push_back(seat);
                }
                if (first == phase && last == phase && steps.end > 0) {
                    own = {std::min(own.first, steps.first), std::max(own.end, steps.end)};
                }
            }
            Lane lane{.label = Ui::tr("phase %1").arg(phase + 1).toStdString()};
            if (own.end > 0) {
                const std::vector<Step>& steps = kernel_.trace->steps;
                const auto [first, last] = std::minmax(steps[own.first].where.line, steps[own.end - 1].where.line);
                lane.lines = fmt::format("{}–{}", first, last);
            }
            std::ranges::copy(addLane(std::move(lane), used), std::back_inserter(model_.seats));
        }
    }

    void seatGhosts(const std::vector<Baseline::Ghost>& ghosts) {
        for (int index = 0; index < std::ssize(ghosts); ++index) {
            const Baseline::Ghost& ghost = ghosts[index];
            const Block* now = outcome_.blockOf(ghost.storage);
            if (ghost.pool == model_.pool &&
                (now == nullptr || now->range() != ghost.range || kernel_.storages[ghost.storage].pool != ghost.pool)) {
                model_.ghosts.push_back({.block = index, .range = ghost.range});
                model_.reach = std::max(model_.reach, ghost.range.end);
            }
        }
        sortSeats(model_.ghosts);
        model_.ghostRows = model_.ghosts.empty() ? 0 : stack(model_.ghosts);
    }

    void seatTheirs(const std::vector<Counterpart>& theirs) {
        for (int index = 0; index < std::ssize(theirs); ++index) {
            if (theirs[index].pool == model_.pool) {
                model_.theirs.push_back({.block = index, .range = theirs[index].range()});
                model_.reach = std::max(model_.reach, theirs[index].range().end);
            }
        }
        // As our own, so that equal stacks look the same.
        std::ranges::sort(model_.theirs, {}, [&](const Seat& seat) {
            return std::tuple(seat.range.begin, -seat.range.end, theirs[seat.block].storage, seat.block);
        });
        model_.theirRows = model_.theirs.empty() ? 0 : stack(model_.theirs);
    }

    std::vector<Seat> addLane(Lane lane, const std::vector<Seat>& all) {
        std::vector<Seat> seats;
        for (Seat seat : all) {
            const Block& block = outcome_.blocks[seat.block];
            if (spacesMeet(block.space, lane.space) && kernel_.storages[block.storage].address.phase == lane.phase) {
                seat.lanes.first = static_cast<int>(model_.lanes.size());
                seats.push_back(seat);
            }
        }
        lane.rows = stack(seats);
        model_.lanes.push_back(std::move(lane));
        return seats;
    }

    /// Common blocks come in the same order in both lanes.
    void joinLanes(std::vector<Seat> upper, const std::vector<Seat>& lower) {
        std::vector<Seat> kept;
        auto twin = upper.begin();
        for (Seat seat : lower) {
            if (outcome_.blocks[seat.block].space == Space::Common) {
                twin = std::ranges::find(twin, upper.end(), seat.block, &Seat::block);
                if (twin->rows == 1 && seat.rows == 1) {
                    twin->lanes.count = 2;
                    continue;
                }
                seat.repeated = true;
            }
            kept.push_back(seat);
        }
        model_.seats.insert(model_.seats.end(), upper.begin(), upper.end());
        model_.seats.insert(model_.seats.end(), kept.begin(), kept.end());
    }

    std::vector<ByteRange> unreservedHoles(Space space) const {
        std::vector<ByteRange> holes = holesOf(kernel_, outcome_, model_.pool, space);
        for (const Region& region : pool_.reserved) {
            holes = without(holes, region.range);
        }
        return holes;
    }

    void findHoles() {
        const int lanes = static_cast<int>(model_.lanes.size());
        const std::vector<ByteRange> upper = unreservedHoles(result_.split ? Space::V0 : Space::Common);
        const std::vector<ByteRange> lower = result_.split ? unreservedHoles(Space::V1) : upper;
        for (const ByteRange hole : upper) {
            model_.holes.push_back({hole, {0, std::ranges::binary_search(lower, hole) ? lanes : 1}});
        }
        for (const ByteRange hole : lower) {
            if (!std::ranges::binary_search(upper, hole)) {
                model_.holes.push_back({hole, {1, 1}});
            }
        }
    }

    ByteRange largestHole(Space space) {
        std::optional<ByteRange>& largest = largestHoles_[static_cast<std::size_t>(space)];
        if (!largest) {
            largest = ByteRange{};
            for (ByteRange hole : holesOf(kernel_, outcome_, model_.pool, space)) {
                hole.begin = roundUp(hole.begin, pool_.alignment);
                largest = hole.size() > largest->size() ? hole : *largest;
            }
        }
        return *largest;
    }

    void parkTheRest() {
        StorageId previous = kNoStorage;
        for (const int index : unseated_) {
            const Block& block = outcome_.blocks[index];
            if (std::exchange(previous, block.storage) == block.storage) {
                continue;
            }
            const bool sized = !block.dropped && block.bytes;
            const ByteRange hole = sized ? largestHole(block.space) : ByteRange{};
            if (sized && *block.bytes > hole.size() && model_.parked.size() < kMaxParked) {
                model_.parked.push_back({index, {hole.begin, hole.begin + *block.bytes}, hole});
                model_.reach = std::max(model_.reach, hole.begin + *block.bytes);
            } else {
                model_.loose.push_back(index);
            }
        }
    }

    const Kernel& kernel_;
    const Outcome& outcome_;
    const Pool& pool_;
    const PoolOutcome& result_;
    PoolModel model_;
    std::vector<int> unseated_;
    std::array<std::optional<ByteRange>, 3> largestHoles_;
};

}  // namespace

PoolModel modelPool(const Situation& shown, PoolId pool, const RulerState& state, const PoolModel* held) {
    return Modeller(shown, pool).run(state, held);
}

PoolId rulerOf(const Kernel& kernel, StorageId storage) {
    const StorageId tile = kernel.storages[storage].scale.tile;
    return kernel.storages[tile == kNoStorage ? storage : tile].pool;
}

PoolId rulerOf(const Kernel& kernel, const Diagnostic& problem) {
    return problem.pool != kNoPool || problem.storages.empty() ? problem.pool : rulerOf(kernel, problem.storages[0]);
}

ByteRange faultyBytes(const Situation& shown, const Diagnostic& problem, const Block& block) {
    const Storage& storage = shown.kernel.storages[block.storage];
    if (problem.code == Code::UnhonoredVersionCount && block.range()) {
        return {*block.offset + strideFor(storage, block.versions), block.range()->end};
    }
    if (problem.code == Code::Misaligned && block.offset) {
        const Bytes alignment = shown.kernel.pools[storage.pool].alignment;
        return {roundDown(*block.offset, alignment), roundUp(*block.offset, alignment)};
    }
    return problem.range.value_or(ByteRange{});
}

std::vector<StorageId> aliasesOf(const Situation& shown, const std::vector<StorageId>& storages) {
    const std::set<StorageId> own(storages.begin(), storages.end());
    const auto isOwn = [&](StorageId id) { return own.contains(id); };
    std::vector<StorageId> others;
    for (const std::vector<StorageId>& group : aliasGroups(shown.kernel, shown.plan, shown.outcome)) {
        if (std::ranges::any_of(group, isOwn)) {
            std::ranges::remove_copy_if(group, std::back_inserter(others), isOwn);
        }
    }
    std::ranges::sort(others);
    return others;
}

std::vector<StorageId> readingOrder(const Outcome& outcome) {
    std::vector<StorageId> order;
    for (const PoolOutcome& pool : outcome.pools) {
        std::vector<std::pair<Bytes, StorageId>> places;
        for (const int index : pool.blocks) {
            const Block& block = outcome.blocks[index];
            if (outcome.blockOf(block.storage) == &block) {
                places.emplace_back(block.offset.value_or(std::numeric_limits<Bytes>::max()), block.storage);
            }
        }
        std::ranges::sort(places);
        for (const auto& place : places) {
            order.push_back(place.second);
        }
    }
    return order;
}

}  // namespace tileplan::ui
