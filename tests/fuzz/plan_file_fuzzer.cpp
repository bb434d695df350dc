#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/fuzzer.h"

namespace tileplan::test {

bool fuzzPlanFile(std::string_view input) {
    Project project = parsePlanFile(input, "/nonexistent/a.tileplan");
    // The input must not choose which files are opened.
    project.source = project.design ? "" : "/nonexistent/kernel.py";
    project.request.includeFolders.clear();

    const std::string saved = formatPlanFile(project, {});
    try {
        require(formatPlanFile(parsePlanFile(saved, {}), {}) == saved, "saving changes nothing");
    } catch (const InputError&) {
        require(false, "what is saved can be read");
    }

    const auto kernel = readKernel(*openProjectProgram(project).program, project.request);
    exercise(kernel, planWith(*kernel, project.edits));
    return true;
}

}  // namespace tileplan::test
