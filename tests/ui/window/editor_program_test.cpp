#include <QAction>
#include <QImage>
#include <QProcess>
#include <QTest>

#include "planner_core/formats/plan_file.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"
#include "ui/document/data_folder.h"
#include "ui/document/recovery.h"
#include "ui/window/workspace.h"

using namespace tileplan;
using test::Editor;
using Keeping = ui::Preferences::Keeping;
namespace fs = std::filesystem;

namespace {

test::Finished runWithoutDisplay(std::vector<std::string> arguments, const fs::path& folder) {
    arguments.insert(arguments.begin(), {"-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "QT_QPA_PLATFORM",
                                         test::programPath("tileplan-editor").string()});
    return test::runProgram("/usr/bin/env", arguments, folder);
}

int keptPlans() {
    int count = 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(ui::toPath(ui::dataFolder("recovery")))) {
        count += isPlanFile(entry.path()) ? 1 : 0;
    }
    return count;
}

}  // namespace

/// The program itself.
class EditorProgramTest : public QObject {
    Q_OBJECT

private slots:
    void picturesNeedNoDisplay() {
        const test::PrivateSettings settings;
        const test::ScratchFolder folder;
        QCOMPARE(runWithoutDisplay({"--screenshot", "example.png"}, folder.path()).exitCode, 0);
        QCOMPARE(QImage(ui::pathText(folder.path() / "example.png")).size(), QSize(1400, 840));

        folder.write("plain.py", test::kPlainKernel);
        QCOMPARE(runWithoutDisplay({"plain.py", "--export-image", "free.svg"}, folder.path()).exitCode, 0);
        QCOMPARE(
            runWithoutDisplay({"plain.py", "--pin", "c=0", "--export-image", "pinned.svg"}, folder.path()).exitCode, 0);
        QVERIFY(test::readBytes(folder.path() / "free.svg") != test::readBytes(folder.path() / "pinned.svg"));
        QCOMPARE(keptPlans(), 0);
    }

    void thePanelsFollowTheRulers() {
        const test::PrivateSettings settings;
        const test::ScratchFolder folder;
        ui::Document document;
        document.open(folder.write("plain.py", test::kPlainKernel));
        ui::Selection selection(document, nullptr);
        ui::Preferences preferences(Keeping::Stored);
        ui::MainWindow window({document, selection, preferences});
        window.showRulersFirst();
        QVERIFY(window.findChild<QWidget*>("buffers") == nullptr);
        QTRY_VERIFY_WITH_TIMEOUT(!preferences.recentFiles().isEmpty(), 120'000);
        QVERIFY(window.findChild<QWidget*>("buffers")->isVisible());
        QCOMPARE(preferences.recentFiles(), QStringList{ui::pathText(document.sourcePath())});
    }

    void aCommandNeedNotWaitForThePanels() {
        for (const char* command : {"find", "offset", "versions", "parameters", "sortName", "goCode"}) {
            const test::ScratchFolder folder;
            ui::Document document;
            ui::Selection selection(document, nullptr);
            ui::Preferences preferences(Keeping::Transient);
            ui::MainWindow window({document, selection, preferences});
            window.workspace().holdPanels();
            document.open(folder.write("plain.py", test::kPlainKernel));
            QTRY_VERIFY_WITH_TIMEOUT(document.isOpen(), 120'000);
            window.show();
            selection.select({0});
            window.findChild<QAction*>(command)->trigger();
            QTRY_VERIFY2(window.findChild<QWidget*>("buffers")->isVisible(), command);
        }
    }

    void badInputIsNamed() {
        const test::ScratchFolder folder;
        folder.write("plain.py", test::kPlainKernel);
        const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
            {{"missing.py", "--screenshot", "out.png"}, "missing.py"},
            {{"plain.py", "--pin", "nobody=0", "--screenshot", "out.png"}, "nobody"},
            {{"plain.py", "--kernel", "another", "--export-image", "out.png"}, "another"},
            {{"plain.py", "--screenshot", "nowhere/out.png"}, "nowhere"},
            {{"plain.py"}, "display"}};
        for (const auto& [arguments, named] : cases) {
            const test::Finished run = runWithoutDisplay(arguments, folder.path());
            QCOMPARE(run.exitCode, 2);
            QVERIFY2(test::contains(run.err, named), run.err.c_str());
        }
        QVERIFY(!fs::exists(folder.path() / "out.png"));
    }

    void unsavedWorkSurvivesAKill() {
        const test::PrivateSettings settings;
        const test::ScratchFolder folder;
        const fs::path source = folder.write("plain.py", test::kPlainKernel);
        QProcess victim;
        victim.setWorkingDirectory(ui::pathText(folder.path()));
        victim.start(ui::pathText(test::programPath("tileplan-editor")),
                     {"plain.py", "-D", "rows=16", "--pin", "c=128K"});
        QTRY_COMPARE_WITH_TIMEOUT(keptPlans(), 1, 120'000);
        QVERIFY2(ui::Recovery::orphans().empty(), "a running editor's work is not offered");
        victim.kill();
        QVERIFY(victim.waitForFinished());

        Editor e(Keeping::Stored);
        QVERIFY(e.textOf("recovered").contains("plain.py"));
        e.click("restore");
        QCOMPARE(e.document.sourcePath(), source);
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);
        QCOMPARE(*e.block("a").bytes, 8 * kKiB);
        QVERIFY(e.window.isWindowModified());
        QVERIFY(ui::Recovery::orphans().empty());
        QCOMPARE(keptPlans(), 1);

        e.press("Ctrl+Q");
        e.click("discard");
        e.waitUntil([&] { return !e.window.isVisible(); });
        QCOMPARE(keptPlans(), 0);
    }

    void onlyUnsavedWorkIsKept() {
        const test::PrivateSettings settings;
        {
            Editor e(Keeping::Stored);
            e.press("Ctrl+N Ins Return");
            QCOMPARE(keptPlans(), 1);
            e.press("Ctrl+Z");
            QCOMPARE(keptPlans(), 0);
            e.press("Ctrl+Y");
        }
        Editor e(Keeping::Stored);
        QVERIFY(e.textOf("recovered").contains("a new design"));
        e.click("discardRecovered");
        QCOMPARE(keptPlans(), 0);
    }
};

TILEPLAN_SUITE(EditorProgramTest)
#include "editor_program_test.moc"
