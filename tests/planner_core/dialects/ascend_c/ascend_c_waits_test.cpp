#include <QTest>
#include <set>

#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

/// The verdict, and each distinct code. `g` is a global tensor, and SYNC a flag that is set and waited for.
std::string codesOf(const std::string& body, const std::string& before = {}, const std::string& script = {}) {
    ScratchKernel source(
        kernelWith("GlobalTensor<float> g;\n" + body,
                   "#define SYNC(E) SetFlag<HardEvent::E>(EVENT_ID0); WaitFlag<HardEvent::E>(EVENT_ID0);\n" + before));
    if (!script.empty()) {
        source.folder.write("CMakeLists.txt", script);
    }
    const Kernel& kernel = source.read();
    const Outcome outcome = solve(kernel, kernel.sourcePlan);
    std::set<std::string> codes;
    for (const Diagnostic& problem : outcome.diagnostics) {
        codes.insert(fmt::format(" {}", entryOf(problem.code).name));
    }
    return std::string(verdictName(outcome.verdict)) + join({codes.begin(), codes.end()}, "");
}

std::string without(std::string text, std::string_view part) {
    return text.erase(text.find(part), part.size());
}

/// Two tensors of 64 floats; `b` starts at that address.
std::string twoTensors(int second = 256) {
    return fmt::format("LocalTensor<float> a(TPosition::VECIN, 0, 64), b(TPosition::VECIN, {}, 64);\n", second);
}

std::string queuesOf(int depth) {
    return fmt::format(
        "TPipe p; TQue<TPosition::VECIN, 2> in; TQue<TPosition::VECOUT, 2> out;\n"
        "p.InitBuffer(in, {0}, 256); p.InitBuffer(out, {0}, 256);\n"
        "auto load = [&] {{ auto x = in.AllocTensor<float>(); DataCopy(x, g, 64); in.EnQue(x); }};\n"
        "auto work = [&] {{ auto x = in.DeQue<float>(); auto y = out.AllocTensor<float>(); Abs(y, x, 64);\n"
        "  out.EnQue(y); in.FreeTensor(x); y = out.DeQue<float>(); DataCopy(g, y, 64); out.FreeTensor(y); }};\n",
        depth);
}

const std::string kQuiet = "accepted";
const std::string kWarned = "accepted missing-wait";

}  // namespace

class AscendCWaitsTest : public QObject {
    Q_OBJECT

private slots:
    void init() {
        if (!builtWithClang()) {
            QSKIP("this build has no Clang, and does not read Ascend C");
        }
    }

    void aFlagIsKnownHoweverItIsSpelled() {
        const std::string helper = "template <HardEvent E> void Sync(int id) { SetFlag<E>(id); WaitFlag<E>(id); }";
        const auto between = [&](const std::string& wait) {
            return codesOf(twoTensors() + "DataCopy(a, g, 64);" + wait + "Abs(b, a, 64);", helper);
        };
        QCOMPARE(between(""), kWarned);
        QCOMPARE(between("SYNC(MTE2_V)"), kQuiet);
        QCOMPARE(between("SYNC(V_MTE2)"), kWarned);
        QCOMPARE(between("Sync<HardEvent::MTE2_V>(3);"), kQuiet);
        QCOMPARE(between("Sync<HardEvent::MTE2_MTE3>(3);"), kWarned);
        QCOMPARE(between("PipeBarrier<PIPE_ALL>();"), kQuiet);
        QCOMPARE(between("PipeBarrier<PIPE_V>();"), kWarned);
        QCOMPARE(between("set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID1);"), kQuiet);
        QCOMPARE(between("set_flag(PIPE_MTE2, PIPE_V, EVENT_ID1); wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID2);"), kWarned);
        const std::string fetch = "event_t e = static_cast<event_t>(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));";
        QCOMPARE(between(fetch + "SetFlag<HardEvent::MTE2_V>(e); WaitFlag<HardEvent::MTE2_V>(e);"), kQuiet);
        QCOMPARE(between(fetch + "SetFlag<HardEvent::MTE2_V>(e);"), kWarned);
        const std::string two =
            "TEventID e; TEventID f; e = GetTPipePtr()->AllocEventID<HardEvent::MTE2_V>();"
            "f = GetTPipePtr()->AllocEventID<HardEvent::MTE2_V>(); SetFlag<HardEvent::MTE2_V>(e);";
        QCOMPARE(between(two + "WaitFlag<HardEvent::MTE2_V>(e);"), kQuiet);
        QCOMPARE(between(two + "WaitFlag<HardEvent::MTE2_V>(f);"), kWarned);
    }

    void theCompilerOrdersVectorsAndScalarsUnlessToldNotTo() {
        const std::string body = twoTensors() + "Duplicate(a, 1.f, 64); Abs(b, a, 64); b.GetValue(0);";
        QCOMPARE(codesOf(body), kQuiet);
        QCOMPARE(codesOf(body, {}, "add_compile_options(--cce-auto-sync=off)\nadd_executable(k kernel.asc)"), kWarned);
    }

    void followsPingPong_data() {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("pick");
        QTest::addColumn<QString>("after");
        const QString both = "auto t = side ? b : a; int id = side ? EVENT_ID1 : EVENT_ID0;";
        QTest::newRow("modulo") << "" << "int side = i % 2;" + both << "";
        QTest::newRow("minus") << "int side = 0;" << both << "side = 1 - side;";
        QTest::newRow("not") << "bool side = false;" << both << "side = !side;";
        QTest::newRow("branch") << "int side = 0;" << both << "if (side == 0) { side = 1; } else { side = 0; }";
        QTest::newRow("arrays") << "LocalTensor<float> ts[2] = {a, b}; event_t ids[2] = {EVENT_ID0, EVENT_ID1};"
                                << "auto t = ts[i & 1]; auto id = ids[i & 1];" << "";
        QTest::newRow("halves") << "" << "auto t = a[i % 2 * 32]; int id = i % 2;" << "";
        QTest::newRow("swap") << "auto t = a, u = b; int id = 0;" << "" << "auto v = t; t = u; u = v; id ^= 1;";
        QTest::newRow("sometimes") << "int side = 0;" << both << "if (i % 3 == 0) { side ^= 1; }";
    }
    void followsPingPong() {
        QFETCH(QString, before);
        QFETCH(QString, pick);
        QFETCH(QString, after);
        for (const char* loop : {"for (int i = 0; i < n; ++i)", "for (int i = 0; i < 100000; ++i)",
                                 "for (int j = 0; j < n; ++j) for (int i = 0; i < 3; ++i)"}) {
            const auto bodyWith = [&](const char* freed) {
                return fmt::format(
                    "{} {} SetFlag<HardEvent::MTE3_MTE2>(0); SetFlag<HardEvent::MTE3_MTE2>(1);\n{} {{ {}\n{}\n"
                    "DataCopy(t, g, 32); SYNC(MTE2_MTE3) DataCopy(g, t, 32);\n{} {} }}",
                    twoTensors(), before.toStdString(), loop, pick.toStdString(), "WaitFlag<HardEvent::MTE3_MTE2>(id);",
                    freed, after.toStdString());
            };
            const char* freed = "SetFlag<HardEvent::MTE3_MTE2>(id);";
            QCOMPARE(codesOf(bodyWith(freed)), kQuiet);
            // Freed before it is stored.
            std::string early = bodyWith("");
            QCOMPARE(codesOf(early.insert(early.find("DataCopy(g, t"), freed)), kWarned);
        }
    }

    void followsTheFirstAndTheLastPass() {
        const std::string body = twoTensors() +
                                 "for (uint32_t i = 0; i < n; ++i) { if (i > 0) WaitFlag<HardEvent::MTE3_MTE2>(1);\n"
                                 "DataCopy(a, g, 64); SYNC(MTE2_MTE3) DataCopy(g, a, 64);\n"
                                 "if (i != n - 1) SetFlag<HardEvent::MTE3_MTE2>(1); }";
        QCOMPARE(codesOf(body), kQuiet);
        QCOMPARE(codesOf(body + "DataCopy(a, g, 64);"), kWarned);
    }

    void aQueueHoldsItsOwnWaits() {
        for (const int depth : {1, 2, 3}) {
            const std::string body = queuesOf(depth) + "for (int i = 0; i < n; ++i) { load(); work(); }";
            QCOMPARE(codesOf(body + "load(); work();"), kQuiet);
            QCOMPARE(codesOf(without(without(body, "out.EnQue(y);"), "y = out.DeQue<float>();")), kWarned);
        }
        const std::string ahead =
            queuesOf(2) + "load(); for (int i = 0; i < 40; ++i) { if (i + 1 < 40) load(); work(); }";
        QCOMPARE(codesOf(ahead), kQuiet);
        QCOMPARE(codesOf(queuesOf(2) + "load(); for (int i = 0; i < n; ++i) { if (i + 1 < n) load(); work(); }"),
                 kQuiet);
        QCOMPARE(codesOf(without(queuesOf(1), "in.FreeTensor(x);") + "load(); work(); load();"), kWarned);
    }

    void anExtentThatIsNotKnownRaisesNoAlarm() {
        QCOMPARE(codesOf(twoTensors() + "DataCopy(a, g, n); DataCopy(a[32], g, n);"), kQuiet);
        QCOMPARE(codesOf(twoTensors() + "DataCopy(a, g, n); DataCopy(a[n], g, n);"), kQuiet);
        QCOMPARE(codesOf(twoTensors() + "DataCopy(a, g, n); Abs(b, a, n);"), kWarned);
        QCOMPARE(codesOf(twoTensors() + "DataCopy(a, g, 32); Abs(b, a[32], 32);"), kQuiet);
    }

    void findsAccessesThatLeaveTheirBuffer_data() {
        QTest::addColumn<QString>("right");
        QTest::addColumn<QString>("wrong");
        const auto add = [](const char* name, const QString& call, int right, int wrong) {
            QTest::newRow(name) << call.arg(right) << call.arg(wrong);
        };
        add("count", "DataCopy(a, g, %1);", 71, 72);
        add("slice", "DataCopy(g, a[%1], 32);", 32, 40);
        add("bursts", "DataCopy(a, g, DataCopyParams{2, 2, 9, %1});", 4, 5);
        add("braces", "DataCopy(g, a, {2, 2, %1, 9});", 4, 5);
        add("members", "DataCopyParams p; p.blockCount = 2; p.blockLen = %1; DataCopy(a, g, p);", 4, 5);
        add("gap", "DataCopyParams p(2, 2, 0, 0); p.dstGap = %1; DataCopy(a, g, p);", 4, 5);
        add("padded", "DataCopyPad(a, g, DataCopyExtParams{%1, 4, 0, 0, 0}, DataCopyPadExtParams<float>{});", 8, 9);
        add("padding", "DataCopyPad(a, g, {1, 248, 0, 0, 0}, {true, 1, %1, 0});", 1, 2);
        add("short operand", "LocalTensor<float> c(TPosition::VECIN, 512, %1); Add(a, b, c, 64);", 64, 32);
        add("cast", "Cast(a, b.ReinterpretCast<half>(), RoundMode::CAST_NONE, %1);", 64, 128);
        add("repeats", "Add(a, b, b, 32, 2, {1, 1, 1, %1, 0, 4});", 4, 8);
        add("element", "a.SetValue(%1, 0.f);", 63, 64);
        add("last pass", "for (int i = 0; i < 5000; ++i) Duplicate(a[i / %1 * 8], 0.f, 8);", 625, 624);
        add("any pass", "for (int i = 0; i < n; ++i) Duplicate(a[i % 2 * 32], 0.f, %1);", 32, 40);
    }
    void findsAccessesThatLeaveTheirBuffer() {
        QFETCH(QString, right);
        QFETCH(QString, wrong);
        QCOMPARE(codesOf(twoTensors() + right.toStdString()), kQuiet);
        QCOMPARE(codesOf(twoTensors() + wrong.toStdString()), "rejected slice-out-of-bounds");
    }

    void judgesOtherBadAccesses() {
        QCOMPARE(codesOf(twoTensors() + "Abs(a[4], b, 8);"), "rejected misaligned-slice");
        QCOMPARE(codesOf(twoTensors() + "if (n) Abs(a, b, 128);"), "undecided slice-out-of-bounds");
        QCOMPARE(codesOf(twoTensors() + "for (int i = 0; i < n; ++i) Abs(a[i * 8], b, 8);"), kQuiet);
        QCOMPARE(codesOf(twoTensors() + "for (int i = 0; i < 999; ++i) { Abs(a[i * 8], b, 8); if (i >= n) break; }"),
                 kQuiet);
        QCOMPARE(codesOf(twoTensors() + "DataCopyParams p(1, 1, 0, 0); if (n) p.blockLen = 99; DataCopy(a, g, p);"),
                 kQuiet);
        QCOMPARE(codesOf(twoTensors() + "Adds(a, b, b[56], 64);"), kQuiet);
    }

    void judgesSharedBytes() {
        const std::string loaded = twoTensors(128) + "DataCopy(a, g, 64); SYNC(MTE2_V) Duplicate(b, 0.f, 64);";
        QCOMPARE(codesOf(loaded), kQuiet);
        QCOMPARE(codesOf(loaded + "SYNC(V_MTE3) DataCopy(g, a, 32);"), kQuiet);
        QCOMPARE(codesOf(loaded + "SYNC(V_MTE3) DataCopy(g, a, 64);"), "rejected live-overlap");
        QCOMPARE(codesOf(loaded + "Fix(a.GetPhyAddr()); SYNC(V_MTE3) DataCopy(g, a, 64);"),
                 "undecided possible-overlap");
        const std::string race = without(loaded, "SYNC(MTE2_V)");
        QCOMPARE(codesOf(race), "undecided unsynchronised-reuse");
        QCOMPARE(codesOf(race + "\n// tileplan: share(a, b)"), kQuiet);
        QCOMPARE(codesOf(race + "\n/* // tileplan: share(a, b) */"), "undecided unsynchronised-reuse");
        QCOMPARE(codesOf(race + "\n#if 0\n// tileplan: share(a, b)\nn;\n#endif"), "undecided unsynchronised-reuse");
        QCOMPARE(codesOf(race, "void other() {\n// tileplan: share(a, b)\n}"), "undecided unsynchronised-reuse");
        QCOMPARE(codesOf(loaded + " // tileplan: apart(a, b)"), "rejected overlap");
        QCOMPARE(codesOf(loaded + " // tileplan: apart(a, c)"), "accepted invalid-comment");
    }

    void aResetWaitsOnlyForItsQueues() {
        const std::string first = queuesOf(1) + "load(); work();";
        const std::string second = "p.Reset(); p.InitBuffer(in, 1, 512); auto z = in.AllocTensor<float>();";
        QCOMPARE(codesOf(first + second + "DataCopy(z, g, 64);"), kQuiet);
        QCOMPARE(codesOf(first + second + "DataCopy(z, g, 128);"), "undecided unsynchronised-reuse");
        QCOMPARE(codesOf(first + "PipeBarrier<PIPE_ALL>();" + second + "DataCopy(z, g, 128);"), kQuiet);
    }

    void countsTheSlotsThatHoldAnId() {
        const auto judged = [](int queues, const char* passes, const char* after = "") {
            return codesOf(fmt::format(
                "TPipe p; TQue<TPosition::VECIN, 1> q[{0}]; for (auto& one : q) p.InitBuffer(one, 2, 256);\n"
                "for (int pass = 0; pass < {1}; ++pass) for (int i = 0; i < {0}; ++i) {{\n"
                "auto x = q[i].AllocTensor<float>(); DataCopy(x, g, 64); q[i].EnQue(x); x = q[i].DeQue<float>();\n"
                "Abs(x, x, 64); q[i].FreeTensor(x); {2} }}",
                queues, passes, after));
        };
        QCOMPARE(judged(4, "1000"), kQuiet);
        QCOMPARE(judged(5, "1"), kQuiet);
        QCOMPARE(judged(5, "2"), "rejected too-many-slots");
        QCOMPARE(judged(5, "1000"), "rejected too-many-slots");
        QCOMPARE(judged(5, "n"), "undecided too-many-slots");
        QCOMPARE(judged(5, "4", "q[i].FreeAllEvent();"), kQuiet);
    }
};

TILEPLAN_SUITE(AscendCWaitsTest)
#include "ascend_c_waits_test.moc"
