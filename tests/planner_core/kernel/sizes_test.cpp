#include <QTest>

#include "planner_core/hardware/dtype.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

using namespace tileplan;
using test::KernelBuilder;

namespace {

LaidOut laidOut(const std::vector<std::int64_t>& shape, int bits, Layout layout) {
    LaidOut buffer{.elementBits = bits, .layout = layout};
    for (const std::int64_t extent : shape) {
        buffer.shape.push_back({.value = extent});
    }
    return buffer;
}

}  // namespace

class SizesTest : public QObject {
    Q_OBJECT

private slots:
    void matchesTheSizeTable() {
        using enum Layout;
        struct Row {
            const char* pool;
            std::vector<std::int64_t> shape;
            const char* dtype;
            Layout layout;
            int versions;
            Bytes bytes;
        };
        const Row rows[] = {
            {"L1", {15, 32}, "bfloat16", Nz, 1, 1024},
            {"L1", {17, 15}, "bfloat16", Nz, 1, 1024},
            {"L1", {24, 64}, "float32", Nz, 1, 8192},
            {"L1", {2, 15, 15}, "bfloat16", Nz, 1, 1024},
            {"L1", {15, 15}, "bfloat16", MajorK, 2, 1024},
            {"L1", {17, 16}, "bfloat16", MajorK, 2, 2048},
            {"L0C", {16, 4}, "float32", L0c, 1, 1024},
            {"UB", {2, 65, 256}, "float32", CompactNz, 1, 133120},
            {"UB", {4}, "uint16", None, 2, 64},
            {"L0A", {32, 128}, "float8_e4m3fn", MajorK, 2, 8192},
            {"L1", {20, 40}, "float8_e4m3fn", MajorK, 1, 2048},
            {"L0A", {20, 40}, "float8_e4m3fn", MajorMn, 1, 1536},
            {"L1", {16, 96}, "float4_e2m1fn", MajorK, 1, 1024},
            {"L1", {20, 3}, "uint16", ScaleFactor, 2, 384},
            {"UB", {7, 9}, "float32", None, 1, 252},
            {"UB", {7, 9}, "float32", None, 3, 768},
            {"SS", {2}, "uint32", None, 2, 16},
            {"L1", {3}, "int4", None, 3, 5},
            {"UB", {8, 20}, "float32", UbNz, 1, 1024},
        };
        for (const Row& row : rows) {
            QCOMPARE(
                *bytesFor(KernelBuilder().add("a", row.pool, row.shape, row.dtype, row.layout).storage(), row.versions),
                row.bytes);
        }
    }

    void layoutsRefuseShapes() {
        QVERIFY(!measure(laidOut({64}, 16, Layout::MajorK)).refusal.empty());
        QVERIFY(!measure(laidOut({16, 3}, 8, Layout::ScaleFactor)).refusal.empty());
        QVERIFY(!measure(laidOut({16, 24}, 16, Layout::CompactNz)).refusal.empty());
        LaidOut aligned = laidOut({64, 48}, 16, Layout::MajorK);
        aligned.kAlign = 64;
        QCOMPARE(measure(aligned).refusal.text(), "the major_k layout needs a multiple of 64 columns, not 48");
        aligned.layout = Layout::MajorMn;
        QCOMPARE(measure(aligned).refusal.text(), "");
    }

    void manualSlicesPadOnlyAlongTheLeadingAxis() {
        LaidOut ring = laidOut({2, 5}, 32, Layout::None);
        ring.inUb = true;
        ring.manualVersions = 2;
        QCOMPARE(measure(ring).footprint.slotBits, 64 * 8);
        ring.manualVersions = 4;
        QCOMPARE(measure(ring).footprint.slotBits, 40 * 8);
    }

    void hugeShapesAreAnErrorAndNoOverflow() {
        QVERIFY_THROWS_EXCEPTION(InputError, measure(laidOut({INT64_MAX, INT64_MAX}, 64, Layout::MajorK)));
    }

    void explainsTheArithmetic() {
        QCOMPARE(explainSize(KernelBuilder().add("a", "L1", {17, 16}, "bfloat16", Layout::MajorK).storage(), 2).text(),
                 "a is 17 × 16 bfloat16; 17 rows pad to 32, giving 1 KiB, and 2 versions make that 2 KiB.");
    }

    void knowsDataTypes() {
        QCOMPARE(findDataType("float")->name, "float32");
        QCOMPARE(findDataType("float4_e2m1fnx2")->bits, 8);
        QCOMPARE(findDataType("halfx4")->name, "float16x4");
        QVERIFY(!findDataType("float17") && !findDataType("int8x") && !findDataType("int8x0"));
    }
};

TILEPLAN_SUITE(SizesTest)
#include "sizes_test.moc"
