#include <QStandardPaths>
#include <QTest>
#include <sstream>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/planner_core/frontend/cpp/random_kernels.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

/// Runs random kernels with clang++. tileplan must give the same sizes, or say that they are unknown.
class CppDifferentialTest : public QObject {
    Q_OBJECT

private slots:
    void givesNoOtherNumber();
};

namespace {

constexpr int kUsualPrograms = 60;
constexpr int kProgramsInAFile = 100;
/// Each kernel is run with `u` from 0 to one less than this.
constexpr int kRuns = 4;

struct Tally {
    int sizes = 0;
    /// Those that are the same in each run.
    int fixed = 0;
    int known = 0;
    int wrong = 0;
};

/// For each run, the sizes of all kernels in order. Empty if that fails.
std::vector<std::vector<std::int64_t>> trueSizes(const std::string& compiler, const ScratchFolder& folder,
                                                 const std::vector<std::string>& names) {
    std::string main = "#include \"kernel.asc\"\nint main(int, char** arguments) {\n";
    for (const std::string& name : names) {
        main += fmt::format("kept = nullptr; shared = 0; {}(atoi(arguments[1]));\n", name);
    }
    folder.write("main.cpp", main + "}\n");
    folder.write("run/kernel_operator.h", kUnseenCode);
    // A char is unsigned on the chip.
    const Finished built = runProgram(
        compiler, {"-std=gnu++20", "-w", "-funsigned-char", "-Irun", "main.cpp", "-o", "main"}, folder.path());
    if (built.exitCode != 0) {
        qWarning("%s", built.err.c_str());
        return {};
    }
    std::vector<std::vector<std::int64_t>> runs;
    for (int u = 0; u < kRuns; ++u) {
        std::istringstream out(runProgram(folder.path() / "main", {std::to_string(u)}).out);
        runs.emplace_back(std::istream_iterator<std::int64_t>(out), std::istream_iterator<std::int64_t>());
        if (runs.back().size() != names.size() * RandomKernel::kBuffers) {
            return {};
        }
    }
    return runs;
}

bool compare(const std::string& compiler, int firstSeed, int count, Tally& tally) {
    std::vector<std::string> names;
    std::vector<std::string> texts;
    for (int seed = firstSeed; seed < firstSeed + count; ++seed) {
        RandomKernel kernel(seed);
        names.push_back(kernel.name());
        texts.push_back(kernel.text());
    }
    ScratchKernel source(std::string(kSeenCode) + join(texts, "\n"));
    const auto runs = trueSizes(compiler, source.folder, names);
    const auto program = openProgram(source.file);
    for (int i = 0; i < count && !runs.empty(); ++i) {
        const auto kernel = program->read({.kernel = names[i]}, {});
        for (int buffer = 0; buffer < RandomKernel::kBuffers; ++buffer) {
            const auto storage = std::ranges::find(kernel->storages, fmt::format("b{}", buffer), &Storage::name);
            const std::size_t at = i * RandomKernel::kBuffers + buffer;
            const auto isAlways = [&](std::int64_t size) {
                return std::ranges::all_of(runs, [&](const auto& run) { return run[at] == size; });
            };
            const bool isFound = storage != kernel->storages.end();
            const bool isKnown = isFound && storage->shape[0].certainty == Certainty::Known;
            ++tally.sizes;
            tally.fixed += isAlways(runs[0][at]) ? 1 : 0;
            tally.known += isKnown ? 1 : 0;
            if (!isFound || (isKnown && !isAlways(storage->shape[0].value))) {
                ++tally.wrong;
                qWarning("%s", fmt::format("b{} has {} bytes if u is 0, but tileplan gives {}\n{}", buffer, runs[0][at],
                                           layoutOf(*kernel), texts[i])
                                   .c_str());
            }
        }
    }
    return !runs.empty();
}

}  // namespace

void CppDifferentialTest::givesNoOtherNumber() {
    const std::string compiler = QStandardPaths::findExecutable("clang++-19").toStdString();
    if (!builtWithClang() || compiler.empty()) {
        QSKIP("this needs a build that reads Ascend C, and clang++-19");
    }
    const int given = qEnvironmentVariableIntValue("TILEPLAN_PROGRAMS");
    const int programs = given > 0 ? given : kUsualPrograms;
    Tally tally;
    for (int seed = 0; seed < programs; seed += kProgramsInAFile) {
        QVERIFY2(compare(compiler, seed, std::min(kProgramsInAFile, programs - seed), tally),
                 "the kernels did not run");
    }
    qInfo("%d programs have %d sizes, of which %d are the same in each run; %d are known, and %d are wrong", programs,
          tally.sizes, tally.fixed, tally.known, tally.wrong);
    QCOMPARE(tally.wrong, 0);
    QVERIFY(tally.known * 2 > tally.sizes);
}

TILEPLAN_SUITE(CppDifferentialTest)
#include "cpp_differential_test.moc"
