#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "planner_core/frontend/python/objects.h"
#include "planner_core/hardware/dtype.h"

// The objects that TileLang's calls hand to a kernel's Python code.
namespace tileplan::pykernel {

/// Every value that only the device knows has this bit, even once it is mixed with an unknown.
inline constexpr py::Taint kOnDevice = 1;
/// The value may differ between the two vector cores.
inline constexpr py::Taint kPerVectorCore = 2;

/// The bits of an opaque; 0 for any other value.
py::Taint taintOf(py::Value value);
/// `end - begin`: an int even where both are opaque, if their opaque terms cancel.
py::Value distance(py::Interpreter& in, py::Value begin, py::Value end);

/// Notes on a new run-time value that `word` made it of these arguments, and returns it.
py::Value madeBy(py::Interpreter& in, py::Value result, std::string_view word, std::vector<py::Value> arguments);
/// What madeBy() noted. A "load" has the element, and then Allocation::writes as it was. A "cast" has the value and the
/// dtype.
std::span<const py::Value> argumentsOf(const py::Opaque& result);

/// `T.float16`. It equals its name.
struct DtypeValue final : py::Native {
    std::string describe() const override { return type.name; }
    std::optional<py::Value> attribute(py::Interpreter& in, std::string_view name) override;
    /// A cast.
    std::optional<py::Value> call(py::Interpreter& in, const py::Arguments& args) override;
    std::optional<py::Value> binary(py::Interpreter& in, py::Op op, py::Value other, bool reflected) override;

    DataType type;
};

/// The dtype that a string, a DtypeValue or a torch dtype names.
std::optional<DataType> dataTypeOf(py::Value value);
py::Value makeDtype(py::Interpreter& in, DataType type);

class Walk;

/// An allocation, a view of one, or a tensor in global memory.
struct Buffer final : py::Native {
    explicit Buffer(Walk& owner) : walk(&owner) {}

    std::string describe() const override;
    Message phrase() const override;
    std::optional<py::Value> attribute(py::Interpreter& in, std::string_view wanted) override;
    std::optional<py::Value> item(py::Interpreter& in, py::Value index) override;
    void setItem(py::Interpreter& in, py::Value index, py::Value value) override;
    std::optional<py::Value> operand(py::Interpreter& in) override;

    bool isGlobal() const { return allocation < 0; }
    /// From `T.alloc_var`: assigning to its name stores into it.
    bool isVariable() const { return scope == "local.var"; }

    Walk* walk;
    /// An index into Launch::allocations; -1 for global memory.
    int allocation = -1;
    bool isView = false;
    /// "shared.l1", "global"; empty if unknown.
    std::string scope = "global";
    /// Each an int or an opaque.
    std::vector<py::Value> shape;
    /// The shape is unknown as a whole, and `shape` holds just that unknown.
    bool rankUnknown = false;
    py::Value dtype;
    /// The call that made it; null for a parameter.
    const py::Node* call = nullptr;
    /// As the source refers to it, once its launch has ended; may be empty, and need not be unique.
    std::string name;
    /// Its `data`, once that is asked for.
    py::Native* pointer = nullptr;
};

/// `buf.data`
struct Pointer final : py::Native {
    explicit Pointer(Buffer* target) : buffer(target) {}
    std::string describe() const override { return buffer->describe() + ".data"; }

    Buffer* buffer;
};

/// What an index selects along one axis.
struct Axis {
    py::Value start;
    py::Value extent;
    /// Given as one index, not as a slice.
    bool isIndex = false;
};

/// A part of a buffer: one Axis for each of its own.
struct Part {
    Buffer* buffer = nullptr;
    std::vector<Axis> axes;

    /// Every axis is one index: an element, or the address at which a larger access starts.
    bool isElement() const;
    bool isWhole() const;
    /// The number of elements, if it is known.
    std::optional<std::int64_t> elements() const;
};

Part wholeOf(Buffer& buffer);
/// The buffer that a Buffer or a Pointer stands for; else null.
Buffer* bufferOf(py::Value value);
/// The part that a Buffer, a Pointer or a PartValue stands for.
std::optional<Part> partOf(py::Value value);

/// `buf[i, 0:n]`. Nothing is recorded until it is used: as an operand of an operation, or as a number.
struct PartValue final : py::Native {
    explicit PartValue(Part selected) : part(std::move(selected)) {}

    std::string describe() const override { return part.buffer->describe() + "[...]"; }
    std::optional<py::Value> attribute(py::Interpreter& in, std::string_view name) override;
    std::optional<py::Value> item(py::Interpreter& in, py::Value index) override;
    std::optional<py::Value> operand(py::Interpreter& in) override;

    Part part;
};

}  // namespace tileplan::pykernel
