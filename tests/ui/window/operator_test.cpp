#include <QComboBox>
#include <QSignalSpy>
#include <QTest>

#include "tests/support/scratch_operator.h"
#include "tests/support/suite.h"
#include "tests/ui/support/editor.h"

using namespace tileplan;
using test::Editor;
using test::ScratchOperator;

/// An operator's folder in the window.
class OperatorTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() {
        if (!test::builtWithClang()) {
            QSKIP("this build cannot read Ascend C");
        }
    }

    void aShapeAKeyAndATypeAreChosen() {
        const ScratchOperator op;
        Editor e;
        e.open(op.path() / "scale");
        e.click("choices:TILING_KEY");
        e.press("Home Return");
        QCOMPARE(*e.block("rows").bytes, 8064);
        e.click("parameter:x.dim0");
        e.enter("17");
        QCOMPARE(e.find<QComboBox>("choices:TILING_KEY")->currentText(), "2");
        QCOMPARE(*e.block("rows").bytes, 16128);
        e.click("choices:x.dtype");
        e.press("End Return");
        QCOMPARE(*e.block("rows").bytes, 8064);
        e.click("parameter:x.dim1");
        e.enter("99999");
        QCOMPARE(e.verdict(), Verdict::Rejected);
        QVERIFY(e.textOf("parameters").contains("line 15"));
    }

    void aChangeOfTheHostIsFollowed() {
        const ScratchOperator op;
        Editor e;
        e.open(op.path() / ScratchOperator::kKernel);
        const Bytes before = *e.block("rows").bytes;
        op.edit(ScratchOperator::kHost, "set_tile(tile)", "set_tile(tile * 2)");
        e.waitUntil([&] { return e.block("rows").bytes != before; });
        QCOMPARE(*e.block("rows").bytes, 2 * before);
    }

    void anOpeningShowsProgressAndCanBeCancelled() {
        const ScratchOperator op;
        Editor e;
        const QSignalSpy steps(&e.document, &ui::Document::progressed);
        connect(&e.document, &ui::Document::progressed, &e.document, &ui::Document::cancelReading);
        e.document.open(op.path() / "scale");
        e.settle();
        QVERIFY(!e.document.isOpen());
        QCOMPARE(steps.at(0).at(0).toString(), "Reading 3 files of the host");
    }
};

TILEPLAN_SUITE(OperatorTest)
#include "operator_test.moc"
