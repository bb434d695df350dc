#include <QTest>
#include <random>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/kernel/trace.h"
#include "planner_core/repair/fit.h"
#include "planner_core/repair/waits.h"
#include "tests/support/command.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

namespace tileplan::test {
namespace {

/// Allocates so many KiB, loads the buffer and stores it, with the wait between the two.
std::string passThrough(const std::string& name, int size) {
    return fmt::format(
        "{0} = ub({1}, 256)\nT.copy(G[0, 0], {0})\nT.set_flag('mte2', 'mte3', 0)\nT.wait_flag('mte2', 'mte3', 0)\n"
        "T.copy({0}, G[0, 0])\n",
        name, size);
}

const std::string kLoadsWaitForStores = "T.set_flag('mte3', 'mte2', 0)\nT.wait_flag('mte3', 'mte2', 0)\n";

struct Repaired {
    explicit Repaired(const std::string& body, bool planning = false)
        : kernel(readNpu(body, {.planning = planning, .waitsByHand = true})), plan(kernel->sourcePlan) {}

    StorageId id(std::string_view name) const { return kernel->findStorage(name); }
    Outcome outcomeOf(const std::vector<Change>& changes) const {
        return solve(*kernel, applyChanges(*kernel, plan, changes));
    }

    /// The verdict after a fit, and its new sharings; those with a wait have a "!".
    std::string fitted() const {
        const FitResult result = fit(*kernel, plan);
        std::string text(verdictName(outcomeOf(result.changes).verdict));
        for (const NewSharing& sharing : result.sharings) {
            text += fmt::format(" {}+{}{}", kernel->storages[sharing.first].name, kernel->storages[sharing.second].name,
                                sharing.needsWait ? "!" : "");
        }
        return text;
    }

    std::vector<Fix> fixesOf(Code code) const {
        const Outcome outcome = solve(*kernel, plan);
        const auto problem = std::ranges::find(outcome.diagnostics, code, &Diagnostic::code);
        return findFixes(*kernel, plan, outcome).at(problem - outcome.diagnostics.begin());
    }

    std::shared_ptr<const Kernel> kernel;
    Plan plan;
};

std::string titlesOf(const std::vector<Fix>& fixes) {
    std::vector<std::string> titles(fixes.size());
    std::ranges::transform(fixes, titles.begin(), &Fix::title);
    return join(titles, " | ");
}

}  // namespace

class SafeFitTest : public QObject {
    Q_OBJECT

private slots:
    void addsTheWaitThatSharingNeeds() {
        const Repaired it(passThrough("a", 128) + passThrough("b", 128));
        const FitResult result = fit(*it.kernel, it.plan);
        QCOMPARE(result.summary,
                 "The kernel fits with 2 new pins and waits for 1 pair of buffers; no plan needs fewer.");
        QCOMPARE(result.changes.back(), waitBetween(0, 1));
        QCOMPARE(result.sharings, (std::vector<NewSharing>{{0, 1, {0, 128 * kKiB}, true}}));
        QCOMPARE(it.outcomeOf(result.changes).verdict, Verdict::Accepted);
    }

    void prefersSharingThatIsOrdered() {
        QCOMPARE(Repaired(passThrough("a", 80) + passThrough("b", 100) + kLoadsWaitForStores + passThrough("c", 60))
                     .fitted()
                     .find('!'),
                 std::string::npos);
    }

    void needsWaitsForFewPairs() {
        const Repaired it(passThrough("a", 20) + passThrough("b", 90) + passThrough("c", 20) + passThrough("d", 90) +
                          passThrough("e", 20));
        QCOMPARE(it.fitted(), "accepted b+d!");
    }

    void movesARacingPinIfThereIsRoom() {
        const std::string pins = "T.annotate_address({a: 0, b: 0})";
        QCOMPARE(Repaired(passThrough("a", 64) + passThrough("b", 64) + pins).fitted(), "accepted");
        QCOMPARE(Repaired(passThrough("a", 128) + passThrough("b", 128) + pins).fitted(), "accepted a+b!");
    }

    void addsAWaitWhereThePlannerReusesBytes() {
        QCOMPARE(Repaired(passThrough("a", 128) + passThrough("b", 128), true).fitted(), "accepted a+b!");
    }

    void takesTheAuthorsWordForSharing() {
        Repaired it(passThrough("a", 128) + passThrough("b", 128));
        it.plan.setTie(Tie::Kind::Share, 0, 1);
        QCOMPARE(it.fitted(), "accepted a+b");
    }

    void keepsApartWhatIsTiedSo() {
        Repaired it(passThrough("a", 128) + kLoadsWaitForStores + passThrough("b", 128));
        QCOMPARE(it.fitted(), "accepted a+b");
        it.plan.setTie(Tie::Kind::Apart, 0, 1);
        QCOMPARE(fit(*it.kernel, it.plan).status, FitResult::Status::Impossible);
    }

    void fixesARaceByAWaitOrAMove() {
        const Repaired it(passThrough("a", 64) + passThrough("b", 64) + "T.annotate_address({a: 0, b: 0})");
        const std::vector<Fix> fixes = it.fixesOf(Code::UnsynchronisedReuse);
        QCOMPARE(titlesOf(fixes), "Add the waits between a and b | Move a to 0x10000 | Move b to 0x10000 | Free b");
        for (const Fix& fix : fixes) {
            QCOMPARE(it.outcomeOf(fix.changes).verdict, Verdict::Accepted);
        }
    }

    void fixesAMissingWait() {
        const Repaired it("a = ub(8, 256)\nT.copy(G[0, 0], a)\nT.copy(a, G[0, 0])");
        const std::vector<Fix> fixes = it.fixesOf(Code::MissingWait);
        QCOMPARE(titlesOf(fixes), "Add a flag from MTE2 to MTE3 before line 13");
        QCOMPARE(fixes.front().changes, std::vector{waitBetween(0, 0)});
    }

    void movesANameThatStartsWithinAnother() {
        Repaired it(
            "wall = ub(4, 256)\nwhole = ub(8, 256)\nhalf = ub(4, 256)\n"
            "T.annotate_address({wall: 0, whole: 2048, half: 6144})\n"
            "T.copy(G[0, 0], wall)\nT.barrier_all()\nT.copy(G[0, 0], whole)\nT.barrier_all()\n"
            "T.copy(half, G[0, 0])\nT.copy(wall, G[8, 0])");
        it.plan.choices.at(it.id("wall")).locked = true;
        const std::vector<Change> both{{Change::Kind::Pin, it.id("whole"), 4096},
                                       {Change::Kind::Pin, it.id("half"), 8192}};
        QCOMPARE(fit(*it.kernel, it.plan).changes, both);
        QCOMPARE(it.fixesOf(Code::LiveOverlap).at(0).changes, both);
    }

    void bringsADeclaredAliasTogether() {
        Repaired it("a = ub(128, 256)\nb = ub(256, 128)\nT.copy(G[0, 0], a)\nT.barrier_all()\nT.copy(b, G[0, 0])");
        it.plan.setTie(Tie::Kind::Alias, 0, 1);
        QCOMPARE(it.fitted(), "accepted a+b");
    }

    void leavesNoOperandsOnEachOther() {
        const Repaired it(
            "a = ub(2, 48, 256)\nb = ub(2, 48, 256)\nc = ub(48, 256)\n"
            "T.annotate_address({a: 0, b: 65536, c: 163840})\n"
            "T.copy(G[0, 0], a[I[0], :, :])\nT.copy(G[0, 0], b[I[1], :, :])\nT.barrier_all()\n"
            "T.tile.add(c, a[I[0], :, :], b[I[1], :, :])");
        const FitResult result = fit(*it.kernel, it.plan);
        QCOMPARE(result.status, FitResult::Status::Impossible);
        QVERIFY(contains(result.reasons.back(), "a (96 KiB), b (96 KiB) and c (48 KiB). That is 240 KiB of 192 KiB."));
    }

    void refusesAWaitInAnotherFile() {
        const Repaired it(passThrough("a", 128) + passThrough("b", 128));
        auto trace = std::make_shared<Trace>(*it.kernel->trace);
        trace->steps.at(2).where.file = "loads.py";
        auto kernel = std::make_shared<Kernel>(*it.kernel);
        kernel->trace = trace;
        const FitResult result = fit(*kernel, it.plan);
        QCOMPARE(result.status, FitResult::Status::Impossible);
        QVERIFY(result.changes.empty());
        QVERIFY2(contains(result.reasons.back(), "a and b on the same bytes") &&
                     contains(result.reasons.back(), "a flag from MTE3 to MTE2") &&
                     contains(result.reasons.back(), "line 17 is in loads.py"),
                 result.reasons.back().c_str());
    }

    void fitsWhatOnlyThePlannersReuseMakesRoomFor() {
        const std::string body =
            "t0 = ub(32, 256)\nt1 = ub(32, 256)\nt2 = ub(32, 256)\nt4 = ub(32, 256)\nt7 = ub(32, 256)\n"
            "p5 = ub(32, 256)\np6 = ub(32, 256)\nr3 = ub(32, 1)\nT.annotate_address({t0: 190000})\n"
            "T.copy(G[0, 0], t0)\nT.tile.add(t1, t0, t0)\nT.reduce_sum(t1, r3, dim=-1)\nT.tile.broadcast(t2, r3)\n"
            "T.tile.sin(t4, t2)\nfor k in T.Pipelined(4, num_stages=3):\n    T.copy(G[k * 32, 0], p5)\n"
            "    T.tile.exp(p6, p5)\n    T.copy(p6, G[k * 32, 0])\nT.tile.exp(t7, t1)\nT.copy(t7, G[0, 0])";
        const auto kernel = readNpu(body, {.planning = true});
        const FitResult result = fit(*kernel, kernel->sourcePlan);
        QVERIFY(FitResult::hasPlan(result.status));
        QCOMPARE(solve(*kernel, applyChanges(*kernel, kernel->sourcePlan, result.changes)).verdict, Verdict::Accepted);
    }

    void proposesNoNewRace() {
        int withWaits = 0;
        for (std::uint32_t seed = 0; seed < 30; ++seed) {
            std::mt19937 random(seed);
            std::string body;
            for (const std::string name : {"a", "b", "c", "d"}) {
                body += passThrough(name, 24 + 16 * static_cast<int>(random() % 6));
                body += random() % 3 == 0 ? kLoadsWaitForStores : "";
                body += random() % 2 == 0 ? fmt::format("T.annotate_address({{{}: {}}})\n", name, random() % 5 * 32768)
                                          : "";
            }
            const Repaired it(body, seed % 3 == 0);
            const FitResult result = fit(*it.kernel, it.plan);
            QVERIFY2(it.outcomeOf(result.changes).verdict == Verdict::Accepted, body.c_str());
            withWaits += std::ranges::any_of(result.sharings, &NewSharing::needsWait) ? 1 : 0;
            const Outcome before = it.outcomeOf({});
            for (const std::vector<Fix>& fixes : findFixes(*it.kernel, it.plan, before)) {
                for (const Fix& fix : fixes) {
                    QVERIFY2(std::ranges::includes(racesIn(before), racesIn(it.outcomeOf(fix.changes))), body.c_str());
                }
            }
        }
        QVERIFY(withWaits > 3 && withWaits < 27);
    }
};

}  // namespace tileplan::test

TILEPLAN_SUITE(tileplan::test::SafeFitTest)
#include "safe_fit_test.moc"
