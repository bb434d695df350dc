#include "planner_core/dialects/tilelang_ascend/passes/passes.h"

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"

namespace tileplan::tilelang_ascend {

void runPasses(Draft& draft) {
    draft.facts.resize(draft.launch.allocations.size());
    findLets(draft);
    addScratch(draft);
    inferPools(draft);
    Statement root = statementsOf(draft);
    halveForVectorCores(draft, root);
    simplify(draft, root);
    lowerParallel(draft, root);
    routeThroughGlobal(draft, root);
    findHomes(draft, root);
    stageAcrossCores(draft, root);
    splitCores(draft, root);
    pipelineLoops(draft, root);
    dropUnitLoops(root);
    simplify(draft, root);
    orderAllocations(draft, root);
    unrollLoops(draft, root);
    simplify(draft, root);
    removeNoOps(draft, root);
    checkFunctions(draft, root);
    findLives(draft, root);
}

}  // namespace tileplan::tilelang_ascend
