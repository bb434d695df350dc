#include <QApplication>
#include <QComboBox>
#include <QFontMetrics>
#include <QScreen>
#include <QTableView>
#include <QTest>

#include "tests/support/npu_source.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/phased_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "ui/base/elision.h"
#include "ui/base/strings.h"
#include "ui/charts/sweep_results.h"
#include "ui/ruler/ruler_view.h"
#include "ui/theme/fonts.h"
#include "ui/widgets/code_view.h"
#include "ui/window/own_editor.h"
#include "ui/window/workspace.h"

using namespace tileplan;
using test::Editor;

class DeskTest : public QObject {
    Q_OBJECT

private slots:
    void theWindowFitsASmallScreen() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.clickBuffer("first_stage_tile_0");
        for (const QSize room : {QSize(1350, 700), QSize(944, 492)}) {
            for (const char* keys : {"Ctrl+3", "Ctrl+4", "Ctrl+5"}) {
                e.press(keys);
                e.window.resize(room);
                e.settle();
                QCOMPARE(e.window.size(), room);
            }
            QVERIFY(e.find("sweep")->height() > e.rulers().height() || e.find("sweep")->height() >= 340);
        }
    }

    void aPoolTakesTheWholeWindowAndGivesItBack() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.press("F9");
        const QSize before = e.rulers().size();
        e.press("Z");
        QCOMPARE(e.rulers().size(), e.window.workspace().size());
        e.press("Esc");
        QCOMPARE(e.rulers().size(), before);
    }

    void theInspectorSaysWhoSharesTheBytes() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.clickBuffer("second_stage_tile_1");
        const QString text = e.textOf("sharers");
        QVERIFY2(text.contains("Shares bytes with 2 buffers: safe") && text.contains("before it") &&
                     text.contains("after it"),
                 qPrintable(text));
        e.click(e.button("third_stage_tile_1"));
        QCOMPARE(e.selected(), QStringList{"third_stage_tile_1"});
        e.pinAt("third_stage_tile_1", 1024);
        e.selection.select({e.idOf("third_stage_tile_1")});
        e.settle();
        QVERIFY2(e.textOf("sharers").contains("not safe"), qPrintable(e.textOf("sharers")));
    }

    void occupancyLeadsWithThePeak() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.press("Ctrl+4");
        const QString text = e.textOf("peak");
        for (const char* part : {"UB peaks at 128 KiB live", "first_stage_tile_0", "rows = 64",
                                 "Padding takes 0 B and holes 12 KiB; 53.25 KiB left."}) {
            QVERIFY2(text.contains(part), qPrintable(text));
        }
    }

    void thePeakNamesAKnobBehindAParameterThatIsLeftOpen() {
        Editor e;
        e.openText("k.py", test::replaced(test::pairedKernel("k", 4), "rows=4):\n",
                                          "height=4, rows=None):\n    if rows is None:\n        rows = height\n"));
        e.press("Ctrl+4");
        QVERIFY2(e.textOf("peak").contains("height = 4"), qPrintable(e.textOf("peak")));
    }

    void problemsAreGroupedAndFiltered() {
        Editor e;
        e.openText("k.py", test::npuSource("a = ub(4, 256)\nb = ub(4, 256)\nc = ub(4, 256)\nd = ub(4, 256)\n"
                                           "T.annotate_address({a: 8, b: 196096, c: 8200, d: 32768})\n"
                                           "for x in (a, b, c, d):\n    T.copy(G[0, 0], x)\n"));
        QVERIFY2(e.textOf("problems").contains("2 errors: "), qPrintable(e.textOf("problems")));
        QStringList order;
        for (int step = 0; step < 3; ++step) {
            e.press("F8");
            order << e.selected();
        }
        QVERIFY2(order.join("").contains("ac"), qPrintable(order.join("")));
        e.click("problemFilter");
        e.type("misaligned 0x2008");
        e.press("F8 F8");
        QCOMPARE(e.selected(), QStringList{"c"});
        QVERIFY(!e.textOf("problems").contains("b ["));
        // One that is chosen elsewhere comes into sight.
        const std::vector<Diagnostic>& problems = e.document.outcome().diagnostics;
        e.selection.selectProblem(
            static_cast<int>(std::ranges::find(problems, Code::OverCapacity, &Diagnostic::code) - problems.begin()));
        e.settle();
        QVERIFY(e.textOf("problems").contains("b ["));
    }

    void onlyACleanPointOfASweepIsGreen() {
        Editor e;
        e.openText("k.py", test::npuSource("a = ub(ROWS, 256)\nT.copy(G[0, 0], a)\n") + "\nROWS = 4\n");
        const auto pointAt = [&](const char* rows) {
            return ui::summarise(
                       sweepWithFit({.program = e.document.reading()->opened.program.get()}, {{"ROWS", {rows}}}, {}))
                .at(0);
        };
        QCOMPARE(pointAt("4").standing(), Standing::Clean);
        QCOMPARE(pointAt("192").standing(), Standing::Warned);
        QCOMPARE(pointAt("193").standing(), Standing::Rejected);
    }

    void aParameterErrorGoesWhenItIsCorrected() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        e.press("Ctrl+P");
        e.enter("'x'");
        QVERIFY(e.lookFor("parameterError") != nullptr && !e.status().isEmpty());
        e.press("Ctrl+P");
        e.enter("2");
        QVERIFY(e.lookFor("parameterError") == nullptr);
        QCOMPARE(e.status(), "");
    }

    void undoInAFieldKeepsItAndTheLayoutTogether() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k", 4));
        const auto* field = e.find<QLineEdit>("parameter:rows");
        e.press("Ctrl+P Ctrl+A");
        e.type("2");
        e.waitUntil([&] { return e.block("a").bytes == 8 * kKiB; });
        e.press("Ctrl+Z");
        QCOMPARE(field->text(), "4");
        QCOMPARE(*e.block("a").bytes, 16 * kKiB);
        e.press("Ctrl+A");
        const QWidget* list = field->parentWidget()->parentWidget();
        const int height = list->height();
        e.type("abc");
        e.waitUntil([&] { return e.textOf("parameterError").contains("rows takes a number"); });
        e.settle();
        QVERIFY(list->height() >= height);
        e.press("Ctrl+Z");
        QCOMPARE(field->text(), "4");
        QVERIFY(e.lookFor("parameterError") == nullptr);
        QCOMPARE(list->height(), height);
    }

    void shortcutsWorkInAParameterField() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.press("Ctrl+P Ctrl+U");
        QVERIFY(e.rulers().isUnfolded(e.document.kernel().findPool("UB")));
        e.press("Ctrl+P");
        e.enter("32");
        QVERIFY(e.rulers().hasFocus());
        e.press("Ctrl+P Ctrl+Z");
        QCOMPARE(*e.block("first_stage_tile_0").bytes, 32 * kKiB);
    }

    void theSourceIsSearchedAndWidened() {
        Editor e;
        e.openText("k.py", test::phasedKernel());
        e.press("/");
        e.type("T.TILE.exp");
        const auto* view = e.find<ui::CodeView>("sourceView");
        const int first = view->currentLine();
        QCOMPARE(view->textCursor().selectedText(), "T.tile.exp");
        QVERIFY(e.textOf("source").contains("1 of 3"));
        e.press("Return");
        QVERIFY(view->currentLine() > first);
        e.press("F3 F3");
        QCOMPARE(view->currentLine(), first);
        const int width = view->width();
        e.click("wideSourceLink");
        QVERIFY(view->width() >= e.window.width() / 2 - 10);
        e.click("wideSourceLink");
        QCOMPARE(view->width(), width);
    }

    void aLineIsOpenedWithNoShell() {
        QCOMPARE(ui::editorWords("\"my editor\" +{line}", {.line = 7, .file = "/a b/{line};x.py"}),
                 (QStringList{"my editor", "+7", "/a b/{line};x.py"}));
        Editor e;
        const std::filesystem::path source = e.openText("k $(x) 'y'.py", test::pairedKernel("k"));
        e.clickBuffer("b");
        e.press("F4");
        e.enter("no-such-program");
        QVERIFY(QApplication::activeModalWidget() != nullptr);
        e.enter("cp {file} \"" + ui::pathText(e.folder.path()) + "/copy;{line}\"");
        const std::filesystem::path copy =
            e.folder.path() / fmt::format("copy;{}", e.document.kernel().storages[e.idOf("b")].where.line);
        e.waitUntil([&] { return std::filesystem::exists(copy) && test::readBytes(copy) == test::readBytes(source); });
    }

    void shortenedNamesStayDistinct() {
        QStringList names;
        for (const QString start : {"shared_score", "shared_scale", "unshared_score"}) {
            for (const QString middle : {"_ping_", "_pong_"}) {
                names << start + middle + "accumulator_of_the_row" << start + "_accumulator_of_the_row" + middle;
            }
        }
        const QFontMetrics metrics(ui::codeFont());
        const QList<ui::TellingPlaces> places = ui::tellingPlaces(names);
        for (int letters = 18; letters < 45; ++letters) {
            const int width = letters * metrics.horizontalAdvance('x');
            QSet<QString> shown;
            for (qsizetype index = 0; index < names.size(); ++index) {
                const QString text = ui::elidedAround(names[index], places[index], metrics, width);
                QVERIFY(metrics.horizontalAdvance(text) <= width + 2);
                QVERIFY2(!shown.contains(text), qPrintable(text));
                shown << text;
            }
        }
    }
};

TILEPLAN_SUITE(DeskTest)
#include "desk_test.moc"
