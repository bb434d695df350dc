#pragma once

#include <span>

#include "planner_core/analysis/sharing_problems.h"

// Tells when buffers on the same bytes lose data.
namespace tileplan {

/// The most pairs of one pool that are followed through the trace, so that a drag stays quick.
inline constexpr int kFollowedPairs = 5000;

/// What one kernel's compiler adds to the question.
class SharingRules {
public:
    virtual ~SharingRules() = default;

    /// Whether it chooses the bytes of unpinned storages by lifetimes of its own, and so reuses them on purpose.
    virtual bool placesByLifetime() const = 0;
    /// In numbers of its own: it refuses no two pins whose spans do not overlap.
    virtual ByteRange compilersSpan(StorageId storage) const = 0;
    /// Whether it refuses two pins on the same bytes (Error), or may (Doubt).
    virtual std::optional<Severity> refusal(StorageId a, StorageId b) const = 0;
    virtual Diagnostic refusalProblem(const Pair& pair, Severity severity) const = 0;
    /// How a storage without a pin came to lie on another, as a sentence that follows another.
    virtual Message explainUnpinned(StorageId storage) const = 0;
    /// How far a storage's data passes the bytes that it is given.
    virtual Bytes overhang(StorageId /*storage*/) const { return 0; }
};

/// True only if no read can be clobbered, however the two are lined up, and the compiler lets them overlap.
bool neverLiveTogether(const Kernel& kernel, const SharingRules& rules, StorageId a, StorageId b);

/// `live-overlap` if the victim is sure to lose data to the writer. The kernel has lifetimes.
std::optional<Diagnostic> findCertainLoss(const Pair& pair);

/// Adds `live-overlap` and `possible-overlap` for the exact ones among `blocks`, which are the outcome's and of one
/// pool. `possible` are further pairs that overlap, as they may lie: those give only doubts. The plan
/// gives the ties: Alias makes one buffer of several, Share settles doubts, and Apart adds `overlap`.
void checkSharing(const Kernel& kernel, const Plan& plan, const SharingRules& rules,
                  std::span<const Block* const> blocks, std::span<const std::pair<Block, Block>> possible,
                  Outcome& outcome);

}  // namespace tileplan
