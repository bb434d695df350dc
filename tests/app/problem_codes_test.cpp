#include <QTest>
#include <set>

#include "planner_core/dialects/registry.h"
#include "planner_core/formats/explain.h"
#include "planner_core/project/attempt.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

class ProblemCodesTest : public QObject {
    Q_OBJECT

private slots:
    /// With TILEPLAN_RENEW=1 it writes the page first.
    void theManualsPageIsTheTable() {
        if (qEnvironmentVariableIsSet("TILEPLAN_RENEW")) {
            writeBytes(repositoryPath("docs/problems.md"), pageOfCodes());
        }
        QVERIFY2(readBytes(repositoryPath("docs/problems.md")) == pageOfCodes(), "run this test with TILEPLAN_RENEW=1");
    }

    void everyCodeIsExplained() {
        const Finished list = runTileplan({"explain"});
        QCOMPARE(list.exitCode, 0);
        for (const CodeEntry& entry : allCodes()) {
            const std::string name(entry.name);
            QCOMPARE(codeNamed(name), entry.code);
            QVERIFY2(contains(list.out, name + " "), name.c_str());
        }
        const Finished one = runTileplan({"explain", "[no-room]"});
        QVERIFY2(one.exitCode == 0 && one.out.starts_with("no-room: ") && contains(one.out, "the plan is rejected") &&
                     contains(one.out, "What to do: "),
                 one.out.c_str());
        const Finished none = runTileplan({"explain", "no-rom"});
        QVERIFY(none.exitCode == 2 && none.out.empty() && contains(none.err, "'no-rom'"));
    }

    void problemsHaveTheTablesSeverity() {
        std::set<Code> seen;
        for (const auto& file : std::filesystem::recursive_directory_iterator(repositoryPath("tests/cases"))) {
            const auto kernel = file.path().extension() == ".py"
                                    ? tryRead(*openProgram(loadSource(file.path())), {}, {}).kernel
                                    : nullptr;
            for (const Diagnostic& problem :
                 kernel ? solve(*kernel, kernel->sourcePlan).diagnostics : std::vector<Diagnostic>()) {
                const CodeEntry& entry = entryOf(problem.code);
                QVERIFY2(problem.severity == entry.severity || *entry.exceptions.id != '\0', file.path().c_str());
                seen.insert(problem.code);
            }
        }
        QVERIFY(seen.size() > 15);
    }
};

TILEPLAN_SUITE(ProblemCodesTest)
#include "problem_codes_test.moc"
