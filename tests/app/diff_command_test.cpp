#include <QTest>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/git_folder.h"
#include "tests/support/npu_source.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

/// Its buffers lie end to end, in this order, each with so many rows of 1 KiB.
std::string stacked(const std::vector<std::pair<std::string, std::string>>& buffers, const std::string& head = {}) {
    std::string body;
    for (const auto& [name, rows] : buffers) {
        body += fmt::format("{} = ub({}, 256)\nT.copy(G[0, 0], {})\n", name, rows, name);
    }
    return head + npuSource(body);
}

const std::string kAscendC =
    "#include \"kernel_operator.h\"\n#include \"sizes.inc\"\n"
    "extern \"C\" __global__ __aicore__ void k() {\n"
    "    AscendC::TPipe pipe;\n    AscendC::TBuf<AscendC::TPosition::VECCALC> scratch;\n"
    "    pipe.InitBuffer(scratch, BYTES);\n}\n";

struct Review : ScratchFolder {
    Finished diff(std::vector<std::string> arguments, const std::string& folder = {}) const {
        arguments.insert(arguments.begin(), "diff");
        return runTileplan(arguments, path() / folder);
    }

    /// "a resized, b moved"
    std::string changes(std::vector<std::string> arguments, const std::string& folder = {}) const {
        arguments.emplace_back("--json");
        const Finished run = diff(arguments, folder);
        std::string text = run.err;
        const json buffers = run.out.empty() ? json::array() : json::parse(run.out).at("buffers");
        for (const json& buffer : buffers) {
            text += fmt::format("{}{} {}", text.empty() ? "" : ", ", buffer.at("name").get<std::string>(),
                                buffer.at("change").get<std::string>());
        }
        return text;
    }
};

}  // namespace

class DiffCommandTest : public QObject {
    Q_OBJECT

private slots:
    void eachKindOfChangeIsListed() {
        const Review r;
        r.write("old.py", stacked({{"same", "1"}, {"grown", "2"}, {"pushed", "1"}, {"gone", "1"}}));
        r.write("new.py", stacked({{"same", "1"}, {"grown", "4"}, {"pushed", "1"}, {"fresh", "8"}}));
        QCOMPARE(r.changes({"old.py", "new.py"}), "grown resized, gone removed, pushed moved, fresh added");
        const json report = json::parse(r.diff({"old.py", "new.py", "--json"}).out);
        QCOMPARE(report["pools"][0]["old"].get<int>(), 5 * 1024);
        QCOMPARE(report["pools"][0]["new"].get<int>(), 14 * 1024);
        QCOMPARE(report["buffers"][2]["old"]["offset"].get<int>(), 3 * 1024);
        QCOMPARE(report["buffers"][2]["new"]["offset"].get<int>(), 5 * 1024);
        QVERIFY(report["buffers"][1]["new"].is_null());
        const Finished text = r.diff({"old.py", "new.py"});
        QCOMPARE(text.exitCode, 1);
        QVERIFY2(contains(text.out, "| UB   |  5 KiB | 14 KiB | +9 KiB | 170 KiB left |"), text.out.c_str());
        QVERIFY2(contains(text.out, "| pushed | UB   | moved   |         1 KiB | 0xC00 → 0x1400 |"), text.out.c_str());
    }

    void anotherTextWithTheSameLayoutIsEqual() {
        const Review r;
        r.write("old.py", stacked({{"a", "4"}}));
        r.write("new.py", stacked({{"a", "2 * 2"}}, "# a comment\r\n"));
        const Finished run = r.diff({"old.py", "new.py"});
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(run.out, "old.py → new.py: the layout is the same.\n");
    }

    void whatIsNotKnownIsNotCalledEqual() {
        const Review r;
        r.write("old.py", stacked({{"a", "rows"}}, "from nowhere import rows\n"));
        r.write("new.py", stacked({{"a", "rows"}}, "from elsewhere import rows\n"));
        const Finished run = r.diff({"old.py", "new.py"});
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(contains(run.err, "it is not known whether the layout of"), run.err.c_str());
        QCOMPARE(r.diff({"old.py", "old.py"}).exitCode, 0);
        QCOMPARE(r.diff({"old.py", "new.py", "-D", "rows=4"}).exitCode, 0);
    }

    void aNewWarningOrTargetOrCountIsADifference() {
        const Review r;
        const std::string body = "a = ub(4, 256)\nT.copy(G[0, 0], a)\nT.barrier_all()\nT.copy(a, G[0, 0])\n";
        r.write("old.py", npuSource(body, {.waitsByHand = true}));
        r.write("new.py", npuSource(replaced(body, "T.barrier_all()", "pass"), {.waitsByHand = true}));
        QVERIFY(contains(r.diff({"old.py", "new.py"}).out, "1 new problem:\n\n- line 14 may read a before line 12"));
        QVERIFY(contains(r.diff({"new.py", "old.py"}).out, "1 problem is gone"));
        if (!builtWithClang()) {
            QSKIP("this build has no Clang");
        }
        const std::string queue =
            replaced(kAscendC, "TBuf<AscendC::TPosition::VECCALC>", "TQue<AscendC::TPosition::VECIN, 1>");
        r.write("sizes.inc", "");
        r.write("one.asc", replaced(queue, "BYTES", "1, 4096"));
        r.write("two.asc", replaced(queue, "BYTES", "2, 2048"));
        QVERIFY(contains(r.diff({"one.asc", "two.asc"}).out, "| resized | 4 KiB → 2 × 2 KiB |"));
        QCOMPARE(runTileplan({"export", "one.asc", "--target", "dav-3510", "-o", "other.tileplan"}, r.path()).exitCode,
                 0);
        QVERIFY(contains(r.diff({"one.asc", "other.tileplan"}).out, "The target is now dav-3510, and was dav-2201."));
    }

    void callsAreMatchedByTheirValues() {
        const Review r;
        r.write("old.py", pairedKernel("k") + "k(2)\nk(4)\n");
        r.write("swapped.py", pairedKernel("k") + "k(4)\nk(2)\n");
        r.write("new.py", pairedKernel("k") + "k(8)\nk(2)\n");
        QCOMPARE(r.diff({"old.py", "swapped.py"}).exitCode, 0);
        const Finished run = r.diff({"old.py", "new.py"});
        QVERIFY2(contains(run.out, "rows=8") && contains(run.out, "1 other layout is the same"), run.out.c_str());
    }

    void troubleNamesItsFileAndExitsWith2() {
        const Review r;
        r.write("good.py", stacked({{"a", "1"}}));
        r.write("bad.py", "def f(:\n");
        r.write("none.py", "x = 1\n");
        for (const auto& [arguments, words] : std::vector<std::pair<std::vector<std::string>, std::string>>{
                 {{"good.py", "bad.py"}, "bad.py:1:"},
                 {{"missing.py", "good.py"}, "missing.py: error"},
                 {{"none.py", "none.py"}, "neither side has a kernel"},
                 {{"good.py", "good.py", "-D", "typo=1"}, "-D typo"},
                 {{"good.py"}, "two files, or one file and --base"},
                 {{"good.py", "good.py", "--base", "HEAD"}, "two files, or one file and --base"}}) {
            const Finished run = r.diff(arguments);
            QCOMPARE(run.exitCode, 2);
            QVERIFY2(contains(run.err, words), run.err.c_str());
        }
    }

    void namesStayTextInTheTable() {
        const Review r;
        r.write("<b>|.py", stacked({{"_a_", "1"}}));
        r.write("new.py", stacked({{"_a_", "2"}}));
        const std::string out = r.diff({"<b>|.py", "new.py"}).out;
        QVERIFY2(contains(out, "&lt;b&gt;\\|.py") && contains(out, "\\_a\\_"), out.c_str());
    }

    void aRevisionIsReadWithItsOwnImports() {
        const Review r;
        r.write("ops/k $(x).py", stacked({{"a", "ROWS"}, {"b", "1"}}, "from config import ROWS\n"));
        r.write("ops/config.py", "ROWS = 2\n");
        commitAll(r.path());
        QCOMPARE(r.diff({"ops/k $(x).py", "--base", "HEAD"}).exitCode, 0);
        r.write("ops/config.py", "ROWS = 3\n");
        QCOMPARE(r.changes({"k $(x).py", "--base", "HEAD"}, "ops"), "a resized, b moved");
        commitAll(r.path());
        QCOMPARE(r.changes({"ops/k $(x).py", "--base", "HEAD"}), "");
        QCOMPARE(r.changes({"ops/k $(x).py", "--base", "HEAD~1"}), "a resized, b moved");
        QCOMPARE(runProgram("git", {"status", "--porcelain"}, r.path()).out, "");
    }

    void aRevisionIsReadWithItsOwnHeaders() {
        if (!builtWithClang()) {
            QSKIP("this build has no Clang");
        }
        const Review r;
        r.write("src/k.asc", kAscendC);
        r.write("real/sizes.inc", "#include \"made.h\"\nconstexpr int BYTES = 2 * UNIT;\n");
        r.write("real/made.h", "constexpr int UNIT = 512;\n");
        r.write(".gitignore", "made.h\n");
        std::filesystem::create_directory_symlink("real", r.path() / "include");
        commitAll(r.path());
        QCOMPARE(r.diff({"src/k.asc", "-I", "include", "--base", "HEAD"}).exitCode, 0);
        r.write("real/sizes.inc", "#include \"made.h\"\nconstexpr int BYTES = 4 * UNIT;\n");
        const json report = json::parse(r.diff({"src/k.asc", "-I", "include", "--base", "HEAD", "--json"}).out);
        QCOMPARE(report["pools"][0]["old"].get<int>(), 1024);
        QCOMPARE(report["pools"][0]["new"].get<int>(), 2048);
    }

    void aSubmoduleIsReadAtItsOwnCommit() {
        const Review r;
        r.write("k.py", stacked({{"a", "ROWS"}}, "from library.config import ROWS\n"));
        r.write("library/config.py", "ROWS = 2\n");
        commitAll(r.path() / "library");
        commitAll(r.path());
        r.write("library/config.py", "ROWS = 3\n");
        commitAll(r.path() / "library");
        QCOMPARE(json::parse(r.diff({"k.py", "--base", "HEAD", "--json"}).out)["pools"][0]["old"].get<int>(), 2048);
    }

    void anAbsolutePathCannotPassTodaysFileForTheOldOne() {
        const Review r;
        r.write("k.py", stacked({{"a", "ROWS"}},
                                fmt::format("import sys\nsys.path.insert(0, '{}/lib')\nfrom config import ROWS\n",
                                            r.path().string())));
        r.write("lib/config.py", "ROWS = 2\n");
        commitAll(r.path());
        r.write("lib/config.py", "ROWS = 3\n");
        const Finished run = r.diff({"k.py", "--base", "HEAD"});
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(contains(run.err, "by an absolute path"), run.err.c_str());
    }

    void aNewFileIsAllAddedAndABadRevisionIsTrouble() {
        const Review r;
        r.write("k.py", "def f(:\n");
        commitAll(r.path());
        r.write("k.py", stacked({{"a", "1"}}));
        r.write("fresh.py", stacked({{"a", "1"}}));
        QCOMPARE(r.changes({"fresh.py", "--base", "HEAD"}), "a added");
        QVERIFY(r.diff({"k.py", "--base", "HEAD"}).err.starts_with("HEAD:k.py:1:"));
        for (const std::string revision : {"nothing", "--output=written", "HEAD; touch written"}) {
            const Finished run = r.diff({"k.py", "--base=" + revision});
            QCOMPARE(run.exitCode, 2);
            QVERIFY2(contains(run.err, "git has no revision"), run.err.c_str());
        }
        QVERIFY(!std::filesystem::exists(r.path() / "written"));
    }
};

TILEPLAN_SUITE(DiffCommandTest)
#include "diff_command_test.moc"
