// The memory that the compiler uses and the source does not show.

#include <algorithm>

#include "planner_core/dialects/tilelang/reader/conditions.h"
#include "planner_core/dialects/tilelang/reader/draft.h"
#include "planner_core/dialects/tilelang/reader/intrinsics.h"

namespace tileplan::tilelang {
namespace {

using namespace pykernel;
using py::Value;

constexpr std::int64_t kBlockBits = 256;
/// What one pass of a gemm on L1 operands may take of L0A, or of L0B.
constexpr std::int64_t kStagingBits = 262144;

Scratch makeScratch(const Draft& draft, const Operation& operation, std::string name, std::vector<Value> shape,
                    Value dtype) {
    Scratch scratch{.operation = &operation};
    Storage& storage = scratch.storage;
    storage.name = std::move(name);
    storage.where = operation.node->position();
    storage.pool = kUb;
    storage.hidden = true;
    for (const Value extent : shape) {
        // The compiler needs these extents to be constants, so one that is not is one that we could not work out.
        storage.shape.push_back({extent.asInt() ? Certainty::Known : Certainty::Unknown, extent.asInt().value_or(0),
                                 extent.asInt() ? "" : "?"});
    }
    const DataType type = dataTypeOf(dtype).value_or(DataType{});
    storage.dtype = type.name;
    storage.elementBits = type.bits;
    storage.footprint =
        measureAt({.shape = storage.shape, .elementBits = type.bits, .inUb = true}, storage.where).footprint;
    std::vector<Value> inputs = draft.launch.doubtsAround(operation.scope);
    // Each pass of an unrolled loop has scratch of its own.
    for (int scope = operation.scope; scope >= 0; scope = draft.launch.scopes[scope].parent) {
        if (const Scope& loop = draft.launch.scopes[scope]; !loop.passes && isUnrolled(draft.launch, scope)) {
            inputs.insert(inputs.end(), loop.arguments.positional.begin(), loop.arguments.positional.end());
        }
    }
    if (!inputs.empty()) {
        storage.footprint.certainty = Certainty::Unknown;
    }
    inputs.insert(inputs.end(), shape.begin(), shape.end());
    inputs.push_back(dtype);
    storage.needs = needsOf(inputs);
    return scratch;
}

/// A copy from UB to L1 goes through scratch in which its rows are rearranged into fractals.
std::optional<Scratch> rearrangingScratch(const Draft& draft, const Operation& copy) {
    const Operand* source = copy.operand("src");
    const Operand* target = copy.operand("dst");
    if (source == nullptr || target == nullptr || poolOf(*source->part.buffer) != kUb ||
        poolOf(*target->part.buffer) != kL1 || source->part.axes.size() < 2 ||
        draft.launch.enclosing(copy.scope, "T.SimtVF") != nullptr) {
        return std::nullopt;
    }
    const Layout from = draft.facts[source->part.buffer->allocation].layout;
    if (draft.facts[target->part.buffer->allocation].layout == Layout::None || from == Layout::Nz ||
        from == Layout::MajorK || from == Layout::CompactNz) {
        return std::nullopt;
    }
    // With a slice on the L1 side of a plain copy, that is the region; each core of a dual copy moves its own half.
    const bool bySlice =
        copy.name == "copy" && source->part.isWhole() && !target->part.isWhole() && target->part.axes.size() >= 2;
    const std::vector<Axis>& axes = (bySlice ? target : source)->part.axes;
    const Value rows = axes[axes.size() - 2].extent;
    const Value columns = axes.back().extent;
    const auto sourceType = dataTypeOf(source->part.buffer->dtype);
    const auto targetType = dataTypeOf(target->part.buffer->dtype);
    if (rows.asInt().value_or(1) < 1 || columns.asInt().value_or(1) < 1 ||
        (sourceType && targetType && sourceType->name == targetType->name &&
         columns.asInt() == kBlockBits / targetType->bits)) {
        return std::nullopt;
    }
    Scratch scratch =
        makeScratch(draft, copy, "nz_scratch", {draft.in.binary(py::Op::Add, rows, Value::integer(1)), columns},
                    target->part.buffer->dtype);
    scratch.storage.hiddenReason = Message("the copy to L1 on line {}", copy.node->line);
    scratch.versioned = true;
    return scratch;
}

std::optional<Scratch> reductionWorkspace(const Draft& draft, const Operation& reduction) {
    const Scope* block = draft.launch.enclosing(reduction.scope, "T.SimtVF");
    const Operand* result = reduction.operand(reduction.name == "finalize_reducer" ? "reducer" : "out");
    if (block == nullptr || result == nullptr) {
        return std::nullopt;
    }
    const Value given = block->arguments.get(0, "threads").value_or(Value::integer(128));
    Value threads = Value::integer(1);
    for (const auto extents = given.asItems().value_or(std::span(&given, 1)); const Value extent : extents) {
        threads = draft.in.binary(py::Op::Mult, threads, extent);
    }
    Scratch scratch = makeScratch(draft, reduction, "reduce_workspace", {threads}, result->part.buffer->dtype);
    scratch.storage.hiddenReason = Message("the reduction on line {}", reduction.node->line);
    return scratch;
}

/// The bytes of L0A and of L0B that a gemm on L1 operands stages them through; nothing if they are not known.
std::optional<std::pair<Bytes, Bytes>> stagingOf(const Draft& draft, const Operation& gemm) {
    const Part& a = gemm.operand("A")->part;
    const Part& b = gemm.operand("B")->part;
    const auto transposesA = transposeOf(draft.in, gemm, "A").asInt();
    const auto transposesB = transposeOf(draft.in, gemm, "B").asInt();
    const auto type = dataTypeOf(a.buffer->dtype);
    if (!transposesA || !transposesB || !type || a.axes.size() < 2 || b.axes.size() < 2) {
        return std::nullopt;
    }
    const auto extent = [](const Part& part, bool last) {
        return std::min<std::int64_t>(part.axes[part.axes.size() - (last ? 1 : 2)].extent.asInt().value_or(0),
                                      kStagingBits);
    };
    const std::int64_t m = extent(a, transposesA == 1);
    const std::int64_t k = extent(a, transposesA == 0);
    const std::int64_t n = extent(b, transposesB == 0);
    if (m < 1 || n < 1 || k < 1) {
        return std::nullopt;
    }
    const std::int64_t block = std::max<std::int64_t>(1, kBlockBits / type->bits);
    std::int64_t slice = roundDown(std::min(k, kStagingBits / (std::max(m, n) * type->bits)), block);
    while (slice > 0 && k % slice != 0) {
        slice -= block;
    }
    const std::int64_t bitsPerRow = (k > slice ? 2 : 1) * slice * type->bits;
    return slice > 0 ? std::optional(std::pair(m * bitsPerRow / 8, n * bitsPerRow / 8)) : std::nullopt;
}

}  // namespace

std::vector<Scratch> findScratch(const Draft& draft) {
    std::vector<Scratch> all;
    for (const Operation& operation : draft.launch.operations) {
        std::optional<Scratch> scratch;
        if (operation.name == "copy" || operation.name == "dual_copy") {
            scratch = rearrangingScratch(draft, operation);
        } else if (operation.name.starts_with("reduce") || operation.name == "finalize_reducer") {
            scratch = reductionWorkspace(draft, operation);
        }
        if (scratch && !draft.isDead[operation.scope] && all.size() <= kMaxStorages) {
            all.insert(all.end(), copiesOf(draft.launch, operation.scope), *scratch);
        }
    }
    return all;
}

void reserveStaging(Draft& draft) {
    for (const PoolId id : {kL0A, kL0B}) {
        Pool& pool = draft.kernel.pools[id];
        Region region{"gemm staging"};
        for (const Operation& operation : draft.launch.operations) {
            const Operand* a = isGemm(operation) ? operation.operand("A") : nullptr;
            if (a == nullptr || operation.operand("B") == nullptr || poolOf(*a->part.buffer) != kL1) {
                continue;
            }
            const auto staging = stagingOf(draft, operation).value_or(std::pair(pool.capacity, pool.capacity));
            if (const Bytes bytes = id == kL0A ? staging.first : staging.second; bytes > region.range.end) {
                region.range.end = bytes;
                region.claimant = Message("the gemm on line {}", operation.node->line);
            }
        }
        if (!region.range.empty()) {
            pool.reserved.push_back(std::move(region));
        }
    }
}

}  // namespace tileplan::tilelang
