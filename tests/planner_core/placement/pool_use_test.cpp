#include "planner_core/placement/pool_use.h"

#include <QTest>

#include "planner_core/formats/buffer_rows.h"
#include "planner_core/placement/standing.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::KernelBuilder;

namespace {

PoolUse useOfL0a(const KernelBuilder& builder) {
    const Kernel& kernel = builder.kernel();
    return useOf(kernel, solve(kernel, kernel.sourcePlan), kernel.findPool("L0A"));
}

}  // namespace

class PoolUseTest : public QObject {
    Q_OBJECT

private slots:
    void whatIsLeftIsNeverTooHopeful() {
        QCOMPARE(formatLeft(useOfL0a(KernelBuilder().add("a", "L0A", 16 * kKiB).pin(8 * kKiB))), "48 KiB left");
        const PoolUse past = useOfL0a(KernelBuilder().add("a", "L0A", 16 * kKiB).pin(56 * kKiB));
        QCOMPARE(formatLeft(past), "8 KiB over");
        QCOMPARE(past.percent(), 113);
        QCOMPARE(formatLeft(useOfL0a(KernelBuilder().add("a", "L0A", 48 * kKiB).pin(0).add("b", "L0A", 32 * kKiB))),
                 "16 KiB over");
        QCOMPARE(formatUsed(useOfL0a(KernelBuilder().add("a", "L0A", 16 * kKiB))), "≈ 16 KiB");
    }

    void anUnknownSizeIsNotCountedAsNothing() {
        KernelBuilder builder;
        builder.add("open", "L0A", 512).storage().footprint = {.certainty = Certainty::Unknown};
        QCOMPARE(formatPercent(useOfL0a(builder)), "?");
        builder.add("a", "L0A", 16 * kKiB).pin(0);
        QCOMPARE(formatUsed(useOfL0a(builder)), "≥ 16 KiB");
        QCOMPARE(formatLeft(useOfL0a(builder)), "≤ 48 KiB left");
    }

    void aRejectionIsNotExplainedByAWarning() {
        const Outcome doubted{.verdict = Verdict::Undecided, .diagnostics = {{.code = Code::MayNotFit}}};
        QCOMPARE(summariseVerdict(doubted.verdict, doubted), "undecided: 1 warning");
        QCOMPARE(summariseVerdict(Verdict::Rejected, doubted), "rejected: no plan fits");
    }

    void aWarningIsNotClean() {
        const auto standing = [](const test::NpuOptions& options) {
            const auto kernel = test::readNpu("a = ub(4, 256)\nT.copy(G[0, 0], a)\nT.copy(a, G[0, 0])\n", options);
            return standingOf(solve(*kernel, kernel->sourcePlan));
        };
        QCOMPARE(standing({}), Standing::Clean);
        QCOMPARE(standing({.waitsByHand = true}), Standing::Warned);
    }
};

TILEPLAN_SUITE(PoolUseTest)
#include "pool_use_test.moc"
