#include "planner_core/frontend/python_kernel/values.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "planner_core/base/bytes.h"
#include "planner_core/frontend/python_kernel/walk.h"

namespace tileplan::pykernel {
namespace {

using py::Op;
using py::Value;

/// A sum of opaque terms, each with its factor; the constant is the term of null.
using Terms = std::map<const py::Object*, py::Integer>;

void addTerms(Terms& terms, Value value, py::Integer factor, int& budget) {
    constexpr py::Integer kLargeFactor = py::Integer{1} << 40;
    if (const auto number = value.asInt()) {
        terms[nullptr] += factor * *number;
        return;
    }
    const auto* opaque = value.as<py::Opaque>();
    const Op op = opaque != nullptr && --budget > 0 ? opaque->op : Op::None;
    if (op == Op::Add || op == Op::Sub) {
        addTerms(terms, opaque->left, factor, budget);
        addTerms(terms, opaque->right, op == Op::Add ? factor : -factor, budget);
        return;
    }
    if (op == Op::Mult) {
        const bool constantFirst = opaque->left.asInt().has_value();
        const py::Integer product = factor * (constantFirst ? opaque->left : opaque->right).asInt().value_or(0);
        if (product != 0 && product < kLargeFactor && product > -kLargeFactor) {
            addTerms(terms, constantFirst ? opaque->right : opaque->left, product, budget);
            return;
        }
    }
    terms[value.object()] += factor;
}

Axis selectAxis(Walk& walk, Value index, Value size) {
    const auto* slice = index.as<py::Bounds>();
    if (slice == nullptr) {
        return {walk.number(index), Value::integer(1), true};
    }
    const auto bound = [&](Value given, Value otherwise) {
        const Value value = given.isNone() ? otherwise : walk.number(given);
        return value.asInt().value_or(0) < 0 && !given.isNone() ? walk.in().binary(Op::Add, size, value) : value;
    };
    const Value start = bound(slice->start, Value::integer(0));
    return {start, distance(walk.in(), start, bound(slice->stop, size)), false};
}

Part select(Buffer& buffer, Value index) {
    Part part = wholeOf(buffer);
    const auto indices = index.asItems().value_or(std::span(&index, 1));
    for (std::size_t i = 0; i < indices.size() && !indices[i].is(py::Type::Ellipsis); ++i) {
        if (i == part.axes.size()) {
            part.axes.push_back({Value::integer(0), buffer.walk->runTime(), false});
        }
        part.axes[i] = selectAxis(*buffer.walk, indices[i], part.axes[i].extent);
    }
    return part;
}

/// `buf.access_ptr("w")`
Value pointerMethod(py::Interpreter& in, Buffer& buffer) {
    return in.function("access_ptr", [&buffer](py::Interpreter& inner, const py::Arguments& args) {
        const auto given = args.get(0, "access_mask");
        const auto mask = given ? given->asString() : "rw";
        Operation operation{.name = "access_ptr", .node = inner.currentCall()};
        for (const char letter : mask.value_or("?")) {
            const auto kind = !mask ? Access::Kind::Unknown : letter == 'w' ? Access::Kind::Write : Access::Kind::Read;
            operation.operands.push_back({"base", kind, wholeOf(buffer), true});
        }
        return buffer.walk->record(std::move(operation));
    });
}

}  // namespace

py::Taint taintOf(Value value) {
    const auto* opaque = value.as<py::Opaque>();
    return opaque == nullptr ? 0 : opaque->taint | (value.isRunTime() ? kOnDevice : 0);
}

Value distance(py::Interpreter& in, Value begin, Value end) {
    if (begin.isOpaque() && end.isOpaque()) {
        Terms terms;
        int budget = 200;
        addTerms(terms, end, 1, budget);
        addTerms(terms, begin, -1, budget);
        if (std::ranges::all_of(terms, [](const auto& term) { return term.first == nullptr || term.second == 0; })) {
            return Value::integer(terms[nullptr]);
        }
    }
    return begin.asInt() == 0 ? end : in.binary(Op::Sub, end, begin);
}

Value madeBy(py::Interpreter& in, Value result, std::string_view word, std::vector<Value> arguments) {
    auto* opaque = result.isRunTime() ? result.as<py::Opaque>() : nullptr;
    const auto isResult = [&](Value argument) { return argument.identical(result); };
    if (opaque != nullptr && opaque->op == Op::None && opaque->word.empty() &&
        std::ranges::none_of(arguments, isResult)) {
        opaque->word = word;
        opaque->left = in.tuple(std::move(arguments));
    }
    return result;
}

std::span<const Value> argumentsOf(const py::Opaque& result) {
    return result.word.empty() ? std::span<const Value>() : result.left.asItems().value_or(std::span<const Value>());
}

std::optional<Value> DtypeValue::attribute(py::Interpreter& in, std::string_view name) {
    if (name == "bits") {
        return Value::integer(type.bits);
    }
    if (name == "bytes" || name == "itemsize") {
        return Value::integer((type.bits + 7) / 8);
    }
    if (name == "name") {
        return payload;
    }
    if (name == "as_torch") {
        return in.function(
            name, [this](py::Interpreter& inner, const py::Arguments&) { return inner.tensor({}, type.name)->dtype; });
    }
    return std::nullopt;
}

std::optional<Value> DtypeValue::call(py::Interpreter& in, const py::Arguments& args) {
    Value value = args.get(0, "value").value_or(Value());
    const bool isElement = value.as<PartValue>() != nullptr;
    if (auto* native = value.as<py::Native>()) {
        value = native->operand(in).value_or(Value());
    }
    // An index stays the same value, so that what is computed from it can be compared.
    if ((isElement || type.name.find("float") != std::string::npos) && (value.isNumber() || value.isRunTime())) {
        return madeBy(in, in.runTime(taintOf(value) | kOnDevice), "cast", {value, this});
    }
    const bool integral = type.name.starts_with("int") || type.name.starts_with("uint");
    const py::Integer span = py::Integer{1} << std::min(type.bits, 64);
    const py::Integer lowest = type.name.starts_with("int") ? -span / 2 : 0;
    if (integral && value.isIntegral() && (value.wide() < lowest || value.wide() >= lowest + span)) {
        return in.unknown(Message("a number that does not fit in {}", type.name));
    }
    if (value.isOpaque() || (integral ? value.isIntegral() : value.isNumber())) {
        return integral ? value.marked(type.name == "int32" ? py::Immediate::Int32 : py::Immediate::Other) : value;
    }
    return in.runTime(kOnDevice);
}

std::optional<Value> DtypeValue::binary(py::Interpreter& /*in*/, Op op, Value other, bool /*reflected*/) {
    const auto otherType = op == Op::Eq || op == Op::NotEq ? dataTypeOf(other) : std::nullopt;
    if (!otherType) {
        return std::nullopt;
    }
    return Value::boolean((otherType->name == type.name) == (op == Op::Eq));
}

std::optional<DataType> dataTypeOf(Value value) {
    if (const auto* dtype = value.as<DtypeValue>()) {
        return dtype->type;
    }
    if (const auto* dtype = value.as<py::TorchDtype>()) {
        return findDataType(dtype->name);
    }
    const auto name = value.asString();
    return name ? findDataType(*name) : std::nullopt;
}

Value makeDtype(py::Interpreter& in, DataType type) {
    auto* dtype = in.make<DtypeValue>();
    dtype->payload = in.string(type.name);
    dtype->type = std::move(type);
    return dtype;
}

std::string Buffer::describe() const {
    return name.empty() ? phrase().text() : name;
}

Message Buffer::phrase() const {
    return name.empty() ? "a buffer" : Message::verbatim(name);
}

std::optional<Value> Buffer::attribute(py::Interpreter& in, std::string_view wanted) {
    if (wanted == "shape") {
        std::vector<Value> extents = shape;
        std::ranges::transform(shape, extents.begin(), [](Value one) { return one.marked(py::Immediate::Int32); });
        return rankUnknown ? shape.front() : in.list(std::move(extents));
    }
    if (wanted == "dtype") {
        const auto type = dataTypeOf(dtype);
        return type ? makeDtype(in, *type) : dtype;
    }
    if (wanted == "data") {
        if (pointer == nullptr) {
            pointer = in.make<Pointer>(this);
        }
        return pointer;
    }
    if (wanted == "scope") {
        return in.function(wanted,
                           [this](py::Interpreter& inner, const py::Arguments&) { return inner.string(scope); });
    }
    if (wanted == "access_ptr") {
        return pointerMethod(in, *this);
    }
    return isVariable() ? std::optional(in.attribute(walk->number(this), wanted)) : std::nullopt;
}

std::optional<Value> Buffer::item(py::Interpreter& in, Value index) {
    return in.make<PartValue>(select(*this, index));
}

void Buffer::setItem(py::Interpreter& /*in*/, Value index, Value value) {
    walk->store(select(*this, index), value);
}

std::optional<Value> Buffer::operand(py::Interpreter& /*in*/) {
    return isVariable() ? std::optional(walk->number(this)) : std::nullopt;
}

bool Part::isElement() const {
    return std::ranges::all_of(axes, &Axis::isIndex);
}

bool Part::isWhole() const {
    if (axes.size() != buffer->shape.size()) {
        return false;
    }
    for (std::size_t i = 0; i < axes.size(); ++i) {
        if (axes[i].start.asInt() != 0 || !axes[i].extent.identical(buffer->shape[i])) {
            return false;
        }
    }
    return true;
}

std::optional<std::int64_t> Part::elements() const {
    std::optional<std::int64_t> count = 1;
    for (const Axis& axis : axes) {
        const auto extent = axis.extent.asInt();
        count = count && extent ? checkedMultiply(*count, *extent) : std::nullopt;
    }
    return count;
}

Part wholeOf(Buffer& buffer) {
    Part part{&buffer, {}};
    part.axes.reserve(buffer.shape.size());
    for (const Value extent : buffer.shape) {
        part.axes.push_back({Value::integer(0), extent, buffer.isVariable()});
    }
    return part;
}

Buffer* bufferOf(Value value) {
    if (!value.is(py::Type::Native)) {
        return nullptr;
    }
    const auto* pointer = value.as<Pointer>();
    return pointer != nullptr ? pointer->buffer : value.as<Buffer>();
}

std::optional<Part> partOf(Value value) {
    if (Buffer* buffer = bufferOf(value)) {
        return wholeOf(*buffer);
    }
    const auto* selected = value.is(py::Type::Native) ? value.as<PartValue>() : nullptr;
    return selected != nullptr ? std::optional(selected->part) : std::nullopt;
}

std::optional<Value> PartValue::attribute(py::Interpreter& in, std::string_view name) {
    if (name == "buffer") {
        return part.buffer;
    }
    if (name == "dtype") {
        return part.buffer->attribute(in, name);
    }
    if (name == "shape") {
        std::vector<Value> shape;
        std::ranges::transform(part.axes, std::back_inserter(shape), &Axis::extent);
        return in.list(std::move(shape));
    }
    if (name == "astype") {
        return in.function(name, [this](py::Interpreter& inner, const py::Arguments& args) {
            const auto type = dataTypeOf(args.get(0, "dtype").value_or(Value()));
            return type ? inner.call(makeDtype(inner, *type), {.positional = {this}}) : *operand(inner);
        });
    }
    return in.attribute(part.buffer->walk->number(this), name);
}

std::optional<Value> PartValue::item(py::Interpreter& in, Value index) {
    Part inner = part;
    const auto indices = index.asItems().value_or(std::span(&index, 1));
    std::size_t next = 0;
    for (Axis& axis : inner.axes) {
        if (!axis.isIndex && next < indices.size()) {
            const Value start = axis.start;
            axis = selectAxis(*part.buffer->walk, indices[next++], axis.extent);
            axis.start = in.binary(Op::Add, start, axis.start);
        }
    }
    return in.make<PartValue>(std::move(inner));
}

std::optional<Value> PartValue::operand(py::Interpreter& /*in*/) {
    return part.buffer->walk->number(this);
}

}  // namespace tileplan::pykernel
