#include <QAction>
#include <QTest>
#include <QUndoStack>
#include <random>

#include "planner_core/formats/plan_file.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/document/shared_edits.h"

using namespace tileplan;
using test::Editor;
using test::kPlainKernel;

namespace {

constexpr int kManyValues = 3 * ui::RecentReadings::kMost;

void setRows(Editor& e, int rows) {
    ReadRequest request = e.document.request();
    request.defines["rows"] = std::to_string(rows);
    e.document.setRequest(std::move(request), "Set rows");
    e.settle();
}

void changeSource(Editor& e, const std::string& text) {
    test::writeBytes(e.document.sourcePath(), text);
    e.press("F5");
}

/// Three steps: rows=16, a pin of b, rows=8. The source then changes, so that none of their readings is at hand.
void makeStepsToReadAgain(Editor& e) {
    e.openText("plain.py", kPlainKernel);
    setRows(e, 16);
    e.pinAt("b", 64 * kKiB);
    setRows(e, 8);
    changeSource(e, std::string(kPlainKernel) + "\n");
}

/// Pins a in the first kernel and opens the second. The first is then no longer at hand.
void leaveAKernelToReadAgain(Editor& e) {
    const std::string text = test::pairedKernel("first", 4) + test::pairedKernel("second", 2);
    e.openText("pair.py", text);
    e.pinAt("a", 64 * kKiB);
    e.document.setRequest({.kernel = "second"}, "Open second");
    e.settle();
    changeSource(e, text + "\n");
}

/// Unlike the editor's own input, this lets no background work report.
void pinAtOnce(Editor& e, const std::string& buffer, Bytes offset) {
    e.document.apply({{Change::Kind::Pin, e.idOf(buffer), offset}}, "Pin");
}

}  // namespace

/// What the undo stack keeps, and what it lets go of.
class UndoHistoryTest : public QObject {
    Q_OBJECT

private slots:
    void sharedEditsGiveBackWhatTheyTook() {
        std::mt19937 random(kManyValues);
        std::vector<std::pair<Edits, ui::SharedEdits>> steps(1);
        for (int step = 0; step < 300; ++step) {
            Edits edits = steps.back().first;
            const std::string name = "b" + std::to_string(random() % 150);
            if (random() % 3 == 0) {
                edits.erase(name);
            } else {
                edits[name] = {.setsOffset = true, .offset = random() % 2 * 32};
            }
            const ui::SharedEdits shared(edits, steps.back().second);
            QCOMPARE(shared == steps.back().second, edits == steps.back().first);
            QVERIFY(shared == ui::SharedEdits(edits, {}));
            steps.emplace_back(edits, shared);
        }
        for (const auto& [edits, shared] : steps) {
            QVERIFY(shared.whole() == edits);
        }
    }

    void oldSourcesAreLetGo() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        const std::weak_ptr<const Program> first = e.document.reading()->opened.program;
        e.drag("c", 128 * kKiB);
        setRows(e, 16);
        changeSource(e, test::replaced(kPlainKernel, "(rows, 128)", "(rows, 32)"));
        QVERIFY(first.expired());

        e.press("Ctrl+Z");
        QCOMPARE(*e.block("a").bytes, 64 * 32 * 4);
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);
        e.press("Ctrl+Z");
        QVERIFY(!e.block("c").pinned);
    }

    void undoLeadsThroughMoreValuesThanAreKept() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        setRows(e, 1);
        const std::weak_ptr<const Kernel> first = e.document.reading()->kernel;
        for (int rows = 2; rows <= kManyValues; ++rows) {
            setRows(e, rows);
        }
        QVERIFY(first.expired());
        for (int rows = kManyValues; rows >= 1; --rows) {
            QCOMPARE(*e.block("a").bytes, rows * 512);
            e.press("Ctrl+Z");
        }
        QCOMPARE(*e.block("a").bytes, 64 * 512);
        QVERIFY(!e.document.undoStack().canUndo());
    }

    void aComputedPinComesBackWithEachStepsOwnValue() {
        Editor e;
        e.openText("plain.py", test::replaced(kPlainKernel, "{w: stages})",
                                              "{w: stages})\n            T.annotate_buffer_offsets({w: rows * 1024})"));
        setRows(e, 16);
        e.drag("w", 256 * kKiB);
        e.press("Ctrl+S Return");
        QVERIFY(!e.window.isWindowModified());
        e.press("Ctrl+Z");
        QCOMPARE(e.offsetOf("w"), 16 * kKiB);
        e.press("Ctrl+Z");
        QCOMPARE(e.offsetOf("w"), 64 * kKiB);
    }

    void valuesThatTheSourceNowRefusesAreNamed() {
        Editor e;
        e.openText("plain.py", kPlainKernel);
        setRows(e, 200);
        setRows(e, 16);
        changeSource(e, test::replaced(kPlainKernel, "<= 1024", "<= 100"));
        e.press("Ctrl+Z");
        QVERIFY(e.textOf("parameterError").contains("too many rows"));
        QCOMPARE(*e.block("a").bytes, 16 * 512);
        e.press("Ctrl+Y");
        QVERIFY(e.textOf("parameterError").isEmpty());
        e.press("Ctrl+Z Ctrl+Z");
        QCOMPARE(*e.block("a").bytes, 64 * 512);
        QVERIFY(e.textOf("parameterError").isEmpty());
    }

    void stepsTakenDuringAReadAllCount() {
        Editor e;
        makeStepsToReadAgain(e);
        QUndoStack& stack = e.document.undoStack();
        stack.undo();
        stack.undo();
        QVERIFY(e.document.isReading());
        QCOMPARE(*e.block("a").bytes, 8 * 512);
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
        e.settle();
        QCOMPARE(*e.block("a").bytes, 16 * 512);
        QVERIFY(!e.block("b").pinned);

        stack.undo();
        QVERIFY(e.document.isReading());
        stack.redo();
        e.settle();
        QCOMPARE(*e.block("a").bytes, 16 * 512);
    }

    void anEditDuringAReadFollowsTheUndo() {
        Editor e;
        makeStepsToReadAgain(e);
        e.document.undoStack().setIndex(1);
        pinAtOnce(e, "c", 128 * kKiB);
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);
        e.settle();
        QCOMPARE(*e.block("a").bytes, 16 * 512);
        QCOMPARE(e.offsetOf("c"), 128 * kKiB);
        QVERIFY(!e.block("b").pinned);
        e.press("Ctrl+Z");
        QCOMPARE(*e.block("a").bytes, 16 * 512);
        QVERIFY(e.document.edits().empty());
    }

    void aValueSetDuringAReadFollowsTheUndo() {
        Editor e;
        makeStepsToReadAgain(e);
        e.document.undoStack().setIndex(1);
        ReadRequest request = e.document.request();
        request.defines["stages"] = "3";
        e.document.setRequest(request, "Set stages");
        e.settle();
        QCOMPARE(*e.block("a").bytes, 16 * 512);
        QCOMPARE(e.block("w").versions, 3);
        QVERIFY(e.document.edits().empty());
        QCOMPARE(e.undoSteps(), 2);
    }

    void anEditDuringAReadStaysWithItsKernel() {
        Editor e;
        leaveAKernelToReadAgain(e);
        e.document.undoStack().undo();
        QCOMPARE(e.document.kernel().name, "second");
        QCOMPARE(e.offsetOf("a"), 0);
        pinAtOnce(e, "b", 128 * kKiB);
        e.settle();
        QCOMPARE(e.document.kernel().name, "first");
        QCOMPARE(e.offsetOf("a"), 64 * kKiB);
        QCOMPARE(e.offsetOf("b"), 32 * kKiB);
        e.press("Ctrl+Y");
        QCOMPARE(e.offsetOf("a"), 0);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
    }

    void aSourceThatChangesDuringAReadIsTaken() {
        Editor e;
        makeStepsToReadAgain(e);
        e.document.undoStack().undo();
        test::writeBytes(e.document.sourcePath(), test::replaced(kPlainKernel, "(rows, 128)", "(rows, 32)"));
        e.document.reload();
        e.settle();
        QCOMPARE(*e.block("a").bytes, 16 * 128);
        QCOMPARE(e.offsetOf("b"), 64 * kKiB);
    }

    void aSaveDuringAReadStoresOneRevision() {
        Editor e;
        makeStepsToReadAgain(e);
        const std::filesystem::path plan = e.folder.path() / "p.tileplan";
        e.document.undoStack().setIndex(1);
        e.document.savePlan({plan});
        QCOMPARE(openProject(plan).request.defines.at("rows"), "8");
        QVERIFY(openProject(plan).edits.contains("b"));

        // The command waits for the undo.
        QVERIFY(e.document.isReading());
        e.window.findChild<QAction*>("save")->trigger();
        QCOMPARE(openProject(plan).request.defines.at("rows"), "16");
        QVERIFY(openProject(plan).edits.empty());
        e.settle();
        QVERIFY(!e.window.isWindowModified());
    }
};

TILEPLAN_SUITE(UndoHistoryTest)
#include "undo_history_test.moc"
