#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QTableView>
#include <QTest>

#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/panels/buffer_model.h"
#include "ui/widgets/code_view.h"

using namespace tileplan;
using test::Editor;
using ui::BufferModel;

namespace {

constexpr Bytes kK = kKiB;

QStringList column(const QTableView* table, int which) {
    QStringList cells;
    for (int row = 0; row < table->model()->rowCount(); ++row) {
        cells.append(table->model()->index(row, which).data().toString());
    }
    return cells;
}

}  // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        editor_ = std::make_unique<Editor>();
        editor_->openText("plain.py", test::kPlainKernel);
        new QAbstractItemModelTester(table()->model(), table()->model());
    }

    void cleanup() { editor_.reset(); }

    void aDragRepacksOnEveryMoveAndIsOneStep() {
        Editor& e = *editor_;
        e.grab("c");
        e.carryTo(0);
        QCOMPARE(e.offsetOf("c"), 0);
        QCOMPARE(e.offsetOf("a"), 8 * kK);
        QCOMPARE(column(table(), BufferModel::Offset).mid(1, 3), QStringList({"0x2000", "0xA000", "0x0"}));
        e.carryTo(128 * kK);
        QCOMPARE(e.offsetOf("a"), 0);
        QCOMPARE(e.undoSteps(), 0);
        e.release();
        QCOMPARE(e.undoSteps(), 1);
        QCOMPARE(e.offsetOf("c"), 128 * kK);
        QVERIFY(e.window.isWindowModified());

        e.press("Ctrl+Z");
        QVERIFY(e.document.plan() == e.document.kernel().sourcePlan);
        QVERIFY(!e.window.isWindowModified());
        e.click("redoButton");
        QCOMPARE(e.offsetOf("c"), 128 * kK);
    }

    void escapeAbortsADrag() {
        Editor& e = *editor_;
        e.grab("b");
        e.carryTo(128 * kK);
        QVERIFY(e.block("b").pinned);
        e.press("Esc");
        QVERIFY(!e.block("b").pinned);
        e.carryTo(160 * kK);
        e.release();
        QVERIFY(!e.block("b").pinned);
        QCOMPARE(e.undoSteps(), 0);
    }

    void theVerdictAndTheProblemsFollowADrag() {
        Editor& e = *editor_;
        e.drag("a", 64 * kK);
        e.grab("c");
        e.carryTo(76 * kK);
        QCOMPARE(e.textOf("verdict"), "Rejected: 1 error");
        QVERIFY(e.textOf("problems").contains("overlaps"));
        QVERIFY2(!e.textOf("problems").contains("Move "), "no fixes during a drag");
        e.release();
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(e.textOf("problems").contains("Move "));
    }

    void pinsAndFreesByKeyMenuAndButton() {
        Editor& e = *editor_;
        e.clickBuffer("b");
        e.press("P");
        QVERIFY(e.block("b").pinned);
        e.choose("free");
        QVERIFY(!e.block("b").pinned);
        e.click(e.button("Pin"));
        QVERIFY(e.block("b").pinned);
        e.press("Shift+P");
        QVERIFY(e.block("a").pinned && e.block("c").pinned && !e.block("w").pinned);
        e.press("Shift+U");
        QVERIFY(!e.block("a").pinned && !e.block("b").pinned);
        QCOMPARE(e.undoSteps(), 5);
    }

    void theContextMenuActsOnTheBufferUnderIt() {
        Editor& e = *editor_;
        QWidget* viewport = e.rulers().viewport();
        e.click(viewport, e.rulers().blockRect(e.idOf("w")).center(), {}, Qt::RightButton);
        auto* menu = e.find<QMenu>("contextMenu");
        e.click(menu, menu->actionGeometry(e.window.findChild<QAction*>("pin")).center());
        QVERIFY(e.block("w").pinned);
    }

    void offsetsAndCountsAreTyped() {
        Editor& e = *editor_;
        e.clickBuffer("w");
        e.press("O");
        e.enter("0x8000 + 2*4K");
        QCOMPARE(e.offsetOf("w"), 40 * kK);
        QVERIFY(e.rulers().hasFocus());
        e.press("V");
        e.enter("3");
        QCOMPARE(*e.block("w").bytes, 96 * kK);
        e.press("O Up");
        QCOMPARE(e.offsetOf("w"), 40 * kK + 512);
        e.press("Ctrl+Z");
        QCOMPARE(e.find<QLineEdit>("offset")->text(), "0xA000");
        e.enter("");
        QVERIFY(!e.block("w").pinned);
    }

    void anUnreadableOffsetIsNamedAndChangesNothing() {
        Editor& e = *editor_;
        e.clickBuffer("a");
        e.press("O");
        e.enter("12 apples");
        QVERIFY(e.textOf("inspectorError").contains("12 apples"));
        e.press("Esc");
        QCOMPARE(e.textOf("inspectorError"), "");
        QVERIFY(e.rulers().hasFocus());
        QCOMPARE(e.undoSteps(), 0);
    }

    void theTableIsEditedInPlace() {
        Editor& e = *editor_;
        e.clickCell(table(), 2, BufferModel::Offset);
        e.press("Return Return");
        QCOMPARE(e.undoSteps(), 0);
        e.press("Return");
        e.enter("128K");
        QCOMPARE(e.offsetOf("b"), 128 * kK);
        e.press("Return");
        e.enter("nowhere");
        QVERIFY(e.status().contains("nowhere"));
        e.clickCell(table(), 5, BufferModel::Versions);
        e.press("Return");
        e.enter("4");
        QCOMPARE(e.block("w").versions, 4);
    }

    void oneSelectionIsShared() {
        Editor& e = *editor_;
        auto* source = e.find<ui::CodeView>("sourceView");
        e.clickBuffer("b");
        QCOMPARE(table()->currentIndex().row(), 2);
        QCOMPARE(source->currentLine(), 11);
        QVERIFY(e.textOf("inspector").contains("rows × 64 = 64 × 64"));
        QVERIFY(e.textOf("inspector").contains("in all\n16 KiB"));
        e.clickCell(table(), 1, BufferModel::Name);
        e.press("Shift+Down Shift+Down");
        QCOMPARE(e.selected(), QStringList({"a", "b", "c"}));
        e.click(source->viewport(), source->cursorRect().center() + QPoint(0, source->cursorRect().height()));
        QCOMPARE(e.selected(), QStringList({"w"}));
    }

    void packsSwapsAndLocks() {
        Editor& e = *editor_;
        e.clickBuffer("a");
        e.press("]");
        QCOMPARE(e.offsetOf("a"), (248 - 32) * kK);
        e.press("[ Shift+P");
        e.clickBuffer("b", Qt::ControlModifier);
        e.press("X");
        QCOMPARE(e.offsetOf("b"), 0);
        QCOMPARE(e.offsetOf("a"), 16 * kK);
        e.press("L ]");
        QCOMPARE(e.offsetOf("b"), 0);
        QVERIFY(e.status().contains("locked"));
        e.press("L ]");
        QVERIFY(e.offsetOf("b") > 128 * kK);
    }

    void findsAndSorts() {
        Editor& e = *editor_;
        e.press("Ctrl+F");
        e.type("c");
        QCOMPARE(column(table(), BufferModel::Name), QStringList({"UB", "c"}));
        e.press("Return");
        QCOMPARE(e.selected(), QStringList({"c"}));
        QVERIFY(e.rulers().hasFocus());
        QVERIFY(e.rulers().visibleRange(0).size() < 64 * kK);

        const QHeaderView* header = table()->horizontalHeader();
        e.click(header->viewport(), {header->sectionViewportPosition(BufferModel::Size) + 20, 8});
        QCOMPARE(column(table(), BufferModel::Name), QStringList({"UB", "c", "b", "a", "L1", "w"}));
        e.choose("sortSize");
        QCOMPARE(column(table(), BufferModel::Name), QStringList({"UB", "a", "b", "c", "L1", "w"}));
        QCOMPARE(table()->currentIndex().row(), 3);
    }

    void sortsByPaddingWaste() {
        Editor& e = *editor_;
        QVERIFY(table()->isColumnHidden(BufferModel::Padding));
        e.openCopy("resources/examples/fp4_matmul.py");
        QVERIFY(!table()->isColumnHidden(BufferModel::Padding));
        e.press("N");
        e.choose("sortPadding");
        const auto* model = static_cast<BufferModel*>(table()->model());
        const QStringList padding = column(table(), BufferModel::Padding);
        const auto waste = [&](int row) { return QString(padding[row]).remove(',').section(' ', 0, 0).toLongLong(); };
        QVERIFY(!padding.join("").isEmpty());
        for (int row = 1; row < model->rowCount(); ++row) {
            QVERIFY(model->storageAt(row - 1) == kNoStorage || waste(row - 1) >= waste(row));
        }
    }

    void numbersAndThemesSwitch() {
        Editor& e = *editor_;
        e.clickBuffer("b");
        e.press("P N");
        QCOMPARE(column(table(), BufferModel::Offset)[2], "32,768");
        e.choose("kib");
        QCOMPARE(e.find<QLineEdit>("offset")->text(), "32 KiB");
        QCOMPARE(e.rulers().state().options.format, ui::NumberFormat::KiB);
        e.choose("themeDark");
        QVERIFY(e.window.grab().toImage().pixelColor(150, 700).lightness() < 80);
        e.choose("themeLight");
        QVERIFY(e.window.grab().toImage().pixelColor(150, 700).lightness() > 200);
    }

    void viewSwitchesReachTheRulers() {
        Editor& e = *editor_;
        e.press("B H Ctrl+U");
        QVERIFY(e.rulers().state().options.banks);
        QVERIFY(!e.rulers().state().options.hints);
        QVERIFY(e.rulers().isUnfolded(0));
    }

    void aParameterTakesEffectAsItIsTypedAndKeepsThePins() {
        Editor& e = *editor_;
        e.drag("c", 128 * kK);
        e.press("Ctrl+P");
        e.type("128");
        e.waitUntil([&] { return e.block("a").bytes == 64 * kK; });
        QCOMPARE(e.offsetOf("c"), 128 * kK);
        QCOMPARE(e.selected(), QStringList({"c"}));

        e.enter("2048");
        QVERIFY(e.textOf("parameterError").contains("too many rows"));
        QCOMPARE(*e.block("a").bytes, 64 * kK);
        e.click("reset:rows");
        QCOMPARE(*e.block("a").bytes, 32 * kK);
        e.click("undoButton");
        QCOMPARE(*e.block("a").bytes, 64 * kK);
    }

    void aNeededValueIsAskedFor() {
        Editor& e = *editor_;
        e.openCopy("tests/cases/python/unknown_value.py");
        QCOMPARE(e.verdict(), Verdict::Undecided);
        QVERIFY(e.textOf("needed").contains("lanes"));
        e.click("giveValues");
        e.enter("64");
        QCOMPARE(*e.block("row").bytes, kK);
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.textOf("needed"), "");
    }

    void aValueIsGivenByName() {
        Editor& e = *editor_;
        for (const QString name : {"rowz", "rows"}) {
            e.press("Ctrl+Shift+P");
            e.type(name);
            e.press("Tab");
            e.enter("16");
            QCOMPARE(e.textOf("parameterError").contains("rowz"), name == "rowz");
        }
        QCOMPARE(*e.block("a").bytes, 8 * kK);
    }

    void presetsAndKernelsArePicked() {
        Editor& e = *editor_;
        const std::string plain = test::kPlainKernel;
        e.openText("two.py",
                   plain + test::replaced(plain, "staged(rows=64", "other(rows=8") + "\nstaged(16)\nstaged(32)\n");
        QCOMPARE(e.document.kernel().name, "staged");
        e.click("calls");
        e.press("End Return");
        QCOMPARE(*e.block("a").bytes, 16 * kK);
        e.drag("c", 128 * kK);
        e.press("Ctrl+K Down Return");
        e.click("discard");
        QCOMPARE(e.document.kernel().name, "other");
        QVERIFY(!e.block("c").pinned);
        e.press("Ctrl+Z");
        QCOMPARE(e.find<QComboBox>("kernels")->currentIndex(), 0);
        QCOMPARE(e.offsetOf("c"), 128 * kK);
    }

    void theCodeAndTheChangesAreLive() {
        Editor& e = *editor_;
        e.press("Ctrl+7");
        QCOMPARE(e.textOf("diffView"), "");
        e.grab("w");
        e.carryTo(256 * kK);
        QVERIFY(e.textOf("diffView").contains("T.annotate_buffer_addresses"));
        e.release();
        e.press("Ctrl+8");
        e.click("copy");
        QVERIFY(QApplication::clipboard()->text().contains("T.annotate_buffer_addresses"));
        QCOMPARE(QApplication::clipboard()->text(), e.textOf("codeView"));
    }

    void theKeysAreListed() {
        Editor& e = *editor_;
        e.press("?");
        for (const char* line : {"F8\nNext problem", "Ctrl+Z\nUndo", "Move to the next free place"}) {
            QVERIFY2(e.textOf("keys").contains(line), line);
        }
        e.press("Esc");
        QCOMPARE(e.lookFor("keys"), nullptr);
    }

    void noKeyIsGivenTwice() {
        QSet<QString> taken;
        for (const QAction* action : editor_->window.actions()) {
            for (const QKeySequence& key : action->shortcuts()) {
                QVERIFY2(!key.isEmpty() && !taken.contains(key.toString()), qPrintable(action->objectName()));
                taken.insert(key.toString());
            }
        }
    }

    void fitsASmallScreen() {
        Editor& e = *editor_;
        e.openCopy("resources/examples/attention.py");
        e.window.resize(1280, 690);
        e.press("Ctrl+5 Ctrl+8");
        QCOMPARE(e.window.size(), QSize(1280, 690));
        QVERIFY(e.find("sweep")->height() >= 320 && e.rulers().height() >= 200);
        e.press("Ctrl+3");
        QVERIFY(e.rulers().width() >= 560 && e.rulers().height() >= 340);
        QVERIFY(e.lookFor("verdict") != nullptr);
    }

    void aNarrowWindowKeepsTheRulersAndTheVerdict() {
        Editor& e = *editor_;
        e.window.resize(800, 700);
        e.settle();
        QVERIFY(e.rulers().width() >= 480);
        QVERIFY(e.lookFor("verdict") != nullptr && e.lookFor("writeButton") != nullptr);
        e.window.resize(1400, 700);
        e.settle();
        QVERIFY(e.lookFor("inspector") != nullptr && e.lookFor("openButton") != nullptr);
        QVERIFY(!e.find("undoButton")->isEnabled());
        e.drag("w", 256 * kKiB);
        QVERIFY(e.find("undoButton")->isEnabled());
    }

private:
    QTableView* table() const { return editor_->find<QTableView>("bufferTable"); }

    std::unique_ptr<Editor> editor_;
};

TILEPLAN_SUITE(EditingTest)
#include "window_editing_test.moc"
