#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "planner_core/frontend/python_kernel/ranges.h"

// The kernel as the compiler's passes see it: a tree of statements, with only what decides the layout.
namespace tileplan::tilelang_ascend {

/// One mention of a buffer in a statement.
struct Touch {
    /// Never a view.
    const pykernel::Buffer* buffer = nullptr;
    const pykernel::Part* part = nullptr;
    /// As the compiler marks it, which is not always what the operation does.
    bool reads = false;
    bool writes = false;
    /// An operand of a call, and not the load or store of an element.
    bool isPointer = false;
    /// It is where the statement puts its result.
    bool isResult = false;
};

struct Statement;
using Body = std::vector<Statement>;

struct Statement {
    enum class Kind {
        Call,
        Store,
        /// A name for a value that the compiler does not put in its place. It holds the rest of its Body.
        Let,
        Loop,
        While,
        If,
        /// `T.Scope`
        Region,
        /// `T.block`
        Block,
        /// It only keeps its statements together.
        Group,
    };
    enum class LoopKind { Serial, Parallel, Unrolled, Pipelined };

    Kind kind = Kind::Call;
    /// Null for a wait, and for what the compiler adds.
    const py::Node* node = nullptr;
    /// Its own, in the compiler's order: for a loop those of its bounds, and for an If those of its condition.
    std::vector<Touch> touches;
    /// Call: its first two touches are the source and the target of a copy.
    bool isCopy = false;
    /// What a Call or a Store was made from, if anything.
    const pykernel::Operation* operation = nullptr;
    /// What a loop, an If or a block was made from, if anything.
    const pykernel::Scope* scope = nullptr;
    /// Let: its value. If: its condition. Loop and Group: the variable that takes `values` in it, or None.
    py::Value value;
    pykernel::Interval values;

    LoopKind loop = LoopKind::Serial;
    /// Loop: how many passes it makes, an int or an opaque.
    py::Value passes;
    /// Loop: the compiler keeps it even if it has one pass.
    bool isKept = false;

    /// Call and Store: the copies that unrolling makes have the same number, unless it changes them. 0 for none.
    int original = 0;

    /// The allocations that are made at the start of `body`.
    std::vector<int> allocations;
    Body body;
    /// The `else` of an If.
    Body otherwise;

    bool isLoop(LoopKind wanted) const { return kind == Kind::Loop && loop == wanted; }
};

/// Each statement before those within it.
void forEachStatement(const Body& body, const std::function<void(const Statement&)>& visit);
/// Replaces each statement by what `rewrite` adds to the new body for it.
void rewriteBody(Body& body, const std::function<void(Statement&, Body&)>& rewrite);
void append(Body& body, Body more);
/// The values [begin, end).
pykernel::Interval valuesFrom(std::int64_t begin, std::int64_t end);

}  // namespace tileplan::tilelang_ascend
