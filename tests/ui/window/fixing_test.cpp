#include <QSignalSpy>
#include <QTest>
#include <QUndoStack>

#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "tests/ui/support/sample_kernels.h"
#include "ui/panels/problem_card.h"
#include "ui/panels/problems_panel.h"
#include "ui/widgets/code_view.h"

using namespace tileplan;
using test::Editor;

namespace {

int errors(const Outcome& outcome) {
    return outcome.count(Severity::Error);
}

}  // namespace

class FixingTest : public QObject {
    Q_OBJECT

private slots:
    void f8StepsThroughTheProblems() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        QCOMPARE(e.textOf("verdict"), "Rejected: 2 errors");
        const Diagnostic overlap = e.document.outcome().diagnostics.front();
        QVERIFY(e.textOf("problems").contains(overlap.cause.text().c_str()));
        e.press("F8");
        QCOMPARE(e.selected(), QStringList({"scores", "probs"}));
        QCOMPARE(e.find<ui::CodeView>("sourceView")->currentLine(), overlap.where.line);
        const ByteRange seen = e.rulers().visibleRange(overlap.pool);
        QVERIFY(seen.intersection(*overlap.range) == *overlap.range && seen.size() < 200 * kKiB);
        e.press("F8");
        QVERIFY(e.selected().contains("p_l1"));
        e.press("F8");
        QCOMPARE(e.rulers().state().problem, 0);
        e.press("Shift+F8");
        QCOMPARE(e.rulers().state().problem, 1);
    }

    void aFixIsPreviewedUnderThePointerAndAppliedInOneStep() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        e.hover(e.button("Move probs"));
        QCOMPARE(errors(e.rulers().state().preview->outcome), 1);
        QCOMPARE(errors(e.document.outcome()), 2);
        e.hover(e.find("verdict"));
        QVERIFY(!e.rulers().state().preview);
        e.click(e.button("Move probs"));
        QCOMPARE(errors(e.document.outcome()), 1);
        QVERIFY(!e.rulers().state().preview);
        QCOMPARE(e.undoSteps(), 1);
    }

    void aLiftedBudgetIsOneStepAndUnsavedWork() {
        Editor e;
        e.openCopy("tests/cases/mainline/loop_budget_exceeded.py");
        e.click(e.button("Lift the budget"));
        QCOMPARE(e.verdict(), Verdict::Undecided);
        QVERIFY(e.document.hasUnsavedWork());
        e.press("Ctrl+Z");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(!e.document.hasUnsavedWork());
    }

    void fixesWorkByKeyboard() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        e.press("F8 Tab");
        QVERIFY(e.rulers().state().preview);
        e.press("Return");
        QCOMPARE(errors(e.document.outcome()), 1);
        QVERIFY(e.rulers().hasFocus());
        e.press("Ctrl+.");
        QCOMPARE(e.verdict(), Verdict::Accepted);
    }

    void relatedLinesAreLinks() {
        Editor e;
        e.openCopy("tests/cases/tilelang-ascend/stale_offsets.py");
        const RelatedLine related = e.document.outcome().diagnostics.front().related.at(0);
        e.press("Ctrl+8");
        e.click(e.button(QString("line %1: %2").arg(related.where.line).arg(related.label.text().c_str())));
        QCOMPARE(e.find<ui::CodeView>("sourceView")->currentLine(), related.where.line);
    }

    void manyProblemsArePaged() {
        Editor e;
        e.openText("piled.py", test::piledKernel(300));
        const int count = errors(e.document.outcome());
        QVERIFY(count > 2 * ui::ProblemsPanel::kPageSize);
        e.click("laterProblems");
        QVERIFY(e.textOf("problems").contains("11–20 of"));
        e.press("Shift+F8");
        QCOMPARE(e.rulers().state().problem, count - 1);
        QVERIFY(e.textOf("problems").contains(e.document.outcome().diagnostics.back().message.text().c_str()));
        QCOMPARE(e.window.findChildren<ui::ProblemCard*>().size(), ui::ProblemsPanel::kPageSize);
    }

    void makeItFitPreviewsBeforeItApplies() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        e.click("fitButton");
        QVERIFY(e.rulers().state().preview->arrows);
        QCOMPARE(e.rulers().state().preview->outcome.verdict, Verdict::Accepted);
        QCOMPARE(e.verdict(), Verdict::Rejected);
        e.press("Esc");
        QVERIFY(!e.rulers().state().preview);
        QCOMPARE(e.lookFor("fitBar"), nullptr);
        e.press("M Return");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.undoSteps(), 1);
    }

    void onePoolIsMadeToFitAroundALock() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        e.press("Ctrl+F");
        e.enter("probs");
        e.press("L Shift+M");
        e.click("applyFit");
        QCOMPARE(e.offsetOf("probs"), 48 * kKiB);
        QCOMPARE(errors(e.document.outcome()), 1);
        QCOMPARE(e.document.outcome().diagnostics.front().code, Code::NoRoom);
    }

    void whatCannotFitGetsReasonsAndReductions() {
        Editor e;
        e.openText("deep.py", test::replaced(test::kPlainKernel, "stages=2", "stages=18"));
        e.drag("w", 64 * kKiB);
        e.press("M");
        QVERIFY(e.textOf("fitBar").contains("64 KiB"));
        QCOMPARE(e.lookFor("applyFit"), nullptr);
        e.press("Tab Return");
        QCOMPARE(e.block("w").versions, 16);
        QCOMPARE(e.verdict(), Verdict::Accepted);
    }

    void aSearchIsCancelled() {
        Editor e;
        e.openCopy(test::kTwoProblems);
        // Sent straight to the widgets, so that no event loop runs in between and no result can arrive.
        QTest::mouseClick(e.find("fitButton"), Qt::LeftButton);
        QCOMPARE(e.textOf("dismissFit"), "Cancel");
        QTest::keyClick(e.find("dismissFit"), Qt::Key_Space);
        e.settle();
        QTest::qWait(100);
        QCOMPARE(e.lookFor("fitBar"), nullptr);
        QVERIFY(!e.rulers().state().preview);
    }

    void aDoubledTileIsRepairedAndWrittenByKeyboardAlone() {
        Editor e;
        const std::filesystem::path path = e.openText("plain.py", test::kPlainKernel);
        e.press("Shift+P Ctrl+P");
        e.enter("128");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        e.press("Esc M Return Ctrl+S Return");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(test::readBytes(path).find("annotate_buffer_addresses") != std::string::npos);
        QVERIFY(!e.window.isWindowModified());
    }

    void hintsStayInSightUntilNewOnesAreFound() {
        Editor e;
        QSignalSpy changes(&e.document, &ui::Document::lateProblemsChanged);
        const auto hints = [&] { return e.rulers().state().outcome.count(Severity::Hint); };
        e.openText("add.py", test::npuSource("a = ub(16, 256)\nb = ub(16, 256)\nc = ub(16, 256)\n"
                                             "T.copy(G[0, 0], a)\nT.copy(G[16, 0], b)\nT.tile.add(c, a, b)\n"
                                             "T.copy(c, G[0, 0])\n"));
        QCOMPARE(hints(), 1);
        e.document.apply({{Change::Kind::Lock, e.idOf("c"), 1}}, "Lock");
        QCOMPARE(hints(), 1);
        e.settle();
        QCOMPARE(changes.count(), 0);

        e.press("Ctrl+Z Ctrl+.");
        QCOMPARE(hints(), 0);
        QCOMPARE(changes.count(), 1);
        e.document.undoStack().undo();
        QCOMPARE(hints(), 0);
        e.settle();
        QCOMPARE(hints(), 1);
        e.press("Ctrl+.");
        QCOMPARE(hints(), 0);
    }
};

TILEPLAN_SUITE(FixingTest)
#include "fixing_test.moc"
