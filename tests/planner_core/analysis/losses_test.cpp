#include <QRegularExpression>
#include <QTest>
#include <array>
#include <random>

#include <fmt/format.h>

#include "planner_core/placement/outcome.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

/// a, b and c have four slots of 1 KiB each. In `body`, `load a` and `store a[0]` are copies.
std::shared_ptr<const Kernel> readSlots(QString body, std::string_view pins = "a: 0, b: 0") {
    body.replace(QRegularExpression(R"(\b(load|store) (\w)\[([^\]]+)\])"), R"(\1 \2[\3, :])");
    body.replace(QRegularExpression(R"(\bload (.+))"), R"(T.copy(G[0, 0], \1))");
    body.replace(QRegularExpression(R"(\bstore (.+))"), R"(T.copy(\1, G[9, 0]))");
    return test::readNpu(fmt::format("a = ub(4, 256)\nb = ub(4, 256)\nc = ub(4, 256)\nT.annotate_address({{{}}})\n{}",
                                     pins, body.toStdString()));
}

QString faultsOf(const Kernel& kernel, const Plan& plan) {
    QStringList codes;
    for (const Diagnostic& problem : solve(kernel, plan).diagnostics) {
        if (problem.severity == Severity::Error || problem.severity == Severity::Doubt) {
            codes << QString::fromStdString(std::string(entryOf(problem.code).name));
        }
    }
    return codes.join(" ");
}

QString faultsOf(const std::shared_ptr<const Kernel>& kernel) {
    return faultsOf(*kernel, kernel->sourcePlan);
}

QString faultsWithTie(const std::shared_ptr<const Kernel>& kernel, Tie::Kind kind) {
    const auto idOf = [&](const char* name) {
        return static_cast<int>(std::ranges::find(kernel->storages, name, &Storage::name) - kernel->storages.begin());
    };
    Plan plan = kernel->sourcePlan;
    plan.setTie(kind, idOf("a"), idOf("b"));
    return faultsOf(*kernel, plan);
}

}  // namespace

class LossesTest : public QObject {
    Q_OBJECT

private slots:
    void slicesDecide_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("faults");
        const auto row = [](const char* name, const char* body, const char* faults) {
            QTest::newRow(name) << body << faults;
        };
        row("same slot", "for i in T.serial(8):\n    load a[i % 2]\n    load b[i % 2]\n    store a[i % 2]",
            "live-overlap");
        row("other slot",
            "for i in T.serial(8):\n    load a[i % 2]\n    load b[(i + 1) % 2]\n    store a[i % 2]\n"
            "    store b[(i + 1) % 2]",
            "");
        row("other slot, unknown count",
            "for k in T.serial(n):\n  for i in T.serial(n):\n    load a[i % 2]\n    load b[(i + 1) % 2]\n"
            "    store a[i % 2]",
            "");
        row("slot that is loaded ahead",
            "load a[0]\nfor i in T.serial(n):\n    load a[(i + 1) % 2]\n    store a[i % 2]\n    load b[(i + 1) % 2]",
            "live-overlap");
        row("slot that is done with",
            "load a[0]\nfor i in T.serial(n):\n    load a[(i + 1) % 2]\n    store a[i % 2]\n    load b[i % 2]", "");
        row("one pass in six", "for i in T.serial(60):\n    load a[i % 2]\n    load b[(i + 2) % 3]\n    store a[i % 2]",
            "live-overlap");
        row("unknown slot", "load a[0]\nload b[I[0]]\nstore a[0]", "possible-overlap");
        row("on one core", "load a[vid]\nload b[1]\nstore a[vid]", "live-overlap");
        row("on no core", "load a[vid]\nload b[vid + 2]\nstore a[vid]", "");
        row("arms in turn",
            "for i in T.serial(8):\n    if i % 2 == 0:\n        load a\n    else:\n        load b\n        store a",
            "live-overlap");
        row("arms that never meet",
            "for i in T.serial(8):\n    if i < 4:\n        load a\n    if i >= 4:\n        load b\n    if i < 4:\n"
            "        store a",
            "");
        row("loop that may not run", "load a[0]\nload b\nfor i in T.serial(n):\n    load a[i % 2]\nstore a[0]",
            "possible-overlap");
        row("operands in other slots",
            "for i in T.serial(8):\n    load a[i % 2]\n    T.tile.silu(b[(i + 1) % 2, :], a[i % 2, :])", "");
        row("operands in place", "for i in T.serial(8):\n    load a[i % 2]\n    T.tile.exp(b[i % 2, :], a[i % 2, :])",
            "");
        row("operands that cannot be", "load a\nT.tile.silu(b, a)\nstore b", "live-overlap");
        row("a break skips the reload",
            "load a\nfor i in T.serial(8):\n    load b\n    if I[i] == 0:\n        T.loop_break()\n    load a\nstore a",
            "possible-overlap");
        row("a break before the body",
            "for i in T.serial(8):\n    if I[i] == 0:\n        T.loop_break()\n    load a\n    store a\n    load b\n"
            "    store b",
            "");
        row("a result ahead of its input", "load a\nT.tile.exp(a[1:4, :], a[0:3, :])", "possible-overlap");
        row("a result beside its input", "load a\nT.tile.add(a[0:2, :], a[0:2, :], a[2:4, :])", "");
        row("scratch on an input", "load a\nT.tile.sigmoid(c, a, b)\nstore c", "possible-overlap");
    }

    void slicesDecide() {
        QFETCH(QString, body);
        QTEST(faultsOf(readSlots(body)), "faults");
    }

    /// Each kernel is also run here, slot by slot.
    void randomSlotsAgreeWithARun() {
        std::mt19937 random(16);
        int losses = 0;
        for (int round = 0; round < 60; ++round) {
            struct Line {
                bool loads;
                unsigned buffer;
                unsigned shift;
                unsigned period;
            };
            const auto draw = [&](unsigned count) { return static_cast<unsigned>(random() % count); };
            const unsigned offset = draw(3);
            const unsigned passes = 1 + draw(30);
            std::vector<Line> lines;
            QString body = QString("for i in T.serial(%1):").arg(passes);
            for (const unsigned buffer : {0U, 1U}) {
                const Line load{true, buffer, draw(3), 1 + draw(3)};
                const auto first = lines.insert(lines.begin() + draw(lines.size() + 1), load) + 1;
                lines.insert(first + draw(lines.end() - first + 1), {false, buffer, load.shift, load.period});
            }
            for (const Line& line : lines) {
                body += QString::fromStdString(fmt::format("\n    {} {}[(i + {}) % {}]", line.loads ? "load" : "store",
                                                           line.buffer == 0 ? "a" : "b", line.shift, line.period));
            }
            std::array<unsigned, 6> owners{};
            bool loses = false;
            for (unsigned pass = 0; pass < passes; ++pass) {
                for (const Line& line : lines) {
                    unsigned& owner = owners.at(line.buffer * offset + (pass + line.shift) % line.period);
                    loses = loses || (!line.loads && owner != line.buffer);
                    owner = line.loads ? line.buffer : owner;
                }
            }
            losses += loses ? 1 : 0;
            const QString faults = faultsOf(readSlots(body, fmt::format("a: 0, b: {}", offset * 1024)));
            QVERIFY2(faults == (loses ? "live-overlap" : ""), qPrintable(body + "\n" + faults));
        }
        QVERIFY(losses > 5 && losses < 55);
    }

    void anAliasIsOneBuffer() {
        QCOMPARE(faultsOf(readSlots("load a\nload b\nstore a\nstore b")), "live-overlap");
        QCOMPARE(faultsWithTie(readSlots("load a\nload b\nstore a\nstore b"), Tie::Kind::Alias), "");
        const auto withThird = [](const char* body) {
            return faultsWithTie(readSlots(body, "a: 0, b: 0, c: 1024"), Tie::Kind::Alias);
        };
        QCOMPARE(withThird("load b\nload a\nload c\nstore b\nstore c"), "live-overlap");
        QCOMPARE(withThird("load a\nload c\nstore c\nload b\nstore a"), "");
        QCOMPARE(withThird("for i in T.serial(8):\n    load a[i % 2]\n    load c[0]\n    store b[i % 2]"),
                 "live-overlap");
        QCOMPARE(withThird("for i in T.serial(8):\n    load a[i % 2]\n    load c[1]\n    store b[i % 2]"), "");
    }

    void aShareSettlesOnlyDoubts() {
        QCOMPARE(faultsWithTie(readSlots("load a[0]\nload b[I[0]]\nstore a[0]"), Tie::Kind::Share), "");
        QCOMPARE(faultsWithTie(readSlots("load a\nload b\nstore a\nstore b"), Tie::Kind::Share), "live-overlap");
    }

    void buffersThatAreApartShareNoByte() {
        const char* body = "load a\nstore a\nload b\nstore b";
        QCOMPARE(faultsWithTie(readSlots(body, "a: 0, b: 4064"), Tie::Kind::Apart), "overlap");
        QCOMPARE(faultsWithTie(readSlots(body, "a: 0, b: 4096"), Tie::Kind::Apart), "");
    }

    void aGemmOverwritesOnlyWhatItStages() {
        const auto faults = [](const char* slot) {
            return faultsOf(test::readNpu(fmt::format(
                "a = T.alloc_L1((64, 64), 'float32')\nl0 = T.alloc_L0A((3, 64, 64), 'float32')\n"
                "c = T.alloc_L0C((64, 64), 'float32')\nr = T.alloc_L0B((64, 64), 'float32')\nT.copy(G[0, 0], a)\n"
                "for i in T.serial(4):\n    T.copy(a, l0[{0}, :, :])\n    T.gemm_v0(a, a, c, init=True)\n"
                "    T.copy(a, r)\n    T.mma(l0[{0}, :, :], r, c)",
                slot)));
        };
        QCOMPARE(faults("i % 2"), "live-overlap");
        QCOMPARE(faults("1 + i % 2"), "");
    }

    void aRaggedTileReachesPastItsRoom() {
        const auto read = [](int depth, const char* pins) {
            return test::readNpu(
                fmt::format("left = T.alloc_L1((96, {0}), 'float16')\nright = T.alloc_L1(({0}, 64), 'float16')\n"
                            "c = T.alloc_L0C((96, 64), 'float32')\n{1}\nT.copy(G[0, 0], left)\nT.copy(G[0, 0], right)\n"
                            "T.gemm_v0(left, right, c, init=True)",
                            depth, pins));
        };
        const auto ragged = read(168, "");
        QCOMPARE(faultsOf(ragged), "live-overlap");
        QCOMPARE(solve(*ragged, ragged->sourcePlan).diagnostics[0].range, (ByteRange{33'600, 33'792}));
        QCOMPARE(faultsOf(read(168, "T.annotate_address({left: 0, right: 33792})")), "");
        QCOMPARE(faultsOf(read(176, "")), "");
    }
};

TILEPLAN_SUITE(LossesTest)
#include "losses_test.moc"
