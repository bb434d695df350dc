#include <QTest>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "planner_core/placement/outcome.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/npu_source.h"
#include "tests/support/snippets.h"
#include "tests/support/suite.h"

using namespace tileplan;

namespace {

/// All that the planner compares: who starts first, and who ends before or at the other's start.
std::string relationOf(int first, int last, int otherFirst) {
    return fmt::format("{} {} {}", first < otherFirst, last < otherFirst, last <= otherFirst);
}

void compareLives(const Kernel& kernel, const nlohmann::json& lives) {
    for (const auto& [name, life] : lives.items()) {
        for (const auto& [otherName, otherLife] : lives.items()) {
            const Storage& own = test::storageOf(kernel, name);
            const Storage& other = test::storageOf(kernel, otherName);
            QVERIFY2(own.life && other.life, name.c_str());
            QVERIFY2(own.pool != other.pool || relationOf(own.life->first, own.life->last, other.life->first) ==
                                                   relationOf(life[0], life[1], otherLife[0]),
                     fmt::format("{} and {}", name, otherName).c_str());
        }
    }
}

std::string problemsOf(std::string_view body, const test::NpuOptions& options = {}) {
    const auto kernel = test::readNpu(body, options);
    std::string text;
    for (const Diagnostic& problem : solve(*kernel, kernel->sourcePlan).diagnostics) {
        text +=
            fmt::format("{} on line {}: {}", entryOf(problem.code).name, problem.where.line, problem.message.text());
    }
    return text;
}

}  // namespace

class NpuCompiledTest : public QObject {
    Q_OBJECT

private slots:
    /// docs/maintainers/development.md says how these were recorded.
    void agreesWithTheCompiler_data() {
        QTest::addColumn<QByteArray>("line");
        std::istringstream lines(test::readBytes(test::repositoryPath("tests/cases/compiled.jsonl")));
        for (std::string line; std::getline(lines, line);) {
            QTest::newRow(nlohmann::json::parse(line)["name"].get<std::string>().c_str())
                << QByteArray::fromStdString(line);
        }
    }

    void agreesWithTheCompiler() {
        QFETCH(const QByteArray, line);
        const auto record = nlohmann::json::parse(line.toStdString());
        const auto kernel = test::readNpuSource(record["source"]);
        const Outcome outcome = solve(*kernel, kernel->sourcePlan);
        const std::string errors = test::codesOf(outcome, Severity::Error);
        const bool refuses = test::contains(errors, "compiler-stops") || test::contains(errors, "duplicate-name");
        QCOMPARE(refuses, !record.contains("layout"));
        if (refuses) {
            return;
        }
        nlohmann::json ours;
        for (const Block& block : outcome.blocks) {
            const Storage& storage = kernel->storages[block.storage];
            const nlohmann::json theirs = record["layout"].value(storage.name, nlohmann::json::array({"", -1, 0}));
            // What the code generator adds is not in the compiler's map.
            if (!block.dropped && (storage.life || !storage.hidden || theirs[1] != -1)) {
                ours[storage.name] = {kernel->pools[storage.pool].name,
                                      block.exact ? nlohmann::json(block.offset.value()) : theirs[1],
                                      block.bytes.value()};
            }
        }
        QCOMPARE(ours.dump(), record["layout"].dump());
        compareLives(*kernel, record.value("lives", nlohmann::json::object()));
    }

    void namesTheLineThatTheCompilerStopsAt() {
        QCOMPARE(problemsOf("a = ub(8, 64)\nfor k in T.Pipelined(4, num_stages=2):\n T.copy(G[k, 0], a)\n"
                            " T.tile.exp(a, a)"),
                 "compiler-stops on line 14: a is written again in the T.Pipelined loop that loads it");
        QCOMPARE(problemsOf("tmp_ub = ub(8, 64)\nT.tile.sigmoid(tmp_ub, tmp_ub)"),
                 "duplicate-name on line 5: tmp_ub is also the name of the compiler's scratch for `T.tile.sigmoid` on "
                 "line 12");
    }

    void measuresScratchThatIsHandedIn() {
        const auto withScratch = [](int elements) {
            return problemsOf(
                fmt::format("a = ub(16, 64)\nr = ub(16)\nt = ub({})\n"
                            "T.tile.row_expand_mul_experiment(a, a, r, tmp=t)",
                            elements));
        };
        QCOMPARE(withScratch(128), "");
        QCOMPARE(withScratch(120),
                 "small-scratch on line 14: T.tile.row_expand_mul_experiment needs 512 B of scratch, and t has 480 B");
    }

    void doubtsAPoolThatChangesFromRunToRun() {
        const std::string start = "a = T.alloc_shared((16, 16), 'float16')\n";
        const std::string rest =
            "((16, 16), 'float16')\nc = T.alloc_L0C((16, 16), 'float32')\n"
            "y = T.alloc_L0B((16, 16), 'float16')\nT.copy(a, x)\nT.mma(x, y, c)";
        QCOMPARE(problemsOf(start + "x = T.alloc_L0A" + rest), "");
        QCOMPARE(problemsOf(start + "x = T.alloc_fragment" + rest),
                 "unknown-value on line 11: it is not known whether a is in UB or in L1");
    }

    void estimatesWhereLoadsCancelOut() {
        const auto isExact = [](std::string_view value) {
            const auto kernel =
                test::readNpu(fmt::format("a = ub(64)\nb = ub(64)\nfor j in T.Parallel(64):\n a[j] = {}", value));
            return solve(*kernel, kernel->sourcePlan).blocks.back().exact;
        };
        QVERIFY(isExact("b[j] - a[j]"));
        QVERIFY(!isExact("b[j] - b[j]"));
    }

    void estimatesWhereTheCompilerMayMissThatCodeIsDead() {
        const auto isExact = [](std::string_view condition) {
            const auto kernel = test::readNpu(
                fmt::format("a = ub(8)\nb = ub(8)\nif {}:\n T.tile.fill(a, 0)\nT.tile.fill(b, 0)", condition));
            return solve(*kernel, kernel->sourcePlan).blockOf(kernel->findStorage("b"))->exact;
        };
        QVERIFY(isExact("cid >= 3 and cid < 3"));
        QVERIFY(!isExact("cid >= 7 and cid < 7"));
        QVERIFY(isExact("cid * 16 == 16"));
        QVERIFY(!isExact("cid * 16 == 15"));
    }

    void leavesOutWhatCannotRun() {
        const auto isUsed = [](std::string_view conditions) {
            const auto kernel =
                test::readNpu(fmt::format("a = ub(8)\nfor k in T.serial(4):\n{}T.copy(G[0, 0], a)", conditions));
            return test::storageOf(*kernel, "a").used;
        };
        QVERIFY(isUsed(" if k + cid > 9: "));
        QVERIFY(!isUsed(" if k + cid > 10: "));
        QVERIFY(!isUsed(" if T.min(n, k) >= 4 or cid == 8: "));
        QVERIFY(!isUsed(" if cid * 16 >= 4 and cid * 16 < 15: "));
        QVERIFY(!isUsed(" if cid % 3 * 16 - 4 >= 0 and cid % 3 * 16 + 18 < 33 and n > 0: "));
        QVERIFY(isUsed(" if cid * 16 >= 4 and cid * 16 < 17: "));
        QVERIFY(isUsed(" if k * 8 < 16:\n  if k == 1: "));
        QVERIFY(!isUsed(" if k * 8 < 16:\n  if k == 2: "));
        QVERIFY(!isUsed(" if n > 3:\n  if not n > 3: "));
    }
};

TILEPLAN_SUITE(NpuCompiledTest)
#include "npu_compiled_test.moc"
