#include <QComboBox>
#include <QTest>

#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"

using namespace tileplan;
using test::Editor;

class CallsTest : public QObject {
    Q_OBJECT

private slots:
    void theWorstCallOpensAndAnotherIsPicked() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k") + "k(4)\nk(16)\n");
        QCOMPARE(e.find<QComboBox>("calls")->currentText(), "✗  Call 2, line 17: rows=16");
        QVERIFY(e.textOf("parameters").contains("2 calls: 1 rejected and 1 accepted"));
        e.click("calls");
        e.press("Home Return");
        QCOMPARE(*e.block("a").bytes, 16 * kKiB);
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(e.textOf("problems").contains("call 2 (rows=16) is rejected"));
        e.click("problemAction");
        QCOMPARE(*e.block("a").bytes, 64 * kKiB);
        e.press("Ctrl+Z");
        QCOMPARE(e.find<QComboBox>("calls")->currentIndex(), 0);
    }

    void anEditIsJudgedAtEachCall() {
        Editor e;
        e.openText("k.py", test::pairedKernel("k") + "k(2)\nk(8)\n");
        e.pinAt("b", 8 * kKiB);
        QCOMPARE(*e.block("a").bytes, 8 * kKiB);
        QVERIFY(e.textOf("verdict").startsWith("Rejected"));
        QCOMPARE(e.find<QComboBox>("calls")->itemText(1), "✗  Call 2, line 17: rows=8");
        e.press("Ctrl+Z");
        QCOMPARE(e.textOf("verdict"), "Accepted");
    }

    void theCallStaysWhenItsFaultIsMended() {
        Editor e;
        const auto path = e.openText("k.py", test::pairedKernel("k") + "k(4)\nk(16)\n");
        test::writeBytes(path, test::replaced(test::readBytes(path), "32768", "65536"));
        e.press("F5");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(e.document.kernel().call.number, 2);
    }

    void anOldPlanKeepsItsValuesUntilACallIsPicked() {
        Editor e;
        e.folder.write("k.py", test::pairedKernel("k") + "k(16)\n");
        e.open(e.folder.write("old.tileplan", R"({"format": 1, "source": "k.py"})"));
        QCOMPARE(*e.block("a").bytes, 32 * kKiB);
        QVERIFY(!e.document.hasUnsavedWork());
        e.click("calls");
        e.press("End Return");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(e.document.hasUnsavedWork());
    }

    void oneFormTakesAllMissingValues() {
        Editor e;
        const std::string text = test::replaced(test::pairedKernel("k"), "rows=8", "rows, cols");
        e.openText("k.py", test::replaced(text, "b = T.alloc_shared((rows, 1024)", "b = T.alloc_shared((rows, cols)"));
        QCOMPARE(e.document.outcome().diagnostics.size(), 1U);
        e.click("giveValues");
        e.press("Return");
        QCOMPARE(e.textOf("note"), "Give at least one value.");
        e.type("4");
        e.press("Tab");
        e.enter("1.5");
        QVERIFY(e.textOf("note").contains("a shape must hold integers"));
        e.enter("64");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QCOMPARE(*e.block("b").bytes, kKiB);
        QCOMPARE(e.undoSteps(), 1);
    }
};

TILEPLAN_SUITE(CallsTest)
#include "calls_test.moc"
