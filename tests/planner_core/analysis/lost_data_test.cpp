// What may give a wrong result is not accepted, what cannot is, and a repair leaves no doubt that it could remove.

#include <QTest>

#include <fmt/format.h>

#include "planner_core/repair/fit.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/npu_source.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"
#include "tests/support/wrong_kernels.h"

using namespace tileplan;

namespace {

/// "undecided possible-overlap": the verdict, and the code of the gravest problem.
std::string judgementOf(const Kernel& kernel, const std::vector<Change>& changes = {}) {
    const Outcome outcome = solve(kernel, applyChanges(kernel, kernel.sourcePlan, changes));
    const std::string verdict(verdictName(outcome.verdict));
    return outcome.diagnostics.empty() ? verdict
                                       : fmt::format("{} {}", verdict, entryOf(outcome.diagnostics[0].code).name);
}

std::string judgementOfNpu(const std::string& body, const test::NpuOptions& options = {}) {
    return judgementOf(*test::readNpu(body, options));
}

std::string judgementAfterFit(const Kernel& kernel) {
    return judgementOf(kernel, fit(kernel, kernel.sourcePlan).changes);
}

/// Lines that load, or store, each of the buffers, whose names are single letters.
std::string loadsOf(std::string_view names) {
    std::string lines;
    for (const char name : names) {
        lines += fmt::format("T.copy(G[0, 0], {})\n", name);
    }
    return lines;
}

std::string storesOf(std::string_view names) {
    std::string lines;
    for (const char name : names) {
        lines += fmt::format("T.copy({}, G[0, 0])\n", name);
    }
    return lines;
}

std::string gemmOf(int m, int n, int k, std::string_view dtype = "float16") {
    return fmt::format(
        "a = T.alloc_L1(({0}, {2}), '{3}')\nb = T.alloc_L1(({2}, {1}), '{3}')\nc = T.alloc_L0C(({0}, {1}), 'float32')\n"
        "T.gemm_v0(a, b, c, init=True)\n",
        m, n, k, dtype);
}

}  // namespace

class LostDataTest : public QObject {
    Q_OBJECT

private slots:
    void equalBuffersOnOneAddressLoseData() {
        const std::string pins = "T.annotate_address({a: 0, b: 0})\n";
        QCOMPARE(judgementOfNpu("a = ub(8, 8)\nb = ub(8, 8)\n" + pins + loadsOf("ab") + storesOf("a")),
                 "rejected live-overlap");
        const std::string reshaped = "a = ub(8, 8)\nb = ub(64)\n" + pins;
        QCOMPARE(judgementOfNpu(reshaped + loadsOf("ab") + storesOf("ab")), "rejected live-overlap");
        QCOMPARE(judgementOfNpu(reshaped + loadsOf("ab") + storesOf("a")), "undecided possible-overlap");
        const std::string filled = reshaped + "T.tile.fill(a, 0)\nT.tile.fill(b, 0)\n";
        QCOMPARE(judgementOfNpu(filled + storesOf("ab")), "undecided possible-overlap");
        QCOMPARE(judgementOfNpu(filled + "T.tile.add(ub(64), a, b)"), "rejected live-overlap");
    }

    void aViewKeepsItsHostsDataLive() {
        const std::string start = "a = ub(8, 8)\nv = ub(64)\nb = ub(128)\nT.annotate_address({a: 0, v: 0, b: 0})\n";
        QCOMPARE(judgementOfNpu(start + loadsOf("b") + storesOf("b") + loadsOf("a") + storesOf("v")), "accepted");
        QCOMPARE(judgementOfNpu(start + loadsOf("ab") + storesOf("bv")), "undecided possible-overlap");
        QCOMPARE(judgementOfNpu("a = ub(64)\nv = ub(64)\nT.annotate_address({a: 0, v: 32})\n" + loadsOf("a") +
                                storesOf("v")),
                 "undecided possible-overlap");
    }

    void onlyANarrowingCastWorksInPlace() {
        const std::string start = "w = ub(256)\nh = T.alloc_ub((256,), 'float16')\nT.annotate_address({w: 0, h: 0})\n";
        QCOMPARE(judgementOfNpu(start + loadsOf("w") + "T.tile.cast(h, w, 'CAST_NONE', 256)\n" + storesOf("h")),
                 "accepted");
        QCOMPARE(judgementOfNpu(start + loadsOf("h") + "T.tile.cast(w, h, 'CAST_NONE', 256)\n" + storesOf("w")),
                 "undecided possible-overlap");
    }

    void aGemmMustFitInL0() {
        QCOMPARE(judgementOfNpu(gemmOf(32, 256, 128)), "accepted");
        QCOMPARE(judgementOfNpu(gemmOf(128, 128, 512)), "accepted");
        QCOMPARE(judgementOfNpu(gemmOf(32, 256, 256, "int8")), "accepted");
        QCOMPARE(judgementOfNpu(gemmOf(32, 512, 128)), "rejected over-capacity");
        QCOMPARE(judgementOfNpu(gemmOf(256, 32, 144)), "rejected over-capacity");
        QCOMPARE(judgementOfNpu(gemmOf(256, 32, 128, "float32")), "rejected over-capacity");
        QCOMPARE(judgementOfNpu(gemmOf(32, 256, 256), {.pto = true}), "accepted");
        QCOMPARE(judgementOfNpu(gemmOf(32, 512, 128), {.pto = true}), "rejected over-capacity");

        const std::string tall =
            "a = T.alloc_L1((64, 512), 'float16')\nb = T.alloc_L1((64, 16), 'float16')\nc = T.alloc_L0C((512, 16), "
            "'float32')\n";
        QCOMPARE(judgementOfNpu(tall + "T.gemm_v0(a, b, c, transpose_A=True)"), "accepted");
        const auto unsure =
            test::readNpuSource("import vendor\n" + test::npuSource(tall + "if vendor.wide:\n T.gemm_v0(a, b, c)"));
        QCOMPARE(judgementOf(*unsure), "undecided over-capacity");
    }

    void aGemmOverwritesWhatIsLiveInL0() {
        const std::string start = "l = T.alloc_L0A((16, 16), 'float16')\nm = T.alloc_L0A((16, 16), 'float16')\n";
        const auto kernel = test::readNpu(start + loadsOf("lm") + gemmOf(64, 32, 64) + storesOf("lm"));
        QCOMPARE(judgementOf(*kernel), "rejected live-overlap");
        QCOMPARE(judgementOfNpu(start + loadsOf("l") +
                                "if n < 4:\n T.gemm_v0(T.alloc_L1((16, 16), 'float16'), T.alloc_L1((16, 16), "
                                "'float16'), T.alloc_L0C((16, 16), 'float32'))\n" +
                                storesOf("l")),
                 "undecided hidden-l0-use");
        QCOMPARE(judgementAfterFit(*kernel), "accepted");
        QCOMPARE(judgementOfNpu(start + gemmOf(64, 32, 64) + loadsOf("l") + storesOf("l")), "accepted hidden-l0-use");

        const auto mainline = test::readLaunch(
            "a = T.alloc_l1((128, 512), 'bfloat16')\nb = T.alloc_l1((64, 512), 'bfloat16')\n"
            "own = T.alloc_l0b((16, 16), 'bfloat16')\nT.copy(b[0, 0], own)\nT.gemm(a, b, Y, "
            "transpose_B=True)\nT.copy(own, Y[0])");
        QCOMPARE(judgementOf(*mainline), "undecided hidden-l0-use");
        QCOMPARE(judgementAfterFit(*mainline), "accepted");
    }

    void aSelectOverwritesTheLibrarysScratch() {
        const auto kernelWith = [](std::string_view mode) {
            return test::readNpu(
                fmt::format("a = ub(64)\nm = ub(8)\nk = ub(64)\nT.annotate_address({{k: 0x2E000}})\n{}"
                            "T.tile.select(a, m, a, a, '{}')\n{}",
                            loadsOf("amk"), mode, storesOf("ak")));
        };
        QCOMPARE(judgementOf(*kernelWith("VSEL_CMPMASK_SPR")), "accepted reserved-region");
        const auto kernel = kernelWith("VSEL_TENSOR_TENSOR_MODE");
        QCOMPARE(judgementOf(*kernel), "undecided reserved-region");
        QVERIFY(judgementAfterFit(*kernel).starts_with("accepted"));
    }

    void temporariesNeedRoom() {
        const auto bodyWith = [](std::string_view statement) {
            return fmt::format("a = ub(80, 256)\nb = ub(80, 256)\n{}for i, j in T.Parallel(80, 256):\n {}\n",
                               loadsOf("ab"), statement);
        };
        QCOMPARE(judgementOfNpu(bodyWith("b[i, j] = a[i + 0, j] * (2 * 3)")), "accepted");
        QCOMPARE(judgementOfNpu(bodyWith("b[i, j] *= a[0, j]")), "accepted");
        QCOMPARE(judgementOfNpu(bodyWith("b[i, j] = a[i, j] * 2 + b[i, j]")), "rejected over-capacity");
        QCOMPARE(judgementOfNpu(bodyWith("b[i, j] += T.exp(a[i, j])")), "rejected over-capacity");

        const std::string silu = "a = ub(80, 256)\nb = ub(80, 256)\nT.tile.silu(b, a)";
        QCOMPARE(judgementOfNpu(silu), "accepted");
        QCOMPARE(judgementOfNpu(silu, {.pto = true}), "rejected over-capacity");
        const auto high =
            test::readNpu("a = ub(8, 256)\nT.annotate_address({a: 0x2D000})\nT.tile.silu(a, a)", {.pto = true});
        QVERIFY(judgementAfterFit(*high).starts_with("accepted"));
    }

    void aRunTimeSizeNeedsALimitThatFits() {
        const auto judgementWith = [](std::string_view rows) {
            return judgementOf(*test::readLaunch(
                fmt::format("f = T.alloc_shared((48, 1024), 'float32')\nT.copy(X[0], f)\n"
                            "for i in T.serial(8):\n a = T.alloc_shared(({}, 1024), 'float32')\n T.copy(X[0], a)",
                            rows)));
        };
        for (const char* rows : {"T.min(n, 14)", "n % 15", "i + 1", "T.ceildiv(T.min(n, 28), 2)",
                                 "T.if_then_else(n > 4, 8, 4)", "T.max(1, T.min(n, 4))", "8 - i"}) {
            QVERIFY2(judgementWith(rows) == "accepted run-time-size", rows);
        }
        for (const char* rows : {"n", "T.min(n, 15)", "T.max(n, 4)", "2 * i + 1", "8 - T.min(n, 4)",
                                 "T.min(n, 2) * T.min(n, 3)", "T.min(n, 1 << 40)"}) {
            QVERIFY2(judgementWith(rows) == "undecided run-time-size", rows);
        }
    }

    void repairsRemoveAPossibleOverlap() {
        const auto kernel =
            test::readNpu("a = ub(64)\nb = ub(32)\nc = ub(64)\nT.annotate_address({a: 0, b: 128, c: 1040})\n" +
                          loadsOf("ac") + "if n < 4:\n " + loadsOf("b") + storesOf("ac"));
        QCOMPARE(judgementAfterFit(*kernel), "accepted");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        QCOMPARE(outcome.diagnostics.at(1).code, Code::PossibleOverlap);
        const std::vector<Fix> fixes = findFixes(*kernel, kernel->sourcePlan, outcome).at(1);
        QVERIFY(!fixes.empty());
        for (const Fix& fix : fixes) {
            QCOMPARE(solve(*kernel, applyChanges(*kernel, kernel->sourcePlan, fix.changes)).count(Severity::Doubt), 0);
        }
    }

    void fitKeepsADoubtOnlyWhereItMust() {
        const auto crowded = test::readNpu("a = ub(100, 256)\nb = ub(99, 256)\nT.annotate_address({a: 0, b: 0})\n" +
                                           loadsOf("a") + "if n < 4:\n " + loadsOf("b") + storesOf("a"));
        QCOMPARE(fit(*crowded, crowded->sourcePlan).status, FitResult::Status::Undecided);

        const std::string sine = "T.tile.sin(b, a)\n";
        const auto tight = test::readNpu("a = ub(64, 256)\nb = ub(64, 256)\nT.annotate_address({a: 16})\n" + sine);
        QCOMPARE(judgementAfterFit(*tight), "undecided over-capacity");
        const auto roomy = test::readNpu("a = ub(32, 256)\nb = ub(32, 256)\nT.annotate_address({a: 0x14000})\n" + sine);
        QCOMPARE(judgementOf(*roomy), "undecided over-capacity");
        QVERIFY(judgementAfterFit(*roomy).starts_with("accepted"));
    }

    void fitClearsThePlannersWay() {
        const auto kernel = test::readNpu(
            "a = ub(8)\nb = ub(8)\nT.annotate_address({b: 0})\n" + loadsOf("ab") + storesOf("ab"), {.planning = true});
        QCOMPARE(judgementOf(*kernel), "rejected pin-in-the-way");
        QCOMPARE(judgementAfterFit(*kernel), "accepted");
    }

    void noRepairPartsAViewFromItsHost() {
        for (const Bytes within : {0, 128}) {
            const auto kernel = test::readNpu(
                fmt::format("a = ub(64)\nv = ub(32)\nb = ub(16)\nT.annotate_address({{a: 32, v: {}, b: 0}})\n{}{}",
                            32 + within, loadsOf("ab"), storesOf("abv")));
            std::vector<Fix> fixes = findFixes(*kernel, kernel->sourcePlan, solve(*kernel, kernel->sourcePlan)).at(0);
            fixes.push_back({.changes = fit(*kernel, kernel->sourcePlan).changes});
            QCOMPARE(judgementOf(*kernel, fixes.back().changes), "accepted");
            for (const Fix& fix : fixes) {
                const Plan plan = applyChanges(*kernel, kernel->sourcePlan, fix.changes);
                QCOMPARE(plan.choices[kernel->findStorage("v")].offset,
                         plan.choices[kernel->findStorage("a")].offset.value() + within);
            }
        }
    }

    void sizesAloneProveThatNothingFits() {
        std::string body;
        for (int index = 0; index < 40; ++index) {
            body += fmt::format("b{0} = ub({1}, 256)\nT.copy(G[0, 0], b{0})\n", index, 8 + index % 5);
            body += index >= 20 ? fmt::format("T.copy(b{}, G[0, 0])\n", index - 20) : "";
        }
        const auto kernel = test::readNpu(body);
        int tries = 0;
        const FitResult result =
            fit(*kernel, kernel->sourcePlan,
                {.progress = [&](const std::string& line) { tries += test::contains(line, "moved") ? 1 : 0; }});
        QCOMPARE(result.status, FitResult::Status::Impossible);
        QCOMPARE(tries, 0);
    }

    void oneErrorSumsUpTheBuffersThatAreLeftOut() {
        const auto kernel =
            test::readNpu("all = [ub(4, 256) for i in range(100)]\nfor i in range(100):\n T.copy(G[0, 0], all[i])");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        QCOMPARE(outcome.count(Severity::Error), 21);
        QCOMPARE(outcome.diagnostics.at(20).storages.size(), 32U);
        QCOMPARE(std::ranges::count(outcome.blocks, true, &Block::broken), 52);
    }

    void reportsGrowWithTheInput() {
        const test::ScratchFolder folder;
        for (const auto source : {test::misalignedPins, test::overFullPool, test::liveOnOneAddress}) {
            const auto reportOf = [&](int count) {
                return test::runTileplan({"check", folder.write("kernel.py", source(count)).string()});
            };
            const test::Finished small = reportOf(20);
            const test::Finished large = reportOf(200);
            QCOMPARE(large.exitCode, 1);
            QVERIFY(test::contains(large.out, "fix: "));
            QVERIFY(large.out.size() <= 15 * small.out.size());
        }
    }
};

TILEPLAN_SUITE(LostDataTest)
#include "lost_data_test.moc"
