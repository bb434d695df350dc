#include <stdexcept>

#include <fmt/format.h>

#include "planner_core/dialects/registry.h"
#include "tests/benchmarks/speed/measure.h"
#include "tests/support/naive_placer.h"

namespace tileplan::bench {

void measureCore() {
    const auto kernel = readKernel(*openProgram(decodeSource("many.py", kernelOf(5000, Pins::Few))), {});
    const std::vector<int> counts(kernel->storages.size(), 1);
    Outcome outcome;
    std::vector<std::vector<std::optional<Bytes>>> offsets;
    // One after another, as in a drag. A single one would mostly time the refilling of the caches.
    constexpr int kRepacks = 20;
    const auto [repacks, naive] = sideBySide(
        9,
        [&] {
            for (int repack = 0; repack < kRepacks; ++repack) {
                outcome = solve(*kernel, kernel->sourcePlan);
            }
        },
        [&] { offsets = test::naiveOffsets(*kernel, kernel->sourcePlan, 0, counts); });
    const double ours = repacks / kRepacks;
    for (const Block& block : outcome.blocks) {
        if (!block.offset || block.offset != offsets[block.storage].front()) {
            throw std::runtime_error("the two packers disagree");
        }
    }
    report("repack of 5,000 buffers", fmt::format("{:.2f} ms; sort and scan {:.0f} ms", ours, naive), naive / ours,
           "100x faster", naive / ours >= 100);
}

}  // namespace tileplan::bench
