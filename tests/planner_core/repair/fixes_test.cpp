#include "planner_core/repair/fixes.h"

#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/repair/fit.h"
#include "tests/support/brute_force_fit.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

namespace tileplan::test {

class FixesTest : public QObject {
    Q_OBJECT

private slots:
    void offers_data();
    void offers();
    void leaveFewerErrorsAndKeepLocks();
    void shareOnePlanAmongThousandsOfProblems();
    void areCancelled();
};

namespace {

/// The titles of the fixes for the first problem.
QString titlesOf(const Kernel& kernel) {
    const std::vector<Fix> fixes = findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan)).at(0);
    std::vector<std::string> titles(fixes.size());
    std::ranges::transform(fixes, titles.begin(), &Fix::title);
    return QString::fromStdString(join(titles, " | "));
}

Kernel withFinding(const KernelBuilder& builder, std::string_view code, Finding::Holds holds) {
    Kernel kernel = builder.kernel();
    const bool ofStorage = holds == Finding::Holds::WhileOffsetUnsound || holds == Finding::Holds::WhileVersionsUnsound;
    kernel.findings.push_back({{.code = codeNamed(code).value(),
                                .pool = ofStorage ? kernel.storages[0].pool : kNoPool,
                                .storages = std::vector<StorageId>(ofStorage ? 1 : 0)},
                               holds});
    kernel.sourcePlan.mapUnsound = holds == Finding::Holds::WhileMapUnsound;
    return kernel;
}

void addPlacementRows() {
    QTest::newRow("overlap")
        << KernelBuilder().add("a", "UB", 2048).versions(2).pin(0).add("b", "UB", 1024).pin(3072).kernel()
        << "Move b to 0x1000 | Move a to 0x1000 | Free b | Free a";
    QTest::newRow("misaligned") << KernelBuilder().add("a", "L1", 512).pin(800).kernel()
                                << "Move a to 0x400 | Move a to 0x200 | Free a";
    QTest::newRow("over capacity") << KernelBuilder().add("a", "L0A", 16 * kKiB).versions(3).pin(32 * kKiB).kernel()
                                   << "Move a to 0x4000 | Free a | Lower a to 2 versions";
    QTest::newRow("no room")
        << KernelBuilder().add("p", "L0A", 8 * kKiB).pin(24 * kKiB).add("big", "L0A", 40 * kKiB).kernel()
        << "Move p to 0x4000 | Free every pin in L0A";
    QTest::newRow("over by a version")
        << KernelBuilder().add("p", "L0A", 8 * kKiB).pin(0).add("big", "L0A", 20 * kKiB).versions(3).kernel()
        << "Lower big to 2 versions";
    QTest::newRow("only reuse could fit it")
        << KernelBuilder().add("p", "L0A", 32 * kKiB).pin(0).add("big", "L0A", 40 * kKiB).kernel()
        << "Free every pin in L0A";
    QTest::newRow("open count")
        << KernelBuilder().add("p", "L0A", 8 * kKiB).pin(0).add("big", "L0A", 20 * kKiB).stages(3).kernel()
        << "Declare 2 versions for big";

    KernelBuilder locked;
    locked.add("a", "UB", 2048).pin(0).add("b", "UB", 1024).pin(1024).choice().locked = true;
    QTest::newRow("locked") << locked.kernel() << "Move a to 0x800 | Free a";

    KernelBuilder dynamic;
    dynamic.add("a", "UB", 64).pin(0).add("b", "UB", 64).storage().footprint.certainty = Certainty::RunTime;
    QTest::newRow("dynamic size") << dynamic.kernel() << "Free every pin in UB";
}

void addEntryRows() {
    using enum Finding::Holds;
    const auto one = [] { return KernelBuilder().add("a", "UB", 64).stages(2); };
    KernelBuilder uncounted = one().pin(0);
    uncounted.choice().versions.reset();
    QTest::newRow("missing count") << uncounted.kernel()
                                   << "Declare 2 versions for a | Declare 1 version for a | Free a";

    KernelBuilder unowned = one().versions(2);
    unowned.storage().ownership = {};
    QTest::newRow("ignored count") << unowned.kernel() << "Lower a to 1 version";
    QTest::newRow("unhonored count") << unowned.pin(0).kernel() << "Lower a to 1 version | Free a";

    KernelBuilder badOffset = one();
    badOffset.choice().offsetState = EntryState::Invalid;
    QTest::newRow("invalid offset") << withFinding(badOffset, "invalid-offset", WhileOffsetUnsound)
                                    << "Pin a at 0x0 with 2 versions | Free a";

    KernelBuilder twoOffsets = one().pin(64);
    twoOffsets.choice().offsetState = EntryState::Invalid;
    QTest::newRow("two offsets") << withFinding(twoOffsets, "conflicting-annotation", WhileOffsetUnsound)
                                 << "Pin a at 0x40 only | Free a";

    KernelBuilder badCount = one();
    badCount.choice().versionsState = EntryState::Invalid;
    QTest::newRow("invalid count")
        << withFinding(badCount, "invalid-version", WhileVersionsUnsound)
        << "Declare 2 versions for a | Declare 1 version for a | Leave the count of a to the scheduler";

    QTest::newRow("empty map") << withFinding(one(), "empty-map", WhileMapUnsound) << "Remove the empty map";
    QTest::newRow("no scheduler") << withFinding(one().pin(0), "needs-auto-schedule", WhileAnyPin) << "Free every pin";
}

}  // namespace

void FixesTest::offers_data() {
    QTest::addColumn<Kernel>("kernel");
    QTest::addColumn<QString>("titles");
    addPlacementRows();
    addEntryRows();
}

void FixesTest::offers() {
    QFETCH(const Kernel, kernel);
    QTEST(titlesOf(kernel), "titles");
}

void FixesTest::leaveFewerErrorsAndKeepLocks() {
    int tried = 0;
    for (int seed = 0; seed < 600; ++seed) {
        const Kernel kernel = randomPool(seed, {seed % 2 == 0, seed % 3 == 0, seed % 5 < 2, seed % 7 < 2, 8});
        const Outcome before = solve(kernel, kernel.sourcePlan);
        const std::vector<std::vector<Fix>> fixes = findFixes(kernel, kernel.sourcePlan, before);
        const bool mendable = fit(kernel, kernel.sourcePlan).status == FitResult::Status::Least;
        QCOMPARE(fixes.size(), before.diagnostics.size());
        for (std::size_t index = 0; index < fixes.size(); ++index) {
            const Diagnostic& problem = before.diagnostics[index];
            const std::string story =
                fmt::format("seed {}: {}: {}", seed, describePool(kernel), problem.message.text());
            QVERIFY2(!mendable || !fixes[index].empty(), story.c_str());
            for (const Fix& fix : fixes[index]) {
                const Outcome after = solve(kernel, applyChanges(kernel, kernel.sourcePlan, fix.changes));
                QVERIFY2(!fix.title.empty() && after.count(problem.severity) < before.count(problem.severity) &&
                             after.count(Severity::Error) <= before.count(Severity::Error),
                         story.c_str());
                // Where the pool can be fixed, no error is merely traded for a doubt.
                QVERIFY2(!mendable || after.count(Severity::Doubt) <= before.count(Severity::Doubt), story.c_str());
                for (std::size_t at = 0; at < before.blocks.size(); ++at) {
                    const Block& block = before.blocks[at];
                    const bool whole = std::ranges::none_of(before.blocks, [&](const Block& other) {
                        return other.storage == block.storage && !other.offset;
                    });
                    QVERIFY2(!kernel.sourcePlan.choices[block.storage].locked || !whole ||
                                 after.blocks[at].offset == block.offset,
                             story.c_str());
                }
                ++tried;
            }
        }
    }
    QVERIFY(tried > 1000);
}

void FixesTest::shareOnePlanAmongThousandsOfProblems() {
    KernelBuilder builder;
    for (int index = 0; index < 1500; ++index) {
        builder.add("b" + std::to_string(index), "UB", 64).pin(index * 128 + 8);
    }
    const Kernel& kernel = builder.kernel();
    const std::vector<std::vector<Fix>> fixes = findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan));
    QCOMPARE(fixes.front().front().title, "Move b0 to 0x0");
    const auto fixesAll = [](const std::vector<Fix>& some) {
        return !some.empty() && some.front().changes.size() >= 1500;
    };
    QCOMPARE(std::ranges::count_if(fixes, fixesAll), 3);
    const Fix& shared = std::ranges::find_if(fixes, fixesAll)->front();
    QCOMPARE(solve(kernel, applyChanges(kernel, kernel.sourcePlan, shared.changes)).verdict, Verdict::Accepted);
}

void FixesTest::areCancelled() {
    const Kernel kernel = KernelBuilder().add("a", "L1", 512).pin(800).kernel();
    std::stop_source source;
    source.request_stop();
    QVERIFY_THROWS_EXCEPTION(
        Cancelled, findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan), source.get_token()));
}

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::FixesTest)
#include "fixes_test.moc"
