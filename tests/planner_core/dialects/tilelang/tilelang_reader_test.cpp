#include <QTest>
#include <string>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "tests/support/files.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

class TilelangReaderTest : public QObject {
    Q_OBJECT

private slots:
    void choosesLayouts_data();
    void choosesLayouts();
    void addsScratch_data();
    void addsScratch();
    void ordersAllocations();
    void reservesForSimt();
    void warnsOfHiddenL0Use();
    void judges_data();
    void judges();
    void findsPassConfigs_data();
    void findsPassConfigs();
    void readsTheExamples();
};

namespace {

void row(const char* name, const char* body, const char* expected) {
    QTest::newRow(name) << QString(body) << QString(expected);
}

void addColumns() {
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
}

QString sizeOf(const Storage& storage) {
    const std::optional<Bytes> bytes = bytesFor(storage, 1);
    return bytes ? QString::number(*bytes) : "?";
}

/// The verdict, then the codes of errors and doubts.
QString summaryOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    return QString::fromStdString(std::string(verdictName(outcome.verdict)) + " " + test::codesOf(outcome) + " " +
                                  test::codesOf(outcome, Severity::Doubt))
        .simplified();
}

}  // namespace

// Each expects the layout and the bytes of `a`. `l1`, `l0` and `ub` are 20 x 40 float8 tiles.
void TilelangReaderTest::choosesLayouts_data() {
    addColumns();
    row("filled from global memory", "a = l1\nT.copy(X[0, 0], a)", "major_k 2048");
    row("copied to L0", "a = l1\nT.copy(a[:, :], l0)", "major_k 2048");
    row("filled from L1", "a = l0\nT.copy(l1, a)", "major_k 2048");
    row("filled from UB alone", "a = l1\nT.copy(ub, a)", " 800");
    row("in UB", "a = ub\nT.copy(X[0, 0], a)", " 800");
    row("one axis", "a = T.alloc_l1(20, 'float32')\nT.copy(X[0, 0], a)", " 80");
    row("operand A", "a = l0\nT.gemm(a, X, Y)", "major_k 2048");
    row("transposed operand A", "a = l0\nT.copy(l1, a)\nT.gemm(a[:, :32], X, Y, True)", "major_mn 1536");
    row("operand B", "a = l1\nT.copy(X[0, 0], a)\nT.gemm(X, a, Y)", "major_mn 1536");
    row("transposed operand B", "a = l0\nT.gemm(X, B=a, C=Y, transpose_B=True)", "major_k 2048");
    row("A goes before B", "a = l0\nT.gemm(X, a, Y)\nT.gemm(a, X, Y)", "major_k 2048");
    row("block-scaled", "a = l0\nT.gemm_blockscaled(a, X, Y, X, X, True)", "major_mn 1536");
    row("scales of a gemm",
        "a = T.alloc_l1((20, 3), 'uint16')\nT.copy(X[0, 0], a)\nT.gemm_blockscaled(l1, l1, Y, X, a)", "sf 192");
    row("scales of a handle", "a = T.alloc_l1((20, 3), 'uint16')\nT.copy(X[0, 0], a)\nT.copy(a, T.alloc_l0a_sf(l0))",
        "sf 192");
    row("an accumulator", "a = T.alloc_l0c((16, 4), 'float32')", "l0c 1024");
    row("an accumulator without", "a = T.alloc_l0c((16, 4), 'float32', layout=False)", " 256");
    row("annotated", "a = l0\nT.annotate_layout({a: make_ascend_nz_layout(a)})\nT.gemm(X, a, Y)", "nz 2048");
    row("on a view", "a = T.alloc_l1(225, 'uint16')\nv = T.view(a, (15, 15), 'bfloat16')\nT.copy(X[0, 0], v)",
        "major_k 512");
    row("on a view by its data",
        "a = T.alloc_l1(225, 'uint16')\nT.copy(X[0, 0], T.Tensor((15, 15), 'bfloat16', a.data))", "major_k 512");
    row("on a view of a part",
        "a = T.alloc_l1(1024, 'uint16')\nT.copy(X[0, 0], T.Tensor((15, 15), 'bfloat16', a.data))", "major_k 2048");
    row("written by hand", "a = l1\nT.annotate_layout({a: T.Layout(a.shape, lambda i, j: (j, i))})", " ?");
    row("an unknown flag that matters", "a = l0\nT.gemm(a, X, Y, transpose_A=vendor.flag)", " ?");
    row("an unknown flag that does not", "a = T.alloc_l0a((32, 32), 'int8')\nT.gemm(a, X, Y, transpose_A=vendor.flag)",
        " 1024");
    row("slices by hand", "a = T.alloc_shared((3, 5), 'float32')\nT.annotate_manual_multi_buffer({a: 3})", " 96");
    row("the scope decides", "a = T.alloc_shared((20, 40), 'int8', scope='shared.l1')\nT.copy(X[0, 0], a)",
        "major_k 2048");
}

void TilelangReaderTest::choosesLayouts() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch(
        "l1, l0, ub = (make((20, 40), T.float8_e4m3fn) for make in (T.alloc_l1, T.alloc_l0a, T.alloc_shared))\n" +
        body.toStdString());
    const Storage& storage = test::storageOf(*kernel, body.startsWith("a = T.") ? "a" : body.mid(4, 2).toStdString());
    QCOMPARE(QString::fromStdString(storage.footprint.layout) + " " + sizeOf(storage), expected);
}

// Each expects the bytes of every hidden storage. `ub` and `l1` are 64 x 128 bfloat16, and `l1` has a layout.
void TilelangReaderTest::addsScratch_data() {
    addColumns();
    row("a copy", "T.copy(ub, l1)", "16640");
    row("each copy", "T.copy(ub, l1)\nT.copy(ub[:16, :], l1[16:32, :])", "16640 4352");
    row("a run-time slice", "for k in T.serial(4):\n T.copy(ub[k * 16:(k + 1) * 16, :], l1[k * 16, 0])", "4352");
    row("each unrolled pass", "for k in T.unroll(3, explicit=True):\n if k != 1:\n  T.copy(ub, l1)", "16640 16640");
    row("passes that are not known", "for k in T.unroll(vendor.n, explicit=True):\n T.copy(ub, l1)", "?");
    row("a dual copy", "T.dual_copy(ub[:32, :], l1)", "8448");
    row("in the target's dtype", "T.copy(T.alloc_shared((64, 128), 'float32'), l1)", "16640");
    row("rows of one block", "T.copy(T.alloc_shared((64, 16), 'bfloat16'), l1[:, :16])", "");
    row("rows of one block, converted", "T.copy(T.alloc_shared((64, 16), 'float32'), l1[:, :16])", "2080");
    row("in SIMT code", "with T.SimtVF(threads=32):\n T.copy(ub, l1)", "");
    row("to a target without layout", "T.copy(ub, T.alloc_l1((64, 128), 'bfloat16'))", "");
    row("from fractals", "T.annotate_layout({ub: make_ascend_compact_nz_layout(ub)})\nT.copy(ub, l1)", "");
    row("a reduction", "with T.SimtVF(threads=256):\n T.reduce_sum(ub, T.alloc_fragment(64, 'float32'), dim=1)",
        "1024");
    row("a reduction elsewhere", "with T.SimdVF():\n T.reduce_sum(ub, T.alloc_fragment(64, 'float32'), dim=1)", "");
}

void TilelangReaderTest::addsScratch() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch(
        "ub = T.alloc_shared((64, 128), 'bfloat16')\nl1 = T.alloc_l1((64, 128), 'bfloat16')\n"
        "T.annotate_layout({l1: make_ascend_major_k_layout(l1)})\n" +
        body.toStdString());
    QStringList sizes;
    for (const Storage& storage : kernel->storages) {
        if (storage.hidden) {
            sizes << sizeOf(storage);
        }
    }
    QCOMPARE(sizes.join(' '), expected);
}

void TilelangReaderTest::ordersAllocations() {
    const auto kernel = test::readLaunch(R"(
        first = T.alloc_shared((64, 128), "bfloat16")
        with T.SimdVF():
            inner = T.alloc_shared(8, "float32")
            register = T.alloc_local(8, "float32")
        l1 = T.alloc_l1((64, 128), "bfloat16")
        for k in T.Pipelined(4, num_stages=3):
            T.copy(first, l1)
            T.copy(l1, T.alloc_l0a((64, 128), "bfloat16"))
            if k > 0:
                late = T.alloc_shared(8, "float32")
    )");
    QCOMPARE(test::namesOf(*kernel), "first l1 alloc_l0a@17 late nz_scratch inner");
    QCOMPARE(test::storageOf(*kernel, "nz_scratch").ownership.stages, 3);
}

void TilelangReaderTest::reservesForSimt() {
    const auto kernel = test::readLaunch("@T.macro\ndef work():\n with T.SimtVF(threads=32):\n  pass\nwork()");
    QCOMPARE(kernel->pools.front().capacity, 221184);
    QCOMPARE(kernel->pools.front().reserved.front().claimant.text(), "`T.SimtVF` on line 12");
    QCOMPARE(test::readLaunch("if False:\n with T.SimtVF(threads=32):\n  pass")->pools.front().capacity, 253952);
}

void TilelangReaderTest::warnsOfHiddenL0Use() {
    const std::string gemm =
        "a = T.alloc_l1((128, 512), 'bfloat16')\nb = T.alloc_l1((64, 512), 'bfloat16')\n"
        "T.gemm(a, b, Y, transpose_B=True)\n";
    const auto alone = test::readLaunch(gemm);
    QVERIFY(alone->findings.empty());
    QCOMPARE(alone->pools[alone->findPool("L0A")].reserved.front().range.end, 65536);

    const auto kernel = test::readLaunch(gemm + "own = T.alloc_l0b((64, 512), 'bfloat16')\nT.copy(b, own)");
    QCOMPARE(kernel->findings.size(), 1U);
    const Diagnostic& warning = kernel->findings.front().diagnostic;
    QCOMPARE(warning.message.text(),
             "the gemm on line 12 stages its L1 operands through L0B [0x0, 0x8000), where it may overwrite own");
    QCOMPARE(summaryOf(*kernel), "accepted");
}

// `a` is in UB, and a loop owns it. `pin` and `count` annotate.
void TilelangReaderTest::judges_data() {
    addColumns();
    row("a count and a mode apart", "count({a: 2})\ncount({a: 'counter'})\npin({a: 0})", "accepted");
    row("two counts", "count({a: 2})\ncount({T.reshape(a, (4, 2)): 3})", "rejected conflicting-annotation");
    row("two modes", "count({a: 'auto'})\ncount({a: (2, 'counter')})", "rejected conflicting-annotation");
    row("an unknown mode", "count({a: (2, 'ring')})", "rejected invalid-version");
    row("a float count", "count({a: 2.0})", "rejected invalid-version");
    row("a list for a pair", "count({a: [2, 'auto']})", "rejected invalid-version");
    row("a run-time count", "count({a: n})", "rejected invalid-version");
    row("a float offset", "count({a: 1})\npin({a: 64 / 2})", "rejected invalid-offset");
    row("a run-time offset", "count({a: 1})\npin({a: bx * 32})", "rejected invalid-offset");
    row("a huge offset", "count({a: 1})\npin({a: 1 << 70})", "rejected over-capacity");
    row("a fragment", "f = T.alloc_fragment(8, 'float32')\npin({f: 0})", "rejected unsupported-scope");
    row("static shared memory", "f = T.alloc_shared(8, 'float32', scope='shared')\npin({f: 0})",
        "rejected unsupported-scope");
    row("a tensor", "pin({X: 0})", "rejected unsupported-scope");
    row("a layout that refuses",
        "b = T.alloc_l1((16, 24), 'int8')\nT.annotate_layout({b: make_ascend_major_k_layout(b, k_align=64)})",
        "rejected invalid-layout");

    const char* const undecided = "undecided unknown-value";
    row("an unknown offset", "count({a: 1})\npin({a: vendor.base})", undecided);
    row("an unknown count", "count({a: vendor.stages})\npin({a: 0})", undecided);
    row("an unknown map of counts", "count(vendor.counts)\npin({a: 0})", undecided);
    row("an unknown map of pins", "pin(vendor.pins)", undecided);
    row("a pin under an unknown condition", "if vendor.flag:\n pin({a: 1})", undecided);
    row("a buffer under an unknown condition", "if vendor.flag:\n b = T.alloc_shared(8, 'int8')\n b[0] = 1", undecided);
    row("SIMT under an unknown condition", "count({a: 1})\npin({a: 0})\nif vendor.flag:\n with T.SimtVF():\n  pass",
        undecided);
    row("unknown stages beside a pin",
        "count({a: 1})\npin({a: 0})\nb = T.alloc_shared(8, 'int8')\n"
        "for k in T.Pipelined(4, num_stages=vendor.stages):\n b[0] = 1",
        undecided);
    row("an unknown call with a buffer", "r = vendor.finish(a)", undecided);
    row("an unknown statement", "vendor.prologue()", undecided);
    row("an unknown that is used as a buffer", "T.copy(a, vendor.make_tile())", undecided);
    row("an unknown allocator", "b = T.alloc_novelty(8, 'int8')", undecided);
    row("an error beside an unknown", "vendor.prologue()\npin({a: 0})", "rejected missing-version-count unknown-value");

    row("an unknown number", "count({a: 2})\npin({a: 0})\nY[vendor.row, 0] = vendor.scale", "accepted");
    row("an unknown loop bound", "count({a: 2})\npin({a: 0})\nfor i in T.serial(vendor.rows):\n a[0] = i", "accepted");
    row("an unknown condition around other code", "count({a: 2})\npin({a: 0})\nif vendor.flag:\n Y[0, 0] = 1",
        "accepted");
    row("an unknown operation of the language", "count({a: 1})\npin({a: 0})\nT.novelty(a)", "accepted");
    row("logging", "import logging\nlogging.getLogger().info('a is %s', a)", "accepted");
}

void TilelangReaderTest::judges() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readLaunch(
        "pin, count = T.annotate_buffer_offsets, T.annotate_buffer_versions\na = T.alloc_shared(8, 'float32')\n"
        "for k in T.serial(4):\n a[0] = k\n" +
        body.toStdString());
    QCOMPARE(summaryOf(*kernel), expected);
}

// Each is what follows a factory `make` with a pin.
void TilelangReaderTest::findsPassConfigs_data() {
    addColumns();
    const char* const refused = "rejected needs-auto-schedule";
    row("none", "tilelang.compile(make())", "accepted");
    row("on", "tilelang.compile(make(), pass_configs={'tl.enable_auto_schedule': True})", "accepted");
    row("at the top level", "tilelang.compile(make(), pass_configs={'tl.enable_auto_schedule': False})", refused);
    row("in a test", "def test_it():\n tilelang.compile(make(), pass_configs=OFF)", refused);
    row("on a wrapper", "@tilelang.jit(pass_configs=OFF)\ndef wrapper():\n return make()\nwrapper()", refused);
    row("of a later call", "tilelang.compile(make())\ntilelang.compile(make(), pass_configs=OFF)", "accepted");
    row("unknown", "import vendor\ntilelang.compile(make(), pass_configs=vendor.CONFIGS)", "undecided unknown-value");
}

void TilelangReaderTest::findsPassConfigs() {
    QFETCH(QString, body);
    QFETCH(QString, expected);
    const auto kernel = test::readSnippet(R"(OFF = {tilelang.PassConfigKey.TL_ENABLE_AUTO_SCHEDULE.value: False}
def make():
    @T.prim_func
    def main():
        with T.Kernel(1):
            a = T.alloc_shared(8, "float32")
            T.annotate_buffer_versions({a: 1})
            T.annotate_buffer_offsets({a: 0})
            a[0] = 1
    return main
)" + body.toStdString());
    QCOMPARE(summaryOf(*kernel), expected);
}

void TilelangReaderTest::readsTheExamples() {
    const auto read = [](const std::string& name) {
        return readKernel(*openProgram(loadSource(test::repositoryPath("resources/examples/" + name))), {});
    };
    const auto attention = read("attention.py");
    QCOMPARE(summaryOf(*attention), "accepted");
    QVERIFY(std::ranges::none_of(solve(*attention, attention->sourcePlan).pools,
                                 [](const PoolOutcome& pool) { return pool.blocks.empty(); }));
    QCOMPARE(test::storageOf(*attention, "table").residence, Residence::V0);
    QCOMPARE(test::storageOf(*attention, "fill").residence, Residence::V1);

    const auto matmul = read("fp4_matmul.py");
    QCOMPARE(summaryOf(*matmul), "accepted");
    QCOMPARE(test::storageOf(*matmul, "w_l0").footprint.padding.text(), "72 rows pad to 80");
    QCOMPARE(test::storageOf(*matmul, "w_l0").scale.handle, matmul->findStorage("w_sf"));

    QCOMPARE(summaryOf(*read("rejected_plan.py")), "rejected over-capacity overlap");
}

TILEPLAN_SUITE(TilelangReaderTest)
#include "tilelang_reader_test.moc"
