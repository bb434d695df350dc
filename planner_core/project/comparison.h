#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "planner_core/dialects/compiler_output.h"

// Our layout against the compiler's, or our problems against its error.
namespace tileplan {

enum class Agreement {
    Same,
    /// Ours is only an estimate, so the compiler's other value contradicts nothing.
    Estimate,
    Differs,
};

/// A value that is not the same on both sides.
struct Difference {
    enum class Field { Verdict, Problem, Present, Pool, Bytes, Offset };
    using Value = std::variant<std::monostate, bool, Bytes, std::string>;

    /// Our name for the buffer, or else the compiler's. Empty if it is about no buffer, or one whose name is lost.
    std::string name;
    Field field = Field::Offset;
    Value ours;
    Value theirs;
    StorageId storage = kNoStorage;
    PoolId pool = kNoPool;
};

/// Where the compiler has a buffer.
struct Counterpart {
    /// Empty where the output has only an address.
    std::string name;
    /// Ours that it stands for, if any.
    StorageId storage = kNoStorage;
    PoolId pool = kNoPool;
    Bytes offset = 0;
    std::optional<Bytes> bytes;
    Agreement agreement = Agreement::Same;

    /// One byte where the size is not given.
    ByteRange range() const { return {offset, offset + std::max<Bytes>(bytes.value_or(1), 1)}; }
};

struct Comparison {
    /// Why the output says nothing of this kernel; empty if it does. Nothing else is set then.
    Message refusal;
    OutputKind kind = OutputKind::Source;
    /// Where the part that was compared starts in the output.
    int line = 0;
    /// Each by pool, with what may cause another before it: a size before an offset.
    std::vector<Difference> differences;
    std::vector<Difference> estimates;
    std::vector<Counterpart> theirs;
    /// How many of our buffers the output shows, and how many of those only by their start.
    int compared = 0;
    int byPlace = 0;

    /// Of an error: its words, the buffers that it speaks of, and our own problem for the same fault.
    std::string message;
    std::vector<StorageId> named;
    std::optional<Diagnostic> fault;

    bool agrees() const { return refusal.empty() && differences.empty(); }
};

/// Compares with that part of the output which fits the kernel best. All parts are of the kernel's dialect.
Comparison compareBest(const Kernel& kernel, const Outcome& outcome, const std::vector<KernelOutput>& parts);

}  // namespace tileplan
