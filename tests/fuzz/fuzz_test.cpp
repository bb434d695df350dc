#include <QTest>
#include <random>

#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan::test;

namespace {

struct Count {
    int tried = 0;
    int through = 0;
};

/// Gives the harness every case, but counts only those with this suffix.
Count overCases(Harness harness, const char* suffix) {
    Count count;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(repositoryPath("tests/cases"))) {
        if (entry.is_regular_file()) {
            const bool through = getsThrough(harness, readBytes(entry.path()));
            count.tried += entry.path().extension() == suffix ? 1 : 0;
            count.through += entry.path().extension() == suffix && through ? 1 : 0;
        }
    }
    qInfo("%d of %d got through", count.through, count.tried);
    return count;
}

}  // namespace

/// A harness that refuses everything checks nothing, so each must let through what it is meant for.
class FuzzTest : public QObject {
    Q_OBJECT

private slots:
    void theEvaluatorReadsTheKernels() {
        // A few cases are helper modules, or are meant to fail.
        const Count count = overCases(fuzzEvaluator, ".py");
        QVERIFY(count.through * 10 > count.tried * 9);
    }

    void theWriterChangesThem() {
        // Some random edits change nothing, or cannot be written.
        const Count count = overCases(fuzzWriter, ".py");
        QVERIFY(count.through * 10 > count.tried * 7);
    }

    void theAscendCReaderSurvivesMutations() {
        if (!builtWithClang()) {
            QSKIP("this build has no Clang, and does not read Ascend C");
        }
        std::mt19937 random(14);
        Count count;
        for (const char* name : {"allocator.asc", "queues.cpp", "static_tensors.asc"}) {
            const std::string original = readBytes(repositoryPath("tests/cases/ascend-c") / name);
            QVERIFY(getsThrough(fuzzAscendC, original));
            for (int round = 0; round < 30; ++round, ++count.tried) {
                const std::string once = mutated(original, random());
                count.through += getsThrough(fuzzAscendC, mutated(once, random())) ? 1 : 0;
            }
        }
        // The others have lost a bracket, or their kernel.
        qInfo("%d of %d got through", count.through, count.tried);
        QVERIFY(count.through * 10 > count.tried * 6);
    }

    void everyPlanFileOpens() {
        const Count count = overCases(fuzzPlanFile, ".tileplan");
        QVERIFY(count.tried > 0);
        QCOMPARE(count.through, count.tried);
    }

    void everyOffsetIsRead() {
        const Count count = overCases(fuzzOffset, ".offset");
        QVERIFY(count.tried > 0);
        QCOMPARE(count.through, count.tried);
    }
};

TILEPLAN_SUITE(FuzzTest)
#include "fuzz_test.moc"
