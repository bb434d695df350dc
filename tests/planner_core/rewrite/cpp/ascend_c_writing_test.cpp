#include <QTest>
#include <algorithm>
#include <random>

#include "planner_core/dialects/ascend_c/dialect.h"
#include "planner_core/placement/change.h"
#include "planner_core/project/design.h"
#include "planner_core/project/write_back.h"
#include "planner_core/rewrite/cpp/shifting.h"
#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/command.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

class AscendCWritingTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void shiftsExpressions_data();
    void shiftsExpressions();
    void writesAddresses_data();
    void writesAddresses();
    void writesAnySeriesOfDrags();
    void saysWhatCannotMove();
    void exportsCodeThatReadsBack();
    void exportsADesign();
};

namespace {

Plan pinned(const Kernel& kernel, const Plan& plan, std::string_view name, Bytes offset) {
    return applyChanges(kernel, plan, {{Change::Kind::Pin, kernel.findStorage(name), offset}});
}

std::string exported(const Kernel& kernel) {
    return ascendCDialect().code(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan), {});
}

const std::string kChain =
    "constexpr uint32_t A = 0; constexpr uint32_t B = A + 32 * sizeof(half); constexpr uint32_t C = B + 64;"
    "LocalTensor<half> a(TPosition::VECIN, A, 32), b(TPosition::VECIN, B, 32), c(TPosition::VECIN, C, 32);";

}  // namespace

void AscendCWritingTest::init() {
    if (!builtWithClang() && !contains(QTest::currentTestFunction(), "shiftsExpressions")) {
        QSKIP("this build has no Clang, and does not read Ascend C");
    }
}

void AscendCWritingTest::shiftsExpressions_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<int>("distance");
    QTest::addColumn<QString>("after");
    const auto add = [](const char* before, int distance, const char* after) {
        QTest::newRow(before) << before << distance << after;
    };
    add("0", 64, "64");
    add("0x00c0u", 32, "0x00e0u");
    add("32 * 1024", 2048, "34 * 1024");
    add("16 * 1024", 32, "16 * 1024 + 32");
    add("2 * 1024", -2048, "0");
    add("A + 64", -64, "A");
    add("A + 32", -64, "A - 32");
    add("A - 32", 96, "A + 64");
    add("A * 2", 32, "A * 2 + 32");
    add("A / 2 * 16", 32, "A / 2 * 16 + 32");
    add("A << 1 + 2", 32, "(A << 1 + 2) + 32");
    add("big ? 64 : 0", -32, "(big ? 64 : 0) - 32");
    add("Align<32>(A)", 32, "Align<32>(A) + 32");
}

void AscendCWritingTest::shiftsExpressions() {
    QFETCH(QString, before);
    QFETCH(int, distance);
    QFETCH(QString, after);
    QCOMPARE(QString::fromStdString(ascend_c::shiftedExpression(before.toStdString(), distance)), after);
}

void AscendCWritingTest::writesAddresses_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("layout");
    QTest::addColumn<QString>("from");
    QTest::addColumn<QString>("to");
    // Each row drops b at 1024.
    const auto add = [](const char* name, const std::string& text, const char* layout, const char* from,
                        const char* to) {
        QTest::newRow(name) << QString::fromStdString(text) << layout << from << to;
    };
    add("a chain", kernelWith(kChain), "a UB 0+64, b UB 1024+64, c UB 1088+64", "sizeof(half);", "sizeof(half) + 960;");
    add("a literal", kernelWith("LocalTensor<half> b(TPosition::A1, 0x20 /* é */, 16);"), "b L1 1024+32", "0x20",
        "0x400");
    add("one constant in two pools",
        kernelWith("LocalTensor<half> b(TPosition::A2, HALF, 256), c(TPosition::B2, 2 * HALF, 256);",
                   "const int HALF = 512;"),
        "b L0A 1024+512, c L0B 2048+512", "= 512", "= 1024");
    add("a constant that is also a size",
        kernelWith("LocalTensor<uint8_t> b(TPosition::A1, S, 32); Duplicate(b, 0, S);", "const int S = 64;"),
        "b L1 1024+32", "A1, S", "A1, S + 960");
    add("a constant that code for another target uses",
        kernelWith("LocalTensor<uint8_t> b(TPosition::A1, S, 32);\n#if 0\nDuplicate(b, 0, S);\n#endif",
                   "const int S = 64;"),
        "b L1 1024+32", "A1, S", "A1, S + 960");
    add("a constant that is rounded",
        kernelWith("LocalTensor<uint8_t> b(TPosition::A1, S, 32), c(TPosition::A1, (S + 511) / 512 * 512, 32);",
                   "const int S = 64;"),
        "b L1 1024+32, c L1 512+32", "A1, S", "A1, S + 960");
    add("the second at one constant",
        kernelWith("LocalTensor<half> a(TPosition::A2, AT, 256), b(TPosition::B2, AT, 256);", "const int AT = 512;"),
        "a L0A 512+512, b L0B 1024+512", "B2, AT", "B2, AT + 512");
    add("a macro", kernelWith("LocalTensor<half> b(TPosition::A1, AT, 16);", "#define AT 64"), "b L1 1024+32", "A1, AT",
        "A1, AT + 960");
    add("a helper",
        kernelWith("auto a = at(0); auto b = at(32);",
                   "auto at(uint32_t address) { return LocalTensor<half>(TPosition::A1, address, 16); }"),
        "a L1 0+32, b L1 1024+32", "at(32)", "at(1024)");
    add("a member",
        kernelWith("Op op; op.run();",
                   "struct Op { void run() { LocalTensor<half> b(TPosition::A1, at, 16); } uint32_t at = 96; };"),
        "b L1 1024+32", "= 96", "= 1024");
    add("a running offset",
        kernelWith("uint32_t at = 96; LocalTensor<half> b(TPosition::A1, at, 16); at += 32; LocalTensor<half> "
                   "c(TPosition::A1, at, 16);"),
        "b L1 1024+32, c L1 1056+32", "= 96", "= 1024");
    add("a loop", kernelWith("for (int i = 0; i < 2; ++i) { LocalTensor<half> b(TPosition::A1, i * 32, 16); }"),
        "b L1 1024+32, b#2 L1 1056+32", "i * 32", "i * 32 + 1024");
    add("declared twice",
        kernelWith("{ LocalTensor<half> b(TPosition::A1, 96, 16); } LocalTensor<half> b(TPosition::A1, 96, 16);"),
        "b L1 1024+32", "96", "1024");
    add("a constant in a header", kernelWith("LocalTensor<half> b(TPosition::A1, kAt, 16);", "#include \"at.h\""),
        "b L1 1024+32", "kAt", "kAt + 992");
}

void AscendCWritingTest::writesAddresses() {
    QFETCH(QString, text);
    QFETCH(QString, layout);
    QFETCH(QString, from);
    QFETCH(QString, to);
    ScratchKernel source(text.toStdString());
    source.folder.write("at.h", "constexpr int kAt = 32;");
    const Kernel& kernel = source.read();
    QVERIFY(source.program->rewrite(kernel, kernel.sourcePlan, {}).edits.empty());
    const Plan plan = pinned(kernel, kernel.sourcePlan, "b", 1024);
    QCOMPARE(QString::fromStdString(layoutOf(kernel, plan)), layout);
    const PreparedWrite write = prepareWrite(*source.program, {}, kernel, plan, {});
    QCOMPARE(join(write.obstacles, "; "), "");
    QCOMPARE(QString::fromStdString(write.after.text), text.replace(from, to));
}

void AscendCWritingTest::writesAnySeriesOfDrags() {
    ScratchKernel source(
        kernelWith(kChain + "LocalTensor<float> d(TPosition::VECIN, B, 16), e(TPosition::A1, 2 * C + 32, 16);"));
    const Kernel& kernel = source.read();
    const Rewrite chained = source.program->rewrite(kernel, pinned(kernel, kernel.sourcePlan, "c", 1024), {});
    QCOMPARE(join(chained.notes, "; "), "changing `B + 64` moves c in UB and e in L1 together");
    std::mt19937 random(7);
    for (int round = 0; round < 20; ++round) {
        // Followers are not kept together, as in a plan that outlives a reload.
        Plan plan = kernel.sourcePlan;
        for (Choice& choice : plan.choices) {
            choice.offset = random() % 2 == 0 ? choice.offset : Bytes{32} * static_cast<Bytes>(random() % 100);
        }
        const Rewrite rewrite = source.program->rewrite(kernel, plan, {});
        QCOMPARE(join(rewrite.obstacles, "; "), "");
        ScratchKernel written(applyTextEdits(source.file, rewrite.edits).text);
        QCOMPARE(layoutOf(written.read()), layoutOf(kernel, plan));
    }
}

void AscendCWritingTest::saysWhatCannotMove() {
    ScratchKernel source(
        kernelWith("TPipe p; TBuf<> a; p.InitBuffer(a, 32); there(); DECLARE(c);"
                   "for (int i = 0; i < 2; ++i) { LocalTensor<half> d(TPosition::B2, i * 512, 256); }",
                   "#include \"there.h\"\n#define DECLARE(name) LocalTensor<half> name(TPosition::A2, 0, 256)"));
    source.folder.write("there.h", "void there() { LocalTensor<half> b(TPosition::A1, 0, 16); }");
    const Kernel& kernel = source.read();
    QVERIFY(contains(kernel.storages[0].address.immovable.text(), "TPipe places it"));
    QVERIFY(contains(kernel.storages[1].address.immovable.text(), "there.h"));
    QVERIFY(contains(kernel.storages[2].address.immovable.text(), "macro"));
    Plan parted = kernel.sourcePlan;
    parted.choices.back().offset = 4096;
    QVERIFY(contains(join(source.program->rewrite(kernel, parted, {}).obstacles, ""), "cannot be parted"));
}

void AscendCWritingTest::exportsCodeThatReadsBack() {
    KernelBuilder builder;
    builder.add("q", "L1", {64, 64}, "bfloat16").versions(2).pin(0x10000);
    builder.add("parts[0][1]", "UB", {100}, "float32").pin(64);
    builder.add("int", "UB", {128}, "int4");
    builder.add("Q", "L0C", {16, 16}, "float32").pin(1024);
    ScratchKernel source(exported(builder.kernel()));
    const Kernel& kernel = source.read();
    QCOMPARE(layoutOf(kernel),
             "parts_0_1 UB 64+416, int_ UB 0+64, q[0] L1 65536+8192, q[1] L1 73728+8192, Q_2 L0C 1024+1024");
    QCOMPARE(kernel.target, "dav-3510");
    QCOMPARE(kernel.storages[1].dtype, "int4");
    // Code that Clang refuses, or a failed assertion, would leave a warning.
    QVERIFY(solve(kernel, kernel.sourcePlan).diagnostics.empty());

    const Plan beyond = pinned(kernel, kernel.sourcePlan, "q[0]", 512 * kKiB - 8192);
    ScratchKernel overflowing(applyTextEdits(source.file, source.program->rewrite(kernel, beyond, {}).edits).text);
    const Kernel& broken = overflowing.read();
    QCOMPARE(codesOf(solve(broken, broken.sourcePlan), Severity::Error), "over-capacity static-assert");

    builder.add("uint32_t", "UB", 32).add("while", "UB", 32).add("块['×']", "UB", 32).add("块", "UB", 32);
    ScratchKernel awkward(exported(builder.kernel()));
    const Kernel& renamed = awkward.read();
    QVERIFY(solve(renamed, renamed.sourcePlan).diagnostics.empty());
    QCOMPARE(namesOf(renamed), "parts_0_1 int_ uint32_t_ while_ _ 块 q[0] q[1] Q_2");

    builder.add("scalars", "SS", 32);
    QVERIFY(contains(exported(builder.kernel()), "// scalars takes [0x0, 0x20) of SS"));
    builder.add("huge", "L1", 1024 * kKiB);
    QVERIFY_THROWS_EXCEPTION(InputError, exported(builder.kernel()));
}

void AscendCWritingTest::exportsADesign() {
    const auto design =
        designProgram({.dialect = "ascend-c",
                       .buffers = {{.name = "a", .shape = {"10"}, .versions = "2"},
                                   {.name = "bias", .pool = "BT", .shape = {"32"}, .dtype = "float32"}}});
    ScratchKernel source(exported(*readKernel(*design, {})));
    QCOMPARE(layoutOf(source.read()), "a[0] UB 0+32, a[1] UB 32+32, bias BT 0+128");
}

TILEPLAN_SUITE(AscendCWritingTest)
#include "ascend_c_writing_test.moc"
