#pragma once

#include <string_view>
#include <vector>

#include "planner_core/frontend/python_kernel/launch.h"
#include "planner_core/kernel/kernel.h"

// A launch on its way to a Kernel. The functions here do to it what the compiler's passes do, in the order listed.
namespace tileplan::tilelang_ascend {

/// What is worked out for one allocation.
struct Facts {
    /// "UB"; empty for one outside the pools.
    std::string_view pool;
    /// The vector cores take half of its first axis each.
    bool halved = false;
    /// The launch's `threads`, where that is unknown and would decide this.
    py::Value halvedIf;
    /// What a pipelined loop multiplies it by, an int or an unknown; and that loop, an index into Launch::scopes.
    py::Value stages = py::Value::integer(1);
    int pipeline = -1;
    /// For the compiler's scratch: the operation that needs the most of it.
    Message scratchFor;
};

struct Draft {
    py::Interpreter& in;
    /// A copy of what was read, which the passes change.
    pykernel::Launch launch;
    /// One for each of launch.allocations.
    std::vector<Facts> facts;
    /// The `T.Parallel` loops that become vector calls, as indices into Launch::scopes.
    std::vector<int> vectorised;

    /// Empty for global memory too.
    std::string_view poolOf(const pykernel::Operand& operand) const {
        return operand.part.buffer->isGlobal() ? "" : facts[operand.part.buffer->allocation].pool;
    }
    /// By the pools that it touches; Any if those belong to both cores, or to neither.
    Core coreOf(const pykernel::Operation& operation) const;
    /// For each allocation, the innermost loop around all its uses, or the root; -1 if it has none. The compiler
    /// moves the allocation there.
    std::vector<int> homes() const;
    /// The scope directly within `outer` that is, or holds, `scope`; -1 if there is none.
    int childOf(int outer, int scope) const;
};

/// Gives each allocation its pool: `T.alloc_shared` and `T.alloc_fragment` go by use.
void inferPools(Draft& draft);
/// `T.Kernel(threads=2)`
void halveForVectorCores(Draft& draft);
/// Adds `tmp_ub` and its like as allocations, and as operands of the calls that need them.
void addScratch(Draft& draft);
/// Whether the file compiles for the PTO back end.
bool usesPto(const pykernel::Launch& launch);
/// Marks in kernel.pools what the compiler and its library use without a buffer. Reports a gemm that passes L0's end.
void reserveUndeclared(const Draft& draft, Kernel& kernel);
void countStages(Draft& draft);
/// The allocations that are in a pool: the used ones as the planner meets them, then the unused.
std::vector<int> plannerOrder(const Draft& draft);
/// Makes the operations say what happens to bytes: those of `T.reinterpretcast` views go to the buffer behind them, and
/// an element-wise `T.Parallel` loop becomes one operation on whole buffers.
void lowerAccesses(Draft& draft);

/// TraceScope::renewed and TraceScope::swept, as indices of allocations.
struct LoopEffects {
    std::vector<int> renewed;
    std::vector<int> swept;
};
/// One for each of Launch::scopes.
std::vector<LoopEffects> findLoopEffects(const Draft& draft);

}  // namespace tileplan::tilelang_ascend
