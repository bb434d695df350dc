#include "planner_core/dialects/tilelang_ascend/reserved.h"

#include <algorithm>

#include "planner_core/analysis/claims.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"

namespace tileplan::tilelang_ascend {

namespace {

/// The vendor's Select writes 32 elements of up to 4 bytes.
constexpr Bytes kSelectBytes = 128;

const Region* regionNamed(const Pool& pool, std::string_view name) {
    const auto found = std::ranges::find(pool.reserved, name, &Region::name);
    return found == pool.reserved.end() ? nullptr : &*found;
}

bool isGemmV0(const Step& step) {
    return step.operation == "T.gemm_v0";
}

bool isSelect(const Step& step) {
    return step.operation == "T.tile.select";
}

void checkRegion(const Kernel& kernel, const Block& block, const Region& region, ClaimReport& report) {
    const bool reaches = region.range.overlaps(*block.range());
    if (region.name == kGemmRegion) {
        report.checkStaging(block, region, isGemmV0);
    } else if (reaches && region.name == kTopRegion) {
        report.addReserved(block, region.range, "the generated code does not set up",
                           "These last bytes exist on the chip, so the kernel runs.");
    } else if (reaches && region.name == kLibraryRegion && !kernel.storages[block.storage].hidden) {
        const bool selected = kernel.hasSetting(kSelectScratch) && *block.offset < region.range.begin + kSelectBytes;
        report.addReserved(
            block, region.range, "some library calls use as scratch",
            "The compiler does not keep these bytes free. A call that uses them overwrites them, with no message.",
            selected ? isSelect : nullptr);
    }
}

}  // namespace

const Region* temporariesOf(const Pool& pool) {
    return regionNamed(pool, kTemporariesRegion);
}

Bytes plannersLimit(const Pool& pool) {
    const Region* top = regionNamed(pool, kTopRegion);
    return top != nullptr ? top->range.begin : pool.capacity;
}

void checkReserved(const Kernel& kernel, PoolId pool, Outcome& outcome) {
    const Pool& memory = kernel.pools[pool];
    ClaimReport report(kernel, outcome.diagnostics);
    for (const int index : outcome.pools[pool].blocks) {
        const Block& block = outcome.blocks[index];
        // One that is sure to pass the end has a problem that says so.
        if (!block.dropped && block.range() && (!block.exact || block.range()->end <= memory.capacity)) {
            for (const Region& region : memory.reserved) {
                checkRegion(kernel, block, region, report);
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
