#include <QTest>
#include <random>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/kernel/trace.h"
#include "planner_core/repair/fit.h"
#include "tests/support/brute_force_fit.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

namespace tileplan::test {

class FitSharingTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithBruteForce_data();
    void agreesWithBruteForce();
    void sharesBytesSoThatATileFits();
    void movesTheNamesOfOneBufferTogether();
};

namespace {

/// A storage is written at `first` and read at `last`; no two share a moment.
struct Use {
    int first = 0;
    int last = 0;
};

Kernel withUses(Kernel kernel, const std::vector<Use>& uses) {
    auto trace = std::make_shared<Trace>();
    trace->steps.resize(2 * uses.size());
    for (StorageId id = 0; id < std::ssize(uses); ++id) {
        trace->steps[uses[id].first].accesses = {{.storage = id, .kind = Access::Kind::Write}};
        trace->steps[uses[id].last].accesses = {{.storage = id, .kind = Access::Kind::Read}};
    }
    trace->scopes.push_back({.endStep = static_cast<int>(trace->steps.size())});
    kernel.trace = std::move(trace);
    return kernel;
}

bool areLiveTogether(Use a, Use b) {
    return a.first < b.last && b.first < a.last;
}

struct Instance {
    Kernel kernel;
    std::vector<Use> uses;
};

/// Sizes come in steps of `grain`, and differ, so that no two buffers pass for one.
Instance randomInstance(std::uint32_t seed, const std::string& pool, Bytes grain) {
    std::mt19937 random(seed);
    const int count = 3 + static_cast<int>(random() % 2);
    std::vector<Use> uses(count, {-1, -1});
    for (int step = 0; step < 2 * count;) {
        Use& use = uses[random() % count];
        if (use.last < 0) {
            (use.first < 0 ? use.first : use.last) = step++;
        }
    }
    const Bytes capacity = roundUp((5 + static_cast<Bytes>(random() % 5)) * grain, 2 * grain);
    KernelBuilder builder(tilelangAscendDialect());
    builder.capacity(pool, capacity);
    const Bytes alignment = builder.kernel().pools[builder.kernel().findPool(pool)].alignment;
    for (int index = 0; index < count; ++index) {
        builder.add(std::string(1, static_cast<char>('a' + index)), pool, (1 + (seed + 3 * index) % 4) * grain);
        if (random() % 2 == 0) {
            builder.pin(roundDown(static_cast<Bytes>(random() % capacity), alignment));
            builder.choice().locked = random() % 6 == 0;
        }
    }
    return {withUses(builder.kernel(), uses), uses};
}

}  // namespace

void FitSharingTest::agreesWithBruteForce_data() {
    QTest::addColumn<QString>("pool");
    QTest::addColumn<int>("grain");
    QTest::newRow("after the highest pin") << "UB" << 32;
    QTest::newRow("from zero") << "L1" << 32;
    QTest::newRow("from zero, ending between aligned addresses") << "L0C" << 32;
}

void FitSharingTest::agreesWithBruteForce() {
    QFETCH(const QString, pool);
    QFETCH(const int, grain);
    int impossible = 0;
    int withNewPins = 0;
    for (int seed = 0; seed < 250; ++seed) {
        const Instance instance = randomInstance(seed, pool.toStdString(), grain);
        const Kernel& kernel = instance.kernel;
        const auto mayOverlap = [&](StorageId a, StorageId b) {
            return !areLiveTogether(instance.uses[a], instance.uses[b]);
        };
        const auto accepts = [&](const Plan& plan) {
            const Outcome outcome = solve(kernel, plan);
            for (const Block& a : outcome.blocks) {
                for (const Block& b : outcome.blocks) {
                    if (a.storage < b.storage && a.range()->overlaps(*b.range()) && !mayOverlap(a.storage, b.storage)) {
                        return false;
                    }
                }
            }
            return outcome.verdict == Verdict::Accepted;
        };
        const std::optional<std::pair<int, int>> least = bruteForceFit(kernel, {accepts, mayOverlap});
        const FitResult result = fit(kernel, kernel.sourcePlan);
        const std::string story = fmt::format("seed {}: {}: {}", seed, describePool(kernel), result.summary);
        QVERIFY2(result.status == (least ? FitResult::Status::Least : FitResult::Status::Impossible), story.c_str());
        if (least) {
            QVERIFY2(std::pair(result.movedPins, result.newPins) == *least, story.c_str());
            QVERIFY2(accepts(applyChanges(kernel, kernel.sourcePlan, result.changes)), story.c_str());
        }
        impossible += least ? 0 : 1;
        withNewPins += least && least->second > 0 ? 1 : 0;
    }
    QVERIFY2(impossible > 10 && withNewPins > 10, fmt::format("{} {}", impossible, withNewPins).c_str());
}

void FitSharingTest::sharesBytesSoThatATileFits() {
    KernelBuilder builder(tilelangAscendDialect());
    builder.add("early", "UB", 100 * kKiB).add("late", "UB", 100 * kKiB).add("always", "UB", 60 * kKiB);
    const Kernel kernel = withUses(builder.kernel(), {{1, 2}, {3, 4}, {0, 5}});
    const FitResult result = fit(kernel, kernel.sourcePlan);
    QCOMPARE(result.status, FitResult::Status::Least);
    QCOMPARE(result.changes, (std::vector<Change>{{Change::Kind::Pin, 0, 0}, {Change::Kind::Pin, 1, 0}}));
}

void FitSharingTest::movesTheNamesOfOneBufferTogether() {
    KernelBuilder builder(tilelangAscendDialect());
    builder.add("wall", "UB", 128).pin(0).choice().locked = true;
    builder.add("data", "UB", 256).pin(64).add("alias", "UB", 256).pin(64);
    // The alias is read before it is written.
    const Kernel kernel = withUses(builder.kernel(), {{0, 5}, {1, 4}, {3, 2}});
    const std::vector<Change> both{{Change::Kind::Pin, 1, 128}, {Change::Kind::Pin, 2, 128}};
    QCOMPARE(fit(kernel, kernel.sourcePlan).changes, both);
    QCOMPARE(fit(kernel, kernel.sourcePlan).status, FitResult::Status::Undecided);
    QCOMPARE(findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan)).at(0).at(0).changes, both);
}

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::FitSharingTest)
#include "fit_sharing_test.moc"
