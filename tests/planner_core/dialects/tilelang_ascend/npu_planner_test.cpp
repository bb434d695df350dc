#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/dialects/tilelang_ascend/policy.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/repair/fit.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using test::contains;

namespace {

/// "a 0, b ~32; rejected no-room": ~ marks an offset that is not exact.
std::string placesOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::vector<std::string> blocks;
    blocks.reserve(outcome.blocks.size());
    for (const Block& block : outcome.blocks) {
        blocks.push_back(
            fmt::format("{} {}{}", kernel.storages[block.storage].name, block.exact ? "" : "~", block.offset.value()));
    }
    std::ranges::sort(blocks);
    std::string text = join(blocks, ", ") + "; " + std::string(verdictName(outcome.verdict));
    for (const Diagnostic& problem : outcome.diagnostics) {
        text += " " + std::string(entryOf(problem.code).name);
    }
    return text;
}

std::shared_ptr<const Kernel> planned(const std::string& body) {
    return test::readNpu(body, {.planning = true});
}

/// For each capital letter a line that loads that buffer, and for each small one a line that stores it.
std::string uses(std::string_view letters, std::string_view indent = "") {
    std::string lines;
    for (const char letter : letters) {
        lines += letter < 'a' ? fmt::format("\n{}T.copy(G[0, 0], {})", indent, static_cast<char>(letter - 'A' + 'a'))
                              : fmt::format("\n{}T.copy({}, G[0, 0])", indent, letter);
    }
    return lines;
}

std::string firstProblemOf(const Kernel& kernel) {
    const Diagnostic problem = solve(kernel, kernel.sourcePlan).diagnostics.at(0);
    return problem.message.text() + ". " + problem.cause.text();
}

std::string onA5(std::string source) {
    return source.insert(source.find("target="), "platform='A5', ");
}

/// Buffers of 80 KiB.
std::string large(std::string_view names) {
    std::string lines;
    for (const char name : names) {
        lines += fmt::format("{} = ub(80, 256)\n", name);
    }
    return lines;
}

std::string latePin() {
    return "a = ub(8)\nb = ub(8)\nT.annotate_address({b: 0})" + uses("ABab");
}

/// With two freed blocks, of which only one holds `d`.
std::string cutUp() {
    return "a = ub(60, 256)\nb = ub(60, 256)\nc = ub(60, 256)\nd = ub(100, 256)" + uses("ABCacDdb");
}

/// `b` and the scratch start in one statement.
std::string tie() {
    return "a = ub(8, 8)\nb = ub(8)\nc = ub(8)" + uses("A") + "\nT.reduce_max(a, b, dim=-1)" + uses("Cabc");
}

}  // namespace

class NpuPlannerTest : public QObject {
    Q_OBJECT

private slots:
    void takesFreshSpaceBeforeItReuses() {
        QCOMPARE(placesOf(*planned(large("abc") + uses("AaBbCc"))), "a 0, b 81920, c 0; accepted");
        QCOMPARE(placesOf(*planned("a = ub(8)\nb = ub(8)\nT.annotate_address({a: 8200})" + uses("ABab"))),
                 "a 8224, b 8256; accepted");
    }

    void stopsWhereTooMuchIsLive() {
        const auto kernel = planned(large("abc") + uses("ABCabc"));
        QCOMPARE(placesOf(*kernel), "a 0, b 81920, c ~163840; rejected no-room");
        QVERIFY(
            contains(firstProblemOf(*kernel), "first used on line 17. There it counts a, b and c as live: 240 KiB"));
        QCOMPARE(fit(*kernel, kernel->sourcePlan).status, FitResult::Status::Impossible);
        QCOMPARE(placesOf(*planned("a = ub(192, 256)" + uses("A"))), "a ~0; rejected over-capacity");
    }

    void stopsWithPlentyOfRoom() {
        QCOMPARE(placesOf(*planned(latePin())), "a ~32, b 0; rejected pin-in-the-way");
        QVERIFY(contains(firstProblemOf(*planned(latePin())), "tries a at [0x0, 0x20), where b [0x0, 0x20) is pinned"));
        QVERIFY(contains(firstProblemOf(*planned(cutUp())), "Only 160 KiB of 191.75 KiB are live there"));
    }

    void stopsAtAPinOverABufferThatEndsWhereItStarts() {
        const auto kernel =
            planned("a = ub(8)\nb = ub(8)\nT.annotate_address({b: 0})" + uses("A") + "\nT.tile.exp(b, a)");
        QVERIFY(contains(firstProblemOf(*kernel), "puts a at [0x0, 0x20), and then stops at the pin of b"));
    }

    void refusesPinsThatMeetInOneStatement() {
        const std::string pins = "a = ub(8)\nb = ub(8)\nT.annotate_address({a: 0, b: 0})";
        QCOMPARE(placesOf(*planned(pins + uses("A") + "\nT.tile.exp(b, a)" + uses("b"))),
                 "a 0, b 0; rejected live-overlap");
        QCOMPARE(placesOf(*planned(pins + uses("AaBb"))), "a 0, b 0; accepted");
    }

    /// The bytes below `a` stay on the free list, although `b` is pinned there.
    void aStaleFreeBlockCanLoseData() {
        const auto kernel = planned(
            "a = ub(100, 256)\nb = ub(8, 256)\nc = ub(16, 256)\n"
            "T.annotate_address({a: 81920, b: 4096})" +
            uses("AB") + "\nT.tile.exp(c[0:8, :], b)" + uses("ca"));
        QCOMPARE(placesOf(*kernel), "a 81920, b 4096, c 0; undecided possible-overlap");
    }

    void losesDataThatLastsIntoTheNextPass() {
        const auto kernel = planned(large("abc") + "for k in T.serial(4):\n T.tile.add(a, a, a)" + uses("aBbCc", " "));
        QCOMPARE(placesOf(*kernel), "a 0, b 81920, c 0; rejected live-overlap");
        QVERIFY(contains(firstProblemOf(*kernel), "The memory planner put c there"));
    }

    void reuseWithinALoopIsSafeIfEachPassStartsAfresh() {
        const auto judgementWith = [](std::string_view otherArm) {
            const std::string places = placesOf(*planned(fmt::format(
                "{}for k in T.serial(4):\n for i in T.serial(80):\n  if I[i] > 0:\n   T.copy(G[i, :], a[i, :])\n{}{}",
                large("abc"), otherArm, uses("aBbCc", " "))));
            return places.substr(places.find("c "));
        };
        QCOMPARE(judgementWith("  else:\n   T.copy(G[0, :], a[i, :])"), "c 0; accepted");
        QCOMPARE(judgementWith(""), "c 0; undecided possible-overlap");
    }

    void onlyWhatEveryOrderGivesIsExact() {
        QCOMPARE(placesOf(*planned(tie())), "a 0, b ~512, c 544, tmp_ub ~256; accepted");
        // If the scratch comes first, it lies where b is pinned.
        QCOMPARE(placesOf(*planned(tie() + "\nT.annotate_address({b: 256})")),
                 "a 0, b 256, c 544, tmp_ub ~288; undecided pin-in-the-way");
    }

    void withAnUnknownOrderOnlyWhatFitsAnyhowIsAccepted() {
        const auto unsure = [](const std::string& body, bool planning = true) {
            Kernel kernel = *test::readNpu(body, {.planning = planning});
            kernel.settings.emplace_back(tilelang_ascend::kOrderUnsure);
            return placesOf(kernel);
        };
        QCOMPARE(unsure(large("ab") + uses("AaBb")), "a ~0, b ~81920; accepted");
        QCOMPARE(unsure(large("abc") + uses("AaBbCc")), "a ~0, b ~81920, c ~0; undecided may-not-fit");
        QCOMPARE(unsure(latePin()), "a ~32, b 0; undecided pin-in-the-way");
        QCOMPARE(unsure(large("abc") + uses("AaBbCc"), false), "a ~0, b ~81920, c ~163840; rejected over-capacity");
    }

    void fitAndFixesGivePlansThatThePlannerTakes() {
        for (const std::string& body : {latePin(), cutUp(), tie() + "\nT.annotate_address({b: 256})"}) {
            const auto kernel = planned(body);
            const Plan& plan = kernel->sourcePlan;
            const FitResult fitted = fit(*kernel, plan);
            QCOMPARE(solve(*kernel, applyChanges(*kernel, plan, fitted.changes)).verdict, Verdict::Accepted);
            QCOMPARE(fitted.movedPins, 0);
            QCOMPARE(fitted.newPins, 1);
            const Fix fix = findFixes(*kernel, plan, solve(*kernel, plan)).at(0).at(0);
            QCOMPARE(solve(*kernel, applyChanges(*kernel, plan, fix.changes)).verdict, Verdict::Accepted);
        }
    }

    void aWritePinsTheRestWhereAPinMayBeInTheWay() {
        const test::OpenKernel open(decodeSource(
            "kernel.py", test::npuSource("a = ub(8)\nb = ub(8)\nT.tile.exp(a, b)" + uses("ab"), {.planning = true})));
        const Plan plan = open.pinning("a", 0);
        QCOMPARE(solve(*open.kernel, plan).verdict, Verdict::Undecided);
        QCOMPARE(placesOf(*test::readNpuSource(open.prepare(plan).after.bytes)), "a 0, b 32; accepted");
    }

    void planFilesKeepTheLives() {
        const Project project{.source = "kernel.py", .lastRead = planned(large("abc") + uses("AaBbCc"))};
        const Project back = parsePlanFile(formatPlanFile(project, {}), {});
        QVERIFY(back.lastRead->storages == project.lastRead->storages);
        QCOMPARE(placesOf(*back.lastRead), "a 0, b 81920, c 0; accepted");

        const auto saved = [](const char* name) { return openProject(test::repositoryPath(name)).lastRead; };
        QCOMPARE(placesOf(*saved("tests/cases/plans/format3_planned.tileplan")), "a 0, b 81920, c 0; accepted");
        QCOMPARE(placesOf(*saved("tests/cases/plans/format2_planned.tileplan")),
                 "a ~0, b ~81920, c ~163840; undecided may-not-fit");
    }

    void a5HasMoreRoomButNotForThePlanner() {
        const std::string body = large("abc") + uses("ABCabc");
        const auto program = openProgram(decodeSource("kernel.py", onA5(test::npuSource(body))));
        QCOMPARE(readKernel(*program, {})->target, "dav-3510");
        QVERIFY(placesOf(*readKernel(*program, {})).ends_with("; accepted"));
        QVERIFY(placesOf(*readKernel(*program, {.target = "dav-2201"})).ends_with("; rejected over-capacity"));
        const auto plain = openProgram(decodeSource("kernel.py", test::npuSource(body)));
        QVERIFY(placesOf(*readKernel(*plain, {.target = "dav-3510"})).ends_with("; accepted"));
        QVERIFY(contains(firstProblemOf(*test::readNpuSource(onA5(test::npuSource(body, {.planning = true})))),
                         "keeps to the limits of A2"));
    }

    /// The sizes and offsets are those of the compiler's generated source.
    void ptoPutsATileAboveTheHighestBuffer() {
        const auto scratchOf = [](std::string_view shapes, std::string_view call) {
            const auto kernel =
                test::readNpu(fmt::format("a, b = [ub(*shape) for shape in ({})]\nc = ub(8, 8)\nT.tile.{}(b, a){}",
                                          shapes, call, uses("C")),
                              {.pto = true});
            return formatRange(*solve(*kernel, kernel->sourcePlan).blockOf(kernel->findStorage("pto_tmp"))->range());
        };
        QCOMPARE(scratchOf("(16, 64), (16, 64)", "silu"), formatRange({8448, 8448 + 4096}));
        QCOMPARE(scratchOf("(16, 20), (16, 20)", "silu"), formatRange({3328, 3328 + 1248}));
        QCOMPARE(scratchOf("(20, 1), (20, 1)", "silu"), formatRange({448, 448 + 96}));
        QCOMPARE(scratchOf("(32, 16), (16, 32)", "transpose"), formatRange({4352, 4352 + 2048}));

        const std::string silu = uses("A") + "\nT.tile.silu(b, a)" + uses("b");
        const auto full = test::readNpu(large("ab") + silu, {.pto = true});
        QCOMPARE(placesOf(*full), "a 0, b 81920, pto_tmp 163840; rejected over-capacity");
        QCOMPARE(fit(*full, full->sourcePlan).status, FitResult::Status::Impossible);
        for (const bool planning : {false, true}) {
            const auto high = test::readNpu("a = ub(8, 256)\nb = ub(8, 256)\nT.annotate_address({b: 184320})" + silu,
                                            {.planning = planning, .pto = true});
            QCOMPARE(solve(*high, high->sourcePlan).verdict, Verdict::Rejected);
            const Plan fitted = applyChanges(*high, high->sourcePlan, fit(*high, high->sourcePlan).changes);
            QCOMPARE(solve(*high, fitted).verdict, Verdict::Accepted);
        }
    }

    void sumHasOnlyWhatTheGeneratedCodeLeaves() {
        const auto sum = [](int length, std::string_view pins = "") {
            return placesOf(*test::readNpu(
                fmt::format("a = ub({0})\nb = ub(8)\n{1}\nT.tile.sum_experiment(b, a, [1, {0}, {0}])", length, pins)));
        };
        QCOMPARE(sum(2048), "a 32, b 0; accepted");
        QCOMPARE(sum(8192), "a 32, b 0; undecided over-capacity");
        QCOMPARE(sum(2048, "T.annotate_address({a: 0, b: 196352})"), "a 0, b 196352; undecided reserved-region");
    }

    void gemmV0TakesTheStartOfL0AAndL0B() {
        const auto kernel = test::readNpu(
            "a = T.alloc_L1((64, 192), 'float16')\nb = T.alloc_L1((192, 32), 'float16')\n"
            "c = T.alloc_L0C((64, 32), 'float32')\nT.gemm_v0(a, b, c, init=True)");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        QCOMPARE(outcome.verdict, Verdict::Accepted);
        QCOMPARE(outcome.pools[kernel->findPool("L0A")].total, 64 * 192 * 2);
        QCOMPARE(outcome.pools[kernel->findPool("L0B")].total, 32 * 192 * 2);
        QVERIFY(contains(refusalOf(*kernel, {Change::Kind::Pin, kernel->findStorage("gemm_v0_a"), 512}).text(),
                         "address 0"));
    }
};

TILEPLAN_SUITE(NpuPlannerTest)
#include "npu_planner_test.moc"
