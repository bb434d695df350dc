#include <QTest>

#include "planner_core/base/progress.h"
#include "planner_core/dialects/registry.h"
#include "tests/support/scratch_operator.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;
using nlohmann::json;
using Op = ScratchOperator;

#define COMPARE_BRIEF(report, expected) QCOMPARE(briefOf(report).c_str(), expected)

namespace {

constexpr const char* kFirst = "accepted: rows 8064";
constexpr const char* kSecond = "accepted: rows 4096, biases 256";

bool says(const json& report, const std::string& words) {
    return contains(report["diagnostics"].dump(), words);
}

}  // namespace

/// What the commands make of an operator's folder.
class OperatorCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
    }

    void eachTestIsACall() {
        const Op op;
        const json report = op.report();
        QCOMPARE(report["calls"].size(), 2U);
        QVERIFY(report["calls"][1]["line"] == 10);
        QVERIFY(contains(report["calls"][1]["file"], "test_scale_tiling.cpp"));
        QVERIFY(contains(report["calls"][1]["title"], "dav-2201, key 2, x=float16[32,500]"));
        COMPARE_BRIEF(op.report({"--call", "1"}), kFirst);
        COMPARE_BRIEF(op.report({"--call", "2"}), kSecond);
    }

    void anyFileOfTheFolderOpensIt() {
        const Op op;
        for (const char* path : {"scale/", "scale/op_host", Op::kKernel, Op::kData, Op::kHost, Op::kTest}) {
            const Finished run = op.run({"check", path, "--call", "2", "--json"});
            QVERIFY2(run.exitCode == 0, run.err.c_str());
            COMPARE_BRIEF(json::parse(run.out), kSecond);
        }
    }

    void aShapeChangesTheKeyAndTheSizes() {
        const Op op;
        COMPARE_BRIEF(op.report({"--call", "1", "-D", "x.dim0=17"}), "accepted: rows 16128");
        COMPARE_BRIEF(op.report({"--call", "1", "-D", "x.dtype=float16"}), "accepted: rows 4032");
        // The test's chip has 256 KiB. The host is told of the real one: 196,352 B, of which a third is 65,408.
        COMPARE_BRIEF(op.report({"--call", "1", "-D", "x.shape=8,99999"}), "accepted: rows 130816");
        COMPARE_BRIEF(op.report({"--call", "1", "-D", "x.shape=17,99999"}), "rejected: rows 261632, over-capacity");
    }

    void aKeyPicksItsCalls() { COMPARE_BRIEF(Op().report({"-D", "TILING_KEY=2"}), kSecond); }

    void aFieldOverridesTheHost() {
        COMPARE_BRIEF(Op().report({"--call", "1", "-D", "data.tile=8"}), "accepted: rows 64");
    }

    void wrongValuesAreRefusedWithTheirCause() {
        const Op op;
        const Finished refused = op.run({"check", "scale", "-D", "x.shape=8"});
        QCOMPARE(refused.exitCode, 2);
        QVERIFY2(contains(refused.err, "scale_tiling.cpp:12") && contains(refused.err, "refuses"), refused.err.c_str());
        QVERIFY(contains(op.run({"check", "scale", "-D", "z.dim0=8"}).err, "the operator has no such value"));
        QVERIFY(contains(op.run({"check", "scale", "-D", "x.dim0=many"}).err, "takes whole numbers"));
    }

    void aRefusalNamesTheCheckThatFailed() {
        const Op op;
        op.edit(Op::kHost, "// More code.",
                "uint32_t Check(int n) { if (n == 7) { return ge::GRAPH_FAILED; } return 0; }");
        op.edit(Op::kHost, "const uint64_t width",
                "if (Check(shape.GetDim(0)) != 0) { return ge::GRAPH_FAILED; } const uint64_t width");
        const std::string error = op.run({"check", "scale", "-D", "x.dim0=7"}).err;
        QVERIFY2(contains(error, "scale_tiling.cpp:5:") && contains(error, "y.shape=[7,1000]"), error.c_str());
    }

    void valuesOfTheWrongKindAreRefused() {
        const Op op;
        op.edit(Op::kDefinition, "AICore()", R"(Attr("exact").AttrType(OPTIONAL).Bool(false); AICore())");
        op.edit(Op::kHost, "set_tile(tile)", "set_tile(*context->GetAttrs()->GetAttrPointer<bool>(1) ? 8 : 16)");
        COMPARE_BRIEF(op.report({"--call", "1", "-D", "attr.exact=true"}), "accepted: rows 64");
        QVERIFY(contains(op.run({"check", "scale", "-D", "attr.exact=banana"}).err, "takes a number, true or false"));
        QVERIFY(contains(op.run({"check", "scale", "-D", "chip.cores=0"}).err, "at least 1"));
        QVERIFY(op.report()["params"]["chip.cores"] == 48);
    }

    void anOptionalInputCanBeAdded() {
        COMPARE_BRIEF(Op().report({"--call", "1", "-D", "bias.shape=64"}), "accepted: rows 8064, biases 256");
    }

    void theFullestCallIsShown() {
        const Op op;
        op.edit(Op::kKernel, "biases, 256", "biases, 8192");
        QVERIFY(op.report()["call"]["number"] == 2);
    }

    void aKeyWithNoCodeIsNotAccepted() {
        const Op op;
        op.edit(Op::kHost, "? 2 : 1", "? 2 : 11");
        const json report = op.report();
        QVERIFY(report["verdict"] == "undecided" && says(report, "no code for tiling key 11"));
        QVERIFY(contains(op.run({"check", "scale"}).out, "so they are not judged: 1\n"));
    }

    void aHostFileWithASyntaxErrorIsNamed_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("broken");
        QTest::newRow("semicolon") << Op::kHost << "ScaleData data;" << "ScaleData data";
        QTest::newRow("bracket") << Op::kHost << "set_tile(tile)" << "set_tile(tile";
        QTest::newRow("conflict") << Op::kHost << "// More code." << "<<<<<<< HEAD";
        QTest::newRow("definition") << Op::kDefinition << R"("whole");)" << R"("whole"))";
        QTest::newRow("test") << Op::kTest << "nullptr);" << "nullptr)";
    }

    void aHostFileWithASyntaxErrorIsNamed() {
        QFETCH(const QString, file);
        QFETCH(const QString, text);
        QFETCH(const QString, broken);
        const Op op;
        op.edit(qPrintable(file), text.toStdString(), broken.toStdString());
        const json report = op.report();
        QVERIFY(report["verdict"] == "undecided");
        QVERIFY(std::ranges::any_of(report["diagnostics"], [&](const json& problem) {
            return problem["code"] == "unread-code" && contains(problem.value("file", ""), file.toStdString());
        }));
    }

    void aMistakeOnTheHostHasItsLine() {
        for (const char* tile : {"tile / (ub - ub)", "tiel"}) {
            const Op op;
            op.edit(Op::kHost, "set_tile(tile)", std::string("set_tile(") + tile + ")");
            const std::string out = op.run({"check", "scale"}).out;
            QVERIFY2(contains(out, "scale_tiling.cpp:17:"), out.c_str());
        }
    }

    void chipsThatAreNotJudgedAreNamed() {
        const Op op;
        op.edit(Op::kDefinition, "AICore()", R"(AICore().AddConfig("ascend999"); AICore())");
        QVERIFY(says(op.report(), "no pools for ascend999"));
        std::filesystem::remove(op.path() / Op::kDefinition);
        QVERIFY(says(op.report(), "definition was not found"));
    }

    void aWrapperOfTheLaunchChangesNothing() {
        const Op op;
        op.write(Op::kKernel, readBytes(op.path() / Op::kKernel) + R"(
void scale_do(uint32_t n, void* stream, uint8_t* p) { scale<<<n, nullptr, stream>>>(p, p, p, p, p); })");
        COMPARE_BRIEF(op.report({"--call", "2"}), kSecond);
    }

    void aFolderCountsTheKernelOnce() {
        const Op op;
        op.write("scale/tests/golden.py", "import numpy\n");
        QCOMPARE(json::parse(op.run({"check", "--all", ".", "--summary", "--json"}).out)["kernels"].size(), 1U);
    }

    void growFindsTheLastShapeThatFits() {
        const Finished run = Op().run({"grow", "scale", "--call", "2", "--json"});
        QVERIFY2(run.exitCode == 0, run.err.c_str());
        // Four tiles of half, and 256 B, in 196,608 B.
        QVERIFY2(contains(run.out, "24544"), run.out.c_str());
    }

    void eachChipOfTheDefinitionIsJudged() {
        const Op op;
        op.edit(Op::kDefinition, "AICore()", R"(AICore().AddConfig("kirinx90"); AICore())");
        op.edit(Op::kHost, "ub / 3", "196608 / 3");
        QCOMPARE(op.report()["calls"].size(), 4U);
        const json report = op.report({"-D", "x.shape=8,99999"});
        QVERIFY(report["verdict"] == "rejected" && report["target"] == "dav-3003");
        QVERIFY(op.report({"-D", "x.shape=8,99999", "--target", "dav-2201"})["verdict"] == "accepted");
    }

    void withNoTestItAsksForAShape() {
        const Op op;
        std::filesystem::remove(op.path() / Op::kTest);
        const json report = op.report();
        QVERIFY(briefOf(report).starts_with("undecided: rows ?"));
        QVERIFY(says(report, "-D x.shape="));
        COMPARE_BRIEF(op.report({"-D", "x.shape=8,1000", "-D", "x.dtype=float32"}), kFirst);
    }

    void aKernelTestGivesValuesThatCannotReject() {
        const Op op;
        std::filesystem::remove(op.path() / Op::kTest);
        const char* test = "scale/tests/ut/op_kernel/test_scale.cpp";
        op.edit(Op::kKernel, "bias != nullptr", "false");
        op.write(test, R"(#include <gtest/gtest.h>
#include "tikicpulib.h"
#define DTYPE_X float
struct ScaleData { uint32_t tile; uint32_t rows; };
extern "C" void scale(uint8_t*, uint8_t*, uint8_t*, uint8_t*, uint8_t*);
class ScaleTest : public testing::Test {};
TEST_F(ScaleTest, by_hand)
{
    uint8_t* tiling = (uint8_t*)AscendC::GmAlloc(sizeof(ScaleData));
    reinterpret_cast<ScaleData*>(tiling)->tile = 64;
    ICPU_SET_TILING_KEY(1);
    ICPU_RUN_KF(scale, 8, nullptr, nullptr, nullptr, nullptr, tiling);
})");
        COMPARE_BRIEF(op.report(), "accepted: rows 512");
        // The test's build declares the struct, from the host's.
        op.edit(test, "struct ScaleData { uint32_t tile; uint32_t rows; };", "");
        op.edit(test, "<ScaleData*>", "<ScaleTilingData*>");
        op.edit(Op::kData, "BEGIN_",
                "BEGIN_TILING_DATA_DEF(ScaleTilingData) TILING_DATA_FIELD_DEF(uint32_t, tile); END_TILING_DATA_DEF; "
                "BEGIN_");
        COMPARE_BRIEF(op.report(), "accepted: rows 512");
        op.edit(test, "= 64", "= 30000");
        COMPARE_BRIEF(op.report(), "undecided: rows 240000");
    }

    void theHostIsFollowed_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("tile");
        QTest::newRow("floats") << "" << "static_cast<uint64_t>(std::ceil(std::sqrt(1000.0f)))";
        QTest::newRow("vector") << "int f() { std::vector<int> v{40, 2}; v.push_back(32); std::sort(v.begin(), "
                                   "v.end()); return v[1]; }"
                                << "f()";
        QTest::newRow("map of strings")
            << R"(static std::map<std::string, int> kModes = {{"half", 8}, {"whole", 32}, {"all", 2}};)"
            << "kModes[std::string(context->GetAttrs()->GetAttrPointer<char>(0))]";
        QTest::newRow("virtual") << "struct A { virtual int f() { return 8; } }; struct B : A { int f() override { "
                                    "return 32; } }; int g() { std::unique_ptr<A> a(new B); return a->f(); }"
                                 << "g()";
        QTest::newRow("helpers") << "" << "Ops::Base::CeilAlign<int64_t>(17, 16)";
        QTest::newRow("sizeof") << "struct Plain { int64_t words[4]; };" << "sizeof(Plain)";
    }

    void theHostIsFollowed() {
        QFETCH(const QString, before);
        QFETCH(const QString, tile);
        const Op op;
        op.edit(Op::kHost, "// More code.", "#include \"util/math_util.h\"\n" + before.toStdString());
        op.edit(Op::kHost, "set_tile(tile)", "set_tile(" + tile.toStdString() + ")");
        COMPARE_BRIEF(op.report({"--call", "1"}), "accepted: rows 256");
    }

    void whatTheHostHidesIsNotKnown() {
        for (const char* tile : {"AscendC::GetSomeLibrarySize(tile)", "tile - sizeof(ScaleData)"}) {
            const Op op;
            op.edit(Op::kHost, "set_tile(tile)", std::string("set_tile(") + tile + ")");
            const json report = op.report({"--call", "1"});
            COMPARE_BRIEF(report, "undecided: rows ?");
            QVERIFY(says(report, "-D data.tile=VALUE"));
        }
    }

    void theKernelMayReadTheBytesThroughItsOwnStruct() {
        const Op op;
        op.edit(Op::kData, "BEGIN_TILING_DATA_DEF(ScaleData)\nTILING_DATA_FIELD_DEF(uint32_t, tile);",
                "BEGIN_TILING_DATA_DEF(Part) TILING_DATA_FIELD_DEF(uint32_t, tile); END_TILING_DATA_DEF;\n"
                "BEGIN_TILING_DATA_DEF(ScaleData) TILING_DATA_FIELD_DEF_STRUCT(Part, part);");
        op.edit(Op::kHost, "data.set_tile", "data.part.set_tile");
        op.edit(Op::kKernel, "AscendC;", "AscendC;\nstruct alignas(8) ScaleData { uint32_t tile; };");
        op.edit(Op::kKernel, "GET_TILING_DATA(", "GET_TILING_DATA_WITH_STRUCT(ScaleData, ");
        COMPARE_BRIEF(op.report({"--call", "1"}), kFirst);
    }

    void aMissingHeaderIsNamedFirst() {
        const Op op;
        op.edit(Op::kKernel, "using namespace", "#include \"far/away.h\"\nusing namespace");
        op.edit(Op::kKernel, "extern \"C\"", "template <ARGUMENTS_FROM_FAR_AWAY, int last>");
        const json report = op.report();
        QVERIFY(report["verdict"] == "undecided");
        QVERIFY(contains(report["diagnostics"][0]["message"], "far/away.h was not found"));
    }

    void aLibrarysFunctionMayBeATemplatesArgument() {
        const Op op;
        op.edit(Op::kKernel, "AscendC;", R"(AscendC;
template <void (*step)(const LocalTensor<half>&, const int32_t&)>
struct Each { void run(TPipe& pipe) { TBuf<> own; pipe.InitBuffer(own, 64); step(own.Get<half>(), 32); } };)");
        op.edit(Op::kKernel, "if (bias", "Each<Relu> each; each.run(pipe); if (bias");
        COMPARE_BRIEF(op.report({"--call", "1"}), "accepted: rows 8064, own 64");
    }

    void aNewShapeParsesNothing() {
        const Op op;
        std::vector<std::string> steps;
        const ProgressListener listener([&](const Message& step) { steps.push_back(step.text()); });
        const auto program = openProgram(loadSource(op.path() / Op::kKernel));
        readKernel(*program, {.call = 1});
        QVERIFY(std::ranges::count(steps, "Reading 3 files of the host") == 1);
        steps.clear();
        const auto kernel = readKernel(*program, {.defines = {{"x.dim1", "64"}}, .call = 1});
        QCOMPARE(solve(*kernel, kernel->sourcePlan).blocks.at(0).bytes.value_or(0), 512);
        QVERIFY(steps.empty());
    }
};

TILEPLAN_SUITE(OperatorCommandsTest)
#include "operator_commands_test.moc"
