#pragma once

#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/passes/statement.h"

// The compiler's passes that decide the size, the order and the life of each buffer, in the order in which it runs
// them (tilelang/engine/phase.py). Each names its source in upstream's src/transform. `root` is a Region.
namespace tileplan::tilelang_ascend {

/// Adds `tmp_ub` and its like as allocations, and as operands of the calls that need them. allocate_tmp_buffer.cc
void addScratch(Draft& draft);
/// Gives each allocation its pool: `T.alloc_shared` and `T.alloc_fragment` go by use. ascend_infer_buffer_scope.cc
void inferPools(Draft& draft);
/// The tree points into the draft's operations and scopes, so they must not change while it is used.
Statement statementsOf(const Draft& draft);
/// `T.Kernel(threads=2)`. ascend_vid_reduction.cc
void halveForVectorCores(Draft& draft, Statement& root);
/// Keeps only one arm of each `if` whose outcome is certain, and removes `a[i] = a[i]`.
void simplify(Draft& draft, Statement& root);
/// Turns `T.Parallel` loops into vector calls, with their temporaries. ascend_lower_parallel_to_vector.cc
void lowerParallel(Draft& draft, Statement& root);
/// A copy between the cores goes through global memory. ascend_workspace_reduction.cc
void routeThroughGlobal(Draft& draft, Statement& root);
/// Moves each allocation into the innermost loop or block around all its uses.
void findHomes(const Draft& draft, Statement& root);
/// Cuts a `T.Pipelined` loop that runs on both cores into stages. cross_core_pipeline.cc
void stageAcrossCores(Draft& draft, Statement& root);
/// With TL_ASCEND_AUTO_CV_COMBINE, all of the Cube's code comes before the vector cores'. ascend_combinecv.cc
void splitCores(Draft& draft, Statement& root);
/// Runs the loads of the other `T.Pipelined` loops ahead. pipeline_planning.cc, inject_pipeline.cc
void pipelineLoops(Draft& draft, Statement& root);
/// Removes the loops of one pass. ascend_lower_opaque_block.cc
void dropUnitLoops(Statement& root);
/// Fills Draft::order, and joins the buffers of a loop that can work in place. ascend_storage_rewrite.cc
void orderAllocations(Draft& draft, const Statement& root);
/// Sets Statement::original in a body that is about to be copied.
void numberOriginals(Draft& draft, Body& body);
void unrollLoops(Draft& draft, Statement& root);
/// Removes loops with no pass, statements with nothing in them, and names that nothing reads.
void removeNoOps(const Draft& draft, Statement& root);
/// Only a vector call can compute a function such as `T.exp`. codegen_c.cc
void checkFunctions(Draft& draft, const Statement& root);
/// Sets Facts::life. ascend_memory_planning.cc
void findLives(Draft& draft, const Statement& root);

/// All of them.
void runPasses(Draft& draft);

}  // namespace tileplan::tilelang_ascend
