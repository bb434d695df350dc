#pragma once

#include <map>

#include "planner_core/analysis/sharing.h"
#include "planner_core/dialects/tilelang_ascend/scan.h"
#include "planner_core/placement/overlaps.h"

// What the compiler's memory planner makes of a kernel's pool.
namespace tileplan::tilelang_ascend {

/// With memory planning, the compiler refuses pins that overlap while it counts both as live.
class PlannerRules final : public SharingRules {
public:
    explicit PlannerRules(const Kernel& kernel);

    bool placesByLifetime() const override { return planning_; }
    ByteRange compilersSpan(StorageId storage) const override;
    std::optional<Severity> refusal(StorageId a, StorageId b) const override;
    Diagnostic refusalProblem(const Pair& pair, Severity severity) const override;
    Message explainUnpinned(StorageId storage) const override;
    Bytes overhang(StorageId storage) const override;

private:
    const Kernel& kernel_;
    bool planning_;
    bool sure_;
};

/// The planner takes no fresh space above this. It has the same limits on every chip.
Bytes plannersLimit(const Pool& pool);
/// Whether the planner is sure to run, and on the order and the lives that the kernel has.
bool knowsThePlannersInput(const Kernel& kernel);
/// For a storage that has a life.
Request requestFor(const Kernel& kernel, const Lifetimes* lifetimes, StorageId storage, Bytes bytes);
/// Whether, whatever their lives, all buffers with no pin get fresh space that is clear of every pin.
bool fitsInAnyOrder(std::span<const Request> requests, Bytes limit);

/// What else the compiler may make of a pool than what is drawn.
struct Alternatives {
    /// For blocks that are not exact, as far as that can be told.
    std::map<StorageId, Starts> starts;
    /// Each place that the planner may give such a block.
    std::vector<Span> places;
    /// Pairs of blocks as they may lie while both are needed.
    std::vector<std::pair<Block, Block>> overlaps;
};

/// Moves the unpinned ones of `blocks`, which arrive end to end above the pins, to where the planner puts them. Adds
/// the problems at which it stops, and sets PoolOutcome::placed.
Alternatives runPlanner(const Kernel& kernel, const Plan& plan, PoolId pool, std::span<Block* const> blocks,
                        Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
