#include <QPlainTextEdit>
#include <QTest>

#include "tests/support/command.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"

using namespace tileplan;
using test::Editor;

namespace {

constexpr const char* kSoftmax = "resources/examples/softmax.py";

void setBlock(Editor& e, const QString& value) {
    e.click("parameter:block_m");
    e.enter(value);
}

QPoint edgePoint(Editor& e, Bytes end) {
    const QPoint point(e.rulers().pointAt(e.document.kernel().findPool("UB"), end).x() - 2,
                       e.rulers().blockRect(e.idOf("wide")).center().y());
    return e.rulers().viewport()->mapTo(&e.window, point);
}

/// Holds the right edge of `wide`, and carries it so far. The buffer takes 512 B for each row of block_m.
void pullEdge(Editor& e, Bytes distance) {
    const Bytes end = e.block("wide").range()->end;
    QTest::mousePress(e.window.windowHandle(), Qt::LeftButton, {}, edgePoint(e, end));
    for (const Bytes part : {distance / 2, distance}) {
        QTest::mouseMove(e.window.windowHandle(), edgePoint(e, end + part));
        e.settle();
    }
}

}  // namespace

class TileSizesTest : public QObject {
    Q_OBJECT

private slots:
    void aNewSizeIsCommittedInFourActions() {
        Editor e;
        const auto path = e.openCopy(kSoftmax);
        QVERIFY(e.lookFor("orderBar") == nullptr);
        setBlock(e, "64");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        e.click("keepOrderNow");
        QCOMPARE(e.verdict(), Verdict::Accepted);
        QVERIFY(e.lookFor("orderBar") == nullptr);
        e.click("writeButton");
        e.click("write");

        const std::string text = test::readBytes(path);
        QVERIFY2(test::contains(text, "    block_m = 64\n") && test::contains(text, "wide: half * width * 2,"),
                 text.c_str());
        QVERIFY(e.document.request().defines.empty() && !e.document.differsFromSource());
        QCOMPARE(e.offsetOf("wide"), 16 * kKiB);

        e.press("Ctrl+Z Ctrl+Z");
        QCOMPARE(*e.block("wide").bytes, 16 * kKiB);
        QCOMPARE(e.offsetOf("wide"), 8 * kKiB);
    }

    void aBrokenAssertLeavesThePicture() {
        Editor e;
        e.openCopy(kSoftmax);
        setBlock(e, "40");
        QVERIFY2(e.textOf("parameterError").contains("a multiple of 8 rows"), qPrintable(e.textOf("parameterError")));
        QCOMPARE(*e.block("wide").bytes, 16 * kKiB);
        e.enter("32");
        QCOMPARE(e.textOf("parameterError"), "");
    }

    void anEdgeSnapsAndOthersFollow() {
        Editor e;
        e.openCopy(kSoftmax);
        // As far as block_m = 62, which the assert refuses.
        pullEdge(e, 15 * kKiB);
        QCOMPARE(*e.block("wide").bytes, 32 * kKiB);
        QCOMPARE(*e.block("x").bytes, 16 * kKiB);
        QTest::mouseRelease(e.window.windowHandle(), Qt::LeftButton, {}, edgePoint(e, 39 * kKiB));
        e.settle();
        QCOMPARE(e.undoSteps(), 1);
        QVERIFY(e.lookFor("keepOrderNow") != nullptr);
    }

    void escapeTakesAnEdgeBack() {
        Editor e;
        e.openCopy(kSoftmax);
        pullEdge(e, 16 * kKiB);
        QCOMPARE(*e.block("wide").bytes, 32 * kKiB);
        e.press("Esc");
        QCOMPARE(*e.block("wide").bytes, 16 * kKiB);
        QCOMPARE(e.undoSteps(), 0);
    }

    void theSlotsOfAQueueAreEditedAsItsVersions() {
        if (!test::builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
        Editor e;
        const std::string source = test::replaced(
            test::readBytes(test::repositoryPath("tests/cases/ascend-c/queues.cpp")),
            "Init(uint32_t tileLength)\n    {", "Init()\n    {\n        const uint32_t tileLength = 4096;");
        const auto path = e.openText("queues.cpp", source);
        e.clickBuffer("inQueue");
        e.press("V");
        e.enter("3");
        QCOMPARE(e.block("inQueue").versions, 3);
        e.press("Ctrl+7");
        QVERIFY(e.find<QPlainTextEdit>("diffView")->toPlainText().contains("InitBuffer(inQueue, 3,"));
        e.click("writeButton");
        e.click("write");
        QCOMPARE(test::readBytes(path), test::replaced(source, "inQueue, BUFFER_NUM", "inQueue, 3"));
    }

    void headroomAndFormulasStandBesideTheValues() {
        Editor e;
        e.openCopy(kSoftmax);
        e.waitUntil([&] { return !e.textOf("headroom:block_m").trimmed().isEmpty(); });
        QCOMPARE(e.textOf("headroom:block_m").trimmed(), "≤ 112 UB");
        QVERIFY(!e.find("parameter:half")->isEnabled());
    }
};

TILEPLAN_SUITE(TileSizesTest)
#include "tile_sizes_test.moc"
