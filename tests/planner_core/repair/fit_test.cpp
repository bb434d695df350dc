#include "planner_core/repair/fit.h"

#include <QTest>

#include "planner_core/base/text.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/naive_placer.h"
#include "tests/support/suite.h"

namespace tileplan::test {

using Status = FitResult::Status;

class FitTest : public QObject {
    Q_OBJECT

private slots:
    void leavesAnAcceptedPlanAlone();
    void movesThePinWithTheShorterWay();
    void pinsOneBufferToSteerTheRest();
    void movesAPinIntoAHoleToSaveANewOne();
    void freesEveryPinWhereOnlyThatFits();
    void declaresTheCountOfANewPin();
    void settlesEntries();
    void mendsOnlyThePoolThatIsAsked();
    void tellsByHowMuchAPoolIsOver();
    void tellsWhichLocksCutThePool();
    void tellsWhichLocksCollide();
    void listsTheSmallestReductions();
    void provesNothingAboutUnknownSizes();
    void cannotMendAnInvalidCount();
    void stopsAtItsTimeLimit();
    void reportsProgressAndIsCancelled();
    void copesWithThousandsOfPins();
};

namespace {

FitResult fitOf(const KernelBuilder& builder, const FitOptions& options = {}) {
    return fit(builder.kernel(), builder.kernel().sourcePlan, options);
}

QString flagsOf(const KernelBuilder& builder, const std::vector<Change>& changes) {
    return QString::fromStdString(join(changeArguments(builder.kernel(), changes), " "));
}

Verdict verdictAfter(const KernelBuilder& builder, const std::vector<Change>& changes) {
    return naiveVerdict(builder.kernel(), applyChanges(builder.kernel(), builder.kernel().sourcePlan, changes));
}

QString reasonsOf(const FitResult& result) {
    return QString::fromStdString(join(result.reasons, " "));
}

void lock(KernelBuilder& builder) {
    builder.choice().locked = true;
}

/// Holes of 24 and 32 KiB, in which first fit leaves c out.
KernelBuilder cutPool() {
    KernelBuilder builder;
    lock(builder.add("wall", "L0A", 8 * kKiB).pin(24 * kKiB));
    builder.add("a", "L0A", 16 * kKiB).add("b", "L0A", 16 * kKiB).add("c", "L0A", 24 * kKiB);
    return builder;
}

}  // namespace

void FitTest::leavesAnAcceptedPlanAlone() {
    KernelBuilder builder;
    builder.add("a", "L1", 512).pin(1024).add("b", "L1", 512);
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Least);
    QVERIFY(result.changes.empty());
    QCOMPARE(result.summary, "The kernel fits already.");
}

void FitTest::movesThePinWithTheShorterWay() {
    KernelBuilder builder;
    builder.add("a", "UB", 4096).pin(0).add("b", "UB", 1024).pin(3072);
    const FitResult result = fitOf(builder);
    QCOMPARE(flagsOf(builder, result.changes), "--pin b=4096");
    QCOMPARE(result.summary, "The kernel fits with 1 pin moved or freed; no plan needs fewer.");
}

void FitTest::pinsOneBufferToSteerTheRest() {
    const KernelBuilder builder = cutPool();
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Least);
    QCOMPARE(flagsOf(builder, result.changes), "--versions c=1 --pin c=0");
    QCOMPARE(std::pair(result.movedPins, result.newPins), std::pair(0, 1));
}

void FitTest::movesAPinIntoAHoleToSaveANewOne() {
    // Holes of 9 and 6 KiB. Only with p at 2 KiB is `wide` kept out of the first, while the others all enter it.
    KernelBuilder builder;
    builder.capacity("L0A", 16 * kKiB);
    lock(builder.add("wall", "L0A", kKiB).pin(9 * kKiB));
    builder.add("p", "L0A", 2 * kKiB).pin(9 * kKiB);
    builder.add("wide", "L0A", 6 * kKiB).add("x", "L0A", 2 * kKiB).add("y", "L0A", 5 * kKiB);
    const FitResult result = fitOf(builder);
    QCOMPARE(std::pair(result.movedPins, result.newPins), std::pair(1, 0));
    QCOMPARE(verdictAfter(builder, result.changes), Verdict::Accepted);
}

void FitTest::freesEveryPinWhereOnlyThatFits() {
    KernelBuilder builder;
    builder.add("a", "L0A", 16 * kKiB).pin(0).add("b", "L0A", 32 * kKiB);
    builder.storage().footprint.certainty = Certainty::RunTime;
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Least);
    QCOMPARE(flagsOf(builder, result.changes), "--free a");
}

void FitTest::declaresTheCountOfANewPin() {
    KernelBuilder builder;
    lock(builder.add("wall", "L0A", 8 * kKiB).pin(24 * kKiB));
    builder.add("a", "L0A", 16 * kKiB).add("b", "L0A", 16 * kKiB).add("c", "L0A", 12 * kKiB).stages(2);
    QCOMPARE(flagsOf(builder, fitOf(builder).changes), "--versions c=2 --pin c=0");
}

void FitTest::settlesEntries() {
    KernelBuilder builder;
    builder.add("uncounted", "UB", 64).pin(0).choice().versions.reset();
    builder.add("unused", "UB", 64).pin(64).storage().used = false;
    builder.add("unowned", "UB", 64).versions(2).pin(128).storage().ownership.owned = false;
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Least);
    QCOMPARE(flagsOf(builder, result.changes), "--versions uncounted=1 --free unowned");
    QCOMPARE(verdictAfter(builder, result.changes), Verdict::Accepted);
}

void FitTest::mendsOnlyThePoolThatIsAsked() {
    KernelBuilder builder;
    builder.add("a", "UB", 64).pin(8).add("b", "L1", 512).pin(32);
    const FitResult result = fitOf(builder, {.pool = builder.kernel().findPool("L1")});
    QCOMPARE(result.status, Status::Least);
    QCOMPARE(flagsOf(builder, result.changes), "--pin b=0");
}

void FitTest::tellsByHowMuchAPoolIsOver() {
    KernelBuilder builder;
    builder.add("a", "UB", 200 * kKiB).pin(0).add("mine", "UB", 40 * kKiB).on(Residence::V1);
    builder.add("scratch", "UB", 10 * kKiB).hidden().add("other", "L1", 512).pin(32);
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Impossible);
    QCOMPARE(result.summary, "No placement makes UB fit.");
    QCOMPARE(QString::fromStdString(result.reasons.front()),
             "UB on V1 is over by 2 KiB: its buffers need 250 KiB (10 KiB of it scratch that the source does not "
             "show), and it has 248 KiB.");
    QCOMPARE(flagsOf(builder, result.changes), "--pin other=0");
}

void FitTest::tellsWhichLocksCutThePool() {
    KernelBuilder builder;
    lock(builder.add("wall", "L0A", 8 * kKiB).pin(24 * kKiB));
    builder.add("big", "L0A", 40 * kKiB);
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Impossible);
    QCOMPARE(reasonsOf(result),
             "wall may not move, and cuts the 56 KiB left in L0A into holes of 32 KiB and 24 KiB: none can hold big "
             "(40 KiB).");
}

void FitTest::tellsWhichLocksCollide() {
    KernelBuilder builder;
    lock(builder.add("a", "UB", 64).pin(0));
    lock(builder.add("b", "UB", 64).pin(32));
    QCOMPARE(reasonsOf(fitOf(builder)), "a and b may not move, yet b [0x20, 0x60) overlaps a [0x0, 0x40) by 32 B.");
}

void FitTest::listsTheSmallestReductions() {
    KernelBuilder builder;
    builder.add("big", "L0A", 16 * kKiB).versions(3).pin(0).add("mid", "L0A", 8 * kKiB).versions(2);
    builder.add("tiny", "L0A", 2 * kKiB).versions(2);
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Impossible);
    QCOMPARE(result.reductions.size(), 2U);
    QCOMPARE(result.reductions[0].title, "Lower mid to 1 version");
    QCOMPARE(result.reductions[1].title, "Lower big to 2 versions");
    for (const Fix& reduction : result.reductions) {
        QCOMPARE(verdictAfter(builder, reduction.changes), Verdict::Accepted);
    }

    builder.add("huge", "L0B", 128 * kKiB).pin(0);
    QCOMPARE(fitOf(builder).reductions.at(0).title, "Lower mid to 1 version (fixes L0A only)");
}

void FitTest::provesNothingAboutUnknownSizes() {
    KernelBuilder builder;
    builder.add("a", "UB", 64).pin(0).add("b", "UB", 64).pin(32);
    builder.add("vague", "UB", 64).storage().footprint.certainty = Certainty::Unknown;
    const FitResult result = fitOf(builder);
    QCOMPARE(result.status, Status::Undecided);
    QCOMPARE(flagsOf(builder, result.changes), "--pin b=64");
    QVERIFY(reasonsOf(result).contains("vague"));
}

void FitTest::cannotMendAnInvalidCount() {
    KernelBuilder builder;
    builder.add("a", "UB", 64).choice().versionsState = EntryState::Invalid;
    Kernel kernel = builder.kernel();
    kernel.findings.push_back(
        {{.code = Code::InvalidVersion, .pool = 0, .storages = {0}, .message = "a has 0 versions"},
         Finding::Holds::WhileVersionsUnsound});
    const FitResult result = fit(kernel, kernel.sourcePlan);
    QCOMPARE(result.status, Status::Impossible);
    QCOMPARE(reasonsOf(result), "No placement fixes this: a has 0 versions.");
}

void FitTest::stopsAtItsTimeLimit() {
    const FitResult result = fitOf(cutPool(), {.timeLimit = std::chrono::milliseconds(0)});
    QCOMPARE(result.status, Status::Undecided);
    QCOMPARE(reasonsOf(result), "The time ran out before a plan for L0A was found or ruled out.");
}

void FitTest::reportsProgressAndIsCancelled() {
    const KernelBuilder builder = cutPool();
    std::vector<std::string> lines;
    fitOf(builder, {.progress = [&](const std::string& line) { lines.push_back(line); }});
    QCOMPARE(lines.at(0), "L0A: trying 0 moved pins");

    std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(Cancelled, fit(builder.kernel(), builder.kernel().sourcePlan, {}, source.get_token()));
}

void FitTest::copesWithThousandsOfPins() {
    KernelBuilder builder;
    for (int index = 0; index < 2000; ++index) {
        builder.add("b" + std::to_string(index), "UB", index % 400 == 7 ? 96 : 64).pin(index * 64);
    }
    const FitResult result = fitOf(builder, {.timeLimit = std::chrono::minutes(5)});
    QCOMPARE(result.status, Status::Least);
    QCOMPARE(std::pair(result.movedPins, result.newPins), std::pair(5, 0));
    QCOMPARE(verdictAfter(builder, result.changes), Verdict::Accepted);
}

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::FitTest)
#include "fit_test.moc"
