#include <QTest>

#include "planner_core/placement/arrange.h"
#include "planner_core/placement/edits.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::KernelBuilder;
using Kind = Change::Kind;

namespace {

/// a [0, 64) and b [64, 96) are free; c [256, 384) and d [512, 544) are pinned, in a UB of 1 KiB.
Kernel fourBuffers() {
    return KernelBuilder()
        .capacity("UB", 1024)
        .add("a", "UB", 64)
        .add("b", "UB", 32)
        .add("c", "UB", 128)
        .pin(256)
        .add("d", "UB", 32)
        .pin(512)
        .kernel();
}

template <typename Command>
std::vector<Bytes> offsetsAfter(const Kernel& kernel, const Command& command) {
    const Outcome before = solve(kernel, kernel.sourcePlan);
    const Plan plan = applyChanges(kernel, kernel.sourcePlan, command(Situation{kernel, kernel.sourcePlan, before}));
    std::vector<Bytes> offsets;
    for (const Block& block : solve(kernel, plan).blocks) {
        offsets.push_back(block.offset.value_or(-1));
    }
    return offsets;
}

using Offsets = std::vector<Bytes>;

}  // namespace

class EditingTest : public QObject {
    Q_OBJECT

private slots:
    void aPinDeclaresTheCountThatIsDrawn() {
        const Kernel kernel = KernelBuilder()
                                  .add("roomy", "L0A", 1024)
                                  .stages(3)
                                  .add("tight", "L0B", 30 * kKiB)
                                  .stages(3)
                                  .inOneLoop()
                                  .kernel();
        const Plan plan =
            applyChanges(kernel, kernel.sourcePlan, {{Kind::Pin, 0, 0}, {Kind::Pin, 1, 0}, {Kind::Free, 0}});
        QCOMPARE(plan.choices[0].versions, 3);
        QCOMPARE(plan.choices[0].offset, std::nullopt);
        QCOMPARE(plan.choices[1].versions, 2);
    }

    void followersMoveWithTheirLeader() {
        KernelBuilder builder;
        builder.add("a", "UB", 32).pin(32).storage().address.followers = {{1, 2}};
        const Kernel kernel = builder.add("b", "UB", 32).pin(64).kernel();
        QCOMPARE(applyChanges(kernel, kernel.sourcePlan, {{Kind::Pin, 0, 128}}).choices[1].offset, 256);
    }

    void scratchCannotBePinned() {
        const Kernel kernel = KernelBuilder().add("scratch", "UB", 32).hidden().kernel();
        QVERIFY_THROWS_EXCEPTION(InputError, applyChanges(kernel, kernel.sourcePlan, {{Kind::Pin, 0, 0}}));
    }

    void editsOutliveTheKernelByName() {
        const Kernel first = fourBuffers();
        const Plan plan = applyChanges(first, first.sourcePlan, {{Kind::Pin, 0, 768}, {Kind::Free, 3}});
        const Edits edits = editsFor(first, {}, plan);
        QCOMPARE(edits.size(), 2U);
        QVERIFY(planWith(first, edits) == plan);

        const Kernel second = KernelBuilder().add("c", "UB", 128).pin(128).add("a", "UB", 64).kernel();
        const Plan moved = planWith(second, edits);
        QCOMPARE(moved.choices[0].offset, 128);
        QCOMPARE(moved.choices[1].offset, 768);
        QVERIFY(staleEdits(second, edits) == std::vector<std::string>{"d"});
        QVERIFY(editsFor(second, edits, second.sourcePlan).contains("d"));
        QVERIFY(editsFor(first, edits, first.sourcePlan).empty());
    }

    void droppingAnEmptyMapIsAnEdit() {
        Kernel kernel = KernelBuilder().add("a", "UB", 32).kernel();
        kernel.sourcePlan.mapUnsound = true;
        const Plan plan = applyChanges(kernel, kernel.sourcePlan, {{Kind::Free, 0}});
        QVERIFY(!planWith(kernel, editsFor(kernel, {}, plan)).mapUnsound);
    }

    void packsAroundOtherPins() {
        QCOMPARE(offsetsAfter(fourBuffers(), [](const Situation& now) { return pack(now, {3, 2}, Direction::Down); }),
                 (Offsets{160, 224, 0, 128}));
        QCOMPARE(offsetsAfter(fourBuffers(), [](const Situation& now) { return pack(now, {0, 1}, Direction::Up); }),
                 (Offsets{928, 992, 256, 512}));
    }

    void swapsNeighboursWithinTheirBytes() {
        QCOMPARE(offsetsAfter(fourBuffers(), [](const Situation& now) { return swapPlaces(now, 0, 1); }),
                 (Offsets{32, 0, 256, 512}));
        QCOMPARE(offsetsAfter(fourBuffers(), [](const Situation& now) { return swapPlaces(now, 1, 3); }),
                 (Offsets{0, 512, 256, 64}));
    }

    void aGroupStopsAtZeroAndLeavesLockedBuffers() {
        Kernel kernel = fourBuffers();
        kernel.sourcePlan.choices[3].locked = true;
        QCOMPARE(offsetsAfter(kernel, [](const Situation& now) { return moveBy(now, {1, 2, 3}, -128); }),
                 (Offsets{32, 0, 192, 512}));
    }

    void findsWhereABufferCanLand() {
        const Kernel kernel = fourBuffers();
        const Outcome outcome = solve(kernel, kernel.sourcePlan);
        const Situation now{kernel, kernel.sourcePlan, outcome};
        QVERIFY(landingZones(now, 2) == (std::vector<ByteRange>{{0, 512}, {544, 1024}}));
        QCOMPARE(nextFreePlace(now, 2, Direction::Up), 384);
        QCOMPARE(nextFreePlace(now, 2, Direction::Down), 128);
        QCOMPARE(nextFreePlace(now, 0, Direction::Down), std::nullopt);
    }
};

TILEPLAN_SUITE(EditingTest)
#include "editing_test.moc"
