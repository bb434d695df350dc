#include <QAction>
#include <QListWidget>
#include <QTest>
#include <QTextBlock>

#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "ui/ruler/ruler_scene.h"
#include "ui/widgets/code_view.h"

using namespace tileplan;
using test::Editor;

namespace {

/// The body starts on line 10. `a` and `b` take `rows` KiB each.
std::string kernelWith(int rows, const std::vector<std::string>& body) {
    const std::string allocation = " = T.alloc_ub((" + std::to_string(rows) + ", 256), 'float32')\n";
    std::string source =
        "import tilelang\nimport tilelang.language as T\n\n\n@T.prim_func\n"
        "def main(X: T.Tensor((4096, 256), 'float32'), Y: T.Tensor((4096, 256), 'float32')):\n"
        "    with T.Kernel(1, is_npu=True) as (cid, vid):\n"
        "        a" +
        allocation + "        b" + allocation;
    for (const std::string& line : body) {
        source += "        " + line + "\n";
    }
    return source + "\n\ntilelang.compile(main)\n";
}

/// Loads and stores `a` on lines 11 and 13, and `b` on lines 15 and 17. Line 14 is `between`.
std::string twoCopies(const std::string& pins, const std::string& between = "pass", int rows = 32) {
    return kernelWith(
        rows, {pins.empty() ? "pass" : "T.annotate_address({" + pins + "})", "T.copy(X[0, 0], a)", "T.barrier_all()",
               "T.copy(a, Y[0, 0])", between, "T.copy(X[128, 0], b)", "T.barrier_all()", "T.copy(b, Y[128, 0])"});
}

const ui::Timeline& timelineOf(const Editor& e) {
    return e.rulers().scene().rulers().front().layout.timeline.value();
}

int lineAt(const Editor& e, QPointF point) {
    return e.document.kernel().trace->steps[timelineOf(e).stepAt(point.y())].where.line;
}

bool isTied(const Editor& e, Tie::Kind kind) {
    return e.document.plan().hasTie(kind, e.idOf("a"), e.idOf("b"));
}

void selectBoth(Editor& e) {
    e.clickBuffer("a");
    e.clickBuffer("b", Qt::ControlModifier);
}

/// Whether the ring around the block has the colour of a warning.
bool isAmber(const Editor& e, const std::string& buffer) {
    const QRect block = e.rulers().blockRect(e.idOf(buffer));
    const QImage picture = e.rulers().viewport()->grab().toImage();
    const QPointF ring(block.left() - 1, block.center().y());
    return picture.pixelColor((ring * picture.devicePixelRatio()).toPoint()) ==
           ui::themeOf(e.rulers().palette()).warning.ink;
}

}  // namespace

class WindowWaitsTest : public QObject {
    Q_OBJECT

private slots:
    void aHazardIsAnArrowBetweenItsAccesses() {
        Editor e;
        e.openText("race.py", twoCopies("a: 0, b: 0"));
        e.press("F8");
        QCOMPARE(timelineOf(e).arrows.size(), 1);
        const ui::Timeline::Arrow arrow = timelineOf(e).arrows.front();
        QCOMPARE(lineAt(e, arrow.from), 13);
        QCOMPARE(lineAt(e, arrow.to), 15);
        QCOMPARE(timelineOf(e).events.at(0).text, "1. a is read on MTE3, line 13");
        QCOMPARE(timelineOf(e).events.at(1).text, "2. b is written on MTE2, line 15");
        QList<int> tinted;
        for (const QTextEdit::ExtraSelection& tint : e.find<ui::CodeView>("sourceView")->extraSelections()) {
            if (tint.format.background() == ui::themeOf(e.window.palette()).warning.wash) {
                tinted << tint.cursor.blockNumber() + 1;
            }
        }
        QCOMPARE(tinted, QList<int>({13, 15}));
        e.clickBuffer("a");
        QCOMPARE(e.selection.problem(), -1);
        e.click(e.rulers().viewport(), arrow.apex().toPoint());
        QCOMPARE(e.selection.problem(), 0);
    }

    void aMissingWaitIsAmberAndLeadsBackToTheNextPass() {
        Editor e;
        e.openText("loop.py", kernelWith(32, {"for k in T.serial(8):", "    T.copy(X[k * 32, 0], a)",
                                              "    T.barrier_all()", "    T.copy(a, Y[k * 32, 0])"}));
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.textOf("verdict"), "Accepted: 1 missing wait");
        e.press("F8");
        const ui::Timeline::Arrow arrow = timelineOf(e).arrows.at(0);
        QVERIFY(arrow.reachesNextPass && arrow.to.y() < arrow.from.y());
        e.press("Shift+W");
        QCOMPARE(e.textOf("verdict"), "Accepted");
        QVERIFY(timelineOf(e).waits.at(0).isAdded);
    }

    void theWaitThatOrdersASharingLeadsToItsLine() {
        Editor e;
        e.openText("safe.py", twoCopies("a: 0, b: 0", "T.barrier_all()"));
        e.press("T");
        QVERIFY(timelineOf(e).arrows.empty());
        QCOMPARE(timelineOf(e).waits.size(), 1);
        const ui::Timeline::WaitLine wait = timelineOf(e).waits.front();
        QCOMPARE(wait.text, "barrier of all pipes, line 14");
        QCOMPARE(lineAt(e, {0, wait.y - 3}), 13);
        QCOMPARE(lineAt(e, {0, wait.y + 3}), 15);
        e.click(e.rulers().viewport(), wait.label.center().toPoint());
        QCOMPARE(e.find<ui::CodeView>("sourceView")->currentLine(), 14);
        e.drag("b", 64 * kKiB);
        QVERIFY(timelineOf(e).waits.empty());
    }

    void aDragOntoUnsafeBytesIsAmberBeforeTheDrop() {
        for (const bool isOrdered : {false, true}) {
            Editor e;
            e.openText("apart.py", twoCopies("a: 0, b: 65536", isOrdered ? "T.barrier_all()" : "pass"));
            e.grab("b");
            e.carryTo(96 * kKiB);
            QVERIFY(!isAmber(e, "b"));
            QCOMPARE(e.rulers().state().waits.unordered.empty(), isOrdered);
            e.carryTo(16 * kKiB);
            QCOMPARE(isAmber(e, "b"), !isOrdered);
            e.release();
            QCOMPARE(e.verdict(), isOrdered ? Verdict::Accepted : Verdict::Undecided);
        }
    }

    void waitsAreAddedAndRemovedWithUndo() {
        Editor e;
        e.openText("race.py", twoCopies("a: 0, b: 0"));
        e.press("F8 Shift+W");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(e.document.hasUnsavedWork());
        QCOMPARE(timelineOf(e).waits.at(0).text, "+ flag MTE3 → MTE2");
        QCOMPARE(timelineOf(e).waits.at(0).where.line, 15);
        QCOMPARE(e.window.findChild<QAction*>("waits")->text(), "Remove the added &waits");
        e.choose("waits");
        QCOMPARE(e.verdict(), Verdict::Undecided);
        QVERIFY(timelineOf(e).waits.empty() && !e.document.hasUnsavedWork());
        e.press("Ctrl+Z");
        QVERIFY(isTied(e, Tie::Kind::Wait));
    }

    void shareAndApartReplaceEachOther() {
        Editor e;
        e.openText("race.py", twoCopies("a: 0, b: 0"));
        selectBoth(e);
        e.press("Shift+S");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(e.textOf("inspector").contains("may share with\na"));
        e.press("Shift+K");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(isTied(e, Tie::Kind::Apart) && !isTied(e, Tie::Kind::Share));
        e.clickBuffer("a");
        e.press("Shift+K");
        QVERIFY(e.document.plan().ties.empty());
        QVERIFY(!e.window.findChild<QAction*>("apart")->isEnabled());
        QCOMPARE(e.undoSteps(), 3);
    }

    void anAliasIsJoinedAndDraggedAsOne() {
        Editor e;
        e.openText("apart.py", twoCopies("a: 0, b: 65536", "T.barrier_all()"));
        selectBoth(e);
        e.choose("alias");
        QCOMPARE(e.offsetOf("b"), e.offsetOf("a"));
        QCOMPARE(e.undoSteps(), 1);
        e.clickBuffer("a");
        e.drag("a", 128 * kKiB);
        QCOMPARE(e.offsetOf("a"), 128 * kKiB);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
        e.press("Shift+A");
        e.drag("a", 0);
        QCOMPARE(e.offsetOf("b"), 128 * kKiB);
    }

    void aLockHoldsTheWholeAlias() {
        Editor e;
        e.openText("alias.py", twoCopies("a: 0, b: 0", "# tileplan: alias(a, b)"));
        e.clickBuffer("b");
        e.press("L");
        e.clickBuffer("a");
        e.drag("a", 64 * kKiB);
        QCOMPARE(e.status(), "b would move too, but it is locked.");
        e.press("Right");
        QCOMPARE(e.offsetOf("a"), 0);
        QCOMPARE(e.offsetOf("b"), 0);
    }

    void aFitListsItsWaitsAndSharingsFirst() {
        Editor e;
        e.openText("large.py", twoCopies("", "pass", 128));
        e.press("M");
        QVERIFY(e.textOf("fitBar").contains("1 new wait and 1 new sharing"));
        auto* effects = e.find<QListWidget>("fitEffects");
        QCOMPARE(effects->item(0)->text(), "Before line 15: a flag from MTE3 to MTE2, with id 7");
        QVERIFY(effects->item(1)->text().startsWith("a and b share"));
        e.clickCell(effects, 1, 0);
        QCOMPARE(e.selected(), QStringList({"a", "b"}));
        QVERIFY(e.document.plan().ties.empty());
        e.click("applyFit");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(isTied(e, Tie::Kind::Wait));
    }
};

TILEPLAN_SUITE(WindowWaitsTest)
#include "window_waits_test.moc"
