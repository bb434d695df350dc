#include "planner_core/hardware/banks.h"

#include <QTest>
#include <set>

#include "planner_core/analysis/bank_hints.h"
#include "planner_core/base/text.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

std::string conflicts(std::string_view target, const std::vector<Bytes>& reads, const std::vector<Bytes>& writes) {
    std::vector<VectorOperand> operands;
    for (const bool written : {false, true}) {
        for (const Bytes address : written ? writes : reads) {
            operands.push_back({address, written});
        }
    }
    std::set<std::string> names;
    for (const BankClash& clash : findBankClashes(target, operands)) {
        names.emplace(conflictName(clash.conflict).id);
    }
    return join({names.begin(), names.end()}, " ");
}

Outcome hinted(const Kernel& kernel, const Plan& plan) {
    Outcome outcome = solve(kernel, plan);
    addBankHints(kernel, outcome);
    return outcome;
}

constexpr std::string_view kAdd =
    "a = ub(16, 256)\nb = ub(16, 256)\nc = ub(16, 256)\n"
    "T.copy(G[0, 0], a)\nT.copy(G[16, 0], b)\nT.tile.add(c, a, b)\nT.copy(c, G[0, 0])\n";

constexpr std::string_view kPingPong =
    "w = T.alloc_L1((16, 16), 'float16')\nping = T.alloc_L1((64, 16), 'float16')\n"
    "pong = T.alloc_L1((64, 16), 'float16')\nacc = T.alloc_L0C((64, 16), 'float32')\nT.copy(G[0, 0], w)\n"
    "for k in T.serial(8):\n"
    "    T.copy(G[k, 0], ping)\n    T.gemm_v0(ping, w, acc)\n    T.copy(G[k, 16], pong)\n    T.gemm_v0(pong, w, acc)\n";

}  // namespace

class BanksTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheVendorsMeasurementsOn2201() {
        QCOMPARE(conflicts(kDav2201, {0, 0x10100}, {0x20000}), "");
        QCOMPARE(conflicts(kDav2201, {0, 0x4000}, {0x10000}), "read-read");
        QCOMPARE(conflicts(kDav2201, {0, 0x10000}, {0x14100}), "read-read");
        QCOMPARE(conflicts(kDav2201, {0, 0x10100}, {0x4000}), "");
        QCOMPARE(conflicts(kDav2201, {0, 0x10100}, {0x4020}), "read-write");
        QCOMPARE(conflicts(kDav2201, {0, 0x10100}, {0x10100}), "");
    }

    void matchesTheVendorsExamplesOn3510() {
        QCOMPARE(conflicts(kDav3510, {0}, {0x4000}), "read-write");
        QCOMPARE(conflicts(kDav3510, {0}, {0x10000}), "read-write");
        QCOMPARE(conflicts(kDav3510, {0}, {0x4100}), "");
        QCOMPARE(conflicts(kDav3510, {0, 0x4000}, {}), "read-read");
        QCOMPARE(conflicts(kDav3510, {}, {0, 0x4100}), "write-write");
        QCOMPARE(conflicts(kDav3510, {0, 0}, {0x4100}), "");
    }

    void twoSourcesAndADestinationAlwaysConflictOn3510() {
        for (Bytes second = 0x4000; second < 0x4200; second += 32) {
            for (Bytes destination = 0x8000; destination < 0x8200; destination += 32) {
                QVERIFY(!conflicts(kDav3510, {0, second}, {destination}).empty());
            }
        }
    }

    void mapsAddressesToBanks() {
        const BankMap old = *banksOf(kDav2201, "UB");
        const BankMap recent = *banksOf(kDav3510, "UB");
        const BankMap l1 = *banksOf(kDav3510, "L1");
        for (Bytes a = 0; a < 192 * kKiB; a += 4128) {
            QCOMPARE(old.groupOf(a), (a >> 5) & 15);
            QCOMPARE(old.bankOf(a), a >> 16);
            QCOMPARE(recent.groupOf(a), (a >> 5) & 7);
            QCOMPARE(recent.bankOf(a), (a >> 8) & 1);
            QCOMPARE(l1.bankOf(2 * a), (2 * a) >> 18);
            QCOMPARE(banksOf(kDav2201, "L0C")->groupOf(a), (a >> 6) & 15);
        }
        QCOMPARE(l1.divisions(), std::vector<Bytes>{262144});
        QVERIFY(recent.divisions().empty());
        QVERIFY(!banksOf(kDav2201, "L0A"));
    }

    void aHintChangesNoVerdictAndItsMoveClearsIt() {
        for (const auto& [body, line] : {std::pair(kAdd, 16), std::pair(kPingPong, 19)}) {
            const auto kernel = test::readNpu(body);
            const Outcome outcome = hinted(*kernel, kernel->sourcePlan);
            QCOMPARE(outcome.verdict, Verdict::Accepted);
            QCOMPARE(outcome.diagnostics.size(), 1U);
            const Diagnostic& hint = outcome.diagnostics.front();
            QCOMPARE(hint.code, Code::BankConflict);
            QCOMPARE(hint.where.line, line);

            const std::vector<Change> move = clearBankHint(*kernel, kernel->sourcePlan, hint);
            QVERIFY(hinted(*kernel, applyChanges(*kernel, kernel->sourcePlan, move)).diagnostics.empty());
        }
    }

    void lockedBuffersAreNotMoved() {
        const auto kernel = test::readNpu(kAdd);
        Plan plan = kernel->sourcePlan;
        for (Choice& choice : plan.choices) {
            choice.locked = true;
        }
        QVERIFY(clearBankHint(*kernel, plan, hinted(*kernel, plan).diagnostics.at(0)).empty());
    }

    void addressesAloneAndEstimatesGiveNoHint() {
        const auto apart = test::readNpu("a = ub(16, 256)\nb = ub(16, 256)\nT.tile.exp(a, a)\nT.tile.exp(b, b)");
        QVERIFY(hinted(*apart, apart->sourcePlan).diagnostics.empty());
        const auto planned = test::readNpu(kAdd, {.planning = true});
        QVERIFY(!hinted(*planned, planned->sourcePlan).diagnostics.empty());
        // These start in one statement, so the planner takes them in any order.
        const auto tied = test::readNpu("a = ub(16, 256)\nb = ub(16, 256)\nT.tile.add(a, a, b)", {.planning = true});
        QVERIFY(hinted(*tied, tied->sourcePlan).diagnostics.empty());
    }

    void hintsAreFew() {
        const auto kernel = test::readNpu(
            "b = [ub(4, 256) for _ in range(12)]\nfor i in range(11):\n    T.tile.add(b[i], b[i], b[i + 1])");
        QCOMPARE(hinted(*kernel, kernel->sourcePlan).count(Severity::Hint), kListedBankHints);
    }
};

TILEPLAN_SUITE(BanksTest)
#include "banks_test.moc"
