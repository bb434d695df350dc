#include "tests/benchmarks/speed/measure.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>

#include <fmt/format.h>

#include "tests/support/command.h"
#include "tests/support/files.h"

namespace tileplan::bench {

double timeOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

double percentile(std::vector<double> samples, double share) {
    std::ranges::sort(samples);
    return samples.at(static_cast<std::size_t>(share * static_cast<double>(samples.size() - 1)));
}

std::pair<double, double> sideBySide(int rounds, const std::function<void()>& first,
                                     const std::function<void()>& second) {
    std::vector<double> firsts;
    std::vector<double> seconds;
    for (int round = 0; round < rounds; ++round) {
        firsts.push_back(timeOf(first));
        seconds.push_back(timeOf(second));
    }
    return {percentile(firsts, 0.5), percentile(seconds, 0.5)};
}

void run(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
    const test::Finished finished = test::runProgram(program, arguments);
    if (finished.exitCode < 0 || finished.exitCode == 2) {
        throw std::runtime_error(program.string() + " failed: " + finished.err);
    }
}

void report(const std::string& what, const std::string& figures, double ratio, const std::string& goal, bool met) {
    fmt::print("{:<44} {:<44} {:>8.2f}  {:<12} {}\n", what, figures, ratio, goal, met ? "met" : "MISSED");
    std::fflush(stdout);
}

std::string usualKernel() {
    return test::repositoryPath("resources/examples/attention.py").string();
}

std::string kernelOf(int buffers, Pins pins) {
    const int blocksEach = std::max(1, 5000 / buffers);
    std::string allocations;
    std::string counts;
    std::string offsets;
    std::string uses;
    for (int index = 0; index < buffers; ++index) {
        allocations += fmt::format("        b{} = T.alloc_shared(({},), \"float32\")\n", index, 8 * blocksEach);
        uses += fmt::format("        T.copy(X[{}], b{})\n", index, index);
        if (pins == Pins::AllOnOneAddress || index % 10 == 0) {
            counts += fmt::format("b{}: 1, ", index);
            offsets += fmt::format("b{}: {}, ", index, pins == Pins::Few ? index / 10 * 15 * 32 * blocksEach : 0);
        }
    }
    return fmt::format(
        "import tilelang.ascend.language as T\n\nsize = 65536\n\n\n@T.prim_func\n"
        "def main(X: T.Tensor((size,), \"float32\")):\n"
        "    with T.Kernel(1) as bx:\n{}        T.annotate_buffer_versions({{{}}})\n"
        "        T.annotate_buffer_offsets({{{}}})\n{}",
        allocations, counts, offsets, uses);
}

}  // namespace tileplan::bench
