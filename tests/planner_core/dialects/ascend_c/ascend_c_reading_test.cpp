#include <QTest>
#include <set>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

class AscendCReadingTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase();
    void laysOut_data();
    void laysOut();
    void takesGivenValues_data();
    void takesGivenValues();
    void followsTheBuild();
    void followsTheCompileCommand();
    void readsTheScriptForAnotherBuild();
    void readsBytesAsTheCompilerDoes();
    void findsHeaders();
    void listsKernels();
    void offersClassesOfAHeader();
    void refusesWhatItCannotRead();
};

namespace {

/// The verdict, the distinct codes, and the parameters that are needed.
std::string verdictOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::set<std::string> codes;
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        codes.emplace(entryOf(diagnostic.code).name);
    }
    std::string text(verdictName(outcome.verdict));
    for (const std::string& code : codes) {
        text += " " + code;
    }
    for (const Parameter& parameter : kernel.parameters) {
        text += parameter.needed ? " ?" + parameter.name : "";
    }
    return text;
}

void row(const char* name, const std::string& text, const char* layout, const char* verdict = "accepted") {
    QTest::newRow(name) << QString::fromStdString(text) << QString(layout) << QString(verdict);
}

void addTensorRows() {
    row("ways to declare",
        kernelWith(
            "LocalTensor<half> a(TPosition::A1, 0, 16); LocalTensor<half> b; b = LocalTensor<half>(TPosition::B1, 32, "
            "16);"
            "LocalTensor<float> c[2] = {{TPosition::VECIN, 0, 8}, {TPosition::VECIN, 32, 8}};"
            "auto d = LocalTensor<uint8_t>(TPosition::CO1, 64, 64).ReinterpretCast<float>(); auto e = make(512);",
            "auto make(uint32_t at) { LocalTensor<half> inner(TPosition::A2, at, 256); return inner; }"),
        "a L1 0+32, b L1 32+32, c[0] UB 0+32, c[1] UB 32+32, d L0C 64+64, e L0A 512+512");
    row("element widths",
        kernelWith("LocalMemAllocator<> m; auto a = m.Alloc<uint1b_t, 256>(); auto b = m.Alloc<int2b_t, 256>();"
                   "auto c = m.Alloc<fp4x2_e2m1_t, 256>(); auto d = m.Alloc<bfloat16_t, 16>(); auto e = "
                   "m.Alloc<complex64, 4>();"),
        "a UB 0+32, b UB 32+64, c UB 96+128, d UB 224+32, e UB 256+32");
    row("bias and fixpipe",
        kernelWith(
            "LocalTensor<float> a(TPosition::C2, 64, 16); LocalTensor<uint64_t> b(TPosition::C2PIPE2GM, 128, 16);"),
        "a BT 64+64, b FB 128+128");
    row("traits",
        kernelWith(
            "using L = Layout<Shape<Std::Int<4>, Std::Int<8>>, Stride<Std::Int<16>, Std::Int<1>>>;"
            "using Fixed = TensorTrait<half, TPosition::A1, L>; LocalTensor<Fixed> a(64);"
            "auto layout = MakeLayout(MakeShape(2, 16), MakeStride(16, 1)); using Free = TensorTrait<float, "
            "TPosition::VECIN, decltype(layout)>;"
            "LocalTensor<Free> b(4096, layout); LocalMemAllocator<Hardware::UB> m; auto c = m.Alloc<Free>(layout);"
            "auto d = m.Alloc<TensorTrait<half, TPosition::VECIN, L>>();"),
        "a L1 64+128, b UB 4096+128, c UB 0+128, d UB 128+128");
    row("an overlap", kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, 32), b(TPosition::VECOUT, 32, 32);"),
        "a UB 0+64, b UB 32+64", "undecided possible-overlap");
    row("misaligned", kernelWith("LocalTensor<half> a(TPosition::VECIN, 16, 16);"), "a UB 16+32",
        "rejected misaligned");
    row("odd size", kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, 17);"), "a UB 0+34", "rejected invalid-size");
    row("odd nibbles", kernelWith("LocalTensor<int4b_t> a(TPosition::VECIN, 0, 65);"), "a UB 0+33",
        "rejected invalid-size");
    row("empty", kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, 0);"), "a UB 0+0", "rejected invalid-size");
    row("past the end", kernelWith("LocalTensor<half> a(TPosition::A2, 65024, 512);"), "a L0A 65024+1024",
        "rejected over-capacity");
    row("reserved tail", kernelWith("LocalTensor<half> a(TPosition::VECIN, 188416, 16);"), "a UB 188416+32",
        "accepted reserved-region");
    row("declared twice",
        kernelWith("in(); out();",
                   "void in() { LocalTensor<half> a(TPosition::VECIN, 0, 16); }"
                   "void out() { LocalTensor<half> a(TPosition::VECIN, 0, 16); }"),
        "a UB 0+32");
    row("ping-pong in a loop",
        kernelWith("for (int i = 0; i < 8; ++i) { LocalTensor<half> a(TPosition::VECIN, i % 2 * 64, 32); }"),
        "a UB 0+64, a#2 UB 64+64");
}

void addAllocatorRows() {
    row("queues round up",
        kernelWith("TPipe p; TQue<TPosition::VECIN, 2> q; TBuf<> b; p.InitBuffer(q, 2, 100); "
                   "GetTPipePtr()->InitBuffer(b, 40);"),
        "q UB 0+256, b UB 256+64");
    row("bound queues",
        kernelWith(
            "TPipe p; TQueBind<TPosition::VECOUT, TPosition::GM, 1> a; TQueBind<TPosition::VECOUT, TPosition::A1, 1> b;"
            "p.InitBuffer(a, 1, 32); p.InitBuffer(b, 1, 32);"),
        "a UB 0+32, b L1 0+32");
    row("TSCM grows down",
        kernelWith("TPipe p; TSCM<TPosition::GM> a, b; p.InitBuffer(a, 2, 1024); p.InitBuffer(b, 1, 64);"),
        "a L1 522112+2048, b L1 522048+64");
    row("too many slots",
        kernelWith("TPipe p; TQue<TPosition::VECIN, 1> q[2]; for (auto& one : q) { p.InitBuffer(one, 33, 32); }"),
        "q[0] UB 0+1056, q[1] UB 1056+1056", "rejected too-many-slots");
    row("reset",
        kernelWith("TPipe p; TBuf<> a, b, c; p.InitBuffer(a, 64); p.Reset(); p.InitBuffer(b, 32); p.Destroy(); TPipe "
                   "q; q.InitBuffer(c, 96);"),
        "a UB 0+64, b UB 0+32 /1, c UB 0+96 /2");
    row("buffer pools",
        kernelWith("TPipe p; TBuf<> a, b, c, d; TBufPool<TPosition::VECCALC> one, two; p.InitBuffer(a, 32);"
                   "p.InitBufPool(one, 100); p.InitBufPool(two, 64, one); p.InitBuffer(d, 32); one.InitBuffer(b, 128); "
                   "one.Reset(); two.InitBuffer(c, 64);"),
        "a UB 0+32, d UB 160+32, b UB 32+128, c UB 32+64 /1");
    row("a pool overflows",
        kernelWith(
            "TPipe p; TBuf<> a; TBufPool<TPosition::VECCALC> one; p.InitBufPool(one, 64); one.InitBuffer(a, 96);"),
        "a UB 0+96", "rejected over-capacity");
    row("stated slots",
        kernelWith("TPipe p; TQue<TPosition::VECIN, 1> q; p.InitBuffer(q, Std::make_tuple(64, 32), "
                   "Std::make_tuple(256, 64));"),
        "q[0] UB 64+32, q[1] UB 256+64");
    row("one allocator after another",
        kernelWith(
            "{ LocalMemAllocator<> m; auto a = m.Alloc<half>(16); } LocalMemAllocator<> m; auto b = m.Alloc<half>(32);"
            "LocalTensor<half> c(TPosition::VECIN, m.GetCurAddr(), 16);"),
        "a UB 0+32, b UB 0+64 /1, c UB 64+32 /1");
    row("arrays come first",
        kernelWith("LocalMemAllocator<> m; auto a = m.Alloc<half>(16); __ubuf__ float b[4][8];", "// For dav-3510."),
        "a UB ~128+32, b UB ~0+128");
    row("the pipe is lent",
        kernelWith("TPipe p; TBuf<> a; Matmul<half> mm; REGIST_MATMUL_OBJ(&p, gm, mm); p.InitBuffer(a, 32);"),
        "a UB ~0+32", "undecided library-buffers");
    row("each core has its pools",
        kernelWith("TPipe p; TBuf<TPosition::A1> a; TBuf<> b; if ASCEND_IS_AIC { p.InitBuffer(a, 32); return; } "
                   "p.InitBuffer(b, 64);"),
        "b UB 0+64, a L1 0+32");
}

void addFlowRows() {
    const auto sized = [](const std::string& before, const std::string& helpers = {}) {
        return kernelWith(before + "\nLocalTensor<uint8_t> a(TPosition::VECIN, 0, size);", helpers);
    };
    row("members and helpers",
        sized("Op op(3); op.grow(); uint32_t size = op.bytes;",
              "struct Op { Op(int k) : bytes(k * 16) {} void grow() { twice(bytes); } static void twice(uint32_t& x) { "
              "x *= 2; } uint32_t bytes; };"),
        "a UB 0+96");
    row("loops, switches and lambdas",
        sized("uint32_t size = 1; while (size < 50) size <<= 1; auto add = [&](int k) { size += k; };"
              "switch (size) { case 64: add(32); case 1: add(32); break; default: add(1); }"),
        "a UB 0+128");
    row("narrow integers wrap", sized("uint8_t small = 200; small += 88; uint32_t size = small;"), "a UB 0+32");
    row("both arms agree", sized("uint32_t size = 0; if (n > 1) size = 64; else size = 64;"), "a UB 0+64");
    row("the arms differ", sized("uint32_t size = 32; if (n > 1) size = 64;"), "a UB 0+?",
        "undecided unknown-value ?n");
    row("an early return",
        sized("uint32_t size = pick(n);", "uint32_t pick(uint32_t x) { if (x > 1) return 32; return 64; }"), "a UB 0+?",
        "undecided unknown-value ?n");
    row("an unknown loop", sized("uint32_t size = 32; for (uint32_t i = 0; i < n; ++i) size ^= 96;"), "a UB 0+?",
        "undecided unknown-value ?n");
    row("a long loop leaves the rest",
        sized("uint32_t size = 32, sum = 0; for (int i = 0; i < 100000000; ++i) sum += i;"), "a UB 0+32");
    row("tiling data", sized("GET_TILING_DATA(tiling, gm); uint32_t size = tiling.rows * 32;"), "a UB 0+?",
        "undecided unknown-value ?tiling.rows");
    row("tiling copied by words",
        sized("Tiling t; *reinterpret_cast<uint32_t*>(&t) = *gm; uint32_t size = t.rows;",
              "struct Tiling { uint32_t rows = 32; };"),
        "a UB 0+?", "undecided unknown-value ?t.rows");
    row("an unknown call writes", sized("uint32_t size = 32; Fetch(&size);"), "a UB 0+?",
        "undecided unknown-value ?size");
    row("a lost statement writes", sized("uint32_t size = 32; size += \"a\" * 2;"), "a UB 0+?",
        "undecided unknown-value ?size");
    row("alternatives", kernelWith("TPipe p; TBuf<> a, b; if (n > 1) p.InitBuffer(a, 64); else p.InitBuffer(b, 32);"),
        "a UB 0+64, b UB 0+32 /1", "undecided unknown-value ?n");
    row("a fault that may not be reached", kernelWith("if (n > 1) { LocalTensor<half> a(TPosition::VECIN, 8, 16); }"),
        "a UB 8+32", "undecided misaligned");
    row("endless recursion", kernelWith("again();", "void again() { again(); }"), "", "undecided unknown-value");
}

void addRecoveryRows() {
    row("unknown names in a template",
        kernelWith("Op<half> op; op.Run();",
                   "template <class T> struct Op : Vendor::Base<T> { Vendor::Params<T, Mode::FAST> params; void Run() "
                   "override {"
                   "params.depth = 3; Reg::Mask mask = Reg::Create<T, Reg::ALL>(); auto x = this->template "
                   "Fetch<2>(mask); Copy(x, {1, 2});"
                   "LocalTensor<T> a(TPosition::VECIN, 0, 16); a.SetValue(0, x); } };"),
        "a UB 0+32");
    row("an unknown element type", kernelWith("LocalTensor<DTYPE_X> a(TPosition::VECIN, 0, 16);"), "a UB 0+?",
        "undecided unknown-value ?DTYPE_X");
    row("the size of an unknown type",
        kernelWith("LocalMemAllocator<> m; auto a = m.Alloc<uint8_t, 32 * sizeof(DTYPE_X)>();"), "a UB 0+?",
        "undecided unknown-value ?DTYPE_X");
    row("an unknown constant",
        kernelWith("constexpr uint32_t kTwice = ROWS * 2; LocalTensor<half> a(TPosition::VECIN, 0, kTwice);"),
        "a UB 0+?", "undecided unknown-value ?ROWS");
    row("an allocation that does not compile", kernelWith("LocalMemAllocator<> m; m.Alloc<half, ROWS>();"), "",
        "undecided unknown-value ?ROWS");
    row("a method that does not compile",
        kernelWith("Op op; op.Run(1, 2);",
                   "struct Op { void Run() { LocalTensor<half> a(TPosition::VECIN, 0, 16); } };"),
        "", "undecided unknown-value");
    row("#if inside an unknown type",
        kernelWith("Op op; op.Run();",
                   "struct Op { Vendor::Matmul<half,\n#if FAST\nVendor::Fast>\n#else\nVendor::Slow>\n#endif\n"
                   "mm; void Run() { if constexpr (IsFast<half>) { mm.Go(); } LocalTensor<half> a(TPosition::VECIN, 0, "
                   "16); } };"),
        "a UB 0+32");
    row("a missing using", "__global__ void k() { LocalTensor<half> a(TPosition::VECIN, 0, 16); }", "a UB 0+32");
    row("a failed assertion",
        kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, 16);", "static_assert(1 > 2, \"no\");"), "a UB 0+32",
        "rejected static-assert");
}

constexpr const char* kLaunched = R"(
#ifndef DEPTH
#define DEPTH 1
#endif
constexpr uint32_t kRows = 16;
template <class T, uint32_t columns, bool wide = false>
__global__ __aicore__ void k(uint32_t total) {
    uint32_t spare = 32;
    AscendC::LocalMemAllocator<> m;
    auto a = m.Alloc<T, kRows * columns * DEPTH>();
    auto b = m.Alloc<uint8_t>(total / AscendC::GetBlockNum() + spare);
    if constexpr (wide || kRows > 16) { auto c = m.Alloc<half, 16>(); }
}
int main() {
    uint32_t length = 256;
    aclrtStream stream = nullptr;
    k<half, 2><<<4, nullptr, stream>>>(length);
})";

}  // namespace

void AscendCReadingTest::initTestCase() {
    if (!builtWithClang()) {
        QSKIP("this build has no Clang, and does not read Ascend C");
    }
}

void AscendCReadingTest::laysOut_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<QString>("layout");
    QTest::addColumn<QString>("verdict");
    addTensorRows();
    addAllocatorRows();
    addFlowRows();
    addRecoveryRows();
}

void AscendCReadingTest::laysOut() {
    QFETCH(QString, text);
    QFETCH(QString, layout);
    QFETCH(QString, verdict);
    ScratchKernel source(text.toStdString());
    QCOMPARE(QString::fromStdString(layoutOf(source.read())), layout);
    QCOMPARE(QString::fromStdString(verdictOf(*source.kernel)), verdict);
}

void AscendCReadingTest::takesGivenValues_data() {
    QTest::addColumn<QString>("name");
    QTest::addColumn<QString>("value");
    QTest::addColumn<QString>("layout");
    const auto add = [](const char* name, const char* value, const char* layout) {
        QTest::newRow(name) << name << value << layout;
    };
    add("DEPTH", "1", "a UB 0+64, b UB 64+96");
    add("kRows", "32", "a UB 0+128, b UB 128+96, c UB 224+32");
    add("T", "'float32'", "a UB 0+128, b UB 128+96");
    add("columns", "4", "a UB 0+128, b UB 128+96");
    add("wide", "True", "a UB 0+64, b UB 64+96, c UB 160+32");
    add("total", "0x200", "a UB 0+64, b UB 64+160");
    add("length", "128", "a UB 0+64, b UB 64+64");
    add("spare", "0", "a UB 0+64, b UB 64+64");
    add("GetBlockNum", "2", "a UB 0+64, b UB 64+160");
}

void AscendCReadingTest::takesGivenValues() {
    QFETCH(QString, name);
    QFETCH(QString, value);
    QFETCH(QString, layout);
    ScratchKernel source(kLaunched);
    source.request.defines = {{name.toStdString(), value.toStdString()}};
    QCOMPARE(QString::fromStdString(layoutOf(source.read())), layout);
    QCOMPARE(verdictOf(*source.kernel), "accepted");
}

void AscendCReadingTest::followsTheBuild() {
    ScratchKernel source(
        kernelWith("#if __NPU_ARCH__ == 3510\nLocalTensor<half> a(TPosition::VECIN, BASE, ROWS);\n#else\n"
                   "LocalTensor<half> b(TPosition::VECIN, 0, ROWS);\n#endif",
                   "#include \"base.h\""));
    source.folder.write("inc/base.h", "constexpr int BASE = 64;");
    source.folder.write(
        "CMakeLists.txt",
        "set(CMAKE_ASC_ARCHITECTURES \"dav-3510\" CACHE STRING \"\") # not dav-2201\n"
        "# in GBK: \xd6\xd0\n"
        "if(NOT DEFINED MODE)\n message(FATAL_ERROR \"give -DMODE=1 or -DMODE=2\")\nendif()\n"
        "if(MODE EQUAL 1)\n set(ROWS 16)\nelseif(MODE MATCHES \"^[2-3]$\")\n set(ROWS 32)\nendif()\n"
        "add_executable(demo kernel.asc)\nadd_executable(other other.asc)\n"
        "target_compile_definitions(demo PRIVATE ROWS=${ROWS})\ntarget_compile_definitions(other PRIVATE ROWS=1)\n"
        "target_include_directories(demo PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/inc)\n");
    QCOMPARE(layoutOf(source.read()), "a UB 64+32");
    QCOMPARE(source.kernel->target, "dav-3510");
    QCOMPARE(source.kernel->dependencies.size(), 2U);
    source.request = {.defines = {{"MODE", "2"}}, .target = "dav-2201"};
    QCOMPARE(layoutOf(source.read()), "b UB 0+64");
}

void AscendCReadingTest::followsTheCompileCommand() {
    ScratchKernel source("");
    source.file = loadSource(source.folder.write(
        "ops/my kernel.asc",
        kernelWith("#ifndef GONE\nLocalTensor<half> a(TPosition::VECIN, BASE, ROWS);\n#endif", "#include \"base.h\"")));
    source.folder.write("my inc/base.h", "constexpr int BASE = 64;");
    source.folder.write("ops/CMakeLists.txt", "add_definitions(-DROWS=16)");
    // Neither of these is about the file.
    source.folder.write("ops/compile_commands.json", "[{");
    source.folder.write("compile_commands.json",
                        R"([{"directory": ".", "file": "my kernel.asc", "command": "cc -DROWS=1"}])");
    const std::filesystem::path database = source.folder.write(
        "build/compile_commands.json", R"([{"directory": ".", "file": "../ops/my kernel.asc", "command": )"
                                       R"("cc \"-DROWS=2 * 16\" -DGONE -U GONE -I ../my\\ inc --npu-arch=dav-3510"}])");
    QCOMPARE(layoutOf(source.read()), "a UB 64+64");
    QCOMPARE(source.kernel->target, "dav-3510");
    QCOMPARE(source.kernel->parameters.at(0).origin.text(), "compile_commands.json");
    QVERIFY(std::filesystem::equivalent(source.kernel->dependencies.back(), database));

    source.folder.write("build/compile_commands.json", R"([{"directory": "..", "file": "ops/my kernel.asc", )"
                                                       R"("arguments": ["cc", "-D", "ROWS=48", "-Imy inc", )"
                                                       R"("--cce-aicore-arch=dav-c310-vec"]}])");
    QCOMPARE(layoutOf(source.read()), "a UB 64+96");
    QCOMPARE(source.kernel->target, "dav-3510");
    source.request.defines = {{"ROWS", "64"}};
    QCOMPARE(layoutOf(source.read()), "a UB 64+128");

    source.folder.write("build/compile_commands.json", R"([{"file": "my kernel.asc")");
    QVERIFY_THROWS_EXCEPTION(InputError, source.read());
}

void AscendCReadingTest::readsTheScriptForAnotherBuild() {
    ScratchKernel source(
        kernelWith("#ifdef WIDE\nLocalTensor<half> a(TPosition::VECIN, 1024, 2 * ROWS);\n#else\n"
                   "LocalTensor<half> b(TPosition::VECIN, 1024, ROWS);\n#endif"));
    source.folder.write("CMakeLists.txt",
                        "if(NOT DEFINED MODE)\n message(FATAL_ERROR \"give -DMODE=1 or -DMODE=2\")\nendif()\n"
                        "if(MODE EQUAL 2)\n add_definitions(-DWIDE)\nendif()\n");
    source.folder.write("build/compile_commands.json",
                        R"([{"directory": "..", "file": "kernel.asc", "command": "cc -DWIDE -DROWS=16"}])");
    QCOMPARE(layoutOf(source.read()), "a UB 1024+64");
    QCOMPARE(source.kernel->presets.size(), 2U);
    QCOMPARE(source.kernel->presets[0].title.text(), "CMakeLists.txt: MODE=1");
    source.request.defines = source.kernel->presets[0].defines;
    QCOMPARE(layoutOf(source.read()), "b UB 1024+32");
}

void AscendCReadingTest::readsBytesAsTheCompilerDoes() {
    // The second byte of this GBK character is a backslash, so at the end of a line it continues the comment.
    ScratchKernel source(
        kernelWith("/* \x81\x5C*/ MAKE(a); // \xD6\xD0 \x81\x5C\nLocalTensor<half> b(TPosition::VECIN, 64, 16);\n"
                   "LocalTensor<half> \\\nc(TPosition::VECIN, 256 >> 1, 16);",
                   "#define MAKE(name) \\\nLocalTensor<half> name(TPosition::VECIN, 0, 16)"));
    QCOMPARE(layoutOf(source.read()), "a UB 0+32, c UB 128+32");
    QCOMPARE(verdictOf(source.read()), "undecided unknown-value");
    ScratchKernel harmless(kernelWith("// \x81\x5C\n// more\nLocalTensor<half> b(TPosition::VECIN, 64, 16);"));
    QCOMPARE(verdictOf(harmless.read()), "accepted");
}

void AscendCReadingTest::findsHeaders() {
    ScratchKernel source(
        kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, kRows);", "#include \"sizes.h\"\n#include \"sizes.h\""));
    source.folder.write("elsewhere/sizes.h", "#ifndef SIZES\n#define SIZES\nconstexpr int kRows = 16;\n#endif\n");
    QCOMPARE(verdictOf(source.read()), "undecided missing-header unknown-value ?kRows");
    source.request.includeFolders = {source.folder.path() / "elsewhere"};
    QCOMPARE(layoutOf(source.read()), "a UB 0+32");
}

void AscendCReadingTest::listsKernels() {
    ScratchKernel source(
        kernelWith("LocalTensor<half> a(TPosition::VECIN, 0, n);", "",
                   "template <int N> __global__ void spare() { LocalTensor<half> b(TPosition::VECIN, 0, N); }\n"
                   "void launch(uint32_t count) { k<<<1, nullptr, stream>>>(nullptr, count); }\n"
                   "int main() { k<<<1, nullptr, stream>>>(nullptr, 16); launch(16); launch(32); }"));
    std::vector<std::string> names;
    for (const KernelEntry& entry : openProgram(source.file)->kernels({}, {})) {
        names.push_back(entry.name);
    }
    QCOMPARE(join(names, " "), "k k#2 spare");
    source.request.kernel = "k#2";
    QCOMPARE(layoutOf(source.read()), "a UB 0+64");
    source.request.kernel = "spare";
    QCOMPARE(verdictOf(source.read()), "undecided unknown-value ?N");
    source.request.defines = {{"N", "48"}};
    QCOMPARE(layoutOf(source.read()), "b UB 0+96");
}

void AscendCReadingTest::offersClassesOfAHeader() {
    ScratchKernel source(
        "namespace ops { using namespace AscendC; struct Plain {};\n"
        "template <class T, int Slots = 2> class Add { public:\n"
        "void Init(TPipe* pipe, const Tiling* tiling) { rows = tiling->rows; pipe->InitBuffer(in, Slots, rows * "
        "sizeof(T)); More(pipe); }\n"
        "void More(TPipe* pipe) { pipe->InitBuffer(spare, extra); }\n"
        "private: TQue<TPosition::VECIN, 1> in; TBuf<> spare; uint32_t rows; uint32_t extra = 32; }; }");
    QCOMPARE(verdictOf(source.read()), "undecided unknown-value ?T");
    source.request.defines = {{"T", "half"}};
    QCOMPARE(verdictOf(source.read()), "undecided unknown-value ?tiling.rows");
    source.request.defines["tiling.rows"] = "16";
    QCOMPARE(layoutOf(source.read()), "in UB 0+64, spare UB 64+32");
}

void AscendCReadingTest::refusesWhatItCannotRead() {
    const auto failureOf = [](const std::string& text, const Defines& defines = {}) -> std::string {
        ScratchKernel source(text);
        source.request.defines = defines;
        try {
            source.read();
        } catch (const InputError& error) {
            return fmt::format("{}: {}", error.where().line, error.cause());
        }
        return {};
    };
    QCOMPARE(failureOf("__global__ void k()\n{\n    if (1) {\n}\n"), "2: this '{' has no partner");
    QVERIFY(contains(failureOf("int main() {}"), "has no kernel"));
    QVERIFY(contains(failureOf(kernelWith(""), {{"rows", "1"}}), "nothing in this file has that name"));
    QVERIFY(contains(failureOf(kernelWith(""), {{"n", "1; int x"}}), "is not a C++ value or type"));
}

TILEPLAN_SUITE(AscendCReadingTest)
#include "ascend_c_reading_test.moc"
