#include "planner_core/repair/search/skyline.h"

#include <QTest>
#include <algorithm>
#include <random>

#include "planner_core/repair/fit.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/support/timed_buffers.h"

namespace tileplan::test {
namespace {

using search::Load;

/// Whether the last of `starts` lies within a hole, and clear of the rivals before it.
bool isLastLegal(const std::vector<Load>& loads, const std::vector<Bytes>& starts) {
    const Load& load = loads[starts.size() - 1];
    const ByteRange own{starts.back(), starts.back() + load.size};
    return std::ranges::any_of(load.holes, [&](ByteRange hole) { return hole.intersection(own) == own; }) &&
           std::ranges::none_of(load.rivals, [&](int rival) {
               return rival + 1 < std::ssize(starts) &&
                      own.overlaps({starts[rival], starts[rival] + loads[rival].size});
           });
}

bool packsByBruteForce(const std::vector<Load>& loads, Bytes ceiling, std::vector<Bytes>& starts) {
    if (starts.size() == loads.size()) {
        return true;
    }
    for (starts.push_back(0); starts.back() < ceiling; ++starts.back()) {
        if (isLastLegal(loads, starts) && packsByBruteForce(loads, ceiling, starts)) {
            return true;
        }
    }
    starts.pop_back();
    return false;
}

/// Any two may be rivals, some are twins, and some have an obstacle of their own.
std::vector<Load> randomLoads(std::mt19937& random, Bytes ceiling) {
    std::vector<Load> loads;
    for (int index = 0, count = 5 + static_cast<int>(random() % 3); index < count; ++index) {
        Load load{1 + static_cast<Bytes>(random() % 3), {}, {{0, ceiling}}};
        if (const Bytes obstacle = static_cast<Bytes>(random()) % (3 * ceiling); obstacle < ceiling) {
            load.holes = {{0, obstacle}, {obstacle + 1, ceiling}};
            std::erase_if(load.holes, [&](ByteRange hole) { return hole.size() < load.size; });
        }
        for (int other = 0; other < index; ++other) {
            if (random() % 3 != 0) {
                load.rivals.push_back(other);
            }
        }
        if (index > 0 && random() % 4 == 0) {
            load = loads.back();
            load.rivals.push_back(index - 1);
        }
        for (const int rival : load.rivals) {
            loads[rival].rivals.push_back(index);
        }
        loads.push_back(std::move(load));
    }
    return loads;
}

/// Buffers that fill `room` at every moment: again and again, neighbours end and others take their bytes.
std::vector<TimedBuffer> tightBuffers(std::uint32_t seed, int count, Bytes room) {
    constexpr Bytes kGrain = 512;
    constexpr std::int64_t kEnd = 1'000'000;
    std::mt19937 random(seed);
    std::vector<TimedBuffer> buffers{{0, kEnd, room}};
    std::vector<std::size_t> live{0};
    for (std::int64_t time = 1; std::ssize(buffers) < count; ++time) {
        const auto first = live.begin() + static_cast<std::ptrdiff_t>(random() % live.size());
        const auto last = first + std::min<std::ptrdiff_t>(live.end() - first, live.size() > 6 ? 3 : 1);
        Bytes freed = 0;
        std::for_each(first, last, [&](std::size_t index) {
            buffers[index].end = time;
            freed += buffers[index].bytes;
        });
        auto at = live.erase(first, last);
        const Bytes lower = static_cast<Bytes>(random()) % (freed / kGrain) * kGrain;
        for (const Bytes bytes : {lower, freed - lower}) {
            if (bytes > 0) {
                at = live.insert(at, buffers.size()) + 1;
                buffers.push_back({time, kEnd, bytes});
            }
        }
    }
    return buffers;
}

}  // namespace

class SkylineTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithBruteForce() {
        int packed = 0;
        constexpr int kSeeds = 1500;
        for (std::uint32_t seed = 0; seed < kSeeds; ++seed) {
            std::mt19937 random(seed);
            const Bytes ceiling = 6 + static_cast<Bytes>(random() % 3);
            const std::vector<Load> loads = randomLoads(random, ceiling);
            search::Effort effort;
            const std::optional<std::vector<Bytes>> found = packLoads(loads, effort);
            std::vector<Bytes> starts;
            QVERIFY2(found || !packsByBruteForce(loads, ceiling, starts), qPrintable(QString::number(seed)));
            for (const Bytes start : found.value_or(std::vector<Bytes>())) {
                starts.push_back(start);
                QVERIFY2(isLastLegal(loads, starts), qPrintable(QString::number(seed)));
            }
            packed += found ? 1 : 0;
        }
        QVERIFY(packed > kSeeds / 5 && packed < kSeeds * 4 / 5);
    }

    void fitsALargePoolThatIsFullAtEveryMoment() {
        const auto kernel = readNpuSource(timedSource(tightBuffers(1, 90, 128 * kKiB), 128 * kKiB));
        Plan plan = kernel->sourcePlan;
        plan.choices.at(kernel->findStorage("wall")).locked = true;
        // It must end by itself.
        const FitResult result = fit(*kernel, plan, {.timeLimit = std::chrono::hours(1)});
        QVERIFY(FitResult::hasPlan(result.status));
        QCOMPARE(solve(*kernel, applyChanges(*kernel, plan, result.changes)).verdict, Verdict::Accepted);
    }

    void listsWhatIsLiveAtThePeak() {
        const auto kernel = readNpuSource(
            timedSource({{0, 2, 8 * kKiB}, {1, 5, 100 * kKiB}, {3, 4, 40 * kKiB}, {5, 6, 110 * kKiB}}, 128 * kKiB));
        const FitResult result = fit(*kernel, kernel->sourcePlan);
        QCOMPARE(result.status, FitResult::Status::Impossible);
        QCOMPARE(result.reasons.back(),
                 "Live in UB at the peak, on line 19: b1 (100 KiB), wall (64 KiB) and b2 (40 KiB). That is 204 KiB of "
                 "192 KiB.");
    }
};

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::SkylineTest)
#include "skyline_test.moc"
