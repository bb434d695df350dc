#include <QTest>
#include <string>

#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

class TilelangOwnershipTest : public QObject {
    Q_OBJECT

private slots:
    void findsOwners_data();
    void findsOwners();
    void groupsTileAndHandle();
    void splitsVectorCores_data();
    void splitsVectorCores();
};

namespace {

/// "2: the loop on line 11", "no: ..." or "unknown: ..."
std::string describe(const Ownership& ownership) {
    const std::string head = !ownership.owned ? "unknown" : *ownership.owned ? std::to_string(ownership.stages) : "no";
    return head + ": " + ownership.reason.text();
}

void row(const char* name, const char* body, const char* expected) {
    QTest::newRow(name) << QString(body) << QString(expected);
}

}  // namespace

// Line 10 allocates `a` in UB; each body starts on line 11.
void TilelangOwnershipTest::findsOwners_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    const auto loop = [](const char* header, const char* expected) {
        QTest::newRow(header) << QString(header) + ":\n  T.copy(X[0, 0], a)\n  T.copy(a, Y[0, 0])" << QString(expected);
    };
    const char* const inNoLoop = "no: it is used in no loop that can own it";
    loop("for k in T.serial(4)", "1: the loop on line 11");
    loop("for k in range(n)", "1: the loop on line 11");
    loop("for k in range(4)", "1: the loop on line 11");
    loop("for k in T.Pipelined(4, num_stages=3)", "3: the loop on line 11");
    loop("for k in T.Pipelined(0, 4, 5)", "5: the loop on line 11");
    loop("for i, j in T.Persistent([4, n], 8, bx, num_stages=2)", "2: the loop on line 11");
    loop("for k in T.unroll(4)", "1: the loop on line 11");
    loop("while n > 0", "1: the loop on line 11");
    loop("for k in T.unroll(4, explicit=True)", inNoLoop);
    loop("for k in T.Parallel(4)", inNoLoop);
    loop("for k in T.vectorized(4)", inNoLoop);
    loop("for k in (0, 1)", inNoLoop);
    loop("if n > 0", inNoLoop);

    row("in a vector function", "with T.SimdVF():\n for k in T.serial(4):\n  a[k, 0] = 1", inNoLoop);
    row("in a task", "with T.Task():\n for k in T.serial(4):\n  a[k, 0] = 1", inNoLoop);
    row("the deepest loop",
        "for i in T.Pipelined(4, num_stages=4):\n for k in T.Pipelined(4, num_stages=2):\n  a[0, 0] = k",
        "2: the loop on line 12");
    row("rows in, whole out",
        "for i in T.Pipelined(4, num_stages=4):\n for k in T.serial(4):\n  a[k, 0] = k\n T.copy(a, Y[0, 0])",
        "4: the loop on line 11");
    row("two owners",
        "for k in T.Pipelined(4, num_stages=2):\n a[0, 0] = k\nfor k in T.Pipelined(4, num_stages=3):\n a[0, 0] = k",
        "3: the loops on lines 11 and 13");
    row("also outside", "for k in T.serial(4):\n a[0, 0] = k\nT.copy(a, Y[0, 0])",
        "no: line 13 uses it outside the loop on line 11");
    row("a fill outside", "with T.SimdVF():\n T.fill(a, 0)\nfor k in T.serial(4):\n a[0, 0] = k",
        "1: the loop on line 13");
    row("a running sum", "T.clear(a)\nfor k in T.serial(4):\n a[0, 0] += k",
        "no: line 13 reads it before the loop has written it");
    row("a sum that is cleared in an outer loop",
        "for i in T.serial(4):\n T.clear(a)\n for k in T.serial(4):\n  a[0, 0] += k", "1: the loop on line 11");
    row("written under a condition", "for k in T.serial(4):\n if k == 0:\n  a[0, 0] = k\n Y[k, 0] = a[0, 0]",
        "no: line 13 writes it only under a run-time condition, and line 14 reads it where that may not hold");
    row("read under the same condition",
        "for k in T.serial(4):\n if k < n:\n  a[0, 0] = k\n if k < n:\n  Y[k, 0] = a[0, 0]", "1: the loop on line 11");
    row("read under a narrower condition",
        "for k in T.serial(8):\n if k < 4:\n  a[0, 0] = k\n if k == 2 and n > 0:\n  Y[k, 0] = a[0, 0]",
        "1: the loop on line 11");
    row("read under a wider condition",
        "for k in T.serial(n):\n if k < 400:\n  a[0, 0] = k\n if k <= 400:\n  Y[k, 0] = a[0, 0]",
        "no: line 13 writes it only under a run-time condition, and line 15 reads it where that may not hold");
    row("written on both sides",
        "for k in T.serial(4):\n if k < n:\n  a[0, 0] = k\n else:\n  a[0, 0] = 0\n Y[k, 0] = a[0, 0]",
        "1: the loop on line 11");
    row("written under a test of sid", "for k in T.serial(4):\n if sid == 0:\n  a[0, 0] = k\n Y[k, 0] = a[0, 0]",
        "1: the loop on line 11");
    row("written in some pass of an inner loop",
        "for k in T.serial(4):\n for i in T.Parallel(4):\n  if i < n:\n   a[i, 0] = k\n Y[k, 0] = a[0, 0]",
        "1: the loop on line 11");
    row("written in the first unrolled pass",
        "for k in T.serial(4):\n for i in T.unroll(3, explicit=True):\n  if i > 0:\n   Y[k, 0] = a[0, 0]\n  a[0, 0] = "
        "k",
        "1: the loop on line 11");
    row("written in a later unrolled pass",
        "for k in T.serial(4):\n for i in T.unroll(3, explicit=True):\n  if i == 1:\n   a[0, 0] = k\n  Y[k, 0] = a[0, "
        "0]",
        "no: line 15 reads it before the loop has written it");
    row("a scheduler's loop",
        "tiles = T.AscendTileScheduler(block_m=16)\nwhile tiles.valid():\n m, rows = tiles.tile()\n T.copy(X[m, 0], "
        "a)\n tiles.next_block()",
        "1: the loop on line 12");
    row("stages go before text order",
        "for k in T.serial(4):\n with T.Stage(2):\n  Y[k, 0] = a[0, 0]\n with T.Stage(1):\n  a[0, 0] = k",
        "3: the loop on line 11");
    row("stages that read first",
        "for k in T.serial(4):\n with T.Stage(1):\n  a[0, 0] = k\n with T.Stage(0):\n  Y[k, 0] = a[0, 0]",
        "no: line 15 reads it before the loop has written it");
    row("vector loads and stores",
        "for k in T.serial(4):\n with T.SimdVF():\n  T.simd.vsts(a[0, 0], T.simd.vdup(0, 'int32'))\n  v = "
        "T.simd.vld(a[0, 0])",
        "1: the loop on line 11");
    row("a pointer's mask", "for k in T.serial(4):\n T.call_extern('f', T.access_ptr(a, 'rw'))",
        "no: line 12 reads it before the loop has written it");
    row("a reduction that adds", "for k in T.serial(4):\n T.reduce_sum(X, a, clear=False)",
        "no: line 12 reads it before the loop has written it");
    row("a cleared accumulator", "for k in T.serial(4):\n T.gemm(X, X, a, clear_accum=True)", "1: the loop on line 11");
    row("an accumulator that is cleared at run time", "for k in T.serial(4):\n T.gemm(X, X, a, clear_accum=k == 0)",
        "no: the gemm on line 12 reads it first, since its clear_accum is not the constant True");
    row("multi-buffered by hand",
        "T.annotate_manual_multi_buffer(a)\nfor k in T.serial(4, annotations={'multi_buffer_eligible': [a]}):\n a[0, "
        "0] = k",
        "no: it is multi-buffered by hand, with T.annotate_manual_multi_buffer");
    row("named by a loop",
        "for k in T.Pipelined(4, num_stages=2, annotations={'multi_buffer_eligible': [a]}):\n a[0, 0] += k",
        "2: the loop on line 11");
    row("an unknown operation first", "for k in T.serial(4):\n T.novelty(a)",
        "unknown: it is not known what line 12 does with it");
    row("an unknown function may hold the loop", "vendor.stream(X, a)",
        "unknown: it is not known what line 11 does with it");
    row("so may a macro of the library", "tilelang.ascend.algorithm.topk(a)",
        "unknown: it is not known what line 11 does with it");
    row("an unknown operation after a write", "for k in T.serial(4):\n a[0, 0] = k\n T.novelty(a)",
        "1: the loop on line 11");
    row("an unknown condition that matters",
        "for k in T.serial(4):\n if vendor.flag:\n  a[0, 0] = k\n Y[k, 0] = a[0, 0]",
        "unknown: that depends on a value that is not known");
    row("an unknown condition that does not",
        "for k in T.serial(4):\n a[0, 0] = k\n if vendor.flag:\n  Y[k, 0] = a[0, 0]", "1: the loop on line 11");
}

void TilelangOwnershipTest::findsOwners() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch("a = T.alloc_shared((16, 16), 'bfloat16')\n" + body.toStdString(), true);
    QCOMPARE(QString::fromStdString(describe(test::storageOf(*kernel, "a").ownership)), expected);
}

void TilelangOwnershipTest::groupsTileAndHandle() {
    const auto ownership = [](const std::string& code) {
        const auto kernel = test::readLaunch(
            "l1 = T.alloc_l1((16, 64), 'float8_e4m3fn')\nscales = T.alloc_l1((16, 1), 'uint16')\n"
            "tile = T.alloc_l0a((16, 64), 'float8_e4m3fn')\nsf = T.alloc_l0a_sf(tile)\n" +
            code);
        return QString::fromStdString(describe(test::storageOf(*kernel, "tile").ownership));
    };
    QCOMPARE(ownership("for k in T.serial(4):\n T.copy(scales, sf)\n T.copy(l1, tile)"), "1: the loop on line 14");
    QCOMPARE(ownership("T.copy(scales, sf)\nfor k in T.serial(4):\n T.copy(l1, tile)"),
             "no: line 14 uses its scale-factor handle outside the loop on line 15");
}

// Each expects where `a` and `b` live: Common, V0, V1 or Each AIV.
void TilelangOwnershipTest::splitsVectorCores_data() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
    row("sid in addresses", "T.copy(X[sid, 0], a)\nT.copy(X[sid, 0], b)", "CC");
    row("sid in a choice of value", "T.copy(X[1 if sid == 0 else 2, 0], a)\nb[0, 0] = 1", "CC");
    row("sid in a copy to L1", "T.copy(a, l1[sid, :, :])\nb[0, 0] = 1", "CC");
    row("a branch on another value", "if bx == 0:\n a[0, 0] = 1\nb[0, 0] = 1", "CC");
    row("a branch on sid", "if sid == 0:\n a[0, 0] = 1\nb[0, 0] = 1", "0E");
    row("both sides", "if sid:\n a[0, 0] = 1\nelse:\n b[0, 0] = 1", "10");
    row("through arithmetic",
        "odd = (sid + 1) % 2 == 0\nif odd and bx < n:\n a[0, 0] = 1\nif odd or bx < n:\n b[0, 0] = 1", "1E");
    row("through a variable", "v = T.alloc_var('int32')\nv = sid\nif v < n:\n a[0, 0] = 1\nb[0, 0] = 1", "EE");
    row("a loop bound", "for k in T.serial(sid + 4):\n a[0, 0] = 1\nb[0, 0] = 1", "EE");
    row("a value read from UB", "a[0, 0] = 1\nif a[0, 0] > 0:\n b[0, 0] = 1", "EE");
    row("a scalar store to SS", "ss[sid] = 1\na[0, 0] = 1\nb[0, 0] = 1", "EE");
    row("a value from UB in SS", "ss[0] = a[0, 0]\nb[0, 0] = 1", "EE");
    row("a copy to L1 from an address by sid", "T.copy(X[sid, 0], l1[0, :, :])\na[0, 0] = 1\nb[0, 0] = 1", "EE");
    row("a dual copy alone", "T.dual_copy(acc, a)\nb[0, 0] = 1", "CC");
    row("a dual copy's target stays common", "T.dual_copy(acc, a)\nif sid == 1:\n b[0, 0] = a[0, 0]", "C1");
    row("a plain copy from L0C", "T.copy(acc[:16, :], a, sub_blockid=1)\nb[0, 0] = 1", "1E");
}

void TilelangOwnershipTest::splitsVectorCores() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch(
        "a = T.alloc_shared((16, 16), 'float32')\nb = T.alloc_shared((16, 16), 'float32')\nss = T.alloc_ss(2)\n"
        "l1 = T.alloc_l1((2, 16, 16), 'float32')\nacc = T.alloc_l0c((32, 16), 'float32')\n" +
            body.toStdString(),
        true);
    QString found;
    for (const char* name : {"a", "b"}) {
        found += "C01E"[static_cast<int>(test::storageOf(*kernel, name).residence)];
    }
    QCOMPARE(found, expected);
}

TILEPLAN_SUITE(TilelangOwnershipTest)
#include "tilelang_ownership_test.moc"
