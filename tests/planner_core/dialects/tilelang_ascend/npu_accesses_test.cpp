#include <QTest>

#include <fmt/format.h>

#include "planner_core/analysis/runs.h"
#include "planner_core/placement/outcome.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

constexpr const char* kCubeTiles =
    "l1 = T.alloc_L1((2, 64, 128), 'float16')\nl0 = T.alloc_L0A((2, 64, 32), 'float16')\n";

/// The accesses of the kernel's last step in its last pass: "a 0-64 V", "~" if not exact, and "/length/stride".
QString lastAccesses(const Kernel& kernel) {
    const Runs runs(kernel);
    const Run& run = runs.all.front();
    QStringList all;
    for (const Visit& visit : run.visits) {
        if (visit.event == run.visits.back().event) {
            const Access& access = kernel.trace->steps[run.events[visit.event].step].accesses[visit.access];
            const Storage& storage = kernel.storages[access.storage];
            const Reach& reach = visit.reach;
            all << QString::fromStdString(fmt::format(
                "{} {}{}-{}{} {}", storage.name, visit.isExact ? "" : "~", reach.span.begin,
                visit.isExact ? reach.span.end : std::min(reach.span.end, *bytesFor(storage, storage.ownership.stages)),
                reach.stride > 0 ? fmt::format("/{}/{}", reach.length, reach.stride) : "", pipeName(access.pipe)));
        }
    }
    return all.join(", ");
}

/// The codes of all problems but warnings.
QString graveCodes(const Kernel& kernel) {
    QStringList codes;
    for (const Diagnostic& problem : solve(kernel, kernel.sourcePlan).diagnostics) {
        if (problem.severity == Severity::Error || problem.severity == Severity::Doubt) {
            codes << QString::fromStdString(std::string(entryOf(problem.code).name));
        }
    }
    codes.removeDuplicates();
    return codes.join(" ");
}

}  // namespace

class NpuAccessesTest : public QObject {
    Q_OBJECT

private slots:
    void burstsAreThoseOfGeneratedCode_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("accesses");
        const auto row = [](const char* name, const QString& body, const char* accesses) {
            QTest::newRow(name) << body << accesses;
        };
        const QString cube = kCubeTiles;
        row("slot", "a = ub(2, 64)\nfor i in T.serial(2):\n    T.copy(G[0, 0:64], a[i % 2, 0])", "a 256-512 MTE2");
        row("padded rows in", "a = ub(16, 3)\nT.copy(G[0, 0], a)", "a 0-512 MTE2");
        row("padded rows out", "a = ub(16, 3)\nT.copy(a, G[0, 0])", "a 0-492/12/32 MTE3");
        row("padded rows, flat", "a = ub(16, 3)\nT.tile.fill(a, 0)", "a 0-192 V");
        row("longer source", "a = ub(128)\nT.copy(G[0, 0:64], a[0:32])", "a 0-256 MTE2");
        row("window within UB", "a = ub(4, 64)\nb = ub(4, 16)\nT.copy(a[:, 16:32], b)", "a 64-896/64/256 V, b 0-256 V");
        row("count", "a = ub(64)\nb = ub(64)\nT.tile.cast(b, a, 'CAST_NONE', 16)", "a 0-64 V, b 0-64 V");
        row("unknown count", "a = ub(2, 64)\nT.tile.round(a[0, :], a[1, :], n)",
            "a ~256-512 V, a ~0-256 V, tmp_ub ~0-256 V");
        row("scalar by its first index", "a = ub(64)\ns = ub(8, 8)\nT.tile.mul(a, a, s[5, 1])",
            "a 0-256 V, s 20-24 S, a 0-256 V");
        row("unknown index in a slot", "a = ub(2, 64)\nT.tile.fill(a[1, I[0] : I[0] + 8], 0)", "a ~256-512 V");
        row("vectorised row", "a = ub(2, 64)\ns = ub(8)\nfor j in T.Parallel(32):\n    a[1, j + 8] = a[0, j] * s[2]",
            "a 0-128 V, s 8-12 S, a 288-416 V");
        row("cast view",
            "a = ub(64)\nh = T.alloc_ub((128,), 'float16')\nT.reinterpretcast(h, a, 'half')\n"
            "T.tile.fill(h[64:128], 0)",
            "a 128-256 V");
        row("slot of L1", cube + "T.copy(G[0, 0], l1[1, :, :])", "l1 16384-32768 MTE2");
        row("rows of L1", cube + "T.copy(G[0:16, 0:128], l1[1, 16:32, :])", "l1 16896-31744/512/2048 MTE2");
        row("strips of L1", cube + "T.copy(l1[1, 0, 32], l0[1, :, :])", "l1 20480-24576 MTE1, l0 4096-8192 MTE1");
        row("version",
            "a = ub(64)\nb = ub(64)\nfor i in T.Pipelined(2, num_stages=2):\n    T.copy(G[i, 0:64], a)\n"
            "    T.tile.exp(b, a)",
            "a 256-512 V, b 0-256 V");
    }

    void burstsAreThoseOfGeneratedCode() {
        QFETCH(QString, body);
        QTEST(lastAccesses(*test::readNpu(body.toStdString())), "accesses");
    }

    void eachVectorCoreTouchesItsHalf() {
        QCOMPARE(lastAccesses(*test::readNpu("a = ub(8, 64)\nT.tile.exp(a, a)", {.divided = true})),
                 "a 0-1024 V, a 0-1024 V");
        QCOMPARE(graveCodes(*test::readNpu("a = ub(8, 64)\nfor i in T.serial(8):\n    T.copy(G[i, 0:64], a[i, :])",
                                           {.divided = true})),
                 "");
    }

    void callsHoldWaits() {
        const auto ordersOf = [](const char* body) { return test::readNpu(body)->trace->steps.back().ordersBefore; };
        QCOMPARE(ordersOf("a = ub(64)\nT.tile.add(a, a, a[0])"), (std::vector<PipeOrder>{{Pipe::All, Pipe::All}}));
        QVERIFY(ordersOf("a = ub(64)\nT.tile.add(a, a, 1.0)").empty());
        QCOMPARE(ordersOf("a = ub(64)\nT.copy(G[0, 0:32], a)").back(), PipeOrder(Pipe::Vector, Pipe::Mte2));
        QVERIFY(ordersOf("a = ub(64)\nT.copy(G[0, 0:n], a)").empty());
    }

    void badAccessesAreRejected_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("codes");
        const auto row = [](const char* name, const QString& body, const char* codes) {
            QTest::newRow(name) << "a = ub(4, 64)\nv = ub(64)\n" + body << codes;
        };
        const char* outside = "slice-out-of-bounds";
        row("past the end", "T.copy(G[0, 0:64], v[32:96])", outside);
        row("up to the end", "T.copy(G[0, 0:32], v[32:64])", "");
        row("last pass", "for i in T.serial(5):\n    T.tile.fill(a[i, :], 0)", outside);
        row("last of many passes", "for i in T.serial(4097):\n    T.tile.fill(a[i // 1024, :], 0)", outside);
        row("before the start", "for i in T.serial(4):\n    T.tile.fill(a[i - 1, :], 0)", outside);
        row("guarded pass", "for i in T.serial(5):\n    if i < 4:\n        T.tile.fill(a[i, :], 0)", "");
        row("guarded by an unknown", "for i in T.serial(5):\n    if i < n:\n        T.tile.fill(a[i, :], 0)", "");
        row("unknown count", "for i in T.serial(n):\n    T.tile.fill(a[i, :], 0)", "");
        row("slots of an unknown count", "for i in T.serial(n):\n    T.tile.fill(a[i % 5, :], 0)", outside);
        row("whenever it runs", "if n > 3:\n    T.tile.fill(a[4, :], 0)", outside);
        row("one core", "T.tile.fill(a[vid * 4, :], 0)", outside);
        row("element", "for i in T.serial(64):\n    v[i] = v[i + 1]", outside);
        row("element that is skipped", "for i in T.serial(64):\n    v[i] = T.if_then_else(i < 63, v[i + 1], 0)", "");
        row("short operand", "T.tile.add(a, a, v)", outside);
        row("count", "T.tile.cast(v, a, 'CAST_NONE', 256)", outside);
        row("vectorised loop", "for j in T.Parallel(128):\n    v[j] = v[j] + 1", outside);
        row("column by rows", "c = ub(24, 1)\nT.copy(G[0, 0], c)", outside);
        row("column as a row", "c = ub(24, 1)\nT.copy(G[0, 0:24], c)", "");
        row("store that the tensor ends",
            "w = ub(256)\nfor i in T.serial(3):\n"
            "    T.copy(w[i * 96 : i * 96 + 96], G[0, i * 96 : i * 96 + 96])",
            "");
        row("slot of L1", QString(kCubeTiles) + "for k in T.serial(3):\n    T.copy(l1[k, 0, 0], l0[0, :, :])", outside);

        row("misaligned", "T.copy(G[0, 0:8], v[3:11])", "misaligned-slice");
        row("second pass", "for i in T.serial(2):\n    T.tile.fill(v[i * 4 : i * 4 + 4], 0)", "misaligned-slice");
        row("any unknown", "T.tile.fill(v[n * 8 + 3 : n * 8 + 11], 0)", "misaligned-slice");
        row("some unknowns", "T.tile.fill(v[n : n + 8], 0)", "");
        row("row of padded rows", "p = ub(16, 3)\nT.copy(G[0, 0:3], p[1, :])", "misaligned-slice");
        row("scalar", "T.tile.mul(a, a, v[3])", "");

        row("window", "T.tile.exp(a[:, 32:], a[:, 32:])", "non-contiguous-slice");
        row("window of a load", "T.copy(G[0:4, 0:32], a[:, 32:])", "non-contiguous-slice");
        row("window of a vectorised loop", "for i, j in T.Parallel(4, 32):\n    a[i, j] = a[i, j] + 1",
            "non-contiguous-slice");
        row("window that passes through", "T.copy(G[0, 0], a[:, 0:32])\nT.copy(a[:, 0:32], G[9, 0])", "");
        row("window of one row", "T.tile.exp(a[1:2, 32:], a[1:2, 32:])", "");
        row("whole rows", "T.tile.exp(a[1:3, :], a[1:3, :])", "");

        row("silu in place", "T.tile.silu(v, v)", "live-overlap");
        row("silu between slots", "for i in T.serial(4):\n    T.tile.silu(a[i % 2, :], a[(i + 1) % 2, :])", "");
        row("sigmoid in place", "T.tile.sigmoid(v, v)", "");
    }

    void badAccessesAreRejected() {
        QFETCH(QString, body);
        QTEST(graveCodes(*test::readNpu(body.toStdString())), "codes");
    }

    void aProblemGivesTheBytesAndTheLine() {
        const auto kernel = test::readNpu("v = ub(64)\nT.copy(G[0, 0:64], v[32:96])");
        const Diagnostic problem = solve(*kernel, kernel->sourcePlan).diagnostics.at(0);
        QCOMPARE(problem.message.text(), "T.copy writes [0x80, 0x180) of v, which ends 128 B past its 256 B");
        QCOMPARE(problem.where.line, 12);
    }

    void aWindowMayDoNoHarm() {
        for (const char* body :
             {"a = ub(4, 64)\nT.tile.fill(a[:, 0:n], 0)",
              "a = ub(4, 64)\nT.copy(G[0, 0], a[:, 0:32])\nT.tile.exp(a, a)\nT.copy(a[:, 0:32], G[9, 0])"}) {
            const auto kernel = test::readNpu(body);
            QCOMPARE(graveCodes(*kernel), "non-contiguous-slice");
            QCOMPARE(solve(*kernel, kernel->sourcePlan).verdict, Verdict::Undecided);
        }
    }

    void ptoTakesWindows() {
        QCOMPARE(graveCodes(*test::readNpu("a = ub(4, 64)\nT.tile.exp(a[:, 32:], a[:, 32:])", {.pto = true})), "");
    }
};

TILEPLAN_SUITE(NpuAccessesTest)
#include "npu_accesses_test.moc"
