#include "planner_core/dialects/tilelang_ascend/reserved.h"

#include <array>

#include "planner_core/analysis/claims.h"
#include "planner_core/analysis/sharing.h"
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

/// `live-overlap` if a gemm is sure to destroy the block's data, and else `hidden-l0-use`.
void checkAgainstGemms(const Kernel& kernel, const Block& block, const Block& staged, ClaimReport& report,
                       Outcome& outcome) {
    const Storage& storage = kernel.storages[staged.storage];
    const bool meets =
        hasLifetimes(kernel) && block.exact && staged.range() && staged.range()->overlaps(*block.range());
    if (std::optional<Diagnostic> loss = meets ? findCertainLoss({kernel, block, staged}) : std::nullopt) {
        loss->cause += "A gemm moves its operands from L1 through L0A and L0B, from address 0.";
        outcome.diagnostics.push_back(std::move(*loss));
        return;
    }
    const bool isSafe = meets && block.versions == 1 &&
                        lifetimesOf(kernel)->liveTogether(block.storage, staged.storage) &&
                        !mayLoseData(kernel, std::array{&block}, staged);
    const ByteRange bytes = staged.range().value_or(ByteRange{0, kernel.pools[storage.pool].capacity});
    report.checkStaging(block, {Message::verbatim(storage.name), bytes, storage.hiddenReason},
                        isSafe ? [](const Step&) { return false; } : isGemmV0);
}

}  // namespace

void checkReserved(const Kernel& kernel, PoolId pool, std::span<const Block> blocks, Outcome& outcome) {
    const Pool& memory = kernel.pools[pool];
    const Block* staged = nullptr;
    for (const int index : outcome.pools[pool].blocks) {
        staged = isStaging(kernel.storages[outcome.blocks[index].storage]) ? &outcome.blocks[index] : staged;
    }
    ClaimReport report(kernel, outcome.diagnostics);
    for (const Block& block : blocks) {
        // One that is sure to pass the end has a problem that says so.
        if (!block.range() || (block.exact && block.range()->end > memory.capacity)) {
            continue;
        }
        if (staged != nullptr) {
            checkAgainstGemms(kernel, block, *staged, report, outcome);
        }
        for (const Region& region : memory.reserved) {
            if (region.range.overlaps(*block.range())) {
                checkRegion(kernel, block, region, report);
            }
        }
    }
}

}  // namespace tileplan::tilelang_ascend
