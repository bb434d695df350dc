#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy.h"
#include "planner_core/dialects/tilelang/policy_no_room.h"
#include "planner_core/placement/open_counts.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/policy.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

Message explainOverlap(const PoolWork& work, const Span& low, const Span& high) {
    const Storage& below = work.kernel.storages[low.storage];
    const Storage& above = work.kernel.storages[high.storage];
    Message cause = explainSize(below, work.plan.choices[low.storage].versions.value_or(1)) +
                    Message("Starting at {}, it ends at {}.", formatHex(low.range.begin), formatHex(low.range.end));
    if (work.split && low.space != high.space) {
        const bool lowIsOnBoth = low.space == Space::Common;
        cause += Message("{} takes its range on both AIVs, so it meets {} on V{}.", (lowIsOnBoth ? below : above).name,
                         (lowIsOnBoth ? above : below).name, (lowIsOnBoth ? high : low).space == Space::V0 ? 0 : 1);
    }
    return cause;
}

void reportOverlaps(const PoolWork& work, const Overlaps& overlaps) {
    for (const auto& [low, high] : overlaps.pairs) {
        work.diagnostics.push_back(
            overlapProblem(work.kernel, low, high, Code::Overlap, explainOverlap(work, low, high)));
    }
    if (const std::int64_t rest = overlaps.count - std::ssize(overlaps.pairs); rest > 0) {
        work.diagnostics.push_back(
            {.code = Code::Overlap,
             .pool = work.id,
             .storages = overlaps.storages,
             .where = pinPosition(work.kernel.storages[overlaps.storages.back()]),
             .message = Message("{} in {}, among {} in all",
                                countOf(rest, "{} more overlapping pair", "{} more overlapping pairs"), work.pool.name,
                                countOf(std::ssize(overlaps.storages), "{} buffer", "{} buffers"))});
    }
}

/// A pin of T.annotate_l1_offsets may have an open count. Errors are then judged at one version, and this at the
/// highest.
void checkOpenPins(const PoolWork& work, const std::vector<Span>& highest, std::int64_t certainOverlaps) {
    const auto passesTheTop = [&](const Span& pin) { return pin.range.end > work.pool.capacity; };
    if (findOverlaps(highest, 0).count > certainOverlaps || std::ranges::any_of(highest, passesTheTop)) {
        reportOpenCounts(work, "With the highest counts, pins run into one another or past the top.");
    }
}

/// Checks the pins and reserves them. Returns whether every one has a known range.
bool reservePins(const PoolWork& work, FirstFit& packer) {
    std::vector<Span> least;
    std::vector<Span> highest;
    bool allKnown = true;
    bool anyOpen = false;
    for (const Tenant& tenant : work.tenants) {
        Block block = tenant.blocks.front();
        allKnown = allKnown && (!block.pinned || block.range());
        if (!block.pinned || !block.offset) {
            continue;
        }
        if (block.bytes) {
            highest.push_back({tenant.id, tenant.blocks.size() > 1 ? Space::Common : block.space, *block.range()});
            packer.reserve(highest.back().range, highest.back().space);
            if (block.openCount) {
                anyOpen = true;
                block.versions = 1;
                block.bytes = bytesFor(work.kernel.storages[tenant.id], 1);
            }
            least.push_back({tenant.id, highest.back().space, *block.range()});
        }
        if (*block.offset % work.pool.alignment != 0) {
            work.diagnostics.push_back(misalignedProblem(work.kernel, block));
        }
        if (*block.offset + block.bytes.value_or(0) > work.pool.capacity) {
            work.diagnostics.push_back(overCapacityProblem(work.kernel, block));
        }
    }
    const Overlaps overlaps = findOverlaps(std::move(least));
    reportOverlaps(work, overlaps);
    if (anyOpen) {
        checkOpenPins(work, highest, overlaps.count);
    }
    return allKnown;
}

std::vector<OpenItem> openItems(const PoolWork& work, std::span<const Tenant* const> tenants) {
    std::vector<OpenItem> items;
    items.reserve(tenants.size());
    for (const Tenant* tenant : tenants) {
        const Block& block = tenant->blocks.front();
        OpenItem& item = items.emplace_back();
        for (const Block& copy : tenant->blocks) {
            item.spaces.push_back(copy.space);
        }
        for (int versions = block.openCount ? 1 : block.versions; versions <= tenant->most; ++versions) {
            item.sizes.push_back(*bytesFor(work.kernel.storages[tenant->id], versions));
        }
    }
    return items;
}

/// The unpinned storages whose size is known, in allocation order.
struct Queue {
    std::vector<const Tenant*> tenants;
    /// How many come before anything unknown could have changed where they go.
    std::size_t foreseen = 0;
    bool anyOpenCount = false;
    bool anyUnknown = false;
};

Queue queueOf(const PoolWork& work, bool pinsKnown) {
    Queue queue{.anyUnknown = !pinsKnown};
    queue.tenants.reserve(work.tenants.size());
    for (const Tenant& tenant : work.tenants) {
        const Block& first = tenant.blocks.front();
        if (first.pinned) {
            continue;
        }
        queue.anyUnknown = queue.anyUnknown || !first.bytes;
        for (Block& block : tenant.blocks) {
            block.exact = !queue.anyUnknown;
        }
        if (first.bytes) {
            queue.tenants.push_back(&tenant);
            queue.foreseen += queue.anyUnknown ? 0 : 1;
            queue.anyOpenCount = queue.anyOpenCount || first.openCount;
        }
    }
    return queue;
}

/// Whether the longest hole has room for all that has no pin, at the counts that the loops' budgets allow together.
bool oneHoleHoldsAll(const PoolWork& work, const FirstFit& start) {
    // A common block lies above the private ones of both vector cores, so it can leave a gap on one.
    const auto leavesGap = [&](const Tenant& tenant) {
        return work.split && !tenant.blocks.front().pinned && tenant.blocks.front().space == Space::Common;
    };
    const Bytes worst = work.worstSum([](const Block& block) { return block.pinned ? 0 : drawnBytes(block); });
    return std::ranges::none_of(work.tenants, leavesGap) && worst <= start.freeIn(Space::Common).longest();
}

/// Whether the foreseen storages fit for every choice of open counts. Marks the offsets that depend on the choice.
OpenFit::Fits fitOverChoices(const PoolWork& work, const FirstFit& start, const Queue& queue) {
    const std::span foreseen = std::span(queue.tenants).first(queue.foreseen);
    const OpenFit fit = fitEveryChoice(start, work.pool.alignment, openItems(work, foreseen));
    for (std::size_t index = 0; index < foreseen.size(); ++index) {
        for (Block& block : foreseen[index]->blocks) {
            block.exact = fit.steady[index];
        }
    }
    if (queue.anyUnknown && cannotFit(start, openItems(work, queue.tenants))) {
        return OpenFit::Fits::Never;
    }
    return fit.fits != OpenFit::Fits::Never && oneHoleHoldsAll(work, start) ? OpenFit::Fits::Always : fit.fits;
}

/// The compiler may check a pool with a pin against the capacity that it has without flags, or with SIMT.
void checkDoubtfulBytes(const PoolWork& work) {
    const Bytes safe = work.kernel.policy->safeCapacity(work.kernel, work.id);
    if (safe == work.pool.capacity) {
        return;
    }
    for (const Tenant& tenant : work.tenants) {
        for (const Block& block : tenant.blocks) {
            const Bytes end = block.range().value_or(ByteRange{}).end;
            const Bytes growth = block.pinned ? 0 : std::ranges::max(work.undrawn);
            if (end + growth > safe && end <= work.pool.capacity) {
                work.diagnostics.push_back(problemOf(
                    work.kernel, tenant.id, Code::MayNotFit,
                    Message("{} may need the bytes above {}", describeBlock(work.kernel, block), formatHex(safe)),
                    work.kernel.hasSetting(kMayUseSimtSetting)
                        ? "It is not known whether the kernel has a SIMT block, which takes the top 32 KiB."
                        : "The compile flags free them. But in a pool with a pin, TileLang checks the capacity, and "
                          "may not count them."));
                return;
            }
        }
    }
}

}  // namespace

void placeAroundPins(PoolWork& work) {
    using enum OpenFit::Fits;
    FirstFit packer(work.pool.capacity, work.pool.alignment, work.split);
    const Queue queue = queueOf(work, reservePins(work, packer));
    const bool settled = !queue.anyOpenCount && !queue.anyUnknown;
    const OpenFit::Fits fits = settled ? Always : fitOverChoices(work, packer, queue);

    std::vector<LeftOut> leftOut;
    for (const Tenant* tenant : queue.tenants) {
        for (Block& block : tenant->blocks) {
            block.offset = packer.place(*block.bytes, block.space);
            if (!block.offset) {
                leftOut.push_back({&block, packer.freeIn(block.space).longest()});
            }
        }
    }
    if (settled || fits == Never) {
        reportNoRoom(work, leftOut, packer);
    } else if (fits != Always) {
        reportOpenCounts(work, fits == Sometimes ? explainChoices(work, leftOut)
                                                 : "There are too many combinations to try them all.");
    }
    checkDoubtfulBytes(work);
}

}  // namespace tileplan::tilelang
