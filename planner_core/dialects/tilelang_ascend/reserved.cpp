#include "planner_core/dialects/tilelang_ascend/reserved.h"

#include "planner_core/analysis/claims.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"

namespace tileplan::tilelang_ascend {

namespace {

/// The vendor's Select writes 32 elements of up to 4 bytes.
constexpr Bytes kSelectBytes = 128;

bool isGemmV0(const Step& step) {
    return step.operation == "T.gemm_v0";
}

bool isSelect(const Step& step) {
    return step.operation == "T.tile.select";
}

bool isSum(const Step& step) {
    return step.operation == "T.tile.sum_experiment";
}

void checkRegion(const Kernel& kernel, const Block& block, const Region& region, ClaimReport& report) {
    if (region.name == kTopRegion && region.claimant.empty()) {
        report.addReserved(block, region.range, "the generated code does not set up",
                           "These last bytes exist on the chip, so the kernel runs.");
    } else if (region.name == kTopRegion) {
        report.addReserved(block, region.range, Message("{} uses as scratch", region.claimant),
                           "The vendor's library takes it from the bytes that the generated code leaves over.", isSum);
    } else if (!kernel.storages[block.storage].hidden) {
        const bool selected = region.name == kLibraryRegion && kernel.hasSetting(kSelectScratch) &&
                              *block.offset < region.range.begin + kSelectBytes;
        report.addReserved(
            block, region.range, "some library calls use as scratch",
            "The compiler does not keep these bytes free. A call that uses them overwrites them, with no message.",
            selected ? isSelect : nullptr);
    }
}

}  // namespace

void checkReserved(const Kernel& kernel, PoolId pool, std::span<const Block> blocks, Outcome& outcome) {
    const Pool& memory = kernel.pools[pool];
    std::optional<Region> staging;
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        if (const Storage& storage = kernel.storages[block.storage]; isStaging(storage)) {
            staging = {storage.name, block.range().value_or(ByteRange{0, memory.capacity}), storage.hiddenReason};
        }
    }
    ClaimReport report(kernel, outcome.diagnostics);
    for (const Block& block : blocks) {
        // One that is sure to pass the end has a problem that says so.
        if (!block.range() || (block.exact && block.range()->end > memory.capacity)) {
            continue;
        }
        if (staging) {
            report.checkStaging(block, *staging, isGemmV0);
        }
        for (const Region& region : memory.reserved) {
            if (region.range.overlaps(*block.range())) {
                checkRegion(kernel, block, region, report);
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
