#pragma once

#include "planner_core/analysis/clobber.h"

// The wording of the problems with two blocks on the same bytes. Each lists the lower block first.
namespace tileplan::tilelang_ascend {

/// Two blocks that overlap. Where neither harms the other in particular, the order does not matter.
struct Pair {
    const Kernel& kernel;
    const Block& victim;
    const Block& writer;
};

/// `live-overlap` as an Error, `possible-overlap` as a Warning; the same for plannerProblem.
Diagnostic clobberProblem(const Pair& pair, const Clobber& clobber, Severity severity);
/// With memory planning, the compiler refuses pins that overlap while both are in use.
Diagnostic plannerProblem(const Pair& pair, Severity severity);
Diagnostic shiftedOperandsProblem(const Pair& pair, const Clobber& clobber);
Diagnostic twoCoresProblem(const Pair& pair);
Diagnostic unknownLifetimesProblem(const Pair& pair);
/// Stands for this pair and all after it. `rejected` says that an earlier pair has settled the verdict.
Diagnostic uncheckedPairsProblem(const Pair& pair, bool rejected);

}  // namespace tileplan::tilelang_ascend
