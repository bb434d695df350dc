#pragma once

#include "planner_core/analysis/sharing_problems.h"

// Tells when buffers on the same bytes lose data.
namespace tileplan {

/// What one kernel's compiler adds to the question. Only explainUnpinned is asked of a kernel without lifetimes.
class SharingRules {
public:
    virtual ~SharingRules() = default;

    /// The steps over which the compiler may count a storage as live; empty if it does not look at lifetimes.
    virtual StepRange compilersSpan(const Life& life) const = 0;
    /// Whether the compiler is sure to refuse the two on the same bytes.
    virtual bool refuses(const Life& a, const Life& b) const = 0;
    /// For a pair that it refuses (Error), or whose spans meet (Doubt).
    virtual Diagnostic refusalProblem(const Pair& pair, Severity severity) const = 0;
    /// How a storage without a pin came to lie on another, as a sentence that follows another.
    virtual Message explainUnpinned(StorageId storage) const = 0;
};

/// True only if no read can be clobbered, however the two are lined up, and the compiler lets them overlap.
bool neverLiveTogether(const Kernel& kernel, const SharingRules& rules, StorageId a, StorageId b);

/// Adds `live-overlap` and `possible-overlap` for the pool's exact blocks.
void checkSharing(const Kernel& kernel, const SharingRules& rules, PoolId pool, Outcome& outcome);

}  // namespace tileplan
