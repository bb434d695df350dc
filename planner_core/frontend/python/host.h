#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "planner_core/frontend/python/objects.h"

namespace tileplan::py {

class PythonError;

/// A run-time or unknown condition that the current code stands under.
struct Guard {
    /// An Opaque.
    Value condition;
    /// False on the `else` side.
    bool holds = true;
    /// The If, IfExp, BoolOp, While, For, MatchCase or ExceptHandler.
    const Node* node = nullptr;
    /// The two sides of one walk of `node` share it.
    std::uint32_t id = 0;
};

enum class Relation : std::uint8_t { Same, Opposite, Unrelated };
/// Whether two opaque conditions are, by their form, the same or each other's negation: `v == 0`, `v != 0`, `not v`.
Relation relate(Value first, Value second);

/// What a dialect adds to Python. Each hook does nothing by default. A hook may call back into the Interpreter, and
/// may throw; only PythonError is ever caught on the way out.
class Host {
public:
    virtual ~Host() = default;

    /// The module with this full name, such as "tilelang.language". Asked once for each name, before the built-in
    /// library and the user's files.
    virtual std::optional<Value> importModule(Interpreter& /*in*/, std::string_view /*name*/) { return std::nullopt; }

    /// Before each `for` statement. To make it a device loop, return the value of its target: the body is then walked
    /// once, as plain Python, and leaveLoop follows however that ends.
    virtual std::optional<Value> enterLoop(Interpreter& /*in*/, const Node& /*loop*/, Value /*iterable*/) {
        return std::nullopt;
    }
    virtual void leaveLoop(Interpreter& /*in*/, const Node& /*loop*/) {}

    /// A count of what the host has recorded. A loop of unknown length that changes more than its own variables is
    /// walked again to see what follows from that, but not if its first walk raised this count.
    virtual std::size_t recorded() const { return 0; }

    /// A count of what the host was looking for and has found. A loop that is not followed exactly goes on for as long
    /// as its rounds raise it.
    virtual std::size_t found() const { return 0; }

    /// Around each side of an opaque condition, properly nested with loops and `with`. The body of a `while` on an
    /// opaque condition, or of a `for` over an opaque iterable, is one such side.
    /// Code after a conditional `return`, `break` or `continue` shows only in Interpreter::guards().
    virtual void enterBranch(Interpreter& /*in*/, const Guard& /*guard*/) {}
    virtual void leaveBranch(Interpreter& /*in*/, const Guard& /*guard*/) {}
    /// Before any statement binds `target`: a Name, an Attribute or a Subscript, alone or within a tuple. `previous`
    /// is what a Name holds now, in its own scope. Returns what is bound: `*previous` turns the assignment into a
    /// store.
    virtual Value assign(Interpreter& /*in*/, const Node& /*target*/, std::optional<Value> /*previous*/, Value value) {
        return value;
    }
    /// Before an AnnAssign outside a class body. Its annotation is evaluated only if the host does so.
    virtual void annotate(Interpreter& /*in*/, const Node& /*statement*/) {}
    /// After a `def` and its decorators; `decorated` is what its name is bound to.
    virtual void defined(Interpreter& /*in*/, Function& /*function*/, Value /*decorated*/) {}
    /// After each statement, compound ones too, unless it raised.
    virtual void executed(Interpreter& /*in*/, const Node& /*statement*/) {}
    /// In its place, where the error is tolerated.
    virtual void failed(Interpreter& /*in*/, const Node& /*statement*/, const PythonError& /*error*/) {}

    /// An attribute that Python's numbers lack.
    virtual std::optional<Value> numberAttribute(Interpreter& /*in*/, Value /*number*/, std::string_view /*name*/) {
        return std::nullopt;
    }

    /// Before each call of a Python function. A value that is returned stands for the call.
    virtual std::optional<Value> intercept(Interpreter& /*in*/, Function& /*function*/, const Arguments& /*args*/) {
        return std::nullopt;
    }
    /// A call of an unknown, as a decorator too. By default it gives a new unknown.
    virtual std::optional<Value> callUnknown(Interpreter& /*in*/, const Opaque& /*callee*/, const Arguments& /*args*/) {
        return std::nullopt;
    }
};

}  // namespace tileplan::py
