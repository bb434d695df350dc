#include <QRegularExpression>
#include <QTest>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

std::string rule(const std::string& name) {
    return repositoryPath("tests/cases/rules/" + name + ".py").string();
}

json bufferIn(const std::string& output, const std::string& name) {
    const json report = json::parse(output);
    for (const json& buffer : report.at("buffers")) {
        if (buffer.at("name") == name) {
            return buffer;
        }
    }
    return {};
}

}  // namespace

class CommandLineTest : public QObject {
    Q_OBJECT

private slots:
    void checkDrawsBarsAndLinksProblems() {
        const Finished run = runTileplan({"check", rule("two_problems")});
        QCOMPARE(run.exitCode, 1);
        QVERIFY2(contains(run.out, "|AAAAAAAAAAAAA!!!!!!BBBB"), run.out.c_str());
        QVERIFY(contains(run.out, "error: probs [0xC000, 0x14000) overlaps scores [0x0, 0x10000) by 16 KiB [overlap]"));
        QVERIFY(contains(run.out, "\n" + rule("two_problems") + ":"));
        QVERIFY(contains(run.out, "--pin probs=65536"));
    }

    void listGivesKernelsAndParameters() {
        const json listed = json::parse(runTileplan({"list", rule("two_problems"), "--json"}).out).at("kernels");
        QCOMPARE(listed.size(), 1U);
        QVERIFY(listed[0].at("name") == "flash_attention");
        QVERIFY(listed[0].at("params")[0].at("value") == 64);
        QVERIFY(listed[0].at("params")[3].at("value") == "bfloat16");
    }

    void theLastFlagForABufferWins() {
        const Finished run = runTileplan({"check", "--json", "--pin", "small=4K", "--free", "small", "--free", "large",
                                          "--pin", "large=1K", "--pin", "large=2K", rule("first_fit")});
        QVERIFY(bufferIn(run.out, "small").at("pinned") == false);
        QVERIFY(bufferIn(run.out, "large").at("offset") == 2048);
    }

    void badInputIsNamedAndExitsWithTwo() {
        const ScratchFolder scratch;
        const std::string broken = scratch.write("broken.py", "x = 1\ndef f(:\n").string();
        const std::string plain = scratch.write("plain.py", "x = 1\n").string();
        const std::pair<std::vector<std::string>, std::string> cases[] = {
            {{"check", "absent.py"}, "absent.py"},
            {{"check", broken}, "broken.py:2"},
            {{"check", plain}, "no kernel"},
            {{"list", plain}, "no kernel"},
            {{"check", rule("first_fit"), "--pin", "tiny=0"}, "no buffer 'tiny'"},
            {{"check", rule("first_fit"), "--pin", "small=soon"}, "'soon'"},
            {{"check", rule("first_fit"), "--pin", "small"}, "NAME=OFFSET"},
            {{"check", rule("first_fit"), "--versions", "small=0"}, "'0'"},
            {{"check", rule("first_fit"), "--kernel", "other"}, "no kernel 'other'"},
            {{"check", rule("first_fit"), "--target", "dav-2201"}, "dav-3510"},
            {{"check", repositoryPath("resources/examples/softmax.py"), "--target", "dav-3113"}, "dav-2201"},
            {{"check", rule("first_fit"), "--pin", "\x1b[2J=0"}, "\\x1b[2J"},
            {{"check", repositoryPath("tests/cases/python/eager.py").string()}, "forward and backward"},
            {{"export", rule("first_fit"), "--format", "pdf"}, "'pdf'"},
            {{"fit", rule("first_fit"), "--pool", "L9"}, "'L9'"},
            {{"fit", rule("first_fit"), "--time-limit", "nan"}, "--time-limit"},
            {{"sweep", rule("two_problems"), "-S", "nothing=1,2"}, "nothing"},
            {{"frobnicate"}, "'frobnicate' is not a command"},
        };
        for (const auto& [arguments, words] : cases) {
            const Finished run = runTileplan(arguments);
            QVERIFY2(run.exitCode == 2 && contains(run.err, words) && run.out.empty(),
                     (words + ": " + run.err).c_str());
        }
    }

    void exportWritesWhatItsDiffShows() {
        const ScratchFolder scratch;
        const std::string original = readBytes(rule("first_fit"));
        const auto written = scratch.write("written.py", original);
        const auto patched = scratch.write("patched.py", original);
        scratch.write("change.diff",
                      runTileplan({"export", "patched.py", "--pin", "small=4K", "--diff"}, scratch.path()).out);
        QCOMPARE(readBytes(patched), original);
        QCOMPARE(runProgram("patch", {"patched.py", "change.diff"}, scratch.path()).exitCode, 0);
        QCOMPARE(runTileplan({"export", written.string(), "--pin", "small=4K", "--write"}).exitCode, 0);
        QCOMPARE(readBytes(written), readBytes(patched));
        QVERIFY(bufferIn(runTileplan({"check", written.string(), "--json"}).out, "small").at("offset") == 4096);
    }

    void exportRefusesARejectedPlanUnlessForced() {
        const Finished refused = runTileplan({"export", rule("misaligned")});
        QVERIFY(refused.exitCode == 1 && refused.out.empty() && contains(refused.err, "--force"));
        QVERIFY(contains(runTileplan({"export", rule("misaligned"), "--force", "--spelling", "offsets"}).out,
                         "annotate_buffer_offsets"));
    }

    void fitFixesAndWrites() {
        const ScratchFolder scratch;
        const std::string file = scratch.write("kernel.py", readBytes(rule("two_problems"))).string();
        const Finished run = runTileplan({"fit", file, "--keep", "scores", "--json", "--write"});
        QCOMPARE(run.exitCode, 0);
        QVERIFY(json::parse(run.out).at("fit").at("moved_pins") == 2);
        QVERIFY(bufferIn(run.out, "scores").at("offset") == 0);
        QCOMPARE(runTileplan({"check", file}).exitCode, 0);
        QCOMPARE(runTileplan({"fit", rule("two_problems"), "--keep", "scores", "--keep", "probs"}).exitCode, 1);
    }

    void eachSweepPointIsItsOwnCheck() {
        const Finished run = runTileplan({"sweep", rule("two_problems"), "-S", "block_m=16..64:16", "-S", "stages=2,4",
                                          "--pin", "out=128K", "--json"});
        QCOMPARE(run.exitCode, 1);
        const json runs = json::parse(run.out).at("runs");
        QCOMPARE(runs.size(), 8U);
        for (const json& point : runs) {
            const json alone = json::parse(runTileplan({"check", rule("two_problems"), "--pin", "out=128K", "--json",
                                                        "-D", "block_m=" + point["params"]["block_m"].dump(),
                                                        "-Dstages=" + point["params"]["stages"].dump()})
                                               .out);
            QVERIFY(point.at("verdict") == alone.at("verdict") && point.at("pools") == alone.at("pools"));
        }
    }

    void checkAllSkipsFilesWithoutKernels() {
        const std::string eager = repositoryPath("tests/cases/python/eager.py").string();
        const std::string helper = repositoryPath("tests/cases/python/tiling.py").string();
        const Finished run =
            runTileplan({"check", "--all", helper, eager, rule("first_fit"), "-D", "hidden=64", "--json"});
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(json::parse(run.out).at("reports").size(), 3U);
        QCOMPARE(runTileplan({"check", "--all", eager, rule("first_fit")}).exitCode, 3);
        QCOMPARE(runTileplan({"check", "--all", eager, rule("misaligned")}).exitCode, 1);
        QCOMPARE(runTileplan({"check", "--all", "absent.py", rule("first_fit")}).exitCode, 2);
    }

    void aWriteNamesTheWarningsThatItBrings() {
        const Finished run = runTileplan({"export", rule("first_fit"), "--versions", "small=2", "--diff"});
        QVERIFY2(contains(run.err, "New with this change: small asks for 2 versions and gets 1"), run.err.c_str());
    }

    void theManualsNameEveryFlag() {
        std::string manPage = readBytes(repositoryPath("resources/packaging/tileplan.1"));
        std::erase(manPage, '\\');
        const std::string zsh = readBytes(repositoryPath("resources/packaging/tileplan.zsh"));
        const std::string guide = readBytes(repositoryPath("docs/command-line.md"));
        int flags = 0;
        for (const char* verb : {"--help", "list", "check", "export", "fit", "sweep"}) {
            const QString help = QString::fromStdString(runTileplan({verb, "--help"}).out);
            for (const QRegularExpressionMatch& match :
                 QRegularExpression(R"(\n  (?:-h,)?(-[-\w]+))").globalMatch(help)) {
                const std::string flag = match.captured(1).toStdString();
                QVERIFY2(contains(manPage, flag) && contains(zsh, flag) && contains(guide, flag), flag.c_str());
                ++flags;
            }
        }
        QVERIFY(flags > 50);
    }

    void bashCompletes() {
        const auto completion = [](const std::string& words) {
            const std::string script = "source \"$0\"; HOME=$1; COMP_WORDS=('~/tileplan' " + words +
                                       "); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
                                       "_tileplan \"$COMP_WORDS\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; "
                                       "echo \"${COMPREPLY[@]}\"";
            return runProgram("bash", {"-c", script, repositoryPath("resources/packaging/tileplan.bash").string(),
                                       programPath("tileplan").parent_path().string()})
                .out;
        };
        QCOMPARE(completion("sw"), "sweep\n");
        QCOMPARE(completion("check --js"), "--json\n");
        QCOMPARE(completion("check --target = dav-22"), "dav-2201\n");
    }

    void aMissingClangModuleNamesItsPackage() {
        const ScratchFolder scratch;
        const auto kernel = scratch.write("bin/k.asc", "__global__ void k() {}\n");
        std::filesystem::copy_file(programPath("tileplan"), scratch.path() / "bin/tileplan");
        const Finished run = runProgram(scratch.path() / "bin/tileplan", {"check", kernel.string()});
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(contains(run.err, builtWithClang() ? "install the package tileplan-clang" : "build again"),
                 run.err.c_str());
    }

    void aPlanOutlivesItsSource() {
        const ScratchFolder scratch;
        const auto source = scratch.write("kernel.py", readBytes(rule("two_problems")));
        const std::string plan =
            scratch
                .write("plans/a.tileplan",
                       runTileplan({"export", "kernel.py", "-D", "block_m=32", "--pin", "out=128K", "--format", "plan"},
                                   scratch.path())
                           .out)
                .string();
        const json before = json::parse(runTileplan({"check", plan, "--json"}).out);
        QVERIFY(before.at("params").at("block_m") == 32);
        QCOMPARE(runTileplan({"check", plan, "-D", "blok_m=64"}).exitCode, 2);
        QCOMPARE(runTileplan({"check", plan, "-D", "block_m=16"}).err, "");

        std::filesystem::remove(source);
        const Finished orphan = runTileplan({"check", plan, "--json"});
        QCOMPARE(orphan.exitCode, 3);
        QVERIFY(json::parse(orphan.out).at("buffers") == before.at("buffers"));
        QVERIFY(contains(orphan.out, "missing-source"));
        QCOMPARE(runTileplan({"check", plan, "-D", "block_m=64"}).exitCode, 2);
        QCOMPARE(runTileplan({"export", plan, "--write"}).exitCode, 2);
    }
};

TILEPLAN_SUITE(CommandLineTest)
#include "command_line_test.moc"
