#include <QTest>

#include <fmt/format.h>

#include "planner_core/base/text.h"
#include "planner_core/dialects/tilelang/code.h"
#include "tests/support/command.h"
#include "tests/support/files.h"
#include "tests/support/kernel_builder.h"
#include "tests/support/suite.h"
#include "tests/support/written.h"

using namespace tileplan;
using namespace std::string_literals;
using test::contains;

class WriteBackTest : public QObject {
    Q_OBJECT

private slots:
    void warnsOfAKernelThatSharesAMacro();
    void namesTheValueThatAnEntryHangsOn();
    void acceptsThePinsThatADialectAdds();
    void spellsOutAMapWhereSplatsAreNotKnownToWork();
    void importsTheCallWhereNamesAreImported();
    void theSpellingIsOpenUntilSomethingSettlesIt();
    void codeStatesThePlanInTheFilesSpelling();
    void declaredCodeReadsBackAsTheSameLayout();
    void namesCannotInjectCode();
    void codeKeepsTheCallThatNeedsNoCounts();
};

namespace {

/// A factory of `size` whose kernel has these statements.
std::string factory(std::string_view name, const std::vector<std::string>& body) {
    return fmt::format(
        "import tilelang.ascend.language as T\n"
        "def {}(size=1024):\n"
        "    @T.prim_func\n"
        "    def main(X: T.Tensor((64,), 'uint8')):\n"
        "        with T.Kernel(1) as bx:\n"
        "            {}\n"
        "    return main\n",
        name, join(body, "\n            "));
}

std::string twoBuffers(const std::string& last = "pass") {
    return factory("f", {"a = T.alloc_shared((size,), 'uint8')", "b = T.alloc_shared((size,), 'uint8')",
                         "T.copy(X[0], a)", "T.copy(X[0], b)", "T.annotate_buffer_versions({a: 1, b: 1})", last});
}

/// In tilelang-ascend, with two L1 buffers of 512 bytes.
std::string npuKernel(std::string_view statement) {
    return fmt::format(
        "import tilelang.language as T\n@T.prim_func\ndef main(X: T.Tensor((16, 16), 'float16')):\n"
        "  with T.Kernel(1, is_npu=True) as (cid, vid):\n"
        "    t = [T.alloc_L1((16, 16), 'float16') for _ in (0, 1)]\n"
        "    {}\n    T.copy(X, t[0])\n    T.copy(X, t[1])\n",
        statement);
}

test::OpenKernel open(const std::string& text, ReadRequest request = {}) {
    return test::OpenKernel(decodeSource("kernel.py", text), std::move(request));
}

std::string codeOf(const Kernel& kernel, const Plan& plan, const CodeOptions& options) {
    return tilelangCode(kernel, plan, solve(kernel, plan), options);
}

}  // namespace

void WriteBackTest::codeKeepsTheCallThatNeedsNoCounts() {
    const auto source = open(factory("f", {"a = T.alloc_l1((size,), 'uint8')", "u = T.alloc_shared((size,), 'uint8')",
                                           "T.annotate_l1_offsets({a: 512})", "T.copy(X[0], a)", "T.copy(X[0], u)"}));
    QCOMPARE(codeOf(*source.kernel, source.pinning("u", 64), {}),
             "T.annotate_buffer_versions({\n    u: 1,\n})\nT.annotate_l1_offsets({\n    a: 512,\n})\n"
             "T.annotate_buffer_addresses({\n    u: 64,\n})\n");
}

void WriteBackTest::warnsOfAKernelThatSharesAMacro() {
    const auto opened =
        open(factory("f", {"step(X)"}) + factory("g", {"step(X)"}) +
                 "@T.macro\ndef step(X):\n    tmp = T.alloc_shared((8,), 'uint8')\n    T.copy(X[0], tmp)\n",
             {.kernel = "f"});
    const PreparedWrite write = opened.prepare(opened.pinning("tmp", 64));
    QCOMPARE(join(write.notes, "\n"), "The kernel g shares the edited lines, so its plan changes too."s);
}

void WriteBackTest::namesTheValueThatAnEntryHangsOn() {
    const std::string text =
        "from vendor import WIDE\n" + factory("f", {"a = T.alloc_shared((8,), 'uint8')", "T.copy(X[0], a)",
                                                    "if WIDE:", "    T.annotate_buffer_offsets({a: 0})"});
    const auto unknown = open(text);
    const std::string obstacles = join(unknown.prepare(unknown.pinning("a", 64)).obstacles, "\n");
    QVERIFY2(contains(obstacles, "applies is not known without a value for WIDE"), obstacles.c_str());
    const auto known = open(text, {.defines = {{"WIDE", "True"}}});
    QVERIFY(known.prepare(known.pinning("a", 64)).obstacles.empty());
}

void WriteBackTest::acceptsThePinsThatADialectAdds() {
    const auto opened = open(npuKernel("pass"));
    const PreparedWrite write = opened.prepare(opened.pinning("t[1]", 4096));
    QCOMPARE(join(write.obstacles, "\n"), ""s);
    QVERIFY(contains(write.after.text, "T.annotate_address({t[0]: 0, t[1]: 4096})\n"));
    QCOMPARE(write.notes.size(), 1U);
}

void WriteBackTest::spellsOutAMapWhereSplatsAreNotKnownToWork() {
    const auto opened = open(npuKernel("T.annotate_address({x: 512 * i for i, x in enumerate(t)})"));
    QCOMPARE(opened.prepare(opened.pinning("t[1]", 4096)).after.text,
             npuKernel("T.annotate_address({t[0]: 0, t[1]: 4096})"));
}

void WriteBackTest::importsTheCallWhereNamesAreImported() {
    const auto opened = open(
        "from tilelang.ascend.language import Kernel, Tensor, alloc_l1, copy, prim_func\n"
        "@prim_func\ndef main(X: Tensor((16, 32), 'int8')):\n  with Kernel(1):\n"
        "    a = alloc_l1((16, 32), 'int8')\n    copy(X, a)\n");
    const PreparedWrite write = opened.prepare(opened.pinning("a", 512));
    QVERIFY(write.obstacles.empty());
    QVERIFY(contains(write.after.text, "prim_func, annotate_buffer_versions, annotate_buffer_addresses\n"));
    QVERIFY(contains(write.after.text, "\n    annotate_buffer_addresses({a: 512})\n"));
}

void WriteBackTest::theSpellingIsOpenUntilSomethingSettlesIt() {
    const test::ScratchFolder folder;
    const auto written = [&](const std::string& text, const WriteOptions& options) {
        const test::OpenKernel opened(folder.write("examples/kernel.py", text));
        const PreparedWrite write = opened.prepare(opened.pinning("b", 2048), options);
        return (contains(write.after.text, "addresses({b: 2048})") ? "addresses"s : "offsets"s) +
               (write.spellingIsOpen ? ", open" : "");
    };
    // A package that is only installed is not looked at.
    folder.write("installed/tilelang/language/annotations.py", "def annotate_buffer_offsets(m): ...\n");
    qputenv("PYTHONPATH", (folder.path() / "installed").c_str());
    QCOMPARE(written(twoBuffers(), {}), "addresses, open"s);
    qunsetenv("PYTHONPATH");
    QCOMPARE(written(twoBuffers(), {.fallbackSpelling = Spelling::Offsets}), "offsets, open"s);
    QCOMPARE(written(twoBuffers(), {.spelling = Spelling::Offsets}), "offsets, open"s);
    QCOMPARE(written(twoBuffers("if size < 0: T.annotate_buffer_addresses({a: 0})"), {.spelling = Spelling::Offsets}),
             "addresses"s);
    folder.write("tilelang/ascend/language/annotations.py", "raise SystemExit\ndef annotate_buffer_offsets(m): ...\n");
    QCOMPARE(written(twoBuffers(), {}), "offsets"s);
    QCOMPARE(written(twoBuffers(), {.spelling = Spelling::Addresses}), "addresses, open"s);
    QCOMPARE(written(twoBuffers(), {.fallbackSpelling = Spelling::Addresses}), "addresses, open"s);
}

void WriteBackTest::codeStatesThePlanInTheFilesSpelling() {
    const auto opened = open(twoBuffers("T.annotate_buffer_addresses({a: 0x800})"));
    QCOMPARE(codeOf(*opened.kernel, opened.pinning("b", 32), {}),
             "T.annotate_buffer_versions({\n    a: 1,\n    b: 1,\n})\n"
             "T.annotate_buffer_addresses({\n    b: 0x20,\n    a: 0x800,\n})\n"s);
}

void WriteBackTest::declaredCodeReadsBackAsTheSameLayout() {
    test::KernelBuilder builder;
    builder.add("q", "L1", {17, 16}, "bfloat16", Layout::MajorK).pin(1024).add("acc", "L0C", {16, 4}, "float32");
    builder.add("parts[0]", "UB", {7, 9}, "float32").versions(3).pin(64);
    builder.storage().shape[0].expression = "rows + 1";
    builder.storage().shape[1].expression = "rows";
    Kernel kernel = builder.kernel();
    kernel.parameters = {{"unused", "1"}, {"rows", "6"}};
    const std::string code = codeOf(kernel, kernel.sourcePlan, {.withAllocations = true});
    QVERIFY2(contains(code, "\n\nrows = 6\n\n") && contains(code, "parts_0 = T.alloc_shared((rows + 1, 9), "),
             code.c_str());

    std::vector<std::string> lines;
    for (const QByteArray& line : QByteArray::fromStdString(code).split('\n')) {
        lines.push_back(line.toStdString());
    }
    const auto opened = open(factory("f", lines));
    QVERIFY(opened.kernel->sourcePlan == kernel.sourcePlan);
    for (std::size_t id = 0; id < kernel.storages.size(); ++id) {
        QCOMPARE(opened.kernel->storages[id].pool, kernel.storages[id].pool);
        QCOMPARE(opened.kernel->storages[id].footprint.slotBits, kernel.storages[id].footprint.slotBits);
    }
}

void WriteBackTest::namesCannotInjectCode() {
    test::KernelBuilder builder;
    builder.add("a[evil()]", "UB", 32).pin(0).add("x\nevil()", "UB", 32).pin(32).add("class", "UB", 32).pin(64);
    builder.storage().dtype = "\"), evil(\"";
    builder.storage().shape[0].expression = "n";
    builder.storage().entries.versionMode = "\", evil(), \"";
    Kernel kernel = builder.kernel();
    kernel.parameters = {{"n", "32; evil()"}};
    QVERIFY(!contains(codeOf(kernel, kernel.sourcePlan, {}), "evil("));
    const std::string declared = codeOf(kernel, kernel.sourcePlan, {.withAllocations = true});
    QVERIFY2(declared.starts_with("a_evil = T.alloc_shared((32,), \"uint8\")\n"
                                  "x_evil = T.alloc_shared((32,), \"uint8\")\n"
                                  "buffer_class = T.alloc_shared((32,), \"\\x22), evil(\\x22\")\n"),
             declared.c_str());
}

TILEPLAN_SUITE(WriteBackTest)
#include "write_back_test.moc"
