#include "ui/ruler/ruler_view.h"

#include <QAccessible>
#include <QApplication>
#include <QMimeData>
#include <QScrollBar>
#include <QShortcut>
#include <QTest>

#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"
#include "tests/ui/support/ruler_rig.h"
#include "ui/ruler/input/block_drag.h"
#include "ui/ruler/ruler_scene.h"

using namespace tileplan;
using namespace tileplan::ui;
using test::KernelBuilder;
using test::RulerRig;

namespace {

/// UB: a, b and tiny are free. L1: q is pinned at 0 and k at 100 KiB, and v is free.
KernelBuilder usual() {
    KernelBuilder builder;
    builder.add("a", "UB", 64 * kKiB).add("b", "UB", 16 * kKiB).stages(2).add("tiny", "UB", 32);
    builder.add("q", "L1", 64 * kKiB).pin(0).add("k", "L1", 50 * kKiB).pin(100 * kKiB).add("v", "L1", 64 * kKiB);
    return builder;
}

/// Counts the events of one kind that an object gets.
class EventCounter : public QObject {
public:
    EventCounter(QObject* watched, QEvent::Type type) : type_(type) { watched->installEventFilter(this); }
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        count += event->type() == type_ ? 1 : 0;
        return false;
    }

    int count = 0;

private:
    QEvent::Type type_;
};

/// The tip when `name` is held by its start and brought to `offset`.
QString tipAt(RulerRig& rig, std::string_view name, Bytes offset) {
    const RulerState& state = rig.view.state();
    const Hit hit = rig.view.scene().hitAt(rig.centre(name));
    const Axis axis = rig.view.scene().rulerFor(hit.pool)->layout.axis;
    BlockDrag drag(state, hit, hit.range.begin);
    drag.aim(axis, axis.x(offset), true, state.outcome);
    RulerState after = state;
    after.plan = applyChanges(rig.kernel(), state.plan, drag.changes());
    after.outcome = solve(rig.kernel(), after.plan);
    return drag.picture(after).tip.join(u'\n').simplified();
}

}  // namespace

class RulerViewTest : public QObject {
    Q_OBJECT

private slots:
    void aDragKeepsItsGripAndRepacksOnTheWay() {
        RulerRig rig(usual().share());
        QCOMPARE(rig.offset("v"), 150 * kKiB);
        rig.press(rig.at("L1", 48 * kKiB));
        rig.move(rig.at("L1", (384 + 48) * kKiB));
        QCOMPARE(rig.offset("q"), 384 * kKiB);
        QCOMPARE(rig.offset("v"), 0);
        QVERIFY(rig.steps.isEmpty());
        rig.release();
        QCOMPARE(rig.steps, QStringList{"Move q"});
        QVERIFY(!rig.view.isDragging());
    }

    void snapping_data() {
        QTest::addColumn<int>("aimedKiB");
        QTest::addColumn<int>("landedKiB");
        QTest::newRow("after a neighbour") << 153 << 150;
        QTest::newRow("before a neighbour") << 33 << 36;
        QTest::newRow("the upper half") << 259 << 256;
        QTest::newRow("the end") << 445 << 448;
        QTest::newRow("below the start") << -30 << 0;
    }

    void snapping() {
        QFETCH(int, aimedKiB);
        QFETCH(int, landedKiB);
        RulerRig rig(usual().share());
        rig.press(rig.at("L1", 32 * kKiB));
        rig.move(rig.at("L1", 300 * kKiB));
        rig.move(rig.at("L1", (32 + aimedKiB) * kKiB));
        QCOMPARE(rig.offset("q"), landedKiB * kKiB);
    }

    void aModifierInvertsSnappingButKeepsTheAlignment() {
        RulerRig rig(usual().share());
        rig.press(rig.at("L1", 32 * kKiB));
        rig.move(rig.at("L1", 291 * kKiB), Qt::AltModifier);
        QVERIFY(std::abs(rig.offset("q") - 259 * kKiB) <= kKiB);
        QCOMPARE(rig.offset("q") % 512, 0);
        rig.view.setOptions({.snap = false});
        rig.move(rig.at("L1", 291 * kKiB), Qt::ControlModifier);
        QCOMPARE(rig.offset("q"), 256 * kKiB);
    }

    void theTipSaysWhatADropWouldDo() {
        RulerRig rig(usual().share());
        QCOMPARE(tipAt(rig, "q", 256 * kKiB), "q → 0x40000 · at the start of the upper half · fits");
        QCOMPARE(tipAt(rig, "q", 64 * kKiB), "q → 0x10000 · q overlaps k by 28 KiB");
        const QString first = tipAt(rig, "b", 128 * kKiB);
        QVERIFY2(first.contains("Declares 2 versions of b") && first.contains("first pin ends reuse in UB"),
                 qPrintable(first));

        RulerRig tight(KernelBuilder().add("p", "L0A", 16 * kKiB).pin(0).add("big", "L0A", 48 * kKiB).share());
        QCOMPARE(tipAt(tight, "p", 8 * kKiB), "p → 0x2000 · but no room for big");
    }

    void everyWayToAbortRestoresThePlan() {
        RulerRig rig(usual().share());
        const Plan before = rig.view.state().plan;
        const std::vector<std::function<void()>> aborts{
            [&] { rig.key(Qt::Key_Escape); },
            [&] { rig.press(rig.at("L1", 0), {}, Qt::RightButton); },
            [&] { rig.view.hide(); },
        };
        for (const auto& abort : aborts) {
            rig.press(rig.centre("q"));
            rig.move(rig.at("L1", 400 * kKiB));
            QVERIFY(rig.view.state().plan != before);
            abort();
            rig.move(rig.at("L1", 300 * kKiB));
            rig.release();
            QVERIFY(rig.view.state().plan == before);
        }
        QCOMPARE(rig.aborts, 3);
        QVERIFY(rig.steps.isEmpty());
    }

    void aDragBackToItsStartIsNoStep() {
        RulerRig rig(usual().share());
        rig.press(rig.centre("k"));
        const QPoint start = rig.centre("k");
        rig.move(start + QPoint(200, 0));
        rig.move(start + QPoint(2, 0));
        rig.release();
        QCOMPARE(rig.offset("k"), 100 * kKiB);
        QVERIFY(rig.steps.isEmpty());
    }

    void anotherKernelEndsADrag() {
        RulerRig rig(usual().share());
        rig.press(rig.centre("v"));
        rig.move(rig.at("L1", 400 * kKiB));
        rig.load(KernelBuilder().add("only", "SS", 8).share());
        rig.move(QPoint(300, 100));
        rig.release();
        QCOMPARE(rig.aborts, 1);
        QVERIFY(!rig.block("only").pinned);
    }

    void noShortcutFiresUnderADrag() {
        RulerRig rig(usual().share());
        rig.view.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&rig.view));
        int undone = 0;
        connect(new QShortcut(Qt::CTRL | Qt::Key_Z, &rig.view), &QShortcut::activated, this, [&] { ++undone; });
        rig.key(Qt::Key_Z, Qt::ControlModifier);
        rig.press(rig.centre("q"));
        rig.move(rig.at("L1", 400 * kKiB));
        rig.key(Qt::Key_Z, Qt::ControlModifier);
        rig.key(Qt::Key_Right);
        QCOMPARE(undone, 1);
        QVERIFY(rig.steps.isEmpty());
    }

    void anIllegalDropIsKeptAndTheScaleHoldsUntilThen() {
        RulerRig rig(usual().share());
        const QPoint end = rig.at("L1", 512 * kKiB);
        rig.press(rig.centre("q"));
        rig.move(end);
        QCOMPARE(rig.view.state().outcome.verdict, Verdict::Rejected);
        QCOMPARE(rig.at("L1", 512 * kKiB), end);
        rig.release();
        QCOMPARE(rig.visibleEnd("L1"), rig.block("q").range()->end);
    }

    void parkedAndTinyBuffersCanBeDragged() {
        RulerRig rig(usual().add("wide", "L1", 300 * kKiB).share());
        QCOMPARE(rig.offset("wide"), -1);
        rig.drag(rig.centre("wide"), rig.centre("wide") - QPoint(rig.at("L1", 64 * kKiB).x() - rig.at("L1", 0).x(), 0));
        QCOMPARE(rig.offset("wide"), 150 * kKiB);

        const Label& callout = rig.view.scene().rulerFor(rig.pool("UB"))->layout.labels.front();
        QCOMPARE(callout.text, "tiny");
        const QPoint grip = callout.rect.center().toPoint();
        rig.drag(grip, grip + rig.at("UB", 160 * kKiB) - rig.at("UB", rig.offset("tiny")));
        QCOMPARE(rig.offset("tiny"), 160 * kKiB);
    }

    void whatCannotMoveSaysWhy() {
        KernelBuilder builder = usual();
        builder.choice().locked = true;
        RulerRig rig(builder.add("scratch", "UB", 32 * kKiB).hidden().share());
        const Plan before = rig.view.state().plan;
        rig.drag(rig.centre("v"), rig.centre("v") + QPoint(100, 0));
        rig.drag(rig.centre("scratch"), rig.centre("scratch") + QPoint(100, 0));
        rig.key(Qt::Key_Right);
        QCOMPARE(rig.refusals.size(), 3);
        QVERIFY(rig.refusals[0].contains("v is locked"));
        QVERIFY(rig.refusals[1].contains("compiler's own scratch"));
        QVERIFY(rig.view.state().plan == before);
    }

    void severalAreSelectedAndMovedTogether() {
        RulerRig rig(usual().share());
        rig.click(rig.centre("q"));
        rig.click(rig.centre("v"), Qt::ControlModifier);
        QCOMPARE(rig.selection(), "q v");
        rig.click(rig.centre("q"), Qt::ControlModifier);
        QCOMPARE(rig.selection(), "v");
        rig.click(rig.at("L1", 400 * kKiB));
        QCOMPARE(rig.selection(), "");

        rig.drag(rig.at("L1", 400 * kKiB), rig.centre("k") + QPoint(0, 3));
        QCOMPARE(rig.selection(), "k v");
        rig.drag(rig.centre("k"), QPoint(rig.at("L1", (125 + 296) * kKiB)));
        QCOMPARE(rig.block("v").range()->end, 512 * kKiB);
        QCOMPARE(rig.offset("v") - rig.offset("k"), 50 * kKiB);
        QCOMPARE(rig.steps, QStringList{"Move 2 buffers"});
    }

    void everyBlockOfAPileCanBeReached() {
        KernelBuilder builder;
        for (int i = 0; i < kMaxRows + 3; ++i) {
            builder.add("p" + std::to_string(i), "L1", 128 * kKiB).pin(0);
        }
        RulerRig rig(builder.share());
        for (int i = 0; i < kMaxRows; ++i) {
            rig.click(rig.centre("p" + std::to_string(i)));
            QCOMPARE(rig.selection(), QStringLiteral("p%1").arg(i));
        }
        const QPoint pile = rig.view.scene().rulers()[0].layout.labels[0].rect.center().toPoint();
        for (const int i : {0, 1, 2, 0}) {
            rig.click(pile);
            QCOMPARE(rig.selection(), QStringLiteral("p%1").arg(kMaxRows + i));
        }
        rig.drag(pile, QPoint(rig.at("L1", 320 * kKiB).x(), pile.y()));
        QCOMPARE(rig.offset("p" + std::to_string(kMaxRows)), 256 * kKiB);
    }

    void theWheelZoomsAtThePointerDownToSingleBlocks() {
        RulerRig rig(usual().share());
        const Bytes address = rig.offset("b");
        const QPoint pointer = rig.at("UB", address);
        rig.wheel(pointer, 3);
        QVERIFY(std::abs(rig.at("UB", address).x() - pointer.x()) <= 2);
        QCOMPARE(rig.visibleEnd("L1"), 512 * kKiB);
        rig.wheel(pointer, 40);
        QCOMPARE(rig.view.visibleRange(rig.pool("UB")).size(), 256);
        rig.wheel(pointer, -60);
        QCOMPARE(rig.view.visibleRange(rig.pool("UB")), (ByteRange{0, 248 * kKiB}));

        QNativeGestureEvent pinch(Qt::ZoomNativeGesture, QPointingDevice::primaryPointingDevice(), 2, pointer, pointer,
                                  pointer, 1.0, {});
        QApplication::sendEvent(rig.view.viewport(), &pinch);
        QCOMPARE(rig.view.visibleRange(rig.pool("UB")).size(), 124 * kKiB);
    }

    void theWheelScrollsWhereItCannotZoom() {
        RulerRig rig(usual().share(), {760, 120});
        rig.wheel(rig.at("UB", 0), -1);
        QVERIFY(rig.view.verticalScrollBar()->value() > 0);
    }

    void aZoomedRulerPans() {
        RulerRig rig(usual().share());
        const PoolId l1 = rig.pool("L1");
        rig.wheel(rig.at("L1", 0), 5);
        const QPoint scale = rig.view.scene().rulerFor(l1)->layout.scale.center().toPoint();
        rig.drag(scale, scale - QPoint(200, 0));
        const Bytes dragged = rig.view.visibleRange(l1).begin;
        QVERIFY(dragged > 0);
        rig.key(Qt::Key_D);
        QVERIFY(rig.view.visibleRange(l1).begin > dragged);

        const QRectF overview = rig.view.scene().rulerFor(l1)->layout.overview;
        rig.click(QPointF(overview.right() - 2, overview.center().y()).toPoint());
        QCOMPARE(rig.visibleEnd("L1"), 512 * kKiB);
        rig.click(rig.view.scene().rulerFor(l1)->layout.resetButton.center().toPoint());
        QCOMPARE(rig.view.visibleRange(l1).begin, 0);
    }

    void aDragScrollsAtTheEdge() {
        RulerRig rig(usual().share());
        rig.wheel(rig.at("L1", 0), 4);
        const Bytes sight = rig.visibleEnd("L1");
        rig.press(rig.centre("q"));
        rig.move(QPoint(758, rig.centre("q").y()));
        QTRY_VERIFY(rig.offset("q") > sight);
    }

    void aProblemIsZoomedToAndPickedByItsNote() {
        RulerRig rig(usual().add("late", "L1", 8 * kKiB).pin(63 * kKiB).share());
        rig.view.zoomToProblem(0);
        const ByteRange sight = rig.view.visibleRange(rig.pool("L1"));
        QVERIFY(sight.begin < 63 * kKiB && sight.end > 64 * kKiB && sight.size() < 8 * kKiB);
        rig.click(rig.view.scene().rulerFor(rig.pool("L1"))->layout.labels.back().rect.center().toPoint());
        QCOMPARE(rig.view.state().problem, 0);
    }

    void aZoomWidensToHoldAPinThatAFixMoves() {
        RulerRig rig(usual().add("late", "L1", 8 * kKiB).pin(63 * kKiB).share());
        rig.view.zoomToProblem(0);
        rig.setPlan(
            applyChanges(rig.kernel(), rig.view.state().plan, {{Change::Kind::Pin, rig.id("late"), 300 * kKiB}}));
        QCOMPARE(rig.visibleEnd("L1"), 308 * kKiB);
        QVERIFY(!rig.view.blockRect(rig.id("q")).isNull());
    }

    void theWholeJobByKeyboard() {
        RulerRig rig(usual().share());
        rig.key(Qt::Key_Down);
        QCOMPARE(rig.selection(), "a");
        rig.key(Qt::Key_PageDown);
        rig.key(Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(rig.selection(), "q k");
        rig.key(Qt::Key_Up, Qt::ShiftModifier);
        QCOMPARE(rig.selection(), "q");
        rig.key(Qt::Key_Left);
        QCOMPARE(rig.refusals.size(), 1);
        rig.key(Qt::Key_Right);
        rig.key(Qt::Key_Right, Qt::ShiftModifier);
        QCOMPARE(rig.offset("q"), 17 * 512);
        rig.key(Qt::Key_Right, Qt::ControlModifier);
        QCOMPARE(rig.offset("q"), 36 * kKiB);
        rig.key(Qt::Key_A, Qt::ControlModifier);
        QCOMPARE(rig.selection(), "k v q");

        rig.key(Qt::Key_Home);
        rig.key(Qt::Key_Down);
        rig.key(Qt::Key_Down);
        rig.key(Qt::Key_F);
        QVERIFY(rig.view.blockRect(rig.id("tiny")).width() > 60);
        rig.key(Qt::Key_Home);
        QVERIFY(!rig.view.blockRect(rig.id("a")).isNull());
        rig.key(Qt::Key_0);
        QCOMPARE(rig.visibleEnd("UB"), 248 * kKiB);

        StorageId edited = kNoStorage;
        connect(&rig.view, &RulerView::offsetEditRequested, this, [&](StorageId id) { edited = id; });
        rig.key(Qt::Key_Return);
        QCOMPARE(edited, rig.id("a"));
        rig.key(Qt::Key_Escape);
        QCOMPARE(rig.selection(), "");
    }

    void aNudgeMendsAMisalignedPin() {
        for (const auto& [key, offset] : {std::pair(Qt::Key_Left, 512), std::pair(Qt::Key_Right, 1024)}) {
            RulerRig rig(KernelBuilder().add("a", "L1", 512).pin(600).share());
            rig.key(Qt::Key_Down);
            rig.key(key);
            QCOMPARE(rig.offset("a"), offset);
        }
    }

    void aMenuIsAskedForWithItsBufferSelected() {
        RulerRig rig(usual().share());
        std::vector<std::pair<PoolId, StorageId>> asked;
        connect(&rig.view, &RulerView::menuRequested, this,
                [&](const QPoint&, PoolId pool, StorageId storage) { asked.emplace_back(pool, storage); });
        for (const QPoint point : {rig.centre("k"), rig.at("UB", 200 * kKiB)}) {
            QContextMenuEvent event(QContextMenuEvent::Mouse, point, point);
            QApplication::sendEvent(rig.view.viewport(), &event);
        }
        QCOMPARE(asked, (decltype(asked){{rig.pool("L1"), rig.id("k")}, {rig.pool("UB"), kNoStorage}}));
        QCOMPARE(rig.selection(), "k");
    }

    void aNewBufferIsDroppedOnAnEmptyPool() {
        RulerRig rig(KernelBuilder().share());
        rig.view.setOptions({.emptyPools = true});
        QString dropped;
        connect(&rig.view, &RulerView::bufferDropped, this, [&](const QByteArray& payload, PoolId pool, Bytes offset) {
            dropped = QStringLiteral("%1 %2 %3").arg(payload, rig.kernel().pools[pool].name.c_str()).arg(offset);
        });
        QMimeData data;
        data.setData(kNewBufferMimeType, "tile");
        const QPoint point = rig.at("L0B", 32 * kKiB) + QPoint(1, 0);
        QDragEnterEvent enter(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(rig.view.viewport(), &enter);
        QDropEvent drop(point, Qt::CopyAction, &data, Qt::LeftButton, {});
        QApplication::sendEvent(rig.view.viewport(), &drop);
        QCOMPARE(dropped, "tile L0B 32768");
    }

    void displacedBlocksGlideAndThenAllIsStill() {
        RulerRig rig(usual().share());
        rig.drag(rig.centre("q"), rig.at("L1", 400 * kKiB));
        const QImage gliding = rig.view.grab().toImage();
        QTRY_VERIFY(rig.view.grab().toImage() != gliding);
        QTest::qWait(400);
        const EventCounter timers(qApp, QEvent::Timer);
        const EventCounter paints(rig.view.viewport(), QEvent::Paint);
        QTest::qWait(100);
        QCOMPARE(timers.count + paints.count, 0);
    }

    void blocksHaveAccessibleNames() {
        RulerRig rig(usual().share());
        rig.click(rig.centre("k"));
        QAccessibleInterface* rulers = QAccessible::queryAccessibleInterface(&rig.view);
        QCOMPARE(rulers->childCount(), 6);
        const QPoint point = rig.view.viewport()->mapToGlobal(rig.centre("k"));
        QAccessibleInterface* block = rulers->childAt(point.x(), point.y());
        QCOMPARE(block->text(QAccessible::Name), "k: pinned, in L1, [0x19000, 0x25800), 50 KiB");
        QVERIFY(block->state().selected && block->rect().contains(point));
        rig.load(KernelBuilder().share());
        QVERIFY(!block->isValid());
    }
};

TILEPLAN_SUITE(RulerViewTest)
#include "ruler_view_test.moc"
