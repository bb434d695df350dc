#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/dialects/tilelang_ascend/dialect.h"
#include "planner_core/dialects/tilelang_ascend/reserved.h"
#include "planner_core/placement/change.h"
#include "planner_core/project/design.h"
#include "tests/support/command.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::contains;
using test::NpuOptions;

namespace {

/// "a UB 0+256, b L1 ~32+64, c UB unused+32; rejected over-capacity": ~ marks an estimate.
std::string layoutOf(const Kernel& kernel) {
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::vector<std::string> blocks;
    for (const Block& block : outcome.blocks) {
        const Storage& storage = kernel.storages[block.storage];
        if (tilelang_ascend::isStaging(storage)) {
            continue;
        }
        blocks.push_back(fmt::format("{} {} {}{}+{}", storage.name, kernel.pools[storage.pool].name,
                                     block.dropped ? "unused"
                                     : block.exact ? ""
                                                   : "~",
                                     block.offset ? std::to_string(*block.offset) : "",
                                     block.bytes ? std::to_string(*block.bytes) : "?"));
    }
    std::string text = join(blocks, ", ") + "; " + std::string(verdictName(outcome.verdict));
    for (const Diagnostic& diagnostic : outcome.diagnostics) {
        text += " " + std::string(entryOf(diagnostic.code).name);
    }
    return text;
}

std::string layoutOf(std::string_view body, const NpuOptions& options = {}) {
    return layoutOf(*test::readNpu(body, options));
}

/// Lines that write each of the buffers, whose names are single letters.
std::string fills(std::string_view names) {
    std::string lines;
    for (const char name : names) {
        lines += fmt::format("\nT.copy(G[0, 0], {})", name);
    }
    return lines;
}

std::string scratchOf(std::string_view call, const NpuOptions& options = {}) {
    const auto kernel = test::readNpu("a = ub(8, 256)\nm = ub(8)\n" + std::string(call), options);
    std::vector<std::string> found;
    for (const Storage& storage : kernel->storages) {
        if (storage.hidden && storage.used) {
            found.push_back(fmt::format("{} {}", storage.name, *bytesFor(storage, 1)));
        }
    }
    return join(found, ", ");
}

constexpr std::string_view kCube =
    "a = T.alloc_L1((64, 64), 'float16')\nb = T.alloc_L1((64, 32), 'float16')\nc = T.alloc_L0C((64, 32), 'float32')\n";

}  // namespace

class NpuLayoutTest : public QObject {
    Q_OBJECT

private slots:
    void padsRowsInUbAndFractalsInL1() {
        QCOMPARE(layoutOf("a = ub(16, 3)\nb = ub(64, 1)\nc = ub(2, 3, 5)\nd = ub(1)\n"
                          "e = T.alloc_L1((17, 3), 'float16')" +
                          fills("a") + "\nT.tile.fill(b, 0)" + fills("cde")),
                 "a UB 0+512, b UB 512+256, c UB 768+192, d UB 960+32, e L1 0+544; accepted");
    }

    void unknownThreadsLeaveUbSizesOpen() {
        std::string source = "import vendor\n" + test::npuSource("a = ub(200, 256)" + fills("a"), {.divided = true});
        source.replace(source.find("threads=2"), 9, "threads=vendor.n");
        QCOMPARE(layoutOf(*test::readNpuSource(source)), "a UB 0+?; undecided unknown-value");
    }

    void placesUnpinnedBuffersByFirstUse() {
        QCOMPARE(layoutOf("a = ub(8)\nb = ub(8)\nc = ub(8)\nT.annotate_address({c: 4096})" + fills("bca")),
                 "b UB 4128+32, c UB 4096+32, a UB 4160+32; accepted");
        QCOMPARE(layoutOf("a = ub(8)\nb = ub(8)\nfor i in T.serial(2):\n T.copy(G[0, 0], a)\n T.tile.exp(b, a)\n"
                          "T.copy(b, G[0, 0])"),
                 "b UB 0+32, a UB 32+32; accepted");
    }

    void unusedBuffersKeepTheirPinsAndTakeNoRoom() {
        QCOMPARE(layoutOf("a = ub(8)\nb = ub(8)\nc = ub(8)\nT.annotate_address({a: 4096})" + fills("c")),
                 "c UB 0+32, a UB unused4096+32, b UB unused+32; accepted");
    }

    void mergesCalls() {
        const std::string start = "a = ub(8)\nb = ub(8)\nT.annotate_address({a: 64})\n";
        QCOMPARE(layoutOf(start + "T.annotate_address({b: 0})" + fills("ab")), "a UB 64+32, b UB 0+32; accepted");
        QVERIFY(layoutOf(start + "T.annotate_address({a: 0})" + fills("a")).ends_with("conflicting-annotation"));
    }

    void infersPools() {
        QCOMPARE(layoutOf("a = T.alloc_shared((16, 16), 'float16')\nb = T.alloc_shared((16, 16), 'float16')\n"
                          "v = T.alloc_shared((16, 16), 'float16')\nl = T.alloc_L0A((16, 16), 'float16')\n"
                          "r = T.alloc_fragment((16, 16), 'float16')\nc = T.alloc_fragment((16, 16), 'float32')\n"
                          "T.copy(a, l)\nT.mma(l, r, c)\nT.copy(G[0, 0], b)\nT.tile.exp(v, v)"),
                 "a L1 0+512, l L0A 0+512, r L0B 0+512, c L0C 0+1024, b UB 0+512, v UB 512+512; accepted");
        QCOMPARE(layoutOf("a = T.alloc_shared((16, 16), 'float16')\nc = T.alloc_fragment((16, 16), 'float32')\n"
                          "T.gemm_v0(a, a, c)"),
                 "a L1 0+512, c L0C 0+1024; accepted");
    }

    void checksCapacityAlignmentAndSize() {
        QCOMPARE(layoutOf("a = ub(100, 256)\nb = ub(100, 256)" + fills("ab")),
                 "a UB 0+102400, b UB 102400+102400; rejected over-capacity");
        QCOMPARE(layoutOf("a = ub(8)\nT.annotate_address({a: 16})" + fills("a")), "a UB 16+32; rejected misaligned");
        QCOMPARE(layoutOf("a = ub(n, 8)\nb = ub(8)" + fills("ab")), "a UB 0+?, b UB ~0+32; rejected dynamic-size");
        QCOMPARE(layoutOf("a = ub(8)\nT.annotate_address({a: 196576})" + fills("a")),
                 "a UB 196576+32; accepted reserved-region");
        QCOMPARE(layoutOf("a = ub(8)\nT.annotate_address({a: 196608})" + fills("a")),
                 "a UB 196608+32; rejected over-capacity");
        QCOMPARE(layoutOf("a = T.alloc_L0A((8, 8), 'float16')\nb = T.alloc_L0A((16, 16), 'float16')" + fills("ab")),
                 "a L0A 0+128, b L0A 128+512; rejected misaligned");
    }

    void aDefaultOfZeroAsksForAValue() {
        std::string source = test::npuSource("a = T.alloc_ub((rows, 8), 'float32')" + fills("a"));
        source.replace(source.find("kernel()"), 8, "kernel(rows=0)");
        const auto kernel = test::readNpuSource(source);
        QCOMPARE(layoutOf(*kernel), "a UB 0+?; undecided unknown-value");
        QCOMPARE(kernel->storages[0].needs, std::vector<std::string>{"rows"});
    }

    void sizesScratch() {
        QCOMPARE(scratchOf("T.reduce_max(a, m, dim=-1)"), "tmp_ub 8192");
        QCOMPARE(scratchOf("T.reduce_max(a[0:2, :], m, dim=-1)"), "tmp_ub 2048");
        QCOMPARE(scratchOf("T.tile.sigmoid(m, m)\nT.tile.sin(a, a)"), "tmp_ub 16384");
        QCOMPARE(scratchOf("T.tile.broadcast(a, m)"), "tmp_ub 2048");
        QCOMPARE(scratchOf("T.tile.round(m, m, 8)"), "tmp_ub 256");
        QCOMPARE(scratchOf("T.tile.sort(a, m, 8)"), "tmp_ub_1 256");
        QCOMPARE(scratchOf("T.tile.exp(a, a)"), "");
        QCOMPARE(scratchOf("t = ub(64)\nT.reduce_max(a, m, t, dim=-1)"), "");
        QCOMPARE(scratchOf("T.reduce_max(a, m, dim=-1)", {.pto = true}), "tmp_ub 4096");
        QCOMPARE(layoutOf("a = ub(100, 256)\nm = ub(100)\nT.reduce_sum(a, m, dim=-1)"),
                 "m UB 0+416, a UB 416+102400, tmp_ub UB 102816+102400; undecided over-capacity");
    }

    void warnsOfGemmsOwnUseOfL0() {
        const std::string body = std::string(kCube) + "l = T.alloc_L0A((16, 16), 'float16')\nT.gemm_v0(a, b, c)";
        QVERIFY(layoutOf(body + "\nT.annotate_address({l: 7680})" + fills("l")).ends_with("accepted hidden-l0-use"));
        QVERIFY(layoutOf(body + "\nT.annotate_address({l: 8192})" + fills("l")).ends_with("accepted"));
    }

    void versionsWhatAPipelineLoadsAhead() {
        QCOMPARE(layoutOf(std::string(kCube) + "T.copy(G[0, 0], b)\nfor k in T.Pipelined(8, num_stages=3):\n"
                                               " T.copy(G[k, 0], a)\n T.gemm_v0(a, b, c)\nT.copy(c, G[0, 0])"),
                 "b L1 0+4096, a L1 4096+24576, c L0C 0+8192; accepted");
    }

    void versionsWhatCrossesBetweenCores() {
        QCOMPARE(layoutOf(std::string(kCube) + "s = ub(8)\nu = ub(8)\nfor k in T.Pipelined(8, num_stages=2):\n"
                                               " T.copy(G[k, 0], s)\n T.copy(G[k, 0], u)\n T.copy(u, G[k, 0])\n"
                                               " T.copy(G[k, 0], a)\n T.gemm_v0(a, a, c, init=True)\n"
                                               " T.copy(G[k, 0], u)\n T.tile.add(u, u, s)"),
                 "s UB 0+64, u UB 64+32, a L1 0+8192, c L0C 0+8192, b L1 unused+4096; accepted");
    }

    void halvesUbBetweenTwoThreads() {
        QCOMPARE(layoutOf("a = ub(16, 8)\ni = T.alloc_ub((16,), 'int32')\nrow = ub(256)\n"
                          "T.copy(G[0, 0], a)\nT.copy(I[0], i)\nT.copy(G[i[0], :], row)",
                          {.divided = true}),
                 "a UB 0+256, i UB 256+32, row UB 288+1024; accepted");
    }

    void writesAllOfL1OrNone() {
        const SourceFile file = decodeSource("kernel.py", test::npuSource(std::string(kCube) + "T.gemm_v0(a, b, c)"));
        const auto program = openProgram(file);
        const auto kernel = readKernel(*program, {});
        QVERIFY(program->rewrite(*kernel, kernel->sourcePlan, {}).edits.empty());

        const Plan plan = applyChanges(*kernel, kernel->sourcePlan, {{Change::Kind::Pin, 0, 0x40000}});
        const Rewrite rewrite = program->rewrite(*kernel, plan, {});
        QVERIFY(contains(join(rewrite.notes, "\n"), "b is pinned in place too"));
        const auto written = test::readNpuSource(applyTextEdits(file, rewrite.edits).bytes);
        QCOMPARE(layoutOf(*written), "a L1 262144+8192, b L1 0+4096, c L0C 0+8192; accepted");
        QCOMPARE(written->sourcePlan.choices[1].offset, 0);
        QVERIFY(!written->sourcePlan.choices[2].offset);
    }

    void statesADesignOfAnotherDialect() {
        const Design design{.buffers = {{.name = "a", .pool = "L1", .shape = {"64", "64"}, .versions = "2"},
                                        {.name = "b", .shape = {"16", "3"}}}};
        const auto kernel = readKernel(*designProgram(design), {});
        const std::string code = tilelangAscendDialect().code(
            *kernel, kernel->sourcePlan, solve(*kernel, kernel->sourcePlan), {.withAllocations = true});
        QVERIFY2(contains(code, "# b takes 512 B in tilelang-ascend, not the 96 B"), code.c_str());
        QCOMPARE(layoutOf(code + fills("ab")), "a L1 0+16384, b UB 0+512; accepted");
    }
};

TILEPLAN_SUITE(NpuLayoutTest)
#include "npu_layout_test.moc"
