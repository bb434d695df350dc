#include <QTest>

#include "planner_core/dialects/tilelang/policy.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::codesOf;
using test::KernelBuilder;

namespace {

Outcome solved(const KernelBuilder& builder) {
    return solve(builder.kernel(), builder.kernel().sourcePlan);
}

bool says(const Outcome& outcome, std::string_view words) {
    return std::ranges::any_of(outcome.diagnostics, [&](const Diagnostic& problem) {
        return (problem.message.text() + " " + problem.cause.text()).find(words) != std::string::npos;
    });
}

}  // namespace

class TilelangPolicyTest : public QObject {
    Q_OBJECT

private slots:
    void anOverlapNamesBothRanges() {
        const Outcome outcome =
            solved(KernelBuilder().add("scores", "UB", 64 * kKiB).pin(0).add("probs", "UB", 32 * kKiB).pin(48 * kKiB));
        QCOMPARE(outcome.diagnostics.at(0).message.text(),
                 "probs [0xC000, 0x14000) overlaps scores [0x0, 0x10000) by 16 KiB");
        QCOMPARE(outcome.diagnostics.at(0).where.line, 11);
    }

    void overlapsPastAHundredAreSummedUp() {
        KernelBuilder builder;
        for (int index = 0; index < 200; ++index) {
            builder.add("b" + std::to_string(index), "UB", 32).pin(0);
        }
        const Outcome outcome = solved(builder);
        QCOMPARE(outcome.diagnostics.size(), 101U);
        QVERIFY(says(outcome, "19,800 more overlapping pairs"));
        QVERIFY(std::ranges::all_of(outcome.blocks, &Block::broken));
    }

    void noRoomGivesItsCause() {
        QVERIFY(says(solved(KernelBuilder()
                                .add("a", "L0C", 32 * kKiB)
                                .pin(64 * kKiB)
                                .add("b", "L0C", 32 * kKiB)
                                .pin(160 * kKiB)
                                .add("c", "L0C", 96 * kKiB)),
                     "192 KiB is free, but the pins cut it into 3 holes of 64 KiB"));
        QVERIFY(says(solved(KernelBuilder().add("a", "UB", 160 * kKiB).pin(0).add("b", "UB", 160 * kKiB)),
                     "ended reuse in UB"));
        QVERIFY(says(solved(KernelBuilder().add("a", "UB", 240 * kKiB).pin(0).add("s", "UB", 16640).hidden()),
                     "the copy on line 11 needs 16,640 B of scratch that the source does not show"));
        QVERIFY(says(solved(KernelBuilder(tilelangDialect(), true).add("a", "UB", 240 * kKiB).pin(0)),
                     "fitted until SIMT code took the top 32 KiB"));
    }

    void aLowerCountCanBreakWhatTheHighestFits() {
        // Holes of 3, 7 and 5 blocks.
        KernelBuilder builder;
        builder.capacity("UB", 17 * 32).add("low", "UB", 32).pin(3 * 32).add("high", "UB", 32).pin(11 * 32);
        const Outcome outcome = solved(builder.add("open", "UB", 2 * 32)
                                           .stages(2)
                                           .add("a", "UB", 5 * 32)
                                           .add("b", "UB", 3 * 32)
                                           .add("c", "UB", 3 * 32));
        QVERIFY(std::ranges::all_of(outcome.blocks, [](const Block& block) { return block.offset.has_value(); }));
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QCOMPARE(codesOf(outcome, Severity::Doubt), "open-version-count");
    }

    void anUnknownSizeNeverRejectsWhatMightFit() {
        KernelBuilder builder;
        builder.capacity("UB", 256).add("wall", "UB", 32).pin(96).add("mystery", "UB", 32);
        builder.storage().footprint.certainty = Certainty::Unknown;
        builder.storage().needs = {"lanes"};
        builder.add("after", "UB", 64);
        const Outcome outcome = solved(builder);
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QVERIFY(says(outcome, "-D lanes=VALUE"));
        QVERIFY(!outcome.blockOf(2)->exact);
        QCOMPARE(codesOf(solved(builder.add("huge", "UB", 160))), "no-room");
    }

    void theOlderCallNeedsNoCountsButEveryBuffer() {
        Kernel kernel = KernelBuilder().add("a", "L1", 512).stages(2).add("b", "L1", 512).kernel();
        kernel.settings = {std::string(tilelang::kL1OffsetsSetting)};
        QCOMPARE(solve(kernel, {{{.offset = 0}, {.offset = 1024}}}).verdict, Verdict::Accepted);
        QCOMPARE(solve(kernel, {{{.offset = 0}, {.offset = 512}}}).verdict, Verdict::Undecided);
        QCOMPARE(codesOf(solve(kernel, {{{.offset = 0}, {.offset = 0}}})), "overlap");
        QCOMPARE(codesOf(solve(kernel, {{{.offset = 0}, {}}})), "missing-offset");
    }

    void theEstimateGoesByFallingSizeWithCommonStorageFirst() {
        const Outcome outcome = solved(KernelBuilder()
                                           .add("small", "UB", 40)
                                           .add("own", "UB", 512)
                                           .on(Residence::EachAiv)
                                           .add("large", "UB", 128));
        QCOMPARE(outcome.blockOf(2)->offset, 0);
        QCOMPARE(outcome.blockOf(0)->offset, 128);
        QCOMPARE(outcome.blockOf(1)->offset, 192);
        QVERIFY(std::ranges::none_of(outcome.blocks, &Block::exact));
    }

    void theEstimateHasTheFullestCountsThatTheBudgetAllows() {
        KernelBuilder builder;
        builder.add("small", "L0A", 8 * kKiB).stages(2).add("large", "L0A", 32 * kKiB).stages(2);
        QCOMPARE(solved(builder).verdict, Verdict::Undecided);
        builder.inOneLoop();
        const Outcome outcome = solved(builder);
        QCOMPARE(outcome.verdict, Verdict::Accepted);
        QCOMPARE(outcome.blockOf(0)->versions, 2);
        QCOMPARE(outcome.blockOf(1)->versions, 1);
        QCOMPARE(codesOf(solved(builder.add("more", "L0A", 32 * kKiB)), Severity::Doubt), "may-not-fit");
        QVERIFY(says(solved(builder.add("huge", "L0A", 96 * kKiB)), "alone is 32 KiB larger than L0A"));
    }
};

TILEPLAN_SUITE(TilelangPolicyTest)
#include "tilelang_policy_test.moc"
