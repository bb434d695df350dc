#include <QTest>

#include "planner_core/dialects/registry.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/npu_source.h"
#include "tests/support/suite.h"
#include "tests/support/tied.h"

using namespace tileplan;
using namespace tileplan::test;

namespace {

/// Once `a` is stored, the next load of `b` must wait.
const std::string kStoreOfA =
    "a = ub(256)\nb = ub(256)\nT.annotate_address({a: 0, b: 0})\n"
    "T.copy(G[0, 0], a)\nT.barrier_all()\nT.copy(a, G[0, 0])\n";
const std::string kLoad = "T.copy(G[1, 0], b)";
const std::string kSet = "T.set_flag('mte3', 'mte2', 7)";
const std::string kWait = "T.wait_flag('mte3', 'mte2', 7)";
const std::string kFlag = kSet + "\n" + kWait + "\n";

std::string sourceWith(const std::string& rest, const std::string& helpers = {}) {
    return replacedOnce(npuSource(kStoreOfA + rest, {.waitsByHand = true}), "def ub(", helpers + "def ub(");
}

std::string withWaits(const std::string& source, const std::filesystem::path& path = "k.py") {
    const OpenKernel open(decodeSource(path, source), {.kernel = "kernel"});
    return textAfter(open, {tying(*open.kernel, Tie::Kind::Wait, "a", "b")});
}

std::string replacedAll(const std::string& text, const char* from, const char* to) {
    return QString::fromStdString(text).replace(from, to).toStdString();
}

}  // namespace

class WrittenWaitsTest : public QObject {
    Q_OBJECT

private slots:
    void aWaitStandsBeforeItsStatement() {
        const std::string inLine = kSet + "; " + kWait + "; ";
        const std::string nested = "    " + kSet + "\n    " + kWait + "\n    ";
        const std::pair<std::string, std::string> cases[] = {
            {kLoad, kFlag + kLoad},
            {"# The second tile,\n# at last.\n" + kLoad, kFlag + "# The second tile,\n# at last.\n" + kLoad},
            {"'''\n# text'''\n" + kLoad, "'''\n# text'''\n" + kFlag + kLoad},
            {"T.copy(\n    G[1, 0],\n    b,\n)", kFlag + "T.copy(\n    G[1, 0],\n    b,\n)"},
            {"x = 'é'; " + kLoad, "x = 'é'; " + inLine + kLoad},
            {kLoad + "; x = 1", kFlag + kLoad + "; x = 1"},
            {"if cid < 4: " + kLoad, "if cid < 4: " + inLine + kLoad},
            {"if cid < 4: \\\n    " + kLoad, "if cid < 4: \\\n    " + inLine + kLoad},
            {"if cid < 4:\n    pass\nelif cid < 6:\n    " + kLoad,
             "if cid < 4:\n    pass\nelif cid < 6:\n" + nested + kLoad},
            {"for i in T.serial(4):\n    " + kLoad, kFlag + "for i in T.serial(4):\n    " + kLoad},
            {"T.barrier_all()\n" + kLoad, "T.barrier_all()\n" + kLoad},
        };
        for (const auto& [before, after] : cases) {
            QCOMPARE(withWaits(sourceWith(before)), sourceWith(after));
        }
    }

    void noStatementStandsBeforeAnElif() {
        // With the PTO back end, the compiler adds no wait for the scalar pipe.
        const std::string rest = "if cid < 4:\n    pass\nelif a[0] > 0:\n    pass\n";
        const auto source = [&](const std::string& waits) {
            return npuSource(
                "a = ub(256)\nT.copy(G[0, 0], a)\n" + waits + rest,
                {.waitsByHand = true, .configs = "tilelang.PassConfigKey.TL_ASCEND_AUTO_SYNC_VS: False, "});
        };
        const OpenKernel open(decodeSource("k.py", source("")));
        QCOMPARE(textAfter(open, {tying(*open.kernel, Tie::Kind::Wait, "a", "a")}),
                 source("T.set_flag('mte2', 's', 7)\nT.wait_flag('mte2', 's', 7)\n"));
    }

    void aWaitIsSpelledAsTheFileSpellsOthers() {
        const auto restyled = [](std::string text) {
            for (const auto& [from, to] : {std::pair("as T", "as tl"), std::pair("T.", "tl."), std::pair("'", "\""),
                                           std::pair("    ", "\t"), std::pair("\n", "\r\n"), std::pair("mte", "MTE")}) {
                text = replacedAll(text, from, to);
            }
            return text;
        };
        const std::string own = "\nT.set_flag('mte2', 'mte3', 7)\nT.wait_flag('mte2', 'mte3', 7)";
        QCOMPARE(withWaits(restyled(sourceWith(kLoad + own))), restyled(sourceWith(kFlag + kLoad + own)));
    }

    void bareNamesAreImported() {
        const auto bare = [](const std::string& rest, const std::string& more) {
            return replacedOnce(
                replacedAll(sourceWith(rest), "T.", ""), "import tilelang.language as T",
                "from tilelang.language import Kernel, Tensor, alloc_ub, annotate_address, barrier_all, "
                "copy, prim_func, symbolic" +
                    more);
        };
        QCOMPARE(withWaits(bare(kLoad, "")), bare(kFlag + kLoad, ", set_flag, wait_flag"));
    }

    void aMacroTakesAWaitAndAPlainHelperDoesNot() {
        const std::string macro = "@T.macro\ndef load(G, b):\n    ";
        QCOMPARE(withWaits(sourceWith("load(G, b)", macro + kLoad + "\n")),
                 sourceWith("load(G, b)", macro + kSet + "\n    " + kWait + "\n    " + kLoad + "\n"));
        const std::string helper = "def load(G, b):\n    return " + kLoad + "\n";
        QCOMPARE(withWaits(sourceWith("load(G, b)", helper)), sourceWith(kFlag + "load(G, b)", helper));
    }

    void aMacroOfTwoKernelsGetsABarrier() {
        const std::string macro = "@T.macro\ndef load(G, b):\n    ";
        const std::string other =
            "\n@T.prim_func\ndef other(G: T.Tensor((64, 256), 'float32')):\n"
            "    with T.Kernel(1, is_npu=True) as (cid, vid):\n        c = ub(256)\n        load(G, c)\n";
        QCOMPARE(withWaits(sourceWith("load(G, b)", macro + kLoad + "\n") + other),
                 sourceWith("load(G, b)", macro + "T.barrier_all()\n    " + kLoad + "\n") + other);
    }

    void eachOwnCallGetsItsWaits() {
        const auto source = [](const std::string& waits) {
            const std::string rest =
                "if mode == 1:\n    " + waits + kLoad + "\nelse:\n    " + waits + "T.copy(G[2, 0], b)";
            return replacedOnce(sourceWith(rest), "kernel():", "kernel(mode):") + "kernel(1)\nkernel(2)\n";
        };
        QCOMPARE(withWaits(source("")), source(kSet + "\n    " + kWait + "\n    "));
    }

    void anIdThatAnotherCallUsesIsNotTaken() {
        const std::string rest = "T.set_flag('mte3', 'mte2', mode) if mode > 1 else None\n" + kLoad +
                                 "\nT.wait_flag('mte3', 'mte2', mode) if mode > 1 else None";
        const std::string refusal =
            withWaits(replacedOnce(sourceWith(rest), "kernel():", "kernel(mode):") + "kernel(1)\nkernel(7)\n");
        QVERIFY2(contains(refusal, "would take the id 7, which may be in use"), refusal.c_str());
    }

    void aRefusalSaysWhichWaitsAreNeeded() {
        const std::string pipelined = withWaits(sourceWith(
            "for i in T.Pipelined(4, num_stages=2):\n    T.copy(a, G[i, 0])\n    " + kLoad + "\n    T.barrier_all()"));
        QVERIFY2(contains(pipelined, "pipelined loop"), pipelined.c_str());
        QVERIFY2(contains(pipelined, "needs a flag from MTE3 to MTE2 (line 19)"), pipelined.c_str());

        const ScratchFolder folder;
        folder.write("parts.py", "import tilelang.language as T\n@T.macro\ndef load(G, b):\n    " + kLoad + "\n");
        const std::string source = sourceWith("load(G, b)", "from parts import load\n");
        const std::string imported = withWaits(source, folder.write("k.py", source));
        QVERIFY2(contains(imported, "needs a flag from MTE3 to MTE2") && contains(imported, "parts.py:4"),
                 imported.c_str());
    }

    void thePreviewHasPinsCommentsAndWaits() {
        const OpenKernel open(decodeSource("k.py", sourceWith(kLoad)));
        const Kernel& kernel = *open.kernel;
        const std::vector<Change> changes{tying(kernel, Tie::Kind::Wait, "a", "b"),
                                          tying(kernel, Tie::Kind::Share, "a", "b"),
                                          {Change::Kind::Pin, 1, 32}};
        const Rewrite rewrite = open.program->rewrite(kernel, applyChanges(kernel, kernel.sourcePlan, changes), {});
        QCOMPARE(applyTextEdits(*open.program->source(), rewrite.edits).bytes, textAfter(open, changes));
    }
};

TILEPLAN_SUITE(WrittenWaitsTest)
#include "written_waits_test.moc"
