#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/placement/edits.h"
#include "planner_core/repair/fit.h"
#include "tests/support/command.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using test::contains;
using test::OpenKernel;

namespace {

constexpr std::string_view kMap = "T.annotate_address({a: 8192, b: 16384})\n";
constexpr std::string_view kExp = "T.tile.exp(b, a)\n";
constexpr std::string_view kParallel = "for i, j in T.Parallel(16, 64):\n    b[i, j] = a[i, j] + 1.0\n";

std::string under(std::string_view head, std::string_view lines) {
    std::string text = fmt::format("{}\n", head);
    for (std::size_t at = 0; at < lines.size(); at = lines.find('\n', at) + 1) {
        text += fmt::format("    {}\n", lines.substr(at, lines.find('\n', at) - at));
    }
    return text;
}

std::string inBlock(std::string_view lines) {
    return under("with T.block('addresses'):", fmt::format("{}T.evaluate(0)\n", lines));
}

/// A kernel with the buffers a and b, of 4 KiB each. `maps` stand before its first use of them.
std::string sourceOf(std::string_view maps, std::string_view work = kParallel) {
    return "def pin(tile, at):\n    T.annotate_address({tile: at})\n" +
           test::npuSource(
               fmt::format("a = ub(16, 64)\nb = ub(16, 64)\n{}T.copy(G[0, 0], a)\n{}T.copy(b, G[0, 0])", maps, work));
}

/// "8192 16384 accepted"
std::string judged(const std::string& source) {
    const auto kernel = test::readNpuSource(source);
    const Outcome outcome = solve(*kernel, kernel->sourcePlan);
    const auto offsetOf = [&](const char* name) { return outcome.blockOf(kernel->findStorage(name))->offset.value(); };
    return fmt::format("{} {} {}", offsetOf("a"), offsetOf("b"),
                       outcome.diagnostics.empty() ? "accepted" : entryOf(outcome.diagnostics.front().code).name);
}

std::string written(const OpenKernel& open, const Plan& plan) {
    const PreparedWrite write = open.prepare(plan);
    return write.obstacles.empty() ? write.after.text : join(write.obstacles, "\n");
}

/// The source after the first fix of its first problem, kept as edits as the editor does.
std::string fixed(const std::string& source) {
    const OpenKernel open(decodeSource("kernel.py", source));
    const Kernel& kernel = *open.kernel;
    const Fix fix = findFixes(kernel, kernel.sourcePlan, solve(kernel, kernel.sourcePlan)).at(0).at(0);
    return written(open, planWith(kernel, editsFor(kernel, {}, applyChanges(kernel, kernel.sourcePlan, fix.changes))));
}

}  // namespace

class NpuPinsTest : public QObject {
    Q_OBJECT

private slots:
    /// The offsets are those that the compiler gave.
    void drawsWhatTheCompilerKeeps() {
        const std::string onlyA = "T.annotate_address({a: 8192})\n";
        const std::string onlyB = "T.annotate_address({b: 16384})\n";
        QCOMPARE(judged(sourceOf(kMap, kExp)), "8192 16384 accepted");
        QCOMPARE(judged(sourceOf(kMap)), "0 4096 ignored-pins");
        QCOMPARE(judged(sourceOf(kMap, "for i in T.Parallel(16):\n    b[i, 0] = a[0, i]\n")), "0 4096 ignored-pins");
        QCOMPARE(judged(sourceOf(kMap, inBlock(kParallel))), "0 4096 ignored-pins");
        QCOMPARE(judged(sourceOf(kMap, std::string(kExp) + under("if cid > 100:", kParallel))), "8192 16384 accepted");
        QCOMPARE(judged(sourceOf(inBlock(onlyA + onlyB))), "8192 16384 accepted");
        QCOMPARE(judged(sourceOf(inBlock(onlyA) + inBlock(onlyB), kExp)), "20480 16384 ignored-pins");
        QCOMPARE(judged(sourceOf(onlyA + inBlock(onlyB), kExp)), "8192 12288 ignored-pins");
        QCOMPARE(judged(sourceOf(onlyA + inBlock(onlyB))), "20480 16384 ignored-pins");
        QCOMPARE(judged(sourceOf("T.annotate_address({})\n" + inBlock(kMap), kExp)), "0 4096 ignored-pins");
    }

    void theFixMovesTheMapWithItsComments() {
        const std::string map =
            "# By bank.\nT.annotate_address({\n    a: 8 * 1024,  # first\n    b: 0x4000,\n})  # end\n";
        QCOMPARE(fixed(sourceOf(map)), sourceOf(inBlock(map)));
        QCOMPARE(fixed(sourceOf("pin(a, 8192)\npin(b, 16384)\n")), sourceOf(inBlock("pin(a, 8192)\npin(b, 16384)\n")));
    }

    void theFixGathersEveryMap() {
        const std::string onlyA = "T.annotate_address({a: 8192})\n";
        const std::string onlyB = "T.annotate_address({b: 16384})  # b\n";
        QCOMPARE(fixed(sourceOf(inBlock(onlyA) + inBlock(onlyB))), sourceOf(inBlock(onlyA + onlyB)));
        const std::string either = under("if 2 > 1:", onlyB) + under("else:", "T.annotate_address({b: 0})\n");
        QCOMPARE(fixed(sourceOf(onlyA + either)), sourceOf(inBlock(onlyA + either)));
        const std::string work = "T.barrier_all()\n";
        QCOMPARE(fixed(sourceOf(onlyA + under("for k in T.serial(2):", onlyB + work))),
                 sourceOf(inBlock(onlyA + onlyB) + under("for k in T.serial(2):", work)));
        QCOMPARE(fixed(sourceOf(onlyA + under("if 2 > 1:", onlyB + work))),
                 sourceOf(inBlock(onlyA + under("if 2 > 1:", onlyB)) + under("if 2 > 1:", work)));
        QCOMPARE(judged(fixed(sourceOf(std::string(kMap) + inBlock(onlyA)))), "8192 16384 accepted");
    }

    void mapsThatNoOnePlaceKnowsAreNotMoved() {
        const auto scope = [](std::string_view name) {
            return under("with T.Scope('V'):",
                         fmt::format("{0} = ub(8)\nT.annotate_address({{{0}: 32768}})\nT.copy(G[0, 0], {0})\n", name));
        };
        QVERIFY(contains(fixed(sourceOf(scope("c") + scope("d"))), "no one place knows all their buffers"));
    }

    void noBlockIsWrittenIntoAPipeline() {
        const std::string_view loop = "for k in T.Pipelined(4, num_stages=2):";
        const std::string copies = "T.copy(G[k, 0], c)\nT.copy(c, G[k, 0])\n";
        const std::string before = "c = ub(8)\n";
        QCOMPARE(judged(sourceOf(before + under(loop, copies))), "64 4160 accepted");
        QCOMPARE(judged(sourceOf(before + under(loop, inBlock(kMap) + copies))), "8192 16384 compiler-stops");
        QCOMPARE(fixed(sourceOf(before + under(loop, std::string(kMap) + copies))),
                 sourceOf(before + inBlock(kMap) + under(loop, copies)));
        QVERIFY(contains(fixed(sourceOf(under(loop, before + "T.annotate_address({c: 64})\n" + copies))),
                         "the compiler crashes"));
    }

    void aDragOrASearchKeepsTheOtherPins() {
        const OpenKernel open(decodeSource("kernel.py", sourceOf(kMap)));
        QCOMPARE(written(open, open.kernel->sourcePlan), sourceOf(kMap));
        QCOMPARE(written(open, open.pinning("a", 512)), sourceOf(inBlock("T.annotate_address({a: 512, b: 16384})\n")));

        const OpenKernel clash(decodeSource("kernel.py", sourceOf("T.annotate_address({a: 8192, b: 8224})\n")));
        const FitResult fitted = fit(*clash.kernel, clash.kernel->sourcePlan);
        QCOMPARE(fitted.movedPins, 1);
        QVERIFY(judged(written(clash, applyChanges(*clash.kernel, clash.kernel->sourcePlan, fitted.changes)))
                    .ends_with("accepted"));
    }

    void aFirstMapGetsABlockThatGoesWithItsLastPin() {
        for (const std::string_view work : {kExp, kParallel}) {
            const OpenKernel bare(decodeSource("kernel.py", sourceOf("", work)));
            const OpenKernel one(decodeSource("kernel.py", written(bare, bare.pinning("a", 8192))));
            QCOMPARE(one.program->source()->text, sourceOf(inBlock("T.annotate_address({a: 8192})\n"), work));
            QCOMPARE(written(one, one.pinning("b", 16384)), sourceOf(inBlock(kMap), work));
            QCOMPARE(written(one, bare.kernel->sourcePlan), sourceOf("", work));
        }
    }

    void exportedCodeHasTheBlock() {
        const auto kernel = test::readNpuSource(sourceOf(kMap, kExp));
        const Plan& plan = kernel->sourcePlan;
        QCOMPARE(judged(sourceOf(tilelangAscendDialect().code(*kernel, plan, solve(*kernel, plan), {}))),
                 "8192 16384 accepted");
    }

    void anOffsetInAVariableOfTheKernelIsRefused() {
        const std::string held = "KB = 1024\nT.annotate_address({a: 8 * KB})\n";
        QCOMPARE(judged(sourceOf(held, kExp)), "8192 12288 invalid-offset");
        QCOMPARE(fixed(sourceOf(held, kExp)), sourceOf("KB = 1024\nT.annotate_address({a: 8192})\n", kExp));
        QCOMPARE(judged(fixed(sourceOf(held))), "8192 12288 accepted");
        QCOMPARE(judged(sourceOf("x = 8192\npin(a, x)\n", kExp)), "8192 12288 invalid-offset");
        QCOMPARE(judged(sourceOf("x = T.meta_var(8192)\npin(a, x)\n", kExp)), "8192 12288 accepted");
        QCOMPARE(judged(sourceOf("x = (8192, 0)\npin(a, x[0])\n", kExp)), "8192 12288 accepted");
    }

    void aBufferInTwoCallsIsRefused() {
        const std::string twice = sourceOf("T.annotate_address({a: 8192})\n" + std::string(kMap), kExp);
        QCOMPARE(judged(twice), "8192 16384 conflicting-annotation");
        QCOMPARE(judged(fixed(twice)), "8192 16384 accepted");
    }
};

TILEPLAN_SUITE(NpuPinsTest)
#include "npu_pins_test.moc"
