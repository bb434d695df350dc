#include <QTest>
#include <atomic>
#include <latch>
#include <thread>

#include <nlohmann/json.hpp>
#include <sys/stat.h>

#include "planner_core/base/parallel.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

struct Kernels : ScratchFolder {
    Kernels() {
        write("ops/fine.py", pairedKernel("fine") + "fine(4)\n");
        write("ops/deep/broken.py", pairedKernel("broken") + "broken(16)\n");
        write("ops/helper.py", "x = 1\n");
    }

    /// "a.py accepted, b.py rejected"
    std::string verdicts() const {
        const json report = json::parse(runTileplan({"check", "--all", "ops", "--summary", "--json"}, path()).out);
        std::string text;
        for (const json& one : report.at("kernels")) {
            text += (text.empty() ? "" : ", ") + one.at("file").get<std::string>() + " " +
                    one.at("verdict").get<std::string>();
        }
        return text;
    }
};

const std::string kBoth = "ops/deep/broken.py rejected, ops/fine.py accepted";

}  // namespace

class FolderCommandTest : public QObject {
    Q_OBJECT

private slots:
    void theSummaryHasALineForEachKernelAndTotals() {
        const Kernels folder;
        const Finished run = runTileplan({"check", "--all", "ops", "--summary"}, folder.path());
        QCOMPARE(run.exitCode, 1);
        const QStringList lines = QString::fromStdString(run.out).split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 4);
        QCOMPARE(lines[0].simplified(), "file kernel verdict UB tightest room first reason");
        QVERIFY2(
            lines[1].simplified().startsWith("ops/deep/broken.py broken rejected") && lines[1].contains("overlaps"),
            run.out.c_str());
        QCOMPARE(lines[2].simplified(), "ops/fine.py fine accepted 13% UB 216 KiB left");
        QCOMPARE(lines[3], "2 kernels in 2 files: 1 rejected and 1 accepted");
    }

    void aFolderGivesWhatItsFilesGive() {
        const Kernels folder;
        for (const char* flag : {"--json", "--no-hints"}) {
            QCOMPARE(runTileplan({"check", "--all", flag, "ops"}, folder.path()).out,
                     runTileplan({"check", "--all", flag, "ops/deep/broken.py", "ops/fine.py"}, folder.path()).out);
        }
    }

    void linksAndPipesAreHarmless() {
        const Kernels folder;
        const std::filesystem::path ops = folder.path() / "ops";
        folder.write("beside.py", pairedKernel("beside"));
        std::filesystem::create_directory_symlink("..", ops / "deep/loop");
        std::filesystem::create_directory_symlink("..", ops / "up");
        std::filesystem::create_directory_symlink("deep", ops / "again");
        std::filesystem::create_symlink("self.py", ops / "self.py");
        std::filesystem::create_symlink("nowhere.py", ops / "dangling.py");
        std::filesystem::create_symlink("fine.py", ops / "alias.py");
        QCOMPARE(::mkfifo((ops / "pipe.py").c_str(), S_IRUSR | S_IWUSR), 0);
        QCOMPARE(folder.verdicts(), "ops/dangling.py not checked, " + kBoth + ", ops/self.py not checked");
        std::filesystem::remove(ops / "dangling.py");
        std::filesystem::remove(ops / "self.py");
        std::filesystem::create_symlink("../beside.py", ops / "linked.py");
        QCOMPARE(folder.verdicts(), kBoth + ", ops/linked.py accepted");
    }

    void whatToolsMadeIsLeftOut() {
        const Kernels folder;
        for (const std::string place : {".git", "__pycache__", "env", "build"}) {
            folder.write("ops/" + place + "/k.py", pairedKernel("k"));
        }
        folder.write("ops/env/pyvenv.cfg", "");
        folder.write("ops/build/CMakeCache.txt", "");
        folder.write("ops/host.cpp", "#include <missing.h>\nint main() {}\n");
        QCOMPARE(folder.verdicts(), kBoth);
    }

    void anUnreadableFileStopsNoOther() {
        const Kernels folder;
        folder.write("ops/a_script.py", "print 'old'\n");
        QCOMPARE(folder.verdicts(), "ops/a_script.py not checked, " + kBoth);
        std::filesystem::remove(folder.path() / "ops/deep/broken.py");
        QCOMPARE(runTileplan({"check", "--all", "ops"}, folder.path()).exitCode, 0);
        folder.write("ops/a_kernel.py", pairedKernel("k") + "k(\n");
        QCOMPARE(folder.verdicts(), "ops/a_kernel.py unreadable, ops/a_script.py not checked, ops/fine.py accepted");
        const Finished run = runTileplan({"check", "--all", "ops", "--summary"}, folder.path());
        QCOMPARE(run.exitCode, 2);
        QVERIFY2(run.err.starts_with("ops/a_kernel.py:"), run.err.c_str());
        QVERIFY2(contains(run.out, "1 accepted; 1 file unreadable; 1 file not checked"), run.out.c_str());
    }

    void aCommitHookPassesAScriptThatDoesNotParse() {
        const Kernels folder;
        folder.write("script.py", "print 'old'\n");
        folder.write("kernel.py", pairedKernel("k") + "k(\n");
        const auto exitFor = [&](const char* file) {
            return runTileplan({"check", "--all", "--", "ops/fine.py", file}, folder.path()).exitCode;
        };
        QCOMPARE(exitFor("script.py"), 0);
        QCOMPARE(exitFor("kernel.py"), 2);
        QCOMPARE(exitFor("missing.py"), 2);
    }

    void slowWorkOnEveryCoreHoldsUpNothingElse() {
        const std::size_t cores = std::max(1U, std::thread::hardware_concurrency());
        std::latch quickOnes(10);
        std::atomic<std::size_t> done = 0;
        const auto work = [&](std::size_t index) {
            index < cores ? quickOnes.wait() : quickOnes.count_down();
            ++done;
        };
        tileplan::forEachUnevenIndex(cores + 10, work, {});
        QCOMPARE(done.load(), cores + 10);
    }
};

TILEPLAN_SUITE(FolderCommandTest)
#include "folder_command_test.moc"
