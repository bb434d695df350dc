// Measures how well tileplan reads operators: docs/speed.md. Each argument is a kernel's file in an `op_kernel`.
#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "planner_core/frontend/cpp/operator/runs.h"
#include "tests/benchmarks/operators/expected_tiling.h"
#include "tests/support/command.h"

using namespace tileplan;
using namespace tileplan::ascend_c;

namespace {

using Seconds = std::chrono::duration<double>;

struct Totals {
    std::map<std::string, int> verdicts;
    int sized = 0;
    std::vector<double> seconds;
    std::vector<double> toOnePass;
    std::vector<double> toAllPasses;
    bench::Agreement agreement;
};

/// Clang's time for each host file and test that was read, and for each variant of the kernel.
Seconds parseTimeOf(const Operator& op, std::chrono::nanoseconds Unit::* part) {
    std::set<std::shared_ptr<const CompiledKernel>> variants;
    for (const OperatorRun& run : findRuns(op, {}, {}).all) {
        variants.insert(op.compiled(run, {}, {}));
    }
    Seconds time{};
    for (const auto& variant : variants) {
        const Compilation& kernel = variant->compilation;
        time += kernel.unit.*part + (kernel.ofCube ? kernel.ofCube->unit.*part : Seconds());
    }
    for (const std::string& file : op.host().dependencies()) {
        const auto compiled = file.ends_with(".cpp") ? op.host().compiled(file, HostFile::Code, {}) : nullptr;
        time += compiled ? compiled->unit.*part : Seconds();
    }
    return time;
}

void measure(const std::filesystem::path& path, Totals& totals) {
    const auto start = std::chrono::steady_clock::now();
    const test::Finished run = test::runTileplan({"check", path.string(), "--json"});
    const double seconds = totals.seconds.emplace_back(Seconds(std::chrono::steady_clock::now() - start).count());
    const auto report = nlohmann::json::parse(run.out, nullptr, false);
    const std::string verdict = report.contains("verdict") ? report["verdict"].get<std::string>() : "unread";
    const auto hasSize = [](const nlohmann::json& buffer) { return !buffer["bytes"].is_null(); };
    const bool isSized = verdict != "unread" && std::ranges::all_of(report["buffers"], hasSize) &&
                         (!report["buffers"].empty() || verdict == "accepted");
    ++totals.verdicts[verdict];
    totals.sized += isSized ? 1 : 0;
    fmt::print("{:<50} {:<10} {:<8} {:5.1f} s\n", path.stem().string(), verdict, isSized ? "sized" : "", seconds);

    const std::optional<OperatorFolder> folder = operatorOf(path);
    if (!folder || verdict == "unread") {
        return;
    }
    const SourceFile file = loadSource(path);
    const Operator op(file, *folder);
    totals.toOnePass.push_back(seconds / parseTimeOf(op, &Unit::parseTime).count());
    totals.toAllPasses.push_back(seconds / parseTimeOf(op, &Unit::timeOfPasses).count());
    const bench::Agreement agreement = bench::compareWithTests(op);
    totals.agreement.same += agreement.same;
    totals.agreement.unknown += agreement.unknown;
    std::ranges::copy(agreement.different, std::back_inserter(totals.agreement.different));
}

double medianOf(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples.empty() ? 0 : samples[samples.size() / 2];
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc < 2) {
        fmt::print(stderr, "usage: operators_benchmark KERNEL_FILE...\n");
        return 2;
    }
    Totals totals;
    for (const char* path : std::span(argv + 1, argv + argc)) {
        measure(std::filesystem::absolute(path), totals);
    }
    for (const std::string& difference : totals.agreement.different) {
        fmt::print("differs: {}\n", difference);
    }
    fmt::print("{} files, {} with every size known", totals.seconds.size(), totals.sized);
    for (const auto& [verdict, count] : totals.verdicts) {
        fmt::print(", {} {}", count, verdict);
    }
    fmt::print(
        "\ncheck: median {:.2f} s, slowest {:.1f} s; {:.2f} times Clang's parsing, {:.2f} times its last passes\n",
        medianOf(totals.seconds), std::ranges::max(totals.seconds), medianOf(totals.toAllPasses),
        medianOf(totals.toOnePass));
    fmt::print("expected tiling data: {} same, {} unknown, {} different\n", totals.agreement.same,
               totals.agreement.unknown, totals.agreement.different.size());
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
