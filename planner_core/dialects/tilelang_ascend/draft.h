#pragma once

#include <map>
#include <set>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "planner_core/dialects/tilelang_ascend/passes/statement.h"
#include "planner_core/kernel/kernel.h"

// A launch on its way to a Kernel. The functions in passes/passes.h do to it what the compiler's passes do.
namespace tileplan::tilelang_ascend {

/// What is worked out for one allocation.
struct Facts {
    /// "UB"; empty for one outside the pools.
    std::string_view pool;
    /// The vector cores take half of its first axis each.
    bool halved = false;
    /// The launch's `threads`, where that is unknown and would decide this.
    py::Value halvedIf;
    /// What a pipelined loop multiplies it by, an int or an unknown; and that loop.
    py::Value stages = py::Value::integer(1);
    const py::Node* pipeline = nullptr;
    /// For a buffer of the compiler's own: the operation that needs the most of it.
    Message scratchFor;
    /// The allocation whose bytes the compiler uses for it; -1 if it has its own.
    int joined = -1;
    /// In the code that is left at the end; null if there is none.
    const py::Node* firstUse = nullptr;
    std::optional<CompilerLife> life;
};

struct Draft {
    py::Interpreter& in;
    /// A copy of what was read, which the passes change.
    pykernel::Launch launch;
    bool isPto = false;
    /// One for each of launch.allocations.
    std::vector<Facts> facts;
    /// The values whose names the compiler keeps, with the first Binding of each.
    std::unordered_map<const py::Object*, const pykernel::Binding*> lets;
    /// The `T.Parallel` loops that the compiler rebuilds, as indices into Launch::scopes.
    std::vector<int> vectorised;
    /// Those of them in which one call covers all rows.
    std::set<int> wholeTiles;
    /// The touches of each vector call that a store has become, in order.
    std::multimap<const pykernel::Operation*, std::vector<Touch>> vectorCalls;
    /// The last Statement::original.
    int numbered = 0;
    /// The allocations that the planner meets, in its order.
    std::vector<int> order;
    /// The order and the lives are only our best guess.
    bool isUnsure = false;
    std::vector<Diagnostic> problems;

    /// Empty for global memory too.
    std::string_view poolOf(const pykernel::Buffer& buffer) const {
        return buffer.isGlobal() ? "" : facts[buffer.allocation].pool;
    }
    std::string_view poolOf(const pykernel::Operand& operand) const { return poolOf(*operand.part.buffer); }
    bool isHidden(const pykernel::Buffer& buffer) const {
        return !buffer.isGlobal() && !facts[buffer.allocation].scratchFor.empty();
    }
    /// The allocation that has the bytes of this one.
    int keeperOf(int allocation) const { return facts[allocation].joined < 0 ? allocation : facts[allocation].joined; }
    /// By the pools that it touches; Any if those belong to both cores, or to neither.
    Core coreOf(const pykernel::Operation& operation) const;
    /// As the compiler decides it: for a call by its first operand in a pool, and for a store by its target.
    Core coreOf(const Statement& statement) const;
    /// Whether one of `pass_configs` is on; nothing if that is not known.
    std::optional<bool> passConfig(std::string_view name) const;

    /// It writes unless it reads. `part` must outlive it.
    Touch touchOf(const pykernel::Part& part, bool reads, bool isPointer) const;
    /// A copy that lives as long as the interpreter.
    const pykernel::Part& keep(pykernel::Part part) const;
    /// Adds an allocation in UB. The caller sets Facts::scratchFor.
    pykernel::Buffer& addHidden(const pykernel::Operation& user, std::string name, std::vector<py::Value> shape,
                                py::Value dtype);
    /// Keeps the first few, and each of them once.
    void report(Diagnostic problem);
    /// A pass refuses the kernel.
    void stop(const py::Node& where, Message message, Message cause);
};

/// Whether the file compiles for the PTO back end.
bool usesPto(const pykernel::Launch& launch);
/// Adds to the kernel what generated code and its library use without a buffer. Reports a gemm that passes L0's end.
void reserveUndeclared(const Draft& draft, Kernel& kernel);
/// How much of L0A or L0B a `T.gemm_v0` writes; nothing if that is not known.
std::optional<Bytes> stagedBytes(const Draft& draft, const pykernel::Operation& gemm, bool inL0a);
/// Makes the operations say what happens to bytes: those of `T.reinterpretcast` views go to the buffer behind them, and
/// the stores of a `T.Parallel` loop become its vector calls.
void lowerAccesses(Draft& draft);

/// TraceScope::renewed and TraceScope::swept, as indices of allocations.
struct LoopEffects {
    std::vector<int> renewed;
    std::vector<int> swept;
};
/// One for each of Launch::scopes.
std::vector<LoopEffects> findLoopEffects(const Draft& draft);
/// Whether it is a `T.Pipelined` loop that may run some statements ahead of others.
bool hasStages(const pykernel::Scope& scope);

}  // namespace tileplan::tilelang_ascend
