#include <QTest>
#include <algorithm>
#include <random>

#include "planner_core/kernel/trace.h"
#include "planner_core/placement/change.h"
#include "planner_core/repair/fit.h"
#include "tests/support/npu_source.h"
#include "tests/support/pipe_simulator.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;

namespace {

bool has(const Outcome& outcome, Code code) {
    return std::ranges::count(outcome.diagnostics, code, &Diagnostic::code) > 0;
}

struct Behaviour {
    bool hangs = false;
    bool dependsOnOrder = false;
};

/// Over several inputs, and many orders for each.
Behaviour behaviourOf(const std::string& source, const Kernel& kernel, const Outcome& outcome, int rows,
                      std::mt19937& random) {
    test::PipeWorld world{.slotBytes = rows * kKiB, .inputs = std::vector<int>(12)};
    for (const Block& block : outcome.blocks) {
        world.offsets[kernel.storages[block.storage].name] = block.offset.value_or(0);
    }
    Behaviour seen;
    for (const int passes : {0, 1, 2, 7}) {
        std::ranges::generate(world.inputs, [&] { return static_cast<int>(random() % 2); });
        world.inputs.front() = passes;
        const auto inTurn = test::simulatePipes(source, world, nullptr);
        for (int order = 0; order < 6; ++order) {
            const auto result = test::simulatePipes(source, world, &random);
            seen.hangs = seen.hangs || !result;
            seen.dependsOnOrder = seen.dependsOnOrder || result != inTurn;
        }
    }
    return seen;
}

}  // namespace

class PipeSimulationTest : public QObject {
    Q_OBJECT

private slots:
    void noAcceptedPlanDependsOnTheOrder() {
        std::mt19937 random(16);
        int trusted = 0;
        int caught = 0;
        for (int round = 0; round < 200; ++round) {
            const std::string source = test::npuSource(test::randomPipeProgram(random, 2), {.waitsByHand = true});
            const auto kernel = test::readNpuSource(source);
            Plan plan = kernel->sourcePlan;
            for (Choice& choice : plan.choices) {
                choice.offset = static_cast<Bytes>(random() % 7) * kKiB;
            }
            const Outcome outcome = solve(*kernel, plan);
            const bool isTrusted = outcome.verdict == Verdict::Accepted && !has(outcome, Code::MissingWait);
            const Behaviour seen = behaviourOf(source, *kernel, outcome, 2, random);
            QVERIFY2(!seen.hangs && !(isTrusted && seen.dependsOnOrder), source.c_str());
            trusted += isTrusted ? 1 : 0;
            caught += seen.dependsOnOrder ? 1 : 0;
        }
        QVERIFY2(trusted > 40 && caught > 40, qPrintable(QString("%1 trusted, %2 caught").arg(trusted).arg(caught)));
    }

    void whatFitWritesNeitherHangsNorRaces() {
        // Two buffers fit side by side, and three do not.
        constexpr int kRows = 40;
        std::mt19937 random(61);
        int written = 0;
        int withWaits = 0;
        for (int round = 0; round < 120; ++round) {
            const std::string source = test::npuSource(test::randomPipeProgram(random, kRows), {.waitsByHand = true});
            const test::OpenKernel before(decodeSource("kernel.py", source));
            const FitResult result = fit(*before.kernel, before.kernel->sourcePlan);
            if (!FitResult::hasPlan(result.status)) {
                continue;
            }
            Plan plan = applyChanges(*before.kernel, before.kernel->sourcePlan, result.changes);
            for (StorageId id = 0; id < std::ssize(before.kernel->storages); ++id) {
                plan.setTie(Tie::Kind::Wait, id, id);
            }
            const PreparedWrite write = before.prepare(plan);
            QVERIFY2(write.obstacles.empty(), source.c_str());
            const std::string& text = write.after.text;
            const auto kernel = test::readNpuSource(text);
            const Outcome outcome = solve(*kernel, kernel->sourcePlan);
            QVERIFY2(outcome.verdict == Verdict::Accepted && !has(outcome, Code::MissingWait), text.c_str());
            const Behaviour seen = behaviourOf(text, *kernel, outcome, kRows, random);
            QVERIFY2(!seen.hangs && !seen.dependsOnOrder, text.c_str());
            written += result.changes.empty() ? 0 : 1;
            withWaits += kernel->trace->waits.size() > before.kernel->trace->waits.size() ? 1 : 0;
        }
        QVERIFY2(written > 10 && withWaits > 20,
                 qPrintable(QString("%1 fitted, %2 with waits").arg(written).arg(withWaits)));
    }
};

TILEPLAN_SUITE(PipeSimulationTest)
#include "pipe_simulation_test.moc"
