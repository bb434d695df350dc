#include "planner_core/formats/plan_file.h"

#include <QTest>

#include "planner_core/dialects/registry.h"
#include "planner_core/formats/markdown.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

std::string complaintAbout(const std::string& text) {
    try {
        const Project project = parsePlanFile(text, "a.tileplan");
        readKernel(*openProjectProgram(project).program, project.request);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no complaint";
}

struct Solved {
    explicit Solved(const Project& project)
        : kernel(readKernel(*openProjectProgram(project).program, project.request)),
          plan(planWith(*kernel, project.edits)),
          outcome(solve(*kernel, plan)) {}

    const Block& block(const char* name) const { return *outcome.blockOf(kernel->findStorage(name)); }

    std::shared_ptr<const Kernel> kernel;
    Plan plan;
    Outcome outcome;
};

}  // namespace

class PlanFileTest : public QObject {
    Q_OBJECT

private slots:
    void aDesignOfFormatOneStillOpens() {
        const Solved solved(openProject(repositoryPath("tests/cases/plans/format1_design.tileplan")));
        QCOMPARE(solved.outcome.verdict, Verdict::Accepted);
        QCOMPARE(solved.block("a_l1").bytes, 2 * 112 * 64 * 2);
        QCOMPARE(solved.block("b_l1").offset, 256 * kKiB);
        QVERIFY(solved.plan.choices[solved.kernel->findStorage("b_l1")].locked);
        QCOMPARE(solved.block("out").space, Space::V1);
    }

    void aSourcePlanOfFormatOneStillOpens() {
        const Project project = openProject(repositoryPath("tests/cases/plans/format1_source.tileplan"));
        const Solved fresh(project);
        QCOMPARE(fresh.outcome.verdict, Verdict::Accepted);
        QCOMPARE(fresh.block("probs").offset, 64 * kKiB);
        QVERIFY(!fresh.block("v_l1").pinned);
        QCOMPARE(fresh.block("k_l1").versions, 3);

        Project orphan = project;
        orphan.source += ".gone";
        QVERIFY(contains(openProjectProgram(orphan).notice.text(), "two_problems.py.gone"));
        QVERIFY(Solved(orphan).outcome.blocks == fresh.outcome.blocks);
    }

    void everyCaseComesBackWhole() {
        for (const auto& entry : std::filesystem::directory_iterator(repositoryPath("tests/cases/rules"))) {
            if (entry.path().extension() != ".py") {
                continue;
            }
            Project project{.source = entry.path()};
            project.lastRead = Solved(project).kernel;
            const Project back = parsePlanFile(formatPlanFile(project, {}), {});
            QVERIFY2(back.lastRead->storages == project.lastRead->storages, entry.path().c_str());
            QVERIFY2(solve(*back.lastRead, back.lastRead->sourcePlan) == Solved(project).outcome, entry.path().c_str());
        }
    }

    void pathsAreRelativeToThePlan() {
        const ScratchFolder scratch;
        const Project project{.source = scratch.path() / "kernels/a.py",
                              .request = {.includeFolders = {scratch.path() / "include"}},
                              .edits = {{"freed", {.setsOffset = true}}, {"kept", {.locked = true}}}};
        const std::string text = formatPlanFile(project, scratch.path() / "plans/a.tileplan");
        QVERIFY2(contains(text, "\"source\": \"../kernels/a.py\""), text.c_str());
        const Project moved = parsePlanFile(text, scratch.path() / "moved/plans/a.tileplan");
        QCOMPARE(moved.source, scratch.path() / "moved/kernels/a.py");
        QCOMPARE(moved.request.includeFolders.at(0), scratch.path() / "moved/include");
        QVERIFY(moved.edits == project.edits);
    }

    void markdownKeepsNamesAsText() {
        const Kernel kernel = KernelBuilder().add("<b>|[x](y)", "UB", 32).add("q_l1", "L1", 512).pin(512).kernel();
        const std::string text = formatMarkdown(kernel, solve(kernel, kernel.sourcePlan));
        QVERIFY2(contains(text, "| &lt;b&gt;\\|\\[x\\](y) |"), text.c_str());
        QVERIFY(contains(text, "| q_l1 | 512 uint8 | 1 | 512 B | \\[0x200, 0x400) | pinned |"));
    }

    void damageIsNamed();
};

void PlanFileTest::damageIsNamed() {
    const auto designWith = [](const std::string& buffer) {
        return R"({"format": 1, "design": {"name": "d", "dialect": "tilelang", "buffers": [)" + buffer + "]}}";
    };
    const std::string lastRead =
        R"({"format": 1, "source": "a.py", "last_read": {"kernel": "k", "dialect": "tilelang", "target": "t", "pools": [], "buffers": )";
    const std::pair<std::string, const char*> cases[] = {
        {"{\n \"format\": 1,\n oops", "a.tileplan:3:2"},
        {"", "not a plan file"},
        {"[]", "not a plan file"},
        {R"({"source": "a.py"})", "'format' is missing"},
        {R"({"format": 7, "whatever": 1})", "version 7"},
        {R"({"format": 1})", "'source'"},
        {R"({"format": 1, "source": 5})", "'source' must be a string"},
        {R"({"format": 1, "source": "a.py", "edit": {}})", "'edit' is not known"},
        {R"({"format": 1, "source": "a.py", "edits": {"a": {"offset": -1}}})", "'edits.a.offset'"},
        {R"({"format": 1, "source": "a.py", "edits": {"a": {"versions": 1.5}}})", "'edits.a.versions'"},
        {lastRead + R"([{"name": "a", "pool": 3}]}})", "'last_read.buffers[0].pool'"},
        {designWith(R"({"name": "a", "pool": "UB", "shape": [8], "dtype": "int8", "layout": "z"})"),
         "'design.buffers[0].layout'"},
        {designWith(R"({"name": "a b", "pool": "UB", "shape": [8], "dtype": "int8"})"), "'a b'"},
        {designWith(R"({"name": "a", "pool": "L9", "shape": [8], "dtype": "int8"})"), "pool 'L9'"},
        {designWith(R"({"name": "a", "pool": "UB", "shape": ["n"], "dtype": "int8"})"), "buffer a: shape 'n'"},
        {designWith(R"({"name": "a", "pool": "UB", "shape": [0], "dtype": "int8"})"), "at least 1"},
    };
    for (const auto& [text, words] : cases) {
        QVERIFY2(contains(complaintAbout(text), words), (text + " -> " + complaintAbout(text)).c_str());
    }
}

TILEPLAN_SUITE(PlanFileTest)
#include "plan_file_test.moc"
