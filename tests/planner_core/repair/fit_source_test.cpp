#include <QTest>

#include "planner_core/formats/plan_file.h"
#include "planner_core/repair/fit.h"
#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/command.h"
#include "tests/support/npu_source.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using namespace tileplan::test;
using Status = FitResult::Status;

namespace {

struct Fitted {
    /// Fits the source with one buffer locked, if `kept` names one.
    Fitted(const char* name, const std::string& text, const std::string& kept = {}) : source(decodeSource(name, text)) {
        const Kernel& kernel = *source.kernel;
        Plan plan = kernel.sourcePlan;
        if (!kept.empty()) {
            plan.choices.at(kernel.findStorage(kept)).locked = true;
        }
        result = fit(kernel, plan);
        write = source.prepare(applyChanges(kernel, plan, result.changes));
    }

    /// The verdict and the layout of the written source.
    std::string written() const {
        const OpenKernel again(write.after);
        return fmt::format("{}{}: {}", join(write.obstacles, " "),
                           verdictName(solve(*again.kernel, again.kernel->sourcePlan).verdict),
                           layoutOf(*again.kernel));
    }

    OpenKernel source;
    FitResult result;
    PreparedWrite write;
};

/// Each fix's flags, for each problem.
std::string fixesOf(const Kernel& kernel) {
    std::vector<std::string> all;
    for (const std::vector<Fix>& fixes : findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan))) {
        std::vector<std::string> flags(fixes.size());
        std::ranges::transform(fixes, flags.begin(),
                               [&](const Fix& fix) { return join(changeArguments(kernel, fix.changes), " "); });
        all.push_back("[" + join(flags, ", ") + "]");
    }
    return join(all, " ");
}

/// With memory planning, and sizes in KiB: c is live throughout, and b comes after a.
std::string planned(int a, int b, int c, const std::string& pins = "pass") {
    return npuSource(fmt::format("a = ub({}, 256)\nb = ub({}, 256)\nc = ub({}, 256)\n{}\nT.copy(G[0, 0], c)\n"
                                 "T.copy(G[0, 0], a)\nT.copy(a, G[0, 0])\nT.barrier_all()\n"
                                 "T.copy(G[0, 0], b)\nT.copy(b, G[0, 0])\n"
                                 "T.copy(c, G[0, 0])",
                                 a, b, c, pins),
                     {.planning = true});
}

const std::string kChain =
    "constexpr int A = 16; constexpr int B = A + 112;"
    "LocalTensor<half> a(TPosition::VECIN, A, 32), b(TPosition::VECIN, B, 32);";

}  // namespace

/// Fixes and the search on what the readers make of real source, through to the written text.
class FitSourceTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (!builtWithClang() && contains(QTest::currentTestFunction(), "AscendC")) {
            QSKIP("this build has no Clang, and does not read Ascend C");
        }
    }

    void aPinOutsideThePoolsIsNoMisplacement() {
        QCOMPARE(fixesOf(*readLaunch("T.annotate_buffer_offsets({X: 0})")), "[]");
        QCOMPARE(fixesOf(*readLaunch("f = T.alloc_fragment(8, 'float32')\nT.annotate_buffer_offsets({f: 1 << 60})")),
                 "[--free f]");
        const auto kernel = readLaunch("T.annotate_buffer_offsets({X: 0})");
        QCOMPARE(fit(*kernel, kernel->sourcePlan).status, Status::Impossible);
    }

    void aPinOutsideThePoolsCanBeWrittenAway() {
        const Fitted fitted("kernel.py",
                            "import tilelang.ascend.language as T\n@T.prim_func\ndef main():\n with T.Kernel(1):\n"
                            "  f = T.alloc_fragment(8, 'float32')\n  a = T.alloc_shared(8, 'float32')\n"
                            "  T.annotate_buffer_versions({a: 1})\n  T.annotate_buffer_offsets({f: 0, a: 64})\n"
                            "  T.copy(f, a)\n");
        QCOMPARE(fitted.written(), "accepted: a UB 64+32");
    }

    void planningSharesBytesWithNoPin() {
        const Fitted fitted("kernel.py", planned(100, 100, 60));
        QCOMPARE(fitted.result.status, Status::Least);
        QCOMPARE(fitted.written(), "accepted: c UB 0+61440, a UB 61440+102400, b UB 61440+102400");
    }

    void planningRoundsPinsThatStay() {
        const Fitted fitted("kernel.py", planned(50, 50, 60, "T.annotate_address({a: 10, b: 70000, c: 80001})"), "b");
        QCOMPARE(fitted.result.movedPins, 1);
        QCOMPARE(fitted.written(), "accepted: c UB 121216+61440, a UB 32+51200, b UB 70016+51200");
    }

    void planningCannotShareWhatIsLiveTogether() {
        const Fitted fitted("kernel.py", planned(100, 10, 100));
        QCOMPARE(fitted.result.status, Status::Impossible);
        QVERIFY(contains(fitted.result.reasons.at(0), "over by 8 KiB"));
    }

    void anAscendCFollowerIsPutBack() {
        const Fitted fitted("kernel.asc", kernelWith(kChain), "b");
        QCOMPARE(fitted.result.movedPins, 1);
        QCOMPARE(fitted.written(), "accepted: a UB 0+64, b UB 128+64");
    }

    void anAscendCLoopMovesAsOne() {
        const Fitted fitted(
            "kernel.asc",
            kernelWith("for (int i = 0; i < 2; ++i) { LocalTensor<half> b(TPosition::A2, 32768 + i * 32768, 8192); }"));
        QCOMPARE(fitted.written(), "accepted: b L0A 16384+16384, b#2 L0A 49152+16384");
    }

    void noFixPartsAnAscendCLoop() {
        const Fitted fitted(
            "kernel.asc",
            kernelWith("for (int i = 0; i < 2; ++i) { LocalTensor<half> b(TPosition::A2, i * 544, 256); }"));
        QCOMPARE(fixesOf(*fitted.source.kernel), "[]");
        QCOMPARE(fitted.result.status, Status::Undecided);
    }

    void anAscendCFollowerSpoilsNoOtherPool() {
        const Fitted fitted(
            "kernel.asc", kernelWith("f<TPosition::VECIN, 196128>(); f<TPosition::A2, 512>();",
                                     "template <TPosition P, int N> void f() { LocalTensor<uint8_t> t(P, 512, N); }"));
        QCOMPARE(fitted.result.status, Status::Unproven);
        QCOMPARE(fitted.written(), "accepted: t UB 0+196128, t#2 L0A 0+512");
    }

    void anAscendCDoubtStaysADoubt() {
        const std::string large = "LocalTensor<uint8_t> t(TPosition::VECIN, 0, 300 * 1024);";
        const Fitted sure("kernel.asc", kernelWith(large));
        QCOMPARE(sure.result.status, Status::Impossible);
        QCOMPARE(sure.result.reasons.size(), 1U);

        const Fitted conditional("kernel.asc", kernelWith("if (n > 0) { " + large + " }"));
        QCOMPARE(conditional.result.status, Status::Undecided);
        const std::string saved = formatPlanFile({.source = "kernel.asc", .lastRead = conditional.source.kernel}, {});
        const auto orphan = parsePlanFile(saved, {}).lastRead;
        QCOMPARE(solve(*orphan, orphan->sourcePlan).verdict, Verdict::Undecided);
    }
};

TILEPLAN_SUITE(FitSourceTest)
#include "fit_source_test.moc"
