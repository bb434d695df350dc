#include <QTest>
#include <future>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;
namespace fs = std::filesystem;

namespace {

/// A folder with the kernel k.py, in which commands run.
struct Desk : ScratchFolder {
    Desk() { write("k.py", pairedKernel("k")); }

    Finished run(const std::vector<std::string>& arguments, const fs::path& in = {}) const {
        return runTileplan(arguments, path() / in);
    }
    /// $0 is tileplan.
    Finished shell(const std::string& script, const fs::path& in = {}) const {
        return runProgram("sh", {"-c", script, programPath("tileplan").string()}, path() / in);
    }
    std::string read(const fs::path& file) const { return readBytes(path() / file); }
    json plan(const fs::path& file) const { return json::parse(read(file)); }
};

bool fails(const Finished& run, const std::string& words) {
    return run.exitCode == 2 && contains(run.err, words);
}

bool isUndecided(const Finished& run, const std::string& code) {
    return run.exitCode == 3 && contains(run.out, "[" + code + "]");
}

}  // namespace

/// No command loses a user's work, puts it in the wrong place, or ignores what it is told.
class PlanCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void twoWritersLoseNoPin_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("source") << "k.py";
        QTest::newRow("design") << "d.tileplan";
    }

    void twoWritersLoseNoPin() {
        QFETCH(QString, file);
        const std::string name = file.toStdString();
        const Desk desk;
        desk.write("d.tileplan", R"({"format":1,"design":{"name":"d","dialect":"tilelang","buffers":[
            {"name":"a","pool":"UB","shape":["256"],"dtype":"float32"},
            {"name":"b","pool":"UB","shape":["256"],"dtype":"float32"}]}})");
        const std::string start = desk.read(name);
        for (int round = 0; round < 15; ++round) {
            desk.write(name, start);
            const auto pin = [&](const char* flag) { return desk.run({"export", name, "--pin", flag, "--write"}); };
            std::future<Finished> other = std::async(std::launch::async, pin, "a=65536");
            const Finished b = pin("b=131072");
            const Finished a = other.get();
            QVERIFY(a.exitCode == 0 || b.exitCode == 0);
            QCOMPARE(contains(desk.read(name), "65536"), !fails(a, "changed on disk"));
            QCOMPARE(contains(desk.read(name), "131072"), !fails(b, "changed on disk"));
        }
    }

    void aPlanInAFileNamesItsSourceFromThere() {
        const Desk desk;
        desk.write("a/k.py", pairedKernel("k"));
        fs::create_directories(desk.path() / "a/plans");
        QCOMPARE(desk.shell("$0 export k.py --pin b=65536 --format plan > p.tileplan", "a").exitCode, 0);
        QCOMPARE(desk.run({"export", "a/k.py", "--pin", "b=65536", "-o", "a/plans/q.tileplan"}).out, "");
        QVERIFY(desk.plan("a/p.tileplan").at("source") == "k.py");
        QVERIFY(desk.plan("a/plans/q.tileplan").at("source") == "../k.py");
        fs::copy(desk.path() / "a", desk.path() / "b", fs::copy_options::recursive);
        QCOMPARE(desk.run({"export", "p.tileplan", "--write"}, "b").exitCode, 0);
        QVERIFY(contains(desk.read("b/k.py"), "b: 65536"));
        QCOMPARE(desk.read("a/k.py"), pairedKernel("k"));
    }

    void aCopiedPlanDoesNotWriteTheOriginal_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("plan");
        QTest::newRow("beside") << "k.py" << "p.tileplan";
        QTest::newRow("below") << "kernels/k.py" << "p.tileplan";
        QTest::newRow("in a sibling") << "kernels/k.py" << "plans/p.tileplan";
    }

    void aCopiedPlanDoesNotWriteTheOriginal() {
        QFETCH(QString, source);
        QFETCH(QString, plan);
        const std::string a = "a/" + source.toStdString();
        const std::string b = "b/" + source.toStdString();
        const std::string copy = "b/" + plan.toStdString();
        const Desk desk;
        desk.write(a, pairedKernel("k"));
        // Through a pipe, the path is absolute.
        desk.write("a/" + plan.toStdString(), desk.run({"export", a, "--pin", "b=65536", "--format", "plan"}).out);
        fs::copy(desk.path() / "a", desk.path() / "b", fs::copy_options::recursive);
        QVERIFY(fails(desk.run({"export", copy, "--write"}), "--source"));
        // Saving it again settles nothing.
        QCOMPARE(desk.run({"export", copy, "--pin", "b=128K", "-o", copy}).exitCode, 0);
        QVERIFY(fails(desk.run({"fit", copy, "--write"}), "--source"));
        QCOMPARE(desk.run({"export", copy, "--source", b, "--write"}).exitCode, 0);
        QVERIFY(contains(desk.read(b), "b: 131072"));
        QCOMPARE(desk.read(a), pairedKernel("k"));
        QCOMPARE(desk.run({"export", "a/" + plan.toStdString(), "--write"}).exitCode, 0);
    }

    void anOutputFileReplacesNoWork() {
        const Desk desk;
        desk.write("other.py", pairedKernel("other"));
        desk.write("code.py", "old\n");
        QCOMPARE(desk.run({"export", "k.py", "-o", "code.py"}).exitCode, 0);
        QCOMPARE(desk.read("code.py"), desk.run({"export", "k.py"}).out);
        QVERIFY(fails(desk.run({"export", "k.py", "-o", "./k.py", "--overwrite"}), "the kernel's source"));
        QVERIFY(fails(desk.run({"export", "k.py", "-o", "other.py"}), "holds a kernel"));
        QCOMPARE(desk.read("k.py") + desk.read("other.py"), pairedKernel("k") + pairedKernel("other"));
        desk.write("broken.py", pairedKernel("other") + "x = (");
        QVERIFY(fails(desk.run({"export", "k.py", "-o", "broken.py"}), "holds a kernel"));
        for (const auto& [name, text] :
             {std::pair("util.py", "import os\n"), std::pair("tiling.h", "#pragma once\n")}) {
            desk.write(name, text);
            QVERIFY(fails(desk.run({"export", "k.py", "-o", name}), "holds source code"));
        }
        for (const char* pin : {"b=64K", "b=96K"}) {
            QCOMPARE(desk.run({"export", "k.py", "--pin", pin, "-o", "code.py"}).exitCode, 0);
        }

        for (int twice = 0; twice < 2; ++twice) {
            QCOMPARE(desk.run({"export", "k.py", "--pin", "b=64K", "-o", "p.tileplan"}).exitCode, 0);
        }
        QVERIFY(fails(desk.run({"export", "k.py", "-o", "p.tileplan"}), "--overwrite"));
        QVERIFY(fails(desk.run({"export", "p.tileplan", "--diff", "-o", "p.tileplan"}), "--format plan"));
        QVERIFY(desk.plan("p.tileplan").at("edits").contains("b"));
        QCOMPARE(desk.run({"export", "k.py", "-o", "p.tileplan", "--overwrite"}).exitCode, 0);
        QVERIFY(!desk.plan("p.tileplan").contains("edits"));
    }

    void aPlansEditsFollowWhatIsWritten() {
        const Desk desk;
        const std::string rejected =
            R"({"format":1,"source":"k.py","edits":{"b":{"offset":4096},"gone":{"offset":64,"locked":true}}})";
        desk.write("p.tileplan", rejected);
        QCOMPARE(desk.run({"check", "p.tileplan"}).exitCode, 1);
        QCOMPARE(desk.run({"fit", "p.tileplan", "--write"}).exitCode, 0);
        const auto buffersOf = [&](const char* file) {
            return json::parse(desk.run({"check", file, "--json"}).out).at("buffers");
        };
        QCOMPARE(desk.run({"check", "p.tileplan"}).exitCode, 0);
        QVERIFY(buffersOf("p.tileplan") == buffersOf("k.py"));
        QVERIFY(desk.plan("p.tileplan").at("edits").at("gone").at("locked") == true);

        QCOMPARE(desk.run({"export", "p.tileplan", "--pin", "b=128K", "-D", "rows=4", "--write"}).exitCode, 0);
        QVERIFY(desk.plan("p.tileplan").at("edits").at("b").at("offset") == 131072);
        QVERIFY(!desk.plan("p.tileplan").contains("params"));

        // This pin is written for rows=2 alone, so the plan's own stays.
        QCOMPARE(desk.run({"export", "p.tileplan", "--pin", "b=8K", "-D", "rows=2", "--write"}).exitCode, 0);
        QVERIFY(contains(desk.read("k.py"), "8192 if rows == 2"));
        QVERIFY(desk.plan("p.tileplan").at("edits").at("b").at("offset") == 131072);

        // Both files change, or neither.
        const std::string source = desk.read("k.py");
        fs::permissions(desk.path() / "p.tileplan", fs::perms::owner_read);
        QVERIFY(fails(desk.run({"export", "p.tileplan", "--pin", "b=96K", "--write"}), "read-only"));
        QCOMPARE(desk.read("k.py"), source);
    }

    void anEditThatTheSourceRepeatsIsKept() {
        const Desk desk;
        desk.write("p.tileplan", R"({"format":1,"source":"k.py","edits":{"b":{"offset":32768}}})");
        QCOMPARE(desk.run({"export", "p.tileplan", "-o", "p.tileplan"}).exitCode, 0);
        QVERIFY(desk.plan("p.tileplan").at("edits").at("b").at("offset") == 32768);
    }

    void editsStayWithTheirKernel() {
        const Desk desk;
        const std::string both = pairedKernel("forward") + pairedKernel("backward");
        desk.write("k.py", both);
        desk.run({"export", "k.py", "--kernel", "forward", "--pin", "b=64K", "-o", "p.tileplan"});
        QVERIFY(fails(desk.run({"export", "p.tileplan", "--kernel", "backward", "--write"}), "are for forward"));
        desk.write("unnamed.tileplan", R"({"format":1,"source":"k.py","edits":{"b":{"offset":65536}}})");
        QVERIFY(isUndecided(desk.run({"check", "--all", "unnamed.tileplan"}), "missing-kernel"));

        const std::string renamed = replaced(both, "forward", "ahead");
        desk.write("k.py", renamed);
        QVERIFY(isUndecided(desk.run({"check", "p.tileplan"}), "missing-kernel"));
        QVERIFY(contains(desk.run({"list", "p.tileplan"}).err, "The file has ahead and backward"));
        QVERIFY(fails(desk.run({"export", "p.tileplan", "--write"}), "no longer has a kernel forward"));
        QVERIFY(fails(desk.run({"check", "p.tileplan", "--kernel", "nosuch"}), "nosuch"));
        QCOMPARE(desk.read("k.py"), renamed);
        QCOMPARE(desk.run({"export", "p.tileplan", "--kernel", "ahead", "--write"}).exitCode, 0);
        QCOMPARE(desk.read("k.py"), replaced(renamed, "b: 32768", "b: 65536"));
    }

    void aNameThatNothingTakesIsAnError() {
        const Desk desk;
        desk.write("other.py", replaced(pairedKernel("other"), "(rows=8)", "(rows=8, depth=1)"));
        desk.run({"export", "k.py", "-o", "p.tileplan"});
        for (const char* file : {"k.py", "p.tileplan"}) {
            for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
                     {"list"}, {"check"}, {"check", "--all"}, {"export"}, {"fit"}, {"sweep", "-S", "rows=2,4"}}) {
                command.insert(command.end(), {file, "-D", "rowz=64"});
                QVERIFY2(fails(desk.run(command), "rowz"), (command.front() + ' ' + file).c_str());
            }
            QVERIFY(fails(desk.run({"check", "--all", file, "--kernel", "nosuch"}), "nosuch"));
            const Finished one = desk.run({"check", "--all", file, "other.py", "--kernel", "other", "--json"});
            QCOMPARE(one.exitCode, 0);
            QCOMPARE(json::parse(one.out).at("reports").size(), 1U);
            QCOMPARE(desk.run({"check", "--all", file, "other.py", "-D", "depth=2"}).exitCode, 0);
        }
    }

    void aStaleParameterIsUndecidedAndKept() {
        const Desk desk;
        desk.write("p.tileplan", R"({"format":1,"source":"k.py","params":{"block_m":"64","rows":"4"}})");
        for (const Finished& run : {desk.run({"check", "p.tileplan"}), desk.run({"check", "--all", "p.tileplan"})}) {
            QVERIFY2(isUndecided(run, "stale-parameter") && contains(run.out, "block_m to 64"), run.out.c_str());
        }
        QCOMPARE(desk.run({"sweep", "p.tileplan", "-S", "rows=2,4"}).exitCode, 3);
        QCOMPARE(desk.run({"export", "p.tileplan", "-o", "p.tileplan"}).exitCode, 3);
        QVERIFY(desk.plan("p.tileplan").at("params") == json({{"block_m", "64"}, {"rows", "4"}}));
        fs::remove(desk.path() / "k.py");
        QVERIFY(isUndecided(desk.run({"check", "p.tileplan"}), "missing-source"));
    }

    void aDiffAppliesHoweverTheFileIsNamed() {
        const Desk desk;
        const fs::path real = desk.write("work/deep/real.py", "");
        fs::create_symlink("deep/real.py", desk.path() / "work/link.py");
        fs::create_directory_symlink("work/deep", desk.path() / "folder");
        desk.write("work/p.tileplan", R"({"format":1,"source":"link.py"})");
        QCOMPARE(runProgram("git", {"init", "-q"}, desk.path()).exitCode, 0);
        const std::string wanted = replaced(pairedKernel("k"), "b: 32768", "b: 65536");
        for (const std::string& name : {real.string(), std::string("../work/deep/real.py"), std::string("link.py"),
                                        std::string("../folder/real.py"), std::string("p.tileplan")}) {
            for (const std::string apply : {"patch -p0", "git apply -p0"}) {
                writeBytes(real, pairedKernel("k"));
                const Finished run = desk.shell("$0 export '" + name + "' --pin b=64K --diff | " + apply, "work");
                QVERIFY2(run.exitCode == 0 && readBytes(real) == wanted, (name + ": " + run.out + run.err).c_str());
            }
        }
        const Finished outside = desk.run({"export", "../k.py", "--pin", "b=64K", "--diff", "-o", "../d"}, "work");
        QVERIFY(contains(outside.err, "apply this in " + fs::canonical(desk.path()).string() + "\n"));
        QCOMPARE(desk.shell("patch -p0 < d").exitCode, 0);
        QCOMPARE(desk.read("k.py"), wanted);
    }
};

TILEPLAN_SUITE(PlanCommandsTest)
#include "plan_commands_test.moc"
