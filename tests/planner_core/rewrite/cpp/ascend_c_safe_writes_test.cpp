#include <QTest>

#include "planner_core/placement/change.h"
#include "planner_core/project/write_back.h"
#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

class AscendCSafeWritesTest : public QObject {
    Q_OBJECT

private slots:
    void init();
    void leavesAConstantWithOtherUses_data();
    void leavesAConstantWithOtherUses();
    void editsAConstantWithNoOtherUse_data();
    void editsAConstantWithNoOtherUse();
    void leavesAConstantThatIncludersSee();
    void keepsAssertionsTrue_data();
    void keepsAssertionsTrue();
    void sparesOtherUsesOfAnArgument_data();
    void sparesOtherUsesOfAnArgument();
    void sparesAnotherScenarioAndTarget();
    void sparesAnotherTilingKey();
    void narrowsNoNumber();
    void namesTheOtherUse();
    void sparesAKernelOfAnotherBuild();
    void sparesTheFilesOwnValues();
    void changesItsOwnCondition();
    void refusesWhereNoFormIsSafe();
    void listsBuilds_data();
    void listsBuilds();
    void effectsIgnoreAddresses();
    void effectsShowOtherChanges_data();
    void effectsShowOtherChanges();
};

namespace {

const std::string kConstant = "constexpr uint32_t B_ADDR = 1024;\n";
const std::string kTensor = "LocalTensor<float> b(TPosition::VECIN, B_ADDR, 64);\n";

/// `a` ends where `b` starts if the count is 512, and well before that if it is 64.
std::string pairWith(const std::string& count) {
    return "LocalTensor<float> a(TPosition::VECIN, 0, " + count +
           ");\nLocalTensor<float> b(TPosition::VECIN, 2048, 64);\n";
}

PreparedWrite writeOf(ScratchKernel& source, Bytes offset, std::string_view name = "b") {
    const Kernel& kernel = source.read();
    const Plan plan = applyChanges(kernel, kernel.sourcePlan, {{Change::Kind::Pin, kernel.findStorage(name), offset}});
    return prepareWrite(*source.program, source.request, kernel, plan, {});
}

/// The new text, or why there is none.
QString textOf(const PreparedWrite& write) {
    return QString::fromStdString(write.obstacles.empty() ? write.after.text : join(write.obstacles, "; "));
}

QString replaced(const std::string& text, const QString& from, const QString& to) {
    return QString::fromStdString(text).replace(from, to);
}

std::string effectsOf(const std::string& text) {
    ScratchKernel source(text);
    source.request.kernel = source.read().name;
    std::string all;
    for (const Effect& effect : source.program->effects(source.request, {})) {
        all += effect.text + "\n";
    }
    return all;
}

}  // namespace

void AscendCSafeWritesTest::init() {
    if (!builtWithClang()) {
        QSKIP("this build has no Clang, and does not read Ascend C");
    }
}

void AscendCSafeWritesTest::leavesAConstantWithOtherUses_data() {
    QTest::addColumn<QString>("text");
    const auto add = [](const char* name, const std::string& body, const std::string& before = {},
                        const std::string& after = {}) {
        QTest::newRow(name) << QString::fromStdString(kernelWith(kTensor + body, kConstant + before, after));
    };
    add("pasted", "Duplicate(b, 0.f, AD(B) / 16);", "#define AD(n) n##_ADDR");
    add("pasted by nested macros", "Duplicate(b, 0.f, COUNT);",
        "#define CAT(x, y) x##y\n#define JOIN(x, y) CAT(x, y)\n#define COUNT JOIN(JOIN(B, _), ADDR)");
    add("pasted in skipped code", "#if 0\nDuplicate(b, 0.f, AD(B));\n#endif", "#define AD(n) n##_ADDR");
    add("pasted into a constant", "Duplicate(b, 0.f, N);", "#define AD(n) n##_ADDR\nconstexpr int N = AD(B);");
    add("pasted on the host", "", "#define AD(n) n##_ADDR", "int main() { return AD(B); }");
    add("in a macro", "FILL(b);", "#define N B_ADDR\n#define FILL(t) Duplicate(t, 0.f, N)");
    add("stringized", "printf(TEXT(B_ADDR));", "#define TEXT(x) #x");
    add("a template argument", "Fill<B_ADDR>(b);", "template <int N, class T> void Fill(T t) { Duplicate(t, 0, N); }");
    add("a vendor's template argument", "auto done = Vendor<B_ADDR>();");
    add("an array bound", "Duplicate(b, 0.f, sizeof(Row));", "using Row = char[B_ADDR];");
    add("an enumerator", "Duplicate(b, 0.f, kCount);", "enum { kCount = B_ADDR / 16 };");
    add("a default argument", "Fill(b);", "void Fill(LocalTensor<float> t, int n = B_ADDR) { Duplicate(t, 0, n); }");
    add("a loop bound", "const int end = B_ADDR / 512; for (int i = 0; i < end; ++i) { Sync(); }");
    add("an index", "const int at = B_ADDR - 1000; Abs(b[at], b, 8);");
    add("a member of a vendor's struct", "DataCopyParams p; p.blockLen = B_ADDR; DataCopy(b, b, p);");
    add("the same in skipped code", "#if 0\nDataCopyParams p; p.blockLen = B_ADDR; DataCopy(b, b, p);\n#endif");
    add("a struct that is handed on", "Sizes s{B_ADDR}; Vendor(s);", "struct Sizes { uint32_t bytes; };");
    add("a reference", "uint32_t count = 0; Get(count); Duplicate(b, 0.f, count);",
        "void Get(uint32_t& out) { out = B_ADDR; }");
    add("device memory", "*(uint32_t*)gm = B_ADDR;");
    add("a step", "uint32_t at = B_ADDR; Duplicate(b, 0.f, at += 32);");
    add("the host", "", "", "int main() { auto bytes = B_ADDR; return Reserve(bytes); }");
    add("another kernel's address", "", "",
        "__global__ __aicore__ void other() { LocalTensor<half> c(TPosition::A1, B_ADDR, 16); }");
    add("an address in skipped code", "#if 0\nLocalTensor<half> c(TPosition::A1, B_ADDR, 16);\n#endif");
    add("an exported variable", "", "uint32_t size = B_ADDR;");
    add("an included file", "", "#include \"count.h\"");
    add("a missing included file", "", "#include \"missing.h\"");
}

void AscendCSafeWritesTest::leavesAConstantWithOtherUses() {
    QFETCH(QString, text);
    ScratchKernel source(text.toStdString());
    source.folder.write("count.h", "inline int Count() { return B_ADDR / 16; }");
    source.request.kernel = "k";
    const QString expected = text.replace("VECIN, B_ADDR", "VECIN, B_ADDR + 1024");
    QCOMPARE(textOf(writeOf(source, 2048)), expected);
    // The diff that follows a drag is the same, with no proof behind it.
    Plan plan = source.kernel->sourcePlan;
    plan.choices[0].offset = 2048;
    QCOMPARE(applyTextEdits(source.file, source.program->rewrite(*source.kernel, plan, {}).edits).text,
             expected.toStdString());
}

void AscendCSafeWritesTest::editsAConstantWithNoOtherUse_data() {
    QTest::addColumn<QString>("text");
    const auto add = [](const char* name, const std::string& text) {
        QTest::newRow(name) << QString::fromStdString(text);
    };
    add("other names are pasted",
        kernelWith(kTensor + "Duplicate(b, 0.f, SIZE(B));", kConstant + "#define SIZE(n) n##_SIZE\nint B_SIZE = 8;"));
    add("a macro declares the tensor",
        kernelWith("TENSOR(b, B);",
                   kConstant + "#define TENSOR(t, n) LocalTensor<float> t(TPosition::VECIN, n##_ADDR, 64)"));
    add("the tensor is asked for its address",
        kernelWith(kTensor + "uint64_t at = b.GetPhyAddr(); Vendor(at + 32, (float*)at);", kConstant));
    add("another function has a local of that name",
        kernelWith(kConstant + kTensor, "void other() { int B_ADDR = 8; Vendor(B_ADDR); }"));
    add("an unused end", kernelWith(kTensor, kConstant + "constexpr uint32_t END = B_ADDR + 256;"));
}

void AscendCSafeWritesTest::editsAConstantWithNoOtherUse() {
    QFETCH(QString, text);
    ScratchKernel source(text.toStdString());
    QCOMPARE(textOf(writeOf(source, 2048)), text.replace("= 1024", "= 2048"));
}

void AscendCSafeWritesTest::leavesAConstantThatIncludersSee() {
    const std::string text = kernelWith(kTensor, kConstant);
    const QString expected = replaced(text, "VECIN, B_ADDR", "VECIN, B_ADDR + 1024");
    ScratchKernel header(text);
    header.file = loadSource(header.folder.write("kernel.h", text));
    QCOMPARE(textOf(writeOf(header, 2048)), expected);

    ScratchKernel included(text);
    included.folder.write("main.cpp", "#include \"kernel.asc\"\nint main() { return B_ADDR; }\n");
    QCOMPARE(textOf(writeOf(included, 2048)), expected);

    const std::string local = kernelWith(kConstant + kTensor);
    header.file = loadSource(header.folder.write("kernel.h", local));
    QCOMPARE(textOf(writeOf(header, 2048)), replaced(local, "= 1024", "= 2048"));
}

void AscendCSafeWritesTest::keepsAssertionsTrue_data() {
    QTest::addColumn<QString>("before");
    QTest::addColumn<int>("offset");
    QTest::addColumn<bool>("staysAsItIs");
    const QString aligned = "static_assert(B % 8192 == 0, \"B must be 8K aligned\");";
    QTest::newRow("it would fail") << aligned << 4096 << true;
    QTest::newRow("it still holds") << aligned << 16384 << false;
    QTest::newRow("on a derived constant")
        << "constexpr uint32_t END = B + 4096; static_assert(END > 10000);" << 4096 << true;
    QTest::newRow("in skipped code") << "#if 0\n" + aligned + "\n#endif" << 4096 << true;
    QTest::newRow("with an unknown name") << "static_assert(B >= VENDOR_LIMIT);" << 4096 << true;
    QTest::newRow("through a macro") << "#define CHECK(x) static_assert(x)\nCHECK(B == 8192);" << 4096 << true;
    QTest::newRow("at run time") << "void check() { assert(B == 8192); }" << 4096 << true;
    QTest::newRow("the vendor's") << "void check() { ASCENDC_ASSERT(B == 8192, {}); }" << 4096 << true;
}

void AscendCSafeWritesTest::keepsAssertionsTrue() {
    QFETCH(QString, before);
    QFETCH(int, offset);
    QFETCH(bool, staysAsItIs);
    const std::string text =
        kernelWith("LocalTensor<float> a(TPosition::VECIN, A, 1024);\nLocalTensor<float> b(TPosition::VECIN, B, 1024);",
                   "constexpr uint32_t A = 0, B = 8192;\n" + before.toStdString());
    ScratchKernel source(text);
    const PreparedWrite write = writeOf(source, offset);
    QCOMPARE(textOf(write),
             staysAsItIs ? replaced(text, "VECIN, B", "VECIN, B - 4096") : replaced(text, "B = 8192", "B = 16384"));
    const std::string note =
        fmt::format("the address now differs from B, so what is asserted on line {} no longer describes it",
                    before.startsWith('#') ? 5 : 4);
    QCOMPARE(join(write.notes, "; "), staysAsItIs ? note : "");
}

void AscendCSafeWritesTest::sparesOtherUsesOfAnArgument_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("from");
    QTest::addColumn<QString>("to");
    const auto add = [](const char* name, const std::string& text, const char* to, const char* from = "2048") {
        QTest::newRow(name) << QString::fromStdString(text) << from << to;
    };
    const std::string lead = "using namespace AscendC;\n";
    const std::string mode = "#ifndef MODE\n#define MODE 1\n#endif\n";
    add("no harm", kernelWith(pairWith("MODE == 1 ? 64 : 128"), mode), "1024");
    add("a macro with a default", kernelWith(pairWith("MODE == 1 ? 64 : 512"), mode), "2048 - (MODE == 1 ? 1024 : 0)");
    add("a macro that may be missing",
        kernelWith(pairWith("N"), "#ifdef BIG\nconst int N = 512;\n#else\nconst int N = 64;\n#endif"),
        "#if !defined(BIG)\n#define B_SHIFT 1024\n#else\n#define B_SHIFT 0\n#endif\n"
        "LocalTensor<float> b(TPosition::VECIN, 2048 - B_SHIFT",
        "LocalTensor<float> b(TPosition::VECIN, 2048");
    add("a template's value",
        lead + "template <int N> __global__ void k() {" + pairWith("N") +
            "}\nint main() { k<64><<<1>>>(); k<512><<<1>>>(); }",
        "2048 - (N == 64 ? 1024 : 0)");
    add("a template's type",
        lead + "template <class T> __global__ void k() {" + pairWith("sizeof(T) * 128") +
            "}\nint main() { k<half><<<1>>>(); k<float><<<1>>>(); }",
        "2048 - (sizeof(T) == 2 ? 1024 : 0)");
    add("a launch's argument", kernelWith(pairWith("n"), "", "int main() { k<<<1>>>(0, 64); k<<<1>>>(0, 512); }"),
        "2048 - (n == 64 ? 1024 : 0)");
    add("a launch in a loop",
        kernelWith(pairWith("n"), "", "int main() { for (int m = 64; m <= 512; m *= 8) { k<<<1>>>(0, m); } }"),
        "2048 - (n == 64 ? 1024 : 0)");
    add("the last launch of many",
        kernelWith(pairWith("n"), "",
                   "int main() { for (int m = 0; m < 18; ++m) { k<<<1>>>(0, m < 17 ? 64 + m : 512); } }"),
        "2048 - (n == 64 ? 1024 : 0)");
    add("a launch for each of a list",
        kernelWith(pairWith("n"), "", "int main() { for (int m : {64, 512}) { k<<<1>>>(0, m); } }"),
        "2048 - (n == 64 ? 1024 : 0)");
    add("a constant of a template's type",
        lead + "struct S { static constexpr int N = 64; };\nstruct L { static constexpr int N = 512; };\n" +
            "template <class C> __global__ void k() {" + pairWith("C::N") +
            "}\nint main() { k<S><<<1>>>(); k<L><<<1>>>(); }",
        "2048 - (C::N == 64 ? 1024 : 0)");
    add("a member",
        kernelWith("Op op{64}; op.run();", "struct Op { int count; void run() {" + pairWith("count") + "} };",
                   "__global__ void other() { Op op{512}; op.run(); }"),
        "2048 - (this->count == 64 ? 1024 : 0)");
    add("a helper in two launches",
        kernelWith("auto a = at(0, n); auto b = at(2048, 64);",
                   "auto at(int to, int count) { return LocalTensor<float>(TPosition::VECIN, to, count); }",
                   "int main() { k<<<1>>>(0, 64); k<<<1>>>(0, 512); }"),
        "2048 - (n == 64 ? 1024 : 0)");
    add("a helper of two kernels",
        kernelWith("auto b = at(AT); Use(b);",
                   "const int AT = 2048;\nauto at(int to) { return LocalTensor<half>(TPosition::VECIN, to, 16); }",
                   "__global__ void other() { auto c = at(AT); }"),
        "b = at(AT - 1024)", "b = at(AT)");
}

void AscendCSafeWritesTest::sparesOtherUsesOfAnArgument() {
    QFETCH(QString, text);
    QFETCH(QString, from);
    QFETCH(QString, to);
    ScratchKernel source(text.toStdString());
    source.request.kernel = "k";
    QCOMPARE(textOf(writeOf(source, 1024)), text.replace(from, to));
}

void AscendCSafeWritesTest::sparesAnotherScenarioAndTarget() {
    const std::string text = R"(using namespace AscendC;
constexpr uint32_t HALF_BYTES = 32 * 1024;
constexpr uint32_t scenario = SCENARIO_NUM;
template <uint32_t ROWS>
struct Op {
    void Plain() {
        LocalTensor<half> ping(TPosition::A2, 0, ROWS * 64);
        LocalTensor<half> pong(TPosition::A2, HALF_BYTES, ROWS * 64);
        LocalTensor<half> right(TPosition::B2, HALF_BYTES, 16384);
    }
    void Cached() {
        LocalTensor<half> ping(TPosition::A2, 0, 16384), pong(TPosition::A2,  HALF_BYTES, 16384);
    }
};
template <uint32_t ROWS>
__global__ __cube__ void k() {
    Op<ROWS> op;
    if constexpr (scenario == 1) { op.Plain(); } else if constexpr (scenario == 2) { op.Cached(); }
}
int main() { k<ARCH == 2201 ? 128 : 256><<<1>>>(); }
)";
    const std::string build = R"(set(SCENARIO_NUM 1 CACHE STRING "Scenario")
set(CMAKE_ASC_ARCHITECTURES "dav-2201" CACHE STRING "Target")
string(REPLACE "dav-" "" ARCH ${CMAKE_ASC_ARCHITECTURES})
add_definitions(-DSCENARIO_NUM=${SCENARIO_NUM} -DARCH=${ARCH})
)";
    ScratchKernel source(text);
    source.folder.write("CMakeLists.txt", build);
    const PreparedWrite write = writeOf(source, 16384, "pong");
    QCOMPARE(textOf(write), replaced(text, "pong(TPosition::A2, HALF_BYTES",
                                     "pong(TPosition::A2, HALF_BYTES - (ARCH == 2201 ? 16384 : 0)"));
    QVERIFY(contains(join(write.notes, "; "), "pong moves only where ARCH == 2201"));
    QVERIFY(source.kernel->storages[1].address.followers.empty());
}

void AscendCSafeWritesTest::sparesAKernelOfAnotherBuild() {
    ScratchKernel source("#ifndef S\n#define S 1\n#endif\nvoid f(int n) {\n" + pairWith("n") +
                         "}\n#if S == 1\n__global__ void small() { f(64); }\n"
                         "#else\n__global__ void large() { f(512); }\n#endif\n");
    const QString text = textOf(writeOf(source, 1024));
    QVERIFY2(text.contains("2048 - (") && text.contains(" ? 1024 : 0)"), qPrintable(text));
}

void AscendCSafeWritesTest::sparesAnotherTilingKey() {
    const std::string text = kernelWith(
        "int count = 0; if (TILING_KEY_IS(1)) { count = 64; } else if (TILING_KEY_IS(BASE + 2)) { count = 512; }" +
            pairWith("count"),
        "constexpr int BASE = 10;");
    ScratchKernel source(text);
    source.request.defines = {{"TILING_KEY", "1"}};
    QCOMPARE(textOf(writeOf(source, 1024)), replaced(text, "2048", "2048 - (TILING_KEY_IS(1) ? 1024 : 0)"));
}

void AscendCSafeWritesTest::narrowsNoNumber() {
    for (const char* narrow : {"constexpr uint16_t C{B_ADDR};", "constexpr uint16_t C = B_ADDR;",
                               "constexpr uint32_t C = static_cast<uint16_t>(B_ADDR);"}) {
        ScratchKernel source(
            kernelWith(kTensor + "LocalTensor<float> c(TPosition::VECIN, C + 256, 64);", kConstant + narrow));
        const QString text = textOf(writeOf(source, 131072));
        QVERIFY2(text.contains("B_ADDR = 1024;") && text.contains("B_ADDR + 130048"), qPrintable(text));
    }
}

void AscendCSafeWritesTest::namesTheOtherUse() {
    ScratchKernel source(kernelWith(kTensor + "Vendor((__ubuf__ float*)B_ADDR);", kConstant));
    QCOMPARE(join(writeOf(source, 2048).notes, "; "),
             "B_ADDR stays as it is, since line 8 may use it for more than an address");
}

void AscendCSafeWritesTest::sparesTheFilesOwnValues() {
    const std::string text = kernelWith(pairWith("N"), "constexpr uint32_t N = 512;");
    ScratchKernel source(text);
    source.request.defines = {{"N", "64"}};
    QCOMPARE(textOf(writeOf(source, 1024)), replaced(text, "2048", "2048 - (N == 64 ? 1024 : 0)"));
}

void AscendCSafeWritesTest::changesItsOwnCondition() {
    const std::string text = kernelWith(pairWith("MODE == 1 ? 64 : 512"), "#ifndef MODE\n#define MODE 1\n#endif");
    ScratchKernel source(replaced(text, "2048", "2048 - (MODE == 1 ? 1024 : 0)").toStdString());
    QCOMPARE(textOf(writeOf(source, 512)), replaced(text, "2048", "2048 - (MODE == 1 ? 1536 : 0)"));
}

void AscendCSafeWritesTest::refusesWhereNoFormIsSafe() {
    ScratchKernel source(kernelWith(
        "FILLED(b, 1024);", "#define FILLED(t, at) LocalTensor<float> t(TPosition::VECIN, at, 64); Fill(t, at)"));
    const std::string why = join(writeOf(source, 2048).obstacles, "; ");
    QVERIFY2(contains(why, "`Fill(b, 1024)` would become `Fill(b, 2048)` (line 6)"), why.c_str());
}

void AscendCSafeWritesTest::listsBuilds_data() {
    QTest::addColumn<QString>("code");
    QTest::addColumn<QString>("build");
    QTest::addColumn<QString>("titles");
    const QString passed = "\nadd_definitions(-DS=${S})";
    QTest::newRow("one way") << "" << "set(S 1 CACHE STRING \"In blocks of 32 bytes\")" + passed << "";
    QTest::newRow("a range") << "" << "set(S 2 CACHE STRING \"Scene (1-3)\")" + passed << "S=2; S=1; S=3";
    QTest::newRow("advice") << ""
                            << "if(NOT DEFINED S)\nmessage(FATAL_ERROR \"give -DS=1, 2 or 4\")\nendif()" + passed
                            << "CMakeLists.txt: S=1; CMakeLists.txt: S=2; CMakeLists.txt: S=4";
    QTest::newRow("an option") << "" << "option(BIG \"\" OFF)\nif(BIG)\nadd_definitions(-DN=2)\nendif()"
                               << "BIG=OFF; BIG=ON";
    QTest::newRow("compared") << "constexpr int s = S; if constexpr (s == 3) {}\n#if 5 == S\n#endif"
                              << "add_definitions(-DS=1)" << "S=1; S=3; S=5";
    QTest::newRow("labels") << "switch (S) { case 1: break; case 7: break; }" << "add_definitions(-DS=1)"
                            << "S=1; S=7";
    QTest::newRow("a bound") << "#if S > 4\n#endif\nstatic_assert(S < 99);" << "add_definitions(-DS=1)" << "S=1; S=5";
    QTest::newRow("a switch") << "#ifdef BIG\n#endif\n#ifdef ASCENDC_CPU_DEBUG\n#endif" << "" << "BIG=1";
    QTest::newRow("a target") << "#if __NPU_ARCH__ == 3510\n#endif" << "" << "dav-3510";
    QTest::newRow("refused by the build")
        << ""
        << "set(S 1 CACHE STRING \"1 or 2\")\nif(S EQUAL 2 AND NOT CMAKE_ASC_ARCHITECTURES STREQUAL \"dav-3510\")\n"
           "message(FATAL_ERROR \"no\")\nendif()" +
               passed
        << "S=1; S=1, dav-3510; S=2, dav-3510";
}

void AscendCSafeWritesTest::listsBuilds() {
    QFETCH(QString, code);
    QFETCH(QString, build);
    QFETCH(QString, titles);
    ScratchKernel source(kernelWith(kTensor + code.toStdString(), kConstant));
    source.folder.write("CMakeLists.txt", build.toStdString());
    std::vector<std::string> found;
    for (const Preset& preset : source.read().presets) {
        found.push_back(preset.title.text());
    }
    QCOMPARE(QString::fromStdString(join(found, "; ")), titles);
}

void AscendCSafeWritesTest::effectsIgnoreAddresses() {
    const std::string text = kernelWith(
        "for (int i = 0; i < 20000; ++i) { LocalTensor<float> b(TPosition::VECIN, 1024, 64); Use(b.GetPhyAddr(), +i); }"
        "LocalTensor<float> c(TPosition::VECIN, n + 1024, 64);");
    QVERIFY(contains(effectsOf(text), "Use(?, 1)"));
    QVERIFY(effectsOf(text) == effectsOf(replaced(text, "1024", "1024 + (sizeof(half) == 2 ? 32 : 0)").toStdString()));
}

void AscendCSafeWritesTest::effectsShowOtherChanges_data() {
    QTest::addColumn<QString>("body");
    for (const char* body : {"Use(64);", "Use(n * 64);", "Use(n ? 64 : 0);", "if (n < 64) { Use(); }", "gm[64] = 0;",
                             "*gm = 64;", "int m = 0; if (n) { m = 64; } Use(m);", "char row[64];",
                             "for (int i = 0; i < 64; ++i) {}", "LocalTensor<half> t; Use(t[64]);",
                             "DataCopyParams p{1, 64}; Use(p);", "static_assert(64 % 64 == 0 && 64 < 90);"}) {
        QTest::newRow(body) << body;
    }
}

void AscendCSafeWritesTest::effectsShowOtherChanges() {
    QFETCH(QString, body);
    const std::string text = kernelWith(body.toStdString());
    QVERIFY(effectsOf(text) != effectsOf(replaced(text, "64", "96").toStdString()));
}

TILEPLAN_SUITE(AscendCSafeWritesTest)
#include "ascend_c_safe_writes_test.moc"
