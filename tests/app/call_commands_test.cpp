#include <QTest>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

/// A folder with k.py, whose calls start on line 16. With more than 8 rows, its two buffers overlap.
struct CalledKernel : ScratchFolder {
    explicit CalledKernel(const std::string& calls) { write("k.py", pairedKernel("k") + calls); }

    Finished run(const std::vector<std::string>& arguments) const { return runTileplan(arguments, path()); }
    json report(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        return json::parse(run(arguments).out);
    }
};

}  // namespace

/// What the commands make of a file's own calls, and of the values that it does not give.
class CallCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void theReportNamesTheCall() {
        const CalledKernel desk("k(4)\nk(16)\n");
        for (const Finished& run : {desk.run({"check", "k.py"}), desk.run({"check", "--all", "k.py"})}) {
            QCOMPARE(run.exitCode, 1);
            QVERIFY2(
                contains(run.out, "k.py:17: note: this is call 2 (rows=16); of 2 calls, 1 rejected and 1 accepted"),
                run.out.c_str());
        }
        const json report = desk.report({"check", "k.py"});
        QVERIFY(report["call"] ==
                json::parse(R"({"number": 2, "line": 17, "title": "line 17: rows=16", "params": {"rows": 16}})"));
        QVERIFY(report["calls"][0]["verdict"] == "accepted" && report["calls"][1]["verdict"] == "rejected");
        QVERIFY(contains(desk.run({"list", "k.py"}).out, "call 2 on line 17: rows=16"));
        QVERIFY(desk.report({"list", "k.py"})["kernels"][0]["presets"][1]["params"]["rows"] == 16);
    }

    void oneCallIsJudgedAlone() {
        const CalledKernel desk("k(4)\nk(16)\n");
        QCOMPARE(desk.run({"check", "k.py", "--call", "1"}).exitCode, 0);
        QCOMPARE(desk.run({"check", "k.py", "--call", "all"}).exitCode, 1);
        QCOMPARE(desk.run({"check", "k.py", "-D", "rows=2"}).exitCode, 0);
        QVERIFY(contains(desk.run({"check", "k.py", "--call", "3"}).err, "k has no call 3"));
        QCOMPARE(desk.run({"check", "k.py", "--call", "0"}).exitCode, 2);
        QCOMPARE(desk.run({"check", "--all", "k.py", "--call", "1"}).exitCode, 2);
    }

    void aPinIsJudgedAtEachCall() {
        const CalledKernel desk("k(2)\nk(8)\n");
        QVERIFY(desk.report({"check", "k.py", "--pin", "b=8K"})["call"]["number"] == 2);
        QCOMPARE(desk.run({"export", "k.py", "--pin", "b=8K"}).exitCode, 1);
        // A write can spare the call that the pin would break.
        QCOMPARE(desk.run({"export", "k.py", "--pin", "b=8K", "--write"}).exitCode, 0);
        QVERIFY(contains(readBytes(desk.path() / "k.py"), "8192 if rows == 2"));
        QCOMPARE(desk.run({"check", "k.py"}).exitCode, 0);
    }

    void aWriteDoesNotHideARejectedCall() {
        const CalledKernel desk("k(4)\nk(16)\nk(12)\n");
        QCOMPARE(desk.run({"export", "k.py", "--pin", "b=48K", "--write"}).exitCode, 1);
        QVERIFY(!contains(readBytes(desk.path() / "k.py"), "49152"));
        QCOMPARE(desk.run({"export", "k.py", "--pin", "b=64K", "--write"}).exitCode, 0);
        QCOMPARE(desk.run({"check", "k.py"}).exitCode, 0);
    }

    void fitSuitsAllCalls() {
        const CalledKernel desk("");
        std::string text = replaced(pairedKernel("k"), "rows=8", "rows, other");
        text = replaced(text, "b = T.alloc_shared((rows", "b = T.alloc_shared((other");
        desk.write("k.py", text + "k(10, 20)\nk(22, 1)\n");
        const Finished run = desk.run({"fit", "k.py", "--write"});
        QVERIFY2(run.exitCode == 0, (run.out + run.err).c_str());
        QVERIFY(!contains(readBytes(desk.path() / "k.py"), " if "));
        QCOMPARE(desk.run({"check", "k.py"}).exitCode, 0);
    }

    void aSweepJudgesEachCallAtEachPoint() {
        const CalledKernel desk("");
        const std::string text = replaced(pairedKernel("k"), "rows=8):", "m, n):\n    rows = m * n");
        desk.write("k.py", text + "k(1, 1)\nk(1, 4)\n");
        const json runs = desk.report({"sweep", "k.py", "-S", "m=2,4"})["runs"];
        QVERIFY(runs[0]["verdict"] == "accepted" && runs[1]["verdict"] == "rejected");
        QVERIFY(runs[1]["call"]["number"] == 2);
    }

    void aPlanOfFormatOneKeepsItsValues() {
        const CalledKernel desk("k(16)\n");
        desk.write("old.tileplan", R"({"format": 1, "source": "k.py", "edits": {"b": {"offset": 36864}}})");
        QCOMPARE(desk.run({"export", "old.tileplan", "-o", "new.tileplan"}).exitCode, 0);
        for (const char* plan : {"old.tileplan", "new.tileplan"}) {
            const json report = desk.report({"check", plan});
            QVERIFY(report["params"]["rows"] == 8 && report["verdict"] == "accepted");
            QVERIFY(report["diagnostics"][0]["code"] == "rejected-call");
            QVERIFY(desk.report({"check", plan, "--call", "all"})["params"]["rows"] == 16);
        }
        desk.run({"export", "old.tileplan", "--call", "all", "--force", "-o", "old.tileplan"});
        const json saved = json::parse(readBytes(desk.path() / "old.tileplan"));
        QVERIFY(saved["format"] == 4 && !saved.contains("defaults_first"));
        QCOMPARE(desk.run({"check", "old.tileplan"}).exitCode, 1);
    }

    void theSamplesOfBothFormatsOpen() {
        const auto open = [](const char* name) {
            const std::string path = repositoryPath(std::string("tests/cases/plans/") + name).string();
            return json::parse(runTileplan({"check", path, "--json"}).out);
        };
        // Its record of the kernel has a code that is no longer known.
        const json old = open("format1_mixed_values.tileplan");
        QVERIFY(old["params"] == json::parse(R"({"rows": 4, "cols": 256})") && old["verdict"] == "accepted");
        const json current = open("format2_call.tileplan");
        QVERIFY(current["params"] == json::parse(R"({"rows": 8, "cols": 512})") && current["call"]["number"] == 2);
        QVERIFY(current["buffers"][1]["offset"] == 65536 && current["calls"].size() == 2);
    }

    void missingValuesAreAskedForOnce() {
        const CalledKernel desk("");
        std::string text = replaced(pairedKernel("k"), "rows=8", "rows, sizes");
        text = replaced(text, "b = T.alloc_shared((rows, 1024)", "b = T.alloc_shared((rows, sizes.cols)");
        desk.write("it's k.py", text);
        const json report = desk.report({"check", "it's k.py"});
        QCOMPARE(report["diagnostics"].size(), 1U);
        QVERIFY(report["diagnostics"][0]["buffers"] == json::parse(R"(["a", "b"])"));
        QVERIFY(report["needed"] == json::parse(R"(["rows", "sizes.cols"])"));
        for (const Finished& run : {desk.run({"check", "it's k.py"}), desk.run({"check", "--all", "it's k.py"})}) {
            const std::size_t start = run.out.find("run: ") + 5;
            const std::string command = run.out.substr(start, run.out.find('\n', start) - start);
            const std::string filled = replaced(replaced(command, "VALUE", "4"), "VALUE", "64");
            QVERIFY2(runProgram("sh", {"-c", filled}, desk.path()).exitCode == 0, filled.c_str());
        }
    }

    void eachLaunchOfAscendCIsJudged() {
        if (!builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        const CalledKernel desk("");
        const std::string kernel = R"(#include "kernel_operator.h"
__global__ __vector__ void add(int n) {
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> a;
    pipe.InitBuffer(a, n * 1024);
}
int main() {
)";
        for (const char* launches : {"add<<<1, nullptr, nullptr>>>(2);\nadd<<<1, nullptr, nullptr>>>(300);\n}",
                                     "for (int n = 2; n < 400; n += 298)\nadd<<<1, nullptr, nullptr>>>(n);\n}"}) {
            desk.write("k.asc", kernel + launches);
            const json report = desk.report({"check", "k.asc"});
            QVERIFY2(report["verdict"] == "rejected" && report["call"]["title"] == "line 9: n=300",
                     report.dump().c_str());
            QCOMPARE(desk.run({"check", "k.asc", "--call", "1"}).exitCode, 0);
        }
        desk.write("k.asc", kernel + "}");
        QCOMPARE(desk.run({"check", "k.asc", "-D", "n=2*150"}).exitCode, 1);
    }
};

TILEPLAN_SUITE(CallCommandsTest)
#include "call_commands_test.moc"
