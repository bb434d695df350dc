#include <QTest>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

const std::string kSoftmax = readBytes(repositoryPath("resources/examples/softmax.py"));

constexpr const char* kTensors = R"asc(#include "kernel_operator.h"
using namespace AscendC;
#define ROWS 16
constexpr uint32_t COLS = 256U;
constexpr uint32_t COUNT = ROWS * COLS;
constexpr uint32_t B_ADDR = 16384;

__global__ __aicore__ void twice()
{
    LocalTensor<float> a(TPosition::VECIN, 0, COUNT);
    LocalTensor<float> b(TPosition::VECOUT, B_ADDR, COUNT);
    Exp(b, a, COUNT);
}
)asc";

/// A folder with one source.
struct SizeDesk : ScratchFolder {
    explicit SizeDesk(const std::string& text = kSoftmax, std::string name = "k.py") : file(std::move(name)) {
        write(file, text);
    }

    Finished run(const std::string& verb, std::vector<std::string> arguments = {}) const {
        arguments.insert(arguments.begin(), {verb, file});
        return runTileplan(arguments, path());
    }
    json report(const std::string& verb, std::vector<std::string> arguments = {}) const {
        arguments.emplace_back("--json");
        return json::parse(run(verb, arguments).out);
    }
    /// The whole path from a new value to the file.
    Finished commit(const std::string& value) const {
        return run("fit", {"-D", value, "--keep-order", "--with-values", "--symbolic", "--write"});
    }
    std::string text() const { return readBytes(path() / file); }

    std::string file;
};

/// "x@0 y@0 ..." for the pinned buffers, in the order of their names.
std::string pinsIn(const json& report) {
    std::map<std::string, std::int64_t> pins;
    for (const json& buffer : report.at("buffers")) {
        if (buffer.at("pinned")) {
            pins[buffer.at("name")] = buffer.at("offset");
        }
    }
    std::string text;
    for (const auto& [name, offset] : pins) {
        text += fmt::format("{}{}@{}", text.empty() ? "" : " ", name, offset);
    }
    return text;
}

std::string designIn(const std::string& dialect) {
    json plan = json::parse(R"({"format": 1, "design": {"name": "gemm",
        "params": [{"name": "block_m", "value": "64"}, {"name": "stages", "value": "2"}],
        "buffers": [
            {"name": "a_l1", "pool": "L1", "shape": ["block_m", "64"], "dtype": "float16", "versions": "stages"},
            {"name": "b_l1", "pool": "L1", "shape": ["64", "128"], "dtype": "float16", "versions": "stages"},
            {"name": "out", "pool": "UB", "shape": ["block_m", "64"], "dtype": "float32", "versions": "1"},
            {"name": "row", "pool": "UB", "shape": ["128"], "dtype": "float32", "versions": "1"}]},
        "edits": {"a_l1": {"offset": 0}, "b_l1": {"offset": 16384}, "out": {"offset": 0}, "row": {"offset": 16384}}})");
    plan["design"]["dialect"] = dialect;
    return plan.dump();
}

}  // namespace

class SizeCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void knobsComeFirstAndDerivedValuesHaveTheirFormula() {
        const json kernel = SizeDesk().report("list").at("kernels").at(0);
        std::string listed;
        for (const json& parameter : kernel.at("params")) {
            listed += fmt::format("{}{} ", parameter.at("name").get<std::string>(), parameter.at("knob") ? "!" : "");
        }
        QCOMPARE(listed, "width! block_m! rows ");
        QVERIFY(kernel.at("derived") == json::array({{{"name", "half"}, {"value", 16}, {"formula", "block_m // 2"}}}));
    }

    void aValueThatBreaksAnAssertNamesIt() {
        const Finished run = SizeDesk().run("check", {"-D", "block_m=40"});
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(contains(run.err, "k.py:12") && contains(run.err, "a multiple of 8 rows"), run.err.c_str());
    }

    void pinsKeepTheirOrderAndTheirSharing() {
        const SizeDesk desk;
        QCOMPARE(desk.run("check", {"-D", "block_m=64"}).exitCode, 1);
        QCOMPARE(pinsIn(desk.report("fit", {"-D", "block_m=64", "--keep-order"})),
                 "spread@49152 top@81920 total@82048 wide@16384 x@0 y@0");
        QCOMPARE(pinsIn(desk.report("fit", {"-D", "block_m=16", "--keep-order"})),
                 "spread@12288 top@20480 total@20512 wide@4096 x@0 y@0");
        QCOMPARE(desk.run("fit", {"-D", "block_m=256", "--keep-order", "--write"}).exitCode, 1);
        QCOMPARE(desk.text(), kSoftmax);
    }

    void aPoolWithTheSameSizesKeepsItsGaps() {
        const SizeDesk desk(replaced(kSoftmax, "total: 41024", "total: 65536"));
        QVERIFY(contains(pinsIn(desk.report("fit", {"-D", "rows=64", "--keep-order"})), "total@65536"));
    }

    void writtenExpressionsHoldAtOtherSizes() {
        const SizeDesk desk;
        QCOMPARE(desk.commit("block_m=64").exitCode, 0);
        std::string expected = replaced(kSoftmax, "    block_m = 32", "    block_m = 64");
        for (const auto& [number, expression] :
             {std::pair("8192", "half * width * 2"), std::pair("24576", "half * width * 6"),
              std::pair("40960", "half * width * 10"), std::pair("41024", "half * (width * 10 + 4)")}) {
            expected = replaced(expected, number, expression);
        }
        QCOMPARE(desk.text(), expected);
        QCOMPARE(desk.run("sweep", {"-S", "block_m=16..96:16", "-S", "width=64,128,256"}).exitCode, 0);
        // They are the author's now, and still right.
        QCOMPARE(desk.commit("block_m=48").exitCode, 0);
        QCOMPARE(desk.text(), replaced(expected, "    block_m = 64", "    block_m = 48"));
    }

    void aValueGoesWhereItCameFrom_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::newRow("an argument") << "softmax(3072, 256)" << "softmax(3072, {})";
        QTest::newRow("a keyword") << "softmax(3072, 256)" << "softmax(256, width={})";
        QTest::newRow("a constant") << "print(softmax(3072, 256)" << "W = {}; print(softmax(256, W)";
        QTest::newRow("a string") << "print(softmax(3072, 256)"
                                  << "import os; print(softmax(256, int(os.getenv('W', '{}')))";
        QTest::newRow("argparse")
            << "print(softmax(3072, 256)"
            << "import argparse; p = argparse.ArgumentParser(); "
               "p.add_argument('--w', type=int, default={}); print(softmax(256, p.parse_args().w)";
    }

    void aValueGoesWhereItCameFrom() {
        QFETCH(QString, from);
        QFETCH(QString, to);
        const auto with = [&](const char* value) {
            return replaced(kSoftmax, from.toStdString(), QString(to).replace("{}", value).toStdString());
        };
        const SizeDesk desk(with("256"));
        const Finished run = desk.run("export", {"-D", "width=128", "--with-values", "--write"});
        QVERIFY2(run.exitCode == 0, run.err.c_str());
        QCOMPARE(desk.text(), with("128"));
    }

    void aValueWithNoPlaceOfItsOwnIsRefused() {
        for (const char* call : {"n = 256; print(softmax(n, n)", "n = 128; print(softmax(3072, n + n)"}) {
            const std::string source = replaced(kSoftmax, "print(softmax(3072, 256)", call);
            const SizeDesk desk(source);
            const Finished run = desk.run("export", {"-D", "width=64", "--with-values", "--write"});
            QVERIFY2(run.exitCode == 2 && contains(run.err, "The value of width cannot be written"), run.err.c_str());
            QCOMPARE(desk.text(), source);
        }
    }

    void theNewFlagsNeedAWrite() {
        QVERIFY(contains(SizeDesk().run("fit", {"--with-values"}).err, "goes with --diff or --write"));
    }

    void aSweepHasThreeStates() {
        const json runs = SizeDesk().report("sweep", {"--fit", "-S", "block_m=32,64,256"}).at("runs");
        QVERIFY(runs[0]["fit"] == "as-pinned" && runs[1]["fit"] == "repinned" && runs[2]["fit"] == "cannot-fit");
        QVERIFY(contains(runs[2]["reason"], "UB is over by"));
        QVERIFY(contains(SizeDesk().run("sweep", {"--fit", "-S", "block_m=256"}).out, "cannot fit  full"));
        std::vector<std::string> flags = runs[1]["args"];
        flags.insert(flags.end(), {"-D", "block_m=64"});
        QCOMPARE(SizeDesk().run("check", flags).exitCode, 0);
    }

    void growStopsAtThePoolAndWithinTheAsserts() {
        const json limit = SizeDesk().report("grow").at("limits").at(1);
        QVERIFY2(limit["name"] == "block_m" && limit["value"] == 32 && limit["largest"] == 112 &&
                     limit["stopped_by"] == "UB",
                 limit.dump().c_str());
        const SizeDesk bounded(replaced(kSoftmax, "block_m % 16 == 0", "block_m in (2, 32, 48)"));
        const json lower = bounded.report("grow").at("limits").at(1);
        QVERIFY2(lower["largest"] == 48 && lower["stopped_by"] == "assert", lower.dump().c_str());
    }

    void growFindsAValueFarAboveTheOthers() {
        const SizeDesk desk(replaced(kSoftmax, "width % 16 == 0", "width in (16, 256, 1232)"));
        QVERIFY(desk.report("grow", {"-D", "block_m=16", "-D", "width=16"})["limits"][0]["largest"] == 1232);
    }

    void aSizeThatTheCompilerCannotCompareIsRejected() {
        const SizeDesk desk(replaced(kSoftmax, "T.tile.exp(wide, wide)", "T.tile.compare(y, top, 0.0, 'GT')"));
        QVERIFY(contains(desk.run("check").out, "T.tile.compare reads 64 B of top"));
        QVERIFY(!contains(desk.run("check", {"-D", "block_m=128"}).out, "compiler-stops"));
    }

    void aNoteNamesTheStepThatOffsetsNeed() {
        const Finished run = SizeDesk(replaced(kSoftmax, "block_m % 16 == 0", "block_m > 0")).commit("block_m=64");
        QVERIFY2(contains(run.err, "keep block_m a multiple of 16."), run.err.c_str());
    }

    void aNoteNamesPinsThatANewValueLeavesOut() {
        const SizeDesk desk(replaced(kSoftmax, "T.annotate_address({", "if block_m == 32: T.annotate_address({"));
        const Finished run = desk.run("export", {"-D", "block_m=64", "--with-values", "--diff"});
        QVERIFY2(contains(run.err, "no longer apply"), run.err.c_str());
    }

    void growOverSeveralKnobsGivesTheUnbeatenPoints() {
        const json runs = SizeDesk().report("grow", {"-S", "block_m=32,64,128", "-S", "width=128,256,512"}).at("runs");
        std::string points;
        for (const json& run : runs) {
            points += run["params"]["block_m"].dump() + "x" + run["params"]["width"].dump() + " ";
        }
        QCOMPARE(points, "32x512 64x256 128x128 ");
    }

    void constantsAndMacrosOfCppAreKnobs() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        const SizeDesk desk(kTensors, "k.asc");
        QCOMPARE(desk.commit("ROWS=24").exitCode, 0);
        QCOMPARE(desk.commit("COLS=128").exitCode, 0);
        QCOMPARE(desk.text(),
                 replaced(replaced(replaced(kTensors, "ROWS 16", "ROWS 24"), "256U", "128U"), "16384", "COUNT * 4"));
    }

    void aSizeMayComeThroughATemplateAndALocal() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        const std::string source =
            replaced(
                replaced(kTensors, "__global__ __aicore__ void twice()\n{",
                         "template <uint32_t size> __aicore__ void run()\n{\n    const uint32_t COUNT = size * COLS;"),
                "constexpr uint32_t COUNT = ROWS * COLS;", "constexpr uint32_t TILE = 16;") +
            "__global__ __aicore__ void twice() { run<TILE>(); }\n";
        const SizeDesk desk(source, "k.asc");
        const Finished run = desk.commit("TILE=24");
        QVERIFY2(contains(desk.text(), "TILE = 24;") && contains(desk.text(), "B_ADDR = COLS * TILE * 4;"),
                 (desk.text() + run.err).c_str());
    }

    void theSlotsOfAQueueAreItsVersions() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        const std::string source = readBytes(repositoryPath("tests/cases/ascend-c/queues.cpp"));
        const SizeDesk desk(source, "k.cpp");
        QCOMPARE(desk.run("export", {"-D", "tileLength=1024", "--versions", "inQueue=3", "--write"}).exitCode, 0);
        QCOMPARE(desk.text(), replaced(source, "inQueue, BUFFER_NUM", "inQueue, 3"));
    }

    void aDesignBecomesAKernelWithItsParameters() {
        for (const std::string dialect : {"tilelang", "tilelang-ascend"}) {
            const SizeDesk design(designIn(dialect), "d.tileplan");
            QCOMPARE(pinsIn(SizeDesk(design.run("export").out).report("check")), pinsIn(design.report("check")));
            const json other = SizeDesk(design.run("export", {"--symbolic"}).out)
                                   .report("check", {"-D", "block_m=128", "-D", "stages=3"});
            QVERIFY(other["verdict"] == "accepted");
            QCOMPARE(pinsIn(other), "a_l1@0 b_l1@49152 out@0 row@32768");
        }
    }

    void aDesignKeepsACallInAShape() {
        const SizeDesk design(replaced(designIn("tilelang"), R"x(["128"])x", R"x(["max(block_m, 32)"])x"),
                              "d.tileplan");
        QVERIFY(contains(design.run("export").out, "(max(block_m, 32),)"));
        QVERIFY(contains(design.run("export", {"--format", "ascend-c"}).out, "does not follow the parameters"));
    }

    void aDesignBecomesAscendC() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        const Finished code = SizeDesk(designIn("ascend-c"), "d.tileplan").run("export", {"--symbolic"});
        QVERIFY2(contains(code.out, "TPosition::A1, A_L1_ADDR") && contains(code.out, "TPosition::B1, B_L1_ADDR"),
                 (code.out + code.err).c_str());
        const json other = SizeDesk(code.out, "k.asc").report("check", {"-D", "block_m=128", "-D", "stages=3"});
        QVERIFY2(other["verdict"] == "accepted", code.out.c_str());
        QCOMPARE(pinsIn(other),
                 "a_l1[0]@0 a_l1[1]@16384 a_l1[2]@32768 b_l1[0]@49152 b_l1[1]@65536 b_l1[2]@81920 out@0 row@32768");
    }
};

TILEPLAN_SUITE(SizeCommandsTest)
#include "size_commands_test.moc"
