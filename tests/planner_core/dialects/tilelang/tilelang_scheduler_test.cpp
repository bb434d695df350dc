#include <QRegularExpression>
#include <QTest>
#include <random>
#include <string>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/placement/edits.h"
#include "planner_core/repair/fit.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;

namespace {

/// "accepted", or the codes of the errors; or, if there are none, "?" and those of the doubts.
QString verdictOf(const Kernel& kernel, const Plan& plan) {
    const Outcome outcome = solve(kernel, plan);
    return QString::fromStdString(outcome.verdict == Verdict::Accepted ? "accepted"
                                  : outcome.verdict == Verdict::Rejected
                                      ? test::codesOf(outcome)
                                      : "?" + test::codesOf(outcome, Severity::Doubt));
}

QString verdictOf(const Kernel& kernel) {
    return verdictOf(kernel, kernel.sourcePlan);
}

/// Lines that allocate so many KiB of UB, for words like "a=100".
std::string tiles(const QString& words) {
    std::string text;
    for (const QString& word : words.split(' ', Qt::SkipEmptyParts)) {
        text += fmt::format("{} = T.alloc_shared(({}, 256), 'float32')\n", word.section('=', 0, 0).toStdString(),
                            word.section('=', 1).toStdString());
    }
    return text;
}

/// `W a` stands for a write of `a`, `R a` for a read, and `WR a` for both.
std::string expand(QString body) {
    body.replace(QRegularExpression("\\bWR (\\w+)"), "W \\1; R \\1");
    body.replace(QRegularExpression("\\bW (\\w+)"), "T.copy(X[0, 0], \\1)");
    body.replace(QRegularExpression("\\bR (\\w+)"), "T.copy(\\1, Y[0, 0])");
    body.replace("VERSIONS", "T.annotate_buffer_versions").replace("PINS", "T.annotate_buffer_addresses");
    body.replace("OWNS", "annotations={'multi_buffer_eligible': [a]}");
    return body.toStdString();
}

std::shared_ptr<const Kernel> read(const QString& sizes, const QString& body) {
    return test::readLaunch(tiles(sizes) + expand(body), body.contains("sid"));
}

/// The launch within a factory that has `options` for its `jit`, after the statement `setup`.
std::string sourceOf(const QString& options, const QString& sizes, const QString& body, const char* setup = "pass") {
    const QString launch = QString::fromStdString(tiles(sizes) + expand(body)).replace("\n", "\n   ");
    return fmt::format(
        "import tilelang, tilelang.ascend.language as T\n@tilelang.jit({})\ndef make():\n {}\n @T.prim_func\n"
        " def main(X: T.Tensor((512, 256), 'float32'), Y: T.Tensor((512, 256), 'float32')):\n"
        "  with T.MixedKernel(8) as (bx, sid):\n   {}\n return main\n",
        options.toStdString(), setup, launch.toStdString());
}

void row(const char* name, const char* sizes, const QString& body, const char* expected) {
    QTest::newRow(name) << QString(sizes) << body << QString(expected);
}

void addColumns() {
    QTest::addColumn<QString>("sizes");
    QTest::addColumn<QString>("body");
    QTest::addColumn<QString>("expected");
}

constexpr const char* kNoReuse = "pass_configs={'tl.disable_shared_memory_reuse': True}";
constexpr const char* kRefused = "unhonored-version-count";

/// Buffers in two pipelined loops and outside them, as numbers.
struct RandomLoops {
    struct Buffer {
        Bytes bytes = 0;
        /// Bit 0 and bit 1: the loops that own it.
        unsigned loops = 0;
        int declared = 0;
    };

    explicit RandomLoops(std::mt19937& random) : buffers(2 + random() % 4) {
        for (Buffer& buffer : buffers) {
            buffer = {static_cast<Bytes>(4 * (1 + random() % 28'000)), static_cast<unsigned>(random() % 4),
                      random() % 4 == 0 ? 2 : 0};
        }
    }

    QString body() const {
        std::string text;
        std::array<std::string, 3> uses{"for i in T.Pipelined(8, num_stages=3):\n pass\n",
                                        "for j in T.Pipelined(8, num_stages=3):\n pass\n", ""};
        for (std::size_t id = 0; id < buffers.size(); ++id) {
            const Buffer& buffer = buffers[id];
            text += fmt::format("b{} = T.alloc_shared({}, 'float32')\n", id, buffer.bytes / 4);
            text += buffer.declared > 0 ? fmt::format("VERSIONS({{b{}: 2}})\n", id) : "";
            uses[0] += (buffer.loops & 1U) != 0 ? fmt::format(" WR b{}\n", id) : "";
            uses[1] += (buffer.loops & 2U) != 0 ? fmt::format(" WR b{}\n", id) : "";
            uses[2] += buffer.loops == 0 ? fmt::format("WR b{}\n", id) : "";
        }
        return QString::fromStdString(text + uses[0] + uses[1] + uses[2]);
    }

    /// Every choice of counts that the scheduler may make in one loop.
    std::vector<std::vector<int>> choicesIn(unsigned loop) const {
        std::vector<std::pair<std::vector<int>, Bytes>> all(1);
        bool anyOpen = false;
        for (const Buffer& buffer : buffers) {
            const bool isOwned = (buffer.loops & loop) != 0;
            const bool isOpen = isOwned && buffer.declared == 0;
            anyOpen = anyOpen || isOpen;
            const int least = isOwned && !isOpen ? buffer.declared : 1;
            for (const auto& [counts, bytes] : std::exchange(all, {})) {
                for (int count = least; count <= (isOpen ? 3 : least); ++count) {
                    all.emplace_back(counts, bytes + (isOwned ? count * buffer.bytes : 0)).first.push_back(count);
                }
            }
        }
        std::vector<std::vector<int>> allowed;
        for (const auto& [counts, bytes] : all) {
            if (!anyOpen || bytes <= 248 * kKiB) {
                allowed.push_back(counts);
            }
        }
        return allowed;
    }

    /// The most that the pool takes; -1 if a loop has no choice.
    Bytes worst() const {
        Bytes most = -1;
        for (const std::vector<int>& first : choicesIn(1)) {
            for (const std::vector<int>& second : choicesIn(2)) {
                Bytes total = 0;
                for (std::size_t id = 0; id < buffers.size(); ++id) {
                    total += std::max(first[id], second[id]) * roundUp(buffers[id].bytes, 32);
                }
                most = std::max(most, total);
            }
        }
        return most;
    }

    std::vector<Buffer> buffers;
};

}  // namespace

class TilelangSchedulerTest : public QObject {
    Q_OBJECT

private:
    static void judge() {
        QFETCH(QString, sizes);
        QFETCH(QString, body);
        QFETCH(QString, expected);
        QCOMPARE(verdictOf(*read(sizes, body)), expected);
    }

private slots:
    void budgets_data() {
        addColumns();
        const char* const over = "over-loop-budget";
        const QString both = "for k in T.serial(4):\n WR a\n WR b\n";
        const QString deep = "for k in T.Pipelined(8, num_stages=4):\n WR a\n WR b\n";
        row("exactly the capacity", "a=124 b=124", both, "accepted");
        row("one KiB more", "a=124 b=125", both, over);
        row("bare ones", "a=124 b=125", "VERSIONS({a: 1, b: 1})\n" + both, "?may-not-fit");
        row("one is still open", "a=124 b=125", "VERSIONS({a: 1})\n" + both, over);
        row("a mode alone is open", "a=124 b=125", "VERSIONS({a: 1, b: 'auto'})\n" + both, over);
        row("a declared count is charged", "a=100 b=50", "VERSIONS({a: 2})\n" + both, over);
        row("but once where the loop does not own it", "a=100 b=50",
            "VERSIONS({a: 2})\nfor i in T.serial(4):\n W a\n for k in T.serial(4):\n  R a\n  WR b", "?may-not-fit");
        row("what is only read is charged", "a=200 b=50", "W a\nfor k in T.serial(4):\n R a\n WR b", over);
        row("an outer loop is charged for its inner ones", "a=100 b=100 c=50",
            "for i in T.serial(4):\n WR c\n for k in T.serial(4):\n  WR a\n for k in T.serial(4):\n  WR b", over);
        row("a loop that owns nothing", "a=200 b=50", "W a; W b\nfor k in T.serial(4):\n R a\n R b", "?may-not-fit");
        row("each loop apart", "a=200 b=50", "for k in T.serial(4):\n WR a\nfor k in T.serial(4):\n WR b",
            "?may-not-fit");
        row("lifted", "a=124 b=125", "T.annotate_unlimit_memory('shared')\n" + both, "?may-not-fit");
        row("lifted elsewhere", "a=124 b=125", "T.annotate_unlimit_memory('shared.l1')\n" + both, over);
        row("perhaps lifted", "a=124 b=125", "if vendor.flag:\n T.annotate_unlimit_memory('shared')\n" + both,
            "?may-not-fit");
        row("SS cannot be lifted", "", "T.annotate_unlimit_memory('shared.ss')", "compiler-stops");
        row("perhaps not used there", "a=124 b=125", "for k in T.serial(4):\n WR a\n if vendor.flag:\n  WR b",
            "?may-not-fit");
        row("SIMT lowers it", "a=110 b=110", both + " with T.SimtVF(threads=32):\n  a[0, 0] = 1", over);
        row("each vector core has its own", "a=200 b=200",
            "for k in T.serial(4):\n if sid == 0:\n  WR a\n else:\n  WR b", "accepted");
        row("what is common counts on both", "a=200 b=64",
            "c = T.alloc_l0c((128, 256), 'float32')\nfor k in T.serial(4):\n T.dual_copy(c, b)\n if sid == 1:\n  WR a",
            over);
        row("it keeps open counts within the pool", "a=50 b=40", deep, "accepted");
        row("unless it is lifted", "a=50 b=40", "T.annotate_unlimit_memory('shared')\n" + deep, "?may-not-fit");
        row("no choice fills the pool", "a=50 b=50 c=48", "WR c\n" + deep, "accepted");
        row("one choice overfills it", "a=50 b=50 c=49", "WR c\n" + deep, "?may-not-fit");
        row("two owners may each raise one count", "a=80 b=80", deep + deep, "?may-not-fit");
        row("beside a pin", "a=50 b=50 c=48", "VERSIONS({c: 1})\nPINS({c: 0})\nWR c\n" + deep, "accepted");
        row("beside a larger pin", "a=50 b=50 c=49", "VERSIONS({c: 1})\nPINS({c: 0})\nWR c\n" + deep,
            "?open-version-count");
        const QString unknown = "for k in T.Pipelined(8, num_stages=vendor.stages):\n WR a\n";
        row("unknown stages stay within it", "a=50", unknown, "accepted");
        row("but may leave no room", "a=50 b=50", "WR b\n" + unknown, "?may-not-fit");
    }
    void budgets() { judge(); }

    void poolsWithoutPins_data() {
        addColumns();
        row("one buffer", "a=249", "WR a", "over-capacity");
        row("that may not be used", "a=249", "if vendor.flag:\n WR a", "?may-not-fit");
        row("its versions", "a=125", "VERSIONS({a: 2})\nfor k in T.serial(4):\n WR a", "over-capacity");
        row("the operands of a copy", "a=125 b=125", "W a\nT.copy(a, b)", "over-capacity");
        row("the buffers of a VF block", "a=125 b=125", "with T.SimdVF():\n b[0, 0] = a[0, 0]", "over-capacity");
        row("those under one condition in it", "a=125 b=125", "with T.SimdVF():\n if bx < 3:\n  b[0, 0] = a[0, 0]",
            "over-capacity");
        row("those of its two arms", "a=125 b=125",
            "with T.SimdVF():\n if bx < 3:\n  b[0, 0] = 1\n else:\n  a[0, 0] = 1", "?may-not-fit");
        row("one after the other", "a=125 b=125", "WR a\nWR b", "?may-not-fit");
        row("SS", "", "a = T.alloc_ss(400)\nb = T.alloc_ss(400)\na[0] = 1\nb[0] = 1", "over-capacity");
        const QString bare = "WR a\nfor i in T.Parallel(8):\n a[0, i] = 1";
        row("a loop that may become SIMT", "a=217", bare, "?may-not-fit");
        row("with a pin", "a=217", "VERSIONS({a: 1})\nPINS({a: 0})\n" + bare, "?may-not-fit");
        row("with room for that", "a=216", "VERSIONS({a: 1})\nPINS({a: 0})\n" + bare, "accepted");
        const QString reducer =
            "VERSIONS({a: 1})\nPINS({a: 0})\nW a\nwith T.SimtVF(threads=256):\n"
            " s = T.alloc_reducer((1,), 'float32')\n T.finalize_reducer(s)";
        row("a reducer's workspace fits", "a=215", reducer, "accepted");
        row("a reducer's workspace has no room", "a=216", reducer, "no-room");
        row("a SIMT block in doubt", "a=240", "WR a\nif vendor.flag:\n with T.SimtVF():\n  a[0, 0] = 1",
            "?may-not-fit");
    }
    void poolsWithoutPins() { judge(); }

    void owners_data() {
        addColumns();
        const QString counter = "VERSIONS({a: (2, 'write_counter')})\n";
        const QString loop = "for k in T.serial(4):\n";
        const QString named = "for k in T.serial(4, OWNS):\n";
        const QString staged = " with T.Stage(0):\n  W a\n with T.Stage(1):\n  R a\n";
        row("a kept value", "a=1", counter + loop + " R a\n if k == 0:\n  W a", "accepted");
        row("a loop that only reads", "a=1", counter + loop + " W a\n" + loop + " R a", "accepted");
        row("an update that reads first", "a=1", counter + loop + " if k == 0:\n  W a\n a[0, 0] += 1", kRefused);
        row("which a named owner may", "a=1", counter + named + " if k == 0:\n  W a\n a[0, 0] += 1", "accepted");
        row("an update under the write's condition", "a=1",
            counter + loop + " if k % 2 == 0:\n  W a\n if k % 2 == 0:\n  T.copy(a, a)\n R a", "accepted");
        row("a task that reads and then writes", "a=1", counter + loop + " with T.Task():\n  R a\n  W a", kRefused);
        row("a reduction that adds", "a=1 b=1", counter + "W b\n" + loop + " T.reduce_sum(b, a, clear=False)",
            kRefused);
        row("write_counter and a fill outside", "a=1", counter + "T.fill(a, 0)\n" + loop + " WR a", kRefused);
        row("write_counter in no loop", "a=1", "VERSIONS({a: (1, 'write_counter')})\nWR a", kRefused);
        row("write_counter with no write", "a=1", counter + loop + " R a", kRefused);
        row("a break", "a=1", counter + loop + " WR a\n if k == n:\n  break", kRefused);
        row("a call that breaks", "a=1", counter + named + " WR a\n if k == n:\n  T.loop_break()", kRefused);
        row("a break that Python skips", "a=1", counter + loop + " WR a\n if False:\n  break", "accepted");
        row("a break of an inner loop", "a=1",
            counter + loop + " for j in T.serial(4):\n  WR a\n  if j == n:\n   break", "accepted");
        row("a break without write_counter", "a=1", "VERSIONS({a: 2})\n" + loop + " WR a\n if k == n:\n  break",
            "accepted");
        row("write_counter in two stages", "a=1", counter + loop + staged, kRefused);
        row("write_counter in unknown hands", "a=1", counter + loop + " T.novelty(a)", "?unknown-value");
        row("counter in two stages", "a=1", "VERSIONS({a: 'counter'})\n" + loop + staged, kRefused);
        row("one owner in two stages", "a=1", loop + staged, "accepted");
        row("two owners, one in two stages", "a=1", loop + staged + loop + " WR a", kRefused);
        row("which a bare 1 allows", "a=1", "VERSIONS({a: 1})\n" + loop + staged + loop + " WR a", "accepted");
        row("and (1, 'auto') does not", "a=1", "VERSIONS({a: (1, 'auto')})\n" + loop + staged + loop + " WR a",
            kRefused);
        row("iteration in an unrolled loop", "a=1",
            "VERSIONS({a: 'iteration'})\nfor j in T.unroll(2, explicit=True):\n for k in T.serial(4):\n  WR a",
            kRefused);
        row("a named owner with no count", "a=1", named + " W a\nR a", kRefused);
        row("that may miss a read", "a=1", named + " W a\nif vendor.flag:\n R a", "?unknown-value");
        row("a fill outside a named owner", "a=1", "VERSIONS({a: 2})\nT.fill(a, 0)\n" + named + " WR a", "accepted");
        row("a fill that reads", "a=1", "VERSIONS({a: 2})\nT.fill(a, a[0, 0])\n" + named + " WR a", kRefused);
        row("a named loop that does not use it", "a=1",
            "VERSIONS({a: 2})\nPINS({a: 0})\n" + named + " pass\n" + loop + " WR a", kRefused);
        const QString l1 = "a = T.alloc_l1((16, 16), 'bfloat16')\nT.fill(a, 0)\n";
        row("an L1 fill", "", l1 + "VERSIONS({a: 2})\n" + loop + " W a", kRefused);
        row("with one version", "", l1 + loop + " W a", "accepted");
        row("with an open count", "", l1 + "for k in T.Pipelined(4, num_stages=2):\n W a", "?open-version-count");
    }
    void owners() { judge(); }

    void deadPinsAndViews_data() {
        addColumns();
        const QString pins = "VERSIONS({a: 1, b: 1})\nPINS({a: 0, b: 0})\nWR a\n";
        row("past the last block", "a=1 b=1", pins + "if bx >= 8:\n W b", "accepted");
        row("in the last block", "a=1 b=1", pins + "if bx >= 7:\n W b", "overlap");
        row("the else of what always holds", "a=1 b=1", pins + "if sid < 2 or n > 0:\n pass\nelse:\n W b", "accepted");
        row("past a loop's end", "a=1 b=1", pins + "for k in T.serial(4):\n if n > 0 and k * 2 == 8:\n  W b",
            "accepted");
        row("against an outer condition", "a=1 b=1", pins + "if bx < 2:\n if bx == 5:\n  W b", "accepted");
        row("in a loop with no pass", "a=1 b=1", pins + "for k in T.serial(0):\n W b", "accepted");
        row("without a count", "a=1", "PINS({a: 0})", "missing-version-count");
        row("with two versions", "a=1", "VERSIONS({a: 2})\nPINS({a: 0})", kRefused);
        row("misaligned", "a=1", "VERSIONS({a: 1})\nPINS({a: 8})", "misaligned");
        row("ending past the top", "a=8", "VERSIONS({a: 1})\nPINS({a: 247 * 1024})", "accepted");
        row("starting there", "a=8", "VERSIONS({a: 1})\nPINS({a: 248 * 1024})", "over-capacity");
        const QString l1 = "a = T.alloc_l1((32, 32), 'bfloat16')\n";
        row("views of equal size", "", l1 + "v = T.view(a, (64, 16))\nW a\nW v", "accepted");
        row("views that their uses pad apart", "", l1 + "v = T.view(a, (8, 128))\nW a\nW v", "invalid-layout");
        row("a narrower view", "", l1 + "v = T.view(a, (32, 64), 'int8')\nW a\nW v", "invalid-layout");
        row("one that is not used", "", l1 + "v = T.view(a, (32, 64), 'int8')\nW a", "accepted");
        row("a narrower view in UB", "a=16",
            "v = T.view(a, (16, 512), 'bfloat16')\nT.annotate_layout({v: make_ascend_nz_layout(v)})\nW a\nR v",
            "accepted");
    }
    void deadPinsAndViews() { judge(); }

    void pinsArePythonInts_data() {
        QTest::addColumn<QString>("code");
        QTest::addColumn<bool>("isInt");
        const auto add = [](const QString& code, bool isInt) {
            QTest::newRow(qPrintable(code.simplified())) << code << isInt;
        };
        for (const char* value : {"T.ceildiv(60, 2) + 2", "T.cdiv(64, 2)", "T.max(0, 32)", "a.shape[1]", "T.int32(32)",
                                  "outer", "-outer * -1", "max(outer, 0)", "sum([outer, 32])"}) {
            add(QString("PINS({a: %1})").arg(value), false);
        }
        for (const char* value : {"int(outer)", "outer.value", "tilelang.cdiv(64, 2)", "len(range(outer))"}) {
            add(QString("PINS({a: %1})").arg(value), true);
        }
        add("at = outer\nPINS({a: at * 2})", true);
        add("rows, at = a.shape\nPINS({a: at})", true);
        add("at = T.int64(32)\nPINS({a: at})", false);
        add("at = 0\nat += outer\nPINS({a: at})", false);
        add("at = [outer]\nPINS({a: at[0]})", false);
        add("@T.macro\ndef pin(at):\n PINS({a: at})\npin(outer)", true);
        add("def pin(at):\n PINS({a: at})\npin(outer)", false);
    }

    void pinsArePythonInts() {
        QFETCH(QString, code);
        QFETCH(bool, isInt);
        const test::OpenKernel opened(decodeSource(
            "k.py", sourceOf("", "a=1", "VERSIONS({a: 1})\n" + code + "\nWR a", "outer = T.align_up(1, 32)")));
        QCOMPARE(verdictOf(*opened.kernel), isInt ? "accepted" : "invalid-offset");
        const PreparedWrite write = opened.prepare(opened.pinning("a", 4096));
        QCOMPARE(join(write.obstacles, " "), "");
        QCOMPARE(verdictOf(*test::OpenKernel(write.after).kernel), "accepted");
    }

    void withoutReuseNamesGiveTheLayout() {
        const auto layout = [](const char* sizes, const char* body) {
            const test::OpenKernel opened(decodeSource("k.py", sourceOf(kNoReuse, sizes, body)));
            QString text = verdictOf(*opened.kernel);
            for (const Block& block : solve(*opened.kernel, opened.kernel->sourcePlan).blocks) {
                text += QString(block.exact ? " %1" : " ~%1").arg(block.offset.value_or(-1) / kKiB);
            }
            return text;
        };
        QCOMPARE(layout("c=1 a=2 B=4", "WR a; WR B; WR c"), "accepted 6 4 0");
        QCOMPARE(layout("a=125 b=125", "WR a; WR b"), "over-capacity 0 125");
        QCOMPARE(layout("a=1 b=1 c=1", "WR a; WR c\nfor k in T.Pipelined(4, num_stages=2):\n WR b"), "accepted 0 1 ~3");
        QCOMPARE(layout("a=1 z=1", "WR a; WR z\nfor _ in (0, 1):\n t = T.alloc_shared(256, 'float32')\n WR t"),
                 "accepted 0 3 ~1 ~2");
        QCOMPARE(layout("a=1 b=1 c=1", "bb = T.view(a)\nWR bb; WR b; WR c"), "accepted ~0 ~1 2");
        // The common z comes first, and "a1_aiv0" sorts before "a_aiv0".
        QCOMPARE(layout("a=1 a1=2 z=16",
                        "c = T.alloc_l0c((32, 256), 'float32')\nT.dual_copy(c, z)\nif sid == 0:\n WR a\nWR a1"),
                 "accepted 18 16 16 0 0");
    }

    void flagsFreeBytesThatTileLangMayNotCount() {
        const auto verdict = [](const char* options, const char* sizes, const char* body) {
            return verdictOf(*test::OpenKernel(decodeSource("k.py", sourceOf(options, sizes, body))).kernel);
        };
        const char* const six = "compile_flags='-O2 --cce-disable-vf-stack-reserved-ubuf'";
        const char* const two = "pass_configs={'tl.device_compile_flags': ['--cce-disable-asc-reserved-ubuf']}";
        QCOMPARE(verdict(six, "a=254", "WR a"), "accepted");
        QCOMPARE(verdict(six, "a=255", "WR a"), "over-capacity");
        QCOMPARE(verdict(two, "a=250", "WR a"), "accepted");
        QCOMPARE(verdict(two, "a=218", "with T.SimtVF():\n a[0, 0] = 1"), "accepted");
        QCOMPARE(verdict(two, "a=219", "with T.SimtVF():\n a[0, 0] = 1"), "over-capacity");
        QCOMPARE(verdict(two, "a=250", "for k in T.serial(4):\n WR a"), "?over-loop-budget");
        QCOMPARE(verdict(two, "a=250", "VERSIONS({a: 1})\nPINS({a: 0})\nWR a"), "?may-not-fit");
        QCOMPARE(verdict("pass_configs={'tl.enable_auto_schedule': False}", "a=125 b=125",
                         "for k in T.serial(4):\n WR a\n WR b"),
                 "?may-not-fit");
    }

    void aPersistentLaunchIsReadButNotAccepted() {
        const auto verdict = [](const char* sizes) {
            const QString source = QString::fromStdString(sourceOf("", sizes, "WR a"))
                                       .replace("MixedKernel(8) as (bx, sid)", "PersistentKernel(8) as bx");
            return verdictOf(*test::OpenKernel(decodeSource("k.py", source.toStdString())).kernel);
        };
        QCOMPARE(verdict("a=8"), "?unknown-value");
        QCOMPARE(verdict("a=249"), "over-capacity");
    }

    void aManualCountIsAtLeastOne() {
        QCOMPARE(verdictOf(*read("a=8", "T.annotate_manual_multi_buffer({a: 2})\nWR a")), "accepted");
        QVERIFY_THROWS_EXCEPTION(InputError, read("a=8", "T.annotate_manual_multi_buffer({a: 0})\nWR a"));
    }

    void bothFixesAreWritten_data() {
        QTest::addColumn<QString>("lifted");
        QTest::newRow("a new call") << "pass";
        QTest::newRow("a call that is there") << "T.annotate_unlimit_memory('shared.l1')";
    }

    void bothFixesAreWritten() {
        QFETCH(QString, lifted);
        const test::OpenKernel opened(
            decodeSource("k.py", sourceOf("", "a=125 b=125", lifted + "\nfor k in T.serial(4):\n WR a\n WR b")));
        const Kernel& kernel = *opened.kernel;
        const Outcome outcome = solve(kernel, kernel.sourcePlan);
        QCOMPARE(outcome.diagnostics.at(0).message.text(),
                 "the loop on line 11 needs 250 KiB of UB, 2 KiB more than its budget: a (125 KiB) and b (125 KiB)");
        const std::vector<Fix> fixes = findFixes(kernel, kernel.sourcePlan, outcome).at(0);
        QCOMPARE(fixes.size(), 2U);
        QCOMPARE(join(changeArguments(kernel, fixes[0].changes), " "), "--versions a=1 --versions b=1");
        QCOMPARE(join(changeArguments(kernel, fixes[1].changes), " "), "--unlimit UB");
        const Plan both =
            applyChanges(kernel, applyChanges(kernel, kernel.sourcePlan, fixes[0].changes), fixes[1].changes);
        for (const Plan& plan : {applyChanges(kernel, kernel.sourcePlan, fixes[1].changes), both}) {
            const Project saved{.source = "k.py", .edits = editsFor(kernel, {}, plan)};
            QVERIFY(planWith(kernel, parsePlanFile(formatPlanFile(saved, {}), {}).edits) == plan);
            const PreparedWrite write = opened.prepare(plan);
            QCOMPARE(join(write.obstacles, " "), "");
            QCOMPARE(QString::fromStdString(write.after.text).count("annotate_unlimit_memory"), 1);
            QVERIFY(test::OpenKernel(write.after).kernel->sourcePlan == plan);
        }
    }

    /// Also for the kernel that a plan file keeps, and for what `fit` makes of it.
    void verdictsHoldForEveryChoiceOfTheScheduler() {
        std::mt19937 random(15);
        std::array<int, 3> verdicts{};
        for (int turn = 0; turn < 120; ++turn) {
            const RandomLoops loops(random);
            const auto kernel = read("", loops.body());
            const Outcome outcome = solve(*kernel, kernel->sourcePlan);
            ++verdicts.at(static_cast<std::size_t>(outcome.verdict));
            const Bytes worst = loops.worst();
            const bool fits = worst >= 0 && worst <= 248 * kKiB;
            const bool hasTwoOwners = std::ranges::count(loops.buffers, 3U, &RandomLoops::Buffer::loops) > 0;
            QCOMPARE(test::codesOf(outcome).find("over-loop-budget") != std::string::npos, worst < 0);
            QVERIFY2(outcome.verdict == Verdict::Accepted ? fits : !fits || hasTwoOwners, qPrintable(loops.body()));

            const auto kept = parsePlanFile(formatPlanFile({.source = "k.py", .lastRead = kernel}, {}), {}).lastRead;
            QCOMPARE(verdictOf(*kept), verdictOf(*kernel));
            const FitResult result = fit(*kernel, kernel->sourcePlan);
            if (result.status == FitResult::Status::Least) {
                QCOMPARE(verdictOf(*kernel, applyChanges(*kernel, kernel->sourcePlan, result.changes)), "accepted");
            }
            for (const Fix& fix : result.reductions) {
                QCOMPARE(verdictOf(*kernel, applyChanges(*kernel, kernel->sourcePlan, fix.changes)), "accepted");
            }
        }
        QVERIFY(std::ranges::min(verdicts) >= 5);
    }
};

TILEPLAN_SUITE(TilelangSchedulerTest)
#include "tilelang_scheduler_test.moc"
