#include <QTest>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

/// The layout, and then the codes of the errors and the doubts.
std::string resultOf(const std::string& text, const std::string& target, const Defines& defines) {
    ScratchKernel source(text);
    source.request = {.defines = defines, .target = target};
    const Kernel& kernel = source.read();
    std::string result = layoutOf(kernel);
    for (const Diagnostic& problem : solve(kernel, kernel.sourcePlan).diagnostics) {
        if (problem.severity == Severity::Error || problem.severity == Severity::Doubt) {
            result += fmt::format("; {}", entryOf(problem.code).name);
        }
    }
    return result;
}

void row(const char* name, const char* body, const char* expected, const char* target = "dav-2201",
         const char* before = "") {
    QTest::newRow(name) << QString::fromStdString(kernelWith(std::string("TPipe p; ") + body, before))
                        << QString(target) << QString(expected);
}

}  // namespace

/// What the vendor's build and run-time library do for the kernels of operators.
class AscendCBuildTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
    }

    void aKernel_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("expected");
        row("a pool in its memory",
            "TBufPool<TPosition::VECCALC> a; TBuf<> b; p.InitBufPool(a, 1024); a.InitBuffer(b, 1024);", "b UB 0+1024");
        row("a buffer past its pool",
            "TBufPool<TPosition::VECCALC> a; TBuf<> b; p.InitBufPool(a, 1024); a.InitBuffer(b, 1056);",
            "b UB 0+1056; over-capacity");
        row("a pool past the top", "TBufPool<TPosition::VECCALC> a; p.InitBufPool(a, 200 * 1024);", "; over-capacity");
        row("a pool past the one it shares",
            "TBufPool<TPosition::VECCALC> a, b; p.InitBufPool(a, 64); p.InitBufPool(b, 96, a);", "; over-capacity");
        row("a part past its buffer", "TBuf<> b; p.InitBuffer(b, 64); b.GetWithOffset<float>(16, 32);",
            "b UB 0+64; over-capacity");
        row("room for scratch",
            "TBuf<> b; p.InitBuffer(b, 64); LocalTensor<half> t; PopStackBuffer<half, TPosition::LCM>(t);",
            "b UB 0+64");
        row("no room for scratch",
            "TBuf<> b; p.InitBuffer(b, 196608); LocalTensor<half> t; PopStackBuffer<half, TPosition::LCM>(t);",
            "b UB 0+196608; over-capacity");
        row("TSCM meets a queue",
            "TQue<TPosition::A1, 1> a; TSCM<TPosition::VECIN> s; p.InitBuffer(a, 1, 400 * 1024); p.InitBuffer(s, 1, "
            "200 * 1024);",
            "a L1 0+409600, s L1 319360+204800; over-capacity; possible-overlap");
        row("28 mutex ids", "TQue<TPosition::VECIN, 1> a; p.InitBuffer(a, 28, 32);", "a UB 0+896", "dav-3510");
        row("29 mutex ids", "TQue<TPosition::VECIN, 1> a; p.InitBuffer(a, 29, 32);", "a UB 0+928; too-many-slots",
            "dav-3510");
        row("a chip with more UB", "TBuf<> b; p.InitBuffer(b, 200 * 1024);", "b UB 0+204800", "dav-2002");
        row("a chip with less UB", "TBuf<> b; p.InitBuffer(b, 129 * 1024);", "b UB 0+132096; over-capacity",
            "dav-3003");
        const std::string aboveTotal = "TBuf<> b; p.InitBuffer(b, TOTAL_UB_SIZE + 2048);";
        row("UB above TOTAL_UB_SIZE", aboveTotal.c_str(), "b UB 0+122880", "dav-3003");
        row("the same, with a count", (aboveTotal + "Duplicate(b.Get<half>(), half(0), 16);").c_str(), "b UB 0+122880",
            "dav-3003");
        row("the same, with a mask", (aboveTotal + "Duplicate(b.Get<half>(), half(0), 16, 2, 1, 8);").c_str(),
            "b UB 0+122880; reserved-region", "dav-3003");
        row("the chip that the file names", "TBuf<> b; p.InitBuffer(b, 129 * 1024);", "b UB 0+132096; over-capacity",
            "", "// --npu-arch=dav-3113");
        row("a chip with less L0A", "TBuf<TPosition::A2> b; p.InitBuffer(b, 33 * 1024);",
            "b L0A 0+33792; over-capacity", "dav-3113");
        row("C1 is UB on an older chip", "TBuf<TPosition::C1> b; p.InitBuffer(b, 64);", "b UB 0+64", "dav-1001");
        row("the worst core", "TBuf<> b; p.InitBuffer(b, GetBlockIdx() == 3 ? 640 : 64);", "b UB 0+640");
        row("the common helpers", "TBuf<> b; p.InitBuffer(b, Ops::Base::CeilAlign(65, 32));", "b UB 0+96", "dav-2201",
            "#include \"op_kernel/math_util.h\"");
        row("a list of processors", "TBuf<> b; p.InitBuffer(b, f());", "b UB 0+96", "dav-2201",
            "__forceinline__ [host, aicore] int f() { return 96; }");
    }

    void aKernel() {
        QFETCH(const QString, text);
        QFETCH(const QString, target);
        QTEST(QString::fromStdString(resultOf(text.toStdString(), target.toStdString(), {})), "expected");
    }

    void aBranchOnATypeOfTheBuildIsNotGuessed() {
        const std::string text =
            kernelWith("TPipe p; TBuf<> b; p.InitBuffer(b, std::is_same_v<DTYPE_X, float> ? 128 : 64);");
        QCOMPARE(resultOf(text, "", {{"DTYPE_X", "float"}}).c_str(), "b UB 0+128");
        QCOMPARE(resultOf(text, "", {}).c_str(), "b UB 0+?; unknown-value");
    }

    void theTilingDataMayBePassedByPointer() {
        const std::string text = kernelWith(
            "REGISTER_TILING_DEFAULT(Data); GET_TILING_DATA(data, gm); init(&data);",
            "struct Data { int n; }; void init(const Data* d) { TPipe p; TBuf<> b; p.InitBuffer(b, d->n); }");
        QCOMPARE(resultOf(text, "", {{"data.n", "64"}}).c_str(), "b UB 0+64");
    }

    void aVeryLongKernelIsSizedButNotAccepted() {
        const std::string text = kernelWith("TPipe p; TBuf<> b; p.InitBuffer(b, 64); f5();",
                                            "int g; void f0() { g = 1; g = 2; g = 3; g = 4; }\n#define TEN(f) f(); "
                                            "f(); f(); f(); f(); f(); f(); f(); f(); f();\n"
                                            "void f1() { TEN(f0) } void f2() { TEN(f1) } void f3() { TEN(f2) } void "
                                            "f4() { TEN(f3) } void f5() { TEN(f4) }");
        QCOMPARE(resultOf(text, "", {}).c_str(), "b UB 0+64; unread-code");
    }
};

TILEPLAN_SUITE(AscendCBuildTest)
#include "ascend_c_build_test.moc"
