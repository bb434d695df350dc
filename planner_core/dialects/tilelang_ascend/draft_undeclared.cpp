// The bytes that operations use, and that the compiler's address map leaves out.

#include <algorithm>
#include <set>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang_ascend/draft.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/dialects/tilelang_ascend/sizes.h"
#include "planner_core/frontend/python/interpreter.h"
#include "planner_core/frontend/python_kernel/storages.h"
#include "planner_core/hardware/chips.h"

namespace tileplan::tilelang_ascend {

namespace {

using pykernel::Operand;
using pykernel::Operation;

/// `T.gemm_v0` takes this many elements along K at a time.
constexpr std::int64_t kSliceDepth = 128;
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
               roundUp(rows, kFractalLength) * roundUp((last * type.bits + 7) / 8, kBlockBytes);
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

/// `bytes` are nothing if they are not known.
Storage& addUndeclared(Kernel& kernel, std::string name, PoolId pool, std::optional<Bytes> bytes,
                       const Operation& user) {
    const Certainty certainty = bytes ? Certainty::Known : Certainty::Unknown;
    kernel.sourcePlan.choices.emplace_back();
    return kernel.storages.emplace_back(
        Storage{.name = std::move(name),
                .where = user.node->position(),
                .pool = pool,
                .shape = {{certainty, bytes.value_or(0), bytes ? "" : "?"}},
                .dtype = "uint8",
                .elementBits = 8,
                .footprint = {certainty, bytes.value_or(0) * 8, bytes.value_or(0) * 8},
                .hidden = true,
                .hiddenReason = Message("`T.{}` on line {}", user.name, user.node->line)});
}

void reserveStaging(const Draft& draft, Kernel& kernel, PoolId id, bool pto) {
    const Pool& pool = kernel.pools[id];
    const Operation* largest = nullptr;
    std::optional<Bytes> bytes = 0;
    std::set<std::pair<const py::Node*, Severity>> reported;
    for (const Operation& gemm : draft.launch.operations) {
        if (gemm.name != "gemm_v0") {
            continue;
        }
        const std::optional<Staging> staging = stagingOf(draft, gemm, pool.name == "L0A", pto);
        if (bytes && (!staging || staging->end() > *bytes)) {
            largest = &gemm;
            bytes = staging ? std::optional(std::min(staging->end(), kMaxBytes)) : std::nullopt;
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
    if (largest != nullptr) {
        addUndeclared(kernel, pool.name == "L0A" ? "gemm_v0_a" : "gemm_v0_b", id, bytes, *largest).address = {
            .fixedOffset = 0, .immovable = "T.gemm_v0 always works from address 0"};
    }
}

/// An operand as PTO has it: rows of equal length, each a whole number of blocks unless it is one element.
struct PtoTile {
    std::int64_t rows = 1;
    std::int64_t columns = 1;
    Bytes elementBytes = 1;
    /// The elements that the operand covers.
    std::int64_t extent = 1;

    std::int64_t padded(std::int64_t count) const { return roundUp(count * elementBytes, kBlockBytes) / elementBytes; }
};

/// Nothing if a problem of its buffer asks for what is missing.
std::optional<PtoTile> ptoTileOf(const Draft& draft, const Operand& operand) {
    pykernel::Buffer& buffer = *operand.part.buffer;
    const auto type = pykernel::dataTypeOf(buffer.dtype);
    const std::int64_t all = pykernel::wholeOf(buffer).elements().value_or(0);
    if (!type || buffer.isGlobal() || buffer.shape.empty() || all < 1 || all > kLongestAxis * kLongestAxis) {
        return std::nullopt;
    }
    const Facts& facts = draft.facts[buffer.allocation];
    const std::int64_t share = facts.halved && buffer.shape.front().asInt() > 1 ? 2 : 1;
    const std::int64_t last = *buffer.shape.back().asInt();
    PtoTile tile{.elementBytes = (type->bits + 7) / 8};
    tile.columns = last > 1 && buffer.shape.size() > 1 ? last : all / share;
    tile.rows = std::max<std::int64_t>(all / share / tile.columns, 1) *
                std::clamp<std::int64_t>(facts.stages.asInt().value_or(1), 1, kMaxVersions);
    tile.columns = tile.padded(tile.columns);
    tile.extent = std::clamp<std::int64_t>(operand.part.elements().value_or(all), 1, std::max(all / share, 1L));
    return tile;
}

/// PTO's code generator needs one more tile for these.
Bytes ptoBytes(const Draft& draft, const Operation& operation) {
    const bool transposes = operation.name == "tile.transpose";
    const Operand* model = operation.operand(transposes ? "src" : "dst");
    const bool needsTile = transposes || operation.name == "tile.silu" || operation.name == "tile.mul_add_dst";
    const std::optional<PtoTile> tile = needsTile && model != nullptr ? ptoTileOf(draft, *model) : std::nullopt;
    if (!tile) {
        return 0;
    }
    if (transposes) {
        return tile->columns * roundUp(tile->padded(tile->rows), tile->elementBytes == 1 ? 32 : 16) *
               tile->elementBytes;
    }
    return std::max<std::int64_t>(tile->extent / tile->columns, 1) *
           tile->padded(std::min(tile->extent, tile->columns)) * tile->elementBytes;
}

/// All such calls put their tile at one address.
void reservePtoScratch(const Draft& draft, Kernel& kernel) {
    const Operation* largest = nullptr;
    Bytes bytes = 0;
    for (const Operation& operation : draft.launch.operations) {
        if (const Bytes own = std::min(ptoBytes(draft, operation), kMaxBytes); own > bytes) {
            largest = &operation;
            bytes = own;
        }
    }
    if (largest != nullptr) {
        addUndeclared(kernel, "pto_tmp", kernel.findPool("UB"), bytes, *largest).address.immovable =
            "the PTO back end puts it above the highest buffer";
    }
}

/// The vendor's Sum keeps one element for each 256 bytes of a longer row. Nothing if the row's length is not known.
std::optional<Bytes> sumBytes(const Operation& sum) {
    constexpr Bytes kRepeatBytes = 256;
    const Operand* source = sum.operand("src");
    const auto type = source != nullptr ? pykernel::dataTypeOf(source->part.buffer->dtype) : std::nullopt;
    const auto counts = sum.arguments.get(2, "sumParams").value_or(py::Value()).asItems();
    const auto length = counts && counts->size() == 3 ? counts->back().asInt() : std::nullopt;
    if (!type || !length) {
        return std::nullopt;
    }
    const Bytes element = (type->bits + 7) / 8;
    const std::int64_t repeats =
        roundUp(std::clamp<std::int64_t>(*length, 0, kLongestAxis) * element, kRepeatBytes) / kRepeatBytes;
    return repeats > 1 ? roundUp(repeats * element, kBlockBytes) : 0;
}

/// It takes its scratch from what the generated code has not set up, however little of UB the buffers use.
void reserveSumScratch(const Draft& draft, Kernel& kernel) {
    const PoolId id = kernel.findPool("UB");
    std::vector<Region>& regions = kernel.pools[id].reserved;
    const auto top = std::ranges::find(regions, Message(kTopRegion), &Region::name);
    // The library keeps half of those bytes for itself.
    const Bytes left = top == regions.end() ? 0 : top->range.size() / 2;
    std::set<const py::Node*> reported;
    for (const Operation& sum : draft.launch.operations) {
        const std::optional<Bytes> bytes = sum.name == "tile.sum_experiment" ? sumBytes(sum) : 0;
        if (bytes != 0 && top != regions.end()) {
            top->claimant = Message("`T.{}` on line {}", sum.name, sum.node->line);
        }
        if (bytes.value_or(kMaxBytes) > left && reported.insert(sum.node).second) {
            pykernel::addFinding(
                kernel,
                {.code = Code::OverCapacity,
                 .severity = Severity::Doubt,
                 .pool = id,
                 .where = sum.node->position(),
                 .message =
                     Message("T.tile.sum_experiment needs {} of scratch, and {} are left for it at the top of UB",
                             bytes ? Message::verbatim(formatSize(*bytes)) : "an unknown amount", formatSize(left)),
                 .cause = "The generated code takes the rest of UB, even where no buffer lies. Sum shorter rows, or "
                          "use T.reduce_sum."});
        }
    }
}

/// The vendor's Select needs no scratch only where it takes its mask from the compare register.
bool selectsThroughScratch(const Operation& operation) {
    return operation.name == "tile.select" &&
           operation.arguments.get(4, "selMode").value_or(py::Value()).asString() != "VSEL_CMPMASK_SPR";
}

}  // namespace

std::optional<Bytes> stagedBytes(const Draft& draft, const Operation& gemm, bool inL0a) {
    const std::optional<Staging> staging = stagingOf(draft, gemm, inL0a, draft.isPto);
    return staging ? std::optional(std::min(staging->end(), kMaxBytes)) : std::nullopt;
}

void reserveUndeclared(const Draft& draft, Kernel& kernel) {
    const bool pto = draft.isPto;
    for (const std::string_view pool : {"L0A", "L0B"}) {
        reserveStaging(draft, kernel, kernel.findPool(pool), pto);
    }
    if (pto) {
        reservePtoScratch(draft, kernel);
    } else {
        reserveSumScratch(draft, kernel);
    }
    pykernel::makeNamesUnique(kernel.storages);
    if (!pto && kernel.target == kDav2201 && std::ranges::any_of(draft.launch.operations, selectsThroughScratch)) {
        kernel.settings.emplace_back(kSelectScratch);
    }
}

}  // namespace tileplan::tilelang_ascend
