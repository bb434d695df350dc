#pragma once

#include <map>
#include <vector>

#include "planner_core/frontend/cpp/run/memory.h"
#include "planner_core/frontend/cpp/run/tracer.h"

namespace tileplan::ascend_c {

/// Finds formulas for what a loop carries from pass to pass: counters, ping-pong indices and swapped tensors. While the
/// loop is run until its variables settle, an unknown stands for each. The last pass shows how it changes.
class CarriedValues {
public:
    /// For the loop that the tracer has just entered. Cells from `age` on are made within it.
    CarriedValues(Memory& memory, Tracer& tracer, std::size_t age)
        : memory_(memory), tracer_(tracer), age_(age), pass_(tracer.pass()) {}

    /// Before the changes of a pass are joined into memory.
    void noteStarts(const Memory::Changes& changes);
    /// After that. True if more is found to change, so that the pass must be run again.
    bool standIn();
    /// After the last pass, which made `changes`.
    void solve(const Memory::Changes& changes);
    /// How many passes the loop makes, from its test at the end of the last one. Null if that is not known.
    Formula countPasses(const Formula& test) const;
    /// Puts what is found into the trace of the loop that was opened at `mark`; what has no formula becomes a variable
    /// of the trace. Gives the cells what they hold after so many passes.
    void finish(const Tracer::Mark& mark, const Formula& passes);

private:
    struct Variable {
        Cell* cell = nullptr;
        /// An index into the cell's Facets.
        std::size_t facet = 0;
        /// Before the first pass; at the start of any; and at the end of that one, in terms of the stand-ins.
        Formula start;
        Formula standIn;
        Formula next;
        /// At the start of a pass, in terms of its number.
        Formula solved;
    };

    struct Start {
        Facets facets;
        std::size_t allocations = 0;
        std::array<bool, std::tuple_size_v<Facets>> varies{};
    };

    void assign(const Variable& variable, const Formula& formula);
    const Variable* find(const Formula& standIn) const;
    Formula withSolved(const Formula& formula) const;
    Formula solveOne(const Variable& variable) const;

    Memory& memory_;
    Tracer& tracer_;
    std::size_t age_;
    Formula pass_;
    /// In the order of their first change, which keeps a trace the same from run to run.
    std::vector<Cell*> cells_;
    std::map<Cell*, Start> starts_;
    std::vector<Variable> variables_;
};

}  // namespace tileplan::ascend_c
