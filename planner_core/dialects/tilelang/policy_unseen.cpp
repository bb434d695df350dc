// The bytes that a pool's layout does not show: those of run-time sizes, and a gemm's staging.

#include "planner_core/analysis/claims.h"
#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/policy_pool.h"
#include "planner_core/placement/problems.h"

namespace tileplan::tilelang {

namespace {

/// The most that a storage with a run-time size takes; nothing if it has no limit.
std::optional<Bytes> mostBytes(const Storage& storage, const Block& block) {
    Storage largest{.footprint = storage.footprint};
    largest.footprint.certainty = Certainty::Known;
    return largest.footprint.slotBits > 0 ? bytesFor(largest, block.versions) : std::nullopt;
}

/// What the pool's storages take side by side, each at its limit; nothing if one has none.
std::optional<Bytes> mostOfPool(const PoolWork& work) {
    bool isLimited = true;
    const Bytes total = work.worstSum([&](const Block& block) {
        const Storage& storage = work.kernel.storages[block.storage];
        const std::optional<Bytes> bytes =
            storage.footprint.certainty == Certainty::RunTime ? mostBytes(storage, block) : block.bytes;
        isLimited = isLimited && bytes;
        return bytes.value_or(0);
    });
    return isLimited ? std::optional(total) : std::nullopt;
}

Diagnostic runTimeSizeProblem(const PoolWork& work, const Tenant& tenant, const Message& what,
                              std::optional<Bytes> total) {
    Diagnostic problem = problemOf(work.kernel, tenant.id, Code::RunTimeSize, what);
    const std::optional<Bytes> own = mostBytes(work.kernel.storages[tenant.id], tenant.blocks.front());
    if (!own) {
        problem.cause = Message("The source sets no limit that keeps it within {}.", work.pool.name);
        return problem;
    }
    problem.cause = Message("It takes at most {}, which the estimate leaves out.", formatSize(*own));
    if (total) {
        problem.cause += Message("With that, the buffers take up to {} of the {} of {}.", formatSize(*total),
                                 formatSize(work.pool.capacity), work.pool.name);
        problem.severity = *total <= work.pool.capacity ? Severity::Warning : Severity::Doubt;
    }
    return problem;
}

/// Only a gemm on operands in L1 first moves them to L0.
bool stages(const Step& step) {
    return step.operation.find("gemm") != std::string::npos &&
           std::ranges::count(step.accesses, Pipe::Mte1, &Access::pipe) > 0;
}

}  // namespace

void checkRunTimeSizes(const PoolWork& work, bool placed) {
    const std::optional<Bytes> total = placed ? std::nullopt : mostOfPool(work);
    for (const Tenant& tenant : work.tenants) {
        const Storage& storage = work.kernel.storages[tenant.id];
        if (storage.footprint.certainty != Certainty::RunTime) {
            continue;
        }
        const bool empty = std::ranges::any_of(storage.shape, [](const Extent& extent) {
            return extent.certainty == Certainty::Known && extent.value < 1;
        });
        const Message what("{} ({}) has {}", storage.name, formatShape(storage.shape),
                           empty ? "an extent that is not positive" : "a size that is known only at run time");
        work.diagnostics.push_back(
            placed ? problemOf(work.kernel, tenant.id, Code::DynamicSize, what,
                               Message("{} has a pin, so every buffer in it needs a constant size, pinned or not.",
                                       work.pool.name))
                   : runTimeSizeProblem(work, tenant, what, total));
    }
}

void checkStaging(const PoolWork& work) {
    // The other regions lie above the capacity.
    if (work.pool.reserved.empty() || work.pool.reserved.back().range.begin > 0) {
        return;
    }
    ClaimReport report(work.kernel, work.diagnostics);
    for (const Tenant& tenant : work.tenants) {
        report.checkStaging(tenant.blocks.front(), work.pool.reserved.back(), stages);
    }
}

}  // namespace tileplan::tilelang
