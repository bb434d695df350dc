#include "planner_core/dialects/tilelang_ascend/bursts.h"

#include <algorithm>

#include "planner_core/dialects/tilelang_ascend/passes/expressions.h"
#include "planner_core/dialects/tilelang_ascend/vocabulary.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;
using pykernel::Part;

Bursts someOf(Bursts bursts) {
    bursts.isExact = false;
    return bursts;
}

/// Whether an index is the variable plus something that does not depend on it.
bool stepsWith(const Draft& draft, py::Value index, py::Value variable) {
    const auto* sum = index.as<py::Opaque>();
    if (sum == nullptr || (sum->op != py::Op::Add && sum->op != py::Op::Sub)) {
        return index.identical(variable);
    }
    return mentions(draft, sum->right, variable) ? sum->op == py::Op::Add && !mentions(draft, sum->left, variable) &&
                                                       stepsWith(draft, sum->right, variable)
                                                 : stepsWith(draft, sum->left, variable);
}

/// Whether a load stands in an expression that may leave it out.
bool mayBeSkipped(const Operation& load) {
    const py::Node* statement = load.node->statement();
    const py::Node* expression = statement == nullptr         ? nullptr
                                 : statement->test != nullptr ? statement->test
                                                              : statement->value;
    return expression != nullptr && expression->any([](const py::Node& node) {
        return node.kind == py::NodeKind::IfExp || node.kind == py::NodeKind::BoolOp ||
               node.calleeName() == "if_then_else" || node.calleeName() == "Select";
    });
}

class OperandBytes {
public:
    OperandBytes(const Draft& draft, const Operation& operation, const Operand& operand, SliceTerms slice,
                 Fractals fractals, pykernel::TermMaker& maker)
        : draft_(draft),
          operation_(operation),
          operand_(operand),
          facts_(draft.facts[operand.part.buffer->allocation]),
          slice_(std::move(slice)),
          fractals_(fractals),
          maker_(maker) {}

    Touched find() && {
        std::optional<Bursts> bursts = facts_.pool != "UB" ? onCube() : facts_.halved ? ofHalf() : inUb();
        if (bursts && facts_.pipeline != nullptr) {
            bursts = inVersion(*bursts);
        }
        if (bursts) {
            bursts->alignment = needsAlignment() ? kBlockBytes : 1;
        }
        result_.bursts = bursts;
        return result_;
    }

private:
    /// Of a copy's side in global memory: how many rows or columns it has there.
    struct Moved {
        std::optional<std::int64_t> count;
        /// The same, and less where the tensor ends.
        std::optional<Amount> clipped;
    };

    bool isCopy() const { return operation_.name == "copy" || operation_.name == "tile.atomic_add"; }
    bool isElementAccess() const { return operation_.name == "load" || operation_.name == "store"; }
    const Operand* otherSide() const { return operation_.operand(operand_.role == "dst" ? "src" : "dst"); }
    Amount termOf(py::Value value) const { return {&maker_.terms(), maker_.of(value, operation_.scope)}; }
    std::optional<SliceTerms> sliceOf(const Operand* operand) const {
        return operand == nullptr ? std::nullopt : SliceTerms::of(operand->part, operation_.scope, maker_);
    }
    bool hasPaddedRows() const {
        const std::int64_t columns = slice_.columns().size;
        return facts_.pool == "UB" && columns > 1 && columns * slice_.bits % (kBlockBytes * 8) != 0 &&
               pykernel::wholeOf(*operand_.part.buffer).elements() != columns;
    }

    bool needsAlignment() const {
        if (operation_.name == "Parallel") {
            const std::vector<py::Value>& indices = draft_.launch.scopes[operation_.scope].indices;
            return !isScalarOperand(operand_) && !indices.empty() && !operand_.part.axes.empty() &&
                   stepsWith(draft_, operand_.part.axes.back().start, indices.back()) && isExact_;
        }
        const Coverage coverage = coverageOf(operation_);
        return isCopy() || isGemm(operation_) ||
               (!isScalarOperand(operand_) && coverage != Coverage::Unknown &&
                (coverage != Coverage::Reduction || operand_.role == "buffer"));
    }

    /// From its first element to the end of the buffer.
    Bursts toTheEnd() const {
        return someOf({slice_.bytesOf(slice_.firstElement()).id, slice_.constant(kMaxBytes).id});
    }

    Bursts flattened(Amount count) {
        result_.flattensWindow = slice_.hasGaps();
        return slice_.flat(count);
    }

    /// With `threads=2`, loops over rows and most counts are halved, and the trace does not show that.
    std::optional<Bursts> ofHalf() {
        const std::optional<Bursts> full = inUb();
        result_.clearsFirst = false;
        if (!full || !operand_.part.isWhole() || operand_.extentUnknown) {
            return full ? std::optional(someOf(*full)) : std::nullopt;
        }
        // The call's count is halved with its result.
        const Operand* target = operation_.operand("dst");
        const bool followsTarget = coverageOf(operation_) == Coverage::AsResult && target != nullptr &&
                                   target->part.isWhole() && !draft_.isPto;
        const std::int64_t first = operand_.part.buffer->shape.empty() ? 1 : *operand_.part.buffer->shape[0].asInt();
        const Amount length = followsTarget
                                  ? Amount{&maker_.terms(), full->length} / 2
                                  : slice_.bytesOf(slice_.elements() / first * std::max<std::int64_t>(first / 2, 1));
        return hasPaddedRows() || (followsTarget && first % 2 == 1 && first > 1)
                   ? std::nullopt
                   : std::optional(Bursts{full->start, length.id, kNoTerm, 0, full->isExact});
    }

    std::optional<Bursts> inVersion(Bursts bursts) const {
        int loop = operation_.scope;
        while (loop >= 0 && draft_.launch.scopes[loop].node != facts_.pipeline) {
            loop = draft_.launch.scopes[loop].parent;
        }
        const std::int64_t stages = facts_.stages.asInt().value_or(0);
        const std::int64_t matrices =
            *pykernel::wholeOf(*operand_.part.buffer).elements() / slice_.rows().size / slice_.columns().size;
        const Bytes stride = matrices * slice_.matrixStride(fractals_) * slice_.bits / 8;
        if (loop < 0 || draft_.launch.scopes[loop].indices.size() != 1 || stages < 1 || facts_.halved ||
            operand_.part.buffer->isView || hasPaddedRows() || stride % kBlockBytes != 0) {
            return std::nullopt;
        }
        const Amount version = termOf(draft_.launch.scopes[loop].indices.front()) % stages;
        bursts.start = (version * stride + Amount{&maker_.terms(), bursts.start}).id;
        return bursts;
    }

    std::optional<Bursts> inUb() {
        if (isElementAccess()) {
            const bool isSure = operation_.name == "store" || !mayBeSkipped(operation_);
            return isSure ? slice_.asIndexed() : someOf(slice_.asIndexed());
        }
        if (operation_.name == "Parallel") {
            return ofVectorisedLoop();
        }
        if (operand_.role == "tmp" || operand_.kind == Access::Kind::Unknown) {
            return operand_.part.isWhole() || operand_.extentUnknown ? toTheEnd() : someOf(slice_.asIndexed());
        }
        if (draft_.isPto) {
            return ofPtoTile();
        }
        if (isScalarOperand(operand_)) {
            // Generated code reads the element that the first index alone names.
            const Amount index = termOf(operand_.part.axes.front().start);
            return Bursts{slice_.bytesOf(index).id, slice_.bytesOf(slice_.constant(1)).id};
        }
        return isCopy() ? ofCopy() : ofVectorCall();
    }

    /// PTO's calls take tiles, which know their strides.
    std::optional<Bursts> ofPtoTile() const {
        if (hasPaddedRows() || (isScalarOperand(operand_) && operand_.part.axes.size() > 1)) {
            return std::nullopt;
        }
        return !operand_.extentUnknown     ? slice_.asIndexed()
               : operand_.part.isElement() ? toTheEnd()
                                           : someOf(slice_.asIndexed());
    }

    /// The trace has one pass of the loop, in which the call covers all.
    std::optional<Bursts> ofVectorisedLoop() {
        const pykernel::Scope& loop = draft_.launch.scopes[operation_.scope];
        const std::vector<pykernel::Axis>& given = operand_.part.axes;
        for (std::size_t i = 0; i < given.size(); ++i) {
            SliceTerms::Axis& axis = slice_.axes[slice_.axes.size() - given.size() + i];
            for (std::size_t index = 0; index < loop.indices.size(); ++index) {
                if (!mentions(draft_, given[i].start, loop.indices[index])) {
                    continue;
                }
                const std::int64_t count = loop.counts[index].asInt().value_or(0);
                if (count > 0 && axis.extent.value() == 1 && stepsWith(draft_, given[i].start, loop.indices[index])) {
                    axis.extent = slice_.constant(count);
                } else {
                    axis = {axis.size, slice_.constant(0), slice_.constant(axis.size)};
                    isExact_ = false;
                }
            }
        }
        if (hasPaddedRows()) {
            return std::nullopt;
        }
        if (isExact_ && operand_.role.empty() && !draft_.isPto && draft_.wholeTiles.contains(operation_.scope)) {
            return flattened(slice_.elements());
        }
        Bursts bursts = slice_.asIndexed();
        if (bursts.count != kNoTerm) {
            const Amount last = (Amount{&maker_.terms(), bursts.count} - 1) * bursts.stride;
            return someOf({bursts.start, (last + Amount{&maker_.terms(), bursts.length}).id});
        }
        return isExact_ ? bursts : someOf(bursts);
    }

    std::optional<Bursts> ofVectorCall() {
        const Coverage coverage = coverageOf(operation_);
        if (const std::optional<py::Value> count = countOf(operation_)) {
            const Amount elements = termOf(*count);
            const bool fillsFirstRow = elements.value() && elements.value() <= slice_.columns().extent.value();
            return !count->asInt() ? (operand_.part.isElement() ? toTheEnd() : someOf(flattened(slice_.elements())))
                   : fillsFirstRow ? slice_.flat(elements)
                                   : flattened(elements);
        }
        if (operand_.extentUnknown && operand_.part.isElement()) {
            return toTheEnd();
        }
        const bool isMask = operand_.role == "selMask" || (operation_.name == "tile.compare" && operand_.role == "dst");
        switch (isMask ? Coverage::Some : coverage) {
            case Coverage::AsResult:
            case Coverage::AsFirstInput: {
                const auto model = sliceOf(operation_.operand(coverage == Coverage::AsResult ? "dst" : "src0"));
                return flattened(model.value_or(slice_).elements());
            }
            case Coverage::Own:
                return flattened(slice_.elements());
            case Coverage::Rows:
                return operand_.role == "src1" ? someOf(slice_.flat(slice_.elements())) : slice_.asIndexed();
            case Coverage::Reduction:
                return ofReduction();
            case Coverage::Some:
                return operand_.part.isWhole() || (operation_.name == "tile.gather" && operand_.role == "src")
                           ? toTheEnd()
                           : someOf(slice_.flat(slice_.elements()));
            case Coverage::Unknown:
                break;
        }
        return operand_.extentUnknown || hasPaddedRows() ? std::nullopt : std::optional(slice_.asIndexed());
    }

    /// The library takes rows that are padded to whole blocks, and `real_shape` names fewer of them.
    Bursts ofReduction() {
        const std::vector<py::Value> arguments = operation_.arguments.values();
        const bool hasRealShape =
            std::ranges::any_of(arguments, [](py::Value one) { return one.asItems().has_value(); });
        if (hasPaddedRows()) {
            return toTheEnd();
        }
        return operand_.role == "buffer" && !hasRealShape ? flattened(slice_.elements())
                                                          : someOf(slice_.flat(slice_.elements()));
    }

    /// The last axis, and the last before it that is longer than 1.
    std::pair<Moved, Moved> movedOf(const Part& tensor) const {
        const auto along = [&](std::size_t index) -> Moved {
            const pykernel::Axis& axis = tensor.axes[index];
            const std::optional<std::int64_t> extent = axis.extent.asInt();
            const std::optional<std::int64_t> size = tensor.buffer->shape[index].asInt();
            if (extent < 1 || extent > kMaxMoved) {
                return {};
            }
            const auto left = size ? applyOperator(Term::Op::Subtract, *size, axis.start.asInt().value_or(0)) : extent;
            const std::int64_t count = std::clamp<std::int64_t>(left.value_or(*extent), 1, *extent);
            const bool mayEnd =
                size && !axis.start.asInt() && pykernel::Ranges(draft_.launch).of(axis.start).high > *size - count;
            return {count, mayEnd ? (slice_.constant(*size) - termOf(axis.start)).with(Term::Op::Min, count)
                                  : slice_.constant(count)};
        };
        if (tensor.axes.empty() || tensor.axes.size() != tensor.buffer->shape.size()) {
            return {};
        }
        std::size_t row = tensor.axes.size() - 1;
        while (row > 0 && tensor.axes[row - 1].extent.asInt() == 1) {
            --row;
        }
        return {row > 0 ? along(row - 1) : Moved{1, slice_.constant(1)}, along(tensor.axes.size() - 1)};
    }

    std::optional<Bursts> ofCopy() {
        const Operand* other = otherSide();
        if (other == nullptr || operand_.extentUnknown) {
            return toTheEnd();
        }
        if (other->part.buffer->isGlobal()) {
            return ofTransfer(other->part);
        }
        const std::optional<SliceTerms> source = sliceOf(operation_.operand("src"));
        const std::optional<SliceTerms> target = sliceOf(operation_.operand("dst"));
        if (draft_.poolOf(*other) != "UB" || !source || !target) {
            return hasPaddedRows() ? std::nullopt : std::optional(someOf(slice_.asIndexed()));
        }
        const auto takesWholeRows = [](const SliceTerms& side) {
            return side.columns().extent.value() == side.columns().size;
        };
        if (takesWholeRows(*source) && takesWholeRows(*target)) {
            return flattened(target->elements());
        }
        Bursts bursts = slice_.flat(source->columns().extent);
        if (source->rows().extent.value() != 1) {
            bursts.count = source->rows().extent.id;
            bursts.stride = slice_.columns().size * slice_.bits / 8;
        }
        return bursts;
    }

    /// Between UB and global memory. The side in global memory gives the rows. In UB each takes whole blocks, and
    /// the slice's own width is their distance, whatever the buffer's is.
    Bursts ofTransfer(const Part& tensor) {
        const auto [rows, columns] = movedOf(tensor);
        const bool loads = operand_.kind == Access::Kind::Write;
        const bool canFill = loads && (slice_.bits == 16 || slice_.bits == 32);
        const std::optional<std::int64_t> width = slice_.columns().extent.value();
        const std::optional<std::int64_t> height = slice_.rows().extent.value();
        result_.flattensWindow = slice_.hasGaps();
        if (!rows.count || !columns.count || width < 1 || width > kMaxMoved || height < 1 || height > kMaxMoved) {
            const Bursts all = hasPaddedRows() ? toTheEnd() : slice_.flat(slice_.elements());
            return canFill && width && height ? all : someOf(all);
        }
        const std::int64_t ownRows = std::min(*height, slice_.rows().size);
        const Bytes length = (*columns.count * slice_.bits + 7) / 8;
        const Bytes padded = roundUp(length, kBlockBytes);
        const Bytes pitch =
            padded + roundDown(std::max<std::int64_t>(*width - *columns.count, 0) * slice_.bits / 8, kBlockBytes);
        const TermId start = slice_.bytesOf(slice_.firstElement()).id;
        if (loads) {
            result_.clearsFirst = canFill && (rows.count != ownRows || columns.count != width);
            const Bytes filled = result_.clearsFirst ? ownRows * *width * slice_.bits / 8 : 0;
            return pitch == length || result_.clearsFirst || rows.count == 1
                       ? Bursts{start, slice_.constant(std::max((*rows.count - 1) * pitch + padded, filled)).id}
                       : Bursts{start, slice_.constant(padded).id, slice_.constant(*rows.count).id, pitch};
        }
        // A slice that moves along with the tensor's may end where the tensor does.
        const bool moves = !slice_.firstElement().value();
        const Amount count = moves ? *rows.clipped : slice_.constant(*rows.count);
        const Amount each = moves ? slice_.bytesOf(*columns.clipped) : slice_.constant(length);
        return count.value() == 1 || each.value() == pitch ? Bursts{start, (count * each).id}
                                                           : Bursts{start, each.id, count.id, pitch};
    }

    /// Calls work on one matrix of the buffer.
    std::optional<Bursts> onCube() {
        if (!isCopy() && !isGemm(operation_)) {
            return std::nullopt;
        }
        const Amount stride = slice_.constant(slice_.matrixStride(fractals_));
        const Bursts matrix{slice_.bytesOf(slice_.matrix() * stride).id, slice_.bytesOf(stride).id};
        const bool isMatrix = slice_.startsAtMatrix() && slice_.spansMatrix();
        if (facts_.pool != "L1") {
            return isMatrix ? matrix : someOf(matrix);
        }
        const Amount height = slice_.constant(slice_.rows().size);
        const Amount width = slice_.constant(slice_.columns().size);
        if (isGemm(operation_)) {
            // Its address is counted row by row, even among fractals.
            return isMatrix ? slice_.inFractals(slice_.firstElement(), height, width) : someOf(matrix);
        }
        const Operand* other = otherSide();
        if (other == nullptr || (fractals_ != Fractals::Zn && !slice_.startsAtMatrix())) {
            return someOf(matrix);
        }
        const Amount first = fractals_ == Fractals::Zn ? slice_.firstInFractals() : slice_.matrix() * stride;
        if (operand_.kind == Access::Kind::Read) {
            return ofLoadIntoL0(first, *other).value_or(someOf(matrix));
        }
        const auto [rows, columns] = other->part.buffer->isGlobal() ? movedOf(other->part) : std::pair<Moved, Moved>();
        const bool fitsIn = rows.count <= height.value() && columns.count <= width.value();
        if (first.value() == 0 && fitsIn) {
            result_.clearsFirst =
                rows.count && columns.count && (rows.count != height.value() || columns.count != width.value());
            return slice_.inFractals(first, height, width);
        }
        if (!rows.count || !columns.count) {
            return someOf(slice_.inFractals(first, slice_.rows().extent, slice_.columns().extent));
        }
        return slice_.inFractals(first, slice_.constant(*rows.count), slice_.constant(*columns.count));
    }

    /// It fills a whole matrix of the buffer in L0, whichever slices it is given.
    std::optional<Bursts> ofLoadIntoL0(Amount first, const Operand& target) const {
        const std::optional<SliceTerms> tile = sliceOf(&target);
        const auto transposes = operation_.arguments.get(3, "transpose").value_or(py::Value::boolean(false)).asInt();
        if (!tile || !transposes) {
            return std::nullopt;
        }
        const std::int64_t height = (*transposes != 0 ? tile->columns() : tile->rows()).size;
        const std::int64_t width = (*transposes != 0 ? tile->rows() : tile->columns()).size;
        // What it reads past a smaller slice is not used.
        const Bursts bursts = slice_.inFractals(first, slice_.constant(std::min(height, slice_.rows().size)),
                                                slice_.constant(std::min(width, slice_.columns().size)));
        const bool isAllUsed = tile->spansMatrix() && slice_.elements().value() >= height * width;
        return isAllUsed ? bursts : someOf(bursts);
    }

    /// A longer extent of a copy is taken as not known, so that products cannot overflow.
    static constexpr std::int64_t kMaxMoved = 1 << 24;

    const Draft& draft_;
    const Operation& operation_;
    const Operand& operand_;
    const Facts& facts_;
    SliceTerms slice_;
    Fractals fractals_;
    pykernel::TermMaker& maker_;
    /// False once an axis of `slice_` stands for indices that it does not know.
    bool isExact_ = true;
    Touched result_;
};

}  // namespace

Touched touchedBy(const Draft& draft, const Operation& operation, const Operand& operand, Fractals fractals,
                  pykernel::TermMaker& maker) {
    std::optional<SliceTerms> slice = SliceTerms::of(operand.part, operation.scope, maker);
    const Facts& facts = draft.facts[operand.part.buffer->allocation];
    return !slice || operation.isUnread || facts.halvedIf.isUnknown()
               ? Touched()
               : OperandBytes(draft, operation, operand, std::move(*slice), fractals, maker).find();
}

bool isScalarOperand(const Operand& operand) {
    return operand.role == "scalar" || operand.role == "index" ||
           (operand.role == "src1" && !operand.part.axes.empty() && operand.part.isElement());
}

}  // namespace tileplan::tilelang_ascend
