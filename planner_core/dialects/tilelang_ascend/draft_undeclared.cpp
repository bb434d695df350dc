// The bytes that operations use, and for which the compiler lists no buffer that tileplan can place.

#include <algorithm>
#include <set>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;

/// `T.gemm_v0` takes this many elements along K at a time.
constexpr std::int64_t kSliceDepth = 128;
constexpr std::int64_t kFractalRows = 16;
/// Extents are cut to this, which is past every pool, so that their products cannot overflow.
constexpr std::int64_t kLongestAxis = 1 << 24;

std::optional<std::int64_t> extentFromEnd(const Operand* operand, std::size_t place) {
    const auto extent = operand != nullptr && operand->part.axes.size() >= 2
                            ? operand->part.axes[operand->part.axes.size() - 1 - place].extent.asInt()
                            : std::nullopt;
    return extent > 0 ? std::optional(std::min(*extent, kLongestAxis)) : std::nullopt;
}

/// What one gemm moves through L0A or L0B.
struct Staging {
    /// M for L0A, and N for L0B.
    std::int64_t rows = 0;
    std::int64_t depth = 0;
    DataType type;
    /// Two slices take turns, each in a slot of its own. PTO has one slot.
    bool twoSlots = false;

    Bytes end() const {
        const std::int64_t below = twoSlots ? kSliceDepth : 0;
        const std::int64_t last = std::min(kSliceDepth, depth - below);
        return rows * below * type.bits / 8 +
               roundUp(rows, kFractalRows) * roundUp((last * type.bits + 7) / 8, kBlockBytes);
    }
};

std::optional<Staging> stagingOf(const Draft& draft, const Operation& gemm, bool inL0a, bool pto) {
    const Operand* left = gemm.operand("A");
    const auto transposed =
        draft.in.truth(gemm.arguments.get(3, "transpose_A").value_or(py::Value::boolean(false))).asInt();
    const auto rows = extentFromEnd(gemm.operand("C"), inL0a ? 1 : 0);
    const auto depth = extentFromEnd(left, transposed == 1 ? 1 : 0);
    const auto type = left != nullptr ? pykernel::dataTypeOf(left->part.buffer->dtype) : std::nullopt;
    if (!rows || !depth || !type || (!transposed && depth != extentFromEnd(left, 1))) {
        return std::nullopt;
    }
    return Staging{*rows, *depth, *type, !pto && *depth > kSliceDepth};
}

Diagnostic stagingProblem(const Operation& gemm, const Staging& staging, const Pool& pool) {
    const Message slices = staging.twoSlots
                               ? Message("two slices of up to {} × {}", staging.rows, kSliceDepth)
                               : Message("a slice of {} × {}", staging.rows, std::min(staging.depth, kSliceDepth));
    return {
        .code = Code::OverCapacity,
        .where = gemm.node->position(),
        .message = Message("T.gemm_v0 uses {} {}, which ends {} past its top", pool.name,
                           formatRange({0, staging.end()}), formatSize(staging.end() - pool.capacity)),
        .cause = Message("With K = {}, it keeps {} {} there. The compiler does not check this. Make {} or K smaller.",
                         staging.depth, slices, staging.type.name, pool.name == "L0A" ? "M" : "N"),
        .range = ByteRange{pool.capacity, staging.end()}};
}

/// Whether a problem of one of its buffers already asks for what is missing.
bool hasUnsizedOperand(const Operation& operation) {
    return std::ranges::any_of(operation.operands, [](const Operand& operand) {
        return !pykernel::wholeOf(*operand.part.buffer).elements() || !pykernel::dataTypeOf(operand.part.buffer->dtype);
    });
}

void reserveStaging(const Draft& draft, Kernel& kernel, PoolId id, bool pto) {
    Pool& pool = kernel.pools[id];
    Region region{std::string(kGemmRegion)};
    std::set<std::pair<const py::Node*, Severity>> reported;
    for (const Operation& gemm : draft.launch.operations) {
        if (gemm.name != "gemm_v0") {
            continue;
        }
        const std::optional<Staging> staging = stagingOf(draft, gemm, pool.name == "L0A", pto);
        const Bytes end = staging ? std::min(staging->end(), pool.capacity) : pool.capacity;
        if (end > region.range.end) {
            region.range.end = end;
            region.claimant = Message("`T.gemm_v0` on line {}", gemm.node->line);
        }
        if (staging ? staging->end() <= pool.capacity : hasUnsizedOperand(gemm)) {
            continue;
        }
        Diagnostic problem =
            staging ? stagingProblem(gemm, *staging, pool)
                    : Diagnostic{.where = gemm.node->position(),
                                 .message = Message("it is not known how much of {} T.gemm_v0 uses", pool.name),
                                 .cause = "M, N and K must be constants, and transpose_A must be known."};
        problem.pool = id;
        if (const std::vector<py::Value> doubts = draft.launch.doubtsAround(gemm.scope); !doubts.empty()) {
            problem.severity = Severity::Doubt;
            problem.cause += Message("It is not known whether the gemm runs: {}.", pykernel::explainUnknown(doubts));
        }
        if (reported.emplace(gemm.node, problem.severity).second) {
            pykernel::addFinding(kernel, std::move(problem));
        }
    }
    if (!region.range.empty()) {
        pool.reserved.push_back(std::move(region));
    }
}

/// The bytes of `rows` rows of `columns` elements of an operand in UB.
Bytes tileBytes(const Operand& operand, std::int64_t rows, std::int64_t columns) {
    const Bytes element = (pykernel::dataTypeOf(operand.part.buffer->dtype).value_or(DataType{}).bits + 7) / 8;
    return std::min(rows, kLongestAxis) * roundUp(std::min(columns, kLongestAxis) * element, kBlockBytes);
}

/// PTO's code generator puts one more tile for these above the highest buffer.
Bytes ptoBytes(const Operation& operation) {
    const Operand* target = operation.operand("dst");
    const bool needsTile =
        operation.name == "tile.silu" || operation.name == "tile.mul_add_dst" || operation.name == "tile.transpose";
    if (!needsTile || target == nullptr) {
        return 0;
    }
    const pykernel::Part part = target->extentUnknown ? pykernel::wholeOf(*target->part.buffer) : target->part;
    const std::int64_t columns = part.axes.empty() ? 0 : part.axes.back().extent.asInt().value_or(0);
    return columns > 0 ? tileBytes(*target, part.elements().value_or(0) / columns,
                                   operation.name == "tile.transpose" ? roundUp(columns, kFractalRows) : columns)
                       : 0;
}

void reserveTemporaries(const Draft& draft, Kernel& kernel, bool pto) {
    Pool& ub = kernel.pools[kernel.findPool("UB")];
    Bytes together = 0;
    Bytes inTurn = 0;
    Bytes largest = 0;
    Message claimant;
    for (const Operation& operation : draft.launch.operations) {
        const bool stores = operation.name == "store";
        const Bytes bytes = pto ? ptoBytes(operation) : 0;
        together = std::min(together + (stores ? bytes : 0), ub.capacity);
        inTurn = std::max(inTurn, stores ? 0 : bytes);
        if (bytes > largest) {
            largest = bytes;
            claimant = Message("`T.{}` on line {}", stores ? "Parallel" : operation.name, operation.node->line);
        }
    }
    if (largest > 0) {
        const Bytes top = kernel.hasSetting(kPlanning) ? plannersLimit(ub) : ub.capacity;
        ub.reserved.push_back({std::string(kTemporariesRegion),
                               {std::max<Bytes>(top - together - inTurn, 0), top},
                               together + inTurn > largest ? Message("{} and others", claimant) : claimant});
    }
}

/// The vendor's Select needs no scratch only where it takes its mask from the compare register.
bool selectsThroughScratch(const Operation& operation) {
    return operation.name == "tile.select" &&
           operation.arguments.get(4, "selMode").value_or(py::Value()).asString() != "VSEL_CMPMASK_SPR";
}

}  // namespace

void reserveUndeclared(const Draft& draft, Kernel& kernel) {
    const bool pto = usesPto(draft.launch);
    for (const std::string_view pool : {"L0A", "L0B"}) {
        reserveStaging(draft, kernel, kernel.findPool(pool), pto);
    }
    reserveTemporaries(draft, kernel, pto);
    if (!pto && std::ranges::any_of(draft.launch.operations, selectsThroughScratch)) {
        kernel.settings.emplace_back(kSelectScratch);
    }
}

}  // namespace tileplan::tilelang_ascend
