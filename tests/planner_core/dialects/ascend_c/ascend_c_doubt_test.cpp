#include <QTest>
#include <set>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

using Files = std::map<std::string, std::string>;

/// The verdict, and each distinct problem as "code@line", with the name of any other file before the line.
std::string problemsOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::set<std::string> problems;
    for (const Diagnostic& problem : outcome.diagnostics) {
        const std::string file = std::filesystem::path(problem.where.file).filename().string();
        problems.insert(
            fmt::format(" {}@{}{}", entryOf(problem.code).name, file.empty() ? "" : file + ":", problem.where.line));
    }
    return std::string(verdictName(outcome.verdict)) + join({problems.begin(), problems.end()}, "");
}

/// A kernel whose one buffer has TILE bytes. `before` is on line 3.
std::string tiled(const std::string& before = {}) {
    return kernelWith("TPipe p; TBuf<> b; p.InitBuffer(b, TILE);", before + "\n#ifndef TILE\n#define TILE 64\n#endif");
}

/// The size of the first buffer, and then the problems.
std::string resultOf(const std::string& text, const Files& files = {}, const Defines& defines = {}) {
    const ScratchFolder folder;
    folder.write(".git", "");
    for (const auto& [name, content] : files) {
        folder.write(name, content);
    }
    const auto kernel = readKernel(*openProgram(loadSource(folder.write("src/k.asc", text))), {.defines = defines});
    const Outcome outcome = solve(*kernel, kernel->sourcePlan);
    return fmt::format("{} {}", outcome.blocks.empty() ? 0 : outcome.blocks[0].bytes.value_or(-1), problemsOf(*kernel));
}

std::string builtBy(const std::string& script, Files files = {}) {
    files["src/CMakeLists.txt"] = script;
    return resultOf(tiled(), files);
}

Files compiledWith(const std::string& flags, Files files = {}) {
    files["compile_commands.json"] = R"([{"directory": ".", "file": "src/k.asc", "command": "cc )" + flags + "\"}]";
    return files;
}

/// `body` is on line 6.
std::string judged(const std::string& body, const std::string& before = {}) {
    ScratchKernel source(kernelWith(body, before));
    return problemsOf(source.read());
}

std::string refusalOf(const std::string& before, const std::string& size, const Files& files = {}) {
    try {
        resultOf(kernelWith("LocalTensor<float> a(TPosition::VECIN, 0, " + size + ");", before), files);
    } catch (const InputError& error) {
        return fmt::format("{}: {}", error.where().line, error.cause());
    }
    return {};
}

std::string repeated(const std::string& text, int times) {
    return join(std::vector<std::string>(times, text), "");
}

/// `pattern` for {0} from 1 to `last`, with {1} for the number before.
std::string chain(const char* pattern, int last) {
    std::string text;
    for (int number = 1; number <= last; ++number) {
        text += fmt::format(fmt::runtime(pattern), number, number - 1);
    }
    return text;
}

const std::string kSmall = "LocalTensor<float> a(TPosition::VECIN, 0, 8);";
const std::string kTarget = "add_executable(k k.asc)\n";

}  // namespace

/// What was not read of a file or of its build keeps a kernel from being accepted, and nothing else does.
class AscendCDoubtTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!builtWithClang()) {
            QSKIP("this build has no Clang, and does not read Ascend C");
        }
    }

    void aMissingHeaderIsAGap() {
        for (const char* name : {"\"my_config.h\"", "<my_config.h>", "\"kernel_operator_tiles.h\"", "CONFIG"}) {
            QCOMPARE(resultOf(tiled(std::string("#include ") + name)), "64 undecided missing-header@3");
        }
        QCOMPARE(resultOf(tiled("#include \"a.h\""), {{"src/a.h", "\n#include \"b.h\""}}),
                 "64 undecided missing-header@a.h:2");
        QCOMPARE(resultOf(tiled("#if __has_include(\"a.h\")\n#endif")), "64 undecided missing-header@3");
        QCOMPARE(resultOf("#include \"catlass/gemm.hpp\"\n__global__ void k() { Catlass::Kernel kernel; kernel(); }")
                     .substr(0, 28),
                 "0 undecided missing-header@1");
    }

    void aListedOrSkippedHeaderIsNone() {
        QCOMPARE(resultOf(tiled("#include <vector>\n#include \"acl/acl.h\"\n#include <sys/stat.h>")), "64 accepted");
        QCOMPARE(
            resultOf(tiled("#if 0\n#include \"a.h\"\n#include \"c.h\"\n#endif"), {{"src/a.h", "#include \"b.h\""}}),
            "64 accepted");
    }

    void anOwnHeaderIsReadWhateverItsName() {
        for (const std::string name : {"torch_tiles.h", "kernel_tiling/kernel_tiling.h", "acl/acl_sizes.h", "math.h"}) {
            const std::string text = tiled("#include \"" + name + "\"");
            QCOMPARE(resultOf(text, {{"src/" + name, "#define TILE 96"}}), "96 accepted");
            QCOMPARE(resultOf(text, compiledWith("-Iinc", {{"inc/" + name, "#define TILE 96"}})), "96 accepted");
        }
        QCOMPARE(
            resultOf(tiled("#if __has_include(\"a.h\")\n#include \"a.h\"\n#endif"), {{"src/a.h", "#define TILE 96"}}),
            "96 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("-Ikit", {{"kit/kernel_operator.h", "#error"}})), "64 accepted");
    }

    void followsTheFlags() {
        const Files headers = {{"a/t.h", "#define TILE 96"}, {"b/t.h", "#define TILE 128"}};
        QCOMPARE(resultOf(tiled("#include <t.h>"), compiledWith("-isystem a", headers)), "96 accepted");
        QCOMPARE(resultOf(tiled("#include <t.h>"), compiledWith("-isystem a -I b", headers)), "128 accepted");
        QCOMPARE(resultOf(tiled("#include <t.h>"), compiledWith("-iquote a -I b", headers)), "128 accepted");
        QCOMPARE(resultOf(tiled("#include \"t.h\""), compiledWith("-I b -iquote a", headers)), "96 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("-include a/t.h", headers)), "96 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("-Ib -Xclang -include -Xclang t.h", headers)), "128 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("-DTILE=96 -UTILE -O2 -c src/k.asc")), "64 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("@one", {{"one", "-g @two"}, {"two", "-Wp,-DTILE=96"}})),
                 "96 accepted");
        QCOMPARE(resultOf(tiled(), compiledWith("-include t.h")),
                 "64 undecided missing-header@compile_commands.json:0");
        for (const char* flags : {"@gone", "@self", "--config x", "-fshort-enums"}) {
            QCOMPARE(resultOf(tiled(), compiledWith(flags, {{"self", "@self"}})),
                     "64 undecided unknown-value@compile_commands.json:0");
        }
    }

    void followsCMake_data() {
        QTest::addColumn<QString>("script");
        const auto add = [](const char* name, const std::string& script) {
            QTest::newRow(name) << QString::fromStdString(script);
        };
        add("include", "include(flags.cmake)\n" + kTarget);
        add("module", "list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})\ninclude(flags)\n" + kTarget);
        add("function", "function(f t n)\ntarget_compile_definitions(${t} PRIVATE TILE=${n})\nendfunction()\n" +
                            kTarget + "f(k 96)");
        add("macro", "macro(m n)\nset(N ${n})\nendmacro()\nm(96)\nadd_definitions(-DTILE=${N})\n" + kTarget);
        add("keywords",
            "function(f)\ncmake_parse_arguments(A \"X\" \"NAME\" \"SRCS;DEFS\" ${ARGN})\n"
            "add_library(${A_NAME} ${A_SRCS})\ntarget_compile_definitions(${A_NAME} PUBLIC ${A_DEFS})\nendfunction()\n"
            "f(NAME k DEFS LOG TILE=96 SRCS k.asc)");
        add("loop",
            "set(N 0)\nforeach(i RANGE 1 3)\nmath(EXPR N \"${N} + 64 / 2\")\nendforeach()\n"
            "add_compile_options(-DTILE=${N})\n" +
                kTarget);
        add("linked", "add_library(c INTERFACE)\ntarget_compile_definitions(c INTERFACE TILE=96)\n" + kTarget +
                          "target_link_libraries(k PRIVATE c m)");
        add("target property", kTarget + "set_target_properties(k PROPERTIES COMPILE_FLAGS \"-g -DTILE=96\")");
        add("source property", kTarget + "set_property(SOURCE k.asc APPEND PROPERTY COMPILE_DEFINITIONS TILE=96)");
        add("variable", "string(APPEND CMAKE_ASC_FLAGS \" -DTILE=96\")\n" + kTarget);
        add("generator", kTarget + "target_compile_definitions(k PRIVATE $<IF:$<BOOL:OFF>,TILE=1,TILE=96>)");
        add("glob",
            "file(GLOB S *.asc)\nadd_library(k ${S})\nadd_library(o o.asc)\n"
            "target_compile_definitions(k PUBLIC TILE=96)\ntarget_compile_definitions(o PUBLIC TILE=1)");
        add("return", "#[=[\n)]=]\nadd_definitions(-DTILE=96)\nreturn()\nadd_definitions(-DTILE=1)");
        add("a loop's variable", "set(i 96)\nforeach(i 32)\nendforeach()\nadd_definitions(-DTILE=${i})");
        add("a constant", "set(Y 0)\nif(Y)\ninclude(flags.cmake)\nendif()");
        add("unset", "set(A 1 CACHE STRING a)\nunset(A CACHE)\nif(NOT DEFINED A)\ninclude(flags.cmake)\nendif()");
        add("harmless doubt", "if($ENV{DEBUG})\nadd_compile_options(-g -DLOG)\nendif()\ninclude(flags.cmake)");
    }

    void followsCMake() {
        QFETCH(QString, script);
        QCOMPARE(builtBy(script.toStdString(), {{"src/flags.cmake", "add_compile_definitions(TILE=96)"}}),
                 "96 accepted");
    }

    void startsAtTheTopOfTheProject() {
        QCOMPARE(builtBy(kTarget, {{"CMakeLists.txt", "add_definitions(-DTILE=96)\nadd_subdirectory(src)"}}),
                 "96 accepted");
        QCOMPARE(resultOf(tiled(), {{"CMakeLists.txt", "add_definitions(-DTILE=96)\nadd_library(k src/k.asc)"}}),
                 "96 accepted");
        QCOMPARE(resultOf(tiled(), {{"CMakeLists.txt", "add_definitions(-DTILE=96)\nadd_library(o o.cpp)"}}),
                 "64 accepted");
    }

    void doubtsAProjectThatMayBuildTheFile() {
        const Files project = {{"CMakeLists.txt", "add_compile_options(-include a.h)\nadd_library(k $ENV{SOURCES})"}};
        QCOMPARE(resultOf(tiled(), project), "64 undecided unknown-value@CMakeLists.txt:2");
        QCOMPARE(resultOf(kernelWith(kSmall), project), "32 accepted");
    }

    void doubtsWhatItCannotFollowInCMake() {
        for (const std::string script :
             {"my_flags(k)", "include(gone.cmake)", "find_package(Sizes)", "add_definitions(-DTILE=$ENV{N})",
              "if(EXISTS /opt/big) add_definitions(-DTILE=96) endif()", "add_compile_options($ENV{FLAGS})",
              "execute_process(COMMAND size OUTPUT_VARIABLE N) add_definitions(-DTILE=${N})",
              "add_compile_definitions($<$<CONFIG:Debug>:TILE=96>)", "while(1) endwhile()",
              "add_definitions(-DTILE=96) add_compile_options(-DTILE=128)",
              "set(N 64) set(N 96 CACHE STRING size) add_definitions(-DTILE=${N})",
              "add_library(i INTERFACE) target_sources(i INTERFACE k.asc)", "function(f) f() f() endfunction() f()",
              "add_library(o k.asc) target_compile_definitions(o PRIVATE TILE=96)"}) {
            const std::string result = builtBy("\n" + script + "\n" + kTarget);
            QVERIFY2(result.find(" undecided unknown-value@CMakeLists.txt:") != std::string::npos, script.c_str());
        }
        const Files unknown = {{"src/CMakeLists.txt", kTarget + "my_flags(k)"}};
        QCOMPARE(resultOf(tiled(), unknown), "64 undecided unknown-value@CMakeLists.txt:2");
        QCOMPARE(resultOf(tiled(), unknown, {{"TILE", "96"}}), "96 accepted");
        QCOMPARE(resultOf(kernelWith(kSmall, "#ifndef GUARD\n#define GUARD\n#endif"), unknown), "32 accepted");
    }

    void doubtsAHeaderThatTheBuildMayFindElsewhere() {
        const std::string text = kernelWith("TPipe p; TBuf<> b; p.InitBuffer(b, kTile);", "#include \"t.h\"");
        const auto builtWith = [&](const std::string& script) {
            return resultOf(text, {{"src/a/t.h", "const int kTile = 96;"},
                                   {"src/b/t.h", "const int kTile = 128;"},
                                   {"src/CMakeLists.txt", "include_directories(a)\n" + script}});
        };
        QCOMPARE(builtWith("include_directories(b)"), "96 accepted");
        QCOMPARE(builtWith("include_directories(BEFORE b)"), "128 accepted");
        QCOMPARE(builtWith("my_folders()"), "96 undecided unknown-value@CMakeLists.txt:2");
        QVERIFY(builtWith("if($ENV{B}) include_directories(BEFORE b) endif()")
                    .starts_with("-1 undecided missing-header@3"));
    }

    void doubtsAMacroOfTheVendorsBuild() {
        const std::string text = tiled("#if TILING_KEY_VAR == 2\n#define TILE 96\n#endif");
        QCOMPARE(resultOf(text), "64 undecided unknown-value@3");
        QCOMPARE(resultOf(text, {}, {{"TILING_KEY_VAR", "2"}}), "96 accepted");
    }

    void readsUbAsTheVectorCoreIsCompiled() {
        QCOMPARE(resultOf(tiled("#ifdef __DAV_C220_VEC__\n#define TILE 96\n#endif")), "96 accepted");
        QCOMPARE(resultOf(tiled("#ifdef __DAV_C220_CUBE__\n#define TILE 96\n#endif")), "64 accepted");
    }

    void aFailedAssertionRejects() {
        QCOMPARE(judged(kSmall, "constexpr int B = 4096; static_assert(B % 8192 == 0);"), "rejected static-assert@3");
        QCOMPARE(judged(kSmall + "f<3>();", "template <int N> void f() { static_assert(N > 4); }"),
                 "rejected static-assert@3");
        QCOMPARE(judged(kSmall + "CHECK(1 > 2);", "#define CHECK(x) static_assert(x)"), "rejected static-assert@6");
        // These fail only for what stands in for the unknown type.
        QVERIFY(!judged(kSmall, "constexpr int N = sizeof(DTYPE_X); static_assert(N == 2);").starts_with("rejected"));
        QCOMPARE(judged(kSmall + "f<DTYPE_X>();", "template <class T> void f() { static_assert(sizeof(T) == 2); }"),
                 "accepted");
    }

    void compileErrorsThatMatterAreShown() {
        const std::string sized = "LocalTensor<float> a(TPosition::VECIN, 0, Size<half>::value);";
        const std::string general = "template <class T> struct Size { static constexpr int value = 8; };\n";
        QCOMPARE(judged(sized, general + "template <> struct Size<half, 1> { static constexpr int value = 99999; };"),
                 "undecided unread-code@4");
        QCOMPARE(judged("LocalTensor<float> a(TPosition::VECIN, 0, kCount);", "constexpr uint16_t kCount{65544};"),
                 "undecided unknown-value@3");
        QVERIFY(judged(kSmall + "if (n) return 1 2;").starts_with("undecided"));
        QCOMPARE(judged(kSmall, "void host() { int x = 1 2; }"), "accepted");
    }

    void aLibrarysBuffersAreDoubt() {
        const std::string pipe = "TPipe p; TBuf<> b; p.InitBuffer(b, 64); auto t = b.Get<float>();";
        QVERIFY(judged(pipe + "Matmul<half> mm; REGIST_MATMUL_OBJ(&p, gm, mm);")
                    .starts_with("undecided library-buffers@6"));
        QVERIFY(judged(pipe + "Matmul<half> mm; mm.Init(gm); mm.IterateAll(gm);")
                    .starts_with("undecided library-buffers@6"));
        QCOMPARE(judged(kSmall + "Sigmoid(a, a, 8);"), "undecided library-buffers@6");
        QCOMPARE(judged(kSmall + "LocalTensor<uint8_t> s(TPosition::VECCALC, 32, 1024); Sigmoid(a, a, s, 8);"),
                 "accepted");
        QCOMPARE(judged(pipe + "Sigmoid(t, t, 8);"), "accepted");
        QVERIFY(judged("Run(gm);", "void Run(GM_ADDR);").starts_with("undecided"));
    }

    void reservedBytesAreDoubtIfACallUsesThem() {
        const std::string high = "LocalTensor<float> a(TPosition::VECIN, 188416, 8);";
        QCOMPARE(judged(high + "Add(a, a, a, 8);"), "accepted reserved-region@6");
        QCOMPARE(judged(high + "Select(a, a, a, 1.f, 1, 8);"), "undecided reserved-region@6");
    }

    void anOverlapIsDoubtUnlessItIsHarmless() {
        const std::string two =
            "GlobalTensor<float> g; LocalTensor<float> a(TPosition::VECIN, 0, 16), b(TPosition::VECIN, 32, 16);";
        const std::string doubt = "undecided possible-overlap@6";
        const std::string loaded = "SetFlag<HardEvent::MTE2_MTE3>(0); WaitFlag<HardEvent::MTE2_MTE3>(0);";
        const std::string useA = "DataCopy(a, g, 16);" + loaded + "DataCopy(g, a, 16);";
        const std::string useB = "DataCopy(b, g, 16);" + loaded + "DataCopy(g, b, 16);";
        const std::string wait = "SetFlag<HardEvent::MTE3_MTE2>(0); WaitFlag<HardEvent::MTE3_MTE2>(0);";
        QCOMPARE(judged(two), doubt);
        QCOMPARE(judged(two + useA), "accepted");
        // A name that is never written is a view only if it lies within the other.
        const std::string throughB = "DataCopy(a, g, 16);" + loaded + "DataCopy(g, b, 8);";
        QCOMPARE(judged(two + throughB), doubt);
        QCOMPARE(judged(std::string(two).replace(two.find("32, 16"), 6, "32, 8") + throughB), "accepted");
        QCOMPARE(judged(two + useA + wait + useB), "accepted");
        QCOMPARE(judged(two + useA + "PipeBarrier<PIPE_ALL>();" + useB), "accepted");
        QCOMPARE(judged(two + useA + useB), "undecided unsynchronised-reuse@6");
        QCOMPARE(judged(two + "for (int i = 0; i < n; ++i) {" + useA + wait + useB + "}"),
                 "undecided unsynchronised-reuse@6");
        QCOMPARE(judged(two + "for (int i = 0; i < n; ++i) {" + useA + wait + useB + wait + "}"), "accepted");
        QCOMPARE(judged(two + useA + wait + useB + wait + "DataCopy(g, a, 16);"), "rejected live-overlap@6");
        QCOMPARE(judged(two + useA + "auto at = b.GetPhyAddr();"), doubt);
        QCOMPARE(judged("LocalMemAllocator<> m; auto a = m.Alloc<float>(8); LocalMemAllocator<> o; auto b = "
                        "o.Alloc<float>(8); Duplicate(a, 1.f, 8); Duplicate(b, 2.f, 8); Add(b, a, b, 8);"),
                 "rejected live-overlap@6");
        QCOMPARE(judged(kSmall + "__ubuf__ float b[8];"), doubt);
    }

    void followsALongChainOfConstants() {
        const std::string constants = "constexpr int C0 = 0;" + chain("constexpr int C{0} = C{1} + 32;\n", 1000);
        const std::string buffer = "TPipe p; TBuf<> b; p.InitBuffer(b, C1000);";
        QCOMPARE(resultOf(kernelWith(buffer, constants)), "32000 accepted");
        QCOMPARE(resultOf(kernelWith(constants + buffer)), "32000 accepted");
    }

    void refusesAnExplosion() {
        const std::string tokens = "the macros and headers expand to more than 4,000,000 tokens";
        QCOMPARE(refusalOf("#define M0 0+\n" + chain("#define M{0} M{1} M{1}\n", 20), "M20 8"),
                 "27: this expression is more than 2,000 operators deep");
        QCOMPARE(refusalOf("#define F(x)" + repeated(" x", 300), "F(F(F(0+))) 8"), "6: " + tokens);
        QCOMPARE(refusalOf("#define C(x) x##x\n#define D(x) C(x)", repeated("D(", 40) + "a" + repeated(")", 40)),
                 "7: " + tokens);
        QCOMPARE(refusalOf("#include \"a.h\"", "8", {{"src/a.h", repeated("#include \"a.h\"\n", 2)}}),
                 "1: the headers are nested more than 200 deep");
        QCOMPARE(refusalOf("template <int N> struct S { static const int v = S<N + 1>::v; };", "S<0>::v"),
                 "3: the templates are nested more than 1,024 deep");
        QCOMPARE(
            refusalOf("template <class, class> struct P; using T0 = int;" + chain("using T{0} = P<T{1}, T{1}>;", 40),
                      "8"),
            "3: a type here is made of more than 100,000 types");
        QCOMPARE(refusalOf("struct S0 {};" + chain("struct S{0} {{ S{1} a, b; }};", 40), "sizeof(S40)"),
                 "3: this class holds more than 100,000 members");
        QCOMPARE(refusalOf("constexpr int f(int i) { while (i < 2) i ^= 1; return i; } constexpr int K = f(0);", "K"),
                 "3: this constant takes more than 1,048,576 steps to compute");
        QCOMPARE(refusalOf("", repeated("(", 300) + "8" + repeated(")", 300)),
                 "6: these brackets are nested more than 256 deep");
        QCOMPARE(refusalOf("void f(int n) {" + repeated("if (n) {} else ", 3000) + "; }", "8"),
                 "3: this code is nested more than 2,000 levels deep");
    }
};

TILEPLAN_SUITE(AscendCDoubtTest)
#include "ascend_c_doubt_test.moc"
