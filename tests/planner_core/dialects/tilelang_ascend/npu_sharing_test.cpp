#include <QTest>

#include <fmt/format.h>

#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/placement/overlaps.h"
#include "planner_core/placement/policy.h"
#include "planner_core/repair/fit.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::codesOf;

namespace {

/// `a` is four rows at 0, and `b` two rows at `offset`. In `body`, which starts on line 14, Wa writes a and Rb reads b.
std::shared_ptr<const Kernel> readPair(QString body, Bytes offset = 64, const test::NpuOptions& options = {}) {
    for (const QString name : {"a", "b"}) {
        body.replace("W" + name, "T.copy(G[0, 0], " + name + ")").replace("R" + name, "T.copy(" + name + ", G[0, 0])");
    }
    return test::readNpu(
        fmt::format("a = ub(4, 8)\nb = ub(2, 8)\nT.annotate_address({{a: 0, b: {}}})\n{}", offset, body.toStdString()),
        options);
}

/// "live-overlap 14 15 16": each problem with its related lines.
std::string problemsOf(const Kernel& kernel) {
    std::string text;
    for (const Diagnostic& problem : solve(kernel, kernel.sourcePlan).diagnostics) {
        text += (text.empty() ? "" : "; ") + std::string(entryOf(problem.code).name);
        for (const RelatedLine& line : problem.related) {
            text += " " + std::to_string(line.where.line);
        }
    }
    return text;
}

/// `count` buffers of `size` elements, all pinned at 0, each written and then read at once or after all the writes.
std::shared_ptr<const Kernel> readPile(int count, std::string_view size, bool together) {
    return test::readNpu(
        fmt::format("all = [ub({1}) for i in range({0})]\nT.annotate_address({{one: 0 for one in all}})\n"
                    "for i in range({0}):\n T.copy(G[0, 0], all[i])\n{2} T.copy(all[i], G[0, 0])",
                    count, size, together ? fmt::format("for i in range({}):\n", count) : ""));
}

}  // namespace

class NpuSharingTest : public QObject {
    Q_OBJECT

private slots:
    void judgesSharedBytes_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const char* body, const char* expected) {
            QTest::newRow(name) << body << expected;
        };
        row("in turn", "Wa\nRa\nWb\nRb", "");
        row("clobbered", "Wa\nWb\nRa", "live-overlap 14 15 16");
        row("rewritten", "Wa\nWb\nRb\nWa\nRa", "");
        row("in the next pass", "Wa\nfor i in T.serial(2):\n Ra\n Wb", "live-overlap 14 17 16");
        row("with no next pass", "Wa\nfor i in T.serial(1):\n Ra\n Wb", "");
        row("written in the pass before", "for i in T.serial(n):\n Wb\n Ra\n Wa", "live-overlap 17 15 16");
        row("all under one condition", "if cid < 4:\n Wa\n Wb\n Ra", "live-overlap 15 16 17");
        row("overwritten under a condition", "Wa\nif n < 4:\n Wb\nRa", "possible-overlap 14 16 17");
        row("overwritten on some blocks", "Wa\nif cid < 4:\n Wb\nRa", "live-overlap 14 16 17");
        row("read under a condition", "Wa\nWb\nif n < 4:\n Ra", "possible-overlap 14 15 17");
        row("fixed under a condition", "Wa\nWb\nif n < 4:\n Wa\nRa", "possible-overlap 14 15 18");
        row("on opposite sides", "if vid == 0:\n Wa\n Ra\nelse:\n Wb\n Rb", "");
        row("other rows are read", "Wa\nWb\nT.copy(a[0:2, :], G[0, 0])", "");
        row("those rows are read", "Wa\nWb\nT.copy(a[1:3, :], G[0, 0])", "live-overlap 14 15 16");
        row("some row is read", "Wa\nWb\nT.copy(a[n, :], G[0, 0:8])", "possible-overlap 14 15 16");
        row("any row is lost", "Wa\nT.copy(G[0, 0:8], b[vid, :])\nRa", "live-overlap 14 15 16");
        row("every row is updated", "Wa\nWb\nfor i in T.serial(4):\n T.tile.exp(a[i, :], a[i, :])",
            "live-overlap 14 15 17");
        row("every row is written", "for i in T.serial(4):\n T.tile.fill(a[i, :], 0)\nWb\nRa", "live-overlap 15 16 17");
        row("an element is read", "Wa\nWb\nG[0, 0] = a[3, 0]", "live-overlap 14 15 16");
        row("an unknown operation", "Wa\nT.tile.novel(b)\nRa", "possible-overlap 14 15 16");
        row("a view", "Wa\nRb", "");
        row("read in the other arm", "Wa\nif cid < 4:\n Wb\n Rb\nelse:\n Ra", "");
        row("read in the other arm of the next pass", "Wa\nfor i in T.serial(2):\n if i < 1:\n  Wb\n else:\n  Ra",
            "live-overlap 14 17 19");
        row("written and read under one condition",
            "for i in T.serial(4):\n if i < cid:\n  Wa\n if i < cid:\n  Ra\n Wb\n Rb", "");
        row("overwritten under its opposite",
            "for i in T.serial(4):\n if i < cid:\n  Wa\n if i >= cid:\n  Wb\n if i < cid:\n  Ra", "");
        row("read under another condition", "for i in T.serial(4):\n if i < cid:\n  Wa\n if i < n:\n  Ra\n Wb",
            "possible-overlap 16 19 18");
        row("shifted operands", "Wa\nT.reduce_max(a, b, ub(8), dim=0)\nRb", "possible-overlap 15");
        row("an accumulating reduce", "Wb\nWa\nT.reduce_sum(ub(8, 16), b, dim=0, clear=False)",
            "live-overlap 14 15 16");
        row("two cores", "with T.Scope('C'):\n Wa\n Ra\nwith T.Scope('V'):\n Wb\n Rb", "possible-overlap");
    }
    void judgesSharedBytes() {
        QFETCH(QString, body);
        QFETCH(QString, expected);
        QCOMPARE(QString::fromStdString(problemsOf(*readPair(body))), expected);
    }

    void explainsAClobber() {
        const auto kernel = readPair("Wa\nWb\nRa", 96);
        const Diagnostic problem = solve(*kernel, kernel->sourcePlan).diagnostics.at(0);
        QCOMPARE(problem.message.text(),
                 "b [0x60, 0xA0) overlaps a [0x0, 0x80) by 32 B: a is written on line 14, overwritten on line 15 and "
                 "read on line 16");
        QCOMPARE(problem.range, (ByteRange{96, 128}));
        QCOMPARE(problem.where.line, 13);
    }

    void whatMayBeTwoNamesForOneBufferIsNotRejected() {
        const auto kernel = test::readNpu(
            "a = ub(8)\nb = ub(8)\nT.annotate_address({a: 0, b: 0})\n"
            "T.tile.fill(a, 0)\nT.tile.exp(b, b)\nT.copy(a, G[0, 0])");
        QCOMPARE(problemsOf(*kernel), "possible-overlap 14 15 16");
    }

    void accumulatorsThatStartAfreshMayShare() {
        const auto problemsWith = [](std::string_view init) {
            return problemsOf(*test::readNpu(fmt::format(
                "a = T.alloc_L1((16, 16), 'float16')\ns = T.alloc_L0C((16, 16), 'float32')\n"
                "o = T.alloc_L0C((16, 32), 'float32')\nT.annotate_address({{s: 0, o: 0}})\nfor i in T.serial(4):\n"
                " for k in T.serial(2):\n  T.gemm_v0(a, a, s, init={})\n T.copy(s, G[0, 0])\n"
                " T.gemm_v0(a, a, o, init=True)\n T.copy(o, G[0, 0])",
                init)));
        };
        QCOMPARE(problemsWith("k == 0"), "");
        QCOMPARE(problemsWith("False"), "live-overlap 17 19 17");
        QCOMPARE(problemsWith("cid == 0"), "possible-overlap 17 19 17");
    }

    void thePlannerCountsFromFirstUseToLast() {
        const char* body = "Wa\nRa\nWb\nRb\nWa\nRa";
        const auto unplanned = readPair(body);
        QVERIFY(unplanned->policy->mayShare(*unplanned, 0, 1));
        const auto planned = readPair(body, 64, {.planning = true});
        QVERIFY(!planned->policy->mayShare(*planned, 0, 1));
        QCOMPARE(problemsOf(*planned), "live-overlap 14 19 16 17");
        QCOMPARE(problemsOf(*readPair("Wa\nRa\nWb\nRb", 64, {.planning = true})), "");
    }

    void withoutSourceSharingIsUndecided() {
        test::KernelBuilder builder(tilelangAscendDialect());
        const Kernel& kernel = builder.add("a", "UB", 64).pin(0).add("b", "UB", 64).pin(32).kernel();
        const Outcome outcome = solve(kernel, kernel.sourcePlan);
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QCOMPARE(codesOf(outcome, Severity::Doubt), "possible-overlap");
        QVERIFY(!kernel.policy->mayShare(kernel, 0, 1));
    }

    void copesWithAPile() {
        const auto inTurn = readPile(1000, "8 + i", false);
        QVERIFY(solve(*inTurn, inTurn->sourcePlan).diagnostics.empty());
        for (const char* size : {"8 + i", "8"}) {
            const auto together = readPile(1000, size, true);
            const Outcome rejected = solve(*together, together->sourcePlan);
            QCOMPARE(rejected.count(Severity::Error), static_cast<int>(kListedOverlaps));
            QCOMPARE(rejected.diagnostics.size(), kListedOverlaps + 1);
        }
    }

    void fitSharesBytesWhereNothingElseFits() {
        for (const bool planning : {false, true}) {
            const auto kernel = test::readNpu(
                "a = ub(100, 256)\nb = ub(99, 256)\nm = ub(8)\nT.tile.fill(m, 0)\n"
                "T.copy(G[0, 0], a)\nT.copy(a, G[0, 0])\nT.copy(G[0, 0], b)\nT.copy(b, G[0, 0])\nT.copy(m, G[0, 0])",
                {.planning = planning});
            QCOMPARE(solve(*kernel, kernel->sourcePlan).verdict, planning ? Verdict::Accepted : Verdict::Rejected);
            const Plan plan = applyChanges(*kernel, kernel->sourcePlan, fit(*kernel, kernel->sourcePlan).changes);
            QCOMPARE(solve(*kernel, plan).verdict, Verdict::Accepted);
        }
    }
};

TILEPLAN_SUITE(NpuSharingTest)
#include "npu_sharing_test.moc"
