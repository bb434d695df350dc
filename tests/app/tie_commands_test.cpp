#include <QTest>

#include <nlohmann/json.hpp>

#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/paired_kernel.h"
#include "tests/support/suite.h"

using namespace tileplan::test;
using nlohmann::json;

namespace {

/// A folder with k.py, whose buffers `first` and `second` fit only on the same bytes, and then need a wait.
struct TiedDesk : ScratchFolder {
    TiedDesk() { write("k.py", readBytes(repositoryPath("tests/cases/plans/tied.py"))); }

    /// With the two pinned on the same bytes.
    Finished run(const std::string& verb, std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {verb, "k.py", "--pin", "first=0", "--pin", "second=0"});
        return runTileplan(arguments, path());
    }
};

const std::string kNote = "k.py:19:17: note: the plan adds a flag from MTE3 to MTE2 with the id 7 before this line";

}  // namespace

class TieCommandsTest : public QObject {
    Q_OBJECT

private slots:
    void theReportHasTiesAndWaits() {
        const TiedDesk desk;
        QCOMPARE(desk.run("check", {}).exitCode, 3);
        QVERIFY(contains(desk.run("check", {"--wait", "second,first"}).out, kNote));
        const json report = json::parse(desk.run("check", {"--wait", "second,first", "--json"}).out);
        QVERIFY(report["verdict"] == "accepted");
        QVERIFY(report["ties"] == json::parse(R"([{"kind": "apart", "buffers": ["second", "third"], "in_source": true},
                                                   {"kind": "wait", "buffers": ["first", "second"], "in_source": false}])"));
        QVERIFY(report["added_waits"] == json::parse(R"([{"line": 19, "from": "MTE3", "to": "MTE2", "event": 7}])"));
        const json aliased =
            json::parse(desk.run("check", {"--alias", "first,second", "--no-apart", "third,second", "--json"}).out);
        QVERIFY(aliased["aliases"] == json::parse(R"([["first", "second"]])"));
        QCOMPARE(aliased["ties"].size(), 1U);
    }

    void exportNamesTheWaits() {
        const TiedDesk desk;
        QVERIFY(contains(desk.run("export", {"--wait", "first,second"}).out,
                         R"(# Add before line 19: T.set_flag("mte3", "mte2", 7); T.wait_flag("mte3", "mte2", 7))"));
        QVERIFY(contains(desk.run("export", {"--wait", "first,second", "--format", "markdown"}).err, kNote));
        QVERIFY(contains(desk.run("export", {"--wait", "first,second", "--diff"}).out,
                         R"(+                T.wait_flag("mte3", "mte2", 7))"));
    }

    void aWrittenWaitIsAccepted() {
        const TiedDesk desk;
        const Finished fitted = desk.run("fit", {"--wait", "first,second", "--write"});
        QCOMPARE(fitted.exitCode, 0);
        QVERIFY2(fitted.err.starts_with(kNote), fitted.err.c_str());
        const Finished after = runTileplan({"check", "k.py"}, desk.path());
        QVERIFY2(after.exitCode == 0 && !contains(after.out, "warning"), after.out.c_str());
        QVERIFY(contains(desk.run("export", {"--wait", "first,second", "--write"}).err, "holds this plan already"));
    }

    void aWaitOfTheFitMaySettleAMissingWait() {
        const TiedDesk desk;
        desk.write("k.py", replaced(readBytes(desk.path() / "k.py"), "T.copy(first, Y[0, 0])",
                                    "T.copy(first, Y[0, 0]); T.copy(third, Y[384, 0])"));
        QVERIFY(contains(runTileplan({"check", "k.py"}, desk.path()).out, "[missing-wait]"));
        const Finished fitted = runTileplan({"fit", "k.py"}, desk.path());
        QVERIFY2(fitted.exitCode == 0 && !contains(fitted.out, "[missing-wait]"), fitted.out.c_str());
    }

    void aWrongFlagIsNamed() {
        const TiedDesk desk;
        for (const auto& [flag, value, words] : {std::tuple("--alias", "first", "--alias takes 2 to 64 buffers"),
                                                 std::tuple("--wait", ",", "--wait takes 1 to 64 buffers"),
                                                 std::tuple("--share", "first,fourth", "no buffer 'fourth'"),
                                                 std::tuple("--apart", "first,first", "the same buffer")}) {
            const Finished run = desk.run("check", {flag, value});
            QVERIFY2(run.exitCode == 2 && contains(run.err, words), run.err.c_str());
        }
    }
};

TILEPLAN_SUITE(TieCommandsTest)
#include "tie_commands_test.moc"
