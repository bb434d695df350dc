#include "planner_core/dialects/registry.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {

bool fuzzEvaluator(std::string_view input) {
    const auto program = openProgram(decodeSource("/nonexistent/kernel.py", std::string(input)));
    const std::vector<KernelEntry> entries = program->kernels({}, {});
    for (const KernelEntry& entry : entries) {
        const auto kernel = readKernel(*program, {.kernel = entry.name});
        exercise(kernel, kernel->sourcePlan);
    }
    return !entries.empty();
}

}  // namespace tileplan::test
