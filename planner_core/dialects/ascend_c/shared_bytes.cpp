#include "planner_core/dialects/ascend_c/shared_bytes.h"

#include <algorithm>
#include <map>
#include <set>

#include "planner_core/analysis/sharing.h"
#include "planner_core/analysis/wait_problems.h"
#include "planner_core/dialects/ascend_c/unsure_warnings.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/problems.h"

namespace tileplan::ascend_c {
namespace {

/// The vendor's compiler neither reuses bytes nor refuses an address.
class StatedSharing final : public SharingRules {
public:
    bool placesByLifetime() const override { return false; }
    ByteRange compilersSpan(StorageId /*storage*/) const override { return {}; }
    std::optional<Severity> refusal(StorageId /*a*/, StorageId /*b*/) const override { return std::nullopt; }
    Diagnostic refusalProblem(const Pair& pair, Severity /*severity*/) const override {
        return unknownLifetimesProblem(pair);
    }
    Message explainUnpinned(StorageId /*storage*/) const override { return {}; }
};

AddressFacts factsOf(const Kernel& kernel, StorageId id) {
    return kernel.storages[id].address.facts.value_or(AddressFacts());
}

/// Why the trace does not show all that is done with the two; empty if it does.
Message whatIsUnseen(const Kernel& kernel, StorageId a, StorageId b) {
    for (const TraceGap& gap : kernel.trace->gaps) {
        if (gap.storages.empty() || std::ranges::binary_search(gap.storages, a) ||
            std::ranges::binary_search(gap.storages, b)) {
            return {"On line {}, {}.", gap.point.where.line, gap.cause};
        }
    }
    return kernel.trace->steps.empty() ? "The source does not show when they hold data." : "";
}

/// A loss of data is not certain if code that was not read may write the data again, or if a buffer may not be there.
void doubtLosses(const Kernel& kernel, std::span<Diagnostic> problems) {
    for (Diagnostic& problem : problems) {
        if (problem.code != Code::LiveOverlap || problem.storages.size() != 2) {
            continue;
        }
        const auto isConditional = [&](StorageId id) { return factsOf(kernel, id).isConditional; };
        const Message unseen = whatIsUnseen(kernel, problem.storages[0], problem.storages[1]);
        if (!unseen.empty() || std::ranges::any_of(problem.storages, isConditional)) {
            problem.code = Code::PossibleOverlap;
            problem.severity = Severity::Doubt;
            problem.cause = unseen.empty() ? "One of them exists only under a condition that is not known." : unseen;
        }
    }
}

std::vector<tileplan::Span> spansOf(const std::vector<const Block*>& blocks, bool withEstimates) {
    std::vector<tileplan::Span> spans;
    for (const Block* block : blocks) {
        if (block->range() && (block->exact || withEstimates)) {
            spans.push_back({block->storage, block->space, *block->range()});
        }
    }
    return spans;
}

/// For the pairs on which the trace cannot be trusted.
void doubtUnseen(const Kernel& kernel, const Plan& plan, const std::vector<const Block*>& blocks, Outcome& outcome) {
    const auto isArray = [&](StorageId id) { return factsOf(kernel, id).origin == AddressOrigin::Array; };
    // Other estimates come of something unknown, which has been reported.
    const bool hasArray = std::ranges::any_of(blocks, isArray, &Block::storage);
    if (!hasArray && kernel.trace->gaps.empty() && !kernel.trace->steps.empty()) {
        return;
    }
    std::set<std::pair<StorageId, StorageId>> reported;
    for (const Diagnostic& problem : outcome.diagnostics) {
        if (isOverlap(problem.code) && problem.storages.size() == 2) {
            reported.insert(std::minmax(problem.storages[0], problem.storages[1]));
        }
    }
    std::size_t listed = 0;
    int followed = 0;
    for (const auto& [lower, higher] : findOverlaps(spansOf(blocks, hasArray), kFollowedPairs + 1).pairs) {
        const StorageId a = lower.storage;
        const StorageId b = higher.storage;
        // A new phase is the source's own word that the earlier buffers are done with. Only the trace can gainsay it.
        const bool isMeant = kernel.storages[a].address.phase != kernel.storages[b].address.phase ||
                             plan.hasTie(Tie::Kind::Share, a, b) || plan.hasTie(Tie::Kind::Alias, a, b);
        const Message cause = ++followed > kFollowedPairs ? "There are too many such pairs to check them all."
                              : isArray(a) || isArray(b)
                                  ? "The compiler places the array, and does not know of the other buffer."
                              : isMeant ? Message()
                                        : whatIsUnseen(kernel, a, b);
        if (!cause.empty() && !reported.contains(std::minmax(a, b)) && ++listed <= kListedOverlaps) {
            outcome.diagnostics.push_back(overlapProblem(kernel, lower, higher, Code::PossibleOverlap, cause));
        }
    }
}

}  // namespace

void checkSharedBytes(const Kernel& kernel, const Plan& plan, PoolId pool, Outcome& outcome) {
    // Without the source, only its phases tell which buffers are meant to share.
    std::map<int, std::vector<const Block*>> groups;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        groups[kernel.trace ? 0 : kernel.storages[block.storage].address.phase].push_back(&block);
    }
    std::vector<Diagnostic>& problems = outcome.diagnostics;
    const auto first = std::ssize(problems);
    for (const auto& [phase, blocks] : groups) {
        checkSharing(kernel, plan, StatedSharing(), blocks, {}, outcome);
        if (kernel.trace) {
            doubtLosses(kernel, std::span(problems).subspan(first));
            doubtUnseen(kernel, plan, blocks, outcome);
        }
        // With a gap there is no `missing-wait`, and to run the trace takes time.
        if (kernel.trace && (kernel.trace->gaps.empty() || findOverlaps(spansOf(blocks, false), 0).count > 0)) {
            checkWaits(kernel, plan, blocks, {}, {}, outcome);
        }
    }
    dropUnsureWarnings(kernel, outcome, first);
}

bool takeTurns(const Kernel& kernel, StorageId a, StorageId b) {
    const Lifetimes* lifetimes = lifetimesOf(kernel);
    return lifetimes != nullptr && lifetimes->of(a).written && lifetimes->of(b).written &&
           neverLiveTogether(kernel, StatedSharing(), a, b);
}

}  // namespace tileplan::ascend_c
