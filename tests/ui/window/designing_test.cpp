#include <QAbstractItemModelTester>
#include <QBarCategoryAxis>
#include <QBarSet>
#include <QChartView>
#include <QHorizontalStackedBarSeries>
#include <QLineEdit>
#include <QListWidget>
#include <QMimeData>
#include <QTableView>
#include <QTest>

#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"

using namespace tileplan;
using test::Editor;

namespace {

void dropFromPalette(Editor& e, int row, const char* pool, Bytes offset) {
    const QAbstractItemModel* palette = e.find<QListWidget>("patterns")->model();
    const std::unique_ptr<QMimeData> data(palette->mimeData({palette->index(row, 0)}));
    e.drop(*data, e.rulers().viewport(), e.rulers().pointAt(e.document.kernel().findPool(pool), offset));
}

QStringList namesOf(const Editor& e) {
    QStringList names;
    for (const Storage& storage : e.document.kernel().storages) {
        names.append(ui::qs(storage.name));
    }
    return names;
}

void clickChart(Editor& e, const char* name, QPointF value) {
    auto* view = e.find<QChartView>(name);
    e.click(view->viewport(), view->mapFromScene(view->chart()->mapToScene(view->chart()->mapToPosition(value))));
}

}  // namespace

/// Designs, and the charts.
class DesigningTest : public QObject {
    Q_OBJECT

private slots:
    void aDoubleBufferedMatmulIsDesignedAndExported() {
        Editor e;
        e.press("Ctrl+N");
        dropFromPalette(e, 0, "L1", 0);
        dropFromPalette(e, 1, "L1", 256 * kKiB);
        e.press("Ctrl+9 Home Down Return Right Return Left Down Return");
        QCOMPARE(namesOf(e), QStringList({"a_l1", "b_l1", "a_l0", "b_l0", "acc"}));
        QCOMPARE(e.offsetOf("b_l1"), 256 * kKiB);
        QCOMPARE(e.block("a_l0").versions, 2);
        QCOMPARE(e.verdict(), Verdict::Accepted);

        e.click("parameter:block_k");
        e.enter("256");
        QCOMPARE(*e.block("a_l1").bytes, 128 * kKiB);
        QVERIFY(e.verdict() != Verdict::Accepted);
        e.press("Ctrl+Z");
        e.click("exportCodeButton");
        e.pickFile(e.folder.path() / "matmul");
        const QString code = ui::qs(test::readBytes(e.folder.path() / "matmul.py"));
        QVERIFY2(code.contains("a_l1 = T.alloc_l1") && code.contains("T.annotate_buffer_addresses"), qPrintable(code));
    }

    void buffersAreAddedEditedDuplicatedReorderedAndRemoved() {
        Editor e;
        e.press("Ctrl+N Ctrl+Shift+P");
        e.type("rows");
        e.press("Tab");
        e.enter("32");
        e.press("Ins");
        e.type("x");
        e.press("Tab Tab");
        e.enter("(rows, nothing)");
        QVERIFY(e.textOf("note").startsWith("nothing is no parameter"));
        e.enter("(max(rows, 8), 64)");
        QCOMPARE(*e.block("x").bytes, 4 * kKiB);

        e.press("O");
        e.enter("8K");
        e.press("F2");
        e.enter("y");
        QCOMPARE(e.offsetOf("y"), 8 * kKiB);
        e.press("Ctrl+D");
        QCOMPARE(namesOf(e), QStringList({"y", "y_2"}));
        e.press("Alt+Up");
        QCOMPARE(namesOf(e), QStringList({"y_2", "y"}));
        e.press("Del");
        QCOMPARE(namesOf(e), QStringList({"y"}));
        e.press("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
        QCOMPARE(e.offsetOf("x"), 8 * kKiB);
    }

    void aDesignIsSavedAndComesBack() {
        Editor e;
        e.press("Ctrl+N");
        QVERIFY(!e.window.isWindowModified());
        dropFromPalette(e, 5, "UB", 0);
        e.choose("simt");
        QCOMPARE(e.document.kernel().pools.front().capacity, 216 * kKiB);
        e.press("Ctrl+N");
        e.click("save");
        e.pickFile(e.folder.path() / "mine.tileplan");
        QVERIFY(e.document.kernel().storages.empty());
        e.open(e.folder.path() / "mine.tileplan");
        QVERIFY(e.block("tile_ub").pinned && e.document.reading()->design->simt);
    }

    void aDesignChangesItsDialectAndTarget() {
        Editor e;
        e.press("Ctrl+N");
        dropFromPalette(e, 5, "UB", 0);
        e.press("Ctrl+K");
        e.type("Design for ascend-c");
        e.press("Return Ctrl+T Home Return");
        const std::string first = e.document.kernel().target;
        e.press("Ctrl+T End Return");
        QCOMPARE(e.document.kernel().dialect, "ascend-c");
        QVERIFY(e.document.kernel().target != first);
        QVERIFY(e.textOf("codeView").contains("LocalTensor"));
    }

    void occupancyFollowsThePlanAndSelects() {
        Editor e;
        e.openText("plain.py", test::kPlainKernel);
        e.press("Ctrl+4");
        const auto* series =
            dynamic_cast<QAbstractBarSeries*>(e.find<QChartView>("occupancyChart")->chart()->series().at(0));
        // The bars are L1 and UB; the sets begin with data, extra versions, padding and holes.
        QCOMPARE(series->barSets().at(1)->at(0), 100.0 * 32 / 512);
        QCOMPARE(series->barSets().at(3)->at(0), 0.0);
        e.drag("w", 256 * kKiB);
        QCOMPARE(series->barSets().at(3)->at(0), 50.0);
        clickChart(e, "occupancyChart", {10, 1});
        QCOMPARE(e.selected(), QStringList({"a", "b", "c"}));
    }

    void occupancyShowsWhatLiesPastTheEnd() {
        Editor e;
        e.openText("plain.py", test::replaced(test::kPlainKernel, "(128, 128)", "(1536, 128)"));
        e.press("Ctrl+4");
        const QChart* chart = e.find<QChartView>("occupancyChart")->chart();
        // Two versions of 384 KiB in an L1 of 512.
        QCOMPARE(dynamic_cast<QAbstractBarSeries*>(chart->series().at(0))->barSets().back()->at(0), 50.0);
        QCOMPARE(dynamic_cast<QBarCategoryAxis*>(chart->axes(Qt::Vertical).at(0))->at(0), "L1 · ≈ 768 KiB");
    }

    void aSweepGivesVerdictsAndAPointOpens() {
        Editor e;
        e.openText("plain.py", test::kPlainKernel);
        e.press("Shift+P Ctrl+5 Tab");
        e.enter("32, 64, 128, 4096");
        auto* grid = e.find<QTableView>("sweepGrid");
        const QAbstractItemModelTester tester(grid->model());
        QVERIFY2(e.textOf("sweepStatus").startsWith("2 as pinned, 1 after repinning, 1 unreadable"),
                 qPrintable(e.textOf("sweepStatus")));
        QVERIFY(grid->model()->index(2, 0).data().toString().startsWith("✓ repinned"));
        clickChart(e, "sweepChart", {2, 50});
        QCOMPARE(*e.block("a").bytes, 64 * kKiB);
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);

        e.click("sweepSecondName");
        e.press("End Return Tab");
        e.enter("1..3");
        QCOMPARE(grid->model()->columnCount(), 3);
        e.clickCell(grid, 0, 2);
        QCOMPARE(*e.block("a").bytes, 16 * kKiB);
        QCOMPARE(e.block("w").versions, 3);
        e.press("Shift+U");
        QVERIFY(e.textOf("sweepStatus").contains("has changed"));
    }

    void aSweepShowsWhatPaddingCosts() {
        Editor e;
        e.press("Ctrl+N");
        dropFromPalette(e, 0, "L1", 0);
        e.press("Ctrl+5 Tab");
        e.enter("16, 17");
        const QAbstractItemModel* grid = e.find<QTableView>("sweepGrid")->model();
        QVERIFY(!grid->index(0, 0).data().toString().contains("pad"));
        // 15 rows of 64 float16, twice.
        QCOMPARE(grid->index(1, 0).data().toString().section("pad ", 1), "3,840 B ★");
    }

    void aSweepIsCancelled() {
        Editor e;
        e.openText("plain.py", test::kPlainKernel);
        e.press("Ctrl+5 Tab");
        e.type("1..90000");
        // Straight to the button, so that no result can arrive in between.
        QTest::mouseClick(e.find("runSweep"), Qt::LeftButton);
        QCOMPARE(e.textOf("runSweep"), "Cancel");
        QTest::mouseClick(e.find("runSweep"), Qt::LeftButton);
        e.settle();
        QCOMPARE(e.textOf("runSweep"), "Run");
        QCOMPARE(e.lookFor("sweepGrid"), nullptr);
    }

    void aSweepsValuesGoWithTheirFile() {
        Editor e;
        e.openText("plain.py", test::kPlainKernel);
        e.choose("goSweep");
        QVERIFY(!e.find<QLineEdit>("sweepValues")->text().isEmpty());
        e.choose("new");
        e.choose("goSweep");
        QCOMPARE(e.find<QLineEdit>("sweepValues")->text(), "");
    }
};

TILEPLAN_SUITE(DesigningTest)
#include "designing_test.moc"
