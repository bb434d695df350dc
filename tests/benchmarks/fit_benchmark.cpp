#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "planner_core/repair/fit.h"
#include "planner_core/repair/moves.h"
#include "tests/benchmarks/fit/instances.h"
#include "tests/benchmarks/fit/packing_race.h"
#include "tests/benchmarks/fit/z3_fit.h"
#include "tests/support/naive_placer.h"

namespace tileplan::benchmark {
namespace {

using std::chrono::milliseconds;

/// The medians do not depend on the few pools that take longer than this.
constexpr milliseconds kSpeedLimit{1000};

struct Run {
    Answer answer;
    /// Of this process's CPU time.
    double millis = 0;
    bool valid = true;
    /// "2 moved, 1 new", "impossible"
    std::string verdict;
};

Answer fitWithSearch(const Kernel& kernel, milliseconds timeLimit) {
    using enum FitResult::Status;
    const FitResult result = fit(kernel, kernel.sourcePlan, {.timeLimit = timeLimit});
    Answer answer{result.status == Least || result.status == Impossible};
    if (result.status == Least || result.status == Unproven) {
        answer.plan = applyChanges(kernel, kernel.sourcePlan, result.changes);
    }
    return answer;
}

Run measure(Answer (*solver)(const Kernel&, milliseconds), const Kernel& kernel, milliseconds timeLimit) {
    const std::clock_t start = std::clock();
    Run run{solver(kernel, timeLimit)};
    run.millis = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    run.verdict = run.answer.proven ? "impossible" : "out of time";
    if (run.answer.plan) {
        const auto [moved, added] = countChanges(kernel.sourcePlan, *run.answer.plan);
        run.verdict = fmt::format("{} moved, {} new{}", moved, added, run.answer.proven ? "" : "?");
        run.valid = test::naiveVerdict(kernel, *run.answer.plan) == Verdict::Accepted;
    }
    return run;
}

void printSpread(std::string_view label, std::vector<Run> runs) {
    std::ranges::sort(runs, {}, &Run::millis);
    const auto unproven = std::ranges::count_if(runs, [](const Run& run) { return !run.answer.proven; });
    const auto empty = std::ranges::count_if(runs, [](const Run& run) { return run.verdict == "out of time"; });
    fmt::print(
        "{:24} {:4} pools: median {:8.2f} ms, 90th percentile {:8.2f} ms, {} not proven, {} of them with no plan\n",
        label, runs.size(), runs[runs.size() / 2].millis, runs[runs.size() * 9 / 10].millis, unproven, empty);
    std::fflush(stdout);
}

bool measureSpeed(int seeds, milliseconds timeLimit) {
    bool valid = true;
    for (const std::vector<int>& sizes : {std::vector{10, 20, 30}, std::vector{45, 60}}) {
        std::vector<Run> all;
        for (const int buffers : sizes) {
            for (const Family family : kFamilies) {
                std::vector<Run> runs;
                for (int seed = 0; seed < seeds; ++seed) {
                    runs.push_back(measure(fitWithSearch, makeInstance(family, buffers, seed), timeLimit));
                    valid = valid && runs.back().valid;
                }
                printSpread(fmt::format("{} buffers, {}", buffers, familyName(family)), runs);
                all.insert(all.end(), runs.begin(), runs.end());
            }
        }
        printSpread(fmt::format("{} to {} buffers", sizes.front(), sizes.back()), all);
    }
    return valid;
}

bool raceZ3(int seeds, milliseconds timeLimit) {
    std::vector<double> ratios;
    std::vector<double> ratiosWhereBothEnd;
    bool agree = true;
    int seed = 0;
    for (const int buffers : {10, 12, 15, 20, 30, 45, 60}) {
        for (const Family family : kFamilies) {
            for (int round = 0; round < seeds; ++round, ++seed) {
                const Kernel kernel = makeInstance(family, buffers, seed + seed / 4);
                const Run ours = measure(fitWithSearch, kernel, timeLimit);
                const Run theirs = measure(fitWithZ3, kernel, timeLimit);
                ratios.push_back(theirs.millis / ours.millis);
                if (ours.answer.proven && theirs.answer.proven) {
                    ratiosWhereBothEnd.push_back(ratios.back());
                    agree = agree && ours.verdict == theirs.verdict;
                }
                agree = agree && ours.valid && theirs.valid;
                fmt::print("{:2} {:10} fit {:9.2f} ms {:18} Z3 {:9.2f} ms {}\n", buffers, familyName(family),
                           ours.millis, ours.verdict, theirs.millis, theirs.verdict);
                std::fflush(stdout);
            }
        }
    }
    const auto geometricMean = [](const std::vector<double>& values) {
        double logs = 0;
        for (const double value : values) {
            logs += std::log(value);
        }
        return std::exp(logs / static_cast<double>(values.size()));
    };
    fmt::print("Z3's time over fit's, geometric mean: {:.0f} on all {}; {:.0f} on the {} that both prove\n",
               geometricMean(ratios), ratios.size(), geometricMean(ratiosWhereBothEnd), ratiosWhereBothEnd.size());
    return agree;
}

}  // namespace
}  // namespace tileplan::benchmark

int main(int argc, char** argv) {
    using namespace tileplan::benchmark;
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::string part = words.empty() ? "" : words[0];
    if (part == "packing" && words.size() > 1) {
        try {
            return racePacking(words[1], words.size() > 2 ? words[2] : "", words.size() > 3 ? words[3] : "") ? 0 : 1;
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
            return 2;
        }
    }
    const auto number = [&](std::size_t index, int fallback) {
        return index < words.size() ? static_cast<int>(std::strtol(words[index].c_str(), nullptr, 10)) : fallback;
    };
    const milliseconds timeLimit(number(2, static_cast<int>(tileplan::FitOptions{}.timeLimit.count())));
    if ((!part.empty() && part != "speed" && part != "z3") || number(1, 1) < 1 || timeLimit.count() < 1) {
        fmt::print(stderr,
                   "usage: fit_benchmark [speed|z3 [POOLS_OF_EACH_KIND [TIME_LIMIT_MS]]]\n"
                   "       fit_benchmark packing CSV_FOLDER [MINIMALLOC [FOLDER_FOR_KERNELS]]\n");
        return 2;
    }
    const bool sound = (part == "z3" || measureSpeed(number(1, 20), std::min(timeLimit, kSpeedLimit))) &&
                       (part == "speed" || raceZ3(number(1, 1), timeLimit));
    fmt::print("{}\n", sound ? "Every plan is valid, and no two proven answers differ." : "A WRONG ANSWER WAS GIVEN.");
    return sound ? 0 : 1;
}
