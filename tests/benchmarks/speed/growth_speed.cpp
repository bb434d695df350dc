// Ten times the input may cost at most 15 times the time, the memory and the size of the report.

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/benchmarks/speed/measure.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/wrong_kernels.h"

namespace tileplan::bench {

namespace {

constexpr int kGoal = 15;

struct Growth {
    const char* what;
    /// Of the smaller input.
    int count;
    std::string (*source)(int count);
    const char* file = "kernel.py";
    const char* command = "check";
};

std::string chainedConstants(int count) {
    std::string source = "#include \"kernel_operator.h\"\n\nconstexpr uint32_t c0 = 32;\n";
    for (int index = 1; index < count; ++index) {
        source += fmt::format("constexpr uint32_t c{} = c{} + 32;\n", index, index - 1);
    }
    return source + fmt::format(
                        "\n__global__ __aicore__ void kernel(GM_ADDR x) {{\n"
                        "    AscendC::LocalTensor<float> a(AscendC::TPosition::VECIN, c{}, 8);\n}}\n",
                        count - 1);
}

std::string manyKernels(int count) {
    std::string source = "import tilelang.ascend.language as T\n";
    for (int index = 0; index < count; ++index) {
        source += fmt::format(
            "\n\ndef build{0}(rows=8):\n    @T.prim_func\n    def main(X: T.Tensor((4096,), \"float32\")):\n"
            "        with T.Kernel(1) as bx:\n            a = T.alloc_shared((rows,), \"float32\")\n"
            "            T.copy(X[0], a)\n\n    return main\n\n\nbuild{0}(16)\n",
            index);
    }
    return source;
}

struct Cost {
    double mebibytes = 0;
    /// Of the text report and of the JSON one.
    double textBytes = 0;
    double jsonBytes = 0;
};

/// The memory is the higher of the two runs' peaks, as GNU time gives them.
Cost costOf(const std::string& command, const std::string& file) {
    Cost cost;
    for (const bool json : {false, true}) {
        std::vector<std::string> arguments{"-q", "-f", "%M", test::programPath("tileplan").string(), command, file};
        if (json) {
            arguments.emplace_back("--json");
        }
        const test::Finished finished = test::runProgram("/usr/bin/time", arguments);
        if (finished.out.empty()) {
            throw std::runtime_error(file + " got no report: " + finished.err);
        }
        cost.mebibytes = std::max(cost.mebibytes, std::stod(finished.err) / 1024);
        (json ? cost.jsonBytes : cost.textBytes) = static_cast<double>(finished.out.size());
    }
    return cost;
}

void measure(const Growth& growth) {
    const test::ScratchFolder folder;
    const std::string small = folder.write(fmt::format("1/{}", growth.file), growth.source(growth.count)).string();
    const std::string large = folder.write(fmt::format("2/{}", growth.file), growth.source(10 * growth.count)).string();
    const auto row = [&](const char* figure, double less, double more, const char* unit) {
        report(fmt::format("{} to {} {}: {}", growth.count, 10 * growth.count, growth.what, figure),
               fmt::format("{:.0f} {} to {:.0f} {}", less, unit, more, unit), more / less,
               fmt::format("at most {}", kGoal), more <= kGoal * less);
    };
    const auto [few, many] = sideBySide(
        5, [&] { run(test::programPath("tileplan"), {growth.command, small}); },
        [&] { run(test::programPath("tileplan"), {growth.command, large}); });
    row("time", few, many, "ms");
    const Cost less = costOf(growth.command, small);
    const Cost more = costOf(growth.command, large);
    row("memory", less.mebibytes, more.mebibytes, "MiB");
    row("text", less.textBytes, more.textBytes, "B");
    row("JSON", less.jsonBytes, more.jsonBytes, "B");
}

}  // namespace

void measureGrowth() {
    measure({"misaligned pins", 300, test::misalignedPins});
    measure({"live on one address", 60, test::liveOnOneAddress});
    if (test::builtWithClang()) {
        measure({"Ascend C constants", 250, chainedConstants, "kernel.asc"});
    }
    measure({.what = "kernels listed", .count = 150, .source = manyKernels, .command = "list"});
    measure({"in an over-full pool", 100, test::overFullPool});
}

}  // namespace tileplan::bench
