#include <QAbstractItemModelTester>
#include <QApplication>
#include <QDialog>
#include <QTest>
#include <QUndoStack>
#include <QWindow>
#include <random>

#include "planner_core/project/check.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/private_settings.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/base/strings.h"
#include "ui/document/history.h"
#include "ui/panels/buffer_facts.h"
#include "ui/panels/buffer_model.h"

using namespace tileplan;
using test::Editor;

namespace {

/// All but the keys that open another document or quit, after which there is no way back.
constexpr const char* kKeys =
    "Up Down Left Right Shift+Down Shift+Right Ctrl+Left Ctrl+Right PgDown Home End Tab Tab Backtab Return Return Esc "
    "Esc Space Backspace Del Ins F2 Ctrl+D Alt+Up Alt+Down P P U L X [ ] O V M Shift+M Shift+P Shift+U F8 F8 Shift+F8 "
    "Ctrl+. W S A D F T 0 1 2 4 8 N B H Ctrl+A Ctrl+F Ctrl+P Ctrl+K Ctrl+T Ctrl+Z Ctrl+Z Ctrl+Y Ctrl+1 Ctrl+1 Ctrl+2 "
    "Ctrl+3 Ctrl+4 Ctrl+5 Ctrl+6 Ctrl+7 Ctrl+8 Ctrl+9 Ctrl+Shift+C F5 F9 Ctrl+F9 Shift+F9";

/// Sends random input, and does not wait for the window to catch up.
class Monkey {
public:
    Monkey(Editor& editor, unsigned seed) : e_(editor), random_(seed), keys_(QString(kKeys).split(' ')) {}

    void act() {
        const int roll = below(100);
        if (roll < 50) {
            pressKey();
        } else if (roll < 72) {
            click();
        } else if (roll < 92) {
            drag();
        } else if (roll < 98) {
            QTest::mouseMove(e_.window.windowHandle(), anywhere());
        } else {
            touchSource();
        }
        QApplication::processEvents();
        closeStrays(below(4) == 0);
    }

    /// Only the dialog for a buffer may stay a while: the others could write to the disk.
    static void closeStrays(bool all) {
        while (all && QApplication::activePopupWidget() != nullptr) {
            QApplication::activePopupWidget()->close();
        }
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        if (dialog != nullptr && (all || dialog->findChild<QWidget*>("shape") == nullptr)) {
            dialog->reject();
        }
    }

private:
    int below(qsizetype limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }

    /// Under the menus and the top bar.
    QPoint anywhere() {
        const QRect area = e_.window.centralWidget()->geometry();
        return area.topLeft() + QPoint(below(area.width()), below(area.height()));
    }

    QPoint someBlock() {
        const std::vector<Block>& blocks = e_.document.outcome().blocks;
        const QRect block = blocks.empty() ? QRect() : e_.rulers().blockRect(blocks[below(std::ssize(blocks))].storage);
        const QRect seen = block & e_.rulers().viewport()->rect();
        return seen.isEmpty() ? anywhere() : e_.rulers().viewport()->mapTo(&e_.window, seen.center());
    }

    void pressKey() {
        const QKeyCombination key = QKeySequence(keys_[below(keys_.size())])[0];
        QWidget* top = QApplication::activeModalWidget() != nullptr ? QApplication::activeModalWidget() : &e_.window;
        if (QApplication::activeWindow() != top && QApplication::activePopupWidget() == nullptr) {
            top->activateWindow();
            QApplication::processEvents();
        }
        QTest::keyClick(top->windowHandle(), key.key(), key.keyboardModifiers());
    }

    void click() {
        const QPoint at = below(3) == 0 ? someBlock() : anywhere();
        const Qt::KeyboardModifiers modifiers = below(4) == 0 ? Qt::ControlModifier : Qt::NoModifier;
        if (below(8) == 0) {
            QTest::mouseDClick(e_.window.windowHandle(), Qt::LeftButton, modifiers, at);
        } else {
            QTest::mouseClick(e_.window.windowHandle(), below(8) == 0 ? Qt::RightButton : Qt::LeftButton, modifiers,
                              at);
        }
    }

    void drag() {
        QPoint at = someBlock();
        // A drag from elsewhere might start the system's drag and drop, which has an event loop of its own.
        if (e_.window.childAt(at) != e_.rulers().viewport()) {
            return;
        }
        QTest::mousePress(e_.window.windowHandle(), Qt::LeftButton, {}, at);
        for (int moves = 1 + below(4); moves > 0; --moves) {
            at += QPoint(below(301) - 150, below(41) - 20);
            QTest::mouseMove(e_.window.windowHandle(), at);
            if (below(10) == 0) {
                pressKey();
            }
        }
        QTest::mouseRelease(e_.window.windowHandle(), Qt::LeftButton, {}, at);
    }

    /// Moves every line by one, or back.
    void touchSource() {
        if (const std::filesystem::path& path = e_.document.sourcePath(); !path.empty()) {
            const std::string text = test::readBytes(path);
            test::writeBytes(path, text.starts_with('\n') ? text.substr(1) : '\n' + text);
            e_.document.reload();
        }
    }

    Editor& e_;
    std::mt19937 random_;
    QStringList keys_;
};

/// Whether the rulers show what the core makes of the document's edits.
bool rulersAreTrue(const Editor& e) {
    const ui::RulerState& shown = e.rulers().state();
    const Kernel& kernel = e.document.kernel();
    const Plan plan = planWith(kernel, e.document.edits());
    CheckRequest request = e.document.checkRequest({.hints = true});
    request.plan = plan;
    if (e.document.isBusy()) {
        request.steps = {};
    }
    Outcome outcome = check(request).outcome;
    // These follow a moment later.
    for (const Diagnostic& late :
         e.document.isBusy() ? ui::lateProblemsOf(e.document.outcome()) : std::vector<Diagnostic>()) {
        addProblem(outcome, late);
    }
    return shown.kernel.get() == &kernel && shown.plan == plan && shown.outcome == outcome &&
           shown.selection == e.selection.storages();
}

bool tableIsTrue(const Editor& e, const ui::BufferModel& table) {
    for (int row = 0; row < table.rowCount(); ++row) {
        if (const StorageId id = table.storageAt(row);
            id != kNoStorage && table.index(row, ui::BufferModel::Offset).data().toString() !=
                                    ui::offsetText(e.document.kernel().storages[id], *e.document.outcome().blockOf(id),
                                                   e.preferences.view().format)) {
            return false;
        }
    }
    return true;
}

}  // namespace

/// TILEPLAN_MONKEY_SEED and TILEPLAN_MONKEY_STEPS give other and longer runs.
class MonkeyTest : public QObject {
    Q_OBJECT

private slots:
    void nothingBreaks_data() {
        QTest::addColumn<QString>("file");
        QTest::newRow("rejected") << test::kTwoProblems;
        QTest::newRow("attention") << "resources/examples/attention.py";
        QTest::newRow("lifetimes") << "tests/cases/tilelang-ascend/stale_offsets.py";
        QTest::newRow("design") << "";
    }

    void nothingBreaks() {
        QFETCH(QString, file);
        const int asked = qEnvironmentVariableIntValue("TILEPLAN_MONKEY_STEPS");
        Editor e;
        if (file.isEmpty()) {
            e.press("Ctrl+N Ctrl+9 Home Return Down Return End Return Esc");
            e.document.undoStack().clear();
        } else {
            e.openCopy(file.toStdString());
        }
        auto* table = e.window.findChild<ui::BufferModel*>();
        const QAbstractItemModelTester tester(table);
        const Project start = e.document.project();
        const Plan startPlan = e.document.plan();

        Monkey monkey(e, static_cast<unsigned>(qEnvironmentVariableIntValue("TILEPLAN_MONKEY_SEED") + file.size()));
        QUndoStack& stack = e.document.undoStack();
        int deepest = 0;
        for (int step = 1; step <= (asked > 0 ? asked : 750) && stack.count() < ui::History::kMaxSteps - 10; ++step) {
            monkey.act();
            deepest = std::max(deepest, stack.count());
            QVERIFY2(!e.document.isDragging() || e.rulers().isDragging(), qPrintable(QString::number(step)));
            QVERIFY2(e.document.isDragging() || rulersAreTrue(e), qPrintable(QString::number(step)));
            if (step % 50 == 0) {
                Monkey::closeStrays(true);
                e.press("Esc");
                QVERIFY(e.document.isDragging() || rulersAreTrue(e));
                QVERIFY(tableIsTrue(e, *table));
                QVERIFY(e.textOf("verdict").startsWith(ui::qs(verdictName(e.verdict())), Qt::CaseInsensitive));
            }
        }
        QVERIFY2(deepest > 10, "the monkey edits");

        Monkey::closeStrays(true);
        e.press("Esc Ctrl+1");
        while (stack.canUndo()) {
            e.press("Ctrl+Z");
        }
        QVERIFY(rulersAreTrue(e));
        QVERIFY(e.document.plan() == startPlan);
        QVERIFY(e.document.project().request == start.request && e.document.project().design == start.design);
    }

private:
    test::PrivateSettings settings_;
};

TILEPLAN_SUITE(MonkeyTest)
#include "monkey_test.moc"
