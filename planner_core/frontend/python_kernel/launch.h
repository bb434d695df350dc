#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python/host.h"
#include "planner_core/frontend/python_kernel/values.h"
#include "planner_core/kernel/trace.h"

namespace tileplan::annotations {
class Recorder;
}

// What walking one launch leaves behind, for a dialect to make a Kernel of. It points into its Interpreter.
namespace tileplan::pykernel {

/// A stretch of device code. Scopes nest, and each holds a run of consecutive operations.
struct Scope {
    TraceScope::Kind kind = TraceScope::Kind::Root;
    /// An index into Launch::scopes, below its own; -1 for the root.
    int parent = -1;
    const py::Node* node = nullptr;
    /// "T.Pipelined", "while", "if", "else", "T.SimtVF"
    std::string label;
    /// Of the call that made a loop or a block, or of the launch.
    py::Arguments arguments;
    /// The operations [firstOperation, endOperation).
    int firstOperation = 0;
    int endOperation = 0;
    /// The waits [firstWait, endWait).
    int firstWait = 0;
    int endWait = 0;
    /// Of its bounds or its condition.
    py::Taint taint = 0;
    /// Inherited by the scopes within it.
    Core core = Core::Any;

    /// Loop: how many passes it makes, if that is known.
    std::optional<std::int64_t> passes;
    /// Loop: for each axis, the run-time value that counts its passes from 0.
    std::vector<py::Value> indices;
    /// Loop: for each axis, how many passes it makes. An int or an opaque; None if it cannot be told.
    std::vector<py::Value> counts;
    /// Loop: a pass may leave it early.
    bool breaks = false;
    /// As TraceScope::leaves.
    int leaves = -1;
    /// Branch, or `while`: an opaque. It is a compile-time condition that we cannot evaluate unless it is kOnDevice.
    py::Value condition;
    /// Branch: false on the `else` side.
    bool holds = true;
    /// Branch: the two sides of one `if` share it.
    std::uint32_t branch = 0;

    bool isUnknownBranch() const { return kind == TraceScope::Kind::Branch && (taint & kOnDevice) == 0; }
};

struct Allocation {
    Buffer* buffer = nullptr;
    std::vector<Buffer*> views;
    /// The word that made it: "alloc_l1".
    std::string_view word;
    py::Arguments arguments;
    /// An index into Launch::scopes.
    int scope = 0;
    /// The unknown conditions that it stands under.
    std::vector<py::Value> doubts;
    /// What a value read from it has.
    py::Taint taint = kOnDevice;
    /// How many operations may have written it so far.
    int writes = 0;
};

struct Operand {
    /// The parameter's name: "dst".
    std::string_view role;
    Access::Kind kind = Access::Kind::Read;
    Part part;
    /// `part` is only where the access starts.
    bool extentUnknown = false;
};

struct Operation {
    /// The word, without `T.`: "copy", "tile.add". An element's access is "load" or "store".
    std::string_view name;
    const py::Node* node = nullptr;
    /// An index into Launch::scopes.
    int scope = 0;
    /// Global tensors too. One that is both read and written is there twice.
    std::vector<Operand> operands;
    /// A store has one: its value.
    py::Arguments arguments;
    /// Of its indices and its other arguments.
    py::Taint taint = 0;
    /// It is a call of code that could not be read, which may hold loops of its own. `name` is then as the source has
    /// it.
    bool isUnread = false;

    /// The first with this role, or null.
    const Operand* operand(std::string_view role) const;
};

/// One `buffer: value` of an annotation's map.
struct Entry {
    Buffer* key = nullptr;
    py::Value value;
    /// The key in the source, or failing that the call.
    const py::Node* where = nullptr;
};

/// One call of an annotation that takes a map.
struct Annotation {
    /// "annotate_buffer_versions"
    std::string_view word;
    const py::Node* call = nullptr;
    std::vector<Entry> entries;
    /// The unknown conditions that it stands under.
    std::vector<py::Value> doubts;
    /// Set if it may have entries besides: the unknown that stands for the map, or for a key.
    std::optional<py::Value> rest;
    /// Of one that takes no map.
    std::vector<py::Value> values;
    /// An index into Launch::scopes.
    int scope = 0;
};

/// Code that could not be evaluated, and that might allocate, annotate or touch a buffer.
struct Gap {
    const py::Node* where = nullptr;
    /// A sentence without its full stop.
    Message message;
    /// The unknown behind it.
    py::Value cause;
    /// Indices into Launch::allocations of what it is handed.
    std::vector<int> allocations;
    /// Indices into Launch::scopes and Launch::operations.
    int scope = 0;
    int nextOperation = 0;
};

/// Its TracePoint::nextStep is an index into Launch::operations.
struct WaitCall {
    Wait wait;
    /// What Wait::event is to be made of; None if it has none.
    py::Value event;
};

/// `name = value` in device code, for a value that only the device knows.
struct Binding {
    const py::Node* target = nullptr;
    py::Value value;
    /// Indices into Launch::scopes and Launch::operations.
    int scope = 0;
    int nextOperation = 0;
};

/// A load or a store of a `T.alloc_var`.
struct VariableUse {
    /// An index into Launch::allocations.
    int allocation = 0;
    bool stores = false;
    /// What was loaded or stored; None if that is not known.
    py::Value value;
    /// Indices into Launch::scopes: the innermost, and the first that begins after it.
    int scope = 0;
    int nextScope = 0;
};

/// The values that a run-time variable takes: [begin, end).
struct Domain {
    std::int64_t begin = 0;
    std::int64_t end = 0;
};

/// By names such as "TL_ENABLE_AUTO_SCHEDULE". Nothing for a value that is unknown; "*" if there may be others.
/// Each flag for the device's compiler is there too, as it is spelled.
using PassConfigs = std::map<std::string, std::optional<bool>, std::less<>>;
/// Among them where `jit` or `compile` is given `platform="A5"`.
inline constexpr std::string_view kPlatformA5 = "platform=A5";

struct Launch {
    /// The kernel's own file.
    const py::Tree* tree = nullptr;
    /// "Kernel", "MixedKernel"
    std::string_view word;
    /// The first is the root, with the launch's call and arguments.
    std::vector<Scope> scopes;
    /// In the order in which Python executes them, those outside any pool included.
    std::vector<Allocation> allocations;
    std::vector<Operation> operations;
    std::vector<Binding> bindings;
    std::vector<VariableUse> variableUses;
    std::vector<Annotation> annotations;
    std::vector<WaitCall> waits;
    std::vector<Gap> gaps;
    /// The conditions that the launch itself stands under. They decide whether it exists, not what it holds.
    std::vector<py::Guard> guards;
    /// The index of the vector core; None if the launch has none.
    py::Value vectorCore;
    /// Of the loop variables whose bounds are known, of `vectorCore`, and perhaps of the block's index.
    std::map<const py::Object*, Domain> domains;
    PassConfigs passConfigs;
    /// Its numbers are indices into `allocations`.
    std::shared_ptr<annotations::Recorder> recorder;

    /// As a Kernel holds it: without the file's name if that is the kernel's own.
    SourcePos positionOf(const py::Node& node) const;
    /// The innermost scope with this label that is, or holds, `scope`; null if there is none.
    const Scope* enclosing(int scope, std::string_view label) const;
    /// The unknown conditions that `scope` stands under.
    std::vector<py::Value> doubtsAround(int scope) const;
};

}  // namespace tileplan::pykernel
