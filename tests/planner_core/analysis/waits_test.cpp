#include <QRegularExpression>
#include <QTest>

#include <fmt/format.h>

#include "planner_core/analysis/added_waits.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

constexpr int kLinesBefore = 13;
constexpr std::string_view kSplit = "tilelang.PassConfigKey.TL_ASCEND_AUTO_CV_COMBINE: True, ";

/// a and b have two slots of 1 KiB each; a lies at 0 and is filled, and b at `offset`. In `body`, `load a` and `store
/// a[0]` are copies, `set mte2>v 0` and `wait mte2>v 0` the two halves of a flag, `flag mte2>v` both, and `all` a
/// barrier.
std::shared_ptr<const Kernel> readWaits(QString body, Bytes offset = 0, std::string_view configs = {}) {
    const auto replace = [&](const char* pattern, const char* text) {
        body.replace(QRegularExpression(pattern), text);
    };
    replace(R"(\b(load|store) (\w)\[([^\]]+)\])", R"(\1 \2[\3, :])");
    replace(R"(\bload (.+))", R"(T.copy(G[0, 0], \1))");
    replace(R"(\bstore (.+))", R"(T.copy(\1, G[9, 0]))");
    replace(R"(\bflag (\w+)>(\w+))", R"(T.set_flag('\1', '\2', 5); T.wait_flag('\1', '\2', 5))");
    replace(R"(\b(set|wait) (\w+)>(\w+) (.+))", R"(T.\1_flag('\2', '\3', \4))");
    replace(R"(\ball\b)", "T.barrier_all()");
    return test::readNpu(fmt::format("a = ub(2, 256)\nb = ub(2, 256)\nT.annotate_address({{a: 0, b: {}}}); "
                                     "T.tile.fill(a, 0); T.barrier_all()\n{}",
                                     offset, body.toStdString()),
                         {.waitsByHand = true, .configs = configs});
}

/// "unsynchronised-reuse 3 4", with lines that count from the body's first.
QString hazardsIn(const Kernel& kernel, const Plan& plan) {
    QStringList found;
    for (const Diagnostic& problem : solve(kernel, plan).diagnostics) {
        if (problem.steps) {
            found << QString::fromStdString(fmt::format("{} {} {}", entryOf(problem.code).name,
                                                        problem.related[0].where.line - kLinesBefore,
                                                        problem.related[1].where.line - kLinesBefore));
        }
    }
    return found.join("; ");
}

QString hazardsIn(const std::shared_ptr<const Kernel>& kernel) {
    return hazardsIn(*kernel, kernel->sourcePlan);
}

/// "4 MTE3>MTE2 7" for each, once every two storages are tied.
QString waitsFor(const std::shared_ptr<const Kernel>& kernel) {
    Plan plan = kernel->sourcePlan;
    for (StorageId a = 0; a < std::ssize(kernel->storages); ++a) {
        for (StorageId b = 0; b <= a; ++b) {
            plan.setTie(Tie::Kind::Wait, a, b);
        }
    }
    QStringList waits;
    for (const AddedWait& wait : waitsToAdd(*kernel, plan, solve(*kernel, plan))) {
        waits << QString::fromStdString(fmt::format("{} {}>{} {}", wait.before.line - kLinesBefore, pipeName(wait.from),
                                                    pipeName(wait.to), wait.event));
    }
    return waits.join("; ") + hazardsIn(*kernel, plan);
}

QString doubleBuffer(const char* passes, const char* slot) {
    return QString(
               "set mte3>mte2 0\nset mte3>mte2 1\nfor i in T.serial(%1):\n wait mte3>mte2 i % 2\n load a[%2]\n flag "
               "mte2>mte3\n"
               " store a[%2]\n set mte3>mte2 i % 2\nwait mte3>mte2 0\nwait mte3>mte2 1\n")
        .arg(passes, slot);
}

}  // namespace

class WaitsTest : public QObject {
    Q_OBJECT

private slots:
    void findsWhatNoWaitOrders_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QString& body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("no wait", "store a\nload b", "unsynchronised-reuse 1 2");
        row("flag", "store a\nflag mte3>mte2\nload b", "");
        row("barrier", "store a\nall\nload b", "");
        row("other pipes", "store a\nflag mte3>v\nload b", "unsynchronised-reuse 1 3");
        row("chain", "store a\nflag mte3>v\nflag v>mte2\nload b", "");
        row("chain in the wrong order", "store a\nflag v>mte2\nflag mte3>v\nload b", "unsynchronised-reuse 1 4");
        row("set too early", "set mte3>mte2 0\nstore a\nwait mte3>mte2 0\nload b", "unsynchronised-reuse 2 4");
        row("the scalar pipe holds back the rest", "store a\nflag mte3>s\nload b", "");
        row("two reads", "store a\nT.tile.exp(ub(2, 256), a)", "");
        row("two loads", "load a\nload a", "missing-wait 1 2");
        row("two loads and a barrier", "load a\nT.pipe_barrier('mte2')\nload a", "");
        row("two vector calls", "T.tile.fill(a, 0)\nT.tile.exp(a, a)", "");
        row("other slots", "store a[0]\nload b[1]", "");
        row("other columns", "T.copy(a[:, 0:128], ub(2, 128))\nT.copy(G[0, 0:128], a[0, 128:256])", "");
        row("next pass", "for i in T.serial(8):\n load a\n flag mte2>mte3\n store a", "missing-wait 4 2");
        row("one pass", "for i in T.serial(1):\n load a\n flag mte2>mte3\n store a", "");
        row("opposite arms", "if I[0] > 0:\n load a\nelse:\n load a", "");
        row("opposite conditions", "if I[0] > 0 and I[1] > 0:\n load a\nif I[0] <= 0:\n load a", "");
        row("opposite arms in other passes", "for i in T.serial(4):\n if I[i] > 0:\n  store a\n else:\n  load a\n  all",
            "missing-wait 3 5");
        row("a wait on one path", "store a\nif I[0] > 0:\n all\nload b", "unsynchronised-reuse 1 4");
        row("a wait on the same path", "store a\nif I[0] > 0:\n all\nif I[0] > 0:\n load b", "");
        row("a wait in a loop that may not run", "store a\nfor i in T.serial(n):\n all\nload b",
            "unsynchronised-reuse 1 4");
        row("one block", "store a\nif cid != 5:\n all\nload b", "unsynchronised-reuse 1 4");
        row("one block of many", "store a\nif cid * 2 + vid != 11:\n all\nload b", "unsynchronised-reuse 1 4");
        QString guarded;
        for (int i = 0; i < 20; ++i) {
            guarded += QString("if I[%1] > 0:\n all\n").arg(i);
        }
        row("twenty waits, each under a condition", "store a\n" + guarded + "load b", "unsynchronised-reuse 1 42");
        row("one pass of many", "for i in T.serial(100000):\n store a\n if i != 777:\n  all\n load a\n all",
            "missing-wait 2 5");
        row("every fiftieth pass", "for i in T.serial(200):\n store a\n if i % 50 != 31:\n  all\n load a\n all",
            "missing-wait 2 5");
        const auto leftIf = [](const char* condition) {
            return QString("for i in T.serial(8):\n load a\n all\n store a\n if %1:\n  T.loop_break()\n all\nload b")
                .arg(condition);
        };
        row("a break skips the wait", leftIf("I[i] == 0"), "unsynchronised-reuse 4 8");
        row("a break in one pass", leftIf("i == 3"), "unsynchronised-reuse 4 8");
        row("a break that is never taken", leftIf("i == 9"), "");
        row("double buffer", doubleBuffer("1000", "i % 2"), "");
        row("double buffer of unknown length", doubleBuffer("I[0]", "i % 2"), "");
        row("double flags on one slot", doubleBuffer("1000", "0"), "missing-wait 7 5");
        row("first and last pass",
            "for i in T.serial(n):\n if i > 0:\n  wait mte3>mte2 0\n load a\n flag mte2>mte3\n store a\n if i < n - "
            "1:\n  set mte3>mte2 0",
            "");
        row("a variable picks the slot",
            "side = T.alloc_var('int32', init=0)\nload a[side]\nset mte2>mte3 side\nfor i in T.serial(9):\n flag "
            "mte3>mte2\n load a[1 - side]\n"
            " set mte2>mte3 1 - side\n wait mte2>mte3 side\n store a[side]\n side = 1 - side\nwait mte2>mte3 side",
            "");
        row("a scalar read waits for the write", "T.tile.fill(a, 0)\nG[0, 0] = a[0, 0]\nload a", "");
        row("through the other core",
            "with T.Scope('C'):\n T.wait_cross_flag(0)\n T.set_cross_flag('FIX', 1)\n"
            "with T.Scope('V'):\n store a\n T.set_cross_flag('MTE3', 0)\n T.wait_cross_flag(1)\n load b",
            "");
        row("the other core answers too early",
            "with T.Scope('C'):\n T.set_cross_flag('FIX', 1)\n T.wait_cross_flag(0)\n"
            "with T.Scope('V'):\n store a\n T.set_cross_flag('MTE3', 0)\n T.wait_cross_flag(1)\n load b",
            "unsynchronised-reuse 5 8");
        row("the waits of a gemm",
            "p = T.alloc_L1((16, 16), 'float32')\nc = T.alloc_L0C((16, 16), 'float32')\nfor i in T.serial(4):\n load "
            "p\n"
            " T.gemm_v0(p, p, c, init=True)\n store c",
            "");
    }

    void findsWhatNoWaitOrders() {
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        QCOMPARE(hazardsIn(readWaits(body)), expected);
    }

    void rowsThatWereLeftOutCount() {
        const auto kernel = test::readNpu(
            "a = ub(64, 256)\nb = ub(256)\nT.annotate_address({a: 0, b: 30 * 1024})\nT.tile.fill(b, "
            "0)\nT.barrier_all()\n"
            "T.copy(b, G[99, :])\nfor i in T.serial(64):\n T.copy(G[i, :], a[i, :])\nT.barrier_all()\nT.copy(a, G[0, "
            "0])",
            {.waitsByHand = true});
        QCOMPARE(hazardsIn(kernel), "unsynchronised-reuse 3 5");
    }

    void theMessageNamesLinesPipesAndTheWait() {
        const auto kernel = readWaits("load a\nall\nstore a\nload b\nall\nstore b");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QCOMPARE(outcome.diagnostics.size(), 1U);
        QVERIFY(outcome.diagnostics[0].message.text().ends_with(": line 17 may write b before line 16 has read a"));
        QCOMPARE(
            outcome.diagnostics[0].cause.text(),
            "Line 16 runs on MTE3 and line 17 on MTE2, side by side. They need a flag from MTE3 to MTE2 between them.");
    }

    void aWaitGoesToTheCoreOfTheCallBeforeIt() {
        const QString start = "p = T.alloc_L1((16, 16), 'float32')\nload a\nall\nstore a\n";
        QCOMPARE(hazardsIn(readWaits(start + "all\nload p\nload b", 0, kSplit)), "");
        const auto late = readWaits(start + "load p\nall\nload b", 0, kSplit);
        QCOMPARE(hazardsIn(late), "unsynchronised-reuse 4 7");
        QCOMPARE(waitsFor(late), "5 MTE3>MTE2 7");
    }

    void theCompilersFlagsBetweenCoresOrderToo() {
        const QString body =
            "p = T.alloc_L1((16, 16), 'float32')\nc = T.alloc_L0C((16, 16), 'float32')\nload a\nall\nT.copy(a, "
            "workspace_1[0, 0])\n"
            "T.copy(workspace_1[0, 0], p)\nT.gemm_v0(p, p, c, init=True)\nT.copy(c, workspace_2[0, "
            "0])\nT.copy(workspace_2[0, 0], b)";
        const auto hazardsWith = [&](const std::string& configs) {
            const std::string launch =
                QString(body).replace("load a\nall", "T.copy(G[0, 0], a)\nT.barrier_all()").toStdString();
            QString source = QString::fromStdString(
                test::npuSource("a = ub(2, 256)\nb = ub(2, 256)\nT.annotate_address({a: 0, b: 0})\n" + launch,
                                {.waitsByHand = true, .configs = configs}));
            source.replace(
                "main(",
                "main(workspace_1: T.Tensor((16, 256), 'float32'), workspace_2: T.Tensor((16, 256), 'float32'), ");
            return hazardsIn(test::readNpuSource(source.toStdString()));
        };
        QCOMPARE(hazardsWith(std::string(kSplit)), "unsynchronised-reuse 5 9");
        QCOMPARE(hazardsWith(std::string(kSplit) + "tilelang.PassConfigKey.TL_ASCEND_AUTO_CV_SYNC: True, "), "");
    }

    void bytesThatThePlannerMayReuseCount() {
        // The planner takes a and b in either order, and c gets the bytes of the first.
        const auto codesWith = [](const std::string& wait) {
            const auto kernel = test::readNpu(
                "a = ub(80, 256)\nb = ub(80, 256)\nc = ub(80, 256)\nT.tile.exp(a, b)\nT.barrier_all()\nT.copy(a, G[0, "
                "0])\nT.copy(b, G[100, 0])\n" +
                    wait + "\nT.copy(G[200, 0], c)\nT.barrier_all()\nT.copy(c, G[300, 0])",
                {.planning = true, .waitsByHand = true});
            const Outcome outcome = solve(*kernel, kernel->sourcePlan);
            return std::pair(std::ranges::count(outcome.blocks, false, &Block::exact), hazardsIn(kernel));
        };
        QCOMPARE(codesWith("pass").first, 2);
        QCOMPARE(codesWith("pass").second.count("unsynchronised-reuse"), 2);
        QCOMPARE(codesWith("T.barrier_all()").second, "");
    }

    void addsTheLeastWaits_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("none", "load a\nall\nstore a", "");
        row("one flag orders the loads too", "load a\nflag mte2>mte3\nstore a\nload b", "4 MTE3>MTE2 7");
        row("a barrier", "load a\nload a", "2 MTE2>MTE2 0");
        row("a free id", "set mte2>mte3 6 + cid % 2\nload a\nstore a\nwait mte2>mte3 6 + cid % 2", "3 MTE2>MTE3 5");
        row("no free id", "for i in T.serial(8):\n set mte2>mte3 i\n wait mte2>mte3 i\nload a\nstore a", "5 ALL>ALL 0");
        row("before the loop", "load a\nfor i in T.serial(4):\n store a", "2 MTE2>MTE3 7");
        row("in each pass", "for i in T.serial(4):\n load a\n store a", "2 MTE3>MTE2 7; 3 MTE2>MTE3 7");
        row("before a loop with stages", "load a\nfor i in T.Pipelined(4, num_stages=2):\n store a\n store a",
            "2 MTE2>MTE3 7");
        row("none in a loop with stages", "for i in T.Pipelined(4, num_stages=2):\n load a\n store a\n all",
            "missing-wait 2 3");
        row("outside T.Parallel",
            "for k in T.serial(4):\n load a\n for i, j in T.Parallel(2, 256):\n  a[i, j] = a[i, j] * 2\n all",
            "3 MTE2>V 7");
    }

    void addsTheLeastWaits() {
        QFETCH(const QString, body);
        QFETCH(const QString, expected);
        QCOMPARE(waitsFor(readWaits(body)), expected);
    }

    void tellsTheWaitsThatOrderASharing() {
        const auto kernel = readWaits("load a\nflag mte2>mte3\nstore a\nflag mte3>mte2\nload b");
        const std::vector<int> waits = hazardsOf(*kernel)->waitsBetween(0, 1);
        QCOMPARE(waits.size(), 1U);
        QCOMPARE(kernel->trace->waits[waits[0]].point.where.line, kLinesBefore + 4);
        QVERIFY(hazardsOf(*kernel)->alwaysOrdered(0, 1));
    }

    void aKernelThatIsTooLongStaysUndecided() {
        const auto kernel =
            readWaits("for i in T.serial(10**7):\n load a\n if i % 50 != 3:\n  all\n all\n load b\n all");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QCOMPARE(outcome.diagnostics[0].cause.text(), "The kernel is too long to follow its waits to the end.");
    }
};

TILEPLAN_SUITE(WaitsTest)
#include "waits_test.moc"
