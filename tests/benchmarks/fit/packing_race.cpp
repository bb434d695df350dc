#include "tests/benchmarks/fit/packing_race.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <set>
#include <sstream>

#include <fmt/format.h>

#include "planner_core/base/error.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/timed_buffers.h"

namespace tileplan::benchmark {
namespace {

constexpr Bytes kTheirCapacity = 1024 * kKiB;
/// Sizes are divided by this, so that they fit in UB.
constexpr Bytes kScale = 8;

std::vector<test::TimedBuffer> readProblem(const std::filesystem::path& path) {
    std::string text = test::readBytes(path);
    std::ranges::replace(text, ',', ' ');
    std::istringstream lines(text);
    std::vector<test::TimedBuffer> buffers;
    std::string line;
    std::getline(lines, line);
    while (std::getline(lines, line)) {
        std::istringstream fields(line);
        std::string id;
        test::TimedBuffer& buffer = buffers.emplace_back();
        if (!(fields >> id >> buffer.first >> buffer.end >> buffer.bytes) || buffer.bytes % (32 * kScale) != 0) {
            throw InputError(Message("{}:{}: expected id, lower, upper and a size that is a multiple of {}",
                                     path.string(), buffers.size() + 1, 32 * kScale));
        }
        buffer.bytes /= kScale;
    }
    return buffers;
}

struct Timed {
    double seconds = 0;
    bool succeeded = false;
};

Timed timeOf(const std::filesystem::path& program, const std::vector<std::string>& arguments) {
    const auto start = std::chrono::steady_clock::now();
    const bool succeeded = test::runProgram(program, arguments).exitCode == 0;
    return {std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(), succeeded};
}

std::string describe(Timed run) {
    return fmt::format("{:6.2f} s{}", run.seconds, run.succeeded ? "" : " FAILED");
}

}  // namespace

bool racePacking(const std::filesystem::path& folder, const std::filesystem::path& minimalloc,
                 const std::filesystem::path& kept) {
    std::set<std::filesystem::path> problems;
    for (const std::filesystem::directory_entry& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.path().extension() == ".csv") {
            problems.insert(entry.path());
        }
    }
    const test::ScratchFolder scratch;
    Timed ours{0, !problems.empty()};
    Timed theirs{0, true};
    const auto add = [](Timed& total, Timed run) {
        total = {total.seconds + run.seconds, total.succeeded && run.succeeded};
        return describe(run);
    };
    for (const std::filesystem::path& problem : problems) {
        const std::vector<test::TimedBuffer> buffers = readProblem(problem);
        const std::filesystem::path kernel = (kept.empty() ? scratch.path() : kept) / (problem.stem() += ".py");
        test::writeBytes(kernel, test::timedSource(buffers, kTheirCapacity / kScale));
        fmt::print("{:16} {:4} buffers: fit {}", problem.stem().string(), buffers.size(),
                   add(ours, timeOf(test::programPath("tileplan"), {"fit", kernel.string(), "--keep", "wall"})));
        if (!minimalloc.empty()) {
            const std::vector arguments{fmt::format("--capacity={}", kTheirCapacity), "--input=" + problem.string(),
                                        "--output=" + (scratch.path() / "solved.csv").string()};
            fmt::print(", MiniMalloc {}", add(theirs, timeOf(minimalloc, arguments)));
        }
        fmt::print("\n");
        std::fflush(stdout);
    }
    fmt::print("In all: fit {}{}\n", describe(ours), minimalloc.empty() ? "" : ", MiniMalloc " + describe(theirs));
    return ours.succeeded;
}

}  // namespace tileplan::benchmark
