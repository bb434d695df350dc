#include "planner_core/analysis/lifetimes.h"

#include <QTest>

#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

class LifetimesTest : public QObject {
    Q_OBJECT

private slots:
    void findsTheLiveSteps_data();
    void findsTheLiveSteps() {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        const auto kernel = test::readNpu("a = ub(4, 8)\nx = ub(8)\n" + body.toStdString());
        std::string steps(kernel->trace->steps.size(), '.');
        for (const StepRange& range : lifetimesOf(*kernel)->of(kernel->findStorage("a")).ranges) {
            std::fill(steps.begin() + range.first, steps.begin() + range.end, '#');
        }
        QCOMPARE(QString::fromStdString(steps), expected);
    }

    void findsThePeak() {
        const auto kernel = test::readNpu(
            "a = ub(64)\nb = ub(128)\nc = ub(32)\n"
            "T.copy(G[0, 0], a)\nT.tile.exp(b, a)\nT.tile.exp(c, b)\nT.copy(c, G[0, 0])");
        const Lifetimes& lifetimes = *lifetimesOf(*kernel);
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        const PoolId ub = kernel->findPool("UB");
        QCOMPARE(lifetimes.liveBytes(outcome, ub), (std::vector<Bytes>{256, 768, 640, 128}));
        QCOMPARE(peakOf(lifetimes.liveBytes(outcome, ub)).bytes, 768);
        QCOMPARE(peakOf(lifetimes.liveBytes(outcome, ub)).step, 1);
        QCOMPARE(peakOf(lifetimes.liveBytes(outcome, kernel->findPool("L1"))).step, -1);
        QVERIFY(lifetimes.liveTogether(kernel->findStorage("a"), kernel->findStorage("b")));
        QVERIFY(!lifetimes.liveTogether(kernel->findStorage("a"), kernel->findStorage("c")));
        QCOMPARE(lifetimesOf(*kernel), &lifetimes);
    }

    void aKernelWithoutSourceHasNone() { QVERIFY(!lifetimesOf(test::KernelBuilder().add("a", "UB", 32).kernel())); }
};

// Each row has a mark for each step: # where `a` is live.
void LifetimesTest::findsTheLiveSteps_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    // W writes a, R reads it, and X touches only another buffer.
    const auto row = [](const char* name, QString body, const char* expected) {
        body.replace("W", "T.tile.fill(a, 0)").replace("R", "T.copy(a, G[0, 0])").replace("X", "T.tile.fill(x, 0)");
        QTest::newRow(name) << body << expected;
    };
    row("from a write to its last read", "X\nW\nX\nR\nX\nW\nR", ".###.##");
    row("never used", "X", ".");
    row("never written", "X\nR\nX", "##.");
    row("read in a loop", "W\nfor i in T.serial(4):\n X\n R\n X\nX", "####.");
    row("read in a loop of one pass", "W\nfor i in T.serial(1):\n X\n R\n X\nX", "###..");
    row("read in a loop of no pass", "W\nX\nfor i in T.serial(0):\n R", "#..");
    row("rewritten in each pass", "for i in T.serial(4):\n X\n W\n R\n X", ".##.");
    row("carried to the next pass", "X\nfor i in T.serial(4):\n X\n R\n X\n W\n X\nX", ".##.##.");
    row("rewritten under a condition", "W\nX\nif cid > 0:\n W\nR", "####");
    row("rewritten on both sides", "W\nX\nif cid > 0:\n W\nelse:\n X\n W\nR", "#.#.##");
    row("rewritten in a loop that may not run", "W\nX\nfor i in T.serial(n):\n W\nR", "####");
    row("rewritten in halves", "W\nX\nT.tile.fill(a[0:2, :], 0)\nT.tile.fill(a[2:4, :], 0)\nR", "#.###");
    row("half rewritten", "W\nX\nT.tile.fill(a[0:2, :], 0)\nR", "####");
    row("rewritten row by row", "W\nX\nfor i in T.serial(4):\n T.copy(G[i, 0:8], a[i, :])\n X\nR", "#.###");
    const QString byHalves =
        "W\nX\nfor i in T.serial(4):\n T.copy(G[i, 0:4], a[i, 4:8])\n T.copy(G[i, 0:%1], a[i, 0:%1])\nR";
    row("each row rewritten in halves", byHalves.arg(4), "#.###");
    row("each row rewritten with a gap", byHalves.arg(3), "#####");
    row("some rows rewritten", "W\nX\nfor i in T.serial(3):\n T.copy(G[i, 0:8], a[i, :])\nR", "####");
    row("one row rewritten often", "W\nX\nfor i in T.serial(4):\n T.copy(G[i, 0:8], a[cid, :])\nR", "####");
    row("read while it is refilled", "W\nX\nfor i in T.serial(4):\n T.copy(G[i, 0:8], a[i, :])\n R", "####");
    const QString inTurn = "for j in T.serial(2):\n X\n for i in T.serial(4):\n  T.copy(G[i, 0:8], a[i % 2, :])\n";
    row("used as slots", inTurn + "  T.copy(a[i % 2, :], G[i, 0:8])\n X", ".##.");
    row("a slot of an earlier pass is read", inTurn + "  T.copy(a[(i + 1) % 2, :], G[i, 0:8])\n X", "####");
    const QString eitherArm =
        "for k in T.serial(2):\n for i in T.serial(4):\n  if i < n:\n"
        "   T.copy(G[i, 0:8], a[i % 2, :])\n  else:\n";
    const QString fill = "   T.copy(G[0, 0:8], a[i % 2, :])\n";
    const QString drain = "T.copy(a[i % 2, :], G[i, 0:8])\n";
    row("a slot is written in both arms", eitherArm + fill + "  " + drain + " X", "###.");
    row("a slot is read before its arm writes it", eitherArm + "   " + drain + fill + " X", "####");
    row("rewritten element-wise", "W\nX\nfor i, j in T.Parallel(4, 8):\n a[i, j] = x[j] + 1\nR", "#..##");
    row("updated element-wise", "W\nX\nfor i, j in T.Parallel(4, 8):\n a[i, j] = a[i, j] + 1\nR", "####");
    row("set in the first pass", "W\nX\nfor i in T.serial(4):\n if i == 0:\n  W\n R", "#.##");
    row("set in a later pass", "W\nX\nfor i in T.serial(4):\n if i == 1:\n  W\n R", "####");
    row("cast in part", "W\nX\nT.tile.cast(a, x, 'CAST_NONE', 8)\nR", "####");
    row("given to an unknown operation", "W\nX\nT.tile.novel(a)\nX", "###.");
    row("read through a cast", "v = ub(32)\nW\nT.reinterpretcast(v, a, 'float')\nX\nT.copy(v, G[0, 0])", "###");
    row("loaded ahead", "X\nfor i in T.Pipelined(4, num_stages=2):\n X\n T.copy(G[i, 0], a)\n R\n X", ".####");
}

TILEPLAN_SUITE(LifetimesTest)
#include "lifetimes_test.moc"
