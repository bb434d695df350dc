#include "planner_core/dialects/registry.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {

bool fuzzAscendC(std::string_view input) {
    try {
        const auto program = openProgram(decodeSource("/nonexistent/kernel.asc", std::string(input)));
        const std::vector<KernelEntry> entries = program->kernels({}, {});
        for (const KernelEntry& entry : entries) {
            const auto kernel = readKernel(*program, {.kernel = entry.name});
            require(program->rewrite(*kernel, kernel->sourcePlan, {}).edits.empty(),
                    "an unchanged plan changes no byte");
            exercise(kernel, kernel->sourcePlan);
        }
        return !entries.empty();
    } catch (const InputError& error) {
        // The program outlives a crash of Clang, but the lowering runs inside Clang, and its crashes look the same.
        require(!error.cause().starts_with("Clang crashed"), "nothing crashes");
        throw;
    }
}

}  // namespace tileplan::test
