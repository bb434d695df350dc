#include <QTest>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

/// A folder with k.py, whose buffers are pinned at 0 and 32768, and the compiler's output in `out`.
struct ComparedKernel : ScratchFolder {
    explicit ComparedKernel(const std::string& output, const std::string& calls = {}) {
        write("k.py", pairedKernel("k") + calls);
        write("out", output);
    }

    Finished run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.end(), {"k.py", "--against", "out"});
        return runTileplan(arguments, path());
    }
};

std::string pairLog(int bytes, int second) {
    return fmt::format(
        "Merged Buffer Name: buf_dyn_shmem\n"
        "Buffer: a (Type: float32), Start Offset: 0, Size: {0} bytes\n"
        "Buffer: b (Type: float32), Start Offset: {1}, Size: {0} bytes\n"
        "End of Memory Allocation Plan.\n",
        bytes, second);
}

}  // namespace

class AgainstCommandTest : public QObject {
    Q_OBJECT

private slots:
    void agreementLeavesTheVerdict() {
        const Finished same = ComparedKernel(pairLog(32768, 32768)).run({"check"});
        QCOMPARE(same.exitCode, 0);
        QVERIFY(contains(same.out, "The compiler's allocator log agrees on 2 buffers."));
        const Finished stopped =
            ComparedKernel("Buffer placements overlap in shared.dyn: a [0, 65536) and b [32768, 98304)")
                .run({"check", "--json", "-D", "rows=16"});
        QCOMPARE(stopped.exitCode, 1);
        const json against = json::parse(stopped.out)["against"];
        QVERIFY(against["agrees"] == true && against["code"] == "overlap" && against["buffers"] == json({"a", "b"}));
    }

    void aDifferenceIsInEveryReport() {
        const ComparedKernel desk(pairLog(32768, 65536));
        const Finished text = desk.run({"check"});
        QCOMPARE(text.exitCode, 3);
        QVERIFY(contains(text.out, "k.py:8:17: warning: the compiler puts b at 0x10000, not at 0x8000 [differs-from"));
        const json against = json::parse(desk.run({"check", "--json"}).out)["against"];
        QVERIFY(against["agrees"] == false);
        QVERIFY(against["differences"] ==
                json::parse(R"([{"name": "b", "field": "offset", "ours": 32768, "theirs": 65536, "pool": "UB"}])"));
        QVERIFY(contains(desk.run({"export", "--format", "markdown"}).out,
                         "| UB | b | offset | 0x8000 | 0x10000 | differs |"));
        QCOMPARE(desk.run({"check", "--pin", "b=64K"}).exitCode, 0);
    }

    void theCallThatAgreesIsShown() {
        const ComparedKernel desk(pairLog(16384, 32768), "k(8)\nk(4)\n");
        const json report = json::parse(desk.run({"check", "--json"}).out);
        QVERIFY(report["verdict"] == "accepted" && report["call"]["number"] == 2);
        QCOMPARE(desk.run({"check", "--call", "1"}).exitCode, 3);
        QCOMPARE(ComparedKernel(pairLog(16384, 32768), "k(16)\nk(4)\n").run({"check"}).exitCode, 1);
    }

    void theStandardInputIsRead() {
        const ComparedKernel desk(pairLog(32768, 65536));
        const Finished piped =
            runProgram("sh", {"-c", "cat out | \"$0\" check k.py --against -", programPath("tileplan")}, desk.path());
        QCOMPARE(piped.exitCode, 3);
        const Finished empty = runTileplan({"check", "k.py", "--against", "-"}, desk.path());
        QCOMPARE(empty.exitCode, 2);
        QVERIFY(empty.err.starts_with("standard input: error: this is empty"));
    }

    void whatComparesNothingIsAnError() {
        const Finished other =
            ComparedKernel("\nAllocation q exceeds shared.dyn capacity of 253952 bytes").run({"check", "--json"});
        QCOMPARE(other.exitCode, 2);
        QCOMPARE(other.out, "");
        QCOMPARE(other.err, "out:2: error: this output is for another kernel: k has no buffer like q\n");
        const ComparedKernel desk(pairLog(32768, 32768));
        QVERIFY(contains(desk.run({"check", "--all"}).err, "does not go with --all"));
        QVERIFY(contains(desk.run({"export", "--write"}).err, "only with --format markdown"));
    }
};

TILEPLAN_SUITE(AgainstCommandTest)
#include "against_command_test.moc"
