#include "planner_core/project/grow.h"

#include <QTest>
#include <random>

#include <fmt/format.h>

#include "planner_core/dialects/registry.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

constexpr Bytes kUb = 192 * kKiB;

/// A tilelang-ascend kernel whose buffers are all live together, and pinned side by side for n = `step`.
struct GrownKernel {
    explicit GrownKernel(std::mt19937& random) {
        const auto pick = [&](int count) { return static_cast<int>(random() % static_cast<unsigned>(count)); };
        step = std::array{1, 1, 2, 3, 8}[pick(5)];
        most = pick(4) == 0 ? step * (1 + pick(12)) : 1000;
        for (int count = 2 + pick(3); count > 0; --count) {
            buffers.push_back({8 * (1 + pick(64)), buffers.empty() ? 1 : pick(4)});
        }
    }

    struct Buffer {
        int columns;
        /// Which of kRows.
        int rows;
    };
    static constexpr std::array kRows{"8", "n", "(n + 1) // 2", "n * n"};

    static Bytes bytesOf(const Buffer& buffer, Bytes n) {
        return std::array<Bytes, 4>{8, n, (n + 1) / 2, n * n}[buffer.rows] * buffer.columns * 4;
    }

    std::string source() const {
        std::string allocations;
        std::string pins;
        std::string loads;
        std::string stores;
        Bytes offset = 0;
        for (std::size_t id = 0; id < buffers.size(); ++id) {
            allocations += fmt::format("            b{} = T.alloc_ub(({}, {}), 'float32')\n", id,
                                       kRows[buffers[id].rows], buffers[id].columns);
            pins += fmt::format("b{}: {}, ", id, offset);
            loads += fmt::format("            T.copy(X[0, 0], b{})\n", id);
            stores += fmt::format("            T.copy(b{}, X[0, 0])\n", id);
            offset += bytesOf(buffers[id], step);
        }
        return fmt::format(R"(import tilelang
import tilelang.language as T
@tilelang.jit(pass_configs={{tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC: True}})
def make():
    n = {0}
    assert n % {0} == 0 and n <= {1}
    @T.prim_func
    def main(X: T.Tensor((1 << 20, 512), 'float32')):
        with T.Kernel(1, is_npu=True) as (cid, vid):
{2}            T.annotate_address({{{3}}})
{4}{5}    return main
)",
                           step, most, allocations, pins, loads, stores);
    }

    /// By trying every value, with no code of the product.
    std::pair<std::int64_t, std::string> limit() const {
        std::int64_t largest = 0;
        for (int n = step; n <= most; n += step) {
            Bytes total = 0;
            for (const Buffer& buffer : buffers) {
                total += bytesOf(buffer, n);
            }
            if (total > kUb) {
                return {largest, "UB"};
            }
            largest = n;
        }
        return {largest, "assert"};
    }

    int step = 1;
    int most = 0;
    std::vector<Buffer> buffers;
};

}  // namespace

class GrowTest : public QObject {
    Q_OBJECT

private slots:
    void equalsBruteForce() {
        std::map<std::string, int> stops;
        for (unsigned seed = 1; seed <= 40; ++seed) {
            std::mt19937 random(seed);
            const GrownKernel kernel(random);
            const auto program = openProgram(decodeSource("k.py", kernel.source()));
            const std::vector<KnobLimit> limits =
                grow({.program = program.get()},
                     {.refit = {.timeLimit = std::chrono::minutes(1)}, .timeLimit = std::chrono::minutes(10)});
            QCOMPARE(limits.size(), 1U);
            const auto [largest, stoppedBy] = kernel.limit();
            const KnobLimit& found = limits.front();
            QVERIFY2(found.largest.value_or(0) == largest && found.stoppedBy == stoppedBy && found.isProven,
                     fmt::format("seed {}: {} by {} in place of {} by {}\n{}", seed, found.largest.value_or(0),
                                 found.stoppedBy, largest, stoppedBy, kernel.source())
                         .c_str());
            ++stops[stoppedBy];
        }
        QVERIFY(stops["UB"] >= 10 && stops["assert"] >= 3);
    }
};

TILEPLAN_SUITE(GrowTest)
#include "grow_test.moc"
