#include <random>

#include "planner_core/dialects/registry.h"
#include "planner_core/placement/change.h"
#include "planner_core/project/write_back.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {

// The input is the source, and its hash picks the edits.
bool fuzzWriter(std::string_view input) {
    const auto program = openProgram(decodeSource("/nonexistent/kernel.py", std::string(input)));
    const ReadRequest request{.kernel = requireKernels(*program, {}).front().name};
    const auto kernel = readKernel(*program, request);
    require(program->rewrite(*kernel, kernel->sourcePlan, {}).edits.empty(), "an unchanged plan changes no byte");

    std::mt19937_64 random(std::hash<std::string_view>()(input));
    Plan plan = kernel->sourcePlan;
    for (int edit = 0; edit < 3 && !kernel->storages.empty(); ++edit) {
        const auto kind = static_cast<Change::Kind>(random() % 3);
        const auto value = static_cast<std::int64_t>(random() % 4 * (kind == Change::Kind::Pin ? 4096 : 1));
        const Change change{kind, static_cast<StorageId>(random() % kernel->storages.size()), value};
        plan = refusalOf(*kernel, change).empty() ? applyChanges(*kernel, plan, {change}) : plan;
    }
    const PreparedWrite write = prepareWrite(*program, request, *kernel, plan, {});
    if (!write.obstacles.empty()) {
        return false;
    }
    std::shared_ptr<const Kernel> again;
    try {
        again = readKernel(*openProgram(decodeSource(write.after.path, write.after.bytes)), request);
    } catch (const InputError&) {
        require(false, "what is written can be read");
    }
    const Outcome outcome = solve(*kernel, plan);
    for (std::size_t id = 0; id < kernel->storages.size(); ++id) {
        if (kernel->storages[id].pool != kNoPool) {
            const StorageId same = again->findStorage(kernel->storages[id].name);
            require(same != kNoStorage, "no buffer is lost");
            // A dialect may pin a free buffer where it lies.
            const std::optional<Bytes> pin = again->sourcePlan.choices[same].offset;
            const bool inPlace =
                pin && !plan.choices[id].offset && pin == outcome.blockOf(static_cast<StorageId>(id))->offset;
            require(pin == plan.choices[id].offset || inPlace, "the pins come back");
            require(again->sourcePlan.choices[same].versions == plan.choices[id].versions, "the counts come back");
        }
    }
    return write.after.bytes != write.before.bytes;
}

}  // namespace tileplan::test
