#include "planner_core/project/proof.h"

#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/registry.h"
#include "planner_core/project/attempt.h"
#include "tests/support/command.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using namespace std::string_literals;
using test::contains;

class ProofTest : public QObject {
    Q_OBJECT

private slots:
    void aShorterListStillReads();
    void aBranchThatNoCallTakesStillFindsItsKey();
    void anAllocatorStillRuns();
    void seesEveryKindOfChange_data();
    void seesEveryKindOfChange();
    void sparesTheFilesOwnValues();
    void sparesTheLastOfManyCalls();
    void sparesACallThatIsGivenAnObject();
    void sparesACallThatNoDefineGives_data();
    void sparesACallThatNoDefineGives();
    void refusesWhereAReplayedCallCannotBeSpared();
    void sparesACallThatWouldComeIntoDoubt();
    void notesADoubtThatNoConditionAvoids();
    void seesEveryCaseOfATest();
    void triesAnAssertionWithANewCount();
    void replacesACallThatOnlyComputes();
    void doesWithoutAShadowedLen();
    void refusesWhenThereAreTooManyUses();
    void holdsNoOtherLayoutAgainstARejectedPlan();
    void refusesWithTheLineWhereNoFormIsSafe();
    void usesNoSplatsForTileLangAscend();
};

namespace {

/// The kernel's statements start on line 6.
std::string fileWith(std::string_view parameters, const std::vector<std::string>& body, std::string_view rest = {}) {
    return fmt::format(
        "import tilelang.ascend.language as T\n"
        "def build({}):\n"
        "    @T.prim_func\n"
        "    def main(X: T.Tensor((64,), 'uint8')):\n"
        "        with T.Kernel(1) as bx:\n"
        "            {}\n"
        "    return main\n{}",
        parameters, join(body, "\n            "), rest);
}

/// With `a` and `b` of `size` bytes; `more` starts on line 10.
std::string pairWith(std::vector<std::string> more, std::string_view rest = {}) {
    more.insert(more.begin(), {"a = T.alloc_shared((size,), 'uint8')", "b = T.alloc_shared((size,), 'uint8')",
                               "T.copy(a, b)", "T.annotate_buffer_versions({a: 1, b: 1})"});
    return fileWith("size=1024, debug=False, tag=0", more, rest);
}

constexpr std::string_view kBump =
    "class Bump:\n"
    "    def __init__(self): self.at = 0\n"
    "    def take(self, n):\n"
    "        self.at += n\n"
    "        return self.at - n\n";

test::OpenKernel open(const std::string& text, Defines defines = {}) {
    return test::OpenKernel(decodeSource("kernel.py", text), {.defines = std::move(defines)});
}

Plan freeing(const test::OpenKernel& opened, std::string_view name) {
    Plan plan = opened.kernel->sourcePlan;
    plan.choices[opened.kernel->findStorage(name)].offset.reset();
    return plan;
}

/// A loop over one buffer, `a`, that has one version.
std::vector<std::string> doubling(std::string_view size) {
    return {fmt::format("a = T.alloc_shared(({},), 'uint8')", size),
            "T.annotate_buffer_versions({a: 1})",
            "for i in T.serial(8):",
            "    T.copy(X, a)",
            "    T.copy(a, X)",
            "b = T.alloc_shared((64 * 1024,), 'uint8')",
            "T.copy(X, b)"};
}

Plan withTwoVersions(const test::OpenKernel& opened) {
    Plan plan = opened.kernel->sourcePlan;
    plan.choices[opened.kernel->findStorage("a")].versions = 2;
    return plan;
}

std::optional<Bytes> offsetIn(const PreparedWrite& write, std::string_view name, Defines defines) {
    const auto kernel = open(write.after.text, std::move(defines)).kernel;
    return kernel->sourcePlan.choices[kernel->findStorage(name)].offset;
}

}  // namespace

void ProofTest::aShorterListStillReads() {
    const auto opened = open(
        fileWith("n=4", {"p = [T.alloc_shared((64,), 'uint8') for _ in range(n)]", "for q in p:", "    T.copy(X, q)"},
                 "build(4)\nbuild(2)\n"));
    const PreparedWrite write = opened.prepare(opened.pinning("p[3]", 1024));
    QVERIFY(write.obstacles.empty());
    QCOMPARE(offsetIn(write, "p[3]", {}), 1024);
    QCOMPARE(offsetIn(write, "p[3]", {{"n", "5"}}), 1024);
    QVERIFY(outcomeOfSource(*open(write.after.text, {{"n", "2"}}).kernel).verdict != Verdict::Rejected);
}

void ProofTest::aBranchThatNoCallTakesStillFindsItsKey() {
    const auto opened = open(
        pairWith({"pins = {a: 0, b: 2048}", "T.annotate_buffer_offsets(pins)", "if debug:", "    print(pins[b])"}));
    const PreparedWrite write = opened.prepare(freeing(opened, "b"));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "pins = {a: 0, b: 2048}\n"));
    QCOMPARE(offsetIn(write, "b", {{"debug", "True"}}), std::nullopt);
}

void ProofTest::anAllocatorStillRuns() {
    const auto opened = open(pairWith(
        {"m = Bump()", "T.annotate_buffer_offsets({a: m.take(size), b: m.take(size)})", "T.copy(X[m.at], b)"}, kBump));
    const PreparedWrite write = opened.prepare(opened.pinning("b", 2048));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "({**{a: m.take(size), b: m.take(size)}, b: 2048})"));
}

void ProofTest::seesEveryKindOfChange_data() {
    QTest::addColumn<QString>("statement");
    QTest::addColumn<QString>("fault");
    QTest::newRow("an index") << "T.copy(X[bx + @], a)" << "With these values";
    QTest::newRow("an argument") << "T.fill(a, @)" << "`fill(a, 64)` would become `fill(a, 96)` (line 10)";
    QTest::newRow("a loop's bounds") << "for i in T.serial(@): T.copy(X[i], a)" << "(line 10)";
    QTest::newRow("a condition") << "if bx < @: T.copy(X[0], a)" << "(line 10)";
    QTest::newRow("a size") << "c = T.alloc_shared((@,), 'uint8')" << "c would no longer be the same buffer";
    QTest::newRow("a variable") << "kept = [@]" << "`kept = [64]` would become `kept = [96]`";
    QTest::newRow("an object") << "m = Bump(); m.take(@)" << "`m = ";
    QTest::newRow("unknown code") << "import vendor; vendor.note(@)" << "vendor.note(64)";
    QTest::newRow("a switch") << "if debug: print(@)" << "With debug=True";
    QTest::newRow("another call") << "assert tag != @" << "tag=96, the edited file would fail: AssertionError";
}

void ProofTest::seesEveryKindOfChange() {
    QFETCH(QString, statement);
    QFETCH(QString, fault);
    const auto with = [&](const char* number) {
        return open(pairWith({QString(statement).replace("@", number).toStdString()},
                             std::string(kBump) + "build()\nbuild(tag=96)\n"));
    };
    const test::OpenKernel before = with("64");
    const test::OpenKernel after = with("96");
    const Proof proof(*before.program, {.kernel = "build"}, {});
    QVERIFY(proof.judge(*before.program, before.kernel, {}, {}).faults.empty());
    const Judgement judgement = proof.judge(*after.program, after.kernel, {}, {});
    QVERIFY(!judgement.faults.empty());
    QVERIFY2(contains(judgement.faults[0].message, fault.toStdString()), judgement.faults[0].message.c_str());
}

void ProofTest::sparesTheFilesOwnValues() {
    const auto opened = open(pairWith({"T.annotate_buffer_offsets({a: 0})"}), {{"size", "256"}});
    QVERIFY(opened.prepare(opened.pinning("b", 1024)).notes.empty());
    const PreparedWrite write = opened.prepare(opened.pinning("b", 256));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(join(write.notes, "\n"), "holds only under `size == 256`"));
    QCOMPARE(offsetIn(write, "b", {{"size", "256"}}), 256);
    QCOMPARE(offsetIn(write, "b", {}), std::nullopt);
}

void ProofTest::sparesTheLastOfManyCalls() {
    const auto opened =
        open(pairWith({"T.annotate_buffer_offsets({a: 0, b: size})"},
                      "build()\nfor tag in range(200):\n    build(4096 if tag == 199 else 512, tag=tag)\n"));
    const PreparedWrite write = opened.prepare(opened.pinning("b", 2048));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "{a: 0, b: 2048 if size == 1024 else size}"));
}

void ProofTest::sparesACallThatIsGivenAnObject() {
    const std::string classes =
        "import dataclasses, enum, typing\n"
        "@dataclasses.dataclass\nclass Tiling:\n    value: int = 64\n"
        "class Pair(typing.NamedTuple):\n    value: int\n    name: str = 'x'\n"
        "class Plain:\n    def __init__(self, value): self.value = value\n"
        "class Size(enum.Enum):\n    SMALL = 64\n    LARGE = 512\n";
    for (const auto& [parameter, call] : {std::pair{"size=Tiling()", "build(Tiling(512))"},
                                          {"size=Pair(64)", "for n in (64, 512): build(Pair(n))"},
                                          {"size=Plain(64)", "build(Plain(512))"},
                                          {"size=Size.SMALL", "build(Size.LARGE)"},
                                          {"size", "build(Tiling())\nbuild(Tiling(512))"}}) {
        const auto opened = open(classes + fileWith(parameter,
                                                    {"a, b = [T.alloc_shared((size.value,), 'uint8') for _ in (0, 1)]",
                                                     "T.copy(a, b)", "T.annotate_buffer_versions({a: 1, b: 1})",
                                                     "T.annotate_buffer_offsets({a: 0, b: 1024})"},
                                                    (parameter == "size"s ? "" : "build()\n") + std::string(call)));
        const PreparedWrite write = opened.prepare(opened.pinning("b", 64));
        QVERIFY2(write.obstacles.empty() && contains(write.after.text, "b: 64 if size") &&
                     contains(write.after.text, " else 1024}"),
                 (join(write.obstacles, "\n") + write.after.text).c_str());
    }
}

void ProofTest::sparesACallThatNoDefineGives_data() {
    QTest::addColumn<QString>("parameters");
    QTest::addColumn<QString>("size");
    QTest::addColumn<QString>("calls");
    QTest::newRow("keywords") << "**kw" << "kw.get('n', 64)" << "build()\nbuild(n=@)";
    QTest::newRow("a star") << "*dims" << "dims[0]" << "build(64)\nbuild(@)";
    QTest::newRow("a function") << "f=lambda: 64" << "f()" << "build()\nbuild(lambda: @)";
    QTest::newRow("a closure") << "f" << "f()" << "def of(n): return lambda: n\nfor m in (64, @): build(of(m))";
    QTest::newRow("a global") << "" << "N" << "N = 64\nfor N in (64, @): build()";
    QTest::newRow("a helper's global")
        << "" << "get()"
        << "N = 64\ndef get(): return N\nbuild()\nif __name__ == '__main__':\n    N = @\n    build()";
    QTest::newRow("a class") << "" << "C.n" << "class C: n = 64\nfor m in (64, @):\n    C.n = m\n    build()";
    QTest::newRow("a tensor") << "x" << "x.shape[0]" << "import torch\nfor m in (64, @): build(torch.empty(m))";
    QTest::newRow("an object") << "o" << "o.n"
                               << "class O:\n    def __init__(self, m): self.n = m + 0\nbuild(O(64))\nbuild(O(@))";
}

void ProofTest::sparesACallThatNoDefineGives() {
    QFETCH(QString, parameters);
    QFETCH(QString, size);
    QFETCH(QString, calls);
    const auto written = [&](const char* other) {
        const auto opened = open(fileWith(
            parameters.toStdString(),
            {"size = " + size.toStdString(), "a, b = [T.alloc_shared((size,), 'uint8') for _ in (0, 1)]",
             "T.copy(a, b)", "T.annotate_buffer_versions({a: 1, b: 1})", "T.annotate_buffer_offsets({a: 0, b: size})"},
            QString(calls).replace("@", other).toStdString()));
        const PreparedWrite write = opened.prepare(opened.pinning("b", 256));
        return write.obstacles.empty() ? write.after.text : join(write.obstacles, "\n");
    };
    QVERIFY2(contains(written("128"), "b: 256}"), written("128").c_str());
    for (const char* other : {"512", "__import__('vendor').size()"}) {
        const std::string text = written(other);
        QVERIFY2(contains(text, "b: 256 if ") && contains(text, " else size}"), text.c_str());
    }
}

void ProofTest::refusesWhereAReplayedCallCannotBeSpared() {
    const auto opened =
        open(fileWith("f=lambda: 64",
                      {"a, b = [T.alloc_shared((f(),), 'uint8') for _ in (0, 1)]", "T.copy(a, b)",
                       "T.annotate_buffer_versions({a: 1, b: 1})", "T.annotate_buffer_offsets({a: 0, b: f()})"},
                      "build(); build(lambda: 512)\n"));
    QVERIFY(contains(join(opened.prepare(opened.pinning("b", 256)).obstacles, "\n"),
                     "For line 11, the layout would break"));
}

void ProofTest::sparesACallThatWouldComeIntoDoubt() {
    const auto opened = open(fileWith("size=1024", doubling("size"), "build()\nbuild(96 * 1024)\n"));
    const PreparedWrite write = opened.prepare(withTwoVersions(opened));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "{a: 2 if size == 1024 else 1}"));
}

void ProofTest::notesADoubtThatNoConditionAvoids() {
    const auto opened = open(fileWith("f=lambda: 1024", doubling("f()"), "build()\nbuild(lambda: 96 * 1024)\n"));
    const PreparedWrite write = opened.prepare(withTwoVersions(opened));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "{a: 2}"));
    QVERIFY(contains(join(write.notes, "\n"), "would become undecided"));
}

void ProofTest::seesEveryCaseOfATest() {
    const auto prepare = [](int cases) {
        const auto opened =
            open(pairWith({"T.annotate_buffer_offsets({a: 0, b: size})"},
                          fmt::format("build()\nimport pytest\n@pytest.mark.parametrize('n', range({0}))\n"
                                      "def test_it(n):\n    build(4096 if n == {0} - 1 else 512)\n",
                                      cases)));
        return opened.prepare(opened.pinning("b", 2048));
    };
    QVERIFY(contains(prepare(300).after.text, "b: 2048 if size == 1024 else size"));
    QVERIFY(contains(join(prepare(5000).obstacles, " "), "too many to check"));
}

void ProofTest::triesAnAssertionWithANewCount() {
    for (const char* counts : {"stages = 1; counts = {a: stages}; assert stages < 2",
                               "stages = 1; counts = {a: (stages, 'counter')}; assert stages < 2",
                               "counts = {a: 1}; assert counts[a] < 2"}) {
        std::vector<std::string> body = doubling("64");
        body[1] = counts + "; T.annotate_buffer_versions(counts)"s;
        const auto opened = open(fileWith("", body));
        QVERIFY2(contains(join(opened.prepare(withTwoVersions(opened)).obstacles, "\n"), "AssertionError"), counts);
    }
}

void ProofTest::replacesACallThatOnlyComputes() {
    for (const char* offset : {"size * DataType('int8').bits // 8", "T.truncdiv(size, 1)", "ceil(size / 1)"}) {
        const auto opened = open("from tilelang import DataType\nfrom math import ceil\n" +
                                 pairWith({fmt::format("T.annotate_buffer_offsets({{a: 0, b: {}}})", offset)}));
        QVERIFY2(contains(opened.prepare(opened.pinning("b", 2048)).after.text, "({a: 0, b: 2048})"), offset);
    }
}

void ProofTest::doesWithoutAShadowedLen() {
    const auto opened = open(fileWith(
        "n=4, len=64", {"p = [T.alloc_shared((len,), 'uint8') for _ in range(n)]", "for q in p:", "    T.copy(X, q)"},
        "build()\nbuild(2)\n"));
    const PreparedWrite write = opened.prepare(opened.pinning("p[3]", 1024));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "if p[3:]:"));
}

void ProofTest::refusesWhenThereAreTooManyUses() {
    const auto opened =
        open(pairWith({}, fmt::format("for tag in range({}):\n    build(tag=tag)\n", kMaxKnownUses + 50)));
    QVERIFY(contains(join(opened.prepare(opened.pinning("b", 8192)).obstacles, " "), "too many to check"));
}

void ProofTest::holdsNoOtherLayoutAgainstARejectedPlan() {
    const auto opened = open(pairWith({"T.annotate_buffer_offsets({a: 0, b: size})"}, "build()\nbuild(4096)\n"));
    const PreparedWrite write = opened.prepare(opened.pinning("b", 512));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "{a: 0, b: 512}"));
}

void ProofTest::refusesWithTheLineWhereNoFormIsSafe() {
    const auto opened =
        open(pairWith({"pins = {a: 0, b: 1024}", "T.annotate_buffer_offsets(pins)", "assert pins[b] % 1024 == 0"}));
    const std::string refusal = "AssertionError: assert pins[b] % 1024 == 0 (line 12)";
    QVERIFY(contains(join(opened.prepare(opened.pinning("b", 1056)).obstacles, "\n"), refusal));
    // The assertion still has its say once the call overrides the map.
    const auto again = open(opened.prepare(opened.pinning("b", 2048)).after.text);
    QVERIFY(contains(again.program->source()->text, "{**pins, b: 2048}"));
    QVERIFY(contains(join(again.prepare(again.pinning("b", 1056)).obstacles, "\n"), refusal));
}

void ProofTest::usesNoSplatsForTileLangAscend() {
    const auto written = [](std::string_view map, std::string_view name, std::optional<Bytes> offset) {
        const auto opened =
            open(fmt::format("import tilelang.language as T\n{}"
                             "def build(n=64):\n  m = Bump()\n  @T.prim_func\n  def main(X: T.Tensor((64,), 'int8')):\n"
                             "    with T.Kernel(1, is_npu=True) as (cid, vid):\n"
                             "      a = T.alloc_ub((n,), 'int8')\n      b = T.alloc_ub((n,), 'int8')\n"
                             "      T.annotate_address({})\n"
                             "      T.copy(X, a)\n      T.copy(X, b)\n      T.copy(a, X)\n      T.copy(b, X)\n"
                             "  return main\nbuild()\nbuild(256)\n",
                             kBump, map));
        const PreparedWrite write = opened.prepare(offset ? opened.pinning(name, *offset) : freeing(opened, name));
        const std::string& text = write.after.text;
        const std::size_t begin = text.find("annotate_address(") + std::string_view("annotate_address").size();
        return join(write.obstacles, "\n") + text.substr(begin, text.find("\n      T.copy") - begin);
    };
    QCOMPARE(written("{a: m.take(n), b: m.take(n)}", "b", 2048), "({a: m.take(n), b: (m.take(n), 2048)[1]})"s);
    QCOMPARE(written("{a: m.take(n), b: (m.take(n), 2048)[1]}", "b", 4096),
             "({a: m.take(n), b: (m.take(n), 4096)[1]})"s);
    QCOMPARE(written("{x: m.take(n) for x in (a, b)}", "b", 2048), "({x: m.take(n) for x in (a, b)} | {b: 2048})"s);
    QCOMPARE(written("{a: 0, b: n}", "b", 128), "({a: 0, b: 128 if n == 64 else n})"s);
    QCOMPARE(written("{a: 0}", "b", 128), "({a: 0} | ({b: 128} if n == 64 else {}))"s);
    QCOMPARE(written("{a: m.take(n), b: m.take(n)}", "b", std::nullopt),
             "((lambda: {buffer: offset for buffer, offset in {a: m.take(n), b: m.take(n)}.items() "
             "if buffer is not b})())"s);
}

TILEPLAN_SUITE(ProofTest)
#include "proof_test.moc"
