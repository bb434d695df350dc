#include <QTest>
#include <random>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/formats/plan_file.h"
#include "planner_core/kernel/tie_comments.h"
#include "planner_core/project/check.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/support/tied.h"

using namespace tileplan;
using namespace tileplan::test;
using enum Tie::Kind;

namespace {

const std::string kThree = "a = ub(1024)\nb = ub(1024)\nc = ub(1024)\n";
const std::string kUses =
    "T.copy(G[0, 0], a)\nT.copy(a, G[0, 0])\nT.copy(G[4, 0], b)\nT.copy(b, G[4, 0])\n"
    "T.copy(G[8, 0], c)\nT.copy(c, G[8, 0])\n";
/// Nothing writes `half`, so it is a name for the data of `whole`.
const std::string kView =
    "whole = ub(1024)\nhalf = ub(512)\nT.annotate_address({whole: 4096, half: 6144})\n"
    "T.copy(G[0, 0], whole)\nT.copy(half, G[0, 0])\n";

const std::string kMainline = R"(import tilelang.language as T
@T.prim_func
def main(X: T.Tensor((64,), "float32")):
    with T.Kernel(1) as bx:
        a = T.alloc_shared((64,), "float32")
        b = T.alloc_shared((64,), "float32")
        T.copy(X, a)
        T.copy(a, X)
        T.copy(X, b)
        T.copy(b, X)
)";

/// The ties, and then the line of each `invalid-comment`.
std::string tiesIn(const Kernel& kernel, const Plan& plan) {
    std::vector<std::string> parts;
    parts.reserve(plan.ties.size());
    for (const auto& [kind, first, second] : plan.ties) {
        parts.push_back(
            fmt::format("{} {} {}", tieName(kind), kernel.storages[first].name, kernel.storages[second].name));
    }
    for (const Finding& finding : kernel.findings) {
        if (finding.diagnostic.code == Code::InvalidComment) {
            parts.push_back(fmt::format("line {}", finding.diagnostic.where.line));
        }
    }
    return join(parts, "; ");
}

std::string tiesIn(const std::string& source, const std::string& name = {}, const Defines& defines = {}) {
    const OpenKernel open(decodeSource("k.py", source), {.kernel = name, .defines = defines});
    return tiesIn(*open.kernel, open.kernel->sourcePlan);
}

std::string offsetsAfter(const Kernel& kernel, const std::vector<Change>& changes) {
    std::vector<std::string> parts;
    for (const Choice& choice : applyChanges(kernel, kernel.sourcePlan, changes).choices) {
        parts.push_back(choice.offset ? std::to_string(*choice.offset) : "-");
    }
    return join(parts, " ");
}

std::string codesOf(const Kernel& kernel, const std::vector<Change>& changes = {}) {
    std::vector<std::string> codes;
    for (const Diagnostic& problem : solve(kernel, applyChanges(kernel, kernel.sourcePlan, changes)).diagnostics) {
        codes.emplace_back(entryOf(problem.code).name);
    }
    return join(codes, " ");
}

Change pinAt(StorageId id, Bytes offset) {
    return {Change::Kind::Pin, id, offset};
}

}  // namespace

class TiesTest : public QObject {
    Q_OBJECT

private slots:
    void aRemarkKeepsItsOwnPunctuation() {
        const std::optional<TieComment> comment = parseTieComment(" tileplan：share（f(0)，b），见（注）");
        QVERIFY(comment);
        QCOMPARE(spellTieComment(comment.value_or(TieComment{})), "tileplan: share(f(0), b)，见（注）");
    }

    void commentsAreRead() {
        const std::pair<const char*, const char*> cases[] = {
            {"# tileplan: alias(a, b)", "alias a b"},
            {"#tileplan:share( c,a, ) as agreed", "share a c"},
            {"# tileplan：apart（a，b），不要共用", "apart a b"},
            {"# tileplan: apart(a, b, c)", "apart a b; apart a c; apart b c"},
            {"x = 1  # tileplan: apart(b, c)", "apart b c"},
            {"x = [\n    1,\n    # tileplan: apart(b, c)\n]", "apart b c"},
            {"x = '# tileplan: alias(a, b)'", ""},
            {"'''\n# tileplan: alias(a, b)\n'''", ""},
            {"# see # tileplan: alias(a, b)", ""},
            {"# tileplan chose these offsets", ""},
            {"# tileplan: apart(a, d, b)", "apart a b; line 14"},
            {"# tileplan: apart(a, G)", "line 14"},
            {"# tileplan: aliase(a, b)", "line 14"},
            {"# tileplan alias(a, b)", "line 14"},
            {"# tileplan；alias(a、b)", "line 14"},
            {"# tileplan: alias(a、b)", "alias a b"},
            {"# tileplan: alias(a, b", "line 14"},
            {"# tileplan: alias(a)", "line 14"},
            {"# tileplan: wait(a, b)", "line 14"},
            {"# tileplan: share(a, b) apart(b, c)", "line 14"},
            {"d = T.alloc_L1((16, 16), 'float16')\n# tileplan: alias(a, d)", "line 15"},
            {"p = [ub(8), ub(8)]\n# tileplan: apart(p[0], p[1])", "apart p[0] p[1]"},
            {"if False:\n    # tileplan: alias(a, b)\n    pass\nelse:\n    # tileplan: apart(a, b)\n    pass",
             "apart a b"},
            {"if False:\n    pass\n    # tileplan: alias(a, b)\n# tileplan: apart(a, c)", "apart a c"},
        };
        for (const auto& [text, expected] : cases) {
            QCOMPARE(tiesIn(npuSource(kThree + text + "\n" + kUses)), expected);
        }
        QCOMPARE(tiesIn(npuSource(kThree + kUses + "# tileplan: apart(a, b)")), "apart a b");
        const std::string outside = "# tileplan: apart(a, b)\n";
        QCOMPARE(tiesIn(outside + npuSource(kThree + kUses) + outside), "");
    }

    void aCommentBelongsToItsOwnKernel() {
        const std::string source = R"(import tilelang.language as T
@T.macro
def unused():
    # tileplan: alias(x, y)
    pass
@T.macro
def used():
    # tileplan: share(a, b)
    pass
@T.prim_func
def main(X: T.Tensor((64,), "float32")):
    with T.Kernel(1, is_npu=True) as (cid, vid):
        a = T.alloc_ub((64,), "float32")
        b = T.alloc_ub((64,), "float32")
        used()
    # tileplan: apart(a, b)
    with T.Kernel(1, is_npu=True) as (cid, vid):
        a = T.alloc_ub((64,), "float32")
        b = T.alloc_ub((64,), "float32")
)";
        QCOMPARE(tiesIn(source, "main"), "share a b");
        QCOMPARE(tiesIn(source, "main#2"), "apart a b");
    }

    void mainlineTakesOnlyApart() {
        QCOMPARE(tiesIn(kMainline + "        # tileplan: alias(a, b)\n"), "line 11");
        const OpenKernel open(decodeSource("k.py", kMainline));
        const Kernel& kernel = *open.kernel;
        QVERIFY(contains(refusalOf(kernel, tying(kernel, Share, "a", "b")).text(), "refuses pins that share bytes"));
        const Change apart = tying(kernel, Apart, "a", "b");
        QCOMPARE(codesOf(kernel, {apart}), "possible-overlap");
        QCOMPARE(codesOf(kernel, {apart, pinAt(0, 0), pinAt(1, 256)}), "");
        QCOMPARE(textAfter(open, {apart}), replacedOnce(kMainline, "        T.copy(X, a)",
                                                        "        # tileplan: apart(a, b)\n        T.copy(X, a)"));
    }

    void anAliasThatTheTraceShowsMovesAsOne() {
        const auto kernel = readNpu(kView);
        QCOMPARE(offsetsAfter(*kernel, {pinAt(0, 8192)}), "8192 10240");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(1, 4096)}), "2048 4096");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(1, 0)}), "0 2048");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(0, 0), pinAt(0, 512)}), "512 2560");
        QCOMPARE(offsetsAfter(*kernel, {{Change::Kind::Free, 1}}), "- -");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(0, 0), pinAt(1, 16384)}), "0 16384");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(1, 0), tying(*kernel, Apart, "whole", "half")}), "4096 0");
    }

    void aDeclaredAliasMovesAsOne() {
        const auto kernel =
            readNpu(kThree + "# tileplan: alias(a, b)\nT.annotate_address({a: 0, b: 32, c: 0})\n" + kUses);
        QCOMPARE(offsetsAfter(*kernel, {pinAt(1, 8224)}), "8192 8224 0");
        QCOMPARE(offsetsAfter(*kernel, {pinAt(2, 8192)}), "0 32 8192");
        QCOMPARE(offsetsAfter(*kernel, {tying(*kernel, Alias, "b", "c"), pinAt(0, 64)}), "64 96 64");
        QCOMPARE(offsetsAfter(*kernel, {tying(*kernel, Apart, "a", "b"), pinAt(0, 8192)}), "8192 32 0");
    }

    void anAliasThatLiesApartIsRejected() {
        const auto free = readNpu(kThree + "# tileplan: alias(a, b)\n" + kUses);
        QCOMPARE(codesOf(*free), "parted-alias");
        QCOMPARE(offsetsAfter(*free, {pinAt(1, 4096)}), "4096 4096 -");
        const auto pinned = readNpu(kThree + "# tileplan: alias(a, b)\nT.annotate_address({a: 0, b: 4096})\n" + kUses);
        QCOMPARE(codesOf(*pinned), "parted-alias");
        QCOMPARE(codesOf(*pinned, {pinAt(1, 0)}), "");
        for (const auto& kernel : {free, pinned}) {
            const Checked checked = check({.kernel = kernel, .steps = {.fixes = true}});
            QCOMPARE(checked.outcome.verdict, Verdict::Rejected);
            QCOMPARE(codesOf(*kernel, checked.fixes.at(0).at(0).changes), "");
        }
    }

    void buffersThatAreToLieApartMayShareNoByte() {
        const auto kernel = readNpu(kThree + "T.annotate_address({a: 0, b: 0, c: 4096})\n" + kUses);
        QCOMPARE(codesOf(*kernel, {tying(*kernel, Apart, "a", "c")}), "");
        QCOMPARE(codesOf(*kernel, {tying(*kernel, Apart, "a", "b")}), "overlap");
    }

    void editsKeepTiesByName() {
        const auto kernel = readNpu(kThree + "# tileplan: share(a, b)\n" + kUses, {.waitsByHand = true});
        const Plan plan = applyChanges(*kernel, kernel->sourcePlan,
                                       {tying(*kernel, Apart, "b", "a"), tying(*kernel, Wait, "c", "c")});
        const Edits edits = editsFor(*kernel, {}, plan);
        QVERIFY(planWith(*kernel, edits) == plan);
        QVERIFY(editsFor(*kernel, edits, kernel->sourcePlan).empty());
        QVERIFY(editsBeyond(edits, edits).empty());

        const auto turned =
            readNpu("c = ub(8)\nb = ub(8)\na = ub(8)\nT.tile.fill(c, 0)\nT.tile.fill(b, 0)\nT.tile.fill(a, 0)",
                    {.waitsByHand = true});
        QCOMPARE(tiesIn(*turned, planWith(*turned, edits)), "apart b a; wait c c");
        const auto fewer = readNpu("a = ub(8)\n");
        QVERIFY(planWith(*fewer, edits).ties.empty());
        QVERIFY(editsFor(*fewer, edits, fewer->sourcePlan) == edits);

        const Project back =
            parsePlanFile(formatPlanFile({.source = "k.py", .edits = edits, .lastRead = kernel}, {}), {});
        QVERIFY(back.edits == edits);
        QVERIFY(back.lastRead->sourcePlan == kernel->sourcePlan);
    }

    void aPlanOfFormatFourOpens() {
        const auto path = repositoryPath("tests/cases/plans/format4_tied.tileplan");
        Project project = openProject(path);
        const auto checked = [&] {
            const auto program = openProjectProgram(project).program;
            return check({.program = program.get(), .read = project.request, .edits = project.edits});
        };
        QCOMPARE(tiesIn(*checked().kernel, checked().plan), "apart second third; wait first second");
        QCOMPARE(checked().outcome.verdict, Verdict::Accepted);
        project.source += ".gone";
        QCOMPARE(tiesIn(*checked().kernel, checked().plan), "apart second third; wait first second");
        QCOMPARE(checked().outcome.verdict, Verdict::Undecided);
        QVERIFY_THROWS_EXCEPTION(InputError,
                                 parsePlanFile(replacedOnce(readBytes(path), "\"second\": 2", "\"second\": 3"), path));
    }

    void commentsAreRemoved() {
        const std::pair<const char*, const char*> cases[] = {
            {"# tileplan: share(a, b)\n", ""},
            {"x = 1  # tileplan: share(b, a)\n", "x = 1\n"},
            {"# tileplan: share(a, b) as agreed\n", "# as agreed\n"},
            {"# tileplan: share(a, b, c)\n", "# tileplan: share(a, c)\n# tileplan: share(b, c)\n"},
            {"# tileplan: share(a, b)\n#tileplan: share(a,c)\n# tileplan: share(a, b)\n", "#tileplan: share(a,c)\n"},
        };
        for (const auto& [before, after] : cases) {
            const OpenKernel open(decodeSource("k.py", npuSource(kThree + before + kUses)));
            QCOMPARE(textAfter(open, {tying(*open.kernel, Share, "a", "b", false)}), npuSource(kThree + after + kUses));
        }
    }

    void aNewCommentStandsWhereItsBuffersExist() {
        const std::string inner = "if cid < 4:\n    d = ub(8)\n    e = ub(8)\n";
        const OpenKernel open(decodeSource("k.py", npuSource(kThree + inner + kUses)));
        const Kernel& kernel = *open.kernel;
        QCOMPARE(textAfter(open, {tying(kernel, Apart, "a", "b"), tying(kernel, Apart, "c", "a"),
                                  tying(kernel, Apart, "b", "c"), tying(kernel, Share, "a", "d")}),
                 npuSource(kThree + "# tileplan: apart(a, b, c)\n" + inner + "    # tileplan: share(a, d)\n" + kUses));
    }

    void randomTiesReadBack() {
        std::mt19937 random(16);
        std::string source = npuSource("a = ub(1024); b = ub(1024)\nc = ub(1024)\nif True: d = ub(8)\n" + kUses);
        for (int round = 0; round < 40; ++round) {
            const OpenKernel open(decodeSource("k.py", source));
            std::vector<Change> changes;
            while (changes.size() < 3) {
                const auto first = static_cast<StorageId>(random() % 4);
                const auto second = static_cast<StorageId>((first + 1 + random() % 3) % 4);
                changes.push_back({random() % 3 == 0 ? Change::Kind::Untie : Change::Kind::Tie, first, second,
                                   random() % 2 == 0 ? Share : Apart});
            }
            source = textAfter(open, changes);
            QVERIFY2(source.starts_with("import"), source.c_str());
            QCOMPARE(tiesIn(source),
                     tiesIn(*open.kernel, applyChanges(*open.kernel, open.kernel->sourcePlan, changes)));
        }
    }
};

TILEPLAN_SUITE(TiesTest)
#include "ties_test.moc"
