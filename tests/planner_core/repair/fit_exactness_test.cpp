#include <QTest>

#include <fmt/format.h>

#include "planner_core/repair/fit.h"
#include "planner_core/repair/search/pin_search.h"
#include "tests/support/brute_force_fit.h"
#include "tests/support/suite.h"

namespace tileplan::test {

class FitExactnessTest : public QObject {
    Q_OBJECT

private slots:
    void agreesWithBruteForce_data();
    void agreesWithBruteForce();
    void bothSearchesForFirstFitAgree();
};

void FitExactnessTest::agreesWithBruteForce_data() {
    QTest::addColumn<PoolTraits>("traits");
    QTest::addColumn<int>("seeds");
    QTest::newRow("plain") << PoolTraits{} << 1000;
    QTest::newRow("hidden scratch") << PoolTraits{.scratch = true} << 600;
    QTest::newRow("split UB") << PoolTraits{.split = true, .mostBuffers = 5} << 500;
    QTest::newRow("open counts") << PoolTraits{.openCounts = true, .mostBuffers = 5} << 500;
    QTest::newRow("locks without pins") << PoolTraits{.lockedUnpinned = true, .mostBuffers = 5} << 400;
    QTest::newRow("all at once") << PoolTraits{true, true, true, true, 5} << 500;
}

void FitExactnessTest::agreesWithBruteForce() {
    QFETCH(const PoolTraits, traits);
    QFETCH(const int, seeds);
    int impossible = 0;
    int withMoves = 0;
    int withNewPins = 0;
    for (int seed = 0; seed < seeds; ++seed) {
        const Kernel kernel = randomPool(seed, traits);
        const BruteForceRules rules = mainlineRules(kernel);
        const std::optional<std::pair<int, int>> least = bruteForceFit(kernel, rules);
        const FitResult result = fit(kernel, kernel.sourcePlan);
        const std::string story =
            fmt::format("seed {}: {}: {} Brute force: {}", seed, describePool(kernel), result.summary,
                        least ? fmt::format("{}, {}", least->first, least->second) : "none");
        if (!least) {
            QVERIFY2(result.status == FitResult::Status::Impossible && !result.reasons.empty(), story.c_str());
            for (const Fix& reduction : result.reductions) {
                QVERIFY2(rules.accepts(applyChanges(kernel, kernel.sourcePlan, reduction.changes)), story.c_str());
            }
            ++impossible;
            continue;
        }
        QVERIFY2(result.status == FitResult::Status::Least, story.c_str());
        QVERIFY2(std::pair(result.movedPins, result.newPins) == *least, story.c_str());
        const Plan plan = applyChanges(kernel, kernel.sourcePlan, result.changes);
        QVERIFY2(rules.accepts(plan), story.c_str());
        std::pair<int, int> counted;
        for (std::size_t id = 0; id < plan.choices.size(); ++id) {
            const Choice& given = kernel.sourcePlan.choices[id];
            (given.offset ? counted.first : counted.second) += plan.choices[id].offset != given.offset ? 1 : 0;
            QVERIFY2(!given.versions || plan.choices[id].versions == given.versions, story.c_str());
        }
        QVERIFY2(counted == *least, story.c_str());
        withMoves += least->first > 0 ? 1 : 0;
        withNewPins += least->second > 0 ? 1 : 0;
    }
    // The instances must reach every kind of answer.
    QVERIFY2(impossible > 10 && withMoves > 50 && withNewPins > 3,
             fmt::format("{} {} {}", impossible, withMoves, withNewPins).c_str());
}

/// On pools too large for brute force: the two have nothing in common but the model.
void FitExactnessTest::bothSearchesForFirstFitAgree() {
    int withNewPins = 0;
    for (int seed = 0; seed < 500; ++seed) {
        const Kernel kernel = randomPool(seed, {.scratch = seed % 3 == 0, .mostBuffers = 10});
        const Outcome outcome = solve(kernel, kernel.sourcePlan);
        const Situation now{kernel, kernel.sourcePlan, outcome};
        search::Effort effort;
        const search::PoolProblem model = modelOf(now, now, kernel.storages[0].pool, {}, effort);
        search::Loose loose;
        int moved = 0;
        for (const search::Item& item : model.items) {
            loose.push_back(item.home ? 0 : 1);
            const int index = static_cast<int>(loose.size()) - 1;
            for (int other = 0; other < index && !loose.back(); ++other) {
                loose.back() = !loose[other] && model.clash(index, *item.home, other, *model.items[other].home) ? 1 : 0;
            }
            moved += item.pinned && loose.back() ? 1 : 0;
        }
        for (int newPins = 0; moved + newPins <= 2 && std::ranges::count(loose, 0) > 0; ++newPins) {
            const bool found = searchPinsByGaps(model, loose, newPins, effort).pins.has_value();
            QVERIFY2(found == searchPinsByRegions(model, loose, newPins, effort).pins.has_value(),
                     describePool(kernel).c_str());
            if (found) {
                withNewPins += newPins > 0 ? 1 : 0;
                break;
            }
        }
    }
    QVERIFY(withNewPins > 10);
}

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::FitExactnessTest)
#include "fit_exactness_test.moc"
