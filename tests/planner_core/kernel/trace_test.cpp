#include "planner_core/kernel/trace.h"

#include <QTest>
#include <array>

#include "planner_core/analysis/lifetimes.h"
#include "planner_core/frontend/cpp/run/tracer.h"
#include "tests/planner_core/dialects/ascend_c/scratch_kernel.h"
#include "tests/support/npu_source.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

const char* spellPipe(Pipe pipe) {
    return std::array{"?", "S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX", "ALL"}.at(static_cast<std::size_t>(pipe));
}

/// "loop/if: "
std::string spellScope(const Trace& trace, int scope) {
    std::string path;
    for (; scope > 0; scope = trace.scopes[scope].parent) {
        path.insert(0, trace.scopes[scope].label + (path.empty() ? ": " : "/"));
    }
    return path;
}

std::string spellStep(const Kernel& kernel, const Step& step) {
    std::string text = step.operation;
    for (const Access& access : step.accesses) {
        text += fmt::format(" {}:{}{}@{}", "rw?"[static_cast<int>(access.kind)], kernel.storages[access.storage].name,
                            access.whole   ? ""
                            : access.bytes ? fmt::format("[{},{})", access.bytes->begin, access.bytes->end)
                                           : "[?]",
                            spellPipe(access.pipe));
    }
    return text;
}

std::string spellWait(const Kernel& kernel, const Wait& wait) {
    constexpr std::array kKinds{"set",  "wait",   "barrier", "cross-set", "cross-wait", "all-cores",
                                "lock", "unlock", "alloc",   "enque",     "deque",      "free"};
    const auto event = kernel.trace->terms.valueOf(wait.event);
    return fmt::format("{} {}>{}{}{}", kKinds.at(static_cast<std::size_t>(wait.kind)), spellPipe(wait.from),
                       spellPipe(wait.to), event ? fmt::format(" #{}", *event) : "",
                       wait.queue == kNoStorage ? "" : " " + kernel.storages[wait.queue].name);
}

/// One line for each step, wait and gap. Between two steps, the waits come first.
QStringList spellTrace(const Kernel& kernel) {
    const Trace& trace = *kernel.trace;
    QStringList lines;
    const auto add = [&](int scope, const std::string& text) {
        lines.append(QString::fromStdString(spellScope(trace, scope) + text));
    };
    for (int step = 0; step <= std::ssize(trace.steps); ++step) {
        for (const Wait& wait : trace.waits) {
            if (wait.point.nextStep == step) {
                add(wait.point.scope, spellWait(kernel, wait));
            }
        }
        for (const TraceGap& gap : trace.gaps) {
            std::string text = "gap";
            for (const StorageId id : gap.storages) {
                text += " " + kernel.storages[id].name;
            }
            if (gap.point.nextStep == step) {
                add(gap.point.scope, text);
            }
        }
        if (step < std::ssize(trace.steps)) {
            add(trace.steps[step].scope, spellStep(kernel, trace.steps[step]));
        }
    }
    return lines;
}

/// A kernel with the global tensor g, and a and b of 64 floats each. `body` starts on line 9.
std::string withTwoTensors(const std::string& body) {
    return test::kernelWith(
        "GlobalTensor<float> g;\nLocalTensor<float> a(TPosition::VECCALC, 0, 64);\n"
        "LocalTensor<float> b(TPosition::VECCALC, 256, 64);\n" +
        body);
}

}  // namespace

class TraceTest : public QObject {
    Q_OBJECT

private slots:
    void recordsTilelangAscend() {
        const auto kernel = test::readNpu(R"(a = ub(4, 8)
l1 = T.alloc_L1((16, 16), 'float16')
c = T.alloc_L0C((16, 16), 'float32')
for i in T.serial(4):
    T.copy(G[0, 0], a)
    T.set_flag('mte2', 'v', 1)
    if cid == 0:
        T.wait_flag('mte2', 'v', i)
    T.tile.exp(a[1, :], a[0, :])
T.pipe_barrier('v')
a[0, 0] = 1
T.copy(a, G[0, 0])
T.barrier_all()
T.gemm_v0(l1, l1, c, init=True)
T.copy(c, G[0, 0])
T.set_cross_flag('FIX', 2)
T.wait_cross_flag(3)
import vendor
vendor.mix(a))");
        QCOMPARE(
            spellTrace(*kernel),
            (QStringList{
                "T.serial: T.copy w:a@MTE2", "T.serial: set MTE2>V #1", "T.serial/if: wait MTE2>V",
                "T.serial: T.tile.exp r:a[0,32)@V w:a[32,64)@V", "barrier V>?", "store w:a[0,4)@S", "T.copy r:a@MTE3",
                "barrier ALL>?", "T.gemm_v0 r:l1@MTE1 r:l1@MTE1 w:c@M w:gemm_v0_a[0,512)@MTE1 w:gemm_v0_b[0,512)@MTE1",
                "T.copy r:c@FIX", "cross-set FIX>? #2", "cross-wait ?>ALL #3", "vendor.mix() ?:a[?]@?", "gap a"}));
        QCOMPARE(kernel->trace->waits.at(0).point.where.line, 16);
        QCOMPARE(kernel->trace->gaps.at(0).point.where.line, 29);
    }

    void recordsTilelang() {
        const auto kernel = test::readLaunch(R"(
            a = T.alloc_shared((4, 8), "float32")
            T.copy(X[0, 0], a)
            T.ascend_set_flag("MTE2_V", 3)
            T.ascend_wait_flag("MTE2_V", 3)
            with T.SimtVF(threads=32):
                a[0, 1] = 0
            T.ascend_pipe_barrier("PIPE_ALL")
            vendor.anything()
        )");
        QCOMPARE(spellTrace(*kernel), (QStringList{"T.copy w:a@MTE2", "set MTE2>V #3", "wait MTE2>V #3",
                                                   "T.SimtVF: store w:a[4,8)@V", "barrier ALL>?", "gap"}));
    }

    void recordsAscendC_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QStringList>("expected");
        QTest::newRow("copies and vectors")
            << "DataCopy(a, g[8], 64); auto half = a[32]; Add(b, a, half, 32); Adds(b, b, 1.0f, n); DataCopy(g, b, 16);"
            << QStringList{"DataCopy w:a@MTE2", "Add r:a[0,128)@V r:a[128,256)@V w:b[0,128)@V",
                           "Adds r:b[?]@V w:b[?]@V", "DataCopy r:b[0,64)@MTE3"};
        QTest::newRow("elements") << "b[8].ReinterpretCast<half>().SetValue(1, a.GetValue(2)); g.GetValue(0);"
                                  << QStringList{"GetValue r:a[8,12)@S", "SetValue w:b[34,36)@S"};
        QTest::newRow("cube") << "LocalTensor<half> l1(TPosition::A1, 0, 256), l0(TPosition::A2, 0, 256);\n"
                                 "LocalTensor<float> c(TPosition::CO1, 0, 256);\n"
                                 "LoadData(l0, l1, {}); MmadParams p; Mmad(c, l0, l0, p); Fixpipe(g, c, p);"
                              << QStringList{"LoadData r:l1[?]@MTE1 w:l0[?]@MTE1",
                                             "Mmad ?:c[?]@M r:l0[?]@M r:l0[?]@M w:c[?]@M", "Fixpipe r:c[?]@FIX"};
        QTest::newRow("waits")
            << "int id = EVENT_ID1; SetFlag<HardEvent::MTE2_V>(id);\n"
               "AscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID1 + n); PipeBarrier<PIPE_V>();\n"
               "CrossCoreSetFlag<2, PIPE_MTE3>(5); CrossCoreWaitFlag(5); SyncAll();"
            << QStringList{"set MTE2>V #1",       "wait MTE2>V",         "barrier V>?",
                           "cross-set MTE3>? #5", "cross-wait ?>ALL #5", "all-cores ?>?"};
        QTest::newRow("queues") << "TPipe pipe; TQue<TPosition::VECIN, 2> q; pipe.InitBuffer(q, 2, 128);\n"
                                   "auto x = q.AllocTensor<float>(); DataCopy(x, g, 32); q.EnQue(x);\n"
                                   "auto y = q.DeQue<float>(); Abs(a, y, 8); q.FreeTensor(y);"
                                << QStringList{"alloc MTE2>V #0 q", "DataCopy w:q[?]@MTE2",     "enque MTE2>V #0 q",
                                               "deque MTE2>V #0 q", "Abs r:q[?]@V w:a[0,32)@V", "free MTE2>V #0 q"};
        QTest::newRow("followed passes") << "for (int i = 0; i < 2; ++i) Duplicate(a[i * 8], 0.f, 8);"
                                         << QStringList{"pass: Duplicate w:a[0,32)@V", "pass: Duplicate w:a[32,64)@V"};
        QTest::newRow("other passes")
            << "for (int i = 0; i < n; ++i) { if (i % 2) Duplicate(a[i], 0.f, 8); else Duplicate(b, 0.f, 64); }"
            << QStringList{"loop/if: Duplicate w:a[?]@V", "loop/else: Duplicate w:b@V"};
        QTest::newRow("early exit") << "[&] { if (n) return; Duplicate(a, 0.f, 64); }(); Duplicate(b, 0.f, 64);"
                                    << QStringList{"unless left: Duplicate w:a@V", "Duplicate w:b@V"};
        QTest::newRow("either tensor") << "auto t = n ? a : b; Duplicate(t, 0.f, 64);"
                                       << QStringList{"Duplicate ?:a[?]@V ?:b[?]@V"};
        QTest::newRow("swapped tensors") << "while (n) { Duplicate(a, 0.f, 64); auto t = a; a = b; b = t; }"
                                         << QStringList{"loop: Duplicate ?:a[?]@V ?:b[?]@V"};
        QTest::newRow("unknown call") << "Mystery(b[8], 3); GetBlockIdx();" << QStringList{"gap b", "Mystery ?:b[?]@?"};
        QTest::newRow("unknown tensor") << "LocalTensor<float> t; Abs(a, t, 64);" << QStringList{"gap", "Abs w:a@V"};
        QTest::newRow("address") << "auto p = a[8].GetPhyAddr();" << QStringList{"gap a"};
        QTest::newRow("unread") << "int x = = 3;" << QStringList{"gap"};
        QTest::newRow("second core") << "if ASCEND_IS_AIC { a.GetValue(0); } else { b.GetValue(0); }"
                                     << QStringList{"GetValue r:b[0,4)@S", "GetValue r:a[0,4)@S"};
    }
    void recordsAscendC() {
        QFETCH(QString, body);
        QFETCH(QStringList, expected);
        test::ScratchKernel source(withTwoTensors(body.toStdString()));
        QCOMPARE(spellTrace(source.read()).join("; "), expected.join("; "));
    }

    void boundsALongAscendCKernel() {
        test::ScratchKernel source(withTwoTensors(
            "for (int i = 0; i < 1000000; ++i) {\nLocalTensor<float> t(TPosition::VECCALC, 512, 8);\n"
            "SyncAll(); SyncAll(); SyncAll(); SyncAll(); SyncAll(); SyncAll(); SyncAll(); SyncAll(); }"));
        const Trace& trace = *source.read().trace;
        QCOMPARE(trace.waits.size(), ascend_c::kMaxTraced);
        QCOMPARE(trace.gaps.size(), 1U);
        QCOMPARE(trace.gaps[0].point.where.line, 11);
    }

    void ascendCIsJudgedByItsTrace() {
        test::ScratchKernel source(withTwoTensors("Abs(a, b, 64);"));
        QCOMPARE(source.read().trace->steps.size(), 1U);
        QVERIFY(lifetimesOf(*source.kernel));
    }
};

TILEPLAN_SUITE(TraceTest)
#include "trace_test.moc"
