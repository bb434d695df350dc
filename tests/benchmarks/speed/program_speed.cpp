#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/support/command.h"
#include "tests/support/files.h"

namespace tileplan::bench {

namespace {

using test::programPath;

void check(const std::string& file) {
    run(programPath("tileplan"), {"check", file});
}

/// The peak resident memory of a check, in MiB, as GNU time gives it.
double memoryOfCheck(const std::string& file) {
    return std::stod(
               test::runProgram("/usr/bin/time", {"-q", "-f", "%M", programPath("tileplan").string(), "check", file})
                   .err) /
           1024;
}

void measureLargeCheck(const test::ScratchFolder& folder) {
    const std::string small = folder.write("small.py", kernelOf(500, Pins::Few)).string();
    const std::string large = folder.write("large.py", kernelOf(5000, Pins::Few)).string();
    const auto [few, many] = sideBySide(7, [&] { check(small); }, [&] { check(large); });
    report("check, 500 to 5,000 buffers: time", fmt::format("{:.0f} ms to {:.0f} ms", few, many), many / few,
           "at most 13", many <= 13 * few);
    const double less = memoryOfCheck(small);
    const double more = memoryOfCheck(large);
    report("check, 500 to 5,000 buffers: memory", fmt::format("{:.0f} MiB to {:.0f} MiB", less, more), more / less,
           "at most 13", more <= 13 * less);
}

void measureSweep() {
    const std::string file = test::repositoryPath("tests/cases/rules/two_problems.py").string();
    const double checks = timeOf([&] {
        for (int point = 0; point < 1000; ++point) {
            run(programPath("tileplan"), {"check", file, "--json", fmt::format("-Dblock_m={}", 1 + point / 25),
                                          fmt::format("-Dblock_n={}", 8 + point % 25 * 8)});
        }
    });
    std::vector<double> sweeps(5);
    for (double& sweep : sweeps) {
        sweep = timeOf([&] {
            run(programPath("tileplan"), {"sweep", file, "--json", "-S", "block_m=1..40", "-S", "block_n=8..200:8"});
        });
    }
    const double sweep = percentile(sweeps, 0.5);
    report("sweep of 1,000 points", fmt::format("{:.0f} ms; 1,000 checks {:.0f} ms", sweep, checks), checks / sweep,
           "20x faster", checks >= 20 * sweep);
}

}  // namespace

void measureCheckOf(const std::string& file) {
    const auto [ours, python] = sideBySide(
        41, [&] { check(file); },
        [&] { run(TILEPLAN_PYTHON, {"-c", "import ast, sys; ast.parse(open(sys.argv[1]).read())", file}); });
    report("check of " + std::filesystem::path(file).filename().string(),
           fmt::format("{:.1f} ms; Python's ast.parse {:.1f} ms", ours, python), ours / python, "at most 2",
           ours <= 2 * python);
}

void measurePrograms() {
    const test::ScratchFolder folder;
    measureCheckOf(usualKernel());
    measureLargeCheck(folder);
    measureSweep();
}

}  // namespace tileplan::bench
