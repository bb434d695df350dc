#include <QTest>
#include <random>
#include <set>

#include "planner_core/placement/occupancy.h"
#include "planner_core/placement/overlaps.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/naive_placer.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::KernelBuilder;

namespace {

int between(std::mt19937& random, int lowest, int highest) {
    return lowest + static_cast<int>(random() % (highest - lowest + 1));
}

/// A UB of `units` 32-byte blocks, about as full as it can be, with pins that are mostly legal.
Kernel randomKernel(std::mt19937& random, int storages, bool openCounts) {
    const int units = storages * between(random, 4, 9);
    const bool split = random() % 2 == 0;
    KernelBuilder builder;
    builder.capacity("UB", units * 32);
    for (int index = 0; index < storages; ++index) {
        builder.add("b" + std::to_string(index), "UB", between(random, 1, 160));
        builder.on(static_cast<Residence>(split ? random() % 4 : 0));
        if (index == 0 || random() % 5 == 0) {
            builder.pin(between(random, 0, units - 1) * 32 + (random() % 20 == 0 ? 8 : 0));
        } else if (openCounts && random() % 2 == 0) {
            builder.stages(between(random, 2, 3));
        } else {
            builder.versions(between(random, 1, 2));
        }
    }
    return builder.kernel();
}

std::vector<std::vector<std::optional<Bytes>>> offsetsOf(const Kernel& kernel, const Outcome& outcome) {
    std::vector<std::vector<std::optional<Bytes>>> offsets(kernel.storages.size());
    for (const Block& block : outcome.blocks) {
        offsets[block.storage].push_back(block.offset);
    }
    return offsets;
}

std::vector<int> drawnCounts(const Kernel& kernel, const Outcome& outcome) {
    std::vector<int> counts(kernel.storages.size());
    for (const Block& block : outcome.blocks) {
        counts[block.storage] = block.versions;
    }
    return counts;
}

}  // namespace

class PackingTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithTheNaivePacker() {
        std::mt19937 random(1);
        for (int round = 0; round < 3000; ++round) {
            const Kernel kernel = randomKernel(random, between(random, 1, round % 50 == 0 ? 150 : 12), false);
            const Outcome outcome = solve(kernel, kernel.sourcePlan);
            QVERIFY2(offsetsOf(kernel, outcome) ==
                         test::naiveOffsets(kernel, kernel.sourcePlan, 0, drawnCounts(kernel, outcome)),
                     qPrintable(QString::number(round)));
            QCOMPARE(outcome.verdict, test::naiveVerdict(kernel, kernel.sourcePlan));
        }
    }

    void openCountsHoldForEveryChoice() {
        std::mt19937 random(2);
        std::set<Verdict> seen;
        for (int round = 0; round < 2000; ++round) {
            const Kernel kernel = randomKernel(random, between(random, 2, 7), true);
            const Outcome outcome = solve(kernel, kernel.sourcePlan);
            QCOMPARE(outcome.verdict, test::naiveVerdict(kernel, kernel.sourcePlan));
            seen.insert(outcome.verdict);

            std::vector<int> counts = drawnCounts(kernel, outcome);
            for (const Block& block : outcome.blocks) {
                counts[block.storage] = block.openCount ? between(random, 1, block.versions) : block.versions;
            }
            const auto chosen = test::naiveOffsets(kernel, kernel.sourcePlan, 0, counts);
            const auto drawn = offsetsOf(kernel, outcome);
            for (const Block& block : outcome.blocks) {
                QVERIFY(!block.exact || chosen[block.storage] == drawn[block.storage]);
            }
        }
        QCOMPARE(seen.size(), 3U);
    }

    void findsEveryOverlappingPair() {
        std::mt19937 random(3);
        for (int round = 0; round < 500; ++round) {
            std::vector<Span> spans;
            std::int64_t count = 0;
            std::set<StorageId> involved;
            for (StorageId id = between(random, 0, 30); id >= 0; --id) {
                const Bytes begin = between(random, 0, 200);
                const Span span{id, static_cast<Space>(random() % 3), {begin, begin + between(random, 1, 30)}};
                for (const Span& other : spans) {
                    if (spacesMeet(other.space, span.space) && other.range.overlaps(span.range)) {
                        ++count;
                        involved.insert({id, other.storage});
                    }
                }
                spans.push_back(span);
            }
            Overlaps found = findOverlaps(spans, 10);
            std::ranges::sort(found.storages);
            QCOMPARE(found.count, count);
            QCOMPARE(std::ssize(found.pairs), std::min<std::int64_t>(count, 10));
            QVERIFY(std::ranges::equal(found.storages, involved));
        }
    }

    void occupancyAddsUpToThePool() {
        KernelBuilder builder(tilelangDialect(), true);
        builder.add("a", "UB", 100).versions(2).pin(1024).add("b", "UB", 64);
        const Kernel& kernel = builder.kernel();
        const Outcome outcome = solve(kernel, kernel.sourcePlan);
        const Occupancy use = occupancyOf(kernel, outcome, 0);
        QCOMPARE(use.data, 164);
        QCOMPARE(use.extraVersions, 100);
        QCOMPARE(use.padding, 56);
        QCOMPARE(use.holes, 960);
        QCOMPARE(use.reserved, 32 * kKiB);
        QCOMPARE(use.used() + use.holes + use.free + use.reserved, 248 * kKiB);
        QVERIFY(holesOf(kernel, outcome, 0, Space::Common) == (std::vector<ByteRange>{{64, 1024}, {1280, 216 * kKiB}}));
    }
};

TILEPLAN_SUITE(PackingTest)
#include "packing_test.moc"
