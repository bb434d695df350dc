#include "planner_core/analysis/aliases.h"

#include <algorithm>

#include "planner_core/analysis/lifetimes_flow.h"
#include "planner_core/hardware/chips.h"

namespace tileplan {

namespace {

using Kind = Access::Kind;

/// The most pins of one pool for which a host is looked for, so that a drag stays quick.
constexpr std::size_t kMaxViews = 256;
/// With more pairs of pins than this, solving is quicker than looking at each.
constexpr std::size_t kMaxQuickPairs = 100'000;

const Block* hostOf(const Block& view, const std::vector<const Block*>& written) {
    std::vector<const Block*> around;
    std::ranges::copy_if(written, std::back_inserter(around),
                         [&](const Block* one) { return one->range()->intersection(*view.range()) == view.range(); });
    if (around.size() > 1) {
        std::erase_if(around, [&](const Block* one) { return one->range() != view.range(); });
    }
    return around.size() == 1 ? around.front() : nullptr;
}

bool isReadTogether(const Life& a, const Life& b) {
    return std::ranges::any_of(a.touches, [&](const Touch& touch) {
        const auto others = std::ranges::equal_range(b.touches, touch.step, {}, &Touch::step);
        return touch.kind == Kind::Read && !others.empty() && others.front().kind == Kind::Read;
    });
}

bool isReadFirst(const Life& life) {
    return !life.touches.empty() && life.touches.front().kind == Kind::Read;
}

bool isNeverRead(const Life& life) {
    return std::ranges::all_of(life.touches, [](const Touch& touch) { return touch.kind == Kind::Write; });
}

/// Whether its first use only gives it a start value, which does no harm if it is done under each of two names.
bool isFilledFirst(const Trace& trace, const Life& life) {
    const std::vector<Access>& first = trace.steps[life.touches.front().step].accesses;
    return first.size() == 1 && first.front().pipe == Pipe::Vector;
}

bool isRejectedPair(const Outcome& outcome, const View& view) {
    return view.name->broken && std::ranges::any_of(outcome.diagnostics, [&](const Diagnostic& problem) {
               return problem.severity == Severity::Error && isOverlap(problem.code) &&
                      std::ranges::count(problem.storages, view.name->storage) > 0 &&
                      std::ranges::count(problem.storages, view.host->storage) > 0;
           });
}

std::vector<StoragePair> undividedAliases(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    std::vector<StoragePair> pairs = aliasesIn(kernel, outcome);
    std::erase_if(pairs, [&](StoragePair pair) { return plan.hasTie(Tie::Kind::Apart, pair.first, pair.second); });
    return pairs;
}

}  // namespace

std::vector<View> findViews(const Kernel& kernel, const Outcome& outcome, PoolId pool) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    std::vector<const Block*> written;
    std::vector<const Block*> unwritten;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (lifetimes != nullptr && block.pinned && !block.dropped && block.range()) {
            (lifetimes->of(block.storage).written ? written : unwritten).push_back(&block);
        }
    }
    unwritten.resize(std::min(unwritten.size(), kMaxViews));
    std::vector<View> views;
    for (const Block* name : unwritten) {
        if (const Block* host = hostOf(*name, written)) {
            views.push_back({name, host});
        }
    }
    return views;
}

Life lifeThrough(const Kernel& kernel, const View& view) {
    const Lifetimes& lifetimes = *lifetimesOf(kernel);
    Life life = lifetimes.of(view.host->storage);
    std::erase_if(life.touches, [](const Touch& touch) { return touch.kind == Kind::Read; });
    const Bytes start = *view.name->offset - *view.host->offset;
    const ByteRange bytes = life.data.intersection({start, start + *view.name->bytes});
    const bool dense = !bytes.empty() && view.host->bytes == roundUp(life.data.size(), kBlockBytes);
    for (const Touch& read : lifetimes.of(view.name->storage).touches) {
        life.touches.push_back({read.step, Kind::Read, dense ? std::optional(bytes) : std::nullopt});
    }
    std::ranges::stable_sort(life.touches, {},
                             [](const Touch& touch) { return std::pair(touch.step, touch.kind == Kind::Write); });
    life.held = findHeld(*kernel.trace, view.host->storage, life);
    return life;
}

bool mayBeOneBuffer(const Kernel& kernel, const Block& a, const Block& b) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    if (!a.pinned || !b.pinned || !kernel.trace) {
        return false;
    }
    if (lifetimes == nullptr) {
        return a.range() == b.range();
    }
    const Life& one = lifetimes->of(a.storage);
    const Life& other = lifetimes->of(b.storage);
    if (!one.written || !other.written) {
        return true;
    }
    if (a.range() != b.range() || isReadTogether(one, other)) {
        return false;
    }
    // A second name is of use only if it gives the data another shape or dtype.
    const Storage& first = kernel.storages[a.storage];
    const Storage& second = kernel.storages[b.storage];
    const bool differ = first.dtype != second.dtype ||
                        !std::ranges::equal(first.shape, second.shape, {}, &Extent::value, &Extent::value);
    const bool bothFilled = isFilledFirst(*kernel.trace, one) && isFilledFirst(*kernel.trace, other);
    return isReadFirst(one) || isReadFirst(other) || (differ && (isNeverRead(one) || isNeverRead(other) || bothFilled));
}

std::vector<StoragePair> aliasesIn(const Kernel& kernel, const Outcome& outcome) {
    std::vector<StoragePair> aliases;
    std::vector<bool> isView(kernel.storages.size());
    for (PoolId pool = 0; pool < std::ssize(kernel.pools); ++pool) {
        for (const View& view : findViews(kernel, outcome, pool)) {
            isView[view.name->storage] = true;
            if (!isRejectedPair(outcome, view)) {
                aliases.emplace_back(std::minmax(view.name->storage, view.host->storage));
            }
        }
    }
    for (const Diagnostic& problem : outcome.diagnostics) {
        const std::vector<StorageId>& pair = problem.storages;
        const auto isCandidate = [&](StorageId id) { return !isView[id] && outcome.blockOf(id) != nullptr; };
        if (problem.code == Code::PossibleOverlap && pair.size() == 2 && std::ranges::all_of(pair, isCandidate) &&
            mayBeOneBuffer(kernel, *outcome.blockOf(pair[0]), *outcome.blockOf(pair[1]))) {
            aliases.emplace_back(std::minmax(pair[0], pair[1]));
        }
    }
    return aliases;
}

StorageGroups aliasGroups(const Kernel& kernel, const Plan& plan, const Outcome& outcome) {
    std::vector<StoragePair> pairs = joinedAliases(kernel, plan);
    std::ranges::copy(undividedAliases(kernel, plan, outcome), std::back_inserter(pairs));
    return groupsOf(pairs);
}

std::vector<StoragePair> aliasesAround(const Kernel& kernel, const Plan& plan, const std::vector<StorageId>& moved) {
    std::vector<Block> going;
    std::vector<Block> staying;
    for (StorageId id = 0; !moved.empty() && id < std::ssize(plan.choices); ++id) {
        const Choice& choice = plan.choices[id];
        const Block pin{.storage = id,
                        .bytes = bytesFor(kernel.storages[id], choice.versions.value_or(1)),
                        .offset = choice.offset,
                        .pinned = true};
        if (pin.range()) {
            (std::ranges::binary_search(moved, id) ? going : staying).push_back(pin);
        }
    }
    // Most pins are no alias, and that is quicker to see than the outcome.
    const auto mayLeaveOne = [&](const Block& a) {
        return std::ranges::any_of(staying, [&](const Block& b) {
            return kernel.storages[a.storage].pool == kernel.storages[b.storage].pool &&
                   a.range()->overlaps(*b.range()) && mayBeOneBuffer(kernel, a, b);
        });
    };
    return going.size() * staying.size() > kMaxQuickPairs || std::ranges::any_of(going, mayLeaveOne)
               ? undividedAliases(kernel, plan, solve(kernel, plan))
               : std::vector<StoragePair>();
}

}  // namespace tileplan
