#include "planner_core/dialects/registry.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/fuzzer.h"

using namespace tileplan;

void fuzz(std::string_view input) {
    const auto program = openProgram(decodeSource("/nonexistent/kernel.py", std::string(input)));
    for (const KernelEntry& entry : program->kernels({}, {})) {
        const auto kernel = readKernel(*program, {.kernel = entry.name});
        exercise(kernel, kernel->sourcePlan);
    }
}
