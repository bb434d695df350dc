#include <QClipboard>
#include <QGuiApplication>
#include <QLabel>
#include <QTest>

#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"
#include "ui/ruler/ruler_scene.h"

using namespace tileplan;
using test::Editor;

namespace {

/// For the paired kernel, whose own pins are 0 and 32768.
QString pairLog(int bytes, int second) {
    return QString(
               "Merged Buffer Name: buf_dyn_shmem\n"
               "Buffer: a (Type: float32), Start Offset: 0, Size: %1 bytes\n"
               "Buffer: b (Type: float32), Start Offset: %2, Size: %1 bytes\n"
               "End of Memory Allocation Plan.\n")
        .arg(bytes)
        .arg(second);
}

void paste(Editor& e, const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    e.press("Ctrl+V");
}

const ui::PoolLayout& ubOf(const Editor& e) {
    return e.rulers().scene().rulerFor(0)->layout;
}

}  // namespace

class ComparingTest : public QObject {
    Q_OBJECT

private slots:
    void aLayoutIsDrawnAndFollowsEdits() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        paste(e, pairLog(32768, 65536));
        QVERIFY(e.textOf("comparison").contains("has 1 difference"));
        QVERIFY(e.textOf("problems").contains("the compiler puts b at 0x10000, not at 0x8000"));
        QCOMPARE(e.verdict(), Verdict::Undecided);
        QCOMPARE(ubOf(e).theirPieces.size(), 2U);
        const QRectF theirs = ubOf(e).theirPieces[1].rect;
        QCOMPARE(theirs.left(), ubOf(e).axis.x(65536));
        const ui::RulerScene& scene = e.rulers().scene();
        QVERIFY(scene.explain(scene.hitAt(theirs.center())).contains("b in tileplan:\n[0x8000, 0x10000)"));
        e.click(e.rulers().viewport(), theirs.center().toPoint());
        QCOMPARE(e.selected(), QStringList{"b"});

        e.click("showComparison");
        QCOMPARE(e.selection.problem(), 0);
        e.rulers().resetZoom();

        e.drag("b", 65536);
        QVERIFY(e.textOf("comparison").contains("agrees on 2 buffers"));
        QCOMPARE(e.verdict(), Verdict::Accepted);
        e.press("Ctrl+Z");
        QCOMPARE(e.verdict(), Verdict::Undecided);
        e.click("dismissComparison");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(ubOf(e).theirPieces.empty() && e.lookFor("comparison") == nullptr);
        QVERIFY(!e.document.hasUnsavedWork());
    }

    void anErrorSelectsItsBuffersUntilItIsFixed() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k", 9));
        paste(e, "InternalError: Buffer placements overlap in shared.dyn: a [0, 36864) and b [32768, 69632)");
        QCOMPARE(e.selected(), (QStringList{"a", "b"}));
        QCOMPARE(e.document.outcome().diagnostics[e.selection.problem()].code, Code::Overlap);
        const ByteRange sight = e.rulers().visibleRange(0);
        QVERIFY(sight.begin <= 32768 && sight.end >= 36864 && sight.size() < 65536);
        QVERIFY(e.textOf("comparison").contains("finds the same fault"));
        e.press("Ctrl+.");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(e.textOf("comparison").contains("is gone from this plan"));
        QVERIFY(ubOf(e).theirPieces.empty());
        e.press("Ctrl+Z");
        QVERIFY(e.textOf("comparison").contains("finds the same fault"));
    }

    void anErrorThatWeDoNotFindIsADoubtAndStaysText() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        paste(e, "shared.dyn byte address must be a non-negative integer divisible by 32, got <b>x</b>");
        QCOMPARE(e.verdict(), Verdict::Undecided);
        QVERIFY(e.textOf("comparison").contains("got <b>x</b>"));
        QCOMPARE(e.find("comparison")->findChild<QLabel*>()->textFormat(), Qt::PlainText);
    }

    void otherTextChangesNothing() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        paste(e, pairLog(32768, 65536));
        paste(e, "hello");
        QVERIFY(e.textOf("failure").contains("not a compiler's generated source"));
        QVERIFY(e.textOf("comparison").contains("has 1 difference"));
        paste(e, pairLog(32768, 32768));
        QVERIFY(e.lookFor("failure") == nullptr);
        e.openText("other.py", test::pairedKernel("k"));
        QVERIFY(e.lookFor("comparison") == nullptr);
    }

    void aFieldKeepsItsOwnPaste() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k"));
        e.clickBuffer("b");
        e.press("O Ctrl+A");
        paste(e, "64K");
        e.press("Return");
        QCOMPARE(e.offsetOf("b"), 65536);
        QVERIFY(e.lookFor("failure") == nullptr);
    }

    void aFileLeadsToItsCall() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k") + "k(8)\nk(4)\n");
        e.choose("chooseOutput");
        e.pickFile(e.folder.write("build.log", pairLog(16384, 32768).toStdString()));
        QCOMPARE(e.document.kernel().call.number, 2);
        QCOMPARE(e.verdict(), Verdict::Accepted);
        e.choose("stopComparing");
        QVERIFY(e.lookFor("comparison") == nullptr);
    }
};

TILEPLAN_SUITE(ComparingTest)
#include "comparing_test.moc"
