#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QImage>
#include <QMenu>
#include <QMimeData>
#include <QPushButton>
#include <QTest>
#include <QUrl>

#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"

using namespace tileplan;
using test::Editor;
using test::kPlainKernel;
using test::replaced;
using Keeping = ui::Preferences::Keeping;
namespace fs = std::filesystem;

namespace {

QString textOf(const fs::path& path) {
    return ui::qs(test::readBytes(path));
}

/// As many editors save.
void saveByRenaming(const fs::path& path, const std::string& text) {
    test::writeBytes(path.string() + ".swap", text);
    fs::rename(path.string() + ".swap", path);
}

}  // namespace

class FilesTest : public QObject {
    Q_OBJECT

private slots:
    void aPlanIsWrittenAndComesBack() {
        Editor e;
        const fs::path path = e.openText("plain.py", kPlainKernel);
        e.drag("w", 256 * kKiB);
        const Plan plan = e.document.plan();
        e.click("writeButton");
        QVERIFY(e.textOf("writeDiff").contains("T.annotate_buffer_addresses"));
        e.click("cancel");
        QCOMPARE(textOf(path), kPlainKernel);

        e.click("writeButton");
        e.click("write");
        QStringList added = textOf(path).split('\n');
        for (const QString& line : QString(kPlainKernel).split('\n')) {
            QVERIFY2(added.removeOne(line), qPrintable(line));
        }
        QVERIFY(added.join("").trimmed().startsWith("T.annotate_buffer_addresses"));
        QVERIFY(!e.window.isWindowModified());
        Editor again;
        again.open(path);
        QVERIFY(again.document.plan() == plan);
    }

    void aFileThatShowsNoDialectIsOpenedByName() {
        Editor e;
        e.open(e.folder.write("k.py",
                              "import tilelang.language as T\n@T.prim_func\ndef main():\n with T.Kernel(1):\n"
                              "  a = T.alloc_shared(64, 'int8')\n  for i in T.Parallel(64): a[i] = 1\n"));
        QVERIFY(e.textOf("failure").contains("GPUs"));
        e.find<QPushButton>("readForeign")->menu()->actions().first()->trigger();
        e.settle();
        QCOMPARE(e.document.kernel().dialect, "tilelang");
        QVERIFY(e.textOf("failure").isEmpty());
        e.window.findChild<QMenu*>("readAs")->actions().at(1)->trigger();
        e.settle();
        QCOMPARE(e.document.kernel().dialect, "tilelang-ascend");
    }

    void undoLeadsBackPastAWrite() {
        Editor e;
        const fs::path path = e.openText("plain.py", kPlainKernel);
        e.drag("w", 256 * kKiB);
        e.press("Ctrl+S Return Ctrl+Z");
        QVERIFY(!e.block("w").pinned);
        QVERIFY(e.window.isWindowModified());
        e.press("Ctrl+S Return");
        QCOMPARE(textOf(path), kPlainKernel);
        e.press("Ctrl+Y");
        QCOMPARE(e.offsetOf("w"), 256 * kKiB);
    }

    void theSpellingIsOneClickAwayAndRemembered() {
        const test::PrivateSettings settings;
        for (const bool first : {true, false}) {
            Editor e(Keeping::Stored);
            const fs::path path = e.openText("plain.py", kPlainKernel);
            e.press("Down P Ctrl+S");
            if (first) {
                e.click("annotate_buffer_offsets");
            }
            e.click("write");
            QVERIFY(textOf(path).contains("T.annotate_buffer_offsets"));
        }
    }

    void aRejectedPlanNeedsConfirming() {
        Editor e;
        const fs::path path = e.openCopy(test::kTwoProblems);
        const QString before = textOf(path);
        e.press("Ctrl+. Ctrl+S");
        QVERIFY(e.textOf("rejection").contains("p_l1"));
        e.click("write");
        QCOMPARE(textOf(path), before);
        e.click("force");
        e.click("write");
        QVERIFY(textOf(path) != before);
    }

    void badInputIsNamedAndKeepsThePlan_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("name");
        QTest::newRow("missing") << QString() << "missing.py";
        QTest::newRow("syntax") << "def broken(:\n" << "broken.py";
        QTest::newRow("no kernel") << "x = 1\n" << "<b>empty.py";
        QTest::newRow("damaged plan") << "{\"format\": " << "damaged.tileplan";
    }

    void badInputIsNamedAndKeepsThePlan() {
        QFETCH(QString, text);
        QFETCH(QString, name);
        Editor e;
        const fs::path bad = e.folder.path() / name.toStdString();
        if (!text.isEmpty()) {
            test::writeBytes(bad, text.toStdString());
        }
        e.open(bad);
        QVERIFY(e.textOf("failure").contains(name));
        QVERIFY(e.lookFor("welcome") != nullptr);
        e.openText("plain.py", kPlainKernel);
        QCOMPARE(e.textOf("failure"), "");
        e.drag("c", 128 * kKiB);
        e.open(bad);
        QVERIFY(e.textOf("failure").contains(name));
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);
        QCOMPARE(e.undoSteps(), 1);
    }

    void aChangedSourceIsReloadedWithItsPins() {
        Editor e;
        const fs::path path = e.openText("plain.py", kPlainKernel);
        e.drag("c", 128 * kKiB);
        for (const int rows : {16, 32}) {
            saveByRenaming(path, replaced(kPlainKernel, "rows=64", "rows=" + std::to_string(rows)));
            e.waitUntil([&] { return e.block("a").bytes == rows * 512; });
        }
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);

        test::writeBytes(path, replaced(kPlainKernel, "def main(", "def main(("));
        e.waitUntil([&] { return e.textOf("broken").contains("plain.py:"); });
        QCOMPARE(*e.block("a").bytes, 16 * kKiB);

        test::writeBytes(path, replaced(replaced(kPlainKernel, "c = T", "d = T"), ", c)", ", d)"));
        e.waitUntil([&] { return e.textOf("stale").contains("changes to c "); });
        QCOMPARE(e.textOf("broken"), "");
        e.settle();
        e.click("forgetStale");
        QCOMPARE(e.textOf("stale"), "");
        QVERIFY(!e.window.isWindowModified());
    }

    void aFileThatFailedAtTheStartOpensOnceItIsFixed() {
        Editor e;
        const fs::path path = e.folder.write("plain.py", "def broken(:\n");
        e.open(path);
        QVERIFY(e.textOf("failure").contains("plain.py:1"));
        saveByRenaming(path, kPlainKernel);
        e.waitUntil([&] { return e.document.isOpen(); });
        QVERIFY(e.textOf("failure").isEmpty());
    }

    void aKernelThatIsPassedOverIsNamed() {
        Editor e;
        e.openText("two.py",
                   replaced(kPlainKernel, "rows=64", "rows=2048") + replaced(kPlainKernel, "staged", "other"));
        QCOMPARE(e.document.kernel().name, "other");
        QVERIFY(e.textOf("failure").contains("too many rows"));
    }

    void aChangedModuleIsReloaded() {
        Editor e;
        const fs::path module = e.folder.write("sizes.py", "ROWS = 8\n");
        e.openText("plain.py", "from sizes import ROWS\n" + replaced(kPlainKernel, "rows=64", "rows=ROWS"));
        QCOMPARE(*e.block("a").bytes, 4 * kKiB);
        saveByRenaming(module, "ROWS = 16\n");
        e.waitUntil([&] { return e.block("a").bytes == 8 * kKiB; });
    }

    void aReloadEndsADrag() {
        Editor e;
        const fs::path path = e.openText("plain.py", kPlainKernel);
        e.grab("c");
        e.carryTo(128 * kKiB);
        test::writeBytes(path, replaced(kPlainKernel, "rows=64", "rows=16"));
        e.waitUntil([&] { return e.block("a").bytes == 8 * kKiB; });
        e.release();
        QVERIFY(!e.block("c").pinned && !e.document.isDragging());
    }

    void aPlanFileOutlivesItsSource() {
        Editor e;
        const fs::path source = e.openText("plain.py", kPlainKernel);
        const fs::path plan = e.folder.path() / "mine.tileplan";
        e.drag("c", 128 * kKiB);
        e.press("Ctrl+Shift+S");
        e.pickFile(e.folder.path() / "mine");
        QVERIFY(!e.window.isWindowModified());
        e.press("L Ctrl+S");
        QCOMPARE(textOf(source), kPlainKernel);

        fs::remove(source);
        Editor again;
        again.press("Ctrl+O");
        again.pickFile(plan);
        QCOMPARE(again.offsetOf("c"), 128 * kKiB);
        QVERIFY(again.document.edits().at("c").locked);
        QVERIFY(again.textOf("gone").contains("plain.py"));
        test::writeBytes(source, kPlainKernel);
        again.waitUntil([&] { return again.document.hasSource(); });
    }

    void closingAsksAboutUnsavedWork() {
        Editor e;
        const fs::path path = e.openText("plain.py", kPlainKernel);
        e.drag("c", 128 * kKiB);
        e.press("Ctrl+Q");
        e.click("cancel");
        QVERIFY(e.window.isVisible());
        e.press("Ctrl+Q");
        e.click("write");
        e.click("cancel");
        QVERIFY(e.window.isVisible());
        e.press("Ctrl+Q Return Return");
        e.waitUntil([&] { return !e.window.isVisible(); });
        QVERIFY(textOf(path).contains("annotate_buffer_addresses"));
    }

    void aDroppedFileOpens() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        for (const char* place : {"sourceView", "bufferTable", "rulers"}) {
            const fs::path path = e.folder.write(std::string(place) + " 内核.py", kPlainKernel);
            QMimeData data;
            data.setUrls({QUrl::fromLocalFile(ui::pathText(path))});
            e.drop(data, e.find(place), {60, 60});
            QCOMPARE(e.document.sourcePath(), path);
        }
    }

    void recentFilesAndTheLayoutAreRemembered() {
        const test::PrivateSettings settings;
        const test::ScratchFolder folder;
        const fs::path path = folder.write("plain.py", kPlainKernel);
        {
            Editor e(Keeping::Stored);
            e.open(path);
            e.press("N Ctrl+8 F9 Ctrl+Q");
        }
        Editor e(Keeping::Stored);
        e.press("Alt+F R Return");
        QCOMPARE(e.document.sourcePath(), path);
        QCOMPARE(e.rulers().state().options.format, ui::NumberFormat::Decimal);
        QCOMPARE(e.lookFor("bufferTable"), nullptr);
        QVERIFY(e.lookFor("codeView") != nullptr);
    }

    void anExampleOpensAsACopyThatCanBeWritten() {
        const test::PrivateSettings settings;
        Editor e;
        e.press("Alt+F X Down Down Return");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        e.press("M Return Ctrl+S Return");
        QVERIFY(textOf(e.document.sourcePath()) != textOf(test::repositoryPath("resources/examples/rejected_plan.py")));
    }

    void picturesAndMarkdownAreExported() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        for (const char* name : {"rulers.png", "rulers.svg"}) {
            e.press("Ctrl+Shift+E");
            e.pickFile(e.folder.path() / name);
        }
        QVERIFY(QImage(ui::pathText(e.folder.path() / "rulers.png")).width() > 1000);
        QVERIFY(textOf(e.folder.path() / "rulers.svg").contains("<svg"));
        e.choose("exportMarkdown");
        e.pickFile(e.folder.path() / "layout");
        e.choose("copyMarkdown");
        QVERIFY(QApplication::clipboard()->text().contains("| "));
        QCOMPARE(textOf(e.folder.path() / "layout.md"), QApplication::clipboard()->text());
    }

    void anExportNeverReplacesSource() {
        Editor e;
        const fs::path module = e.folder.write("sizes.py", "ROWS = 8\n");
        const fs::path source =
            e.openText("plain.py", "from sizes import ROWS\n" + replaced(kPlainKernel, "rows=64", "rows=ROWS"));
        for (const fs::path& path : {source, module}) {
            const QString before = textOf(path);
            e.press("Ctrl+E");
            e.window.findChild<QFileDialog*>()->setOption(QFileDialog::DontConfirmOverwrite);
            e.pickFile(path);
            QVERIFY(e.textOf("failure").contains("Not exported"));
            QCOMPARE(textOf(path), before);
            e.press("Esc");
        }
    }

    void includeFoldersAreGiven() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        e.choose("includeFolders");
        e.type("/no/such/folder");
        e.click("ok");
        QVERIFY(e.textOf("note").contains("/no/such/folder"));
        e.click("folders");
        e.enter(ui::pathText(e.folder.path()));
        e.click("ok");
        QCOMPARE(e.document.request().includeFolders, std::vector{e.folder.path()});
    }

private:
    test::PrivateSettings settings_;
};

TILEPLAN_SUITE(FilesTest)
#include "window_files_test.moc"
