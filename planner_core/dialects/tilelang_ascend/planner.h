#pragma once

#include "planner_core/analysis/sharing.h"

// What the compiler's memory planner makes of buffers on the same bytes.
namespace tileplan::tilelang_ascend {

/// With memory planning, the compiler refuses pins that overlap while both are in use.
class PlannerRules final : public SharingRules {
public:
    explicit PlannerRules(const Kernel& kernel) : kernel_(kernel) {}

    StepRange compilersSpan(const Life& life) const override;
    bool refuses(const Life& a, const Life& b) const override;
    Diagnostic refusalProblem(const Pair& pair, Severity severity) const override;
    Message explainUnpinned(StorageId storage) const override;

private:
    const Kernel& kernel_;
};

/// With memory planning: adds `pin-in-the-way` where the planner's first choice for an unpinned buffer is a live pin's
/// bytes.
void checkPlannersWay(const Kernel& kernel, PoolId pool, Outcome& outcome);

}  // namespace tileplan::tilelang_ascend
