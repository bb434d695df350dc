#include <QStringEncoder>
#include <QTest>
#include <random>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/project/check.h"
#include "planner_core/project/comparison_wording.h"
#include "tests/support/npu_source.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::replaced;

namespace {

using KernelPtr = std::shared_ptr<const Kernel>;

Checked checkAgainst(KernelPtr kernel, std::string text) {
    return check({.kernel = std::move(kernel),
                  .against = std::make_shared<const CompilerOutput>(readCompilerOutput("out", std::move(text)))});
}

/// "agrees", "a offset 0x0 0x20; ~b offset 0x20 0x40" with ~ for an estimate, or "refused: why".
QString resultOf(KernelPtr kernel, std::string text) {
    try {
        const auto comparison = checkAgainst(std::move(kernel), std::move(text)).comparison;
        if (!comparison->refusal.empty()) {
            return QString::fromStdString("refused: " + comparison->refusal.text());
        }
        std::vector<std::string> parts(comparison->agrees() ? 1 : 0, "agrees");
        for (const auto* list : {&comparison->differences, &comparison->estimates}) {
            for (const Difference& one : *list) {
                parts.push_back(fmt::format("{}{} {} {} {}", list == &comparison->estimates ? "~" : "", one.name,
                                            fieldName(one.field).id, formatValue(one.field, one.ours).text(),
                                            formatValue(one.field, one.theirs).text()));
            }
        }
        return QString::fromStdString(join(parts, "; "));
    } catch (const InputError& error) {
        return QString::fromStdString("refused: " + error.cause());
    }
}

/// tilelang-ascend: a at 0 and b at 4096, each of 4 KiB.
KernelPtr npuPair(const std::string& more = {}, bool planning = false) {
    return test::readNpu(
        "a = ub(16, 64)\nb = ub(16, 64)\n" + more + "\nT.copy(G[0, 0], a)\nT.tile.exp(b, a)\nT.copy(b, G[0, 0])",
        {.planning = planning});
}

std::string npuCode(const std::string& lines) {
    return "extern \"C\" __global__ __aicore__ void main_kernel(GM_ADDR G_handle) {\n" + lines +
           "  if ASCEND_IS_AIV {\n    printf(\"}\");\n  }\n}\n";
}

std::string declared(const std::string& name, Bytes offset, int count = 1024, const std::string& pool = "ub") {
    return fmt::format("  auto {} = ascend_{}.GetWithOffset<float>({}, {});\n", name, pool, count, offset);
}

const std::string kNpuPair = npuCode(declared("a", 0) + declared("b", 4096));

/// Mainline: two buffers of 512 B in L1, with these entries.
KernelPtr pinnedPair(const std::string& offsets, const std::string& versions = "a: 1, b: 1") {
    return test::readLaunch("a = T.alloc_l1((16, 16), 'bfloat16')\nb = T.alloc_l1((16, 16), 'bfloat16')\n" +
                            (offsets.empty() ? ""
                                             : "T.annotate_buffer_versions({" + versions +
                                                   "})\nT.annotate_buffer_addresses({" + offsets + "})\n") +
                            "T.copy(X[0, 0], a)\nT.copy(X[0, 16], b)");
}

std::string logged(const std::string& name, const std::string& offset, Bytes bytes = 512) {
    return fmt::format(
        "[10:00:00] pass.h:9: Debug:     Buffer: {} (Type: bfloat16), Start Offset: {}, Size: {} bytes\n", name, offset,
        bytes);
}

std::string logOf(const std::string& pool, const std::string& lines) {
    return "Debug:   Merged Buffer Name: buf_dyn_" + pool + "\n" + lines + "Debug: End of Memory Allocation Plan.\n";
}

std::string namelessCode(const std::string& uses) {
    return "extern \"C\" __global__ __cube__ void main_kernel(__gm__ half* X) {\n"
           "  __cbuf__ uint8_t *buf_dyn_l1 = (__cbuf__ uint8_t *)0;\n  use(" +
           uses + ");\n}\n";
}

}  // namespace

/// The samples are written for these tests, in the compilers' formats.
class AgainstTest : public QObject {
    Q_OBJECT

private slots:
    void generatedSourceIsComparedByName() {
        const KernelPtr kernel = npuPair();
        QCOMPARE(resultOf(kernel, kNpuPair), "agrees");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0, 2048) + declared("b", 8192))),
                 "a bytes 4 KiB 8 KiB; b offset 0x1000 0x2000");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0) + declared("c", 4096))),
                 "c present no yes; b present yes no");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0) + declared("b", 4096, 1024, "l1"))), "b pool UB L1");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0) + declared("b_1", 4096))), "agrees");
    }

    void aDifferenceIsADoubt() {
        QCOMPARE(checkAgainst(npuPair(), kNpuPair).outcome.verdict, Verdict::Accepted);
        const Outcome outcome = checkAgainst(npuPair(), npuCode(declared("b", 0) + declared("a", 4096))).outcome;
        QCOMPARE(outcome.verdict, Verdict::Undecided);
        QCOMPARE(outcome.diagnostics.size(), 1U);
        QCOMPARE(outcome.diagnostics[0].code, Code::DiffersFromCompiler);
        QCOMPARE(outcome.diagnostics[0].message.text(), "the compiler puts b at 0x0, not at 0x1000");
        QCOMPARE(outcome.diagnostics[0].storages.size(), 2U);
    }

    void sourceCountsElementsWithoutPadding() {
        const KernelPtr kernel = test::readNpu("a = ub(4, 10)\nT.copy(G[0, 0], a)");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0, 40))), "agrees");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0, 64))), "agrees");
        QCOMPARE(resultOf(kernel, npuCode(declared("a", 0, 48))), "a bytes 256 B 192 B");
        const KernelPtr cube = test::readNpu(
            "a = T.alloc_L1((8, 128), 'float16')\nb = T.alloc_L1((128, 24), 'float16')\n"
            "c = T.alloc_L0C((8, 24), 'float32')\nT.gemm_v0(a, b, c, init=True)");
        // The planner gives b 8,160 B.
        QCOMPARE(resultOf(cube, npuCode(declared("a", 0, 960, "l1") + declared("b", 3840, 2048, "l1") +
                                        declared("c", 0, 192, "l0c"))),
                 "agrees");
    }

    void aSliceOfPtoIsNoBuffer() {
        const std::string code = npuCode(
            "  tl::ascend_pto::TileUbDataND<float, 16, 64, 16, 64> a;\n  TASSIGN(a, 0);\n"
            "  tl::ascend_pto::TileUbDataND<float, 16, 64, 16, 64> b;\n  TASSIGN(b, 4096);\n"
            "  tl::ascend_pto::TileUbDataND<float, 1, 64, 1, 64> b_temp_0;\n  TASSIGN(b_temp_0, 4096 + 64 * 4);\n");
        QCOMPARE(resultOf(npuPair(), code), "agrees");
        QCOMPARE(resultOf(npuPair(), replaced(code, "(b, 4096)", "(b, 8192)")), "b offset 0x1000 0x2000");
    }

    void scratchIsFoundByItsPlace() {
        const KernelPtr kernel =
            test::readNpu("a = ub(16, 64)\nr = ub(16)\nT.copy(G[0, 0], a)\nT.reduce_max(a, r, dim=-1)");
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        std::string lines;
        std::string scratch;
        for (const Block& block : outcome.blocks) {
            const Storage& storage = kernel->storages[block.storage];
            (storage.hidden ? scratch : lines) +=
                declared(storage.hidden ? "any_name" : storage.name, *block.offset, static_cast<int>(*block.bytes / 4));
        }
        QCOMPARE(resultOf(kernel, npuCode(lines + scratch)), "agrees");
        QCOMPARE(resultOf(kernel, npuCode(lines)), "tmp_ub present yes no");
    }

    void thePlannersLog() {
        const std::string log =
            "Planning memory for scope: shared\nBuffer a: [1, 2], size=4096\n"
            "Allocated buffer a at offset 0 (size=4096)\nAllocated buffer b at offset 4096 (size=4096)\n"
            "Scope shared memory usage: 8192/196352 bytes\n";
        const KernelPtr kernel = npuPair({}, true);
        QCOMPARE(resultOf(kernel, log), "agrees");
        QCOMPARE(resultOf(kernel, replaced(log, "0 (size=4096", "0 (size=64")), "a bytes 4 KiB 64 B");
        QVERIFY(resultOf(kernel, log.substr(0, log.find("Scope"))).contains("cut off"));
        QVERIFY(resultOf(kernel, "Found NPU memory allocation: a scope=shared size=4096 bytes").contains("no offsets"));
    }

    void thePlannersErrors() {
        const std::string noRoom = "TVMError: Memory allocation failed for: b required: 4096, new memory available: 64";
        QCOMPARE(resultOf(npuPair({}, true), noRoom), "b verdict accepted rejected");
        const Checked differing = checkAgainst(npuPair({}, true), noRoom);
        QVERIFY(differing.outcome.diagnostics[0].range == (ByteRange{196288, 196288 + 4096}));
        const KernelPtr huge = test::readNpu("b = ub(256, 256)\nT.copy(G[0, 0], b)", {.planning = true});
        QCOMPARE(resultOf(huge, replaced(noRoom, "4096", "262144")), "agrees");
        QCOMPARE(resultOf(huge, noRoom), "b bytes 256 KiB 4 KiB");
        QCOMPARE(resultOf(npuPair("T.annotate_address({a: 0, b: 32})", true),
                          "Memory allocation failed for: b memory allocate conflict with: b at 32"),
                 "agrees");
        QCOMPARE(resultOf(npuPair("T.annotate_address({a: 0})\nT.annotate_address({a: 64})"),
                          "Buffer a already been allocated."),
                 "agrees");
        QCOMPARE(
            resultOf(test::readNpu("a = ub(n)\nT.copy(G[0, 0], a)"), "is false: Extent must be an integer constant"),
            "agrees");
        QCOMPARE(resultOf(huge, "Duplicate buffer name found: b. Please").section(' ', 0, 1), "b problem");
        QCOMPARE(resultOf(npuPair(),
                          "failed! Out of memory in scope: shared\n12:00 Buffer: a\n12:00 Required size: 4096\n"
                          "12:00 Current offset: 0\n"),
                 "a verdict accepted rejected");
    }

    void mainlinesLog() {
        const KernelPtr kernel = pinnedPair("a: 1024, b: 0");
        QCOMPARE(resultOf(kernel, logOf("l1", logged("b", "0") + logged("a", "T.int64(1024)"))), "agrees");
        QCOMPARE(resultOf(kernel, logOf("l1", logged("b", "0") + logged("a", "512"))), "a offset 0x400 0x200");
        QCOMPARE(resultOf(kernel, logOf("l1", logged("b", "0"))), "a present yes no");
        QCOMPARE(resultOf(pinnedPair(""), logOf("l1", logged("a", "4096") + logged("b", "8192"))),
                 "agrees; ~a offset 0x0 0x1000; ~b offset 0x200 0x2000");
        QCOMPARE(resultOf(pinnedPair("a: 0, b: 0"), logOf("l1", logged("b", "0") + logged("a", "0"))),
                 " problem overlap -");
    }

    void theLogLeavesOutALoneBufferAndSplitsUb() {
        const KernelPtr kernel = test::readLaunch(R"(
            lone = T.alloc_l1((16, 16), "bfloat16")
            own = T.alloc_shared((256,), "bfloat16")
            T.annotate_buffer_versions({own: 1})
            T.annotate_buffer_addresses({own: 64})
            T.copy(X[0, 0], lone)
            if sid == 1:
                T.copy(X[0, :256], own)
                T.copy(own, Y[0, :256]))",
                                                  true);
        QCOMPARE(resultOf(kernel, logOf("shmem", logged("own_aiv1", "64"))), "agrees");
        QCOMPARE(resultOf(kernel, logOf("shmem", logged("own_aiv0", "64") + logged("own_aiv1", "64"))),
                 "own_aiv0 present no yes");
    }

    void mainlinesSourceIsComparedByPlaces() {
        const KernelPtr kernel = pinnedPair("a: 1024, b: 4096");
        const auto uses = [](const std::string& second) {
            return namelessCode("((__cbuf__ bfloat16_t*)buf_dyn_l1 + 512), " + second);
        };
        for (const char* second : {"&(((__cbuf__ float*)buf_dyn_l1)[(((k & 1) * 64) + 1024)])",
                                   "((__cbuf__ fp8_e4_t*)buf_dyn_l1 + ((((int64_t)k) * (int64_t)8) + (int64_t)4096))",
                                   "*(uint2*)(((__cbuf__ half*)buf_dyn_l1) + ((k + 2064) - 16))",
                                   "((__cbuf__ uint8_t*)((__cbuf__ half*)buf_dyn_l1 + 2048) + 9000)"}) {
            QCOMPARE(resultOf(kernel, uses(second)), "agrees");
        }
        QCOMPARE(resultOf(kernel, uses("((__cbuf__ half*)buf_dyn_l1 + 4096)")), "b offset 0x1000 0x2000");
        QCOMPARE(resultOf(kernel, uses("0")), "b offset 0x1000 -");
        QCOMPARE(resultOf(kernel, uses("(__cbuf__ half*)buf_dyn_l1 + 2048, (__cbuf__ half*)buf_dyn_l1")),
                 " offset - 0x0");
        QVERIFY(resultOf(kernel, uses("(__cbuf__ odd_t*)buf_dyn_l1 + 4")).contains("odd_t is not known"));
        QVERIFY(resultOf(pinnedPair(""), uses("0")).contains("nothing can be compared"));
    }

    void mainlinesErrors_data() {
        QTest::addColumn<QString>("offsets");
        QTest::addColumn<QString>("versions");
        QTest::addColumn<QString>("message");
        const QString counts = "a: 1, b: 1";
        QTest::newRow("overlap") << "a: 0, b: 0" << counts
                                 << "Buffer placements overlap in shared.l1: b [0, 512) and\n  a [0, 512)";
        QTest::newRow("misaligned") << "a: 32" << counts
                                    << "shared.l1 byte address must be a non-negative integer divisible by 512, got 32";
        QTest::newRow("negative") << "a: -512" << counts
                                  << "shared.l1 byte offset must be a non-negative integer divisible by 512, got -512";
        QTest::newRow("too high") << "a: 524288" << counts
                                  << "shared.l1 byte address must be below the 524288-byte capacity, got 524288";
        QTest::newRow("alignment") << "a: 32" << counts << "Buffer placement for a requires 512-byte alignment";
        QTest::newRow("past the end")
            << "a: 524288" << counts
            << "Buffer placement for a at byte 524288 with size 512 exceeds shared.l1 capacity of 524288 bytes";
        QTest::newRow("no count") << "a: 0" << "b: 1"
                                  << "requires an explicit version count in T.annotate_buffer_versions for storage a";
        QTest::newRow("no owner") << "a: 0" << "a: 2"
                                  << "Cannot place storage a: requested 2 versions but AutoSchedule selected 1; the";
    }

    void mainlinesErrors() {
        QFETCH(QString, offsets);
        QFETCH(QString, versions);
        QFETCH(QString, message);
        const std::string traceback =
            "Traceback (most recent call last):\n  File \"k.py\", line 3\nError: " + message.toStdString();
        QCOMPARE(resultOf(pinnedPair(offsets.toStdString(), versions.toStdString()), traceback), "agrees");
        QVERIFY(resultOf(pinnedPair("a: 1024, b: 2048"), traceback).contains("verdict accepted rejected"));
    }

    void anErrorIsAboutOneFault() {
        const std::string misaligned = "shared.l1 byte address must be a non-negative integer divisible by 512, got 32";
        QCOMPARE(checkAgainst(pinnedPair("a: 1024, b: 32"), misaligned).comparison->named, std::vector{1});
        QCOMPARE(resultOf(pinnedPair("a: 1024, b: 64"), misaligned), " problem misaligned misaligned");
        const std::string budget = "Z3 loop scheduling failed: scope \"shared.l1\" capacity is negative (-64). Non";
        QCOMPARE(resultOf(pinnedPair("a: 0, b: 0"), budget), " problem overlap over-loop-budget");
        QVERIFY(resultOf(pinnedPair(""), replaced(budget, ".l1", ".aiv1")).contains("does not use UB"));
        const KernelPtr huge = test::readLaunch(
            "a = T.alloc_l1((1024, 512), 'bfloat16')\nT.annotate_buffer_versions({a: 1})\n"
            "T.annotate_buffer_addresses({a: 0})\nT.copy(X[0, 0], a)");
        QCOMPARE(resultOf(huge, "Allocation a exceeds shared.l1 capacity of 524288 bytes"), "agrees");
    }

    void theSchedulersErrorNamesOnlyAPool() {
        const KernelPtr kernel = test::readLaunch(R"(
            a = T.alloc_shared((80, 1024), "bfloat16")
            b = T.alloc_shared((80, 1024), "bfloat16")
            for k in T.serial(8):
                T.copy(X[k * 80, 0], a)
                T.copy(X[k * 80, 1024], b)
                T.copy(a, Y[k * 80, 0])
                T.copy(b, Y[k * 80, 1024]))");
        QCOMPARE(resultOf(kernel,
                          "Z3 loop scheduling failed: scope \"shared\" capacity 253952 is insufficient for minimum "
                          "buffer usage 327680."),
                 "agrees");
    }

    void ofSeveralKernelsTheBestIsTaken() {
        const std::string other = npuCode(declared("a", 64) + declared("x", 4096));
        QCOMPARE(resultOf(npuPair(), other + kNpuPair + other), "agrees");
        const std::string error = "Memory allocation failed for: b required: 4096, new memory available: 0\n";
        QCOMPARE(resultOf(npuPair(), kNpuPair + error), "b verdict accepted rejected");
        QCOMPARE(resultOf(npuPair(), kNpuPair + replaced(error, ": b", ": x")), "agrees");
        QCOMPARE(resultOf(npuPair(), kNpuPair + replaced(error, "4096", "400000")), "agrees");
        QCOMPARE(resultOf(pinnedPair("a: 0, b: 512"), logOf("l1", logged("x", "0")) + logOf("shmem", logged("y", "0")) +
                                                          "TileLang begins to compile kernel\n" +
                                                          logOf("l1", logged("a", "0") + logged("b", "512"))),
                 "agrees");
    }

    void textAsPeopleSaveIt() {
        const QString code = QString::fromStdString(replaced(kNpuPair, "4096", "8192"));
        const auto utf16 = [&](QStringConverter::Encoding encoding) {
            return QByteArray(QStringEncoder(encoding, QStringConverter::Flag::WriteBom)("// 内存\r\n" + code));
        };
        for (const QByteArray& bytes :
             {QString(code).replace("\n", "\r\n").toUtf8(), QString(code).replace(' ', QChar::Nbsp).toUtf8(),
              "\xEF\xBB\xBF" + code.toUtf8(), "\xC4\xDA\n" + code.toUtf8(),
              QString(code).replace("\n", "\n[rank0]: 12:00:01 | ").toUtf8(),
              QString(code).replace("auto", "\x1b[38;5;28mauto\x1b(B\x1b[m").toUtf8(), utf16(QStringConverter::Utf16LE),
              utf16(QStringConverter::Utf16BE)}) {
            QCOMPARE(resultOf(npuPair(), bytes.toStdString()), "b offset 0x1000 0x2000");
        }
    }

    void otherTextIsRefused() {
        const KernelPtr kernel = npuPair();
        QVERIFY(resultOf(kernel, " \n").contains("empty"));
        QVERIFY(resultOf(kernel, "ImportError: no module").contains("not a compiler's"));
        QVERIFY(resultOf(kernel, npuCode("")).contains("not a compiler's"));
        QVERIFY(resultOf(kernel, std::string("ELF\0\0\1", 6)).contains("binary"));
        QVERIFY(resultOf(kernel, declared("a", 0) + declared("b", 4096)).contains("cut off"));
        QVERIFY(resultOf(kernel, npuCode(declared("x", 0) + declared("y", 4096))).contains("another kernel"));
        QVERIFY(resultOf(kernel, "Duplicate buffer name found: x.").contains("another kernel"));
        QVERIFY(resultOf(kernel, logOf("shmem", logged("a", "0"))).contains("written in tilelang-ascend"));
        QVERIFY(resultOf(pinnedPair(""), logOf("l1", "")).contains("nothing to compare"));
        QVERIFY(resultOf(kernel, std::string(kMaxOutputBytes + 1, ' ')).contains("16 MiB"));
        QVERIFY(resultOf(kernel, QString::fromStdString(kNpuPair).repeated(1001).toStdString()).contains("1,000"));
    }

    void noTextThatIsCutOffAgrees() {
        const std::string log = logOf("l1", logged("a", "0") + logged("b", "512"));
        for (const auto& [kernel, text, end] : {std::tuple(npuPair(), kNpuPair, kNpuPair.rfind('}')),
                                                std::tuple(pinnedPair("a: 0, b: 512"), log, log.rfind('n'))}) {
            for (std::size_t length = 0; length <= end; ++length) {
                QVERIFY2(resultOf(kernel, text.substr(0, length)).startsWith("refused"),
                         text.substr(0, length).c_str());
            }
        }
    }

    void damagedTextGivesAResultOrARefusal() {
        const std::vector<std::pair<KernelPtr, std::string>> samples{
            {npuPair(), kNpuPair},
            {pinnedPair("a: 0, b: 512"), namelessCode("((__cbuf__ half*)buf_dyn_l1 + ((k * 2) + 256))")},
            {pinnedPair("a: 0, b: 0"), "Buffer placements overlap in shared.l1: b [0, 512) and a [0, 512)"}};
        constexpr const char* kPieces[] = {"-", "(", ")", "99999999999999999999", "70368744177664", "\x1b", "}", "\n"};
        std::mt19937 random(15);
        for (int round = 0; round < 900; ++round) {
            auto [kernel, text] = samples[round % samples.size()];
            text.replace(random() % text.size(), random() % 4, kPieces[random() % std::size(kPieces)]);
            QVERIFY2(!resultOf(kernel, text).isEmpty(), text.c_str());
        }
    }
};

TILEPLAN_SUITE(AgainstTest)
#include "against_test.moc"
